"""Tables of counts: building them from categorical columns, and merging their lines."""

from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from facto_widgets.engine.arrays import Floats, Ints
from facto_widgets.tables.calls import public
from facto_widgets.tables.limits import MAX_CELLS
from facto_widgets.tables.recode import joined_name
from facto_widgets.tables.table import Data, Label, Labels, Table, flat_index
from facto_widgets.text import MISSING, DataError

LARGEST_WEIGHT = 1e140
Weights: TypeAlias = "Label | pd.Series[Any] | None"


def read_weights(table: Table, weights: Weights) -> Floats:
    """One number for each row, from a column's name or from a Series matched by label."""
    if weights is None:
        return np.ones(len(table))
    if isinstance(weights, list):
        raise DataError("error.weights_need_labels")
    if isinstance(weights, pd.Series):
        if not weights.index.equals(table.frame.index):
            if not weights.index.is_unique:
                raise DataError("error.weights_repeat_labels")
            weights = weights.reindex(table.frame.index)
        values = Table(weights.to_frame("weights")).numbers(["weights"])[:, 0]
    else:
        values = table.numbers([weights])[:, 0]
    wrong = ~(np.isfinite(values) & (values >= 0))
    if wrong.any():
        row = wrong.argmax()
        raise DataError("error.bad_weight", row=table.row_label(row), value=str(values[row]))
    if values.max() > LARGEST_WEIGHT:
        raise DataError(
            "error.extreme_magnitude",
            column="weights" if isinstance(weights, pd.Series) else weights,
        )
    return values


def codes_with_gaps(table: Table, column: Label) -> tuple[Ints, list[Label]]:
    """A column's codes and levels, its gaps being one more level."""
    answers = table.answers(column)
    if not len(answers.gaps):
        return answers.codes, answers.levels
    levels = answers.levels if MISSING in answers.levels else [*answers.levels, MISSING]
    return np.where(answers.codes < 0, levels.index(MISSING), answers.codes), levels


def count_cells(table: Table, variables: list[Label], counts: Floats) -> Floats:
    """The sum of `counts` for each combination of the variables' levels."""
    coded = [codes_with_gaps(table, variable) for variable in variables]
    shape = [len(levels) for _, levels in coded]
    if (cells := float(np.prod(shape, dtype=float))) > MAX_CELLS:
        raise DataError("error.too_many_cells", cells=cells, limit=MAX_CELLS)
    positions = np.ravel_multi_index([codes for codes, _ in coded], shape)
    return np.bincount(positions, counts, int(cells)).reshape(shape).astype(float)


@public
def cross(data: Data, rows: Labels, columns: Labels, counts: Weights = None) -> pd.DataFrame:
    """Cross two categorical columns, or two sets of them (a block of the Burt table).

    `counts` names the column of counts when the data are in long form.

    >>> import facto_widgets as fw
    >>> fw.cross(fw.datasets.jobs(), "job", "diploma", counts="count").shape
    (9, 8)
    """
    table = Table.of(data)
    sides = table.find_columns(rows), table.find_columns(columns)
    if not all(sides):
        raise DataError("error.cross_needs_two")
    weights = read_weights(table, counts)
    cells = np.block([[count_cells(table, [a, b], weights) for b in sides[1]] for a in sides[0]])
    return pd.DataFrame(cells, _levels_index(table, sides[0]), _levels_index(table, sides[1]))


def _levels_index(table: Table, variables: list[Label]) -> "pd.Index[Any]":
    if len(variables) == 1:
        return flat_index(codes_with_gaps(table, variables[0])[1], name=variables[0])
    pairs = [(name, level) for name in variables for level in codes_with_gaps(table, name)[1]]
    return pd.MultiIndex.from_tuples(pairs, names=["variable", "category"])


def _merged_index(
    index: "pd.Index[Any]", merged: Ints, name: Label
) -> tuple[Ints, "pd.Index[Any]"]:
    """The lines that remain, and their labels: the first merged line stands for them all."""
    if len(merged) < 2:
        raise DataError("error.merge_needs_two")
    labels = index.tolist()
    if isinstance(index, pd.MultiIndex):
        levels = [dict.fromkeys(level) for level in zip(*index[merged], strict=True)]
        parts = [next(iter(level)) if len(level) == 1 else joined_name(level) for level in levels]
        name = (*parts[:-1], parts[-1] if name is None else name)
    elif name is None:
        name = joined_name(index[merged])
    if name in index.delete(merged).tolist():
        raise DataError("error.name_taken", name=name)
    labels[merged[0]] = name
    kept = np.delete(np.arange(len(index)), merged[1:])
    return kept, pd.Index([labels[line] for line in kept]).set_names(index.names)


@public
def merge_rows(data: Data, rows: Labels, name: Label = None) -> pd.DataFrame:
    """Add up rows of a table of counts. A text cell is kept where the rows agree on it."""
    table = Table.of(data)
    merged = table.find_rows(rows)
    kept, index = _merged_index(table.frame.index, merged, name)
    columns = []
    for column in table.columns:
        if table.kind(column) == "numeric":
            values = pd.Series(table.numbers([column])[:, 0])
            values.iloc[merged[0]] = values.iloc[merged].sum(skipna=False)
        else:
            values = table[column].reset_index(drop=True)
            agree = values.iloc[merged].nunique(dropna=False) == 1
            values = values.where(agree | (values.index != merged[0]))
        columns.append(values.iloc[kept])
    return pd.concat(columns, axis=1).set_axis(index).set_axis(table.frame.columns, axis=1)


@public
def merge_columns(data: Data, columns: Labels, name: Label = None) -> pd.DataFrame:
    """Add up columns of a table of counts."""
    table = Table.of(data)
    names = table.find_columns(columns)
    merged = np.sort([table.position(column) for column in names])
    kept, index = _merged_index(table.frame.columns, merged, name)
    frame = table.frame.take(kept, axis=1).set_axis(index, axis=1)
    frame.isetitem(int(merged[0]), table.numbers(names).sum(axis=1))
    return frame
