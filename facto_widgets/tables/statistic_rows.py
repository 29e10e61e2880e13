"""Rows that are named after a statistic, such as Mean and SD, and whose figures bear that out."""

import re
from functools import partial
from itertools import pairwise, takewhile

import numpy as np
import pandas as pd

from facto_widgets.engine.arrays import Floats, Ints, Mask
from facto_widgets.engine.rounded import is_statistic
from facto_widgets.tables.keys import words
from facto_widgets.tables.labels import Label
from facto_widgets.tables.table import Table, remembered

_OVERALL = re.compile(
    r"(grand )?(totals?|totaux|ensemble|all|overall|mean|average|moyenne)( general[e]?)?"
    r"|france (entiere|metropolitaine)"
)
_OTHERS = (
    r"sum|sd|std( dev)?|standard deviation|ecart type|variance|mediane?|m(in|ax)(imum)?"
    r"|sem|cv"
)
_STATISTIC = re.compile(rf"{_OVERALL.pattern}|{_OTHERS}|n")
_OF_BLOCK = rf"(sub|sous ?)?total|mean|average|moyenne|moy|{_OTHERS}"
IN_NAME = re.compile(rf"^({_OF_BLOCK})\b|\b({_OF_BLOCK})$|^(n|se)$")
_HINT = re.compile("mean|average|moy|m[eé]dian")


def mentions_mean(names: list[Label]) -> bool:
    return bool(_HINT.search("".join(map(str, names)).lower()))


def text_columns(table: Table) -> list[Label]:
    """Those that may name a row in a table that has no labels."""
    return table.columns_of("categorical", "identifier")[:3]


def at_ends(table: Table, columns: list[Label]) -> list[int]:
    return [
        row
        for rows, telling in _end_runs(table)
        if any(_sums_up(table.view(columns), each, rows) for each in telling)
        for row in rows
    ]


@remembered
def _end_runs(table: Table) -> list[tuple[list[int], list[int]]]:
    """At each end, the rows that are named after a statistic, and those of them to check."""
    sources = [table.index, *(table[column].array for column in text_columns(table))]

    def is_named(pattern: re.Pattern[str], row: int) -> bool:
        return any(pattern.fullmatch(words(str(names[row]))) for names in sources)

    rows = range(len(table))
    ends = rows[: len(rows) // 2], rows[: len(rows) // 2 : -1]
    runs = [list(takewhile(partial(is_named, _STATISTIC), end)) for end in ends]
    return [(run, [row for row in run if is_named(_OVERALL, row)]) for run in runs]


def _sums_up(values: Floats, row: int, aside: list[int]) -> bool:
    """Whether a row is, column by column, the sum of the others or much like their mean."""
    line, others = pd.Series(values[row]), pd.DataFrame(np.delete(values, aside, axis=0))
    adds_up = (line - others.sum()).abs() <= 0.02 * line.abs()
    central = (line - others.mean()).abs() <= 0.75 * others.std() + 1e-9 * line.abs()
    return bool((adds_up | central)[line.notna()].mean() >= 0.8)


def under_blocks(table: Table, columns: list[Label]) -> dict[int, range]:
    """With the block above each. Nearly every run of them must hold its mean or its median."""
    edges = np.flatnonzero(np.diff(_are_named(table), prepend=False, append=False))
    spans = [range(*pair) for pair in pairwise([0, *edges])]
    runs = [(block, run) for block, run in zip(spans[::2], spans[1::2], strict=True) if block]
    if len(runs) < 2:
        return {}
    values = table.view(columns)

    def holds(block: range, run: range) -> bool:
        return any(is_statistic(values[row], values[block]) for row in run)

    if not any(holds(*each) for each in runs[:3]):
        return {}
    true = [each for each in runs if holds(*each)]
    is_sure = len(true) >= max(2, 0.75 * len(runs))
    return {row: block for block, run in true for row in run} if is_sure else {}


@remembered
def _are_named(table: Table) -> Mask:
    """A row with no name at all, among named ones, may be a statistic too."""
    sources = [(x.levels, x.codes) for x in map(table.answers, text_columns(table))]
    if not pd.api.types.is_numeric_dtype(table.index):
        places, labels = pd.factorize(table.index.to_numpy())
        sources.append((labels.tolist(), places))
    named, nameless = np.zeros(len(table), bool), np.full(len(table), bool(sources))
    is_hinted = any(mentions_mean(levels) for levels, _ in sources)
    for levels, codes in sources:
        nameless &= codes < 0
        if is_hinted:
            named |= np.array([*(bool(IN_NAME.search(words(x))) for x in levels), False])[codes]
    for _, codes in sources if named.any() else ():
        named |= _always_follow(named, codes)
    return np.asarray(named | nameless)


def _always_follow(named: Mask, codes: Ints) -> Mask:
    """A name that recurs, and only under a statistic, is one too, however it is abridged."""
    follows = np.append(False, named[:-1])
    counts = np.bincount(codes + 1)
    always = (counts > 1) & (counts == np.bincount(codes + 1, follows))
    return np.asarray(always[codes + 1] & (codes >= 0))
