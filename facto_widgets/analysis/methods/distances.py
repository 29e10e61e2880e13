"""Analyses of distance tables: one alone, or several balanced as in MFA."""

import math
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from facto_widgets.analysis.building import analyse, method, variables
from facto_widgets.analysis.codings import Distances
from facto_widgets.analysis.codings.metric import Metric, MetricName
from facto_widgets.analysis.default_roles import MEASURES, Reader, choose_roles, weight_columns
from facto_widgets.analysis.derived.explanatory import Variables
from facto_widgets.analysis.groups.definitions import Group, group_roles, plan_groups
from facto_widgets.analysis.groups.outline import Outline
from facto_widgets.analysis.groups.paths import Path
from facto_widgets.analysis.method import Suggestion
from facto_widgets.analysis.plan import Plan, Request
from facto_widgets.analysis.result import Analysis
from facto_widgets.analysis.sample import RowOptions, TotalRows
from facto_widgets.analysis.treatments import Missing
from facto_widgets.tables.crossing import Weights
from facto_widgets.tables.limits import MAX_AXES
from facto_widgets.tables.table import Data, Label, Labels, Table, as_list, flat_index, remembered
from facto_widgets.text import DataError, Message

ASYMMETRY, DIAGONAL = 1e-5, 1e-3
"""What rounding may leave, as shares of the largest distance. A root makes much of it near 0."""


@remembered
def _holds_distances(table: Table) -> bool:
    if table.is_sparse:
        return False
    try:
        read_distances(table, False, "", [])
    except DataError:
        return False
    return True


def square_form(data: Data) -> Data:
    """Condensed distances as a square table. Anything else stays as it is."""
    if not (isinstance(data, np.ndarray) and data.ndim == 1):
        return data
    size = (1 + math.isqrt(1 + 8 * len(data))) // 2
    if size * (size - 1) != 2 * len(data):
        raise DataError("error.not_condensed", count=len(data))
    if size > MAX_AXES:
        raise DataError("error.too_many_axes", rows=size, columns=size, limit=MAX_AXES)
    square = np.zeros((size, size), data.dtype)
    square[np.triu_indices(size, 1)] = data
    return square + square.T


def _suggests(table: Table, named: Collection[Label]) -> Suggestion | None:
    return Suggestion(3, (Message("news.why_pcoa"),)) if _holds_distances(table) else None


@method(
    applies=_holds_distances,
    suggests=_suggests,
    variant=lambda options: "pcoa_of_measures" if options.get("metric") is not None else None,
    prepare=square_form,
)
def pcoa(
    distances: Data,
    *,
    metric: str | None = None,
    similarities: bool = False,
    supplementary: Any = (),
    supplementary_rows: Labels = (),
    weights: Weights = None,
    counts: Weights = None,
    n_axes: int = 10,
) -> Analysis:
    """Principal coordinates of a square table of distances, or of one half of it.

    It may be condensed, as SciPy's `pdist` gives it. Similarities become distances by subtraction
    from the largest. `supplementary` is a table of variables, whose rows are matched by label.
    With a `metric`, the table holds measures, and the keywords are those of `pcoa_of_measures`.

    >>> import facto_widgets as fw
    >>> import numpy as np
    >>> fw.pcoa(np.array([[0, 3, 4], [3, 0, 5], [4, 5, 0]])).n_axes
    2
    """
    name, notes = Message("word.the_distances"), list[Message]()
    table, columns = read_distances(Table.of(distances), similarities, name, notes)
    request = Request(Distances, columns, {"similarities": similarities, "name": name})
    rows = RowOptions(supplementary_rows, weights, counts)
    analysis = analyse(Reader(table, notes=notes), Plan("pcoa", (request,)), (), rows, n_axes)
    if isinstance(supplementary, pd.Series | pd.DataFrame):
        solution = Variables.find(analysis, supplementary).shown_in(analysis.solution)
        return replace(analysis, solution=solution)
    if as_list(supplementary):
        raise DataError("error.variables_beside_distances")
    return analysis


@method(
    kinds=MEASURES,
    controls=("metric",),
    keeps_rows=True,
    applies=lambda table: len(table) <= MAX_AXES and len(table.columns_of("numeric")) > 1,
)
def pcoa_of_measures(
    data: Data,
    *,
    metric: MetricName = "euclidean",
    active: Labels = None,
    supplementary: Labels = (),
    supplementary_rows: Labels = (),
    categorical: Labels = (),
    weights: Weights = None,
    counts: Weights = None,
    missing: Missing = None,
    total_rows: TotalRows = "supplementary",
    n_axes: int = 10,
) -> Analysis:
    """Principal coordinates of the distances between rows, by one of SciPy's metrics.

    The measures are also placed on the circle, by their correlations with the axes.

    >>> import facto_widgets as fw
    >>> fw.pcoa(fw.datasets.temperatures().iloc[:, :12], metric="cityblock").method
    'pcoa'
    """
    reader = MEASURES.reader(data, categorical)
    reserved = weight_columns(reader.table, weights, counts)
    chosen, projected = choose_roles(reader, active, supplementary, reserved)
    plan = Plan("pcoa", (Request(Metric, chosen, {"metric": metric}),))
    rows = RowOptions(supplementary_rows, weights, counts, missing)
    return analyse(reader, plan, variables(reader, chosen + projected), rows, n_axes, total_rows)


@method(applies=lambda table: False)
def mfa_of_distances(
    distances: Mapping[Label, Data],
    *,
    similarities: bool = False,
    active_groups: Labels = None,
    supplementary_groups: Labels = (),
    supplementary_rows: Labels = (),
    balance: bool = True,
    weights: Weights = None,
    counts: Weights = None,
    n_axes: int = 10,
) -> Analysis:
    """MFA of several tables of distances between the same rows, each table being a group.

    With `active_groups`, the tables named nowhere are left out.
    """
    if not isinstance(distances, Mapping) or not distances:
        raise DataError("error.needs_mapping")
    labels = _with_every_label(next(iter(distances.values()))).index
    frames, notes = {}, list[Message]()
    for name, given in distances.items():
        table, columns = read_distances(given, similarities, name, notes)
        if len(odd := labels.symmetric_difference(table.index, sort=False)):
            raise DataError("error.labels_differ", table=name, labels=odd.tolist())
        order = table.index.get_indexer(labels)
        frames[name] = table.frame.iloc[order][[columns[row] for row in order]]
    joined = Table(pd.concat(frames, axis=1))

    def leaf(path: Path, frame: pd.DataFrame) -> Plan:
        columns = [column for column in joined.columns if column[0] == path[0]]
        options = {"similarities": similarities, "name": path[0]}
        return Plan("pcoa", (Request(Distances, columns, options),))

    roles = group_roles(frames, active_groups, supplementary_groups)
    plan = plan_groups("mfa_of_distances", frames, roles, balance, leaf)
    rows = RowOptions(supplementary_rows, weights, counts)
    analysis = analyse(Reader(joined, notes=notes), plan, (), rows, n_axes)
    return replace(analysis, outline=Outline.of(dict.fromkeys(frames, Group([])), roles))


def read_distances(
    table: Table, similarities: bool, name: Label, notes: list[Message]
) -> tuple[Table, list[Label]]:
    """The table made whole and exactly symmetric, and its columns in the order of its rows."""
    table = _with_every_label(table)
    index, columns = table.index, _columns_in_row_order(table, name)
    given = table.numbers(columns)
    values, empty = given.copy(), np.nan_to_num(given) == 0
    below = np.tri(len(given), k=-1, dtype=bool)
    for half in (below, below.T):
        if empty[half].all() and not empty[half.T].all():
            values[half] = given.T[half]
            notes.append(Message("recode.mirrored", table=name))
    largest, diagonal = np.abs(np.nan_to_num(values)).max(), np.diag(given)
    np.fill_diagonal(values, np.nan_to_num(diagonal, nan=largest) if similarities else 0)
    faults = {
        "distance_gap": np.isnan(values),
        "not_symmetric": np.abs(values - values.T) > ASYMMETRY * largest,
    }
    if not similarities:
        faults["non_zero_diagonal"] = np.diag(np.abs(diagonal) > DIAGONAL * largest)
        faults["negative_distance"] = values < -ASYMMETRY * largest
    for key, cells in faults.items():
        if cells.any():
            row, column = np.argwhere(cells)[0]
            raise DataError(f"error.{key}", table=name, row=index[row], column=columns[column])
    values = (values + values.T) / 2
    if np.array_equal(values, given):
        return table, columns
    frame = pd.DataFrame(values, index, table.column_index(columns))
    frame.attrs = table.attrs
    return Table(frame), columns


def _with_every_label(table: Table) -> Table:
    """Rows may go unnamed, and half a table may lack its first row and last column, as in R."""
    frame, size = table.frame, len(table)
    if size != len(table.columns) or size > MAX_AXES:
        return table
    down, across = ([str(label) for label in side] for side in frame.axes)
    if set(down) == set(across):
        return table
    if frame.index.equals(pd.RangeIndex(size)):
        return Table(frame.set_axis(frame.columns))
    if size > 1 and down[:-1] == across[1:]:
        labels = flat_index([across[0], *down])
        return Table(frame.set_axis(down).set_axis(across, axis=1).reindex(labels, columns=labels))
    return table


def _columns_in_row_order(table: Table, name: Label) -> list[Label]:
    index, count = table.index, len(table)
    if count != len(table.columns):
        raise DataError("error.not_square", table=name, rows=count, columns=len(table.columns))
    if count > MAX_AXES:
        raise DataError("error.too_many_axes", rows=count, columns=count, limit=MAX_AXES)
    # Read from a file, the same label is a number down the side and text along the top.
    spelt = {str(column): column for column in table.columns}
    if (
        odd := [label for label in index if str(label) not in spelt]
        or index[index.duplicated()].tolist()
    ):
        raise DataError("error.rows_are_not_columns", table=name, labels=odd)
    return [spelt[str(label)] for label in index]
