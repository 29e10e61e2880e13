"""Which decimal mark and which thousands mark a file uses, or a column on its own."""

import re
from collections.abc import Iterator

import numpy as np

from facto_widgets.engine.arrays import Ints
from facto_widgets.tables.read.cells import (
    LENIENT,
    OTHER_MARK,
    Notation,
)
from facto_widgets.tables.read.columns import Column
from facto_widgets.tables.read.options import Options, refusal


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
    proven = [mark for mark in ".," if any(proves(mark, x) and x.is_numeric for x in sample)]
    options.decimal = options.decimal or (proven[0] if len(proven) == 1 else None)


def _written_with(marks: str, column: Column, notation: Notation) -> Iterator[str]:
    """A column's numbers that fit a notation and hold one of these marks."""
    for mark in marks:
        if mark in column.joined:
            yield from (t for t in column.texts if mark in t and notation.pattern.fullmatch(t))


def proves(decimal: str, column: Column) -> bool:
    """Whether a column holds a number that only this decimal mark explains."""
    other = OTHER_MARK[decimal]
    if decimal not in column.joined and not re.search(rf"[{other}]\d{{3}}[{other}]", column.joined):
        return False
    rival = LENIENT[other].pattern
    return not all(map(rival.fullmatch, _written_with(".,", column, LENIENT[decimal])))


def _guess_decimal(columns: list[Column], lines: Ints, options: Options) -> str:
    votes = {mark: sum(proves(mark, column) for column in columns) for mark in ".,"}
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
        if any(groups_digits(column) for column, _, _ in doubtful):
            return OTHER_MARK[marks.pop()]
    column, mark, text = doubtful[0]
    line = lines[np.argmax(column.codes == column.texts.index(text))]
    places = {"line": int(line), "column": column.name, "text": text, "mark": mark}
    raise refusal("file.decimal_or_thousands", "decimal", mark, OTHER_MARK[mark], **places)


def groups_digits(column: Column) -> bool:
    """Decimals that keep the last zero of 1,250 would not drop all those of 742,000."""
    return all(re.search(shape, column.joined, re.M) for shape in (r"^\d{3}$", r"[.,]\d\d0$"))


def _guess_thousands(columns: list[Column], decimal: str, options: Options) -> str | None:
    for mark in LENIENT[decimal].thousands:
        notation = Notation(decimal, mark)
        for column in columns:
            example = next(_written_with(notation.marks, column, notation), None)
            if example and not proves(OTHER_MARK[decimal], column):
                value = notation.read([example])[0]
                options.note("file.thousands", text=example, value=float(value))
                return mark
    return None
