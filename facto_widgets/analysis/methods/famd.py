"""Factor analysis of mixed data."""

from facto_widgets.analysis.fitting import analyse, method, read_passive, variables
from facto_widgets.analysis.result import Analysis
from facto_widgets.analysis.roles import EITHER, Reader, choose_roles, weight_columns
from facto_widgets.analysis.sample import Missing, RowOptions
from facto_widgets.analysis.tree import Plan
from facto_widgets.tables.crossing import Weights
from facto_widgets.tables.table import Data, Labels, Table


@method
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
    total_rows: str = "supplementary",
    n_axes: int = 10,
) -> Analysis:
    """Factor analysis of numbers and categories together. Whole numbers stay numbers.

    >>> import facto_widgets as fw
    >>> wines = fw.datasets.wine()[["Label", "Acidity"]]
    >>> float(fw.famd(wines).eigenvalues["eigenvalue"].sum().round(9))
    3.0
    """
    reader = Reader.of_variables(Table.of(data), categorical, "famd", active, supplementary)
    reserved = weight_columns(reader.table, weights, counts)
    chosen, projected = choose_roles(reader, EITHER, active, supplementary, reserved)
    plan = Plan("famd", variables(reader, chosen, passive=read_passive(reader.table, passive)))
    rows = RowOptions(supplementary_rows, weights, counts, missing)
    return analyse(reader, plan, variables(reader, projected), rows, n_axes, total_rows)
