"""Scenes drawn with Matplotlib, fit for a paper."""

from io import BytesIO
from textwrap import fill
from typing import Any

import numpy as np
import textalloc
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_hex, to_rgb, to_rgba, to_rgba_array
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.ticker import FuncFormatter
from matplotlib.transforms import Affine2D

from facto_widgets.figures import palette
from facto_widgets.figures.scene import FADED, Key, Label, Markers, Paths, Scene
from facto_widgets.text import Speaker

PAGE = {palette.INK: "#1f2328", palette.MUTED: "#6e7781", palette.FAINT: "#c9ced4"}
MARKERS = {
    "circle": "o",
    "diamond": "D",
    "square": "s",
    "triangle-up": "^",
    "triangle-down": "v",
    "ring": "o",
}
WIDTHS = {"thin": 0.9, "dashed": 0.9, "bold": 1.6, "area": 0.9, "solid": 0}
GAP = 4
MOST_ROOM = 0.6
ANCHORS = {
    "left": (-GAP, 0, "right", "center"),
    "right": (GAP, 0, "left", "center"),
    "above": (0, 3, "center", "bottom"),
}
WIDTH, HEIGHT = 6.4, 5.6
ARROW_HEAD = Path([(0, 0), (-1, 0.32), (-1, -0.32), (0, 0)])
FONT_SIZE = 8.5
RASTER_POINTS = 5_000
MOST_OBSTACLES = 500
MOST_LABELS = 120


class NotebookFigure(Figure):
    """A figure that a notebook shows even if pyplot was never imported."""

    def _repr_png_(self) -> bytes:
        file = BytesIO()
        self.savefig(file, format="png")
        return file.getvalue()


def new_axes(count: int) -> list[Axes]:
    figure = NotebookFigure(figsize=(WIDTH * count, HEIGHT), layout="constrained")
    FigureCanvasAgg(figure)
    return list(figure.subplots(1, count, squeeze=False)[0])


def _color(color: str) -> str:
    return PAGE.get(color, color)


def _literal(text: str) -> str:
    return text.replace("$", r"\$")


def draw_scene(scene: Scene, ax: Axes, say: Speaker) -> None:
    for layer in scene.layers:
        if isinstance(layer, Paths):
            _draw_paths(layer, ax)
        elif isinstance(layer, Markers):
            _draw_markers(layer, ax)
    if scene.cut is not None:
        ax.axvline(scene.cut, color=palette.RED, linestyle="--", linewidth=1.2)
    for axis, own, side in ((scene.x, ax.xaxis, "bottom"), (scene.y, ax.yaxis, "left")):
        own.set_label_text(_literal(axis.title), fontsize=10)
        own.set_major_formatter(FuncFormatter(lambda value, _: say.number(value, ".6g")))
        if axis.ticks is not None:
            own.set_ticks(axis.ticks)
        ax.spines[side].set(visible=axis.ticks != (), color=PAGE[palette.MUTED])
    ax.spines[["top", "right"]].set_visible(False)
    ax.tick_params(labelsize=FONT_SIZE, color=PAGE[palette.MUTED])
    _draw_legend(scene, ax)
    _frame(scene, ax)
    _draw_labels(scene, ax)


def _frame(scene: Scene, ax: Axes) -> None:
    """Settle the layout first: labels are placed in pixels."""
    left, right, bottom, top = scene.extent
    ax.set(xlim=(left, right), ylim=(bottom, top))
    figure: Any = ax.get_figure(root=True)
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    if scene.equal_units:
        box = ax.get_window_extent()
        unit = max((right - left) / box.width, (top - bottom) / box.height)
        x, y = (left + right) / 2, (bottom + top) / 2
        width, height = unit * box.width / 2, unit * box.height / 2
        ax.set(xlim=(x - width, x + width), ylim=(y - height, y + height), aspect="equal")
    else:
        _make_room(scene, ax)


def _make_room(scene: Scene, ax: Axes) -> None:
    """Widen the frame until it holds the labels beside bars and branches, whatever its size."""
    left, right = scene.extent[:2]
    width = 72 * ax.get_window_extent().width / ax.figure.dpi
    # The least room is left when the bars are at their shortest.
    shortest = (1 - MOST_ROOM) * width
    before = after = 0.0
    for label in (label for label in scene.labels if label.anchor in ("left", "right")):
        font = FontProperties(size=FONT_SIZE, weight=_style(label)["fontweight"])
        reach = 2 * GAP + text_to_path.get_text_width_height_descent(label.text, font, False)[0]
        share = (label.x - left) / (right - left)
        if label.anchor == "left":
            before = max(before, reach - share * shortest)
        else:
            after = max(after, reach - (1 - share) * shortest)
    unit = (right - left) / max(width - before - after, shortest)
    ax.set_xlim(left - before * unit, right + after * unit)


def _draw_paths(layer: Paths, ax: Axes) -> None:
    colors = [
        to_rgba(_color(c), alpha) for c, alpha in zip(layer.colors, layer.opacities, strict=True)
    ]
    width = WIDTHS[layer.stroke]
    if layer.stroke in ("area", "solid"):
        faces = [(*c[:3], 0.12) for c in colors] if layer.stroke == "area" else colors
        ax.add_collection(
            PolyCollection(layer.lines, facecolors=faces, edgecolors=colors, linewidths=width)
        )
    else:
        style = "--" if layer.stroke == "dashed" else "-"
        ax.add_collection(
            LineCollection(layer.lines, colors=colors, linewidths=width, linestyles=style)
        )


def _draw_markers(layer: Markers, ax: Axes) -> None:
    if not len(layer.points):
        return
    colors: Any = to_rgba_array([_color(color) for color in layer.paint.palette])[layer.paint.codes]
    colors[:, 3] = np.where(layer.faded, FADED, 0.9 if len(colors) < RASTER_POINTS else 0.4)
    x, y = layer.points.T
    if layer.shape == "arrow":
        for (u, v), color in zip(layer.points, colors, strict=True):
            head = ARROW_HEAD.transformed(Affine2D().rotate(np.arctan2(v, u)))
            ax.scatter(u, v, s=150, color=color, marker=head, linewidths=0, zorder=3)
        return
    ring = layer.shape == "ring"
    ax.scatter(
        x,
        y,
        s=layer.areas * (0.36 if layer.shape in ("diamond", "square") else 0.56),
        marker=MARKERS[layer.shape],
        facecolors="none" if ring else colors,
        edgecolors=colors if ring else "none",
        rasterized=len(x) > RASTER_POINTS,
        zorder=3,
    )


def _style(label: Label) -> dict[str, Any]:
    darker = 0.72 * np.array(to_rgb(_color(label.color))) + 0.28 * np.array(
        to_rgb(PAGE[palette.INK])
    )
    return {
        "color": to_hex(tuple(darker)),
        "fontweight": "bold" if label.bold else "normal",
        "fontstyle": "italic" if label.italic else "normal",
        "alpha": 0.6 if label.faded else 1,
    }


def _draw_labels(scene: Scene, ax: Axes) -> None:
    for label in (label for label in scene.labels if label.anchor != "free"):
        dx, dy, ha, va = ANCHORS[label.anchor]
        ax.annotate(
            _literal(label.text), (label.x, label.y), (dx, dy), textcoords="offset points",
            ha=ha, va=va, fontsize=FONT_SIZE, **_style(label),
        )  # fmt: skip
    free = [label for label in scene.labels if label.anchor == "free" and label.text][:MOST_LABELS]
    if not free:
        return
    points = np.vstack(
        [layer.points[:MOST_OBSTACLES] for layer in scene.layers if isinstance(layer, Markers)]
    )
    placed: Any = textalloc.allocate(
        ax,
        [label.x for label in free],
        [label.y for label in free],
        [_literal(label.text) for label in free],
        x_scatter=points[:, 0],
        y_scatter=points[:, 1],
        textsize=FONT_SIZE,
        margin=0.004,
        min_distance=0.008,
        max_distance=0.09,
        draw_all=False,
        linecolor=PAGE[palette.FAINT],
        linewidth=0.6,
        nbr_candidates=120,
    )
    for label, text in zip(free, placed[2], strict=True):
        if text is not None:
            text.set(**_style(label), in_layout=False)


def _handle(key: Key) -> Any:
    color = _color(key.color)
    if key.shape in ("area", "solid"):
        return Patch(facecolor=to_rgba(color, 0.15 if key.shape == "area" else 1), edgecolor=color)
    if key.shape in MARKERS:
        face = "none" if key.shape == "ring" else color
        return Line2D(
            [],
            [],
            linestyle="",
            marker=MARKERS[key.shape],
            color=color,
            markerfacecolor=face,
            markersize=5,
        )
    return Line2D(
        [], [], color=color, linestyle="--" if key.shape == "dashed" else "-", linewidth=1.2
    )


def _draw_legend(scene: Scene, ax: Axes) -> None:
    keys = list(scene.keys)
    if ramp := scene.ramp:
        keys += [
            Key("solid", ramp.colors[0], f"{ramp.title} {ramp.low}"),
            Key("solid", ramp.colors[-1], f"{ramp.title} {ramp.high}"),
        ]
    if not keys and not scene.notes:
        return
    longest = max((len(key.text) for key in keys), default=1)
    legend = ax.legend(
        [_handle(key) for key in keys],
        [_literal(key.text) for key in keys],
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        borderaxespad=4.6,
        ncols=max(1, 85 // (longest + 7)),
        frameon=False,
        fontsize=8,
        handlelength=1.4,
        columnspacing=1.2,
        title=_literal(fill(" ".join(scene.notes), 90)) or None,
        title_fontsize=8,
    )
    legend.get_title().set_color(PAGE[palette.MUTED])
