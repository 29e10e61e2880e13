"""A table as columns with their formats, and its markup."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_scalar

from facto_widgets.engine.arrays import Floats, Ints, Mask
from facto_widgets.text import Speaker
from facto_widgets.text.markup import Element, tag


@dataclass(frozen=True)
class Column:
    title: str
    values: Any
    """An array or a Series."""
    spec: str | None = ".2f"
    """The format of its numbers, or None for text."""
    tip: str | None = None
    family: str = ""
    """A heading that it shares with its neighbours."""
    mark_above: float | None = None
    shades: Floats | None = None
    """From −1 to 1."""
    filled: Mask | None = None
    """The cells that were gaps."""
    supposed: Mask | None = None
    """Those that the user changed or added."""

    def cell(self, line: int, say: Speaker) -> Element:
        value: Any = (
            self.values.iloc[line] if isinstance(self.values, pd.Series) else self.values[line]
        )
        if self.supposed is not None and self.supposed[line] and not pd.isna(value):
            text = say.number(value, self.spec) if self.spec else say.label(value)
            kind = "td.fw-supposed" if self.spec else "td.fw-supposed.fw-text"
            return tag(kind, text, title=say("suppose.cell_tip"))
        if self.filled is not None and self.filled[line]:
            text = (
                say.number(value, ".4g" if abs(value) < 1000 else ".0f")
                if self.spec
                else say.label(value)
            )
            return tag(
                "td.fw-filled" if self.spec else "td.fw-filled.fw-text",
                text,
                title=say("gaps.filled_tip"),
            )
        if self.spec is None:
            return tag(
                "td.fw-text", "" if is_scalar(value) and pd.isna(value) else say.label(value)
            )
        if pd.isna(value):
            return tag("td")
        marked = self.mark_above is not None and value > self.mark_above
        shade = 0 if self.shades is None else float(np.nan_to_num(self.shades[line]))
        tint = (
            f"background:rgb({'213 94 0' if shade > 0 else '43 127 196'}/{abs(shade) * 0.55:.2f})"
        )
        return tag(
            "td.fw-marked" if marked else "td",
            say.number(value, self.spec),
            style=tint if shade else None,
        )


@dataclass(frozen=True)
class Sheet:
    index: "pd.Index[Any]"
    width: int
    column: Callable[[int], Column]
    """Columns are made when they are shown, since there may be thousands."""
    cloud: str | None = None
    positions: Ints | None = None
    """Where the lines lie in `cloud`, unless they are that cloud in its own order."""
    active: Mask | None = None
    caption: str = ""

    @classmethod
    def of(cls, index: "pd.Index[Any]", columns: list[Column], **details: Any) -> "Sheet":
        return cls(index, len(columns), columns.__getitem__, **details)


def term(say: Speaker, name: str, values: Any, spec: str | None = ".2f", **details: Any) -> Column:
    return Column(say(f"term.{name}"), values, spec, say(f"term.{name}_tip"), **details)


def number_spec(values: Floats) -> str:
    """Two or three decimals, unless the unit makes that unreadable."""
    size = np.abs(np.nan_to_num(values[:1000])).max(initial=0)
    return ".2f" if 1 <= size < 1e6 else ".3f" if 0.02 <= size < 1 or not size else ".3g"


def frame_sheet(
    frame: pd.DataFrame, say: Speaker, spec: str, shades: Floats | None = None, **details: Any
) -> Sheet:
    def column(position: int) -> Column:
        label, values = frame.columns[position], frame.iloc[:, position]
        numeric = pd.api.types.is_any_real_numeric_dtype(values)
        tint = None if shades is None else shades[:, position]
        own = ".0f" if spec.endswith("g") and values.dtype.kind in "iu" else spec
        return Column(say.label(label), values, own if numeric else None, shades=tint)

    return Sheet(frame.index, frame.shape[1], column, **details)


def by_axis_sheet(
    frame: pd.DataFrame, say: Speaker, spec: str, top: float, **details: Any
) -> Sheet:
    """A table with columns 1, 2, ..., shaded from 0 to `top`."""
    titles = [
        say("term.total") if axis == "total" else say("word.dimension", axis=axis)
        for axis in frame.columns
    ]
    shades = np.clip(frame.to_numpy(float) / top, -1, 1)
    return frame_sheet(frame.set_axis(titles, axis=1), say, spec, shades, **details)


def header(
    columns: list[Column], cell: Callable[[int, Column], Element], corner: list[Element]
) -> Element:
    """The heading of a table, on two lines if columns come in families."""
    families = [(name, len(list(run))) for name, run in groupby(columns, lambda c: c.family)]
    above = tag(
        "tr.fw-families",
        tag("th", colspan=len(corner)),
        (tag("th", tag("span", name) if name else None, colspan=count) for name, count in families),
    )
    below = tag("tr", corner, (cell(k, column) for k, column in enumerate(columns)))
    return tag("thead", above if any(name for name, _ in families) else None, below)


def printed(sheet: Sheet, lines: Ints, say: Speaker, most_columns: int = 14) -> Element:
    """A still table of these lines."""
    columns = [sheet.column(k) for k in range(min(sheet.width, most_columns))]
    body = (
        tag(
            "tr" if sheet.active is None or sheet.active[line] else "tr.fw-supplementary",
            tag("th", say.label(sheet.index[line])),
            (column.cell(line, say) for column in columns),
        )
        for line in lines
    )
    heading = header(
        columns,
        lambda _, column: tag(
            "th" if column.spec else "th.fw-text", column.title, title=column.tip
        ),
        [tag("th")],
    )
    return tag("table.fw-table", heading, tag("tbody", body))


Sheets = dict[str, Callable[[], Sheet]]
"""By the name of the term that titles each."""
