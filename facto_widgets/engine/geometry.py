"""Plane geometry for the lasso."""

import numpy as np

from facto_widgets.engine.arrays import Floats, Mask


def inside(points: Floats, polygon: Floats) -> Mask:
    """Which points a closed polygon holds. A loop drawn twice round a point still holds it."""
    x, y = points.T
    (left, bottom), (right, top) = polygon.min(axis=0), polygon.max(axis=0)
    near = np.flatnonzero((x >= left) & (x <= right) & (y >= bottom) & (y <= top))
    # Sorted by height, the points that an edge can pass are one slice.
    near = near[np.argsort(y[near])]
    x, y, winding = x[near], y[near], np.zeros(len(near), np.intp)
    for (x1, y1), (x2, y2) in zip(polygon, np.roll(polygon, -1, axis=0), strict=True):
        if y1 != y2:
            passed = slice(*np.searchsorted(y, sorted((y1, y2))))
            crossed = x[passed] < x1 + (y[passed] - y1) * (x2 - x1) / (y2 - y1)
            winding[passed] += crossed if y2 > y1 else -1 * crossed
    held = np.zeros(len(points), bool)
    held[near] = winding != 0
    return held
