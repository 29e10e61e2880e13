"""Which decimal mark and which thousands mark a file uses, or a column on its own."""

import re
from collections.abc import Iterator

import numpy as np

from facto_widgets.engine.arrays import Floats, Ints
from facto_widgets.tables.read.cells import (
    LENIENT,
    OTHER_MARK,
    UNITS,
    Cell,
    Notation,
    bare,
    has_two_values,
    is_number,
)
from facto_widgets.tables.read.columns import Column
from facto_widgets.tables.read.options import Options, refusal
from facto_widgets.text import DataError


def settle_notation(columns: list[Column], lines: Ints, options: Options) -> Notation:
    """A sample of the rows may already have proved the decimal mark."""
    numeric, known = [column for column in columns if column.is_numeric], options.decimal
    decimal = options.decimal = known or _guess_decimal(numeric, lines, options)
    is_guess = "decimal" not in options.given and options.thousands not in OTHER_MARK
    if is_guess and (known or any(decimal in x.joined for x in numeric)):
        options.note("file.decimal_point" if decimal == "." else "file.decimal_comma")
    if options.thousands is None:
        options.thousands = _guess_thousands(numeric, decimal, options)
    return Notation(decimal, options.thousands or "")


def prove_decimal(sample: list[Column], options: Options) -> None:
    proven = [mark for mark in ".," if any(_proves(mark, x) and x.is_numeric for x in sample)]
    options.decimal = options.decimal or (proven[0] if len(proven) == 1 else None)


def read_alone(name: str, cells: list[Cell], decimal: str | None) -> Floats:
    """The value of each cell, or NaN. Notations may be mixed: `decimal` is for such as 1,234."""
    cells = [cell.strip() if isinstance(cell, str) else cell for cell in cells]
    _check_one_unit(name, [cell for cell in cells if is_number(cell)])
    levels = [bare(cell) if isinstance(cell, str) else cell for cell in cells]
    column = Column(name, np.arange(len(levels)), levels)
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
    proven = [mark for mark in ".," if _proves(mark, column)]
    if len(proven) == 1 or not doubtful:
        return proven[0] if proven else "."
    marks = {text[-4] for text in doubtful}
    if not proven and len(marks) == 1 and _groups_digits(column):
        return OTHER_MARK[marks.pop()]
    point, comma = (float(LENIENT[mark].read(doubtful[:1])[0]) for mark in ".,")
    raise DataError(
        "recode.decimal_or_thousands",
        column=column.name,
        text=doubtful[0],
        point=point,
        comma=comma,
    )


def _written_with(marks: str, column: Column, notation: Notation) -> Iterator[str]:
    """A column's numbers that fit a notation and hold one of these marks."""
    for mark in marks:
        if mark in column.joined:
            yield from (t for t in column.texts if mark in t and notation.pattern.fullmatch(t))


def _proves(decimal: str, column: Column) -> bool:
    """Whether a column holds a number that only this decimal mark explains."""
    other = OTHER_MARK[decimal]
    if decimal not in column.joined and not re.search(rf"[{other}]\d{{3}}[{other}]", column.joined):
        return False
    rival = LENIENT[other].pattern
    return not all(map(rival.fullmatch, _written_with(".,", column, LENIENT[decimal])))


def _guess_decimal(columns: list[Column], lines: Ints, options: Options) -> str:
    votes = {mark: sum(_proves(mark, column) for column in columns) for mark in ".,"}
    if any(votes.values()):
        return max(votes, key=votes.__getitem__)
    # Any mark that is left stands before exactly three digits, as in 1,234.
    doubtful = [
        (column, mark, text)
        for column in columns
        for mark in ".,"
        if (text := next(_written_with(mark, column, LENIENT[mark]), None))
    ]
    marks = {mark for _, mark, _ in doubtful}
    if not marks or (marks == {"."} and options.separator in (",", " ")):
        return "."
    if len(marks) == 1:
        if options.thousands is not None:
            return marks.pop()
        if any(_groups_digits(column) for column, _, _ in doubtful):
            return OTHER_MARK[marks.pop()]
    column, mark, text = doubtful[0]
    line = lines[np.argmax(column.codes == column.texts.index(text))]
    places = {"line": int(line), "column": column.name, "text": text, "mark": mark}
    raise refusal("file.decimal_or_thousands", "decimal", mark, OTHER_MARK[mark], **places)


def _groups_digits(column: Column) -> bool:
    """Decimals that keep the last zero of 1,250 would not drop all those of 742,000."""
    return all(re.search(shape, column.joined, re.M) for shape in (r"^\d{3}$", r"[.,]\d\d0$"))


def _guess_thousands(columns: list[Column], decimal: str, options: Options) -> str | None:
    for mark in LENIENT[decimal].thousands:
        notation = Notation(decimal, mark)
        for column in columns:
            example = next(_written_with(notation.marks, column, notation), None)
            if example and not _proves(OTHER_MARK[decimal], column):
                value = notation.read([example])[0]
                options.note("file.thousands", text=example, value=f"{value:.15g}")
                return mark
    return None
