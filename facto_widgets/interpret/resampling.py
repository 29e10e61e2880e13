"""How far an analysis can be trusted. Every draw is seeded."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from facto_widgets.analysis.codings import Categories, Counts, Numbers
from facto_widgets.analysis.points import CodedColumns
from facto_widgets.analysis.result import Analysis, check_analysis
from facto_widgets.analysis.sample import RowOptions, Sample, draw_sample
from facto_widgets.analysis.tree import Plan, grow
from facto_widgets.engine.arrays import Floats, Ints, class_sums, ratio
from facto_widgets.engine.matrix import Matrix
from facto_widgets.tables.checks import check_whole, find_level
from facto_widgets.tables.crossing import codes_with_gaps
from facto_widgets.tables.table import Label, Table, flat_index
from facto_widgets.text import DataError

Progress = Callable[[float], object]
LEVEL = 0.95
REPLICATES = 200
PERMUTATIONS = 100
MOST_ROWS = 20_000
"""Beyond this, a replicate draws this many rows, and its spread is scaled to the full size."""
MOST_INDIVIDUALS = 1_000_000


def _rounds(count: int, progress: Progress | None) -> Iterator[int]:
    check_whole("replicates", count, 2)
    for done in range(count):
        yield done
        if progress:
            progress((done + 1) / count)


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
    check_analysis(analysis)
    fit, random = analysis.fit, np.random.default_rng(seed)
    for coding in (block.coding for block in fit.root.blocks):
        if coding.kind == "distances" or (isinstance(coding, Counts) and coding.model):
            raise DataError("error.no_permutation")
    plan, values = _active_part(fit.root.plan), []
    for _ in _rounds(replicates, progress):
        values.append(np.zeros(fit.n_axes))
        sample = _shuffled(fit.sample, plan.active_columns(), random)
        if sample and (root := grow(plan, sample, [])):
            found = root.decomposition.eigenvalues[: fit.n_axes]
            values[-1][: len(found)] = found
    axes = pd.RangeIndex(1, fit.n_axes + 1, name="axis")
    return pd.Series(np.quantile(values, LEVEL, axis=0), axes, name="reference")


def _active_part(plan: Plan) -> Plan:
    children = tuple(_active_part(child) for child in plan.children if child.active)
    return replace(plan, children=children, active=True)


def _shuffled(
    sample: Sample, columns: dict[str, list[Label]], random: np.random.Generator
) -> Sample | None:
    """None if the draw leaves fewer than two rows, as it may with a handful of counts."""
    rows, counted = np.flatnonzero(sample.active), columns.get("counts", [])
    weights = None if counted else pd.Series(sample.weights[rows])
    if sample.counted and not counted:
        size = min(max(round(sample.size), len(rows)), MOST_INDIVIDUALS)
        copies = random.multinomial(size, sample.weights[rows]).astype(np.intp)
        rows, weights = np.repeat(rows, copies), None
    drawn = {
        column: sample.table[column].array.take(random.permutation(rows))
        for kind in ("numeric", "categorical")
        for column in columns.get(kind, [])
    }
    if counted:
        totals = np.nansum(sample.table.numbers(counted)[rows], axis=0)
        cells = random.multinomial(np.ceil(totals).astype(np.int64), sample.weights[rows])
        if np.count_nonzero(cells.any(axis=0)) < 2:
            return None
        drawn |= dict(zip(counted, cells, strict=True))
    table = Table(pd.DataFrame(dict(enumerate(drawn.values()))).set_axis(flat_index(drawn), axis=1))
    # Incomplete rows are gone already, except from a supplementary group, which keeps its gaps.
    treatments = {"numeric": "mean"} | {k: v for k, v in sample.treatments.items() if v != "drop"}
    return draw_sample(table, columns, RowOptions(weights=weights, missing=treatments), [])


def _redraws(
    sample: Sample, replicates: int, seed: int, progress: Progress | None = None
) -> tuple[Iterator[tuple[Ints, Floats]], float]:
    """Resampled rows with their weights, and the factor that scales their spread."""
    random, active = np.random.default_rng(seed), np.flatnonzero(sample.active)
    size = min(len(active), MOST_ROWS)

    def draws() -> Iterator[tuple[Ints, Floats]]:
        for _ in _rounds(replicates, progress):
            if sample.counted:
                rows = active
                weights = 1.0 * random.multinomial(max(round(sample.size), 1), sample.weights[rows])
            else:
                rows = random.choice(active, size)
                weights = sample.weights[rows]
            yield rows, weights / weights.sum()

    return draws(), 1.0 if sample.counted else (size / len(active)) ** 0.5


def class_replicates(sample: Sample, points: Floats, codes: Ints, count: int) -> Floats:
    """Replicates × classes × axes of the barycentres' displacements; NaN where a class is empty."""

    def means(rows: Ints | slice, weights: Floats) -> Floats:
        masses = np.bincount(codes[rows], weights, count)[:, None]
        sums = class_sums(codes[rows], count, points[rows] * weights[:, None])
        return np.where(masses > 0, ratio(sums, masses), np.nan)

    draws, shrink = _redraws(sample, REPLICATES, seed=0)
    return (
        np.array([means(*draw) for draw in draws]) - means(slice(None), sample.weights)
    ) * shrink


def bootstrap(
    analysis: Analysis,
    *,
    replicates: int = REPLICATES,
    seed: int = 0,
    progress: Progress | None = None,
) -> dict[str, Floats]:
    """Resampled points on the fixed axes, as replicates × points × axes, for each cloud.

    Rows are drawn with replacement, which gives the variables' correlations and the categories'
    coordinates. A table of counts is drawn cell by cell, which gives its rows and columns.
    """
    check_analysis(analysis)
    fit = analysis.fit
    if analysis.columns.is_active.any():
        return _bootstrap_counts(analysis, replicates, seed, progress)
    numeric, categorical = CodedColumns.of(fit, Numbers), CodedColumns.of(fit, Categories)
    shares = analysis.categories.shares[:, None]
    dilation = fit.eigenvalues**-0.5 if analysis.method == "mca" else 1
    draws, shrink = _redraws(fit.sample, replicates, seed, progress)
    found: dict[str, list[Floats]] = {"variables": [], "categories": []}
    for rows, weights in draws:
        mean = weights @ fit.factors[rows]
        centred = fit.factors[rows] - mean
        covariances, means, squares = _moments(numeric, rows, weights, centred)
        spreads = np.sqrt(np.maximum(squares - means**2, 0) * (weights @ centred**2))
        found["variables"].append(
            np.where(
                spreads > 1e-12 * np.sqrt(squares * fit.eigenvalues),
                ratio(covariances, spreads),
                np.nan,
            )
        )
        covariances, means, _ = _moments(categorical, rows, weights, centred)
        present = (means + 1) * shares > 1e-12
        barycentres = (ratio(covariances, means + 1) + mean) * dilation
        found["categories"].append(np.where(present, barycentres, np.nan))
    observed = {
        "variables": analysis.variables.cosines,
        "categories": analysis.categories.positions,
    }
    return {name: x + (np.array(found[name]) - x) * shrink for name, x in observed.items()}


def _moments(
    coded: CodedColumns, rows: Ints, weights: Floats, factors: Floats
) -> tuple[Floats, Floats, Floats]:
    """Each coded column's products with the factors, mean, and mean square, on these rows."""
    other, parts = Matrix.of(np.column_stack([factors, np.ones(len(rows))])), []
    for block, _ in coded.blocks:
        drawn = block.matrix.take(rows)
        parts.append(np.column_stack([drawn.covariances(other, weights), drawn.variances(weights)]))
    table = np.vstack([np.empty((0, factors.shape[1] + 2)), *parts])[coded.kept]
    return table[:, :-2], table[:, -2:-1], table[:, -1:]


def _bootstrap_counts(
    analysis: Analysis, replicates: int, seed: int, progress: Progress | None
) -> dict[str, Floats]:
    """A redrawn profile moves by its change times the other cloud's standard coordinates."""
    fit, random = analysis.fit, np.random.default_rng(seed)
    rows, columns, roots = analysis.rows, analysis.columns, np.sqrt(fit.eigenvalues)
    counts = np.nan_to_num(fit.sample.table.numbers(columns.index.tolist()))
    pulls = ratio(columns.weights, counts[rows.is_active].sum(axis=0) / fit.sample.size)[:, None]

    def shifts(table: Floats, standard: Floats) -> Floats:
        totals = table.sum(axis=1, keepdims=True)
        profiles, sizes = ratio(table, totals), np.maximum(np.round(totals), 1)
        drawn = random.multinomial(sizes[:, 0].astype(np.int64), profiles * (1 - 1e-12))
        return np.asarray((drawn / sizes - profiles) @ standard)

    found: dict[str, list[Floats]] = {"rows": [], "columns": []}
    for _ in _rounds(replicates, progress):
        standard = (pulls * columns.positions / roots)[columns.is_active]
        found["rows"].append(rows.positions + shifts(counts[:, columns.is_active], standard))
        standard = rows.positions[rows.is_active] / roots
        found["columns"].append(columns.positions + shifts(counts[rows.is_active].T, standard))
    return {name: np.array(points) for name, points in found.items()}


@dataclass(frozen=True)
class Hotelling:
    t2: float
    f: float
    degrees_of_freedom: tuple[int, float]
    p_value: float


def hotelling(
    analysis: Analysis, variable: Label, first: Label, second: Label, axes: tuple[int, ...] = (1, 2)
) -> Hotelling:
    """Hotelling's T² test that two categories of a variable have the same mean on a plane."""
    from scipy.special import fdtrc

    check_analysis(analysis)
    sample, dimensions = analysis.fit.sample, [analysis.check_axis(axis) - 1 for axis in axes]
    codes, levels = codes_with_gaps(sample.table, variable)
    means, sizes, scatter = [], [], np.zeros((len(axes), len(axes)))
    for level in (first, second):
        held = codes == find_level(variable, levels, level)
        counts, points = (
            sample.weights[held] * sample.size,
            analysis.rows.positions[held][:, dimensions],
        )
        means.append(ratio(counts @ points, counts.sum()))
        sizes.append(float(counts.sum()))
        scatter += ((points - means[-1]).T * counts) @ (points - means[-1])
    freedom, gap = sum(sizes) - len(axes) - 1, means[0] - means[1]
    if (
        freedom < 0.5
        or not all(sizes)
        or np.linalg.matrix_rank(scatter, 1e-12 * analysis.fit.eigenvalues[0]) < len(axes)
    ):
        raise DataError("error.no_hotelling", categories=[first, second])
    t2 = (
        sizes[0]
        * sizes[1]
        / sum(sizes)
        * (sum(sizes) - 2)
        * float(gap @ np.linalg.solve(scatter, gap))
    )
    f = t2 * freedom / (len(axes) * (sum(sizes) - 2))
    return Hotelling(t2, f, (len(axes), freedom), float(fdtrc(len(axes), freedom, f)))
