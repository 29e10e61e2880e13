"""Columns of 0 and 1 that spell out one variable, as ``pandas.get_dummies`` writes them."""

import os
import re
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd

from facto_widgets.engine.arrays import Mask
from facto_widgets.tables.calls import Call, public
from facto_widgets.tables.table import Data, Label, Labels, Table, flat_index, remembered
from facto_widgets.text import DataError

CONVINCING = 6
"""Columns never meet in a row. If unrelated ones would meet so often, that is no accident."""
_STEM = re.compile(r"(.*[^\W_])[_.:= ]+", re.DOTALL)


def _ticks(table: Table, column: Label) -> Mask | None:
    """The rows that hold 1, if all the others hold 0."""
    if table.kind(column) == "numeric":
        values = table.raw_numbers(column)
        is_binary = all(np.isin(part, (0, 1)).all() for part in (values[:8], values))
        return values == 1 if is_binary else None
    answers = table.answers(column)
    if len(answers.gaps) or not all(isinstance(level, bool) for level in answers.levels):
        return None
    return np.asarray(np.array(answers.levels)[answers.codes])


def _stem(columns: list[Label]) -> re.Match[str] | None:
    """What their names start with, up to a separator."""
    return _STEM.match(os.path.commonprefix([str(column) for column in columns]))  # noqa: RUF071


def _run(columns: list[Label], ticks: Mapping[Label, Mask], start: int) -> list[Label]:
    """The indicators of the variable that starts at a column, or that column alone."""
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
    stem = _stem(run)
    namesakes = [c for c in columns if stem and str(c).startswith(stem[0])]
    return run if namesakes == run and _meetings(run, ticks) >= CONVINCING else run[:1]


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
    found = ((column, _ticks(table, column)) for column in table.columns)
    ticks = {c: rows for c, rows in found if rows is not None and rows.any() and not rows.all()}
    columns, start = list(ticks), 0
    if not (runs := _complete_runs(ticks) or []):
        while start < len(columns):
            runs.append(_run(columns, ticks, start))
            start += len(runs[-1])
    variables: dict[Label, list[Label]] = {}
    for run in (run for run in runs if len(run) > 1):
        stem, span = _stem(run), f"{run[0]} … {run[-1]}"
        is_free = stem and stem[1] not in table and stem[1] not in variables
        variables[stem[1] if stem and is_free else span] = run
    return variables


def joining(table: Table, named: Collection[Label] = ()) -> tuple[Call, ...]:
    """The step that joins a table's indicators, if it has any. `named` columns stay as they are."""
    found = find_indicators(table) if table.frame.columns.nlevels == 1 else {}
    free = {name: run for name, run in found.items() if not any(c in named for c in run)}
    return (Call("join_indicators", (free,)),) if free else ()


@public
def join_indicators(data: Data, variables: Mapping[Label, Labels] | None = None) -> pd.DataFrame:
    """Undo one-hot coding: each of `variables` takes the place of its columns of 0 and 1.

    By default they are found from the values and the names. A row that holds no 1 is a gap.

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
    frame = pd.DataFrame(dict(enumerate(cells.values()))).set_axis(table.frame.index)
    frame.attrs = table.frame.attrs
    return frame.set_axis(flat_index(cells), axis=1)


def _joined(table: Table, columns: list[Label]) -> Any:
    ticks = [rows for column in columns if (rows := _ticks(table, column)) is not None]
    if not columns or len(ticks) < len(columns) or (held := np.sum(ticks, axis=0)).max() > 1:
        raise DataError("recode.not_indicators", columns=columns)
    levels, stem = columns, _stem(columns)
    if stem and all(short := [str(column)[stem.end() :] for column in columns]):
        levels = short
    codes = np.where(held, np.argmax(ticks, axis=0), -1)
    return pd.Categorical.from_codes(codes, flat_index(levels))
