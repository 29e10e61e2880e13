"""The colour of each point, and the legend that says what it means."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from facto_widgets.analysis.groups.paths import group_label
from facto_widgets.analysis.result import Analysis
from facto_widgets.engine.arrays import Floats, Ints, ratio
from facto_widgets.figures import palette
from facto_widgets.figures.look import CLUSTER, MEASURES, Look
from facto_widgets.figures.scene import Key, Paint, Ramp
from facto_widgets.tables.crossing import codes_with_gaps
from facto_widgets.tables.labels import Label

CROWD = 500
# For active points, then supplementary ones.
ROLE_COLORS = {
    "rows": (palette.BLUE, palette.PINK),
    "columns": (palette.RED, palette.GREEN),
}


@dataclass(frozen=True)
class Classes:
    """A partition of a cloud, as it is shown."""

    codes: Ints
    levels: list[Label]
    names: list[str]
    colors: list[str]
    labels: list[Label]
    """What options call each class: (variable, category), or ("cluster", number)."""


@dataclass(frozen=True)
class Colours:
    paint: Paint
    legend: list[Key] = field(default_factory=list)
    ramp: Ramp | None = None
    roles: tuple[str, str] = (palette.MUTED, palette.MUTED)
    """What the legend shows for active and for supplementary points."""
    is_backdrop: bool = False


@dataclass(frozen=True)
class Colouring:
    analysis: Analysis
    look: Look

    @cached_property
    def _column_kind(self) -> str | None:
        """How the column that gives the colours is read, if a column does."""
        analysis, column = self.analysis, self.look.color_by
        # The map must agree with the tree, even if a column bears the same name as its classes.
        by_class = self.look.clustering and column == CLUSTER
        if column is None or column not in analysis.table or by_class:
            return None
        coded = any(variable == column for variable, _ in analysis.categories.labels)
        return "numeric" if analysis.table.kind(column) == "numeric" and not coded else "classes"

    def classes(self, cloud: str) -> Classes | None:
        look, clustering = self.look, self.look.clustering
        if cloud == "rows" and self._column_kind == "classes":
            return self._of_column(look.color_by)
        if clustering and look.color_by == CLUSTER and clustering.tree.of == cloud:
            numbers = list(range(clustering.n_clusters))
            names, colors = ([*map(f, numbers)] for f in (look.class_name, look.class_color))
            return Classes(
                clustering.codes, numbers, names, colors, [(CLUSTER, k + 1) for k in numbers]
            )
        return None

    def _of_column(self, column: Label) -> Classes:
        codes, levels = codes_with_gaps(self.analysis.table, column)
        kept, names = codes[self.analysis.sample.positions], list(map(self.look.say.label, levels))
        return Classes(
            kept, levels, names, self.look.level_colors(levels), [(column, x) for x in levels]
        )

    def shapes(self, cloud: str) -> Classes | None:
        """The classes that markers tell apart. In print, those that would have had colours."""
        if cloud == "rows" and self.look.shape_by is not None:
            return self._of_column(self.look.shape_by)
        return self.classes(cloud) if self.look.display.style == "print" else None

    def sources(self) -> list[str]:
        """Which variables the rows' keys are the categories of."""
        look, in_print = self.look, self.look.display.style == "print"
        colour = look.color_by if self._column_kind == "classes" else None
        shape = colour if in_print and look.shape_by is None else look.shape_by
        named = {"colour": None if in_print and colour == shape else colour, "shape": shape}
        return [look.say(f"view.{x}_from", variable=y) for x, y in named.items() if y is not None]

    def of(self, name: str) -> Colours:
        analysis, look = self.analysis, self.look
        cloud, say = analysis.cloud(name), look.say
        if classes := self.classes(name):
            held = np.flatnonzero(np.bincount(classes.codes))
            legend = [
                Key("solid", classes.colors[k], classes.names[k], classes.labels[k]) for k in held
            ]
            return Colours(Paint(classes.codes, tuple(classes.colors)), legend)
        if name == "rows" and self._column_kind == "numeric":
            values = analysis.sample.table.numbers([look.color_by])[:, 0]
            return self._graded(values, say.label(look.color_by), ".4g", say("word.missing"))
        if not self._column_kind and look.color_by in MEASURES:
            return self._by_measure(name)
        if any(paths := cloud.groups):
            by_path = look.group_colors(analysis)
            shown = filter(None, dict.fromkeys(paths))
            legend = [Key("solid", by_path[x], say.label(x[-1]), group_label(x)) for x in shown]
            plain = palette.INK if name == "rows" else palette.MUTED
            colors = self._with_levels(name, [by_path.get(path, plain) for path in paths])
            return Colours(Paint.of(colors), [] if name == "groups" else legend)
        # Where colours stand for classes or groups, other points keep out of the palette.
        grouped = len(analysis.groups) or any(analysis.columns.groups)
        is_aside = name != "rows" and look.color_by is not None
        is_backdrop = is_aside and len(cloud) > CROWD
        pair = ROLE_COLORS.get(name, ROLE_COLORS["columns"])
        if grouped or is_aside:
            pair = palette.BACKDROP if is_backdrop else palette.INK, palette.MUTED
        paint = Paint((~cloud.is_used).astype(np.uint8), pair)
        if name == "categories" and self._column_kind == "classes":
            paint = Paint.of(self._with_levels(name, paint.colors))
        return Colours(paint, roles=pair, is_backdrop=is_backdrop)

    def _with_levels(self, cloud: str, colors: list[str]) -> list[str]:
        """The categories that colour the rows bear those same colours."""
        if (
            cloud != "categories"
            or self._column_kind != "classes"
            or not (classes := self.classes("rows"))
        ):
            return colors
        own = {
            (self.look.color_by, x): c for x, c in zip(classes.levels, classes.colors, strict=True)
        }
        return [
            own.get(*pair) for pair in zip(self.analysis.categories.labels, colors, strict=True)
        ]

    def _by_measure(self, name: str) -> Colours:
        cloud, say, axes = self.analysis.cloud(name), self.look.say, self.look.dimensions
        if self.look.color_by == "cos2":
            return self._graded(
                cloud.cos2_on(axes).sum(axis=1), say("term.cos2"), ".0f", "", (0, 1)
            )
        # One scale for all the clouds of a space, which may share a map.
        clouds = self.analysis.clouds.values() if cloud.space == "plane" else [cloud]
        peers = [each for each in clouds if each.space == cloud.space and each.is_active.any()]
        top = max((np.nanmax(each.plane_contributions(axes)) for each in peers), default=1.0)
        title, absent = say("term.contribution"), say("term.supplementary")
        return self._graded(cloud.plane_contributions(axes), title, ".1%", absent, (0, float(top)))

    def _graded(
        self,
        values: Floats,
        title: str,
        spec: str,
        absent: str,
        span: tuple[float, float] | None = None,
    ) -> Colours:
        gaps, steps = np.isnan(values), len(palette.RAMP)
        present = values[~gaps] if not gaps.all() else np.zeros(1)
        low, high = span or (present.min(), present.max())
        codes = np.where(
            gaps, steps, np.minimum(ratio(values - low, high - low) * steps, steps - 1)
        )
        say = self.look.say
        return Colours(
            Paint(codes.astype(np.uint8), (*palette.RAMP, palette.GAP)),
            [Key("solid", palette.GAP, absent)] if gaps.any() else [],
            Ramp(title, say.number(low, spec), say.number(high, spec), palette.RAMP),
        )
