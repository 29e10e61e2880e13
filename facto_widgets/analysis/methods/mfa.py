"""Multiple factor analysis, flat or hierarchical."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from facto_widgets.analysis.building import analyse, method, variables
from facto_widgets.analysis.codings import Counts
from facto_widgets.analysis.default_roles import EITHER, Reader, weight_columns
from facto_widgets.analysis.groups.definitions import (
    Group,
    Nested,
    group_roles,
    plan_groups,
    read_groups,
)
from facto_widgets.analysis.groups.outline import Outline
from facto_widgets.analysis.groups.paths import Path
from facto_widgets.analysis.method import Suggestion
from facto_widgets.analysis.options import read_passive
from facto_widgets.analysis.plan import Plan, Request
from facto_widgets.analysis.result import Analysis
from facto_widgets.analysis.sample import RowOptions, TotalRows
from facto_widgets.analysis.treatments import Missing
from facto_widgets.tables.crossing import Weights
from facto_widgets.tables.labels import Label, Labels
from facto_widgets.tables.table import Data, Table
from facto_widgets.text import Message


def _suggests(table: Table, named: Collection[Label]) -> Suggestion | None:
    grouped = table.header.nlevels > 1 and not table.columns_of("mixed")
    return Suggestion(4, (Message("news.why_mfa"),)) if grouped else None


@method(kinds=EITHER, suggests=_suggests)
def mfa(
    data: Data,
    groups: Nested | None = None,
    *,
    active_groups: Labels = None,
    supplementary_groups: Labels = (),
    supplementary: Labels = (),
    supplementary_rows: Labels = (),
    categorical: Labels = (),
    passive: Labels = (),
    balance: bool = True,
    weights: Weights = None,
    counts: Weights = None,
    missing: Missing = None,
    total_rows: TotalRows = "supplementary",
    n_axes: int = 10,
) -> Analysis:
    """Multiple factor analysis: each group's weights are divided by its first eigenvalue.

    `groups` maps a name to a list of columns or a `Group`. A `supplementary` column leaves its
    group; one named nowhere is left out, and so is a group once `active_groups` is given.
    ``balance=False`` shows what the balancing is for.

    >>> import facto_widgets as fw
    >>> wines, groups = fw.datasets.wine(), fw.datasets.wine_groups()
    >>> mfa = fw.mfa(wines, groups=groups, supplementary_groups=["origin", "overall"])
    >>> mfa.eigenvalues["eigenvalue"].head(2).round(2).tolist()
    [3.46, 1.37]
    """
    reader = EITHER.reader(data, categorical)
    tree, projected = read_groups(reader.table, groups), reader.table.find_columns(supplementary)
    if groups is None:
        reserved = weight_columns(reader.table, weights, counts)
        usual = reader.usual_roles()
        held = [
            c for c, role in usual.items() if role != "active" and c not in projected + reserved
        ]
        reader.notes += reader.reasons(held)
        projected += [column for column in held if usual[column] == "supplementary"]
    nested = any(isinstance(content, Mapping) for content in tree.values())
    leaf = partial(_leaf, reader, set(projected), set(read_passive(reader.table, passive)))
    roles = group_roles(tree, active_groups, supplementary_groups)
    plan = plan_groups("hmfa" if nested else "mfa", tree, roles, balance, leaf)
    outline = Outline.of(tree, roles)
    counted = {c for group in outline.groups.values() if group.frequencies for c in group.columns}
    extras = (
        Request(Counts, [column for column in projected if column in counted]),
        *variables(reader, [column for column in projected if column not in counted]),
    )
    rows = RowOptions(supplementary_rows, weights, counts, missing)
    return replace(analyse(reader, plan, extras, rows, n_axes, total_rows), outline=outline)


@method(kinds=EITHER, same_as="mfa")
def hmfa(
    data: Data,
    groups: Nested | None = None,
    *,
    active_groups: Labels = None,
    supplementary_groups: Labels = (),
    supplementary: Labels = (),
    supplementary_rows: Labels = (),
    categorical: Labels = (),
    passive: Labels = (),
    balance: bool = True,
    weights: Weights = None,
    counts: Weights = None,
    missing: Missing = None,
    total_rows: TotalRows = "supplementary",
    n_axes: int = 10,
) -> Analysis:
    """Hierarchical MFA: groups nest to any depth, and are balanced from the leaves up.

    Results name a subgroup "parent/child". The other keywords are those of `mfa`.
    """
    return mfa(**locals())


def _leaf(reader: Reader, projected: set[Any], passive: set[Any], path: Path, group: Group) -> Plan:
    columns = [column for column in group.columns if column not in projected]
    numeric, categorical = reader.split(columns)
    if group.frequencies:
        if categorical:
            raise reader.table.why_not_numbers(categorical[0])
        return Plan("ca", (Request(Counts, numeric, {"own_margin": True}),))
    name = "famd" if numeric and categorical else "mca" if categorical else "pca"
    return Plan(
        name, variables(reader, columns, group.scale, passive=passive, averaged=not numeric)
    )
