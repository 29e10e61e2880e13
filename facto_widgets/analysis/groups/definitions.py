"""Groups as users write them, and the plan that they stand for."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from facto_widgets.analysis.default_roles import Reader, no_column_fits
from facto_widgets.analysis.groups.paths import Path, find_path, group_label
from facto_widgets.analysis.plan import Plan
from facto_widgets.tables.checks import check_flag
from facto_widgets.tables.labels import Label, Labels, as_list
from facto_widgets.tables.table import Table
from facto_widgets.text import DataError


@dataclass(frozen=True)
class Group:
    """Columns of one group. Numbers are scaled unless `scale` is false.

    With `frequencies`, they form a table of counts.
    """

    columns: Labels
    scale: bool = True
    frequencies: bool = False

    def __post_init__(self) -> None:
        check_flag("scale", self.scale)
        check_flag("frequencies", self.frequencies)


Nested = Mapping[Label, Any]


def read_groups(table: Table, groups: Nested | None) -> dict[Label, Any]:
    """Nested dicts whose leaves are `Group`s.

    By default they follow the levels of the column labels, less the keys, dates and totals.
    """
    if groups is None:
        if table.header.nlevels < 2:
            raise DataError("error.no_groups")
        reader = Reader(table)
        kept = [c for c in table.columns if not reader.held_back(c) or reader.refusal(c)]
        if not kept:
            raise no_column_fits(reader)
        return _from_levels(kept, depth=0)
    if not isinstance(groups, Mapping):
        raise DataError("error.no_groups")
    return {name: _read_group(table, content) for name, content in groups.items()}


def _read_group(table: Table, content: Any) -> Any:
    if isinstance(content, Mapping):
        return read_groups(table, content)
    group = content if isinstance(content, Group) else Group(content)
    return replace(group, columns=table.find_columns(group.columns))


def _from_levels(columns: list[Label], depth: int) -> dict[Label, Any]:
    parts: dict[Label, list[Label]] = {}
    for column in columns:
        parts.setdefault(column[depth], []).append(column)
    last = depth + 2 == len(columns[0])
    return {name: Group(x) if last else _from_levels(x, depth + 1) for name, x in parts.items()}


def walk(groups: Nested, parent: Path = ()) -> Iterator[tuple[Path, Any]]:
    for name, content in groups.items():
        yield (*parent, name), content
        if isinstance(content, Mapping):
            yield from walk(content, (*parent, name))


def find_paths(groups: Nested, names: Labels) -> list[Path]:
    paths = [path for path, _ in walk(groups)]
    return [find_path(paths, name) for name in as_list(names)]


def group_roles(groups: Nested, active: Labels, supplementary: Labels) -> dict[Path, str]:
    """Each group's own role. Naming a group keeps its ancestors and its subgroups."""
    if twins := [x for x, n in Counter(group_label(p) for p, _ in walk(groups)).items() if n > 1]:
        raise DataError("error.groups_share_a_name", name=twins[0])
    projected = find_paths(groups, supplementary)
    named = None if active is None else [*find_paths(groups, active), *projected]

    def role(path: Path) -> str:
        if path in projected:
            return "supplementary"
        related = named is None or any(path[: len(x)] == x[: len(path)] for x in named)
        return "active" if related else "out"

    return {path: role(path) for path, _ in walk(groups)}


def plan_groups(
    method: str,
    groups: Nested,
    roles: dict[Path, str],
    balance: bool,
    leaf: Callable[[Path, Any], Plan],
) -> Plan:
    """The tree of `groups`, with `leaf` choosing the codings of each."""

    def build(path: Path, content: Any) -> Plan:
        if isinstance(content, Mapping):
            inner = {(*path, name): each for name, each in content.items()}
            children = tuple(build(*pair) for pair in inner.items() if roles[pair[0]] != "out")
            plan = Plan("hmfa" if any(c.children for c in children) else "mfa", children=children)
            alive = not children or any(child.active for child in children)
            if not alive:  # a parent of supplementary groups only is itself supplementary
                plan = replace(plan, children=tuple(replace(c, active=True) for c in children))
        else:
            plan, alive = leaf(path, content), True
        return replace(
            plan, path=path, active=alive and roles.get(path) != "supplementary", balanced=balance
        )

    root = replace(build((), groups), method=method)
    if not root.active or not root.children:
        raise DataError("error.no_active_group")
    uses = Counter(column for columns in root.active_columns().values() for column in columns)
    if shared := [column for column, count in uses.items() if count > 1]:
        raise DataError("error.column_in_two_groups", columns=shared)
    return root
