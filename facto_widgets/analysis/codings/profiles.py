"""Coded counts that stay sparse, since their centring is only done in products."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from facto_widgets.engine.arrays import Floats, Ints, class_masses, ratio
from facto_widgets.engine.matrix import Part, Rows
from facto_widgets.tables.sparse import check_written_out, sparse_class_sums


@dataclass(frozen=True)
class Profiles(Part):
    """The table ``ratios − origin``."""

    is_sparse: ClassVar = True
    ratios: Any
    """Each count over what independence would give, as a SciPy array."""
    origin: Floats

    @classmethod
    def of(cls, counts: Any, masses: Floats, totals: Floats) -> Self:
        by_row = np.repeat(ratio(1, masses), np.diff(counts.indptr))
        ratios = _like(counts, counts.data * by_row / totals.take(counts.indices))
        return cls(ratios, np.ones(len(totals)))

    @cached_property
    def values(self) -> Floats:  # type: ignore[override]
        check_written_out(len(self) * self.width)
        return np.asarray(self.ratios.toarray() - self.origin)

    def __len__(self) -> int:
        return int(self.ratios.shape[0])

    @property
    def width(self) -> int:
        return len(self.origin)

    @property
    def cells(self) -> int:
        return int(2 * self.ratios.nnz)

    @property
    def max_rank(self) -> int:
        return self.width - 1

    def take(self, rows: Rows) -> "Profiles":
        return replace(self, ratios=self.ratios[rows])

    def less(self, origin: Floats) -> "Profiles":
        return replace(self, origin=self.origin + origin)

    def times(self, right: Floats) -> Floats:
        return np.asarray(self.ratios @ right - self.origin @ right)

    def sums(self, by_row: Floats) -> Floats:
        return np.asarray(self.ratios.T @ by_row - np.outer(self.origin, by_row.sum(axis=0)))

    @cached_property
    def _excesses(self) -> Any:
        """What each count adds to the square that an empty cell would have."""
        cells = self.ratios.data
        return _like(self.ratios, cells * (cells - 2 * self.origin.take(self.ratios.indices)))

    def row_squares(self, column_weights: Floats) -> Floats:
        squares: Floats = self._excesses @ column_weights + self.origin**2 @ column_weights
        return np.maximum(squares, 0)

    def variances(self, row_weights: Floats) -> Floats:
        squares: Floats = row_weights @ self._excesses + self.origin**2 * row_weights.sum()
        return np.maximum(squares, 0)

    def class_sums(self, codes: Ints, n_classes: int, row_weights: Floats) -> Floats:
        masses = class_masses(codes, row_weights, n_classes)
        sums = sparse_class_sums(self.ratios, codes, n_classes, row_weights)
        return sums - np.outer(masses, self.origin)


def _like(array: Any, cells: Floats) -> Any:
    """With other values in the same places."""
    return type(array)((cells, array.indices, array.indptr), array.shape)
