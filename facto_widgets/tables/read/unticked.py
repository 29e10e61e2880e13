"""In a table of tick boxes with no labels, an empty line is someone who ticked nothing."""

from dataclasses import replace

import numpy as np

from facto_widgets.tables.read.cells import SAMPLE, Line
from facto_widgets.tables.read.columns import columns_of
from facto_widgets.tables.read.layout import Layout
from facto_widgets.tables.read.options import Options

ANSWERED = 0.9
"""Beside a question that is so often answered, an empty line only sets rows apart."""


def with_unticked_rows(layout: Layout, options: Options) -> Layout:
    """Those after the last row may as well be a spreadsheet's padding."""
    skipped, width = {*(options.skip or options.guessed_skips)}, len(layout.names)
    top, end = options.header or layout.lines[0].number, layout.lines[-1].number
    empty = [line for line in options.empty_lines if line > top and line not in skipped]
    if not empty or options.row_labels or not _holds_ticks(layout):
        return layout
    if options.skip is None and (last := [line for line in empty if line > end]):
        empty = empty[: -len(last)]
        options.guessed_skips += last
        options.doubt("file.empty_end", "skip", [], lines=last)
    if empty:
        without = sorted({*skipped, *empty, *options.guessed_skips})
        options.doubt("file.unticked", "skip", without, slight=True, lines=empty)
    lines = [*layout.lines, *(Line(number, width, [""] * width) for number in empty)]
    return replace(layout, lines=sorted(lines, key=lambda line: line.number))


def _holds_ticks(layout: Layout) -> bool:
    """A box holds one value or none. Questions that few answer may stand beside them."""
    columns = columns_of(layout.lines[:SAMPLE], range(len(layout.names))).values()
    others = [x for x in columns if len(x.filled) > 1]
    answered = (np.array([*map(bool, x.levels)])[x.codes].mean() > ANSWERED for x in others)
    return any(len(x.filled) == 1 and not all(x.levels) for x in columns) and not any(answered)
