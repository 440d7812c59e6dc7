"""From tables to terms: by the header if there is one, and otherwise from every cell."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from earmark.errors import InputError
from earmark.language.english.term_lists import is_lower_case
from earmark.vocabulary.aliases import are_replacements
from earmark.vocabulary.cells import (
    HEADER_ROWS,
    Table,
    TableRow,
    by_column,
    decimal,
    is_address,
    is_comment,
    is_number,
    most,
    text_of,
    typed_term,
)
from earmark.vocabulary.columns import ColumnPlan
from earmark.vocabulary.headings import (
    TERM_ROLES,
    WRITTEN_ROLES,
    Role,
    find_header,
    has_term_column,
    role_of,
)
from earmark.vocabulary.lines import line_entries
from earmark.vocabulary.reading import Entry, Reading, listed


def table_entries(tables: Sequence[Table], reading: Reading) -> Iterator[Entry]:
    """If any sheet has a column of terms, those without one are taken for notes."""
    headers = [find_header(table) for table in tables]
    headed = [
        header is not None and has_term_column(table.rows[header].cells)
        for table, header in zip(tables, headers, strict=True)
    ]
    any_headed = any(headed)
    for table, header, is_headed in zip(tables, headers, headed, strict=True):
        if any_headed and not is_headed:
            if table.rows:
                reading.warn("not read, as it has no term column", table.name)
        elif header is None:
            yield from _headless_entries(table, reading)
        else:
            yield from column_entries(table, header, reading)


def column_entries(table: Table, header: int, reading: Reading) -> Iterator[Entry]:
    """The entries under the row whose index is `header`."""
    heading = table.rows[header]
    width = len(heading.cells)
    rows = [row for row in table.rows[header + 1 :] if _holds_data(row, heading)]
    if _ends_with_totals(rows):
        reading.note("a row of totals is not read", table.where(rows.pop()))
    columns = ColumnPlan(heading.cells, [row.cells for row in rows], table.where(heading), reading)
    reading.source(f"the column{'s' * (len(columns.read) > 1)} {listed(columns.read)}{_of(table)}")
    titles = [row for row in table.rows[:header] if not is_comment(row.cells[0])]
    if unread := listed([*(cell for row in titles for cell in row.filled), *columns.unread]):
        reading.note(
            f"{'title and columns' if titles else 'columns'} not read: {unread}", table.name
        )
    if [cell.casefold() for cell in heading.filled] == ["word"]:
        reading.warn("Word is taken for a heading; if it is a term, put term above it", table.name)
    for row in rows:
        if any(map(text_of, row.cells[width:])):
            raise InputError(
                f"{table.where(row)}: more cells than the header has; "
                "put quotes round a cell that holds the separator"
            )
        yield from columns.entries(row.cells, table.where(row))


def _holds_data(row: TableRow, heading: TableRow) -> bool:
    repeats_header = len(heading.cells) > 1 and row.cells == heading.cells
    return not (repeats_header or is_comment(row.cells[0]))


def _ends_with_totals(rows: Sequence[TableRow]) -> bool:
    """Whether the last row sums a column. The word alone is not enough: Total is a company."""
    if len(rows) < 3 or rows[-1].filled[0].casefold() not in ("total", "totals", "grand total"):
        return False
    above = by_column(row.cells for row in rows[:-1])
    for column, (last,) in by_column([rows[-1].cells]).items():
        with suppress(ValueError):
            figures = [*map(decimal, above[column])]
            if len(figures) > 1 and math.isclose(sum(figures), decimal(last)):
                return True
    return False


def _of(table: Table) -> str:
    return "" if table.sheet is None else f" of sheet {table.sheet}"


def _headless_entries(table: Table, reading: Reading) -> Iterator[Entry]:
    rows = [row for row in table.rows if not is_comment(row.cells[0])]
    _warn_of_a_heading(table, rows, reading)
    if table.is_text and all(len(row.cells) == 1 for row in rows):
        return line_entries([str(row.cells[0]) for row in rows], reading)
    if _holds_replacements(rows):
        reading.warn(
            "there is no header, so each row is read as what is heard and then what to write; "
            "if that is wrong, add a header such as term,sounds_like",
            table.name,
        )
        header = TableRow(0, ("Word", "Replacement"))
        rows = [TableRow(row.number, row.filled) for row in rows]
        return column_entries(replace(table, rows=[header, *rows]), 0, reading)
    cells = _text_cells(table, rows, reading)
    columns = _columns_of_terms(cells, table, reading)
    places = listed(str(column + 1) for column in sorted(columns))
    source = f"column{'s' * (len(columns) > 1)} {places}{_of(table)}, with no header"
    texts = [text for column, text in cells if column in columns]
    if len(columns) == 1:
        return line_entries(texts, reading, source)
    if columns:
        reading.source(source)
    return map(typed_term, texts)


def _text_cells(table: Table, rows: list[TableRow], reading: Reading) -> list[tuple[int, str]]:
    """The column and text of each cell that is not a number, a date or an address."""
    kept, numbers, addresses = [], 0, 0
    for row in rows:
        alone, has_several = table.is_text and len(row.cells) == 1, len(row.filled) > 1
        for column, cell in enumerate(row.cells):
            if not (text := text_of(cell)):
                continue
            if is_number(cell) and not alone:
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


def _holds_replacements(rows: list[TableRow]) -> bool:
    filled = [row.filled for row in rows]
    pairs = [(cells[0], cells[1]) for cells in filled if len(cells) > 1]
    return max(map(len, filled), default=0) == 2 and are_replacements(pairs)


def _warn_of_a_heading(table: Table, rows: list[TableRow], reading: Reading) -> None:
    for index, row in enumerate(rows[:HEADER_ROWS]):
        for cell in row.filled:
            role = role_of(cell)
            first_line = index == 0 and table.is_text and len(rows) > 1
            if role in TERM_ROLES if first_line else role is Role.TERM and not table.is_text:
                reading.warn(
                    f"{cell!r} could be a heading, but is read as a term like those round it; "
                    "to mark a heading, put term on the first line",
                    table.where(row),
                )


def _columns_of_terms(cells: list[tuple[int, str]], table: Table, reading: Reading) -> set[int]:
    """Every column, except those that hold descriptions when the first does not."""
    columns: dict[int, list[str]] = defaultdict(list)
    for column, text in cells:
        columns[column].append(text)
    describing = [column for column in sorted(columns) if most(map(_describes, columns[column]))]
    kept = set(columns)
    for column in [] if min(columns, default=0) in describing else describing:
        kept.remove(column)
        reading.warn(
            f"column {column + 1} has no heading and may hold meanings or sounds, such as "
            f"{columns[column][0]!r:.40}, so it is not read; add a header such as term,sounds_like",
            table.name,
        )
    if len(kept) > 1 and len(table.rows) > 1:
        reading.warn(
            "there is no header, so each cell is a term by itself; "
            "if some are not, add a header such as term,sounds_like",
            table.name,
        )
    return kept


def _describes(text: str) -> bool:
    return role_of(text) in WRITTEN_ROLES or (" " in text and is_lower_case(text))
