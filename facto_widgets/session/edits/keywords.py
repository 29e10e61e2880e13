"""Whatever a click can do, by name: each setting of the explorer, read and changed."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from operator import attrgetter
from typing import Any

import numpy as np

from facto_widgets.analysis.derived.derivation import OFFERS, written
from facto_widgets.analysis.method import METHODS, find_method
from facto_widgets.figures.choosing import check_names
from facto_widgets.figures.display import DISPLAY
from facto_widgets.figures.given_options import read_options
from facto_widgets.interpret.class_columns import check_class_names
from facto_widgets.session.edits import (
    crossing,
    deriving,
    groups,
    methods,
    recoding,
    roles,
    showing,
    supposing,
)
from facto_widgets.session.state import Cut, Edit, Settings, State
from facto_widgets.tables.calls import Call
from facto_widgets.tables.checks import check_flag
from facto_widgets.tables.indicators import find_indicators
from facto_widgets.tables.labels import as_list
from facto_widgets.tables.literals import plain
from facto_widgets.text import DataError, check_choice, nearest

ROLE_LISTS = ("active", "supplementary")
CUT = {
    "n_clusters": "n_clusters",
    "cluster_axes": "n_axes",
    "cluster_of": "of",
    "consolidate": "consolidate",
    "exact_limit": "exact_limit",
}
"""The explorer's name for each keyword of `fw.cluster`."""
READERS: dict[str, Callable[[State], Any]] = {
    "method": lambda state: state.recipe.name,
    "active": lambda state: roles.listed_columns(state, "active"),
    "supplementary": lambda state: roles.listed_columns(state, "supplementary"),
    "supplementary_rows": lambda state: state.analysis.table.name_rows(roles.rows_aside(state)),
    "supplementary_groups": lambda state: state.analysis.outline.in_effect().named("supplementary"),
    "axes": lambda state: state.look.axes,
    "color_by": lambda state: state.look.color_by,
    "selection": recoding.selected_rows,
    "axis_names": lambda state: dict(state.look.axis_names),
    "class_names": lambda state: dict(state.look.class_names),
    "shape_by": lambda state: state.look.shape_by,
    "only": lambda state: list(state.look.only),
    "omit": lambda state: list(state.look.omit),
    "rename": lambda state: dict(state.look.rename),
    "offsets": lambda state: dict(state.look.offsets),
    "pair": lambda state: state.look.pair,
    "turn": lambda state: state.look.turn,
    "spanned_by": lambda state: state.look.spanned_by,
    "language": lambda state: state.look.language,
    "views": lambda state: state.settings.views,
    "tab": lambda state: state.settings.tab,
    **{
        name: partial(lambda x, state: getattr(state.settings.cut or Cut(), x), x)
        for name, x in CUT.items()
    },
    **{name: attrgetter(f"look.display.{name}") for name in DISPLAY},
}


def is_option(name: str) -> bool:
    """Whether it is a keyword of some method."""
    return any(name in method.options for method in METHODS.values())


def setting_names() -> list[str]:
    return list(dict.fromkeys([*READERS, *(x for each in METHODS.values() for x in each.options)]))


def check_setting(name: str) -> None:
    if name not in (known := setting_names()):
        raise DataError("ui.unknown_setting", name=name, hint=nearest(name, known))


def value_of(state: State, name: str) -> Any:
    """None for a keyword that the method lacks."""
    return READERS[name](state) if name in READERS else plain(state.recipe.get(name))


def read(changes: Mapping[str, Any]) -> dict[str, Any]:
    """Private copies, under names that are known."""
    for name in changes:
        check_setting(name)
    return {name: plain(value) for name, value in changes.items()}


def edits_for(changes: Mapping[str, Any]) -> list[Edit]:
    """At most one refit, then what is shown, which may name the new analysis's axes and rows."""
    shown = read(changes)
    refitting = {x: shown.pop(x) for x in list(shown) if x == "method" or is_option(x)}
    cut = {keyword: shown.pop(name) for name, keyword in CUT.items() if name in shown}
    edits = (_refit, refitting), (_cut, cut), (_show, shown)
    return [partial(edit, changes=own) for edit, own in edits if own]


def _refit(state: State, changes: dict[str, Any]) -> Settings:
    options, recipe, outline = dict(changes), state.recipe, state.analysis.outline
    if find_method(name := options.pop("method", recipe.name)).family != recipe.method.family:
        return methods.switch(state, name, **options)
    if "groups" not in options and "supplementary_groups" in options:
        outline = groups.with_supplementary(outline, options.pop("supplementary_groups"))
        recipe = groups.written(recipe, outline) if outline.groups else recipe
    lists = {} if "groups" in options else {x: options.pop(x) for x in ROLE_LISTS if x in options}
    moves = roles.changes_for_lists(state, lists) if lists else {}
    for option in options:
        recipe.require(option)
    if "supplementary_rows" in options:
        table = state.analysis.table
        options["supplementary_rows"] = table.name_rows(
            table.find_rows(options["supplementary_rows"])
        )
    recipe = methods.with_given(recipe, options)
    if recipe.method.kinds and "groups" not in options:
        moves = roles.forced_by(recipe, state, options) | moves
    if moves or lists:
        recipe = roles.assign(recipe, state, moves, outline)
    return replace(state.settings, recipe=recipe)


def _cut(state: State, changes: dict[str, Any]) -> Settings:
    if changes.get("n_clusters", True) is None:
        return showing.drop_cut(state)
    if "consolidate" in changes:
        check_flag("consolidate", changes["consolidate"])
    return showing.set_cut(state, **changes)


def _show(state: State, changes: dict[str, Any]) -> Settings:
    settings, look = state.settings, dict(changes)
    if "views" in look:
        views = tuple(as_list(look.pop("views")))
        if len(views) != len(settings.views):
            raise DataError("ui.two_views")
        settings = showing.set_views(state, views)
    if "spanned_by" in look:
        look.setdefault("turn", ())
    if "tab" in look:
        settings = replace(settings, tab=look.pop("tab"))
    if look.get("class_names"):
        if not state.clustering:
            raise DataError("host.names_need_classes")
        check_class_names("class_names", look["class_names"], state.clustering.sizes.index.tolist())
    if "selection" in look:
        analysis = state.analysis
        chosen = np.isin(analysis.sample.positions, analysis.table.find_rows(look["selection"]))
        look |= {"selection": np.flatnonzero(chosen), "focus": ()}
    settings = settings.with_look(**(read_look := read_options(look)))
    names = (
        x for option in ("only", "omit", "rename", "offsets") for x in read_look.get(option, ())
    )
    check_names(state.analysis, replace(settings.look, clustering=state.clustering), list(names))
    return settings


def apply(state: State, name: str, /, *arguments: Any, **keywords: Any) -> Settings:
    """A recoding function less its table, or a derived analysis."""
    sides, table = state.analysis.sides, state.analysis.table
    derived = [*OFFERS, *(each.name for each in (sides.analyses if sides else ()))]
    check_choice("name", name, dict.fromkeys([*recoding.STEPS, *derived]))
    if name == "add_classes":  # those on screen
        return recoding.keep_classes(state, *arguments, **keywords)
    call = Call(name, arguments, keywords)
    if name in derived:
        return deriving.derive(state, replace(call, arguments=written(state.recipe, arguments)))
    step = call.in_usual_form()
    match name:
        case "cross":
            weighing = step.keywords or crossing.amounts(state.recipe)
            return crossing.cross(state, *step.arguments, **weighing)
        case "add_row":
            return supposing.add_row(state, *step.arguments)
        case "merge_rows" | "merge_columns":
            return recoding.merge(state, step)
        case "drop_rows":  # as a step, it marks the start of a crossing
            kept = np.delete(np.arange(len(table)), table.find_rows(step.arguments[0]))
            return recoding.recode(state, Call("keep_rows", (table.name_rows(kept),)))
        case "join_indicators":
            variables = step.keywords.get("variables") or find_indicators(table)
            return recoding.recode(state, Call(name, (variables,)), "active")
    return recoding.recode(state, step)
