"""Edits that add a recoding step, and carry the analysis's keywords over to the new table."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from facto_widgets.analysis.sample import read_missing
from facto_widgets.engine.arrays import Ints
from facto_widgets.tables.calls import Call
from facto_widgets.tables.crossing import codes_with_gaps, read_weights
from facto_widgets.tables.table import Label, Table, as_list
from facto_widgets.tables.totals import find_total_rows
from facto_widgets.text import MISSING, DataError
from facto_widgets.widgets.state import grouping, roles
from facto_widgets.widgets.state.snapshot import Settings, State

NAMING = ("cut", "merge_categories", "merge_rows", "merge_columns")
"""The steps that make up names, and so need the language."""


def can_recode(state: State) -> bool:
    return state.specification.accepts("categorical")


def recode(state: State, step: Call, newcomers: str = "supplementary") -> Settings:
    """`newcomers` is the role of any column that the step creates. The others keep theirs."""
    roles.require(state.specification, "categorical")
    if step.name in NAMING and (language := state.look.language) != "en":
        step = replace(step, keywords={**step.keywords, "language": language})
    steps, before = (*state.settings.steps, step), state.analysis.table
    table: Table = state.source.table(steps)
    specification = state.specification.with_options(
        **_column_options(state, table, step),
        **_row_options(state, table, _origins(before, step)),
        passive=_passive(state, table, step),
    )
    wanted = {c: role for c, role in state.analysis.roles.items() if c in table}
    new = [column for column in table.columns if column not in before]
    # A column that was left out only because it could not be read is what the user is repairing.
    repaired = [c for c in before.columns_of("spoilt") if c in table and table.kind(c) != "spoilt"]
    if step.name in ("as_numbers", "as_categories"):
        new, newcomers = [column for column in repaired if column not in wanted], "active"
    if specification.accepts("groups"):
        leaves = grouping.Leaves.of(state.specification, state.analysis)
        leaves.without(
            [column for column in before.columns if column not in table], list(leaves.groups)
        )
        projected = [c for c in as_list(specification.get("supplementary")) if c in table]
        specification = leaves.written(specification).with_options(
            supplementary=list(dict.fromkeys([*projected, *_ungrouped(wanted, leaves), *new]))
        )
    else:
        reader = roles.reader_of(specification, table)
        wanted |= dict.fromkeys(new, newcomers)
        held_back = [
            c
            for c, role in wanted.items()
            if role == "active" and not roles.can_be_active(specification, reader, c)
        ]
        specification = roles.written(
            specification, table, wanted | dict.fromkeys(held_back, "supplementary")
        )
    return replace(state.settings, steps=steps, specification=specification)


def _ungrouped(wanted: dict[Label, str], leaves: grouping.Leaves) -> list[Label]:
    """The columns that are projected without being in a group, such as totals."""
    grouped = {column for group in leaves.groups.values() for column in group.columns}
    return [column for column in wanted if column not in grouped]


def _column_options(state: State, table: Table, step: Call) -> dict[str, Any]:
    """Keywords that read each column as before, though it may look different with other rows."""
    specification, before = state.specification, state.analysis.table
    changed = step.arguments[:1] if step.name in ("as_numbers", "cut") else ()
    old = roles.reader_of(specification, before)
    kept = dict.fromkeys(c for c in table.columns if c in before and c not in changed)
    options: dict[str, Any] = {}
    if (listed := specification.get("categorical")) is not None:
        options["categorical"] = [c for c in before.find_columns(listed) if c in kept]
    new = roles.reader_of(specification.with_options(**options), table)
    read_otherwise = {c for c in kept if old.kind(c) != new.kind(c)}
    if step.name == "as_categories":
        read_otherwise.discard(step.arguments[0])
    # MCA would go on reading a few whole numbers as categories, so it too needs the list.
    if read_otherwise or any(column in new.guessed for column in changed):
        named = {*old.declared, *old.guessed, *read_otherwise}
        options["categorical"] = [c for c in kept if c in named and old.kind(c) == "categorical"]
    if specification.accepts("measurements"):
        named = set(before.find_columns(specification.get("measurements")))
        options["measurements"] = [
            column
            for column in _not_counts(state)
            if column in kept and (column in named or not new.held_back(column))
            if new.kind(column) == "numeric"
        ]
    if (weights := specification.get("variable_weights")) is not None:
        options["variable_weights"] = {c: weight for c, weight in weights.items() if c in table}
    return options


def _not_counts(state: State) -> list[Label]:
    """The numeric columns that CA reads as measurements or as categories, or holds back."""
    specification, table = state.specification, state.analysis.table
    reader, active = roles.reader_of(specification, table), roles.listed_columns(state, "active")
    named = {*table.find_columns(specification.get("measurements")), *reader.declared}
    held = {c for c in table.columns if reader.held_back(c) not in (None, "totals")} - set(active)
    return sorted((named | held) & set(table.columns_of("numeric")), key=table.position)


def _origins(before: Table, step: Call) -> Ints:
    """Where each row of the new table was in the old one."""
    rows = np.arange(len(before))
    if step.name == "merge_rows":
        return np.delete(rows, before.find_rows(step.arguments[0])[1:])
    return before.find_rows(step.arguments[0]) if step.name == "keep_rows" else rows


def _row_options(state: State, table: Table, origins: Ints) -> dict[str, Any]:
    """Keywords that give each row the role and the weight that it had."""
    specification, analysis, before = state.specification, state.analysis, state.analysis.table
    options: dict[str, Any] = {}
    aside = before.find_rows(specification.get("supplementary_rows"))
    aside, totals = (np.flatnonzero(np.isin(origins, x)) for x in (aside, analysis.total_rows))
    if specification.get("total_rows") == "supplementary":
        # A total no longer adds up once its parts have gone, and another row may come to.
        numeric = set(table.columns_of("numeric"))
        active = [c for c in roles.listed_columns(state, "active") if c in numeric]
        found = find_total_rows(table, active)
        if len(table) < len(before) and len(np.setdiff1d(found, np.union1d(aside, totals))):
            options["total_rows"] = "active"
        if options or not np.isin(totals, found).all():
            aside = np.union1d(aside, totals)
    options["supplementary_rows"] = table.name_rows(aside)
    for name in ("weights", "counts"):
        given = specification.get(name)
        if isinstance(given, pd.Series) and not table.frame.index.equals(before.frame.index):
            values = read_weights(before, given)[origins]
            options[name] = pd.Series(values, table.frame.index, name=given.name)
    return options


def gaps_are_passive(state: State) -> bool:
    return read_missing(state.specification.get("missing"))["categorical"] == "passive"


def passive_levels(state: State, column: Label) -> list[Label]:
    """With the gaps, if that is how those of the active columns are treated."""
    pairs, active = state.specification.get("passive"), state.analysis.roles.get(column) == "active"
    levels = [level for name, level in as_list(pairs) if name == column]
    return [*levels, MISSING] if active and gaps_are_passive(state) else levels


def _passive(state: State, table: Table, step: Call) -> list[tuple[Label, Label]]:
    """The passive categories that remain, and the one that a merge makes of passive ones."""
    pairs = [tuple(pair) for pair in as_list(state.specification.get("passive"))]
    if step.name == "merge_categories":
        column, merged = step.arguments
        passive = passive_levels(state, column)
        if _all_aside("recode.mixed_passive", merged, [level in passive for level in merged]):
            codes, levels = codes_with_gaps(state.analysis.table, column)
            pairs.append((column, table[column].iloc[np.argmax(codes == levels.index(merged[0]))]))
    return [
        (variable, level)
        for variable, level in dict.fromkeys(pairs)
        if variable in table and level in codes_with_gaps(table, variable)[1]
    ]


def _all_aside(refusal: str, labels: list[Label], aside: list[bool]) -> bool:
    """What is merged must have one role, which the result takes."""
    if any(aside) and not all(aside):
        raise DataError(
            refusal,
            aside=[label for label, out in zip(labels, aside, strict=True) if out],
            active=[label for label, out in zip(labels, aside, strict=True) if not out],
        )
    return any(aside)


def selected_rows(state: State) -> list[Label]:
    analysis = state.analysis
    return analysis.table.name_rows(analysis.fit.sample.positions[state.look.selection])


def keep_selection(state: State, name: str) -> Settings:
    say = state.look.say
    step = Call(
        "mark_rows", (name, selected_rows(state)), {"categories": (name, say("ui.other_rows"))}
    )
    return recode(state, step).with_look(color_by=state.analysis.table.padded(name))


def isolate_selection(state: State) -> Settings:
    settings = recode(state, Call("keep_rows", (selected_rows(state),)))
    return settings.with_look(selection=np.empty(0, np.intp), focus=())


def keep_classes(state: State, name: str) -> Settings:
    cut, clustering = state.settings.cut, state.clustering
    if not cut or not clustering:
        return state.settings
    names = {code + 1: state.look.class_name(code) for code in range(clustering.n_clusters)}
    return recode(
        state,
        Call("add_classes", (name, cut.call(on=state.specification.call())), {"names": names}),
    )


def merge_lines(state: State, name: str | None) -> Settings:
    """Add up the selected columns of counts or, if there are none, the selected rows."""
    columns = [label for cloud, label in state.look.focus if cloud == "columns"]
    keywords: dict[str, Any] = {"name": name} if name else {}
    analysis, refusal = state.analysis, "recode.mixed_roles"
    if columns:
        aside = _all_aside(refusal, columns, [analysis.roles[c] != "active" for c in columns])
        step = Call("merge_columns", (columns,), keywords)
        return recode(state, step, "supplementary" if aside else "active")
    rows = selected_rows(state)
    _all_aside(refusal, rows, (~analysis.fit.sample.active[state.look.selection]).tolist())
    if others := _not_counts(state):
        keywords["measurements"] = others
    return recode(state, Call("merge_rows", (rows,), keywords))
