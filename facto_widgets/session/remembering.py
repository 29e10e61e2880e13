"""What the user chose under one method, kept while another cannot use it."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from facto_widgets.analysis.default_roles import COUNTS, weight_columns
from facto_widgets.analysis.groups.definitions import group_roles, read_groups
from facto_widgets.analysis.groups.outline import Outline
from facto_widgets.analysis.recipe import Recipe
from facto_widgets.analysis.result import Analysis
from facto_widgets.session.edits import crossing
from facto_widgets.session.edits.roles import usual_roles
from facto_widgets.session.state import Remembered, State, Visit
from facto_widgets.tables.calls import without_defaults
from facto_widgets.tables.crossing import codes_with_gaps
from facto_widgets.tables.keys import named_weights
from facto_widgets.tables.labels import Label, Labels, as_list
from facto_widgets.tables.table import Table

ROLE_OPTIONS = ("active", "supplementary")
KEPT_VISITS = 12


def same_method(first: Recipe, second: Recipe) -> bool:
    """A method counts as another once it is given a crossed table."""
    one, other = ((each.method.family, crossing.is_crossed(each)) for each in (first, second))
    return one == other


def history(state: State) -> tuple[Recipe, ...]:
    """The last recipe of each method, the current one last."""
    others = state.settings.remembered.recipes
    return (*(each for each in others if not same_method(each, state.recipe)), state.recipe)


def _same_kind(first: Recipe, second: Recipe) -> bool:
    return same_method(first, second) and first.derivations == second.derivations


def after(state: State, remembered: Remembered, following: Analysis) -> Remembered:
    """With what this analysis leaves behind, if the following one is of another kind."""
    recipe, look = state.recipe, state.look
    if _same_kind(recipe, following.recipe):
        return remembered
    count = state.clustering.n_clusters if state.clustering else None
    others = [each for each in remembered.visits if not _same_kind(each.recipe, recipe)]
    visits = (*others[-KEPT_VISITS:], Visit(recipe, look.axis_names, count, look.color_by))
    if same_method(recipe, following.recipe):
        return replace(remembered, visits=visits)
    return Remembered(history(state), given_roles(state), _unusual_roles(following), visits)


def earlier_visit(state: State, recipe: Recipe) -> Visit | None:
    """That of the kind of analysis to which the user is coming back."""
    visits = () if _same_kind(state.recipe, recipe) else state.settings.remembered.visits
    return next((each for each in visits if _same_kind(each.recipe, recipe)), None)


def _unusual_roles(analysis: Analysis) -> dict[Label, str]:
    recipe = analysis.recipe
    if crossing.is_crossed(recipe) or not recipe.method.kinds:
        return {}
    held = {c: (analysis.roles.get(c, "out"), usual) for c, usual in usual_roles(recipe).items()}
    return {column: role for column, (role, usual) in held.items() if role != usual}


def given_roles(state: State) -> dict[Label, str]:
    """The roles that the user has given to the columns of the individuals, up to now."""
    remembered, recipe = state.settings.remembered, state.recipe
    now, before = _unusual_roles(state.analysis), remembered.arrival
    kept = {c: role for c, role in remembered.roles.items() if c in now or c not in before}
    changed = {column: role for column, role in now.items() if role != before.get(column)}
    amounts = map(crossing.row_options(recipe).get, crossing.AMOUNTS)
    weights = weight_columns(crossing.individuals(recipe), *amounts) if recipe.method.kinds else []
    if recipe.method.kinds and not crossing.is_crossed(recipe):  # they would pass for counts
        weights += [c for c in named_weights(recipe.table) if c not in state.analysis.roles]
    returning = dict.fromkeys(remembered.stepped_aside, "active")
    return kept | dict.fromkeys(weights, "out") | changed | returning


def given_options(recipes: Iterable[Recipe], wanted: Recipe) -> dict[str, Any]:
    """The last choice for each option of the `wanted` method, whichever method it was made in."""
    options: dict[str, Any] = {}
    for recipe in recipes:
        if crossing.is_crossed(recipe):
            given, known = crossing.row_options(recipe), list(crossing.ROW_OPTIONS)
        else:
            # An option that was carried there, and is no longer given, was taken back.
            carried = {name: x for name, x in options.items() if recipe.accepts(name)}
            given, known = dict(recipe.options), list(without_defaults(recipe.method.plan, carried))
        if recipe.method.kinds == COUNTS:  # dropping is no choice there
            given, known = (
                {x: given[x] for x in given if x != "missing"},
                [x for x in known if x != "missing"],
            )
        if crossing.uncrossed(recipe) != wanted.steps:
            given = {
                name: x
                for name in given
                if (x := _adapted(recipe, name, given[name], wanted.table)) is not None
            }
        options = {name: x for name, x in options.items() if name not in known} | given
    return {
        name: x for name, x in options.items() if wanted.accepts(name) and name not in ROLE_OPTIONS
    }


def _adapted(recipe: Recipe, option: str, value: Any, table: Table) -> Any:
    """What is left of a choice once its table has been recoded, or None."""
    before = crossing.individuals(recipe)
    match option:
        case "passive":
            return existing_categories(table, value)
        case "categorical" | "measurements":
            return [column for column in before.find_columns(value) if column in table]
        case "variable_weights":
            return {column: weight for column, weight in value.items() if column in table}
        case "groups":
            tree = read_groups(before, value)
            outline = Outline.of(tree, group_roles(tree, None, ()))
            return outline.without_columns({c for c in before.columns if c not in table}).nested()
        case "weights" | "counts" if value in before:
            return value if value in table and table.kind(value) == "numeric" else None
        case "weights" | "counts" | "supplementary_rows":
            return value if before.index.equals(table.index) else None
    return None if hasattr(value, "shape") else value


def existing_categories(table: Table, pairs: Labels) -> list[tuple[Label, Label]]:
    return [
        (variable, level)
        for variable, level in dict.fromkeys(map(tuple, as_list(pairs)))
        if variable in table and level in codes_with_gaps(table, variable)[1]
    ]
