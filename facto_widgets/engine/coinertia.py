"""The pairs of directions along which two tables of the same rows covary most."""

import numpy as np

from facto_widgets.engine.arrays import ratio
from facto_widgets.engine.decomposition import Decomposition, Triplet, signs_of

UNRELATED = 1e-20


def paired_axes(sides: list[tuple[Triplet, Decomposition]]) -> Decomposition:
    """Of the two tables side by side. A row lies midway between its two standardised scores."""
    (_, first), (_, second) = sides
    x, y = (triplet.table @ own.projector for triplet, own in sides)
    left, covariances, right = np.linalg.svd((x.T * sides[0][0].row_weights) @ y, False)
    count = np.count_nonzero(
        covariances**2 > UNRELATED * first.eigenvalues[0] * second.eigenvalues[0]
    )
    covariances, vectors, projectors, spreads = covariances[:count], [], [], []
    for (triplet, own), turn in zip(sides, (left[:, :count], right[:count].T), strict=True):
        spreads.append(np.sqrt(own.eigenvalues @ turn**2))
        projectors.append(own.projector @ turn / spreads[-1] / 2)
        vectors.append(ratio(own.projector @ turn, np.sqrt(triplet.column_weights)[:, None]))
    signs = signs_of(np.vstack(vectors))
    return Decomposition(
        (1 + covariances / spreads[0] / spreads[1]) / 2,
        np.vstack(projectors) * signs,
        float(covariances @ covariances),
        np.vstack(vectors) * signs,
        criterion=covariances**2,
    )
