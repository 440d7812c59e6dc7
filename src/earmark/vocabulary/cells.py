"""Items and tables, the two shapes that list formats are read into, and tests of a cell."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from earmark.errors import InputError, UsageError
from earmark.transcript import SkippedTerm
from earmark.vocabulary.reading import Entry
from earmark.vocabulary.terms import MAX_TERMS, Term, tidy, too_many_terms

# Room for a title and some notes. Further down, `Term` is more likely an entry than a header.
HEADER_ROWS = 10

_NUMBER = re.compile(r"[-+$€£(]*\d[\d\s.,:/%()-]*")
_ADDRESS = re.compile(r"(?:mailto:)?[^\s@]++@[^\s@.]++\.[^\s@]+|(?:https?://|www\.)\S+")
_PHONE = re.compile(r"(?=(?:\D*\d){9})\+?[\d\s().-]+(?:(?:x|ext\.?) ?\d+)?")
_SINGLE_QUOTES = "'‘’‚‛"
_DOUBLE_QUOTES = '"“”„‟«»‹›「」『』《》〈〉〝〞〟＂`'
_QUOTES = _SINGLE_QUOTES + _DOUBLE_QUOTES
# Languages disagree on which mark opens, so any mark of a kind closes any other.
QUOTED = re.compile(
    rf"[{_DOUBLE_QUOTES}]((?:[^{_DOUBLE_QUOTES}]|\"\")*)[{_DOUBLE_QUOTES}]"
    rf"|[{_SINGLE_QUOTES}]((?:[^{_SINGLE_QUOTES}]|(?<=\w)['’](?=\w| \w))+)[{_SINGLE_QUOTES}]"
)
DEFINITION_MARK = re.compile(r" (?:--?|–|=|=>|->|→) | ?— ?|: |：| \((?=[^()]{0,500}+[()])")
ARROW = re.compile(r"(?P<back> <[-=]{1,3} |[←⇐⟵])|[-=–—]{1,3}>{1,2}|[→⇒⇨⟶⟹↦➔➜➝➞➡]\ufe0f?")


@dataclass(frozen=True, slots=True)
class Item:
    """A line of a list."""

    text: str
    term_ends: int = 0
    """Where the emphasis, link or quotation that opens the line ends, if one does."""
    weight: float = 1.0


@dataclass(frozen=True, slots=True)
class TableRow:
    number: int
    cells: Sequence[object]

    @property
    def filled(self) -> list[str]:
        return [*filter(None, map(text_of, self.cells))]


@dataclass(frozen=True)
class Table:
    name: str
    """For messages: the file, and the sheet if there is one."""
    rows: list[TableRow]
    """Empty rows are left out."""
    sheet: str | None = None
    is_text: bool = False
    """Whether it was typed a term a line. A number is then a term too."""

    def where(self, row: TableRow) -> str:
        return f"{self.name}, {'line' if self.sheet is None else 'row'} {row.number}"


def most(votes: Iterable[object]) -> bool:
    """Whether more than half are true. Lists are told apart by what most of their lines do."""
    return sum(1 if vote else -1 for vote in votes) > 0


def limited(rows: Iterable[TableRow], name: str) -> list[TableRow]:
    """The rows as a list, refused as soon as there are too many."""
    kept = list(islice(rows, MAX_TERMS + HEADER_ROWS + 1))
    if len(kept) > MAX_TERMS + HEADER_ROWS:
        raise too_many_terms(name)
    return kept


def by_column(rows: Iterable[Sequence[object]]) -> dict[int, list[str]]:
    """The text of each column's filled cells."""
    columns: dict[int, list[str]] = defaultdict(list)
    for cells in rows:
        for column, text in enumerate(map(text_of, cells)):
            if text:
                columns[column].append(text)
    return columns


def text_of(cell: object) -> str:
    """A cell as a spreadsheet shows it."""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if cell is None else tidy(str(cell))


def is_comment(cell: object) -> bool:
    return "#" in str(cell) and f"{text_of(cell)} ".startswith("# ")


def is_number(cell: object) -> bool:
    """Whether it is a number, a date or a phone number."""
    return not isinstance(cell, str) or bool(_NUMBER.fullmatch(tidy(cell)))


def is_address(text: str) -> bool:
    """An e-mail address, a link or a phone number."""
    return bool(_ADDRESS.fullmatch(text) or _PHONE.fullmatch(text))


def unquoted(text: str) -> str:
    """Drop quotation marks round the whole text. Those of `"Weird Al" Yankovic` stay."""
    text = text.strip()
    if text[:1] in _QUOTES and (quoted := QUOTED.fullmatch(text)):
        return (quoted[1] or quoted[2] or "").replace('""', '"').strip()
    return text


def is_only_quotations(text: str) -> bool:
    """As `"Exane", "Sify"` is."""
    return not QUOTED.sub("", text).strip(",;、， ")


def typed_term(text: str, weight: float = 1.0) -> Term:
    """From `Nguyen | win`, with or without quotation marks round the whole or its parts."""
    written, *sounds_like = _parts(text)
    return Term(written, tuple(sounds_like), weight)


def _parts(text: str) -> list[str]:
    return [*map(unquoted, unquoted(text).split("|"))] if "|" in text else [unquoted(text)]


def entry(written: object, sounds_like: Iterable[object], weight: object, where: str) -> Entry:
    """A term from the cells of one row."""
    if isinstance(written, datetime.date | datetime.time | datetime.timedelta):
        return SkippedTerm(str(written), "the spreadsheet made it a date; format the cell as text")
    text, *aliases = _parts(text_of(written))
    cells = (cell if isinstance(cell, str) else text_of(cell) for cell in sounds_like)
    sounds = [unquoted(part) for cell in cells for part in re.split(r"[|;,\r\n]", cell)]
    try:
        return Term(text, (*aliases, *sounds), decimal(weight))
    except (ValueError, UsageError):
        raise InputError(
            f"{where}: the weight must be a number, 0 or more, not {text_of(weight)!r:.40}"
        ) from None


def decimal(weight: object) -> float:
    # No weight is in the thousands, so a comma can only be a decimal mark.
    return float(text_of(weight).replace(",", ".") or 1)
