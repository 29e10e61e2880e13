"""Edits to groups, and to the layers of a three-way table, which take roles as groups do."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from facto_widgets.analysis.grouping import Group, find_paths, group_roles, read_groups, walk
from facto_widgets.analysis.result import Analysis
from facto_widgets.analysis.specification import Specification
from facto_widgets.analysis.tree import Path, group_label
from facto_widgets.tables.cube import Cube, read_cube
from facto_widgets.tables.table import Label, Labels, as_list
from facto_widgets.text import DataError, Message
from facto_widgets.widgets.state.snapshot import Settings, State

ROLES = ("active", "supplementary", "out")
STYLES = {"scaled": (True, False), "unscaled": (False, False), "frequencies": (True, True)}


def _options(specification: Specification) -> tuple[str, str]:
    """The keywords that hold the active and the supplementary groups."""
    noun = "layers" if specification.accepts("layers") else "groups"
    return f"active_{noun}", f"supplementary_{noun}"


def cube_of(specification: Specification, analysis: Analysis) -> Cube:
    sides = map(specification.get, ("rows", "columns", "layers", "counts", "weights"))
    return read_cube(analysis.source, *sides)


def _layers(cube: Cube) -> dict[Label, Any]:
    return dict.fromkeys(cube.levels[2], Group([]))


def tree_of(specification: Specification, analysis: Analysis) -> dict[Label, Any]:
    """Every group, even those left out. A table of distances or a layer has no columns to show."""
    if specification.accepts("groups"):
        return read_groups(analysis.table, specification.get("groups"))
    if specification.accepts("layers"):
        return _layers(cube_of(specification, analysis))
    return (
        dict.fromkeys(analysis.source, Group([])) if specification.accepts("active_groups") else {}
    )


def all_paths(specification: Specification, analysis: Analysis) -> list[Path]:
    paths = [path for path, _ in walk(tree_of(specification, analysis))]
    return list(dict.fromkeys([*paths, *((name,) for name in analysis.fit.other_factors)]))


@dataclass
class Leaves:
    """The groups, flat. A parent exists, and takes its role, through its leaves."""

    groups: dict[Path, Group]
    roles: dict[Path, str]

    @classmethod
    def of(cls, specification: Specification, analysis: Analysis) -> "Leaves":
        active, projected = map(specification.get, _options(specification))
        if specification.accepts("layers"):  # totals are supplementary unless they are named
            cube = cube_of(specification, analysis)
            tree = _layers(cube)
            active, projected = (
                [cube.levels[2][k] for k in each] for each in cube.layer_roles(active, projected)
            )
        else:
            tree = tree_of(specification, analysis)
        own = group_roles(tree, active, projected) if tree else {}
        groups = {path: group for path, group in walk(tree) if isinstance(group, Group)}
        lineages = {path: [own[path[: k + 1]] for k in range(len(path))] for path in groups}
        return cls(groups, {path: max(roles, key=ROLES.index) for path, roles in lineages.items()})

    @property
    def paths(self) -> list[Path]:
        """Parents before their children."""
        return [path for path, _ in walk(self._nested())]

    def under(self, path: Path) -> list[Path]:
        return [leaf for leaf in self.groups if leaf[: len(path)] == path]

    def role(self, path: Path) -> str:
        held = {self.roles[leaf] for leaf in self.under(path)}
        return next((role for role in ("active", "supplementary") if role in held), "out")

    def named(self, role: str) -> list[Label]:
        """The highest groups whose leaves all have this role."""
        whole = [p for p in self.paths if {self.roles[leaf] for leaf in self.under(p)} == {role}]
        return [group_label(path) for path in whole if path[:-1] not in whole]

    def active_columns(self) -> set[Label]:
        """Those that an active group holds, even if they are supplementary for now."""
        homes = (group for path, group in self.groups.items() if self.roles[path] == "active")
        return {column for group in homes for column in group.columns}

    def _nested(self) -> dict[Label, Any]:
        tree: dict[Label, Any] = {}
        for path, group in self.groups.items():
            parent = tree
            for name in path[:-1]:
                parent = parent.setdefault(name, {})
            parent[path[-1]] = group.columns if group == Group(group.columns) else group
        return tree

    def written(self, specification: Specification) -> Specification:
        active, supplementary = _options(specification)
        listed = "out" in self.roles.values() or specification.accepts("layers")
        options: dict[str, Any] = {
            active: self.named("active") if listed else None,
            supplementary: self.named("supplementary"),
        }
        if specification.accepts("groups"):
            method = "hmfa" if any(len(path) > 1 for path in self.groups) else "mfa"
            specification = replace(specification, method=method, part=None)
            options["groups"] = self._nested()
        return specification.with_options(**options)

    def without(self, columns: list[Label], among: list[Path]) -> None:
        for path in among:
            group = self.groups[path]
            self.groups[path] = replace(
                group, columns=[c for c in group.columns if c not in columns]
            )


def possible_roles(specification: Specification, path: Path) -> tuple[str, ...]:
    """Not every analysis of a three-way table has a place for every role of a layer."""
    part = specification.part if specification.accepts("layers") else None
    match (part.name, *part.arguments) if part else None:
        case ("within",) | ("margin", _, _):
            return "active", "out"
        case "summed", base:
            return ("active",) if path == (base,) else ("supplementary", "out")
    return ROLES


def shown(state: State) -> Leaves:
    """The groups, with the roles that the analysis on screen gives them."""
    leaves = _open(state)
    for path, role in leaves.roles.items():
        if role not in (possible := possible_roles(state.specification, path)):
            leaves.roles[path] = possible[0 if role == "active" else -1]
    return leaves


def style_of(group: Group) -> str:
    return "frequencies" if group.frequencies else "scaled" if group.scale else "unscaled"


def _given(specification: Specification, paths: list[Path], role: str) -> dict[Path, str]:
    for path in paths:
        if role not in possible_roles(specification, path):
            raise DataError(f"ui.layer_not_{role}", name=group_label(path))
    return dict.fromkeys(paths, role)


def _open(state: State, path: Path = ()) -> Leaves:
    leaves = Leaves.of(state.specification, state.analysis)
    if path and not leaves.under(path):
        raise DataError("error.unknown_group", group=group_label(path), hint="")
    return leaves


def _saved(state: State, leaves: Leaves) -> Settings:
    return replace(state.settings, specification=leaves.written(state.specification))


def set_role(state: State, path: Path, role: str) -> Settings:
    leaves = _open(state, path)
    leaves.roles |= _given(state.specification, leaves.under(path), role)
    if "active" not in leaves.roles.values():  # a base layer builds the axes whatever its role
        leaves.roles |= {
            p: "active"
            for p, x in shown(state).roles.items()
            if x == "active" and p not in leaves.under(path)
        }
    return _saved(state, leaves)


def with_supplementary(
    specification: Specification, analysis: Analysis, names: Labels
) -> Specification:
    """Make these the supplementary groups; those that no longer are become active."""
    leaves = Leaves.of(specification, analysis)
    paths = find_paths(tree_of(specification, analysis), names)
    leaves.roles = {
        p: "active" if role == "supplementary" else role for p, role in leaves.roles.items()
    }
    chosen = [leaf for path in paths for leaf in leaves.under(path)]
    leaves.roles |= _given(specification, chosen, "supplementary")
    return leaves.written(specification) if leaves.groups else specification


def assign_columns(
    specification: Specification, analysis: Analysis, changes: Mapping[Label, str]
) -> Specification:
    """A supplementary column keeps its place in its group; one that is left out loses it."""
    leaves = Leaves.of(specification, analysis)
    housed = leaves.active_columns()
    for column, role in changes.items():
        if role == "active" and column not in housed:
            raise DataError("ui.needs_a_group", column=column)
    leaves.without(
        [column for column, role in changes.items() if role == "out"], list(leaves.groups)
    )
    kept = [
        column for column in as_list(specification.get("supplementary")) if column not in changes
    ]
    added = [column for column, role in changes.items() if role == "supplementary"]
    return leaves.written(specification).with_options(supplementary=kept + added)


def move_columns(state: State, path: Path, columns: list[Label]) -> Settings:
    leaves = _open(state, path)
    if path not in leaves.groups:
        raise DataError("ui.holds_groups", group=group_label(path))
    leaves.without(columns, list(leaves.groups))
    leaves.groups[path] = replace(
        leaves.groups[path], columns=[*leaves.groups[path].columns, *columns]
    )
    kept = [c for c in as_list(state.specification.get("supplementary")) if c not in columns]
    return _saved(state, leaves).with_options(supplementary=kept)


def create(state: State) -> Settings:
    leaves, say = _open(state), state.look.say
    names = (
        say.label(Message("ui.group_number", number=k + 1)) for k in range(len(leaves.paths) + 1)
    )
    path = next((name,) for name in names if (name,) not in leaves.paths)
    leaves.groups[path], leaves.roles[path] = Group([]), "active"
    return _saved(state, leaves)


def delete(state: State, path: Path) -> Settings:
    leaves = _open(state, path)
    for leaf in leaves.under(path):
        del leaves.groups[leaf], leaves.roles[leaf]
    return _saved(state, leaves)


def _relocate(state: State, path: Path, target: Path) -> Settings:
    """Rename a group, or move it under another, which must then hold no columns of its own."""
    leaves, parent = _open(state, path), target[:-1]
    if target == path:
        return state.settings
    if target in leaves.paths or not str(target[-1]).strip():
        raise DataError("error.name_taken", name=target[-1])
    if parent[: len(path)] == path or (parent in leaves.groups and leaves.groups[parent].columns):
        raise DataError("ui.cannot_nest", group=group_label(parent))

    def moved(items: Mapping[Path, Any]) -> dict[Path, Any]:
        return {
            (*target, *p[len(path) :]) if p[: len(path)] == path else p: x for p, x in items.items()
        }

    leaves.groups.pop(parent, None)
    leaves.roles.pop(parent, None)
    settings = _saved(state, Leaves(moved(leaves.groups), moved(leaves.roles)))
    return settings.with_look(group_slots=moved(state.look.group_slots))


def rename(state: State, path: Path, name: str) -> Settings:
    return _relocate(state, path, (*path[:-1], name.strip()))


def nest(state: State, path: Path, parent: Path) -> Settings:
    return _relocate(state, path, (*parent, path[-1]))


def restyle(state: State, path: Path, style: str) -> Settings:
    leaves, (scale, frequencies) = _open(state, path), STYLES[style]
    leaves.groups[path] = replace(leaves.groups[path], scale=scale, frequencies=frequencies)
    return _saved(state, leaves)
