"""From whatever the user has to the first state."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from facto_widgets.analysis.default_roles import Reader, no_column_fits
from facto_widgets.analysis.method import METHODS, Method, Suggestion, find_method
from facto_widgets.analysis.recipe import Recipe
from facto_widgets.analysis.result import Analysis
from facto_widgets.analysis.source import Source
from facto_widgets.figures.look import Look
from facto_widgets.session import news
from facto_widgets.session.advance import advance, begin
from facto_widgets.session.causes import of_step
from facto_widgets.session.edits import keywords, methods
from facto_widgets.session.state import Settings, State
from facto_widgets.tables.calls import Call
from facto_widgets.tables.indicators import joining
from facto_widgets.tables.read.files import FileReading
from facto_widgets.tables.table import Label, Table, as_list
from facto_widgets.text import Message, Speaker

LONGEST_NAME = 80


def first_state(data: Any, changes: Mapping[str, Any]) -> State:
    """`data` is a result, a file as it was read, or a table. `changes` are settings, by name."""
    changes = keywords.read(changes)
    look = Look(language=changes.get("language", "en"))
    if isinstance(recipe := getattr(data, "recipe", None), Recipe):
        analysis = data if isinstance(data, Analysis) else None
        usual = recipe.method.usual
        state = begin(
            Settings(recipe.then(usual) if usual and not analysis else recipe, look), analysis
        )
        has_roles = state.analysis.sample.active_columns or len(state.analysis.groups)
        reasons = [Message("news.welcome" if has_roles else "news.welcome_points")]
    else:
        read = isinstance(data, FileReading)
        source = Source(Table.of(data.table), data.notes) if read else Source(Table.of(data))
        given = {name: changes.pop(name) for name in list(changes) if keywords.is_option(name)}
        lists = (given.get("active"), given.get("supplementary"), changes.get("color_by"))
        named = [label for labels in lists for label in as_list(labels)]
        recipe, reasons = _first_recipe(source, changes.pop("method", None), given, named, look.say)
        state = begin(Settings(recipe, look))
        if read:
            reasons.append(Message("news.file"))
    for edit in keywords.edits_for(changes):
        state = advance(state, edit(state))
    return replace(state, news=(*reasons, *news.decisions(state.notes)))


def _first_recipe(
    source: Source, name: str | None, given: dict[str, Any], named: list[Label], say: Speaker
) -> tuple[Recipe, list[Message]]:
    """And the reasons for it. `named` columns remain columns."""
    steps, reasons = tuple[Call, ...](), []
    if (names := _names_column(source.table(()), named)) is not None:
        steps, reasons = (Call("label_rows", (names,)),), [Message("news.label_rows", name=names)]
    reader = Reader(table := source.table(steps))
    if name is None and all(map(reader.held_back, table.columns)):
        mixed = table.columns_of("mixed")
        raise table.why_not_numbers(mixed[0]) if mixed else no_column_fits(reader)
    method, why = _best_method(source.table(steps + joining(table, named)), named, given)
    suggested = Recipe(source, method.name, why.options, steps)
    wanted = method if name is None else find_method(name)
    recipe = methods.recipe_for(wanted, (suggested,), {}, given, say)
    reasons += [of_step(step) for step in recipe.steps[len(steps) :]]
    is_suggested = wanted.family == method.family
    return recipe, [*why.reasons, *reasons] if is_suggested else reasons


def _best_method(
    table: Table, named: list[Label], given: Collection[str]
) -> tuple[Method, Suggestion]:
    found = [(m, why) for m in METHODS.values() if (why := m.suggests(table, named))]
    return max(found, key=lambda pair: (set(given) <= set(pair[0].options), pair[1].rank))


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
