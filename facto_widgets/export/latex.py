"""A table of markup as LaTeX, with booktabs' rules. Users' text stays text."""

import re

from facto_widgets.text.markup import Element, cells_of, rows_of

LONG_TABLE = 35
"""With more lines than this, a table must be able to run over a page."""
LONG_TEXT, FEW_COLUMNS = 30, 6
AT_MOST_A_LINE = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
_SIGNS = {
    **{sign: f"\\{sign}" for sign in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    # After a line's end, these would be read as its options. The others form ligatures.
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "`": r"\textasciigrave{}",
    "\u00a0": "~",
    "\u202f": r"\,",
    "−": "$-$",
    "≤": r"$\leq$",
    "≥": r"$\geq$",
    "√": r"$\surd$",
    "χ": r"$\chi$",
    "η": r"$\eta$",
    "λ": r"$\lambda$",
    "α": r"$\alpha$",
    "β": r"$\beta$",
    "μ": r"$\mu$",
    "σ": r"$\sigma$",
    "Δ": r"$\Delta$",
    "∞": r"$\infty$",
}


def escaped(text: str) -> str:
    plain = re.sub(r"[\x00-\x20\x7f]+", " ", text).translate(str.maketrans(_SIGNS))
    return re.sub(r"([-,'])(?=\1)", r"\1{}", plain)


def _line(row: Element, is_narrow: bool = False) -> str:
    """A narrow heading has a word on each line."""
    cells, rules, at = [], [], 1
    is_italic = row.has_class("fw-supplementary")
    for cell in cells_of(row):
        text, span = escaped(cell.text()), cell.attributes.get("colspan")
        text = rf"\textit{{{text}}}" if is_italic and text else text
        if cell.name == "th" and len(cell.text()) > LONG_TEXT // 2 and cell.has_class("fw-text"):
            text = rf"\raggedright {text}"
        if is_narrow and not span and len(words := re.split(r"(?<=-)(?=\w)| ", text)) > 1:
            text = "\\shortstack[r]{" + "\\\\".join(words) + "}"
        cells.append(rf"\multicolumn{{{span}}}{{c}}{{{text}}}" if span else text)
        if span and text:
            rules.append(rf"\cmidrule(lr){{{at}-{at + span - 1}}}")
        at += span or 1
    space = "\\addlinespace\n" if row.has_class("fw-block") else ""
    return f"{space}{' & '.join(cells)} \\\\{' '.join(['', *rules])}"


def _side(column: tuple[Element, ...], is_wide: bool) -> str:
    if not column[0].has_class("fw-text"):
        return "r"
    share, length = (0.2, LONG_TEXT // 2) if is_wide else (0.3, LONG_TEXT)
    return rf"p{{{share}\linewidth}}" if max(len(x.text()) for x in column) > length else "l"


def latex(table: Element, caption: str, note: str, label: str | None) -> str:
    heading, body = (list(rows_of(part)) for part in cells_of(table))
    columns = list(zip(*map(cells_of, [heading[-1], *body]), strict=True))
    is_wide = len(body) > LONG_TABLE and len(columns) > FEW_COLUMNS  # and it cannot be scaled
    sides = "".join(_side(column, is_wide) for column in columns)
    title = rf"\caption{{{escaped(caption)}}}" + (rf"\label{{{label}}}" if label else "")
    top, lines = (
        [r"\toprule", *(_line(row, is_wide) for row in heading), r"\midrule"],
        [*map(_line, body), r"\bottomrule"],
    )
    remark = [rf"\par\smallskip\footnotesize {escaped(note)}"] if note else []
    if len(body) > LONG_TABLE:
        size = r"\scriptsize\tabcolsep=2.5pt" if is_wide else r"\small"
        start = [
            rf"{{{size}\begin{{longtable}}{{{sides}}}",
            title + r" \\",
            *top,
            r"\endfirsthead",
        ]
        parts = [*start, *top, r"\endhead", *lines, r"\end{longtable}", *remark, r"\par}"]
        return "\n".join(["% Needs the packages booktabs and longtable.", *parts, ""])
    start = [r"\begin{table}[htbp]", r"\centering\small", title, AT_MOST_A_LINE]
    inner = [rf"\begin{{tabular}}{{{sides}}}", *top, *lines, r"\end{tabular}}"]
    parts = [*start, *inner, *remark, r"\end{table}"]
    return "\n".join(["% Needs the packages booktabs and graphicx.", *parts, ""])
