"""The rows and columns of a table that sum up the others."""

import re

import numpy as np
import pandas as pd

from facto_widgets.engine.arrays import Floats, Ints, Mask
from facto_widgets.engine.sums import find_sums
from facto_widgets.tables.keys import purposes, words, year_columns
from facto_widgets.tables.table import Label, Table, remembered

_TOTAL = re.compile(r"\b((sub|sous)?(total[es]?|totaux)|tot|sum|somme|ensemble|all|tous|toutes)\b")
_HINT = re.compile("tot|sum|somme|ensemble|all|tou")
_OVERALL = re.compile(
    r"(grand )?(totals?|totaux|ensemble|all|overall|mean|average|moyenne)( general[e]?)?"
)
MOST_SEARCHED = 5_000
"""Beyond this many lines, a table holds records or words: only its ends may be totals."""
MOST_COMPARED = 2_000


def _are_named(labels: list[Label]) -> Mask:
    if not _HINT.search("".join(map(str, labels)).lower()):
        return np.zeros(len(labels), bool)
    return np.array([bool(_TOTAL.search(words(label))) for label in labels], bool)


@remembered
def total_columns(table: Table, counted: bool) -> list[Label]:
    """A measure may add up others for a reason: unlike a count, it must be called a total."""
    aside = {*purposes(table), *(year_columns(table) if counted else ())}
    columns = [column for column in table.columns_of("numeric") if column not in aside]
    named = _are_named(columns)
    if len(columns) < 3 or not (counted or named.any()):
        return []
    lines = table.some_numbers(columns, slice(None, None, len(table) // MOST_COMPARED + 1)).T
    return [columns[k] for k in find_sums(lines, named, named_only=not counted)]


def find_total_rows(table: Table, columns: list[Label]) -> Ints:
    """The rows that add up others in these columns, or that give their overall mean."""
    if len(table) < 3 or not columns:
        return np.empty(0, np.intp)
    columns = columns[:: len(columns) // MOST_COMPARED + 1]
    ends = np.array([0, len(table) - 1])
    overall = [
        row
        for row, names in zip(ends, _names_of_ends(table), strict=True)
        if any(map(_OVERALL.fullmatch, names)) and _sums_up(table.view(columns), row)
    ]
    if len(table) > MOST_SEARCHED:
        return np.array(overall, np.intp)
    others = np.delete(np.arange(len(table)), overall)
    lines = table.some_numbers(columns, others)
    return np.union1d(overall, others[find_sums(lines, _named_rows(table)[others])]).astype(np.intp)


def row_names(table: Table, rows: Ints) -> list[Label]:
    """What a reader would call these rows: numbered ones are better known by their first text."""
    texts = _text_columns(table)
    if texts and pd.api.types.is_numeric_dtype(table.frame.index):
        cells = table[texts[0]].iloc[rows]
        return [label if pd.isna(cell) else cell for label, cell in cells.items()]
    return table.name_rows(rows)


def _text_columns(table: Table) -> list[Label]:
    """Those that may name a row in a table that has no labels."""
    return table.columns_of("categorical", "identifier")[:3]


@remembered
def _names_of_ends(table: Table) -> list[list[str]]:
    cells = [table[column] for column in _text_columns(table)]
    return [
        [
            words(name if isinstance(name, tuple) else str(name))
            for name in (table.frame.index[row], *(each.iloc[row] for each in cells))
        ]
        for row in (0, -1)
    ]


@remembered
def _named_rows(table: Table) -> Mask:
    index = table.frame.index
    numbered = pd.api.types.is_numeric_dtype(index)
    named = np.zeros(len(table), bool) if numbered else _are_named(index.tolist())
    for answers in map(table.answers, _text_columns(table)):
        named |= np.append(_are_named(answers.levels), False)[answers.codes]
    return named


def _sums_up(values: Floats, row: int) -> bool:
    """Whether a row is, column by column, the sum of the others or much like their mean."""
    line, others = pd.Series(values[row]), pd.DataFrame(np.delete(values, row, axis=0))
    adds_up = (line - others.sum()).abs() <= 0.02 * line.abs()
    central = (line - others.mean()).abs() <= 0.75 * others.std() + 1e-9 * line.abs()
    return bool((adds_up | central)[line.notna()].mean() >= 0.8)
