"""Whether a share of inertia, or an RV, is more than chance gives."""

from dataclasses import dataclass, field

import numpy as np

from facto_widgets.analysis.result import Analysis, check_analysis
from facto_widgets.engine.arrays import Floats
from facto_widgets.engine.inference import permutation_p_value
from facto_widgets.engine.progress import Progress
from facto_widgets.interpret.resampling import rounds, seeded
from facto_widgets.tables.checks import checked
from facto_widgets.tables.limits import MAX_SHUFFLED
from facto_widgets.text import DataError, Message

PERMUTATIONS = 999


@dataclass(frozen=True)
class PermutationTest:
    statistic: float
    """The analysis's `share`."""
    p_value: float
    expected: float
    """The mean of the statistic over the permutations."""
    replicates: Floats = field(repr=False, compare=False)


def obstacle(analysis: Analysis) -> Message | None:
    """Why there can be no test."""
    origin, sample = analysis.origin, analysis.sample
    if not origin or not origin.permuted:
        return Message("derived.nothing_to_test")
    if origin.circular:
        return Message("derived.circular", by=list(origin.circular))
    if sample.repeats_rows and sample.obstacle:
        return Message(sample.obstacle)
    if sample.repeats_rows and sample.size > MAX_SHUFFLED:
        return Message("inference.too_many_to_shuffle", count=sample.size, limit=MAX_SHUFFLED)
    return None


@checked
def permutation_test(
    analysis: Analysis,
    *,
    replicates: int = PERMUTATIONS,
    seed: int = 0,
    progress: Progress | None = None,
) -> PermutationTest:
    """Test the link behind `between`, `within`, `constrain` or a co-inertia, by shuffling one side.

    >>> import facto_widgets as fw
    >>> cities = fw.datasets.temperatures()
    >>> by_latitude = fw.pca(cities.iloc[:, :12]).constrain(cities["latitude"])
    >>> fw.permutation_test(by_latitude).p_value < 0.01
    True
    """
    check_analysis(analysis)
    if why := obstacle(analysis):
        raise DataError(why.key, **why.places)
    origin, sample, random = analysis.origin, analysis.sample, seeded(seed, progress)
    assert origin is not None
    assert origin.permuted is not None
    rows = np.flatnonzero(sample.active)
    weights = sample.weights[rows]
    if sample.repeats_rows:
        rows = np.repeat(rows, np.round(weights * sample.size).astype(np.intp))
        weights = np.full(len(rows), 1 / len(rows))
    statistic = origin.permuted(rows, weights)
    drawn = np.array(
        [statistic(random.permutation(len(rows))) for _ in rounds(replicates, progress)]
    )
    p_value = permutation_p_value(statistic(np.arange(len(rows))), drawn)
    drawn = drawn if origin.rests_on_test else 1 - drawn
    return PermutationTest(origin.share, float(p_value), float(drawn.mean()), drawn)
