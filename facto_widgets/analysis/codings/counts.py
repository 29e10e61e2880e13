"""Columns of counts: each cell's departure from its expected share, over the row's mass."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from facto_widgets.analysis.codings.coding import Coding, OwnInertias
from facto_widgets.analysis.codings.profiles import Profiles
from facto_widgets.analysis.sample import Sample, held_counts, read_counts
from facto_widgets.engine.arrays import Floats, ratio
from facto_widgets.engine.matrix import Dense, Matrix
from facto_widgets.tables.labels import Label
from facto_widgets.tables.table import Table
from facto_widgets.text import DataError, Message

ROUNDING = 1e-13
MARGIN_TOLERANCE = 1e-6


@dataclass(frozen=True)
class Counts(Coding):
    kind: ClassVar = "counts"
    columns: list[Label]
    weights: Floats
    totals: Floats
    own_margin: bool
    """Compare with this table's row margin, as in MFA, and not with the rows' masses."""
    model: Table | None = None
    """Profiles to compare with, in place of independence."""

    @classmethod
    def learn(
        cls,
        sample: Sample,
        columns: list[Label],
        active: bool,
        notes: list[Message],
        own_margin: bool = False,
        model: Table | None = None,
    ) -> Self:
        if sample.table.gaps_in(columns):
            counts = np.nan_to_num(_counts(sample, columns, own_margin), copy=False)
        else:
            counts = held_counts(sample.table, columns)
        totals = sample.active.astype(float) @ counts
        if not totals.all():
            empty = [columns[k] for k in np.flatnonzero(totals == 0)]
            notes.append(Message("note.zero_columns", columns=empty))
        kept, totals = [columns[k] for k in np.flatnonzero(totals)], totals[totals > 0]
        if incomplete := sample.incomplete(kept):
            notes.append(Message("note.supplementary_gaps", columns=incomplete))
        whole = sample.size if sample.active_columns.get("counts") else totals.sum()
        coding = cls(kept, ratio(totals, whole), totals, own_margin)
        return coding if model is None or not kept else coding._against(model, sample)

    def _against(self, model: Table, sample: Sample) -> Self:
        expected = _model_counts(model, sample, self.columns)[sample.active]
        shares = ratio(expected, expected.sum())
        rows, columns = sample.weights[sample.active], self.totals / self.totals.sum()
        for margin, wanted, labels in (
            (shares.sum(axis=1), rows, sample.index[sample.active]),
            (shares.sum(axis=0), columns, self.columns),
        ):
            if (gaps := np.abs(margin / wanted - 1)).max() > MARGIN_TOLERANCE:
                raise DataError("error.model_margins", label=list(labels)[gaps.argmax()])
        return replace(self, model=model)

    @property
    def rank(self) -> int:
        return len(self.weights) - 1

    @property
    def can_be_shuffled(self) -> bool:
        return self.model is None

    def own_inertias(self, matrix: Matrix, weights: Floats, sample: Sample) -> OwnInertias:
        """The whole table stands as one variable."""
        scaled = matrix.dense() * np.sqrt(np.outer(sample.weights, weights))
        own = np.linalg.svd(scaled, compute_uv=False) ** 2
        inertia, norm = own.sum(keepdims=True), (own**2).sum(keepdims=True)
        return OwnInertias(self.columns[:1], np.array([len(weights)]), inertia, norm)

    def expected(self, sample: Sample) -> Floats:
        """The share of each column's total that each row would hold, were there no link."""
        if self.model is not None:
            counts = _model_counts(self.model, sample, self.columns)
            profiles = ratio(counts, counts.sum(axis=1, keepdims=True))
            return profiles * sample.masses[:, None] / self.weights
        if self.own_margin:
            margin = np.nansum(_counts(sample, self.columns, own_margin=True), axis=1)
            return ratio(margin[:, None], self.totals.sum())
        return sample.masses[:, None]

    def encode(self, sample: Sample) -> Matrix:
        if self.model is None and (counts := sample.table.sparse(self.columns)) is not None:
            return Matrix((Profiles.of(counts, sample.masses, self.totals),))
        coded = _counts(sample, self.columns, self.own_margin)
        coded *= 1 / self.totals
        expected = self.expected(sample)
        if sample.table.gaps_in(self.columns):
            # A supplementary column is compared with what is expected of the rows that it has.
            expected = expected * ~np.isnan(coded)
            expected = ratio(expected, expected[sample.active].sum(axis=0))
            np.nan_to_num(coded, copy=False)
        coded -= expected
        coded *= ratio(1, sample.masses)[:, None]
        if max(coded.max(), -coded.min()) < ROUNDING:
            coded[:] = 0
        # Whatever the reference, each row's weighted departures add up to nothing.
        return Matrix((Dense(coded, constraints=1),))

    def likeliest(self, coded: Floats, sample: Sample) -> dict[Label, Any]:
        """As shares of the row, which is all that the axes know of it."""
        return dict(zip(self.columns, ((coded + 1) * self.weights).T, strict=True))

    def decode(self, coded: Floats, sample: Sample) -> Floats:
        return (coded * sample.masses[:, None] + self.expected(sample)) * self.totals


def _counts(sample: Sample, columns: list[Label], own_margin: bool) -> Floats:
    """With NaN for gaps. Where the table's own margin matters, a gap makes its row unknown."""
    counts = read_counts(sample.table, columns)
    if own_margin:
        counts[np.isnan(counts).any(axis=1)] = np.nan
    return counts


def _model_counts(model: Table, sample: Sample, columns: list[Label]) -> Floats:
    if absent := [column for column in columns if column not in model]:
        raise DataError("error.model_lacks", labels=absent)
    counts = pd.DataFrame(read_counts(model, columns), index=model.index)
    if not counts.index.equals(sample.index):
        counts = counts[~counts.index.duplicated(keep=False)].reindex(sample.index)
    if (lacking := counts.isna().any(axis=1)).any():
        raise DataError("error.model_lacks", labels=counts.index[lacking].tolist())
    return counts.to_numpy()
