"""The few lines that a notebook shows for an analysis."""

from typing import TYPE_CHECKING

import numpy as np

from facto_widgets.text import Speaker
from facto_widgets.text.markup import Element, plain_table, tag

if TYPE_CHECKING:
    from facto_widgets.analysis.result import Analysis

SHOWN_AXES = 5


def dimensions(analysis: "Analysis", say: Speaker) -> str:
    """Such as "15 rows × 12 variables"."""
    fit = analysis.fit
    rows = np.count_nonzero(fit.sample.weights)
    if not analysis.roles:
        return say("word.size_of_distances", rows=rows)
    columns = sum(len(block.coding.columns) for block in fit.root.blocks)
    key = "word.size_in_variables" if len(analysis.links) > len(analysis.columns) else "word.size"
    return say(key, rows=rows, columns=columns)


def summary(analysis: "Analysis", say: Speaker) -> Element:
    table = analysis.eigenvalues.head(SHOWN_AXES)
    lines = [
        [
            say(f"term.{name}"),
            *(say.number(v, ".3f" if name == "eigenvalue" else ".1%") for v in values),
        ]
        for name, values in table.items()
    ]
    projected = [
        say("word.supplementary_points", cloud=say(f"term.{name}"), labels=labels.tolist())
        for name in ("rows", "columns", "links", "groups")
        if len(labels := _supplementary(analysis, name))
    ]
    return tag(
        "div",
        tag("p", tag("strong", say(f"method.{analysis.method}")), " · ", dimensions(analysis, say)),
        plain_table(["", *(say("word.dimension", axis=axis) for axis in table.index)], lines),
        (tag("p", line) for line in [*projected, *map(say.label, analysis.notes)]),
    )


def _supplementary(analysis: "Analysis", name: str) -> np.ndarray:
    cloud = analysis.cloud(name)
    return cloud.index[~cloud.is_active].to_numpy()


def plain_summary(analysis: "Analysis") -> str:
    say = Speaker()
    heading = f"{say(f'method.{analysis.method}')} · {dimensions(analysis, say)}"
    table = analysis.eigenvalues.head(SHOWN_AXES).round(3).to_string()
    return "\n".join([heading, table, *analysis.notes])
