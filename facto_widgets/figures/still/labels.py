"""The labels of a still figure."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patheffects import withStroke
from matplotlib.text import Text
from matplotlib.transforms import Affine2D

from facto_widgets.engine.arrays import Floats, ratio
from facto_widgets.figures import palette
from facto_widgets.figures.scene import Label, Markers, Scene
from facto_widgets.figures.still.pen import GAP, Pen, families, literal, mixed
from facto_widgets.figures.still.placing import Obstacles, Wish, place

ANCHORS = {
    "left": (-GAP, 0, "right", "center"),
    "right": (GAP, 0, "left", "center"),
    "above": (0, 3, "center", "bottom"),
    "centre": (0, 0, "center", "center"),
}
POINTS_PER_PIXEL = 0.75
MOST_OBSTACLES = 500
MOST_LABELS = 120
FEWEST_TRIED = 15
MOST_TELLING = 8
"""These may cover a marker, rather than be left out."""
LINE = 1.2
SHORTEST_LEADER = 4.5
OVERHANG = np.array([1, 1, 2, 2])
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
    taken: list[Any] = []
    for label in (x for x in scene.labels if x.anchor != "free" or x.offset):
        _pin(label, ax, pen, taken)
    (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
    seen = (x for x in scene.labels if left <= x.x <= right and bottom <= x.y <= top)
    free = [x for x in seen if x.anchor == "free" and x.text and not x.offset][:MOST_LABELS]
    shrink = Affine2D().scale(72 / ax.figure.dpi)
    to_points, frame = ax.transData + shrink, ax.get_window_extent().transformed(shrink)
    covered = np.cumsum([pen.reach(x.text) * LINE * pen.small for x in free])
    room = int(np.sum(covered < LABELLED_SHARE * frame.width * frame.height))
    if not (free := free[: max(room, FEWEST_TRIED)]):
        return
    markers = [x for x in scene.layers if isinstance(x, Markers)]
    sparse = [x.points for x in markers if len(x.points) <= MOST_OBSTACLES]
    tips = np.vstack([np.empty((0, 2)), *(x.points for x in markers if x.shape == "arrow")])
    spots, origin = to_points.transform([(x.x, x.y) for x in free]), to_points.transform((0, 0))
    obstacles = Obstacles(
        frame.extents + OVERHANG,
        np.array([box.transformed(shrink).extents for box in taken]).reshape(-1, 4),
        np.unique(np.vstack([spots, *map(to_points.transform, sparse)]).round(1), axis=0),
        np.hstack([to_points.transform(0 * tips), to_points.transform(tips)]),
    )
    texts = [_folded(x.text, pen, LONGEST_SHARE * frame.width) for x in free]
    wishes = [
        Wish(
            spot,
            _size(text, label.bold, pen),
            ratio(spot - origin, np.hypot(*(spot - origin))) if label.outward else None,
            label.bold or k < MOST_TELLING,
        )
        for k, (label, text, spot) in enumerate(zip(free, texts, spots, strict=True))
    ]
    halo = [withStroke(linewidth=2, foreground=ax.get_facecolor(), alpha=0.85)]
    for label, text, spot, box in zip(free, texts, spots, place(wishes, obstacles), strict=True):
        if np.isnan(box[0]):
            continue
        gaps = np.hypot(*(np.clip(obstacles.markers, box[:2], box[2:]) - obstacles.markers).T)
        is_over = not gaps.all() or label.bold or len(sparse) < len(markers)
        nearest = np.clip(spot, box[:2], box[2:])
        (x, y), end = to_points.inverted().transform([(box[:2] + box[2:]) / 2, nearest])
        look: Any = _style(label, pen) | {"path_effects": halo if is_over else []}
        ax.text(x, y, literal(text), ha="center", va="center", size=pen.small, **look)
        if np.hypot(*(nearest - spot)) > SHORTEST_LEADER or (gaps < 3 * SHORTEST_LEADER).sum() > 1:
            _lead(label, end, ax, pen)


def _size(text: str, bold: bool, pen: Pen) -> Floats:
    lines = text.split("\n")
    return np.array([max(pen.reach(x, bold) for x in lines) + 2.5, len(lines) * LINE * pen.small])


def _lead(label: Label, end: Floats, ax: Axes, pen: Pen) -> None:
    style: Any = {"color": pen.colors[palette.MUTED], "linewidth": 0.45}
    ax.plot([label.x, end[0]], [label.y, end[1]], scalex=False, scaley=False, **style)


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
    if label.anchor in ("right", "above"):  # a bar's figure, which a mean's line may run behind
        text.set_bbox({"facecolor": ax.get_facecolor(), "linewidth": 0, "pad": 0})
    text.get_window_extent()  # which settles its place
    box = Text.get_window_extent(text).shrunk(1, 0.8)
    if not label.offset and any(box.overlaps(other) for other in taken):
        text.remove()
    else:
        taken.append(box)
