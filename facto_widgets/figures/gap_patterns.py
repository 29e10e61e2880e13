"""A small picture of which cells are missing together."""

import numpy as np

from facto_widgets.analysis.result import Analysis
from facto_widgets.engine.arrays import Ints, largest
from facto_widgets.figures.naming import shortened
from facto_widgets.tables.labels import Label
from facto_widgets.text import Speaker
from facto_widgets.text.markup import Content, tag

MOST_PATTERNS, MOST_COLUMNS = 10, 12


def active_gaps(analysis: Analysis) -> dict[Label, Ints]:
    """With the rows that were dropped, unless the analysis is of a part of another."""
    table = analysis.sample.table if _is_part(analysis) else analysis.table
    return table.gaps_in([column for column in analysis.sample.columns if column in table])


def _is_part(analysis: Analysis) -> bool:
    parent = analysis.origin.parent if analysis.origin else None
    return parent is not None and (len(parent.rows) > len(analysis.rows) or _is_part(parent))


def gap_patterns(analysis: Analysis, say: Speaker) -> Content:
    """A line for each column with gaps, and a stripe for each usual set of them."""
    if not (gaps := active_gaps(analysis)):
        return None
    columns = sorted(gaps, key=lambda column: -len(gaps[column]))[:MOST_COLUMNS]
    marks = np.zeros(len(analysis.table), np.intp)
    for bit, column in enumerate(columns):
        marks[gaps[column]] |= 1 << bit
    counts = np.bincount(marks)
    patterns = largest(counts[1:].astype(float), MOST_PATTERNS, at_least=1) + 1
    others = int(counts[1:].sum() - counts[patterns].sum())
    heading = tag(
        "tr",
        tag("th.fw-text", say("gaps.rows_lacking")),
        (tag("th", say.number(counts[pattern], ",.0f")) for pattern in patterns),
        tag("th", say("term.total")),
    )
    lines = (
        tag(
            "tr",
            tag("th", shortened(say.label(column))),
            (
                tag("td.fw-lacks", "■") if pattern >> bit & 1 else tag("td", "·")
                for pattern in patterns
            ),
            tag("td", say.number(len(gaps[column]), ",.0f")),
        )
        for bit, column in enumerate(columns)
    )
    remarks = [say("gaps.other_patterns", count=others)] if others else []
    if len(gaps) > len(columns):
        remarks.append(say("gaps.other_columns", count=len(gaps) - len(columns)))
    table = tag("table.fw-table.fw-patterns", tag("thead", heading), tag("tbody", lines))
    return [table, tag("p.fw-quiet", " ".join(remarks)) if remarks else None]
