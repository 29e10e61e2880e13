"""How many axes are worth reading: those that chance would not give a table of this shape."""

from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from facto_widgets.analysis.result import Analysis
from facto_widgets.engine.arrays import Mask
from facto_widgets.interpret.reading import thresholds as rule
from facto_widgets.interpret.reading.noise import excess, uneven_scores

QUANTILES = rule.SURE_QUANTILE, rule.FAINT_QUANTILE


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
    values, most = analysis.variances, min(analysis.n_axes, rule.MOST_AXES)
    if analysis.is_rotated:
        return Extent(most, most, False, most, analysis.n_axes > most)
    large = values > analysis.mean_variance
    if (rates := analysis.corrected_rates.get("benzecri_percent")) is not None:
        large &= (rates >= rule.CORRECTED_RATE) | (
            values > rule.CLEAR_LEAD * analysis.mean_variance
        )
    large |= analysis.percentages >= rule.LARGE_SHARE
    excesses = [excess(analysis, x) for x in QUANTILES]
    sure, read = (_leading(large & (True if x is None else x > 1)) for x in excesses)
    is_tested = excesses[0] is not None
    if is_tested and read > 1 and not analysis.has_counts:
        scores, lone = uneven_scores(analysis, read)
        scores += rule.FITTED_NOISE
        # A large axis is a true dimension of the cloud, even if one variable makes it alone.
        is_fair = (scores > rule.LARGE_QUANTILE) | (lone >= rule.LONE_SHARE)
        scores[is_fair & (analysis.percentages[:read] >= rule.LARGE_SHARE)] = np.inf
        sure, read = _leading(scores[:sure] > QUANTILES[0]), _leading(scores > QUANTILES[1])
    goes_on = read > most or read == len(values) < analysis.n_dimensions
    return Extent(min(sure, most), min(read, most), is_tested, read, goes_on)


def _leading(passes: Mask) -> int:
    """The test for structure has vouched for the first axis."""
    return 1 + len(list(takewhile(bool, passes[1:])))


def axes_above_noise(analysis: Analysis, share: float = rule.NOISY_CLASSES) -> int | None:
    """How many axes to find classes on, if chance could give others that hold over this share."""
    found = extent(analysis)
    count = max(found.passing, 2)
    is_noisy = count < analysis.n_dimensions and 100 - analysis.percentages[:count].sum() > share
    return count if found.is_tested and is_noisy else None
