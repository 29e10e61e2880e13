"""The top of Ward's tree: as a dendrogram with its gains, or drawn over the plane."""

from dataclasses import dataclass

import numpy as np

from facto_widgets.analysis.result import Analysis
from facto_widgets.engine import ward
from facto_widgets.engine.arrays import Floats, Ints, class_means
from facto_widgets.figures import naming, palette
from facto_widgets.figures.drawing import Drawing
from facto_widgets.figures.look import Look
from facto_widgets.figures.scene import (
    Axis,
    Boxes,
    Key,
    Label,
    Paths,
    Scene,
    dots,
    paths,
    rectangles,
    round_ticks,
)
from facto_widgets.figures.sheets.sheet import number_spec
from facto_widgets.interpret.clustering import Clustering, Tree

MOST_TIPS = 17
"""As many as the figure has room to name."""
MOST_GAINS = 8
MOST_MOVED = 500
GAIN_PITCH = 0.5


@dataclass(frozen=True)
class Top:
    """The last merges of a tree. The nodes that they start from are its tips."""

    tree: Tree
    tip_of: Ints
    """For each active point."""
    children: dict[int, tuple[int, int]]
    """From the lowest merge to the root."""

    @classmethod
    def of(cls, tree: Tree, count: int) -> "Top":
        n = len(tree.linkage) + 1
        count = min(count, n)
        merges = {
            n + k: (int(tree.linkage[k, 0]), int(tree.linkage[k, 1]))
            for k in range(n - count, n - 1)
        }
        return cls(tree, ward.cut(tree.linkage, count)[tree.leaves], merges)

    def centres(self, points: Floats) -> dict[int, Floats]:
        """The barycentre of each node; `points` covers the whole cloud."""
        cloud = self.tree.cloud
        tips = np.flatnonzero(np.bincount(self.tip_of))
        codes, weights = np.searchsorted(tips, self.tip_of), cloud.weights[cloud.is_active]
        means = class_means(codes, len(tips), points[cloud.is_active], weights)
        centres = dict(zip(tips.tolist(), means, strict=True))
        masses = dict(zip(tips.tolist(), np.bincount(codes, weights), strict=True))
        for node, (a, b) in self.children.items():
            masses[node] = masses[a] + masses[b]
            centres[node] = (masses[a] * centres[a] + masses[b] * centres[b]) / masses[node]
        return centres


def members(tree: Tree, node: int) -> Ints:
    """The positions in the cloud of the points under a node."""
    n = len(tree.linkage) + 1
    under = ward.cut(tree.linkage, 2 * n - 1 - max(node, n - 1))[tree.leaves] == node
    return np.compress(under, np.flatnonzero(tree.cloud.is_active))


def classes_at(tree: Tree, height: float) -> int:
    """How many classes a cut at this gain leaves, among those that the dendrogram can show."""
    return int(np.clip(np.count_nonzero(tree.gains > height) + 1, 2, MOST_TIPS))


def dendrogram(analysis: Analysis, look: Look) -> Scene:
    clustering = look.clustering or Tree.grow(analysis).cut()
    tree, say, count = clustering.tree, look.say, clustering.n_clusters
    top, gains, n = Top.of(tree, MOST_TIPS), np.append(tree.gains, 0), len(tree.linkage) + 1
    along = top.centres(tree.points[:, :1])
    tips, pending = [], [2 * n - 2]
    while pending:
        node = pending.pop()
        pending += sorted(top.children.get(node, ()), key=lambda child: -along[child][0])
        if node not in top.children:
            tips.append(node)
    x, y = dict.fromkeys(tips, 0.0), {tip: -float(k) for k, tip in enumerate(tips)}
    labels, colors = _tips(clustering, top, y, look)
    lines, boxes = [], {}
    for node, (a, b) in top.children.items():
        x[node], y[node] = float(tree.linkage[node - n, 2]), (y[a] + y[b]) / 2
        colors[node] = colors[a] if node < 2 * n - count else palette.MUTED
        lines.append((np.array([[x[node], y[a]], [x[node], y[b]]]), colors[node]))
        for child in (a, b):
            lines.append((np.array([[x[child], y[child]], [x[node], y[child]]]), colors[child]))
            boxes[child] = [x[child], y[child], x[node], y[child]]
    shown, first = gains[: min(MOST_GAINS, n - 1)], -len(tips) - 0.6
    ys = first - GAIN_PITCH * np.arange(len(shown))
    bars = np.column_stack([0 * ys, ys - 0.2, shown, ys + 0.2])
    labels.append(
        Label(0, float(ys.mean()), say("view.gains"), palette.MUTED, anchor="left", italic=True)
    )
    written = [say.number(gain, number_spec(gains)) for gain in shown[: min(count + 1, 5)]]
    notes = [*map(say.label, tree.notes), say("view.first_gains", gains=written)]
    if len(tips) < len(tree.leaves):
        notes.append(say("view.tree_top", count=len(tips)))
    return Scene(
        [
            Paths(
                [line for line, _ in lines],
                "bold",
                [color for _, color in lines],
                [1.0] * len(lines),
            ),
            Paths(
                rectangles(bars),
                "solid",
                [palette.INK if k < count - 1 else palette.MUTED for k in range(len(shown))],
                [0.6] * len(shown),
            ),
            Boxes(np.array(list(boxes.values())), "nodes", np.array(list(boxes))),
        ],
        labels,
        Axis(say("view.gain_axis"), round_ticks(gains[0])),
        Axis(ticks=()),
        (0, 1.08 * gains[0], float(ys[-1]) - 0.6, 0.9),
        keys=[
            Key("solid", look.class_color(code), look.class_name(code))
            for code in range(min(count, MOST_TIPS))
        ],
        notes=notes,
        cut=float(gains[count - 2] + gains[count - 1]) / 2 if count > 1 else 1.04 * gains[0],
    )


def _tips(
    clustering: Clustering, top: Top, y: dict[int, float], look: Look
) -> tuple[list[Label], dict[int, str]]:
    cloud, labels, colors = top.tree.cloud, [], {}
    active = np.flatnonzero(cloud.is_active)
    chosen = np.isin(active, look.chosen(top.tree.analysis, top.tree.of))
    for tip, height in y.items():
        inside = np.flatnonzero(top.tip_of == tip)
        colors[tip] = look.class_color(int(clustering.tree_codes[inside[0]]))
        text = naming.point_names(cloud, active[inside[:1]], look.say, 16)[0]
        if len(inside) > 1 and cloud.is_numbered:
            text = look.say("view.leaf_size", count=len(inside))
        elif len(inside) > 1:
            text = look.say("view.and_more", name=text, count=len(inside) - 1)
        lit = bool(chosen[inside].any())
        labels.append(
            Label(
                0,
                height,
                text,
                colors[tip],
                anchor="left",
                bold=lit,
                faded=bool(chosen.any()) and not lit,
            )
        )
    return labels, colors


def add_tree_top(drawing: Drawing, name: str, points: Floats) -> None:
    """Join the classes' centres as the tree merges them, and ring what consolidation moved."""
    clustering, say = drawing.look.clustering, drawing.look.say
    if not clustering or clustering.tree.of != name or drawing.flat:
        return
    if drawing.look.display.tree_top:
        top = Top.of(clustering.tree, clustering.n_clusters)
        centres = top.centres(points)
        lines = [
            np.array([centres[a], centres[node], centres[b]])
            for node, (a, b) in top.children.items()
        ]
        drawing.under += [paths(lines, "bold", palette.INK, 0.55)]
        joints = np.array([centres[node] for node in top.children]).reshape(-1, 2)
        drawing.under.append(dots(joints, "circle", [palette.INK] * len(joints), 20))
        drawing.keys.append(Key("bold", palette.INK, say("view.key_tree")))
    if (moved := clustering.moved.to_numpy()).any():
        rings = points[clustering.tree.cloud.is_active][moved][:MOST_MOVED]
        colors = [
            drawing.look.class_color(code) for code in clustering.tree_codes[moved][:MOST_MOVED]
        ]
        drawing.over.append(dots(rings, "ring", colors, 130))
        drawing.keys.append(Key("ring", palette.MUTED, say("view.key_moved")))
