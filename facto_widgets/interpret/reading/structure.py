"""Whether there is anything to read: the tests against pure noise."""

import numpy as np

from facto_widgets.analysis.codings import Categories, Counts
from facto_widgets.analysis.fit import Fit
from facto_widgets.analysis.result import Analysis
from facto_widgets.engine import inference
from facto_widgets.engine.arrays import Floats, Ints, ratio
from facto_widgets.interpret.reading import thresholds as rule
from facto_widgets.interpret.reading.finding import Finding, found
from facto_widgets.interpret.significance import most_weighted
from facto_widgets.tables.table import Label
from facto_widgets.text import Message

PERMUTATIONS = 199
MOST_SHUFFLED_CELLS = 20_000
DOUBTFUL = 1e-6, 0.5
"""Outside these probabilities, the approximate test settles the matter."""


def _variable_norms(fit: Fit) -> tuple[Floats, Floats, Ints, list[Label]]:
    """Each active variable's share of the inertia, its squared eigenvalues' sum, width and name.

    A table of counts stands as one variable.
    """
    inertias, norms, widths, names, whole = [], [], [], [], fit.all_eigenvalues.sum()
    for block in fit.root.blocks:
        coding, weights = block.coding, block.weights / whole
        if isinstance(coding, Categories):
            own = weights * (1 / coding.shares - 1)
            inertias.append(np.add.reduceat(own, coding.starts))
            crossed = np.add.reduceat(weights, coding.starts) ** 2
            norms.append(np.add.reduceat(own**2 - weights**2, coding.starts) + crossed)
            widths += [len(variable.levels) for variable in coding.variables]
            names += coding.columns
        elif isinstance(coding, Counts):
            scaled = block.matrix.dense() * np.sqrt(np.outer(fit.sample.weights, weights))
            own = np.linalg.svd(scaled, compute_uv=False) ** 2
            inertias.append(own.sum(keepdims=True))
            norms.append((own**2).sum(keepdims=True))
            widths.append(len(weights))
            names.append(coding.columns[0])
        else:
            inertias.append(weights * block.matrix.variances(fit.sample.weights))
            norms.append(inertias[-1] ** 2)
            widths += [1] * len(weights)
            names += coding.labels
    return np.concatenate(inertias), np.concatenate(norms), np.array(widths), names


def independence_p_value(fit: Fit) -> float | None:
    """Test that the active variables are unrelated, by their summed squared covariances.

    That sum is Σλ² less each variable's own part. There is no test for one variable.
    """
    sample, values = fit.sample, fit.all_eigenvalues
    inertias, norms, widths, names = _variable_norms(fit)
    if np.count_nonzero(inertias) < 2:
        return None
    excess = ((values / values.sum()) ** 2).sum() - norms.sum()
    p_value = inference.unrelated_p_value(excess, inertias, norms, 1 / sample.squares.sum())
    individuals = sample.size if sample.repeats_rows else np.count_nonzero(sample.active)
    is_small = individuals * widths.sum() <= MOST_SHUFFLED_CELLS
    # Skewed numbers, rare categories and uneven weights mislead the approximation on small tables.
    if p_value is not None and is_small and DOUBTFUL[0] < p_value < DOUBTFUL[1]:
        return _permutation_p_value(fit, widths, names)
    return p_value


def _permutation_p_value(fit: Fit, widths: Ints, names: list[Label]) -> float:
    sample, random = fit.sample, np.random.default_rng(0)
    rows = np.flatnonzero(sample.active)
    weights = sample.weights[rows]
    if sample.repeats_rows:
        rows = np.repeat(rows, np.round(weights * sample.size).astype(np.intp))
        weights = np.full(len(rows), 1 / len(rows))
    coded = fit.triplet.table.take(rows).dense().T
    scales = np.sqrt(coded**2 @ weights * fit.triplet.column_weights / fit.all_eigenvalues.sum())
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

    column = most_weighted(fit)
    still = names.index(column) if column in names else 0
    order = np.tile(np.arange(len(rows)), (len(widths), 1))
    replicates = np.empty(PERMUTATIONS)
    for turn in range(PERMUTATIONS):
        shuffled = random.permuted(order, axis=1)
        shuffled[still] = order[0]
        replicates[turn] = excess(np.take_along_axis(coded, shuffled[owners], axis=1))
    return inference.permutation_p_value(excess(coded), replicates)


def is_plain_ca(analysis: Analysis) -> bool:
    first, *others = (block.coding for block in analysis.fit.root.blocks)
    return isinstance(first, Counts) and first.model is None and not others


def no_structure(analysis: Analysis) -> Finding | None:
    fit, significance = analysis.fit, inference.SIGNIFICANCE
    if not fit.sample.testable:
        return None
    if analysis.columns.is_active.any():
        has_variables = analysis.links.is_active.any()
        if has_variables:  # two tests share the risk
            significance /= 2
        test = analysis.contingency.departure_chi2
        if test is None or test.p_value <= significance:
            return None
        if not has_variables:
            key = "reading.no_link" if is_plain_ca(analysis) else "reading.no_departure"
            return found("no_structure", None, Message(key, **vars(test)))
    if fit.root.blocks[0].coding.kind != "distances":
        key, p_value = "reading.no_structure", independence_p_value(fit)
    elif len(fit.all_eigenvalues) >= rule.EVEN_AXES:
        size = 1 / fit.sample.squares.sum()
        key, p_value = "reading.even", inference.evenness_p_value(fit.all_eigenvalues, size)
    else:
        return None
    if p_value is None or p_value <= significance:
        return None
    percent = float(analysis.eigenvalues["percent"].iloc[0])
    return found("no_structure", None, Message(key, p_value=p_value, percent=percent))
