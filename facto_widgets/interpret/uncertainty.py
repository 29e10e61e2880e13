"""What filling the gaps must not make anyone surer of."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from facto_widgets.analysis.caching import once
from facto_widgets.analysis.nodes import grow
from facto_widgets.analysis.result import Analysis
from facto_widgets.analysis.sample import Sample
from facto_widgets.engine.arrays import Floats, correlations
from facto_widgets.engine.matrix import Matrix, Rows


def unfilled(analysis: Analysis) -> Analysis:
    """With imputed cells at their mean, where they support no link."""
    return _at_means(analysis) if analysis.sample.filled else analysis


@once
def _at_means(analysis: Analysis) -> Analysis:
    solution, sample = analysis.solution, replace(analysis.sample, filled={})
    root = None if sample.derived else grow(solution.root.plan, sample, [])
    return replace(analysis, solution=replace(solution, sample=sample, root=root or solution.root))


def unfilled_axis(analysis: Analysis, s: int) -> tuple[Analysis, int]:
    """The same, and its axis that is nearest to this one."""
    plain, factor = unfilled(analysis), analysis.solution.factors[:, [s]]
    links = correlations(factor, plain.solution.factors, analysis.sample.weights)
    return plain, int(np.abs(links).argmax())


def shared_gaps_factor(sample: Sample) -> float:
    """By how much gaps that go together raise the variance of chance correlations."""
    gaps = sample.treated_gaps("impute", "mean")
    count = len(sample.columns)
    if not gaps or count < 2:
        return 1.0
    # For two columns it is P(both present) / (P(one) P(other)); this is its mean over all pairs.
    sums, own = np.full(len(sample.weights), float(count - len(gaps))), float(count - len(gaps))
    for rows in gaps.values():
        share = max(1 - sample.weights[rows].sum(), 1e-12)
        sums += 1 / share
        sums[rows] -= 1 / share
        own += 1 / share
    return max(float(sample.weights @ sums**2 - own) / (count * (count - 1)), 1.0)


def imputed_points(
    analysis: Analysis, rows: Rows, random: np.random.Generator
) -> Iterator[dict[str, Floats]]:
    """These rows, the variables and the categories on the fixed axes, for each other filling."""
    solution, weights = analysis.solution, analysis.sample.weights
    assert analysis.imputation is not None
    roots = np.sqrt(solution.eigenvalues)
    factors = Matrix.of(np.column_stack([solution.factors, np.ones(len(weights))]))
    for filled in analysis.imputation.draws(random):
        sample = replace(analysis.sample, filled=filled)
        drawn = [(block.coding.kind, block.encode(sample)) for block in solution.root.blocks]
        found = {"numeric": [np.empty((0, len(roots)))], "categorical": [np.empty((0, len(roots)))]}
        for kind, matrix in drawn:
            products = matrix.covariances(factors, weights)
            covariances, means = products[:, :-1], products[:, -1:]
            if kind == "numeric":
                deviations = np.sqrt(matrix.variances(weights)[:, None] - means**2)
                found[kind].append(covariances / deviations / roots)
            elif kind == "categorical":
                found[kind].append(covariances / (1 + means) / (roots if solution.dilates else 1))
        numeric, categorical = map(np.vstack, found.values())
        yield {
            "rows": Matrix.side_by_side(matrix for _, matrix in drawn).take(rows)
            @ solution.projector(),
            "variables": np.vstack([numeric, analysis.variables.cosines[len(numeric) :]]),
            "categories": np.vstack(
                [categorical, analysis.categories.positions[len(categorical) :]]
            ),
        }
