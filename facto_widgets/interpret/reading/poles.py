"""Who makes an axis, and what lies at its two ends."""

from collections.abc import Iterator

import numpy as np

from facto_widgets.analysis.result import Analysis
from facto_widgets.engine.arrays import Floats, Mask, largest
from facto_widgets.engine.inference import SIGNIFICANCE, TEST_VALUE
from facto_widgets.interpret.reading import thresholds as rule
from facto_widgets.interpret.reading.finding import Finding, found, with_figures
from facto_widgets.interpret.significance import correlation_p_values
from facto_widgets.text import Message


def half(analysis: Analysis, s: int) -> Iterator[Finding]:
    shares = np.nan_to_num(analysis.rows.contributions_on([s])[:, 0])
    order = np.argsort(-shares, kind="stable")
    count = int(np.count_nonzero(np.cumsum(shares[order]) < 50 - 1e-9)) + 1
    sentence = Message("reading.half", count=count, total=int(analysis.rows.is_active.sum()))
    yield found("half", s, sentence, positions=order[:count])


def _ends(
    analysis: Analysis, name: str, s: int, strengths: Floats, shown: Floats, style: str, key: str
) -> Iterator[Finding]:
    """Name the strongest points at each end. Those of strength 0 are not worth naming."""
    cloud = analysis.cloud(name)
    high, low = (
        largest(strengths * (sign * cloud.positions[:, s] > 0), rule.MOST_NAMED, at_least=1e-9)
        for sign in (1, -1)
    )
    named = [with_figures(cloud, side, shown, style) for side in (high, low)]
    positions = np.concatenate([high, low])
    if len(high) and len(low):
        kind = "supplementary" if key.startswith("supplementary") else "opposition"
        sentence = Message(f"reading.{key}_opposed", high=named[0], low=named[1])
        yield found(kind, s, sentence, cloud=name, positions=positions)
    elif len(positions):
        kind = "supplementary" if key.startswith("supplementary") else "pole"
        sentence = Message(f"reading.{key}_one_side", names=named[0] + named[1])
        yield found(kind, s, sentence, cloud=name, positions=positions)


def contributors(analysis: Analysis, name: str, s: int) -> Iterator[Finding]:
    cloud = analysis.cloud(name)
    shares = np.nan_to_num(cloud.contributions_on([s])[:, 0])
    if shares.sum() >= rule.CLOUD_SHARE:
        mean = shares.sum() / cloud.is_active.sum()
        yield from _ends(
            analysis, name, s, shares * (shares >= mean - 1e-9), shares, "percent", name
        )


def active_variables(analysis: Analysis, s: int) -> Iterator[Finding]:
    cloud = analysis.variables
    correlations = cloud.cosines[:, s]
    active = correlations[cloud.is_active]
    one_way = abs(np.sign(active).sum()) == len(active) >= rule.SIZE_VARIABLES
    if one_way and np.median(np.abs(active)) >= rule.CORRELATED:
        low, high = sorted([active.min(), active.max()], key=abs)
        sentence = Message("reading.size_effect", count=len(active), low=low, high=high)
        yield found(
            "size_effect", s, sentence, cloud="variables", positions=np.flatnonzero(cloud.is_active)
        )
    else:
        strengths = (
            np.abs(correlations) * (np.abs(correlations) >= rule.CORRELATED) * cloud.is_active
        )
        yield from _ends(analysis, "variables", s, strengths, correlations, "number", "variables")


def _supplementary_strengths(analysis: Analysis, s: int, at_least: float) -> Floats:
    """|r| of the supplementary variables that reach it beyond chance, and 0 for the others."""
    strengths = np.abs(analysis.variables.cosines[:, s])
    strong = (strengths >= at_least) & ~analysis.variables.is_active
    strong &= ~analysis.variables.index.isin(analysis.explanatory)
    return np.where(correlation_p_values(analysis, s, strong) <= SIGNIFICANCE, strengths, 0)


def _explaining(analysis: Analysis) -> Mask:
    return np.array([x in analysis.explanatory for x, _ in analysis.categories.labels], bool)


def explanatory(analysis: Analysis, s: int) -> Iterator[Finding]:
    """They built the axis, so their figures rank them and are no test."""
    cosines, scores = analysis.variables.cosines[:, s], analysis.categories.scores[:, s]
    strong = analysis.variables.index.isin(analysis.explanatory) & (
        np.abs(cosines) >= rule.CORRELATED
    )
    yield from _ends(
        analysis, "variables", s, np.abs(cosines) * strong, cosines, "number", "explanatory"
    )
    strengths = np.where(_explaining(analysis) & (np.abs(scores) >= 1), np.abs(scores), 0)
    places = analysis.categories.positions[:, s]
    yield from _ends(analysis, "categories", s, strengths, places, "number", "explaining_classes")


def numeric_scale(analysis: Analysis, s: int) -> Iterator[Finding]:
    """A supplementary variable is the better witness: it took no part in the axis."""
    cloud = analysis.variables
    witnesses = _supplementary_strengths(analysis, s, rule.SCALE_CORRELATION)
    strengths = witnesses if witnesses.any() else np.abs(cloud.cosines[:, s]) * cloud.is_active
    for best in largest(strengths, 1, at_least=rule.SCALE_CORRELATION):
        sentence = Message(
            "reading.scale", variable=cloud.index[best], value=float(cloud.cosines[best, s])
        )
        yield found("scale", s, sentence, cloud="variables", positions=[best])


def supplementary(analysis: Analysis, s: int) -> Iterator[Finding]:
    numeric, categories = analysis.variables, analysis.categories
    correlations, scores = numeric.cosines[:, s], categories.scores[:, s]
    strengths = _supplementary_strengths(analysis, s, rule.CORRELATED)
    strengths[[k for finding in numeric_scale(analysis, s) for k in finding.positions]] = 0
    yield from _ends(
        analysis, "variables", s, strengths, correlations, "number", "supplementary_variables"
    )
    strengths = np.where(np.abs(scores) >= TEST_VALUE, np.abs(scores), 0) * ~categories.is_active
    strengths[_explaining(analysis)] = 0
    yield from _ends(
        analysis, "categories", s, strengths, scores, "score", "supplementary_categories"
    )
