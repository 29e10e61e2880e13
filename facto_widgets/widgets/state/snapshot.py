"""The explorer's state: frozen settings, and what follows from them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from facto_widgets.analysis.result import Analysis
from facto_widgets.analysis.roles import HELD_BACK, Reader, weight_columns
from facto_widgets.analysis.specification import Specification
from facto_widgets.export.code import plot_call, script
from facto_widgets.figures.look import Look
from facto_widgets.interpret.clustering import Clustering
from facto_widgets.tables.calls import Call
from facto_widgets.tables.table import Table
from facto_widgets.text import Message


@dataclass(frozen=True)
class Cut:
    """The keywords of `fw.cluster`."""

    n_clusters: int | None = None
    n_axes: int | None = None
    consolidate: bool = False
    of: str = "rows"

    def call(self, on: Call | None = None) -> Call:
        given = {
            f.name: getattr(self, f.name)
            for f in fields(self)
            if getattr(self, f.name) != f.default
        }
        return Call("cluster", keywords=given, on=on)


@dataclass(frozen=True, eq=False)
class Settings:
    """All that the user has chosen. It holds no result, so undo can keep many."""

    steps: tuple[Call, ...]
    specification: Specification
    look: Look = field(default_factory=Look)
    cut: Cut | None = None
    views: tuple[str, ...] = ()
    tab: str = "axes"

    def shows_as(self, other: "Settings") -> bool:
        rest = (self.cut, self.views, self.tab) == (other.cut, other.views, other.tab)
        pairs = ((getattr(self.look, f.name), getattr(other.look, f.name)) for f in fields(Look))
        return rest and all(
            np.array_equal(a, b) if isinstance(a, np.ndarray) else a == b for a, b in pairs
        )

    def with_look(self, **changes: Any) -> "Settings":
        return replace(self, look=replace(self.look, **changes))

    def with_options(self, **changes: Any) -> "Settings":
        return replace(self, specification=self.specification.with_options(**changes))


class Source:
    """The user's data, and the table that recoding steps make of it."""

    def __init__(self, data: Table | Mapping[Any, Table], notes: tuple[Message, ...] = ()) -> None:
        """`notes` say how a file was read."""
        self.data, self.notes = data, notes
        self._recent: dict[tuple[Call, ...], Any] = {}

    def table(self, steps: tuple[Call, ...]) -> Any:
        if not steps:
            return self.data
        if steps not in self._recent:
            table = Table.of(steps[-1].run(self.table(steps[:-1])))
            self._recent = {**dict(list(self._recent.items())[-1:]), steps: table}
        return self._recent[steps]


@dataclass(frozen=True, eq=False)
class State:
    source: Source
    settings: Settings
    analysis: Analysis
    clustering: Clustering | None = None
    news: tuple[Message, ...] = ()
    """What the last change did."""

    @property
    def specification(self) -> Specification:
        return self.settings.specification

    @property
    def lost_rows(self) -> int:
        """How many rows of the table are on no map."""
        return len(self.analysis.table) - len(self.analysis.fit.sample.positions)

    @cached_property
    def look(self) -> Look:
        return replace(self.settings.look, clustering=self.clustering)

    @cached_property
    def notes(self) -> tuple[Message, ...]:
        """The analysis's notes. Given a list of active columns, it does not explain the others."""
        analysis, specification = self.analysis, self.specification
        if specification.get("active") is None:
            return analysis.notes
        reader = Reader.of(analysis.table, specification.get("categorical"), specification.method)
        weights = weight_columns(analysis.table, specification.get("weights"))
        held = [
            column
            for column in analysis.table.columns
            if (reason := reader.held_back(column))
            and analysis.roles.get(column, "out") == HELD_BACK[reason]
            and column not in weights
        ]
        return (*reader.reasons(held), *analysis.notes)

    def code(self, figures: bool = False) -> str:
        settings = self.settings
        plots = [plot_call(view, self.analysis, self.look) for view in settings.views if figures]
        return script(
            settings.steps, self.analysis, settings.cut.call() if settings.cut else None, plots
        )


Edit = Callable[[State], Settings]
