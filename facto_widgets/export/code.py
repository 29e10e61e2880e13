"""The Python that gives what is on screen."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from facto_widgets.analysis.groups.paths import group_label
from facto_widgets.analysis.recipe import Recipe
from facto_widgets.analysis.result import Analysis
from facto_widgets.figures.choosing import is_known
from facto_widgets.figures.look import CLUSTER, Look, first_axes
from facto_widgets.figures.plot import idle_options
from facto_widgets.figures.views import VIEWS
from facto_widgets.tables.calls import Call
from facto_widgets.tables.crossing import codes_with_gaps
from facto_widgets.tables.labels import Label
from facto_widgets.tables.literals import Code, imports


@dataclass(frozen=True)
class Origin:
    """Python that gives the table."""

    expression: str = "data"
    remark: str = ""


def script(
    recipe: Recipe,
    clusters: Call | None = None,
    plots: Iterable[Call] = (),
    rewrite: Callable[[Call], Call] = lambda call: call,
    origin: Origin | None = None,
    pinned: Analysis | None = None,
) -> str:
    """Code that reads the table, leaves it as it is, and binds ``analysis``."""
    origin = origin or Origin()
    lines = [f"# {line}" for line in origin.remark.splitlines()]
    if pinned:
        lines += [*pinned.recipe.python(origin.expression, rewrite), "pinned = analysis"]
    lines += recipe.python(origin.expression, rewrite)
    if clusters:
        lines.append(f"clusters = {clusters.source('analysis')}")
    # A cell shows only its last value unasked.
    shown = [f"display({rewrite(plot).source('analysis')})" for plot in plots]
    body = "\n".join([*lines, *shown])
    heading = ["from IPython.display import display"] if shown else []
    return "\n".join([*imports(body), *heading, "", body, ""])


def plot_call(view: str, analysis: Analysis, look: Look) -> Call:
    """`fw.plot`, with the options of this view that act and differ from their defaults."""
    plain = Look(first_axes(analysis), color_by=CLUSTER if look.clustering else None)
    idle = idle_options(view, analysis, look)
    keywords: dict[str, Any] = {}
    for option in ("language", *VIEWS[view].options):
        value: Any = look.get(option)
        if option in ("clustering", "pinned"):
            if value:
                keywords[option] = Code("clusters" if option == "clustering" else option)
        elif option == "selection":
            if len(value):
                keywords[option] = analysis.sample.table.name_rows(value)
        elif value != plain.get(option) and option not in idle:
            keywords[option] = value
    for option in (x for x in ("only", "omit", "rename", "offsets") if x in keywords):
        # A name that this analysis lacks is kept for another, and would be refused here.
        known = [x for x in keywords[option] if is_known(analysis, look, x)]
        own = keywords.pop(option)
        if known:
            keywords[option] = {x: own[x] for x in known} if isinstance(own, Mapping) else known
    if window := look.windows.get((view, look.axes)):
        keywords["limits"] = window
    if palette := _palette(view, analysis, look):
        keywords["palette"] = palette
    return Call("plot", (view,), keywords)


def _palette(view: str, analysis: Analysis, look: Look) -> dict[Label, str]:
    """The colours that things have kept from earlier steps, and would not get afresh."""
    has_kept_colours = any(column == look.color_by for column, _ in look.level_slots)
    has_kept_colours &= look.color_by in analysis.table

    def colors(look: Look) -> dict[Label, str]:
        by_path = look.group_colors(analysis)
        found = {group_label(path): by_path[path] for path in analysis.group_paths}
        if look.clustering and "clustering" in VIEWS[view].options:
            codes = range(look.clustering.n_clusters)
            found |= {look.class_name(code): look.class_color(code) for code in codes}
        if has_kept_colours and "color_by" in VIEWS[view].options:
            levels = codes_with_gaps(analysis.table, look.color_by)[1]
            found |= dict(zip(levels, look.level_colors(levels), strict=True))
        return found

    afresh = colors(replace(look, class_slots=(), group_slots={}, level_slots={}))
    return {name: color for name, color in colors(look).items() if color != afresh[name]}
