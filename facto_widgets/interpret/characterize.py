"""What sets each class of a partition apart, by test values."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from facto_widgets.analysis.codings import Categories, Counts, Numbers
from facto_widgets.analysis.default_roles import EITHER, weight_columns
from facto_widgets.analysis.inertia import read_classes
from facto_widgets.analysis.result import Analysis
from facto_widgets.analysis.sample import RowOptions, Sample, draw_sample, held_counts, read_counts
from facto_widgets.engine import inference
from facto_widgets.engine.arrays import (
    Floats,
    Ints,
    class_masses,
    class_sums,
    largest,
    ratio,
    slabs,
)
from facto_widgets.tables.checks import checked
from facto_widgets.tables.crossing import Weights, codes_with_gaps
from facto_widgets.tables.design import cell_squares, find_obstacle
from facto_widgets.tables.labels import Label, Labels, as_list, flat_index
from facto_widgets.tables.limits import MAX_DESCRIBED
from facto_widgets.tables.sparse import sparse_class_sums
from facto_widgets.tables.table import Data, Table
from facto_widgets.tables.totals import find_total_rows, total_columns
from facto_widgets.text import DataError, Speaker
from facto_widgets.text.markup import plain_table, tag

SHOWN_LINES = 12


@dataclass(frozen=True, eq=False)
class Description:
    """Within each class, lines run from the highest test value to the lowest.

    Where nothing can be tested, as with shares, test values are NaN, and the gaps give the order.
    """

    numeric: pd.DataFrame
    """Indexed by (class, variable)."""
    categories: pd.DataFrame
    """Indexed by (class, variable, category). Shares are percentages."""
    frequencies: pd.DataFrame
    """Indexed by (class, column), for columns of counts."""

    def _repr_html_(self) -> str:
        say = Speaker()
        tables = [t for t in (self.numeric, self.categories, self.frequencies) if len(t)]
        strongest = [t.iloc[np.sort(largest(np.abs(strengths(t)), SHOWN_LINES))] for t in tables]
        shown = (
            plain_table(
                ["", *table.columns],
                (
                    [say.label(label), *(say.number(x, ".3g") for x in line)]
                    for label, *line in table.itertuples()
                ),
            )
            for table in strongest
        )
        return tag("div", shown)._repr_html_()


def strengths(figures: "pd.DataFrame | Mapping[str, Floats]") -> Floats:
    """The test values or, if there are none, each gap from the overall figure in deviations."""
    if not np.isnan(scores := np.asarray(figures["v_test"])).all():
        return scores
    if "class_mean" in figures:
        return ratio(figures["class_mean"] - figures["overall_mean"], figures["overall_deviation"])
    overall = figures["overall_share"]
    return ratio(figures["share_in_class"] - overall, np.sqrt(np.abs(overall * (100 - overall))))


@checked
def characterize(
    data: Data | Analysis,
    by: Any,
    *,
    categorical: Labels = (),
    frequencies: Labels = (),
    weights: Weights = None,
    counts: Weights = None,
) -> Description:
    """Describe each class of `by`, a column's name or a Series, by the other columns.

    `frequencies` names columns of counts. Given an analysis, it takes that analysis's active rows,
    weights and variables. A gap is a category, or is left out of its numeric variable's figures.
    Keys, dates and rows of totals describe nothing.

    >>> import facto_widgets as fw
    >>> fw.characterize(fw.datasets.tea(), "sex").categories.index[0]
    ('F', 'feminine', 'feminine')
    """
    own = [] if isinstance(by, pd.Series) else [by]
    weighted = weights is not None or counts is not None
    if isinstance(data, Analysis):
        if weighted or as_list(categorical) or as_list(frequencies):
            raise DataError("inference.analysis_has_its_own")
        codes, classes = read_classes(data.table, by)
        return describe_rows(data, codes[data.sample.positions], classes, without=own)
    reader = EITHER.reader(data, categorical)
    table, counted = reader.table, reader.table.find_columns(frequencies)
    if counted and weighted:
        raise DataError("error.weights_with_frequencies")
    codes, classes = read_classes(table, by)
    reserved = [*own, *counted, *weight_columns(table, weights, counts)]
    roles = reader.usual_roles()
    others = [column for column in table.columns if column not in reserved]
    for refusal in filter(None, map(reader.refusal, others)):
        raise refusal
    numeric, categorical = reader.split([column for column in others if roles[column] != "out"])
    totals = total_columns(table, True) if counted else []
    margin = [column for column in counted if column not in totals]
    aside = table.name_rows(find_total_rows(table, [*margin, *numeric]))
    sample = draw_sample(table, {}, RowOptions(aside, weights, counts), [])
    return describe(sample, codes, classes, numeric, categorical, counted, margin)


def describe_rows(
    analysis: Analysis, codes: Ints, classes: list[Label], without: list[Label] | None = None
) -> Description:
    """`codes` has one class for each row of the analysis."""
    kinds: dict[str, dict[Label, None]] = {
        "numeric": {},
        "categorical": {},
        "counts": {},
        "distances": {},
    }
    without = [*(without or []), *_taken_out(analysis)]
    for block, _ in analysis.solution.blocks():
        kinds[block.coding.kind] |= {c: None for c in block.coding.columns if c not in without}
    margin = analysis.sample.margin
    numeric, categorical, counted = (list(kinds[x.kind]) for x in (Numbers, Categories, Counts))
    return describe(_adjusted(analysis), codes, classes, numeric, categorical, counted, margin)


def _taken_out(analysis: Analysis) -> list[Label]:
    if not (origin := analysis.origin) or not origin.removed:
        return []
    return [*(() if origin.rests_on_test else origin.by), *_taken_out(origin.parent)]


def _adjusted(analysis: Analysis) -> Sample:
    """Once an effect is taken out, a number is its mean plus its residual, as the axes see it."""
    sample = analysis.sample
    if not analysis.removed:
        return sample
    frame = sample.table.frame.copy(deep=False)
    for block, _ in analysis.solution.observed.blocks():
        if isinstance(coding := block.coding, Numbers) and block.transforms:
            values = sample.table.numbers(coding.columns)
            means = ratio(
                sample.weights @ np.nan_to_num(values), sample.weights @ ~np.isnan(values)
            )
            adjusted = 0 * values + means + block.matrix.dense() * coding.scales
            for column, own in zip(coding.columns, adjusted.T, strict=True):
                frame.isetitem(sample.table.position(column), own)
    return replace(sample, table=Table(frame))


def describe(
    sample: Sample,
    codes: Ints,
    classes: list[Label],
    numeric: list[Label],
    categorical: list[Label],
    counted: list[Label],
    margin: list[Label] | None = None,
) -> Description:
    count, table = len(classes), sample.table
    width = len(numeric) + len(counted) + sum(len(table.answers(c).levels) for c in categorical)
    if count * width > MAX_DESCRIBED:
        raise DataError("inference.too_many_lines", classes=count, width=width, limit=MAX_DESCRIBED)
    held = np.flatnonzero(np.bincount(codes, sample.weights, count))

    def tidy(figures: dict[str, Floats], **levels: list[Label]) -> pd.DataFrame:
        order = np.argsort(-strengths(figures)[held], axis=1, kind="stable")
        lines, items = np.repeat(held, order.shape[1]), order.ravel()
        arrays = [flat_index(classes)[lines], *(flat_index(x)[items] for x in levels.values())]
        index = pd.MultiIndex.from_arrays(arrays, names=["class", *levels])
        shape = figures["v_test"].shape
        return pd.DataFrame(
            {k: np.broadcast_to(v, shape)[lines, items] for k, v in figures.items()}, index
        )

    figures, variables, levels = _categories(sample, codes, count, categorical)
    return Description(
        tidy(_means(sample, codes, count, numeric), variable=numeric),
        tidy(figures, variable=variables, category=levels),
        tidy(_frequencies(sample, codes, count, counted, margin or counted), column=counted),
    )


def _means(sample: Sample, codes: Ints, count: int, columns: list[Label]) -> dict[str, Floats]:
    sums, squares = np.empty((3, count, len(columns))), np.empty((count, len(columns)))
    means = np.empty(len(columns))
    for slab in slabs(len(columns), len(codes)):
        values = sample.table.numbers(columns[slab])
        present = ~np.isnan(values)
        weights = present * sample.weights[:, None]
        squares[:, slab] = class_sums(codes, count, present * sample.squares[:, None])
        values = np.nan_to_num(values, copy=False)
        means[slab] = ratio((weights * values).sum(axis=0), weights.sum(axis=0))
        values -= means[slab]
        for power in range(3):
            sums[power, :, slab] = class_sums(codes, count, weights)
            weights *= values
    masses, wholes = sums[0], sums.sum(axis=1)
    gaps, residue = ratio(sums[1], masses), ratio(wholes[1], wholes[0])
    deviations = np.sqrt(np.maximum(ratio(wholes[2], wholes[0]) - residue**2, 0))
    constant = deviations <= 1e-15 * np.abs(means)
    standard = ratio(gaps - residue, np.where(constant, 0, deviations))
    squares *= ratio(1, wholes[0] ** 2)
    scores = inference.v_tests(standard, ratio(masses, wholes[0]), squares, squares.sum(axis=0))
    absent = np.where(masses > 0, 0, np.nan)
    return {
        "v_test": scores,
        "p_value": inference.normal_p_values(scores),
        "class_mean": means + gaps + absent,
        "overall_mean": means + residue,
        "class_deviation": np.sqrt(np.maximum(ratio(sums[2], masses) - gaps**2, 0)) + absent,
        "overall_deviation": deviations,
    }


def _categories(
    sample: Sample, codes: Ints, count: int, columns: list[Label]
) -> tuple[dict[str, Floats], list[Label], list[Label]]:
    """The figures, with the variable and the category of each."""
    by_row = sample.weights, sample.squares
    crossed: list[Floats] = [np.empty((2, count, 0))]
    variables, levels = [], []
    for column in columns:
        answers, names = codes_with_gaps(sample.table, column)
        pairs = codes * len(names) + answers
        sums = np.reshape(
            [class_masses(pairs, x, count * len(names)) for x in by_row], (2, count, -1)
        )
        present = np.flatnonzero(sums[0].any(axis=0))
        crossed.append(sums[:, :, present])
        variables += [column] * len(present)
        levels += [names[level] for level in present]
    cells, squares = (
        _with_margins(own, class_masses(codes, x, count)[:, None])
        for own, x in zip(np.concatenate(crossed, axis=2), by_row, strict=True)
    )
    return (
        _shares(cells, *inference.share_tests(cells, squares, inference.MID_P)),
        variables,
        levels,
    )


def _frequencies(
    sample: Sample, codes: Ints, count: int, columns: list[Label], margin: list[Label]
) -> dict[str, Floats]:
    """A class's size is its total over the `margin`, on the rows where the column has no gap."""
    table, nothing = sample.table, np.empty((4, count, 0))
    if not columns:
        return _shares(nothing, nothing[0], nothing[0])
    inside = set(margin)
    is_inside = np.array([column in inside for column in columns])
    if table.sparse(columns) is not None:
        own = sparse_class_sums(held_counts(table, columns), codes, count, 1.0 * sample.active)
        untested = np.full_like(own, np.nan)
        sizes = own[:, is_inside].sum(axis=1, keepdims=True)
        return _shares(_with_margins(own, sizes), untested, untested)
    counts = read_counts(table, columns)
    present = ~np.isnan(counts) & sample.active[:, None]
    complete = sample.active & present[:, is_inside].all(axis=1)
    present &= complete[:, None]

    def sums(values: Floats) -> tuple[Floats, Floats]:
        totals = values[:, is_inside].sum(axis=1, keepdims=True)
        own, sizes = (class_sums(codes, count, np.where(present, x, 0)) for x in (values, totals))
        # A supplementary column is no part of the margin that it is compared with.
        return _with_margins(own, sizes), _with_margins(own, sizes + own * ~is_inside)

    squares = cell_squares(table, columns)
    if not complete.any() or find_obstacle(table, complete, margin):
        squares[:] = np.nan
    shown, tested = sums(counts)
    # Sums of uneven weights have no ties, which the doubled tail allows for.
    tail = inference.DOUBLED_TAIL if inference.are_even(counts, squares) else inference.MID_P
    return _shares(shown, *inference.share_tests(tested, sums(squares)[1], tail))


def _with_margins(cells: Floats, sizes: Floats) -> Floats:
    """Each cell, above the totals of its class, of its column, and of all."""
    return np.array(np.broadcast_arrays(cells, sizes, cells.sum(axis=0), sizes.sum(axis=0)))


def _shares(tables: Floats, scores: Floats, p_values: Floats) -> dict[str, Floats]:
    cells, sizes, margins, total = tables
    return {
        "v_test": scores,
        "p_value": p_values,
        "share_in_class": 100 * ratio(cells, sizes),
        "class_share": 100 * ratio(cells, margins),
        "overall_share": 100 * ratio(margins, total),
    }
