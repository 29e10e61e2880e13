"""Lg: how much structure two analyses of the same rows share."""

from itertools import pairwise

import numpy as np

from facto_widgets.analysis.solution import Solution
from facto_widgets.engine.arrays import Floats, Mask, ratio, slabs
from facto_widgets.engine.matrix import Incomplete, Matrix

FEWEST_ROWS = 4
"""Two columns that are known together in fewer rows count as the other pairs do on average."""


def lg(first: Solution, second: Solution) -> float:
    """The sum of the squared covariances between their columns, with the columns' weights."""
    if (first.sample.filled or second.sample.filled) and not first.sample.derived:
        return _from_known_cells(first, second)
    x, y = first.space, second.space
    squares = x.table.covariances(y.table, x.row_weights) ** 2
    return float(x.column_weights @ squares @ y.column_weights)


def _from_known_cells(first: Solution, second: Solution) -> float:
    """Filled cells would make the two agree, and so would chance, on the fewer rows that are left.

    Each r² is taken on the rows that have both columns, and adjusted to the whole sample's size.
    """
    weights, size = first.sample.weights, first.sample.size
    (x, in_x, x_inertias), (y, in_y, y_inertias) = _known(first), _known(second)
    total = covered = 0.0
    for slab in slabs(x.shape[1], max(y.shape)):
        rows = size * (in_x[:, slab].T * weights) @ in_y
        known = _r2(x[:, slab], in_x[:, slab], y, in_y, weights)
        known = 1 - (1 - known) * ratio((rows - 1) * (size - 2), (rows - 2) * (size - 1))
        enough = rows > FEWEST_ROWS - 1e-9
        total += float(x_inertias[slab] @ (known * enough) @ y_inertias)
        covered += float(x_inertias[slab] @ enough @ y_inertias)
    share = covered / float(x_inertias.sum() * y_inertias.sum())
    return max(total, 0.0) / share if share >= 0.5 else np.nan


def _r2(x: Floats, in_x: Mask, y: Floats, in_y: Mask, weights: Floats) -> Floats:
    left, right = (Matrix((Incomplete(z * on, present=on),)) for z, on in ((x, in_x), (y, in_y)))
    variances = np.outer(left.variances(weights), right.variances(weights))
    return ratio(left.covariances(right, weights) ** 2, variances)


def _known(solution: Solution) -> tuple[Floats, Mask, Floats]:
    """The coded table, where it was known, and the inertia of each column."""
    triplet, sample, start = solution.triplet, solution.sample, 0
    present = np.ones((len(triplet.table), triplet.table.width), bool)
    for block in solution.root.blocks:
        coding = block.coding
        spans = pairwise([*(start + coding.starts), start := start + len(block.weights)])
        for name, span in zip(coding.names, spans, strict=True):
            if name in sample.table and (name in sample.filled or block.matrix.has_gaps):
                present[sample.table.gaps(name), slice(*span)] = False
    inertias = triplet.column_weights * triplet.table.variances(sample.weights)
    return triplet.table.dense(), present, inertias
