"""Cut: windows of 15 s centred on the mentions, with their edges between words."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import TypeAlias, TypeVar

import numpy as np

from earmark.audio import Samples
from earmark.lab.building.listening import LOUDNESS_STEPS
from earmark.lab.building.timing import TimedWord
from earmark.transcript import Word

Span: TypeAlias = tuple[float, float]
_WordT = TypeVar("_WordT", TimedWord, Word)

CLIP_SECONDS = 15
_LENGTH = CLIP_SECONDS * LOUDNESS_STEPS
_PAUSE = LOUDNESS_STEPS // 10
# Prices are in decibels. An edge moves up to a second to reach a pause, and further only to get
# out of a word: `$1,399.50` takes three seconds to say.
_FIRST_SECOND, _LATER_SECONDS, _INSIDE_A_WORD = 10, 200, 2000


def cut(
    words: Sequence[TimedWord], mentions: Iterable[range], loudness: Samples, kept: Iterable[Span]
) -> list[Span]:
    """`kept`, and a window for each mention that no earlier one holds. Windows may overlap."""
    ends = [(words[each[0]], words[each[-1]]) for each in mentions]
    ends.sort(key=lambda pair: (pair[0].start, pair[1].end))
    price = _price_of_cutting([*((word, word) for word in words), *ends], loudness)
    windows = list(kept)
    for pair in ends:
        if not any(len(within(window, pair)) == 2 for window in reversed(windows)):
            windows.append(_centred(_steps(pair[0].start), _steps(pair[1].end), price))
    return sorted(set(windows))


def within(window: Span, words: Sequence[_WordT]) -> Sequence[_WordT]:
    """Those of `words`, which are in order, whose middle is in the window."""
    first, last = (bisect_left(words, edge, key=_middle) for edge in window)
    return words[first:last]


def _middle(word: TimedWord | Word) -> float:
    return _steps((word.start + word.end) / 2) / LOUDNESS_STEPS


def _steps(seconds: float) -> float:
    """Rounded, so that a time on the grid is a whole number."""
    return round(seconds * LOUDNESS_STEPS, 3)


def _price_of_cutting(whole: Iterable[tuple[TimedWord, TimedWord]], levels: Samples) -> Samples:
    """At each step, the loudness round it; and far more inside what should stay `whole`."""
    padded = np.pad(levels if len(levels) else np.zeros(1, np.float32), _PAUSE // 2, "edge")
    price: Samples = np.convolve(padded, np.ones(_PAUSE) / _PAUSE, "valid").astype(np.float32)
    quietest = price.min()
    for first, last in whole:
        price[round(_steps(first.start)) + 1 : round(_steps(last.end))] += _INSIDE_A_WORD
    price[[0, -1]] = quietest  # The ends of the recording cut nothing.
    return price


def _centred(start: float, end: float, price: Samples) -> Span:
    last = len(price) - 1
    before, after = min(math.floor(start), last - 1), min(math.floor(end) + 1, last)
    ideal = max(0, min(round((start + end - _LENGTH) / 2), last - _LENGTH))
    left = _cheapest(price, max(0, min(after - _LENGTH, before)), before, ideal)
    limit = min(max(left + _LENGTH, after), last)
    return left / LOUDNESS_STEPS, _cheapest(price, after, limit, limit) / LOUDNESS_STEPS


def _cheapest(price: Samples, earliest: int, latest: int, ideal: int) -> int:
    steps = np.arange(earliest, latest + 1)
    seconds = np.abs(steps - ideal) / LOUDNESS_STEPS
    moving = _FIRST_SECOND * seconds + _LATER_SECONDS * np.maximum(seconds - 1, 0)
    return int(steps[(price[steps] + moving).argmin()])
