"""Ward's tree on the factors, and the classes of a cut."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Final, Literal, TypeAlias

import numpy as np
import pandas as pd

from facto_widgets.analysis.clouds import Cloud, by_axis
from facto_widgets.analysis.codings import Counts
from facto_widgets.analysis.derived.explanatory import CLASSES
from facto_widgets.analysis.inertia import InertiaSplit, split_classes, split_columns
from facto_widgets.analysis.points import CodedColumns
from facto_widgets.analysis.result import Analysis, check_analysis
from facto_widgets.engine import kmeans, ward
from facto_widgets.engine.arrays import Floats, Ints, class_masses, class_means
from facto_widgets.engine.matrix import Matrix
from facto_widgets.interpret.characterize import Description, characterize, describe_rows
from facto_widgets.interpret.extent import axes_above_noise
from facto_widgets.tables.calls import Call, public, without_defaults
from facto_widgets.tables.checks import check_whole
from facto_widgets.tables.labels import flat_index
from facto_widgets.tables.table import Data
from facto_widgets.text import DataError, Message, Speaker, check_choice
from facto_widgets.text.markup import plain_table, tag

SMALL_CLASSES = 500
MOST_SUGGESTED = 10
CONSOLIDATION_ROUNDS = 100
AUTO: Final = "auto"
Axes: TypeAlias = int | Literal["auto"] | None
"""So many first axes, those above the noise, or all."""


@dataclass(frozen=True, eq=False, repr=False)
class Tree:
    analysis: Analysis
    of: str
    points: Floats
    """Active and supplementary, on the axes that the tree uses."""
    leaves: Ints
    """Each active point's leaf: itself, or its small class after k-means."""
    linkage: Floats
    notes: tuple[Message, ...]
    options: Mapping[str, Any]
    """The keywords of `cluster` that grow it again."""

    @classmethod
    def grow(
        cls,
        analysis: Analysis,
        of: str = "rows",
        n_axes: Axes = AUTO,
        exact_limit: int | None = None,
    ) -> "Tree":
        check_analysis(analysis)
        check_choice("of", of, ("rows", "columns"))
        cloud, count = analysis.cloud(of), len(analysis.solution.all_eigenvalues)
        if np.count_nonzero(cloud.weights) < 2:
            raise DataError("error.needs_counts")
        if isinstance(n_axes, str):
            check_choice("n_axes", n_axes, (AUTO,))
        elif n_axes is not None:
            check_whole("n_axes", n_axes, 1)
        if exact_limit is not None:
            check_whole("exact_limit", exact_limit, 2)
        chosen = axes_above_noise(analysis) if n_axes == AUTO else None
        n_axes = chosen or n_axes
        points = _points(analysis, of, count if n_axes in (AUTO, None) else min(n_axes, count))
        notes: tuple[Message, ...] = ()
        if (used := points.shape[1]) < analysis.n_dimensions:
            share = float(analysis.percentages[:used].sum())
            key = "note.noise_left_out" if chosen else "note.first_axes"
            notes = (Message(key, count=used, share=share),)
        active = points if cloud.is_active.all() else points[cloud.is_active]
        weights = cloud.weights[cloud.is_active]
        leaves: Ints = np.arange(len(active))
        usual = ward.most_points(points.shape[1])
        limit = exact_limit or usual
        matters = len(active) > min(limit, usual)
        options = {"n_axes": n_axes, "of": of, "exact_limit": exact_limit if matters else None}
        if len(active) > limit:
            leaves, key = _leaves(active, weights, limit)
            count = int(leaves.max()) + 1
            notes += (Message(key, rows=len(active), count=count),)
            active, weights = (
                class_means(leaves, count, active, weights),
                class_masses(leaves, weights),
            )
        return cls(analysis, of, points, leaves, ward.ward(active, weights), notes, options)

    @property
    def cloud(self) -> Cloud:
        return self.analysis.cloud(self.of)

    @property
    def first_axes(self) -> int | None:
        """How many axes it uses, unless it uses them all."""
        count: int = self.points.shape[1]
        return count if count < self.analysis.n_dimensions else None

    @property
    def gains(self) -> Floats:
        return self.linkage[::-1, 2]

    @property
    def suggestion(self) -> int:
        """The number of classes after which the gain drops most in proportion."""
        gains = self.gains[: min(MOST_SUGGESTED, max(2, len(self.leaves) // 2))]
        drops = gains[:-1] / np.maximum(gains[1:], 1e-12 * gains[0])
        return int(np.round(drops, 9).argmax()) + 2 if len(drops) else 2

    def cut(self, n_clusters: int | None = None, consolidate: bool = False) -> "Clustering":
        count, most = self.suggestion if n_clusters is None else n_clusters, len(self.linkage) + 1
        check_whole("n_clusters", count, 1, most)
        count, active = int(count), self.cloud.is_active
        points, weights = self.points[active], self.cloud.weights[active]
        by_tree = np.unique(ward.cut(self.linkage, count), return_inverse=True)[1][self.leaves]
        final = kmeans.kmeans(points, weights, by_tree, CONSOLIDATION_ROUNDS * consolidate)
        centres = class_means(final, count, points, weights)
        order = np.lexsort(np.round(centres[:, 1::-1] / self.gains[0] ** 0.5, 9).T)
        codes = np.empty(len(active), np.intp)
        codes[active] = np.argsort(order)[final]
        codes[~active] = kmeans.closest(self.points[~active], centres[order])
        return Clustering(self, codes, np.argsort(order)[by_tree], centres[order], consolidate)


def _points(analysis: Analysis, of: str, n_axes: int) -> Floats:
    solution = analysis.solution
    if n_axes <= solution.n_axes:
        return analysis.cloud(of).positions[:, :n_axes]
    if of == "rows":
        return solution.observed.factors_on(n_axes)
    standard = Matrix.of(solution.factors_on(n_axes) / np.sqrt(solution.all_eigenvalues[:n_axes]))
    coded = CodedColumns.of(solution, Counts)
    return np.vstack(
        [b.matrix.covariances(standard, solution.sample.weights) for b, _ in coded.blocks]
    )[coded.kept]


def _leaves(points: Floats, weights: Floats, limit: int) -> tuple[Ints, str]:
    """Repeated rows if that leaves few enough points, for then the tree stays exact."""
    if len(ward.distinct(points[: 2 * limit])[0]) <= limit:
        firsts, twins = ward.distinct(points)
        if len(firsts) <= limit:
            return twins, "note.repeated_points"
    return kmeans.small_classes(points, weights, min(SMALL_CLASSES, limit)), "note.small_classes"


@dataclass(frozen=True, eq=False, repr=False)
class Clustering:
    """Classes of the active points, numbered from 1 along axis 1."""

    tree: Tree
    codes: Ints
    """From 0, for every point of the cloud: a supplementary one joins the nearest centre."""
    tree_codes: Ints
    means: Floats
    consolidated: bool

    def call(self) -> Call:
        """What gives these classes again, from their analysis."""
        options = {"n_clusters": self.n_clusters, "consolidate": self.consolidated}
        return Call("cluster", keywords=without_defaults(cluster, {**options, **self.tree.options}))

    @property
    def n_clusters(self) -> int:
        return len(self.means)

    @property
    def notes(self) -> tuple[Message, ...]:
        return self.tree.notes

    @cached_property
    def _active(self) -> Ints:
        return np.flatnonzero(self.tree.cloud.is_active)

    def _by_point(self, values: Any, name: str) -> "pd.Series[Any]":
        return pd.Series(values, self.tree.cloud.index[self._active], name=name, copy=True)

    def _by_class(self, values: Any, name: str) -> "pd.Series[Any]":
        classes = pd.RangeIndex(1, self.n_clusters + 1, name="class")
        return pd.Series(values, classes, name=name, copy=True)

    @property
    def labels(self) -> "pd.Series[int]":
        labels = self._by_point(self.codes[self._active] + 1, "cluster")
        labels.attrs[CLASSES] = True
        return labels

    @property
    def tree_labels(self) -> "pd.Series[int]":
        """The classes before consolidation."""
        return self._by_point(self.tree_codes + 1, "cluster")

    @property
    def moved(self) -> "pd.Series[bool]":
        """Whether consolidation took the point out of its branch."""
        return self._by_point(self.codes[self._active] != self.tree_codes, "moved")

    @property
    def gains(self) -> "pd.Series[float]":
        """The inertia that each merge gains, largest first."""
        gains = self.tree.gains
        return pd.Series(gains, pd.RangeIndex(1, len(gains) + 1), name="gain", copy=True)

    @property
    def linkage(self) -> Floats:
        """SciPy's layout, with gains for heights. SciPy's own would be √(2 n × gain)."""
        return self.tree.linkage.copy()

    @property
    def sizes(self) -> "pd.Series[int]":
        return self._by_class(np.bincount(self.codes[self._active]), "size")

    @property
    def centres(self) -> pd.DataFrame:
        return by_axis(self.means.copy(), self.sizes.index)

    def _best(self, scores: Floats, name: str) -> "pd.Series[Any]":
        best = (
            pd.Series(scores[self._active], self._active).groupby(self.codes[self._active]).idxmax()
        )
        return self._by_class(self.tree.cloud.index[best.to_numpy()].tolist(), name)

    @cached_property
    def _along_centre(self) -> Floats:
        return np.asarray(np.einsum("ij,ij->i", self.tree.points, self.means[self.codes]))

    @property
    def paragons(self) -> "pd.Series[Any]":
        """The point nearest each class's centre."""
        norms = np.einsum("ij,ij->i", self.tree.points, self.tree.points)
        return self._best(2 * self._along_centre - norms, "paragon")

    @property
    def extremes(self) -> "pd.Series[Any]":
        """The point that lies furthest out in each class's direction."""
        return self._best(self._along_centre, "extreme")

    @property
    def inertia(self) -> InertiaSplit:
        split = split_classes if self.tree.of == "rows" else split_columns
        return split(
            self.tree.analysis.solution.observed,
            self.tree.cloud,
            self.codes,
            list(self.sizes.index),
        )

    def describe(self) -> Description:
        """Test values of the variables and categories; of the rows, for classes of columns."""
        analysis = self.tree.analysis
        if self.tree.of == "rows":
            return describe_rows(analysis, self.codes, list(self.sizes.index))
        sample, columns = analysis.sample, self.tree.cloud.labels_at(self._active)
        rows = np.flatnonzero(analysis.rows.is_active)
        names = sample.table.name_rows(rows)
        counts = sample.table.take(rows).turned(columns, flat_index(names))
        return characterize(counts, self.labels, frequencies=names)

    def assign(self, new_rows: Data) -> "pd.Series[int]":
        """The class whose centre is nearest to each new row."""
        if self.tree.of != "rows":
            raise DataError("error.classes_of_columns")
        analysis = self.tree.analysis
        wider = replace(analysis, solution=replace(analysis.solution, max_axes=self.means.shape[1]))
        cloud = wider.project(new_rows)
        return pd.Series(
            kmeans.closest(cloud.positions, self.means) + 1, cloud.index, name="cluster"
        )

    def __repr__(self) -> str:
        return "\n".join(
            [pd.concat([self.sizes, self.paragons, self.extremes], axis=1).to_string(), *self.notes]
        )

    def _repr_html_(self) -> str:
        say = Speaker()
        lines = zip(self.sizes.index, self.sizes, self.paragons, self.extremes, strict=True)
        header = [say(f"term.{name}") for name in ("class", "size", "paragon", "extreme")]
        table = plain_table(header, (map(say.label, line) for line in lines))
        return tag("div", table, (tag("p", note) for note in self.notes))._repr_html_()


@public
def cluster(
    analysis: Analysis,
    n_clusters: int | None = None,
    n_axes: Axes = AUTO,
    consolidate: bool = False,
    of: str = "rows",
    exact_limit: int | None = None,
) -> Clustering:
    """Ward clustering on the factors, with the analysis's weights.

    It uses all the axes, unless those that chance could give would rule the tree, as after most
    MCAs; `notes` then says so. `n_axes` is a number of first axes, or None for all in any case.
    `consolidate` runs weighted k-means from the cut. With more than `exact_limit` distinct points,
    seeded k-means first makes 500 small classes, and `notes` says so. By default that limit follows
    the work: 20,000 points on a few axes, 12,000 on 30, and 3,000 at least.

    >>> import facto_widgets as fw
    >>> months = fw.pca(fw.datasets.temperatures().iloc[:, :12])
    >>> fw.cluster(months, 3).sizes.tolist()
    [7, 3, 5]
    """
    return Tree.grow(analysis, of, n_axes, exact_limit).cut(n_clusters, consolidate)
