"""Correspondence analysis."""

from collections.abc import Collection

from facto_widgets.analysis.building import analyse, method, variables
from facto_widgets.analysis.codings import Categories, Counts
from facto_widgets.analysis.default_roles import COUNTS, choose_roles
from facto_widgets.analysis.method import Suggestion
from facto_widgets.analysis.plan import Plan, Request
from facto_widgets.analysis.result import Analysis
from facto_widgets.analysis.sample import RowOptions, TotalRows
from facto_widgets.analysis.suiting import could_be_counts
from facto_widgets.analysis.treatments import Missing
from facto_widgets.tables.labels import Label, Labels
from facto_widgets.tables.table import Data, Table
from facto_widgets.text import DataError, Message


def _might_be_counts(table: Table, columns: list[Label]) -> bool:
    return len(columns) > 1 and could_be_counts(table, columns)


def _if_sparse(table: Table, named: Collection[Label]) -> Suggestion | None:
    return Suggestion(2, (Message("sparse.why_ca"),)) if table.came_sparse else None


@method(kinds=COUNTS, might_suit=_might_be_counts, takes_sparse=True, suggests=_if_sparse)
def ca(
    table: Data,
    *,
    active: Labels = None,
    supplementary: Labels = (),
    supplementary_rows: Labels = (),
    categorical: Labels = (),
    measurements: Labels = (),
    model: Data = None,
    missing: Missing = None,
    total_rows: TotalRows = "supplementary",
    n_axes: int = 10,
) -> Analysis:
    """Correspondence analysis of a table of counts; `fw.cross` builds one from records.

    `model` is a table with the same margins, to depart from in place of independence.
    `measurements` are numeric columns that hold no counts: they become supplementary variables.
    A SciPy sparse matrix, or a DataFrame of sparse columns, stays sparse.

    >>> import facto_widgets as fw
    >>> round(fw.ca(fw.datasets.hair_eye()).contingency.chi2.statistic, 4)
    106.6637
    """
    reader = COUNTS.reader(table, categorical)
    measured = reader.table.find_columns(measurements)
    chosen, projected = choose_roles(reader, active, supplementary, measured)
    if both := [column for column in measured if column in chosen]:
        raise DataError("error.two_roles", columns=both)
    # Years and keys are no counts, even when they are projected.
    measured += [c for c in projected if reader.held_back(c) not in (None, "totals")]
    measured = list(dict.fromkeys(measured))
    options = {"model": None if model is None else Table.of(model)}
    plan = Plan("ca", (Request(Counts, reader.split(chosen)[0], options),))
    counted, classes = reader.split([column for column in projected if column not in measured])
    extras = Request(Counts, counted), Request(Categories, classes), *variables(reader, measured)
    rows = RowOptions(supplementary_rows, missing=missing)
    return analyse(reader, plan, extras, rows, n_axes, total_rows)
