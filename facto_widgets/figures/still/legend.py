"""The legend of a still figure, in as few lines as its width allows."""

from textwrap import fill
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.transforms import ScaledTranslation

from facto_widgets.figures import palette
from facto_widgets.figures.scene import Key, Scene
from facto_widgets.figures.still.pen import MARKERS, WIDTHS, Pen, literal


def _handle(key: Key, pen: Pen) -> Any:
    if key.shape == "solid":
        return Patch(facecolor=key.color)
    if key.shape in MARKERS:
        face = "none" if key.shape == "ring" else key.color
        marker: Any = {"marker": MARKERS[key.shape], "markersize": 0.6 * pen.small}
        return Line2D([], [], linestyle="", color=key.color, markerfacecolor=face, **marker)
    style: Any = "--" if key.shape == "dashed" else "-"
    return Line2D([], [], color=key.color, linestyle=style, linewidth=WIDTHS[key.shape])


def draw_legend(scene: Scene, ax: Axes, pen: Pen) -> None:
    keys = [key for key in scene.keys if not key.hidden]
    if sum(key.is_plain or key.shape != "solid" for key in keys if key.name) < 2 or scene.ramp:
        keys = [key for key in keys if not key.is_plain]
    if ramp := scene.ramp:
        keys += [
            Key("solid", ramp.colors[0], f"{ramp.title} {ramp.low}"),
            Key("solid", ramp.colors[-1], f"{ramp.title} {ramp.high}"),
        ]
    # One long entry would leave room for a single column.
    long = [
        x
        for x in keys
        if x.name is None and x.shape in WIDTHS and pen.reach(x.text) > pen.width / 2
    ]
    keys, notes = [x for x in keys if x not in long], [*(f"{x.text}." for x in long), *scene.notes]
    if not keys and not notes:
        return
    widths = np.array([pen.reach(key.text) + 2.6 * pen.small for key in keys])
    fitting = (
        count
        for count in range(len(keys), 0, -1)
        if sum(part.max() for part in np.array_split(widths, count)) < 0.88 * pen.width
    )
    below = ScaledTranslation(
        0, -(1.2 * pen.size + 1.2 * pen.small + 11) / 72, ax.figure.dpi_scale_trans
    )
    legend = ax.legend(
        [_handle(key, pen) for key in keys],
        [literal(key.text) for key in keys],
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        bbox_transform=ax.transAxes + below,
        ncols=next(fitting, 1),
        frameon=False,
        fontsize=pen.font("legend.fontsize", pen.small),
        title=literal(fill(" ".join(notes), int(pen.width / pen.small / 0.6))) or None,
        title_fontsize=0.92 * pen.small,
        borderaxespad=0,
        borderpad=0.1,
        labelspacing=0.25,
        handlelength=1.1,
        handletextpad=0.4,
        columnspacing=1.0,
    )
    legend.get_title().set_color(pen.colors[palette.MUTED])
