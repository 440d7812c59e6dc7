"""Joining the words of overlapping windows, so that each word at a seam is written once."""

import math
from dataclasses import replace
from typing import TypeVar

from earmark.recognition.windows import Window
from earmark.transcript import Correction, Passage, Word

_TimedT = TypeVar("_TimedT", Word, Correction)

_LONG_WORD, _LONG_TWIN_SECONDS = 6, 0.7


def new_words(window: Window, passage: Passage, previous: Word | None) -> Passage:
    """The part of a window's passage that follows `previous`, on the recording's clock.

    Two windows time the same word a little differently, so the cut alone could lose or double
    it. A window stops at its cut, and the next resumes after the last word actually kept.
    """
    words = [_moved(word, window.offset) for word in passage.words]
    fixes = [_moved(fix, window.offset) for fix in passage.corrections]
    if previous:
        words = words[_resume(words, previous) :]
    if window.last:  # A model's last frame may reach past the end of the audio.
        words = [_within(word, 0, window.cut) for word in words]
        fixes = [_within(fix, 0, window.cut) for fix in fixes]
    else:
        # A term of several words that the cut would part stays whole in this window.
        stop = max([window.cut, *(fix.end for fix in fixes if fix.start < window.cut)])
        words = [word for word in words if _middle(word) <= stop]
    if not words:
        return Passage([])
    if previous:
        words = [_within(word, previous.end, math.inf) for word in words]
    return Passage(words, [f for f in fixes if f.end > words[0].start and f.start < words[-1].end])


def _resume(words: list[Word], last_kept: Word) -> int:
    """The index of the first of `words` that comes after `last_kept`."""
    twins = [
        (abs(_middle(word) - _middle(last_kept)), index)
        for index, word in enumerate(words)
        if _letters(word) == _letters(last_kept)
    ]
    # Long words are timed more loosely, and are seldom said twice running.
    reach = _LONG_TWIN_SECONDS if len(_letters(last_kept)) >= _LONG_WORD else 0.3
    if twins and min(twins)[0] < reach:
        return min(twins)[1] + 1
    return sum(_middle(word) <= last_kept.end for word in words)


def _middle(word: Word) -> float:
    return (word.start + word.end) / 2


def _letters(word: Word) -> str:
    return "".join(filter(str.isalnum, word.text.casefold()))


def _within(item: _TimedT, earliest: float, latest: float) -> _TimedT:
    start, end = (round(min(max(time, earliest), latest), 3) for time in (item.start, item.end))
    return replace(item, start=start, end=end)


def _moved(item: _TimedT, seconds: float) -> _TimedT:
    return replace(item, start=round(item.start + seconds, 3), end=round(item.end + seconds, 3))
