"""Huygens's theorem: a cloud's inertia, split between and within classes."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from facto_widgets.analysis.clouds import Cloud
from facto_widgets.analysis.codings import Counts
from facto_widgets.analysis.solution import Solution
from facto_widgets.engine.arrays import Floats, Ints, class_means, class_sums, ratio
from facto_widgets.engine.matrix import Matrix
from facto_widgets.tables.crossing import codes_with_gaps
from facto_widgets.tables.table import Label, Table, flat_index
from facto_widgets.text import DataError


@dataclass(frozen=True, eq=False)
class InertiaSplit:
    """Inertias, with one row for each class and the columns "total", 1, 2, ..."""

    between: pd.DataFrame
    within: pd.DataFrame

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
    index = table.frame.index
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


def split_rows(solution: Solution, cloud: Cloud, codes: Ints, levels: list[Label]) -> InertiaSplit:
    space, weights = solution.space, cloud.weights
    masses = np.bincount(codes, weights, len(levels))
    centres = ratio(space.table.class_sums(codes, len(levels), weights), masses[:, None])
    return _split(cloud, codes, levels, centres**2 @ space.column_weights)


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
    return InertiaSplit(*(pd.DataFrame(part[held], index, columns) for part in (between, within)))
