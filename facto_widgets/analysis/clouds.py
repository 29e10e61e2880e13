"""Clouds of points, and their aids to interpretation as labelled tables."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from facto_widgets.engine.arrays import Floats, Ints, Mask, ReadOnlyArrays, ratio, read_only
from facto_widgets.engine.decomposition import NULL

Space = Literal["plane", "circle", "square"]
MUCH_FILLED = 0.25
"""A row with at least this share of filled cells is flagged."""
RARE = 0.02
"""A category held by a smaller share of the rows is flagged."""
FEW_HOLDERS = 5
_VAGUE = re.compile(
    r"[\W\d_]*|.|yes|no|oui|non|true|false|vrai|faux|others?|autres?|none|aucune?|\((missing|none)\)"
    r"|low|medium|high|faible|moyen(ne)?|forte?|never|always|jamais|toujours"
)


def by_axis(values: Floats, index: "pd.Index[Any]") -> pd.DataFrame:
    """A new table with columns 1, 2, ... It takes `values` over: copy a shared array first."""
    return pd.DataFrame(values, index.copy(), pd.RangeIndex(1, values.shape[1] + 1), copy=False)


@dataclass(frozen=True, eq=False, repr=False)
class Cloud(ReadOnlyArrays):
    """Active and supplementary points. Every table is a fresh copy, which is yours to change."""

    space: Space
    """Where maps draw it: the factor plane, the correlation circle or the unit square."""
    index: "pd.Index[Any]"
    eigenvalues: Floats
    positions: Floats
    weights: Floats
    measure: Callable[[], Floats]
    """Gives the squared distances, which take a pass over the table."""
    inertias: Floats | None = None
    """By default, weight × coordinate²."""
    groups: tuple[Any, ...] = ()
    """The path of each point's group or layer, where there are any."""
    scaling: Literal["rows", "columns"] = "rows"
    """On the plane, whether it shares the rows' space, or is its dual, as columns of counts are."""
    trails: tuple[tuple[Any, ...], ...] = ()
    """Labels of points that maps join in order."""

    def __len__(self) -> int:
        return len(self.index)

    def __repr__(self) -> str:
        active = np.count_nonzero(self.weights)
        return f"<Cloud of {active} active and {len(self) - active} supplementary points>"

    @cached_property
    def is_active(self) -> Mask:
        return read_only(self.weights > 0)

    @property
    def is_used(self) -> Mask:
        """Active, or behind the axes with no weight of its own."""
        return self.is_active

    @cached_property
    def squared_distances(self) -> Floats:
        return read_only(self.measure())

    @cached_property
    def is_numbered(self) -> bool:
        """Whether its labels are only numbers, or codes such as "resp 17" and "B12"."""
        stems = {re.sub(r"\d+", "0", str(label)) for label in self.index[:: len(self) // 50 + 1]}
        pattern = ".*0.*" if len(stems) == 1 else r"\D{0,2}0"
        return all(re.fullmatch(pattern, stem) for stem in stems)

    @property
    def mean_contribution(self) -> float:
        return 100 / max(int(self.is_active.sum()), 1)

    def labels_at(self, positions: Ints) -> list[Any]:
        return self.index[positions].tolist()

    def contributions_on(self, axes: list[int] | slice) -> Floats:
        """Percentages on axes counted from 0, with NaN for supplementary points."""
        if self.inertias is None:
            shares: Floats = np.square(self.positions[:, axes])
            shares *= self.weights[:, None]
        else:
            shares = self.inertias[:, axes].copy()
        shares *= 100 / self.eigenvalues[axes]
        shares[~self.is_active] = np.nan
        return shares

    def cos2_on(self, axes: list[int] | slice) -> Floats:
        if self.space == "plane":
            # A point at the centre, up to rounding, has no direction.
            return self._shares(axes, floor=NULL * self.eigenvalues[0])
        # Among the rows where a variable is known, axes may overlap: each gets what is left.
        shares = self._shares(slice(None), floor=0)
        left = np.maximum(1 - (shares.cumsum(axis=1) - shares), 0)
        return np.asarray(np.minimum(shares, left)[:, axes])

    def _shares(self, axes: list[int] | slice, floor: float) -> Floats:
        squares: Floats = np.square(self.positions[:, axes])
        squares *= ratio(self.squared_distances > floor, self.squared_distances)[:, None]
        np.minimum(squares, 1, out=squares)
        return squares

    def plane_contributions(self, axes: list[int]) -> Floats:
        shares: Floats = self.eigenvalues[axes] / self.eigenvalues[axes].sum()
        return self.contributions_on(axes) @ shares

    @property
    def coordinates(self) -> pd.DataFrame:
        return by_axis(self.positions.copy("K"), self.index)

    @property
    def contributions(self) -> pd.DataFrame:
        """Percentages of each axis's inertia; NaN for supplementary points."""
        return by_axis(self.contributions_on(slice(None)), self.index)

    @property
    def cos2(self) -> pd.DataFrame:
        """Each axis's share of the squared distance; 0 for a point at the centre."""
        return by_axis(self.cos2_on(slice(None)), self.index)

    @property
    def distance(self) -> "pd.Series[float]":
        """To the centre, in the full space, not squared."""
        return pd.Series(np.sqrt(self.squared_distances), self.index.copy(), name="distance")

    @property
    def weight(self) -> "pd.Series[float]":
        return pd.Series(self.weights, self.index.copy(), name="weight", copy=True)

    @property
    def active(self) -> "pd.Series[bool]":
        return pd.Series(self.is_active, self.index.copy(), name="active", copy=True)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Directions(Cloud):
    """Numeric variables or partial axes."""

    cosines: Floats
    measured: Mask | bool = False
    """Whether distances were computed from it."""

    @property
    def is_used(self) -> Mask:
        return self.is_active | self.measured

    @property
    def correlations(self) -> pd.DataFrame:
        return by_axis(self.cosines.copy(), self.index)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Barycentres(Cloud):
    """Categories."""

    labels: list[tuple[Any, Any]]
    """(variable, category), exactly as in the table: an index would take True for 1."""
    shares: Floats
    means: Floats
    """The barycentres of their rows. In MCA the coordinates are these over √λ."""
    squares: Floats
    """The squared weights of their individuals, added up."""
    scores: Floats
    rare: list[tuple[Any, Any]]

    def labels_at(self, positions: Ints) -> list[Any]:
        return [self.labels[position] for position in positions]

    @cached_property
    def ambiguous(self) -> Mask:
        """Whether a category needs its variable: others share its name, or that says nothing."""
        texts = [str(level).casefold().strip() for _, level in self.labels]
        uses = Counter(texts)
        return np.array([uses[x] > 1 or bool(_VAGUE.fullmatch(x)) for x in texts], bool)

    @property
    def is_tiny(self) -> Mask:
        """Too few rows hold it for its place to be worth reading."""
        sizes = ratio(self.shares**2, self.squares)
        return np.asarray((self.shares < RARE) | ((sizes < FEW_HOLDERS) & (self.shares < 0.1)))

    @property
    def v_tests(self) -> pd.DataFrame:
        return by_axis(self.scores.copy(), self.index)
