"""The numbers that a column of text spells, with no file around it to tell their notation."""

import re

import numpy as np

from facto_widgets.engine.arrays import Floats
from facto_widgets.tables.read.cells import (
    LENIENT,
    OTHER_MARK,
    UNITS,
    Cell,
    bare,
    has_two_values,
    is_number,
)
from facto_widgets.tables.read.columns import Column
from facto_widgets.tables.read.notation import groups_digits, proves
from facto_widgets.text import DataError


def read_alone(name: str, cells: list[Cell], decimal: str | None) -> Floats:
    """The value of each cell, or NaN. Notations may be mixed: `decimal` is for such as 1,234."""
    cells = [cell.strip() if isinstance(cell, str) else cell for cell in cells]
    if re.search(f"[{UNITS}]", "".join(map(str, cells))):
        _check_one_unit(name, [cell for cell in cells if is_number(cell)])
        cells = [bare(cell) if isinstance(cell, str) else cell for cell in cells]
    column = Column(name, np.arange(len(cells)), cells)
    decimal = decimal or _own_decimal(column)
    if np.isnan(values := column.numbers(LENIENT[decimal])).any():
        return np.where(np.isnan(values), column.numbers(LENIENT[OTHER_MARK[decimal]]), values)
    return values


def _check_one_unit(name: str, numbers: list[Cell]) -> None:
    """Beside $5, a bare 6 is in dollars. Beside 5%, a bare 0.06 may or may not be in percent."""
    examples = {
        next((sign for sign in UNITS if sign in str(cell)), ""): cell
        for cell in numbers
        if re.search("[1-9]", str(cell))
    }
    if "%" not in examples:
        examples.pop("", None)
    if len(examples) > 1:
        first, second, *_ = examples.values()
        raise DataError("recode.two_units", column=name, first=first, second=second)


def _own_decimal(column: Column) -> str:
    doubtful = list(filter(has_two_values, column.texts))
    proven = [mark for mark in ".," if proves(mark, column)]
    if len(proven) == 1 or not doubtful:
        return proven[0] if proven else "."
    marks = {text[-4] for text in doubtful}
    if not proven and len(marks) == 1 and groups_digits(column):
        return OTHER_MARK[marks.pop()]
    point, comma = (float(LENIENT[mark].read(doubtful[:1])[0]) for mark in ".,")
    raise DataError(
        "recode.decimal_or_thousands",
        column=column.name,
        text=doubtful[0],
        point=point,
        comma=comma,
    )
