"""A sheet of an Excel workbook as lines of cells."""

import datetime
import io
import warnings
import zipfile
from contextlib import closing
from typing import Any

from facto_widgets.tables.read.cells import Cell, Line, spelling, tidy
from facto_widgets.tables.read.options import Options, refusal
from facto_widgets.tables.read.source import MEGABYTE
from facto_widgets.text import DataError, Message, nearest

MAX_UNPACKED_BYTES = 500 * MEGABYTE
MAX_SHEET_CELLS = 20_000_000
"""Empty cells count: one stray value in a far corner makes a tiny file a huge grid."""

_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


def is_workbook(raw: bytes) -> bool:
    return raw.startswith((b"PK\x03\x04", _OLD_EXCEL))


def read_workbook(raw: bytes, options: Options) -> list[Line]:
    """The lines of one sheet."""
    if raw.startswith(_OLD_EXCEL):
        raise DataError("file.old_excel")
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise DataError("file.unpacks_too_large", limit=MAX_UNPACKED_BYTES / MEGABYTE)
        # openpyxl warns of the styles and extensions that it skips, which hold no data.
        with (
            warnings.catch_warnings(action="ignore", category=UserWarning),
            closing(
                openpyxl.load_workbook(io.BytesIO(raw), read_only=True, data_only=True)
            ) as book,
        ):
            sheets = {sheet.title: sheet for sheet in book.worksheets}
            options.sheets = list(sheets)
            return _choose(sheets, options)
    except (DataError, MemoryError):
        raise
    except Exception as error:  # a damaged archive can fail in any layer, from zlib to XML
        raise DataError("file.bad_workbook") from error


def _choose(sheets: dict[str, Any], options: Options) -> list[Line]:
    if options.sheet is not None:
        if options.sheet not in sheets:
            hint = nearest(options.sheet, sheets)
            raise refusal(Message("file.unknown_sheet", sheet=options.sheet, hint=hint), "sheet")
        return _lines(sheets[options.sheet])
    chosen: list[Line] = []
    for name in sorted(sheets, key=lambda name: sheets[name].sheet_state != "visible"):
        lines = _lines(sheets[name])
        is_table = len(lines) > 1 and len(lines[0].cells) > 1
        if is_table or (lines and not chosen):
            options.sheet, chosen = name, lines
        if is_table:
            break
    if len(sheets) > 1:
        options.note("file.sheet", sheet=options.sheet, sheets=list(sheets))
    return chosen


def _lines(sheet: Any) -> list[Line]:
    sheet.reset_dimensions()  # some programs declare a wrong size
    lines: list[Line] = []
    width = 0
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        cells = [_cell(value) for value in values]
        while cells and not spelling(cells[-1]):
            cells.pop()
        if cells:
            lines.append(Line(number, cells))
            width = max(width, len(cells))
        if len(lines) * width > MAX_SHEET_CELLS:
            raise DataError("file.sheet_too_large", sheet=sheet.title, limit=MAX_SHEET_CELLS)
    for line in lines:
        line.cells.extend([""] * (width - len(line.cells)))
    return lines


def _cell(value: Any) -> Cell:
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case float():
            return str(int(value)) if value.is_integer() else value
        case datetime.datetime():
            return str(value).removesuffix(" 00:00:00")
    return tidy(str(value))
