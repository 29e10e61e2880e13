"""The variables that a table is fitted on: found, checked, and coded for any rows."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from facto_widgets.analysis.codings import Categories, Coding, Counts, Numbers
from facto_widgets.analysis.derived.joining import joined, places_of, rows_for
from facto_widgets.analysis.nodes import Block, encode
from facto_widgets.analysis.plan import Request
from facto_widgets.analysis.result import Analysis
from facto_widgets.analysis.sample import Sample
from facto_widgets.analysis.solution import Solution
from facto_widgets.engine.arrays import Floats
from facto_widgets.engine.matrix import Matrix
from facto_widgets.engine.regression import Classes, Design, Predictors, whitening
from facto_widgets.tables.crossing import codes_with_gaps, crossed_codes
from facto_widgets.tables.labels import Label, as_list
from facto_widgets.tables.limits import MAX_CATEGORIES
from facto_widgets.tables.table import Table
from facto_widgets.text import DataError

MOST_PREDICTORS = 2_000
CLASSES = "facto_widgets_classes"
"""The mark of a clustering's labels, in their ``attrs``."""


def names_of(by: Any) -> list[Label]:
    if isinstance(by, pd.Series):
        return ["class" if by.name is None else by.name]
    return [by] if isinstance(by, tuple) else as_list(by)


def _is_values(by: Any, table: Table) -> bool:
    """Whether it is a list with a value for each row, which nothing ties to its row."""
    return isinstance(by, list) and len(by) == len(table) and not all(x in table for x in by)


@dataclass(frozen=True)
class Variables:
    """Columns of the sample, some of which were given beside it."""

    sample: Sample
    columns: list[Label]
    categorical: list[Label]
    given: pd.DataFrame | None
    are_classes: bool
    """Whether they are the labels of a clustering, which were made to differ."""

    @classmethod
    def find(cls, analysis: Analysis, by: Any) -> "Variables":
        sample, given, are_classes = analysis.sample, None, CLASSES in getattr(by, "attrs", ())
        if isinstance(by, pd.Series):
            by = by.to_frame(names_of(by)[0])
        if isinstance(by, pd.DataFrame):
            sample, names = joined(sample, rows_for(Table.of(by).frame, sample, analysis.table))
            columns, given = list(names.values()), by.set_axis(pd.RangeIndex(len(names)), axis=1)
        elif isinstance(by, np.ndarray) or _is_values(by, analysis.table):
            raise DataError("error.classes_need_labels")
        elif not (columns := sample.table.find_columns(names_of(by))):
            raise DataError("derived.no_variable")
        table = sample.table
        coded = {x for x, _ in analysis.categories.labels} | {
            *as_list(analysis.recipe.get("categorical"))
        }
        categorical = [c for c in columns if c in coded or table.kind(c) != "numeric"]
        return cls(sample, columns, categorical, given, are_classes)

    @property
    def is_one_factor(self) -> bool:
        """Whole numbers that recur are classes too, if they are few or run from 1."""
        table, (column, *others) = self.sample.table, self.columns
        if others or self.categorical:
            return not others
        levels = table.answers(column).levels
        runs = levels in (list(range(start, start + len(levels))) for start in (0, 1))
        return (runs or table.looks_like_codes(column)) and 2 * len(levels) <= len(table)

    def of(self, sample: Sample) -> Sample:
        """Other rows, with these columns: their own, or else those given under their labels."""
        if not (absent := [column for column in self.columns if column not in sample.table]):
            return sample
        if self.given is None or (places := places_of(sample.index, self.given.index)).min() < 0:
            raise DataError("error.absent_columns", columns=absent)
        frame = self.given.iloc[places, [self.columns.index(column) for column in absent]]
        return joined(sample, frame.set_axis(pd.Index(absent, tupleize_cols=False), axis=1))[0]

    def shown_in(self, solution: Solution) -> Solution:
        """With these as supplementary variables, where they had no role."""
        table = self.sample.table
        kept: list[Block] = []
        for block in solution.supplementary:  # beside counts, a measure passed for one of them
            rest = [column for column in block.coding.columns if column not in self.columns]
            is_mixed = isinstance(block.coding, Counts) and rest != block.coding.columns
            again = (Request(Counts, rest),) if is_mixed and not block.transforms else None
            kept += encode(again, (), False, self.sample, []) if again else [block]
        solution = replace(solution, supplementary=tuple(kept))
        coded = (
            x.coding for x, _ in solution.blocks() if isinstance(x.coding, Numbers | Categories)
        )
        known = {column for coding in coded for column in coding.columns}
        new = [column for column in self.columns if column not in known]
        few = [c for c in self.categorical if len(table.answers(c).levels) <= MAX_CATEGORIES]
        requests = (
            Request(Numbers, [column for column in new if column not in self.categorical]),
            Request(Categories, [column for column in new if column in few]),
        )
        blocks = encode(requests, (), False, self.sample, [])
        return replace(solution, sample=self.sample, supplementary=solution.supplementary + blocks)


@dataclass(frozen=True)
class Cells:
    """The classes of one variable, or the cells of several."""

    variables: Variables
    known: dict[Label, int]

    @classmethod
    def learn(cls, variables: Variables) -> "Cells":
        sample = variables.sample
        codes, cells = crossed_codes([codes_with_gaps(sample.table, c) for c in variables.columns])
        held = np.flatnonzero(np.bincount(codes, sample.weights))
        return cls(variables, {cells[code]: number for number, code in enumerate(held)})

    def design(self, sample: Sample) -> Design:
        table, columns = self.variables.of(sample).table, self.variables.columns
        codes, cells = crossed_codes([codes_with_gaps(table, column) for column in columns])
        if not sample.active.any() and (unseen := [x for x in cells if x not in self.known]):
            raise DataError("error.unseen_category", variable=columns, category=unseen[0])
        numbers = np.array([self.known.get(cell, len(self.known)) for cell in cells])
        return Classes(numbers[codes], len(self.known) + 1)


@dataclass(frozen=True)
class Linear:
    """Numbers and categories whose effects add up."""

    variables: Variables
    codings: list[Coding]
    whitening: Floats

    @classmethod
    def learn(cls, variables: Variables) -> "Linear":
        sample, table = variables.sample, variables.sample.table
        numeric = [column for column in variables.columns if column not in variables.categorical]
        for column in (c for c in variables.categorical if table.kind(c) in ("mixed", "date")):
            raise table.why_not_numbers(column)
        _check_no_gaps(sample, numeric, sample.active)
        learnt: list[Coding] = [Numbers.learn(sample, numeric, True, [])] if numeric else []
        learnt.append(Categories.learn(sample, variables.categorical, False, []))
        if not (codings := [coding for coding in learnt if coding.columns]):
            raise DataError("derived.constant", by=variables.columns)
        if (width := sum(len(coding.weights) for coding in codings)) > MOST_PREDICTORS:
            raise DataError("derived.too_many_classes", count=width, limit=MOST_PREDICTORS)
        return cls(variables, codings, whitening(_coded(codings, sample), sample.weights))

    def redundant(self, rank: int) -> list[Label]:
        """The variables that add fewer directions to those before them than they would alone."""
        sample, ranks = self.variables.sample, dict[Label, int]()
        for coding in self.codings:
            widths = np.diff([*coding.starts, len(coding.weights)]) - isinstance(coding, Categories)
            ranks |= dict(zip(coding.columns, widths.tolist(), strict=True))
        constant = [column for column in self.variables.columns if column not in ranks]
        if sum(ranks.values()) == rank:
            return constant
        coded = _coded(self.codings, sample) * np.sqrt(sample.weights)[:, None]
        steps = np.zeros(coded.shape[1])
        steps[: min(coded.shape)] = np.abs(np.diagonal(np.linalg.qr(coded, mode="r")))
        owners = (x[0] if isinstance(c, Categories) else x for c in self.codings for x in c.labels)
        added = Counter(compress(owners, steps > 1e-6))
        return constant + [column for column in ranks if added[column] < ranks[column]]

    def design(self, sample: Sample) -> Design:
        sample = self.variables.of(sample)
        if not sample.active.any():
            for coding in self.codings:
                coding.check_new_rows(sample)
            numeric = [c for c in self.variables.columns if c not in self.variables.categorical]
            _check_no_gaps(sample, numeric, ~sample.active)
        return Predictors.of(_coded(self.codings, sample), self.whitening)


def _coded(codings: list[Coding], sample: Sample) -> Floats:
    return Matrix.side_by_side(coding.encode(sample) for coding in codings).dense()


def _check_no_gaps(sample: Sample, columns: list[Label], among: Any) -> None:
    for column, rows in sample.table.gaps_in(columns).items():
        if column not in sample.filled and len(rows := rows[among[rows]]):
            raise DataError("derived.gaps", column=column, rows=sample.table.name_rows(rows))
