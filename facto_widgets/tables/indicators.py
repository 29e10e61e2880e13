"""Columns of 0 and 1 that spell out one variable, as ``pandas.get_dummies`` writes them."""

import os
import re
from collections.abc import Collection, Mapping
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from facto_widgets.engine.arrays import Floats, Mask
from facto_widgets.tables.calls import Call, public
from facto_widgets.tables.kinds import with_sorted_levels
from facto_widgets.tables.labels import Label, Labels, flat_index
from facto_widgets.tables.table import Data, Table, remembered
from facto_widgets.text import NONE, DataError

CONVINCING = 6
"""Columns never meet in a row. If unrelated ones would meet so often, that is no accident."""
_WORDS = {"true": 1, "false": 0, "vrai": 1, "faux": 0}
_STEM = re.compile(r"(?:.*[_.:=])?[^\W_]{3,}$|.*[^\W_][_.:=]+|.*\w +", re.DOTALL)
"""In a shared start: a word that the categories follow, as in R; or else up to a separator."""


def _is_binary(values: Floats) -> Any:
    """For each column."""
    return ((values == 0) | (values == 1) | np.isnan(values)).all(axis=0)


def _ticks(table: Table, column: Label) -> Mask | None:
    """The rows that hold 1, if the others hold 0 or nothing."""
    if table.kind(column) == "numeric":
        values = table.raw_numbers(column)
        return values == 1 if _is_binary(values) else None
    answers = table.answers(column)
    meanings = [_WORDS.get(str(level).casefold()) for level in answers.levels[:3]]
    if None in meanings or len(meanings) > 2:
        return None
    return np.asarray(np.array([*meanings, 0], bool)[answers.codes])


def _stem(columns: list[Label]) -> str:
    """The start that their names share, if it can be a variable's name."""
    names = [str(column) for column in columns]
    found = _STEM.match(os.path.commonprefix(names))  # noqa: RUF071
    return found[0] if found and found[0] not in names else ""


def _run(columns: list[Label], ticks: Mapping[Label, Mask], start: int) -> list[Label]:
    """The columns from this one on that never meet, and may be the indicators of one variable."""
    run, held = [columns[start]], ticks[columns[start]].copy()
    for column in columns[start + 1 :]:
        if (held & ticks[column]).any():
            break
        run.append(column)
        held |= ticks[column]
    if held.all() and (_stem(run) or _meetings(run, ticks) >= CONVINCING):
        return run
    # With gaps, or a first category dropped, some rows hold no 1: only the names tell the end.
    while len(run) > 1 and not _stem(run):
        run.pop()
    # A few boxes of a longer list may well never be ticked together.
    stem, end = _stem(run), start + len(run)
    beside = columns[max(start - 1, 0) : start] + columns[end : end + 1]
    namesakes = (str(c).removeprefix(stem) for c in beside if str(c).startswith(stem))
    return run if stem and all("_" in rest for rest in namesakes) else run[:1]


def _convincing(runs: list[list[Label]], ticks: Mapping[Label, Mask]) -> list[list[Label]]:
    """Two species may avoid each other: a pair that leaves rows empty needs others like it."""
    if (
        2 * sum(map(len, runs)) > len(ticks)
        and len(runs) > 1
        and sum(_meetings(x, ticks) for x in runs) >= CONVINCING
    ):
        return runs
    return [
        run
        for run in runs
        if np.any([ticks[column] for column in run], axis=0).all()
        or (len(run) > 2 and _meetings(run, ticks) >= CONVINCING)
    ]


def _meetings(run: list[Label], ticks: Mapping[Label, Mask]) -> float:
    counts = np.array([np.count_nonzero(ticks[column]) for column in run], float)
    return float(counts.sum() ** 2 - (counts**2).sum()) / (2 * len(ticks[run[0]]))


def _complete_runs(ticks: Mapping[Label, Mask]) -> list[list[Label]] | None:
    """However short the table, it is disjunctive if every column falls in a complete run."""
    runs: list[list[Label]] = [[]]
    held: Any = 0
    for column, rows in ticks.items():
        runs[-1].append(column)
        held = held + rows
        if held.max() > 1:
            return None
        if held.all():
            runs, held = [*runs, []], 0
    return None if runs.pop() or len(runs) < 2 else runs


@remembered
def find_indicators(table: Table) -> dict[Label, list[Label]]:
    """Each variable that neighbouring columns spell out, with those columns."""
    numeric = table.dense_numbers
    others = set(compress(numeric, ~_is_binary(table.first_numbers(numeric)))) if numeric else ()
    columns = [x for x in table.dense_columns if x not in others]
    found = ((column, _ticks(table, column)) for column in columns)
    ticks = {c: rows for c, rows in found if rows is not None and rows.any() and not rows.all()}
    columns, start = list(ticks), 0
    if not (runs := _complete_runs(ticks) or []):
        while start < len(columns):
            runs.append(_run(columns, ticks, start))
            start += len(runs[-1])
    variables: dict[Label, list[Label]] = {}
    for run in _convincing([run for run in runs if len(run) > 1], ticks):
        name = _stem(run).rstrip("_.:= ")
        is_free = name and name not in table and name not in variables
        variables[name if is_free else f"{run[0]} … {run[-1]}"] = run
    return variables


def joining(table: Table, named: Collection[Label] = ()) -> tuple[Call, ...]:
    """The step that joins a table's indicators, if it has any. `named` columns stay as they are."""
    found = find_indicators(table) if table.header.nlevels == 1 else {}
    free = {name: run for name, run in found.items() if not any(c in named for c in run)}
    return (Call("join_indicators", (free,)),) if free else ()


def joined_again(steps: tuple[Call, ...], table: Table) -> Table:
    """New rows, with the indicators joined that these steps joined."""
    for step in (step for step in steps if step.name == "join_indicators"):
        variables = {name: run for name, run in step.arguments[0].items() if name not in table}
        table = Table(join_indicators(table, variables)) if variables else table
    return table


@public
def join_indicators(data: Data, variables: Mapping[Label, Labels] | None = None) -> pd.DataFrame:
    """Undo one-hot coding: each of `variables` takes the place of its columns of 0 and 1.

    By default they are found from the values and the names. Rows of zeros form a category.

    >>> import facto_widgets as fw
    >>> import pandas as pd
    >>> fw.join_indicators(pd.get_dummies(fw.datasets.tea()[["Tea", "How"]])).columns.tolist()
    ['Tea', 'How']
    """
    table = Table.of(data)
    cells = {column: table[column].array for column in table.columns}
    for name, given in (find_indicators(table) if variables is None else variables).items():
        columns = table.find_columns(given)
        if name in cells and name not in columns:
            raise DataError("error.name_taken", name=name)
        joined = _joined(table, columns)
        cells = {
            name if column == columns[0] else column: joined if column == columns[0] else values
            for column, values in cells.items()
            if column not in columns[1:]
        }
    frame = pd.DataFrame(dict(enumerate(cells.values()))).set_axis(table.index)
    frame.attrs = table.attrs
    return frame.set_axis(flat_index(cells), axis=1)


def _joined(table: Table, columns: list[Label]) -> Any:
    ticks = [rows for column in columns if (rows := _ticks(table, column)) is not None]
    if not columns or len(ticks) < len(columns) or (held := np.sum(ticks, axis=0)).max() > 1:
        raise DataError("recode.not_indicators", columns=columns)
    stem = _stem(columns)
    levels = [str(column).removeprefix(stem) for column in columns] if stem else columns
    codes = np.where(held, np.argmax(ticks, axis=0), len(levels))
    for gaps in table.gaps_in(columns).values():
        codes[gaps[held[gaps] == 0]] = -1
    values = pd.Categorical.from_codes(codes, flat_index([*levels, NONE]))
    return with_sorted_levels(values.remove_unused_categories())
