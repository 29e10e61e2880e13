"""Edits that add a recoding step, and carry the analysis's keywords over to the new table."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from facto_widgets.analysis.derived.subcloud import categories_of
from facto_widgets.analysis.groups.outline import ROLES
from facto_widgets.analysis.recipe import Recipe
from facto_widgets.analysis.treatments import read_missing
from facto_widgets.engine.arrays import Ints
from facto_widgets.interpret.matching import origins
from facto_widgets.session.edits import crossing, groups, roles
from facto_widgets.session.remembering import existing_categories
from facto_widgets.session.state import Settings, State
from facto_widgets.tables.calls import Call
from facto_widgets.tables.crossing import codes_with_gaps, read_weights
from facto_widgets.tables.labels import Label, as_list
from facto_widgets.tables.suppositions import SUPPOSITIONS
from facto_widgets.tables.table import Table
from facto_widgets.tables.totals import find_total_rows
from facto_widgets.text import MISSING, DataError

NAMING = ("cut", "merge_categories", "merge_rows", "merge_columns")
"""The steps that make up names, and so need the language."""
STEPS = (
    *NAMING,
    *("as_categories", "as_numbers", "order_categories", "spread_categories"),
    *("keep_rows", "drop_rows", "label_rows", "mark_rows"),
    *("add_classes", "cross", "cross_factors", "join_indicators"),
    *SUPPOSITIONS,
)
"""Every function that a recipe can recode with."""


def can_recode(state: State) -> bool:
    return state.recipe.accepts("categorical")


def recode(state: State, step: Call, newcomers: str = "supplementary") -> Settings:
    """`newcomers` is the role of any column that the step creates. The others keep theirs."""
    state.recipe.require("categorical")
    if step.name in NAMING and (language := state.look.language) != "en":
        step = replace(step, keywords={"language": language, **step.keywords})
    recipe, before = replace(state.recipe, steps=(*state.recipe.steps, step)), state.analysis.table
    table: Table = recipe.table
    for column in (given for name in crossing.AMOUNTS if (given := recipe.get(name)) in before):
        if column not in table or table.kind(column) != "numeric":
            raise DataError("recode.holds_the_weights", column=column)
    _check_subclouds(recipe, before)
    options = _column_options(state, recipe, step) | _row_options(
        state, table, origins(before, step)
    )
    if recipe.accepts("passive"):
        options["passive"] = _passive(state, table, step)
    settings = replace(state.settings, recipe=recipe.with_options(**options))
    wanted = {c: role for c, role in state.analysis.roles.items() if c in table}
    new = [column for column in table.columns if column not in before]
    if step.name in ("as_numbers", "as_categories"):
        # A column left out only because it could not be read is what the user is repairing.
        repaired = (c for c in before.columns_of("mixed") if table.kind(c) != "mixed")
        new, newcomers = [column for column in repaired if column not in wanted], "active"
    if recipe.accepts("groups"):
        return replace(settings, recipe=_regrouped(settings.recipe, state, [*wanted], new))
    return _with_roles(settings, state, wanted | dict.fromkeys(new, newcomers))


def _check_subclouds(recipe: Recipe, before: Table) -> None:
    """The categories that the analysis is inside must outlast the step."""
    chosen = (x.arguments[0] for x in recipe.derivations if x.name == "subcloud" and x.arguments)
    pairs = [pair for rows in chosen if isinstance(rows, dict) for pair in categories_of(rows)]
    kept = existing_categories(recipe.table, pairs)
    if lost := [pair for pair in existing_categories(before, pairs) if pair not in kept]:
        raise DataError("recode.inside_category", categories=lost)


def _regrouped(recipe: Recipe, state: State, used: list[Label], new: list[Label]) -> Recipe:
    """Groups lose the columns that have gone. Those in none, such as totals, are projected."""
    table, before = recipe.table, state.analysis.table
    outline = state.analysis.outline.without_columns({c for c in before.columns if c not in table})
    projected = [c for c in before.find_columns(recipe.get("supplementary")) if c in table]
    grouped = outline.columns(*ROLES)
    projected += [*(column for column in used if column not in grouped), *new]
    return groups.written(recipe, outline).with_options(
        supplementary=list(dict.fromkeys(projected))
    )


def _with_roles(settings: Settings, state: State, wanted: dict[Label, str]) -> Settings:
    """An active column of a kind that the method cannot take is supplementary, until it can."""
    remembered, reader, could = (
        settings.remembered,
        settings.recipe.reader(),
        roles.activable(state),
    )
    waiting = [c for c, role in wanted.items() if role == "active" and not reader.can_be_active(c)]
    back = [
        column
        for column, role in remembered.roles.items()
        if (role, wanted.get(column)) == ("active", "supplementary")
        and reader.can_be_active(column)
        and not could(column)
    ]
    wanted = wanted | dict.fromkeys(waiting, "supplementary") | dict.fromkeys(back, "active")
    remembered = replace(remembered, roles={**remembered.roles, **dict.fromkeys(waiting, "active")})
    return replace(settings, recipe=roles.written(settings.recipe, wanted), remembered=remembered)


def _column_options(state: State, recipe: Recipe, step: Call) -> dict[str, Any]:
    """Keywords that read each column as before, though it may look different with other rows."""
    table, before = recipe.table, state.analysis.table
    changed = step.arguments[:1] if step.name in ("as_numbers", "cut") else ()
    old = state.recipe.reader()
    kept = dict.fromkeys(c for c in table.columns if c in before and c not in changed)
    options: dict[str, Any] = {}
    if (listed := recipe.get("categorical")) is not None:
        options["categorical"] = [c for c in before.find_columns(listed) if c in kept]
    new = recipe.with_options(**options).reader()
    read_otherwise = {c for c in kept if old.kind(c) != new.kind(c)}
    if step.name == "as_categories":
        read_otherwise.discard(step.arguments[0])
    # MCA would go on reading a few whole numbers as categories, so it too needs the list.
    if read_otherwise or any(column in new.guessed for column in changed):
        named = {*old.declared, *old.guessed, *read_otherwise}
        options["categorical"] = [c for c in kept if c in named and old.kind(c) == "categorical"]
    if recipe.accepts("measurements"):
        named = set(before.find_columns(recipe.get("measurements")))
        options["measurements"] = [
            column
            for column in _not_counts(state)
            if column in kept and (column in named or not new.held_back(column))
            if new.kind(column) == "numeric"
        ]
    if (weights := recipe.get("variable_weights")) is not None:
        options["variable_weights"] = {c: weight for c, weight in weights.items() if c in table}
    return options


def _not_counts(state: State) -> list[Label]:
    """The numeric columns that CA reads as measurements or as categories, or holds back."""
    recipe, table = state.recipe, state.analysis.table
    reader, active = recipe.reader(), roles.listed_columns(state, "active")
    named = {*table.find_columns(recipe.get("measurements")), *reader.declared}
    held = {c for c in table.columns if reader.held_back(c) not in (None, "totals")} - set(active)
    return sorted((named | held) & set(table.columns_of("numeric")), key=table.position)


def _row_options(state: State, table: Table, origins: Ints) -> dict[str, Any]:
    """Keywords that give each row the role and the weight that it had."""
    recipe, analysis, before = state.recipe, state.analysis, state.analysis.table
    options: dict[str, Any] = {}
    aside = before.find_rows(recipe.get("supplementary_rows"))
    aside, totals = (np.flatnonzero(np.isin(origins, x)) for x in (aside, analysis.total_rows))
    if recipe.get("total_rows") == "supplementary":
        # A total no longer adds up once its parts have gone, and another row may come to.
        numeric = set(table.columns_of("numeric"))
        active = [c for c in roles.listed_columns(state, "active") if c in numeric]
        found = find_total_rows(table, active)
        if len(table) < len(before) and len(np.setdiff1d(found, np.union1d(aside, totals))):
            options["total_rows"] = "active"
        if options or not np.isin(totals, found).all():
            aside = np.union1d(aside, totals)
    options["supplementary_rows"] = table.name_rows(aside)
    for name in crossing.AMOUNTS:
        given = recipe.get(name)
        if isinstance(given, pd.Series) and not table.index.equals(before.index):
            values = read_weights(before, given)[origins]
            options[name] = pd.Series(values, table.index, name=given.name)
    return options


def gaps_are_passive(state: State) -> bool:
    return read_missing(state.recipe.get("missing"))["categorical"] == "passive"


def passive_levels(state: State, column: Label) -> list[Label]:
    """With the gaps, if that is how those of the active columns are treated."""
    pairs, active = state.recipe.get("passive"), state.analysis.roles.get(column) == "active"
    levels = [level for name, level in as_list(pairs) if name == column]
    return [*levels, MISSING] if active and gaps_are_passive(state) else levels


def _passive(state: State, table: Table, step: Call) -> list[tuple[Label, Label]]:
    """The passive categories that remain, and the one that a merge makes of passive ones."""
    pairs = [tuple(pair) for pair in as_list(state.recipe.get("passive"))]
    if step.name == "merge_categories":
        column, merged = step.arguments[0], as_list(step.arguments[1])
        passive = passive_levels(state, column)
        if _all_aside("recode.mixed_passive", merged, [level in passive for level in merged]):
            codes, levels = codes_with_gaps(state.analysis.table, column)
            pairs.append((column, table[column].iloc[np.argmax(codes == levels.index(merged[0]))]))
    return existing_categories(table, pairs)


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
    return analysis.table.name_rows(analysis.sample.positions[state.look.selection])


def keep_selection(state: State, name: str) -> Settings:
    say = state.look.say
    step = Call(
        "mark_rows", (name, selected_rows(state)), {"categories": (name, say("ui.other_rows"))}
    )
    return recode(state, step).with_look(color_by=state.analysis.table.padded(name))


def cross_factors(state: State, first: Label, second: Label) -> Settings:
    settings = recode(state, Call("cross_factors", (first, second)))
    settings = settings.with_look(only=(settings.recipe.table.columns[-1],))
    shown = {"categories", "both"} & set(settings.views)
    return settings if shown else replace(settings, views=(settings.views[0], "categories"))


def isolate_selection(state: State) -> Settings:
    settings = recode(state, Call("keep_rows", (selected_rows(state),)))
    return settings.with_look(selection=np.empty(0, np.intp), focus=())


def keep_classes(state: State, name: str) -> Settings:
    if not (clustering := state.clustering):
        raise DataError("host.no_classes_to_keep")
    names = {code + 1: state.look.class_name(code) for code in range(clustering.n_clusters)}
    step = Call(
        "add_classes", (name, replace(clustering.call(), on=state.recipe.call())), {"names": names}
    )
    column, look = state.analysis.table.padded(name), state.look
    slots = {
        (column, level): slot for level, slot in zip(names.values(), look.class_slots, strict=True)
    }
    return recode(state, step).with_look(level_slots={**look.level_slots, **slots})


def merge_lines(state: State, name: str | None) -> Settings:
    """Add up the selected columns of counts or, if there are none, the selected rows."""
    columns = [label for cloud, label in state.look.focus if cloud == "columns"]
    keywords: dict[str, Any] = {"name": name} if name else {}
    if columns:
        return merge(state, Call("merge_columns", (columns,), keywords))
    return merge(state, Call("merge_rows", (selected_rows(state),), keywords))


def merge(state: State, step: Call) -> Settings:
    analysis, table, refusal = state.analysis, state.analysis.table, "recode.mixed_roles"
    if step.name == "merge_columns":
        columns = table.find_columns(step.arguments[0])
        aside = _all_aside(refusal, columns, [analysis.roles.get(c) != "active" for c in columns])
        return recode(state, step, "supplementary" if aside else "active")
    rows, sample = table.find_rows(step.arguments[0]), analysis.sample
    _all_aside(
        refusal, table.name_rows(rows), np.isin(rows, sample.positions[~sample.active]).tolist()
    )
    if others := _not_counts(state):
        step = replace(step, keywords={"measurements": others, **step.keywords})
    return recode(state, step)
