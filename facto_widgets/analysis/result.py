"""The one result type that every method returns."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from facto_widgets.analysis import groups, inertia, points, summary
from facto_widgets.analysis.clouds import CLOUDS, Barycentres, Cloud, Directions
from facto_widgets.analysis.codings import Categories, Counts
from facto_widgets.analysis.contingency import Contingency, burt_table
from facto_widgets.analysis.eigenvalues import eigenvalue_table
from facto_widgets.analysis.fit import Fit
from facto_widgets.analysis.specification import Specification
from facto_widgets.analysis.tree import grow
from facto_widgets.engine.arrays import Ints
from facto_widgets.tables.calls import Call
from facto_widgets.tables.checks import check_whole
from facto_widgets.tables.table import Data, Label, Table, flat_index
from facto_widgets.text import MISSING, DataError, Message, Speaker, check_choice
from facto_widgets.text.markup import Element


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    """An immutable factor analysis. Its tables are computed when they are asked for."""

    fit: Fit
    table: Table
    """The table that was analysed, with any rows that were dropped."""
    notes: tuple[Message, ...]
    """What was set aside or decided for the user, and why."""
    roles: dict[Label, str]
    """For each column that is not left out, whether it is active or supplementary."""
    total_rows: Ints
    """Where the table has totals that were made supplementary unasked."""
    source: Any
    specification: Specification
    """Running this on `source` gives the analysis again."""
    steps: tuple[Call, ...] = ()
    """The recoding that the method did first, unasked."""

    @property
    def method(self) -> str:
        return self.fit.root.method

    @property
    def eigenvalues(self) -> pd.DataFrame:
        return eigenvalue_table(self.fit)

    @property
    def n_axes(self) -> int:
        """How many axes the clouds' tables hold."""
        return self.fit.n_axes

    @cached_property
    def rows(self) -> Cloud:
        return points.rows(self.fit)

    @cached_property
    def columns(self) -> Cloud:
        """Columns of counts."""
        return points.columns(self.fit)

    @cached_property
    def variables(self) -> Directions:
        """Numeric variables."""
        return points.variables(self.fit)

    @cached_property
    def categories(self) -> Barycentres:
        return points.categories(self.fit)

    @cached_property
    def links(self) -> Cloud:
        """r² or η² of each variable with each axis."""
        return points.links(self.fit, self.variables, self.categories)

    @cached_property
    def groups(self) -> groups.Groups:
        return groups.Groups.of(self)

    @cached_property
    def partial_axes(self) -> Directions:
        return groups.partial_axes(self.fit, self.groups)

    def cloud(self, name: str) -> Cloud:
        check_choice("of", name, CLOUDS)
        cloud: Cloud = getattr(self, name)
        return cloud

    @property
    def contingency(self) -> Contingency:
        """Observed and expected counts, profiles, departures and the χ² test."""
        if not any(isinstance(block.coding, Counts) for block in self.fit.root.blocks):
            raise DataError("error.needs_counts")
        return Contingency(self.fit)

    @property
    def burt(self) -> pd.DataFrame:
        """The active variables crossed with each other, in weighted counts."""
        return burt_table(self.fit, self.categories.index)

    def check_axis(self, axis: Any, count: int | None = None) -> int:
        count = self.n_axes if count is None else count
        if not isinstance(axis, int | np.integer) or not 1 <= axis <= count:
            raise DataError("error.unknown_axis", axis=repr(axis), count=count)
        return int(axis)

    def flip(self, *axes: int) -> "Analysis":
        """The same analysis with these axes reversed, in every cloud and table."""
        turned = {self.check_axis(axis) for axis in axes}
        specification = replace(self.specification, flipped=self.specification.flipped ^ turned)
        return replace(self, fit=self.fit.flipped(turned), specification=specification)

    def separate(self, group: Label) -> "Analysis":
        """A group's separate analysis, which is also ``analysis.groups.separate[group]``."""
        found = {member.node.path: member for member in groups.members(self.fit)}
        member = found[groups.find_path(list(found), group)]
        part = Call("separate", (member.label,))
        specification = replace(self.specification, part=part, flipped=frozenset())
        fit, notes = member.separate, list(self.notes)
        if fit.triplet.table.has_gaps:  # a supplementary group: on its own, it needs every cell
            root = grow(replace(fit.root.plan, active=True), fit.sample, [])
            fit = replace(fit, root=root or fit.root)
            notes.append(Message("note.separate_gaps"))
        roles = {
            column: "active" if active else "supplementary"
            for block, active in fit.blocks()
            for column in block.coding.columns
            if column in self.roles
        }
        return replace(self, fit=fit, notes=tuple(notes), roles=roles, specification=specification)

    def partial_points(self, of: str = "rows") -> pd.DataFrame:
        """Where each active group alone would put each row or category."""
        check_choice("of", of, ("rows", "categories"))
        values = self.groups.partial_factors() if of == "rows" else self.groups.partial_barycentres
        return groups.by_group(values, self.cloud(of).index, self.groups.active_index)

    def project(self, new_rows: Data) -> Cloud:
        """Place other rows, with what the fit learnt. Columns are matched by name."""
        if isinstance(new_rows, dict):
            new_rows = pd.concat(new_rows, axis=1)
        for step in self.steps:
            if not all(name in Table.of(new_rows) for name in step.arguments[0]):
                new_rows = step.run(new_rows)
        needed = replace(self.fit.root.plan, active=True).active_columns()
        sample = self.fit.sample.for_new_rows(Table.of(new_rows), needed)
        neutral = [MISSING] if sample.treatments["categorical"] == "passive" else []
        for coding in (block.coding for block in self.fit.root.blocks):
            unseen = coding.unseen(sample.table) if isinstance(coding, Categories) else []
            for variable, level in unseen:
                if level not in neutral:
                    raise DataError("error.unseen_category", variable=variable, category=level)
        return points.projected_rows(self.fit, sample)

    def reconstruct(self, n_axes: int) -> pd.DataFrame:
        """The active columns as the first axes see them, in the original units.

        A category gives its fitted indicator; with 0 axes, every row is the mean row.
        """
        fit, count = self.fit, len(self.fit.all_eigenvalues)
        check_whole("n_axes", n_axes, 0, count)
        factors, parts, labels = fit.factors_on(n_axes), [], []
        weighted = fit.sample.weights[:, None] * factors / fit.all_eigenvalues[:n_axes]
        for block in fit.root.blocks:
            coded = factors @ (weighted.T @ block.matrix.dense())
            parts.append(block.coding.decode(coded, fit.sample))
            coding = block.coding
            labels += coding.labels if isinstance(coding, Categories) else coding.columns
        known = all(label in self.table for label in labels)
        columns = self.table.column_index(labels) if known else flat_index(labels)
        if not known and all(isinstance(label, tuple) for label in labels):
            columns = pd.MultiIndex.from_tuples(labels)
        return pd.DataFrame(np.hstack(parts), fit.sample.index.copy(), columns)

    def split_inertia(self, by: Any, of: str = "rows") -> inertia.InertiaSplit:
        """Split the inertia of the rows, or of the columns of counts, between and within classes.

        `by` is a Series, a variable, or a level of the cloud's index.
        """
        check_choice("of", of, ("rows", "columns"))
        if of == "rows":
            if isinstance(by, pd.Series) and by.index.equals(self.table.frame.index):
                by = by.iloc[self.fit.sample.positions]
            classes = inertia.read_classes(self.fit.sample.table, by)
            return inertia.split_rows(self.fit, self.rows, *classes)
        if not self.columns.is_active.any():
            raise DataError("error.needs_counts")
        classes = inertia.read_classes(Table(pd.DataFrame(index=self.columns.index)), by)
        return inertia.split_columns(self.fit, self.columns, *classes)

    def summary(self, language: str = "en") -> Element:
        """The method, the table's size, the first eigenvalues and the notes."""
        return summary.summary(self, Speaker(language))

    def _repr_html_(self) -> str:
        return self.summary()._repr_html_()

    def __repr__(self) -> str:
        return summary.plain_summary(self)

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}


def check_analysis(value: object) -> None:
    if not isinstance(value, Analysis):
        raise DataError("error.not_an_analysis", kind=type(value).__name__)
