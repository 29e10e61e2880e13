"""The rows and columns of a table that sum up the others."""

import re
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import pandas as pd

from facto_widgets.engine.arrays import Floats, Ints, Mask
from facto_widgets.engine.rounded import bounds
from facto_widgets.engine.subtotals import find_subtotals
from facto_widgets.engine.sums import ROUNDING, find_sums
from facto_widgets.tables.keys import purposes, words, year_columns
from facto_widgets.tables.labels import Label
from facto_widgets.tables.statistic_rows import IN_NAME, at_ends, text_columns, under_blocks
from facto_widgets.tables.table import Table, remembered

_TOTAL = re.compile(r"\b((sub|sous)?(total[es]?|totaux)|tot|sum|somme|ensemble|all|tous|toutes)\b")
_HINT = re.compile("tot|sum|somme|ensemble|all|tou")
MOST_SEARCHED = 5_000
"""Beyond this many lines, a table holds records or words: only its ends may be totals."""
MOST_COMPARED = 2_000
FEWEST_PARTS = 7
LARGE_COUNT = 1_000
"""A sum so large is not met by chance."""


def _are_named(labels: list[Label]) -> Mask:
    if not _HINT.search("".join(map(str, labels)).lower()):
        return np.zeros(len(labels), bool)
    return np.array([bool(_TOTAL.search(words(label))) for label in labels], bool)


def can_name_rows(levels: list[Label], codes: Ints) -> bool:
    """Whether each row has a name of its own, except that each block may end in "Subtotal"."""
    if 2 * len(levels) <= len(codes) or codes.min() < 0:
        return False
    repeated = (words(levels[k]) for k in np.flatnonzero(np.bincount(codes) > 1))
    return all(_TOTAL.search(name) or IN_NAME.search(name) for name in repeated)


@remembered
def total_columns(table: Table, counted: bool) -> list[Label]:
    """A measure may add up others for a reason: unlike a count, it must be called a total."""
    aside = {*purposes(table), *year_columns(table, counted)}
    columns = [column for column in table.columns_of("numeric") if column not in aside]
    if table.is_sparse:
        columns = [column for column in columns if column not in table.dense_numbers]
        return [columns[k] for k in _margins(table.sparse(columns).T)]
    named = _are_named(columns)
    if len(columns) < 3 or not (counted or named.any()):
        return []
    lines = table.some_numbers(columns, slice(None, None, len(table) // MOST_COMPARED + 1)).T
    return [columns[k] for k in find_sums(lines, named, named_only=not counted)]


def find_total_rows(table: Table, columns: list[Label], aside: Sequence[int] | Ints = ()) -> Ints:
    """The rows that add up others in these columns, or that give their overall mean.

    One whose parts are all set `aside` counts nothing twice: it stands for them.
    """
    if len(table) < 3 or not columns:
        return np.empty(0, np.intp)
    if (counts := table.sparse(columns)) is not None:
        return _margins(counts)
    columns = columns[:: len(columns) // MOST_COMPARED + 1]
    blocks = under_blocks(table, columns) if len(table) <= MOST_SEARCHED else {}
    totals = sorted({*at_ends(table, columns), *blocks})
    totals += [
        end for end in {0, len(table) - 1} - {*totals} if _is_whole(table, columns, end, aside)
    ]
    if len(table) <= MOST_SEARCHED:
        sums = _sums_among(table, columns, np.delete(np.arange(len(table)), totals))
        kept = [row for row, parts in sums.items() if not np.isin(parts, aside).all()]
        if len(kept) < len(sums):
            rest = np.setdiff1d(np.arange(len(table)), [*totals, *kept, *aside])
            kept += _sums_among(table, columns, rest)
        totals = [x for x in totals if not (x in blocks and np.isin(blocks[x], aside).all())] + kept
    return np.sort(np.array(totals, np.intp))


def _margins(lines: Any) -> Ints:
    """Of sparse lines, the one that is the sum of all the others."""
    sizes = lines.sum(axis=1)
    halves = np.flatnonzero(np.isclose(2 * sizes, sizes.sum(), rtol=1e-9, atol=0))
    is_sum = len(halves) == 1 and np.allclose(2 * lines[halves].toarray()[0], lines.sum(axis=0))
    return halves if is_sum else halves[:0]


def _is_whole(table: Table, columns: list[Label], row: int, aside: Sequence[int] | Ints) -> bool:
    """Such as a country under its regions: their sum in some columns, among them in the rest."""
    line = table.some_numbers(columns, [row])[0]
    start = np.abs(table.some_numbers(columns, slice(1, min(len(table) - 1, 100))))
    if len(table) - len(aside) < FEWEST_PARTS or not (4 * line > np.nansum(start, axis=0)).any():
        return False
    others = table.view(columns)[slice(-1) if row else slice(1, None)]
    (lows, highs), gaps = bounds(others), np.isnan(others)
    least = others.sum(axis=0, where=~gaps)
    most = least + gaps.sum(axis=0) * np.nan_to_num(highs)
    adds_up = (0.999 * least <= line) & (line <= 1.001 * most) & ((others > 0).mean(axis=0) > 0.8)
    among = (lows <= line) & (line <= highs)
    is_exact = adds_up & (np.abs(line - least) <= 1e-6 * line) & (line > LARGE_COUNT)
    is_sure = adds_up.sum() > 1 or is_exact.any()
    return bool(is_sure and (adds_up | among | np.isnan(line)).all())


def _sums_among(table: Table, columns: list[Label], rows: Ints) -> dict[int, Ints]:
    chosen = slice(None) if len(rows) == len(table) else rows
    lines = table.some_numbers(columns, chosen)
    sums = find_sums(lines, _named_rows(table)[chosen])
    found = {int(rows[line]): rows[parts] for line, parts in sums.items()}
    if text_columns(table) or not pd.api.types.is_numeric_dtype(table.index):
        if sums:
            rows, lines = np.delete(rows, list(sums)), np.delete(lines, list(sums), axis=0)
        found |= {int(rows[line]): rows[parts] for line, parts in find_subtotals(lines).items()}
    return found


def long_totals(table: Table, counts: Floats, besides: Collection[Label] = ()) -> Mask:
    """In long form, the rows of a category that is called a total and counts the others again."""
    totals = np.zeros(len(table), bool)
    for column in (c for c in table.columns_of("categorical") if c not in besides):
        answers = table.answers(column)
        if (named := _are_named(answers.levels)).any():
            sums = np.bincount(answers.codes + 1, counts, len(named) + 1)[1:]
            again = named & (np.abs(sums - sums[~named].sum()) <= ROUNDING * sums)
            totals |= np.append(again & (np.count_nonzero(~named) > 1), False)[answers.codes]
    return totals


def row_names(table: Table, rows: Ints) -> list[Label]:
    """What a reader would call these rows: numbered ones are better known by their texts."""
    texts = text_columns(table)
    if not texts or not pd.api.types.is_numeric_dtype(table.index):
        return table.name_rows(rows)
    first = table.answers(texts[0])
    is_enough = (first.counts[first.codes[rows]] == 1).all()
    cells = zip(*(table[x].iloc[rows] for x in texts[: 1 if is_enough else 2]), strict=True)
    names = [tuple(filter(pd.notna, each)) for each in cells]
    return [name or label for name, label in zip(names, table.index[rows], strict=True)]


@remembered
def _named_rows(table: Table) -> Mask:
    index = table.index
    numbered = pd.api.types.is_numeric_dtype(index)
    named = np.zeros(len(table), bool) if numbered else _are_named(index.tolist())
    for answers in map(table.answers, text_columns(table)):
        named |= np.append(_are_named(answers.levels), False)[answers.codes]
    return named
