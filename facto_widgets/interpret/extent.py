"""How many axes are worth reading: those that chance would not give a table of this shape."""

from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from facto_widgets.analysis.result import Analysis
from facto_widgets.engine.arrays import Floats, Mask
from facto_widgets.interpret.noise import excess, uneven_scores, unrelated_eigenvalues

MOST_AXES = 4
QUANTILES = 0.98, 0.45
"""Those of Tracy and Widom's law at 95% and 90%."""
FITTED_NOISE = 0.8
"""Variances taken from the table itself put its noise at least this much lower in that law."""
CORRECTED_RATE = 5
CLEAR_LEAD = 1.5
"""So many times the mean eigenvalue, an axis of an MCA needs no such corrected rate."""
LARGE_SHARE = 15
"""An axis under the mean eigenvalue, or in MCA under that corrected rate, needs this percentage."""
LARGE_QUANTILE, LONE_SHARE = 0, 70
"""Beside unrelated variables it need only pass this, or have this percentage from one variable."""
NOISY_SHARE, NOISY_AXES = 50, 15
"""Axes of noise blur classes once they hold this percentage and, outside MCA, are so many."""


@dataclass(frozen=True)
class Extent:
    sure: int
    """How many axes stand clearly above chance, or are read without any test."""
    read: int
    """Those, and the next ones that chance could just give."""
    is_tested: bool
    passing: int
    """How many it would read, if there were room for them all."""
    goes_on: bool
    """Whether later axes would pass too, and are left only for want of room."""


def extent(analysis: Analysis) -> Extent:
    values, most = analysis.variances, min(analysis.n_axes, MOST_AXES)
    if analysis.is_rotated:
        return Extent(most, most, False, most, analysis.n_axes > most)
    large = values > analysis.mean_variance
    if (rates := analysis.corrected_rates.get("benzecri_percent")) is not None:
        large &= (rates >= CORRECTED_RATE) | (values > CLEAR_LEAD * analysis.mean_variance)
    large |= analysis.percentages >= LARGE_SHARE
    excesses = [excess(analysis, x) for x in QUANTILES]
    sure, read = (_leading(large & (True if x is None else x > 1)) for x in excesses)
    is_tested = excesses[0] is not None
    if is_tested:
        scores = _scores(analysis, read)
        sure, read = _leading(scores[:sure] > QUANTILES[0]), _leading(scores > QUANTILES[1])
    goes_on = read > most or read == len(values) < analysis.n_dimensions
    return Extent(min(sure, most), min(read, most), is_tested, read, goes_on)


def _scores(analysis: Analysis, count: int) -> Floats:
    """Where these first axes lie in the law of a noise that differs between variables."""
    if count < 2 or analysis.has_counts:
        return np.full(count, np.inf)
    scores, lone = uneven_scores(analysis, count)
    scores += FITTED_NOISE
    # A large axis is a true dimension of the cloud, even if one variable makes it alone.
    is_fair = (scores > LARGE_QUANTILE) | (lone >= LONE_SHARE)
    return np.where(is_fair & (analysis.percentages[:count] >= LARGE_SHARE), np.inf, scores)


def _leading(passes: Mask) -> int:
    """The test for structure has vouched for the first axis."""
    return 1 + len(list(takewhile(bool, passes[1:])))


def axes_above_noise(analysis: Analysis, share: float = NOISY_SHARE) -> int | None:
    """How many axes to find classes on, two at least, if the others would blur them.

    Besides those that the reading passes, it keeps any that may hold a small class, and any large
    one, even if one variable makes it alone.
    """
    most = analysis.n_dimensions - (1 if analysis.corrected_rates else NOISY_AXES)
    if most < 2 or not (found := extent(analysis)).is_tested:
        return None
    excesses = excess(analysis, QUANTILES[1]) if analysis.has_counts else None
    if excesses is None:
        excesses = analysis.variances / unrelated_eigenvalues(analysis, QUANTILES[1])
    count = max(_leading(excesses > 1), found.passing, 2)
    is_noisy = count <= most and share_beyond(analysis, count) > share
    return count if excesses[0] > 1 and is_noisy else None


def share_beyond(analysis: Analysis, count: int) -> float:
    """The percentage of the inertia that lies on the later axes."""
    return 100 - float(analysis.percentages[:count].sum())
