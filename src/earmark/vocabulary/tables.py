"""Finding the terms in a table, whether it came from text, a workbook, Markdown or JSON."""

import datetime
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from earmark.errors import InputError, UsageError, check_cancelled
from earmark.language.english.names import NAME_SUFFIX, is_company
from earmark.language.english.term_lists import is_lower_case
from earmark.language.text import letters
from earmark.transcript import SkippedTerm
from earmark.vocabulary.aliases import are_replacements, confirmed
from earmark.vocabulary.cells import (
    HEADER_ROWS,
    Row,
    Table,
    is_address,
    is_comment,
    is_number,
    most,
    text_of,
    typed_term,
    unquoted,
)
from earmark.vocabulary.headings import (
    NAME_ROLES,
    TERM_ROLES,
    WRITTEN_ROLES,
    Role,
    role_of,
    roles_of,
)
from earmark.vocabulary.lines import text_entries
from earmark.vocabulary.notes import Entry, Reading, listed
from earmark.vocabulary.terms import ID_RULE, MAX_CHARACTERS, Term, is_id

_PAYMENT_TERMS = re.compile(r"(?i)\b(?:net ?\d+|\d+ days|on receipt|cod|prepaid|eom)\b")
_IPA = re.compile("[ɐ-ʸˈˌː]")
_NO_VALUE = frozenset({"-", "–", "—", "?", "n/a", "#n/a", "null"})
# A spreadsheet saves a long number so, and different ids then become the same.
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?E\+\d+")
_SURNAME_FIRST = re.compile(rf"([^,|]+), (?!{NAME_SUFFIX})([^,|]+)")
# Deepgram's boosts are small, like weights. Google's run to 20, which as a weight would do harm.
_MOST_BOOST = 5
# These bound the work: each row is padded to the header, and visited for each column that is read.
_MOST_COLUMNS, _MOST_READ = 2_000, 30


def table_entries(table: Table, header: int | None, reading: Reading) -> Iterator[Entry]:
    """The entries under the row whose index is `header`. With no header, those in every cell."""
    if header is None:
        return _headless_entries(table, reading)
    heading = table.rows[header]
    titles = [cell for row in _uncommented(table.rows[:header]) for cell in row.filled]
    rows = _uncommented(table.rows[header + 1 :])
    if len(heading.cells) > 1:  # A long export repeats its header.
        rows = [row for row in rows if row.cells != heading.cells]
    if _ends_with_totals(rows):
        reading.note("a row of totals is not read", rows.pop().where)
    columns = _Columns(heading, rows, reading)
    plural = "s" * (len(columns.read) > 1)
    reading.source(f"the column{plural} {listed(columns.read)}{table.of_sheet}")
    unread = "title and columns" if titles else "columns"
    reading.note(unread + " not read: {all}", table.name, titles + columns.unread)
    if [cell.casefold() for cell in heading.filled] == ["word"]:
        reading.warn("Word is taken for a heading; if it is a term, put term above it", table.name)
    return (entry for row in rows for entry in columns.entries(row))


def record_entries(keys: list[str], records: list[Row], reading: Reading) -> Iterator[Entry]:
    """The entries of JSON objects: their keys are the header, and each one's values a row."""
    columns = _Columns(Row(keys, reading.name), records, reading)
    for key in columns.read:
        reading.source(f"the key {key}")
    reading.note("not read: {all}", cases=columns.unread)
    return (entry for row in records for entry in columns.entries(row))


def not_a_string(where: str) -> InputError:
    return InputError(f'{where}: a term is a string, and "sounds_like" a list of strings')


def _uncommented(rows: list[Row]) -> list[Row]:
    return [row for row in rows if not is_comment(row.cells[0])]


def _ends_with_totals(rows: list[Row]) -> bool:
    """Whether the last row sums a column. The word alone is not enough: Total is a company."""
    if len(rows) < 3 or rows[-1].filled[0].casefold() not in ("total", "totals", "grand total"):
        return False
    above = _by_column(rows[:-1])
    for column, (last,) in _by_column(rows[-1:]).items():
        with suppress(ValueError):
            figures = [*map(_weight, above[column])]
            if len(figures) > 1 and math.isclose(sum(figures), _weight(last)):
                return True
    return False


def _by_column(rows: list[Row]) -> dict[int, list[str]]:
    """The text of each column's filled cells."""
    columns: dict[int, list[str]] = defaultdict(list)
    for row in rows:
        for column, text in enumerate(map(text_of, row.cells)):
            if text:
                columns[column].append(text)
    return columns


def _weight(cell: object) -> float:
    # No weight is in the thousands, so a comma can only be a decimal mark.
    return float(text_of(cell).replace(",", ".") or 1)


class _Columns:
    """Chooses the columns that hold terms, sounds, weights and ids, and reads rows by them."""

    def __init__(self, header: Row, rows: list[Row], reading: Reading) -> None:
        self._where, self._reading = header.where, reading
        if len(header.cells) > _MOST_COLUMNS:
            raise self._error(f"more than {_MOST_COLUMNS:,} columns, which is the limit")
        self._headings = [text_of(cell)[:MAX_CHARACTERS] for cell in header.cells]
        self._roles, self._values = roles_of(self._headings), _by_column(rows)

        written = self._written_columns()
        self._holds_names = self._roles[written[0]] not in TERM_ROLES
        # The person's columns are joined into one term. Each of the others is a term by itself.
        self._person, self._others = self._person_and_others(written)
        self._sounds = self._having(Role.SOUNDS_LIKE)
        if len(self._person + self._others + self._sounds) > _MOST_READ:
            raise self._error(f"more than {_MOST_READ} columns of terms, which is the limit")
        self._weight = self._weight_column()
        self._display = self._having(Role.DISPLAY_AS)[:1]
        single = [*self._others, *self._display, *self._sounds, *self._weight]
        self._used = {*self._person, *single}
        self._id = self._id_column()

        # The headings, for the description and the notes.
        self.read = [self._named(self._person, " + ")] if self._person else []
        self.read += [self._named([at]) for at in single + self._id]
        read = self._used.union(self._id)
        self.unread = [each for at, each in enumerate(self._headings) if each and at not in read]

        keys = {*map(letters, self._headings)}
        self._is_amazons = bool(self._display) or {"phrase", "ipa"} <= keys
        self._is_replacements = self._roles != [*map(role_of, self._headings)]
        self._is_surname_first = self._are_surnames_first()
        if len(self._others) + bool(self._person) > 1:
            owner = self._named(self._person or self._others[:1], " + ")
            if self._sounds:
                self._warn(f"{self._named(self._sounds)} is taken for the sound of {owner} alone")
            if self._id:
                reading.note(f"{self._named(self._id)} is the id of {owner} alone", self._where)
        if aliases := self._named(self._having(Role.ALIAS)):
            self._warn(
                f"{aliases} may be other names or ways of saying a term, and is not read; "
                "head it sounds_like to have the term written in their place"
            )

    def entries(self, row: Row) -> Iterator[Entry]:
        """The terms of a row. Its id and its ways of saying a term belong to the first of them."""
        check_cancelled()
        cells = self._checked_cells(row)
        written: list[object] = [self._full_name(cells)] if self._person else []
        written += [cells[at] for at in self._others]
        sounds = [*self._spoken(cells[at] for at in self._sounds if cells[at])]
        if self._is_amazons:
            shown = "".join(text_of(cells[at]) for at in self._display)
            written[0], spoken = _amazon_phrase(text_of(written[0]), shown)
            sounds += spoken
        # A row with no replacement is a plain term under `word, replacement`, but not under
        # `from, to`, where it asks for the word to be deleted.
        lacks_replacement = self._is_replacements and not text_of(written[0])
        if lacks_replacement and role_of(self._headings[self._sounds[0]]) in TERM_ROLES:
            written, sounds = sounds, []
        weight = cells[self._weight[0]] if self._weight else None
        key = self._checked_id(cells[self._id[0]]) if self._id else None
        for cell in written:
            text = text_of(cell)
            if self._holds_names and is_address(text):
                yield SkippedTerm(text, "an address or a phone number is not a name")
            elif isinstance(cell, datetime.date | datetime.time | datetime.timedelta):
                yield SkippedTerm(text, "the spreadsheet made it a date; format the cell as text")
            elif not (self._holds_names and text.casefold() in _NO_VALUE):
                yield self._term(text, sounds, weight, key, row.where)
            sounds, key = [], None

    def _checked_id(self, cell: object) -> str | None:
        if isinstance(cell, float):  # A spreadsheet has no other numbers, and keeps 15 digits.
            cell = text_of(cell) if abs(cell) < 1e15 else cell
        if cell is None or (key := str(cell).strip()).casefold() in _NO_VALUE:
            return None
        if is_id(cell) and not _ROUNDED.fullmatch(key):
            return key
        cause = "has lost digits; format its column as text" if is_id(cell) else ID_RULE
        self._reading.warn(f"the id {{example}} is not read: it {cause}", cases=[key])
        return None

    def _checked_cells(self, row: Row) -> list[object]:
        """One cell for each heading. Of those that are read, only a sound may be a JSON list."""
        width = len(self._headings)
        if any(map(text_of, row.cells[width:])):
            raise InputError(
                f"{row.where}: more cells than the header has; "
                "put quotes round a cell that holds the separator"
            )
        cells = [*row.cells, *[None] * (width - len(row.cells))]
        for at in self._used:
            parts = _as_list(cells[at]) if at in self._sounds else [cells[at]]
            if any(isinstance(part, list | dict) for part in parts):
                raise not_a_string(row.where)
        return cells

    def _term(
        self, text: str, sounds: Sequence[object], weight: object, key: str | None, where: str
    ) -> Term:
        texts = (cell if isinstance(cell, str) else text_of(cell) for cell in sounds)
        aliases = [unquoted(part) for each in texts for part in re.split(r"[|;,\r\n]", each)]
        try:
            term = typed_term(text, _weight(weight))
        except (ValueError, UsageError):
            raise InputError(
                f"{where}: the weight must be a number, 0 or more, not {text_of(weight)!r:.40}"
            ) from None
        term = replace(term, id=key) if key else term
        if not aliases:
            return term
        term = replace(term, sounds_like=(*term.sounds_like, *aliases))
        # A `Sounds like` cell is obeyed even if it looks like another name.
        meant = term if self._is_replacements else confirmed(term)
        if meant != term:
            self._reading.warn(
                f"in {str(term)!r:.80}, a way of saying the term looks like another name; "
                f"{term.text:.60} will be written in its place"
            )
        return meant

    def _spoken(self, cells: Iterable[object]) -> Iterator[object]:
        """The ways of saying a term in these cells, without IPA and placeholders such as `n/a`."""
        for sound in (each for cell in cells for each in _as_list(cell)):
            if _IPA.search(text := text_of(sound)):
                self._warn("pronunciations in IPA are not read; spell them as they sound")
            elif text.casefold() not in _NO_VALUE:
                yield sound

    def _full_name(self, cells: Sequence[object]) -> str:
        parts = [text_of(cells[at]) for at in self._person]
        parts = [part for part in parts if part.casefold() not in _NO_VALUE]
        name = " ".join(parts).strip()
        if len(parts) == 2 and len(name.split()) > 2:
            # One cell may repeat the other, as `Ann` does beside `Ann Lee`.
            shorter, longer = sorted(parts, key=len)
            name = longer if f" {shorter} " in f" {longer} " else name
        name = name or "".join(text_of(cells[at]) for at in self._having(Role.NAME)[:1])
        return (self._is_surname_first and _turned_round(name)) or name

    def _written_columns(self) -> list[int]:
        """The columns of terms: `Term`, or else `Word` and the like, or else those of names."""
        names = self._having(*NAME_ROLES)
        for role in (Role.TERM, Role.WORD):
            columns = self._having(role)
            if details := [at for at in columns if names and self._is_a_detail(at, names[0])]:
                if any(self._values[at] for at in details):
                    self._warn(
                        f"{self._named(details)} is taken for a detail of each contact, and is "
                        "not read; if it holds the terms, head it term and put it first"
                    )
            elif len(columns) > 1 and role is Role.TERM:
                raise self._error("there is more than one term column")
            elif columns:
                return columns
        return names or [self._first_column_of_text()]

    def _is_a_detail(self, column: int, first_of_names: int) -> bool:
        """Whether a column such as `Terms` or `Keywords` describes the contact in its row."""
        about_payment = most(map(_PAYMENT_TERMS.search, self._values[column]))
        # The singular `term` is Earmark's own heading, so it takes more to overrule it.
        is_own = letters(self._headings[column]) == "term"
        if column < first_of_names:
            return about_payment and not is_own
        return about_payment or (not is_own and bool(self._having(Role.CONTACT, Role.LAST)))

    def _first_column_of_text(self) -> int:
        for at in self._having(None):
            if most(not (is_number(each) or is_address(each)) for each in self._values[at]):
                if len(self._headings) > 1:
                    self._warn(
                        f"no column is headed term or name, so {self._named([at])} is taken "
                        "for the terms; if that is wrong, head the right one term"
                    )
                return at
        if Role.SOUNDS_LIKE in self._roles:
            raise self._error("has a sounds_like column, but none named term")
        raise self._error(f"no column holds terms ({listed(self._headings)}); head one term")

    def _person_and_others(self, written: list[int]) -> tuple[list[int], list[int]]:
        """Pick out first name and surname. If only one of them is there, `Name` is the other."""
        first, last, name = (
            [at for at in written if self._roles[at] is role][:1]
            for role in (Role.FIRST, Role.LAST, Role.NAME)
        )
        person = (first or name) + (last or name) if first or last else name
        return person, [at for at in written if at not in person + name]

    def _are_surnames_first(self) -> bool:
        names = self._values[self._person[0]] if len(self._person) == 1 else []
        turned = [*filter(_turned_round, names)]
        if 2 * len(turned) <= len(names):
            return False
        self._warn(
            f"names such as {turned[0]!r:.60} are turned round, as surname first; "
            "to keep them, head the column term"
        )
        return True

    def _weight_column(self) -> list[int]:
        if len(weights := self._having(Role.WEIGHT)) > 1:
            raise self._error("there is more than one weight column")
        if weights or not (boosts := self._having(Role.BOOST)[:1]):
            return weights
        with suppress(ValueError):
            if all(0 <= _weight(each) <= _MOST_BOOST for each in self._values[boosts[0]]):
                return boosts
        self._warn(
            f"{self._named(boosts)} is on another tool's scale, and is not read; "
            "in a weight column, 1 is normal and 0 is off"
        )
        return []

    def _id_column(self) -> list[int]:
        """The row's own id. A CRM's export also has those of the account, the owner and so on."""
        keys = [*map(letters, self._headings)]
        known = ["id", "recordid", *(["contactid", "personid"] if self._person else [])]
        best = next((each for each in known if each in keys), None)
        columns = [at for at in self._having(Role.OTHER) if keys[at] == best]
        if len(columns) > 1:
            self._warn("there is more than one id column, so none is read")
            return []
        return columns

    def _having(self, *roles: Role | None) -> list[int]:
        return [at for at, role in enumerate(self._roles) if role in roles]

    def _named(self, columns: list[int], separator: str = ", ") -> str:
        return listed((self._headings[at] or f"no. {at + 1}" for at in columns), separator)

    def _warn(self, text: str) -> None:
        self._reading.warn(text, self._where)

    def _error(self, text: str) -> InputError:
        return InputError(f"{self._where}: {text}")


def _as_list(cell: object) -> list[object]:
    return cell if isinstance(cell, list) else [cell]


def _turned_round(name: str) -> str | None:
    """`Ann Lee` for `Lee, Ann`, and None for any other form of name."""
    found = _SURNAME_FIRST.fullmatch(name)
    return f"{found[2]} {found[1]}" if found and not is_company(name) else None


def _amazon_phrase(phrase: str, display_as: str) -> tuple[str, list[str]]:
    """The term and its sounds. Amazon writes a space as a hyphen, and `ABCs` as `A.B.C.-s`."""
    joined = re.sub(r"\b(?:\w\.){2,}(?:-s\b)?", lambda run: re.sub("[.-]", "", run[0]), phrase)
    spoken = joined.replace("-", " ")
    is_same = letters(spoken[:MAX_CHARACTERS]) == letters(display_as[:MAX_CHARACTERS])
    return display_as or spoken, [spoken] if display_as and not is_same else []


def _headless_entries(table: Table, reading: Reading) -> Iterator[Entry]:
    """Read a table with no header: as lines, as pairs of replacements, or cell by cell."""
    rows = _uncommented(table.rows)
    _warn_of_a_heading(rows, table.is_typed, reading)
    if table.is_typed and all(len(row.cells) == 1 for row in rows):
        reading.source("its lines")
        yield from text_entries([str(row.cells[0]) for row in rows], reading, may_be_prose=True)
        return
    filled = [row.filled for row in rows]
    pairs = [(cells[0], cells[1]) for cells in filled if len(cells) > 1]
    if all(len(cells) <= 2 for cells in filled) and are_replacements(pairs):
        reading.warn(
            "there is no header, so each row is read as what is heard and then what to write; "
            "if that is wrong, add a header such as term,sounds_like",
            table.name,
        )
        header = Row(["Word", "Replacement"], table.name)
        table.rows = [header, *(row._replace(cells=row.filled) for row in rows if row.filled)]
        yield from table_entries(table, 0, reading)
        return
    cells = _text_cells(table, rows, reading)
    columns = _columns_of_terms(cells, table, reading)
    if columns:
        numbers = listed(str(column + 1) for column in sorted(columns))
        plural = "s" * (len(columns) > 1)
        reading.source(f"column{plural} {numbers}{table.of_sheet}, with no header")
    texts = [text for column, text in cells if column in columns]
    if len(columns) == 1:
        yield from text_entries(texts, reading, may_be_prose=False)
    else:
        yield from map(typed_term, texts)


def _warn_of_a_heading(rows: list[Row], is_typed: bool, reading: Reading) -> None:
    """Warn if one of the first rows, which is not taken for a header, has a cell like `Terms`."""
    if is_typed:
        top, roles = rows[:1] if len(rows) > 1 else [], TERM_ROLES
    else:
        top, roles = rows[:HEADER_ROWS], frozenset({Role.TERM})
    for row in top:
        for cell in row.filled:
            if role_of(cell) in roles:
                reading.warn(
                    f"{cell!r} could be a heading, but is read as a term like those round it; "
                    "to mark a heading, put term on the first line",
                    row.where,
                )


def _text_cells(table: Table, rows: list[Row], reading: Reading) -> list[tuple[int, str]]:
    """The column and text of each cell that is not a number, a date or an address."""
    kept, numbers, addresses = [], 0, 0
    for row in rows:
        is_a_line, has_several = table.is_typed and len(row.cells) == 1, len(row.filled) > 1
        for column, cell in enumerate(row.cells):
            if not (text := text_of(cell)):
                continue
            if is_number(cell) and not is_a_line:
                numbers += 1
            elif is_address(text) and has_several:
                addresses += 1
            else:
                kept.append((column, text))
    if numbers:
        reading.note(
            f"{numbers} numbers and dates not read; a term column can hold them", table.name
        )
    if addresses:
        reading.note(f"{addresses} links and addresses not read", table.name)
    return kept


def _columns_of_terms(cells: list[tuple[int, str]], table: Table, reading: Reading) -> set[int]:
    """Every column, except those that hold descriptions when the first does not."""
    columns: dict[int, list[str]] = defaultdict(list)
    for column, text in cells:
        columns[column].append(text)
    describing = [column for column in sorted(columns) if most(map(_describes, columns[column]))]
    if min(columns, default=0) in describing:
        describing = []
    for column in describing:
        reading.warn(
            f"column {column + 1} has no heading and may hold meanings or sounds, such as "
            f"{columns[column][0]!r:.40}, so it is not read; add a header such as term,sounds_like",
            table.name,
        )
    if len(kept := set(columns) - set(describing)) > 1 and len(table.rows) > 1:
        reading.warn(
            "there is no header, so each cell is a term by itself; "
            "if some are not, add a header such as term,sounds_like",
            table.name,
        )
    return kept


def _describes(text: str) -> bool:
    """Whether it is a kind of term, such as `company`, or a phrase in lower case."""
    return role_of(text) in WRITTEN_ROLES or (" " in text and is_lower_case(text))
