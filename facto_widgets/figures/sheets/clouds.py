"""The tables that every analysis has: its eigenvalues, and each cloud's aids."""

from dataclasses import replace

import numpy as np
import pandas as pd

from facto_widgets.analysis.clouds import Barycentres, Directions
from facto_widgets.analysis.result import Analysis
from facto_widgets.figures.look import Look
from facto_widgets.figures.sheets.sheet import Column, Sheet, number_spec, term
from facto_widgets.tables.kinds import holds_numbers
from facto_widgets.tables.labels import among
from facto_widgets.tables.suppositions import suppositions
from facto_widgets.tables.table import Table
from facto_widgets.text import Speaker


def cloud_sheet(analysis: Analysis, name: str, look: Look) -> Sheet:
    """The aids to interpretation on the current plane."""
    cloud, say, axes = analysis.cloud(name), look.say, look.dimensions
    contributions, cos2 = cloud.contributions_on(axes), cloud.cos2_on(axes)
    mean, spec = cloud.mean_contribution, number_spec(cloud.positions)
    columns = []
    for k, s in enumerate(axes):
        own = [term(say, "link" if name == "links" else "coordinate", cloud.positions[:, s], spec)]
        if isinstance(cloud, Directions):
            same = np.allclose(cloud.cosines, cloud.positions)
            own = [*([] if same else own), term(say, "correlation", cloud.cosines[:, s])]
        own.append(term(say, "contribution", contributions[:, k], ".1%", mark_above=mean))
        own.append(term(say, "cos2", cos2[:, k]))
        if isinstance(cloud, Barycentres):
            own.append(term(say, "v_test", cloud.scores[:, s], ".1f"))
        columns += [replace(column, family=look.axis_title(analysis, s + 1)) for column in own]
    if len(axes) > 1:
        plane, family = cloud.plane_contributions(axes), say("term.plane")
        columns.append(term(say, "contribution", plane, ".1%", mark_above=mean, family=family))
        columns.append(term(say, "cos2", cos2.sum(axis=1), family=family))
    if isinstance(cloud, Barycentres):
        columns.append(term(say, "share", 100 * cloud.shares, ".1%"))
    elif cloud.space == "plane":
        columns.append(
            term(
                say,
                "weight",
                np.where(cloud.is_active, 100 * cloud.weights / (cloud.weights.sum() or 1), np.nan),
                ".2%",
            )
        )
    if cloud.space == "plane":
        columns.append(term(say, "distance", np.sqrt(cloud.squared_distances), spec))
    if (clustering := look.clustering) and clustering.tree.of == name:
        names = [look.class_name(code) for code in range(clustering.n_clusters)]
        moved = np.zeros(len(cloud), np.intp)
        moved[cloud.is_active] = clustering.moved
        shown = np.array(
            [*names, *(say("view.moved_to", name=each) for each in names)], dtype=object
        )
        columns.append(term(say, "class", shown[clustering.codes + len(names) * moved], None))
    caption = say("view.marked_contributions", mean=mean) if cloud.is_active.any() else ""
    if name == "links":
        caption += " " + say("view.links_cos2")
    if name == "groups" and any(member.depth > 1 for member in analysis.groups.members):
        caption += " " + say("view.nested_contributions")
    return Sheet.of(cloud.index, columns, cloud=name, active=cloud.is_active, caption=caption)


def eigenvalue_sheet(analysis: Analysis, say: Speaker) -> Sheet:
    table = analysis.eigenvalues
    specs = {"eigenvalue": number_spec(table["eigenvalue"].to_numpy())}
    columns = [term(say, str(name), table[name], specs.get(name, ".1%")) for name in table.columns]
    return Sheet.of(pd.Index([say("word.dimension", axis=axis) for axis in table.index]), columns)


def data_sheet(analysis: Analysis, say: Speaker) -> Sheet:
    """The table, with its filled cells marked."""
    sample, size, filled = analysis.sample, len(analysis.table), analysis.filled_cells
    positions = np.full(size, -1)
    positions[sample.positions] = np.arange(len(sample.positions))
    active = (positions >= 0) & sample.active[positions]
    steps = suppositions(analysis.recipe.steps)
    caption = say("gaps.filled_caption") if filled else ""
    table = Table(analysis.completed) if filled else analysis.table

    def column(position: int) -> Column:
        name = table.columns[position]
        rows, _ = filled.get(name, ([], None))
        own = [x.arguments[0] for x in steps if x.name == "add_row" or x.arguments[1] == name]
        changed = among(table.index, own) if own else None
        spec = ".10g" if holds_numbers((values := table[name]).dtype) else None
        marks = np.isin(np.arange(size), rows)
        return Column(say.label(name), values, spec, filled=marks, supposed=changed)

    return Sheet(table.index, len(table.columns), column, "rows", positions, active, caption)
