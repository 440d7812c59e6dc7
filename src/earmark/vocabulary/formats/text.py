"""Plain text and CSV, as a table with a row for each line."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from earmark.errors import InputError
from earmark.vocabulary.cells import BULLET, HEADER_ROWS, Row, Table, is_comment
from earmark.vocabulary.headings import Role, find_header, roles_of
from earmark.vocabulary.notes import Entry, Reading
from earmark.vocabulary.tables import table_entries
from earmark.vocabulary.terms import MAX_TERMS

_NUMBERING = re.compile(r"^\s*\d+[.)]\s+")
_RULE = re.compile(r"\s*(?:-{3,}|={3,}|_{3,}|\*{3,})\s*")
_QUOTED_CELL = re.compile(r'\s*"((?:[^"]|"")*)"\s*')


def typed_entries(text: str, reading: Reading) -> Iterator[Entry]:
    """Read a term a line, unless the first line is the header of a pasted table."""
    name, lines = reading.name, text.splitlines()
    if (separator := separator_of_first_line(lines)) == "|":
        table = Table(name, _barred_rows(lines, name))
    elif separator:
        table = Table(name, _csv_rows(text, separator, name))
    else:
        table = Table(name, _typed_rows(lines, name), is_typed=True)
    return table_entries(table, find_header(table), reading)


def csv_entries(text: str, reading: Reading) -> Iterator[Entry]:
    name = reading.name
    if declared := re.match(r'"?sep=(.)"?(?=[\r\n])', text, re.IGNORECASE):
        text, separator = text[declared.end() :], declared[1]
    else:
        separator = _separator_of_header(text, name) or _commonest_separator(text)
    table = Table(name, _csv_rows(text, separator, name))
    return table_entries(table, find_header(table), reading)


def _typed_rows(lines: list[str], name: str) -> Iterator[Row]:
    """The lines without their bullets, split at tabs: Excel's "Unicode Text" is a .txt file too."""
    # One `1. FC Köln` is a name; where most lines open so, the list is numbered.
    numbered = [bool(_NUMBERING.match(line)) for line in lines if line.strip()]
    marker = _NUMBERING if sum(numbered) > max(1, len(numbered) / 2) else BULLET
    for number, line in enumerate(lines, 1):
        if line.strip() and not is_comment(line) and not _RULE.fullmatch(line):
            line = marker.sub("", line).rstrip().rstrip(",;")
            if "|" in line:  # Here tabs only line up the ways of saying a term.
                line = line.strip("| ") if line[0] + line[-1] == "||" else line
                line = "|".join(part.strip() for part in line.split("|"))
            # A whole line keeps its quotes, which mark `"Zyntara: Reborn"` as one term.
            cells = [*map(_unquoted_cell, line.split("\t"))] if "\t" in line else [line]
            yield Row(cells, name, number)


def _unquoted_cell(cell: str) -> str:
    return found[1].replace('""', '"') if (found := _QUOTED_CELL.fullmatch(cell)) else cell


def _barred_rows(lines: list[str], name: str) -> Iterator[Row]:
    """The rows of a Markdown table that lacks its rule. The last column takes any further bars."""
    most_bars = -1
    for number, line in enumerate(lines, 1):
        if line.strip("|+-=: \t") and not is_comment(line):
            cells = line.strip().removeprefix("|").removesuffix("|").split("|", most_bars)
            most_bars = len(cells) - 1 if most_bars < 0 else most_bars
            yield Row(cells, name, number)


def _csv_rows(text: str, separator: str, name: str, strict: bool = True) -> Iterator[Row]:
    # Space after a closing quote is harmless, and all that a strict reader would otherwise refuse.
    text = re.sub(rf'(?<=") +(?={re.escape(separator)}|\r|$)', "", text, flags=re.MULTILINE)
    lines = io.StringIO(text, newline=None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    number = 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield Row(cells, name, number)
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{name}, line {number}: a quote may be out of place ({error})") from None


def separator_of_first_line(lines: list[str]) -> str | None:
    """The separator, if the first line is plainly a header: `Name,Company` or `Term | Meaning`."""
    filled = (line for line in lines if line.strip() and not is_comment(line))
    first, second = next(filled, ""), next(filled, "")
    for separator in ",;|":
        cells = first.split(separator) if second and len(first) < 10_000 else []
        roles = roles_of(cell for cell in cells if cell.strip())
        if len(roles) > 1 and (roles[0] is Role.TERM or sum(map(bool, roles)) > 1):
            return separator
    return None


def _separator_of_header(text: str, name: str) -> str | None:
    """The separator that splits a header into the most known headings, if any finds one."""
    found = {}
    for separator in "\t;,|":
        with suppress(InputError):
            top = Table(name, islice(_csv_rows(text, separator, name, strict=False), HEADER_ROWS))
            if (header := find_header(top)) is not None:
                cells = top.rows[header].cells
                found[separator] = (sum(map(bool, roles_of(cells))), len(cells))
    return max(found, key=found.__getitem__, default=None)


def _commonest_separator(text: str) -> str:
    """The separator on most lines. The odd comma before a space is text: `Amazon.com, Inc.`"""
    unquoted = re.sub(r'"[^"]*"', "_", text)
    lines = [line for line in unquoted.splitlines() if line.strip()][:MAX_TERMS]
    counts = {separator: sum(separator in line for line in lines) for separator in "\t;,"}
    if 2 * counts[","] <= len(lines) and not any(re.search(",(?! )", line) for line in lines):
        counts[","] = 0
    return max(counts, key=counts.__getitem__)
