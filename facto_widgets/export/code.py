"""The Python that gives what is on screen."""

from collections.abc import Iterable
from typing import Any

from facto_widgets.analysis.result import Analysis
from facto_widgets.figures.look import CLUSTER, Look, first_axes
from facto_widgets.figures.plot import idle_options
from facto_widgets.figures.views import VIEWS
from facto_widgets.tables.calls import Call, Code, imports


def script(
    steps: Iterable[Call],
    analysis: Analysis,
    clusters: Call | None = None,
    plots: Iterable[Call] = (),
) -> str:
    """Code that reads a table named ``data``, leaves it as it is, and binds ``analysis``."""
    return write_script(steps, analysis.specification.call(), clusters, plots)


def write_script(
    steps: Iterable[Call], method: Call, clusters: Call | None, plots: Iterable[Call]
) -> str:
    lines, table = [], "data"
    for step in steps:
        lines.append(f"table = {step.source(table)}")
        table = "table"
    lines.append(f"analysis = {method.source(table)}")
    if clusters:
        lines.append(f"clusters = {clusters.source('analysis')}")
    body = "\n".join([*lines, *(plot.source("analysis") for plot in plots)])
    return "\n".join([*imports(body), "", body, ""])


def plot_call(view: str, analysis: Analysis, look: Look) -> Call:
    """`fw.plot`, with the options of this view that act and differ from their defaults."""
    plain = Look(first_axes(analysis), color_by=CLUSTER if look.clustering else None)
    idle = idle_options(view, analysis, look)
    keywords: dict[str, Any] = {}
    for option in ("language", *VIEWS[view].options):
        value: Any = getattr(look, option)
        if option == "clustering":
            if value:
                keywords[option] = Code("clusters")
        elif option == "selection":
            if len(value):
                keywords[option] = analysis.fit.sample.table.name_rows(value)
        elif value != getattr(plain, option) and option not in idle:
            keywords[option] = value
    return Call("plot", (view,), keywords)
