"""Two variables at a time, on the active rows that have both."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from facto_widgets.analysis.caching import once
from facto_widgets.analysis.result import Analysis
from facto_widgets.engine.arrays import Floats, Ints
from facto_widgets.engine.inference import Chi2, chi2_test
from facto_widgets.tables.labels import Label


@dataclass(frozen=True, eq=False)
class Variable:
    name: Label
    values: Floats
    """Numbers, or the codes of the levels. A gap is NaN."""
    levels: list[Label] | None

    @classmethod
    def of(cls, analysis: Analysis, name: Label) -> "Variable":
        table = analysis.sample.table
        if name in analysis.variables.index:
            return cls(name, table.raw_numbers(name), None)
        answers = table.answers(name)
        return cls(name, np.where(answers.codes < 0, np.nan, answers.codes), answers.levels)

    @cached_property
    def is_known(self) -> np.ndarray:
        return ~np.isnan(self.values)

    @cached_property
    def codes(self) -> Ints:
        return np.nan_to_num(self.values).astype(np.intp)


@once
def paired_variables(analysis: Analysis) -> list[Label]:
    names = dict.fromkeys(analysis.links.index.tolist())
    return [name for name in names if name in analysis.sample.table]


def crossed(first: Variable, second: Variable, amounts: Floats) -> Floats:
    """The sum of the amounts in each cell of two categorical variables."""
    shape = len(first.levels or ()), len(second.levels or ())
    known = amounts * (first.is_known & second.is_known)
    sums = np.bincount(first.codes * shape[1] + second.codes, known, shape[0] * shape[1])
    return np.asarray(sums, float).reshape(shape)


def link(first: Variable, second: Variable, weights: Floats) -> float:
    """r between numbers, η with one categorical variable, and Cramér's V between two."""
    if first.levels and second.levels:
        cells = crossed(first, second, weights)
        cells = cells[cells.any(axis=1)][:, cells.any(axis=0)]
        if min(cells.shape) < 2:
            return np.nan
        phi2 = (cells**2 / np.outer(cells.sum(axis=1), cells.sum(axis=0))).sum() - 1
        return float(np.sqrt(max(phi2, 0) / (min(cells.shape) - 1)))
    if first.levels:
        first, second = second, first
    rows = first.is_known & second.is_known & (weights > 0)
    x, y, weights = first.values[rows], second.values[rows], weights[rows]
    if not len(x) or not np.ptp(x) or not np.ptp(y):
        return np.nan
    x = x - np.average(x, weights=weights)
    if second.levels:
        sums, masses = (np.bincount(second.codes[rows], each) for each in (weights * x, weights))
        return float(np.sqrt((sums[masses > 0] ** 2 / masses[masses > 0]).sum() / (weights @ x**2)))
    y = y - np.average(y, weights=weights)
    return float(weights @ (x * y) / np.sqrt((weights @ x**2) * (weights @ y**2)))


def link_matrix(analysis: Analysis, names: list[Label]) -> Floats:
    variables, links = [Variable.of(analysis, name) for name in names], np.eye(len(names))
    for (j, first), (k, second) in combinations(enumerate(variables), 2):
        links[j, k] = links[k, j] = link(first, second, analysis.sample.weights)
    return links


def independence(analysis: Analysis, first: Variable, second: Variable) -> Chi2 | None:
    """The χ² of two categorical variables, if the table can be tested."""
    sample = analysis.sample
    cells, squares = (crossed(first, second, x) for x in (sample.weights, sample.squares))
    held = np.ix_(cells.any(axis=1), cells.any(axis=0))
    if not sample.testable or min(cells[held].shape) < 2:
        return None
    return chi2_test([(cells[held], squares[held])])
