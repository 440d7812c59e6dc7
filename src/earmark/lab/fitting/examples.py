"""Clips and lists to fit on, with each candidate labelled right or wrong."""

import io
import json
import math
import re
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from earmark.audio import Recording
from earmark.biasing.search.candidates import Candidate
from earmark.biasing.search.greedy_result import GreedyResult
from earmark.biasing.search.matches import Match
from earmark.biasing.search.spans import Span
from earmark.biasing.search.term_search import Scored
from earmark.lab.bench.lookalikes import real_swaps
from earmark.lab.dataset import Clip, open_dataset
from earmark.lab.fitting.degrading import CHANNELS
from earmark.lab.fitting.lists import decoys, invented_swaps, swapped
from earmark.language.identification import language_for
from earmark.recognition.methods import SearchMethod
from earmark.recognition.models import DualModel, TdtEncoding
from earmark.recognition.options import Options
from earmark.recognition.settings import Settings
from earmark.scoring import score
from earmark.transcript.edits import edited_text
from earmark.vocabulary import Vocabulary

SETS = ("names", *CHANNELS, "synthetic", "plain", "books", "neighbours", "languages")
FOLDS = 5


@dataclass(frozen=True)
class TermList:
    terms: list[str]
    swaps: Mapping[str, str] = field(default_factory=dict)
    """From each term that was said to the look-alike that is listed in its place."""


@dataclass(frozen=True)
class Trial:
    """One clip under one list."""

    set: str
    context: str
    fold: int
    clip: Clip
    listed: TermList
    text: str
    runs: list[Span]
    mentioned: list[Match]
    cases: list[Scored]
    labels: list[bool | None]


def trials(model: DualModel, data: Path, name: str) -> Iterator[Trial]:
    channel = CHANNELS.get(name)
    path = data / f"{'names' if channel else name}.parquet"
    dataset, rows = open_dataset(path), pq.read_table(path).drop_columns("audio").to_pylist()
    others = [term.text for term in Vocabulary.read(data / "terms-1782.txt")]
    known = json.loads((data / "names.lookalikes.json").read_bytes())
    for number, (clip, samples) in enumerate(dataset.audio(dataset.clips)):
        if isinstance(samples, Exception):
            raise samples
        if channel:
            samples = Recording(io.BytesIO(channel(samples, number))).read()
        encoding = model.encode(samples)
        lists = _lists(name, clip, rows[number], known)
        if name in ("names", "synthetic", "plain") and number % 2:
            lists["long"] = TermList([*clip.keywords, *others])
        fold = zlib.crc32(_group(name, clip, rows[number]).encode()) % FOLDS
        for context, listed in lists.items():
            yield Trial(
                name, context, fold, clip, listed, *_searched(model, encoding, clip, listed)
            )


def _group(name: str, clip: Clip, row: Mapping[str, Any]) -> str:
    """Clips that share a speaker or a call's terms stay in one fold. Made-up sentences go whole."""
    if name in ("neighbours", "languages"):
        return clip.text
    return str(row.get("speaker", clip.call))


def _lists(
    name: str, clip: Clip, row: Mapping[str, Any], known: Mapping[str, str]
) -> dict[str, TermList]:
    said, listed = clip.dictionary, list(clip.keywords)
    lists = {"global": TermList(listed)}
    if name == "plain":
        return lists | {"decoys": TermList(decoys(clip.text))}
    if name == "neighbours":
        return lists | {"lookalike": TermList(row["neighbours"], {said[0]: row["neighbour"]})}
    language = language_for("", row.get("language", "en"))
    nearest = real_swaps(said, clip.text, language, rank=0)
    if name in ("names", *CHANNELS):
        nearest = {term: known[term] for term in said if term in known}
    wrong = {
        "lookalike": nearest,
        "second": real_swaps(said, clip.text, language, rank=1),
        "invented": invented_swaps(said, clip.text, language),
    }
    lists |= {key: TermList(swapped(listed, swaps), swaps) for key, swaps in wrong.items() if swaps}
    return lists | ({"local": TermList(list(said))} if name in ("names", "synthetic") else {})


def _searched(
    model: DualModel, encoding: TdtEncoding, clip: Clip, listed: TermList
) -> tuple[str, list[Span], list[Match], list[Scored], list[bool | None]]:
    result = GreedyResult(encoding.path, model.tdt.pieces)
    method = SearchMethod(model, Options.of(listed.terms), Settings())
    search = method.search(result)
    runs = search.spans(result.text)
    mentioned = search.mentioned(result, runs)
    cases = search.scored(result, runs, mentioned, method.ctc_scorer(encoding, search))
    return result.text, runs, mentioned, cases, labels(clip.text, result.text, cases)


def labels(reference: str, text: str, cases: list[Scored]) -> list[bool | None]:
    """True if a case gains a hit, or None if another placing of its term does that better."""
    reference = re.sub(r"'s\b", "", reference)
    hits = {}
    for case in cases:
        edits = case.match(text, 0).edits
        terms = [re.sub(r"'s\b", "", edit.text) for edit in edits]
        before, after = (
            score(reference, re.sub(r"'s\b", "", each), terms)
            for each in (text, edited_text(text, edits))
        )
        if after.tp > before.tp and after.fp <= before.fp:
            hits[case.candidate] = after.errors

    def label(candidate: Candidate) -> bool | None:
        beaten = any(
            errors < hits.get(candidate, math.inf)
            for other, errors in hits.items()
            if other.entries == candidate.entries and other.span.overlaps(candidate.span)
        )
        return None if beaten else candidate in hits

    return [label(case.candidate) for case in cases]
