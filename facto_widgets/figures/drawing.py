"""A map in the making: clouds are added to it, and it gives a scene."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from facto_widgets.analysis.clouds import MUCH_FILLED
from facto_widgets.analysis.result import Analysis
from facto_widgets.engine.arrays import Floats, Ints, Mask, largest, ratio
from facto_widgets.figures import naming, palette
from facto_widgets.figures.choosing import PASSIVE, drawn_points, named, role_name
from facto_widgets.figures.colouring import CROWD, Classes, Colouring, Colours
from facto_widgets.figures.look import Look
from facto_widgets.figures.scene import (
    FADED,
    Axis,
    Key,
    Label,
    Layer,
    Markers,
    Paths,
    Ramp,
    Scene,
    Shape,
    Stroke,
    dots,
    paths,
)
from facto_widgets.tables.labels import among

MOST_POINTS = 100_000
FURTHEST_TOTAL = 1.5
OUTERMOST = 100
MOST_GLIDING = 2_000
MOST_ARROWS = 150
MOST_RINGS = 8
MOST_KEYS = 14
LARGEST_STACK = 16
LONGEST_KEY = 26
CLASS_SHAPES: tuple[Shape, ...] = ("circle", "triangle-up", "diamond", "triangle-down", "square")
SHAPES: dict[str, tuple[Shape, Shape]] = {
    "rows": ("circle", "diamond"),
    "columns": ("triangle-up", "triangle-down"),
    "categories": ("triangle-up", "square"),
    "variables": ("circle", "diamond"),
    "partial_axes": ("circle", "diamond"),
}
OTHER_SHAPES: tuple[Shape, Shape] = ("triangle-up", "diamond")


@dataclass
class Drawing:
    analysis: Analysis
    look: Look
    under: list[Layer] = field(default_factory=list)
    over: list[Layer] = field(default_factory=list)
    labels: list[tuple[float, Label]] = field(default_factory=list)
    keys: list[Key] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    ramp: Ramp | None = None
    clouds: dict[str, Floats] = field(default_factory=dict)
    bounds: list[Floats] = field(default_factory=lambda: [np.zeros((1, 2))])

    @cached_property
    def colouring(self) -> Colouring:
        return Colouring(self.analysis, self.look)

    @property
    def flat(self) -> bool:
        return len(self.look.axes) == 1

    def place(self, coordinates: Floats) -> Floats:
        """Points on the plane. With one axis, they are spread upwards in their order along it."""
        points = coordinates[:, self.look.dimensions]
        if not self.flat:
            return points
        ranks = np.argsort(np.argsort(points[:, 0], kind="stable"))
        return np.column_stack([points, (2 * ranks + 1) / max(len(points), 1) - 1])

    def include(self, points: Floats) -> None:
        """Keep these points in sight."""
        if len(points):
            sides = points.reshape(-1, 2).T
            self.bounds.append(
                np.array([[side.min() for side in sides], [side.max() for side in sides]])
            )

    def add_points(self, name: str, points: Floats, only: Ints | None = None) -> None:
        cloud, colours = self.analysis.cloud(name), self.colouring.of(name)
        chosen = self.look.chosen(self.analysis, name)
        faded, only = (
            self._faded(len(cloud), chosen),
            drawn_points(self.analysis, self.look, name, only),
        )
        visible = np.arange(len(cloud)) if only is None else only
        drawn, (shapes, kinds) = visible[self._sample(points[visible])], self._shapes(name, colours)
        base = np.clip(1800 / max(len(drawn), 1) ** 0.7, 4, 60) * (1 if name == "rows" else 1.15)
        areas = np.full(len(drawn), base)
        if name == "rows" and len(drawn):
            codes = colours.paint.codes[drawn].astype(np.intp)
            kept, piles = _stacks(
                points[drawn], (codes * len(shapes) + kinds[drawn]) * 2 + faded[drawn]
            )
            drawn, areas = drawn[kept], base * np.minimum(piles**0.6, LARGEST_STACK)
            if (piles > 1).any():
                self.notes.append(self.look.say("view.stacks"))
            elif len(drawn) > CROWD and self.colouring.classes(name):
                # Small classes go on top, and larger, or the majority would bury them.
                sizes = np.bincount(codes)[codes]
                order = np.argsort(-sizes, kind="stable")
                drawn, areas = (
                    drawn[order],
                    base * np.minimum((sizes.max() / sizes[order]) ** 0.3, 2.5),
                )
        for kind, shape in enumerate(shapes):
            if (part := kinds[drawn] == kind).any():
                some = drawn[part]
                paint, keys = colours.paint.take(some), self._keys(name, some)
                layer = Markers(
                    points[some], shape, paint, areas[part], faded[some], name, some, keys
                )
                if colours.is_backdrop and not kind:
                    self.over.insert(0, replace(layer, is_backdrop=True))
                else:
                    self.over.append(layer)
        self._finish(name, points, visible, drawn, colours)
        if name == "rows":
            self.notes += self.colouring.sources()

    def _shapes(self, name: str, colours: Colours) -> tuple[list[Shape], Ints]:
        """The shapes in use, with their keys in the legend, and which one each point has."""
        cloud, say, own = self.analysis.cloud(name), self.look.say, SHAPES.get(name, OTHER_SHAPES)
        if classes := self.colouring.shapes(name):
            self._class_keys(classes, colours)
            if not cloud.is_active.all():
                self._key(name, "ring", False, colours)
            kinds = np.where(cloud.is_active, classes.codes % len(CLASS_SHAPES), len(CLASS_SHAPES))
            return [*CLASS_SHAPES, "ring"], kinds
        kinds = (~cloud.is_used).astype(np.intp)
        if name == "rows":
            kinds[cloud.is_active & (self.analysis.filled_shares >= MUCH_FILLED)] = 2
        elif name == "categories":
            kinds[named(self.analysis, self.look, name, [PASSIVE])] = 2
        for kind in np.flatnonzero(np.bincount(kinds)):
            if kind < 2:
                self._key(name, own[kind], not kind, colours)
            elif name == "rows":
                text = say("gaps.key_filled", share=100 * MUCH_FILLED)
                self.keys.append(Key("ring", colours.roles[0], text))
            else:
                self.keys.append(Key("ring", colours.roles[1], say("view.key_passive"), PASSIVE))
        return [*own, "ring"], kinds

    def _class_keys(self, classes: Classes, colours: Colours) -> None:
        """Where the same classes give the colours, one key shows both."""
        coloured = {key.name: key.color for key in colours.legend}
        held = np.flatnonzero(np.bincount(classes.codes))
        for code in held[:MOST_KEYS]:
            shape, label = CLASS_SHAPES[code % len(CLASS_SHAPES)], classes.labels[code]
            text = naming.shortened(classes.names[code], LONGEST_KEY)
            self.keys.append(Key(shape, coloured.get(label, palette.MUTED), text, label))
        if held[-1] >= len(CLASS_SHAPES) and classes.labels[0] not in coloured:
            self.notes.append(self.look.say("view.shapes_repeat", count=len(CLASS_SHAPES)))

    def add_arrows(self, name: str, tips: Floats, only: Ints | None = None) -> None:
        cloud, colours = self.analysis.cloud(name), self.colouring.of(name)
        kept = drawn_points(self.analysis, self.look, name, only)
        drawn = np.arange(len(cloud)) if kept is None else kept
        if len(drawn) > MOST_ARROWS or self.flat:
            return self.add_points(name, tips, only)
        chosen = self.look.chosen(self.analysis, name)
        faded = self._faded(len(cloud), chosen)
        explains = among(cloud.index, self.analysis.explanatory if name == "variables" else [])
        strokes: dict[Stroke, Mask] = {
            "thin": cloud.is_used & ~explains,
            "bold": explains,
            "dashed": ~cloud.is_used & ~explains,
        }
        for stroke, own in strokes.items():
            if len(some := drawn[own[drawn]]):
                shafts = list(np.stack([np.zeros((len(some), 2)), tips[some]], axis=1))
                opacities = np.where(faded[some], FADED, 0.85).tolist()
                self.under.append(Paths(shafts, stroke, colours.paint.take(some).colors, opacities))
            if own is explains and own.any():
                self.keys.append(
                    Key(stroke, colours.roles[1], self.look.say("derived.key_explanatory"))
                )
            elif len(some) or (own.any() and not self.look.only):
                self._key(name, stroke, stroke == "thin", colours)
        heads = np.full(len(drawn), 30.0)
        self.over.append(
            Markers(
                tips[drawn],
                "arrow",
                colours.paint.take(drawn),
                heads,
                faded[drawn],
                name,
                drawn,
                self._keys(name, drawn),
            )
        )
        return self._finish(name, tips, drawn, drawn, colours, outward=True)

    def _keys(self, name: str, positions: Ints) -> list[str]:
        if len(positions) > MOST_GLIDING:
            return []
        if name == "rows":
            return [f"rows/{row}" for row in self.analysis.sample.positions[positions].tolist()]
        return [f"{name}/{label!r}" for label in self.analysis.cloud(name).labels_at(positions)]

    def _sample(self, points: Floats) -> Ints:
        if (count := len(points)) <= MOST_POINTS:
            return np.arange(count)
        # One row from each of equal stretches, and the outermost, which chance would miss.
        starts = np.linspace(0, count, MOST_POINTS - OUTERMOST + 1).astype(np.intp)
        kept = np.zeros(count, bool)
        kept[np.random.default_rng(0).integers(starts[:-1], starts[1:])] = True
        reach = np.einsum("ij,ij,j->i", points, points, ratio(1, points[kept].var(axis=0)))
        kept[largest(reach, OUTERMOST)] = True
        self.notes.append(self.look.say("view.sample", shown=int(kept.sum()), total=count))
        return np.flatnonzero(kept)

    @staticmethod
    def _faded(count: int, chosen: Ints) -> np.ndarray:
        faded = np.full(count, bool(len(chosen)))
        faded[chosen] = False
        return faded

    def _key(self, name: str, shape: Shape | Stroke, active: bool, colours: Colours) -> None:
        text = self.look.say(f"view.{'active' if active else 'supplementary'}_{name}")
        key = Key(shape, colours.roles[not active], text, role_name(name, active), is_plain=active)
        self.keys.append(key)

    def _framed_rows(self, points: Floats) -> Floats:
        """A total of measures lies so far out that it would crush the other rows into one spot."""
        analysis = self.analysis
        if not len(analysis.total_rows):
            return points
        totals = np.isin(analysis.sample.positions, analysis.total_rows)
        reach = np.abs(points).max(axis=1)
        beyond = totals & (reach > FURTHEST_TOTAL * reach[~totals].max())
        if beyond.any():
            names = analysis.rows.labels_at(np.flatnonzero(beyond))
            self.notes.append(self.look.say("view.beyond_frame", names=names))
        return np.asarray(points[~beyond])

    def _finish(
        self,
        name: str,
        points: Floats,
        visible: Ints,
        drawn: Ints,
        colours: Colours,
        outward: bool = False,
    ) -> None:
        """Add a cloud's labels, rings and colour legend."""
        cloud, say = self.analysis.cloud(name), self.look.say
        chosen, is_whole = self.look.chosen(self.analysis, name), len(visible) == len(points)
        self.clouds[name] = points if is_whole else _only(points, visible)
        self.include(self._framed_rows(points) if name == "rows" and is_whole else points[visible])
        if len(chosen) <= MOST_RINGS and len(ringed := chosen[np.isin(chosen, drawn)]):
            self.over.append(dots(points[ringed], "ring", [palette.INK] * len(ringed), 190))
        labelled, scores = naming.labelled(self.analysis, name, drawn, chosen, self.look)
        colors, selected = colours.paint.take(labelled).colors, np.isin(labelled, chosen)
        keys, used = self._keys(name, labelled), cloud.is_used[labelled]
        names = cloud.labels_at(labelled)
        for k, text in enumerate(
            naming.point_names(cloud, labelled, say, with_prefix=naming.LONGEST_PAIR)
        ):
            x, y = points[labelled[k]].tolist()
            label = Label(
                x,
                y,
                text,
                palette.INK if colors[k] == palette.BACKDROP else colors[k],
                key=keys[k],
                outward=outward,
                bold=bool(selected[k]),
                italic=not used[k],
                faded=bool(len(chosen)) and not selected[k],
                name=names[k],
            )
            self.labels.append((scores[k], label))
        shown = {key.name for key in self.keys} - {None}
        entries = [key for key in colours.legend[:MOST_KEYS] if key.name not in shown]
        if self.look.only:
            used_colors = set(colours.paint.take(visible).colors)
            entries = [key for key in entries if key.color in used_colors]
        self.keys += [replace(x, text=naming.shortened(x.text, LONGEST_KEY)) for x in entries]
        if len(colours.legend) > len(palette.CLASSES):
            self.notes.append(say("view.colours_repeat", count=len(colours.legend)))
        self.ramp = self.ramp or colours.ramp

    def scene(self, margin: float = 0.09) -> Scene:
        corners = np.vstack(self.bounds)
        low, high = corners.min(axis=0), corners.max(axis=0)
        spans = high - low
        pad = margin * np.where(spans > 0, spans, 1) if self.flat else margin * (spans.max() or 1)
        (left, bottom), (right, top) = (low - pad).tolist(), (high + pad).tolist()
        far = 50 * max(right - left, top - bottom)
        cross = [np.array([[0, -far], [0, far]]), np.array([[-far, 0], [far, 0]])]
        if self.flat:
            cross = [np.array([[0, -2.0], [0, 2.0]])]
            self.notes.append(self.look.say("view.one_axis"))
        titles = [Axis(self.look.axis_title(self.analysis, axis)) for axis in self.look.axes]
        return Scene(
            [paths(cross, "thin", palette.FAINT), *self.under, *self.over],
            _once_each([label for _, label in sorted(self.labels, key=lambda pair: -pair[0])], far),
            titles[0],
            Axis(ticks=()) if self.flat else titles[1],
            (left, right, bottom, top),
            equal_units=not self.flat,
            keys=list(dict.fromkeys(self.keys)),
            ramp=self.ramp,
            notes=list(dict.fromkeys(self.notes)),
            clouds=self.clouds,
        )


def _once_each(labels: list[Label], size: float) -> list[Label]:
    """A class's mean may be drawn on its own category, which then needs no second label."""

    def place(label: Label) -> tuple[float, float]:
        return round(label.x / size, 9), round(label.y / size, 9)

    means = {place(label): label for label in labels if label.key.startswith("centre/")}

    def repeats(label: Label) -> bool:
        mean = means.get(place(label), label)
        return mean is not label and (label.name == mean.name or label.text.endswith(mean.text))

    return [label for label in labels if not repeats(label)] if means else labels


def _only(points: Floats, drawn: Ints) -> Floats:
    kept = np.full(points.shape, np.nan)
    kept[drawn] = points[drawn]
    return kept


def spots(points: Floats) -> Ints:
    """A number for each point, shared by those that coincide."""
    points = np.nan_to_num(points, nan=2 * np.nanmax(np.abs(points)))
    grid = np.round(points * (2**27 / (np.abs(points).max() or 1))).astype(np.int64)
    return np.asarray(grid[:, 0] * 2**30 + grid[:, 1])


def _stacks(points: Floats, kinds: Ints) -> tuple[Ints, Floats]:
    """Keep one marker for each spot and kind; give it the rows that lie in or above it there.

    Drawn in that order, the kinds at one spot show as rings round each other.
    """
    places = spots(points)
    if np.diff(np.sort(places)).all():
        return np.arange(len(points)), np.ones(len(points))
    order = np.lexsort((kinds, places))
    places, kinds = places[order], kinds[order]
    firsts = np.flatnonzero(np.r_[True, (np.diff(places) != 0) | (np.diff(kinds) != 0)])
    piles = np.searchsorted(places, places[firsts], side="right") - firsts
    biggest_first = np.lexsort((order[firsts], -piles))
    return order[firsts][biggest_first], piles[biggest_first].astype(float)
