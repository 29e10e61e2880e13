"""What some variables explain of a table, and what they leave."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from facto_widgets.analysis.derived.derivation import (
    derivation,
    derived_from,
    table_inertia,
    transformed,
)
from facto_widgets.analysis.derived.explanatory import Cells, Linear, Variables, names_of
from facto_widgets.analysis.origin import Origin
from facto_widgets.analysis.result import Analysis
from facto_widgets.analysis.sample import Sample
from facto_widgets.analysis.solution import Solution
from facto_widgets.engine.arrays import Floats, Ints, Mask
from facto_widgets.engine.matrix import Incomplete, Matrix
from facto_widgets.engine.permutation import Share
from facto_widgets.engine.regression import Design
from facto_widgets.tables.limits import check_cells
from facto_widgets.text import DataError, Message

ROUNDING = 1e-22
"""A column that keeps less than this share of its variance keeps none."""


@dataclass(frozen=True, eq=False)
class Model:
    """The explanatory variables, with their design on the rows that it was learnt on."""

    coder: Cells | Linear
    design: Design

    def on(self, sample: Sample) -> Design:
        return self.design if sample.table is self.sample.table else self.coder.design(sample)

    @property
    def sample(self) -> Sample:
        return self.coder.variables.sample

    def coefficients(self, matrix: Matrix) -> Floats:
        """A supplementary column with gaps is fitted on the rows that have it."""
        weights = self.sample.weights
        if not matrix.has_gaps:
            return self.design.coefficients(matrix, weights)
        columns = zip(matrix.dense().T, matrix.present.T, strict=True)
        return np.hstack(
            [self.design.coefficients(Matrix.of(x[:, None]), weights * on) for x, on in columns]
        )


@dataclass(frozen=True)
class Fitted:
    model: Model
    coefficients: Floats

    @classmethod
    def learn(cls, model: Model, matrix: Matrix) -> "Fitted":
        coefficients, weights = model.coefficients(matrix), model.sample.weights
        sizes = np.square(coefficients).max(axis=0)
        return cls(model, coefficients * (sizes > ROUNDING * matrix.variances(weights)))

    def __call__(self, matrix: Matrix, sample: Sample) -> Matrix:
        return self.model.on(sample).predict(self.coefficients)


@dataclass(frozen=True)
class Residual:
    fitted: Fitted
    varies: Mask | bool = True

    @classmethod
    def learn(cls, model: Model, matrix: Matrix) -> "Residual":
        raw, weights = cls(Fitted.learn(model, matrix)), model.sample.weights
        left = raw(matrix, model.sample).variances(weights)
        return replace(raw, varies=left > ROUNDING * matrix.variances(weights))

    def __call__(self, matrix: Matrix, sample: Sample) -> Matrix:
        values = matrix.dense()
        values -= self.fitted(matrix, sample).dense()
        values *= self.varies
        if matrix.has_gaps:
            return Matrix((Incomplete(values * matrix.present, present=matrix.present),))
        return Matrix.of(values)


def _share_of(analysis: Analysis, design: Design, rows: Ints, weights: Floats) -> Share:
    space = analysis.solution.unturned.space
    table = np.ascontiguousarray(space.table.take(rows).dense() * np.sqrt(space.column_weights))
    removed = tuple(each.take(rows) for each in analysis.removed)
    return Share(table, design.take(rows), weights, bool(analysis.sample.margin), removed)


def _spell_out_a_variable(parent: Solution, solution: Solution, fitted: bool) -> bool:
    """Whether the explanatory variables give an active one exactly, as its own cells do."""
    weights = parent.sample.weights
    for before, after in zip(parent.root.blocks, solution.root.blocks, strict=True):
        if before.coding.kind in ("numeric", "categorical"):
            whole, part = (
                np.add.reduceat(x.matrix.variances(weights), x.coding.starts)
                for x in (before, after)
            )
            if ((whole - part if fitted else part) < 1e-10 * whole).any():
                return True
    return False


def _derive(analysis: Analysis, coder: Cells | Linear, question: str, fitted: bool) -> Analysis:
    variables, parent = coder.variables, coder.variables.shown_in(analysis.solution)
    by, sample = variables.columns, variables.sample
    model = Model(coder, coder.design(sample))
    rank, size = model.design.rank(sample.weights), int(sample.active.sum())
    if not rank:
        raise DataError("derived.constant", by=by)
    if rank >= size - 1:
        raise DataError("derived.saturated", by=by, count=rank, rows=size)
    check_cells(len(sample.weights) * parent.triplet.table.width)
    solution = transformed(parent, partial((Fitted if fitted else Residual).learn, model))
    if fitted:
        solution = replace(solution, actual=(parent.root, parent.supplementary))
    share = min(table_inertia(solution) / table_inertia(parent), 1.0)
    notes = []
    if isinstance(coder, Linear) and (redundant := coder.redundant(rank)):
        notes.append(Message("derived.collinear", by=redundant, count=rank))
    circular = [column for column in by if column in analysis.dependent_columns]
    if not circular and (variables.are_classes or _spell_out_a_variable(parent, solution, fitted)):
        circular = by
    if circular and fitted:
        notes.append(Message("derived.also_active", by=circular))
    origin = Origin(
        analysis,
        Message(question, by=by, share=100 * share),
        share,
        tuple(by),
        analysis.removed if fitted else (*analysis.removed, model.design),
        tuple(circular),
        None if analysis.explanatory else partial(_share_of, analysis, model.design),
        rests_on_test=fitted,
    )
    return derived_from(analysis, solution, origin, *notes)


def _as_classes(variables: Variables) -> Cells:
    return Cells.learn(replace(variables, categorical=variables.columns))


def _title(key: str, by: Any) -> Message:
    return Message(key, by=names_of(by))


@derivation(title=partial(_title, "derived.between_title"))
def between(analysis: Analysis, by: Any) -> Analysis:
    """The axes that best show the means of the classes of `by`, or of the cells of several.

    `by` is one or several columns, a Series or a DataFrame. `rows` are then the actual rows, and
    `fitted_rows` their classes' means.

    >>> import facto_widgets as fw
    >>> pca = fw.pca(fw.datasets.decathlon())
    >>> round(pca.between("Competition").share + pca.within("Competition").share, 9)
    1.0
    """
    return _derive(analysis, _as_classes(Variables.find(analysis, by)), "derived.between", True)


@derivation(title=partial(_title, "derived.constrain_title"))
def constrain(analysis: Analysis, by: Any) -> Analysis:
    """The axes of what `by` predicts by least squares: RDA after PCA, and CCA after CA."""
    variables = Variables.find(analysis, by)
    is_factor = variables.categorical and variables.is_one_factor
    coder = _as_classes(variables) if is_factor else Linear.learn(variables)
    return _derive(analysis, coder, "derived.constrain", True)


@derivation(title=partial(_title, "derived.within_title"))
def within(analysis: Analysis, by: Any) -> Analysis:
    """The axes of what `by` leaves unexplained. One column of codes is read as classes."""
    if (variables := Variables.find(analysis, by)).is_one_factor:
        return _derive(analysis, _as_classes(variables), "derived.within_classes", False)
    return _derive(analysis, Linear.learn(variables), "derived.within", False)
