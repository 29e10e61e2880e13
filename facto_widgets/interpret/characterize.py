"""What sets each class of a partition apart, by test values."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from facto_widgets.analysis.codings import Categories, Counts, Numbers
from facto_widgets.analysis.inertia import read_classes
from facto_widgets.analysis.result import Analysis
from facto_widgets.analysis.roles import Reader, choose_roles, weight_columns
from facto_widgets.analysis.sample import RowOptions, Sample, draw_sample, read_counts
from facto_widgets.engine.arrays import (
    Floats,
    Ints,
    class_masses,
    class_sums,
    ratio,
    slabs,
    v_tests,
)
from facto_widgets.engine.hypergeometric import log_p_values, normal_p_values, normal_scores
from facto_widgets.tables.crossing import Weights, codes_with_gaps
from facto_widgets.tables.table import Data, Label, Labels, Table, flat_index
from facto_widgets.text import Speaker
from facto_widgets.text.markup import plain_table, tag

SHOWN_LINES = 12
MID_P, DOUBLED_TAIL = 1, 2


@dataclass(frozen=True, eq=False)
class Description:
    """Within each class, lines run from the highest test value to the lowest."""

    numeric: pd.DataFrame
    """Indexed by (class, variable)."""
    categories: pd.DataFrame
    """Indexed by (class, variable, category). Shares are percentages."""
    frequencies: pd.DataFrame
    """Indexed by (class, column), for columns of counts."""

    def _repr_html_(self) -> str:
        say = Speaker()
        tables = [t for t in (self.numeric, self.categories, self.frequencies) if len(t)]
        strongest = [t.iloc[np.sort(np.argsort(-t["v_test"].abs())[:SHOWN_LINES])] for t in tables]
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

    >>> import facto_widgets as fw
    >>> fw.characterize(fw.datasets.tea(), "sex").categories.index[0]
    ('F', 'feminine', 'feminine')
    """
    own = [] if isinstance(by, pd.Series) else [by]
    if isinstance(data, Analysis):
        codes, classes = read_classes(data.table, by)
        return describe_rows(data, codes[data.fit.sample.positions], classes, without=own)
    reader = Reader.of(Table.of(data), categorical)
    table, counted = reader.table, reader.table.find_columns(frequencies)
    codes, classes = read_classes(table, by)
    reserved = [*own, *counted, *weight_columns(table, weights, counts)]
    others = set(table.columns) - set(reserved)
    columns = (
        choose_roles(reader, ["numeric", "categorical"], None, (), reserved)[0] if others else []
    )
    sample = draw_sample(table, {}, RowOptions(weights=weights, counts=counts), [])
    return describe(sample, codes, classes, *reader.split(columns), counted)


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
    for block, _ in analysis.fit.blocks():
        kinds[block.coding.kind] |= {
            c: None for c in block.coding.columns if c not in (without or [])
        }
    margin = analysis.fit.sample.active_columns.get("counts")
    numeric, categorical, counted = (list(kinds[x.kind]) for x in (Numbers, Categories, Counts))
    return describe(analysis.fit.sample, codes, classes, numeric, categorical, counted, margin)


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
    held = np.flatnonzero(np.bincount(codes, sample.weights, count))

    def tidy(figures: dict[str, Floats], **levels: list[Label]) -> pd.DataFrame:
        order = np.argsort(-figures["v_test"][held], axis=1, kind="stable")
        lines, items = np.repeat(held, order.shape[1]), order.ravel()
        arrays = [flat_index(classes)[lines], *(flat_index(x)[items] for x in levels.values())]
        index = pd.MultiIndex.from_arrays(arrays, names=["class", *levels])
        shape = figures["v_test"].shape
        return pd.DataFrame(
            {k: np.broadcast_to(v, shape)[lines, items] for k, v in figures.items()}, index
        )

    crossed: list[Floats] = [np.empty((count, 0))]
    variables, levels = [], []
    for column in categorical:
        answers, names = codes_with_gaps(table, column)
        cells = class_masses(codes * len(names) + answers, sample.weights, count * len(names))
        cells = cells.reshape(count, -1) * sample.size
        present = np.flatnonzero(cells.any(axis=0))
        crossed.append(cells[:, present])
        variables += [column] * len(present)
        levels += [names[level] for level in present]
    sizes = np.bincount(codes, sample.weights, count) * sample.size

    def totals(columns: list[Label]) -> Floats:
        values = np.nan_to_num(read_counts(table, columns)) * sample.active[:, None]
        return class_sums(codes, count, values)

    frequencies = totals(counted)
    class_totals = (totals(margin) if margin else frequencies).sum(axis=1)
    return Description(
        tidy(_means(sample, codes, count, numeric), variable=numeric),
        tidy(_shares(np.hstack(crossed), sizes, MID_P), variable=variables, category=levels),
        tidy(_shares(frequencies, class_totals, DOUBLED_TAIL), column=counted),
    )


def _means(sample: Sample, codes: Ints, count: int, columns: list[Label]) -> dict[str, Floats]:
    sums = np.empty((3, count, len(columns)))
    means = np.empty(len(columns))
    for slab in slabs(len(columns), len(codes)):
        values = sample.table.numbers(columns[slab])
        weights = ~np.isnan(values) * sample.weights[:, None]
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
    scores = v_tests(standard, ratio(masses, wholes[0]), sample.size * wholes[0])
    absent = np.where(masses > 0, 0, np.nan)
    return {
        "v_test": scores,
        "p_value": normal_p_values(scores),
        "class_mean": means + gaps + absent,
        "overall_mean": means + residue,
        "class_deviation": np.sqrt(np.maximum(ratio(sums[2], masses) - gaps**2, 0)) + absent,
        "overall_deviation": deviations,
    }


def _shares(cells: Floats, sizes: Floats, own_share: float) -> dict[str, Floats]:
    total, margins = float(sizes.sum()), cells.sum(axis=0)
    log_p = log_p_values(cells, sizes[:, None], np.minimum(margins, total), total, own_share)
    in_class, overall = 100 * ratio(cells, sizes[:, None]), 100 * ratio(margins, total)
    return {
        "v_test": normal_scores(log_p, in_class - overall),
        "p_value": np.exp(log_p),
        "share_in_class": in_class,
        "class_share": 100 * ratio(cells, margins),
        "overall_share": overall,
    }
