"""Huygens's theorem: a cloud's inertia, split between and within classes."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from facto_widgets.analysis.clouds import Cloud, by_axis
from facto_widgets.analysis.codings import Counts
from facto_widgets.analysis.solution import Solution
from facto_widgets.engine.arrays import Floats, Ints, class_means, class_sums, ratio
from facto_widgets.engine.matrix import Matrix
from facto_widgets.engine.regression import Classes, Predictors, whitening
from facto_widgets.tables.crossing import codes_with_gaps, crossed_codes
from facto_widgets.tables.labels import Label, flat_index
from facto_widgets.tables.limits import MAX_CATEGORIES
from facto_widgets.tables.table import Table
from facto_widgets.text import DataError


@dataclass(frozen=True, eq=False)
class InertiaSplit:
    """Inertias, with one row for each class and the columns "total", 1, 2, ..."""

    between: pd.DataFrame
    within: pd.DataFrame
    effects: pd.DataFrame | None = None
    """For two crossed factors, the between inertia of each, then "additive" and "interaction"."""

    @property
    def additive(self) -> "pd.Series[float]":
        return self._effect(-2)

    @property
    def interaction(self) -> "pd.Series[float]":
        return self._effect(-1)

    def _effect(self, line: int) -> "pd.Series[float]":
        if self.effects is None:
            raise DataError("derived.two_factors")
        return self.effects.iloc[line]

    def _with_sums(self) -> pd.DataFrame:
        parts = {"between": self.between, "within": self.within}
        summed = {name: pd.concat([t, t.sum().to_frame("all").T]) for name, t in parts.items()}
        return pd.concat(summed, names=["inertia", "class"])

    @property
    def contributions(self) -> pd.DataFrame:
        """Percentages of the total inertia, and of each axis's. The class "all" is their sum."""
        return 100 * self._with_sums() / (self.between.sum() + self.within.sum())

    @property
    def qualities(self) -> pd.DataFrame:
        """Each axis's share of a line's own total, from 0 to 1."""
        table = self._with_sums()
        return table.drop(columns="total") * ratio(1, table[["total"]].to_numpy())


def read_classes(table: Table, by: Any) -> tuple[Ints, list[Label]]:
    """Each row's class, from a Series, a column or a level of the index. A gap is a class."""
    index = table.index
    if isinstance(by, list | np.ndarray | pd.Index | pd.Categorical | pd.DataFrame):
        raise DataError("error.classes_need_labels")
    if isinstance(by, pd.Series):
        if not by.index.equals(index):
            by = _aligned(by, index)
    elif by in table or by not in index.names:
        return codes_with_gaps(table, table.find_columns([by])[0])
    else:
        by = pd.Series(index.get_level_values(by))
    return codes_with_gaps(Table(by.to_frame("class")), "class")


def _aligned(classes: "pd.Series[Any]", index: "pd.Index[Any]") -> "pd.Series[Any]":
    if not classes.index.is_unique or not index.isin(classes.index).any():
        raise DataError("error.classes_do_not_match")
    positions = classes.index.get_indexer(index)
    if pd.api.types.is_integer_dtype(classes):
        classes = classes.astype("Int64")
    return pd.Series(classes.array.take(positions, allow_fill=True))


def split_rows(solution: Solution, cloud: Cloud, by: Any) -> InertiaSplit:
    table = solution.sample.table
    if not isinstance(by, list | pd.DataFrame):
        return split_classes(solution, cloud, *read_classes(table, by))
    factors = [by.iloc[:, k] for k in range(by.shape[1])] if isinstance(by, pd.DataFrame) else by
    if len(factors) != 2:
        raise DataError("error.classes_need_labels")
    sides = [read_classes(table, factor) for factor in factors]
    cells = split_classes(solution, cloud, *crossed_codes(sides))
    main = [split_classes(solution, cloud, *side).between.sum() for side in sides]
    additive = _additive(solution, [codes for codes, _ in sides])
    lines = [*main, additive, np.maximum(cells.between.sum() - additive, 0)]
    names = [x.name if isinstance(x, pd.Series) else x for x in factors]
    index = flat_index([*names, "additive", "interaction"], name="effect")
    return replace(cells, effects=pd.DataFrame(np.array(lines), index, cells.between.columns))


def split_classes(
    solution: Solution, cloud: Cloud, codes: Ints, levels: list[Label]
) -> InertiaSplit:
    space = solution.space
    centres = Classes(codes, len(levels)).coefficients(space.table, cloud.weights)
    return _split(cloud, codes, levels, centres**2 @ space.column_weights)


def _additive(solution: Solution, factors: list[Ints]) -> Floats:
    """The inertia that both factors explain without their interaction: in all, and by axis."""
    space, weights = solution.space, solution.sample.weights
    if max(counts := [int(codes.max()) + 1 for codes in factors]) > MAX_CATEGORIES:
        raise DataError("derived.too_many_classes", count=max(counts), limit=MAX_CATEGORIES)
    pairs = zip(factors, counts, strict=True)
    indicators = np.hstack([Classes(*each).basis(weights) for each in pairs])
    design = Predictors.of(indicators, whitening(indicators, weights))
    whole, along = (
        (design.coefficients(table, weights) ** 2).sum(axis=0)
        for table in (space.table, Matrix.of(solution.factors))
    )
    return np.array([whole @ space.column_weights, *along])


def scaled_deviations(cloud: Cloud, codes: Ints, levels: list[Label]) -> pd.DataFrame:
    held = np.flatnonzero(np.bincount(codes, cloud.weights))
    if len(held) > MAX_CATEGORIES:
        raise DataError("derived.too_many_classes", count=len(held), limit=MAX_CATEGORIES)
    means = class_means(codes, len(levels), cloud.positions, cloud.weights)
    first, second = (held[side] for side in np.triu_indices(len(held), 1))
    sides = [flat_index(levels).take(side) for side in (first, second)]
    gaps = (means[first] - means[second]) / np.sqrt(cloud.weights @ cloud.positions**2)
    return by_axis(gaps, pd.MultiIndex.from_arrays(sides, names=["first", "second"]))


def split_columns(
    solution: Solution, cloud: Cloud, codes: Ints, levels: list[Label]
) -> InertiaSplit:
    counts = Matrix.side_by_side(block.matrix for block, _ in solution.active_blocks(Counts))
    members = (np.eye(len(levels))[codes] * cloud.weights[:, None])[: counts.width]
    centres = counts @ ratio(members, members.sum(axis=0))
    return _split(cloud, codes, levels, solution.sample.weights @ centres**2)


def _split(cloud: Cloud, codes: Ints, levels: list[Label], squared_centres: Floats) -> InertiaSplit:
    count, weights = len(levels), cloud.weights
    masses = np.bincount(codes, weights, count)
    means = class_means(codes, count, cloud.positions, weights)
    between = masses[:, None] * np.column_stack([squared_centres, means**2])
    squares = np.column_stack([cloud.squared_distances, cloud.positions**2])
    within = np.maximum(class_sums(codes, count, weights[:, None] * squares) - between, 0)
    held = np.flatnonzero(masses)
    index = flat_index((levels[code] for code in held), name="class")
    columns = pd.Index(["total", *range(1, means.shape[1] + 1)])
    return InertiaSplit(
        pd.DataFrame(between[held], index, columns), pd.DataFrame(within[held], index, columns)
    )
