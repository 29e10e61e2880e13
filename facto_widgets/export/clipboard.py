"""A table as text that a spreadsheet takes when it is pasted."""

import pandas as pd

from facto_widgets.engine.arrays import Ints
from facto_widgets.figures.sheets.sheet import Column, Sheet
from facto_widgets.text import DataError, Speaker

MOST_CELLS = 500_000


def _text(text: str) -> str:
    """A spreadsheet would run what starts as a formula does, and split at a tab or a quote."""
    text = " ".join(text.split())
    text = f"'{text}" if text.startswith(("=", "+", "-", "@")) else text
    return '"' + text.replace('"', '""') + '"' if '"' in text else text


def _cells(column: Column, lines: Ints, say: Speaker) -> list[str]:
    values, mark = pd.Series(column.values).iloc[lines], say.decimal_mark

    def written(x: object) -> str:
        return f"{x:.15g}".replace(".", mark) if column.spec else _text(say.label(x))

    return ["" if gap else written(x) for x, gap in zip(values, values.isna(), strict=True)]


def tab_separated(sheet: Sheet, lines: Ints, say: Speaker) -> str:
    """Unrounded, with the language's decimal mark."""
    if (cells := len(lines) * sheet.width) > MOST_CELLS:
        raise DataError("table.too_large_to_copy", cells=cells, limit=MOST_CELLS)
    columns = [[""] + [_text(say.label(label)) for label in sheet.index[lines].tolist()]]
    for column in map(sheet.column, range(sheet.width)):
        title = " · ".join(filter(None, [column.family, column.title]))
        if column.spec and column.spec.endswith("%"):
            title = say("table.percent", title=title)
        columns.append([_text(title), *_cells(column, lines, say)])
    return "".join("\t".join(line) + "\n" for line in zip(*columns, strict=True))
