"""Edits that make columns and rows active, supplementary or left out."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from facto_widgets.analysis.roles import EITHER, TAKES, Reader, weight_columns
from facto_widgets.analysis.specification import Specification
from facto_widgets.engine.arrays import Ints, Mask
from facto_widgets.tables.indicators import joining
from facto_widgets.tables.table import Label, Table, as_list
from facto_widgets.text import DataError, Message
from facto_widgets.widgets.state import grouping
from facto_widgets.widgets.state.snapshot import Settings, State


def reader_of(specification: Specification, table: Table) -> Reader:
    return Reader.of(table, specification.get("categorical"), specification.method)


def can_be_active(specification: Specification, reader: Reader, column: Label) -> bool:
    kinds = TAKES.get(specification.method, EITHER)
    return reader.kind(column) in kinds and not reader.refusal(column, kinds)


def usual_roles(specification: Specification, table: Table) -> dict[Label, str]:
    """Each column's role under these keywords, if it were named in neither list."""
    usual = reader_of(specification, table).usual_roles(TAKES.get(specification.method, EITHER))
    amounts = weight_columns(table, specification.get("weights"), specification.get("counts"))
    measured = table.find_columns(specification.get("measurements"))
    return usual | dict.fromkeys(amounts, "out") | dict.fromkeys(measured, "supplementary")


def activable(state: State) -> Callable[[Label], bool]:
    """Whether a column can be made active as things stand: by its kind, or by its group."""
    specification, analysis = state.specification, state.analysis
    if specification.accepts("groups"):
        return grouping.Leaves.of(specification, analysis).active_columns().__contains__
    return partial(can_be_active, specification, reader_of(specification, analysis.table))


def require(specification: Specification, option: str) -> None:
    if not specification.accepts(option):
        raise DataError(
            "ui.not_for_method",
            option=option,
            method=Message(f"method.{specification.method}_short"),
        )


def written(
    specification: Specification, table: Table, roles: Mapping[Label, str]
) -> Specification:
    """The shortest keywords that give the columns these roles."""
    measured = [c for c in as_list(specification.get("measurements")) if c in table]
    kept = [column for column in measured if roles.get(column) == "supplementary"]
    specification = specification.with_options(measurements=kept)
    reader, kinds = reader_of(specification, table), TAKES.get(specification.method, EITHER)
    usual = usual_roles(specification, table)
    active, projected, out = (
        [column for column in table.columns if roles.get(column, "out") == role]
        for role in grouping.ROLES
    )
    by_default = all(usual[column] == "active" for column in active) and all(
        usual[column] == "out" and not reader.refusal(column, kinds) for column in out
    )
    if by_default and active and not ("categorical" in kinds and joining(table, projected)):
        named = [column for column in projected if usual[column] != "supplementary"]
        return specification.with_options(active=None, supplementary=named)
    return specification.with_options(active=active, supplementary=projected)


def assign(
    specification: Specification, state: State, changes: Mapping[Label, str]
) -> Specification:
    if specification.accepts("groups"):
        return grouping.assign_columns(specification, state.analysis, changes)
    require(specification, "active")
    return written(specification, state.analysis.table, state.analysis.roles | dict(changes))


def set_columns(state: State, changes: Mapping[Label, str]) -> Settings:
    known = {column: role for column, role in changes.items() if column in state.analysis.table}
    return replace(state.settings, specification=assign(state.specification, state, known))


def listed_columns(state: State, role: str) -> list[Label]:
    roles = state.analysis.roles
    return [column for column in state.analysis.table.columns if roles.get(column) == role]


def idle_columns(state: State) -> set[Label]:
    """Those that have a role, but nothing to give while they do not vary."""
    coded = {column for block, _ in state.analysis.fit.blocks() for column in block.coding.columns}
    return state.analysis.roles.keys() - coded


def changes_for_lists(state: State, lists: Mapping[str, object]) -> dict[Label, str]:
    """From new lists of active and supplementary columns to the roles that change.

    A column that leaves the active list is left out; one that leaves the other goes back to work,
    unless it is a key or a total.
    """
    table, old = state.analysis.table, state.analysis.roles
    wanted = {role: table.find_columns(labels) for role, labels in lists.items()}
    if both := set(wanted.get("active", [])) & set(wanted.get("supplementary", [])):
        raise DataError("error.two_roles", columns=sorted(both, key=table.position))
    able, reader, roles = activable(state), reader_of(state.specification, table), {}
    for column, role in old.items():
        if role in wanted:
            freed = "active" not in wanted and able(column) and not reader.held_back(column)
            roles[column] = "active" if freed else "out"
    roles |= {column: role for role, columns in wanted.items() for column in columns}
    return {column: role for column, role in roles.items() if old.get(column, "out") != role}


def _shows_its_rows(state: State) -> bool:
    """One margin of a three-way table leaves out the variable that `supplementary_rows` names."""
    specification, part = state.specification, state.specification.part
    if not part or part.name != "margin":
        return True
    return bool(part.arguments[0] == grouping.cube_of(specification, state.analysis).names[0])


def rows_aside(state: State) -> Ints:
    """The positions in the table of the rows that the user made supplementary."""
    listed = state.specification.get("supplementary_rows") if _shows_its_rows(state) else ()
    return state.analysis.table.find_rows(listed)


def movable_rows(state: State, rows: Ints) -> Mask:
    """Rows of no weight, and those that a method adds, are supplementary for good."""
    sample = state.analysis.fit.sample
    chosen = np.isin(sample.positions[rows], [*rows_aside(state), *state.analysis.total_rows])
    return (sample.active[rows] | chosen) & _shows_its_rows(state)


def set_rows(state: State, rows: Ints, active: bool) -> Settings:
    """`rows` are positions in the cloud of rows."""
    if not (movable := movable_rows(state, rows)).any():
        raise DataError("ui.fixed_rows")
    table, aside = state.analysis.table, rows_aside(state)
    moved = state.analysis.fit.sample.positions[rows[movable]]
    settings, totals = state.settings, state.analysis.total_rows
    if active and np.isin(moved, totals).any():  # the other totals must now be named to stay aside
        settings, aside = settings.with_options(total_rows="active"), np.union1d(aside, totals)
    aside = np.setdiff1d(aside, moved) if active else np.union1d(aside, moved)
    return settings.with_options(supplementary_rows=table.name_rows(aside))


def set_passive(state: State, categories: list[tuple[Label, Label]], passive: bool) -> Settings:
    require(state.specification, "passive")
    others = [
        tuple(p) for p in as_list(state.specification.get("passive")) if tuple(p) not in categories
    ]
    return state.settings.with_options(passive=others + categories * passive)


def set_weights(state: State, option: str, column: Label) -> Settings:
    """Weigh the rows by a column, as "weights" or "counts". That column is then left out."""
    specification = state.specification.with_options(
        **{"weights": None, "counts": None, option: column}
    )
    changes = {} if column is None else {column: "out"}
    return replace(state.settings, specification=assign(specification, state, changes))
