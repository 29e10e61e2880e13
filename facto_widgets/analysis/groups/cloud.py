"""What MFA says of the groups: their cloud, their links, their partial points and axes."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import zip_longest
from typing import Any

import numpy as np
import pandas as pd

from facto_widgets.analysis.clouds import Cloud, by_axis
from facto_widgets.analysis.codings import Categories
from facto_widgets.analysis.groups.likeness import lg
from facto_widgets.analysis.groups.members import Member, members
from facto_widgets.analysis.points import CodedColumns
from facto_widgets.analysis.solution import Solution
from facto_widgets.engine.arrays import Floats, ratio, read_only
from facto_widgets.engine.matrix import Rows
from facto_widgets.tables.labels import Label, flat_index

WHOLE = "MFA"


class SeparateAnalyses(Mapping[Label, Any]):
    """Each group's own analysis, made when it is asked for."""

    def __init__(self, groups: "Groups") -> None:
        self._groups = groups

    def __getitem__(self, name: Label) -> Any:
        return self._groups.analyse(name)

    def get(self, name: Label, default: Any = None) -> Any:
        return self[name] if name in self else default  # noqa: SIM401

    def __contains__(self, name: object) -> bool:
        return name in list(self)

    def __iter__(self) -> Iterator[Label]:
        return iter(self._groups.index)

    def __len__(self) -> int:
        return len(self._groups)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Groups(Cloud):
    solution: Solution
    analyse: Callable[[Label], Any]
    """Gives a group's separate analysis."""
    members: list[Member]

    @classmethod
    def of(cls, solution: Solution, analyse: Callable[[Label], Any]) -> "Groups":
        found = members(solution)
        positions = np.zeros((len(found), solution.n_axes))
        inertias = np.zeros_like(positions)
        for line, brought, member in zip(positions, inertias, found, strict=True):
            for block in member.node.weighted_blocks:
                line += block.weights @ solution.column_coordinates(block) ** 2
            for block in (x for x in solution.root.blocks if member.holds(x)):
                brought += solution.column_inertias(block).sum(axis=0)
        weights = np.array([member.reach * member.active for member in found])
        norms = [np.sum((m.separate.all_eigenvalues * m.node.weight) ** 2) for m in found]
        return cls(
            "square",
            flat_index((member.label for member in found), name="group"),
            solution.eigenvalues,
            positions,
            weights,
            partial(np.array, norms),
            inertias=inertias,
            groups=tuple(member.node.path for member in found),
            solution=solution,
            analyse=analyse,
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
        found = (member.separate.all_eigenvalues for member in self.members)
        return by_axis(np.array(list(zip_longest(*found, fillvalue=np.nan))).T, self.index)

    @cached_property
    def active_members(self) -> list[Member]:
        return [member for member in self.members if member.active]

    @property
    def active_index(self) -> "pd.Index[Any]":
        return self.index[self.is_active]

    def partial_factors(self, rows: Rows = slice(None)) -> Floats:
        """An array of rows × active groups × axes."""
        solution = self.solution.observed
        count = len(solution.sample.weights[rows])
        points = np.zeros((count, len(self.active_members), solution.n_axes))
        for block, projector in solution.block_projectors():
            share = block.matrix.take(rows) @ projector
            for position, member in enumerate(self.active_members):
                if member.holds(block):
                    points[:, position] += member.dilation * share
        return points

    @cached_property
    def _partial_factors(self) -> Floats:
        return self.partial_factors()

    @cached_property
    def partial_barycentres(self) -> Floats:
        """An array of categories × active groups × axes."""
        coded = CodedColumns.of(self.solution, Categories).held()
        points = np.zeros((len(coded.labels), len(self.active_members), self.solution.n_axes))
        for position in range(points.shape[1] if coded.labels else 0):
            points[:, position] = coded.barycentres(self._partial_factors[:, position])
        return read_only(points)

    @property
    def correlations(self) -> pd.DataFrame:
        """Between each active group's partial factors and the global ones."""
        solution = self.solution.observed
        weights, points = solution.sample.weights, self._partial_factors
        covariances = np.einsum("i,igs,is->gs", weights, points, solution.factors)
        variances = np.einsum("i,igs,igs->gs", weights, points, points)
        return by_axis(
            ratio(covariances, np.sqrt(variances * solution.spreads**2)), self.active_index
        )

    @cached_property
    def _top(self) -> list[int]:
        return [k for k, member in enumerate(self.active_members) if member.depth == 1]

    @cached_property
    def _within(self) -> Floats:
        """The inertia of the top-level partial points about their rows."""
        solution = self.solution.observed
        gaps = self._partial_factors[:, self._top] - solution.factors[:, None]
        return solution.sample.weights[:, None, None] * gaps**2 / max(len(self._top), 1)

    @property
    def inertia_ratio(self) -> "pd.Series[float]":
        """On each axis, the inertia of the rows over that of their partial points."""
        variances = self.solution.observed.spreads**2
        values = variances / (variances + self._within.sum(axis=(0, 1)))
        return pd.Series(values, pd.RangeIndex(1, len(values) + 1), name="inertia_ratio", copy=True)

    @property
    def within_inertia(self) -> pd.DataFrame:
        """Each row's percentage of the groups' disagreement on each axis."""
        by_row = self._within.sum(axis=1)
        return by_axis(100 * ratio(by_row, by_row.sum(axis=0)), self.solution.sample.index)

    @property
    def partial_within_inertia(self) -> pd.DataFrame:
        """The same, for each partial point of the top-level groups."""
        shares = 100 * ratio(self._within, self._within.sum(axis=(0, 1)))
        return by_group(shares, self.solution.sample.index, self.active_index[self._top])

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
        sides = [(member.separate, member.node.weight) for member in self.members]
        whole = self.solution.unturned
        sides.append((whole, 1 / whole.eigenvalues[0]))
        table = np.empty((len(sides), len(sides)))
        for a, (first, weight) in enumerate(sides):
            for b, (second, other) in enumerate(sides[: a + 1]):
                table[a, b] = table[b, a] = lg(first, second) * weight * other
        return table

    def _square(self, values: Floats) -> pd.DataFrame:
        labels = [*self.index, WHOLE]
        return pd.DataFrame(values, flat_index(labels, name="group"), flat_index(labels), copy=True)

    @property
    def lg(self) -> pd.DataFrame:
        """How much structure two groups share. The last line is all active groups together."""
        return self._square(self._lg)

    @property
    def rv(self) -> pd.DataFrame:
        norms = np.sqrt(np.diag(self._lg))
        return self._square(np.minimum(self._lg / np.outer(norms, norms), 1))


def by_group(values: Floats, points: "pd.Index[Any]", groups: "pd.Index[Any]") -> pd.DataFrame:
    """A table indexed by (point, group), from an array of points × groups × axes."""
    repeated = points.repeat(len(groups))
    levels = [repeated.get_level_values(level) for level in range(points.nlevels)]
    tiled = groups.take(np.tile(np.arange(len(groups)), len(points)))
    return by_axis(
        values.reshape(-1, values.shape[2]).copy(), pd.MultiIndex.from_arrays([*levels, tiled])
    )
