"""Principal component analysis."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import pandas as pd

from facto_widgets.analysis.building import analyse, method, variables
from facto_widgets.analysis.codings import Numbers
from facto_widgets.analysis.default_roles import MEASURES, choose_roles, weight_columns
from facto_widgets.analysis.options import read_variable_weights
from facto_widgets.analysis.plan import Plan, Request
from facto_widgets.analysis.result import Analysis
from facto_widgets.analysis.sample import RowOptions, TotalRows
from facto_widgets.analysis.suiting import when_mostly
from facto_widgets.analysis.treatments import Missing
from facto_widgets.tables.crossing import Weights
from facto_widgets.tables.labels import Label, Labels
from facto_widgets.tables.table import Data


@method(kinds=MEASURES, controls=("scale",), suggests=partial(when_mostly, "numeric", "pca"))
def pca(
    data: Data,
    *,
    active: Labels = None,
    supplementary: Labels = (),
    supplementary_rows: Labels = (),
    categorical: Labels = (),
    scale: bool = True,
    variable_weights: "Mapping[Label, float] | pd.Series[Any] | None" = None,
    weights: Weights = None,
    counts: Weights = None,
    missing: Missing = None,
    total_rows: TotalRows = "supplementary",
    n_axes: int = 10,
) -> Analysis:
    """Principal component analysis of the numeric columns; the others are supplementary.

    Variances divide by n. A variable that `variable_weights` does not name weighs 1.

    >>> import facto_widgets as fw
    >>> cities = fw.datasets.temperatures()
    >>> pca = fw.pca(cities, supplementary=["latitude", "longitude", "mean", "amplitude"])
    >>> pca.eigenvalues["percent"].head(2).round(2).tolist()
    [79.85, 18.97]
    """
    reader = MEASURES.reader(data, categorical)
    reserved = weight_columns(reader.table, weights, counts)
    chosen, projected = choose_roles(reader, active, supplementary, reserved)
    options = {"scale": scale, "weights": read_variable_weights(reader.table, variable_weights)}
    plan = Plan("pca", (Request(Numbers, reader.split(chosen)[0], options),))
    rows = RowOptions(supplementary_rows, weights, counts, missing)
    return analyse(reader, plan, variables(reader, projected, scale), rows, n_axes, total_rows)
