"""What the cells of a table stand for, which decides whether and how it can be tested.

Whole numbers are taken for individuals, each counted once, unless they show otherwise. A table
that we build says more in its ``attrs``. These outlive edits, so the cells must bear them out.
"""

import json

import numpy as np
import pandas as pd

from facto_widgets.engine.arrays import Floats, Mask
from facto_widgets.tables.labels import Label
from facto_widgets.tables.table import Table

COUNTED, WEIGHTED, OBSTACLE = "individuals", "survey_design", "no_test"
BLOCK_LEVELS = ["variable", "category"]
FEWEST_COINCIDENCES = 3


def with_design(frame: pd.DataFrame, squares: Floats | None = None) -> pd.DataFrame:
    """Record that the cells count individuals or, given their sums of squares, add up weights."""
    if squares is None:
        frame.attrs = {COUNTED: float(np.nansum(frame.to_numpy()))}
        return frame
    held = np.nonzero(squares > 0)
    design = {
        "rows": [str(label) for label in frame.index],
        "columns": [str(label) for label in frame.columns],
        "held": [positions.tolist() for positions in held],
        "cells": frame.to_numpy()[held].tolist(),
        "squares": squares[held].tolist(),
    }
    # pandas copies attrs at every operation, and writes them to Parquet: text suits both.
    frame.attrs = {WEIGHTED: json.dumps(design)}
    return frame


def with_obstacle(frame: pd.DataFrame, obstacle: str) -> pd.DataFrame:
    """Record that the table comes from others that could not be tested."""
    frame.attrs = {OBSTACLE: obstacle}
    return frame


def is_weighted(table: Table) -> bool:
    return WEIGHTED in table.attrs


def cell_squares(table: Table, columns: list[Label]) -> Floats:
    """Each cell's sum of squared weights, which for a count is itself; NaN where it is unknown."""
    cells = table.numbers(columns)
    if not is_weighted(table):
        return np.where(is_whole(cells), cells, np.nan)
    design = json.loads(table.attrs[WEIGHTED])
    sides = [design["rows"], design["columns"]]
    # One more line on each side stands for those that were added since.
    known = np.zeros((2, len(sides[0]) + 1, len(sides[1]) + 1))
    known[:, *np.array(design["held"], np.intp)] = design["cells"], design["squares"]
    positions = [table.position(column) for column in columns]
    readings = []
    for turned, (down, across) in ((known, sides), (known.transpose(0, 2, 1), sides[::-1])):
        rows = _places(table.index.tolist(), down)
        sums, squares = turned[:, rows][:, :, _places(table.columns, across)[positions]]
        readings.append(np.where(np.isclose(sums, cells, rtol=1e-9, atol=0), squares, np.nan))
    return min(readings, key=lambda reading: np.count_nonzero(np.isnan(reading)))


def _places(labels: list[Label], known: list[str]) -> np.ndarray:
    """Where each label was. One that is new may be a renaming, and is looked for in its place."""
    places = {label: place for place, label in enumerate(known)}
    return np.array([places.get(str(x), min(k, len(known))) for k, x in enumerate(labels)])


def is_whole(values: Floats) -> Mask:
    return np.asarray(np.abs(values - np.round(values)) <= 1e-12 * values)


def find_obstacle(table: Table, rows: Mask, columns: list[Label]) -> str | None:
    """Why these cells cannot be tested, as the key of a sentence; None if they can."""
    if table.is_sparse:
        return "sparse.no_test"
    if OBSTACLE in table.attrs:
        return str(table.attrs[OBSTACLE])
    if _has_blocks(table.index[rows]) or _has_blocks(table.column_index(columns)):
        return "inference.blocks"
    if np.isnan(cell_squares(table, columns)[rows]).any():
        return "inference.edited" if is_weighted(table) else "inference.shares"
    if is_weighted(table):
        return None
    cells = table.numbers(columns)[rows]
    whole = np.nan_to_num(table.numbers([c for c in table.columns if table.kind(c) == "numeric"]))
    if table.attrs.get(COUNTED) == whole.sum():
        return None
    if cells.max() <= 1:
        return "inference.presences"
    if any(map(_are_percentages, (cells, cells.T, whole, whole.T))):
        return "inference.percentages"
    return "inference.blocks" if _is_stacked(cells) or _is_stacked(cells.T) else None


def _has_blocks(labels: pd.Index) -> bool:
    return labels.names == BLOCK_LEVELS and labels.get_level_values(0).nunique() > 1


def _are_percentages(cells: Floats) -> bool:
    """Whether each row adds up to 100, as nearly as rounding its cells allows."""
    errors = cells.sum(axis=1) - 100
    if len(errors) < FEWEST_COINCIDENCES:
        return not errors.any()
    return bool(np.abs(errors).max() <= cells.shape[1] ** 0.5 and abs(errors.mean()) <= 1)


def _is_stacked(cells: Floats) -> bool:
    """Whether runs of several rows all have the same column totals, as in a Burt table."""
    running = np.cumsum(cells, axis=0)
    totals, whole = running.sum(axis=1), running[-1]
    for end in np.flatnonzero(totals[-1] % np.maximum(totals, 1) == 0):
        count = int(totals[-1] // max(totals[end], 1))
        if 2 * count > len(cells) or (count - 1) * cells.shape[1] < FEWEST_COINCIDENCES:
            continue
        multiples = np.arange(1, count + 1)
        ends = np.searchsorted(totals, totals[end] * multiples)
        if end and np.array_equal(running[ends] * count, np.outer(multiples, whole)):
            return True
    return False
