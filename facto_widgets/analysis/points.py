"""The clouds of rows and of columns, read off a fit."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from facto_widgets.analysis.clouds import Barycentres, Cloud, Directions
from facto_widgets.analysis.codings import Categories, Coding, Counts, Numbers
from facto_widgets.analysis.fit import Fit
from facto_widgets.analysis.sample import Sample
from facto_widgets.analysis.tree import Block
from facto_widgets.engine.arrays import Floats, ratio
from facto_widgets.engine.inference import v_tests
from facto_widgets.engine.matrix import Matrix
from facto_widgets.tables.table import Label, flat_index


@dataclass(frozen=True)
class CodedColumns:
    """The coded columns of one kind. A column that several groups use is here once."""

    fit: Fit
    blocks: list[tuple[Block, bool]]
    kept: list[int]
    labels: list[Label]

    @classmethod
    def of(cls, fit: Fit, kind: type[Coding]) -> "CodedColumns":
        blocks = [pair for pair in fit.blocks() if isinstance(pair[0].coding, kind)]
        firsts: dict[Label, int] = {}
        for position, label in enumerate(x for block, _ in blocks for x in block.coding.labels):
            firsts.setdefault(label, position)
        return cls(fit, blocks, list(firsts.values()), list(firsts))

    def each(self, read: Callable[[Any], Floats]) -> Floats:
        """One number for each column, read from its block."""
        return np.concatenate([[], *(read(block) for block, _ in self.blocks)])[self.kept]

    def by_axis(self, read: Callable[[Block], Floats]) -> Floats:
        nothing = np.empty((0, self.fit.n_axes))
        return np.vstack([nothing, *(read(block) for block, _ in self.blocks)])[self.kept]

    @property
    def coordinates(self) -> Floats:
        return self.by_axis(self.fit.column_coordinates)

    @property
    def weights(self) -> Floats:
        return np.concatenate([[], *(b.weights * active for b, active in self.blocks)])[self.kept]

    @property
    def groups(self) -> tuple[Any, ...]:
        paths = [block.path for block, _ in self.blocks for _ in block.weights]
        return tuple(paths[position] for position in self.kept)

    def variances(self) -> Floats:
        return self.each(lambda block: block.matrix.variances(self.fit.sample.weights))

    def covariances(self, factors: Floats) -> Floats:
        """With centred factors. For categories, these are the barycentres of their rows."""
        other = Matrix.of(factors)
        return self.by_axis(lambda block: block.matrix.covariances(other, self.fit.sample.weights))

    def barycentre_distances(self) -> Floats:
        space = self.fit.space

        def squared(block: Block) -> Floats:
            means = block.matrix.covariances(space.table, space.row_weights)
            return means**2 @ space.column_weights

        return self.each(squared)


def rows(fit: Fit) -> Cloud:
    measure = partial(fit.triplet.table.squared_distances, fit.triplet.column_weights)
    return Cloud(
        "plane", fit.sample.index, fit.eigenvalues, fit.factors, fit.sample.weights, measure
    )


def projected_rows(fit: Fit, sample: Sample) -> Cloud:
    table = Matrix.side_by_side(block.coding.encode(sample) for block in fit.root.blocks)
    measure = partial(table.squared_distances, fit.triplet.column_weights)
    return Cloud(
        "plane", sample.index, fit.eigenvalues, table @ fit.projector(), sample.weights, measure
    )


def columns(fit: Fit) -> Cloud:
    coded = CodedColumns.of(fit, Counts)
    index = fit.sample.table.column_index(coded.labels)
    return Cloud(
        "plane", index, fit.eigenvalues, coded.coordinates, coded.weights, coded.variances,
        groups=coded.groups,
    )  # fmt: skip


def variables(fit: Fit) -> Directions:
    coded = CodedColumns.of(fit, Numbers)
    deviations = coded.each(lambda block: block.coding.deviations / block.coding.scales)
    coordinates = coded.coordinates
    return Directions(
        "circle",
        fit.sample.table.column_index(coded.labels),
        fit.eigenvalues,
        coordinates,
        coded.weights,
        partial(np.square, deviations),
        groups=coded.groups,
        cosines=np.clip(coordinates / deviations[:, None], -1, 1),
    )


def categories(fit: Fit) -> Barycentres:
    coded = CodedColumns.of(fit, Categories)
    shares, standard = coded.each(lambda block: block.coding.shares), coded.coordinates
    means = standard * np.sqrt(fit.eigenvalues)
    by_row = fit.sample.squares
    ones = Matrix.of(np.ones((len(by_row), 1)))
    # A category's column is y / p − 1.
    squares = shares * (
        coded.each(lambda b: b.matrix.covariances(ones, by_row)[:, 0]) + by_row.sum()
    )
    dilated = fit.root.method == "mca"
    levels = [flat_index(label[level] for label in coded.labels) for level in (0, 1)]
    return Barycentres(
        "plane",
        pd.MultiIndex.from_arrays(levels, names=["variable", "category"]),
        fit.eigenvalues,
        standard if dilated else means,
        coded.weights,
        partial(ratio, 1 - shares, shares) if dilated else coded.barycentre_distances,
        inertias=coded.weights[:, None] * standard**2,
        groups=coded.groups,
        labels=coded.labels,
        shares=shares,
        means=means,
        squares=squares,
        scores=v_tests(standard, shares[:, None], squares[:, None], by_row.sum()),
    )


def links(fit: Fit, numeric: Directions, categorical: Barycentres) -> Cloud:
    """r² or η² of each variable. Its squared norm among the groups of variables is its rank."""
    owners = [variable for variable, _ in categorical.labels]
    starts = [k for k, name in enumerate(owners) if not k or name != owners[k - 1]]

    def stacked(of_numbers: Floats, of_categories: Floats) -> Floats:
        return (
            np.concatenate([of_numbers, np.add.reduceat(of_categories, starts)])
            if starts
            else of_numbers
        )

    squares = categorical.means**2 / fit.eigenvalues
    ranks = stacked(np.ones(len(numeric)), 1 - categorical.shares)
    return Cloud(
        "square",
        fit.sample.table.column_index([*numeric.index, *(owners[k] for k in starts)]),
        fit.eigenvalues,
        stacked(numeric.cosines**2, categorical.shares[:, None] * squares),
        stacked(numeric.weights, categorical.weights),
        ranks.copy,
        inertias=stacked(
            numeric.weights[:, None] * numeric.positions**2, categorical.weights[:, None] * squares
        ),
        groups=(*numeric.groups, *(categorical.groups[k] for k in starts)),
    )
