"""Weighted least squares of a coded table on classes, or on any predictors."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from facto_widgets.engine.arrays import Floats, Ints, class_masses, ratio
from facto_widgets.engine.matrix import Dense, Lookup, Matrix

COLLINEAR = 1e-13
"""A direction with less than this share of the first one's variance repeats the others."""


@dataclass(frozen=True)
class Classes:
    """The fit is each class's mean. A class of no weight is at the centre."""

    codes: Ints
    count: int

    def take(self, rows: Ints) -> "Classes":
        return Classes(self.codes[rows], self.count)

    def rank(self, weights: Floats) -> int:
        return int(np.count_nonzero(class_masses(self.codes, weights))) - 1

    def coefficients(self, table: Matrix, weights: Floats) -> Floats:
        masses = class_masses(self.codes, weights, self.count)
        return ratio(table.class_sums(self.codes, self.count, weights), masses[:, None])

    def predict(self, coefficients: Floats) -> Matrix:
        rank = min(int(coefficients.any(axis=1).sum()) - 1, coefficients.shape[1])
        return Matrix((Lookup(coefficients, self.codes, rank),))

    def basis(self, weights: Floats) -> Floats:
        """Centred and orthonormal columns that span it."""
        indicators = np.eye(self.count)[self.codes]
        indicators -= weights @ indicators
        return np.asarray(indicators @ whitening(indicators, weights))

    def fitted_squares(self, table: Floats, weights: Floats) -> float:
        """The weighted sum of squares of the fit, which is not written out."""
        from scipy.sparse import csc_array

        size = len(weights)
        members: Any = csc_array((weights, self.codes, np.arange(size + 1)), (self.count, size))
        sums = members @ table
        return float(ratio(1, class_masses(self.codes, weights, self.count)) @ (sums**2).sum(1))


@dataclass(frozen=True)
class Predictors:
    values: Floats
    """A column of ones, then columns that `whitening` has made orthonormal."""

    @classmethod
    def of(cls, centred: Floats, whitening: Floats) -> "Predictors":
        return cls(np.column_stack([np.ones(len(centred)), centred @ whitening]))

    def take(self, rows: Ints) -> "Predictors":
        return Predictors(self.values.take(rows, axis=0))

    def rank(self, weights: Floats) -> int:
        return int(self.values.shape[1]) - 1

    def coefficients(self, table: Matrix, weights: Floats) -> Floats:
        products = Matrix.of(self.values).covariances(table, weights)
        return np.asarray(np.linalg.pinv((self.values.T * weights) @ self.values, 1e-10) @ products)

    def predict(self, coefficients: Floats) -> Matrix:
        ties = max(coefficients.shape[1] - len(coefficients) + 1, 0)
        return Matrix((Dense(self.values @ coefficients, ties),))

    def basis(self, weights: Floats) -> Floats:
        return self.values[:, 1:]

    def fitted_squares(self, table: Floats, weights: Floats) -> float:
        weighted = self.values.T * weights
        products = weighted @ table
        return float(np.vdot(products, np.linalg.solve(weighted @ self.values, products)))


Design: TypeAlias = Classes | Predictors


def whitening(centred: Floats, weights: Floats, scaled: bool = True) -> Floats:
    """What makes these columns orthonormal, with one column for each independent direction."""
    found = np.diag(
        ratio(1, np.sqrt(weights @ centred**2)) if scaled else np.ones(centred.shape[1])
    )
    for _ in range(2):  # the second pass mends what nearly collinear columns blur
        columns = centred @ found
        variances, vectors = np.linalg.eigh((columns.T * weights) @ columns)
        kept = variances > COLLINEAR * variances.max(initial=0)
        found = found @ vectors[:, kept] / np.sqrt(variances[kept])
    return found
