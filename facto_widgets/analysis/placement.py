"""What an analysis learnt, without its rows: enough to place others, and to go back."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from facto_widgets.analysis.codings import Coding
from facto_widgets.analysis.imputation import Filler
from facto_widgets.analysis.result import Analysis
from facto_widgets.analysis.sample import Sample
from facto_widgets.engine.arrays import Floats, ratio
from facto_widgets.engine.matrix import Matrix
from facto_widgets.tables.calls import Call
from facto_widgets.tables.indicators import joined_again
from facto_widgets.tables.labels import Label
from facto_widgets.tables.table import Table
from facto_widgets.text import DataError

TOLERANT = {"numeric": "mean", "categorical": "category"}


@dataclass(frozen=True)
class Placement:
    """It refuses no row: an unseen category pulls it nowhere, and nor does a gap left unfilled."""

    steps: tuple[Call, ...]
    codings: list[Coding]
    projector: Floats
    loadings: list[Floats]
    filler: Filler | None
    treatments: dict[str, str]
    active_columns: dict[str, list[Label]]
    profile: dict[Label, float]
    """The share of each column of counts."""
    size: float

    @classmethod
    def of(cls, analysis: Analysis) -> "Placement":
        solution, sample = analysis.solution, analysis.sample
        totals = sample.active @ sample.table.numbers(sample.margin)
        return cls(
            analysis.recipe.steps,
            [block.coding for block in solution.root.blocks],
            solution.projector().copy(),
            solution.loadings(solution.n_axes),
            analysis.imputation.filler if analysis.imputation else None,
            TOLERANT | {kind: x for kind, x in sample.treatments.items() if x != "drop"},
            sample.active_columns,
            dict(zip(sample.margin, np.divide(totals, sample.size), strict=True)),
            sample.size,
        )

    def _sample(self, table: Table, masses: Floats) -> Sample:
        kept, weights = np.arange(len(table)), np.zeros(len(table))
        return Sample(table, kept, weights, masses, 0, self.treatments, self.active_columns)

    def place(self, table: Table) -> Floats:
        table = joined_again(self.steps, table)
        columns = (column for own in self.active_columns.values() for column in own)
        if absent := [column for column in columns if column not in table]:
            raise DataError("error.absent_columns", columns=absent)
        table = self._with_all_counts(table)
        totals = table.numbers(list(self.profile)).sum(axis=1) if self.profile else 0
        sample = self._sample(table, np.zeros(len(table)) + totals / self.size)
        if self.filler and sample.treated_gaps("impute"):
            sample = self.filler(sample)
        return Matrix.side_by_side(x.encode(sample) for x in self.codings) @ self.projector

    def _with_all_counts(self, table: Table) -> Table:
        """A missing count is what the mean profile expects, given the row's others."""
        if not table.gaps_in(columns := list(self.profile)):
            return table
        counts, shares = table.numbers(columns), np.array(list(self.profile.values()))
        totals = ratio(np.nansum(counts, axis=1), ~np.isnan(counts) @ shares)
        frame = table.frame.copy(deep=False)
        frame[columns] = np.where(np.isnan(counts), np.outer(totals, shares), counts)
        return Table(frame)

    def rebuild(self, coordinates: Floats) -> dict[Label, Any]:
        """Each active variable: numbers, likeliest categories, or counts as shares of the row."""
        rows = Table(pd.DataFrame(index=range(len(coordinates))))
        sample = self._sample(rows, np.full(len(rows), 1 / self.size))
        rebuilt: dict[Label, Any] = {}
        for coding, loadings in zip(self.codings, self.loadings, strict=True):
            rebuilt |= coding.likeliest(coordinates @ loadings, sample)
        return rebuilt
