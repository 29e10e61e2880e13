"""Why a point lies where it does: the terms of its transition formula."""

from typing import Any

import numpy as np
import pandas as pd

from facto_widgets.analysis.codings import Categories, Numbers
from facto_widgets.analysis.fit import Fit
from facto_widgets.analysis.result import Analysis, check_analysis
from facto_widgets.analysis.tree import Block
from facto_widgets.engine.arrays import Floats, Mask, ratio
from facto_widgets.tables.checks import checked
from facto_widgets.tables.table import Label, Table, flat_index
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
    fit = analysis.fit
    if of == "rows":
        rows = np.array([position])
        pairs = fit.block_projectors()
        return _by_variable([(b, b.matrix.take(rows).dense()[0] * v[:, s]) for b, v in pairs])
    if of == "groups":
        blocks = analysis.groups.members[position].node.weighted_blocks
        return _by_variable([(b, b.weights * fit.column_coordinates(b)[:, s] ** 2) for b in blocks])
    label = (
        analysis.categories.labels[position]
        if of == "categories"
        else analysis.cloud(of).index[position]
    )
    kind = {"categories": "categorical", "variables": "numeric", "columns": "counts"}[of]
    values, bearing = _coded_column(fit, kind, label), fit.sample.active
    pulls: Floats = fit.sample.weights * fit.factors[:, s]
    if of == "variables" and not _fills_gaps(fit, label):
        bearing = bearing & ~np.isnan(fit.sample.table.numbers([label])[:, 0])
        pulls = _pulls_among(fit, bearing, s)
    if of == "categories":
        # The −1 of y / p − 1 adds up to nothing against a centred factor.
        values = values + 1
        bearing = bearing & (values > 0.5)
    if of != "categories" or analysis.method == "mca":
        pulls = pulls / np.sqrt(fit.eigenvalues[s])
    return pd.Series((values * pulls)[bearing], fit.sample.index[bearing], name="term")


def _pulls_among(fit: Fit, rows: Mask, s: int) -> Floats:
    """Weights times the factor, once both are standardised again on these rows alone."""
    weights = fit.sample.weights * rows / fit.sample.weights[rows].sum()
    centred = fit.factors[:, s] - weights @ fit.factors[:, s]
    return np.asarray(weights * centred * np.sqrt(ratio(fit.eigenvalues[s], weights @ centred**2)))


def _fills_gaps(fit: Fit, label: Label) -> bool:
    coding = _block_of(fit, "numeric", label).coding
    return isinstance(coding, Numbers) and coding.fills_gaps


def _block_of(fit: Fit, kind: str, label: Label) -> Block:
    return next(b for b, _ in fit.blocks() if b.coding.kind == kind and label in b.coding.labels)


def _coded_column(fit: Fit, kind: str, label: Label) -> Floats:
    block = _block_of(fit, kind, label)
    unit = np.zeros((block.matrix.width, 1))
    unit[block.coding.labels.index(label)] = 1
    return (block.matrix @ unit)[:, 0]


def _by_variable(parts: list[tuple[Block, Floats]]) -> "pd.Series[float]":
    labels: list[Any] = []
    sums = []
    for block, values in parts:
        coding = block.coding
        if isinstance(coding, Categories):
            labels += coding.columns
            sums.append(np.add.reduceat(values, coding.starts))
        else:
            named = coding.kind != "distances" or not block.path
            labels += [label if named else (*block.path, label) for label in coding.labels]
            sums.append(values)
    return pd.Series(np.concatenate(sums), flat_index(labels), name="term")
