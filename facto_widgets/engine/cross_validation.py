"""How many axes predict hidden cells best."""

from dataclasses import replace

import numpy as np

from facto_widgets.engine.arrays import Floats, Ints, Mask, ratio
from facto_widgets.engine.imputation import Gapped

MOST_AXES = 10
MOST_CELLS = 60_000
FEWEST_ROWS = 300
"""A larger table is judged on some of its rows."""
HIDDEN, ENOUGH_HIDDEN, MOST_FOLDS = 0.15, 200, 4
TOLERANCE = 2e-2
EVIDENCE = 0.5
"""More axes must lower the error by this many of its standard errors."""
WORTHWHILE = 0.005
"""And by this share of the error that means make, or exact relations would draw in every axis."""
PATIENCE = 2


def best_axes(gapped: Gapped, seed: int) -> int:
    if not gapped.most_axes:
        return 0
    random = np.random.default_rng(seed)
    gapped, order = _in_own_order(gapped, random)
    folds = [_Fold(gapped, hidden) for hidden in _hidden_cells(gapped, order, random)]
    best, least = 0, np.concatenate([[], *(fold.errors(0) for fold in folds)])
    floor = WORTHWHILE * least.sum() / max(len(least), 1)
    for count in range(1, min(gapped.most_axes, MOST_AXES) + 1):
        errors = np.concatenate([[], *(fold.errors(count) for fold in folds)])
        if not len(errors) or np.isnan(errors).any():
            break
        gains = least - errors
        if gains.mean() > max(EVIDENCE * gains.std() / np.sqrt(len(gains)), floor):
            best, least = count, errors
        elif count - best >= PATIENCE:
            break
    return best


def _in_own_order(gapped: Gapped, random: np.random.Generator) -> tuple[Gapped, Ints]:
    """Rows sorted by their values, and a rank for each variable: the table's order has no say."""
    squares = np.square(np.nan_to_num(gapped.table))
    squares *= ratio(1, gapped.row_weights @ squares)
    rows = np.argsort(np.round(np.sqrt(squares + 1).sum(axis=1), 9), kind="stable")
    marks = np.add.reduceat(np.cos(np.arange(len(rows))) @ squares[rows], gapped.weighting.starts)
    count = max(MOST_CELLS // len(marks), FEWEST_ROWS)
    if len(rows) > count:
        rows = rows[np.sort(random.choice(len(rows), count, replace=False))]
    weights = gapped.row_weights[rows]
    size = gapped.size * len(rows) / len(gapped.table)
    some = Gapped(gapped.table[rows], weights / weights.sum(), size, gapped.weighting)
    return some, np.argsort(np.argsort(marks, kind="stable"))


def _hidden_cells(gapped: Gapped, order: Ints, random: np.random.Generator) -> list[Mask]:
    """For each fold, by row and variable. No two folds hide the same cell."""
    present = ~gapped.gaps[:, gapped.weighting.starts]
    lots = random.random(present.shape)[:, order] // HIDDEN
    count = min(int(ENOUGH_HIDDEN / (HIDDEN * present.sum())) + 1, MOST_FOLDS)
    folds = (present & (lots == fold) for fold in range(count))
    # A variable must keep enough cells to vary.
    return [hidden & ((present & ~hidden).sum(axis=0) > 2) for hidden in folds]


class _Fold:
    def __init__(self, whole: Gapped, hidden: Mask) -> None:
        self.whole, self.hidden = whole, hidden
        self.cells = hidden[:, whole.weighting.variable_of(whole.table.shape[1])]
        self.gapped = replace(whole, table=np.where(self.cells, np.nan, whole.table))
        self.values: Floats | None = None
        self.weights: Floats | None = None

    def errors(self, n_axes: int) -> Floats:
        """For each hidden cell, or NaN. Each number of axes starts where the last one ended."""
        if (found := self.gapped.solve(n_axes, self.values, TOLERANCE)) is None:
            return np.full(self.hidden.sum(), np.nan)
        model, self.values = found
        self.weights = model.weights if self.weights is None else self.weights
        guesses = np.zeros(self.cells.shape)
        guesses[self.gapped.gaps] = self.values
        squares = np.where(self.cells, guesses - self.whole.table, 0) ** 2 * self.weights
        by_variable = np.add.reduceat(squares, self.whole.weighting.starts, axis=1)
        return np.asarray((by_variable * self.whole.row_weights[:, None])[self.hidden])
