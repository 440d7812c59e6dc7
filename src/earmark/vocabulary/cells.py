"""Lines and tables, the two shapes that every format is read into, and the text in their cells."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from earmark.vocabulary.terms import MAX_TERMS, Term, tidy, too_many_terms

# Room for a title and some notes. Further down, `Term` is more likely an entry than a header.
HEADER_ROWS = 10

BULLET = re.compile(r"^\s*(?:[-*+–—]\s+|[•◦▪●○■‣·☐☑]\s*)")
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
# What may stand between a term and its definition: a dash, a colon, a bracket and the like.
DEFINITION_MARK = re.compile(r" (?:--?|–|=|=>|->|→) | ?— ?|: |：| \((?=[^()]{0,500}+[()])")
ARROW = re.compile(r"(?P<back> <[-=]{1,3} |[←⇐⟵])|[-=–—]{1,3}>{1,2}|[→⇒⇨⟶⟹↦➔➜➝➞➡]\ufe0f?")


class Line(NamedTuple):
    """A line or item of a list, without its bullet and markup."""

    text: str
    term_ends: int = 0
    """Where the term ends, if emphasis, a link or quotes show that: 5 for `**Exane**, a broker`."""
    weight: float = 1.0


class Row(NamedTuple):
    cells: Sequence[object]
    table_name: str
    number: int = 0
    """Counted from 1. It is 0 for a row that has no line of its own, such as a JSON object."""
    unit: str = "line"

    @property
    def where(self) -> str:
        """For messages: `terms.csv, line 3`."""
        return f"{self.table_name}, {self.unit} {self.number}" if self.number else self.table_name

    @property
    def filled(self) -> list[str]:
        return [*filter(None, map(text_of, self.cells))]


class Table:
    """The rows that are not empty. `name` is the file, and the sheet if there is one.

    A table that `is_typed` was written a term a line, so a number on its own line is a term too.
    """

    def __init__(
        self, name: str, rows: Iterable[Row], *, sheet: str | None = None, is_typed: bool = False
    ) -> None:
        self.name, self.is_typed = name, is_typed
        self.of_sheet = "" if sheet is None else f" of sheet {sheet}"
        self.rows = list(islice(rows, MAX_TERMS + HEADER_ROWS + 1))
        if len(self.rows) > MAX_TERMS + HEADER_ROWS:
            raise too_many_terms(name)


def most(votes: Iterable[object]) -> bool:
    """Whether more than half are true."""
    return sum(1 if vote else -1 for vote in votes) > 0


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
    """Whether it is an e-mail address, a link or a phone number."""
    return bool(_ADDRESS.fullmatch(text) or _PHONE.fullmatch(text))


def unquoted(text: str) -> str:
    """Drop quotation marks round the whole text. Those of `"Weird Al" Yankovic` stay."""
    text = text.strip()
    if text[:1] in _QUOTES and (quoted := QUOTED.fullmatch(text)):
        return (quoted[1] or quoted[2] or "").replace('""', '"').strip()
    return text


def is_only_quotations(text: str) -> bool:
    """Whether it holds nothing but quoted texts and commas, like `"Exane", "Sify"`."""
    return not QUOTED.sub("", text).strip(",;、， ")


def typed_term(text: str, weight: float = 1.0) -> Term:
    """Parse `Nguyen | win`, with or without quotation marks round the whole or its parts."""
    text = unquoted(text)
    written, *sounds_like = map(unquoted, text.split("|")) if "|" in text else [text]
    return Term(written, tuple(sounds_like), weight)
