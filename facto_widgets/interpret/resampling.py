"""How far an analysis can be trusted. Every draw is seeded."""

from collections.abc import Iterator

import numpy as np

from facto_widgets.analysis.codings import Categories, Numbers
from facto_widgets.analysis.points import CodedColumns
from facto_widgets.analysis.result import Analysis
from facto_widgets.analysis.sample import Sample
from facto_widgets.engine import inference
from facto_widgets.engine.arrays import Floats, Ints, ratio
from facto_widgets.engine.matrix import Matrix
from facto_widgets.engine.progress import Progress
from facto_widgets.interpret.draws import rounds, start
from facto_widgets.interpret.uncertainty import imputed_points
from facto_widgets.tables.checks import check_whole, checked
from facto_widgets.tables.design import cell_squares
from facto_widgets.text import DataError

REPLICATES = 200
IMPUTATIONS = 100
MOST_IMPUTED_VALUES = 100_000_000
MANY_INDIVIDUALS = 200
LARGEST_POISSON = 1e9
"""NumPy's law stops at the largest C long, which has 32 bits under Pyodide."""
MOST_ROWS = 20_000
"""Beyond this, a replicate draws this many rows, and its spread is scaled to the full size."""


def _redraws(
    sample: Sample, replicates: int, random: np.random.Generator, progress: Progress | None
) -> tuple[Iterator[tuple[Ints, Floats]], float]:
    """Resampled rows with their weights, and the factor that scales their spread."""
    active = np.flatnonzero(sample.active)
    size = min(len(active), MOST_ROWS)

    def draws() -> Iterator[tuple[Ints, Floats]]:
        for _ in rounds(replicates, progress):
            if sample.repeats_rows:
                rows = active
                weights = 1.0 * random.multinomial(max(round(sample.size), 1), sample.weights[rows])
            else:
                times = np.bincount(random.choice(active, size))
                rows = np.flatnonzero(times)
                weights = sample.weights[rows] * times[rows]
            yield rows, weights / weights.sum()

    return draws(), 1.0 if sample.repeats_rows else (size / len(active)) ** 0.5


@checked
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
    random, solution = start(analysis, seed, progress), analysis.solution
    if analysis.has_counts:
        return _bootstrap_counts(analysis, replicates, random, progress)
    numeric, categorical = CodedColumns.of(solution, Numbers), CodedColumns.of(solution, Categories)
    shares = analysis.categories.shares[:, None]
    dilation = solution.eigenvalues**-0.5 if solution.dilates else 1
    draws, shrink = _redraws(solution.sample, replicates, random, progress)
    found: dict[str, list[Floats]] = {"variables": [], "categories": []}
    factors = np.ascontiguousarray(solution.factors)
    for rows, weights in draws:
        centred = factors[rows]
        centred -= (mean := weights @ centred)
        covariances, means, squares = _moments(numeric, rows, weights, centred)
        spreads = np.sqrt(np.maximum(squares - means**2, 0) * (weights @ centred**2))
        found["variables"].append(
            np.where(
                spreads > 1e-12 * np.sqrt(squares * solution.eigenvalues),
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
    points: dict[str, Floats] = {
        name: x + (np.array(found[name]) - x) * shrink for name, x in observed.items()
    }
    if solution.sample.filled:  # another sample would not have had the same cells filled in
        others = imputed_replicates(analysis, np.empty(0, np.intp), replicates, random, progress)
        return {name: points[name] + others[name] - x for name, x in observed.items()}
    return points


@checked
def multiple_imputation(
    analysis: Analysis,
    *,
    replicates: int = IMPUTATIONS,
    seed: int = 0,
    progress: Progress | None = None,
) -> dict[str, Floats]:
    """Where the points might lie, had the gaps been known: replicates × points × axes, by cloud."""
    random = start(analysis, seed, progress)
    if not analysis.sample.filled:
        raise DataError("gaps.nothing_imputed")
    check_whole(
        "replicates", replicates, 2, max(MOST_IMPUTED_VALUES // analysis.rows.positions.size, 2)
    )
    return imputed_replicates(analysis, np.arange(len(analysis.rows)), replicates, random, progress)


def imputed_replicates(
    analysis: Analysis,
    rows: Ints,
    count: int,
    random: np.random.Generator,
    progress: Progress | None,
) -> dict[str, Floats]:
    found = [
        x
        for _, x in zip(
            rounds(count, progress), imputed_points(analysis, rows, random), strict=False
        )
    ]
    return {name: np.array([each[name] for each in found]) for name in found[0]}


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
    analysis: Analysis, replicates: int, random: np.random.Generator, progress: Progress | None
) -> dict[str, Floats]:
    """A redrawn profile moves by its change times the other cloud's standard coordinates."""
    solution = analysis.solution
    rows, columns, roots = analysis.rows, analysis.columns, np.sqrt(solution.eigenvalues)
    counts, squares = _cells(analysis)
    pulls = ratio(columns.weights, counts[rows.is_active].sum(axis=0) / solution.sample.size)[
        :, None
    ]

    row_draws = _profile_changes(
        counts[:, columns.is_active], squares[:, columns.is_active], random
    )
    column_draws = _profile_changes(counts[rows.is_active].T, squares[rows.is_active].T, random)
    on_columns = (pulls * columns.positions / roots)[columns.is_active]
    on_rows = rows.positions[rows.is_active] / roots
    found: dict[str, list[Floats]] = {"rows": [], "columns": []}
    for _ in rounds(replicates, progress):
        found["rows"].append(rows.positions + next(row_draws) @ on_columns)
        found["columns"].append(columns.positions + next(column_draws) @ on_rows)
    return {name: np.array(points) for name, points in found.items()}


def _cells(analysis: Analysis) -> tuple[Floats, Floats]:
    """The counts and their squares, with 0 in the gaps."""
    table, columns = analysis.sample.table, analysis.columns.index.tolist()
    counts = table.numbers(columns)
    return np.nan_to_num(counts), np.where(np.isnan(counts), 0, cell_squares(table, columns))


def _profile_changes(
    cells: Floats, squares: Floats, random: np.random.Generator
) -> Iterator[Floats]:
    """How each row's profile changes, draw after draw; NaN for a row that holds no counts."""
    known = np.where(np.isnan(squares).any(axis=1, keepdims=True), np.nan, 1)
    units = inference.cell_weights(cells, squares)
    individuals = ratio(cells, units)
    totals = individuals.sum(axis=1, keepdims=True)
    sizes = np.maximum(np.round(totals[:, 0]), 1).astype(np.int64)
    chances = ratio(individuals, totals) * (1 - 1e-12)
    profiles = ratio(cells, cells.sum(axis=1, keepdims=True))
    # Poisson's law is far quicker to draw, and gives a large row the same profiles.
    large = (sizes >= MANY_INDIVIDUALS) & (sizes <= LARGEST_POISSON)
    means, sizes, chances = individuals[large], sizes[~large], chances[~large]
    while True:
        drawn = units.copy()
        drawn[large] *= random.poisson(means)
        drawn[~large] *= random.multinomial(sizes, chances)
        yield (ratio(drawn, drawn.sum(axis=1, keepdims=True)) - profiles) * known


def point_sizes(analysis: Analysis, name: str) -> Floats:
    """The effective number of individuals behind each point of a cloud that `bootstrap` gives."""
    sample = analysis.sample
    if name == "categories":
        return inference.effective_sizes(analysis.categories.shares, analysis.categories.squares)
    if name == "variables":
        gaps = map(sample.table.gaps, analysis.variables.index)
        present = ((np.delete(sample.weights, x), np.delete(sample.squares, x)) for x in gaps)
        return np.array([inference.correlation_size(*rows) for rows in present])
    active = analysis.columns.is_active if name == "rows" else analysis.rows.is_active
    lines = (table if name == "rows" else table.T for table in _cells(analysis))
    return inference.profile_sizes(*(table[:, active].sum(axis=1) for table in lines))
