"""The cells that an analysis filled, by a mean or by imputation."""

from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from facto_widgets.analysis.solution import Solution
from facto_widgets.engine.arrays import Floats, Ints, read_only
from facto_widgets.tables.labels import Label
from facto_widgets.tables.pandas_versions import copy_of
from facto_widgets.tables.table import Table

Cells: TypeAlias = dict[Label, tuple[Ints, Any]]


def cells(solution: Solution, table: Table) -> Cells:
    sample = solution.sample
    return {
        column: (sample.positions[rows], values)
        for block in solution.root.blocks
        for column, (rows, values) in block.coding.filled_cells(sample).items()
        if column in table
    }


def completed(table: Table, filled: Cells) -> pd.DataFrame:
    frame = copy_of(table.frame)
    for column, (rows, values) in filled.items():
        is_number = isinstance(values, np.ndarray)
        own = (table.raw_numbers(column) if is_number else table[column].array).copy()
        own[rows] = values
        frame.isetitem(table.position(column), own)
    return frame


def marks(table: Table, filled: Cells) -> pd.DataFrame:
    is_filled = np.zeros(table.shape, bool)
    for column, (rows, _) in filled.items():
        is_filled[rows, table.position(column)] = True
    return pd.DataFrame(is_filled, table.index.copy(), table.header.copy())


def shares(solution: Solution, table: Table, filled: Cells) -> Floats:
    counts = np.zeros(len(table))
    for rows, _ in filled.values():
        counts[rows] += 1
    width = sum(len(block.coding.columns) for block in solution.root.blocks)
    return read_only(counts[solution.sample.positions] / width)
