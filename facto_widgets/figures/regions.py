"""Regions round points: how far another sample would move them, or other values in the gaps."""

from typing import Any

import numpy as np

from facto_widgets.analysis.caching import once
from facto_widgets.analysis.result import Analysis
from facto_widgets.engine import inference
from facto_widgets.engine.arrays import Floats, Ints, largest
from facto_widgets.figures import palette
from facto_widgets.figures.drawing import Drawing
from facto_widgets.figures.ornaments import ellipse
from facto_widgets.figures.scene import Key, Paths
from facto_widgets.interpret import resampling

MOST_REGIONS = 200
MOST_IMPUTED_ROWS = 2_000
FEW_ROWS = 30
"""Unless some are selected, more rows' regions would hide each other."""

replicates = once(resampling.bootstrap)


def _add_bootstrap_regions(drawing: Drawing, name: str, scale: Floats | float) -> None:
    """Bootstrap ellipses for the points of a cloud that are drawn."""
    look, analysis = drawing.look, drawing.analysis
    if not look.display.regions or drawing.flat or name not in drawing.clouds:
        return
    if obstacle := analysis.sample.redrawing_obstacle:
        if look.say(obstacle) not in drawing.notes:
            drawing.notes.append(look.say(obstacle))
        return
    if (drawn := replicates(analysis).get(name)) is None:
        if name == "rows" and not len(analysis.categories):
            drawing.notes.append(look.say("view.no_row_regions"))
        return
    points = drawing.clouds[name]
    shown = look.chosen(analysis, name)
    shown = shown if len(shown) else np.arange(len(points))
    shown = shown[~np.isnan(points[shown, 0])]
    offsets = (drawn[:, shown[:MOST_REGIONS]] * scale)[..., look.dimensions] - points[
        shown[:MOST_REGIONS]
    ]
    sizes = resampling.point_sizes(analysis, name)
    outlines = {
        k: ellipse(points[k], inference.replicate_region(offsets[:, j], sizes[k]))
        for j, k in enumerate(shown[:MOST_REGIONS])
    }
    _add(drawing, name, outlines, "view.key_regions", len(shown))


@once
def imputed(analysis: Analysis) -> tuple[Ints, dict[str, Floats]]:
    """The rows that rest most on filled cells, and their replicates with the other clouds'."""
    rows = largest(analysis.filled_shares, MOST_IMPUTED_ROWS, at_least=1e-12)
    random, count = np.random.default_rng(0), resampling.IMPUTATIONS
    return rows, resampling.imputed_replicates(analysis, rows, count, random, None)


def _add_gap_regions(drawing: Drawing, name: str, scale: Floats | float) -> None:
    """Each lies round the mean of its draws: filling makes an arrow longer than it would be."""
    look, analysis = drawing.look, drawing.analysis
    if not (look.display.gap_regions and analysis.sample.filled) or drawing.flat:
        return
    rows, found = imputed(analysis)
    if name not in found or name not in drawing.clouds:
        return
    places = rows if name == "rows" else np.arange(found[name].shape[1])
    drawn, chosen = (found[name] * scale)[..., look.dimensions], look.chosen(analysis, name)
    moves = (np.ptp(drawn, axis=0).max(axis=1) > 1e-9) & ~np.isnan(drawing.clouds[name][places, 0])
    shown = np.flatnonzero(moves & np.isin(places, chosen) if len(chosen) else moves)
    if name == "rows" and np.setdiff1d(chosen[analysis.filled_shares[chosen] > 0], rows).size:
        drawing.notes.append(look.say("gaps.regions_known", count=len(rows)))
    elif name == "rows" and not len(chosen) and len(shown) > FEW_ROWS:
        shown = shown[:FEW_ROWS]
        drawing.notes.append(look.say("gaps.few_regions", count=FEW_ROWS))
    centres = drawn.mean(axis=0)
    outlines = {
        places[j]: ellipse(centres[j], inference.draws_region(drawn[:, j] - centres[j]))
        for j in shown[:MOST_REGIONS]
    }
    _add(drawing, name, outlines, "gaps.key_regions", len(shown))


def add_regions(drawing: Drawing, name: str, scale: Floats | float = 1.0) -> None:
    _add_bootstrap_regions(drawing, name, scale)
    _add_gap_regions(drawing, name, scale)


def _add(
    drawing: Drawing, name: str, outlines: dict[Any, Floats | None], key: str, wanted: int
) -> None:
    kept = {k: outline for k, outline in outlines.items() if outline is not None}
    if name == "variables":  # no correlation lies outside the circle
        kept = {k: x / np.maximum(np.hypot(*x.T), 1)[:, None] for k, x in kept.items()}
    colors, say = drawing.colouring.of(name).paint.colors, drawing.look.say
    drawing.include(np.array(list(kept.values())))
    drawing.under.append(
        Paths(list(kept.values()), "area", [colors[k] for k in kept], [0.6] * len(kept))
    )
    drawing.keys.append(Key("area", palette.MUTED, say(key)))
    if wanted > MOST_REGIONS:
        drawing.notes.append(say("view.some_regions", count=MOST_REGIONS))
