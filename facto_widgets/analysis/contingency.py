"""The tables behind a correspondence analysis, and the Burt table behind an MCA."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from facto_widgets.analysis.codings import Categories, Counts
from facto_widgets.analysis.solution import Solution
from facto_widgets.engine.arrays import Floats, Ints
from facto_widgets.engine.inference import Chi2, chi2_test
from facto_widgets.engine.matrix import Matrix
from facto_widgets.tables.design import cell_squares
from facto_widgets.tables.labels import Label
from facto_widgets.text import DataError


@dataclass(frozen=True, eq=False, repr=False)
class Contingency:
    """The active rows and columns of counts."""

    solution: Solution

    def _codings(self) -> list[Counts]:
        return [coding for _, coding in self.solution.active_blocks(Counts)]

    def _columns(self) -> list[Label]:
        return [column for coding in self._codings() for column in coding.columns]

    @property
    def observed(self) -> pd.DataFrame:
        sample, columns = self.solution.sample, self._columns()
        counts = sample.table.numbers(columns)[sample.active]
        frame = pd.DataFrame(
            counts, sample.index[sample.active], sample.table.column_index(columns)
        )
        frame.attrs = sample.table.attrs
        return frame

    @property
    def expected(self) -> pd.DataFrame:
        """The counts under independence, or under the model."""
        sample, observed = self.solution.sample, self.observed
        counts = np.hstack([coding.expected(sample) * coding.totals for coding in self._codings()])
        return pd.DataFrame(counts[sample.active], observed.index, observed.columns)

    @property
    def row_profiles(self) -> pd.DataFrame:
        observed = self.observed
        return observed.div(observed.sum(axis=1).tolist(), axis=0)

    @property
    def column_profiles(self) -> pd.DataFrame:
        observed = self.observed
        return observed / observed.sum()

    @property
    def _independent(self) -> Floats:
        counts = self.observed.to_numpy()
        return np.asarray(np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum())

    @property
    def departures(self) -> pd.DataFrame:
        """(observed − expected) over the count under independence: the table that CA decomposes."""
        return self.observed.sub(self.expected.to_numpy()).div(self._independent)

    @property
    def chi2(self) -> Chi2:
        """The test of independence. It raises `DataError` unless the cells count individuals."""
        self.solution.sample.check_testable()
        return self._test([np.arange(len(self._columns()))])

    @property
    def departure_chi2(self) -> Chi2 | None:
        """The test of `expected`, where that is independence within sets of columns.

        Such are MFA's tables and the within analysis. Other models have unknown degrees of freedom.
        """
        if self.solution.sample.redrawing_obstacle:
            return None
        counts, expected = self.observed.to_numpy(), self.expected.to_numpy()
        if np.isnan(counts).any():  # a supplementary group keeps its gaps
            return None
        # The columns of a set share one expected profile, and so one mark.
        marks = np.cos(np.arange(len(counts))) @ expected / expected.sum(axis=0)
        order = np.argsort(marks)
        sets = np.split(order, np.flatnonzero(np.diff(marks[order]) > 1e-12) + 1)
        margins = ((counts[:, x].sum(axis=1), expected[:, x].sum(axis=1)) for x in sets)
        if not all(np.allclose(*pair, atol=1e-12 * counts.max()) for pair in margins):
            return None
        return self._test(sets)

    def _test(self, sets: Sequence[Ints]) -> Chi2:
        sample, counts = self.solution.sample, self.observed.to_numpy()
        squares = cell_squares(sample.table, self._columns())[sample.active]
        return chi2_test((counts[:, columns], squares[:, columns]) for columns in sets)


def burt_table(solution: Solution, index: Any) -> pd.DataFrame:
    if not (blocks := solution.active_blocks(Categories)):
        raise DataError("error.needs_categories")
    sample = solution.sample
    matrix = Matrix.side_by_side(
        coding.encode(sample) if sample.derived else block.matrix for block, coding in blocks
    )
    shares = np.concatenate([coding.shares for _, coding in blocks])
    means = matrix.means(sample.weights)
    joint = (matrix.covariances(matrix, sample.weights) + means + means[:, None] + 1) * np.outer(
        shares, shares
    )
    shares = shares * (1 + means)
    labels = pd.MultiIndex.from_tuples(
        [label for _, coding in blocks for label in coding.labels], names=index.names
    )
    # An imputed answer is shared between categories, but is not two of them at once.
    joint = np.where(labels.codes[0] == labels.codes[0][:, None], np.diag(shares), joint)
    return pd.DataFrame(np.abs(np.round(joint * solution.sample.size, 9)), labels, labels)
