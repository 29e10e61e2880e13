"""Bar charts: eigenvalues, contributions, and the separate analyses' eigenvalues."""

import numpy as np

from facto_widgets.analysis.caching import once
from facto_widgets.analysis.result import Analysis
from facto_widgets.engine.arrays import Floats, largest
from facto_widgets.figures import naming, palette
from facto_widgets.figures.colouring import Colouring
from facto_widgets.figures.display import CHOICES
from facto_widgets.figures.look import Look
from facto_widgets.figures.scene import (
    FADED,
    Axis,
    Boxes,
    Key,
    Label,
    Layer,
    Paths,
    Scene,
    dots,
    paths,
    rectangles,
    round_ticks,
)
from facto_widgets.interpret.reference import permutation_reference
from facto_widgets.text import DataError

MOST_EIGENVALUES = 14
MOST_BARS = 16
MOST_GROUPS = 22
"""As many as the figure has room to name."""
SEPARATE_AXES = 5
SEPARATE_PITCH = 0.8 / SEPARATE_AXES


@once
def reference(analysis: Analysis) -> Floats:
    return permutation_reference(analysis).to_numpy()


def _upright(centres: Floats, heights: Floats, width: float) -> Floats:
    return np.column_stack([centres - width / 2, 0 * heights, centres + width / 2, heights])


def eigenvalues(analysis: Analysis, look: Look) -> Scene:
    say, values, total = look.say, analysis.variances[:MOST_EIGENVALUES], analysis.n_dimensions
    axes = np.arange(1.0, len(values) + 1)
    corners, right = _upright(axes, values, 0.76), len(values) + 0.7
    colors = [palette.BLUE if axis in look.axes else palette.MUTED for axis in axes]
    layers: list[Layer] = [
        Paths(rectangles(corners), "solid", colors, [1 if a in look.axes else 0.55 for a in axes]),
        paths([np.array([[0.3, right], [analysis.mean_variance] * 2]).T], "dashed", palette.MUTED),
    ]
    keys = [
        Key("solid", palette.BLUE, say("view.key_shown_axes")),
        Key("dashed", palette.MUTED, say("view.key_mean_eigenvalue")),
    ]
    top = values[0]
    if look.display.reference:
        line = np.array(list(zip(axes, reference(analysis), strict=False)))
        layers += [
            paths([line], "bold", palette.RED),
            dots(line, "circle", [palette.RED] * len(line), 24),
        ]
        keys.append(Key("bold", palette.RED, say("view.key_reference")))
        top = max(top, line[:, 1].max())
    held = corners[: analysis.n_axes].copy()
    held[:, 3] = top
    layers.append(Boxes(held, "axes", np.arange(len(held))))
    percentages = analysis.percentages if (rates := look.rates(analysis)) is None else rates
    is_tight = len(values) > 10 and percentages[0] > 5
    labels = [
        Label(
            axis,
            value,
            say.number(percent, ".0%") if is_tight else say.share(percent),
            palette.INK,
            anchor="above",
        )
        for axis, value, percent in zip(axes.tolist(), values.tolist(), percentages, strict=False)
    ]
    notes = [] if rates is None else [say("view.corrected_labels")]
    if total > len(values):
        notes.append(say("view.first_axes", shown=len(values), total=total))
    x, y = Axis(say("term.axis"), tuple(axes.tolist())), Axis(say("term.eigenvalue"))
    return Scene(layers, labels, x, y, (0.3, right, 0, 1.1 * top), keys=keys, notes=notes)


def contributing_clouds(analysis: Analysis) -> list[str]:
    """The default comes first: the rows, unless there are too many to know by name."""
    names = [name for name in CHOICES["of"] if name and analysis.cloud(name).is_active.any()]
    return names if len(analysis.rows) <= naming.ALL_ROWS_UP_TO else [*names[1:], names[0]]


def contributions(analysis: Analysis, look: Look) -> Scene:
    offered = contributing_clouds(analysis)
    if look.display.of and look.display.of not in offered:
        raise DataError("view.no_contributions", cloud=look.display.of, clouds=offered)
    name, say = look.display.of or offered[0], look.say
    cloud = analysis.cloud(name)
    axes = {"plane": look.dimensions, "x": look.dimensions[:1], "y": look.dimensions[-1:]}[
        look.display.on
    ]
    shares = cloud.plane_contributions(axes)
    best, count = (
        largest(np.nan_to_num(shares, nan=-1), MOST_BARS, at_least=0),
        cloud.is_active.sum(),
    )
    values, ys, mean = shares[best], -np.arange(len(best), dtype=float), cloud.mean_contribution
    corners = np.column_stack([0 * ys, ys - 0.38, values, ys + 0.38])
    chosen = look.chosen(analysis, name)
    opacities = np.where(np.isin(best, chosen) | (not len(chosen)), 0.9, FADED).tolist()
    colours = Colouring(analysis, look).of(name)
    colors = colours.paint.take(best).colors
    keys = [
        Key("solid", key.color, naming.shortened(key.text, 22))
        for key in colours.legend
        if key.color in colors
    ][:MOST_BARS]
    top, bottom = max(values[0], mean), -max(len(best), 5) + 0.3
    labels = [
        label
        for text, value, y in zip(
            naming.point_names(cloud, best, say, 20, 27), values.tolist(), ys.tolist(), strict=True
        )
        for label in (
            Label(0, y, text, palette.INK, anchor="left"),
            Label(
                value,
                y,
                say.number(value, ".1f" if top >= 1 else ".2g"),
                palette.MUTED,
                anchor="right",
            ),
        )
    ]
    title = say("view.contribution_to", cloud=say(f"term.{name}"), axes=[axis + 1 for axis in axes])
    return Scene(
        [
            Paths(rectangles(corners), "solid", colors, opacities),
            paths([np.array([[mean, 0.7], [mean, bottom]])], "dashed", palette.INK, 0.7),
            Boxes(corners, name, best),
        ],
        labels,
        Axis(title, round_ticks(top)),
        Axis(ticks=()),
        (0, 1.02 * top, bottom, 0.7),
        keys=[
            *keys,
            Key("dashed", palette.INK, say("view.key_mean_contribution", mean=say.share(mean))),
        ],
        ramp=colours.ramp,
        notes=[say("view.largest_bars", shown=len(best), total=count)] if len(best) < count else [],
    )


def separate_eigenvalues(analysis: Analysis, look: Look) -> Scene:
    say, members, colors = look.say, analysis.groups.members, look.group_colors(analysis)
    firsts = np.array([member.separate.eigenvalues[0] for member in members])
    shown = np.sort(largest(firsts, MOST_GROUPS))
    layers: list[Layer] = []
    labels = []
    for line, position in enumerate(shown.tolist()):
        member, first = members[position], float(firsts[position])
        values, color = member.separate.all_eigenvalues[:SEPARATE_AXES], colors[member.path]
        tops = 0.4 - line - SEPARATE_PITCH * np.arange(len(values))
        corners = np.column_stack([0 * tops, tops - 0.86 * SEPARATE_PITCH, values, tops])
        layers += [
            paths(rectangles(corners), "solid", color, 0.95 if member.active else 0.55),
            Boxes(np.array([[0, corners[-1, 1], first, tops[0]]]), "groups", np.array([position])),
        ]
        name, y = naming.shortened(say.label(member.label), 18), tops[0] - SEPARATE_PITCH / 2
        labels += [
            Label(0, y, name, color, anchor="left", italic=not member.active),
            Label(first, y, say.number(first, ".3g"), palette.MUTED, anchor="right"),
        ]
    notes = [say("view.separate_note", count=SEPARATE_AXES)]
    if len(shown) < len(members):
        notes.append(say("view.largest_bars", shown=len(shown), total=len(members)))
    x = Axis(say("term.eigenvalue"), round_ticks(firsts.max()))
    extent = (0, 1.02 * firsts.max(), 0.4 - len(shown), 0.9)
    return Scene(layers, labels, x, Axis(ticks=()), extent, notes=notes)
