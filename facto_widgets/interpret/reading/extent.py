"""How many axes are worth reading: those that chance would not give a table of this shape."""

from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from facto_widgets.analysis.result import Analysis
from facto_widgets.engine.inference import largest_noise
from facto_widgets.interpret.reading import thresholds as rule
from facto_widgets.interpret.uncertainty import shared_gaps_factor, unfilled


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


def effective_size(analysis: Analysis) -> float:
    """How many independent rows the sample is worth. NaN if nothing can be tested."""
    return analysis.sample.effective_size - analysis.lost_freedoms


def extent(analysis: Analysis) -> Extent:
    values, most = analysis.variances, min(analysis.n_axes, rule.MOST_AXES)
    if analysis.is_rotated:
        return Extent(most, most, False, most, analysis.n_axes > most)
    large = values > analysis.mean_variance
    if (rates := analysis.corrected_rates.get("benzecri_percent")) is not None:
        large &= rates >= rule.CORRECTED_RATE
    large |= analysis.percentages >= rule.LARGE_SHARE
    excesses = [_excess(analysis, x) for x in (rule.SURE_QUANTILE, rule.FAINT_QUANTILE)]
    # The test for structure has vouched for the first axis.
    sure, read = (
        1 + len(list(takewhile(bool, (large & (True if x is None else x > 1))[1:])))
        for x in excesses
    )
    goes_on = read > most or read == len(values) < analysis.n_dimensions
    return Extent(min(sure, most), min(read, most), excesses[0] is not None, read, goes_on)


def axes_above_noise(analysis: Analysis, share: float = rule.NOISY_CLASSES) -> int | None:
    """How many axes to find classes on, if chance could give others that hold over this share."""
    found = extent(analysis)
    count = max(found.passing, 2)
    is_noisy = count < analysis.n_dimensions and 100 - analysis.percentages[:count].sum() > share
    return count if found.is_tested and is_noisy else None


def _excess(analysis: Analysis, quantile: float) -> np.ndarray | None:
    """Each eigenvalue over the largest that noise would give, once the earlier axes are out."""
    solution, sample = analysis.solution, analysis.sample
    kinds = {block.coding.kind for block in solution.root.blocks}
    if not sample.testable or "distances" in kinds or solution.actual or not solution.principal:
        return None
    steps, columns = (
        range(len(analysis.variances)),
        sum(x.coding.rank for x in solution.root.blocks),
    )
    if "counts" in kinds:
        if not analysis.is_of_counts:
            return None
        test, rows = analysis.contingency.departure_chi2, float(sample.active.sum()) - 1
        whole = test.statistic / solution.inertia if test else sample.size
        limits = [largest_noise(rows - s, columns - s, quantile) / whole for s in steps]
        return np.asarray(analysis.variances / limits)
    values = np.zeros(len(steps))
    own = unfilled(analysis).solution.all_eigenvalues[: len(steps)]
    values[: len(own)], rows = own, effective_size(analysis) / shared_gaps_factor(sample) - 1
    cells = np.array([max(rows - s, 1) * max(columns - s, 1) for s in steps])
    noise = np.cumsum(values[::-1])[::-1] / cells
    limits = noise * [largest_noise(rows - s, columns - s, quantile) for s in steps]
    return np.asarray(values / np.maximum(limits, 1e-300))
