"""Which rows and axes of one analysis carry on in the next."""

from collections.abc import Iterable, Sequence

import numpy as np

from facto_widgets.analysis.result import Analysis
from facto_widgets.engine.arrays import Floats, Ints, correlations
from facto_widgets.tables.calls import Call
from facto_widgets.tables.table import Table

COMPARED_ROWS = 4_000
STEADIED_AXES = 4
SAME_AXIS = 0.71
ROW_STEPS = ("keep_rows", "label_rows", "merge_rows")


def origins(before: Table, step: Call) -> Ints:
    """Where each row of the new table was in the old one."""
    rows = np.arange(len(before))
    if step.name == "add_row":  # it takes any weight, since it is supplementary
        return np.append(rows, 0)
    if step.name == "merge_rows":
        return np.delete(rows, before.find_rows(step.arguments[0])[1:])
    return before.find_rows(step.arguments[0]) if step.name == "keep_rows" else rows


def match_table_rows(before: Analysis, after: Analysis) -> Ints:
    """Where each row of the first analysis's table lies in the second's, or −1."""
    old, new = before.table.index, after.table.index
    if old is new or old.equals(new):
        return np.arange(len(old))
    places, steps = np.full(len(old), -1), after.recipe.steps
    if steps and steps[:-1] == before.recipe.steps and steps[-1].name in ROW_STEPS:
        places[origins(before.table, steps[-1])] = np.arange(len(new))
    elif new.is_unique:
        places = new.to_flat_index().get_indexer(old.to_flat_index())
    return places


def match_rows(before: Analysis, after: Analysis) -> Ints:
    """The same for their clouds of rows."""
    places = np.full(len(after.table) + 1, -1)
    places[after.sample.positions] = np.arange(len(after.sample.positions))
    return places[match_table_rows(before, after)[before.sample.positions]]


def axis_correlations(before: Analysis, after: Analysis, rows: Ints) -> Floats:
    """Between the old axes and the new ones, on the rows that both have."""
    some = np.arange(0, len(rows), len(rows) // COMPARED_ROWS + 1)
    some = some[rows[some] >= 0]
    weights = after.sample.weights[rows[some]]
    if np.count_nonzero(weights) < 2:
        return np.zeros((before.n_axes, after.n_axes))
    old, new = before.factors_of(some), after.factors_of(rows[some])
    return correlations(old, new, weights / weights.sum())


def match_axes(links: Floats) -> dict[int, int]:
    """The new axis that carries on each old one. A close match beats keeping the same rank.

    Later axes that match nothing are left alone.
    """
    # Once rows have left, the old axes are correlated, so several may resemble one new axis.
    strong = np.argwhere(np.abs(links) > SAME_AXIS).tolist()
    strong.sort(key=lambda pair: -abs(links[pair[0], pair[1]]))
    same_rank = [(axis, axis) for axis in range(min(*links.shape, STEADIED_AXES))]
    return one_to_one([*strong, *same_rank])


def one_to_one(pairs: Iterable[Sequence[int]]) -> dict[int, int]:
    """Each pair in turn, unless one of its two sides is already matched."""
    matched: dict[int, int] = {}
    for left, right in pairs:
        if left not in matched and right not in matched.values():
            matched[left] = right
    return matched
