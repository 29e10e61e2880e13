"""Lines that tick boxes give a meaning: people who ticked nothing, and the count of the ticks."""

from dataclasses import replace

import numpy as np

from facto_widgets.engine.arrays import stretches
from facto_widgets.tables.read.cells import SAMPLE, Line
from facto_widgets.tables.read.columns import columns_of
from facto_widgets.tables.read.layout import Layout
from facto_widgets.tables.read.options import Options

TALLY_LINES = 3
UNLIKELY = 1e-4
ANSWERED = 0.9
"""Beside a question that is so often answered, an empty line only sets rows apart."""


def tally_lines(layout: Layout) -> list[Line]:
    """The number of ticks of several boxes, whatever it is called, and their shares under it."""
    lines = layout.lines
    starts = range(max(2, len(lines) - TALLY_LINES), len(lines))
    return next((lines[at:] for at in starts if _counts(lines[at], lines[:at])), [])


def _counts(line: Line, above: list[Line]) -> bool:
    counted = [at for at, x in enumerate(line.texts) if x.isdecimal() and x not in ("0", "1")]
    sample = columns_of(above[:SAMPLE:4], counted[:10]).values()
    if len(counted) < 2 or any(len(x.filled) > 2 for x in sample):
        return False
    boxes = columns_of([each for x in above for each in x.split()], counted).items()
    return any(x.has_one_answer for _, x in boxes) and all(
        (x.has_one_answer or len(x.filled) == 1) and x.is_filled.sum() == int(line.texts[at])
        for at, x in boxes
    )


def with_unticked_rows(layout: Layout, options: Options) -> Layout:
    skipped, width = {*(options.skip or options.guessed_skips)}, len(layout.names)
    top, end = options.header or layout.lines[0].number, layout.lines[-1].number
    empty = [line for line in options.empty_lines if line > top and line not in skipped]
    if not empty or options.row_labels or not _holds_ticks(layout):
        return layout
    if options.skip is None and _are_spacers([line for line in empty if line < end], layout):
        options.leave_out("file.spacers", empty, slight=True)
        return layout
    if options.skip is None and (padding := _padding(empty, layout.lines)):
        empty = sorted({*empty} - {*padding})
        options.leave_out("file.padding", padding)
    if empty:
        without = sorted({*skipped, *empty, *options.guessed_skips})
        options.doubt("file.unticked", "skip", without, slight=True, lines=empty)
    lines = [*layout.lines, *(Line(number, width, [""] * width) for number in empty)]
    return replace(layout, lines=sorted(lines, key=lambda line: line.number))


def _padding(empty: list[int], rows: list[Line]) -> list[int]:
    """Those after the last row, and runs too long for people who so seldom tick nothing."""
    runs = stretches(np.array(empty))
    share = len(runs) / (sum(line.rows for line in rows) + 1)
    longest = np.log(UNLIKELY / len(runs)) / np.log(min(share, 0.99)) + 1
    return [int(x) for run in runs if run[0] > rows[-1].number or len(run) > longest for x in run]


def _are_spacers(empty: list[int], layout: Layout) -> bool:
    """They come at even steps, or each before the name of a new block."""
    steps, after = np.diff(empty), {line + 1 for line in empty}
    if len(steps) > 2 and steps[0] > 1 and not np.ptp(steps):
        return True
    names = {x.texts[0] for x in layout.lines if x.number in after} - {""}
    return len(names) == len(empty) > 1


def _holds_ticks(layout: Layout) -> bool:
    """A box holds one value or none. Questions that few answer may stand beside them."""
    rows = [line for line in layout.lines[:SAMPLE] if line.texts != layout.names] or layout.lines
    columns = columns_of(rows, range(len(layout.names))).values()
    others = [x for x in columns if len(x.filled) > 1 and not x.has_one_answer]
    answered = (x.is_filled.mean() > ANSWERED for x in others)
    return any(x.has_one_answer for x in columns) and not any(answered)
