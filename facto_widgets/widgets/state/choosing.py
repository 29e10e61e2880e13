"""Picking a method for a table, and switching to another."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from facto_widgets.analysis.grouping import Group
from facto_widgets.analysis.methods.distances import read_distances
from facto_widgets.analysis.roles import Reader, no_column_fits, weight_columns
from facto_widgets.analysis.specification import Specification
from facto_widgets.tables.calls import Call
from facto_widgets.tables.cube import read_cube
from facto_widgets.tables.indicators import joining
from facto_widgets.tables.keys import coded_columns, named_weights
from facto_widgets.tables.table import Label, Table, remembered
from facto_widgets.text import DataError, Message
from facto_widgets.widgets.state import crossing, roles
from facto_widgets.widgets.state.snapshot import Settings, Source, State

DOMINANT = 4
"""A kind that has this many times more columns than the other decides the method."""
LONGEST_NAME = 80
CARRIED = ("categorical", "passive", "missing", "total_rows", "n_axes")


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
    return ["mca"] * coded + ["ca"] * (
        len(columns) > 1 and crossing.could_be_counts(table, columns)
    )


def unused_weights(state: State) -> list[Label]:
    """Weights are offered too. Among the active columns of a PCA, a weight is a measure."""
    specification, analysis = state.specification, state.analysis
    weighted = crossing.row_options(state).keys() & crossing.AMOUNTS
    if weighted or not (specification.accepts("weights") and analysis.roles):
        return []
    measures = roles.listed_columns(state, "active") if specification.method == "pca" else []
    return [column for column in named_weights(analysis.table) if column not in measures][:2]


@remembered
def _holds_distances(table: Table) -> bool:
    try:
        read_distances(table, False, "", [])
    except DataError:
        return False
    return True


def _names_column(table: Table, named: Collection[Label]) -> Label:
    """In a table with no labels, the first short text that differs in every row."""
    index = table.frame.index
    unlabelled = index.name is None and index.equals(pd.RangeIndex(len(index)))
    if not unlabelled or len(table.columns) < 3 or len(table) < 3:
        return None
    for column in table.columns_of("categorical", "identifier"):
        names = table.answers(column).levels
        if (
            len(names) == len(table)
            and (table.kind(column) == "identifier" or table.position(column) == 0)
            and column not in named
            and all(len(str(name)) <= LONGEST_NAME for name in names[:1000])
        ):
            return column
    return None


def _varies(table: Table, column: Label) -> bool:
    if table.kind(column) != "numeric":
        return len(table.answers(column).levels) > 1
    values = table.raw_numbers(column)
    return bool(np.fmin.reduce(values) < np.fmax.reduce(values))


def _method_for(table: Table, variables: list[Label]) -> tuple[str, Message]:
    if len({table.kind(column) for column in variables}) > 1:
        variables = [column for column in variables if _varies(table, column)]
    numeric = [column for column in variables if table.kind(column) == "numeric"]
    texts = len(variables) - len(numeric)
    # Beside mostly worded answers, a few whole numbers are answers too, as `fw.mca` reads them.
    codes = len(set(numeric) & set(coded_columns(table))) if texts else 0
    codes = codes if codes <= texts else 0
    if len(numeric) >= DOMINANT * texts:
        method, counts = "pca", (len(numeric), texts)
    elif texts + codes >= DOMINANT * (len(numeric) - codes):
        method, counts = "mca", (len(numeric) - codes, texts + codes)
    else:
        method, counts = "famd", (len(numeric), texts)
    key = f"news.why_{method}" if all(counts) else f"news.why_{method}_only"
    return method, Message(key, numeric=counts[0], categorical=counts[1])


def suggest(source: Source, named: Collection[Label] = ()) -> tuple[Settings, list[Message]]:
    """Settings that fit the table, and the reasons for them. `named` columns remain columns."""
    steps: tuple[Call, ...] = ()
    reasons = []
    if (names := _names_column(source.table(()), named)) is not None:
        steps, reasons = (Call("label_rows", (names,)),), [Message("news.label_rows", name=names)]
    if join := joining(source.table(steps), named):
        joined = source.table((*steps, *join))
        if _method_for(joined, joined.columns)[0] != "pca":
            steps = (*steps, *join)
            reasons.append(Message("note.joined", columns=list(join[0].arguments[0])))
    table: Table = source.table(steps)
    reader = Reader.of(table, None)
    variables = [column for column in table.columns if not reader.held_back(column)]
    spoilt = table.columns_of("spoilt")
    if not variables:
        raise table.why_not_numbers(spoilt[0]) if spoilt else no_column_fits(reader)
    if table.frame.columns.nlevels > 1 and not spoilt:
        method = "mfa" if table.frame.columns.nlevels == 2 else "hmfa"
        return Settings(steps, Specification(method)), [Message("news.why_mfa"), *reasons]
    if _holds_distances(table):
        return Settings(steps, Specification("pcoa")), [Message("news.why_pcoa"), *reasons]
    if (counts := crossing.long_counts(table, True)) is not None and counts not in named:
        counted = Message("news.counts", amount=Message("word.quoted", text=counts))
        settings = Settings(steps, Specification("mca", {"counts": counts}))
        return settings, [Message("news.why_mca_only"), *reasons, counted]
    method, why = _method_for(table, variables)
    specification = Specification(method)
    specification = roles.written(specification, table, roles.usual_roles(specification, table))
    return Settings(steps, specification), [why, *reasons]


def offered_methods(state: State) -> list[str]:
    current = state.specification.method
    if not isinstance(state.source.data, Table):
        return [current]
    methods = ["pca", "ca", "mca", "famd", "hmfa" if current == "hmfa" else "mfa"]
    if current == "three_way" or len(crossing.variables(state)) > 2:
        methods.append("three_way")
    if current == "pcoa" or _holds_distances(state.source.table(crossing.uncrossed(state))):
        methods.append("pcoa")
    return methods


def switch(state: State, method: str) -> Settings:
    steps, old = crossing.uncrossed(state), state.specification
    if method == old.method:
        return state.settings
    if method == "pcoa":
        return replace(state.settings, steps=steps, specification=Specification(method))
    if method == "three_way":
        return crossing.cross_three(state)
    if method == "ca" and crossing.holds_individuals(state):
        first, second, *_ = crossing.variables(state)
        return crossing.cross(state, [first], [second], crossing.amounts(state))
    if method in ("mca", "famd"):
        steps += joining(state.source.table(steps))
    elif method in ("pca", "ca") and steps and steps[-1].name == "join_indicators":
        steps = steps[:-1]
    table: Table = state.source.table(steps)
    same_table = table is state.analysis.table and bool(state.analysis.roles)
    carried = {name: old.options[name] for name in CARRIED if same_table and name in old.options}
    if not carried.get("categorical"):
        carried.pop("categorical", None)
    specification = Specification("famd" if method in ("mfa", "hmfa") else method)
    specification = specification.with_options(**carried, **crossing.row_options(state))
    wanted = _carried_roles(state if same_table else None, specification, table)
    if method not in ("mfa", "hmfa"):
        return replace(
            state.settings, steps=steps, specification=roles.written(specification, table, wanted)
        )
    if same_table:  # one group that holds the analysis as it is, for the user to split
        wanted, reader = state.analysis.roles, roles.reader_of(old, table)
        coded = [c for c in wanted if c in reader.declared or c in reader.guessed]
        specification = specification.with_options(categorical=coded or None)
    active = [column for column, role in wanted.items() if role == "active"]
    group = Group(active, old.get("scale") is not False, same_table and old.method == "ca")
    first = state.look.say("ui.group_number", number=1)
    specification = replace(specification, method="mfa").with_options(
        groups={first: active if group == Group(active) else group},
        supplementary=[column for column, role in wanted.items() if role == "supplementary"],
    )
    return replace(state.settings, steps=steps, specification=specification, tab="groups")


def _carried_roles(
    before: State | None, specification: Specification, table: Table
) -> dict[Label, str]:
    """Columns keep the roles that the user gave; the others take the new method's usual ones."""
    reader, usual = roles.reader_of(specification, table), roles.usual_roles(specification, table)
    able = {c for c in table.columns if roles.can_be_active(specification, reader, c)}
    wanted = dict(usual)
    if before:
        had = dict.fromkeys(table.columns, "out") | before.analysis.roles
        was_usual = roles.usual_roles(before.specification, table)
        weights = weight_columns(table, *map(before.specification.get, crossing.AMOUNTS))
        for column, role in had.items():
            if role != was_usual[column] or column in weights:
                wanted[column] = (
                    "supplementary" if role == "active" and column not in able else role
                )
    if "active" not in wanted.values():
        wanted |= {c: "active" for c in usual if usual[c] == "active" and wanted[c] != "out"}
    if "active" not in wanted.values():
        raise no_column_fits(reader)
    return wanted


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
    reset |= {"active_columns": None}
    return choose_part(state, part).with_options(**sides, **reset)
