"""Whether a share of inertia, or an RV, is more than chance gives."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from facto_widgets.analysis.origin import Statistic
from facto_widgets.analysis.result import Analysis, check_analysis
from facto_widgets.engine.arrays import Floats, Ints
from facto_widgets.engine.inference import permutation_p_value
from facto_widgets.engine.permutation import are_few_cells, dealt
from facto_widgets.engine.progress import Progress
from facto_widgets.interpret.draws import rounds, seeded
from facto_widgets.tables.checks import checked
from facto_widgets.text import DataError, Message

PERMUTATIONS = 999
ORDERS_AT_ONCE, ROWS_AT_ONCE = 10, 1_000_000
Permuted = Callable[[Ints, Floats], Statistic]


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
    return sample.shuffling_obstacle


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
    if sample.repeats_rows and are_few_cells([sample.copies] * 2):
        rows: Ints = np.flatnonzero(sample.active)
        statistic = origin.permuted(rows, sample.weights[rows])
        draws = _dealt(origin.permuted, rows, sample.copies, random)
    else:
        rows, weights = sample.individuals
        statistic = origin.permuted(rows, weights)
        draws = _shuffled(statistic, len(rows), random)
    drawn = np.array([next(draws) for _ in rounds(replicates, progress)])
    p_value = permutation_p_value(statistic(np.arange(len(rows))[None])[0], drawn)
    drawn = drawn if origin.rests_on_test else 1 - drawn
    return PermutationTest(origin.share, float(p_value), float(drawn.mean()), drawn)


def _shuffled(statistic: Statistic, size: int, random: np.random.Generator) -> Iterator[float]:
    count = min(ROWS_AT_ONCE // size + 1, ORDERS_AT_ONCE)
    while True:
        yield from statistic(np.array([random.permutation(size) for _ in range(count)]))


def _dealt(
    permuted: Permuted, rows: Ints, copies: Ints, random: np.random.Generator
) -> Iterator[float]:
    """With many individuals in few rows, it is enough to count those that each two rows share."""
    order = np.arange(len(rows) ** 2).reshape(len(rows), -1).T.reshape(1, -1)
    while True:
        weights = dealt([copies, copies], random).ravel() / copies.sum()
        yield from permuted(rows.repeat(len(rows)), weights)(order)
