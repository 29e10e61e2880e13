"""Multiple correspondence analysis."""

from collections.abc import Collection, Mapping
from typing import Any

import pandas as pd

from facto_widgets.analysis.building import analyse, method, variables
from facto_widgets.analysis.default_roles import ANSWERS, Reader, choose_roles, weight_columns
from facto_widgets.analysis.method import Suggestion
from facto_widgets.analysis.options import read_passive, read_variable_weights
from facto_widgets.analysis.plan import Plan
from facto_widgets.analysis.result import Analysis
from facto_widgets.analysis.sample import RowOptions, TotalRows
from facto_widgets.analysis.suiting import long_counts, when_mostly
from facto_widgets.analysis.treatments import Missing
from facto_widgets.tables.crossing import Weights
from facto_widgets.tables.labels import Label, Labels
from facto_widgets.tables.table import Data, Table
from facto_widgets.text import Message


def _suggests(table: Table, named: Collection[Label]) -> Suggestion | None:
    if (counts := long_counts(table, True)) is None or counts in named:
        return when_mostly("categorical", "mca", table, named)
    counted = Message("news.counts", amount=Message("word.quoted", text=counts))
    return Suggestion(2, (Message("news.why_mca_only"), counted), {"counts": counts})


def _might_be_codes(table: Table, columns: list[Label]) -> bool:
    """In a very short table any column holds few values: codes are also repeated."""
    return all(
        table.looks_like_codes(column) and 2 * len(table.answers(column).levels) < len(table)
        for column in columns[:200]
    )


@method(kinds=ANSWERS, joins_indicators=True, suggests=_suggests, might_suit=_might_be_codes)
def mca(
    data: Data,
    *,
    active: Labels = None,
    supplementary: Labels = (),
    supplementary_rows: Labels = (),
    categorical: Labels = None,
    passive: Labels = (),
    variable_weights: "Mapping[Label, float] | pd.Series[Any] | None" = None,
    weights: Weights = None,
    counts: Weights = None,
    missing: Missing = None,
    total_rows: TotalRows = "supplementary",
    n_axes: int = 10,
) -> Analysis:
    """Multiple correspondence analysis of the categorical columns; numbers are supplementary.

    Unless `categorical` lists them, columns of at most ten whole numbers, or of marks from 0 to 10,
    are categories.
    `passive` lists (variable, category) pairs that take no part in the axes (specific MCA); a
    category alone, such as "don't know", is passive in every variable. A variable that
    `variable_weights` does not name weighs 1.

    >>> import facto_widgets as fw
    >>> fw.mca(fw.datasets.food()).eigenvalues["eigenvalue"].head(2).round(3).tolist()
    [0.652, 0.5]
    """
    reader = ANSWERS.reader(data, categorical)
    table = reader.table
    reserved = weight_columns(table, weights, counts)
    chosen, projected = choose_roles(reader, active, supplementary, reserved)
    named = set(table.find_columns(supplementary))
    _note_codes(reader, [*chosen, *projected], [c for c in projected if c not in named])
    requests = variables(
        reader,
        chosen,
        passive=set(read_passive(table, passive)),
        averaged=True,
        weights=read_variable_weights(table, variable_weights),
    )
    rows = RowOptions(supplementary_rows, weights, counts, missing)
    return analyse(
        reader, Plan("mca", requests), variables(reader, projected), rows, n_axes, total_rows
    )


def _note_codes(reader: Reader, used: list[Label], unnamed: list[Label]) -> None:
    """Say which whole numbers were read as categories and, where some were, which were not."""
    table = reader.table
    if not (codes := [c for c in used if c in reader.guessed and table.kind(c) == "numeric"]):
        return
    reader.notes.append(Message("note.codes_as_categories", columns=codes))
    numbers = [c for c in unnamed if reader.kind(c) == "numeric" and not reader.held_back(c)]
    if whole := [c for c in numbers if all(isinstance(x, int) for x in table.answers(c).levels)]:
        reader.notes.append(Message("role.not_codes", columns=whole))
