"""What every method does once it has chosen its codings."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from inspect import signature
from typing import Any, ParamSpec, TypeVar

import numpy as np

from facto_widgets.analysis.codings import Categories, Numbers
from facto_widgets.analysis.default_roles import Reader
from facto_widgets.analysis.imputation import Imputation
from facto_widgets.analysis.method import METHODS, Method
from facto_widgets.analysis.nodes import encode, grow
from facto_widgets.analysis.plan import Plan, Request
from facto_widgets.analysis.recipe import Recipe
from facto_widgets.analysis.result import Analysis
from facto_widgets.analysis.sample import RowOptions, Sample, TotalRows, draw_sample
from facto_widgets.analysis.solution import Solution
from facto_widgets.analysis.source import Source
from facto_widgets.analysis.treatments import read_impute
from facto_widgets.analysis.unfillable import unfillable
from facto_widgets.engine.arrays import Ints
from facto_widgets.tables.calls import FUNCTIONS, public
from facto_widgets.tables.checks import check_whole
from facto_widgets.tables.crossing import Weights, read_weights
from facto_widgets.tables.labels import Label
from facto_widgets.tables.literals import plain
from facto_widgets.tables.table import Table, snapshot
from facto_widgets.tables.totals import find_total_rows, long_totals, row_names
from facto_widgets.text import DataError, Message

Options = ParamSpec("Options")
Result = TypeVar("Result")


def method(**declared: Any) -> Callable[[Callable[Options, Result]], Callable[Options, Result]]:
    """Register a plan as a `Method`. The function that users call runs it through a recipe."""

    def register(plan: Callable[Options, Result]) -> Callable[Options, Result]:
        declaration = METHODS[plan.__name__] = Method(plan, **declared)
        parameters = signature(plan)

        @wraps(plan)
        def run(*args: Options.args, **kwargs: Options.kwargs) -> Result:
            (_, data), *given = parameters.bind(*args, **kwargs).arguments.items()
            recipe = Recipe(Source(snapshot(declaration.prepare(data))), plan.__name__)
            result: Result = recipe.with_options(**{name: plain(x) for name, x in given}).run()
            return result

        checked = public(run)

        @wraps(plan)
        def choose(*args: Options.args, **kwargs: Options.kwargs) -> Result:
            other = declaration.variant(kwargs)
            result: Result = (FUNCTIONS[other] if other else checked)(*args, **kwargs)
            return result

        FUNCTIONS[plan.__name__] = choose
        return choose

    return register


def analyse(
    reader: Reader,
    plan: Plan,
    supplementary: tuple[Request, ...],
    rows: RowOptions,
    n_axes: int,
    total_rows: TotalRows = "supplementary",
) -> Analysis:
    check_whole("n_axes", n_axes, 1)
    table, notes, columns = reader.table, reader.notes, plan.active_columns()
    aside = table.find_rows(rows.supplementary_rows)
    totals: Ints = np.empty(0, np.intp)
    if total_rows == "supplementary":
        numbers = [*columns.get("counts", ()), *columns.get("numeric", ())]
        amounts = rows.weights if rows.counts is None else rows.counts
        totals = _total_rows(table, numbers, amounts, aside, notes)
    if len(totals):
        rows = replace(rows, supplementary_rows=table.name_rows(np.union1d(aside, totals)))
    sample = draw_sample(table, columns, rows, notes)
    imputation = None
    if asked_to_impute := read_impute(rows.missing):
        plan, sparse, sample = _without_unfillable(table, plan, rows, sample, notes)
        imputation, supplementary = (
            Imputation(plan, sample, asked_to_impute),
            (*supplementary, *sparse),
        )
        sample = imputation.filled(notes)
    root = grow(plan, sample, notes, int(n_axes))
    if root is None:
        raise DataError("error.no_inertia")
    if root.decomposition.rank:
        notes.append(Message("sparse.first_axes", count=int(n_axes)))
    solution = Solution(sample, root, encode(supplementary, (), False, sample, notes), int(n_axes))
    # The columns of a table of distances are its rows again: none is active, and none has a role.
    asked = replace(plan, requests=plan.requests + supplementary).columns()
    roles = dict.fromkeys(asked if sample.active_columns else [], "supplementary")
    roles |= dict.fromkeys(sample.columns, "active")
    said = tuple(dict.fromkeys(notes))
    return Analysis(
        solution, table, said, roles, totals, Recipe(Source(table), plan.method), imputation
    )


def _without_unfillable(
    table: Table, plan: Plan, rows: RowOptions, sample: Sample, notes: list[Message]
) -> tuple[Plan, list[Request], Sample]:
    """What is almost empty is projected, and what is unlinked is left out."""
    if not (found := unfillable(sample)):
        return plan, [], sample
    notes += found.reasons
    plan, requests = plan.without(found.unlinked_columns)[0].without(found.sparse_columns)
    sparse, unlinked = sample.positions[found.sparse_rows], sample.positions[found.unlinked_rows]
    aside = np.union1d(table.find_rows(rows.supplementary_rows), sparse)
    rows = replace(rows, supplementary_rows=table.name_rows(aside), left_out=unlinked.tolist())
    return plan, requests, draw_sample(table, plan.active_columns(), rows, [])


def _total_rows(
    table: Table, numbers: list[Label], counts: Weights, aside: Ints, notes: list[Message]
) -> Ints:
    """The rows that count others again. The notes tell of those not set `aside` already."""
    totals = find_total_rows(table, numbers, aside)
    if len(unnamed := np.setdiff1d(totals, aside)):
        notes.append(Message("role.total_rows", rows=row_names(table, unnamed)))
    if counts is None:
        return totals
    again = np.flatnonzero(long_totals(table, read_weights(table, counts)))
    if count := len(np.setdiff1d(again, [*aside, *totals])):
        notes.append(Message("role.long_totals", count=count))
    return np.union1d(totals, again)


def variables(
    reader: Reader, columns: list[Label], scale: bool = True, **options: Any
) -> tuple[Request, ...]:
    """Numbers beside categories, each read as its kind. `options` are for the categories."""
    numeric, categorical = reader.split(columns)
    return Request(Numbers, numeric, {"scale": scale}), Request(Categories, categorical, options)
