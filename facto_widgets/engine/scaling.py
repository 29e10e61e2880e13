"""Classical scaling: from distances to coordinates that the decomposition can take."""

from dataclasses import dataclass

import numpy as np

from facto_widgets.engine.arrays import Floats

NEGLIGIBLE = 1e-10


@dataclass(frozen=True)
class Embedding:
    mean_squares: Floats
    projector: Floats
    negative_share: float
    """The negative eigenvalues' share of all, in absolute value: 0 for Euclidean distances."""

    def place(self, squared_distances: Floats) -> Floats:
        # The terms of w that are constant along a row vanish against the centred projector.
        return (self.mean_squares - squared_distances) / 2 @ self.projector


def embed(squared_distances: Floats, weights: Floats) -> Embedding:
    means = squared_distances @ weights
    products = (means[:, None] + means - squared_distances - weights @ means) / 2
    roots = np.sqrt(weights)
    eigenvalues, vectors = np.linalg.eigh(products * np.outer(roots, roots))
    floor = NEGLIGIBLE * eigenvalues[-1]
    positive = np.flatnonzero(eigenvalues > floor)[::-1]
    negative = -eigenvalues[eigenvalues < -floor].sum()
    vectors = vectors[:, positive]
    # Signs that do not depend on the order of the rows: each axis is skewed to the right.
    vectors *= np.where((vectors**3).T @ (1 / roots) < 0, -1, 1)
    return Embedding(
        means,
        roots[:, None] * vectors / np.sqrt(eigenvalues[positive]),
        float(negative / np.abs(eigenvalues).sum()) if negative else 0.0,
    )
