"""Joining a live pass to the words that are already final.

A stream has a seam every second or two, where a file has one in twenty. So the place is found from
the text on both sides of it, and not from one word's time.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter

from rapidfuzz.distance import Levenshtein

from earmark.language.english.numbers import number_readings
from earmark.language.english.sentences import ends_sentence
from earmark.language.text import letters
from earmark.recognition.seams import twin
from earmark.recognition.windows import Window
from earmark.transcript import Passage, Word
from earmark.transcript.edits import retimed

_LETTERS_COMPARED, _WORDS_COMPARED = 12, 6
# Two passes time one word up to this far apart.
_REACH_SECONDS = 1.0
# Pending words weigh less than final ones, since the last of them are guesses.
_PENDING_WEIGHT = 0.7
# A pass has missed a word if it has none this near.
_GAP_SECONDS = 0.15
_MIDDLE = attrgetter("middle")


def continuation(window: Window, passage: Passage, final: Sequence[Word], sure: Passage) -> Passage:
    """The part of a pass that follows `final`, on the stream's clock.

    `sure` is what the pass before had after `final`. It supplies the words that this one missed.
    """
    heard = passage.shifted(window.offset)
    words, start, before = heard.words, 0.0, None
    if final:
        words = [part for word in words for part in _parts(word, final[-1])]
        cut = _seam(words, [w for w in final if w.end > window.offset], sure.words, final[-1].end)
        start, before, words = final[-1].end, words[cut - 1] if cut else None, words[cut:]
    missed = [word for word in sure.words if _is_missed(word, words)]
    new, old = _only(heard, words), _only(sure, missed)
    words = _in_order(sorted([*words, *missed], key=_MIDDLE), start, window.cut)
    corrections = sorted([*new.corrections, *old.corrections], key=_MIDDLE)
    if final and words and not any(fix.start < words[0].middle for fix in corrections):
        words[0] = _recased(words[0], final[-1], before, sure.words)
    return Passage(words, corrections, sorted([*new.suggestions, *old.suggestions], key=_MIDDLE))


def divided(passage: Passage, count: int) -> tuple[Passage, Passage]:
    """The first `count` words, and the rest."""
    words = passage.words
    time = words[count].start if count < len(words) else float("inf")
    lists = passage.corrections, passage.suggestions
    before = ([each for each in changes if count and each.middle < time] for changes in lists)
    after = ([each for each in changes if not count or each.middle >= time] for changes in lists)
    return Passage(words[:count], *before), Passage(words[count:], *after)


def _seam(words: list[Word], final: list[Word], pending: list[Word], time: float) -> int:
    """How many of `words` say again what is final."""
    ending = _spoken(final[-_WORDS_COMPARED:])[-_LETTERS_COMPARED:]
    opening = _spoken(pending[:_WORDS_COMPARED])[:_LETTERS_COMPARED]

    def mistiming(cut: int) -> float:
        late = words[cut - 1].middle - time if cut else 0
        early = time - words[cut].middle if cut < len(words) else 0
        return max(late, early, 0)

    def cost(cut: int) -> float:
        before = _spoken(words[:cut][-_WORDS_COMPARED:])[-_LETTERS_COMPARED:]
        after = _spoken(words[cut:][:_WORDS_COMPARED])[: len(opening)]
        return (
            mistiming(cut) / _REACH_SECONDS
            + Levenshtein.normalized_distance(ending, before)
            + Levenshtein.distance(opening, after) / _LETTERS_COMPARED * _PENDING_WEIGHT
        )

    return min((cut for cut in range(len(words) + 1) if mistiming(cut) <= _REACH_SECONDS), key=cost)


def _spoken(words: Sequence[Word]) -> str:
    """One pass may write in digits what another spells out."""
    text = "".join(letters(word.text) for word in words).replace("%", "percent")
    return re.sub("[0-9]+", lambda digits: letters(number_readings(digits[0])[0]), text)


def _parts(word: Word, last: Word) -> list[Word]:
    """`double-digit` is two words if `double` is final."""
    parts = [part for part in word.text.split("-") if part]
    is_near = word.start < last.end and last.start < word.end
    if is_near and letters(last.text) in map(letters, parts[:-1]):
        return retimed([word], parts, word.confidence)
    return [word]


def _is_missed(word: Word, words: list[Word]) -> bool:
    time = word.middle
    is_covered = any(w.start - _GAP_SECONDS < time < w.end + _GAP_SECONDS for w in words)
    return not is_covered and twin(word, words, _REACH_SECONDS) is None


def _only(passage: Passage, words: list[Word]) -> Passage:
    """Part of a passage: these words, and the changes that were made to them."""
    changes = (
        [each for each in found if any(each.start <= w.middle <= each.end for w in words)]
        for found in (passage.corrections, passage.suggestions)
    )
    return Passage(words, *changes)


def _in_order(words: list[Word], start: float, stop: float) -> list[Word]:
    placed = []
    for word in words:
        placed.append(word.clamped(start, stop))
        start = placed[-1].end
    return placed


def _recased(word: Word, last: Word, before: Word | None, pending: list[Word]) -> Word:
    """The mark after `last` cannot change, so the case of the next word must follow it."""
    if ends_sentence(last.text, word.text.capitalize()):
        return replace(word, text=word.text.capitalize()) if word.text.islower() else word
    was_lower = any(w.text.islower() and letters(w.text) == letters(word.text) for w in pending[:1])
    if was_lower and word.text[1:].islower() and not (before and before.text == last.text):
        return replace(word, text=word.text.lower())
    return word
