"""Some of the rows, at the distances that the whole cloud gave them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from facto_widgets.analysis.derived.derivation import (
    derivation,
    derived_from,
    table_inertia,
    transformed,
)
from facto_widgets.analysis.origin import Origin
from facto_widgets.analysis.result import Analysis
from facto_widgets.analysis.sample import Sample
from facto_widgets.engine.arrays import Floats, Ints
from facto_widgets.engine.matrix import Matrix
from facto_widgets.tables.checks import find_level
from facto_widgets.tables.crossing import codes_with_gaps
from facto_widgets.tables.labels import Labels, as_list
from facto_widgets.text import Message

ROUNDING = 1e-13


@dataclass(frozen=True)
class Centred:
    means: Floats

    @classmethod
    def learn(cls, matrix: Matrix, weights: Floats) -> "Centred":
        means, first = matrix.means(weights), matrix.take(np.flatnonzero(weights)[:1]).dense()[0]
        # A column that no longer varies must be 0, and not rounding error.
        return cls(np.where(np.abs(means - first) <= ROUNDING * np.abs(first), first, means))

    def __call__(self, matrix: Matrix, sample: Sample) -> Matrix:
        return matrix.less(self.means)


def _title(rows: Any) -> Message:
    if not isinstance(rows, Mapping):
        return Message("derived.some_rows")
    return Message("derived.inside", categories=categories_of(rows))


def categories_of(rows: Mapping[Any, Any]) -> list[tuple[Any, Any]]:
    return [(variable, x) for variable, levels in rows.items() for x in _levels(levels)]


def _levels(given: Any) -> list[Any]:
    return [given] if isinstance(given, tuple) else as_list(given)


def _find(analysis: Analysis, rows: Any) -> Ints:
    """Positions in the cloud of rows."""
    table, sample = analysis.table, analysis.sample
    if not isinstance(rows, Mapping):
        if hasattr(rows, "iloc") and not table.index.isin(rows.index).all():
            return sample.table.find_rows(rows)  # a mask made from the analysis's own rows
        return np.flatnonzero(np.isin(sample.positions, table.find_rows(rows)))
    inside = np.ones(len(sample.positions), bool)
    for variable, wanted in rows.items():
        codes, levels = codes_with_gaps(sample.table, variable)
        inside &= np.isin(codes, [find_level(variable, levels, x) for x in _levels(wanted)])
    return np.flatnonzero(inside)


@derivation(title=_title)
def subcloud(analysis: Analysis, rows: Any) -> Analysis:
    """The axes of some rows, whose distances remain those of the whole cloud.

    `rows` is a mask, labels, or a mapping from variables to their categories.

    >>> import facto_widgets as fw
    >>> len(fw.mca(fw.datasets.tea()).subcloud({"sex": "F"}).rows)
    178
    """
    return _of_rows(analysis, _find(analysis, rows))


@derivation(title=lambda columns: Message("derived.known", columns=_levels(columns)))
def where_known(analysis: Analysis, columns: Labels) -> Analysis:
    """The subcloud without the active rows that lack a value in one of these columns."""
    sample, names = analysis.sample, analysis.sample.table.find_columns(columns)
    lacking = np.concatenate([np.empty(0, np.intp), *sample.table.gaps_in(names).values()])
    kept = np.setdiff1d(np.arange(len(sample.table)), lacking[sample.active[lacking]])
    return _of_rows(analysis, kept)


def _of_rows(analysis: Analysis, kept: Ints) -> Analysis:
    parent = analysis.solution
    weights = parent.sample.take(kept).weights
    solution = transformed(parent, lambda matrix: Centred.learn(matrix, weights), kept)
    mass = float(parent.sample.weights[kept].sum())
    share = mass * table_inertia(solution) / table_inertia(parent)
    count = int(np.count_nonzero(weights))
    question = Message("derived.subcloud", count=count, mass=100 * mass, share=100 * share)
    removed = tuple(design.take(kept) for design in analysis.removed)
    derived = derived_from(analysis, solution, Origin(analysis, question, share, removed=removed))
    return replace(derived, notes=tuple(solution.sample.retold(derived.notes)))
