"""What every method does once it has chosen its codings."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from inspect import signature
from typing import Any, ParamSpec, TypeVar

import numpy as np

from facto_widgets.analysis.codings import Categories, Numbers
from facto_widgets.analysis.fit import Fit
from facto_widgets.analysis.result import Analysis
from facto_widgets.analysis.roles import Reader
from facto_widgets.analysis.sample import RowOptions, draw_sample
from facto_widgets.analysis.specification import Specification
from facto_widgets.analysis.tree import Plan, Request, code, grow
from facto_widgets.engine.arrays import Ints
from facto_widgets.tables.calls import plain, public
from facto_widgets.tables.checks import check_whole, find_level
from facto_widgets.tables.crossing import Weights, codes_with_gaps, read_weights
from facto_widgets.tables.table import Label, Labels, Table, as_list, snapshot
from facto_widgets.tables.totals import find_total_rows, long_totals, row_names
from facto_widgets.text import MISSING, DataError, Message, check_choice

Options = ParamSpec("Options")
Result = TypeVar("Result")


def method(function: Callable[Options, Result]) -> Callable[Options, Result]:
    """Give a method a snapshot of its input, and record the call on its result."""
    parameters = signature(function)

    @wraps(function)
    def recorded(*args: Options.args, **kwargs: Options.kwargs) -> Result:
        (_, data), *given = parameters.bind(*args, **kwargs).arguments.items()
        source, options = snapshot(data), {name: plain(value) for name, value in given}
        run: Any = function
        specification = Specification(function.__name__).with_options(**options)
        result: Result = replace(run(source, **options), source=source, specification=specification)
        return result

    return public(recorded)


def analyse(
    reader: Reader,
    plan: Plan,
    supplementary: tuple[Request, ...],
    rows: RowOptions,
    n_axes: int,
    total_rows: str = "supplementary",
) -> Analysis:
    check_whole("n_axes", n_axes, 1)
    check_choice("total_rows", total_rows, ("supplementary", "active"))
    table, notes, columns = reader.table, reader.notes, plan.active_columns()
    aside = table.find_rows(rows.supplementary_rows)
    totals: Ints = np.empty(0, np.intp)
    if total_rows == "supplementary":
        numbers = [*columns.get("counts", ()), *columns.get("numeric", ())]
        totals = _total_rows(table, numbers, rows.counts, aside, notes)
    if len(totals):
        rows = replace(rows, supplementary_rows=table.name_rows(np.union1d(aside, totals)))
    sample = draw_sample(table, columns, rows, notes)
    root = grow(plan, sample, notes)
    if root is None:
        raise DataError("error.no_inertia")
    fit = Fit(sample, root, code(supplementary, (), False, sample, notes), int(n_axes))
    # The columns of a table of distances are its rows again: none is active, and none has a role.
    asked = replace(plan, requests=plan.requests + supplementary).columns()
    roles = dict.fromkeys(asked if sample.active_columns else [], "supplementary")
    roles |= {column: "active" for columns in sample.active_columns.values() for column in columns}
    said = tuple(dict.fromkeys(notes))
    specification = Specification(plan.method)
    return Analysis(fit, table, said, roles, totals, table, specification, reader.steps)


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


def read_passive(table: Table, passive: Labels) -> set[tuple[Label, Label]]:
    pairs = as_list(passive)
    for pair in pairs:
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise DataError("error.passive_needs_pairs", value=repr(pair))
        variable, category = pair
        levels = codes_with_gaps(table, variable)[1]
        if category != MISSING:
            find_level(variable, levels, category)
    return {(variable, category) for variable, category in pairs}
