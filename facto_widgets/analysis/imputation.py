"""Gaps filled by the model: from a plan and its rows to the engine's loop, and back."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from facto_widgets.analysis.codings import Coding
from facto_widgets.analysis.nodes import learn
from facto_widgets.analysis.plan import Plan
from facto_widgets.analysis.sample import Sample
from facto_widgets.analysis.treatments import Impute
from facto_widgets.engine import imputation
from facto_widgets.engine.arrays import Floats
from facto_widgets.engine.cross_validation import best_axes
from facto_widgets.engine.imputation import Gapped, Model, Weighting
from facto_widgets.engine.matrix import Matrix
from facto_widgets.tables.labels import Label
from facto_widgets.tables.limits import MAX_CELLS
from facto_widgets.tables.table import Table
from facto_widgets.text import DataError, Message


@dataclass(frozen=True)
class Coded:
    """The active codings, side by side."""

    codings: list[Coding]

    @cached_property
    def spans(self) -> list[tuple[Coding, slice]]:
        ends = np.cumsum([0, *(len(coding.weights) for coding in self.codings)])
        return [(x, slice(*span)) for x, span in zip(self.codings, pairwise(ends), strict=True)]

    @cached_property
    def variables(self) -> list[tuple[Coding, Label, slice]]:
        return [
            (coding, column, slice(*ends))
            for coding, span in self.spans
            for column, ends in zip(
                coding.columns, pairwise([*(span.start + coding.starts), span.stop]), strict=True
            )
        ]

    def table(self, sample: Sample) -> Floats:
        """With NaN in the gaps that are to be imputed."""
        table = Matrix.side_by_side(coding.encode(sample) for coding in self.codings).dense()
        gaps = sample.treated_gaps("impute")
        for _, column, span in self.variables:
            if column in gaps:
                table[gaps[column], span] = np.nan
        return table

    def gaps_in(self, table: Floats, sample: Sample) -> dict[Label, Floats]:
        """What a completed table puts in the sample's gaps."""
        gaps = sample.treated_gaps("impute")
        whole = np.hstack([coding.decode(table[:, span], sample) for coding, span in self.spans])
        return {
            column: coding.filling(whole[gaps[column], span])
            for coding, column, span in self.variables
            if column in gaps
        }


@dataclass(frozen=True)
class Filler:
    """Fills the gaps of new rows, and holds none of those that it was learnt on."""

    coded: Coded
    model: Model
    active_columns: dict[str, list[Label]]

    def __call__(self, sample: Sample) -> Sample:
        """A column that they lack, as they may for one group's analysis, is all gaps."""
        frame = sample.table.frame.copy(deep=False)
        for column in (c for own in self.active_columns.values() for c in own):
            if column not in sample.table:
                frame[column] = np.nan
        whole = replace(sample, table=Table(frame), active_columns=self.active_columns)
        completed = self.model.fill(self.coded.table(whole))
        return replace(sample, filled=self.coded.gaps_in(completed, whole))


@dataclass(frozen=True, eq=False)
class Imputation:
    """It is worked out when a gap first needs it, which may be in a new row."""

    plan: Plan
    sample: Sample
    """With nothing filled."""
    asked: Impute

    @cached_property
    def _layout(self) -> tuple[Coded, list[slice]]:
        """The active codings, learnt with gaps at the mean, and the columns of each group."""
        codings: list[Coding] = []
        groups: list[slice] = []

        def add(plan: Plan) -> None:
            start = sum(len(coding.weights) for coding in codings)
            codings.extend(learn(tuple(x.as_read for x in plan.requests), True, self.sample, []))
            for child in (child for child in plan.children if child.active):
                add(child)
            end = sum(len(coding.weights) for coding in codings)
            if plan is not self.plan and plan.balanced and end > start:
                groups.append(slice(start, end))

        add(self.plan)
        return Coded(codings), groups

    @property
    def _coded(self) -> Coded:
        return self._layout[0]

    def _gapped(self, table: Floats) -> Gapped:
        (coded, groups), sample = self._layout, self.sample
        codings, spans = coded.codings, coded.spans

        def weights(means: Floats, variances: Floats) -> Floats:
            return np.concatenate([each.reweighted(means[at], variances[at]) for each, at in spans])

        starts = np.array([span.start for *_, span in coded.variables])
        flat = not self.plan.children and len(codings) == 1 and codings[0].dilates
        if not flat and not self.plan.children:  # as in FAMD, no variable may outweigh another
            whole = np.concatenate([coding.weights for coding in codings]) > 0
            groups = [s for *_, s in coded.variables if s.stop - s.start > 1 and whole[s].all()]
        weighting = Weighting(weights, groups, starts, sum(each.rank for each in codings), flat)
        size = sample.size if sample.repeats_rows else float(np.count_nonzero(sample.active))
        rows = slice(None) if sample.active.all() else sample.active
        return Gapped(table[rows], sample.weights[rows], size, weighting)

    @cached_property
    def _solved(self) -> tuple[Model, int, dict[Label, Floats]]:
        """The model, how many axes were wanted of it, and the sample's gaps."""
        width = sum(len(coding.weights) for coding in self._coded.codings)
        if not width:
            raise DataError("error.no_inertia")
        if (cells := width * len(self.sample.table)) > MAX_CELLS // 4:
            raise DataError("gaps.too_large", cells=cells, limit=MAX_CELLS // 4)
        gapped, count = self._gapped(table := self._coded.table(self.sample)), self.asked.n_axes
        wanted = (
            best_axes(gapped, self.asked.seed) if count is None else min(count, gapped.most_axes)
        )
        # With no axis, gaps take the mean, which settles at once.
        model, _ = next(filter(None, map(gapped.solve, range(wanted, -1, -1))))
        return model, wanted, self._coded.gaps_in(model.fill(table), self.sample)

    @property
    def n_axes(self) -> int:
        return self._solved[0].n_axes

    def filled(self, notes: list[Message]) -> Sample:
        """The sample, with its gaps filled."""
        if not (gaps := self.sample.treated_gaps("impute")):
            return self.sample
        model, wanted, values = self._solved
        count = sum(len(gaps[column]) for column in values)
        cells = len(self.sample.table) * sum(len(coding.columns) for coding in self._coded.codings)
        if count:
            key = "gaps.imputed" if model.n_axes else "gaps.imputed_by_means"
            notes.append(Message(key, count=count, share=100 * count / cells, axes=model.n_axes))
        if model.n_axes < wanted:
            notes.append(Message("gaps.unsettled", axes=wanted))
        if wanted < (self.asked.n_axes or 0):
            notes.append(Message("gaps.lowered", axes=wanted))
        return replace(self.sample, filled=values)

    @property
    def filler(self) -> Filler:
        return Filler(self._coded, self._solved[0], self.sample.active_columns)

    def for_new_rows(self, sample: Sample) -> Sample:
        return self.filler(sample) if sample.treated_gaps("impute") else sample

    def draws(self, random: np.random.Generator) -> Iterator[dict[Label, Floats]]:
        """Other values that the gaps might hold."""
        table = self._coded.table(self.sample)
        for drawn in imputation.draws(self._gapped(table), self._solved[0], table, random):
            yield self._coded.gaps_in(drawn, self.sample)
