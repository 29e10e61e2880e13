"""Exact weighted Ward clustering, in memory linear in the rows."""

import numpy as np

from facto_widgets.engine.arrays import Floats, Ints, class_masses, slabs
from facto_widgets.engine.progress import report

TREE_DIMENSIONS = 8  # with more, matrix products beat a k-d tree
TREE_POINTS = 500
MOST_POINTS = 20_000
FEW_POINTS = 3_000  # with fewer, k-means would spare nothing
PAIRS_BY_AXES = 1.2e10  # beside its axes, each pair costs as much as 50 more
SAME_POINT_DIGITS = 11
CANCELLED = 1e-8  # a squared distance below this share of a norm has lost half its digits


def ward(points: Floats, weights: Floats) -> Floats:
    """The tree in SciPy's layout, each height being the inertia that the merge gains."""
    n = len(points)
    firsts, twins = distinct(points)
    merges: list[Floats] = []
    nodes = _join_twins(firsts, twins, merges)
    points, weights = points[firsts], class_masses(twins, weights)
    floors = np.zeros(len(points))
    next_node = 2 * n - len(points)
    neighbours, costs = np.zeros(len(points), np.intp), np.zeros(len(points))
    stale = np.arange(len(points))
    while len(points) > 1:
        neighbours[stale], costs[stale] = _nearest(points, weights, stale)
        left, right = _reciprocal_pairs(neighbours, costs)
        # Rounding must not put a merge below its own children.
        floors[left] = np.maximum.reduce([costs[left], floors[left], floors[right]])
        merges.append(np.column_stack([nodes[left], nodes[right], floors[left]]))
        nodes[left] = next_node + np.arange(len(left))
        next_node += len(left)
        weights[left] += weights[right]
        points[left] += (points[right] - points[left]) * (weights[right] / weights[left])[:, None]
        merged, kept = np.zeros(len(points), bool), np.ones(len(points), bool)
        merged[left] = merged[right] = True
        kept[right] = False
        stale = np.flatnonzero((merged | merged[neighbours])[kept])
        neighbours = (np.cumsum(kept) - 1)[neighbours[kept]]
        points, weights, nodes = points[kept], weights[kept], nodes[kept]
        costs, floors = costs[kept], floors[kept]
        report(1 - (len(points) / len(firsts)) ** 2)
    return _in_order(np.vstack(merges), n)


def most_points(n_axes: int) -> int:
    """How many take about as long as `MOST_POINTS` do on a few axes."""
    if n_axes <= TREE_DIMENSIONS:
        return MOST_POINTS
    return max(int(round((PAIRS_BY_AXES / (n_axes + 50)) ** 0.5, -3)), FEW_POINTS)


def distinct(points: Floats) -> tuple[Ints, Ints]:
    """The first row at each distinct point, and each row's number among those points."""
    rounded = np.round(points / (np.abs(points).max() or 1), SAME_POINT_DIGITS)
    _, firsts, twins = np.unique(rounded, axis=0, return_index=True, return_inverse=True)
    return firsts, twins.ravel()


def _join_twins(firsts: Ints, twins: Ints, merges: list[Floats]) -> Ints:
    """Merge repeated rows at no cost; return the node that stands for each distinct point."""
    nodes = firsts.copy()
    repeats = np.setdiff1d(np.arange(len(twins)), firsts)
    joined = np.zeros((len(repeats), 3))
    for step, row in enumerate(repeats):
        joined[step, :2] = nodes[twins[row]], row
        nodes[twins[row]] = len(twins) + step
    merges.append(joined)
    return nodes


def _reciprocal_pairs(neighbours: Ints, costs: Floats) -> tuple[Ints, Ints]:
    everyone = np.arange(len(neighbours))
    left = np.flatnonzero((neighbours[neighbours] == everyone) & (everyone < neighbours))
    if not len(left):  # ties can make neighbours run in a circle
        left = np.array([costs.argmin()])
    return left, neighbours[left]


def _nearest(points: Floats, weights: Floats, asked: Ints) -> tuple[Ints, Floats]:
    """The cheapest partner of each asked point, and the cost of merging with it."""
    by_tree = points.shape[1] <= TREE_DIMENSIONS and len(points) > TREE_POINTS
    found = (_search_tree if by_tree else _search_all)(points, weights, asked)
    squared = ((points[asked] - points[found]) ** 2).sum(axis=1)
    return found, squared / (1 / weights[asked] + 1 / weights[found])


def _search_all(points: Floats, weights: Floats, asked: Ints) -> Ints:
    found, norms, inverses = np.empty_like(asked), (points**2).sum(axis=1), 1 / weights
    # With two more columns, one product gives the squared distances.
    ones = np.ones(len(points))
    others, is_even = np.vstack([-2 * points.T, ones, norms]), not np.ptp(weights)
    for slab in slabs(len(asked), len(points) // 16):
        rows = asked[slab]
        costs = np.column_stack([points[rows], norms[rows], ones[rows]]) @ others
        if not is_even:
            costs /= inverses[rows, None] + inverses
        costs[np.arange(len(rows)), rows] = np.inf
        found[slab] = costs.argmin(axis=1)
    squared = ((points[asked] - points[found]) ** 2).sum(axis=1)
    for line in np.flatnonzero(squared < CANCELLED * norms[asked]):
        row = asked[line]
        costs = ((points - points[row]) ** 2).sum(axis=1) / (inverses[row] + inverses)
        costs[row] = np.inf
        found[line] = costs.argmin()
    return found


def _search_tree(points: Floats, weights: Floats, asked: Ints) -> Ints:
    from scipy.spatial import KDTree

    tree, inverses = KDTree(points, balanced_tree=False), 1 / weights
    found, pending = np.empty_like(asked), np.arange(len(asked))
    for count in (3, 12, 48):
        rows = asked[pending]
        distances, near = map(np.asarray, tree.query(points[rows], k=count))
        costs = distances**2 / (inverses[rows, None] + inverses[near])
        costs[near == rows[:, None]] = np.inf
        found[pending] = near[np.arange(len(rows)), costs.argmin(axis=1)]
        # A point beyond those seen costs at least this much, however light it is.
        bound = distances[:, -1] ** 2 / (inverses[rows] + inverses.max())
        pending = pending[costs.min(axis=1) > bound]
    found[pending] = _search_all(points, weights, asked[pending])
    return found


def _in_order(merges: Floats, n: int) -> Floats:
    order = np.argsort(merges[:, 2], kind="stable")
    renamed = np.arange(2 * n - 1)
    renamed[n + order] = n + np.arange(n - 1)
    children = np.sort(renamed[merges[order, :2].astype(np.intp)], axis=1)
    sizes = [1] * n
    for left, right in children.tolist():
        sizes.append(sizes[left] + sizes[right])
    return np.column_stack([children, merges[order, 2], sizes[n:]])


def cut(linkage: Floats, n_classes: int) -> Ints:
    """Each leaf's topmost node once the last merges are undone. Ties cannot change the count."""
    n = len(linkage) + 1
    parents = np.arange(2 * n - 1)
    done = linkage[: n - n_classes, :2].astype(np.intp)
    parents[done] = n + np.arange(len(done))[:, None]
    while ((above := parents[parents]) != parents).any():
        parents = above
    return parents[:n]
