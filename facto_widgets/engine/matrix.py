"""A coded table, held as parts side by side.

Numbers are dense. Categories are a small table that each row looks up, so that their indicator
columns are never written out, and their products come from counting.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import cast

import numpy as np

from facto_widgets.engine.arrays import Floats, Ints, Mask, class_sums, ratio, slabs

Rows = Ints | slice
LARGEST_BUNDLE = 256
PRODUCT_LINES = 2048


@dataclass(frozen=True)
class Dense:
    values: Floats
    constraints: int = 0
    """How many linear relations are known to tie its columns."""

    def __len__(self) -> int:
        return len(self.values)

    @property
    def max_rank(self) -> int:
        return int(self.values.shape[1]) - self.constraints

    def spread(self, by_line: Floats) -> Floats:
        """From one result for each line of `values` to one for each row."""
        return by_line

    def gather(self, by_row: Floats) -> Floats:
        """The sums of `by_row` for each line of `values`."""
        return by_row

    def take(self, rows: Rows) -> "Dense":
        return Dense(self.values[rows], self.constraints)


@dataclass(frozen=True, kw_only=True)
class Incomplete(Dense):
    """Columns with gaps, which hold 0. Their variances and correlations use the rows present."""

    present: Mask

    def take(self, rows: Rows) -> "Incomplete":
        return Incomplete(self.values[rows], present=self.present[rows])


@dataclass(frozen=True)
class Lookup:
    """The columns ``values[codes]``."""

    values: Floats
    codes: Ints
    max_rank: int

    def __len__(self) -> int:
        return len(self.codes)

    def spread(self, by_line: Floats) -> Floats:
        return by_line.T.take(self.codes, axis=-1).T

    def gather(self, by_row: Floats) -> Floats:
        return class_sums(self.codes, len(self.values), by_row)

    def take(self, rows: Rows) -> "Lookup":
        return Lookup(self.values, self.codes[rows], self.max_rank)

    def pair_codes(self, other: "Lookup") -> Ints:
        codes = self.codes * len(other.values)
        codes += other.codes
        return codes

    def beside(self, other: "Lookup") -> "Lookup":
        left = np.repeat(self.values, len(other.values), axis=0)
        right = np.tile(other.values, (len(self.values), 1))
        rank = self.max_rank + other.max_rank
        return Lookup(np.hstack([left, right]), self.pair_codes(other), rank)


Part = Dense | Lookup


def bundled(parts: Iterable[Part]) -> list[Part]:
    """Join neighbours with few lines: three to a bundle makes nine times fewer pairs to count."""
    bundles: list[Part] = []
    for is_lookup, run in groupby(parts, lambda part: isinstance(part, Lookup)):
        if not is_lookup:
            dense = list(run)
            values = np.hstack([part.values for part in dense])
            bundles.append(Dense(values, values.shape[1] - sum(part.max_rank for part in dense)))
            continue
        first, *others = cast(Iterator[Lookup], run)
        room = min(LARGEST_BUNDLE, len(first) ** 0.5)
        for lookup in others:
            if len(first.values) * len(lookup.values) <= room:
                first = first.beside(lookup)
            else:
                bundles.append(first)
                first = lookup
        bundles.append(first)
    return bundles


@dataclass(frozen=True)
class Matrix:
    parts: tuple[Part, ...]

    @classmethod
    def of(cls, values: Floats) -> "Matrix":
        return cls((Dense(values),))

    @classmethod
    def side_by_side(cls, matrices: Iterable["Matrix"]) -> "Matrix":
        return cls(tuple(part for matrix in matrices for part in matrix.parts))

    def __len__(self) -> int:
        return len(self.parts[0])

    @cached_property
    def width(self) -> int:
        return sum(part.values.shape[1] for part in self.parts)

    @property
    def max_rank(self) -> int:
        return sum(part.max_rank for part in self.parts)

    @property
    def has_gaps(self) -> bool:
        return any(isinstance(part, Incomplete) for part in self.parts)

    def _spans(self) -> Iterator[tuple[Part, slice]]:
        start = 0
        for part in self.parts:
            yield part, slice(start, start := start + part.values.shape[1])

    def take(self, rows: Rows) -> "Matrix":
        return Matrix(tuple(part.take(rows) for part in self.parts))

    def means(self, row_weights: Floats) -> Floats:
        """Of each column, on the rows present."""
        sums = [part.gather(row_weights[:, None])[:, 0] @ part.values for part in self.parts]
        return ratio(np.concatenate(sums), row_weights @ self.present if self.has_gaps else 1)

    @property
    def present(self) -> Mask:
        return np.hstack(
            [
                x.present
                if isinstance(x, Incomplete)
                else np.ones((len(x), x.values.shape[1]), bool)
                for x in self.parts
            ]
        )

    def less(self, origin: Floats) -> "Matrix":
        """With this row taken from each."""
        parts = []
        for part, span in self._spans():
            shift = origin[span] * part.present if isinstance(part, Incomplete) else origin[span]
            parts.append(replace(part, values=part.values - shift))
        return Matrix(tuple(parts))

    def dense(self) -> Floats:
        return np.hstack([part.spread(part.values) for part in self.parts])

    def column_slabs(self) -> Iterator[tuple[slice, Floats]]:
        """The columns, copied out in a few large pieces."""
        pieces, start, end = [], 0, 0
        for part in self.parts:
            for first in range(0, part.values.shape[1], PRODUCT_LINES):
                pieces.append(part.spread(part.values[:, first : first + PRODUCT_LINES]))
                end += pieces[-1].shape[1]
                if end - start >= PRODUCT_LINES or end == self.width:
                    yield slice(start, end), np.hstack(pieces)
                    pieces, start = [], end

    def __matmul__(self, right: Floats) -> Floats:
        # Transposed, the product comes out axis by axis, which is how it is read.
        products = (part.spread((right[span].T @ part.values.T).T) for part, span in self._spans())
        total = next(products)
        for product in products:
            total += product
        return total

    def squared_distances(self, column_weights: Floats) -> Floats:
        """Each row's weighted sum of squares."""
        total = np.zeros(len(self))
        for part, span in self._spans():
            values = part.values
            total += part.spread(np.einsum("ij,ij,j->i", values, values, column_weights[span]))
        return total

    def variances(self, row_weights: Floats) -> Floats:
        """Each column's weighted sum of squares."""
        return np.concatenate([_variances(part, row_weights) for part in self.parts])

    def class_sums(self, codes: Ints, n_classes: int, row_weights: Floats) -> Floats:
        """Each column's weighted sum in each class of rows."""
        sums = []
        for part in self.parts:
            if isinstance(part, Dense):
                sums.append(class_sums(codes, n_classes, part.values * row_weights[:, None]))
            else:
                lines = len(part.values)
                crossed = np.bincount(codes * lines + part.codes, row_weights, n_classes * lines)
                sums.append(crossed.reshape(n_classes, lines) @ part.values)
        return np.hstack(sums)

    def covariances(self, other: "Matrix", row_weights: Floats) -> Floats:
        """X′ diag(p) Y."""
        result = np.empty((self.width, other.width))
        for left, rows in self._spans():
            for right, columns in other._spans():
                mirrored = other is self and columns.start < rows.start
                result[rows, columns] = (
                    result[columns, rows].T if mirrored else _product(left, right, row_weights)
                )
        return result


def _variances(part: Part, weights: Floats) -> Floats:
    by_line = part.gather(weights[:, None])[:, 0]
    squares: Floats = np.einsum("ij,ij,i->j", part.values, part.values, by_line)
    if not isinstance(part, Incomplete):
        return squares
    masses = weights @ part.present
    return np.maximum(ratio(squares, masses) - ratio(weights @ part.values, masses) ** 2, 0)


def _powers(part: Part) -> list[Part]:
    """Its values to the powers 0, 1 and 2, with 0 in the gaps."""
    values = part.values
    ones = 1.0 * part.present if isinstance(part, Incomplete) else np.ones_like(values)
    if isinstance(part, Lookup):
        return [Lookup(x, part.codes, part.max_rank) for x in (ones, values, values**2)]
    return [Dense(x) for x in (ones, values, values**2)]


def _pairwise_product(left: Part, right: Part, weights: Floats) -> Floats:
    """Each pair's correlation on the rows that have both, times the two columns' deviations."""
    x, y = _powers(left), _powers(right)
    masses = _product(x[0], y[0], weights)

    def mean(a: int, b: int) -> Floats:
        return ratio(_product(x[a], y[b], weights), masses)

    def deviation(means: Floats, squares: Floats) -> Floats:
        variances = squares - means**2
        return np.sqrt(np.where(variances > 1e-12 * squares, variances, 0))

    x_means, y_means = mean(1, 0), mean(0, 1)
    spreads = deviation(x_means, mean(2, 0)) * deviation(y_means, mean(0, 2))
    deviations = (np.sqrt(_variances(part, weights)) for part in (left, right))
    return ratio(mean(1, 1) - x_means * y_means, spreads) * np.outer(*deviations)


def _product(left: Part, right: Part, weights: Floats) -> Floats:
    if isinstance(left, Incomplete) or isinstance(right, Incomplete):
        return _pairwise_product(left, right, weights)
    if isinstance(left, Lookup) and isinstance(right, Lookup):
        shape = len(left.values), len(right.values)
        crossed = np.bincount(left.pair_codes(right), weights, shape[0] * shape[1])
        return left.values.T @ crossed.reshape(shape) @ right.values
    if isinstance(right, Lookup):
        return _product(right, left, weights).T
    if isinstance(left, Lookup):
        columns = slabs(right.values.shape[1], len(right))
        sums = [left.gather(right.values[:, each] * weights[:, None]) for each in columns]
        return left.values.T @ np.hstack(sums)
    if weights.min() == weights.max():
        return left.values.T @ right.values * float(weights[0])
    total = np.zeros((left.values.shape[1], right.values.shape[1]))
    for start in range(0, len(left), PRODUCT_LINES):
        rows = slice(start, start + PRODUCT_LINES)
        if left is right:
            scaled = left.values[rows] * np.sqrt(weights[rows, None])
            total += scaled.T @ scaled
        else:
            total += left.values[rows].T @ (right.values[rows] * weights[rows, None])
    return total
