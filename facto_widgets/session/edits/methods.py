"""Edits that change the method, or which of its analyses is shown."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from facto_widgets.analysis.default_roles import COUNTS, MEASURES, no_column_fits
from facto_widgets.analysis.groups.definitions import Group
from facto_widgets.analysis.groups.outline import ROLES
from facto_widgets.analysis.method import METHODS, Method, find_method
from facto_widgets.analysis.recipe import Recipe
from facto_widgets.analysis.treatments import given_treatments
from facto_widgets.session import remembering
from facto_widgets.session.edits import crossing, roles
from facto_widgets.session.state import Settings, State
from facto_widgets.tables.indicators import joining
from facto_widgets.tables.keys import named_weights
from facto_widgets.tables.labels import Label, as_list
from facto_widgets.tables.table import Table
from facto_widgets.text import DataError, Speaker

RIVALS = {
    "weights": ["counts"],
    "counts": ["weights"],
    "groups": ["active_groups", "supplementary_groups"],
}


def offered_methods(state: State) -> list[Method]:
    """One of each family."""
    recipe, current = state.recipe, state.recipe.method
    if not isinstance(recipe.source.data, Table):
        return [current]
    table, count = crossing.individuals(recipe), len(crossing.variables(recipe))
    return [
        current if method.family == current.family else method
        for method in METHODS.values()
        if not method.same_as
        and (
            method.family == current.family
            or (len(method.sides) <= count and method.applies(table))
        )
    ]


def likelier_methods(state: State) -> list[str]:
    """Counts and codes can pass for measurements, so their methods are offered, never chosen."""
    if state.recipe.method.kinds != MEASURES or state.recipe.derivations:
        return []
    table, columns = state.analysis.table, state.analysis.sample.active_columns["numeric"]
    return [name for name in reversed(METHODS) if METHODS[name].might_suit(table, columns)]


def unused_weights(state: State) -> list[Label]:
    """Weights are offered too. Where only measures are active, an active weight is one of them."""
    recipe, analysis = state.recipe, state.analysis
    weighted = crossing.row_options(recipe).keys() & crossing.AMOUNTS
    if weighted or not (recipe.accepts("weights") and analysis.roles):
        return []
    measures = roles.listed_columns(state, "active") if recipe.method.kinds == MEASURES else []
    return [column for column in named_weights(analysis.table) if column not in measures][:2]


def switch(state: State, name: str, **given: Any) -> Settings:
    """Go to another method, with every choice that it can use. `given` keywords come first."""
    method = find_method(name)
    if method.family == state.recipe.method.family:
        return state.settings.with_options(**given)
    if not isinstance(state.recipe.source.data, Table):
        raise DataError("ui.one_method_only")
    history, active = remembering.history(state), roles.listed_columns(state, "active")
    recipe = recipe_for(
        method, history, remembering.given_roles(state), given, state.look.say, active
    )
    tab = "groups" if recipe.accepts("groups") else state.settings.tab
    return replace(state.settings, recipe=recipe, tab=tab)


def recipe_for(
    method: Method,
    history: tuple[Recipe, ...],
    given_roles: Mapping[Label, str],
    given: Mapping[str, Any],
    say: Speaker,
    active: Collection[Label] = (),
) -> Recipe:
    """The last of `history` is the recipe that is left, whose `active` columns cross first."""
    last = history[-1]
    for option in given:
        crossing.method_on(last, method, ()).require(option)
    if method.sides or (
        method.kinds == COUNTS
        and not given.keys() & {"active", "supplementary"}
        and crossing.holds_individuals(last)
    ):
        return _crossed(method, history, active, given)
    recipe = _on_individuals(method, last, [x for role in ROLES for x in as_list(given.get(role))])
    options = remembering.given_options(history, recipe)
    recipe = with_given(recipe.with_options(**options), given)
    if not method.kinds:
        return recipe
    earlier = [each for each in history if remembering.same_method(each, recipe)]
    if recipe.accepts("groups") and (earlier or "groups" in given):
        aside = [c for each in earlier for c in each.table.find_columns(each.get("supplementary"))]
        aside = [column for column in aside if column in recipe.table and "groups" not in given]
        return recipe.with_options(supplementary=given.get("supplementary", aside))
    if recipe.accepts("groups"):
        return _as_one_group(recipe, last, given_roles, given, say)
    return roles.written(recipe, _roles(recipe, given_roles, given))


def with_given(recipe: Recipe, given: Mapping[str, Any]) -> Recipe:
    """Less the options that these make meaningless. A treatment of gaps speaks of its own kind."""
    named = [option for option, value in given.items() if value is not None]
    ousted = {rival for option in named for rival in RIVALS.get(option, ())}
    options = {name: x for name, x in recipe.options.items() if name not in ousted} | dict(given)
    if "missing" in named:
        old, new = map(given_treatments, (recipe.get("missing"), given["missing"]))
        if not old.keys() <= new.keys():
            options["missing"] = old | new
    return replace(recipe, options={}).with_options(**options)


def _on_individuals(method: Method, last: Recipe, named: list[Label]) -> Recipe:
    """With one-hot columns joined, or apart again if the method has nothing else to work on."""
    recipe = crossing.method_on(last, method, steps := crossing.uncrossed(last))
    if method.joins_indicators:
        kept_apart = as_list(last.get("active")) if last.method.joins_indicators else []
        return replace(recipe, steps=steps + joining(recipe.table, [*named, *kept_apart]))
    was_joined = steps and steps[-1].name == "join_indicators"
    if was_joined and "active" not in roles.usual_roles(recipe).values():
        return replace(recipe, steps=steps[:-1])
    return recipe


def _crossed(
    method: Method, history: tuple[Recipe, ...], active: Collection[Label], given: Mapping[str, Any]
) -> Recipe:
    """As it was left, if the individuals are the same; or else with its former sides."""
    last, weighing = history[-1], crossing.amounts(history[-1])
    sides = sorted(crossing.variables(last), key=lambda column: column not in active)
    recipe = crossing.crossed(last, method, sides, weighing)
    for earlier in (each for each in history if remembering.same_method(each, recipe)):
        former = crossing.sides_of(earlier)
        if all(side in sides or set(as_list(side)) <= set(sides) for side in former):
            recipe = crossing.crossed(last, method, former, weighing)
            is_same = earlier.steps[: len(recipe.steps)] == recipe.steps
            if is_same and all(earlier.agrees(recipe, option) for option in crossing.AMOUNTS):
                recipe = earlier
    return with_given(recipe, given)


def _roles(
    recipe: Recipe, given_roles: Mapping[Label, str], given: Mapping[str, Any]
) -> dict[Label, str]:
    """Columns keep the roles that the user gave; the others take the method's usual ones."""
    reader, usual = recipe.reader(), roles.usual_roles(recipe)
    wanted = usual | {
        column: role if role != "active" or reader.can_be_active(column) else "supplementary"
        for column, role in given_roles.items()
        if column in usual
    }
    if "active" not in wanted.values():
        able = [column for column in usual if usual[column] == "active"]
        wanted |= dict.fromkeys([c for c in able if wanted[c] != "out"] or able, "active")
    lists = {x: recipe.table.find_columns(given[x]) for x in ROLES if given.get(x) is not None}
    wanted = roles.with_lists(wanted, lists, lambda c: usual[c] == "active")
    if "active" not in wanted.values():
        raise no_column_fits(reader)
    return wanted


def _as_one_group(
    recipe: Recipe,
    last: Recipe,
    given_roles: Mapping[Label, str],
    given: Mapping[str, Any],
    say: Speaker,
) -> Recipe:
    """One group that holds the analysis as it is, for the user to split."""
    like = recipe if crossing.is_crossed(last) or not last.method.kinds else last
    wanted, reader = _roles(like, given_roles, given), like.reader()
    active, projected = ([c for c in wanted if wanted[c] == role] for role in ROLES[:2])
    group = Group(active, like.get("scale") is not False, like.method.kinds == COUNTS)
    coded = [c for c in (*active, *projected) if c in reader.declared or c in reader.guessed]
    return recipe.with_options(
        groups={say("ui.group_number", number=1): active if group == Group(active) else group},
        supplementary=projected,
        categorical=given.get("categorical", coded),
    )


def give_side(state: State, side: int, variable: Label) -> Settings:
    """Put a variable on a side. What named the levels of the former sides is dropped."""
    recipe, sides = state.recipe, state.analysis.sides
    assert sides is not None
    fresh = crossing.method_on(recipe, recipe.method, recipe.steps)
    shown = recipe.derivations[0]
    kept = {name: recipe.get(name) for name in (*crossing.AMOUNTS, "total_rows", "n_axes")}
    given = dict(zip(recipe.method.sides, sides.with_variable(side, variable), strict=True))
    fresh = fresh if shown.arguments else replace(fresh, derivations=(shown,))
    return replace(state.settings, recipe=fresh.with_options(**kept, **given))
