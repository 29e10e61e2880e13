"""What is drawn round and between points: ellipses, hulls, stars and paths."""

from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np

from facto_widgets.analysis.result import Analysis
from facto_widgets.engine import inference
from facto_widgets.engine.arrays import Floats, Ints, class_means
from facto_widgets.figures import palette
from facto_widgets.figures.colouring import Classes
from facto_widgets.figures.drawing import Drawing
from facto_widgets.figures.look import Look
from facto_widgets.figures.scene import Key, Label, Paths, dots, paths

CENTRES = "centres of "
"""With the name of a cloud, that of its classes' means."""
FEW_TRAILS = 3
MOST_CLASSES = 40
MOST_STARS = 100
MOST_FITTED = 500
CONCENTRATION_RADIUS = 2
SMALLEST_CLASS = 3


@cache
def unit_circle(steps: int = 48) -> Floats:
    angles = np.linspace(0, 2 * np.pi, steps + 1)
    return np.column_stack([np.cos(angles), np.sin(angles)])


def ellipse(centre: Floats, shape: Floats | None) -> Floats | None:
    """The outline of d′ shape⁻¹ d = 1."""
    if shape is None:
        return None
    variances, directions = np.linalg.eigh(shape)
    if variances[1] <= 1e-20 * (centre @ centre):
        return None
    variances = np.maximum(variances, 1e-9 * variances[1])
    return np.asarray(centre + (unit_circle() * np.sqrt(variances)) @ directions.T)


def _concentration(offsets: Floats, weights: Floats) -> Floats:
    return np.asarray(CONCENTRATION_RADIUS**2 * (offsets.T * weights / weights.sum()) @ offsets)


def _hull(points: Floats) -> Floats | None:
    from scipy.spatial import ConvexHull, QhullError

    try:
        corners = ConvexHull(points).vertices
    except QhullError:  # too few points, or all on a line
        return None
    return points[[*corners, corners[0]]]


def add_outlines(drawing: Drawing, name: str, points: Floats, classes: Classes) -> None:
    """An ellipse or a hull for each class."""
    cloud, look, count = drawing.analysis.cloud(name), drawing.look, len(classes.names)
    kind = look.display.ellipses
    if kind is None or drawing.flat or count > MOST_CLASSES:
        return
    sample = drawing.analysis.sample
    if kind == "confidence" and name != "rows":  # only rows are a sample
        kind = "concentration"
    if kind == "confidence" and sample.obstacle:
        drawing.notes.append(look.say(sample.obstacle))
        return
    centres = class_means(classes.codes, count, points, cloud.weights)
    outlines, skipped = {}, []
    for code in range(count):
        members = np.flatnonzero((classes.codes == code) & cloud.is_active)
        if np.isnan(drawing.clouds[name][members, 0]).all():  # a hidden class
            continue
        own, weights = points[members], cloud.weights[members]
        if len(members) < SMALLEST_CLASS:
            outline = None
        elif kind == "hulls":
            outline = _hull(own)
        elif kind == "confidence":
            shape = inference.mean_region(own, weights, sample.squares[members])
            outline = ellipse(centres[code], shape)
        else:
            outline = ellipse(centres[code], _concentration(own - centres[code], weights))
        if outline is not None:
            outlines[code] = outline
            drawing.include(outline)
        elif len(members):
            skipped.append(classes.names[code])
    colors = [classes.colors[code] for code in outlines]
    drawing.under.append(Paths(list(outlines.values()), "area", colors, [0.9] * len(colors)))
    drawing.keys.append(Key("area", palette.MUTED, look.say(f"view.key_{kind}")))
    if skipped:
        drawing.notes.append(look.say("view.no_outline", names=skipped))


def add_centres(drawing: Drawing, name: str, points: Floats, classes: Classes) -> None:
    weights, count = drawing.analysis.cloud(name).weights, len(classes.names)
    if count > MOST_CLASSES:
        return
    shown = ~np.isnan(drawing.clouds[name][:, 0])
    held = np.flatnonzero(np.bincount(classes.codes, weights * shown, count))
    centres = class_means(classes.codes, count, points, weights)[held]
    squares = dots(centres, "square", [classes.colors[code] for code in held], 120)
    drawing.over.append(replace(squares, cloud=f"{CENTRES}{name}", positions=held))
    drawing.keys.append(
        Key("square", palette.MUTED, drawing.look.say("view.key_centres"), is_plain=True)
    )
    for code, (x, y) in zip(held, centres.tolist(), strict=True):
        label = Label(x, y, classes.names[code], classes.colors[code], f"centre/{code}", bold=True)
        drawing.labels.append((3, replace(label, name=classes.labels[code])))


def add_trails(drawing: Drawing, name: str) -> None:
    """Join ordered categories in their order, and an element's points in different layers."""
    cloud = drawing.analysis.cloud(name)
    if not (cloud.trails and drawing.look.display.trails) or name not in drawing.clouds:
        return
    points = drawing.clouds[name]
    at = {label: k for k, label in enumerate(cloud.labels_at(np.arange(len(cloud))))}
    steps = [pair for trail in cloud.trails for pair in pairwise(at[x] for x in trail if x in at)]
    if steps := [pair for pair in steps if not np.isnan(points[list(pair)]).any()]:
        own = drawing.colouring.of(name).paint.colors
        colors = [own[start] if own[start] == own[end] else palette.MUTED for start, end in steps]
        opacities = [0.55 if len(cloud.trails) <= FEW_TRAILS else 0.2] * len(steps)
        drawing.under.append(Paths(list(points[np.array(steps)]), "thin", colors, opacities))


def add_namesakes(drawing: Drawing) -> None:
    """Join the variables that several groups share: (expert, sweet) and (public, sweet)."""
    cloud, tips = drawing.analysis.variables, drawing.clouds["variables"]
    shared: dict[object, list[Floats]] = {}
    for label, path, tip in zip(cloud.index, cloud.groups, tips, strict=False):
        if path and isinstance(label, tuple) and not np.isnan(tip).any():
            shared.setdefault(label[-1], []).append(tip)
    lines = [np.array(own) for own in shared.values() if len(own) > 1]
    if lines and drawing.look.display.trails and not drawing.flat:
        drawing.under.append(Paths(lines, "bold", [palette.FAINT] * len(lines), [0.8] * len(lines)))
        drawing.keys.append(Key("bold", palette.FAINT, drawing.look.say("view.key_namesakes")))


def add_fitted(drawing: Drawing, scale: Floats | float) -> None:
    """A segment from each row, or each selected one, to its fitted value."""
    analysis, look = drawing.analysis, drawing.look
    if not (look.display.fitted and analysis.explanatory) or drawing.flat:
        return
    shown = look.selection if len(look.selection) else np.arange(len(analysis.rows))
    shown = shown[~np.isnan(drawing.clouds["rows"][shown, 0])]
    if len(shown) > MOST_FITTED:
        drawing.notes.append(look.say("derived.too_many_fitted", count=MOST_FITTED))
        return
    ends = drawing.place(analysis.fitted_rows.positions[shown] * scale)
    colors = drawing.colouring.of("rows").paint.take(shown).colors
    lines = list(np.stack([drawing.clouds["rows"][shown], ends], axis=1))
    drawing.include(ends)
    drawing.under.append(Paths(lines, "thin", colors, [0.45] * len(lines)))
    drawing.keys.append(Key("thin", palette.MUTED, look.say("derived.key_fitted")))


def stars(analysis: Analysis, look: Look, name: str, positions: Ints) -> Paths:
    """Segments from each point to its partial points, nested as the groups are, or through them."""
    groups = analysis.groups
    members = groups.active_members
    if len(members) < 2 or len(look.axes) < 2 or name not in ("rows", "categories"):
        return paths([], "thin", palette.MUTED)
    partial = (
        groups.partial_factors(positions)
        if name == "rows"
        else groups.partial_barycentres[positions]
    )
    whole = analysis.cloud(name).positions[positions]
    points = np.concatenate([partial, whole[:, None]], axis=1)[..., look.dimensions]
    at = {member.path: k for k, member in enumerate(members)}
    pairs = [(at.get(path[:-1], len(members)), k) for path, k in at.items()]
    if look.display.stars == "paths":
        leaves = [k for k, member in enumerate(members) if member.is_leaf]
        pairs = list(pairwise([leaves[0], *leaves]))
    colors = look.group_colors(analysis)
    lines = list(points[:, np.array(pairs)].reshape(-1, 2, 2))
    return Paths(
        lines,
        "thin",
        [colors[members[end].path] for _, end in pairs] * len(points),
        [0.9] * len(lines),
    )


def add_stars(drawing: Drawing, name: str) -> None:
    analysis, look = drawing.analysis, drawing.look
    count = len(analysis.cloud(name))
    everyone = np.arange(count if count <= MOST_STARS else 0)
    if len(analysis.groups.active_members) < 2 or drawing.flat or name not in drawing.clouds:
        return
    # Room for most stars, so that opening one seldom moves the map.
    drawing.include(np.array(stars(analysis, look, name, everyone).lines) * 0.7)
    shown = (
        everyone
        if look.display.stars == "all" and len(everyone)
        else look.chosen(analysis, name)[:MOST_STARS]
    )
    shown = shown[~np.isnan(drawing.clouds[name][shown, 0])]
    if (layer := stars(analysis, look, name, shown)).lines:
        ends = np.array(layer.lines)[:, 1]
        drawing.include(ends)
        drawing.under += [layer, dots(ends, "square", layer.colors, 26)]
        colors = look.group_colors(analysis)
        paths_drawn = (member.path for member in analysis.groups.active_members)
        drawing.keys += [
            Key("solid", colors[path], look.say.label(path[-1])) for path in paths_drawn
        ]
