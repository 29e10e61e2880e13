"""Tables of counts: building them from categorical columns, and merging their lines."""

import math
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from facto_widgets.engine.arrays import Floats, Ints, class_masses
from facto_widgets.tables.calls import public
from facto_widgets.tables.design import (
    BLOCK_LEVELS,
    cell_squares,
    is_weighted,
    with_design,
)
from facto_widgets.tables.keys import purposes, year_columns
from facto_widgets.tables.labels import Label, Labels, flat_index
from facto_widgets.tables.limits import (
    MAX_CATEGORIES,
    check_cells,
    check_sides,
)
from facto_widgets.tables.recode import add_column, joined_name
from facto_widgets.tables.table import Data, Table
from facto_widgets.tables.totals import long_totals
from facto_widgets.text import MISSING, DataError, Speaker

LARGEST_WEIGHT = 1e140
Weights: TypeAlias = "Label | pd.Series[Any] | None"


def read_weights(table: Table, weights: Weights) -> Floats:
    """One number for each row, from a column's name or from a Series matched by label."""
    if weights is None:
        return np.ones(len(table))
    if isinstance(weights, list):
        raise DataError("error.weights_need_labels")
    if isinstance(weights, pd.Series):
        if not weights.index.equals(table.index):
            if not weights.index.is_unique:
                raise DataError("error.weights_repeat_labels")
            weights = weights.reindex(table.index)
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


def crossed_codes(sides: list[tuple[Ints, list[Label]]]) -> tuple[Ints, list[Label]]:
    """The cells that some row holds, as tuples of levels; one side alone stays as it is."""
    if len(sides) == 1:
        return sides[0]
    codes = np.zeros(len(sides[0][0]), np.intp)
    for own, levels in sides:
        _, firsts, codes = np.unique(codes * len(levels) + own, True, True)
    return codes, [tuple(levels[own[row]] for own, levels in sides) for row in firsts]


@public
def cross_factors(data: Data, first: Label, second: Label, name: Label = None) -> pd.DataFrame:
    """Add the variable whose categories are the cells of two others. Maps join them in a grid.

    >>> import facto_widgets as fw
    >>> fw.cross_factors(fw.datasets.tea(), "sex", "Sport")["sex × Sport"].iloc[0]
    ('M', 'sportsman')
    """
    table = Table.of(data)
    if len(columns := table.find_columns([first, second])) < 2:
        raise DataError("derived.two_factors")
    codes, cells = crossed_codes([codes_with_gaps(table, column) for column in columns])
    if len(cells) > MAX_CATEGORIES:
        raise DataError("derived.too_many_classes", count=len(cells), limit=MAX_CATEGORIES)
    name = " × ".join(map(Speaker().label, columns)) if name is None else name
    return add_column(table, name, pd.Categorical.from_codes(codes, flat_index(cells)))


def crossed_amounts(table: Table, sides: list[Label], weights: Weights, counts: Weights) -> Floats:
    """Summing over a variable must not add its total to its other categories."""
    amounts = read_amounts(table, weights, counts)
    is_plain = counts is None and weights is None
    return amounts if is_plain else amounts * ~long_totals(table, amounts, sides)


def read_amounts(table: Table, weights: Weights, counts: Weights) -> Floats:
    """What each row brings: its survey weight, its count of individuals, or 1."""
    if weights is not None and counts is not None:
        raise DataError("error.weights_and_counts")
    return read_weights(table, weights if counts is None else counts)


def count_cells(table: Table, variables: list[Label], counts: Floats) -> Floats:
    """The sum of `counts` for each combination of the variables' levels."""
    coded = [codes_with_gaps(table, variable) for variable in variables]
    shape = [len(levels) for _, levels in coded]
    _check_size(*shape)
    positions = np.ravel_multi_index([codes for codes, _ in coded], shape)
    return class_masses(positions, counts, math.prod(shape)).reshape(shape)


def _check_size(rows: int, *others: int) -> None:
    check_cells(rows * math.prod(others))
    check_sides(rows, math.prod(others))


@public
def cross(
    data: Data, rows: Labels, columns: Labels, counts: Weights = None, *, weights: Weights = None
) -> pd.DataFrame:
    """Cross two categorical columns, or two sets of them (a block of the Burt table).

    `counts` names the column of counts when the data are in long form. With survey `weights`, the
    cells are sums of weights, and the table's ``attrs`` hold what its tests need.

    >>> import facto_widgets as fw
    >>> fw.cross(fw.datasets.jobs(), "job", "diploma", counts="count").shape
    (9, 8)
    """
    table = Table.of(data)
    down, across = table.find_columns(rows), table.find_columns(columns)
    if not down or not across:
        raise DataError("error.cross_needs_two")
    amounts = crossed_amounts(table, [*down, *across], weights, counts)
    labels = _levels_index(table, down), _levels_index(table, across)
    _check_size(*map(len, labels))

    def sums(values: Floats) -> Floats:
        return np.block([[count_cells(table, [a, b], values) for b in across] for a in down])

    frame = pd.DataFrame(sums(amounts), *labels, copy=False)
    return with_design(frame, None if weights is None else sums(amounts**2))


def _levels_index(table: Table, variables: list[Label]) -> "pd.Index[Any]":
    if len(variables) == 1:
        return flat_index(codes_with_gaps(table, variables[0])[1], name=variables[0])
    pairs = [(name, level) for name in variables for level in codes_with_gaps(table, name)[1]]
    return pd.MultiIndex.from_tuples(pairs, names=BLOCK_LEVELS)


def _merged_index(
    index: "pd.Index[Any]", merged: Ints, name: Label, say: Speaker
) -> tuple[Ints, "pd.Index[Any]"]:
    """The lines that remain, and their labels: the first merged line stands for them all."""
    if len(merged) < 2:
        raise DataError("error.merge_needs_two")
    labels = index.tolist()
    if isinstance(index, pd.MultiIndex):
        levels = [dict.fromkeys(level) for level in zip(*index[merged], strict=True)]
        parts = [
            next(iter(level)) if len(level) == 1 else joined_name(level, say) for level in levels
        ]
        name = (*parts[:-1], parts[-1] if name is None else name)
    elif name is None:
        name = joined_name(index[merged], say)
    if name in index.delete(merged).tolist():
        raise DataError("error.name_taken", name=name)
    labels[merged[0]] = name
    kept = np.delete(np.arange(len(index)), merged[1:])
    return kept, pd.Index([labels[line] for line in kept]).set_names(index.names)


def _with_merged_design(frame: pd.DataFrame, table: Table, merged: Ints, axis: int) -> pd.DataFrame:
    """`frame` is `table` with its `merged` lines added up, and so must their squared weights be."""
    frame.attrs = table.attrs
    if not is_weighted(table):
        return frame
    numeric = table.columns_of("numeric")
    squares = np.full(table.shape, np.nan)
    squares[:, [table.position(column) for column in numeric]] = cell_squares(table, numeric)
    lines = squares.swapaxes(0, axis)
    lines[merged[0]] = lines[merged].sum(axis=0)
    return with_design(frame, np.delete(squares, merged[1:], axis))


def _count_columns(table: Table) -> set[Label]:
    """The numbers that can be added up: keys, dates and years cannot."""
    named = {column for column, purpose in purposes(table).items() if purpose != "weights"}
    named |= set(table.dense_numbers if table.is_sparse else ())
    return set(table.columns_of("numeric")) - named - set(year_columns(table, True))


@public
def merge_rows(
    data: Data, rows: Labels, name: Label = None, *, measurements: Labels = (), language: str = "en"
) -> pd.DataFrame:
    """Add up rows of a table of counts.

    Text, keys, years and `measurements` are not added up: they are kept where the rows agree.
    """
    table = Table.of(data)
    merged = table.find_rows(rows)
    kept, index = _merged_index(table.index, merged, name, Speaker(language))
    counted = _count_columns(table) - set(table.find_columns(measurements))
    added = [column for column in table.columns if column in counted]
    others = [column for column in table.columns if column not in counted]
    sums = table.take(merged).numbers(added).sum(axis=0) if added else np.empty(0)
    parts: list[tuple[list[Label], Any]] = [(added, table.with_row(added, int(merged[0]), sums))]
    for column in others:
        values = table[column].reset_index(drop=True)
        agree = values.iloc[merged].nunique(dropna=False) == 1
        parts.append(([column], values.where(agree | (values.index != merged[0]))))
    frame = table.assembled(parts).iloc[kept].set_axis(index)
    return _with_merged_design(frame, table, merged, axis=0)


@public
def merge_columns(
    data: Data, columns: Labels, name: Label = None, *, language: str = "en"
) -> pd.DataFrame:
    """Add up columns of a table of counts."""
    table = Table.of(data)
    names, counted = table.find_columns(columns), _count_columns(table)
    if others := [column for column in names if column not in counted]:
        raise DataError("recode.not_counts", columns=others)
    merged = np.sort([table.position(column) for column in names])
    kept, index = _merged_index(table.header, merged, name, Speaker(language))
    frame = table.frame.take(kept, axis=1).set_axis(index, axis=1)
    sums = table.numbers(names).sum(axis=1)
    frame.isetitem(int(merged[0]), table.stored_as(table.columns[merged[0]], sums))
    return _with_merged_design(frame, table, merged, axis=1)
