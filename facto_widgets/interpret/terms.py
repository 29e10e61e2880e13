"""Why a point lies where it does: the terms of its transition formula."""

from typing import Any

import numpy as np
import pandas as pd

from facto_widgets.analysis.codings import Categories
from facto_widgets.analysis.nodes import Block
from facto_widgets.analysis.points import CodedColumns
from facto_widgets.analysis.result import Analysis, check_analysis
from facto_widgets.analysis.solution import Solution
from facto_widgets.engine.arrays import Floats, Mask, ratio
from facto_widgets.tables.checks import checked
from facto_widgets.tables.labels import Label, flat_index
from facto_widgets.tables.table import Table
from facto_widgets.text import check_choice

EXPLAINED = ("rows", "columns", "variables", "categories", "groups")


@checked
def explain(
    analysis: Analysis, point: Label, axis: int = 1, of: str = "rows"
) -> "pd.Series[float]":
    """Terms that add up to a point's coordinate.

    A row has one for each active variable, a group one for each of its variables, and a column,
    variable or category one for each active row that bears on it.

    >>> import facto_widgets as fw
    >>> pca = fw.pca(fw.datasets.temperatures().iloc[:, :12])
    >>> float(fw.explain(pca, "Nice").sum().round(3))
    6.007
    """
    check_analysis(analysis)
    check_choice("of", of, EXPLAINED)
    position = Table(pd.DataFrame(index=analysis.cloud(of).index)).find_rows([point])[0]
    return terms(analysis, of, int(position), analysis.check_axis(axis) - 1)


def terms(analysis: Analysis, of: str, position: int, s: int) -> "pd.Series[float]":
    solution = analysis.solution
    if of == "rows":
        rows = np.array([position])
        pairs = solution.observed.block_projectors()
        return _by_variable([(b, b.matrix.take(rows).dense()[0] * v[:, s]) for b, v in pairs])
    if of == "groups":
        blocks = analysis.groups.members[position].node.weighted_blocks
        return _by_variable(
            [(b, b.weights * solution.column_coordinates(b)[:, s] ** 2) for b in blocks]
        )
    label = (
        analysis.categories.labels[position]
        if of == "categories"
        else analysis.cloud(of).index[position]
    )
    kind = {"categories": "categorical", "variables": "numeric", "columns": "counts"}[of]
    values, bearing = _coded_column(solution, kind, label), solution.sample.active
    pulls: Floats = solution.sample.weights * solution.factors[:, s]
    if of == "variables" and _block_of(solution, kind, label).matrix.has_gaps:
        bearing = bearing & ~np.isnan(solution.sample.table.numbers([label])[:, 0])
        pulls = _pulls_among(solution, bearing, s)
    if of == "categories":
        cloud = analysis.categories
        # The −1 of y / p − 1 adds up to nothing against a centred factor.
        values = values + 1
        if solution.sample.derived and not (solution.dilates and cloud.is_active[position]):
            members = CodedColumns.of(solution, Categories).members
            ((block, _),), place = members.blocks, members.kept[members.labels.index(label)]
            is_held = place < block.matrix.width
            picked = 1.0 * (np.arange(block.matrix.width) == place)
            values = is_held + (block.matrix @ picked[:, None])[:, 0]
            factors = (solution if solution.dilates else solution.observed).factors
            pulls = solution.sample.weights * factors[:, s]
        bearing = bearing & (np.abs(values) > 1e-9)
    if of != "categories" or solution.dilates:
        pulls = pulls / np.sqrt(solution.eigenvalues[s])
    return pd.Series((values * pulls)[bearing], solution.sample.index[bearing], name="term")


def _pulls_among(solution: Solution, rows: Mask, s: int) -> Floats:
    """Weights times the factor, once both are standardised again on these rows alone."""
    weights = solution.sample.weights * rows / solution.sample.weights[rows].sum()
    centred = solution.factors[:, s] - weights @ solution.factors[:, s]
    return np.asarray(
        weights * centred * np.sqrt(ratio(solution.eigenvalues[s], weights @ centred**2))
    )


def _block_of(solution: Solution, kind: str, label: Label) -> Block:
    return next(
        b for b, _ in solution.blocks() if b.coding.kind == kind and label in b.coding.labels
    )


def _coded_column(solution: Solution, kind: str, label: Label) -> Floats:
    block = _block_of(solution, kind, label)
    unit = np.zeros((block.matrix.width, 1))
    unit[block.coding.labels.index(label)] = 1
    return (block.matrix @ unit)[:, 0]


def _by_variable(parts: list[tuple[Block, Floats]]) -> "pd.Series[float]":
    labels: list[Any] = []
    sums = []
    for block, values in parts:
        coding = block.coding
        named = coding.kind != "distances" or not block.path
        labels += [name if named else (*block.path, name) for name in coding.names]
        sums.append(np.add.reduceat(values, coding.starts))
    return pd.Series(np.concatenate(sums), flat_index(labels), name="term")
