"""The words of a text, and what their spelling and position say: name, sentence start."""

import re
from dataclasses import dataclass
from functools import cached_property

from earmark.language.english.casing import natural_case
from earmark.language.english.names import SAINT, is_unlike_english
from earmark.language.english.sentences import is_title
from earmark.language.fillers import is_filler
from earmark.language.frequencies import zipf
from earmark.language.protocol import EVERYDAY_ZIPF, Language
from earmark.language.text import letters
from earmark.language.words import is_possessive, words_in

# The article or preposition in `l'Oréal` and `dell'Aquila`.
_ELISION = re.compile(r"(?i:[cdjlmnst]|qu|un|(?:a|da|de|ne|su)ll)['’](?=\w)")
_TITLES = ("herr", "herrn", "frau", "dr")  # In German, where a capital says nothing.
_ELIDING = ("fr", "it")
_SENTENCE_MARK = re.compile(r"[.?!…:]\W*\s|[\"“„«¿¡]$")
_WITHIN_A_TERM = re.compile(r"(?:['’]s?)? |[-./+@(:]?")
_TYPESET_HYPHEN = re.compile("[\u2010\u2011]")
_CODE_OR_ADDRESS = re.compile(r"[A-Z][-&/]|\w+\.\w")  # P&L, T-cell, Booking.com
_BREAKS_OFF = re.compile(r"-(?:\s|$)")
_SIGNS = re.compile(r"\+\+?(?!\w)|#(?!\w)")  # C++, Disney+, F#
# A name is about as common in English as at home. Other words are over 30 times rarer there.
_MORE_AT_HOME = 1.5
_RARER_AS_POSSESSIVE = 2.0  # One use in a hundred.
# Changes among words this common are grammar or rewording. Articles and the like are over 5.5.
COMMON_ZIPF, SMALL_WORD_ZIPF = 4.6, 5.5


@dataclass(frozen=True, slots=True)
class _SpokenWord:
    text: str
    start: int
    stop: int
    possessive: bool
    """Whether `'s` follows. It is not part of `text`."""


class Wording:
    """A text split into words. Fillers and broken-off words are left out; `non-GAAP` is two."""

    def __init__(self, text: str, language: Language) -> None:
        text = _TYPESET_HYPHEN.sub("-", text)
        self.text, self.language = text, language
        self.words: list[_SpokenWord] = []
        for found in words_in(text):
            start, stop = found.span()
            if is_possessive(found[0]) and self.words:
                last = self.words.pop()
                self.words.append(_SpokenWord(last.text, last.start, last.stop, True))
                continue
            if language.code in _ELIDING and (elided := _ELISION.match(found[0])):
                self.words.append(_SpokenWord(elided[0], start, start + elided.end(), False))
                start += elided.end()
            stop = signs.end() if (signs := _SIGNS.match(text, stop)) else stop
            if not (is_filler(found[0], language.code) or _BREAKS_OFF.match(text, stop)):
                self.words.append(_SpokenWord(text[start:stop], start, stop, False))
        self.keys = [letters(word.text) for word in self.words]

    def texts(self, span: range) -> list[str]:
        return [self.words[index].text for index in span]

    def written(self, span: range) -> str:
        """The text of these words, with the spaces and marks between them."""
        return self.text[self.words[span[0]].start : self.words[span[-1]].stop]

    def as_term(self, span: range) -> str:
        """The words as a list entry, without a capital that only starts the sentence."""
        text = self.written(span)
        text += ")" * (text.count("(") > text.count(")"))  # 401(k)
        if self.is_shouted(span[0]):
            text = natural_case(text)
        keeps_capital = self.is_name(span[0]) or self.language.code == "de"
        return text if keeps_capital or _CODE_OR_ADDRESS.match(text) else text[0].lower() + text[1:]

    def gap(self, index: int) -> str:
        """What stands between a word and the one before it."""
        return self.text[self.words[index - 1].stop : self.words[index].start]

    def goes_on(self, index: int) -> bool:
        """Whether a word could be part of one term with the word before it."""
        gap, before = self.gap(index), self.words[index - 1].text
        is_short = len(before) == 1 or before == SAINT or is_title(f"{before}.")
        return bool(_WITHIN_A_TERM.fullmatch(gap)) or (gap == ". " and is_short)

    def opens_sentence(self, index: int) -> bool:
        if index == 0:
            return True
        follows_title = is_title(f"{self.words[index - 1].text}.")
        return not follows_title and bool(_SENTENCE_MARK.search(self.gap(index)))

    def is_name(self, index: int) -> bool:
        """Whether the word's capital marks a name, not a sentence's start or a German noun."""
        word, language = self.words[index].text, self.language
        if word == word.lower() or language.is_always_capital(word.replace("’", "'")):
            return False
        if self.is_shouted(index):
            return language.zipf(word) < EVERYDAY_ZIPF
        if word[1:] != word[1:].lower() or (index and self.keys[index - 1] in _TITLES):
            return True
        if language.code != "de" and (not self.opens_sentence(index) or word in self._inner_words):
            return True
        if word.lower() in self._inner_words or language.zipf(word) >= SMALL_WORD_ZIPF:
            return False
        if language.zipf(word) < EVERYDAY_ZIPF:
            return True
        if language.code == "en":
            return is_unlike_english(word) or self._is_used_as_name(index)
        return zipf(word, "en") + _MORE_AT_HOME > language.zipf(word) < COMMON_ZIPF

    def _is_used_as_name(self, index: int) -> bool:
        """Whether a surname follows, or its possessive is known and commoner than its plural."""
        word, frequency = self.words[index].text, self.language.zipf
        has_next = index + 1 < len(self.words) and self.goes_on(index + 1)
        has_surname = has_next and self.words[index + 1].text[:2].istitle()
        least = max(frequency(f"{word}s"), frequency(word) - _RARER_AS_POSSESSIVE)
        return frequency(word) < COMMON_ZIPF and (has_surname or frequency(f"{word}'s") > least)

    def is_shouted(self, index: int) -> bool:
        """Whether it is in a passage of capitals: three such words in a row, one of them common."""
        runs = (self.words[max(first, 0) : first + 3] for first in range(index - 2, index + 1))
        return any(
            len(run) == 3
            and all(word.text.isupper() for word in run)
            and any(len(word.text) > 1 and self.language.is_word(word.text) for word in run)
            for run in runs
        )

    def places(self, word: str) -> list[int]:
        return self._places.get(letters(word), [])

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for index, key in enumerate(self.keys):
            found.setdefault(key, []).append(index)
        return found

    @cached_property
    def _inner_words(self) -> set[str]:
        return {w.text for index, w in enumerate(self.words) if not self.opens_sentence(index)}
