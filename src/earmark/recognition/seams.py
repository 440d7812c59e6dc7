"""Joining the words of overlapping windows, so that each word at a seam is written once."""

import math
from typing import TypeVar

from earmark.recognition.windows import Window
from earmark.transcript import Correction, Passage, Word

_TimedT = TypeVar("_TimedT", Word, Correction)

# A window times its first words up to 0.5 s later than the window before it did.
_TWIN_SECONDS, _LAG_SECONDS = 0.3, 0.5
_LONG_WORD, _LONG_TWIN_SECONDS = 6, 0.7
_NOTHING = Passage([])


def new_words(
    window: Window, passage: Passage, previous: Word | None, overhang: Passage = _NOTHING
) -> Passage:
    """The part of a window's passage that follows `previous`, on the recording's clock.

    Two windows time the same word a little differently, so the cut alone could lose or double
    it. A window stops at its cut, and the next resumes after the last word actually kept.
    `overhang` is what the window before heard past its cut. It supplies words that this one missed.
    """
    heard = passage.shifted(window.offset)
    words, fixes, suggestions = heard.words, heard.corrections, heard.suggestions
    if previous:
        words = words[_resume(words, previous, overhang.words) :]
    if missed := _missed(overhang, words):
        until = missed[-1].end
        words = missed + words
        fixes = _before(until, overhang.corrections) + [f for f in fixes if f.middle >= until]
        suggestions = _before(until, overhang.suggestions) + suggestions
    if window.last:  # A model's last frame may reach past the end of the audio.
        words = [word.clamped(0, window.cut) for word in words]
        fixes = [fix.clamped(0, window.cut) for fix in fixes]
    else:
        stop = _stop(window, fixes)
        words = [word for word in words if word.middle <= stop]
    if not words:
        return Passage([])
    if previous:
        words = [word.clamped(previous.end, math.inf) for word in words]
    start, end = words[0].start, words[-1].end
    return Passage(
        words,
        [fix for fix in fixes if fix.end > start and fix.start < end],
        [each.clamped(start, end) for each in suggestions if start <= each.middle < end],
    )


def overhang_of(window: Window, passage: Passage) -> Passage:
    """The part of a window's passage that `new_words` leaves to the next window."""
    heard = passage.shifted(window.offset)
    return heard.sliced(_stop(window, heard.corrections), math.inf)


def _stop(window: Window, fixes: list[Correction]) -> float:
    """A term of several words that the cut would part stays whole in its window."""
    return max([window.cut, *(fix.end for fix in fixes if fix.start < window.cut)])


def _resume(words: list[Word], last_kept: Word, overhang: list[Word]) -> int:
    """The index of the first of `words` that comes after `last_kept`."""
    # Long words are timed more loosely, and are seldom said twice running.
    reach = _LONG_TWIN_SECONDS if len(_letters(last_kept)) >= _LONG_WORD else _TWIN_SECONDS
    if (same := twin(last_kept, words, reach)) is not None:
        return same + 1
    # The windows may write the same speech in other words: "18" and "eighteen".
    overlapping = sum(word.start < last_kept.end + _TWIN_SECONDS for word in words)
    if overhang and (same := twin(overhang[0], words, _LAG_SECONDS)) is not None:
        return min(same, overlapping)
    earlier = sum(word.middle <= last_kept.end for word in words)
    return earlier + (earlier < overlapping and _is_ending(words[earlier], last_kept))


def twin(word: Word, others: list[Word], reach: float) -> int | None:
    """The index of the nearest of `others` that is the same word, within `reach` seconds."""
    twins = [
        (abs(other.middle - word.middle), index)
        for index, other in enumerate(others)
        if _letters(other) == _letters(word)
    ]
    return min(twins)[1] if twins and min(twins)[0] < reach else None


def _is_ending(part: Word, whole: Word) -> bool:
    """Whether `part` is the end of `whole` over again, as "percent" is of "5%"."""
    return len(_letters(part)) >= _LONG_WORD and _letters(whole).endswith(_letters(part))


def _missed(overhang: Passage, words: list[Word]) -> list[Word]:
    """The first words of the overhang, for as long as `words` has nothing in their place."""
    until = words[0].start - _TWIN_SECONDS if words else math.inf
    for word in overhang.words:
        if word.end > until or twin(word, words, _LONG_TWIN_SECONDS) is not None:
            until = min(until, word.start)
            break
    # A term of several words is taken whole or not at all.
    until = min([until, *(fix.start for fix in overhang.corrections if fix.end > until)])
    return _before(until, overhang.words)


def _before(time: float, items: list[_TimedT]) -> list[_TimedT]:
    return [item for item in items if item.end <= time]


def _letters(word: Word) -> str:
    return "".join(filter(str.isalnum, word.text.casefold().replace("%", "percent")))
