"""Tables of distances as people give them: condensed, halved, rounded or reordered."""

import math

import numpy as np
import pandas as pd

from facto_widgets.tables.labels import Label, flat_index
from facto_widgets.tables.limits import MAX_AXES, check_sides
from facto_widgets.tables.table import Data, Table
from facto_widgets.text import DataError, Message

ASYMMETRY, DIAGONAL = 1e-5, 1e-3
"""What rounding may leave, as shares of the largest distance. A root makes much of it near 0."""


def square_form(data: Data) -> Data:
    """Condensed distances as a square table. Anything else stays as it is."""
    if not (isinstance(data, np.ndarray) and data.ndim == 1):
        return data
    size = (1 + math.isqrt(1 + 8 * len(data))) // 2
    if size * (size - 1) != 2 * len(data):
        raise DataError("error.not_condensed", count=len(data))
    check_sides(size, size)
    square = np.zeros((size, size), data.dtype)
    square[np.triu_indices(size, 1)] = data
    return square + square.T


def read_distances(
    table: Table, similarities: bool, name: Label, notes: list[Message]
) -> tuple[Table, list[Label]]:
    """The table made whole and exactly symmetric, and its columns in the order of its rows."""
    table = with_every_label(table)
    index, columns = table.index, _columns_in_row_order(table, name)
    given = table.numbers(columns)
    values, empty = given.copy(), np.nan_to_num(given) == 0
    below = np.tri(len(given), k=-1, dtype=bool)
    for half in (below, below.T):
        if empty[half].all() and not empty[half.T].all():
            values[half] = given.T[half]
            notes.append(Message("recode.mirrored", table=name))
    largest, diagonal = np.abs(np.nan_to_num(values)).max(), np.diag(given)
    np.fill_diagonal(values, np.nan_to_num(diagonal, nan=largest) if similarities else 0)
    faults = {
        "distance_gap": np.isnan(values),
        "not_symmetric": np.abs(values - values.T) > ASYMMETRY * largest,
    }
    if not similarities:
        faults["non_zero_diagonal"] = np.diag(np.abs(diagonal) > DIAGONAL * largest)
        faults["negative_distance"] = values < -ASYMMETRY * largest
    for key, cells in faults.items():
        if cells.any():
            row, column = np.argwhere(cells)[0]
            raise DataError(f"error.{key}", table=name, row=index[row], column=columns[column])
    values = (values + values.T) / 2
    if np.array_equal(values, given):
        return table, columns
    frame = pd.DataFrame(values, index, table.column_index(columns))
    frame.attrs = table.attrs
    return Table(frame), columns


def with_every_label(table: Table) -> Table:
    """Rows may go unnamed, and half a table may lack its first row and last column, as in R."""
    frame, size = table.frame, len(table)
    if size != len(table.columns) or size > MAX_AXES:
        return table
    down, across = ([str(label) for label in side] for side in frame.axes)
    if set(down) == set(across):
        return table
    if frame.index.equals(pd.RangeIndex(size)):
        return Table(frame.set_axis(frame.columns))
    if size > 1 and down[:-1] == across[1:]:
        labels = flat_index([across[0], *down])
        return Table(frame.set_axis(down).set_axis(across, axis=1).reindex(labels, columns=labels))
    return table


def _columns_in_row_order(table: Table, name: Label) -> list[Label]:
    index, count = table.index, len(table)
    if count != len(table.columns):
        raise DataError("error.not_square", table=name, rows=count, columns=len(table.columns))
    check_sides(count, count)
    # Read from a file, the same label is a number down the side and text along the top.
    spelt = {str(column): column for column in table.columns}
    if (
        odd := [label for label in index if str(label) not in spelt]
        or index[index.duplicated()].tolist()
    ):
        raise DataError("error.rows_are_not_columns", table=name, labels=odd)
    return [spelt[str(label)] for label in index]
