"""The tables that only some analyses have: of counts, of groups, and of layers."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from facto_widgets.analysis.inertia import InertiaSplit
from facto_widgets.analysis.result import Analysis
from facto_widgets.engine.arrays import Floats, ratio
from facto_widgets.figures.look import Look
from facto_widgets.figures.sheets import Sheet, by_axis_sheet, frame_sheet
from facto_widgets.text import Speaker

Sheets = dict[str, Callable[[], Sheet]]
"""By the name of the term that titles each."""

MOST_BURT = 1_000


def _tints(departures: Floats) -> Floats:
    """Twice the expected count is as dark as half of it."""
    return np.asarray(departures / (np.abs(departures) + np.where(departures > 0, 1, 0.5)))


def count_sheets(analysis: Analysis, look: Look, along: int | None, rebuilt: int) -> Sheets:
    """`along` sorts rows and columns by their coordinates on that axis."""
    say, sheets = look.say, {}

    def order(name: str, count: int) -> np.ndarray:
        cloud = analysis.cloud(name)
        points = (
            cloud.positions[cloud.is_active] if name != "categories" else cloud.positions[:count]
        )
        return np.argsort(points[:, along - 1], kind="stable") if along else np.arange(count)

    def counted(name: str, spec: str) -> Sheet:
        tables, active = analysis.contingency, np.flatnonzero(analysis.rows.is_active)
        shown = tables.observed if name == "rebuilt" else getattr(tables, name)
        departures = tables.departures.to_numpy() * (name != "expected")
        if name == "rebuilt":
            shown = analysis.reconstruct(rebuilt).iloc[active][shown.columns]
            departures = ratio(
                shown.to_numpy() - tables.expected.to_numpy(), tables.expected.to_numpy()
            )
        rows, columns = order("rows", len(shown)), order("columns", shown.shape[1])
        shown = shown.iloc[rows, columns] * (100 if spec.endswith("%") else 1)
        shades = _tints(departures[rows][:, columns])
        return frame_sheet(
            shown,
            say,
            spec,
            shades,
            cloud="rows",
            positions=active[rows],
            caption=say("view.shading"),
        )

    def burt() -> Sheet:
        table = analysis.burt
        counts, lines = table.to_numpy(), order("categories", len(table))
        departures = counts * analysis.fit.sample.size / np.outer(*[np.diag(counts)] * 2) - 1
        owners = pd.factorize(table.index.get_level_values(0))[0]
        shades = _tints(departures * (owners != owners[:, None]))[lines][:, lines]
        return frame_sheet(
            table.iloc[lines, lines],
            say,
            ".4g",
            shades,
            cloud="categories",
            positions=lines,
            caption=say("view.shading"),
        )

    if analysis.columns.is_active.any():
        specs = {
            "observed": ",.7g",
            "expected": ",.1f",
            "row_profiles": ".1%",
            "column_profiles": ".1%",
            "departures": "+.2f",
            "rebuilt": ",.1f",
        }
        sheets = {name: partial(counted, name, spec) for name, spec in specs.items()}
    if 0 < np.count_nonzero(analysis.categories.weights) <= MOST_BURT:
        return {**sheets, "burt": burt}
    return dict(sheets)


def group_sheets(analysis: Analysis, look: Look) -> Sheets:
    groups, say = analysis.groups, look.say
    if not len(groups):
        return {}

    def square(frame: pd.DataFrame) -> Sheet:
        frame = frame.rename(
            index={"MFA": say("method.mfa_short")}, columns={"MFA": say("method.mfa_short")}
        )
        return frame_sheet(frame, say, ".2f", frame.to_numpy() / frame.to_numpy().max())

    def disagreement() -> Sheet:
        shares = groups.within_inertia[list(look.axes)]
        order = np.argsort(-shares.to_numpy() @ groups.eigenvalues[look.dimensions], kind="stable")
        return by_axis_sheet(
            shares.iloc[order],
            say,
            ".1%",
            shares.to_numpy().max() or 1,
            cloud="rows",
            positions=order,
        )

    def shares() -> Sheet:
        parts = {
            say("view.global"): groups.inertia_shares,
            say("view.separate"): groups.separate_inertia_shares,
        }
        return by_axis_sheet(
            pd.concat(parts).swaplevel().reindex(groups.index, level=0), say, ".1%", 100
        )

    return {
        "group_correlations": lambda: by_axis_sheet(groups.correlations, say, ".2f", 1),
        "lg": lambda: square(groups.lg),
        "rv": lambda: square(groups.rv),
        "disagreement": disagreement,
        "inertia_ratio": lambda: by_axis_sheet(
            groups.inertia_ratio.to_frame(say("term.inertia_ratio")).T, say, ".2f", 1
        ),
        "inertia_shares": shares,
    }


def split_sheet(
    split: InertiaSplit, say: Speaker, qualities: bool, names: dict[Any, str] | None = None
) -> Sheet:
    table = split.qualities if qualities else split.contributions
    renamed: dict[object, str] = {"all": say("term.total"), **(names or {})}
    labels = [(say(f"term.{part}"), renamed.get(name, name)) for part, name in table.index]
    table = table.set_axis(pd.MultiIndex.from_tuples(labels)).iloc[:, :7]
    return by_axis_sheet(table, say, ".3f" if qualities else ".1%", 1 if qualities else 100)
