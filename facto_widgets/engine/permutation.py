"""A share of inertia, or an RV, as a function of how the rows of one side are ordered."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from facto_widgets.engine.arrays import Floats, Ints
from facto_widgets.engine.matrix import Matrix
from facto_widgets.engine.regression import Design, whitening

FEW_COLUMNS = 40
INDIVIDUALS_BY_CELL = 10


def _without(designs: tuple[Design, ...], values: Floats, weights: Floats) -> Floats:
    for design in designs:
        values = values - design.predict(design.coefficients(Matrix.of(values), weights)).dense()
    return values


@dataclass(frozen=True)
class Share:
    """Of a table's inertia that a design explains, once the design's rows are reordered."""

    table: Floats
    """With its column weights taken in."""
    design: Design
    weights: Floats
    weights_stay: bool
    """Whether they belong to the table, as the margin of counts does, or follow the design."""
    removed: tuple[Design, ...] = ()
    """Effects that were taken out of the table. A shuffled design must lose them too."""

    @cached_property
    def _basis(self) -> Floats:
        return self.design.basis(self.weights)

    def _partial(self, order: Ints) -> float:
        left = _without(self.removed, self._basis.take(order, axis=0), self.weights)
        products = (
            (left @ whitening(left, self.weights, scaled=False)).T * self.weights @ self.table
        )
        return float(np.vdot(products, products) / (self.weights @ self._squares))

    @cached_property
    def _squares(self) -> Floats:
        return np.asarray(np.einsum("ij,ij->i", self.table, self.table))

    @cached_property
    def _even(self) -> tuple[Floats, float] | None:
        """Under equal weights, the design stays orthonormal and the inertia what it is."""
        if self.weights.min() < self.weights.max() or self.design.rank(self.weights) > FEW_COLUMNS:
            return None
        return self.design.basis(self.weights) * self.weights[0], float(self._squares.mean())

    def __call__(self, orders: Ints) -> Floats:
        """One for each order. Several share a pass over the table."""
        if self.removed or not self._even:
            return np.array(list(map(self._partial if self.removed else self._weighted, orders)))
        bases = self._even[0].take(orders.T, axis=0).reshape(len(self.table), -1)
        squares: Floats = np.square(bases.T @ self.table).reshape(len(orders), -1).sum(axis=1)
        return squares / self._even[1]

    def _weighted(self, order: Ints) -> float:
        weights = self.weights if self.weights_stay else self.weights[order]
        mean = weights @ self.table
        fitted = self.design.take(order).fitted_squares(self.table, weights)
        return float((fitted - mean @ mean) / (weights @ self._squares - mean @ mean))


@dataclass(frozen=True)
class Rv:
    """Between two tables, once the second's rows are reordered. The weights stay with the first."""

    first: Floats
    second: Floats
    weights: Floats
    removed: tuple[Design, ...] = ()

    @cached_property
    def _weighted(self) -> Floats:
        return np.ascontiguousarray(self.first.T * self.weights)

    @cached_property
    def _norms(self) -> tuple[float, float | None]:
        """The second's changes with the order, unless the weights are equal."""
        is_even = self.weights.min() == self.weights.max() and not self.removed
        return self._norm(self.first), self._norm(self.second) if is_even else None

    def _norm(self, table: Floats) -> float:
        scaled = (table - self.weights @ table) * np.sqrt(self.weights)[:, None]
        return float(np.linalg.norm(scaled.T @ scaled))

    def __call__(self, orders: Ints) -> Floats:
        return np.array(list(map(self._under, orders)))

    def _under(self, order: Ints) -> float:
        second = _without(self.removed, self.second.take(order, axis=0), self.weights)
        products, (first_norm, second_norm) = self._weighted @ second, self._norms
        return float(np.vdot(products, products) / first_norm / (second_norm or self._norm(second)))


def are_few_cells(totals: Sequence[Ints]) -> bool:
    """Whether crossing these classes makes far fewer cells than they have individuals."""
    return INDIVIDUALS_BY_CELL * math.prod(map(len, totals)) <= int(totals[0].sum())


def dealt(totals: Sequence[Ints], random: np.random.Generator) -> Ints:
    """The crossed counts of variables that are shuffled apart, from the size of each class."""
    cells = totals[0]
    for sizes in totals[1:]:
        left, columns = cells.ravel().copy(), []
        for size in sizes:
            columns.append(random.multivariate_hypergeometric(left, size))
            left -= columns[-1]
        cells = np.transpose(columns).reshape(*cells.shape, -1)
    return cells
