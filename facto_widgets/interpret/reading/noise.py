"""Whether an axis is larger than noise would give, once the earlier axes are taken out."""

import numpy as np

from facto_widgets.analysis.result import Analysis
from facto_widgets.analysis.solution import Solution
from facto_widgets.engine.arrays import Floats, ratio
from facto_widgets.engine.inference import largest_noise, largest_uneven_noise
from facto_widgets.interpret.uncertainty import shared_gaps_factor, unfilled


def effective_size(analysis: Analysis) -> float:
    """How many independent rows the sample is worth. NaN if nothing can be tested."""
    return analysis.sample.effective_size - analysis.lost_freedoms


def _freedoms(analysis: Analysis) -> float:
    return effective_size(analysis) / shared_gaps_factor(analysis.sample) - 1


def excess(analysis: Analysis, quantile: float) -> np.ndarray | None:
    """Each eigenvalue over the largest that noise would give, were it even between columns."""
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
    values[: len(own)], rows = own, _freedoms(analysis)
    cells = np.array([max(rows - s, 1) * max(columns - s, 1) for s in steps])
    noise = np.cumsum(values[::-1])[::-1] / cells
    limits = noise * [largest_noise(rows - s, columns - s, quantile) for s in steps]
    return np.asarray(values / np.maximum(limits, 1e-300))


def uneven_scores(analysis: Analysis, count: int) -> Floats:
    """Where these first axes lie in Tracy and Widom's law, if each variable has its own noise.

    One that is linked to nothing keeps its inertia, while the first axes take the others'.
    """
    solution, rows = unfilled(analysis).solution, _freedoms(analysis)
    triplet, values = solution.triplet, solution.all_eigenvalues[:count]
    weights, scores = triplet.column_weights, np.full(count, -np.inf)
    parts = _by_variable(
        solution, ratio(solution.projector(len(values) - 1) ** 2, weights[:, None])
    )
    inertias = _by_variable(solution, weights * triplet.table.variances(triplet.row_weights))
    ranks = np.maximum(_by_variable(solution, 1.0 * (weights > 0)) - 1, 1)
    for s, value in enumerate(values):
        left = np.maximum(ranks - parts[:, :s].sum(axis=1), 1e-9)
        variances = np.clip((inertias - parts[:, :s] @ values[:s]) / left, 1e-12 * value, value)
        centre, scale = largest_uneven_noise(max(rows - s, 1), variances, left)
        scores[s] = (value - centre) / scale
    return scores


def _by_variable(solution: Solution, by_column: Floats) -> Floats:
    blocks = solution.by_block(by_column)
    return np.concatenate([np.add.reduceat(own, block.coding.starts) for block, own in blocks])
