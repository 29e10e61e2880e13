"""Edits that go on to a derived analysis, change its question, or come back."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from facto_widgets.analysis.derived.explanatory import names_of
from facto_widgets.analysis.groups.paths import group_label
from facto_widgets.analysis.recipe import Recipe
from facto_widgets.analysis.result import Analysis
from facto_widgets.session.edits import recoding, roles
from facto_widgets.session.edits.groups import OF_GROUPS, of_all_groups
from facto_widgets.session.state import Settings, State
from facto_widgets.tables.calls import Call
from facto_widgets.tables.crossing import codes_with_gaps
from facto_widgets.tables.labels import Label

OF_VARIABLES = ("between", "constrain", "within")
EXPLANATORY = "explanatory"
"""The role, on the board, of a variable that the question is about."""
MOST_COLOURS = 20
MOST_PAIRED = 12


def derive(state: State, call: Call) -> Settings:
    """Go on to a derived analysis. One of groups, or of a crossed table, replaces another."""
    kept, sides = state.recipe.derivations, state.analysis.sides
    if sides and call.name in {x.name for x in sides.analyses} and not _variables_of(call):
        kept = ()
    elif call.name in OF_GROUPS:
        kept = of_all_groups(state.recipe).derivations
    return state.settings.with_recipe(derivations=(*_unrotated(kept), call))


def leave_groups(state: State) -> Settings:
    return replace(state.settings, recipe=of_all_groups(state.recipe))


def _unrotated(calls: tuple[Call, ...]) -> tuple[Call, ...]:
    """Whatever follows a rotation finds its own axes, so that one would only clutter the trail."""
    return calls[:-1] if calls and calls[-1].name == "rotate" else calls


def rotate(state: State, count: int | None) -> Settings:
    if count is None:
        return state.settings.with_recipe(derivations=_unrotated(state.recipe.derivations))
    return derive(state, Call("rotate", (count,)))


def first_derived(recipe: Recipe) -> int:
    """How many derivations only pick the method's own analysis."""
    return 1 if recipe.method.usual else 0


def go_back(state: State, depth: int) -> Settings:
    """Keep so many derivations."""
    return _with_calls(state, state.recipe.derivations[: max(depth, first_derived(state.recipe))])


def _with_calls(
    state: State, calls: Iterable[Call], changes: Mapping[Label, str] | None = None
) -> Settings:
    """An active variable would explain itself, so it steps aside while a question is about it."""
    calls, analysis, remembered = tuple(calls), state.analysis, state.settings.remembered
    asked = [column for call in calls for column in _variables_of(call) if column in analysis.table]
    earlier = [column for call in state.recipe.derivations for column in _variables_of(call)]
    leaving = [c for c in asked if c in analysis.sample.columns and c not in earlier]
    back = [c for c in remembered.stepped_aside if c not in asked and c in analysis.table]
    back = list(filter(roles.activable(state), back))  # it may have been recoded since
    moves = dict.fromkeys(back, "active") | dict.fromkeys(leaving, "supplementary")
    moves |= changes or {}
    settings = roles.set_columns(state, moves) if moves else state.settings
    aside = (*(column for column in remembered.stepped_aside if column in asked), *leaving)
    settings = replace(settings, remembered=replace(remembered, stepped_aside=aside))
    return settings.with_recipe(derivations=calls)


def _with_known_rows(analysis: Analysis, call: Call) -> list[Call]:
    """A number that some rows lack explains only the others, which the trail then shows."""
    table = analysis.sample.table
    numbers = [c for c in _variables_of(call) if c in table and table.kind(c) == "numeric"]
    coded = {variable for variable, _ in analysis.categories.labels}
    amounts = [] if call.name == "between" else [c for c in numbers if c not in coded]
    lacking = analysis.sample.incomplete(amounts)
    return [Call("where_known", (_briefly(lacking),)), call] if lacking else [call]


def _after(state: State, count: int) -> Analysis:
    """The analysis that the first derivations give."""
    analysis = state.analysis
    while analysis.origin and len(analysis.recipe.derivations) > count:
        analysis = analysis.origin.parent
    return analysis


def _serves(call: Call, question: Call) -> bool:
    return call.name == "where_known" and {*variables_named(call)} <= {*_variables_of(question)}


def _in_place_of(state: State, place: int, question: Call | None) -> tuple[Call, ...]:
    """The derivations with another question, or none. Rows that the old one set apart come back."""
    calls = list(state.recipe.derivations)
    start = place - 1 if place and _serves(calls[place - 1], calls[place]) else place
    calls[start : place + 1] = _with_known_rows(_after(state, start), question) if question else []
    return tuple(calls)


def _variables_of(call: Call) -> list[Label]:
    """Those that a question is about, unless they were given beside the table."""
    by = call.first
    return names_of(by) if call.name in OF_VARIABLES and not hasattr(by, "iloc") else []


def variables_named(call: Call) -> list[Label]:
    """Those that a derivation asks about, or chooses its rows by."""
    given = call.first
    if call.name == "where_known" or (call.name == "subcloud" and isinstance(given, Mapping)):
        return list(given) if isinstance(given, Mapping) else names_of(given)
    return _variables_of(call)


def open_question(recipe: Recipe) -> tuple[int, str, list[Label]] | None:
    """The place, name and variables of the last derivation that is about some."""
    found = [(k, call.name, _variables_of(call)) for k, call in enumerate(recipe.derivations)]
    return next((each for each in reversed(found) if each[2]), None)


def board_roles(state: State) -> dict[Label, str]:
    question = open_question(state.recipe)
    return state.analysis.roles | dict.fromkeys(question[2] if question else [], EXPLANATORY)


def give_role(state: State, column: Label, role: str) -> Settings:
    """Any role of the board. A question that loses its last variable is dropped."""
    if not (question := open_question(state.recipe)):
        return roles.set_columns(state, {column: role})
    place, name, by = question
    by = [*dict.fromkeys([*by, column])] if role == EXPLANATORY else [c for c in by if c != column]
    calls = _in_place_of(state, place, Call(name, (_briefly(by),)) if by else None)
    is_used = column in state.analysis.roles
    was_active = column in state.settings.remembered.stepped_aside
    if role == EXPLANATORY or (role == "supplementary" and was_active):
        return _with_calls(state, calls, {} if is_used else {column: "supplementary"})
    return _with_calls(state, calls, {column: role})


def _briefly(labels: list[Label]) -> Any:
    return labels[0] if len(labels) == 1 and isinstance(labels[0], str) else labels


def ask(state: State, call: Call) -> Settings:
    """Derive, and show the answer. The same question of another variable adds it to the first."""
    by, question = _variables_of(call), open_question(state.recipe)
    calls = derive(state, call).recipe.derivations[:-1]
    if question and question[:2] == (len(calls) - 1, call.name):
        by = list(dict.fromkeys([*question[2], *by]))
        calls = _unrotated(_in_place_of(state, question[0], Call(call.name, (_briefly(by),))))
    else:
        calls += tuple(_with_known_rows(state.analysis, call))
    settings = _with_calls(state, calls)
    settings = settings.with_look(selection=np.empty(0, np.intp), focus=())
    table, first = state.analysis.table, by[0] if len(by) == 1 else None
    if (
        call.name == "between"
        and first in table
        and len(table.answers(first).levels) <= MOST_COLOURS
    ):
        return settings.with_look(color_by=first)
    return settings.with_look(stars="all") if call.name == "group_coinertia" else settings


def about_variables(state: State, columns: list[Label]) -> list[Call]:
    analysis = state.analysis
    coded = {variable for variable, _ in analysis.categories.labels}
    kinds = ["categorical" if c in coded else analysis.sample.table.kind(c) for c in columns]
    asked = [column for call in state.recipe.derivations for column in _variables_of(call)]
    constant = [c for c in columns if len(analysis.sample.table.answers(c).levels) < 2]
    if set(columns) <= {*constant, *asked, *analysis.explanatory} or not set(kinds) <= {
        "categorical",
        "numeric",
    }:
        return []
    names = ["constrain", "within"]
    if kinds == ["categorical"]:
        names = ["between", "within", "constrain"]
    return [Call(name, (_briefly(columns),)) for name in names]


def about_selection(state: State) -> list[Call]:
    """A selection that categories made is named by them, and so follows the table."""
    analysis, look = state.analysis, state.look
    if not 1 < analysis.sample.active[look.selection].sum() < analysis.sample.active.sum():
        return []
    chosen = [label for cloud, label in look.focus if cloud == "categories"]
    if len(variables := {variable for variable, _ in chosen}) == 1:
        codes, levels = codes_with_gaps(analysis.sample.table, variable := variables.pop())
        wanted = [level for _, level in chosen]
        held = np.isin(codes, [levels.index(level) for level in wanted if level in levels])
        if np.array_equal(np.flatnonzero(held), look.selection):
            return [Call("subcloud", ({variable: _briefly(wanted)},))]
    return [Call("subcloud", (recoding.selected_rows(state),))]


def about_groups(state: State) -> list[Call]:
    """Each two of those that hold no other."""
    leaves = state.analysis.outline.in_effect().groups
    names = [
        group_label(path) for path in leaves if leaves[path].columns or not state.analysis.roles
    ]
    return [Call("group_coinertia", pair) for pair in combinations(names[:MOST_PAIRED], 2)]


def offers(state: State) -> list[tuple[list[Label], list[Call]]]:
    """The questions to ask of what is selected, or else gives the colours, with their subjects."""
    look = state.look
    chosen = [x for cloud, x in look.focus if cloud in ("variables", "links")]
    chosen += [x[0] for cloud, x in look.focus if cloud == "categories"]
    if not chosen and not len(look.selection) and look.color_by in state.analysis.table:
        chosen = [look.color_by]
    columns = list(dict.fromkeys(chosen))
    groups = [x for cloud, x in look.focus if cloud == "groups"]
    pair = [Call("group_coinertia", tuple(groups))] if len(groups) == 2 else []
    found = [
        ([], about_selection(state)),
        (columns, about_variables(state, columns)),
        (groups, pair if state.analysis.outline.groups else []),
    ]
    asked = state.recipe.derivations
    found = [(subject, [x for x in calls if x not in asked]) for subject, calls in found]
    return [(subject, calls) for subject, calls in found if calls]
