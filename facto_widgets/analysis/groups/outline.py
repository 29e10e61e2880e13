"""Every group or layer that a method was given, with its role, even those left out."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from facto_widgets.analysis.groups.definitions import Group, Nested, walk
from facto_widgets.analysis.groups.paths import Path, group_label
from facto_widgets.tables.labels import Label

ROLES = ("active", "supplementary", "out")


@dataclass(frozen=True)
class Outline:
    """The groups, flat. A parent exists, and takes its role, through its leaves."""

    groups: dict[Path, Group] = field(default_factory=dict)
    """A table of distances or a layer has no columns to show."""
    roles: dict[Path, str] = field(default_factory=dict)
    noun: str = "groups"
    """As in the keywords ``active_groups`` and ``supplementary_layers``."""
    possible: Mapping[Path, tuple[str, ...]] = field(default_factory=dict)
    """The roles that this analysis has a place for, where it has none for some."""
    active_by_default: bool = True

    @classmethod
    def of(cls, tree: Nested, own: Mapping[Path, str]) -> "Outline":
        groups = {path: group for path, group in walk(tree) if isinstance(group, Group)}
        lineages = {path: [own[path[: k + 1]] for k in range(len(path))] for path in groups}
        return cls(groups, {path: max(roles, key=ROLES.index) for path, roles in lineages.items()})

    @property
    def paths(self) -> list[Path]:
        """Parents before their children."""
        return [path for path, _ in walk(self.nested())]

    def under(self, path: Path) -> list[Path]:
        return [leaf for leaf in self.groups if leaf[: len(path)] == path]

    def role(self, path: Path) -> str:
        return min((self.roles[leaf] for leaf in self.under(path)), key=ROLES.index)

    def possible_roles(self, path: Path) -> tuple[str, ...]:
        return self.possible.get(path, ROLES)

    def in_effect(self) -> "Outline":
        """With the roles that the analysis gives, which may not be those asked for."""
        nearest = {
            path: possible[0 if self.roles[path] == "active" else -1]
            for path, possible in self.possible.items()
            if self.roles[path] not in possible
        }
        return self.with_roles(nearest)

    def named(self, role: str) -> list[Label]:
        """The highest groups whose leaves all have this role."""
        whole = [p for p in self.paths if {self.roles[leaf] for leaf in self.under(p)} == {role}]
        return [group_label(path) for path in whole if path[:-1] not in whole]

    def columns(self, *roles: str) -> set[Label]:
        """Those that groups with these roles hold, even if they are supplementary for now."""
        homes = (group for path, group in self.groups.items() if self.roles[path] in roles)
        return {column for group in homes for column in group.columns}

    def nested(self) -> dict[Label, Any]:
        """As users write it."""
        tree: dict[Label, Any] = {}
        for path, group in self.groups.items():
            parent = tree
            for name in path[:-1]:
                parent = parent.setdefault(name, {})
            parent[path[-1]] = group.columns if group == Group(group.columns) else group
        return tree

    def keywords(self) -> dict[str, Any]:
        """Those that give the groups their roles."""
        listed = "out" in self.roles.values() or not self.active_by_default
        return {
            f"active_{self.noun}": self.named("active") if listed else None,
            f"supplementary_{self.noun}": self.named("supplementary"),
        }

    def with_roles(self, roles: Mapping[Path, str]) -> "Outline":
        return replace(self, roles={**self.roles, **roles})

    def with_group(self, path: Path, group: Group) -> "Outline":
        roles = {**self.roles, path: self.roles.get(path, "active")}
        return replace(self, groups={**self.groups, path: group}, roles=roles)

    def without_groups(self, paths: Collection[Path]) -> "Outline":
        groups = {path: group for path, group in self.groups.items() if path not in paths}
        return replace(self, groups=groups, roles={path: self.roles[path] for path in groups})

    def without_columns(self, columns: Collection[Label]) -> "Outline":
        groups = {
            path: replace(group, columns=[c for c in group.columns if c not in columns])
            for path, group in self.groups.items()
        }
        return replace(self, groups=groups)
