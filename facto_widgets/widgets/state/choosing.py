"""Picking a method for a table, and switching to another."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from facto_widgets.analysis.grouping import Group
from facto_widgets.analysis.specification import Specification
from facto_widgets.tables.calls import Call
from facto_widgets.tables.cube import read_cube
from facto_widgets.tables.table import Label, Table
from facto_widgets.text import DataError, Message
from facto_widgets.widgets.state import roles
from facto_widgets.widgets.state.snapshot import Settings, Source, State

DOMINANT = 4
"""A kind that has this many times more columns than the other decides the method."""
CARRIED = ("supplementary_rows", "categorical", "passive", "weights", "counts", "missing", "n_axes")


def columns_of(table: Table, kind: str) -> list[Label]:
    return [column for column in table.columns if table.kind(column) == kind]


def could_be_counts(table: Table, columns: list[Label]) -> bool:
    if len(columns) < 2:
        return False
    values = np.nan_to_num(table.take(np.arange(min(len(table), 200))).numbers(columns[:200]))
    return bool(((values >= 0) & (values == np.round(values))).all())


def doubts(state: State) -> list[str]:
    """Counts and codes can pass for measurements, so their methods are offered, never chosen."""
    if state.specification.method != "pca":
        return []
    table, columns = state.analysis.table, state.analysis.fit.sample.active_columns["numeric"]
    # In a very short table any column holds few values: codes are also repeated.
    coded = all(
        table.looks_like_codes(column) and 2 * len(table.answers(column).levels) < len(table)
        for column in columns[:200]
    )
    return ["mca"] * coded + ["ca"] * could_be_counts(table, columns)


def _holds_distances(table: Table) -> bool:
    frame = table.frame
    if (
        frame.shape[0] != frame.shape[1]
        or frame.index.map(str).tolist() != frame.columns.map(str).tolist()
    ):
        return False
    values = table.numbers(table.columns) if columns_of(table, "numeric") == table.columns else None
    return values is not None and not np.diag(values).any() and np.allclose(values, values.T)


def _names_rows(table: Table) -> bool:
    """Whether the first column is text that differs in every row of a table with no labels."""
    first, index = table.columns[0], table.frame.index
    unlabelled = index.name is None and index.equals(pd.RangeIndex(len(index)))
    if (
        not unlabelled
        or len(table.columns) < 3
        or table.kind(first) not in ("categorical", "identifier")
    ):
        return False
    return len(table.answers(first).levels) == len(table) > 2


def suggest(source: Source) -> tuple[Settings, list[Message]]:
    """Settings that fit the table, and the reasons for them."""
    steps: tuple[Call, ...] = ()
    reasons = []
    if _names_rows(source.table(())):
        first = source.table(()).columns[0]
        steps, reasons = (Call("label_rows", (first,)),), [Message("news.label_rows", name=first)]
    table: Table = source.table(steps)
    numeric, categorical = columns_of(table, "numeric"), columns_of(table, "categorical")
    spoilt = columns_of(table, "spoilt")
    if not numeric + categorical:
        raise (
            table.why_not_numbers(spoilt[0])
            if spoilt
            else DataError("error.no_column_fits", kinds=table.describe_kinds())
        )
    reasons += [Message("news.spoilt", columns=spoilt)] * bool(spoilt)
    if table.frame.columns.nlevels > 1 and len(numeric + categorical) == len(table.columns):
        method = "mfa" if table.frame.columns.nlevels == 2 else "hmfa"
        return Settings(steps, Specification(method)), [Message("news.why_mfa"), *reasons]
    if _holds_distances(table):
        return Settings(steps, Specification("pcoa")), [Message("news.why_pcoa"), *reasons]
    method = "famd"
    if len(numeric) >= DOMINANT * len(categorical):
        method = "pca"
    elif len(categorical) >= DOMINANT * len(numeric):
        method = "mca"
    specification = Specification(method)
    if method == "mca" and any(map(table.looks_like_codes, numeric)):
        specification = specification.with_options(categorical=[])
    reader = roles.reader_of(specification, table)
    wanted = {
        c: "active" if roles.can_be_active(specification, reader, c) else "supplementary"
        for c in numeric + categorical
    }
    pure = method != "famd" and not (numeric and categorical)
    why = Message(
        f"news.why_{method}{'_only' if pure else ''}",
        numeric=len(numeric),
        categorical=len(categorical),
    )
    return Settings(steps, roles.written(specification, table, wanted)), [why, *reasons]


def uncrossed(state: State) -> tuple[Call, ...]:
    """The steps, up to any crossing: only CA reads a crossed table."""
    steps = state.settings.steps
    names = [step.name for step in steps]
    return steps[: names.index("cross")] if "cross" in names else steps


def offered_methods(state: State) -> list[str]:
    current = state.specification.method
    if not isinstance(state.source.data, Table) or current == "pcoa":
        return [current]
    table = state.source.table(uncrossed(state))
    three = ["three_way"] * (len(columns_of(table, "categorical")) > 2 or current == "three_way")
    return ["pca", "ca", "mca", "famd", "hmfa" if current == "hmfa" else "mfa", *three]


def _count_column(table: Table) -> Label:
    """The one numeric column of a table in long form, if that is what it is."""
    numeric = columns_of(table, "numeric")
    long_form = len(numeric) == 1 and len(table.columns) <= 4
    return numeric[0] if long_form and could_be_counts(table, numeric * 2) else None


def cross(state: State, rows: list[Label], columns: list[Label], counts: Label) -> Settings:
    sides = [side[0] if len(side) == 1 else side for side in (rows, columns)]
    step = Call("cross", tuple(sides), {} if counts is None else {"counts": counts})
    return replace(
        state.settings, steps=(*uncrossed(state), step), specification=Specification("ca")
    )


def switch(state: State, method: str) -> Settings:
    steps, old = uncrossed(state), state.specification
    if method == old.method:
        return state.settings
    table: Table = state.source.table(steps)
    categorical = columns_of(table, "categorical")
    if method == "three_way":
        sides = dict(zip(("rows", "columns", "layers"), categorical, strict=False))
        specification = Specification(method, part=Call("summed")).with_options(
            **sides, counts=_count_column(table)
        )
        return replace(state.settings, steps=steps, specification=specification)
    if method == "ca" and len(columns_of(table, "numeric")) < 2 <= len(categorical):
        weights = next(
            (w for w in map(old.get, ("counts", "weights")) if w in table), _count_column(table)
        )
        return cross(state, categorical[:1], categorical[1:2], weights)
    same_table = table is state.analysis.table
    specification = Specification("famd" if method in ("mfa", "hmfa") else method)
    carried: dict[str, Any] = {
        n: old.options[n]
        for n in CARRIED
        if same_table and n in old.options and specification.accepts(n)
    }
    if not carried.get("categorical"):
        carried.pop("categorical", None)
    specification = specification.with_options(**carried)
    wanted = _carried_roles(state, specification, table)
    if method not in ("mfa", "hmfa"):
        return replace(
            state.settings, steps=steps, specification=roles.written(specification, table, wanted)
        )
    if same_table:  # one group that holds the analysis as it is, for the user to split
        wanted, coded = state.analysis.roles, roles.reader_of(old, table).categorical
        specification = specification.with_options(categorical=[c for c in wanted if c in coded])
    active = [column for column, role in wanted.items() if role == "active"]
    group = Group(active, old.get("scale") is not False, same_table and old.method == "ca")
    first = state.look.say("ui.group_number", number=1)
    specification = replace(specification, method="mfa").with_options(
        groups={first: active if group == Group(active) else group},
        supplementary=[column for column, role in wanted.items() if role == "supplementary"],
    )
    return replace(state.settings, steps=steps, specification=specification, tab="groups")


def _carried_roles(state: State, specification: Specification, table: Table) -> dict[Label, str]:
    """Columns keep the roles that the user gave; those that their kind held back are freed."""
    reader = roles.reader_of(specification, table)
    if table is state.analysis.table:
        old = roles.reader_of(state.specification, table)
        used = state.analysis.roles
        chosen = {
            c
            for c, role in used.items()
            if role != "active" and roles.can_be_active(state.specification, old, c)
        }
    else:
        used, chosen = (
            dict.fromkeys((c for c in table.columns if reader.kind(c) in roles.EITHER), ""),
            set(),
        )
    able = [column for column in used if roles.can_be_active(specification, reader, column)]
    if not able:
        raise DataError("error.no_column_fits", kinds=table.describe_kinds())
    active = set(able) - chosen or set(able)
    return {column: "active" if column in active else "supplementary" for column in used}


def choose_part(state: State, part: Call | None) -> Settings:
    """Open a group's separate analysis, or one of a three-way table's analyses."""
    return replace(state.settings, specification=replace(state.specification, part=part))


def give_side(state: State, side: str, variable: Label, names: list[Label]) -> Settings:
    """Make a variable the rows, columns or layers; the one that was there takes its old place."""
    sides = dict(zip(("rows", "columns", "layers"), names, strict=True))
    sides = {name: sides[side] if held == variable else held for name, held in sides.items()} | {
        side: variable
    }
    part = state.specification.part
    part = part if part and not part.arguments else Call("summed")
    if (
        not isinstance(state.source.data, Table)
        and state.specification.options.keys() & sides.keys()
    ):
        # Names given to a mapping's sides only rename them, so go back to the sides' own names.
        own = read_cube(state.source.data, None, None, None, None).names
        renamed = [n for n in names if n not in own]
        spare = dict(zip(renamed, (n for n in own if n not in names), strict=True))
        sides = {name: spare.get(held, held) for name, held in sides.items()}
    reset = {"active_layers": None, "supplementary_layers": (), "supplementary_rows": ()}
    return choose_part(state, part).with_options(**sides, **reset)
