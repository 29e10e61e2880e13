"""The tests of what goes with an axis: variables, groups, two categories. `s` counts from 0."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from facto_widgets.analysis.groups.paths import Path
from facto_widgets.analysis.result import Analysis, check_analysis
from facto_widgets.analysis.solution import Solution
from facto_widgets.engine import inference
from facto_widgets.engine.arrays import Floats, Ints, Mask, ratio, slabs
from facto_widgets.engine.matrix import Matrix
from facto_widgets.interpret.uncertainty import unfilled_axis
from facto_widgets.tables.checks import checked, find_level
from facto_widgets.tables.crossing import codes_with_gaps
from facto_widgets.tables.labels import Label, among, as_list
from facto_widgets.text import DataError

MOST_AXES = 50
"""The other groups' axes are sought among this many global ones."""
RIVAL = 0.75
"""An axis with this share of another's inertia could have taken its place."""


def correlation_p_values(analysis: Analysis, s: int, wanted: Mask | None = None) -> Floats:
    """For each numeric variable, on the rows present. Those that are not `wanted` get NaN."""
    sample, cloud = analysis.sample, analysis.variables
    positions = np.arange(len(cloud)) if wanted is None else np.flatnonzero(wanted)
    freedoms = np.full(len(cloud), np.nan)
    for slab in slabs(len(positions), len(sample.weights)):
        values = sample.table.numbers(cloud.labels_at(positions[slab]))
        freedoms[positions[slab]] = inference.correlation_freedoms(
            values, analysis.solution.factors[:, s], sample.weights, sample.squares
        )
    p_values = inference.correlation_p_values(cloud.cosines[:, s], freedoms)
    if (filled := among(cloud.index, sample.filled)).any():
        return np.where(filled, correlation_p_values(*unfilled_axis(analysis, s), wanted), p_values)
    return p_values


def ratio_p_values(analysis: Analysis, s: int) -> Floats:
    """For the η² of each categorical variable, in the order of `links`."""
    cloud, ratios = analysis.categories, analysis.links.positions[len(analysis.variables) :, s]
    if any(variable in analysis.sample.filled for variable, _ in cloud.labels):
        return ratio_p_values(*unfilled_axis(analysis, s))
    owners = [variable for variable, _ in cloud.labels]
    starts = [k for k in range(1, len(owners)) if owners[k] != owners[k - 1]]
    classes = zip(
        ratios, np.split(cloud.shares, starts), np.split(cloud.squares, starts), strict=False
    )
    return np.array([inference.ratio_p_value(*each) for each in classes])


def _freedom(analysis: Analysis, s: int) -> Floats:
    sample, factor = analysis.sample, analysis.solution.factors[:, s]
    return inference.factor_freedom(factor, sample.weights, sample.squares)


def partial_axis_p_values(analysis: Analysis, s: int) -> Floats:
    """That any of a group's separate axes correlates so well with an unrelated factor."""
    cloud = analysis.partial_axes
    counts = Counter(cloud.groups)
    p_values = inference.correlation_p_values(cloud.cosines[:, s], _freedom(analysis, s))
    return p_values * [counts[group] for group in cloud.groups]


def _unit_vectors(solution: Solution, n_axes: int, path: Path) -> Floats:
    """The entries of a top-level group's columns in the first eigenvectors."""
    return np.vstack(
        [
            ratio(projector, np.sqrt(block.weights)[:, None])
            for block, projector in solution.block_projectors(n_axes)
            if block.path[: len(path)] == path
        ]
    )


def sharing_p_values(analysis: Analysis, s: int, positions: Ints) -> Floats:
    """That each of these top-level groups follows, by chance, the others' version of the axis.

    A group helps to build the global axis, so it is judged on the nearest axis of the others alone,
    by the inertia that their earlier axes leave to it.
    """
    if analysis.sample.filled:  # the model makes the groups agree
        return sharing_p_values(*unfilled_axis(analysis, s), positions)
    sample = analysis.sample
    values, found = analysis.solution.all_eigenvalues[: max(MOST_AXES, s + 1)], []
    for member in (analysis.groups.members[position] for position in positions):
        path, own = member.node.path, member.separate.all_eigenvalues * member.node.weight
        # The covariances of the group's separate factors with the standardised global ones.
        covariances = _unit_vectors(member.separate, len(own), path).T @ (
            _unit_vectors(analysis.solution, len(values), path) * np.sqrt(values)
        )
        inertias, axes = np.linalg.eigh(np.diag(values) - covariances.T @ covariances)
        nearest = int(np.argmax(axes[s] ** 2 * inertias))
        along, earlier = covariances @ axes[:, nearest], covariances @ axes[:, nearest + 1 :]
        left = np.diag(own) - earlier @ earlier.T
        factors = member.separate.factors_on(len(own)) / np.sqrt(member.separate.all_eigenvalues)
        p_value = inference.direction_p_value(
            along @ along,
            inference.chance_eigenvalues(left, factors, sample.weights, sample.squares),
            float(_freedom(analysis, s)) - earlier.shape[1],
        )
        rivals = (inertias >= RIVAL * inertias[nearest]) & (inertias * RIVAL <= inertias[nearest])
        found.append(p_value * max(int(rivals.sum()), 1))
    return np.array(found)


def most_weighted(solution: Solution) -> Label:
    """The active variable that the weights depend on most, which a shuffle leaves in place.

    One variable may stay, and if a class was oversampled its rows must keep their weights.
    """
    sample, ties = solution.sample, dict[Label, float]()
    individual = Matrix.of(ratio(sample.squares, sample.weights)[:, None])
    for block in solution.root.blocks:
        covariances = block.matrix.covariances(individual, sample.weights)[:, 0]
        ties |= block.coding.explained(covariances)
    # Under equal weights, rounding errors must not choose.
    floor = 1e-20 * sample.squares.sum() ** 2
    return max(ties, key=lambda column: max(ties[column], floor), default=None)


@checked
def hotelling(
    analysis: Analysis,
    variable: Label,
    first: Label,
    second: Label,
    axes: int | Iterable[int] = (1, 2),
) -> inference.Hotelling:
    """Hotelling's T² test that two categories of a variable have the same mean on these axes."""
    check_analysis(analysis)
    sample, dimensions = analysis.sample, [analysis.check_axis(x) - 1 for x in as_list(axes)]
    sample.check_testable()
    if not dimensions or len(set(dimensions)) < len(dimensions):
        raise DataError("inference.distinct_axes")
    codes, levels = codes_with_gaps(sample.table, sample.table.find_columns([variable])[0])
    if variable in analysis.explanatory:
        raise DataError("derived.circular_hotelling", variable=variable)
    members = [codes == find_level(variable, levels, level) for level in (first, second)]
    if first == second:
        raise DataError("inference.distinct_categories")
    points = analysis.rows.positions[:, dimensions]
    test = inference.hotelling_test(
        ((points[held], sample.weights[held], sample.squares[held]) for held in members),
        tolerance=1e-12 * analysis.solution.eigenvalues[0],
    )
    if test is None:
        raise DataError("error.no_hotelling", categories=[first, second])
    return test
