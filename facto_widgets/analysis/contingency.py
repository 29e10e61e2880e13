"""The tables behind a correspondence analysis, and the Burt table behind an MCA."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from facto_widgets.analysis.codings import Categories, Counts
from facto_widgets.analysis.fit import Fit
from facto_widgets.engine.arrays import Floats, Ints
from facto_widgets.engine.inference import Chi2, chi2_test
from facto_widgets.engine.matrix import Matrix
from facto_widgets.tables.design import cell_squares
from facto_widgets.tables.table import Label
from facto_widgets.text import DataError


@dataclass(frozen=True, eq=False, repr=False)
class Contingency:
    """The active rows and columns of counts."""

    fit: Fit

    def _codings(self) -> list[Counts]:
        return [block.coding for block in self.fit.root.blocks if isinstance(block.coding, Counts)]

    def _columns(self) -> list[Label]:
        return [column for coding in self._codings() for column in coding.columns]

    @property
    def observed(self) -> pd.DataFrame:
        sample, columns = self.fit.sample, self._columns()
        counts = sample.table.numbers(columns)[sample.active]
        frame = pd.DataFrame(
            counts, sample.index[sample.active], sample.table.column_index(columns)
        )
        frame.attrs = sample.table.frame.attrs
        return frame

    @property
    def expected(self) -> pd.DataFrame:
        """The counts under independence, or under the model."""
        sample, observed = self.fit.sample, self.observed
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
        self.fit.sample.check_testable()
        return self._test([np.arange(len(self._columns()))])

    @property
    def departure_chi2(self) -> Chi2 | None:
        """The test of `expected`, where that is independence within sets of columns.

        Such are MFA's tables and the within analysis. Other models have unknown degrees of freedom.
        """
        if not self.fit.sample.testable:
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
        sample, counts = self.fit.sample, self.observed.to_numpy()
        squares = cell_squares(sample.table, self._columns())[sample.active]
        return chi2_test((counts[:, columns], squares[:, columns]) for columns in sets)


def burt_table(fit: Fit, index: "pd.Index") -> pd.DataFrame:
    """`index` starts with the categories of the active variables."""
    blocks = [block for block in fit.root.blocks if isinstance(block.coding, Categories)]
    if not blocks:
        raise DataError("error.needs_categories")
    matrix = Matrix.side_by_side(block.matrix for block in blocks)
    shares = np.concatenate([b.coding.shares for b in blocks if isinstance(b.coding, Categories)])
    joint = (matrix.covariances(matrix, fit.sample.weights) + 1) * np.outer(shares, shares)
    labels = index[: len(shares)]
    return pd.DataFrame(np.abs(np.round(joint * fit.sample.size, 9)), labels, labels)
