"""A sheet of a workbook (.xlsx, .xls or .ods) as lines of cells."""

import io
import re
import warnings
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import fromstring, iterparse
from zipfile import ZipFile

from facto_widgets.tables.read.cells import Cell, Line
from facto_widgets.tables.read.options import Options, refusal
from facto_widgets.tables.read.source import MAX_SHEET_CELLS, MAX_UNPACKED_BYTES, MEGABYTE
from facto_widgets.text import DataError, nearest

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Z]+)(\d+)[^>]*(?<!/)>(?!</)""")


def is_workbook(raw: bytes) -> bool:
    return raw.startswith((_ZIP, _OLD_EXCEL))


def read_workbook(raw: bytes, options: Options) -> list[Line]:
    """The lines of the sheet that is asked for, or of the first visible one that holds a table."""
    from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

    try:
        archive = ZipFile(io.BytesIO(raw)) if raw.startswith(_ZIP) else None
        is_xlsx = archive is not None and _check_archive(archive)
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        options.sheets = names = [sheet.name for sheet in sheets]
        wanted, chosen, merged = options.sheet, list[Line](), list[bool]()
        if wanted not in (None, *names):
            raise refusal("file.unknown_sheet", "sheet", sheet=wanted, hint=nearest(wanted, names))
        sheets.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
        for name in [wanted] if wanted else [sheet.name for sheet in sheets]:
            if archive and is_xlsx:
                _check_span(_xlsx_span(archive, name))
            # The keyword that it asks for is unknown to its older releases.
            with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
                sheet = book.get_sheet_by_name(name)
            _check_span(sheet.height * sheet.width)
            has_merges = options.fill_down is not False and (is_xlsx or not archive)
            rows = sheet.to_python()
            spread = _spread_merged(sheet, rows) if has_merges else []
            lines = list(_lines(sheet, rows))
            is_table = len(lines) > 1 and sheet.width > 1
            if is_table or (lines and not chosen):
                options.sheet, chosen, merged = name, lines, spread
            if is_table:
                break
    except (DataError, MemoryError, KeyboardInterrupt):
        raise
    except BaseException as error:  # any layer can fail, and a panic in Rust is no Exception
        protected = isinstance(error, PasswordError)
        raise DataError("file.protected" if protected else "file.bad_workbook") from error
    if len(names) > 1 and not wanted:
        others = (name for name in names if name != options.sheet)
        options.doubt(
            "file.sheet", "sheet", *others, slight=True, sheet=options.sheet, sheets=names
        )
    if merged:
        options.doubt("file.merged", "fill_down", False, True, slight=not any(merged))
    return chosen


def _check_archive(archive: ZipFile) -> bool:
    """Whether it is an .xlsx. Calamine builds a full grid, and all those of an .ods on opening."""
    members = archive.namelist()
    if members[0] == "facto_widgets":
        raise DataError("file.exploration")
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise DataError("file.unpacks_too_large", limit=MAX_UNPACKED_BYTES / MEGABYTE)
    if "xl/workbook.xml" in members:
        return True
    if b"encryption-data" in archive.read("META-INF/manifest.xml"):
        raise DataError("file.protected")
    total = row = column = height = width = 0
    for _, node in iterparse(archive.open("content.xml")):
        tag, given = node.tag.split("}")[-1], {k.split("}")[-1]: v for k, v in node.items()}
        if tag.endswith("table-cell"):
            column += int(given.get("number-columns-repeated", 1))
            if "value-type" in given or "formula" in given:
                height, width = -1, max(width, column)
        elif tag == "table-row":
            row, column = row + int(given.get("number-rows-repeated", 1)), 0
            height = row if height < 0 else height
            node.clear()
        elif tag == "table":
            total, row, height, width = total + height * width, 0, 0, 0
    _check_span(total)
    return False


def _xlsx_span(archive: ZipFile, name: str) -> int:
    """From the cells themselves, since some programs declare a wrong size."""
    sheets = fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    key = next(v for x in sheets if x.get("name") == name for k, v in x.items() if k[-3:] == "}id")
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    path = next(link.attrib["Target"] for link in links if link.get("Id") == key)
    cells = _FILLED_CELL.finditer(archive.read("xl/" + path.lstrip("/").removeprefix("xl/")))
    columns, rows = set(), set()
    for cell in cells:
        columns.add(cell[1])
        rows.add(cell[2])
    widths = (sum((x - 64) * 26**k for k, x in enumerate(letters[::-1])) for letters in columns)
    return max(widths, default=0) * max(map(int, rows), default=0)


def _check_span(cells: int) -> None:
    if cells > MAX_SHEET_CELLS:
        raise refusal("file.sheet_too_large", "sheet", limit=MAX_SHEET_CELLS)


def _spread_merged(sheet: Any, rows: list[list[Any]]) -> list[bool]:
    """Give a cell that is merged down a column to its rows. For each, whether it is an amount."""
    (top, left), amounts = sheet.start or (0, 0), []
    for (first, column), (last, end) in sheet.merged_cell_ranges or []:
        at, block = column - left, rows[first - top : last - top + 1]
        if first >= top and column == end and 0 <= at < sheet.width:
            for values in (x for x in block[1:] if x.count("") < len(x)):
                values[at] = block[0][at]
                amounts.append(at > 1 and isinstance(values[at], int | float))
    return amounts


def _lines(sheet: Any, rows: list[list[Any]]) -> Iterator[Line]:
    top, left = sheet.start or (0, 0)
    for number, values in enumerate(rows, top + 1):
        if values.count("") < len(values):
            cells = [""] * min(left, 1) + [_cell(value) for value in values]
            if (line := Line(number, len(cells), cells)).reach:
                yield line


def _cell(value: Any) -> Cell:
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else value
    return str(value).upper() if isinstance(value, bool) else str(value)
