"""The one decomposition: the SVD of diag(√p) X diag(√m)."""

from dataclasses import dataclass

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
    projector: Floats
    """diag(√m) V: the coded table times this gives the rows' coordinates on every axis."""


def decompose(triplet: Triplet) -> Decomposition:
    eigenvalues, vectors = _by_svd(triplet) if triplet.is_wide else _by_cross_product(triplet)
    real = eigenvalues > NULL * eigenvalues.max(initial=0)
    real[np.count_nonzero(triplet.row_weights) - 1 :] = False
    projector = np.sqrt(triplet.column_weights)[:, None] * _oriented(vectors[:, real])
    return Decomposition(eigenvalues[real], projector)


def _by_svd(triplet: Triplet) -> tuple[Floats, Floats]:
    scaled = triplet.table.dense() * np.sqrt(triplet.column_weights)
    scaled *= np.sqrt(triplet.row_weights)[:, None]
    if triplet.table.has_gaps:  # give each column the inertia that its rows present show
        inertias = triplet.table.variances(triplet.row_weights) * triplet.column_weights
        scaled *= np.sqrt(ratio(inertias, np.einsum("ij,ij->j", scaled, scaled)))
    vectors, singular_values, _ = np.linalg.svd(scaled.T, full_matrices=False)
    return singular_values**2, vectors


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


def _oriented(vectors: Floats) -> Floats:
    """Make each vector's sum positive or, where it is zero, its first clearly non-zero entry."""
    sums = vectors.sum(axis=0)
    firsts = vectors[(np.abs(vectors) > SIGN_TOLERANCE).argmax(axis=0), np.arange(len(sums))]
    return np.asarray(vectors * np.sign(np.where(np.abs(sums) > SIGN_TOLERANCE, sums, firsts)))
