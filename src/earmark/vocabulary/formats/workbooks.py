"""Excel and OpenDocument workbooks: each visible sheet is a table."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import NoReturn
from xml.parsers import expat

from earmark.errors import InputError
from earmark.vocabulary.cells import Row, Table
from earmark.vocabulary.headings import find_header, has_term_column
from earmark.vocabulary.notes import Entry, Reading
from earmark.vocabulary.tables import table_entries

# A workbook is read whole, and each sheet as one rectangle, however few cells are filled.
_MAX_UNPACKED_BYTES = 50_000_000
_MAX_CELLS = 2_000_000
_FILLED_CELL = re.compile(
    rb"""<(?:\w+:)?c\s(?>[^<>]*?\br=["']([A-Za-z]{1,7})(\d{1,10}))[^<>]*+(?<!/)>"""
)


def workbook_entries(data: bytes, reading: Reading) -> Iterator[Entry]:
    """If any sheet has a column of terms, those without one are taken for notes."""
    sheets = {sheet: find_header(sheet) for sheet in _visible_sheets(data, reading)}
    with_terms = {
        sheet
        for sheet, header in sheets.items()
        if header is not None and has_term_column(sheet.rows[header].cells)
    }
    for sheet, header in sheets.items():
        if sheet in with_terms or not with_terms:
            yield from table_entries(sheet, header, reading)
        elif sheet.rows:
            reading.warn("not read, as it has no term column", sheet.name)


def _visible_sheets(data: bytes, reading: Reading) -> list[Table]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    name = reading.name
    tables = []
    try:
        _check_size(data, name)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for sheet in workbook.sheets_metadata:
            title = f"{name}, sheet {sheet.name}"
            if sheet.visible != SheetVisibleEnum.Visible:
                reading.note("not read, as it is hidden", title)
                continue
            grid = workbook.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
            rows = (
                Row(cells, title, number, "row")
                for number, cells in enumerate(grid, 1)
                if any(str(cell).strip() for cell in cells)
            )
            tables.append(Table(title, rows, sheet=sheet.name))
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        expat.ExpatError,
        LookupError,
        RuntimeError,
        ValueError,
        EOFError,
    ):
        kind = "ods" if name.lower().endswith(".ods") else "xlsx"
        raise InputError(f"{name}: not an {kind} workbook, or damaged, or has a password") from None
    return tables


def _check_size(data: bytes, name: str) -> None:
    """Refuse a small file that would fill the memory once the library had loaded it."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > _MAX_UNPACKED_BYTES:
            raise InputError(
                f"{name}: unpacks to over {_MAX_UNPACKED_BYTES // 10**6} MB, the limit"
            )
        is_excels = "xl/workbook.xml" in archive.namelist()
        cells = _excel_cells(archive) if is_excels else _OpenDocumentSpan(archive).cells
    if cells > _MAX_CELLS:
        raise InputError(f"{name}: spans over {_MAX_CELLS:,} cells; copy the terms to a new sheet")


def _excel_cells(archive: zipfile.ZipFile) -> int:
    """The number of cells up to the last filled row and column, over all sheets."""
    cells = 0
    for part in archive.infolist():
        places = _FILLED_CELL.findall(archive.read(part))
        columns = map(_column_number, {letters for letters, _ in places})
        cells += max(columns, default=0) * max((int(row) for _, row in places), default=0)
    return cells


def _column_number(letters: bytes) -> int:
    """A is 1, Z is 26 and AA is 27."""
    digits = (letter - ord("A") + 1 for letter in reversed(letters.upper()))
    return int(sum(digit * 26**place for place, digit in enumerate(digits)))


class _OpenDocumentSpan:
    """Counts the cells up to each sheet's last filled one. One tag may stand for a million."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.cells = self._rows = self._columns = self._height = self._width = 0
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        parser.StartDoctypeDeclHandler = self._refuse
        parser.Parse(archive.read("content.xml"), True)
        self._start("table:table", {})

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self.cells += self._height * self._width
            self._rows = self._height = self._width = 0
        elif tag == "table:table-row":
            self._rows += abs(int(attributes.get("table:number-rows-repeated", 1)))
            self._columns = 0
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            self._columns += abs(int(attributes.get("table:number-columns-repeated", 1)))
            if any(key.startswith(("office:", "table:formula")) for key in attributes):
                self._height, self._width = self._rows, max(self._width, self._columns)

    def _refuse(self, *_: object) -> NoReturn:
        raise expat.ExpatError("a workbook declares no entities, which could expand without bound")
