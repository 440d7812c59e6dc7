"""Which columns of a table hold terms, and the terms in one of its rows."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from earmark.errors import InputError, check_cancelled
from earmark.language.english.names import NAME_SUFFIX, is_company
from earmark.language.text import letters
from earmark.transcript import SkippedTerm
from earmark.vocabulary.aliases import confirmed
from earmark.vocabulary.cells import by_column, decimal, entry, is_address, is_number, most, text_of
from earmark.vocabulary.headings import NAME_ROLES, TERM_ROLES, Role, role_of, roles_of
from earmark.vocabulary.reading import Entry, Reading, listed
from earmark.vocabulary.terms import MAX_CHARACTERS, Term

_PAYMENT_TERMS = re.compile(r"(?i)\b(?:net ?\d+|\d+ days|on receipt|cod|prepaid|eom)\b")
_IPA = re.compile("[ɐ-ʸˈˌː]")
_NO_VALUE = frozenset({"-", "–", "—", "?", "n/a", "#n/a", "null"})
_SURNAME_FIRST = re.compile(rf"([^,|]+), (?!{NAME_SUFFIX})([^,|]+)")
# Deepgram's boosts are small, like weights. Google's run to 20, which as a weight would do harm.
_MOST_BOOST = 5
# Each row is padded to the header, and each column that is read is visited in every row.
_MOST_COLUMNS, _MOST_READ = 2_000, 30


class ColumnPlan:
    """Which columns under a header hold terms, sounds and weights. Made once for all rows."""

    def __init__(
        self,
        header: Sequence[object],
        rows: Sequence[Sequence[object]],
        where: str,
        reading: Reading,
    ) -> None:
        if len(header) > _MOST_COLUMNS:
            raise InputError(f"{where}: more than {_MOST_COLUMNS:,} columns, which is the limit")
        self._headings = [text_of(cell)[:MAX_CHARACTERS] for cell in header]
        self._roles = roles_of(self._headings)
        self._values, self._where, self._reading = by_column(rows), where, reading
        self._written = self._written_columns()
        self._person = self._person_columns()
        self._others = [index for index in self._written if index not in self._person]
        self._sounds = self._having(Role.SOUNDS_LIKE)
        if len(self._written) + len(self._sounds) > _MOST_READ:
            raise InputError(
                f"{where}: more than {_MOST_READ} columns of terms, which is the limit"
            )
        self._replaces = self._roles != [*map(role_of, self._headings)]
        # A row with no replacement is a plain term under `word, replacement`, but not under
        # `from, to`, where it asks for the word to be deleted.
        self._lists_words = (
            self._replaces and role_of(self._headings[self._sounds[0]]) in TERM_ROLES
        )
        self._weight = self._weight_column()
        self._display = self._having(Role.DISPLAY_AS)[:1]
        keys = {*map(letters, self._headings)}
        self._is_amazons = bool(self._display) or {"phrase", "ipa"} <= keys
        self._surname_first = self._are_surnames_first()
        self._warn_of_aliases()

    def _warn_of_aliases(self) -> None:
        reading, where = self._reading, self._where
        if self._sounds and len(self._others) + bool(self._person) > 1:
            sounds, owner = self._named(self._sounds), self._named(self._person or self._others[:1])
            reading.warn(f"{sounds} is taken for the sound of {owner} alone", where)
        if aliases := self._named(self._having(Role.ALIAS)):
            reading.warn(
                f"{aliases} may be other names or ways of saying a term, and is not read; "
                "head it sounds_like to have the term written in their place",
                where,
            )

    @property
    def read(self) -> list[str]:
        """The headings of the columns that are read."""
        rest = [*self._others, *self._display, *self._sounds, *self._weight]
        names = [self._named(self._person, " + "), *(self._named([index]) for index in rest)]
        return [*filter(None, names)]

    @property
    def unread(self) -> list[str]:
        used = {*self._written, *self._display, *self._sounds, *self._weight}
        return [heading for index, heading in enumerate(self._headings) if index not in used]

    def entries(self, cells: Sequence[object], where: str) -> Iterator[Entry]:
        check_cancelled()
        cells = [*cells, *[None] * (len(self._headings) - len(cells))]
        written: list[object] = [self._full_name(cells)] if self._person else []
        written += [cells[index] for index in self._others]
        sounds = [sound for at in self._sounds if cells[at] for sound in self._spoken(cells[at])]
        if self._is_amazons:
            shown = "".join(text_of(cells[index]) for index in self._display)
            written[0], spoken = _amazon_phrase(text_of(written[0]), shown)
            sounds += spoken
        weight = cells[self._weight[0]] if self._weight else None
        if self._lists_words and not text_of(written[0]):
            written, sounds = sounds, []
        is_name = self._roles[self._written[0]] not in TERM_ROLES
        for cell in written:
            text = text_of(cell)
            if is_name and is_address(text):
                yield SkippedTerm(text, "an address or a phone number is not a name")
            elif not (is_name and text.casefold() in _NO_VALUE):
                found = entry(cell, sounds, weight, where)
                is_said_so = sounds and not self._replaces
                yield self._confirmed(found) if is_said_so and isinstance(found, Term) else found
            sounds = []

    def _confirmed(self, term: Term) -> Term:
        """Obey a `Sounds like` cell even if it looks like another name, but warn of it."""
        if (meant := confirmed(term)) != term:
            self._reading.warn(
                f"in {str(term)!r:.80}, a way of saying the term looks like another name; "
                f"{term.text:.60} will be written in its place"
            )
        return meant

    def _having(self, *roles: Role) -> list[int]:
        return [index for index, role in enumerate(self._roles) if role in roles]

    def _named(self, columns: list[int], separator: str = ", ") -> str:
        return listed((self._headings[index] or f"no. {index + 1}" for index in columns), separator)

    def _written_columns(self) -> list[int]:
        """The columns of terms: `Term`, or else `Word` and the like, or else those of names."""
        names = self._having(*NAME_ROLES)
        for role in (Role.TERM, Role.WORD):
            columns = self._having(role)
            if fields := [index for index in columns if self._is_a_contacts_field(index, names)]:
                if any(self._values[index] for index in fields):
                    field = self._named(fields)
                    self._reading.warn(
                        f"{field} is taken for a detail of each contact, and is not read; "
                        "if it holds the terms, head it term and put it first",
                        self._where,
                    )
            elif len(columns) > 1 and role is Role.TERM:
                raise InputError(f"{self._where}: there is more than one term column")
            elif columns:
                return columns
        return names or [self._unknown_column()]

    def _is_a_contacts_field(self, column: int, names: list[int]) -> bool:
        """Whether a column such as `Terms` or `Keywords` describes the contact in its row."""
        if not names:
            return False
        about_payment = most(map(_PAYMENT_TERMS.search, self._values[column]))
        # A lone `term` is Earmark's own heading, whatever else the table holds.
        own = letters(self._headings[column]) == "term"
        if column < names[0]:
            return about_payment and not own
        return about_payment or (not own and bool(self._having(Role.CONTACT, Role.LAST)))

    def _unknown_column(self) -> int:
        """With no known heading over the terms, the first column of text may hold them."""
        for index, role in enumerate(self._roles):
            values = self._values[index] if role is None else []
            if most(not (is_number(each) or is_address(each)) for each in values):
                if len(self._headings) > 1:
                    self._reading.warn(
                        f"no column is headed term or name, so {self._named([index])} is taken "
                        "for the terms; if that is wrong, head the right one term",
                        self._where,
                    )
                return index
        if Role.SOUNDS_LIKE in self._roles:
            raise InputError(f"{self._where}: has a sounds_like column, but none named term")
        raise InputError(
            f"{self._where}: no column holds terms ({listed(self._headings)}); head one term"
        )

    def _person_columns(self) -> list[int]:
        """The columns of first name and surname. If only one is there, `Name` is the other."""
        first, last, name = (
            [index for index in self._having(role) if index in self._written][:1]
            for role in (Role.FIRST, Role.LAST, Role.NAME)
        )
        if first and last:
            self._written = [index for index in self._written if index not in name]
        return (first or name) + (last or name) if first or last else name

    def _full_name(self, cells: Sequence[object]) -> str:
        parts = [text_of(cells[index]) for index in self._person]
        parts = [part for part in parts if part.casefold() not in _NO_VALUE]
        name = " ".join(parts).strip() or "".join(
            text_of(cells[index]) for index in self._having(Role.NAME)[:1]
        )
        if len(parts) == 2 and len(parts[0].split()) + len(parts[1].split()) > 2:
            shorter, longer = sorted(parts, key=len)
            name = longer if f" {shorter} " in f" {longer} " else name
        turned = self._surname_first and _SURNAME_FIRST.fullmatch(name)
        return f"{turned[2]} {turned[1]}" if turned and not is_company(name) else name

    def _are_surnames_first(self) -> bool:
        names = self._values[self._person[0]] if len(self._person) == 1 else []
        turned = [name for name in names if _SURNAME_FIRST.fullmatch(name) and not is_company(name)]
        if 2 * len(turned) <= len(names):
            return False
        self._reading.warn(
            f"names such as {turned[0]!r:.60} are turned round, as surname first; "
            "to keep them, head the column term",
            self._where,
        )
        return True

    def _weight_column(self) -> list[int]:
        if len(weights := self._having(Role.WEIGHT)) > 1:
            raise InputError(f"{self._where}: there is more than one weight column")
        if weights or not (boosts := self._having(Role.BOOST)[:1]):
            return weights
        with suppress(ValueError):
            if all(0 <= decimal(each) <= _MOST_BOOST for each in self._values[boosts[0]]):
                return boosts
        self._reading.warn(
            f"{self._named(boosts)} is on another tool's scale, and is not read; "
            "in a weight column, 1 is normal and 0 is off",
            self._where,
        )
        return []

    def _spoken(self, cell: object) -> list[object]:
        """The ways of saying a term in one cell, without IPA and placeholders such as `n/a`."""
        sounds = []
        for each in cell if isinstance(cell, list) else [cell]:
            if _IPA.search(text := text_of(each)):
                self._reading.warn(
                    "pronunciations in IPA are not read; spell them as they sound", self._where
                )
            elif text.casefold() not in _NO_VALUE:
                sounds.append(each)
        return sounds


def _amazon_phrase(phrase: str, display_as: str) -> tuple[str, list[str]]:
    """Amazon Transcribe writes a space as a hyphen, and `ABCs` as `A.B.C.-s`."""
    joined = re.sub(r"\b(?:\w\.){2,}(?:-s\b)?", lambda run: re.sub("[.-]", "", run[0]), phrase)
    spoken = joined.replace("-", " ")
    said_otherwise = display_as and letters(spoken[:MAX_CHARACTERS]) != letters(
        display_as[:MAX_CHARACTERS]
    )
    return display_as or spoken, [spoken] if said_otherwise else []
