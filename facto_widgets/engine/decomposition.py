"""The one decomposition: the SVD of diag(√p) X diag(√m)."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from facto_widgets.engine import lanczos
from facto_widgets.engine.arrays import Floats, ReadOnlyArrays, ratio, read_only
from facto_widgets.engine.matrix import Matrix

# Both are shares of the first eigenvalue.
RELIABLE = 1e-6  # above this, the cross-product gives an eigenvalue to ten digits
NULL = 1e-23  # below this, an axis is rounding error
SIGN_TOLERANCE = 1e-8
NO_INERTIA = 1e-12  # of profiles, whose eigenvalues are at most 1
# With a smaller product, it is quicker to find every axis than a few.
LARGE_SIDE, SIDE_BY_AXIS = 400, 25


@dataclass(frozen=True)
class Triplet:
    """A centred table and its weights. Rows and columns of weight 0 are supplementary."""

    table: Matrix
    row_weights: Floats
    column_weights: Floats

    @property
    def is_wide(self) -> bool:
        return self.table.width > len(self.table)

    @property
    def max_rank(self) -> int:
        rows, columns = (int(np.count_nonzero(x)) for x in (self.row_weights, self.column_weights))
        return min(self.table.max_rank, columns, rows - 1)


@dataclass(frozen=True)
class Decomposition(ReadOnlyArrays):
    eigenvalues: Floats
    """The variance of the rows along each axis."""
    projector: Floats
    """diag(√m) V: the coded table times this gives the rows' coordinates on every axis."""
    inertia: float
    """That of the whole cloud, however many of its axes are held."""
    vectors: Floats | None = None
    """The axes as unit vectors, where they are not the eigenvectors that `projector` holds."""
    turned_from: Floats | None = None
    """The projector on the principal axes that rotated ones replace."""
    criterion: Floats | None = None
    """What the axes make largest, where that is not their variance. `inertia` is then its total."""
    rest: "Spectrum | None" = None
    """If only the first axes are held, where the others can be had."""
    rank: int | None = None
    """If they cannot, as with a sparse table, how many axes there may be in all."""

    @cached_property
    def all_eigenvalues(self) -> Floats:
        others = self.rest.eigenvalues[len(self.eigenvalues) :] if self.rest else np.empty(0)
        return read_only(np.append(self.eigenvalues, others))

    def reaching(self, count: float = np.inf) -> "Decomposition":
        """Holding at least so many axes, if there are that many."""
        return self._whole if self.rest and count > len(self.eigenvalues) else self

    @cached_property
    def _whole(self) -> "Decomposition":
        assert self.rest is not None
        projector = np.hstack(
            [self.projector, self.rest.axes.projector[:, len(self.eigenvalues) :]]
        )
        return Decomposition(self.all_eigenvalues, projector, self.inertia)

    @property
    def principal(self) -> bool:
        return self.vectors is None

    def flipped(self, axes: list[int]) -> "Decomposition":
        signs = np.ones(len(self.eigenvalues))
        signs[axes] = -1
        vectors = None if self.vectors is None else self.vectors * signs
        return replace(self, projector=self.projector * signs, vectors=vectors)


def decompose(triplet: Triplet, n_axes: int | None = None) -> Decomposition:
    """Given `n_axes`, a large table's other axes are left until they are asked for."""
    side = min(len(triplet.table), triplet.table.width)
    if n_axes and triplet.table.is_sparse and n_axes < side - 1:
        return _of_sparse(triplet, n_axes)
    spectrum = Spectrum.of(triplet)
    if not n_axes or side < max(LARGE_SIDE, SIDE_BY_AXIS * n_axes) or triplet.table.has_gaps:
        return spectrum.axes
    if (inertia := float(spectrum.product.trace())) <= 0:
        return spectrum.axes
    values, vectors = lanczos.leading(spectrum.product.dot, side, n_axes + 1)
    # The later axes could not be joined to these across a tie.
    if values[-2] - values[-1] < RELIABLE * values[0]:
        return spectrum.axes
    first = _axes(triplet, values[:-1], vectors[:, :-1])
    return replace(first, inertia=inertia, rest=spectrum)


@dataclass(frozen=True)
class Spectrum:
    """Every axis, from the products between the columns or, if they are fewer, the rows."""

    triplet: Triplet
    product: Floats

    @classmethod
    def of(cls, triplet: Triplet) -> "Spectrum":
        return cls(triplet, _row_products(triplet) if triplet.is_wide else _products(triplet))

    @cached_property
    def eigenvalues(self) -> Floats:
        values = np.linalg.eigvalsh(self.product)[::-1]
        values = values[values > RELIABLE * values[0]]
        return values if len(values) >= self.triplet.max_rank else self.axes.eigenvalues

    @cached_property
    def axes(self) -> Decomposition:
        values, vectors = np.linalg.eigh(self.product)
        return _axes(self.triplet, values[::-1], vectors[:, ::-1])


def _of_sparse(triplet: Triplet, count: int) -> Decomposition:
    table, weights, roots = triplet.table, triplet.row_weights, np.sqrt(triplet.column_weights)
    inertia = float(table.variances(weights) @ triplet.column_weights)

    def times(vector: Floats) -> Floats:
        factor = Matrix.of(table @ (roots * vector)[:, None])
        return roots * table.covariances(factor, weights)[:, 0]

    if inertia < NO_INERTIA:
        return _oriented(triplet, np.empty(0), np.empty((table.width, 0)))
    values, vectors = lanczos.leading(times, table.width, count)
    real = values > RELIABLE * values[0]
    first = _oriented(triplet, values[real], vectors[:, real])
    return replace(first, inertia=inertia, rank=triplet.max_rank if real.all() else None)


def _axes(triplet: Triplet, values: Floats, vectors: Floats) -> Decomposition:
    """From eigenvalues and vectors of the product. The table gives again those that it blurs."""
    return _oriented(
        triplet, *(_by_rows if triplet.is_wide else _refined)(triplet, values, vectors)
    )


def _oriented(triplet: Triplet, eigenvalues: Floats, vectors: Floats) -> Decomposition:
    real = int(np.count_nonzero(eigenvalues > NULL * eigenvalues.max(initial=0)))
    count = min(real, int(np.count_nonzero(triplet.row_weights)) - 1)
    # A view spares the copy of a large array, but reversed strides would slow every product.
    projector = vectors[:, :count] if triplet.is_wide else vectors[:, :count].copy()
    projector *= signs_of(projector)
    projector *= np.sqrt(triplet.column_weights)[:, None]
    return Decomposition(eigenvalues[:count], projector, float(eigenvalues[:count].sum()))


def _scaled_columns(triplet: Triplet) -> Iterator[tuple[slice, Floats]]:
    """diag(√p) X diag(√m), a few columns at a time."""
    table, weights = triplet.table, triplet.row_weights
    variances = table.variances(weights) if table.has_gaps else None
    for span, scaled in table.column_slabs():
        scaled *= np.sqrt(weights)[:, None]
        if variances is not None:  # give each column the variance that its rows present show
            scaled *= np.sqrt(ratio(variances[span], np.einsum("ij,ij->j", scaled, scaled)))
        scaled *= np.sqrt(triplet.column_weights[span])
        yield span, scaled


def _row_products(triplet: Triplet) -> Floats:
    product = np.zeros((len(triplet.table),) * 2)
    for _, scaled in _scaled_columns(triplet):
        product += scaled @ scaled.T
    return product


def _products(triplet: Triplet) -> Floats:
    table, roots = triplet.table, np.sqrt(triplet.column_weights)
    product = table.covariances(table, triplet.row_weights)
    product *= np.outer(roots, roots)
    return product


def _by_rows(triplet: Triplet, eigenvalues: Floats, by_row: Floats) -> tuple[Floats, Floats]:
    eigenvalues, by_row = eigenvalues.copy(), by_row.copy()
    vectors = np.empty((triplet.table.width, len(eigenvalues)))
    for span, scaled in _scaled_columns(triplet):
        np.matmul(scaled.T, by_row, out=vectors[span])
    reliable = int(np.count_nonzero(eigenvalues > RELIABLE * max(eigenvalues[0], 0)))
    known, blurred = vectors[:, :reliable], vectors[:, reliable:]
    known /= np.sqrt(eigenvalues[:reliable])
    blurred -= known @ (known.T @ blurred)
    blurred[:], singular_values, _ = np.linalg.svd(blurred, full_matrices=False)
    eigenvalues[reliable:] = singular_values**2
    return eigenvalues, vectors


def _refined(triplet: Triplet, eigenvalues: Floats, vectors: Floats) -> tuple[Floats, Floats]:
    table, roots = triplet.table, np.sqrt(triplet.column_weights)
    reliable = int(np.count_nonzero(eigenvalues > RELIABLE * eigenvalues[0]))
    if table.has_gaps or reliable >= min(triplet.max_rank, len(eigenvalues)):
        return eigenvalues[:reliable], vectors[:, :reliable]
    blurred = vectors[:, reliable:]
    remainder = (table @ (roots[:, None] * blurred)) * np.sqrt(triplet.row_weights)[:, None]
    _, singular_values, rotation = np.linalg.svd(np.linalg.qr(remainder, mode="r"))
    return (
        np.concatenate([eigenvalues[:reliable], singular_values**2]),
        np.hstack([vectors[:, :reliable], blurred @ rotation.T]),
    )


def signs_of(vectors: Floats) -> Floats:
    """Of each vector's sum or, where that is zero, of its first clearly non-zero entry."""
    sums = vectors.sum(axis=0)
    for axis in np.flatnonzero(np.abs(sums) <= SIGN_TOLERANCE):
        sums[axis] = vectors[(np.abs(vectors[:, axis]) > SIGN_TOLERANCE).argmax(), axis]
    return np.asarray(np.sign(sums))
