"""An exploration: frozen settings, and what follows from them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from facto_widgets.analysis.default_roles import HELD_BACK, weight_columns
from facto_widgets.analysis.recipe import Recipe
from facto_widgets.analysis.result import Analysis
from facto_widgets.engine.arrays import Ints
from facto_widgets.engine.ward import FEW_POINTS
from facto_widgets.export.code import Origin, plot_call, script
from facto_widgets.figures.look import Look
from facto_widgets.interpret.clustering import AUTO, Axes, Clustering
from facto_widgets.tables.labels import Label
from facto_widgets.text import Message


@dataclass(frozen=True)
class Cut:
    """The keywords of `fw.cluster`."""

    n_clusters: int | None = None
    n_axes: Axes = AUTO
    consolidate: bool = False
    of: str = "rows"
    exact_limit: int = FEW_POINTS
    """Lower than the function's, since every click grows the tree again."""


@dataclass(frozen=True, eq=False)
class Visit:
    """An analysis that was left for another, and what belonged to its axes and its table."""

    recipe: Recipe
    axis_names: Mapping[int, str]
    n_clusters: int | None
    color_by: Label


@dataclass(frozen=True, eq=False)
class Remembered:
    """Choices that the current method may have no use for, kept for those that do."""

    recipes: tuple[Recipe, ...] = ()
    """The last one of each method that was left, the latest last."""
    roles: Mapping[Label, str] = field(default_factory=dict)
    """Those that the user gave to columns, under any method."""
    arrival: Mapping[Label, str] = field(default_factory=dict)
    """The unusual roles that the current method began with."""
    visits: tuple[Visit, ...] = ()
    stepped_aside: tuple[Label, ...] = ()
    """The columns that were active until a question was asked about them."""


@dataclass(frozen=True, eq=False)
class KnownClass:
    """A class that has been on screen. It carries either a name or a colour."""

    lines: str
    """The fingerprint of the labels of the table's rows, or of its columns."""
    members: Ints
    """Positions among those."""
    name: str | None = None
    slot: int | None = None


@dataclass(frozen=True, eq=False)
class Settings:
    """All that the user has chosen. It holds no result, so undo can keep many."""

    recipe: Recipe
    look: Look = field(default_factory=Look)
    cut: Cut | None = None
    views: tuple[str, ...] = ()
    tab: str = "axes"
    remembered: Remembered = field(default_factory=Remembered)
    known_classes: tuple[KnownClass, ...] = ()
    """Those of earlier cuts, the latest first."""
    hidden_tabs: tuple[str, ...] = ()

    def shows_as(self, other: "Settings") -> bool:
        rest = (self.cut, self.views, self.tab) == (other.cut, other.views, other.tab)
        return rest and self.looks_as(other)

    def looks_as(self, other: "Settings") -> bool:
        pairs = ((getattr(self.look, f.name), getattr(other.look, f.name)) for f in fields(Look))
        return all(
            a is b or (np.array_equal(a, b) if isinstance(a, np.ndarray) else a == b)
            for a, b in pairs
        )

    def with_look(self, **changes: Any) -> "Settings":
        return replace(self, look=self.look.with_options(**changes))

    def with_recipe(self, **changes: Any) -> "Settings":
        return replace(self, recipe=replace(self.recipe, **changes))

    def with_options(self, **changes: Any) -> "Settings":
        return replace(self, recipe=self.recipe.with_options(**changes))


@dataclass(frozen=True, eq=False)
class State:
    settings: Settings
    analysis: Analysis
    clustering: Clustering | None = None
    news: tuple[Message, ...] = ()
    """What the last change did."""

    @property
    def recipe(self) -> Recipe:
        return self.settings.recipe

    @property
    def pinned(self) -> Analysis | None:
        return self.settings.look.pinned

    @property
    def lost_rows(self) -> int:
        return self.analysis.sample.dropped

    @cached_property
    def look(self) -> Look:
        return replace(self.settings.look, clustering=self.clustering).applied_to(self.analysis)

    @cached_property
    def notes(self) -> tuple[Message, ...]:
        """The analysis's notes. Given a list of active columns, it does not explain the others."""
        analysis, recipe = self.analysis, self.recipe
        if recipe.get("active") is None:
            return analysis.notes
        reader = recipe.reader()
        weights = weight_columns(analysis.table, recipe.get("weights"))
        held = [
            column
            for column in analysis.table.columns
            if (reason := reader.held_back(column))
            and analysis.roles.get(column, "out") == HELD_BACK[reason]
            and column not in weights
        ]
        return (*reader.reasons(held), *analysis.notes)

    def code(self, figures: bool = False, origin: Origin | None = None) -> str:
        settings = self.settings
        plots = [plot_call(view, self.analysis, self.look) for view in settings.views if figures]
        clusters = self.clustering.call() if self.clustering else None
        return script(self.recipe, clusters, plots, origin=origin, pinned=self.pinned)


Edit = Callable[[State], Settings]
