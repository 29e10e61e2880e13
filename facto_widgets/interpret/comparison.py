"""Two analyses of the same rows: which axes they share, and who moved."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from facto_widgets.analysis.result import Analysis, check_analysis
from facto_widgets.engine.arrays import Floats, Ints, correlations
from facto_widgets.engine.procrustes import procrustes
from facto_widgets.interpret.matching import match_rows
from facto_widgets.tables.checks import checked
from facto_widgets.tables.labels import as_list
from facto_widgets.text import DataError

FEWEST_ROWS = 3


@dataclass(frozen=True, eq=False)
class Comparison:
    first: Analysis = field(repr=False)
    second: Analysis = field(repr=False)
    axes: tuple[int, ...]
    procrustes: float
    """The correlation of the two planes: 1 if one is the other, turned or enlarged."""
    places: Ints = field(repr=False)
    """Where each row of the second lies in the first, or −1."""
    weights: Floats = field(repr=False)
    """Of the second's rows; 0 unless they are active in both."""
    rotation: Floats = field(repr=False)
    ghosts: Floats = field(repr=False)
    """For each row of the second, its aligned place in the first, or NaN."""

    @cached_property
    def axis_correlations(self) -> pd.DataFrame:
        """The first's axes are its rows."""
        rows = np.flatnonzero(self.weights)
        old, new = self.first.rows.positions[self.places[rows]], self.second.rows.positions[rows]
        index = pd.RangeIndex(1, self.first.n_axes + 1, name="first")
        columns = pd.RangeIndex(1, self.second.n_axes + 1, name="second")
        return pd.DataFrame(correlations(old, new, self.weights[rows]), index, columns)

    @cached_property
    def distances(self) -> Floats:
        points = self.second.rows.positions[:, np.subtract(self.axes, 1)]
        return np.asarray(np.linalg.norm(points - self.ghosts, axis=1))

    @property
    def moves(self) -> "pd.Series[float]":
        """How far each shared row lies from its aligned place, in the second's units."""
        return pd.Series(self.distances, self.second.rows.index, name="move")[self.places >= 0]


@checked
def compare(first: Analysis, second: Analysis, axes: int | Iterable[int] = (1, 2)) -> Comparison:
    """Align the first's plane on the second's, by the rows that are active in both.

    Rows are matched by label. A shift, a rotation, a reflection or a change of scale is no move.

    >>> import facto_widgets as fw
    >>> months = fw.datasets.temperatures().iloc[:, :12]
    >>> fw.compare(fw.pca(months), fw.pca(months, scale=False)).procrustes > 0.99
    True
    """
    for analysis in first, second:
        check_analysis(analysis)
    asked = as_list(axes)[: second.n_axes] if as_list(axes) == [1, 2] else as_list(axes)
    axes = tuple(dict.fromkeys(map(second.check_axis, asked)))
    own = [axis - 1 for axis in axes if axis <= first.n_axes]
    if not own:
        raise DataError("compare.no_axes", count=first.n_axes)
    places = match_rows(second, first)
    weights = second.rows.weights * np.append(first.rows.is_active, False)[places]
    old = np.where(places[:, None] < 0, np.nan, first.rows.positions[:, own][places])
    new, rows = second.rows.positions[:, np.subtract(axes, 1)], np.flatnonzero(weights)
    if len(rows) < FEWEST_ROWS or not all(np.ptp(x[rows], axis=0).any() for x in (old, new)):
        raise DataError("compare.too_few_rows", count=FEWEST_ROWS)
    weights = weights / weights.sum()
    old, centre = old - weights[rows] @ old[rows], weights @ new
    rotation, scale, correlation = procrustes(old[rows], new[rows] - centre, weights[rows])
    ghosts = old @ rotation * scale + centre
    return Comparison(first, second, axes, correlation, places, weights, rotation, ghosts)
