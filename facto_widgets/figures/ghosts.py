"""Where the points of a map were in the pinned analysis."""

import numpy as np

from facto_widgets.engine.arrays import Floats, largest
from facto_widgets.figures import palette
from facto_widgets.figures.drawing import Drawing
from facto_widgets.figures.scene import Key, dots, paths
from facto_widgets.interpret.comparison import Comparison, compare
from facto_widgets.text import DataError

MOST_GHOSTS = 150
STILL = 0.004
"""A point that moved less than this share of the map's reach has no ghost."""


def _places(comparison: Comparison, name: str, points: Floats) -> Floats:
    """The other clouds turn as the rows do. Correlations keep their scale."""
    old, cloud = comparison.first.cloud(name), comparison.second.cloud(name)
    known = dict(zip(old.labels_at(np.arange(len(old))), range(len(old)), strict=True))
    at = np.array([known.get(x, -1) for x in cloud.labels_at(np.arange(len(cloud)))], np.intp)
    own = [axis - 1 for axis in comparison.axes if axis <= comparison.first.n_axes]
    before = comparison.first.variables.cosines if name == "variables" else old.positions
    ghosts = np.vstack([before[:, own] @ comparison.rotation, [np.nan, np.nan]])[at]
    both = ~np.isnan(ghosts + points).any(axis=1)
    if name == "variables" or not ghosts[both].any():
        return ghosts
    return np.asarray(ghosts * np.linalg.norm(points[both]) / np.linalg.norm(ghosts[both]))


def add_ghosts(drawing: Drawing, name: str, scale: Floats | float = 1.0) -> None:
    analysis, look = drawing.analysis, drawing.look
    if not (look.pinned and look.display.ghosts) or drawing.flat or name not in drawing.clouds:
        return
    try:
        comparison = compare(look.pinned, analysis, look.axes)
    except DataError as error:
        drawing.notes.append(look.say.label(error.message))
        return
    points, stretch = drawing.clouds[name], np.broadcast_to(scale, analysis.n_axes)[look.dimensions]
    ghosts = comparison.ghosts if name == "rows" else _places(comparison, name, points / stretch)
    ghosts = ghosts * stretch
    moves = np.nan_to_num(np.linalg.norm(points - ghosts, axis=1))
    floor = STILL * np.abs(np.nan_to_num(points)).max() + 1e-12
    shown = largest(moves, MOST_GHOSTS, floor)
    if np.count_nonzero(moves >= floor) > MOST_GHOSTS:
        drawing.notes.append(look.say("compare.largest_moves", count=MOST_GHOSTS))
    drawing.keys.append(Key("ring", palette.MUTED, look.say("compare.key")))
    if len(shown):
        lines = list(np.stack([ghosts[shown], points[shown]], axis=1))
        rings = dots(ghosts[shown], "ring", [palette.MUTED] * len(shown), 36)
        drawing.under.append(paths(lines, "thin", palette.MUTED, 0.6))
        drawing.over.insert(0, rings)
        drawing.include(ghosts[shown])
