"""The tables of groups and of classes."""

from typing import Any

import numpy as np
import pandas as pd

from facto_widgets.analysis.groups.cloud import WHOLE
from facto_widgets.analysis.inertia import InertiaSplit
from facto_widgets.analysis.result import Analysis
from facto_widgets.figures.look import Look
from facto_widgets.figures.sheets.sheet import Sheet, Sheets, by_axis_sheet, frame_sheet
from facto_widgets.tables.labels import flat_index
from facto_widgets.text import Speaker


def group_sheets(analysis: Analysis, look: Look) -> Sheets:
    groups, say = analysis.groups, look.say
    if not len(groups):
        return {}

    caveat = say("gaps.groups_agree") if analysis.sample.filled else ""
    source = say("gaps.groups_known") if analysis.sample.filled else ""

    def square(frame: pd.DataFrame) -> Sheet:
        whole = {WHOLE: say("word.all_groups")}
        frame = frame.rename(index=whole, columns=whole)
        return frame_sheet(
            frame, say, ".2f", np.nan_to_num(frame.to_numpy() / np.nanmax(frame)), caption=source
        )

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
        "group_correlations": lambda: by_axis_sheet(
            groups.correlations, say, ".2f", 1, caption=caveat
        ),
        "lg": lambda: square(groups.lg),
        "rv": lambda: square(groups.rv),
        "disagreement": disagreement,
        "inertia_ratio": lambda: by_axis_sheet(
            groups.inertia_ratio.to_frame(say("term.inertia_ratio")).T,
            say,
            ".2f",
            1,
            caption=caveat,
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


def effects_sheet(analysis: Analysis, factors: list[Any], say: Speaker) -> Sheet:
    """What two crossed factors explain, apart and together."""
    split = analysis.split_inertia(factors)
    assert split.effects is not None
    table = 100 * split.effects / (split.between.sum() + split.within.sum())
    names = [*factors, say("derived.additive"), say("derived.interaction")]
    table = table.set_axis(flat_index(names)).iloc[:, :7]
    return by_axis_sheet(table, say, ".1%", 100, caption=say("derived.effects_caption"))
