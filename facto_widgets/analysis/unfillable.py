"""Rows and columns that imputation would make up, and that would then shape the axes."""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from facto_widgets.analysis.sample import Sample
from facto_widgets.engine.arrays import Ints, Mask
from facto_widgets.tables.labels import Label
from facto_widgets.text import Message

SPARSEST = 0.25
"""A row or column with less than this share of the usual number of values is almost empty."""


UNLINKED = 0.2
"""A column that no row has together with this share of the others cannot be placed among them."""


@dataclass(frozen=True)
class Unfillable:
    """Rows are positions in the sample."""

    sparse_rows: Ints
    sparse_columns: list[Label]
    unlinked_rows: Ints
    """Those that have values only in the unlinked columns."""
    unlinked_columns: list[Label]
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
    kept, strangers = _linked(present, full)
    by_row = present[kept].sum(axis=0)
    lost = (by_row == 0) & present[full & ~kept].any(axis=0)
    if apart := list(compress(columns, full & ~kept)):
        others = list(compress(columns, strangers))
        reasons.append(Message("gaps.never_together", first=others, second=apart))
    if lost.any():
        reasons.append(Message("gaps.unlinked_rows", count=int(lost.sum())))
    usual = np.median(by_row[by_row > 0]) if by_row.any() else 0
    if len(rows := np.flatnonzero(sample.active & ~lost & (by_row < SPARSEST * usual))):
        reasons.append(Message("gaps.empty_rows", rows=sample.table.name_rows(rows)))
    return Unfillable(rows, sparse, np.flatnonzero(lost), apart, reasons) if reasons else None


def _linked(present: Mask, among: Mask) -> tuple[Mask, Mask]:
    """The columns to keep, and those of them that some other never meets.

    The one that meets fewest others goes first, and so the larger set stays.
    """
    held, kept = present.sum(axis=1), among.copy()
    if 2 * held[among].min(initial=held.max()) > present.any(axis=0).sum():  # any two overlap
        return kept, ~among
    marks = present.astype(np.float32)
    never = (marks @ marks.T == 0) & among & among[:, None]
    strangers = never.sum(axis=1)
    while strangers.max() > 0 and strangers.max() >= UNLINKED * (kept.sum() - 1):
        worst = np.lexsort((-np.arange(len(held)), held, -strangers))[0]
        kept[worst] = False
        strangers = (strangers - never[worst]) * kept
    return kept, kept & never[among & ~kept].any(axis=0)
