"""From typed and delimited text to rows of cells."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from earmark.errors import InputError
from earmark.vocabulary.cells import HEADER_ROWS, Table, TableRow, is_comment, limited
from earmark.vocabulary.headings import Role, find_header, roles_of
from earmark.vocabulary.terms import MAX_TERMS

BULLET = re.compile(r"^\s*(?:[-*+–—]\s+|[•◦▪●○■‣·☐☑]\s*)")
_NUMBER = re.compile(r"^\s*\d+[.)]\s+")
_RULE = re.compile(r"\s*(?:-{3,}|={3,}|_{3,}|\*{3,})\s*")


def text_table(text: str, name: str) -> Table:
    """A row a line. Excel's "Unicode Text" is a .txt file too, with tabs and quotes."""
    lines = text.splitlines()
    if (separator := _separator_of_first_line(lines)) == "|":
        return Table(name, limited(_barred_rows(lines), name))
    if separator:
        return Table(name, limited(_delimited_rows(text, separator, name), name))
    # One `1. FC Köln` is a name; where most lines open so, the list is numbered.
    numbered = [bool(_NUMBER.match(line)) for line in lines if line.strip()]
    marker = _NUMBER if sum(numbered) > max(1, len(numbered) / 2) else BULLET

    def rows() -> Iterator[TableRow]:
        for number, line in enumerate(lines, 1):
            if line.strip() and not is_comment(line) and not _RULE.fullmatch(line):
                line = marker.sub("", line).rstrip().rstrip(",;")
                if "|" in line:  # Here tabs only line up the ways of saying a term.
                    line = line.strip("| ") if line[0] + line[-1] == "||" else line
                    line = "|".join(part.strip() for part in line.split("|"))
                yield TableRow(number, line.split("\t") if "\t" in line else [line])

    kept = limited(rows(), name)
    return Table(name, [*map(_without_excels_quotes, kept)], is_text=True)


def delimited_table(text: str, name: str) -> Table:
    if declared := re.match(r'"?sep=(.)"?(?=[\r\n])', text, re.IGNORECASE):
        text, separator = text[declared.end() :], declared[1]
    else:
        separator = _separator_of_header(text, name) or _separator_of_cells(text)
    return Table(name, limited(_delimited_rows(text, separator, name), name))


def has_barred_header(text: str) -> bool:
    return _separator_of_first_line(text.splitlines()) == "|"


def _barred_rows(lines: list[str]) -> Iterator[TableRow]:
    """A Markdown table without its rule. The last column takes any further bars."""
    bars = -1
    for number, line in enumerate(lines, 1):
        if line.strip("|+-=: \t") and not is_comment(line):
            cells = line.strip().removeprefix("|").removesuffix("|").split("|", bars)
            bars = len(cells) - 1 if bars < 0 else bars
            yield TableRow(number, cells)


def _without_excels_quotes(row: TableRow) -> TableRow:
    """Unquote the cells. A lone cell keeps its quotes, which mark `"Zyntara: Reborn"` as whole."""
    if len(row.cells) == 1:
        return row
    quoted = [re.fullmatch(r'\s*"((?:[^"]|"")*)"\s*', str(cell)) for cell in row.cells]
    cells = zip(quoted, row.cells, strict=True)
    return TableRow(
        row.number, [found[1].replace('""', '"') if found else cell for found, cell in cells]
    )


def _separator_of_first_line(lines: list[str]) -> str | None:
    """A table may be saved as .txt, or pasted: `Name,Company` and `Term | Meaning` head one."""
    filled = (line for line in lines if line.strip() and not is_comment(line))
    first, second = next(filled, ""), next(filled, "")
    for separator in ",;|":
        cells = first.split(separator) if second and len(first) < 10_000 else []
        roles = roles_of(cell for cell in cells if cell.strip())
        if len(roles) > 1 and (roles[0] is Role.TERM or sum(map(bool, roles)) > 1):
            return separator
    return None


def _delimited_rows(
    text: str, separator: str, name: str, strict: bool = True
) -> Iterator[TableRow]:
    # Space after a closing quote is harmless, and all that a strict reader would otherwise refuse.
    text = re.sub(rf'(?<=") +(?={re.escape(separator)}|\r|$)', "", text, flags=re.MULTILINE)
    lines = io.StringIO(text, newline=None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield TableRow(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{name}, line {line}: a quote may be out of place ({error})") from None


def _separator_of_header(text: str, name: str) -> str | None:
    """The separator that splits a header into the most known headings, if any finds one."""
    found = {}
    for separator in "\t;,|":
        with suppress(InputError):
            top = islice(_delimited_rows(text, separator, name, strict=False), HEADER_ROWS)
            table = Table(name, list(top))
            if (header := find_header(table)) is not None:
                cells = table.rows[header].cells
                found[separator] = (sum(map(bool, roles_of(cells))), len(cells))
    return max(found, key=found.__getitem__, default=None)


def _separator_of_cells(text: str) -> str:
    """The separator on most lines. The odd comma before a space is text: `Amazon.com, Inc.`"""
    unquoted = re.sub(r'"[^"]*"', "_", text)
    lines = [line for line in unquoted.splitlines() if line.strip()][:MAX_TERMS]
    counts = {separator: sum(separator in line for line in lines) for separator in "\t;,"}
    if 2 * counts[","] <= len(lines) and not any(re.search(",(?! )", line) for line in lines):
        counts[","] = 0
    return max(counts, key=counts.__getitem__)
