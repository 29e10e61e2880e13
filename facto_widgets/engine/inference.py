"""Every test, confidence region and threshold of chance. docs/inference.md has their error rates.

A sample is known by each row's weight, and by its `squares`: the sum of the squared weights of the
individuals that the row stands for. Weights sum to 1. With N individuals of equal weight, the
squares sum to 1 / N and every formula here is the book's. Squares of NaN give NaN: no test.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from facto_widgets.engine.arrays import Floats, Ints, ratio
from facto_widgets.engine.hypergeometric import log_p_values

SIGNIFICANCE = 0.05
LEVEL = 1 - SIGNIFICANCE
TEST_VALUE = NormalDist().inv_cdf(1 - SIGNIFICANCE / 2)
MID_P, DOUBLED_TAIL = 1, 2
FEWEST_FOR_A_REGION = 3.5
"""The ellipse of three individuals would be twenty times as wide as their cloud."""


def effective_sizes(masses: Floats, squares: Floats) -> Floats:
    """How many individuals of equal weight would give as precise a mean (Kish's size)."""
    return ratio(masses**2, squares)


def _leverage_size(weights: Floats, squares: Floats) -> float:
    """The size that a spread rests on: the heavy rows carry it, so it is below Kish's."""
    return float(ratio(weights.sum() * squares.sum(), ratio(squares, weights) @ squares))


def _self_widening(weights: Floats, squares: Floats) -> float:
    """To first order, how a heavy row that pulls a mean widens the spread that judges it."""
    size = float(effective_sizes(weights.sum(), squares.sum()))
    return 1 + 3 * (1 / _leverage_size(weights, squares) - 1 / size)


def profile_sizes(masses: Floats, squares: Floats) -> Floats:
    """The sizes for profiles' regions, whose spread changes with them. Set by simulation."""
    sizes = effective_sizes(masses, squares)
    return np.minimum(sizes, 2 * sizes / 3 + 2)


def correlation_size(weights: Floats, squares: Floats) -> float:
    """The size for a correlation's region, since products spread less steadily than values do.

    The constants come from simulations of 10 to 300 normal rows.
    """
    return _leverage_size(weights, squares) / 3 + 2


def cell_weights(cells: Floats, squares: Floats) -> Floats:
    """What an individual weighs in each cell, from the margins: a cell's own figure is unsteady."""
    squares = np.where(np.isnan(squares), cells, squares)
    by_column = ratio(squares.sum(axis=0), cells.sum(axis=0))
    return np.outer(ratio(squares.sum(axis=1), cells @ by_column), by_column)


def are_even(masses: Floats, squares: Floats) -> bool:
    """Whether the individuals of every cell weigh the same."""
    units = ratio(squares, masses)[squares > 0]
    return bool(np.allclose(units, units[:1], atol=0))


def _indicator_squares(shares: Floats, squares: Floats, all_squares: Floats | float) -> Floats:
    """The variance of the covariance between a class's standardised indicator and noise."""
    outside = np.where(shares > 1 - 1e-12, 0, 1 - shares)
    return ratio(squares * outside**2 + (all_squares - squares) * shares**2, shares * outside)


def v_tests(
    standard_gaps: Floats, shares: Floats, squares: Floats, all_squares: Floats | float
) -> Floats:
    """Test values, from (class mean − mean) / deviation, and each class's weight and squares."""
    variances = _indicator_squares(shares, squares, all_squares) * ratio(1 - shares, shares)
    return standard_gaps * np.sqrt(ratio(np.maximum(1 - all_squares, 0), np.abs(variances)))


def normal_p_values(scores: Floats) -> Floats:
    from scipy.special import ndtr

    return np.asarray(2 * ndtr(-np.abs(scores)))


def share_tests(cells: Floats, squares: Floats, own_share: int) -> tuple[Floats, Floats]:
    """Test values and probabilities, by the hypergeometric law at each table's effective size.

    Both arrays stack, on their first axis, the sums over a class's rows that hold a category, over
    the class, over the category, and over all.
    """
    from scipy.special import ndtri_exp

    shares, squares = ratio(cells, cells[3]), ratio(squares, cells[3] ** 2)
    by_class, by_category = _indicator_squares(shares[1:3], squares[1:3], squares[3])
    held, drawn, marked, total = shares * ratio(squares[3], by_class * by_category)
    log_p = log_p_values(held, drawn, marked, total, own_share)
    signs = np.sign(shares[0] - shares[1] * shares[2])
    return signs * np.abs(ndtri_exp(log_p - np.log(2))), np.exp(log_p)


def _explained_p_values(explained: Floats, rank: Floats | float, total: Floats) -> Floats:
    """The F test, for `rank` degrees of freedom out of `total`; NaN if none is left."""
    from scipy.special import betainc

    residual = np.where(total - rank > 1e-6, total - rank, np.nan)
    return np.asarray(betainc(residual / 2, rank / 2, np.clip(1 - explained, 0, 1)))


def correlation_freedoms(
    values: Floats, factor: Floats, weights: Floats, squares: Floats
) -> Floats:
    """1 over the r² that chance gives each column with the factor, on the rows where it is present.

    With equal weights, that is their number less one.
    """
    present = ~np.isnan(values)
    masses = weights @ present
    weights, squares = present * weights[:, None], present * squares[:, None]
    whole = ratio(squares.sum(axis=0), masses**2)
    variances = ratio(1, whole)
    for side in (np.nan_to_num(values), factor[:, None]):
        spreads = (side - ratio((weights * side).sum(axis=0), masses)) ** 2
        variances *= ratio(
            (squares * spreads).sum(axis=0), (weights * spreads).sum(axis=0) * masses
        )
    return ratio(1 - whole, variances)


def factor_freedom(factor: Floats, weights: Floats, squares: Floats) -> Floats:
    """The same for noise with a centred factor."""
    return ratio((1 - squares.sum()) * (weights @ factor**2), squares @ factor**2)


def chance_eigenvalues(
    inertias: Floats, factors: Floats, weights: Floats, squares: Floats
) -> Floats:
    """Those of a cloud as noise meets it, which is mostly through its heavy rows.

    `inertias` is its matrix of covariances, in the basis of its standardised `factors`.
    """
    if are_even(weights, squares):
        return np.linalg.eigvalsh(inertias)
    heavy = (factors.T * squares / squares.sum()) @ factors
    widening = _self_widening(weights, squares) ** 2  # of the cloud, and of the noise
    return np.asarray(np.linalg.eigvals(inertias @ heavy).real / widening)


def correlation_p_values(correlations: Floats, freedoms: Floats) -> Floats:
    return _explained_p_values(correlations**2, 1, freedoms)


def ratio_p_value(explained: float, shares: Floats, squares: Floats) -> float:
    """The F test of a correlation ratio η², given each class's weight and squares."""
    mean, square = _between_moments(shares, squares)
    if not (mean > 0 and square > 0):  # a single class
        return np.nan
    rank = mean**2 / square
    return float(_explained_p_values(np.array(explained), rank, rank * (1 - squares.sum()) / mean))


def plane_p_values(explained: Floats, ranks: Floats, sizes: Floats, n_axes: int) -> Floats:
    """Pillai's test, from the r² or η² of each variable, added over uncorrelated axes."""
    from scipy.special import betainc

    shared = np.minimum(ranks, n_axes)
    left = shared * (sizes - ranks - 1 - n_axes + shared)
    p_values = betainc(
        np.maximum(left, 1) / 2, n_axes * ranks / 2, np.clip(1 - ratio(explained, shared), 0, 1)
    )
    return np.where((left > 0) & (ranks > 0), p_values, np.nan)


def holm(p_values: Floats) -> Floats:
    """Each probability, allowing for the others' being tested too."""
    order = np.argsort(p_values)
    count = np.count_nonzero(~np.isnan(p_values))
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * (count - np.arange(len(order))))
    return np.minimum(adjusted, 1)


def largest_noise(rows: float, columns: float, quantile: float) -> float:
    """The largest sum of squares along an axis of standard noise, by Tracy and Widom's law."""
    a, b = np.sqrt(np.maximum([rows - 0.5, columns - 0.5], 0.5))
    return float((a + b) ** 2 + quantile * (a + b) * (1 / a + 1 / b) ** (1 / 3))


def largest_uneven_noise(rows: float, variances: Floats, ranks: Floats) -> tuple[float, float]:
    """The centre and the scale of that law, as variances, for columns of unequal variances.

    Each variance is that of so many independent columns. The formulas are El Karoui's (2007).
    """
    top = variances.max()
    shares, low, high = variances / top, 0.0, 1.0
    for _ in range(30):
        point = (low + high) / 2
        odds = shares * point / (1 - shares * point)
        low, high = (point, high) if ranks @ odds**2 < rows else (low, point)
    centre, cube = (1 + ranks @ odds**power / rows for power in (1, 3))
    return top * centre / point, top * (cube / rows**2) ** (1 / 3) / point


def direction_p_value(inertia: float, eigenvalues: Floats, freedom: float) -> float:
    """That a cloud with these eigenvalues has so much inertia along an unrelated factor.

    A beta law is fitted to the mean and the variance that a random direction gives.
    """
    if (first := eigenvalues.max()) <= 0:
        return 1.0
    values = eigenvalues[eigenvalues > 1e-9 * first] / first
    freedom = max(freedom, len(values))
    mean = values.sum() / freedom
    variance = 2 * (values @ values / freedom - mean**2) / (freedom + 2)
    if variance < 1e-12:  # a sphere has the same inertia in every direction
        return 1.0
    total = 2 * (mean * (1 - mean) / variance - 1)
    return float(_explained_p_values(inertia / first, mean * total, np.array(total)))


@dataclass(frozen=True)
class Hotelling:
    t2: float
    f: float
    degrees_of_freedom: tuple[int, float]
    p_value: float


def _class_moments(
    points: Floats, weights: Floats, squares: Floats
) -> tuple[Floats, Floats, float]:
    """A class's mean, covariances and effective size."""
    shares = ratio(weights, weights.sum())
    centred = points - (mean := shares @ points)
    size = effective_sizes(weights.sum(), squares.sum())
    return mean, (centred.T * shares) @ centred, float(size)


def hotelling_test(
    classes: Iterable[tuple[Floats, Floats, Floats]], tolerance: float
) -> Hotelling | None:
    """That two classes, each (points, weights, squares), have one mean; None if unknown."""
    means, covariances, sizes = zip(*(_class_moments(*each) for each in classes), strict=True)
    rank, total, gap = len(means[0]), sum(sizes), means[0] - means[1]
    scatter, freedom = sizes[0] * covariances[0] + sizes[1] * covariances[1], total - rank - 1
    if freedom < 0.5 or not all(sizes) or np.linalg.matrix_rank(scatter, tolerance) < rank:
        return None
    between = sizes[0] * sizes[1] / total * float(gap @ np.linalg.solve(scatter, gap))
    p_value = _explained_p_values(np.array(between / (1 + between)), rank, np.array(total - 1))
    return Hotelling(
        between * (total - 2), between * freedom / rank, (rank, freedom), float(p_value)
    )


def _squared_radius(size: float) -> float:
    """Of Hotelling's region for a mean on a plane, in units of the points' covariances."""
    return float(SIGNIFICANCE ** (-2 / (size - 2)) - 1)


def mean_region(points: Floats, weights: Floats, squares: Floats) -> Floats | None:
    """The matrix S of the ellipse d′ S⁻¹ d ≤ 1 round a class's mean; None for too few rows."""
    _, covariances, size = _class_moments(points, weights, squares)
    if not size >= FEWEST_FOR_A_REGION:
        return None
    return covariances * _squared_radius(size) / _self_widening(weights, squares)


def replicate_region(offsets: Floats, size: float) -> Floats | None:
    """The same from the replicates of a point that rests on `size` individuals.

    Replicates spread less than new samples would, so the ellipse that holds 95% of them is widened
    as Hotelling's is over the normal one.
    """
    offsets = offsets[~np.isnan(offsets).any(axis=1)]
    if not min(size, len(offsets)) >= FEWEST_FOR_A_REGION:
        return None
    widening = size * _squared_radius(size) / (-2 * np.log(SIGNIFICANCE))
    return np.asarray(draws_region(offsets) * widening)


def draws_region(offsets: Floats) -> Floats:
    """The ellipse that holds 95% of further draws, from their offsets to its centre."""
    covariances = offsets.T @ offsets / len(offsets)
    distances = ((offsets @ np.linalg.pinv(covariances, 1e-9)) * offsets).sum(axis=1)
    return np.asarray(covariances * upper_reference(distances))


def upper_reference(replicates: Floats) -> Floats:
    """What one more replicate would exceed 5% of the time, along the first axis."""
    return np.asarray(np.quantile(replicates, LEVEL, axis=0, method="weibull"))


def permutation_p_value(observed: float, replicates: Floats) -> float:
    return (1 + np.count_nonzero(replicates >= observed * (1 - 1e-9))) / (1 + len(replicates))


def unrelated_p_value(excess: float, inertias: Floats, norms: Floats, size: float) -> float | None:
    """That variables are unrelated, when their squared covariances add up to `excess`.

    Each has a share of the inertia, and a norm: the sum of its own squared eigenvalues.
    """
    freedom = max(size - 1, 1)
    mean = float(1 - inertias @ inertias) / freedom
    variance = 4 * float(norms.sum() ** 2 - norms @ norms) / (freedom * (freedom + 1))
    return _scaled_chi2_p_value(excess, mean, variance) if min(mean, variance) > 0 else None


def evenness_p_value(eigenvalues: Floats, size: float) -> float:
    """John's test that the eigenvalues are equal."""
    count = len(eigenvalues)
    statistic = max(size - 1, 1) * count / 2 * (eigenvalues / eigenvalues.mean()).var()
    degrees = (count - 1) * (count + 2) / 2
    return _scaled_chi2_p_value(statistic, degrees, 2 * degrees)


def normal_gaps(starts: Ints, window: int, size: int) -> Floats:
    """The widest stretch of `window` values that a normal sample would show at each rank."""
    normal = NormalDist()
    densities = [normal.pdf(normal.inv_cdf((k + 1 + window / 2) / (size + 1))) for k in starts]
    return np.asarray((window + np.log(size)) / (size * np.array(densities)))


@dataclass(frozen=True)
class Chi2:
    """Pearson's test, with no continuity correction; under survey weights, Rao and Scott's."""

    statistic: float
    degrees_of_freedom: int
    p_value: float


def chi2_test(tables: Iterable[tuple[Floats, Floats]]) -> Chi2:
    """That rows and columns are independent in each table, given as (cells, their squares).

    The statistic has Rao and Scott's first-order correction, and the probability their second.
    """
    statistic = mean = smooth_mean = smooth_square = 0.0
    degrees = 0
    for cells, squares in tables:
        held = cells.any(axis=1)
        cells, squares, total = cells[held], squares[held], cells.sum()
        rows, columns = cells.sum(axis=1) / total, cells.sum(axis=0) / total
        expected = np.outer(rows, columns * total)
        statistic += float(((cells - expected) ** 2 / expected).sum())
        degrees += (len(rows) - 1) * (len(columns) - 1)
        # The margins give a steadier shape than the cells, but the cells give a truer mean.
        unit = squares.sum() / total
        by_row = _between_moments(rows, squares.sum(axis=1) / squares.sum())
        by_column = _between_moments(columns, squares.sum(axis=0) / squares.sum())
        smooth_mean += unit * by_row[0] * by_column[0]
        smooth_square += unit**2 * by_row[1] * by_column[1]
        if are_even(cells, squares):
            mean += unit * (len(rows) - 1) * (len(columns) - 1)
        else:
            mean += float((1 - rows) @ (squares / expected) @ (1 - columns))
    if not degrees:
        return Chi2(0.0, 0, 1.0)
    p_value = _scaled_chi2_p_value(statistic / mean, 1, 2 * smooth_square / smooth_mean**2)
    return Chi2(float(statistic * degrees / mean), degrees, p_value)


def _between_moments(shares: Floats, squares: Floats) -> tuple[float, float]:
    """The mean, and half the variance, of the between-class variance of standard noise."""
    variances = ratio(squares, shares)
    square = variances**2 @ (1 - 2 * shares) + squares.sum() ** 2
    return float(variances @ (1 - shares)), float(square)


def _scaled_chi2_p_value(statistic: float, mean: float, variance: float) -> float:
    """The upper tail of the multiple of a χ² that has this mean and this variance."""
    from scipy.special import chdtrc

    return float(chdtrc(2 * mean**2 / variance, max(statistic, 0) * 2 * mean / variance))
