"""The clouds of rows and of columns, read off a solution."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import compress
from typing import Any, cast

import numpy as np
import pandas as pd

from facto_widgets.analysis.clouds import Barycentres, Cloud, Directions
from facto_widgets.analysis.codings import Categories, Coding, Counts, Numbers
from facto_widgets.analysis.codings.categories import Variable
from facto_widgets.analysis.nodes import Block
from facto_widgets.analysis.sample import Sample
from facto_widgets.analysis.solution import Solution
from facto_widgets.engine.arrays import Floats, ratio
from facto_widgets.engine.inference import v_tests
from facto_widgets.engine.matrix import Matrix
from facto_widgets.tables.labels import Label, flat_index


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
        return np.concatenate([*(read(block) for block, _ in self.blocks), [0]])[self.kept]

    def of_row(self, row: int) -> Floats:
        return self.each(lambda block: block.matrix.take(np.array([row])).dense()[0])

    def listed(self, read: Callable[[Any], list[Any]]) -> list[Any]:
        """What each coding lists, once each."""
        return list(dict.fromkeys(x for block, _ in self.blocks for x in read(block.coding)))

    def by_axis(self, read: Callable[[Block], Floats]) -> Floats:
        nothing = np.zeros((1, self.solution.n_axes))
        return np.vstack([*(read(block) for block, _ in self.blocks), nothing])[self.kept]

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

    @property
    def inertias(self) -> Floats:
        return self.by_axis(self.solution.column_inertias) * (self.weights > 0)[:, None]

    def variances(self) -> Floats:
        """Of the actual columns, even where fitted ones build the axes."""
        observed = self.solution.observed
        blocks = {(b.path, id(b.coding)): b for b, _ in observed.blocks()}
        weights = observed.sample.weights
        return self.each(lambda b: blocks[b.path, id(b.coding)].matrix.variances(weights))

    def covariances(self, factors: Floats) -> Floats:
        """With centred factors. For categories, these are the barycentres of their rows."""
        other = Matrix.of(factors)
        return self.by_axis(
            lambda block: block.matrix.covariances(other, self.solution.sample.weights)
        )

    @cached_property
    def _recoded(self) -> tuple["CodedColumns | None", "CodedColumns | None"]:
        """None stands for these columns, since a cycle would keep their tables in memory."""
        sample = self.solution.sample
        members = self._held_in(self._narrowed(sample)) if sample.derived and self.labels else None
        is_filled = any(variable in sample.filled for variable, _ in self.labels)
        return members, self._held_in(replace(sample, filled={})) if is_filled else members

    @property
    def members(self) -> "CodedColumns":
        """The columns y / p − 1 of these categories, which a derived analysis no longer has."""
        return self._recoded[0] or self

    @property
    def answered(self) -> "CodedColumns":
        """The same, held only by the rows that gave them: tests take no imputed answer."""
        return self._recoded[1] or self

    def _narrowed(self, sample: Sample) -> Sample:
        """An imputed answer was shared among categories that a subcloud's rows may not all hold."""
        filled, bare = dict(sample.filled), replace(sample, filled={})
        learnt = {
            x.name: x.levels
            for block, _ in self.blocks
            for x in cast(Categories, block.coding).variables
        }
        for variable in filled.keys() & learnt:
            own = learnt[variable]
            held = Variable.learn(bare, variable, "impute").levels
            filled[variable] = filled[variable][:, [own.index(x) for x in held if x in own]]
        return replace(sample, filled=filled)

    def _held_in(self, sample: Sample) -> "CodedColumns":
        """A category that no row holds reads a column of zeros, after the last."""
        coding = Categories.as_held(sample, list(dict.fromkeys(x for x, _ in self.labels)))
        places = {label: place for place, label in enumerate(coding.labels)}
        block = Block((), coding, coding.encode(sample), coding.weights)
        kept = [places.get(label, len(places)) for label in self.labels]
        return replace(self, blocks=[(block, False)], kept=kept)

    @property
    def shares(self) -> Floats:
        return self.members.each(lambda block: block.coding.shares)

    def held(self) -> "CodedColumns":
        """Less the supplementary categories that none of a subcloud's rows holds."""
        if (shown := (self.shares > 0) | (self.weights > 0)).all():
            return self
        kept, labels = (list(compress(each, shown)) for each in (self.kept, self.labels))
        return replace(self, kept=kept, labels=labels)

    def barycentres(self, factors: Floats) -> Floats:
        return self.members.covariances(factors)

    def barycentre_distances(self) -> Floats:
        space = self.solution.observed.space

        def squared(block: Block) -> Floats:
            means = block.matrix.covariances(space.table, space.row_weights)
            return np.maximum(means**2 @ space.column_weights, 0)

        return self.members.each(squared)


def _rows(solution: Solution, sample: Sample, table: Matrix, positions: Floats) -> Cloud:
    measure = partial(solution.squared_distances, table)
    return Cloud("plane", sample.index, solution.eigenvalues, positions, sample.weights, measure)


def building_rows(solution: Solution) -> Cloud:
    """Those that build the axes, which may be fitted values."""
    return _rows(solution, solution.sample, solution.triplet.table, solution.factors)


def rows(solution: Solution) -> Cloud:
    """The actual rows. Each contributes as the row that stands for it in building the axes."""
    cloud = building_rows(solution.observed)
    if not solution.actual:
        return cloud
    return replace(cloud, inertias=cloud.weights[:, None] * solution.factors**2)


def projected_rows(solution: Solution, sample: Sample) -> Cloud:
    table = Matrix.side_by_side(block.encode(sample) for block in solution.observed.root.blocks)
    return _rows(solution, sample, table, table @ solution.projector())


def columns(solution: Solution) -> Cloud:
    coded = CodedColumns.of(solution, Counts)
    index = solution.sample.table.column_index(coded.labels)
    return Cloud(
        "plane", index, solution.eigenvalues, coded.coordinates, coded.weights, coded.variances,
        coded.inertias, coded.groups, scaling="columns",
    )  # fmt: skip


def variables(solution: Solution) -> Directions:
    coded = CodedColumns.of(solution, Numbers)
    is_derived = solution.sample.derived
    deviations = (
        np.sqrt(coded.variances()) if is_derived else coded.each(lambda b: b.coding.spreads)
    )
    coordinates = coded.coordinates
    measured = {c for b in solution.root.blocks if b.coding.reads_as for c in b.coding.columns}
    return Directions(
        "circle",
        solution.sample.table.column_index(coded.labels),
        solution.eigenvalues,
        coordinates,
        coded.weights,
        partial(np.square, deviations),
        coded.inertias,
        groups=coded.groups,
        cosines=np.clip(ratio(coordinates, deviations[:, None]), -1, 1),
        measured=np.array([label in measured for label in coded.labels], bool),
    )


def categories(solution: Solution) -> Barycentres:
    coded = CodedColumns.of(solution, Categories).held()
    sample, observed, roots = solution.sample, solution.observed, np.sqrt(solution.eigenvalues)
    tested, standard = coded.answered, coded.coordinates
    by_row, held = sample.squares, tested.each(lambda block: block.coding.shares)
    ones = Matrix.of(np.ones((len(by_row), 1)))
    # A category's column is y / p − 1.
    squares = held * (
        tested.each(lambda b: b.matrix.covariances(ones, by_row)[:, 0]) + by_row.sum()
    )
    answered = standard * roots if tested is coded else tested.covariances(observed.factors)
    means, measure = standard * roots, coded.variances
    if sample.derived:  # only an active category has a column of its own in the analysis
        is_active = coded.weights > 0
        standard = np.where(
            is_active[:, None], standard, coded.barycentres(solution.factors) / roots
        )
        means, measure = coded.barycentres(observed.factors), partial(_own_variances, coded)
    dilated, labels = solution.dilates, set(coded.labels)
    levels = [flat_index(label[level] for label in coded.labels) for level in (0, 1)]
    return Barycentres(
        "plane",
        pd.MultiIndex.from_arrays(levels, names=["variable", "category"]),
        solution.eigenvalues,
        standard if dilated else means,
        coded.weights,
        measure if dilated else coded.barycentre_distances,
        inertias=coded.inertias,
        groups=coded.groups,
        scaling="columns" if dilated else "rows",
        trails=tuple(
            kept
            for trail in coded.listed(lambda coding: coding.trails)
            if (kept := tuple(label for label in trail if label in labels))
        ),
        rare=coded.listed(Categories.rare),
        labels=coded.labels,
        shares=coded.shares,
        means=means,
        squares=squares,
        scores=v_tests(answered / observed.spreads, held[:, None], squares[:, None], by_row.sum()),
    )


def _own_variances(coded: CodedColumns) -> Floats:
    return np.where(
        coded.weights > 0, coded.variances(), np.abs(ratio(1 - coded.shares, coded.shares))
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

    squares = (categorical.means / solution.observed.spreads) ** 2
    ranks = stacked(
        np.ones(len(numeric)), np.abs(1 - categorical.shares) * (categorical.shares > 0)
    )
    return Cloud(
        "square",
        solution.sample.table.column_index([*numeric.index, *(owners[k] for k in starts)]),
        solution.eigenvalues,
        stacked(numeric.cosines**2, categorical.shares[:, None] * squares),
        stacked(numeric.weights, categorical.weights),
        ranks.copy,
        inertias=stacked(cast(Floats, numeric.inertias), cast(Floats, categorical.inertias)),
        groups=(*numeric.groups, *(categorical.groups[k] for k in starts)),
    )
