"""Categorical columns: each category becomes the column y / p − 1, of weight p."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from facto_widgets.analysis.clouds import RARE
from facto_widgets.analysis.codings.coding import Coding, OwnInertias
from facto_widgets.analysis.sample import Sample
from facto_widgets.engine.arrays import Floats, Ints, class_masses, ratio
from facto_widgets.engine.matrix import Dense, Lookup, Matrix, Part, bundled
from facto_widgets.tables.crossing import codes_with_gaps
from facto_widgets.tables.draws import draw_categories
from facto_widgets.tables.labels import Label
from facto_widgets.tables.limits import MAX_CATEGORIES
from facto_widgets.tables.table import Table
from facto_widgets.text import MISSING, DataError, Message

FAINTEST = 1e-6
"""While gaps are imputed, a category keeps at least this part of its first share."""


@dataclass(frozen=True)
class Variable:
    name: Label
    levels: list[Label]
    shares: Floats
    ordered: bool
    spread_masses: Floats | None
    """What gaps are drawn from, if they are spread."""
    imputed: bool = False
    """Whether a gap is shared between the categories: by default, in proportion to them."""
    answered: float = 1.0
    """The share of the rows that are not imputed."""

    @classmethod
    def learn(cls, sample: Sample, name: Label, treatment: str) -> Self:
        table, answers = sample.table, sample.table.answers(name)
        if len(answers.levels) > MAX_CATEGORIES:
            count = len(answers.levels)
            raise DataError(
                "error.too_many_categories", column=name, count=count, limit=MAX_CATEGORIES
            )
        codes, levels = codes_with_gaps(table, name)
        masses = class_masses(codes, sample.weights, len(levels))
        answered = float(masses[: len(answers.levels)].sum())
        shared_out = treatment in ("spread", "impute") and answered > 0
        held = np.flatnonzero(masses[: len(answers.levels) if shared_out else None])
        kept, masses = [levels[code] for code in held], masses[held]
        if not shared_out:
            return cls(name, kept, masses, answers.ordered, None)
        if treatment == "spread":
            drawn = cls(name, kept, masses, answers.ordered, masses).codes(table)
            shares = class_masses(drawn, sample.weights, len(kept))[: len(kept)]
            return cls(name, kept, shares, answers.ordered, masses)
        shares = masses / answered
        if name in sample.filled:
            shares = masses + sample.weights[answers.gaps] @ sample.filled[name]
        return cls(name, kept, shares, answers.ordered, None, True, answered)

    @property
    def runs(self) -> list[list[Label]]:
        """The categories to join: all if they are ordered, and a grid if they cross factors."""
        levels = [level for level in self.levels if level != MISSING]
        if not all(isinstance(level, tuple) and len(level) == 2 for level in levels):
            return [levels] if self.ordered else []
        lines: dict[tuple[int, Label], list[Label]] = {}
        for cell in (cell for cell in levels if MISSING not in cell):
            for side in (0, 1):
                lines.setdefault((side, cell[side]), []).append(cell)
        return list(lines.values())

    def codes(self, table: Table) -> Ints:
        """Each row's category. One that no active row holds gets the code after the last."""
        answers = table.answers(self.name)
        known = {level: code for code, level in enumerate(self.levels)}
        renumbered = [known.get(level, len(known)) for level in [*answers.levels, MISSING]]
        gaps = table.gaps(self.name)
        if answers.levels == self.levels and not len(gaps):
            return answers.codes
        codes = np.array(renumbered)[answers.codes]
        if self.spread_masses is not None and len(gaps):
            nominal = None if self.ordered else self.levels
            codes[gaps] = draw_categories(table, self.name, gaps, self.spread_masses, 0, nominal)
        elif self.imputed:
            codes[gaps] = len(known) + 1
        return codes

    def unseen(self, table: Table) -> list[Label]:
        codes, levels = codes_with_gaps(table, self.name)
        if levels == self.levels:
            return []
        return [levels[code] for code in np.unique(codes[self.codes(table) == len(self.levels)])]

    def encode(self, sample: Sample) -> Part:
        # An unseen category holds none of the known ones, which leaves the variable neutral.
        codes, count = self.codes(sample.table), len(self.levels)
        values = np.eye(max(count, int(codes.max(initial=0)) + 1), count) / self.shares - 1
        values[count + 1 :] = 0
        if not (self.imputed and self.name in sample.filled):
            return Lookup(values, codes, rank=count - 1)
        values = values[codes]
        values[sample.table.gaps(self.name)] = sample.filled[self.name] / self.shares - 1
        return Dense(values, constraints=1)


@dataclass(frozen=True)
class Categories(Coding):
    kind: ClassVar = "categorical"
    columns: list[Label]
    weights: Floats
    """Passive categories weigh 0."""
    variables: list[Variable]
    averaged: bool
    """Whether the weights are divided by the number of variables, as in MCA."""
    is_even: bool = True
    """Whether the variables weigh the same."""

    @classmethod
    def as_held(cls, sample: Sample, columns: list[Label]) -> Self:
        """Every category that an active row holds, with no weight. A gap is one, unless filled."""
        variables = [
            Variable.learn(sample, name, "impute" if name in sample.filled else "category")
            for name in columns
        ]
        return cls(columns, np.zeros(sum(len(x.levels) for x in variables)), variables, False)

    @classmethod
    def learn(
        cls,
        sample: Sample,
        columns: list[Label],
        active: bool,
        notes: list[Message],
        passive: Collection[tuple[Label, Label]] = (),
        averaged: bool = False,
        weights: Mapping[Label, float] | None = None,
    ) -> Self:
        treatment = sample.treatments["categorical"] if active else "category"
        learnt = [Variable.learn(sample, name, treatment) for name in columns]
        if constant := [each.name for each in learnt if len(each.levels) < 2]:
            notes.append(Message("note.constant", columns=constant))
        variables = [each for each in learnt if len(each.levels) > 1]
        if treatment == "passive":
            passive = {*passive, *((name, MISSING) for name in columns)}
        parts = np.array([(weights or {}).get(each.name, 1.0) for each in variables])
        own = [
            0 if (each.name, level) in passive else share * part / (parts.sum() if averaged else 1)
            for each, part in zip(variables, parts, strict=True)
            for level, share in zip(each.levels, each.shares, strict=True)
        ]
        names, is_even = [each.name for each in variables], len(set(parts)) < 2
        coding = cls(names, np.array(own), variables, averaged, is_even)
        if active and (unseen := coding.unseen(sample.table)):
            notes.append(Message("note.unseen_categories", categories=unseen))
        if active and (rare := coding.rare()):
            notes.append(Message("note.rare_categories", categories=rare, share=100 * RARE))
        return coding

    @property
    def names(self) -> list[Label]:
        return self.columns

    @property
    def decoded_labels(self) -> list[Label]:
        return self.labels

    @property
    def dilates(self) -> bool:
        return self.averaged

    @property
    def trails(self) -> list[tuple[Label, ...]]:
        return [tuple((each.name, x) for x in run) for each in self.variables for run in each.runs]

    def renamed(self, names: Mapping[Label, Label]) -> Self:
        variables = [replace(each, name=names[each.name]) for each in self.variables]
        return replace(self, columns=[each.name for each in variables], variables=variables)

    @cached_property
    def labels(self) -> list[Label]:
        return [(each.name, level) for each in self.variables for level in each.levels]

    @cached_property
    def shares(self) -> Floats:
        return np.concatenate([[], *(each.shares for each in self.variables)])

    @cached_property
    def starts(self) -> Ints:
        return np.cumsum([0, *(len(each.levels) for each in self.variables[:-1])])

    def rare(self) -> list[Label]:
        return [self.labels[k] for k in np.flatnonzero((self.shares < RARE) & (self.weights > 0))]

    def unseen(self, table: Table) -> list[Label]:
        return [(each.name, level) for each in self.variables for level in each.unseen(table)]

    def encode(self, sample: Sample) -> Matrix:
        return Matrix(tuple(bundled(each.encode(sample) for each in self.variables)))

    def decode(self, coded: Floats, sample: Sample) -> Floats:
        values = coded + 1
        values *= self.shares
        return values

    def likeliest(self, coded: Floats, sample: Sample) -> dict[Label, Any]:
        parts = np.split(self.decode(coded, sample), self.starts[1:], axis=1)
        return {
            each.name: [each.levels[code] for code in part.argmax(axis=1)]
            for each, part in zip(self.variables, parts, strict=True)
        }

    @property
    def rank(self) -> int:
        """A variable with no passive category is tied by one relation."""
        whole = np.logical_and.reduceat(self.weights > 0, self.starts)
        return int(np.count_nonzero(self.weights) - whole.sum())

    def reweighted(self, means: Floats, variances: Floats) -> Floats:
        return self.weights / np.maximum(1 + means, FAINTEST)

    def filling(self, decoded: Floats) -> Floats:
        return decoded

    def filled_cells(self, sample: Sample) -> dict[Label, tuple[Ints, Any]]:
        """Each takes its likeliest answer, in the type of its column."""
        found, table = {}, sample.table
        for each in (x for x in self.variables if x.imputed and x.name in sample.filled):
            levels = pd.Series(each.levels, dtype=table[each.name].dtype).array
            found[each.name] = (
                table.gaps(each.name),
                levels[sample.filled[each.name].argmax(axis=1)],
            )
        return found

    def check_new_rows(self, sample: Sample) -> None:
        for variable, level in self.unseen(sample.table):
            if level != MISSING or sample.treatments["categorical"] != "passive":
                raise DataError("error.unseen_category", variable=variable, category=level)

    def corrected_rates(self, eigenvalues: Floats) -> dict[str, Floats]:
        if not (self.averaged and self.is_even):
            return {}
        q = len(self.variables)
        dilation = q / max(q - 1, 1)
        corrected = (dilation * np.where(eigenvalues > (1 + 1e-9) / q, eigenvalues - 1 / q, 0)) ** 2
        rates = {"benzecri_percent": 100 * ratio(corrected, corrected.sum())}
        if any(each.answered < 1 - 1e-12 for each in self.variables):
            return rates  # Greenacre's counts on each answer being one category
        # The inertia of the Burt table's diagonal blocks: (K − Q) / Q² when no category is passive.
        active = self.weights > 0
        counts, shares = (
            np.add.reduceat(x, self.starts) for x in (1.0 * active, self.shares * active)
        )
        diagonal = (counts - 2 * shares + shares**2).sum() / q**2
        return rates | {
            "greenacre_percent": 100
            * ratio(corrected, dilation * ((eigenvalues**2).sum() - diagonal)),
        }

    def own_inertias(self, matrix: Matrix, weights: Floats, sample: Sample) -> OwnInertias:
        if sample.derived:  # its columns no longer follow from the shares
            return self._measured_inertias(matrix, weights, sample)
        own, starts = weights * (1 / self.shares - 1), self.starts
        norms = np.add.reduceat(own**2 - weights**2, starts) + np.add.reduceat(weights, starts) ** 2
        widths = np.diff([*starts, len(weights)])
        answered = np.array([each.answered for each in self.variables])
        inertias = np.add.reduceat(own, starts) * answered
        return OwnInertias(self.columns, widths, inertias, norms * answered**2)

    def _measured_inertias(self, matrix: Matrix, weights: Floats, sample: Sample) -> OwnInertias:
        blocks = self.own_products(matrix, weights, sample)
        inertias, norms = np.array([(np.trace(x), np.vdot(x, x)) for x in blocks]).T
        return OwnInertias(self.columns, np.array([*map(len, blocks)]), inertias, norms)

    def explained(self, covariances: Floats) -> dict[Label, float]:
        sums = np.add.reduceat(covariances**2 * self.shares, self.starts)
        return dict(zip(self.columns, sums, strict=True))

    def largest_steps(self, pulls: Floats, table: Table) -> list[float]:
        return [np.ptp(each) for each in np.split(pulls / self.shares, self.starts[1:])]
