"""The factors of other analyses, as variables of this one."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
import pandas as pd

from facto_widgets.analysis.clouds import Directions
from facto_widgets.analysis.groups.cloud import Groups
from facto_widgets.analysis.groups.members import Member
from facto_widgets.analysis.groups.paths import Path
from facto_widgets.analysis.solution import Solution
from facto_widgets.engine.arrays import Floats, correlations
from facto_widgets.tables.labels import Label, flat_index


def _partial_cosines(solution: Solution, member: Member) -> Floats:
    """From the columns' coordinates, so that a group with gaps is judged on the rows present."""
    covariances = sum(
        projector.T @ solution.column_coordinates(block)
        for block, projector in member.separate.block_projectors()
    )
    return np.clip(covariances / np.sqrt(member.separate.eigenvalues)[:, None], -1, 1)


def of_groups(solution: Solution, groups: Groups) -> Directions:
    sources = [
        (m.label, m.path, _partial_cosines(solution, m), m.separate.eigenvalues * m.node.weight * w)
        for m, w in zip(groups.members, groups.weights, strict=True)
    ]
    return _cloud(solution, sources)


def of_factors(solution: Solution, factors: Mapping[Label, Floats]) -> Directions:
    """Supplementary ones, from the rows' coordinates in each named analysis."""
    weights = solution.sample.weights
    sources = [
        (name, (name,), correlations(own, solution.factors, weights), np.zeros(own.shape[1]))
        for name, own in factors.items()
    ]
    return _cloud(solution, sources)


def _cloud(solution: Solution, sources: Sequence[tuple[Label, Path, Floats, Floats]]) -> Directions:
    """Each source has its label, its path, and its factors' cosines and weights."""
    cosines = np.vstack([np.empty((0, solution.n_axes)), *(own for _, _, own, _ in sources)])
    lines = [(name, axis + 1, path) for name, path, own, _ in sources for axis in range(len(own))]
    levels = [flat_index(line[level] for line in lines) for level in (0, 1)]
    return Directions(
        "circle",
        pd.MultiIndex.from_arrays(levels, names=["group", "axis"]),
        solution.eigenvalues,
        cosines,
        np.concatenate([[], *(weights for *_, weights in sources)]),
        partial(np.ones, len(lines)),
        groups=tuple(path for *_, path in lines),
        cosines=cosines,
    )
