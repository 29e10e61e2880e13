"""Co-inertia: what two analyses of the same rows have in common."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from facto_widgets.analysis.derived.derivation import derivation, derived_from
from facto_widgets.analysis.derived.joining import joined, places_of
from facto_widgets.analysis.groups.paths import Path, find_path, group_label
from facto_widgets.analysis.nodes import Block, Node, triplet_of
from facto_widgets.analysis.origin import Origin
from facto_widgets.analysis.plan import Plan, Request
from facto_widgets.analysis.result import Analysis, check_analysis
from facto_widgets.analysis.sample import Sample
from facto_widgets.analysis.solution import Solution
from facto_widgets.engine.arrays import Floats, Ints
from facto_widgets.engine.coinertia import paired_axes
from facto_widgets.engine.decomposition import Decomposition
from facto_widgets.engine.matrix import Matrix
from facto_widgets.engine.permutation import Rv
from facto_widgets.tables.labels import Label, flat_index
from facto_widgets.tables.table import Table
from facto_widgets.text import DataError, Message

SAME_WEIGHTS = 1e-6


@dataclass(frozen=True)
class Borrowed:
    """Codes new rows as the analysis that a block comes from does."""

    analysis: Analysis
    block: int
    names: Mapping[Label, Label]

    def __call__(self, sample: Sample) -> Matrix:
        known = {old: new for old, new in self.names.items() if new in sample.table}
        frame = sample.table.frame.iloc[:, list(map(sample.table.position, known.values()))]
        rows = self.analysis.new_sample(Table(frame.set_axis(flat_index(known), axis=1)))
        return self.analysis.solution.root.blocks[self.block].encode(rows)


def _places(first: Sample, second: Sample) -> Ints:
    """Where each row of the first lies in the second, once both prove to weigh the same rows."""
    places = places_of(first.index, second.index)
    extra = np.flatnonzero(second.active & ~np.isin(np.arange(len(second.index)), places))
    odd = [*first.table.name_rows(np.flatnonzero(places < 0)), *second.table.name_rows(extra)]
    if odd:
        raise DataError("derived.rows_differ", rows=odd)
    if not (same := np.isclose(first.weights, second.weights[places], SAME_WEIGHTS, 0)).all():
        raise DataError("derived.weights_differ", row=first.table.row_label(same.argmin()))
    return places


def _side(analysis: Analysis, path: Path, rows: Ints, names: Mapping[Label, Label]) -> Node:
    """An analysis as a group, balanced as in MFA."""
    analysis.table.check_every_cell()
    own = analysis.solution.unturned
    blocks = tuple(
        Block(
            path,
            block.coding.renamed(names),
            block.matrix.take(rows),
            block.weights,
            coder=Borrowed(analysis, position, names),
        )
        for position, block in enumerate(own.root.blocks)
    )
    requests = tuple(Request(type(block.coding), block.coding.columns) for block in blocks)
    plan = Plan(analysis.method, requests, path=path)
    return Node(plan, (), blocks, own.root.decomposition.reaching(), 1 / float(own.eigenvalues[0]))


def _solve(sides: tuple[Node, ...], sample: Sample) -> Decomposition:
    if len(sides) < 2:
        raise DataError("derived.nothing_left")
    return paired_axes([(triplet_of(side.blocks, sample), side.decomposition) for side in sides])


def _rv_of(analyses: list[Analysis], places: list[Ints], rows: Ints, weights: Floats) -> Rv:
    """Filled cells count as the mean. A table of counts keeps the weights, which are its margin."""
    sides = []
    for analysis, own in zip(analyses, places, strict=True):
        solution = analysis.solution.unturned
        table, unfilled = solution.triplet.table, replace(solution.sample, filled={})
        if solution.sample.filled:
            table = Matrix.side_by_side(block.encode(unfilled) for block in solution.root.blocks)
        factors = table.take(own[rows]) @ solution.root.decomposition.reaching().projector
        sides.append(np.ascontiguousarray(factors - weights @ factors))
    x, y = sides[::-1] if analyses[1].sample.margin else sides
    pairs = zip(analyses, places, strict=True)
    removed = tuple(design.take(own[rows]) for each, own in pairs for design in each.removed)
    return Rv(x, y, weights, removed)


def _both_samples(first: Sample, second: Sample, rows: Ints) -> tuple[Sample, dict[Label, Label]]:
    """The first, with the second's columns; and the names that those then have."""
    sample, names = joined(first, second.table.frame.iloc[rows])
    columns = {kind: list(own) for kind, own in first.active_columns.items()}
    for kind, own in second.active_columns.items():
        columns[kind] = list(dict.fromkeys([*columns.get(kind, []), *(names[c] for c in own)]))
    filled = {
        names[column]: values[np.searchsorted(gaps, rows[np.isin(rows, gaps)])]
        for column, values in second.filled.items()
        for gaps in [second.table.gaps(column)]
    }
    if second.margin and not first.margin:
        margin = [names[column] for column in second.margin]
        masses = second.masses[rows]
        sample = replace(sample, margin=margin, masses=masses, size=second.size, counted=True)
    return replace(
        sample,
        active_columns=columns,
        treatments=second.treatments | first.treatments,
        filled={**first.filled, **filled},
        derived=True,
    ), names


def _paired(parent: Analysis, first: Analysis, second: Analysis, paths: list[Path]) -> Analysis:
    places = [np.arange(len(first.rows)), _places(first.sample, second.sample)]
    sample, names = _both_samples(first.sample, second.sample, places[1])
    own_names = {column: column for column in first.sample.table.columns}
    sides = _side(first, paths[0], places[0], own_names), _side(second, paths[1], places[1], names)
    if not len((axes := _solve(sides, sample)).eigenvalues):
        raise DataError("derived.unrelated")
    plan = Plan(parent.method, children=tuple(side.plan for side in sides))
    root = Node(plan, sides, sides[0].weighted_blocks + sides[1].weighted_blocks, axes, 1.0, _solve)
    solution = Solution(sample, root, parent.solution.supplementary, parent.solution.max_axes)
    norms = [np.linalg.norm(side.decomposition.eigenvalues) for side in sides]
    rv = min(float(axes.inertia / norms[0] / norms[1]), 1.0)
    question = Message("derived.coinertia", tables=list(map(group_label, paths)), rv=rv)
    # Fitted rows repeat what explains them, and so are no sample to shuffle.
    is_fitted = first.explanatory or second.explanatory
    permuted = None if is_fitted else partial(_rv_of, [first, second], places)
    origin = Origin(parent, question, rv, (), first.removed, (), permuted, rests_on_test=True)
    return replace(derived_from(parent, solution, origin), imputation=None)


@derivation(title=lambda second: Message("derived.coinertia_title"))
def coinertia(first: Analysis, second: Analysis) -> Analysis:
    check_analysis(second)
    paths: list[Path] = [(Message("derived.first"),), (Message("derived.second"),)]
    return _paired(first, first, second, paths)


def _title(first: Label, second: Label) -> Message:
    return Message("derived.group_coinertia_title", tables=[first, second])


@derivation(title=_title)
def group_coinertia(analysis: Analysis, first: Label, second: Label) -> Analysis:
    """The co-inertia of two of its groups."""
    paths = [find_path(list(analysis.groups.groups), name) for name in (first, second)]
    if paths[0][: len(paths[1])] == paths[1] or paths[1][: len(paths[0])] == paths[0]:
        raise DataError("derived.two_groups")
    paired = _paired(analysis, analysis.separate(first), analysis.separate(second), paths)
    shown = {column: "supplementary" for column in paired.coded_roles if column in analysis.roles}
    return replace(paired, roles=shown | {c: paired.coded_roles[c] for c in shown})


def of_two(first: Analysis, second: Analysis) -> Analysis:
    """The pairs of axes along which two analyses of the same rows covary most.

    The two are its groups, "first" and "second", and `partial_points()` are their rows'
    standardised scores. A row lies midway between its two. `share` is the RV.

    >>> import facto_widgets as fw
    >>> cities = fw.datasets.temperatures()
    >>> climate, place = fw.pca(cities.iloc[:, :12]), fw.pca(cities[["latitude", "longitude"]])
    >>> fw.coinertia(climate, place).n_axes
    2
    """
    check_analysis(first)
    return first.coinertia(second)
