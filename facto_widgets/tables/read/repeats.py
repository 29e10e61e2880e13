"""Lines among the rows that give the names again, as new pages and joined files do."""

from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np

from facto_widgets.engine.arrays import Mask
from facto_widgets.tables.read.cells import LENIENT
from facto_widgets.tables.read.columns import Column
from facto_widgets.tables.read.layout import SEEN, Layout
from facto_widgets.tables.read.options import Options
from facto_widgets.tables.read.pages import page_breaks
from facto_widgets.text import DataError


def without_repeats(layout: Layout, columns: dict[int, Any], options: Options) -> Layout:
    """Most of their cells are names that no other row holds, whatever their case."""
    header = next((line.texts for line in layout.top if line.number == options.header), [])
    known = header[: len(layout.names)]
    names = known[:SEEN]
    spellings = {x for name in names for x in (name, name.upper(), name.lower(), name.title())}
    spellings.discard("")
    held = [_holds(columns[at], name, spellings) for at, name in enumerate(names)]
    if 2 * len(found := [x for x in held if x is not None]) <= len(names):
        return layout
    hits = np.array(found)
    repeats = 2 * hits.sum(axis=0) > len(names)
    unheld = np.count_nonzero(~hits[:, ~repeats].any(axis=1))
    if repeats.all() or not repeats.any() or 2 * unheld <= len(names):
        return layout
    lines = [each for line in layout.lines for each in line.split()]
    known = [name.casefold() for name in known]
    for line in compress(lines, repeats):
        pairs = zip(map(str.casefold, line.texts), known, strict=False)
        if any(text and text != name and text in known for text, name in pairs):
            raise DataError("file.other_order", line=line.number)
    repeats[[*page_breaks(lines, np.flatnonzero(repeats), layout.top)]] = True
    options.leave_out("file.repeated_header", [line.number for line in compress(lines, repeats)])
    return replace(layout, lines=[*compress(lines, ~repeats)])


def _holds(column: Any, name: str, spellings: set[str]) -> Mask | None:
    """The rows where it holds a name, if there are any."""
    if isinstance(column, Column):
        if spellings.isdisjoint(column.filled):
            return None
        return np.array([level in spellings for level in column.levels])[column.codes]
    value = LENIENT["."].read([name])[0]
    return None if np.isnan(value) else np.asarray(column == value)
