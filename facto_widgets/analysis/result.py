"""The one result type that every method returns."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, ClassVar, cast

import numpy as np
import pandas as pd

from facto_widgets.analysis import filled, inertia, points
from facto_widgets.analysis.clouds import Barycentres, Cloud, Directions, by_axis
from facto_widgets.analysis.codings import Counts
from facto_widgets.analysis.contingency import Contingency, burt_table
from facto_widgets.analysis.groups import partial_axes
from facto_widgets.analysis.groups.cloud import Groups, by_group
from facto_widgets.analysis.groups.outline import Outline
from facto_widgets.analysis.groups.paths import Path
from facto_widgets.analysis.imputation import Imputation
from facto_widgets.analysis.origin import Origin
from facto_widgets.analysis.recipe import Recipe, title
from facto_widgets.analysis.sample import Sample
from facto_widgets.analysis.sides import Sides
from facto_widgets.analysis.solution import Solution
from facto_widgets.analysis.summary import SHOWN_AXES, Summary
from facto_widgets.engine.arrays import Floats, Ints, read_only
from facto_widgets.engine.regression import Design
from facto_widgets.tables.calls import chained
from facto_widgets.tables.checks import check_whole
from facto_widgets.tables.indicators import joined_again
from facto_widgets.tables.labels import Label, flat_index
from facto_widgets.tables.table import Data, Table
from facto_widgets.text import DataError, Message, Speaker, check_choice
from facto_widgets.text.markup import Element


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    """An immutable factor analysis. Its tables are computed when they are asked for."""

    solution: Solution
    table: Table
    """The table that was analysed, with any rows that were dropped."""
    notes: tuple[Message, ...]
    """What was set aside or decided for the user, and why."""
    roles: dict[Label, str]
    """For each column that is not left out, whether it is active or supplementary."""
    total_rows: Ints
    """Where the table has totals that were made supplementary unasked."""
    recipe: Recipe
    """Running this gives the analysis again."""
    imputation: Imputation | None = None
    outline: Outline = field(default_factory=Outline)
    sides: Sides | None = None
    own_clouds: Mapping[str, Callable[["Analysis"], Cloud]] = field(default_factory=dict)
    """What a method or a derivation adds to the usual clouds, or puts in their place."""

    origin: Origin | None = None

    separate: ClassVar[Callable[..., "Analysis"]]
    subcloud: ClassVar[Callable[..., "Analysis"]]
    where_known: ClassVar[Callable[..., "Analysis"]]
    between: ClassVar[Callable[..., "Analysis"]]
    within: ClassVar[Callable[..., "Analysis"]]
    constrain: ClassVar[Callable[..., "Analysis"]]
    rotate: ClassVar[Callable[..., "Analysis"]]
    coinertia: ClassVar[Callable[..., "Analysis"]]
    group_coinertia: ClassVar[Callable[..., "Analysis"]]

    @property
    def share(self) -> float:
        """The part of its parent's inertia, from 0 to 1; for a co-inertia, the RV."""
        return self.origin.share if self.origin else 1.0

    @property
    def removed(self) -> tuple[Design, ...]:
        """The effects that were taken out of the rows."""
        return self.origin.removed if self.origin else ()

    @property
    def lost_freedoms(self) -> int:
        return sum(design.rank(self.sample.weights) for design in self.removed)

    @cached_property
    def dependent_columns(self) -> list[Label]:
        """The active ones, and those that a step made from them or from a map."""
        found = list(self.sample.columns)
        for position, step in enumerate(steps := self.recipe.steps):
            crosses = step.name == "cross_factors" and not set(found).isdisjoint(step.arguments[:2])
            if crosses or step.name in ("add_classes", "mark_rows"):
                found.append(self.recipe.source.table(steps[: position + 1]).columns[-1])
        return found

    @property
    def reference_obstacle(self) -> Message | None:
        """Why its columns cannot be shuffled, to see what eigenvalues chance gives."""
        if obstacle := self.sample.redrawing_obstacle:
            return Message(obstacle)
        if not all(block.coding.can_be_shuffled for block in self.solution.root.blocks):
            return Message("error.no_permutation")
        return self.sample.shuffling_obstacle

    @property
    def is_rotated(self) -> bool:
        return self.solution.root.decomposition.turned_from is not None

    @property
    def explanatory(self) -> list[Label]:
        """The variables whose fitted values build the axes."""
        if not (self.origin and self.solution.actual):
            return []
        return list(self.origin.by) or self.origin.parent.explanatory

    @property
    def method(self) -> str:
        return self.solution.root.method

    @property
    def sample(self) -> Sample:
        return self.solution.sample

    @property
    def variances(self) -> Floats:
        """The eigenvalues of every axis, even past those that the clouds hold."""
        criterion = self.solution.root.decomposition.criterion
        return self.solution.all_eigenvalues if criterion is None else criterion

    @property
    def n_dimensions(self) -> int:
        """How many axes there are. Of a sparse table's, `variances` has only the first."""
        return self.solution.root.decomposition.rank or len(self.variances)

    @property
    def sole_axes(self) -> int | None:
        """How many axes were found, if there are others that cannot be."""
        return self.n_axes if self.solution.root.decomposition.rank else None

    @property
    def mean_variance(self) -> float:
        rank = self.solution.root.decomposition.rank
        return self.solution.inertia / rank if rank else float(self.variances.mean())

    @property
    def percentages(self) -> Floats:
        """Of the total inertia."""
        return 100 * self.variances / self.solution.inertia

    @cached_property
    def corrected_rates(self) -> dict[str, Floats]:
        coding = None if self.sample.derived else self.solution.sole_coding
        rates = coding.corrected_rates(self.variances) if coding else {}
        return {name: read_only(values) for name, values in rates.items()}

    @property
    def eigenvalues(self) -> pd.DataFrame:
        values, percent = self.variances, self.percentages
        table = {"eigenvalue": values, "percent": percent, "cumulative_percent": percent.cumsum()}
        axes = pd.RangeIndex(1, len(values) + 1, name="axis")
        return pd.DataFrame(table | self.corrected_rates, axes)

    @property
    def eigenvectors(self) -> pd.DataFrame:
        """Unit vectors, with a row for each coded column of the active variables."""
        blocks = self.solution.root.blocks
        labels = self._column_index([x for block in blocks for x in block.coding.labels])
        return by_axis(self.solution.vectors.copy(), labels)

    def _column_index(self, labels: list[Label]) -> "pd.Index[Any]":
        if all(label in self.sample.table for label in labels):
            return self.sample.table.column_index(labels)
        pairs = all(isinstance(label, tuple) for label in labels)
        return pd.MultiIndex.from_tuples(labels) if pairs else flat_index(labels)

    @property
    def n_axes(self) -> int:
        """How many axes the clouds' tables hold."""
        return self.solution.n_axes

    @cached_property
    def _clouds(self) -> dict[str, Cloud]:
        return {}

    def cloud(self, name: str) -> Cloud:
        makers = CLOUDS | dict(self.own_clouds)
        check_choice("of", name, makers)
        if name not in self._clouds:
            self._clouds[name] = makers[name](self)
        return self._clouds[name]

    @property
    def clouds(self) -> dict[str, Cloud]:
        """Those that hold any point, by name."""
        named = {name: self.cloud(name) for name in (*CLOUDS, *self.own_clouds)}
        return {name: cloud for name, cloud in named.items() if len(cloud)}

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """The results that are no cloud, by name."""
        tables = {"fitted_rows": self.fitted_rows.coordinates} if self.explanatory else {}
        if len(groups := self.groups):
            tables |= {"lg": groups.lg, "rv": groups.rv, "partial_points": self.partial_points()}
        return tables

    @property
    def rows(self) -> Cloud:
        return self.cloud("rows")

    @cached_property
    def fitted_rows(self) -> Cloud:
        """After `between` or `constrain`, the fitted values, which build the axes."""
        if not self.explanatory:
            raise DataError("derived.no_fitted_rows")
        return points.building_rows(self.solution)

    @property
    def columns(self) -> Cloud:
        """Columns of counts."""
        return self.cloud("columns")

    @property
    def variables(self) -> Directions:
        """Numeric variables."""
        return cast(Directions, self.cloud("variables"))

    @property
    def categories(self) -> Barycentres:
        return cast(Barycentres, self.cloud("categories"))

    @property
    def links(self) -> Cloud:
        """r² or η² of each variable with each axis."""
        return self.cloud("links")

    @property
    def groups(self) -> Groups:
        return cast(Groups, self.cloud("groups"))

    @property
    def partial_axes(self) -> Directions:
        return cast(Directions, self.cloud("partial_axes"))

    @cached_property
    def group_paths(self) -> list[Path]:
        """Of every group or layer that a point belongs to."""
        clouds = self.groups, *self.clouds.values()
        return [path for path in dict.fromkeys(p for cloud in clouds for p in cloud.groups) if path]

    @cached_property
    def coded_roles(self) -> dict[Label, str]:
        """The roles of the columns that vary, the others being set aside."""
        blocks = reversed(list(self.solution.blocks()))
        return {
            column: "active" if active else "supplementary"
            for block, active in blocks
            for column in block.coding.columns
        }

    @property
    def has_counts(self) -> bool:
        """Whether any columns of counts build the axes."""
        return bool(self.columns.is_active.any())

    @property
    def is_of_counts(self) -> bool:
        """Whether one table of counts builds the axes."""
        return self.solution.sole_coding is not None and self.has_counts

    @cached_property
    def cells(self) -> int:
        """About how many numbers it holds of its own."""
        parts = (part for block, _ in self.solution.blocks() for part in block.matrix.parts)
        axes = self.solution.root.decomposition.projector.size + len(self.table) * self.n_axes
        return sum(part.cells for part in parts) + axes

    def factors_of(self, rows: Ints) -> Floats:
        """The coordinates of a few rows, which spares working out the whole cloud."""
        return self.solution.observed.factors_of(rows)

    @property
    def contingency(self) -> Contingency:
        """Observed and expected counts, profiles, departures and the χ² test."""
        if not self.solution.active_blocks(Counts):
            raise DataError("error.needs_counts")
        return Contingency(self.solution)

    @property
    def burt(self) -> pd.DataFrame:
        """The active variables crossed with each other, in weighted counts."""
        return burt_table(self.solution, self.categories.index)

    @cached_property
    def filled_cells(self) -> filled.Cells:
        """For each active column that has any, the rows of the table and the values put there."""
        return filled.cells(self.solution, self.table)

    @property
    def completed(self) -> pd.DataFrame:
        """The table with its filled cells. An imputed answer is given as its likeliest category."""
        return filled.completed(self.table, self.filled_cells)

    @property
    def imputed(self) -> pd.DataFrame:
        """True where `completed` has a filled cell."""
        return filled.marks(self.table, self.filled_cells)

    @cached_property
    def filled_shares(self) -> Floats:
        """For each point of the rows, the share of its active cells that were filled."""
        return filled.shares(self.solution, self.table, self.filled_cells)

    def check_axis(self, axis: Any, count: int | None = None) -> int:
        count = self.n_axes if count is None else count
        if not isinstance(axis, int | np.integer) or not 1 <= axis <= count:
            raise DataError("error.unknown_axis", axis=repr(axis), count=count)
        return int(axis)

    @chained
    def flip(self, *axes: int) -> "Analysis":
        """The same analysis with these axes reversed, in every cloud and table."""
        turned = {self.check_axis(axis) for axis in axes}
        recipe = replace(self.recipe, flipped=self.recipe.flipped ^ turned)
        return replace(self, solution=self.solution.flipped(turned), recipe=recipe)

    def partial_points(self, of: str = "rows") -> pd.DataFrame:
        """Where each active group alone would put each row or category."""
        check_choice("of", of, ("rows", "categories"))
        values = self.groups.partial_factors() if of == "rows" else self.groups.partial_barycentres
        return by_group(values, self.cloud(of).index, self.groups.active_index)

    def project(self, new_rows: Data) -> Cloud:
        """Place other rows, with what the analysis learnt. Columns are matched by name."""
        if isinstance(new_rows, dict):
            new_rows = pd.concat(new_rows, axis=1)
        return points.projected_rows(self.solution, self.new_sample(Table.of(new_rows)))

    def new_sample(self, table: Table) -> Sample:
        """Other rows, checked and with their gaps filled."""
        table = joined_again(self.recipe.steps, table)
        needed = replace(self.solution.root.plan, active=True).active_columns()
        sample = self.sample.for_new_rows(table, needed)
        for block in self.solution.root.blocks:
            block.coding.check_new_rows(sample)
        return self.imputation.for_new_rows(sample) if self.imputation else sample

    def reconstruct(self, n_axes: int) -> pd.DataFrame:
        """The active columns as the first axes see them, in the original units.

        A category gives its fitted indicator; with 0 axes, every row is the mean row.
        """
        self.sample.table.check_every_cell()
        check_whole("n_axes", n_axes, 0, len(self.solution.all_eigenvalues))
        labels = [x for block in self.solution.root.blocks for x in block.coding.decoded_labels]
        values, index = self.solution.rebuilt(n_axes), self.sample.index.copy()
        return pd.DataFrame(values, index, self._column_index(labels), copy=False)

    def split_inertia(self, by: Any, of: str = "rows") -> inertia.InertiaSplit:
        """Split the inertia of the rows, or of the columns of counts, between and within classes.

        `by` is a Series, a variable, or a level of the cloud's index. For the rows it may be two
        factors, whose cells' inertia then splits into an additive part and the interaction.
        """
        check_choice("of", of, ("rows", "columns"))
        if of == "rows":
            if hasattr(by, "iloc") and by.index.equals(self.table.index):
                by = by.iloc[self.sample.positions]
            return inertia.split_rows(self.solution.observed, self.rows, by)
        if not self.has_counts:
            raise DataError("error.needs_counts")
        classes = inertia.read_classes(Table(pd.DataFrame(index=self.columns.index)), by)
        return inertia.split_columns(self.solution, self.columns, *classes)

    def scaled_deviations(self, by: Any) -> pd.DataFrame:
        """For each two categories, the gap between their barycentres, in deviations of the axis.

        From 0.5, it is called notable.
        """
        if isinstance(by, pd.Series) and by.index.equals(self.table.index):
            by = by.iloc[self.sample.positions]
        return inertia.scaled_deviations(self.rows, *inertia.read_classes(self.sample.table, by))

    @property
    def size(self) -> Message:
        """Such as "15 rows × 12 variables"."""
        rows = np.count_nonzero(self.sample.weights)
        if not self.roles:
            return Message("word.size_of_distances", rows=rows)
        columns = sum(len(block.coding.columns) for block in self.solution.root.blocks)
        key = "word.size_in_variables" if len(self.links) > len(self.columns) else "word.size"
        return Message(key, rows=rows, columns=columns)

    def summary(self, language: str = "en") -> Element:
        """The method, the table's size, the first eigenvalues and the notes."""
        clouds = {name: self.cloud(name) for name in ("rows", "columns", "links", "groups")}
        return self._summary().markup(clouds, Speaker(language))

    def _summary(self) -> Summary:
        notes = (self.origin.question, *self.notes) if self.origin else self.notes
        return Summary(self.headline, self.size, self.eigenvalues.head(SHOWN_AXES), notes)

    @property
    def headline(self) -> Message:
        """The method and, if the analysis is derived from another, how."""
        method = Message(f"method.{self.method}")
        if not self.origin:
            return method
        return Message("word.derived", method=method, how=list(map(title, self.recipe.derivations)))

    def _repr_html_(self) -> str:
        return self.summary()._repr_html_()

    def __repr__(self) -> str:
        return self._summary().text()

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in (each.name for each in fields(self))}


CLOUDS: dict[str, Callable[[Analysis], Cloud]] = {
    "rows": lambda a: points.rows(a.solution),
    "columns": lambda a: points.columns(a.solution),
    "variables": lambda a: points.variables(a.solution),
    "categories": lambda a: points.categories(a.solution),
    "links": lambda a: points.links(a.solution, a.variables, a.categories),
    # A copy with no caches: a cycle would keep a large analysis in memory after its last use.
    "groups": lambda a: Groups.of(a.solution, replace(a).separate),
    "partial_axes": lambda a: partial_axes.of_groups(a.solution, a.groups),
}


def check_analysis(value: object) -> None:
    if not isinstance(value, Analysis):
        raise DataError("error.not_an_analysis", kind=type(value).__name__)
