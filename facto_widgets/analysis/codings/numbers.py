"""Numeric columns: centred, and divided by their deviation if scaled."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from facto_widgets.analysis.codings.coding import Coding
from facto_widgets.analysis.sample import Sample
from facto_widgets.engine.arrays import Floats, Ints, slabs
from facto_widgets.engine.matrix import Incomplete, Matrix
from facto_widgets.tables.labels import Label
from facto_widgets.tables.table import Table
from facto_widgets.text import DataError, Message

CONSTANT = 4 * np.finfo(float).eps
MAGNITUDES = 1e-140, 1e140


@dataclass(frozen=True)
class Numbers(Coding):
    kind: ClassVar = "numeric"
    columns: list[Label]
    weights: Floats
    origins: Floats
    """A value of each column. Taking it away first is exact, so large offsets cost no digits."""
    offsets: Floats
    deviations: Floats
    scaled: bool
    fills_gaps: bool
    """Active columns need a value in every row; the others are read on the rows present."""

    @classmethod
    def learn(
        cls,
        sample: Sample,
        columns: list[Label],
        active: bool,
        notes: list[Message],
        scale: bool = True,
        weights: Mapping[Label, float] | None = None,
    ) -> Self:
        moments = [
            _moments(sample, columns[slab], active)
            for slab in slabs(len(columns), len(sample.index))
        ]
        origins, offsets, deviations = np.hstack(moments)
        varies = deviations > CONSTANT * np.abs(origins)
        if not varies.all():
            notes.append(
                Message("note.constant", columns=[columns[k] for k in np.flatnonzero(~varies)])
            )
        kept = [columns[k] for k in np.flatnonzero(varies)]
        if not active and (incomplete := sample.incomplete(kept)):
            notes.append(Message("note.supplementary_gaps", columns=incomplete))
        column_weights = np.array([(weights or {}).get(column, 1.0) for column in kept])
        return cls(
            kept,
            column_weights,
            origins[varies],
            offsets[varies],
            deviations[varies],
            scale,
            active,
        )

    @property
    def spreads(self) -> Floats:
        return self.deviations / self.scales

    @property
    def scales(self) -> Floats:
        return self.deviations if self.scaled else np.ones(len(self.columns))

    def _read(self, sample: Sample, columns: list[Label]) -> Floats:
        return sample.numbers(columns) if self.fills_gaps else sample.table.view(columns)

    def reweighted(self, means: Floats, variances: Floats) -> Floats:
        return self.weights / np.maximum(variances, CONSTANT) if self.scaled else self.weights

    def encode(self, sample: Sample) -> Matrix:
        table, inverses = sample.table, 1 / self.scales
        coded = np.empty((len(table), len(self.columns)), order="F")
        for slab in slabs(len(self.columns), len(table)):
            values = coded[:, slab]
            np.subtract(self._read(sample, self.columns[slab]), self.origins[slab], out=values)
            values -= self.offsets[slab]
            values *= inverses[slab]
        if not table.gaps_in(self.columns):
            return Matrix.of(coded)
        present = ~np.isnan(coded)
        np.nan_to_num(coded, copy=False)
        return (
            Matrix.of(coded) if self.fills_gaps else Matrix((Incomplete(coded, present=present),))
        )

    def decode(self, coded: Floats, sample: Sample) -> Floats:
        values = coded * self.scales
        values += self.offsets  # in place, since the table may be large
        values += self.origins
        return values

    def filled_cells(self, sample: Sample) -> dict[Label, tuple[Ints, Any]]:
        means = dict(zip(self.columns, self.origins + self.offsets, strict=True))
        return {
            column: (rows, sample.filled.get(column, np.full(len(rows), means[column])))
            for column, rows in sample.table.gaps_in(self.columns).items()
        }

    def explained(self, covariances: Floats) -> dict[Label, float]:
        return dict(zip(self.columns, (covariances / self.spreads) ** 2, strict=True))

    def largest_steps(self, pulls: Floats, table: Table) -> list[float]:
        return [
            abs(pull) * np.diff(table.answers(column).levels).min()
            for column, pull in zip(self.columns, pulls / self.scales, strict=True)
            if table.looks_like_codes(column)
        ]


def _moments(sample: Sample, columns: list[Label], fills_gaps: bool) -> Floats:
    """Origins, offsets and deviations. An active gap that is not imputed counts as the mean."""
    values = sample.numbers(columns) if fills_gaps else sample.table.view(columns)
    weights = sample.weights
    gaps = np.isnan(values) if sample.table.gaps_in(columns) else None
    if gaps is None:
        origins, present = values[sample.active.argmax()].copy(), np.ones(len(columns))
    else:
        usable = ~gaps & sample.active[:, None]
        origins = np.nan_to_num(values[usable.argmax(axis=0), np.arange(len(columns))])
        present = np.maximum(weights @ usable, np.finfo(float).tiny)
        values = np.where(gaps, origins, values)
    with np.errstate(all="ignore"):
        values = values - origins
        offsets = weights @ values / present
        values -= offsets
        if gaps is not None:
            values[gaps] = 0
        deviations = np.sqrt(
            weights @ np.square(values, out=values) / (1 if fills_gaps else present)
        )
    sizes = np.maximum(deviations, np.abs(offsets))
    if (extreme := (sizes != 0) & ~((sizes > MAGNITUDES[0]) & (sizes < MAGNITUDES[1]))).any():
        raise DataError("error.extreme_magnitude", column=columns[extreme.argmax()])
    return np.array([origins, offsets, deviations])
