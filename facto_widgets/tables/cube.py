"""Counts by three variables, from long-form counts, records or a mapping of tables."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from facto_widgets.engine.arrays import Floats, ReadOnlyArrays
from facto_widgets.tables.checks import find_level
from facto_widgets.tables.crossing import Weights, codes_with_gaps, count_cells, crossed_amounts
from facto_widgets.tables.design import (
    cell_squares,
    find_obstacle,
    is_weighted,
    with_design,
    with_obstacle,
)
from facto_widgets.tables.labels import Label, Labels, as_list, flat_index
from facto_widgets.tables.table import Table
from facto_widgets.tables.totals import find_total_rows
from facto_widgets.text import DataError


@dataclass(frozen=True)
class Cube(ReadOnlyArrays):
    counts: Floats
    names: list[Label]
    levels: list[list[Label]]
    ordered: bool
    """Whether the layers have an order, as years do."""
    squares: Floats | None = None
    """Under survey weights, each cell's sum of squared weights."""
    totals: tuple[list[int], ...] = ([], [], [])
    """For each side, the levels that add up others."""
    obstacle: str | None = None
    """Why a table that was given cannot be tested."""
    own_names: list[Label] | None = None
    """Those that a mapping's variables had before they were renamed."""

    def index(self, side: int) -> "pd.Index[Any]":
        return flat_index(self.levels[side], name=self.names[side])

    def find(self, side: int, labels: Labels) -> list[int]:
        name, levels = self.names[side], self.levels[side]
        return sorted({find_level(name, levels, label) for label in as_list(labels)})

    def details(self, side: int) -> list[int]:
        """The levels that are no totals."""
        return [k for k in range(len(self.levels[side])) if k not in self.totals[side]]

    def layer_roles(self, active: Labels, supplementary: Labels) -> tuple[list[int], list[int]]:
        """The active and the supplementary layers. A total is active only if it is named so."""
        projected = self.find(2, supplementary)
        if active is None:
            projected = sorted({*projected, *self.totals[2]})
        chosen = self.details(2) if active is None else self.find(2, active)
        return [layer for layer in chosen if layer not in projected], projected

    def table(self, build: Callable[[Floats], pd.DataFrame]) -> pd.DataFrame:
        """The table that `build` adds up from the counts, with what its tests need to know."""
        frame = build(self.counts)
        if self.obstacle:
            return with_obstacle(frame, self.obstacle)
        return with_design(frame, None if self.squares is None else build(self.squares).to_numpy())


def read_cube(
    data: Any, rows: Label, columns: Label, layers: Label, counts: Weights, weights: Weights = None
) -> Cube:
    names = [rows, columns, layers]
    if isinstance(data, Mapping):
        if weights is not None or counts is not None:
            raise DataError("inference.tables_need_no_weights")
        return _with_roles(_stack(data), names)
    if None in names or len(variables := data.find_columns(names)) < 3:
        raise DataError("error.three_variables")
    amounts = crossed_amounts(data, variables, weights, counts)
    cells = count_cells(data, variables, amounts)
    squares = None if weights is None else count_cells(data, variables, amounts**2)
    levels = [codes_with_gaps(data, name)[1] for name in names]
    ordered = data.answers(layers).ordered or _is_sequence(levels[2])
    cube = Cube(cells, names, levels, ordered, squares)
    return cube if counts is None else _with_totals(cube)  # no record is a total


def _with_totals(cube: Cube) -> Cube:
    totals = []
    for side in range(3):
        lines = np.moveaxis(cube.counts, side, 0).reshape(len(cube.levels[side]), -1)
        table = Table(pd.DataFrame(lines, cube.index(side)))
        totals.append(find_total_rows(table, table.columns).tolist())
    cube = replace(cube, totals=tuple(totals))
    layers = [cube.levels[2][layer] for layer in cube.details(2)]
    return replace(cube, ordered=cube.ordered or _is_sequence(layers))


def _is_sequence(levels: list[Label]) -> bool:
    return all(
        isinstance(level, int | float | pd.Timestamp | pd.Period) or str(level).isdigit()
        for level in levels
    )


def _stack(tables: Mapping[Label, Table]) -> Cube:
    if not tables:
        raise DataError("error.needs_mapping")
    first = next(iter(tables.values())).frame
    columns, layers, squares, filled = first.columns.tolist(), [], [], []
    for name, table in tables.items():
        frame = table.frame
        for own, wanted in ((frame.index, first.index), (frame.columns, first.columns)):
            odd = own.symmetric_difference(wanted, sort=False).append(own[own.duplicated()])
            if len(odd):
                raise DataError("error.labels_differ", table=name, labels=odd.tolist())
        order = frame.index.get_indexer(first.index)
        cells = table.numbers(columns)[order]
        if (cells < 0).any():
            row, column = np.argwhere(cells < 0)[0]
            raise DataError(
                "error.negative_count", row=first.index[row], column=first.columns[column]
            )
        layers.append(np.nan_to_num(cells))
        filled.append(Table(frame.iloc[order].fillna(0)))
        squares.append(cell_squares(filled[-1], columns))
    names = [first.index.name or "row", first.columns.name or "column", "layer"]
    levels = [first.index.tolist(), first.columns.tolist(), list(tables)]
    weighted = any(map(is_weighted, tables.values()))
    weighted_squares = np.stack(squares, axis=2) if weighted else None
    cube = _with_totals(Cube(np.stack(layers, axis=2), names, levels, False, weighted_squares))
    rows, counted = np.isin(range(len(first)), cube.details(0)), first.columns[cube.details(1)]
    obstacles = (find_obstacle(filled[layer], rows, list(counted)) for layer in cube.details(2))
    return replace(cube, obstacle=next(filter(None, obstacles), None))


def _with_roles(cube: Cube, roles: list[Label]) -> Cube:
    """Give the variables these roles. A name that none of them bears renames the one in place."""
    names = [
        own if role is None or role in cube.names else role
        for own, role in zip(cube.names, roles, strict=True)
    ]
    spare = iter(name for name in names if name not in roles)
    wanted = [next(spare, None) if role is None else role for role in roles]
    if set(wanted) != set(names) or len(set(names)) < 3:
        raise DataError("error.three_variables")
    order = [names.index(name) for name in wanted]
    levels = [cube.levels[side] for side in order]
    return Cube(
        cube.counts.transpose(order),
        [names[side] for side in order],
        levels,
        _is_sequence([levels[2][layer] for layer in cube.details(order[2])]),
        None if cube.squares is None else cube.squares.transpose(order),
        tuple(cube.totals[side] for side in order),
        cube.obstacle,
        [cube.names[side] for side in order],
    )
