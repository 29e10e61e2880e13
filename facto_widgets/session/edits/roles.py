"""Edits that make columns and rows active, supplementary or left out."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace

import numpy as np

from facto_widgets.analysis.default_roles import weight_columns
from facto_widgets.analysis.groups.outline import ROLES, Outline
from facto_widgets.analysis.recipe import Recipe
from facto_widgets.engine.arrays import Ints, Mask
from facto_widgets.session.edits import groups
from facto_widgets.session.state import Settings, State
from facto_widgets.tables.indicators import joining
from facto_widgets.tables.labels import Label, Labels, as_list
from facto_widgets.text import DataError


def usual_roles(recipe: Recipe) -> dict[Label, str]:
    """Each column's role under these keywords, if it were named in neither list."""
    table, usual = recipe.table, recipe.reader().usual_roles()
    amounts = weight_columns(table, recipe.get("weights"), recipe.get("counts"))
    measured = table.find_columns(recipe.get("measurements"))
    return usual | dict.fromkeys(amounts, "out") | dict.fromkeys(measured, "supplementary")


def activable(state: State) -> Callable[[Label], bool]:
    """Whether a column can be made active as things stand: by its kind, or by its group."""
    if state.recipe.accepts("groups"):
        return state.analysis.outline.columns("active").__contains__
    return state.recipe.reader().can_be_active


def written(recipe: Recipe, roles: Mapping[Label, str]) -> Recipe:
    """The shortest keywords that give the columns these roles."""
    table = recipe.table
    if measured := as_list(recipe.get("measurements")):
        kept = [c for c in measured if c in table and roles.get(c) == "supplementary"]
        recipe = recipe.with_options(measurements=kept)
    reader, usual = recipe.reader(), usual_roles(recipe)
    active, projected, out = (
        [column for column in table.columns if roles.get(column, "out") == role] for role in ROLES
    )
    named = [column for column in projected if usual[column] != "supplementary"]
    by_default = (
        all(usual[column] == "active" for column in active)
        and all(usual[column] == "out" and not reader.refusal(column) for column in out)
        and not (recipe.method.joins_indicators and joining(table, named))
    )
    if by_default and active:
        return recipe.with_options(active=None, supplementary=named)
    return recipe.with_options(active=active, supplementary=projected)


def assign(
    recipe: Recipe, state: State, changes: Mapping[Label, str], outline: Outline | None = None
) -> Recipe:
    """`outline` has the groups of `recipe`, if they are no longer those of the state."""
    if recipe.accepts("groups"):
        return groups.assign_columns(recipe, outline or state.analysis.outline, changes)
    recipe.require("active")
    return written(recipe, state.analysis.roles | dict(changes))


def set_columns(state: State, changes: Mapping[Label, str]) -> Settings:
    known = {column: role for column, role in changes.items() if column in state.analysis.table}
    return replace(state.settings, recipe=assign(state.recipe, state, known))


def listed_columns(state: State, role: str) -> list[Label]:
    roles = state.analysis.roles
    return [column for column in state.analysis.table.columns if roles.get(column) == role]


def idle_columns(state: State) -> set[Label]:
    """Those that have a role, but nothing to give while they do not vary."""
    return state.analysis.roles.keys() - state.analysis.coded_roles.keys()


def with_lists(
    roles: Mapping[Label, str], lists: Mapping[str, list[Label]], able: Callable[[Label], bool]
) -> dict[Label, str]:
    """The roles once these are the lists of active and supplementary columns.

    A column that leaves the active list is left out; one that leaves the other goes back to work,
    if it is `able`.
    """
    if both := [c for c in lists.get("active", []) if c in lists.get("supplementary", [])]:
        raise DataError("error.two_roles", columns=both)
    freed = {
        column: "active" if "active" not in lists and able(column) else "out"
        for column, role in roles.items()
        if role in lists
    }
    return {**roles, **freed, **{c: role for role, columns in lists.items() for c in columns}}


def changes_for_lists(state: State, lists: Mapping[str, Labels]) -> dict[Label, str]:
    """A key or a total does not become active by leaving the supplementary list."""
    table, old = state.analysis.table, state.analysis.roles
    wanted = {role: table.find_columns(labels) for role, labels in lists.items()}
    able, reader = activable(state), state.recipe.reader()
    roles = with_lists(old, wanted, lambda column: able(column) and not reader.held_back(column))
    return {column: role for column, role in roles.items() if old.get(column, "out") != role}


def _shows_its_rows(state: State) -> bool:
    return not state.analysis.sides or state.analysis.sides.shows_rows


def rows_aside(state: State) -> Ints:
    """The positions in the table of the rows that the user made supplementary."""
    listed = state.recipe.get("supplementary_rows") if _shows_its_rows(state) else ()
    return state.analysis.table.find_rows(listed)


def movable_rows(state: State, rows: Ints) -> Mask:
    """Rows of no weight, and those that a method adds, are supplementary for good."""
    sample = state.analysis.sample
    chosen = np.isin(sample.positions[rows], [*rows_aside(state), *state.analysis.total_rows])
    return (sample.active[rows] | chosen) & _shows_its_rows(state)


def set_rows(state: State, rows: Ints, active: bool) -> Settings:
    """`rows` are positions in the cloud of rows."""
    if not (movable := movable_rows(state, rows)).any():
        raise DataError("ui.fixed_rows")
    table, aside = state.analysis.table, rows_aside(state)
    moved = state.analysis.sample.positions[rows[movable]]
    settings, totals = state.settings, state.analysis.total_rows
    if active and np.isin(moved, totals).any():  # the other totals must now be named to stay aside
        settings, aside = settings.with_options(total_rows="active"), np.union1d(aside, totals)
    aside = np.setdiff1d(aside, moved) if active else np.union1d(aside, moved)
    return settings.with_options(supplementary_rows=table.name_rows(aside))


def set_passive(state: State, categories: list[tuple[Label, Label]], passive: bool) -> Settings:
    state.recipe.require("passive")
    others = [tuple(p) for p in as_list(state.recipe.get("passive")) if tuple(p) not in categories]
    return state.settings.with_options(passive=[*others, *categories] if passive else others)


def wherever_held(state: State, levels: list[Label]) -> list[tuple[Label, Label]]:
    """These categories, in each active variable that has them."""
    known = state.analysis.coded_roles
    pairs = state.analysis.categories.labels
    return [(name, x) for name, x in pairs if x in levels and known.get(name) == "active"]


def forced_by(recipe: Recipe, state: State, options: Collection[str]) -> dict[Label, str]:
    """The roles that change with these options: weights leave, and a new kind brings its role."""
    table, reader = recipe.table, recipe.reader()
    amounts = weight_columns(table, *(recipe.get(x) for x in ("weights", "counts") if x in options))
    forced = dict.fromkeys(amounts, "out")
    if "measurements" in options:
        forced |= dict.fromkeys(table.find_columns(recipe.get("measurements")), "supplementary")
    if "categorical" in options:
        unable = (c for c in listed_columns(state, "active") if not reader.can_be_active(c))
        named = (c for c in reader.declared if not activable(state)(c) and reader.can_be_active(c))
        forced |= dict.fromkeys(unable, "supplementary")
        forced |= {} if recipe.accepts("groups") else dict.fromkeys(named, "active")
    return forced


def set_weights(state: State, option: str, column: Label) -> Settings:
    """Weigh the rows by a column, as "weights" or "counts"."""
    recipe = state.recipe.with_options(**{"weights": None, "counts": None, option: column})
    return replace(state.settings, recipe=assign(recipe, state, forced_by(recipe, state, [option])))
