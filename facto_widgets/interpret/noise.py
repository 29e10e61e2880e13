"""Whether an axis is larger than noise would give, once the earlier axes are taken out."""

from collections.abc import Iterator

import numpy as np

from facto_widgets.analysis.nodes import Block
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


def _rank(analysis: Analysis) -> int:
    return sum(block.coding.rank for block in analysis.solution.root.blocks)


def excess(analysis: Analysis, quantile: float) -> np.ndarray | None:
    """Each eigenvalue over the largest that noise would give, were it even between columns."""
    solution, sample = analysis.solution, analysis.sample
    kinds = {block.coding.kind for block in solution.root.blocks}
    if not sample.testable or "distances" in kinds or solution.actual or not solution.principal:
        return None
    steps, columns = range(len(analysis.variances)), _rank(analysis)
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


def unrelated_eigenvalues(analysis: Analysis, quantile: float) -> Floats:
    """Bounds on those that as many unrelated columns, of equal variance, would give."""
    rows, columns = max(_freedoms(analysis), 1), _rank(analysis)
    edges = [largest_noise(rows - s, columns - s, quantile) for s in range(len(analysis.variances))]
    return np.multiply(edges, analysis.solution.inertia / (rows * columns))


def uneven_scores(analysis: Analysis, count: int) -> tuple[Floats, Floats]:
    """Where these first axes lie in Tracy and Widom's law, if each variable has its own noise.

    One that is linked to nothing keeps its inertia, while the first axes take the others'.
    Also gives, for each axis, the largest percentage that one variable brings.
    """
    solution, rows = unfilled(analysis).solution, _freedoms(analysis)
    values = solution.all_eigenvalues[:count]
    found = (x for pair in solution.block_projectors(count) for x in _spaces(solution, *pair))
    inertias, ranks, parts = map(np.concatenate, zip(*found, strict=True))
    scores, lone = np.full(count, -np.inf), np.zeros(count)
    for s, value in enumerate(values):
        left = np.maximum(ranks - parts[:, :s].sum(axis=1), 1e-9)
        variances = np.clip((inertias - parts[:, :s] @ values[:s]) / left, 1e-12 * value, value)
        centre, scale = largest_uneven_noise(max(rows - s, 1), variances, left)
        scores[s], lone[s] = (value - centre) / scale, 100 * parts[:, s].max()
    return scores, lone


def _spaces(
    solution: Solution, block: Block, projector: Floats
) -> Iterator[tuple[Floats, Floats, Floats]]:
    """The inertia, the rank and the share of each axis, of spaces that alone would be round."""
    matrix, weights, starts = block.matrix, block.weights, block.coding.starts
    vectors, sample = ratio(projector, np.sqrt(weights)[:, None]), solution.sample
    if not sample.derived or len(starts) == len(weights):
        inertias, widths, parts = (
            np.add.reduceat(x, starts)
            for x in (weights * matrix.variances(sample.weights), np.sign(weights), vectors**2)
        )
        yield inertias, np.maximum(widths - 1, 1), parts
        return
    # In a subcloud, a variable's categories no longer spread evenly.
    products = block.coding.own_products(matrix, weights, sample)
    for product, own in zip(products, np.split(vectors, starts[1:]), strict=True):
        inertias, turn = np.linalg.eigh(product)
        yield inertias, np.ones(len(own)), (turn.T @ own) ** 2
