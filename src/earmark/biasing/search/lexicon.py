"""A vocabulary compiled for the search: each term with all its spoken forms."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from earmark.biasing.search.compiling import Columns, compiled
from earmark.biasing.search.forms import Form
from earmark.biasing.search.similarity import Shortlist, similarities
from earmark.language.phones import blurred
from earmark.language.protocol import Language
from earmark.language.text import letters
from earmark.vocabulary import Term, Vocabulary

_ROWS_AT_ONCE = 128  # Keeps the table of similarities for the longest list under 100 MB.
_MOST_SPOTTED = 2000  # So many forms take about a tenth of the encoder's time.


@dataclass(frozen=True, eq=False)
class LexiconEntry:
    """Something to write: a term, or a part of one that is often said alone."""

    written: str
    term: Term
    forms: tuple[Form, ...]
    is_part: bool = False

    @property
    def name(self) -> str:
        """What a change is reported under. Only the words round a part show whose it is."""
        return self.written if self.is_part else self.term.text


class Lexicon:
    """Entries are built on first use, since the search never meets most of a long list."""

    def __init__(
        self, vocabulary: Vocabulary, language: Language, columns: Columns | None = None
    ) -> None:
        """`columns` are those of this vocabulary and language, if they are compiled already."""
        self.language, self.terms = language, vocabulary.terms
        self._columns = columns = columns or compiled(vocabulary, language)
        self.size = sum(term.weight > 0 for term in vocabulary)
        self.longest_span = columns.longest_span
        self._letters = [words.replace(" ", "") for words in columns.words]
        self._shortlist = Shortlist(columns.sounds)
        self._starts = np.array(columns.starts)
        self._entries: dict[int, LexiconEntry] = {}

    @property
    def entries(self) -> list[LexiconEntry]:
        every = map(self._entry, range(len(self._columns.written)))
        return [entry for entry in every if entry.forms]

    @cached_property
    def ending_in_symbols(self) -> dict[str, list[LexiconEntry]]:
        """Terms such as `C++`, by the letters before their symbols."""
        found: dict[str, list[LexiconEntry]] = {}
        for row, written in enumerate(self._columns.written):
            if written.endswith(("+", "#")):
                found.setdefault(letters(written), []).append(self._entry(row))
        return found

    def has_own_case(self, term: Term) -> bool:
        """False for an upper-case term in a list that is all upper case."""
        return self._columns.has_own_case(term)

    def with_stem(self, stem: str) -> list[tuple[LexiconEntry, Form]]:
        return [self.form(row) for row in self._columns.by_stem.get(stem, ())]

    def unspellable(self, alphabet: Set[str]) -> list[Term]:
        """The terms with no form that these letters can spell."""
        columns, spellable = self._columns, list(map(set(alphabet).issuperset, self._letters))
        return [
            self.terms[columns.terms[entry]]
            for entry in range(self.size)
            if not any(spellable[columns.starts[entry] : columns.starts[entry + 1]])
        ]

    def nearest(
        self, decoded: Sequence[Form], least: Sequence[float], most: int
    ) -> Iterator[list[tuple[LexiconEntry, Form, float]]]:
        """For each of `decoded`, forms of the `most` entries that are most like it.

        Each comes with the share of letters or of sounds that the two have in common, which is
        no lower than the matching value in `least`.
        """
        for first in range(0, len(decoded), _ROWS_AT_ONCE):
            part = slice(first, first + _ROWS_AT_ONCE)
            spellings = [form.letters for form in decoded[part]]
            sounds = [blurred(form.phones) or "?" for form in decoded[part]]
            rows = self._shortlist(sounds)
            table = similarities(spellings, self._letters, rows)
            np.maximum(table, similarities(sounds, self._columns.sounds, rows), out=table)
            owners = np.searchsorted(self._starts, rows, side="right")
            for shares, floor in zip(table, least[part], strict=True):
                near = np.flatnonzero(shares >= floor)
                near = near[np.argsort(-shares[near], kind="stable")]
                entries = list(dict.fromkeys(owners[near].tolist()))[:most]
                found = (at for at in near.tolist() if owners.item(at) in entries)
                yield [(*self.form(rows.item(at)), shares.item(at)) for at in found]

    def pronunciations(self, heard: Sequence[str]) -> dict[int, str]:
        """The phones to spot, by their form's row: of a long list, those most like `heard`."""
        phones = self._columns.phones
        if len(phones) <= _MOST_SPOTTED:
            return dict(enumerate(phones))
        best = np.zeros(len(phones), np.float32)
        for first in range(0, len(heard), _ROWS_AT_ONCE):
            some = list(map(blurred, heard[first : first + _ROWS_AT_ONCE]))
            rows = self._shortlist(some)
            shares = similarities(some, self._columns.sounds, rows).max(axis=0)
            best[rows] = np.maximum(best[rows], shares)
        rows = np.flatnonzero(best)
        rows = rows[np.argsort(-best[rows], kind="stable")[:_MOST_SPOTTED]]
        return {row: phones[row] for row in rows.tolist()}

    def form(self, row: int) -> tuple[LexiconEntry, Form]:
        entry = self._entry(owner := bisect_right(self._columns.starts, row) - 1)
        return entry, entry.forms[row - self._columns.starts[owner]]

    def _entry(self, row: int) -> LexiconEntry:
        if known := self._entries.get(row):
            return known
        columns = self._columns
        forms = tuple(map(columns.form, columns.form_rows(row)))
        # Entries compare by identity, so two threads must be given the same one.
        term = self.terms[columns.terms[row]]
        made = LexiconEntry(columns.written[row], term, forms, is_part=row >= self.size)
        return self._entries.setdefault(row, made)
