"""Factor analysis of mixed data."""

from functools import partial

from facto_widgets.analysis.building import analyse, method, variables
from facto_widgets.analysis.default_roles import EITHER, choose_roles, weight_columns
from facto_widgets.analysis.options import read_passive
from facto_widgets.analysis.plan import Plan
from facto_widgets.analysis.result import Analysis
from facto_widgets.analysis.sample import RowOptions, TotalRows
from facto_widgets.analysis.suiting import when_mostly
from facto_widgets.analysis.treatments import Missing
from facto_widgets.tables.crossing import Weights
from facto_widgets.tables.labels import Labels
from facto_widgets.tables.table import Data


@method(kinds=EITHER, joins_indicators=True, suggests=partial(when_mostly, None, "famd"))
def famd(
    data: Data,
    *,
    active: Labels = None,
    supplementary: Labels = (),
    supplementary_rows: Labels = (),
    categorical: Labels = (),
    passive: Labels = (),
    weights: Weights = None,
    counts: Weights = None,
    missing: Missing = None,
    total_rows: TotalRows = "supplementary",
    n_axes: int = 10,
) -> Analysis:
    """Factor analysis of numbers and categories together. Whole numbers stay numbers.

    >>> import facto_widgets as fw
    >>> wines = fw.datasets.wine()[["Label", "Acidity"]]
    >>> float(fw.famd(wines).eigenvalues["eigenvalue"].sum().round(9))
    3.0
    """
    reader = EITHER.reader(data, categorical)
    reserved = weight_columns(reader.table, weights, counts)
    chosen, projected = choose_roles(reader, active, supplementary, reserved)
    plan = Plan("famd", variables(reader, chosen, passive=read_passive(reader.table, passive)))
    rows = RowOptions(supplementary_rows, weights, counts, missing)
    return analyse(reader, plan, variables(reader, projected), rows, n_axes, total_rows)
