"""Cutting clips around mentions of terms, and flagging those whose text may not fit the audio."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple, TypeAlias, TypeVar

import numpy as np
from rapidfuzz.distance import Levenshtein

from earmark.audio import Samples
from earmark.lab.building.emissions import STEPS_PER_SECOND
from earmark.lab.building.timing import TimedWord
from earmark.lab.dataset.provenance import PAPER_CLIP_SECONDS
from earmark.lab.dataset.workspace.mentions import find_mentions
from earmark.lab.dataset.workspace.records import BuiltClip, HypothesisWord
from earmark.language.english.transcripts import HESITATIONS
from earmark.language.text import letters
from earmark.transcript import Word

Span: TypeAlias = tuple[float, float]
_WordT = TypeVar("_WordT", TimedWord, Word)

_PAUSE = STEPS_PER_SECOND // 10
# Costs are in decibels. They let an edge move up to a second to reach a pause, and further only to
# get out of a word: `$1,399.50` takes three seconds to say.
_FIRST_SECOND, _LATER_SECONDS, _INSIDE_A_WORD = 10, 200, 2000


_LEAST_FIT = 0.8
_LONGEST_MISMATCH = 3  # Words. Transcripts edited for reading drop this many in a false start.


def cut(
    words: Sequence[TimedWord],
    mentions: Iterable[range],
    loudness: Samples,
    kept: Iterable[Span],
    seconds: float = PAPER_CLIP_SECONDS,
) -> list[Span]:
    """The `kept` windows, and a new one for each mention not yet inside one. They may overlap."""
    ends = [(words[each[0]], words[each[-1]]) for each in mentions]
    ends.sort(key=lambda pair: (pair[0].start, pair[1].end))
    cost = _cut_costs([*((word, word) for word in words), *ends], loudness)
    windows, length = list(kept), round(seconds * STEPS_PER_SECOND)
    for pair in ends:
        if not any(len(within(window, pair)) == 2 for window in reversed(windows)):
            windows.append(_centred(_steps(pair[0].start), _steps(pair[1].end), length, cost))
    return sorted(set(windows))


def within(window: Span, words: Sequence[_WordT]) -> Sequence[_WordT]:
    """The words whose midpoint is in the window. `words` must be in order of time."""
    first, last = (bisect_left(words, edge, key=_middle) for edge in window)
    return words[first:last]


def _middle(word: TimedWord | Word) -> float:
    return _steps((word.start + word.end) / 2) / STEPS_PER_SECOND


def _steps(seconds: float) -> float:
    """Seconds as loudness steps, rounded so that a time on the grid gives a whole number."""
    return round(seconds * STEPS_PER_SECOND, 3)


def _cut_costs(whole: Iterable[tuple[TimedWord, TimedWord]], levels: Samples) -> Samples:
    """The cost of a cut at each step: the local loudness, plus a penalty inside `whole` spans."""
    padded = np.pad(levels if len(levels) else np.zeros(1, np.float32), _PAUSE // 2, "edge")
    cost: Samples = np.convolve(padded, np.ones(_PAUSE) / _PAUSE, "valid").astype(np.float32)
    quietest = cost.min()
    for first, last in whole:
        cost[round(_steps(first.start)) + 1 : round(_steps(last.end))] += _INSIDE_A_WORD
    cost[[0, -1]] = quietest  # The ends of the recording cut nothing.
    return cost


def _centred(start: float, end: float, length: int, cost: Samples) -> Span:
    """A window of about `length` steps around a mention, with each edge where a cut costs least."""
    last = len(cost) - 1
    before, after = min(math.floor(start), last - 1), min(math.floor(end) + 1, last)
    ideal = max(0, min(round((start + end - length) / 2), last - length))
    left = _cheapest(cost, max(0, min(after - length, before)), before, ideal)
    limit = min(max(left + length, after), last)
    return left / STEPS_PER_SECOND, _cheapest(cost, after, limit, limit) / STEPS_PER_SECOND


def _cheapest(cost: Samples, earliest: int, latest: int, ideal: int) -> int:
    steps = np.arange(earliest, latest + 1)
    seconds = np.abs(steps - ideal) / STEPS_PER_SECOND
    moving = _FIRST_SECOND * seconds + _LATER_SECONDS * np.maximum(seconds - 1, 0)
    return int(steps[(cost[steps] + moving).argmin()])


class Reference(NamedTuple):
    words: Sequence[TimedWord]
    """The transcript's words, less the passages that were never said."""
    inaudible: Sequence[float]
    """The times of tags such as `<inaudible>`."""
    unspoken: Sequence[float]
    """The times at which unspoken passages were removed."""


def checked_clip(
    window: Span, reference: Reference, hypothesis: Sequence[Word], terms: Sequence[str]
) -> BuiltClip:
    """A window's clip, with doubts where its text differs from the aligner's greedy hypothesis."""
    start, end = window
    words, hypothesis = within(window, reference.words), within(window, hypothesis)
    spoken = [letters(part) for word in words for part in word.said.split()]
    decoded = [letters(word.text) for word in hypothesis]
    # Compare letters, not words, so that a misspelled name costs little.
    fit = round(Levenshtein.normalized_similarity(_joined(spoken), _joined(decoded)), 3)
    doubts = list(dict.fromkeys(_mismatches(words, hypothesis, terms, fit)))
    if inaudible := any(start <= time <= end for time in reference.inaudible):
        doubts.append("The transcript marks speech here as inaudible.")
    if any(start <= time <= end for time in reference.unspoken):
        doubts.append("The transcript has a passage here that was not heard, and is left out.")
    wrong = {edit.src_pos for edit in Levenshtein.editops(decoded, spoken) if edit.tag != "insert"}
    marked = [
        HypothesisWord(word.text, round(max(word.start - start, 0), 2), index in wrong)
        for index, word in enumerate(hypothesis)
    ]
    text = " ".join(word.text for word in words)
    return BuiltClip(start, end, text, fit, doubts, inaudible, marked)


def _mismatches(
    words: Sequence[TimedWord], hypothesis: Sequence[Word], terms: Sequence[str], fit: float
) -> Iterator[str]:
    if fit < _LEAST_FIT:
        yield f"Only {fit:.0%} of the letters agree with what was heard."
    decoded = [word for word in hypothesis if letters(word.text) not in HESITATIONS]
    aligned = [word for word in words if word.status == "aligned"]
    for is_in_text, extra in groupby(decoded, lambda word: _overlaps(word, aligned)):
        if not is_in_text and len(run := [word.text for word in extra]) > _LONGEST_MISMATCH:
            yield f"Heard, but not in the text: “{' '.join(run)}”."
    for is_aligned, missing in groupby(words, lambda word: word.status == "aligned"):
        if not is_aligned and len(run := [word.text for word in missing]) > _LONGEST_MISMATCH:
            yield f"In the text, but not heard: “{' '.join(run)}”."
    for term, place in find_mentions([word.text for word in words], terms):
        if all(words[index].status == "deleted" for index in place):
            yield f"“{term}” may not be said."


def _joined(words: Sequence[str]) -> str:
    return "".join(word for word in words if word not in HESITATIONS)


def _overlaps(word: Word, others: Sequence[TimedWord]) -> bool:
    return any(min(other.end, word.end) - max(other.start, word.start) > 0.01 for other in others)
