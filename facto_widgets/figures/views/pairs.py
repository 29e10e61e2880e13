"""Back to the data: the matrix of links between variables, and the plot of one pair."""

from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from facto_widgets.analysis.result import Analysis
from facto_widgets.engine.arrays import Floats, Ints, largest
from facto_widgets.figures import palette
from facto_widgets.figures.drawing import Drawing
from facto_widgets.figures.look import Look
from facto_widgets.figures.naming import shortened
from facto_widgets.figures.scene import Axis, Boxes, Label, Layer, Paths, Scene, paths, rectangles
from facto_widgets.interpret.pairs import (
    Variable,
    crossed,
    independence,
    link,
    link_matrix,
    paired_variables,
)
from facto_widgets.tables.labels import Label as Name
from facto_widgets.text import Speaker

MOST_VARIABLES = 20
MOST_LEVELS = 14
WRITTEN_CELLS = 10
"""With more columns than this, a cell has no room for its figure."""
NO_AXIS = Axis(ticks=())
_MATRICES: WeakKeyDictionary[Analysis, dict[tuple[Name, ...], Floats]] = WeakKeyDictionary()


def ordered_variables(analysis: Analysis, look: Look) -> list[Name]:
    """The active first, then those most tied to the plane; in their order along its first axis."""
    links, names, axis = analysis.links, paired_variables(analysis), look.dimensions[0]
    places = {name: k for k, name in enumerate(links.index)}
    at = np.array([places[name] for name in names])
    strengths = np.nan_to_num(links.positions[at][:, look.dimensions]).sum(axis=1)
    kept = at[largest(strengths + 2 * links.is_active[at], MOST_VARIABLES)]
    numbers = analysis.variables.cosines[:, axis]
    order = np.append(numbers, links.positions[len(numbers) :, axis] - 3)
    return links.labels_at(kept[np.argsort(-order[kept], kind="stable")])


def links_between(analysis: Analysis, names: list[Name]) -> Floats:
    known = _MATRICES.setdefault(analysis, {})
    if (key := tuple(names)) not in known:
        known[key] = link_matrix(analysis, names)
    return known[key]


def _tint(shade: float) -> str:
    """From blue at −1 to red at 1, and light enough for dark figures."""
    full = np.array([213, 94, 0] if shade > 0 else [43, 127, 196])
    share = 0.8 * min(abs(np.nan_to_num(shade)), 1)
    return "#" + bytes(np.round(240 + share * (full - 240)).astype(np.uint8)).hex()


def _grid(
    name: str, shades: Floats, texts: list[str], sides: tuple[list[str], list[str]], marked: Ints
) -> Scene:
    """Cells that can be clicked, with the names of their lines and columns."""
    height, width = shades.shape
    ys, xs = -(np.arange(shades.size) // width), np.arange(shades.size) % width
    corners = np.column_stack([xs - 0.48, ys - 0.47, xs + 0.48, ys + 0.47])
    colors = list(map(_tint, shades.ravel().tolist()))
    layers: list[Layer] = [
        Paths(rectangles(corners), "solid", colors, [1.0] * len(colors)),
        paths(rectangles(corners[marked]), "bold", palette.INK),
        Boxes(corners, name, np.arange(shades.size)),
    ]
    labels = [Label(-0.5, -k, x, palette.INK, anchor="left") for k, x in enumerate(sides[0])]
    labels += [Label(k, 0.5, x, palette.INK, anchor="above") for k, x in enumerate(sides[1])]
    labels += [
        Label(float(x), float(y), text, palette.ON_TINT, anchor="centre")
        for x, y, text in zip(xs, ys, texts, strict=True)
        if width <= WRITTEN_CELLS
    ]
    return Scene(
        layers, labels, NO_AXIS, NO_AXIS, (-0.5, width - 0.4, 0.4 - height, 0.5 + height / 9)
    )


def correlations(analysis: Analysis, look: Look) -> Scene:
    say, names = look.say, ordered_variables(analysis, look)
    links, count = links_between(analysis, names), len(names)
    numbers = [str(k) for k in range(1, count + 1)]
    lines = [f"{shortened(say.label(x), 20)}  {k}" for x, k in zip(names, numbers, strict=True)]
    texts = [say.number(x) for x in links.ravel().tolist()]
    at = [names.index(name) for name in look.pair if name in names]
    marked = np.array([at[1] * count + at[0]] if len(at) == 2 else [], np.intp)
    kinds = {name in analysis.variables.index for name in names}
    key = (
        "pairs.mixed"
        if len(kinds) > 1
        else "pairs.numeric"
        if True in kinds
        else "pairs.categorical"
    )
    notes = [say(key, axis=look.axes[0])]
    if count < (total := len(paired_variables(analysis))):
        notes.append(say("pairs.some", shown=count, total=total))
    return replace(_grid("pairs", links, texts, (lines, numbers), marked), notes=notes)


def pair_at(analysis: Analysis, look: Look, cell: int) -> tuple[Name, Name]:
    """A cell's column, then its line."""
    names = ordered_variables(analysis, look)
    return names[cell % len(names)], names[cell // len(names)]


def link_text(analysis: Analysis, names: tuple[Name, ...], say: Speaker) -> str:
    first, second = (Variable.of(analysis, name) for name in names)
    measure = ("pairs.r", "pairs.eta", "pairs.v")[bool(first.levels) + bool(second.levels)]
    value = link(first, second, analysis.sample.weights)
    if value != value:
        return say("pairs.no_link")
    if first.levels and second.levels and (test := independence(analysis, first, second)):
        return say("pairs.v_and_chi2", value=value, **vars(test), p=say.p_text(test.p_value))
    return say(measure, value=value)


def pair(analysis: Analysis, look: Look) -> Scene:
    x, y = (Variable.of(analysis, name) for name in look.pair)
    x, y = (y, x) if x.levels and not y.levels else (x, y)
    scene = _cross_table(analysis, look, x, y) if x.levels else _scatter(analysis, look, x, y)
    notes = [link_text(analysis, look.pair, look.say), *scene.notes]
    if max(len(each.levels or ()) for each in (x, y)) > MOST_LEVELS:
        notes.append(look.say("pairs.commonest", count=MOST_LEVELS))
    return replace(scene, notes=notes)


def _commonest(analysis: Analysis, variable: Variable) -> Ints:
    weights = analysis.sample.weights * variable.is_known
    return np.sort(largest(np.bincount(variable.codes, weights).astype(float), MOST_LEVELS, 1e-300))


def _level_names(variable: Variable, codes: Ints, say: Speaker, length: int) -> list[str]:
    return [shortened(say.label((variable.levels or [])[code]), length) for code in codes]


def _scatter(analysis: Analysis, look: Look, x: Variable, y: Variable) -> Scene:
    """With a categorical variable, a strip of points for each of its levels."""
    say, heights, codes = look.say, y.values, _commonest(analysis, y) if y.levels else None
    if codes is not None:
        ranks = np.full(len(y.levels or ()), np.nan)
        ranks[codes] = -np.arange(len(codes))
        jitter = np.random.default_rng(0).uniform(-0.25, 0.25, len(heights))
        heights = np.where(y.is_known, ranks[y.codes] + jitter, np.nan)
    points, drawing = np.column_stack([x.values, heights]), Drawing(analysis, look)
    known = np.flatnonzero(~np.isnan(points).any(axis=1))
    drawing.add_points("rows", points, known)
    corners = points[known] if len(known) else np.zeros((1, 2))
    margins = 0.08 * np.where(spans := np.ptp(corners, axis=0), spans, 1)
    (left, bottom), (right, top) = corners.min(axis=0) - margins, corners.max(axis=0) + margins
    scene, title = drawing.scene(), shortened(say.label(y.name), 45)
    names = [] if codes is None else _level_names(y, codes, say, 20)
    return replace(
        scene,
        layers=drawing.over,
        labels=[
            *(Label(left, -k, x, palette.INK, anchor="left") for k, x in enumerate(names)),
            *scene.labels,
        ],
        x=Axis(shortened(say.label(x.name), 45)),
        y=NO_AXIS if names else Axis(title),
        extent=(left, right, bottom, top),
        equal_units=False,
        notes=[*([say("pairs.by", name=title)] if names else []), *drawing.notes],
    )


def rows_in_cell(analysis: Analysis, look: Look, cell: int) -> Ints:
    x, y = (Variable.of(analysis, name) for name in look.pair)
    columns, lines = _commonest(analysis, x), _commonest(analysis, y)
    line, column = divmod(cell, len(columns))
    return np.flatnonzero((x.values == columns[column]) & (y.values == lines[line]))


def _cross_table(analysis: Analysis, look: Look, x: Variable, y: Variable) -> Scene:
    say, sample = look.say, analysis.sample
    columns, lines = _commonest(analysis, x), _commonest(analysis, y)
    shown, cells = np.ix_(lines, columns), crossed(y, x, sample.weights * sample.size)
    expected = (np.outer(cells.sum(axis=1), cells.sum(axis=0)) / (cells.sum() or 1))[shown]
    cells, chosen = cells[shown], np.isin(np.arange(len(x.values)), look.selection)
    shades = 2 * (cells - expected) / np.maximum(cells + expected, 1e-300)
    texts = [say.number(count, ",.0f") for count in cells.ravel().tolist()]
    sides = (
        _level_names(y, lines, say, 20),
        _level_names(x, columns, say, max(48 // len(columns), 6)),
    )
    marked = np.flatnonzero(crossed(y, x, chosen * 1.0)[shown])
    note = say("pairs.cross_table", lines=y.name, columns=x.name)
    is_weighted = not sample.repeats_rows and np.ptp(sample.weights[sample.active]) > 1e-12
    count = np.count_nonzero(x.is_known & y.is_known & sample.active)
    notes = [note, say("pairs.weighted", count=count)] if is_weighted else [note]
    return replace(_grid("cells", shades, texts, sides, marked), notes=notes)
