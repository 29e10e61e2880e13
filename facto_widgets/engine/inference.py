"""Every test, confidence region and threshold of chance. docs/inference.md has their error rates.

A sample is known by each row's weight, and by its `squares`: the sum of the squared weights of the
individuals that the row stands for. Weights sum to 1. With N individuals of equal weight, the
squares sum to 1 / N and every formula here is the book's. Squares of NaN give NaN: no test.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from facto_widgets.engine.arrays import Floats, ratio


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
        if np.allclose(squares, unit * cells, atol=0):
            mean += unit * (len(rows) - 1) * (len(columns) - 1)
        else:
            mean += float((1 - rows) @ (squares / expected) @ (1 - columns))
    if not degrees:
        return Chi2(0.0, 0, 1.0)
    p_value = scaled_chi2_p_value(statistic / mean, 1, 2 * smooth_square / smooth_mean**2)
    return Chi2(float(statistic * degrees / mean), degrees, p_value)


def _between_moments(shares: Floats, squares: Floats) -> tuple[float, float]:
    """The mean, and half the variance, of the between-class variance of standard noise."""
    variances = ratio(squares, shares)
    square = variances**2 @ (1 - 2 * shares) + squares.sum() ** 2
    return float(variances @ (1 - shares)), float(square)


def scaled_chi2_p_value(statistic: float, mean: float, variance: float) -> float:
    """The upper tail of the multiple of a χ² that has this mean and this variance."""
    from scipy.special import chdtrc

    return float(chdtrc(2 * mean**2 / variance, max(statistic, 0) * 2 * mean / variance))
