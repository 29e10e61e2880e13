"""The one decomposition: the SVD of diag(√p) X diag(√m)."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from facto_widgets.engine.arrays import Floats, ReadOnlyArrays, ratio
from facto_widgets.engine.matrix import Matrix

# Both are shares of the first eigenvalue.
RELIABLE = 1e-6  # above this, the cross-product gives an eigenvalue to ten digits
NULL = 1e-23  # below this, an axis is rounding error
SIGN_TOLERANCE = 1e-8


@dataclass(frozen=True)
class Triplet:
    """A centred table and its weights. Rows and columns of weight 0 are supplementary."""

    table: Matrix
    row_weights: Floats
    column_weights: Floats

    @property
    def is_wide(self) -> bool:
        return self.table.width > len(self.table)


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

    @property
    def principal(self) -> bool:
        return self.vectors is None

    def flipped(self, axes: list[int]) -> "Decomposition":
        signs = np.ones(len(self.eigenvalues))
        signs[axes] = -1
        vectors = None if self.vectors is None else self.vectors * signs
        return replace(self, projector=self.projector * signs, vectors=vectors)


def decompose(triplet: Triplet) -> Decomposition:
    eigenvalues, vectors = _by_rows(triplet) if triplet.is_wide else _by_cross_product(triplet)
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


def _by_rows(triplet: Triplet) -> tuple[Floats, Floats]:
    """The same as `_by_cross_product` for a wide table, from the products between its rows."""
    product = np.zeros((len(triplet.table),) * 2)
    for _, scaled in _scaled_columns(triplet):
        product += scaled @ scaled.T
    eigenvalues, product = np.linalg.eigh(product)
    eigenvalues, product = eigenvalues[::-1].copy(), product[:, ::-1].copy()
    vectors = np.empty((triplet.table.width, len(product)))
    for span, scaled in _scaled_columns(triplet):
        np.matmul(scaled.T, product, out=vectors[span])
    reliable = int(np.count_nonzero(eigenvalues > RELIABLE * max(eigenvalues[0], 0)))
    known, blurred = vectors[:, :reliable], vectors[:, reliable:]
    known /= np.sqrt(eigenvalues[:reliable])
    blurred -= known @ (known.T @ blurred)
    blurred[:], singular_values, _ = np.linalg.svd(blurred, full_matrices=False)
    eigenvalues[reliable:] = singular_values**2
    return eigenvalues, vectors


def _by_cross_product(triplet: Triplet) -> tuple[Floats, Floats]:
    """Diagonalise the small cross-product; go back to the table for the axes that it blurs."""
    table, roots = triplet.table, np.sqrt(triplet.column_weights)
    product = table.covariances(table, triplet.row_weights) * np.outer(roots, roots)
    eigenvalues, vectors = np.linalg.eigh(product)
    eigenvalues, vectors = eigenvalues[::-1], vectors[:, ::-1]
    reliable = int(np.count_nonzero(eigenvalues > RELIABLE * eigenvalues[0]))
    if table.has_gaps or reliable >= min(table.max_rank, int(np.count_nonzero(roots))):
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
