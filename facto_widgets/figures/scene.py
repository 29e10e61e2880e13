"""A scene is data. Colours and wording are settled here, so renderers hold no statistics."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Self

import numpy as np

from facto_widgets.engine.arrays import Floats, Ints, Mask

Shape = Literal["circle", "diamond", "square", "triangle-up", "triangle-down", "arrow", "ring"]
Stroke = Literal["thin", "dashed", "bold", "area", "solid"]
"""An area is an outline; a solid is filled."""
Anchor = Literal["free", "left", "right", "above", "centre"]
"""Where a label lies from its point. A renderer finds room for a free one, or leaves it out. It
widens the frame for those on the left and on the right, which name bars and branches."""

FADED = 0.28
"""The opacity of what lies outside the selection."""


@dataclass(frozen=True)
class Paint:
    """One colour for each item, as positions in a palette."""

    codes: Ints
    palette: tuple[str, ...]

    @classmethod
    def of(cls, colors: list[str]) -> Self:
        palette = {color: code for code, color in enumerate(dict.fromkeys(colors))}
        return cls(np.array([palette[color] for color in colors], np.intp), tuple(palette))

    def take(self, items: Ints) -> Self:
        return type(self)(self.codes[items], self.palette)

    @property
    def colors(self) -> list[str]:
        return [self.palette[code] for code in self.codes.tolist()]


@dataclass(frozen=True)
class Markers:
    """Points. An arrow's head points away from the origin."""

    points: Floats
    shape: Shape
    paint: Paint
    areas: Floats
    """In square pixels."""
    faded: Mask
    cloud: str | None = None
    positions: Ints = field(default_factory=lambda: np.empty(0, np.intp))
    """Which points of `cloud` these are, if they can be hovered and clicked."""
    keys: list[str] = field(default_factory=list)
    """The same from one scene to the next, so that points can glide."""
    is_backdrop: bool = False
    """Whether it lies under all other points."""


@dataclass(frozen=True)
class Paths:
    lines: list[Floats]
    stroke: Stroke
    colors: list[str]
    opacities: list[float]


@dataclass(frozen=True)
class Boxes:
    """Rectangles (left, bottom, right, top) that can be hovered and clicked. They draw nothing."""

    corners: Floats
    cloud: str
    positions: Ints


@dataclass(frozen=True)
class Label:
    x: float
    y: float
    text: str
    color: str
    key: str = ""
    """The same from one scene to the next, so that the label can glide."""
    anchor: Anchor = "free"
    outward: bool = False
    """Whether it names an arrow, whose shaft it should keep off."""
    bold: bool = False
    italic: bool = False
    faded: bool = False
    name: Any = None
    """What `rename` and `offsets` call it."""
    offset: tuple[float, float] | None = None
    """Where the user put its centre: pixels to the right of its point, and above."""


@dataclass(frozen=True)
class Key:
    """An entry of the legend."""

    shape: Shape | Stroke
    color: str
    text: str
    name: Any = None
    """What `omit` calls the points that it stands for."""
    hidden: bool = False
    is_plain: bool = False
    """Whether it only says that these are the usual points, which a lone one need not."""


@dataclass(frozen=True)
class Ramp:
    title: str
    low: str
    high: str
    colors: tuple[str, ...]


@dataclass(frozen=True)
class Axis:
    title: str = ""
    ticks: tuple[float, ...] | None = None
    """By default the renderer chooses them. With none, the axis is not drawn."""


@dataclass(frozen=True)
class Space:
    """The three dimensions behind a scene, so that the browser can turn them by itself."""

    name: str
    turn: Floats
    """Its rows are the screen's right, up and depth. A flat cloud stays, and its line turns."""
    best: Floats
    shares: Floats
    """The covariances, in percentages of the inertia."""
    is_flat: bool
    points: Floats
    """For every row."""
    arms: Floats
    """The ends of the three axes."""
    label_points: Floats


Layer = Markers | Paths | Boxes


@dataclass(frozen=True)
class Scene:
    layers: list[Layer]
    labels: list[Label]
    """The most telling come first."""
    x: Axis
    y: Axis
    extent: tuple[float, float, float, float]
    """Left, right, bottom and top."""
    equal_units: bool = False
    keys: list[Key] = field(default_factory=list)
    ramp: Ramp | None = None
    notes: list[str] = field(default_factory=list)
    clouds: Mapping[str, Floats] = field(default_factory=dict)
    """Where every point of a cloud lies, even those that a sample or a stack does not draw."""
    cut: float | None = None
    """The x of a vertical line that can be dragged."""
    window: tuple[float, ...] | None = None
    """The part of it that the user has zoomed on, as an extent."""
    space: Space | None = None


def paths(lines: list[Floats], stroke: Stroke, color: str, opacity: float = 1.0) -> Paths:
    return Paths(lines, stroke, [color] * len(lines), [opacity] * len(lines))


def dots(points: Floats, shape: Shape, colors: list[str], area: float) -> Markers:
    """Markers that only decorate."""
    count = len(points)
    return Markers(points, shape, Paint.of(colors), np.full(count, area), np.zeros(count, bool))


def rectangles(corners: Floats) -> list[Floats]:
    return list(corners[:, [[0, 1], [2, 1], [2, 3], [0, 3], [0, 1]]])


def round_ticks(top: float) -> tuple[float, ...]:
    """A few round values from 0 to `top`."""
    unit = 10 ** np.floor(np.log10(top / 2))
    step = next(unit * size for size in (0.5, 1, 2, 5) if top / (unit * size) < 7)
    return tuple(float(f"{tick:.3g}") for tick in np.arange(0, top * 1.001, step))
