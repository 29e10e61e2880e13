"""Markup as a Word document, with Word's own styles, so that it can be edited."""

import re
from base64 import b64decode
from io import BytesIO
from typing import Any

from facto_widgets.tables.limits import IN_BROWSER
from facto_widgets.text import DataError
from facto_widgets.text.markup import Element, cells_of, rows_of

STYLES = {
    "h1": "Title",
    "h2": "Heading 1",
    "h3": "Heading 2",
    "header": "Heading 3",
    "dt": "Normal",
}
PICTURE_CM, MARGIN_CM, TEXT_CM = 13.0, 2.0, 17.0
SHORT_CM = 2.6
KEPT_TOGETHER = 25
"""A table with fewer lines than this is not split over two pages."""
_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def word_file(content: Element, language: str, title: str, author: str = "") -> bytes:
    try:
        import docx
    except ImportError:
        if IN_BROWSER:  # where pip is no remedy
            raise DataError("host.no_library", library="python-docx") from None
        raise DataError("export.needs_docx") from None
    document = docx.Document()
    _set_up(document, language)
    properties = document.core_properties
    properties.title, properties.author = _plain(title)[:255], _plain(author)[:255]
    properties.comments = properties.last_modified_by = ""
    _add(document, content)
    document.save(file := BytesIO())
    return file.getvalue()


def _plain(text: str) -> str:
    return _ILLEGAL.sub(" ", text)


def _xml(name: str, **attributes: object) -> Any:
    from docx.oxml import OxmlElement
    from docx.oxml.ns import qn

    return OxmlElement(f"w:{name}", {qn(f"w:{key}"): str(x) for key, x in attributes.items()})


def _set_up(document: Any, language: str) -> None:
    from docx.enum.style import WD_STYLE_TYPE
    from docx.shared import Cm, Pt, RGBColor

    page, styles = document.sections[0], document.styles
    page.page_width, page.page_height = Cm(21), Cm(29.7)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm(MARGIN_CM)
    usual = styles["Normal"]
    usual.font.name, usual.font.size, usual.paragraph_format.space_after = "Arial", Pt(10), Pt(6)
    usual.element.get_or_add_rPr().append(
        _xml("lang", val={"en": "en-GB", "fr": "fr-FR"}[language])
    )
    for name, size, after in ("Table text", 8, 1), ("Note", 8.5, 10), ("Code", 8.5, 6):
        style = styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        style.base_style, style.font.size = usual, Pt(size)
        style.paragraph_format.space_after, style.paragraph_format.line_spacing = Pt(after), 1
        style.paragraph_format.space_before = Pt(1 if after == 1 else 3)
    styles["Code"].font.name, styles["Note"].font.color.rgb = "Consolas", RGBColor(89, 99, 110)
    styles["Code"].paragraph_format.keep_together = True
    styles["Caption"].paragraph_format.space_before = Pt(8)
    footer = page.footer.paragraphs[0]
    footer.alignment = 1
    footer._p.append(_xml("fldSimple", instr="PAGE"))


def _add(document: Any, element: Element) -> None:
    name = element.name
    if name == "table":
        _add_table(document, element)
    elif name == "img":
        from docx.shared import Cm

        paragraph = document.add_paragraph()
        paragraph.alignment, paragraph.paragraph_format.keep_with_next = 1, True
        content = BytesIO(b64decode(element.attributes["src"].partition(",")[2]))
        picture = paragraph.add_run().add_picture(content, width=Cm(PICTURE_CM))
        picture._inline.docPr.set("descr", _plain(element.attributes["alt"]))
    elif name == "dl":
        terms = cells_of(element)
        for term, meaning in zip(terms[::2], terms[1::2], strict=True):
            paragraph = document.add_paragraph()
            paragraph.add_run(_plain(f"{term.text()}. ")).bold = True
            paragraph.add_run(_plain(meaning.text()))
    elif name in ("p", "pre", "figcaption", *STYLES):
        _add_paragraph(document, element)
    else:
        for child in cells_of(element):
            if document.paragraphs and (child.name == "table" or child.has_class("fw-quiet")):
                _keep_with_next(document)
            _add(document, child)


def _keep_with_next(document: Any) -> None:
    """A table stays with the words that lead to it, and a note with its table."""
    last = document.paragraphs[-1]
    tail = document.tables[-1].rows[-1].cells if last.style.name == "Table text" else []
    for paragraph in (last, *(cell.paragraphs[0] for cell in tail)):
        paragraph.paragraph_format.keep_with_next = True


def _add_paragraph(document: Any, element: Element) -> None:
    name, is_caption = element.name, element.has_class("fw-caption")
    text = " · ".join(x.text() for x in cells_of(element)) if name == "header" else element.text()
    style = "Caption" if is_caption or name == "figcaption" else "Code" if name == "pre" else None
    style = style or ("Note" if element.has_class("fw-quiet") else STYLES.get(name, "Normal"))
    if text.strip():
        paragraph = document.add_paragraph(_plain(text), style)
        paragraph.paragraph_format.keep_with_next = is_caption or None
        paragraph.alignment = 1 if name == "figcaption" else None


def _add_table(document: Any, element: Element) -> None:
    """With rules above, under the heading and below, as in a journal. Bars are left out."""
    from docx.shared import Cm

    rows = rows_of(element)
    lines = [[x for x in cells_of(row) if not x.has_class("fw-track")] for row in rows]
    if not lines:
        return
    headings = sum(len(rows_of(part)) for part in cells_of(element) if part.name == "thead")
    widths = _widths(lines, headings)
    table, style = (
        document.add_table(len(rows), len(widths)),
        document.styles["Table text"].style_id,
    )
    table.autofit, table.alignment = False, 1
    table._tbl.tblPr[-1].addprevious(margins := _xml("tblCellMar"))
    margins.extend(_xml(side, w=55, type="dxa") for side in ("left", "right"))
    for column, width in zip(table.columns, widths, strict=True):
        column.width = Cm(width)
    for number, (row, line, target) in enumerate(zip(rows, lines, table.rows, strict=True)):
        cells, at, is_heading = target.cells, 0, number < headings
        if is_heading:
            target._tr.get_or_add_trPr().append(_xml("tblHeader"))
        edges = [
            side
            for side, at_edge in (
                ("top", number == 0),
                ("bottom", number in (headings - 1, len(rows) - 1)),
            )
            if at_edge
        ]
        for cell, width in zip(cells, widths, strict=True):
            cell.width = Cm(width)
            cell.paragraphs[0]._p.style = style
            cell.paragraphs[0].paragraph_format.keep_with_next = (
                is_heading or (len(rows) < KEPT_TOGETHER and number + 1 < len(rows)) or None
            )
            if edges:
                cell._tc.get_or_add_tcPr().append(borders := _xml("tcBorders"))
                borders.extend(_xml(side, val="single", sz=6, color="444444") for side in edges)
        for source in line:
            span = source.attributes.get("colspan", 1)
            if at + span <= len(cells):
                cell = cells[at].merge(cells[at + span - 1]) if span > 1 else cells[at]
                _fill(cell.paragraphs[0], source, row, is_heading)
            at += span
    document.add_paragraph(style="Table text").paragraph_format.line_spacing = 0.3


def _fill(paragraph: Any, cell: Element, row: Element, is_heading: bool) -> None:
    run = paragraph.add_run(_plain(cell.text()))
    run.bold = is_heading or cell.has_class("fw-marked") or None
    run.italic = row.has_class("fw-supplementary") or None
    is_text = cell.has_class("fw-text") or (cell.name == "th" and not is_heading)
    paragraph.alignment = 1 if "colspan" in cell.attributes else 0 if is_text else 2


def _widths(lines: list[list[Element]], headings: int) -> list[float]:
    """In centimetres. Figures keep their room, and long names and headings give way."""
    widths, is_text = [0.0] * len(lines[-1]), [False] * len(lines[-1])
    for number, line in enumerate(lines):
        at = 0
        for cell in line:
            span = cell.attributes.get("colspan", 1)
            words = cell.text().split(" ") if number < headings else [cell.text()]
            if span == 1 and at < len(widths):
                widths[at] = max(widths[at], 0.3 + 0.16 * max(map(len, words)))
                is_text[at] |= number >= headings and (
                    cell.name == "th" or cell.has_class("fw-text")
                )
            at += span
    is_text = [text and width > SHORT_CM for width, text in zip(widths, is_text, strict=True)]
    names = sum(width for width, text in zip(widths, is_text, strict=True) if text)
    share = min(max(TEXT_CM - sum(widths) + names, 2.5) / (names or 1), 1.15)
    widths = [width * share if text else width for width, text in zip(widths, is_text, strict=True)]
    return [width * min(TEXT_CM / sum(widths), 1.4) for width in widths]
