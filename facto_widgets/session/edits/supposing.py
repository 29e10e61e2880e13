"""Edits that ask "what if?": another value in a cell, or a new individual."""

from dataclasses import replace
from typing import Any

import numpy as np

from facto_widgets.session.edits import crossing, deriving, recoding, roles
from facto_widgets.session.state import Settings, State
from facto_widgets.tables.calls import Call
from facto_widgets.tables.labels import Label, as_list
from facto_widgets.tables.suppositions import suppositions
from facto_widgets.text import DataError


def repeats(state: State, row: Label, column: Label) -> bool:
    """Whether the last step set this very cell, as while a slider moves."""
    steps = state.recipe.steps[-1:]
    return any(x.name == "set_value" and x.arguments[:2] == (row, column) for x in steps)


def set_value(state: State, row: Label, column: Label, value: Any) -> Settings:
    step = Call("set_value", (row, column, value))
    settings = recoding.recode(state, step)
    if repeats(state, row, column):
        return settings.with_recipe(steps=(*state.recipe.steps[:-1], step))
    return settings


def add_row(state: State, name: Label, values: dict[Label, Any]) -> Settings:
    """It is supplementary."""
    table, recipe = state.analysis.table, state.recipe
    amounts = {given: 1 for x in crossing.AMOUNTS if (given := recipe.get(x)) in table}
    settings = recoding.recode(state, Call("add_row", (name, {**amounts, **values})))
    aside = [x for x in as_list(settings.recipe.get("supplementary_rows")) if x != name]
    derivations = (_with_row(x, name) for x in recipe.derivations)
    return settings.with_options(supplementary_rows=[*aside, name]).with_recipe(
        derivations=tuple(derivations)
    )


def _with_row(call: Call, name: Label) -> Call:
    match call:
        case Call(name="subcloud", arguments=(list(rows),)) if not isinstance(rows[0], bool):
            return replace(call, arguments=([*rows, name],))
    return call


def add_typical_row(state: State) -> Settings:
    """With the median or the commonest answer of each active variable, and a free name."""
    analysis, values = state.analysis, dict[Label, Any]()
    table = analysis.table
    active = roles.listed_columns(state, "active")
    if (counts := table.sparse(active)) is not None:  # most of its medians are 0
        row = int(np.argsort(counts.sum(axis=1), kind="stable")[len(table) // 2])
        line = table.some_numbers(active, [row])[0].tolist()
        values, active = {x: cell for x, cell in zip(active, line, strict=True) if cell}, []
    named = (x for call in state.recipe.derivations for x in deriving.variables_named(call))
    for column in [*active, *(x for x in named if x in table)]:
        # Among the rows in sight, so that it belongs to their subcloud.
        if not len(cells := table[column].iloc[analysis.sample.positions].dropna()):
            continue
        is_number = table.kind(column) == "numeric" and not table.holds_times(column)
        typical = cells.sort_values().iloc[[len(cells) // 2]] if is_number else cells.mode()
        values[column] = typical.tolist()[0]
    names = (state.look.say("suppose.new_name", number=k) for k in range(1, len(table) + 2))
    taken = table.index.to_flat_index()
    return add_row(state, next(name for name in names if name not in taken), values)


def select_last_row(state: State) -> Settings:
    if state.analysis.sample.positions[-1] != len(state.analysis.table) - 1:
        raise DataError("suppose.outside")
    return state.settings.with_look(selection=np.array([len(state.analysis.rows) - 1]), focus=())


def forget(state: State) -> Settings:
    """Back to the real table."""
    steps = state.recipe.steps
    supposed = suppositions(steps)
    added = [step.arguments[0] for step in supposed if step.name == "add_row"]
    aside = [x for x in as_list(state.recipe.get("supplementary_rows")) if x not in added]

    def kept(rows: Any) -> Any:
        return [row for row in rows if row not in added] if isinstance(rows, list) else rows

    def real(call: Call) -> Call:
        """Kept classes hold the call of their analysis, which may name the added rows."""
        keywords = dict(call.keywords)
        if "supplementary_rows" in keywords:
            keywords["supplementary_rows"] = kept(keywords["supplementary_rows"])
        read = kept if call.takes_rows else lambda value: value
        arguments = tuple(real(x) if isinstance(x, Call) else read(x) for x in call.arguments)
        return replace(call, on=call.on and real(call.on), arguments=arguments, keywords=keywords)

    recipe = replace(
        state.recipe,
        steps=tuple(real(step) for step in steps if step not in supposed),
        derivations=tuple(map(real, state.recipe.derivations)),
    )
    return replace(state.settings, recipe=recipe.with_options(supplementary_rows=aside))
