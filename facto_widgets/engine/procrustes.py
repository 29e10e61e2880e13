"""Turning one set of points onto another."""

import numpy as np

from facto_widgets.engine.arrays import Floats


def procrustes(moved: Floats, fixed: Floats, weights: Floats) -> tuple[Floats, float, float]:
    """Of centred points: the best rotation or reflection, the ratio of sizes, the correlation."""
    left, values, right = np.linalg.svd(moved.T * weights @ fixed, full_matrices=False)
    own, other = (np.sqrt(weights @ np.square(x).sum(axis=1)) for x in (moved, fixed))
    return left @ right, float(other / own), min(float(values.sum() / own / other), 1.0)
