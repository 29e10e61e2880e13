"""A coded table, held as parts side by side.

Numbers are dense. Categories are a small table that each row looks up, so that their indicator
columns are never written out, and their products come from counting.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import Any, ClassVar, cast

import numpy as np

from facto_widgets.engine.arrays import Floats, Ints, Mask, class_sums, ratio, slabs

Rows = Ints | slice
LARGEST_BUNDLE = 256
PRODUCT_LINES = 2048
MANY_PARTS = 10
SMALL_PRODUCT = 50_000
"""With fewer multiplications for each pair of parts, one dense product is quicker."""


class Part(ABC):
    """Some columns, whose rows are made from the lines of `values`."""

    values: Floats
    is_sparse: ClassVar = False
    """If so, it multiplies with no `values`, which may be too large to write out."""

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def take(self, rows: Rows) -> "Part": ...

    @property
    def width(self) -> int:
        return int(self.values.shape[1])

    @property
    def cells(self) -> int:
        """How many numbers it holds."""
        return self.values.size + len(self)

    @property
    def max_rank(self) -> int:
        return self.width

    def spread(self, by_line: Floats) -> Floats:
        """From one result for each line of `values` to one for each row."""
        return by_line

    def gather(self, by_row: Floats) -> Floats:
        """The sums of `by_row` for each line of `values`."""
        return by_row

    def less(self, origin: Floats) -> "Part":
        return cast(Part, replace(cast(Any, self), values=self.values - origin))

    def times(self, right: Floats) -> Floats:
        # Transposed, the product comes out axis by axis, which is how it is read.
        return self.spread((right.T @ self.values.T).T)

    def add_product(self, right: Floats, total: Floats) -> None:
        total += self.times(right)

    def sums(self, by_row: Floats) -> Floats:
        """Its transpose, times this."""
        return self.values.T @ self.gather(by_row)

    def row_squares(self, column_weights: Floats) -> Floats:
        values = self.values
        if len(weights := set(column_weights.tolist())) == 1:
            return self.spread(np.einsum("ij,ij->i", values, values) * weights.pop())
        return self.spread(np.einsum("ij,ij,j->i", values, values, column_weights))

    def variances(self, row_weights: Floats) -> Floats:
        by_line = self.gather(row_weights[:, None])[:, 0]
        return np.asarray(np.einsum("ij,ij,i->j", self.values, self.values, by_line))

    def class_sums(self, codes: Ints, n_classes: int, row_weights: Floats) -> Floats:
        return class_sums(codes, n_classes, self.values * row_weights[:, None])


@dataclass(frozen=True)
class Dense(Part):
    values: Floats
    constraints: int = 0
    """How many linear relations are known to tie its columns."""

    def __len__(self) -> int:
        return len(self.values)

    @property
    def max_rank(self) -> int:
        return self.width - self.constraints

    def take(self, rows: Rows) -> "Dense":
        return Dense(self.values[rows], self.constraints)


@dataclass(frozen=True, kw_only=True)
class Incomplete(Dense):
    """Columns with gaps, which hold 0. Their variances and correlations use the rows present."""

    present: Mask

    def take(self, rows: Rows) -> "Incomplete":
        return Incomplete(self.values[rows], present=self.present[rows])

    def less(self, origin: Floats) -> Part:
        return super().less(origin * self.present)

    def variances(self, row_weights: Floats) -> Floats:
        masses = row_weights @ self.present
        means = ratio(row_weights @ self.values, masses)
        return np.maximum(ratio(super().variances(row_weights), masses) - means**2, 0)


@dataclass(frozen=True)
class Lookup(Part):
    """The columns ``values[codes]``."""

    values: Floats
    codes: Ints
    rank: int

    def __len__(self) -> int:
        return len(self.codes)

    @property
    def max_rank(self) -> int:
        return self.rank

    def spread(self, by_line: Floats) -> Floats:
        return by_line.T.take(self.codes, axis=-1).T

    def add_product(self, right: Floats, total: Floats) -> None:
        by_line = self.values @ right
        for axes in slabs(right.shape[1], len(self)):
            total[:, axes] += self.spread(by_line[:, axes])

    def gather(self, by_row: Floats) -> Floats:
        return class_sums(self.codes, len(self.values), by_row)

    def take(self, rows: Rows) -> "Lookup":
        return Lookup(self.values, self.codes[rows], self.max_rank)

    def class_sums(self, codes: Ints, n_classes: int, row_weights: Floats) -> Floats:
        lines = len(self.values)
        crossed = np.bincount(codes * lines + self.codes, row_weights, n_classes * lines)
        return crossed.reshape(n_classes, lines) @ self.values

    def pair_codes(self, other: "Lookup") -> Ints:
        codes = self.codes * len(other.values)
        codes += other.codes
        return codes

    def beside(self, other: "Lookup") -> "Lookup":
        left = np.repeat(self.values, len(other.values), axis=0)
        right = np.tile(other.values, (len(self.values), 1))
        rank = self.max_rank + other.max_rank
        return Lookup(np.hstack([left, right]), self.pair_codes(other), rank)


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
        return sum(part.width for part in self.parts)

    @property
    def max_rank(self) -> int:
        return sum(part.max_rank for part in self.parts)

    @property
    def has_gaps(self) -> bool:
        return any(isinstance(part, Incomplete) for part in self.parts)

    @property
    def is_sparse(self) -> bool:
        return any(part.is_sparse for part in self.parts)

    def _spans(self) -> Iterator[tuple[Part, slice]]:
        start = 0
        for part in self.parts:
            yield part, slice(start, start := start + part.width)

    def take(self, rows: Rows) -> "Matrix":
        return Matrix(tuple(part.take(rows) for part in self.parts))

    def means(self, row_weights: Floats) -> Floats:
        """Of each column, on the rows present."""
        sums = [part.sums(row_weights[:, None])[:, 0] for part in self.parts]
        return ratio(np.concatenate(sums), row_weights @ self.present if self.has_gaps else 1)

    @property
    def present(self) -> Mask:
        return np.hstack(
            [
                x.present if isinstance(x, Incomplete) else np.ones((len(x), x.width), bool)
                for x in self.parts
            ]
        )

    def less(self, origin: Floats) -> "Matrix":
        """With this row taken from each."""
        return Matrix(tuple(part.less(origin[span]) for part, span in self._spans()))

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
        (first, span), *others = self._spans()
        total = first.times(right[span])
        for part, span in others:
            part.add_product(right[span], total)
        return total

    def squared_distances(self, column_weights: Floats) -> Floats:
        """Each row's weighted sum of squares."""
        total = np.zeros(len(self))
        for part, span in self._spans():
            total += part.row_squares(column_weights[span])
        return total

    def variances(self, row_weights: Floats) -> Floats:
        """Each column's weighted sum of squares."""
        return np.concatenate([part.variances(row_weights) for part in self.parts])

    def class_sums(self, codes: Ints, n_classes: int, row_weights: Floats) -> Floats:
        """Each column's weighted sum in each class of rows."""
        return np.hstack([part.class_sums(codes, n_classes, row_weights) for part in self.parts])

    def covariances(self, other: "Matrix", row_weights: Floats) -> Floats:
        """X′ diag(p) Y."""
        if other is self and len(self.parts) > 1 and not self.has_gaps:
            if (
                len(self) * (self.width / len(self.parts)) ** 2 < SMALL_PRODUCT
                and not self.is_sparse
            ):
                self = other = Matrix.of(self.dense())
            elif len(self.parts) > MANY_PARTS:
                self = other = Matrix(tuple(bundled(self.parts)))
        result = np.empty((self.width, other.width))
        for left, rows in self._spans():
            for right, columns in other._spans():
                mirrored = other is self and columns.start < rows.start
                result[rows, columns] = (
                    result[columns, rows].T if mirrored else _product(left, right, row_weights)
                )
        return result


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
    deviations = (np.sqrt(part.variances(weights)) for part in (left, right))
    return ratio(mean(1, 1) - x_means * y_means, spreads) * np.outer(*deviations)


def _product(left: Part, right: Part, weights: Floats) -> Floats:
    if isinstance(left, Incomplete) or isinstance(right, Incomplete):
        return _pairwise_product(left, right, weights)
    if left.is_sparse:
        return left.sums(right.spread(right.values) * weights[:, None])
    if right.is_sparse:
        return _product(right, left, weights).T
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
