"""Whether there is anything to read: the tests against pure noise."""

from itertools import chain

import numpy as np

from facto_widgets.analysis.codings import Counts
from facto_widgets.analysis.codings.coding import OwnInertias
from facto_widgets.analysis.result import Analysis
from facto_widgets.analysis.solution import Solution
from facto_widgets.engine import inference
from facto_widgets.engine.arrays import Floats, Ints, ratio
from facto_widgets.interpret.reading import thresholds as rule
from facto_widgets.interpret.reading.finding import Finding, found
from facto_widgets.interpret.significance import most_weighted
from facto_widgets.interpret.uncertainty import shared_gaps_factor, unfilled
from facto_widgets.tables.labels import Label
from facto_widgets.text import Message

PERMUTATIONS = 199
MOST_SHUFFLED_CELLS = 20_000
DOUBTFUL = 1e-6, 0.5
"""Outside these probabilities, the approximate test settles the matter."""


def _own_inertias(solution: Solution) -> OwnInertias:
    """Of every active variable, the whole inertia counting for 1."""
    parts = [
        block.coding.own_inertias(block.matrix, block.weights / solution.inertia, solution.sample)
        for block in solution.root.blocks
    ]
    names, *figures = zip(*parts, strict=True)
    return OwnInertias(list(chain(*names)), *map(np.concatenate, figures))


def independence_p_value(solution: Solution, lost_freedoms: int = 0) -> float | None:
    """Test that the active variables are unrelated, by their summed squared covariances.

    That sum is Σλ² less each variable's own part. There is no test for one variable.
    """
    sample, values = solution.sample, solution.all_eigenvalues
    names, widths, inertias, norms = _own_inertias(solution)
    if np.count_nonzero(inertias) < 2:
        return None
    individuals = sample.size if sample.repeats_rows else np.count_nonzero(sample.active)
    inflation = (
        shared_gaps_factor(sample) * (individuals - 1) / max(individuals - 1 - lost_freedoms, 1)
    )
    excess = (((values / values.sum()) ** 2).sum() - norms.sum()) / inflation
    p_value = inference.unrelated_p_value(excess, inertias, norms, sample.effective_size)
    is_small = individuals * widths.sum() <= MOST_SHUFFLED_CELLS
    # Skewed numbers, rare categories and uneven weights mislead the approximation on small tables.
    if p_value is not None and is_small and DOUBTFUL[0] < p_value < DOUBTFUL[1]:
        return _permutation_p_value(solution, widths, names, inflation)
    return p_value


def _permutation_p_value(
    solution: Solution, widths: Ints, names: list[Label], inflation: float
) -> float:
    sample, random = solution.sample, np.random.default_rng(0)
    rows, weights = sample.individuals
    coded = solution.triplet.table.take(rows).dense().T
    scales = np.sqrt(
        coded**2 @ weights * solution.triplet.column_weights / solution.all_eigenvalues.sum()
    )
    owners = np.repeat(np.arange(len(widths)), widths)
    starts = np.cumsum(widths) - widths
    several = [slice(k, k + width) for k, width in zip(starts, widths, strict=True) if width > 1]
    single = widths[owners] == 1

    def excess(columns: Floats) -> float:
        columns = (columns - (columns @ weights)[:, None]) * np.sqrt(weights)
        columns *= ratio(scales, np.linalg.norm(columns, axis=1))[:, None]
        product = columns @ columns.T if len(columns) < len(rows) else columns.T @ columns
        own = sum(np.sum((columns[k] @ columns[k].T) ** 2) for k in several)
        return float(np.sum(product**2) - own - np.sum(scales[single] ** 4))

    column = most_weighted(solution)
    still = names.index(column) if column in names else 0
    order = np.tile(np.arange(len(rows)), (len(widths), 1))
    replicates = np.empty(PERMUTATIONS)
    for turn in range(PERMUTATIONS):
        shuffled = random.permuted(order, axis=1)
        shuffled[still] = order[0]
        replicates[turn] = excess(np.take_along_axis(coded, shuffled[owners], axis=1))
    return inference.permutation_p_value(excess(coded) / inflation, replicates)


def is_plain_ca(analysis: Analysis) -> bool:
    tables = analysis.solution.active_blocks(Counts)
    return len(tables) == len(analysis.solution.root.blocks) == 1 and tables[0][1].model is None


def no_structure(analysis: Analysis) -> Finding | None:
    solution, significance, origin = analysis.solution, inference.SIGNIFICANCE, analysis.origin
    if not solution.sample.testable or solution.actual or solution.root.solver:
        return None
    if origin and not solution.principal:
        return no_structure(origin.parent)
    if analysis.has_counts:
        has_variables = analysis.links.is_active.any()
        if has_variables:  # two tests share the risk
            significance /= 2
        test = analysis.contingency.departure_chi2
        if test is None or test.p_value <= significance:
            return None
        if not has_variables:
            key = "reading.no_link" if is_plain_ca(analysis) else "reading.no_departure"
            return found("no_structure", None, Message(key, **vars(test)))
    if solution.root.blocks[0].coding.kind != "distances":
        lost = analysis.lost_freedoms
        key, p_value = (
            "reading.no_structure",
            independence_p_value(unfilled(analysis).solution, lost),
        )
    elif len(solution.all_eigenvalues) >= rule.EVEN_AXES:
        size = solution.sample.effective_size
        key, p_value = "reading.even", inference.evenness_p_value(solution.all_eigenvalues, size)
    else:
        return None
    if p_value is None or p_value <= significance:
        return None
    percent = float(analysis.percentages[0])
    return found("no_structure", None, Message(key, p_value=p_value, percent=percent))
