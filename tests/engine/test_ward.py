import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist

from facto_widgets.engine import kmeans
from facto_widgets.engine.ward import TREE_DIMENSIONS, TREE_POINTS, cut, ward


def scipy_tree(points):
    linkage = hierarchy.linkage(points, "ward")
    linkage[:, 2] = linkage[:, 2] ** 2 / (2 * len(points))
    return linkage


def equal(points):
    return np.full(len(points), 1 / len(points))


@pytest.mark.parametrize(
    "shape",
    [
        (2, 1),
        (3, 1),
        (60, 4),
        (3 * TREE_POINTS, 1),
        (3 * TREE_POINTS, 3),
        (700, TREE_DIMENSIONS + 4),
    ],
)
def test_equal_weights_give_scipys_tree(shape):
    points = np.random.default_rng(0).standard_t(3, shape)
    assert_allclose(ward(points, equal(points)), scipy_tree(points), rtol=1e-8)


@pytest.mark.parametrize("dimensions", [2, 12])
def test_tight_clusters_far_apart_give_scipys_tree(dimensions):
    random = np.random.default_rng(0)
    points = random.normal(size=(90, dimensions)) + np.repeat([-1e8, 0, 2e8], 30)[:, None]
    assert_allclose(ward(points, equal(points)), scipy_tree(points), rtol=1e-6)


@pytest.mark.parametrize("size", [30, 2 * TREE_POINTS])
def test_integer_weights_equal_repeated_rows(size):
    random = np.random.default_rng(0)
    points, counts = (
        random.normal(size=(size, 2)),
        random.choice([1, 2, 30], size, p=[0.7, 0.28, 0.02]),
    )
    repeated = points.repeat(counts, axis=0)
    expected = scipy_tree(repeated)[:, 2]
    assert_allclose(ward(points, counts / counts.sum())[:, 2], expected[1 - size :], rtol=1e-8)
    assert_allclose(ward(repeated, equal(repeated))[:, 2], expected, rtol=1e-8, atol=1e-25)


@pytest.mark.parametrize(("size", "side", "dimensions"), [(40, 2, 3), (150, 3, 4), (620, 60, 2)])
def test_with_ties_each_merge_is_still_a_cheapest_one(size, side, dimensions):
    points = np.random.default_rng(0).integers(side, size=(size, dimensions)).astype(float)
    linkage = ward(points, equal(points))
    assert hierarchy.is_valid_linkage(linkage)
    assert_allclose(linkage[:, 2].sum(), points.var(axis=0).sum())
    classes = {k: (point, 1 / size) for k, point in enumerate(points)}
    for node, (left, right, gain, _) in enumerate(linkage, start=size):
        if node % 10 == 0 or len(classes) < 50:
            centres, masses = map(np.array, zip(*classes.values(), strict=True))
            costs = cdist(centres, centres, "sqeuclidean") / np.add.outer(1 / masses, 1 / masses)
            np.fill_diagonal(costs, np.inf)
            assert gain == pytest.approx(costs.min())
        (a, p), (b, q) = classes.pop(left), classes.pop(right)
        assert gain == pytest.approx(p * q / (p + q) * ((a - b) ** 2).sum())
        classes[node] = (p * a + q * b) / (p + q), p + q
    assert [len(set(cut(linkage, k))) for k in range(1, size + 1, 7)] == list(range(1, size + 1, 7))


def test_cuts_match_scipy():
    points = np.random.default_rng(0).normal(size=(50, 3))
    linkage = scipy_tree(points)
    for k in (1, 2, 7, 49):
        pairs = set(zip(cut(linkage, k), hierarchy.fcluster(linkage, k, "maxclust"), strict=True))
        assert len(pairs) == k


def test_kmeans_ends_with_each_point_at_its_nearest_weighted_centre():
    random = np.random.default_rng(0)
    points, weights = random.normal(size=(200, 2)), random.exponential(size=200)
    classes = kmeans.kmeans(points, weights, (points[:, 0] > 0) + 2 * (points[:, 1] > 1), 100)
    centres = [np.average(points[classes == k], 0, weights[classes == k]) for k in range(4)]
    assert (cdist(points, centres).argmin(axis=1) == classes).all()
