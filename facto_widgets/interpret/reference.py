"""The eigenvalues that chance gives, when every column is shuffled on its own."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from facto_widgets.analysis.imputation import Imputation
from facto_widgets.analysis.nodes import eigenvalues_of
from facto_widgets.analysis.plan import Plan
from facto_widgets.analysis.result import Analysis
from facto_widgets.analysis.sample import RowOptions, Sample, draw_sample
from facto_widgets.analysis.treatments import Impute
from facto_widgets.engine import inference
from facto_widgets.engine.arrays import Floats, Ints, ratio
from facto_widgets.engine.permutation import are_few_cells, dealt
from facto_widgets.engine.progress import Progress, reporting_to
from facto_widgets.interpret.draws import rounds, start
from facto_widgets.interpret.resampling import LARGEST_POISSON
from facto_widgets.interpret.significance import most_weighted
from facto_widgets.tables.checks import checked
from facto_widgets.tables.design import cell_squares
from facto_widgets.tables.drawn import DrawnTable
from facto_widgets.tables.labels import Label, flat_index
from facto_widgets.text import DataError

PERMUTATIONS = 100


@checked
def permutation_reference(
    analysis: Analysis,
    *,
    replicates: int = PERMUTATIONS,
    seed: int = 0,
    progress: Progress | None = None,
) -> "pd.Series[float]":
    """The 95th percentile of each eigenvalue when every column is shuffled on its own.

    Counts are drawn under independence. It is a guide and not a rule: after a strong first axis,
    later ones can lie below it and still be worth reading.
    """
    random, solution = start(analysis, seed, progress), analysis.solution
    if obstacle := analysis.reference_obstacle:
        raise DataError(obstacle.key, **obstacle.places)
    plan, values = _active_part(solution.root.plan), []
    samples = _samples(solution.sample, plan.active_columns(), most_weighted(solution), random)
    if _keeps_margins(solution.sample, plan):
        plan = _learnt(plan, solution.sample)
    for _ in rounds(replicates, progress):
        sample = next(samples)
        if sample and analysis.imputation and solution.sample.filled:
            with reporting_to(None):
                sample = Imputation(plan, sample, Impute(analysis.imputation.n_axes)).filled([])
        found = eigenvalues_of(plan, sample)[: solution.n_axes] if sample else np.empty(0)
        values.append(np.append(found, np.zeros(solution.n_axes - len(found))))
    axes = pd.RangeIndex(1, solution.n_axes + 1, name="axis")
    return pd.Series(inference.upper_reference(np.array(values)), axes, name="reference")


def _active_part(plan: Plan) -> Plan:
    children = tuple(_active_part(child) for child in plan.children if child.active)
    return replace(plan, children=children, active=True)


def _keeps_margins(sample: Sample, plan: Plan) -> bool:
    """Whether a shuffled column has the same mean, spread and shares as the true one."""
    is_even = sample.repeats_rows or not np.ptp(sample.weights[sample.active])
    is_drawn = "counts" in plan.active_columns()
    return is_even and not is_drawn and not sample.table.gaps_in(plan.columns())


def _learnt(plan: Plan, sample: Sample) -> Plan:
    requests = (replace(x, learnt=x.learn(sample, True, [])) for x in plan.requests if x.columns)
    children = (_learnt(child, sample) for child in plan.children)
    return replace(plan, requests=tuple(requests), children=tuple(children))


def _samples(
    sample: Sample, columns: dict[str, list[Label]], still: Label, random: np.random.Generator
) -> Iterator[Sample | None]:
    """None if a draw leaves fewer than two rows, as it may with a handful of counts."""
    counted, numeric, categorical = (
        columns.get(x, []) for x in ("counts", "numeric", "categorical")
    )
    table, header = sample.table, flat_index([*counted, *numeric, *categorical]).astype(object)
    numbers = [table.raw_numbers(column) for column in numeric]
    answers = [table.answers(column) for column in categorical]
    # Incomplete rows are gone already, except from a supplementary group, which keeps its gaps.
    treatments = {"numeric": "mean", "categorical": "category"}
    treatments |= {kind: way for kind, way in sample.treatments.items() if way != "drop"}
    tables = _independent_counts(sample, counted, random)
    for rows, weights in _orders(sample, [*numeric, *categorical], still, random):
        drawn = np.empty((len(weights), len(counted) + len(numeric)), order="F")
        for cells, values, own in zip(drawn.T[len(counted) :], numbers, rows, strict=False):
            values.take(own, out=cells, mode="clip")
        if counted:
            drawn[:, : len(counted)] = next(tables)
        pairs = zip(answers, rows[len(numeric) :], strict=True)
        shuffled = DrawnTable(header, drawn, [replace(x, codes=x.codes[own]) for x, own in pairs])
        if not counted:
            kept, size, is_counted = np.arange(len(weights)), sample.size, sample.repeats_rows
            yield Sample(shuffled, kept, weights, weights, size, treatments, columns, is_counted)
        elif np.count_nonzero(drawn[:, : len(counted)].any(axis=1)) < 2:
            yield None
        else:
            yield draw_sample(shuffled, columns, RowOptions(missing=treatments), [])


def _orders(
    sample: Sample, columns: list[Label], still: Label, random: np.random.Generator
) -> Iterator[tuple[Ints, Floats]]:
    """For each column, the rows that give its cells; and the weights of the lines so made."""
    rows = np.flatnonzero(sample.active)
    if not sample.repeats_rows:
        return _shuffled(rows, sample.weights[rows], [x == still for x in columns], random)
    classes = [
        np.unique(sample.table.answers(x).codes[rows], return_index=True, return_inverse=True)
        for x in columns
    ]
    totals = [np.bincount(codes, sample.copies).astype(np.intp) for *_, codes in classes]
    if are_few_cells(totals):
        return _dealt([rows[firsts] for _, firsts, _ in classes], totals, random)
    return _shuffled(*sample.individuals, [False] * len(columns), random)


def _shuffled(
    rows: Ints, weights: Floats, stays: list[bool], random: np.random.Generator
) -> Iterator[tuple[Ints, Floats]]:
    orders, still = np.tile(rows, (len(stays), 1)), np.flatnonzero(stays)
    while True:
        random.permuted(orders, axis=1, out=orders)
        orders[still] = rows
        yield orders, weights


def _dealt(
    givers: list[Ints], totals: Sequence[Ints], random: np.random.Generator
) -> Iterator[tuple[Ints, Floats]]:
    while True:
        held = (cells := dealt(totals, random)).nonzero()
        orders = np.array([rows[at] for rows, at in zip(givers, held, strict=True)])
        yield orders, cells[held] / cells.sum()


def _independent_counts(
    sample: Sample, columns: list[Label], random: np.random.Generator
) -> Iterator[Floats]:
    cells = np.nan_to_num(sample.table.numbers(columns))[sample.active]
    units = inference.cell_weights(cells, cell_squares(sample.table, columns)[sample.active])
    means = ratio(np.outer(cells.sum(axis=1), cells.sum(axis=0) / cells.sum()), units)
    drawn = np.minimum(means, LARGEST_POISSON)
    scales = np.sqrt(ratio(means, drawn))
    while True:
        yield (means + (random.poisson(drawn) - drawn) * scales) * units
