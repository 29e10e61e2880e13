"""A zipped workbook, looked into before calamine builds its grids."""

import re
from xml.etree.ElementTree import fromstring, iterparse
from zipfile import ZipFile

from facto_widgets.tables.read.merged import Span
from facto_widgets.tables.read.options import refusal
from facto_widgets.tables.read.source import MAX_SHEET_CELLS, MAX_UNPACKED_BYTES, MEGABYTE
from facto_widgets.text import DataError

_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Z]+)(\d+)[^>]*(?<!/)>(?!</)""")


def check_archive(archive: ZipFile) -> bool:
    """Whether it is an .xlsx, and not an .ods."""
    members = archive.namelist()
    if members[0] == "facto_widgets":
        raise DataError("file.exploration")
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise DataError("file.unpacks_too_large", limit=MAX_UNPACKED_BYTES / MEGABYTE)
    return "xl/workbook.xml" in members


def scan_ods(archive: ZipFile) -> dict[str, list[Span]]:
    """Each sheet's merged cells. Calamine tells none, and builds all the grids on opening."""
    if b"encryption-data" in archive.read("META-INF/manifest.xml"):
        raise DataError("file.protected")
    sheets, spans = dict[str, list[Span]](), list[Span]()
    total = row = column = height = width = 0
    for _, node in iterparse(archive.open("content.xml")):
        tag, given = node.tag.split("}")[-1], {k.split("}")[-1]: v for k, v in node.items()}
        if tag.endswith("table-cell"):
            down, across = (int(given.get(f"number-{x}-spanned", 1)) for x in ("rows", "columns"))
            if down * across > 1:
                spans.append(((row, column), (row + down - 1, column + across - 1)))
            column += int(given.get("number-columns-repeated", 1))
            if "value-type" in given or "formula" in given:
                height, width = -1, max(width, column)
        elif tag == "table-row":
            row, column = row + int(given.get("number-rows-repeated", 1)), 0
            height = row if height < 0 else height
            node.clear()
        elif tag == "table":
            sheets[given.get("name", "")], spans = spans, []
            total, row, height, width = total + height * width, 0, 0, 0
    check_size(total)
    return sheets


def xlsx_size(archive: ZipFile, name: str) -> int:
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


def check_size(cells: int) -> None:
    if cells > MAX_SHEET_CELLS:
        raise refusal("file.sheet_too_large", "sheet", limit=MAX_SHEET_CELLS)
