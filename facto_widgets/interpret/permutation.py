"""Whether a share of inertia, or an RV, is more than chance gives."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from facto_widgets.analysis.result import Analysis, check_analysis
from facto_widgets.engine.arrays import Floats, Ints
from facto_widgets.engine.inference import permutation_p_value
from facto_widgets.engine.permutation import are_few_cells, dealt
from facto_widgets.engine.progress import Progress
from facto_widgets.interpret.resampling import rounds, seeded
from facto_widgets.tables.checks import checked
from facto_widgets.tables.limits import MAX_SHUFFLED
from facto_widgets.text import DataError, Message

PERMUTATIONS = 999
Statistic = Callable[[Ints], float]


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
    statistic = origin.permuted(rows, weights)
    if sample.repeats_rows:
        draws = _of_counts(origin.permuted, rows, np.round(weights * sample.size), random)
    else:
        draws = _shuffled(statistic, len(rows), random)
    drawn = np.array([next(draws) for _ in rounds(replicates, progress)])
    p_value = permutation_p_value(statistic(np.arange(len(rows))), drawn)
    drawn = drawn if origin.rests_on_test else 1 - drawn
    return PermutationTest(origin.share, float(p_value), float(drawn.mean()), drawn)


def _shuffled(statistic: Statistic, size: int, random: np.random.Generator) -> Iterator[float]:
    while True:
        yield statistic(random.permutation(size))


def _of_counts(
    permuted: Callable[[Ints, Floats], Statistic],
    rows: Ints,
    counts: Floats,
    random: np.random.Generator,
) -> Iterator[float]:
    """Individuals are shuffled. If they are many, it is enough to count them for each two rows."""
    copies, size = counts.astype(np.intp), int(counts.sum())
    if not are_few_cells([copies, copies]):
        yield from _shuffled(permuted(rows.repeat(copies), np.full(size, 1 / size)), size, random)
    order = np.arange(len(rows) ** 2).reshape(len(rows), -1).T.ravel()
    while True:
        yield permuted(rows.repeat(len(rows)), dealt([copies, copies], random).ravel() / size)(
            order
        )
