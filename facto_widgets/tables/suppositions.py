"""What if a value were different, or there were one more row?"""

from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from facto_widgets.tables.calls import Call, public
from facto_widgets.tables.labels import Label, flat_index
from facto_widgets.tables.table import Data, Table
from facto_widgets.text import MISSING, DataError, Message, nearest

SUPPOSITIONS = ("set_value", "add_row")


def suppositions(steps: Iterable[Call]) -> list[Call]:
    return [step for step in steps if step.name in SUPPOSITIONS]


def supposed(step: Call) -> Message:
    if step.name == "add_row":
        return Message("suppose.added", row=step.arguments[0])
    row, column, value = step.arguments
    return Message("suppose.set", row=row, column=column, value=MISSING if value is None else value)


def _number(column: Label, value: Any) -> float:
    if value is not None and not (isinstance(value, Real) and np.isfinite(float(value))):
        raise DataError("suppose.needs_number", column=column, value=value)
    return np.nan if value is None else float(value)


def _holding(table: Table, column: Label, at: int, value: Any) -> Any:
    """A column's cells, with this value in a row, or in a new one at the end. None is a gap."""
    cells = table[column]
    if table.kind(column) == "numeric" and not table.holds_times(column):
        number = _number(column, value)
        is_whole = cells.dtype.kind in "iu" and number.is_integer() and abs(number) < 2**63
        if is_whole and not len(table.gaps(column)):
            numbers, value = cells.to_numpy(np.int64), int(value)
        else:
            numbers, value = table.raw_numbers(column), number
        return np.concatenate([numbers[:at], [value], numbers[at + 1 :]])
    if value is not None and value not in (levels := table.answers(column).levels):
        raise DataError(
            "suppose.needs_category", column=column, value=value, hint=nearest(value, levels)
        )
    cells = cells.iloc[np.arange(max(len(table), at + 1)) % len(table)].reset_index(drop=True)
    cells = cells.astype(object) if cells.dtype == bool and value is None else cells
    cells.iloc[at] = value
    return cells


@public
def set_value(data: Data, row: Label, column: Label, value: Any) -> pd.DataFrame:
    """A copy in which one cell holds another number, or another of its column's categories.

    >>> import facto_widgets as fw
    >>> fw.set_value(fw.datasets.temperatures(), "Brest", "Jul", 25)["Jul"].idxmax()
    'Brest'
    """
    table = Table.of(data)
    if len(rows := table.find_rows([row])) != 1:
        raise DataError("suppose.needs_one_row", row=row)
    frame, position = table.frame.copy(deep=False), table.position(column)
    cells = _holding(table, column, int(rows[0]), value)
    cells = cells.array if isinstance(cells, pd.Series) else cells
    frame.isetitem(position, table.stored_as(column, cells))
    return frame


@public
def add_row(data: Data, name: Label, values: Mapping[Label, Any]) -> pd.DataFrame:
    """A copy with one more row. It has a gap in each column that `values` does not name.

    A sparse column has 0 there.
    """
    size = len(table := Table.of(data))
    if not isinstance(values, Mapping):
        raise DataError("suppose.needs_mapping")
    if name in (labels := table.index.to_flat_index().tolist()):
        raise DataError("error.name_taken", name=name)
    given = {table.columns[table.position(column)]: value for column, value in values.items()}
    dense = set(table.dense_columns)
    sparse = [column for column in table.columns if column not in dense]
    counts = [_number(column, given.get(column) or 0) for column in sparse]
    held = table.with_row(sparse, size, np.array(counts))
    cells = (_holding(table, column, size, given.get(column)) for column in table.dense_columns)
    others = pd.DataFrame(dict(enumerate(cells)))
    frame = table.assembled([(sparse, held), (table.dense_columns, others)])
    frame.attrs = table.attrs
    return frame.set_axis(flat_index([*labels, name]))
