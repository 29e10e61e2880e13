"""The clouds of rows and of columns, read off a solution."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from facto_widgets.analysis.clouds import Barycentres, Cloud, Directions
from facto_widgets.analysis.codings import Categories, Coding, Counts, Numbers
from facto_widgets.analysis.nodes import Block, encode
from facto_widgets.analysis.plan import Request
from facto_widgets.analysis.sample import Sample
from facto_widgets.analysis.solution import Solution
from facto_widgets.engine.arrays import Floats, ratio
from facto_widgets.engine.inference import v_tests
from facto_widgets.engine.matrix import Matrix
from facto_widgets.tables.table import Label, flat_index


@dataclass(frozen=True)
class CodedColumns:
    """The coded columns of one kind. A column that several groups use is here once."""

    solution: Solution
    blocks: list[tuple[Block, bool]]
    kept: list[int]
    labels: list[Label]

    @classmethod
    def of(cls, solution: Solution, kind: type[Coding]) -> "CodedColumns":
        blocks = [pair for pair in solution.blocks() if pair[0].coding.kind == kind.kind]
        firsts: dict[Label, int] = {}
        for position, label in enumerate(x for block, _ in blocks for x in block.coding.labels):
            firsts.setdefault(label, position)
        return cls(solution, blocks, list(firsts.values()), list(firsts))

    def each(self, read: Callable[[Any], Floats]) -> Floats:
        """One number for each column, read from its block."""
        return np.concatenate([[], *(read(block) for block, _ in self.blocks)])[self.kept]

    def listed(self, read: Callable[[Any], list[Any]]) -> list[Any]:
        """What each coding lists, once each."""
        return list(dict.fromkeys(x for block, _ in self.blocks for x in read(block.coding)))

    def by_axis(self, read: Callable[[Block], Floats]) -> Floats:
        nothing = np.empty((0, self.solution.n_axes))
        return np.vstack([nothing, *(read(block) for block, _ in self.blocks)])[self.kept]

    @property
    def coordinates(self) -> Floats:
        return self.by_axis(self.solution.column_coordinates)

    @property
    def weights(self) -> Floats:
        return np.concatenate([[], *(b.weights * active for b, active in self.blocks)])[self.kept]

    @property
    def groups(self) -> tuple[Any, ...]:
        paths = [block.path for block, _ in self.blocks for _ in block.weights]
        return tuple(paths[position] for position in self.kept)

    def variances(self) -> Floats:
        return self.each(lambda block: block.matrix.variances(self.solution.sample.weights))

    def covariances(self, factors: Floats) -> Floats:
        """With centred factors. For categories, these are the barycentres of their rows."""
        other = Matrix.of(factors)
        return self.by_axis(
            lambda block: block.matrix.covariances(other, self.solution.sample.weights)
        )

    def barycentre_distances(self) -> Floats:
        space = self.solution.space

        def squared(block: Block) -> Floats:
            means = block.matrix.covariances(space.table, space.row_weights)
            return means**2 @ space.column_weights

        return self.each(squared)


def rows(solution: Solution) -> Cloud:
    measure = partial(solution.triplet.table.squared_distances, solution.triplet.column_weights)
    return Cloud(
        "plane",
        solution.sample.index,
        solution.eigenvalues,
        solution.factors,
        solution.sample.weights,
        measure,
    )


def projected_rows(solution: Solution, sample: Sample) -> Cloud:
    table = Matrix.side_by_side(block.encode(sample) for block in solution.root.blocks)
    measure = partial(table.squared_distances, solution.triplet.column_weights)
    return Cloud(
        "plane",
        sample.index,
        solution.eigenvalues,
        table @ solution.projector(),
        sample.weights,
        measure,
    )


def columns(solution: Solution) -> Cloud:
    coded = CodedColumns.of(solution, Counts)
    index = solution.sample.table.column_index(coded.labels)
    return Cloud(
        "plane", index, solution.eigenvalues, coded.coordinates, coded.weights, coded.variances,
        groups=coded.groups, scaling="columns",
    )  # fmt: skip


def variables(solution: Solution) -> Directions:
    coded = CodedColumns.of(solution, Numbers)
    transformed = any(block.transforms for block, _ in coded.blocks)
    deviations = (
        np.sqrt(coded.variances()) if transformed else coded.each(lambda b: b.coding.spreads)
    )
    coordinates = coded.coordinates
    return Directions(
        "circle",
        solution.sample.table.column_index(coded.labels),
        solution.eigenvalues,
        coordinates,
        coded.weights,
        partial(np.square, deviations),
        groups=coded.groups,
        cosines=np.clip(ratio(coordinates, deviations[:, None]), -1, 1),
    )


def _as_answered(coded: CodedColumns) -> CodedColumns:
    """The same categories, held only by the rows that gave them: tests take no imputed answer."""
    sample = coded.solution.sample
    if not any(
        column in sample.filled for block, _ in coded.blocks for column in block.coding.columns
    ):
        return coded
    columns = list(dict.fromkeys(variable for variable, _ in coded.labels))
    (block,) = encode((Request(Categories, columns),), (), False, sample, [])
    places = {label: place for place, label in enumerate(block.coding.labels)}
    return replace(coded, blocks=[(block, False)], kept=[places[label] for label in coded.labels])


def categories(solution: Solution) -> Barycentres:
    coded = CodedColumns.of(solution, Categories)
    shares, standard = coded.each(lambda block: block.coding.shares), coded.coordinates
    means = standard * np.sqrt(solution.eigenvalues)
    tested = _as_answered(coded)
    by_row, held = solution.sample.squares, tested.each(lambda block: block.coding.shares)
    ones = Matrix.of(np.ones((len(by_row), 1)))
    # A category's column is y / p − 1.
    squares = held * (
        tested.each(lambda b: b.matrix.covariances(ones, by_row)[:, 0]) + by_row.sum()
    )
    answered = (
        standard
        if tested is coded
        else tested.covariances(solution.factors) / np.sqrt(solution.eigenvalues)
    )
    dilated = solution.dilates
    levels = [flat_index(label[level] for label in coded.labels) for level in (0, 1)]
    return Barycentres(
        "plane",
        pd.MultiIndex.from_arrays(levels, names=["variable", "category"]),
        solution.eigenvalues,
        standard if dilated else means,
        coded.weights,
        coded.variances if dilated else coded.barycentre_distances,
        inertias=coded.weights[:, None] * standard**2,
        groups=coded.groups,
        scaling="columns" if dilated else "rows",
        trails=tuple(coded.listed(lambda coding: coding.trails)),
        rare=coded.listed(Categories.rare),
        labels=coded.labels,
        shares=shares,
        means=means,
        squares=squares,
        scores=v_tests(answered, held[:, None], squares[:, None], by_row.sum()),
    )


def links(solution: Solution, numeric: Directions, categorical: Barycentres) -> Cloud:
    """r² or η² of each variable. Its squared norm among the groups of variables is its rank."""
    owners = [variable for variable, _ in categorical.labels]
    starts = [k for k, name in enumerate(owners) if not k or name != owners[k - 1]]

    def stacked(of_numbers: Floats, of_categories: Floats) -> Floats:
        return (
            np.concatenate([of_numbers, np.add.reduceat(of_categories, starts)])
            if starts
            else of_numbers
        )

    squares = categorical.means**2 / solution.eigenvalues
    ranks = stacked(np.ones(len(numeric)), 1 - categorical.shares)
    return Cloud(
        "square",
        solution.sample.table.column_index([*numeric.index, *(owners[k] for k in starts)]),
        solution.eigenvalues,
        stacked(numeric.cosines**2, categorical.shares[:, None] * squares),
        stacked(numeric.weights, categorical.weights),
        ranks.copy,
        inertias=stacked(
            numeric.weights[:, None] * numeric.positions**2, categorical.weights[:, None] * squares
        ),
        groups=(*numeric.groups, *(categorical.groups[k] for k in starts)),
    )
