"""The tables behind an analysis of counts or of categories."""

from functools import partial

import numpy as np
import pandas as pd

from facto_widgets.analysis.result import Analysis
from facto_widgets.engine.arrays import Floats, ratio
from facto_widgets.figures.look import Look
from facto_widgets.figures.sheets.sheet import Sheet, Sheets, frame_sheet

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
        departures = ratio(counts * analysis.sample.size, np.outer(*[np.diag(counts)] * 2)) - 1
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

    if analysis.has_counts:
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
