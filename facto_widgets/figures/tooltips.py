"""What hovering over a point says."""

import numpy as np

from facto_widgets.analysis.clouds import Barycentres, Directions
from facto_widgets.analysis.result import Analysis
from facto_widgets.engine.arrays import Ints
from facto_widgets.figures.colouring import Colouring
from facto_widgets.figures.look import Look
from facto_widgets.figures.naming import other_name
from facto_widgets.figures.ornaments import CENTRES
from facto_widgets.figures.sheets.sheet import number_spec
from facto_widgets.figures.views import pairs
from facto_widgets.figures.views.dendrogram import members
from facto_widgets.interpret.matching import match_rows
from facto_widgets.text.markup import Element, plain_table, tag

MOST_GROUPS = 8


def tooltip(analysis: Analysis, look: Look, name: str, position: int, twins: int = 0) -> Element:
    """`twins` counts the other points at the same spot."""
    say = look.say
    if name == "axes":
        value = analysis.variances[position]
        lines = [f"{say('term.eigenvalue')} {say.number(value, '.4g')}", say("view.pick_axis")]
        return _box(look.axis_title(analysis, position + 1), lines)
    if name.startswith(CENTRES):
        of = name.removeprefix(CENTRES)
        classes, cloud = Colouring(analysis, look).classes(of), analysis.cloud(of)
        assert classes is not None
        inside = (classes.codes == position) & cloud.is_active
        share = 100 * cloud.weights[inside].sum() / cloud.weights.sum()
        return _box(
            classes.names[position], [say("card.size", count=int(inside.sum()), share=share)]
        )
    if name == "pairs":
        pair = pairs.pair_at(analysis, look, position)
        lines = [pairs.link_text(analysis, pair, say), say("pairs.click")]
        return _box(" × ".join(map(say.label, pair)), lines if pair[0] != pair[1] else [])
    if name == "cells":
        count = len(pairs.rows_in_cell(analysis, look, position))
        return _box(say("view.branch", count=count), [])
    if name == "nodes":
        tree = look.tree(analysis)
        under = members(tree, position)
        return _box(
            say("view.branch", count=len(under)),
            [say("view.some", names=tree.cloud.labels_at(under))] if len(under) <= 200 else [],
        )
    cloud, axes, at = analysis.cloud(name), look.dimensions, np.array([position])
    figures = {
        "link" if name == "links" else "coordinate": (
            cloud.positions[position, axes],
            number_spec(cloud.positions),
        )
    }
    if isinstance(cloud, Directions):
        figures = {"correlation": (cloud.cosines[position, axes], ".2f")}
    if cloud.is_active[position]:
        figures["contribution"] = cloud.contributions_on(axes)[position], ".1%"
    figures["cos2"] = cloud.cos2_on(axes)[position], ".2f"
    if isinstance(cloud, Barycentres):
        figures["v_test"] = cloud.scores[position, axes], ".1f"
    label, lines = cloud.labels_at(at)[0], []
    if name in ("categories", "variables", "links", "columns"):
        column = label[0] if isinstance(cloud, Barycentres) else label
        lines += filter(None, [other_name(analysis.table, column, say)])
    if not cloud.is_used[position]:
        lines.append(say("term.supplementary"))
    if isinstance(cloud, Barycentres):
        lines.append(say("view.held_by", share=100 * cloud.shares[position]))
    if classes := Colouring(analysis, look).classes(name):
        lines.append(classes.names[classes.codes[position]])
    if name == "rows" and (share := analysis.filled_shares[position]):
        lines.append(say("gaps.row_filled", share=100 * share))
    lines += _partial_points(analysis, look, name, at)
    if twins:
        lines.append(say("view.twins", count=twins))
    table = plain_table(
        ["", *(say("word.dimension", axis=axis) for axis in look.axes)],
        (
            [say(f"term.{term}"), *(say.number(x, spec) for x in values)]
            for term, (values, spec) in figures.items()
        ),
    )
    return _box(say.label(label), lines, table)


def pinned_tooltip(analysis: Analysis, look: Look, name: str, position: int, twins: int) -> Element:
    """The figures that a row of `analysis` had in the pinned one."""
    other = look.pinned or analysis
    own = Look(look.axes_in(other), look.language, stand_ins=look.stand_ins)
    return tooltip(other, own, name, int(match_rows(analysis, other)[position]), twins)


def _box(title: str, lines: list[str], table: Element | None = None) -> Element:
    return tag("div", tag("strong", title), (tag("div.fw-quiet", line) for line in lines), table)


def _partial_points(analysis: Analysis, look: Look, name: str, at: Ints) -> list[str]:
    """Where each group alone would put the point."""
    groups, say = analysis.groups, look.say
    if name not in ("rows", "categories") or not 1 < len(groups.active_members) <= MOST_GROUPS:
        return []
    points = groups.partial_factors(at)[0] if name == "rows" else groups.partial_barycentres[at[0]]
    return [
        say("view.partial_point", group=member.label, places="; ".join(map(say.number, point)))
        for member, point in zip(groups.active_members, points[:, look.dimensions], strict=True)
    ]
