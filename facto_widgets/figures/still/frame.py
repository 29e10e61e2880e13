"""The frame of a still figure, with its axes, lines and markers."""

from io import BytesIO
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgba, to_rgba_array
from matplotlib.figure import Figure
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.ticker import FuncFormatter, MaxNLocator
from matplotlib.transforms import Affine2D

from facto_widgets.figures import palette
from facto_widgets.figures.finishing import recoloured
from facto_widgets.figures.scene import FADED, Markers, Paths, Scene
from facto_widgets.figures.still.labels import MOST_LABELS, draw_labels
from facto_widgets.figures.still.legend import draw_legend
from facto_widgets.figures.still.pen import (
    GAP,
    HEIGHT,
    MARKERS,
    WIDTH,
    WIDTHS,
    Pen,
    chosen,
    families,
    literal,
)
from facto_widgets.text import Speaker

MOST_ROOM = 0.6
BEYOND_ARROWS = 0.2
ARROW_HEAD = Path([(0, 0), (-1, 0.32), (-1, -0.32), (0, 0)])
RASTER_POINTS = 5_000


class NotebookFigure(Figure):
    """A figure that a notebook shows even if pyplot was never imported."""

    def _repr_png_(self) -> bytes:
        file = BytesIO()
        self.savefig(file, format="png")
        return file.getvalue()


def new_axes(count: int, size: tuple[float, float] | None = None) -> list[Axes]:
    width, height = size or chosen("figure.figsize") or (WIDTH, HEIGHT)
    figure = NotebookFigure(figsize=(width * count, height), layout="constrained")
    FigureCanvasAgg(figure)
    return list(figure.subplots(1, count, squeeze=False)[0])


def draw_scene(scene: Scene, ax: Axes, say: Speaker, title: str | None = None) -> None:
    pen = Pen.of(ax)
    scene, muted = recoloured(scene, lambda x: pen.colors.get(x, x)), pen.colors[palette.MUTED]
    for layer in scene.layers:
        if isinstance(layer, Paths):
            _draw_paths(layer, ax, pen)
        elif isinstance(layer, Markers):
            _draw_markers(layer, ax, pen)
    if scene.cut is not None:
        ax.axvline(scene.cut, color=muted, linestyle="--", linewidth=1.2 * pen.scale)
    for axis, own, side in ((scene.x, ax.xaxis, "bottom"), (scene.y, ax.yaxis, "left")):
        own.set_label_text(literal(axis.title), size=pen.font("axes.labelsize", pen.size))
        own.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10]))
        own.set_major_formatter(FuncFormatter(lambda value, _: say.number(value, ".6g")))
        if axis.ticks is not None:
            own.set_ticks(axis.ticks[:: int(len(axis.ticks) * 2.2 * pen.small / pen.width) + 1])
        own.set_tick_params(
            labelsize=pen.font(f"{own.axis_name}tick.labelsize", pen.small), color=muted
        )
        ax.spines[side].set(visible=axis.ticks != (), color=chosen("axes.edgecolor") or muted)
    ax.spines[["top", "right"]].set_visible(False)
    if title:
        lines = fill(title, int(pen.width / pen.size / 0.68))
        ax.set_title(literal(lines), size=pen.font("axes.titlesize", 1.15 * pen.size))
    draw_legend(scene, ax, pen)
    _give_fonts(ax)
    _frame(scene, ax, pen)
    draw_labels(scene, ax, pen)
    _give_fonts(ax)


def _give_fonts(ax: Axes) -> None:
    for text in ax.findobj(Text):
        text.set_fontfamily(families(text.get_text()))


def _frame(scene: Scene, ax: Axes, pen: Pen) -> None:
    """Settle the layout first: labels are placed in pixels."""
    left, right, bottom, top = scene.window or scene.extent
    ax.set(xlim=(left, right), ylim=(bottom, top))
    figure: Any = ax.get_figure(root=True)
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    if scene.equal_units:
        box = ax.get_window_extent()
        if not scene.window:
            left, right = _past_arrows(scene, 72 * box.width / ax.figure.dpi, pen)
        unit = max((right - left) / box.width, (top - bottom) / box.height)
        x, y = (left + right) / 2, (bottom + top) / 2
        width, height = unit * box.width / 2, unit * box.height / 2
        ax.set(xlim=(x - width, x + width), ylim=(y - height, y + height), aspect="equal")
    else:
        _make_room(scene, ax, pen)


def _past_arrows(scene: Scene, width: float, pen: Pen) -> tuple[float, float]:
    """The left and right of a frame that leaves some room for the names of arrows."""
    left, right = scene.extent[:2]
    unit = (right - left) / width
    ends = [
        x.x + np.sign(x.x) * unit * min(1.2 * pen.reach(x.text) + GAP, BEYOND_ARROWS * width)
        for x in scene.labels
        if x.outward and left < x.x < right
    ]
    return min([left, *ends]), max([right, *ends])


def _make_room(scene: Scene, ax: Axes, pen: Pen) -> None:
    """Widen the frame until it holds the labels beside bars and branches, whatever its size."""
    left, right = scene.extent[:2]
    width = 72 * ax.get_window_extent().width / ax.figure.dpi
    # The least room is left when the bars are at their shortest.
    shortest = (1 - MOST_ROOM) * width
    before = after = 0.0
    for label in (label for label in scene.labels if label.anchor in ("left", "right")):
        reach = 2 * GAP + pen.reach(label.text, label.bold)
        share = (label.x - left) / (right - left)
        if label.anchor == "left":
            before = max(before, reach - share * shortest)
        else:
            after = max(after, reach - (1 - share) * shortest)
    unit = (right - left) / max(width - before - after, shortest)
    ax.set_xlim(left - before * unit, right + after * unit)


def _draw_paths(layer: Paths, ax: Axes, pen: Pen) -> None:
    colors = [to_rgba(*each) for each in zip(layer.colors, layer.opacities, strict=True)]
    if layer.stroke == "solid":
        ax.add_collection(PolyCollection(layer.lines, facecolors=colors, linewidths=0))
        return
    style, width = "--" if layer.stroke == "dashed" else "-", WIDTHS[layer.stroke] * pen.scale
    above = 4 if layer.stroke == "area" else 2  # a crowd would hide its own ellipse
    ax.add_collection(
        LineCollection(layer.lines, colors=colors, linewidths=width, linestyles=style, zorder=above)
    )


def _draw_markers(layer: Markers, ax: Axes, pen: Pen) -> None:
    if not len(layer.points):
        return
    codes, (x, y) = layer.paint.codes, layer.points.T
    colors: Any = to_rgba_array(layer.paint.palette)[codes]
    # The more points share a colour, the fainter each is, so that their density shows.
    colors[:, 3] = np.where(layer.faded, FADED, 1) * np.clip(
        18 / np.sqrt(np.bincount(codes)[codes]), 0.1, 0.9
    )
    if layer.shape == "arrow":
        for (u, v), color in zip(layer.points, colors, strict=True):
            head = ARROW_HEAD.transformed(Affine2D().rotate(np.arctan2(v, u)))
            ax.scatter(u, v, s=150 * pen.scale**2, color=color, marker=head, linewidths=0, zorder=3)
        return
    ring, is_mean = layer.shape == "ring", not layer.keys and len(x) < MOST_LABELS
    ax.scatter(
        x,
        y,
        s=layer.areas * pen.scale**2 * (0.36 if layer.shape in ("diamond", "square") else 0.56),
        marker=MARKERS[layer.shape],
        facecolors="none" if ring else colors,
        edgecolors=colors if ring else ax.get_facecolor() if is_mean else "none",
        linewidths=pen.scale,
        rasterized=len(x) > RASTER_POINTS,
        zorder=5 if is_mean else 3,
    )
