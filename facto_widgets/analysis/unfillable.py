"""Rows and columns that imputation would make up, and that would then shape the axes."""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from facto_widgets.analysis.sample import Sample
from facto_widgets.engine.arrays import Ints, Mask
from facto_widgets.tables.table import Label
from facto_widgets.text import Message

SPARSEST = 0.25
"""A row or column with less than this share of the usual number of values is almost empty."""


@dataclass(frozen=True)
class Unfillable:
    rows: Ints
    """Positions in the sample."""
    columns: list[Label]
    reasons: list[Message]


def unfillable(sample: Sample) -> Unfillable | None:
    if not (gaps := sample.treated_gaps("impute")):
        return None
    columns, reasons = sample.columns, []
    present = np.tile(sample.active, (len(columns), 1))
    for line, column in zip(present, columns, strict=True):
        line[gaps.get(column, [])] = False
    held = present.sum(axis=1)
    full = held >= max(SPARSEST * np.median(held), 1)
    if sparse := list(compress(columns, ~full)):
        reasons.append(Message("gaps.empty_columns", columns=sparse))
    kept = full if len(gaps) < len(columns) else _largest_linked_set(present, full)
    if apart := list(compress(columns, full & ~kept)):
        linked = list(compress(columns, kept))
        reasons.append(Message("gaps.never_together", first=linked, second=apart))
    by_row = present[kept].sum(axis=0)
    usual = np.median(by_row[by_row > 0]) if by_row.any() else 0
    if len(rows := np.flatnonzero(sample.active & (by_row < SPARSEST * usual))):
        reasons.append(Message("gaps.empty_rows", rows=sample.table.name_rows(rows)))
    return Unfillable(rows, sparse + apart, reasons) if reasons else None


def _largest_linked_set(present: Mask, among: Mask) -> Mask:
    """Columns that rows tie together, directly or through others. Other links are unknown."""
    sets, left = [], among.copy()
    while left.any():
        reached, further = np.zeros_like(left), np.arange(len(left)) == left.argmax()
        while further.sum() > reached.sum():
            reached, further = further, left & (present @ present[further].any(axis=0))
        sets.append(reached)
        left &= ~reached
    return max(sets, key=lambda each: present[each].sum(), default=among)
