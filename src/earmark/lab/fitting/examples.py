"""Training data for the decision network: each clip searched with true and misleading lists."""

import io
import json
import math
import random
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq
from wordfreq import top_n_list

from earmark.audio import Recording
from earmark.biasing.search.candidates import Candidate
from earmark.biasing.search.greedy_result import GreedyResult
from earmark.biasing.search.matches import Match
from earmark.biasing.search.spans import Span
from earmark.biasing.search.term_search import Scored
from earmark.lab.bench.lookalikes import cased_like, has_other_consonants, real_swaps
from earmark.lab.dataset import Clip, open_dataset
from earmark.lab.fitting.degrading import CHANNELS
from earmark.language.english.sounds import is_word, phones, zipf
from earmark.language.identification import language_for
from earmark.language.phones import blurred
from earmark.language.protocol import Language
from earmark.recognition.methods import SearchMethod
from earmark.recognition.models import DualModel, TdtEncoding
from earmark.recognition.options import Options
from earmark.scoring import score
from earmark.transcript.edits import edited_text
from earmark.vocabulary import Vocabulary

SETS = ("names", *CHANNELS, "synthetic", "plain", "books", "neighbours", "languages")
FOLDS = 5


_DECOY_ZIPF = 3.6
_CONSONANTS, _VOWELS = "bdfgklmnprstvz", "aeiou"
_TRIES = 20


@dataclass(frozen=True)
class TermList:
    terms: list[str]
    swaps: Mapping[str, str] = field(default_factory=dict)
    """From each term that was said to the look-alike that is listed in its place."""


@dataclass(frozen=True)
class Example:
    """One clip searched with one list: the scored candidates, and whether each is right."""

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


def examples(model: DualModel, data: Path, name: str) -> Iterator[Example]:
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
            yield Example(
                name, context, fold, clip, listed, *_searched(model, encoding, clip, listed)
            )


def _group(name: str, clip: Clip, row: Mapping[str, Any]) -> str:
    """The key that decides a clip's fold, so that no speaker, call or sentence is in two."""
    if name in ("neighbours", "languages"):
        return clip.text
    return str(row.get("speaker", clip.call))


def _lists(
    name: str, clip: Clip, row: Mapping[str, Any], known: Mapping[str, str]
) -> dict[str, TermList]:
    """The lists to search a clip with, by name: true ones, and ones with decoys or look-alikes."""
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
    method = SearchMethod(model, Options.of(listed.terms))
    search = method.search(result)
    runs = search.spans(result.text)
    mentioned = search.mentioned(result, runs)
    cases = search.scored(result, runs, mentioned, method.ctc_scorer(encoding, search))
    return result.text, runs, mentioned, cases, labels(clip.text, result.text, cases)


def labels(reference: str, text: str, cases: list[Scored]) -> list[bool | None]:
    """For each candidate, whether writing it gains a true hit with no false alarm.

    None if an overlapping candidate for the same term gives fewer word errors.
    """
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


def swapped(terms: Iterable[str], swaps: Mapping[str, str]) -> list[str]:
    """Replace some terms by look-alikes. The list keeps its size, which would leak the label."""
    return [swaps.get(term, term) for term in terms]


def invented_swaps(said: Sequence[str], text: str, language: Language) -> dict[str, str]:
    """A made-up look-alike for each term.

    Real look-alikes are commoner words than most names, which the network would otherwise learn.
    """
    generator = random.Random(text)
    swaps = {}
    for term in said:
        words = term.split()
        at = min(range(len(words)), key=lambda at: language.zipf(words[at]))
        word = words[at]
        if word.isascii() and word.isalpha() and len(word) > 3:
            tries = (_mutated(word.lower(), generator) for _ in range(_TRIES))
            if near := next((t for t in tries if has_other_consonants(word, t, language)), None):
                swaps[term] = " ".join([*words[:at], cased_like(word, near), *words[at + 1 :]])
    return swaps


def decoys(text: str) -> list[str]:
    """For each everyday word, a name that sounds almost the same: `Citi` for `city`."""
    words = [word for word in re.findall(r"\b[a-z]{3,}\b", text) if zipf(word) > _DECOY_ZIPF]
    alike = (_rare_words_by_sound().get(blurred(phones(word)), []) for word in words)
    return [name for names in alike for name in names[:1] if name.lower() not in text.lower()]


def _mutated(word: str, generator: random.Random) -> str:
    """With one or two syllables, consonants or endings changed."""
    for _ in range(generator.choice((1, 2, 2))):
        at = generator.randrange(len(word))
        consonant, vowel = generator.choice(_CONSONANTS), generator.choice(_VOWELS)
        like = vowel if word[at] in _VOWELS else consonant
        syllable = vowel + consonant if word[at] in _VOWELS else consonant + vowel
        word = generator.choice(
            (
                word[:at] + like + word[at + 1 :],
                word[:at] + like + word[at + 1 :],
                word[:at] + syllable + word[at:],
                word[:at] + word[at + 2 :] if len(word) > 6 else word + vowel + consonant,
            )
        )
    return word


@cache
def _rare_words_by_sound() -> dict[str, list[str]]:
    found = defaultdict(list)
    for word in top_n_list("en", 100_000):
        if word.isalpha() and len(word) > 2 and zipf(word) < _DECOY_ZIPF and is_word(word):
            found[blurred(phones(word))].append(word.capitalize())
    return found
