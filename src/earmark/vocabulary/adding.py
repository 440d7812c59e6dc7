"""Adding entries to a list file, and changing nothing else in it.

The file's format is not worked out here. An edit is proposed for each layout that it might have: a
JSON array, an entry a line, or a table. The first edit after which the file reads as the old list
plus the new entries is saved.
"""

import csv
import io
import json
import logging
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from earmark.errors import InputError
from earmark.files import Warn, decode_text, encoding_of, locked, read_bytes, write_atomically
from earmark.language.english.casing import typed_in_capitals
from earmark.transcript.edits import Edit, edited_text
from earmark.vocabulary.aliases import confirmed
from earmark.vocabulary.cells import HEADER_ROWS
from earmark.vocabulary.headings import WRITTEN_ROLES, Role, roles_of
from earmark.vocabulary.reader import MAX_BYTES, is_document
from earmark.vocabulary.term_list import Vocabulary
from earmark.vocabulary.terms import Term, as_object

_NOT_WRITTEN = (".xlsx", ".xls", ".ods", ".dic")
_EMPTY = {".csv": "term,sounds_like\n", ".tsv": "term\tsounds_like\n", ".json": "[]\n"}
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_ITEM = re.compile(
    r"(?P<marker>\s*(?:[-*+•–]\s+|\d+[.)]\s+)?)(?P<open>[\"“„«'‘]?)"
    r"(?P<entry>.*?)(?P<close>[\"”“»'’]?[,;]?)(?:(?<!\s)\s++#\s.*)?"
)
_BETWEEN_ITEMS = re.compile(r"\s*,?\s*")
_TABBED_HEADER = re.compile(r"[^\W\d][^|\t\r\n]*\t+[^|\s]")
_BULLETED = (".md", ".markdown", ".yaml", ".yml")

log = logging.getLogger(__name__)


class ListFile:
    """A list file to add to. It need not exist yet."""

    def __init__(self, path: Path) -> None:
        self._path, self._suffix = path, path.suffix.lower()
        self._load(warn=None)

    def _load(self, warn: Warn | None) -> None:
        path = self._path
        data = read_bytes(path, MAX_BYTES + 1) if os.path.exists(path) else b""  # noqa: PTH110
        if self._suffix in _NOT_WRITTEN or is_document(path.name) or data.startswith(b"PK\x03\x04"):
            raise self._refusal("this kind of file")
        self._encoding = encoding_of(data, str(path), warn)
        text = data.decode(self._encoding)
        self._text = text.removeprefix("\ufeff")
        self._mark = "\ufeff" * (text != self._text)
        if not self._text.strip():
            self._text = _EMPTY.get(self._suffix, self._text)
            self.vocabulary = Vocabulary()
        else:
            self.vocabulary = Vocabulary.parse(data, str(path))

    def add(self, terms: Iterable[Term]) -> list[Term]:
        """Save what the list lacks of these terms and their aliases, and return that."""
        with locked(self._path):
            self._load(warn=lambda _: None)  # Another run may have added to it meanwhile.
            if missing := list(self._missing([*map(confirmed, terms)])):
                write_atomically(self._path, self._encoded(self._with(missing)))
        return missing

    def _with(self, missing: list[Term]) -> str:
        """The file's text with these entries added."""
        listed = {term.text for term in self.vocabulary}
        addition = _Addition(
            self.vocabulary.terms,
            [term for term in missing if term.text not in listed],
            {term.text: term.sounds_like for term in missing if term.text in listed},
        )
        meant = set(self.vocabulary + missing)
        for edits in _proposals(self._text, self._suffix, addition):
            text = edited_text(self._text, sorted(edits, key=lambda edit: edit.start))
            with suppress(InputError):
                if set(Vocabulary.parse(text.encode(), str(self._path))) == meant:
                    return text
        raise self._refusal("a list in this layout")

    def _missing(self, terms: list[Term]) -> Iterator[Term]:
        """The terms and aliases that are not listed yet. Warns of entries that conflict."""
        listed = {term.text.casefold(): term for term in self.vocabulary}
        aliases = {a.casefold(): term for term in self.vocabulary for a in term.sounds_like}
        texts = [term.text for term in self.vocabulary]
        # A list that is all upper case must stay so, or its case would start to be obeyed.
        in_capitals = typed_in_capitals(texts) and not typed_in_capitals(
            [*texts, *(term.text for term in terms)]
        )
        for term in terms:
            key = term.text.casefold()
            new = tuple(
                alias
                for alias in term.sounds_like
                if alias.casefold() not in listed and alias.casefold() not in aliases
            )
            if own := listed.get(key):
                if not own.weight:
                    log.warning("%s: %s has the weight 0, which turns it off", self._path, own.text)
                elif own.text != term.text and not typed_in_capitals(texts):
                    log.warning("%s: has %s, where you wrote %s", self._path, own.text, term.text)
                if new:
                    yield replace(own, sounds_like=new)
                continue
            if other := aliases.get(key):
                log.warning(
                    "%s: %s is a term now; take it off the entry %s", self._path, term.text, other
                )
            yield Term(term.text.upper() if in_capitals else term.text, new)

    def _encoded(self, text: str) -> bytes:
        try:
            data = (self._mark + text).encode(self._encoding)
        except UnicodeEncodeError as error:
            problem = f"which has no {error.object[error.start]}"
        else:
            if decode_text(data, str(self._path), lambda _: None) == text:
                return data
            problem = "and with the new entries would be taken for another encoding"
        raise InputError(f"{self._path}: is in {self._encoding}, {problem}; save it as UTF-8")

    def _refusal(self, what: str) -> InputError:
        return InputError(
            f"{self._path}: cannot add to {what} and keep it as it is; "
            "add to a .txt list instead, and give both lists with --vocab"
        )


class _Addition(NamedTuple):
    """What the list has, and what it is to gain."""

    listed: Sequence[Term]
    new_terms: Sequence[Term]
    new_aliases: Mapping[str, Sequence[str]]
    """By the text of the listed term that gains them."""


def _proposals(text: str, suffix: str, addition: _Addition) -> Iterator[list[Edit]]:
    yield from _in_json(text, addition)
    is_tabbed = suffix == ".tsv" or _TABBED_HEADER.match(text)
    if not (is_tabbed or suffix in (".csv", ".json")):
        yield from _in_lines(text, addition, is_bulleted=suffix in _BULLETED)
    for separator in "\t" if is_tabbed else ",;\t|":
        with suppress(csv.Error):
            yield from _in_table(text, addition, separator)


def _in_lines(text: str, addition: _Addition, *, is_bulleted: bool) -> Iterator[list[Edit]]:
    """Edit a list of an entry a line. New lines copy the last one's bullet, number or quotes."""
    listed = {_key(term.text): term.text for term in addition.listed}
    ends: dict[str, int] = {}
    place, before, close = len(text), "- " * is_bulleted, ""
    for line in _LINE.finditer(text):
        if parts := _split_line(line[0].rstrip("\r\n"), listed):
            (before, entry, close), place = parts, line.end()
            ends.setdefault(listed[_key(entry)], line.start() + len(before + entry))
    # If a term has no line of its own, the list is in another tool's syntax and is left alone.
    # Under bullets the cause is only a link or a definition, so just the lines to edit are needed.
    needed = addition.new_aliases if is_bulleted and before.strip() else listed.values()
    if all(term in ends for term in needed):
        edits = [
            Edit(ends[term], ends[term], " | ".join(["", *aliases]), term)
            for term, aliases in addition.new_aliases.items()
        ]
        new = [
            f"{_renumbered(before, n)}{term}{close}" for n, term in enumerate(addition.new_terms, 1)
        ]
        is_marked_up = before.strip() or "```" in text
        yield [*edits, _new_lines(text, place if is_marked_up else len(text), new)]


def _split_line(line: str, listed: Mapping[str, str]) -> tuple[str, str, str] | None:
    """Split a line into what precedes its entry, the entry and what follows, if it is listed."""
    found = _ITEM.fullmatch(line.rstrip())
    assert found
    marker, opening, entry, close = found.group("marker", "open", "entry", "close")
    # The marks may belong to the term, as in `1. FC Köln` and `Dunkin'`.
    readings = [
        (marker + opening, entry, close),
        (marker, opening + entry + close.rstrip(",;"), close.lstrip("\"”“»'’")),
        ("", line.rstrip(), ""),
    ]
    return next((each for each in readings if _key(each[1]) in listed), None)


def _renumbered(marker: str, step: int) -> str:
    """The marker of a numbered list, `step` items later."""
    return re.sub(r"\d+", lambda number: str(int(number[0]) + step), marker)


class _WrittenRow(NamedTuple):
    """A row of a table, and its place in the text, line end included."""

    start: int
    stop: int
    cells: list[str]


def _in_table(text: str, addition: _Addition, separator: str) -> Iterator[list[Edit]]:
    """Edit a table, trying each column of terms. Only rows that gain an alias are rewritten."""
    rows = [*_written_rows(text, separator)]
    top = rows[:HEADER_ROWS]
    roles = {role: at for row in top[::-1] for at, role in enumerate(roles_of(row.cells))}
    places = {_key(cell): (row, at) for row in rows[::-1] for at, cell in enumerate(row.cells)}
    found = [places[key] for term in addition.listed if (key := _key(term.text)) in places]
    # Amazon's table, known by `DisplayAs`, has rules of its own for spaces and for sounds.
    if not rows or len(found) < len(addition.listed) or Role.DISPLAY_AS in roles:
        return
    sounds, edits = roles.get(Role.SOUNDS_LIKE), {}
    for written, aliases in addition.new_aliases.items():
        (start, stop, cells), column = places[_key(written)]
        cells[:] = _with_aliases(cells, column, sounds, aliases)
        old = text[start:stop].rstrip("\r\n")
        edits[start] = Edit(start, start + len(old), _row(cells, separator, like=old), written)
    is_markdown = separator == "|"  # Prose may follow its last row.
    last = max((row for row, _ in found if is_markdown), default=rows[-1])
    width = max(len(row.cells) for row in ([last] if is_markdown else rows))
    for column in sorted({column for _, column in found}) or range(width):
        new = []
        for term in addition.new_terms:
            cells = [term.text if at == column else "" for at in range(width)]
            cells = _with_aliases(cells, column, sounds, term.sounds_like)
            new.append(_row(cells, separator, like=text[last.start : last.stop]))
        yield [*edits.values(), _new_lines(text, last.stop, new)]


def _written_rows(text: str, separator: str) -> Iterator[_WrittenRow]:
    lines, start = [*_LINE.finditer(text)], 0
    reader = csv.reader((line[0] for line in lines), delimiter=separator, skipinitialspace=True)
    for cells in reader:
        stop = lines[reader.line_num - 1].end()
        if cells:
            yield _WrittenRow(start, stop, cells)
        start = stop


def _with_aliases(
    cells: list[str], column: int, sounds: int | None, aliases: Sequence[str]
) -> list[str]:
    """Add the aliases to the cell in the column `sounds`, or else to the term in `column`."""
    at, between = (column, " | ") if sounds is None else (sounds, "; ")
    cells = [*cells, *[""] * (at + 1 - len(cells))]
    between = " | " if "|" in cells[at] else between
    cells[at] = between.join(filter(None, [cells[at].strip(), *aliases]))
    return cells


def _row(cells: Sequence[str], separator: str, like: str) -> str:
    """The cells as a line, with the padding or the quoting of the row `like`."""
    if separator == "|" and " | " in like:
        return " | ".join(cell.strip().replace("|", r"\|") for cell in cells).strip()
    line = io.StringIO()
    if f'"{separator}"' in like and like.startswith('"'):
        csv.writer(line, delimiter=separator, quoting=csv.QUOTE_ALL).writerow(cells)
    else:
        csv.writer(line, delimiter=separator).writerow(cells)
    return line.getvalue().removesuffix("\r\n")


def _in_json(text: str, addition: _Addition) -> Iterator[list[Edit]]:
    """Edit an array of strings or of objects. Only items that gain an alias are rewritten."""
    if not (opening := re.match(r'\s*(?:\{\s*"[^"]*"\s*:\s*)?\[', text)):
        return
    dumps = json.JSONEncoder(ensure_ascii=text.isascii() and "\\u" in text).encode
    edits, aliases = [], dict(addition.new_aliases)
    stop, gap, has_objects = opening.end(), "", False
    with suppress(ValueError):  # At the closing bracket.
        while between := _BETWEEN_ITEMS.match(text, stop):
            item, stop = json.JSONDecoder().raw_decode(text, between.end())
            gap = between[0] if gap else f",{between[0] or ' '}"
            has_objects |= isinstance(item, dict)
            if (merged := _merged(item, aliases)) != item:
                edits.append(Edit(between.end(), stop, dumps(merged), ""))
    new = [dumps(as_object(term) if has_objects else str(term)) for term in addition.new_terms]
    yield [*edits, Edit(stop, stop, gap.join(["", *new]) if gap else ", ".join(new), "")]


def _merged(item: Any, aliases: dict[str, Sequence[str]]) -> Any:
    """A JSON item with its term's new aliases, which are taken out of `aliases`."""
    if isinstance(item, str):
        return " | ".join([item, *aliases.pop(Term.parse(item).text, ())])
    if not isinstance(item, dict):
        return item
    roles = dict(zip(item, roles_of(item), strict=True))
    written = next((v for key, v in item.items() if roles[key] in WRITTEN_ROLES), "")
    if not (new := aliases.pop(Term.parse(str(written)).text, ())):
        return item
    key = next((key for key in item if roles[key] is Role.SOUNDS_LIKE), "sounds_like")
    old = item.get(key) or []
    return item | {key: [*old, *new] if isinstance(old, list) else "; ".join([str(old), *new])}


def _key(entry: str) -> str:
    """The entry's term without case or emphasis, by which to find it in the file."""
    return Term.parse(entry).text.strip("*_`").casefold()


def _new_lines(text: str, place: int, lines: Sequence[str]) -> Edit:
    """Insert lines, with the line end that the text uses."""
    newline = found[0] if (found := re.search(r"\r\n?|\n", text)) else "\n"
    is_unended = lines and place and text[place - 1] not in "\r\n"
    return Edit(place, place, newline * bool(is_unended) + newline.join([*lines, ""]), "")
