"""The labels of a still figure."""

from contextlib import redirect_stdout
from typing import Any

import numpy as np
import textalloc
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.patheffects import withStroke
from matplotlib.text import Text
from matplotlib.transforms import Affine2D

from facto_widgets.engine.arrays import Floats
from facto_widgets.figures import palette
from facto_widgets.figures.scene import Label, Markers, Scene
from facto_widgets.figures.still.pen import GAP, Pen, families, literal, mixed

ANCHORS = {
    "left": (-GAP, 0, "right", "center"),
    "right": (GAP, 0, "left", "center"),
    "above": (0, 3, "center", "bottom"),
    "centre": (0, 0, "center", "center"),
}
POINTS_PER_PIXEL = 0.75
MOST_OBSTACLES = 500
MOST_LABELS = 120
MOST_INSISTENT = 10
LONGEST_SHARE = 0.42
LABELLED_SHARE = 0.3
"""Labels that would cover more of the frame than this are left out, the least telling first."""


def _style(label: Label, pen: Pen) -> dict[str, Any]:
    return {
        "color": label.color
        if label.anchor == "centre"
        else mixed(label.color, pen.colors[palette.INK], 0.72),
        "fontweight": "bold" if label.bold else "normal",
        "fontstyle": "italic" if label.italic else "normal",
        "alpha": 0.6 if label.faded else 1,
        "zorder": 6,
        "in_layout": False,
    }


def _folded(text: str, pen: Pen, room: float) -> str:
    """On two lines if it is long: after a category's variable, or else near its middle."""
    spaces = [k for k, letter in enumerate(text) if letter == " "]
    if pen.reach(text) <= room or not spaces:
        return text
    at = min(spaces, key=lambda k: (text[k - 1] != "·", abs(2 * k - len(text))))
    return f"{text[:at]}\n{text[at + 1 :]}"


def draw_labels(scene: Scene, ax: Axes, pen: Pen) -> None:
    (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
    fixed = [x for x in scene.labels if x.anchor != "free" or x.offset]
    taken: list[Any] = []
    for label in fixed:
        _pin(label, ax, pen, taken)
    seen = (x for x in scene.labels if left <= x.x <= right and bottom <= x.y <= top)
    free = [label for label in seen if label.anchor == "free" and label.text and not label.offset]
    frame = ax.get_window_extent().transformed(Affine2D().scale(72 / ax.figure.dpi))
    covered = np.cumsum([pen.reach(x.text) * 1.2 * pen.small for x in free[:MOST_LABELS]])
    if not (
        free := free[: np.count_nonzero(covered < LABELLED_SHARE * frame.width * frame.height)]
    ):
        return
    markers = [x.points for x in scene.layers if isinstance(x, Markers)]
    sparse = [points for points in markers if len(points) <= MOST_OBSTACLES]
    texts = _place(free, sparse, taken, ax, pen)
    # The most telling may cover a marker, rather than be left out.
    left_out = [x for k, x in enumerate(free) if not texts[k] and (x.bold or k < MOST_INSISTENT)]
    taken += [text.get_window_extent() for text in texts if text]
    halo = [withStroke(linewidth=2, foreground=ax.get_facecolor(), alpha=0.85)]
    late = _place(left_out, [], taken, ax, pen) if left_out else []
    for label, text in zip([*free, *left_out], [*texts, *late], strict=True):
        if text:
            is_over = len(sparse) < len(markers) or label.bold or text in late
            text.set(**_style(label, pen), size=pen.small, path_effects=halo if is_over else [])
            _lead(label, text, ax, pen)


def _lead(label: Label, text: Text, ax: Axes, pen: Pen) -> None:
    """A line from a point to the nearest edge of its label."""
    box, start = text.get_window_extent(), ax.transData.transform((label.x, label.y))
    x, y = ax.transData.inverted().transform(np.clip(start, box.min, box.max))
    ax.plot(
        [label.x, x],
        [label.y, y],
        color=pen.colors[palette.MUTED],
        linewidth=0.45,
        scalex=False,
        scaley=False,
    )


def _width(ax: Axes) -> float:
    return 72 * ax.get_window_extent().width / ax.figure.dpi


def _place(
    labels: list[Label], markers: list[Floats], taken: list[Any], ax: Axes, pen: Pen
) -> list[Text | None]:
    """Each one's text, clear of these markers and boxes; None where there is no room."""
    width, arrows = _width(ax), [label for label in labels if label.outward]
    boxes = (ax.transData.inverted().transform(_filling(box)) for box in taken)
    spots = np.vstack([[[x.x, x.y] for x in labels], *markers, *boxes])
    shafts: Any = (
        [[0.35 * x.x, x.x] for x in arrows] or None,
        [[0.35 * x.y, x.y] for x in arrows] or None,
    )
    fonts = families("".join(label.text for label in labels))
    with (
        rc_context({"font.family": fonts}),
        redirect_stdout(None),
    ):  # it prints when there is no room
        placed: Any = textalloc.allocate(
            ax,
            [label.x for label in labels],
            [label.y for label in labels],
            [_folded(literal(label.text), pen, LONGEST_SHARE * width) for label in labels],
            x_scatter=spots[:, 0],
            y_scatter=spots[:, 1],
            x_lines=shafts[0],
            y_lines=shafts[1],
            textsize=[pen.small * (1.12 if label.bold else 1) for label in labels],
            margin=1.2 / width,
            min_distance=3 / width,
            max_distance=(60 if taken and not markers else 30) / width,
            draw_all=False,
            draw_lines=False,
            nbr_candidates=200,
        )
    return list(placed[2])


def _filling(box: Any) -> Any:
    """Points that cover a box, for other labels to keep off."""
    xs, ys = np.meshgrid(np.arange(box.x0, box.x1 + 6, 6), [box.y0, (box.y0 + box.y1) / 2, box.y1])
    return np.column_stack([xs.ravel(), ys.ravel()])


def _pin(label: Label, ax: Axes, pen: Pen, taken: list[Any]) -> None:
    """Where the user put it; or beside its bar, unless it would cover an earlier one."""
    dx, dy, ha, va = ANCHORS.get(label.anchor, (0, 0, "center", "center"))
    shift = np.multiply(label.offset, POINTS_PER_PIXEL) if label.offset else (dx, dy)
    leader = {"arrowstyle": "-", "color": pen.colors[palette.MUTED], "linewidth": 0.45}
    text: Any = ax.annotate(
        literal(label.text), (label.x, label.y), (shift[0], shift[1]), textcoords="offset points",
        ha=ha, va=va, size=pen.small, family=families(label.text),
        arrowprops=leader if label.offset else None, **_style(label, pen),
    )  # fmt: skip
    text.get_window_extent()  # which settles its place
    box = Text.get_window_extent(text).shrunk(1, 0.8)
    if not label.offset and any(box.overlaps(other) for other in taken):
        text.remove()
    else:
        taken.append(box)
