"""Weighted k-means, to consolidate a cut or to shrink a very large cloud."""

import numpy as np

from facto_widgets.engine.arrays import (
    Floats,
    Ints,
    class_masses,
    class_means,
    class_sums,
    ratio,
    slabs,
)
from facto_widgets.engine.progress import report

TRAINING_POINTS = 40  # for each small class


def closest(points: Floats, centres: Floats) -> Ints:
    found, halves = np.empty(len(points), np.intp), (centres**2).sum(axis=1) / 2
    for rows in slabs(len(points), len(centres) // 4):
        scores = points[rows] @ centres.T
        scores -= halves
        found[rows] = scores.argmax(axis=1)
    return found


def kmeans(points: Floats, weights: Floats, classes: Ints, rounds: int) -> Ints:
    """Move points to the nearest centre until none moves. It stops rather than empty a class."""
    count = int(classes.max()) + 1
    weighted = np.multiply(points, weights[:, None], order="F")
    for done in range(rounds):
        report(done / rounds)
        masses = class_masses(classes, weights, count)
        moved = closest(points, ratio(class_sums(classes, count, weighted), masses[:, None]))
        if (moved == classes).all() or not np.bincount(moved, minlength=count).all():
            break
        classes = moved
    return classes


def small_classes(points: Floats, weights: Floats, count: int) -> Ints:
    """At most `count` compact classes, grown from a seeded draw of the points."""
    # By their distance, so that the draw ignores the order of the rows and the axes' signs.
    ranked = np.einsum("ij,ij->i", points, points).argsort()
    drawn = np.random.default_rng(0).permutation(ranked)[: TRAINING_POINTS * count]
    some, their_weights = points[drawn], weights[drawn]
    classes = _renumbered(closest(some, some[:count]))
    classes = kmeans(some, their_weights, classes, rounds=10)
    centres = class_means(classes, int(classes.max()) + 1, some, their_weights)
    return _renumbered(closest(points, centres))


def _renumbered(classes: Ints) -> Ints:
    return (np.cumsum(np.bincount(classes) > 0) - 1)[classes]
