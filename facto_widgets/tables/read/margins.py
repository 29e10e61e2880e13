"""The edges of a table: its column names, its row labels and its totals."""

import re
from collections import Counter
from itertools import pairwise

import numpy as np

from facto_widgets.tables.read.cells import LENIENT, Notation
from facto_widgets.tables.read.columns import Column
from facto_widgets.tables.read.layout import Layout
from facto_widgets.tables.read.options import Options, refusal
from facto_widgets.text import Message, nearest

_TOTAL = re.compile(r"(grand )?(total|totals|totaux|sum|somme|ensemble|all)( général)?\s*:?", re.I)
_NO_NAME = ("", "Unnamed: 0")


def named_columns(layout: Layout, options: Options) -> tuple[Column | None, list[Column]]:
    """The column of row labels, if any, and the others."""
    if repeated := [name for name, count in Counter(layout.names).items() if name and count > 1]:
        raise refusal(Message("file.repeated_names", line=options.header, names=repeated), "header")
    names = [name or _free_name(at, layout.names) for at, name in enumerate(layout.names, 1)]
    columns = [Column.of(name, cells) for name, cells in zip(names, layout.cells.T, strict=True)]
    if options.row_labels is None:
        unnamed = bool(options.header) and layout.names[0] in _NO_NAME
        options.row_labels = len(columns) > 1 and _holds_labels(columns[0], unnamed, options)
    labels = None
    if options.row_labels is not False:
        wanted = names[0] if options.row_labels is True else str(options.row_labels)
        if wanted not in names:
            raise refusal(
                Message("file.unknown_labels", column=wanted, hint=nearest(wanted, names)),
                "row_labels",
            )
        found = columns.pop(names.index(wanted))
        name = layout.names[names.index(wanted)]
        labels = Column("" if name in _NO_NAME else name, found.codes, found.levels)
    given = set(layout.names)
    if options.header and (made := [each.name for each in columns if each.name not in given]):
        options.note("file.unnamed", names=made)
    return labels, columns


def _free_name(position: int, taken: list[str]) -> str:
    name = f"V{position}"
    while name in taken:
        name += "_"
    return name


def _holds_labels(first: Column, unnamed: bool, options: Options) -> bool:
    rows, distinct = len(first.codes), len(set(first.levels) - {""})
    if unnamed or (distinct == rows and not first.is_numeric):
        options.note("file.labels")
        return True
    if not first.is_numeric:
        if distinct > 0.8 * rows:
            options.doubt(
                Message("file.nearly_labels", column=first.name), "row_labels", True, slight=True
            )
    elif distinct == rows:
        values = first.numbers(LENIENT["," if "," in first.joined else "."])
        if (values == values.round()).all() or all(a <= b for a, b in pairwise(values)):
            options.doubt(
                Message("file.maybe_labels", column=first.name), "row_labels", True, slight=True
            )
    return False


def says_total(cell: object) -> bool:
    return bool(_TOTAL.fullmatch(str(cell).strip()))


def ends_with_sums(columns: list[Column], notation: Notation) -> bool:
    """Whether each number in the last row is the sum of those above it, give or take rounding."""
    numbers = (column.numbers(notation)[column.codes] for column in columns if column.is_numeric)
    with np.errstate(all="ignore"):
        checks = [
            np.isclose(np.nansum(values[:-1]), values[-1], rtol=5e-3)
            for values in numbers
            if not np.isnan(values[-1])
        ]
    return bool(checks) and all(checks)
