"""The Python that gives what is on screen."""

from collections.abc import Callable, Iterable
from typing import Any

from facto_widgets.analysis.recipe import Recipe
from facto_widgets.analysis.result import Analysis
from facto_widgets.figures.look import CLUSTER, Look, first_axes
from facto_widgets.figures.plot import idle_options
from facto_widgets.figures.views import VIEWS
from facto_widgets.tables.calls import Call, Code, imports


def script(
    recipe: Recipe,
    clusters: Call | None = None,
    plots: Iterable[Call] = (),
    rewrite: Callable[[Call], Call] = lambda call: call,
) -> str:
    """Code that reads a table named ``data``, leaves it as it is, and binds ``analysis``."""
    lines = recipe.python(rewrite)
    if clusters:
        lines.append(f"clusters = {clusters.source('analysis')}")
    body = "\n".join([*lines, *(rewrite(plot).source("analysis") for plot in plots)])
    return "\n".join([*imports(body), "", body, ""])


def plot_call(view: str, analysis: Analysis, look: Look) -> Call:
    """`fw.plot`, with the options of this view that act and differ from their defaults."""
    plain = Look(first_axes(analysis), color_by=CLUSTER if look.clustering else None)
    idle = idle_options(view, analysis, look)
    keywords: dict[str, Any] = {}
    for option in ("language", *VIEWS[view].options):
        value: Any = look.get(option)
        if option == "clustering":
            if value:
                keywords[option] = Code("clusters")
        elif option == "selection":
            if len(value):
                keywords[option] = analysis.sample.table.name_rows(value)
        elif value != plain.get(option) and option not in idle:
            keywords[option] = value
    return Call("plot", (view,), keywords)
