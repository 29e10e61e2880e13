"""Varimax, with Kaiser's normalisation."""

from itertools import combinations

import numpy as np

from facto_widgets.engine.arrays import Floats, ratio
from facto_widgets.engine.decomposition import Decomposition, signs_of

MOST_SWEEPS = 500
SETTLED = 1e-12


def varimax(loadings: Floats) -> Floats:
    """The rotation that makes each row load on few axes. Each pair of axes is turned in turn."""
    norms = np.linalg.norm(loadings, axis=1, keepdims=True)
    placed = norms[:, 0] > 1e-10 * norms.max()
    size, count = int(placed.sum()), loadings.shape[1]
    turning = np.vstack([loadings[placed] / norms[placed], np.eye(count)]).T.copy()
    for _ in range(MOST_SWEEPS):
        largest = 0.0
        for a, b in combinations(range(count), 2):
            points = turning[a] + 1j * turning[b]
            squares = points[:size] ** 2
            pull = squares @ squares - squares.sum() ** 2 / size
            angle = np.angle(pull) / 4 if abs(pull) > SETTLED * size else 0.0
            points *= np.exp(-1j * angle)
            turning[a], turning[b], largest = points.real, points.imag, max(largest, abs(angle))
        if largest < SETTLED:
            break
    return turning[:, size:].T


def rotated(principal: Decomposition, column_weights: Floats, count: int) -> Decomposition:
    """Its first axes, turned and ordered by variance. The standardised factors turn with them."""
    roots, projector = np.sqrt(principal.eigenvalues[:count]), principal.projector[:, :count]
    loadings = ratio(projector * roots, column_weights[:, None])
    turn = varimax(loadings)
    variances = roots**2 @ turn**2
    order = np.argsort(-variances, kind="stable")
    turn, variances = turn[:, order], variances[order]
    vectors = np.sqrt(column_weights)[:, None] * loadings @ turn / np.sqrt(variances)
    signs = signs_of(vectors)
    turned = projector / roots @ turn * np.sqrt(variances) * signs
    return Decomposition(variances, turned, principal.inertia, vectors * signs, projector)
