"""A bqplot figure with one mark for each shape and stroke, updated in place."""

from typing import Any, get_args

import bqplot
import ipywidgets
import numpy as np

from facto_widgets.figures import palette
from facto_widgets.figures.scene import FADED, Markers, Paths, Scene, Shape

CANVAS_POINTS = 2_000
LARGEST_AREA = 1_000
THEMED = {name: f"var(--fw-{name})" for name in (palette.INK, palette.MUTED, palette.FAINT)}
OUTLINES = {"ring": 1.5, "arrow": 1}
"""By its width, the style sheet tells an arrow from other markers."""
STROKES: dict[str, dict[str, Any]] = {
    "area": {"stroke_width": 1.6},
    "solid": {"stroke_width": 0, "fill": "inside"},
    "thin": {"stroke_width": 1.2},
    "dashed": {"stroke_width": 1.2, "line_style": "dashed"},
    "bold": {"stroke_width": 2},
}


def css_color(color: str) -> str:
    return THEMED.get(color, color)


def on_canvas(layer: Markers) -> bool:
    """SVG cannot keep up with a large cloud, so the overlay paints it, under the marks."""
    return len(layer.points) > CANVAS_POINTS or layer.is_backdrop


class Marks:
    """The browser owns the scales and the axes, since only it knows the figure's size."""

    def __init__(self) -> None:
        x, y = (bqplot.LinearScale(min=-1, max=1, allow_padding=False) for _ in "xy")
        size, turn = bqplot.LinearScale(min=0, max=LARGEST_AREA), bqplot.LinearScale(min=0, max=180)
        self.lines = {
            name: bqplot.Lines(scales={"x": x, "y": y}, **style) for name, style in STROKES.items()
        }
        self.scatters = {
            shape: bqplot.Scatter(
                scales={"x": x, "y": y, "size": size, "rotation": turn},
                marker="circle" if shape == "ring" else shape,
                fill=shape != "ring",
                stroke=None if shape in ("ring", "arrow") else "var(--fw-page)",
                stroke_width=OUTLINES.get(shape, 0.7),
                default_size=LARGEST_AREA,
                display_names=False,
                # Joined by name, points would keep their old order, and take others' styles.
                names_unique=False,
            )
            for shape in get_args(Shape)
        }
        self.axes = (
            bqplot.Axis(scale=x, grid_lines="none", label_offset="34px"),
            bqplot.Axis(scale=y, grid_lines="none", label_offset="43px", side="left"),
        )
        marks = [*self.lines.values(), *self.scatters.values()]
        self.figure = bqplot.Figure(
            marks=marks,
            axes=list(self.axes),
            scale_x=x,
            scale_y=y,
            fig_margin={"top": 6, "right": 8, "bottom": 42, "left": 58},
            padding_y=0,
            display_toolbar=False,
            layout=ipywidgets.Layout(),
        )
        self._owned = [self.figure, self.figure.layout, *marks, *self.axes, x, y, size, turn]

    def draw(self, scene: Scene) -> None:
        shown = [] if scene.space else scene.layers  # the overlay draws what it can turn
        markers = [x for x in shown if isinstance(x, Markers) and not on_canvas(x)]
        for shape, scatter in self.scatters.items():
            _set(
                scatter, _scatter_state([x for x in markers if x.shape == shape and len(x.points)])
            )
        for stroke, lines in self.lines.items():
            layers = [x for x in shown if isinstance(x, Paths) and x.stroke == stroke]
            _set(lines, _lines_state(layers, stroke))

    def close(self) -> None:
        for widget in self._owned:
            widget.close()


def _set(widget: Any, state: dict[str, Any]) -> None:
    changed = {name: x for name, x in state.items() if not np.array_equal(getattr(widget, name), x)}
    if changed:
        with widget.hold_sync():
            for name, value in changed.items():
                setattr(widget, name, value)


def _scatter_state(layers: list[Markers]) -> dict[str, Any]:
    if not layers:
        return {"x": np.empty(0), "y": np.empty(0)}
    x, y = np.vstack([layer.points for layer in layers]).T
    colors = [color for layer in layers for color in layer.paint.colors]
    # The overlay follows a point from one drawing to the next by its name.
    names = [
        name
        for k, layer in enumerate(layers)
        for name in layer.keys or [f"{k}.{j}" for j in range(len(layer.points))]
    ]
    state = {
        "x": x,
        "y": y,
        "names": np.array(names),
        "size": np.concatenate([layer.areas for layer in layers]),
        "colors": [css_color(color) for color in (colors if len(set(colors)) > 1 else colors[:1])],
        "opacities": np.where(np.concatenate([layer.faded for layer in layers]), FADED, 0.92),
    }
    if layers[0].shape == "arrow":
        state["rotation"] = 450 - np.degrees(np.arctan2(y, x))
    return state


def _lines_state(layers: list[Paths], stroke: str) -> dict[str, Any]:
    lines = [line for layer in layers for line in layer.lines]
    if not lines:
        return {"x": np.empty(0), "y": np.empty(0)}
    points = np.empty((len(lines), max(2, *map(len, lines)), 2))
    for padded, line in zip(points, lines, strict=True):
        padded[: len(line)], padded[len(line) :] = line, line[-1]
    colors = [css_color(color) for layer in layers for color in layer.colors]
    opacities = [float(opacity) for layer in layers for opacity in layer.opacities]
    # bqplot squeezes what it is given, so a lone line is compared, and sent, as one dimension.
    x, y = np.moveaxis(points[0] if len(lines) == 1 else points, -1, 0)
    state = {"x": x, "y": y, "colors": colors, "opacities": opacities}
    if "fill" in STROKES[stroke]:
        state |= {"fill_colors": colors, "fill_opacities": [1.0] * len(lines)}
    return state
