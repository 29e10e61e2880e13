"""Multiple correspondence analysis."""

from facto_widgets.analysis.fitting import analyse, method, read_passive, variables
from facto_widgets.analysis.result import Analysis
from facto_widgets.analysis.roles import Reader, choose_roles, weight_columns
from facto_widgets.analysis.sample import Missing, RowOptions
from facto_widgets.analysis.tree import Plan
from facto_widgets.tables.crossing import Weights
from facto_widgets.tables.table import Data, Label, Labels, Table
from facto_widgets.text import Message


@method
def mca(
    data: Data,
    *,
    active: Labels = None,
    supplementary: Labels = (),
    supplementary_rows: Labels = (),
    categorical: Labels = None,
    passive: Labels = (),
    weights: Weights = None,
    counts: Weights = None,
    missing: Missing = None,
    n_axes: int = 10,
) -> Analysis:
    """Multiple correspondence analysis of the categorical columns; numbers are supplementary.

    Unless `categorical` lists them, whole-number columns with at most ten values are categories.
    `passive` lists (variable, category) pairs that take no part in the axes (specific MCA).

    >>> import facto_widgets as fw
    >>> fw.mca(fw.datasets.food()).eigenvalues["eigenvalue"].head(2).round(3).tolist()
    [0.652, 0.5]
    """
    table = Table.of(data)
    reserved = weight_columns(table, weights, counts)
    reader = Reader.of(table, coded_columns(table) if categorical is None else categorical)
    chosen, projected = choose_roles(reader, ["categorical"], active, supplementary, reserved)
    codes = [column for column in [*chosen, *projected] if column in reader.categorical]
    if codes and categorical is None:
        reader.notes.append(Message("note.codes_as_categories", columns=codes))
    if all(table.answers(column).levels == [0, 1] for column in chosen):
        reader.notes.append(Message("note.dummy_coded"))
    requests = variables(reader, chosen, passive=read_passive(table, passive), averaged=True)
    rows = RowOptions(supplementary_rows, weights, counts, missing)
    return analyse(reader, Plan("mca", requests), variables(reader, projected), rows, n_axes)


def coded_columns(table: Table) -> list[Label]:
    return [c for c in table.columns if table.kind(c) == "numeric" and table.looks_like_codes(c)]
