"""Correspondence analysis."""

from facto_widgets.analysis.codings import Categories, Counts
from facto_widgets.analysis.fitting import analyse, method, variables
from facto_widgets.analysis.result import Analysis
from facto_widgets.analysis.roles import Reader, choose_roles
from facto_widgets.analysis.sample import Missing, RowOptions
from facto_widgets.analysis.tree import Plan, Request
from facto_widgets.tables.table import Data, Labels, Table


@method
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
    n_axes: int = 10,
) -> Analysis:
    """Correspondence analysis of a table of counts; `fw.cross` builds one from records.

    `model` is a table with the same margins, to depart from in place of independence.
    `measurements` are numeric columns that hold no counts: they become supplementary variables.

    >>> import facto_widgets as fw
    >>> round(fw.ca(fw.datasets.hair_eye()).contingency.chi2.statistic, 4)
    106.6637
    """
    reader = Reader.of(Table.of(table), categorical)
    measured = reader.table.find_columns(measurements)
    chosen, projected = choose_roles(reader, ["numeric"], active, supplementary, measured)
    measured = [c for c in measured if c not in chosen and (active is None or c in projected)]
    options = {"model": None if model is None else Table.of(model)}
    plan = Plan("ca", (Request(Counts, reader.split(chosen)[0], options),))
    counted, classes = reader.split([column for column in projected if column not in measured])
    extras = Request(Counts, counted), Request(Categories, classes), *variables(reader, measured)
    return analyse(reader, plan, extras, RowOptions(supplementary_rows, missing=missing), n_axes)
