"""How an analysis is shown: everything about a picture that is not the analysis itself."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from facto_widgets.analysis.groups.paths import Path, group_label
from facto_widgets.analysis.result import Analysis, check_analysis
from facto_widgets.engine.arrays import Floats, Ints
from facto_widgets.figures.display import DISPLAY, Display
from facto_widgets.figures.palette import GAP, class_color, free_slots
from facto_widgets.interpret.class_columns import check_clustering
from facto_widgets.interpret.clustering import Clustering, Tree
from facto_widgets.interpret.pairs import paired_variables
from facto_widgets.interpret.reading import Reading, interpret
from facto_widgets.tables.labels import Label
from facto_widgets.tables.stand_ins import stand_ins
from facto_widgets.text import LANGUAGES, MISSING, DataError, Speaker, check_choice

MEASURES = ("cos2", "contribution")
CLUSTER = "cluster"
MOST_RESERVED = 6
LONGEST_AXIS_NAME = 34
RATES = {"corrected": "benzecri_percent", "greenacre": "greenacre_percent"}


@dataclass(frozen=True, eq=False)
class Look:
    axes: tuple[int, ...] = (1, 2)
    """One axis alone gives one-axis views."""
    language: str = "en"
    axis_names: Mapping[int, str] = field(default_factory=dict)
    color_by: Label = None
    """A column, "cos2", "contribution" or "cluster"."""
    selection: Ints = field(default_factory=lambda: np.empty(0, np.intp))
    """Positions in the cloud of rows."""
    focus: tuple[tuple[str, Label], ...] = ()
    """Selected points of the other clouds, as (cloud, label)."""
    display: Display = field(default_factory=Display)
    clustering: Clustering | None = None
    class_names: Mapping[int, str] = field(default_factory=dict)
    class_slots: tuple[int, ...] = ()
    group_slots: Mapping[Path, int] = field(default_factory=dict)
    level_slots: Mapping[tuple[Label, Label], int] = field(default_factory=dict)
    """For the categories that were classes, and keep their colours."""
    palette: Mapping[Label, str] = field(default_factory=dict)
    """Colours by the name of a class, a category or a group."""
    shape_by: Label = None
    only: tuple[Label, ...] = ()
    omit: tuple[Label, ...] = ()
    """Variables, groups, classes or points. A cloud of which `only` names nothing stays whole."""
    rename: Mapping[Label, str] = field(default_factory=dict)
    """The text of a label; an empty one hides it."""
    offsets: Mapping[Label, tuple[float, float]] = field(default_factory=dict)
    windows: Mapping[tuple[str, tuple[int, ...]], tuple[float, ...]] = field(default_factory=dict)
    """The zoom of each view on each plane."""
    front: Mapping[str, str] = field(default_factory=dict)
    """The report's title, author and comments."""
    pinned: Analysis | None = None
    """The analysis to compare with."""
    pair: tuple[Label, ...] = ()
    spanned_by: tuple[Label, ...] = ()
    """Two or three numeric variables for the space view; by default, the first axes."""
    turn: tuple[float, ...] = ()
    """The nine numbers of that view's rotation."""
    results: Mapping[str, tuple[str, bool, int]] = field(default_factory=dict)
    """For each exercise, the last answer, whether it was right, and the number of tries."""
    reserved_slots: frozenset[int] = frozenset()
    """The groups' colours, which categories keep clear of. It follows from the analysis."""
    stand_ins: Mapping[str, str] = field(default_factory=dict)
    """The text to write for a variable. It follows from the analysis, through `applied_to`."""

    @property
    def say(self) -> Speaker:
        return Speaker(self.language, self.stand_ins)

    @property
    def wording(self) -> tuple[str, Mapping[str, str]]:
        """All that the words of a text depend on."""
        return self.language, self.stand_ins

    def applied_to(self, analysis: Analysis) -> "Look":
        """With the groups' colours set aside, and the variables' labels if they are wanted."""
        slots = [self.group_slots.get(path, k) for k, path in enumerate(analysis.group_paths)]
        look = replace(self, reserved_slots=frozenset(slots if len(slots) <= MOST_RESERVED else ()))
        if not self.display.variable_labels:
            return replace(look, stand_ins={})
        groups = (name for path in analysis.group_paths for name in path)
        taken = {*self.axis_names.values(), *self.class_names.values(), *groups}
        texts = stand_ins(analysis.table)
        return replace(look, stand_ins={c: text for c, text in texts.items() if c not in taken})

    @property
    def dimensions(self) -> list[int]:
        """The axes, counted from 0."""
        return [axis - 1 for axis in self.axes]

    def axes_in(self, other: Analysis) -> tuple[int, ...]:
        return self.axes if max(self.axes) <= other.n_axes else first_axes(other)

    def get(self, option: str) -> Any:
        return getattr(self.display if option in DISPLAY else self, option)

    def with_options(self, **changes: Any) -> "Look":
        """Its own fields, or those of its display."""
        display = {name: changes.pop(name) for name in DISPLAY if name in changes}
        return replace(self, **{"display": replace(self.display, **display), **changes})

    def check(self, analysis: Analysis) -> None:
        check_choice("language", self.language, LANGUAGES)
        if not 1 <= len(self.axes) <= 2 or len(set(self.axes)) < len(self.axes):
            raise DataError("view.two_axes")
        for axis in (*self.axes, *self.axis_names):
            analysis.check_axis(axis)
        if not pd.api.types.is_hashable(self.color_by):
            raise DataError("export.needs_column", kind=type(self.color_by).__name__)
        special = (None, *MEASURES, *([CLUSTER] if self.clustering else []))
        if self.color_by not in special:
            analysis.table.position(self.color_by)
        if self.shape_by is not None:
            analysis.table.position(self.shape_by)
        if self.pinned is not None:
            check_analysis(self.pinned)
        self._check_class_names()
        self._check_variables(analysis)

    def _check_variables(self, analysis: Analysis) -> None:
        pair, spanning = set(self.pair), set(self.spanned_by)
        if pair and not (
            len(pair) == len(self.pair) == 2 and pair <= {*paired_variables(analysis)}
        ):
            raise DataError("pairs.bad_pair")
        is_numeric = all(x in analysis.variables.index and x in analysis.table for x in spanning)
        if spanning and not (2 <= len(spanning) == len(self.spanned_by) <= 3 and is_numeric):
            raise DataError("space.bad_variables")
        turn = np.resize(self.turn, (3, 3))
        if self.turn and not (
            len(self.turn) == 9 and np.allclose(turn @ turn.T, np.eye(3), 0, 1e-2)
        ):
            raise DataError("space.bad_turn")

    def _check_class_names(self) -> None:
        """No two classes may bear one name, in this language or the other."""
        count = self.clustering.n_clusters if self.clustering and self.class_names else 0
        unnamed = (number for number in range(1, count + 1) if number not in self.class_names)
        usual = {Speaker(x)("view.class", number=number) for number in unnamed for x in LANGUAGES}
        for name, uses in Counter([*self.class_names.values(), *usual]).items():
            if uses > 1:
                raise DataError("error.name_taken", name=name)

    def with_classes(self, clustering: Clustering, analysis: Analysis) -> "Look":
        check_clustering(clustering, analysis)
        coloured = replace(self, color_by=CLUSTER)
        if clustering is self.clustering:
            return coloured
        # Names and colours belonged to the former classes.
        return replace(coloured, clustering=clustering, class_names={}, class_slots=())

    def tree(self, analysis: Analysis) -> Tree:
        """That of the classes or, for a dendrogram shown without any, the default one."""
        return self.clustering.tree if self.clustering else Tree.grow(analysis)

    def axis_title(self, analysis: Analysis, axis: int) -> str:
        name, rates = self.axis_names.get(axis), self.rates(analysis)
        percent = (analysis.percentages if rates is None else rates)[axis - 1]
        key = f"view.{'named_axis' if name else 'axis'}{'' if rates is None else '_corrected'}"
        if name and len(name) > LONGEST_AXIS_NAME:  # or the percentage would fall off the figure
            name = f"{name[: LONGEST_AXIS_NAME - 1].rstrip()}…"
        return self.say(key, axis=axis, name=name, percent=self.say.share(percent))

    def rates(self, analysis: Analysis) -> Floats | None:
        """The corrected percentages, if they are wanted and the analysis has them."""
        return analysis.corrected_rates.get(RATES.get(self.display.rates, ""))

    def class_name(self, code: int) -> str:
        return self.class_names.get(code + 1) or self.say("view.class", number=code + 1)

    def class_color(self, code: int) -> str:
        slot = self.class_slots[code] if self.class_slots else code
        return self.palette.get(self.class_name(code), class_color(slot))

    def level_colors(self, levels: list[Label]) -> list[str]:
        """For the categories of the column that gives the colours."""
        own = {x: slot for (column, x), slot in self.level_slots.items() if column == self.color_by}
        free = free_slots({own[level] for level in levels if level in own} | self.reserved_slots)
        slots = [own[level] if level in own else next(free) for level in levels]
        return [
            self.palette.get(level, GAP if level == MISSING else class_color(slot))
            for level, slot in zip(levels, slots, strict=True)
        ]

    def group_colors(self, analysis: Analysis) -> dict[Path, str]:
        slots = {path: slot for slot, path in enumerate(analysis.group_paths)} | {
            **self.group_slots
        }
        return {
            path: self.palette.get(group_label(path), class_color(slot))
            for path, slot in slots.items()
        }

    def chosen(self, analysis: Analysis, cloud: str) -> Ints:
        """The selected positions in a cloud."""
        if cloud == "rows":
            return self.selection
        twins = ("links", "variables") if cloud in ("links", "variables") else (cloud,)
        wanted = {label for name, label in self.focus if name in twins}
        if not wanted:
            return np.empty(0, np.intp)
        points = analysis.cloud(cloud)
        return np.flatnonzero([x in wanted for x in points.labels_at(np.arange(len(points)))])


def first_axes(analysis: Analysis) -> tuple[int, ...]:
    return (1, 2)[: analysis.n_axes]


def reading_of(analysis: Analysis, look: Look) -> Reading:
    """With the classes, and with the axes on screen if the user chose them."""
    asked = () if look.axes == first_axes(analysis) else look.axes
    reading = interpret(
        analysis, axes=asked, clustering=look.clustering, class_names=look.class_names
    )
    return reading.told_by(look.say)
