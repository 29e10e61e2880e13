"""First columns that name each block of rows once, at its top, as merged cells are saved."""

from itertools import dropwhile

import numpy as np

from facto_widgets.engine.arrays import Ints
from facto_widgets.tables.read.columns import Column
from facto_widgets.tables.read.options import Options


def filled_down(columns: list[Column], options: Options) -> list[Column]:
    """Those that are filled: the first, then the next while their blocks divide the last ones."""
    filled, outer = list[Column](), np.zeros(1, int)
    for column in dropwhile(lambda x: options.fill_down and all(x.levels), columns):
        if all(column.levels):
            break
        tops = np.flatnonzero(column.is_filled)
        sizes = np.diff([*tops, len(column.codes)])
        if not np.isin(outer, tops).all():
            break
        if not (_is_inner(column, sizes) if filled else _is_outer(column, sizes, options)):
            break
        options.doubt("file.filled_down", "fill_down", False, True, column=column.name)
        names = [column.levels[code] for code in column.codes[tops]]
        filled.append(Column(column.name, np.arange(len(tops)).repeat(sizes), names))
        outer = tops
    if options.fill_down is None and any(doubt.option == "fill_down" for doubt in options.doubts):
        options.fill_down = bool(filled)
    return filled


def _is_inner(column: Column, sizes: Ints) -> bool:
    return bool(sizes.min() > 1) and not column.is_numeric


def _is_outer(column: Column, sizes: Ints, options: Options) -> bool:
    """Unless its blocks are even, nothing tells it from a column of remarks."""
    is_named_once = 1 < len(sizes) == len(column.filled)
    if options.fill_down or (is_named_once and _is_inner(column, sizes) and not np.ptp(sizes)):
        return True
    if len(column.filled) > 1 and sizes.mean() >= 1.5:
        slight = not is_named_once
        options.doubt(
            "file.maybe_blocks", "fill_down", True, False, slight=slight, column=column.name
        )
    return False
