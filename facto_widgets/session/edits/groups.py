"""Edits to groups, and to layers, which take roles as groups do."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import takewhile
from typing import Any

from facto_widgets.analysis.groups.definitions import Group, find_paths
from facto_widgets.analysis.groups.outline import Outline
from facto_widgets.analysis.groups.paths import Path, group_label
from facto_widgets.analysis.recipe import Recipe
from facto_widgets.session.state import Settings, State
from facto_widgets.tables.labels import Label, Labels, as_list
from facto_widgets.text import DataError

OF_GROUPS = ("separate", "group_coinertia")
STYLES = {"scaled": (True, False), "unscaled": (False, False), "frequencies": (True, True)}


def style_of(group: Group) -> str:
    return "frequencies" if group.frequencies else "scaled" if group.scale else "unscaled"


def of_all_groups(recipe: Recipe) -> Recipe:
    kept = takewhile(lambda call: call.name not in OF_GROUPS, recipe.derivations)
    return replace(recipe, derivations=tuple(kept))


def written(recipe: Recipe, outline: Outline) -> Recipe:
    """A group's separate analysis gives way to the whole, where the change shows."""
    if recipe.accepts("groups"):
        recipe = of_all_groups(recipe).with_options(groups=outline.nested())
    return recipe.with_options(**outline.keywords())


def _open(state: State, path: Path) -> Outline:
    if not state.analysis.outline.under(path):
        raise DataError("error.unknown_group", group=group_label(path), hint="")
    return state.analysis.outline


def _saved(state: State, outline: Outline) -> Settings:
    return replace(state.settings, recipe=written(state.recipe, outline))


def _with_role(outline: Outline, paths: list[Path], role: str) -> Outline:
    for path in paths:
        if role not in outline.possible_roles(path):
            raise DataError(f"ui.layer_not_{role}", name=group_label(path))
    return outline.with_roles(dict.fromkeys(paths, role))


def set_role(state: State, path: Path, role: str) -> Settings:
    before = _open(state, path)
    outline = _with_role(before, moved := before.under(path), role)
    if "active" not in outline.roles.values():  # a base layer builds the axes whatever its role
        building = (p for p, held in before.in_effect().roles.items() if held == "active")
        outline = outline.with_roles({p: "active" for p in building if p not in moved})
    return _saved(state, outline)


def with_supplementary(outline: Outline, names: Labels) -> Outline:
    """Make these the supplementary groups; those that no longer are become active."""
    chosen = [leaf for path in find_paths(outline.nested(), names) for leaf in outline.under(path)]
    freed = {path: "active" for path, role in outline.roles.items() if role == "supplementary"}
    return _with_role(outline.with_roles(freed), chosen, "supplementary")


def assign_columns(recipe: Recipe, outline: Outline, changes: Mapping[Label, str]) -> Recipe:
    """A supplementary column keeps its place in its group; one that is left out loses it."""
    housed = outline.columns("active")
    for column, role in changes.items():
        if role == "active" and column not in housed:
            raise DataError("ui.needs_a_group", column=column)
    outline = outline.without_columns({column for column, role in changes.items() if role == "out"})
    kept = [c for c in recipe.table.find_columns(recipe.get("supplementary")) if c not in changes]
    added = [column for column, role in changes.items() if role == "supplementary"]
    return written(recipe, outline).with_options(supplementary=kept + added)


def move_columns(state: State, path: Path, columns: list[Label]) -> Settings:
    outline = _open(state, path).without_columns(set(columns))
    if not (group := outline.groups.get(path)):
        raise DataError("ui.holds_groups", group=group_label(path))
    outline = outline.with_group(path, replace(group, columns=[*group.columns, *columns]))
    kept = [c for c in as_list(state.recipe.get("supplementary")) if c not in columns]
    return _saved(state, outline).with_options(supplementary=kept)


def create(state: State) -> Settings:
    outline, say = state.analysis.outline, state.look.say
    names = (say("ui.group_number", number=k + 1) for k in range(len(outline.paths) + 1))
    path = next((name,) for name in names if (name,) not in outline.paths)
    return _saved(state, outline.with_group(path, Group([])))


def delete(state: State, path: Path) -> Settings:
    outline = _open(state, path)
    return _saved(state, outline.without_groups(outline.under(path)))


def _relocate(state: State, path: Path, target: Path) -> Settings:
    """Rename a group, or move it under another, which must then hold no columns of its own."""
    outline, parent = _open(state, path), target[:-1]
    if target == path:
        return state.settings
    if target in outline.paths or not str(target[-1]).strip():
        raise DataError("error.name_taken", name=target[-1])
    if parent[: len(path)] == path or (parent in outline.groups and outline.groups[parent].columns):
        raise DataError("ui.cannot_nest", group=group_label(parent))

    def moved(items: Mapping[Path, Any]) -> dict[Path, Any]:
        return {
            (*target, *p[len(path) :]) if p[: len(path)] == path else p: x for p, x in items.items()
        }

    outline = outline.without_groups([parent])
    settings = _saved(state, Outline(moved(outline.groups), moved(outline.roles)))
    return settings.with_look(group_slots=moved(state.look.group_slots))


def rename(state: State, path: Path, name: str) -> Settings:
    return _relocate(state, path, (*path[:-1], name.strip()))


def nest(state: State, path: Path, parent: Path) -> Settings:
    return _relocate(state, path, (*parent, path[-1]))


def restyle(state: State, path: Path, style: str) -> Settings:
    outline, (scale, frequencies) = _open(state, path), STYLES[style]
    group = replace(outline.groups[path], scale=scale, frequencies=frequencies)
    return _saved(state, outline.with_group(path, group))
