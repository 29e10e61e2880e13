"""Analyses of distance tables: one alone, or several balanced as in MFA."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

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
from facto_widgets.tables.distances import read_distances, square_form, with_every_label
from facto_widgets.tables.labels import Label, Labels, as_list
from facto_widgets.tables.limits import MAX_AXES
from facto_widgets.tables.table import Data, Table, remembered
from facto_widgets.text import DataError, Message


@remembered
def _holds_distances(table: Table) -> bool:
    if table.is_sparse:
        return False
    try:
        read_distances(table, False, "", [])
    except DataError:
        return False
    return True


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
    labels = with_every_label(next(iter(distances.values()))).index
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
