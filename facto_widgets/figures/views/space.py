"""The cloud in two or three dimensions, and its shadow on a line or on the screen."""

from dataclasses import replace

import numpy as np

from facto_widgets.analysis.result import Analysis
from facto_widgets.engine.arrays import Floats
from facto_widgets.figures import palette
from facto_widgets.figures.drawing import Drawing
from facto_widgets.figures.look import Look
from facto_widgets.figures.naming import shortened
from facto_widgets.figures.scene import Axis, Label, Layer, Scene, Space, paths
from facto_widgets.interpret.pairs import Variable

MOST_POINTS = 1_000
MOST_RESIDUALS = 200
ASKEW = np.linalg.qr([[0.2, 0.35, 1], [0.4, 1, -0.4], [1, -0.5, 0]])[0].T
"""A poor first view, which leaves the best one to be found."""
SLANT = np.array([[-0.6, 0.8, 0], [-0.8, -0.6, 0], [0, 0, 1]])


def _cloud(analysis: Analysis, look: Look) -> tuple[Floats, list[str]]:
    """Centred. Variables are scaled if the analysis scales them, and a gap stays NaN."""
    if not look.spanned_by:
        axes = range(1, min(analysis.n_axes, 3) + 1)
        names = [look.say("word.dimension", axis=axis) for axis in axes]
        return analysis.rows.positions[:, : len(axes)], names
    values = np.column_stack([Variable.of(analysis, x).values for x in look.spanned_by])
    weights = analysis.sample.weights * ~np.isnan(values).any(axis=1)
    weights = weights / (weights.sum() or 1)
    values = values - weights @ np.nan_to_num(values)
    if np.allclose(analysis.variables.squared_distances[analysis.variables.is_used], 1):
        spreads = np.sqrt(weights @ np.nan_to_num(values) ** 2)
        values = values / np.where(spreads > 0, spreads, 1)
    return values, [shortened(look.say.label(x), 20) for x in look.spanned_by]


def _proper(turn: Floats) -> Floats:
    """A rotation, and no reflection."""
    return np.vstack([turn[:2], np.cross(turn[0], turn[1])])


def _best(covariances: Floats) -> Floats:
    axes = np.linalg.eigh(covariances)[1].T[::-1]
    axes = axes * np.sign(axes[range(len(axes)), np.abs(axes).argmax(axis=1)])[:, None]
    if len(axes) == 3:
        return _proper(axes)
    x, y = axes[0]
    return np.array([[x, y, 0], [-y, x, 0], [0, 0, 1]])


def space(analysis: Analysis, look: Look) -> Scene:
    say, (values, names) = look.say, _cloud(analysis, look)
    known, is_flat = np.flatnonzero(~np.isnan(values).any(axis=1)), len(names) == 2
    weights = analysis.rows.weights[known] / (analysis.rows.weights[known].sum() or 1)
    covariances = values[known].T * weights @ values[known]
    share = 100 if look.spanned_by else analysis.percentages[: len(names)].sum()
    shares = np.pad(covariances * share / (covariances.trace() or 1), (0, int(is_flat)))
    turn = np.reshape(look.turn, (3, 3)) if look.turn else SLANT if is_flat else _proper(ASKEW)
    points, screen = (
        np.pad(values, [(0, 0), (0, int(is_flat))]),
        (np.eye(3) if is_flat else turn)[:2],
    )
    drawing, shadow = Drawing(analysis, look), points @ screen.T
    if len(known) > MOST_POINTS:
        drawing.notes.append(say("view.sample", shown=MOST_POINTS, total=len(known)))
        known = np.sort(np.random.default_rng(0).choice(known, MOST_POINTS, replace=False))
    drawing.add_points("rows", shadow, known)
    reach = float(np.linalg.norm(points[known], axis=1).max(initial=0)) or 1.0
    arms = 0.85 * reach * np.eye(3)[: len(names)]
    tips, scene = arms @ screen.T, drawing.scene()
    layers: list[Layer] = [paths(list(np.stack([-tips, tips], axis=1)), "thin", palette.MUTED, 0.7)]
    if is_flat:
        line, some = turn[0, :2], shadow[known[:MOST_RESIDUALS]]
        feet = np.outer(some @ line, line)
        layers.append(paths(list(np.stack([some, feet], axis=1)), "thin", palette.RED, 0.5))
        layers.append(paths([np.outer([-reach, reach], line)], "bold", palette.INK))
    ends = zip(tips.tolist(), names, strict=True)
    labels = [Label(x, y, name, palette.INK, f"arm/{name}", bold=True) for (x, y), name in ends]
    behind = {tuple(place): k for k, place in zip(known, shadow[known].tolist(), strict=True)}
    label_points = np.vstack([arms, points[[behind[x.x, x.y] for x in scene.labels]]])
    name = repr([look.spanned_by, len(names)])
    return replace(
        scene,
        layers=[*layers, *drawing.over],
        labels=[*labels, *(replace(label, name=None) for label in scene.labels)],
        x=Axis(ticks=()),
        y=Axis(ticks=()),
        extent=(-1.03 * reach, 1.03 * reach, -1.03 * reach, 1.03 * reach),
        space=Space(name, turn, _best(covariances), shares, is_flat, points, arms, label_points),
    )
