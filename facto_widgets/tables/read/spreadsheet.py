"""A sheet of a workbook (.xlsx, .xls or .ods) as lines of cells."""

import io
import warnings
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import Any
from zipfile import ZipFile

from facto_widgets.tables.read.archive import check_archive, check_size, scan_ods, xlsx_size
from facto_widgets.tables.read.cells import Cell, Line
from facto_widgets.tables.read.merged import Span, unmerge
from facto_widgets.tables.read.options import Options, refusal
from facto_widgets.text import DataError, nearest

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(raw: bytes) -> bool:
    return raw.startswith((_ZIP, _OLD_EXCEL))


def read_workbook(raw: bytes, options: Options) -> list[Line]:
    """The lines of the sheet that is asked for, or of the first visible one that holds a table."""
    from python_calamine import PasswordError

    try:
        sheet, rows, spans = _choose_sheet(raw, options)
    except (DataError, MemoryError, KeyboardInterrupt):
        raise
    except BaseException as error:  # any layer can fail, and a panic in Rust is no Exception
        protected = isinstance(error, PasswordError)
        raise DataError("file.protected" if protected else "file.bad_workbook") from error
    if "sheet" not in options.given and len(names := options.sheets) > 1:
        others = (name for name in names if name != options.sheet)
        options.doubt(
            "file.sheet", "sheet", *others, slight=True, sheet=options.sheet, sheets=names
        )
    unmerge(rows, spans, sheet.start or (0, 0), options)
    lines = list(_lines(sheet, rows))
    options.empty_lines = [k for a, b in pairwise(lines) for k in range(a.number + 1, b.number)]
    return lines


def _choose_sheet(raw: bytes, options: Options) -> tuple[Any, list[list[Any]], list[Span]]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    archive = ZipFile(io.BytesIO(raw)) if raw.startswith(_ZIP) else None
    of_ods = scan_ods(archive) if archive and not check_archive(archive) else {}
    book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    options.sheets = names = [sheet.name for sheet in sheets]
    if (wanted := options.sheet) not in (None, *names):
        raise refusal("file.unknown_sheet", "sheet", sheet=wanted, hint=nearest(wanted, names))
    sheets.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
    seen = []
    for name in [wanted] if wanted else [sheet.name for sheet in sheets]:
        if archive and not of_ods:
            check_size(xlsx_size(archive, name))
        # The keyword that it asks for is unknown to its older releases.
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            sheet = book.get_sheet_by_name(name)
        check_size(sheet.height * sheet.width)
        count = len(list(islice(_lines(sheet, rows := sheet.to_python()), 2)))
        is_table = count > 1 and sheet.width > 1
        seen.append(((is_table, count > 0), sheet, rows))
        if is_table:
            break
    if not seen:
        raise DataError("file.empty")
    _, sheet, rows = max(seen, key=lambda each: each[0])
    options.sheet = sheet.name
    return sheet, rows, of_ods[sheet.name] if of_ods else sheet.merged_cell_ranges or []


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
