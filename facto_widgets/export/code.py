"""The Python that gives what is on screen."""

from collections.abc import Iterable
from typing import Any

from facto_widgets.analysis.result import Analysis
from facto_widgets.figures.look import CLUSTER, Look, first_axes
from facto_widgets.figures.views import VIEWS
from facto_widgets.tables.calls import Call, imports, literal


def script(
    steps: Iterable[Call],
    analysis: Analysis,
    clusters: Call | None = None,
    plots: Iterable[str] = (),
) -> str:
    """Code that reads a table named ``data``, leaves it as it is, and binds ``analysis``."""
    lines, table = [], "data"
    for step in steps:
        lines.append(f"table = {step.source(table)}")
        table = "table"
    lines.append(f"analysis = {analysis.specification.call().source(table)}")
    if clusters:
        lines.append(f"clusters = {clusters.source('analysis')}")
    body = "\n".join([*lines, *plots])
    return "\n".join([*imports(body), "", body, ""])


def plot_call(view: str, analysis: Analysis, look: Look) -> str:
    """`fw.plot`, with the options of this view that differ from their defaults."""
    plain = Look(first_axes(analysis), color_by=CLUSTER if look.clustering else None)
    parts = ["analysis", literal(view)]
    for option in ("language", *VIEWS[view].options):
        value: Any = getattr(look, option)
        if option == "clustering":
            parts += ["clustering=clusters"] * bool(value)
        elif option == "selection":
            parts += [f"selection={literal(analysis.fit.sample.table.name_rows(value))}"] * bool(
                len(value)
            )
        elif value != getattr(plain, option):
            parts.append(f"{option}={literal(value)}")
    return f"fw.plot({', '.join(parts)})"
