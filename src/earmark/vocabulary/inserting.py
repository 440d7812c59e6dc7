"""Ways of writing entries into a list's text. Each offers nothing for a layout it does not know."""

import csv
import io
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from earmark.vocabulary.cells import HEADER_ROWS
from earmark.vocabulary.headings import WRITTEN_ROLES, Role, roles_of
from earmark.vocabulary.terms import Term

_LINE = re.compile(r"([^\r\n]*)(\r\n?|\n|$)")
_ITEM = re.compile(
    r"(?P<marker>\s*(?:[-*+•–]\s+|\d+[.)]\s+)?)(?P<open>[\"“„«'‘]?)"
    r"(?P<entry>.*?)(?P<close>[\"”“»'’]?[,;]?)(?:(?<!\s)\s++#\s.*)?"
)
_BETWEEN_ITEMS = re.compile(r"\s*,?\s*")
_TABBED_HEADER = re.compile(r"[^\W\d][^|\t\r\n]*\t+[^|\s]")
_BULLETED = (".md", ".markdown", ".yaml", ".yml")


class Change(NamedTuple):
    listed: Sequence[Term]
    """As the file reads now."""
    terms: Sequence[Term]
    """To add."""
    aliases: Mapping[str, Sequence[str]]
    """To add, by the listed term."""


class _Row(NamedTuple):
    lines: range
    cells: list[str]


def _in_lines(text: str, suffix: str, change: Change) -> Iterator[str]:
    """An entry a line, with the bullet, number or quotes that the last one has."""
    if _TABBED_HEADER.match(text) or suffix in (".csv", ".tsv", ".json"):
        return
    lines, listed = _lines(text), {_key(term.text): term.text for term in change.listed}
    items: dict[str, tuple[int, str, str, str]] = {}
    template = (len(lines), "- " * (suffix in _BULLETED), "")
    for number, line in enumerate(lines):
        if parts := _item(line.rstrip("\r\n"), listed):
            before, entry, close = parts
            items.setdefault(listed[_key(entry)], (number, before, entry, close))
            template = (number + 1, before, close)
    # A line that is more than its term follows another tool's rules, or is a link or a definition.
    has_bullets = suffix in _BULLETED and template[1].strip()
    if any(term not in items for term in (change.aliases if has_bullets else listed.values())):
        return
    for written, aliases in change.aliases.items():
        number, before, entry, _ = items[written]
        cut = len(before + entry)
        lines[number] = lines[number][:cut] + " | ".join(["", *aliases]) + lines[number][cut:]
    place, before, close = template
    new = [_counted(before, step) + f"{term}{close}" for step, term in enumerate(change.terms, 1)]
    is_marked_up = before.strip() or "```" in text
    yield _with_lines(lines, place if is_marked_up else len(lines), new, _newline(text))


def _item(line: str, listed: Mapping[str, str]) -> tuple[str, str, str] | None:
    """What opens the line, its entry, and the quote or comma after that."""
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


def _counted(marker: str, step: int) -> str:
    return re.sub(r"\d+", lambda number: str(int(number[0]) + step), marker)


def _in_table(text: str, suffix: str, change: Change) -> Iterator[str]:
    """Rows of cells. Only the rows that gain an alias are written again."""
    for separator in "\t" if suffix == ".tsv" or _TABBED_HEADER.match(text) else ",;\t|":
        with suppress(csv.Error):
            yield from _in_rows(_lines(text), separator, _newline(text), change)


def _in_rows(lines: list[str], separator: str, newline: str, change: Change) -> Iterator[str]:
    rows = list(_rows(lines, separator))
    top = rows[:HEADER_ROWS]
    roles = {role: at for row in top[::-1] for at, role in enumerate(roles_of(row.cells))}
    if Role.DISPLAY_AS in roles:
        return  # Amazon's table has rules of its own for spaces and ways of saying a term.
    sounds = roles.get(Role.SOUNDS_LIKE)
    # By each cell's key, its first row and its column. With no header, every cell is a term.
    places = {_key(cell): (row, at) for row in rows[::-1] for at, cell in enumerate(row.cells)}
    found = [places.get(_key(term.text)) for term in change.listed]
    if not rows or None in found:
        return
    edited = list(lines)
    for written, aliases in change.aliases.items():
        (span, cells), column = places[_key(written)]
        cells[:] = _with_aliases(cells, column, sounds, aliases)
        ending = lines[span[-1]][len(lines[span[-1]].rstrip("\r\n")) :]
        row = _row(cells, separator, like=lines[span[0]]) + ending
        edited[span.start : span.stop] = [row, *[""] * (len(span) - 1)]
    # A Markdown table may have prose after it.
    ends = (each[0] for each in found if each and separator == "|")
    last = max(ends, key=lambda row: row.lines.stop, default=rows[-1])
    width = max(len(cells) for _, cells in ([last] if separator == "|" else rows))
    for column in sorted({each[1] for each in found if each}) or range(width):
        new = []
        for term in change.terms:
            cells = [term.text if at == column else "" for at in range(width)]
            cells = _with_aliases(cells, column, sounds, term.sounds_like)
            new.append(_row(cells, separator, like=lines[last.lines[0]]))
        yield _with_lines(edited, last.lines.stop, new, newline)


def _rows(lines: list[str], separator: str) -> Iterator[_Row]:
    reader, start = csv.reader(lines, delimiter=separator, skipinitialspace=True), 0
    for cells in reader:
        if cells:
            yield _Row(range(start, reader.line_num), cells)
        start = reader.line_num


def _with_aliases(
    cells: list[str], column: int, sounds: int | None, aliases: Sequence[str]
) -> list[str]:
    at, between = (column, " | ") if sounds is None else (sounds, "; ")
    cells = [*cells, *[""] * (at + 1 - len(cells))]
    between = " | " if "|" in cells[at] else between
    cells[at] = between.join(filter(None, [cells[at].strip(), *aliases]))
    return cells


def _row(cells: Sequence[str], separator: str, like: str) -> str:
    """With Markdown's spaces, or with every cell in quotes, if the other line has that."""
    if separator == "|" and " | " in like:
        return " | ".join(cell.strip().replace("|", r"\|") for cell in cells).strip()
    line = io.StringIO()
    if f'"{separator}"' in like and like.startswith('"'):
        csv.writer(line, delimiter=separator, quoting=csv.QUOTE_ALL).writerow(cells)
    else:
        csv.writer(line, delimiter=separator).writerow(cells)
    return line.getvalue().removesuffix("\r\n")


def _in_json(text: str, suffix: str, change: Change) -> Iterator[str]:
    """An array of strings or of objects. Only the items that gain an alias are written again."""
    opening = re.match(r'\s*(?:\{\s*"[^"]*"\s*:\s*)?\[', text)
    if not opening:
        return
    items: list[tuple[str, str, Any]] = []
    done, gap = opening.end(), ""
    with suppress(ValueError):
        while between := _BETWEEN_ITEMS.match(text, done):
            value, stop = json.JSONDecoder().raw_decode(text, between.end())
            gap = between[0] if items else f",{between[0] or ' '}"
            items.append((between[0], text[between.end() : stop], value))
            done = stop
    only_ascii = text.isascii() and "\\u" in text
    parts, aliases = [text[: opening.end()]], dict(change.aliases)
    for before, written, value in items:
        if (merged := _merged(value, aliases)) != value:
            written = json.dumps(merged, ensure_ascii=only_ascii)
        parts += before, written
    has_objects = any(isinstance(value, dict) for _, _, value in items)
    for number, term in enumerate(change.terms):
        fields = {"term": term.text} | (
            {"sounds_like": term.sounds_like} if term.sounds_like else {}
        )
        before = gap or (", " if number else "")
        parts += before, json.dumps(fields if has_objects else str(term), ensure_ascii=only_ascii)
    yield "".join([*parts, text[done:]])


def _merged(item: Any, aliases: dict[str, Sequence[str]]) -> Any:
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
    return Term.parse(entry).text.strip("*_`").casefold()


def _lines(text: str) -> list[str]:
    return [found[0] for found in _LINE.finditer(text) if found[0]]


def _newline(text: str) -> str:
    return found[0] if (found := re.search(r"\r\n?|\n", text)) else "\n"


def _with_lines(lines: list[str], place: int, new: Sequence[str], newline: str) -> str:
    before = "".join(lines[:place])
    if new and before and not before.endswith(("\r", "\n")):
        before += newline
    return "".join([before, *(line + newline for line in new), *lines[place:]])


LAYOUTS = (_in_json, _in_lines, _in_table)
