"""From whatever the user has to the first state."""

import os
from collections.abc import Collection, Mapping
from dataclasses import replace
from io import IOBase
from os import PathLike
from pathlib import PurePath
from typing import Any

import pandas as pd

from facto_widgets.analysis.default_roles import Reader, no_column_fits
from facto_widgets.analysis.method import METHODS, Method, Suggestion, find_method
from facto_widgets.analysis.recipe import Recipe
from facto_widgets.analysis.result import Analysis
from facto_widgets.analysis.source import File, Source
from facto_widgets.figures.look import Look
from facto_widgets.session import news
from facto_widgets.session.advance import advance, begin
from facto_widgets.session.causes import of_step
from facto_widgets.session.edits import keywords, methods
from facto_widgets.session.origin import offer
from facto_widgets.session.saved.archive import is_saved
from facto_widgets.session.saved.exploration import opened
from facto_widgets.session.state import Settings, State
from facto_widgets.tables.calls import Call
from facto_widgets.tables.indicators import joining
from facto_widgets.tables.labels import Label, as_list
from facto_widgets.tables.read import FileReading, inspect_file
from facto_widgets.tables.read.outcome import FileError
from facto_widgets.tables.read.source import read_bytes
from facto_widgets.tables.table import Table
from facto_widgets.tables.totals import can_name_rows
from facto_widgets.text import DataError, Message, Speaker

LONGEST_NAME = 80


def read_file(content: bytes, file: File | None) -> State | Source:
    """A saved exploration or a table, whichever the bytes hold."""
    if is_saved(content):
        return opened(content)
    try:
        reading = inspect_file(content)
    except FileError as error:
        if error.doubt is None:
            raise
        raise DataError("start.read_it_first", doubts=error.message) from None
    return _with_doubts(reading, file)


def _with_doubts(reading: FileReading, file: File | None) -> Source:
    """For a file that the user has not seen in the preview."""
    source = source_of(reading, file)
    source.doubts = tuple(doubt.in_python() for doubt in reading.doubts if not doubt.slight)
    return source


def source_of(reading: FileReading, file: File | None) -> Source:
    origin = (Message("start.origin", name=file.name),) if file and not file.pasted else ()
    return Source(Table.of(reading.table), (*origin, *reading.notes), file)


def first_state(data: Any, changes: Mapping[str, Any]) -> State:
    """`data` is anything that `fw.explore` takes. `changes` are settings, by name."""
    changes, data = keywords.read(changes), _read(data)
    look = Look(language=changes.get("language", "en"))
    if isinstance(data, State):
        state, reasons = data, [Message("saved.opened")]
    elif isinstance(data, Source):
        given = {name: changes.pop(name) for name in list(changes) if keywords.is_option(name)}
        if not as_list(given.get("supplementary_groups")):  # any method can have none
            given.pop("supplementary_groups", None)
        lists = (given.get("active"), given.get("supplementary"), changes.get("color_by"))
        named = [label for labels in lists for label in as_list(labels)]
        recipe, reasons = _first_recipe(data, changes.pop("method", None), given, named, look.say)
        state = begin(Settings(recipe, look))
        if data.doubts:
            *others, last = data.doubts
            reasons += [*others, Message("start.read_it_first", doubts=last)]
        elif data.notes:
            reasons.append(Message("news.file"))
    else:
        analysis, recipe = data if isinstance(data, Analysis) else None, data.recipe
        state = begin(
            Settings(recipe if analysis else recipe.then(recipe.method.usual), look), analysis
        )
        has_roles = state.analysis.sample.active_columns or len(state.analysis.groups)
        reasons = [Message("news.welcome" if has_roles else "news.welcome_points")]
    for edit in keywords.edits_for(changes):
        state = advance(state, edit(state))
    offer(state.recipe.source)
    return replace(state, news=(*reasons, *news.decisions(state.notes)))


def _read(data: Any) -> Any:
    """A state, a source, or a result with its recipe."""
    if isinstance(data, str | PathLike):
        path = os.fsdecode(data)
        return read_file(read_bytes(path), File(PurePath(path).name, path=path))
    if isinstance(data, bytes | IOBase):
        return read_file(read_bytes(data), None)
    if isinstance(data, FileReading):
        return _with_doubts(data, None)
    is_ready = isinstance(data, State | Source) or isinstance(getattr(data, "recipe", 0), Recipe)
    return data if is_ready else Source(Table.of(data))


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
    method, why = _best_method(source.table(steps + joining(table, named)), named)
    suggested = Recipe(source, method.name, why.options, steps)
    able = (each for each in (method, *METHODS.values()) if given.keys() <= each.options.keys())
    wanted = next(able, method) if name is None else find_method(name)
    recipe = methods.recipe_for(wanted, (suggested,), {}, given, say)
    reasons += [of_step(step) for step in recipe.steps[len(steps) :]]
    is_suggested = wanted.family == method.family
    roles = () if given.keys() & {"active", "supplementary"} else why.roles
    return recipe, [*why.reasons, *roles, *reasons] if is_suggested else reasons


def _best_method(table: Table, named: list[Label]) -> tuple[Method, Suggestion]:
    able = (method for method in METHODS.values() if method.takes_sparse or not table.is_sparse)
    found = [(m, why) for m in able if (why := m.suggests(table, named))]
    return max(found, key=lambda pair: pair[1].rank)


def _names_column(table: Table, named: Collection[Label]) -> Label:
    """In a table with no labels, the first short text that differs in every row."""
    index = table.index
    unlabelled = index.name is None and index.equals(pd.RangeIndex(len(index)))
    if not unlabelled or len(table.columns) < 3 or len(table) < 3:
        return None
    for column in table.columns_of("categorical", "identifier"):
        answers = table.answers(column)
        names = answers.levels
        if (
            can_name_rows(names, answers.codes)
            and (table.kind(column) == "identifier" or table.position(column) == 0)
            and column not in named
            and all(len(str(name)) <= LONGEST_NAME for name in names[:1000])
        ):
            return column
    return None
