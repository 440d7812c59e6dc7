"""A vocabulary compiled for the search: each term with all its spoken forms."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from operator import add

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from earmark.biasing.search.numbers import NO_NUMBERS, Numbers, numbers_in
from earmark.language.english.casing import natural_case, typed_in_capitals
from earmark.language.phones import blurred
from earmark.language.protocol import EVERYDAY_ZIPF, Inflection, Language
from earmark.language.text import letters
from earmark.language.words import POSSESSIVE
from earmark.vocabulary import Term, Vocabulary

_EXTRA_WORDS = 2
_SHORTEST_PART = 4
_LONGEST_INITIALISM = 5
_ROWS_AT_ONCE = 128  # Keeps the table of similarities for the longest list under 100 MB.


@dataclass(frozen=True, slots=True)
class Form:
    """One way of saying an entry."""

    words: tuple[str, ...]
    """The letters of each word."""
    phones: str
    numbers: Numbers = NO_NUMBERS

    @property
    def letters(self) -> str:
        return "".join(self.words)

    @property
    def longest_span(self) -> int:
        """The most words that it may be decoded as."""
        return len(self.words) + _EXTRA_WORDS

    def __add__(self, other: "Form") -> "Form":
        numbers = Numbers(*map(add, self.numbers, other.numbers))
        return Form(self.words + other.words, self.phones + other.phones, numbers)

    def inflected(self, change: Inflection, language: Language) -> "Form":
        words = *self.words[:-1], letters(change.of(self.words[-1]))
        stem = self.phones[: len(self.phones) - change.cut]
        return Form(words, stem + language.ending_phones(stem, change.ending), self.numbers)


@dataclass(frozen=True, eq=False)
class Entry:
    """Something to write: a term, or a part of one that is often said alone."""

    written: str
    term: Term
    forms: tuple[Form, ...]


class Lexicon:
    def __init__(self, vocabulary: Vocabulary, language: Language) -> None:
        self.language = language
        terms = [term for term in vocabulary if term.weight > 0]
        self.size = len(terms)
        self._in_capitals = typed_in_capitals([term.text for term in vocabulary])
        whole = [(t.text if self.has_own_case(t) else natural_case(t.text), t) for t in terms]
        self.entries = [self._entry(written, term, term.sounds_like) for written, term in whole]
        self.by_term = {entry.term.text: entry for entry in self.entries}
        # A term that is turned off stays off when it is also part of another.
        taken = {letters(term.text) for term in vocabulary}
        for written, term in whole:
            for part in self._parts(written):
                if letters(part) not in taken:
                    taken.add(letters(part))
                    self.entries.append(self._entry(part, term, ()))
        self.entries = [entry for entry in self.entries if entry.forms]

        self._forms = [(entry, form) for entry in self.entries for form in entry.forms]
        self._letters = [form.letters for _, form in self._forms]
        self._sounds = [blurred(form.phones) for _, form in self._forms]
        self.longest_span = max((form.longest_span for _, form in self._forms), default=0)
        self.by_stem: dict[str, list[tuple[Entry, Form]]] = {}
        for pair, spelling in zip(self._forms, self._letters, strict=True):
            for stem in language.stems(spelling):
                self.by_stem.setdefault(stem, []).append(pair)

    def has_own_case(self, term: Term) -> bool:
        """Whether the way that it is typed says how to write it."""
        return not (self._in_capitals and term.text.isupper())

    def nearest(
        self, decoded: Sequence[Form], least: Sequence[float], most: int
    ) -> Iterator[list[tuple[Entry, Form, float]]]:
        """For each of `decoded`, forms of the `most` entries that are most like it.

        Each comes with the share of letters or of sounds that the two have in common, which is
        no lower than the matching value in `least`.
        """
        for first in range(0, len(decoded), _ROWS_AT_ONCE):
            rows = slice(first, first + _ROWS_AT_ONCE)
            forms, floors = decoded[rows], least[rows]
            shares = np.maximum(
                _shares([form.letters for form in forms], self._letters),
                _shares([blurred(form.phones) or "?" for form in forms], self._sounds),
            )
            for row, floor in zip(shares, floors, strict=True):
                near = np.flatnonzero(row >= floor)
                found = []
                entries: set[Entry] = set()
                for index in near[np.argsort(-row[near], kind="stable")].tolist():
                    entry, form = self._forms[index]
                    if entry in entries or len(entries) < most:
                        entries.add(entry)
                        found.append((entry, form, row.item(index)))
                yield found

    def _entry(self, written: str, term: Term, sounds_like: Sequence[str]) -> Entry:
        forms = (form for text in (written, *sounds_like) for form in self._readings(text))
        return Entry(written, term, tuple(dict.fromkeys(forms)))

    def _readings(self, text: str) -> Iterator[Form]:
        phones, spelled = self.language.phones, self.language.spelled
        own = numbers_in(text.split(), self.language)
        readings = [form.split() for form in self.language.spoken_forms(text)]
        for reading in readings:
            words = tuple(filter(None, map(letters, reading)))
            by_letter = (spelled(w) if _may_be_initials(w) else phones(w) for w in reading)
            # The first reading is the written one, less its decimal points.
            numbers = own if reading is readings[0] else numbers_in(reading, self.language)
            if own.value and not numbers.value:
                puns = set(reading) - set(readings[0])
                numbers = numbers_in(reading, self.language, puns)._replace(value=())
            as_foreign = map(self.language.foreign_phones, reading)
            for sounds in (map(phones, reading), by_letter, as_foreign):
                yield Form(words, "".join(sounds), numbers)

    def _parts(self, written: str) -> list[str]:
        """`Acme, Inc.` is also said `Acme`, and `Brian Olsavsky` also `Olsavsky`."""
        words = [word.strip(",.()\"'").removesuffix(POSSESSIVE) for word in written.split()]
        long = [word for word in words if len(words) > 1 and len(word) >= _SHORTEST_PART]
        rare = [word for word in long if self.language.zipf(word) < EVERYDAY_ZIPF]
        return [*self.language.short_forms(written), *rare]


lexicon_of = lru_cache(16)(Lexicon)


def _shares(queries: list[str], choices: list[str]) -> NDArray[np.float32]:
    return cdist(queries, choices, scorer=Levenshtein.normalized_similarity, dtype=np.float32)


def _may_be_initials(word: str) -> bool:
    return word.isupper() and word.isalpha() and len(word) <= _LONGEST_INITIALISM
