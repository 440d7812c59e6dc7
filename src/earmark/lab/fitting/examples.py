"""Clips and lists to fit on, with each candidate labelled right or wrong."""

import io
import math
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pyarrow.parquet as pq
from rapidfuzz.distance import Levenshtein
from wordfreq import top_n_list

from earmark.audio import Recording
from earmark.biasing.search.candidates import Candidate
from earmark.biasing.search.greedy_result import GreedyResult
from earmark.biasing.search.matches import Match
from earmark.biasing.search.spans import Span
from earmark.biasing.search.term_search import Scored, TermSearch
from earmark.lab.dataset import open_dataset
from earmark.lab.fitting.degrading import CHANNELS
from earmark.language.english.sounds import is_word, phones, zipf
from earmark.language.phones import blurred
from earmark.language.text import letters
from earmark.recognition.methods import SearchMethod
from earmark.recognition.models import DualModel, TdtEncoding, TdtModel
from earmark.recognition.options import Options
from earmark.recognition.settings import Settings
from earmark.recognition.windows import split
from earmark.scoring import score
from earmark.transcript.edits import edited_text
from earmark.vocabulary import Vocabulary

SETS = ("names", "synthetic", "plain", *CHANNELS)
FOLDS = 5
SLACK = 6.0  # Nats past today's bonus, so that the fit sees both sides of its line.
DECOY_ZIPF = 3.6


@dataclass
class Clip:
    set: str
    speaker: str
    reference: str
    encoding: TdtEncoding
    lists: dict[str, list[str]]


@dataclass
class Trial:
    """One clip under one list."""

    set: str
    context: str
    fold: int
    reference: str
    terms: list[str]
    text: str
    search: TermSearch
    runs: list[Span]
    said: list[Match]
    cases: list[Scored]
    labels: list[bool | None]


def distractors(data: Path) -> list[str]:
    return [term.text for term in Vocabulary.read(data / "terms-1782.txt")]


@cache
def rare_words_by_sound() -> dict[str, list[str]]:
    found = defaultdict(list)
    for word in top_n_list("en", 100_000):
        if word.isalpha() and len(word) > 2 and zipf(word) < DECOY_ZIPF and is_word(word):
            found[blurred(phones(word))].append(word.capitalize())
    return found


def decoys(text: str) -> list[str]:
    """For each everyday word, a name that sounds almost the same: `Citi` for `city`."""
    words = [word for word in re.findall(r"\b[a-z]{3,}\b", text) if zipf(word) > DECOY_ZIPF]
    alike = (rare_words_by_sound().get(blurred(phones(word)), []) for word in words)
    return [name for names in alike for name in names[:1] if name.lower() not in text.lower()]


def clips(model: TdtModel | DualModel, data: Path, name: str) -> Iterator[Clip]:
    channel = CHANNELS.get(name)
    path = data / f"{'names' if channel else name}.parquet"
    dataset, table, others = open_dataset(path), pq.read_table(path), distractors(data)
    for number, (clip, samples) in enumerate(dataset.audio(dataset.clips)):
        if isinstance(samples, Exception):
            raise samples
        lists = {"global": list(clip.keywords)}
        if channel:
            samples = Recording(io.BytesIO(channel(samples, number))).read()
        elif name == "plain":
            lists["decoys"] = decoys(clip.text)
        else:
            lists["local"] = list(clip.dictionary)
        if not channel and number % 2:
            lists["long"] = [*clip.keywords, *others]
        speaker = table["speaker"][number] if "speaker" in table.column_names else clip.call
        yield Clip(name, str(speaker), clip.text, model.encode(samples), lists)


def calls(model: TdtModel | DualModel, data: Path) -> Iterator[Clip]:
    others = distractors(data)
    for path in sorted(data.glob("calls/*.opus")):
        terms = [term.text for term in Vocabulary.read(path.with_suffix(".terms.txt"))]
        windows = split(Recording(path).blocks(), model.window_seconds, model.margin_seconds)
        encodings = [model.encode(window.samples) for window in windows]
        decoded = [model.tdt.pieces.text(encoding.path.tokens).split() for encoding in encodings]
        references = shared_out(path.with_suffix(".txt").read_text("utf-8").split(), decoded)
        for reference, encoding in zip(references, encodings, strict=True):
            lists = {"global": terms, "long": [*terms, *others]}
            yield Clip("calls", path.stem, reference, encoding, lists)


def shared_out(reference: list[str], windows: list[list[str]]) -> Iterator[str]:
    """The part of a call's transcript that lines up with each window's words."""
    decoded = [letters(word) for window in windows for word in window]
    places = [
        min(block.dest_start + step, block.dest_end)
        for block in Levenshtein.opcodes(decoded, [letters(word) for word in reference])
        for step in range(block.src_end - block.src_start)
    ] + [len(reference)]
    done = 0
    for window in windows:
        yield " ".join(reference[max(0, places[done] - 3) : places[done + len(window)] + 3])
        done += len(window)


def trials(model: TdtModel | DualModel, clip: Clip) -> Iterator[Trial]:
    result = GreedyResult(clip.encoding.path, model.tdt.pieces)
    fold = zlib.crc32(clip.speaker.encode()) % FOLDS
    for name, terms in clip.lists.items():
        method = SearchMethod(model, Options.of(terms), Settings())
        search, text = method.search, result.text
        runs = search.spans(text)
        said = search.mentioned(result, runs)
        cases = search.scored(result, runs, said, method.ctc_scorer(clip.encoding), SLACK)
        truth = labels(clip.reference, text, cases)
        yield Trial(
            clip.set, name, fold, clip.reference, terms, text, search, runs, said, cases, truth
        )


def labels(reference: str, text: str, cases: list[Scored]) -> list[bool | None]:
    """True if a case gains a hit, or None if another placing of its term does that better."""
    reference = re.sub(r"'s\b", "", reference)
    hits = {}
    for case in cases:
        edits = case.match(text).edits
        terms = [edit.text for edit in edits]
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
