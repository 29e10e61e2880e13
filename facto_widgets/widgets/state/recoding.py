"""Edits that add a recoding step, and carry the analysis's keywords over to the new table."""

from dataclasses import replace
from typing import Any

import numpy as np

from facto_widgets.analysis.specification import Specification
from facto_widgets.tables.calls import Call
from facto_widgets.tables.crossing import codes_with_gaps
from facto_widgets.tables.table import Label, Table, as_list
from facto_widgets.widgets.state import grouping, roles
from facto_widgets.widgets.state.snapshot import Settings, State


def can_recode(state: State) -> bool:
    return state.specification.accepts("categorical")


def recode(state: State, step: Call, newcomers: str = "supplementary") -> Settings:
    """`newcomers` is the role of any column that the step creates."""
    roles.require(state.specification, "categorical")
    steps, before = (*state.settings.steps, step), state.analysis.table
    table: Table = state.source.table(steps)
    specification = _pruned(state.specification, before, table, step)
    wanted = {c: role for c, role in state.analysis.roles.items() if c in table}
    new = [column for column in table.columns if column not in before]
    if step.name in ("as_numbers", "as_categories") and step.arguments[0] not in wanted:
        new, newcomers = [step.arguments[0]], "active"
    if specification.accepts("groups"):
        leaves = grouping.Leaves.of(state.specification, state.analysis)
        leaves.without(
            [column for column in before.columns if column not in table], list(leaves.groups)
        )
        projected = [c for c in as_list(specification.get("supplementary")) if c in table]
        specification = leaves.written(specification).with_options(supplementary=projected + new)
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


def _pruned(specification: Specification, before: Table, table: Table, step: Call) -> Specification:
    """Without the rows, columns and categories that the step removed or changed."""
    changes: dict[str, Any] = {}
    changed = step.arguments[:1] if step.name in ("as_numbers", "cut") else ()
    for option in ("categorical", "measurements"):
        if (listed := specification.get(option)) is not None:
            changes[option] = [c for c in as_list(listed) if c in table and c not in changed]
    if specification.method == "mca" and step.name == "as_numbers":
        # MCA would otherwise go on reading a few whole numbers as categories.
        reader = roles.reader_of(specification, before)
        codes = {*reader.declared, *reader.guessed}
        changes["categorical"] = [c for c in table.columns if c in codes and c not in changed]
    if (weights := specification.get("variable_weights")) is not None:
        changes["variable_weights"] = {c: weight for c, weight in weights.items() if c in table}
    changes["passive"] = [
        (variable, level)
        for variable, level in as_list(specification.get("passive"))
        if variable in table and level in codes_with_gaps(table, variable)[1]
    ]
    aside = before.find_rows(specification.get("supplementary_rows"))
    if step.name == "keep_rows":
        kept = before.find_rows(step.arguments[0])
        changes["supplementary_rows"] = table.name_rows(np.flatnonzero(np.isin(kept, aside)))
    elif len(table) == len(before):
        changes["supplementary_rows"] = table.name_rows(aside)
    else:
        labels = before.name_rows(aside)
        changes["supplementary_rows"] = [
            row for row in labels if getattr(row, "label", row) in table.frame.index
        ]
    return specification.with_options(**changes)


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
    keywords = {"name": name} if name else {}
    if columns:
        active = any(state.analysis.roles.get(column) == "active" for column in columns)
        return recode(
            state,
            Call("merge_columns", (columns,), keywords),
            "active" if active else "supplementary",
        )
    return recode(state, Call("merge_rows", (selected_rows(state),), keywords))
