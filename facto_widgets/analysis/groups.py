"""What MFA says of the groups: their cloud, their links, their partial points and axes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from facto_widgets.analysis.clouds import Cloud, Directions, by_axis
from facto_widgets.analysis.codings import Categories
from facto_widgets.analysis.fit import Fit
from facto_widgets.analysis.points import CodedColumns
from facto_widgets.analysis.tree import Node, Path, group_label
from facto_widgets.engine.arrays import Floats, correlations, ratio, read_only
from facto_widgets.engine.decomposition import Triplet
from facto_widgets.engine.matrix import Rows
from facto_widgets.tables.table import Label, flat_index
from facto_widgets.text import DataError, nearest

if TYPE_CHECKING:
    from facto_widgets.analysis.result import Analysis

WHOLE = "MFA"


@dataclass(frozen=True)
class Member:
    """A group, as the global analysis sees it."""

    node: Node
    separate: Fit
    active: bool
    """Whether it and all its ancestors are."""
    reach: float
    """The product of its ancestors' weights."""
    dilation: int
    """The product of the numbers of active siblings along its path."""

    @property
    def label(self) -> Label:
        return group_label(self.node.path)


def members(fit: Fit) -> list[Member]:
    """Every group, parents before their children."""
    return list(_below(Member(fit.root, fit, active=True, reach=1.0, dilation=1), reach=1.0))


def _below(parent: Member, reach: float) -> Iterator[Member]:
    fit, nodes = parent.separate, parent.node.children
    dilation = parent.dilation * sum(node.active for node in nodes)
    for node in nodes:
        separate = Fit(fit.sample, node, (), fit.max_axes)
        member = Member(node, separate, parent.active and node.active, reach, dilation)
        yield member
        yield from _below(member, reach * node.weight)


def find_path(paths: list[Path], name: Label) -> Path:
    """A group, from its path, its label, or its own name if no other group shares that."""
    exact = [path for path in paths if name in (path, group_label(path))]
    found = exact or [path for path in paths if path[-1] == name]
    labels = [group_label(path) for path in found or paths]
    if len(found) > 1:
        raise DataError("error.ambiguous_group", group=name, groups=labels)
    if not found:
        raise DataError("error.unknown_group", group=name, hint=nearest(name, labels))
    return found[0]


class SeparateAnalyses(Mapping[Label, "Analysis"]):
    """Each group's own analysis, made when it is asked for."""

    def __init__(self, groups: "Groups") -> None:
        self._groups = groups

    def __getitem__(self, name: Label) -> "Analysis":
        return self._groups.analysis.separate(name)

    def __contains__(self, name: object) -> bool:
        return name in list(self)

    def __iter__(self) -> Iterator[Label]:
        return iter(self._groups.index)

    def __len__(self) -> int:
        return len(self._groups)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Groups(Cloud):
    analysis: "Analysis"
    members: list[Member]

    @classmethod
    def of(cls, analysis: "Analysis") -> "Groups":
        fit, found = analysis.fit, members(analysis.fit)
        positions = np.zeros((len(found), fit.n_axes))
        for line, member in zip(positions, found, strict=True):
            for block in member.node.weighted_blocks:
                line += block.weights @ fit.column_coordinates(block) ** 2
        weights = np.array([member.reach * member.active for member in found])
        norms = [np.sum((m.separate.all_eigenvalues * m.node.weight) ** 2) for m in found]
        return cls(
            "square",
            flat_index((member.label for member in found), name="group"),
            fit.eigenvalues,
            positions,
            weights,
            partial(np.array, norms),
            inertias=positions * weights[:, None],
            groups=tuple(member.node.path for member in found),
            # A copy with no caches: a cycle would keep a large fit in memory after its last use.
            analysis=replace(analysis),
            members=found,
        )

    @property
    def mean_contribution(self) -> float:
        """Of the top-level groups, whose contributions include those of their subgroups."""
        return 100 / max(len(self._top), 1)

    @property
    def separate(self) -> SeparateAnalyses:
        return SeparateAnalyses(self)

    @property
    def separate_eigenvalues(self) -> pd.DataFrame:
        """One row for each group; NaN past its last axis."""
        found = [member.separate.all_eigenvalues for member in self.members]
        return by_axis(pd.DataFrame(found).to_numpy(float, copy=True), self.index)

    @cached_property
    def active_members(self) -> list[Member]:
        return [member for member in self.members if member.active]

    @property
    def active_index(self) -> "pd.Index[Any]":
        return self.index[self.is_active]

    def partial_factors(self, rows: Rows = slice(None)) -> Floats:
        """An array of rows × active groups × axes."""
        fit = self.analysis.fit
        count = len(fit.sample.weights[rows])
        points = np.zeros((count, len(self.active_members), fit.n_axes))
        for block, projector in fit.block_projectors():
            share = block.matrix.take(rows) @ projector
            for position, member in enumerate(self.active_members):
                if block.path[: len(member.node.path)] == member.node.path:
                    points[:, position] += member.dilation * share
        return points

    @cached_property
    def _partial_factors(self) -> Floats:
        return self.partial_factors()

    @cached_property
    def partial_barycentres(self) -> Floats:
        """An array of categories × active groups × axes."""
        fit = self.analysis.fit
        coded = CodedColumns.of(fit, Categories)
        points = np.zeros((len(coded.labels), len(self.active_members), fit.n_axes))
        for position in range(points.shape[1] if coded.labels else 0):
            points[:, position] = coded.covariances(self._partial_factors[:, position])
        return read_only(points)

    @property
    def correlations(self) -> pd.DataFrame:
        """Between each active group's partial factors and the global ones."""
        fit = self.analysis.fit
        weights, points = fit.sample.weights, self._partial_factors
        covariances = np.einsum("i,igs,is->gs", weights, points, fit.factors)
        variances = np.einsum("i,igs,igs->gs", weights, points, points)
        return by_axis(ratio(covariances, np.sqrt(variances * fit.eigenvalues)), self.active_index)

    @cached_property
    def _top(self) -> list[int]:
        return [k for k, member in enumerate(self.active_members) if len(member.node.path) == 1]

    @cached_property
    def _within(self) -> Floats:
        """The inertia of the top-level partial points about their rows."""
        fit = self.analysis.fit
        gaps = self._partial_factors[:, self._top] - fit.factors[:, None]
        return fit.sample.weights[:, None, None] * gaps**2 / max(len(self._top), 1)

    @property
    def inertia_ratio(self) -> "pd.Series[float]":
        """On each axis, the inertia of the rows over that of their partial points."""
        values = self.eigenvalues / (self.eigenvalues + self._within.sum(axis=(0, 1)))
        return pd.Series(values, pd.RangeIndex(1, len(values) + 1), name="inertia_ratio")

    @property
    def within_inertia(self) -> pd.DataFrame:
        """Each row's percentage of the groups' disagreement on each axis."""
        by_row = self._within.sum(axis=1)
        return by_axis(100 * ratio(by_row, by_row.sum(axis=0)), self.analysis.fit.sample.index)

    @property
    def partial_within_inertia(self) -> pd.DataFrame:
        """The same, for each partial point of the top-level groups."""
        shares = 100 * ratio(self._within, self._within.sum(axis=(0, 1)))
        return by_group(shares, self.analysis.fit.sample.index, self.active_index[self._top])

    @property
    def inertia_shares(self) -> pd.DataFrame:
        """The percentage of each group's inertia that each global axis shows."""
        totals = [m.separate.all_eigenvalues.sum() * m.node.weight for m in self.members]
        return by_axis(100 * self.positions / np.array(totals)[:, None], self.index)

    @property
    def separate_inertia_shares(self) -> pd.DataFrame:
        """The same in its separate analysis, which is the best that any axes can do."""
        eigenvalues = self.separate_eigenvalues
        shares = 100 * eigenvalues.div(eigenvalues.sum(axis=1), axis=0)
        return shares.iloc[:, : len(self.eigenvalues)]

    @cached_property
    def _lg(self) -> Floats:
        fit = self.analysis.fit
        spaces = [_weighted(member.separate.space, member.node.weight) for member in self.members]
        spaces.append(_weighted(fit.space, 1 / fit.eigenvalues[0]))
        lg = np.empty((len(spaces), len(spaces)))
        for a, first in enumerate(spaces):
            for b, second in enumerate(spaces[: a + 1]):
                squares = first.table.covariances(second.table, fit.sample.weights) ** 2
                lg[a, b] = lg[b, a] = first.column_weights @ squares @ second.column_weights
        return lg

    def _square(self, values: Floats) -> pd.DataFrame:
        labels = [*self.index, WHOLE]
        return pd.DataFrame(values, flat_index(labels, name="group"), flat_index(labels))

    @property
    def lg(self) -> pd.DataFrame:
        """How much structure two groups share. The last line is all active groups together."""
        return self._square(self._lg)

    @property
    def rv(self) -> pd.DataFrame:
        norms = np.sqrt(np.diag(self._lg))
        return self._square(self._lg / np.outer(norms, norms))


def _weighted(triplet: Triplet, weight: float) -> Triplet:
    return replace(triplet, column_weights=triplet.column_weights * weight)


def by_group(values: Floats, points: "pd.Index[Any]", groups: "pd.Index[Any]") -> pd.DataFrame:
    """A table indexed by (point, group), from an array of points × groups × axes."""
    repeated = points.repeat(len(groups))
    levels = [repeated.get_level_values(level) for level in range(points.nlevels)]
    tiled = groups.take(np.tile(np.arange(len(groups)), len(points)))
    return by_axis(
        values.reshape(-1, values.shape[2]).copy(), pd.MultiIndex.from_arrays([*levels, tiled])
    )


def _partial_cosines(fit: Fit, member: Member) -> Floats:
    """From the columns' coordinates, so that a group with gaps is judged on the rows present."""
    covariances = sum(
        projector.T @ fit.column_coordinates(block)
        for block, projector in member.separate.block_projectors()
    )
    return np.clip(covariances / np.sqrt(member.separate.eigenvalues)[:, None], -1, 1)


def partial_axes(fit: Fit, groups: Groups) -> Directions:
    """The factors of the separate analyses, as variables of the global one."""
    sources = [
        (m.label, m.node.path, _partial_cosines(fit, m), m.separate.eigenvalues * m.node.weight * w)
        for m, w in zip(groups.members, groups.weights, strict=True)
    ]
    sources += [
        (name, (name,), correlations(f, fit.factors, fit.sample.weights), np.zeros(f.shape[1]))
        for name, f in fit.other_factors.items()
    ]
    cosines = np.vstack([np.empty((0, fit.n_axes)), *(own for _, _, own, _ in sources)])
    lines = [(name, axis + 1, path) for name, path, own, _ in sources for axis in range(len(own))]
    levels = [flat_index(line[level] for line in lines) for level in (0, 1)]
    return Directions(
        "circle",
        pd.MultiIndex.from_arrays(levels, names=["group", "axis"]),
        fit.eigenvalues,
        cosines,
        np.concatenate([[], *(weights for *_, weights in sources)]),
        partial(np.ones, len(lines)),
        groups=tuple(path for *_, path in lines),
        cosines=cosines,
    )
