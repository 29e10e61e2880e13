"""What took no part in the axes, and goes with them: supplementary and explanatory variables."""

from collections.abc import Iterator

import numpy as np

from facto_widgets.analysis.caching import once
from facto_widgets.analysis.result import Analysis
from facto_widgets.engine import inference
from facto_widgets.engine.arrays import Floats, Ints, Mask, largest
from facto_widgets.engine.inference import SIGNIFICANCE
from facto_widgets.interpret.noise import effective_size
from facto_widgets.interpret.reading import thresholds as rule
from facto_widgets.interpret.reading.finding import Evidence, Finding, Remedy, found, spoken
from facto_widgets.interpret.reading.poles import ends
from facto_widgets.interpret.significance import correlation_p_values, ratio_p_values
from facto_widgets.tables.labels import among
from facto_widgets.text import MISSING, Message


def _at_ends(
    analysis: Analysis, name: str, s: int, strengths: Floats, kind: str
) -> Iterator[Finding]:
    sides = ends(analysis, name, s, strengths, rule.MOST_WITNESSES)
    high, low = (spoken(analysis.cloud(name), side) for side in sides)
    if high or low:
        way = "both" if high and low else "high" if high else "low"
        positions = np.concatenate(sides)
        sentence = Message(f"reading.{kind}_{name}_{way}", high=high, low=low)
        yield found(kind, s, sentence, cloud=name, positions=positions, named={name: positions})


def _owners(analysis: Analysis, variables: list[object]) -> Mask:
    return np.array([name in variables for name, _ in analysis.categories.labels], bool)


def explanatory(analysis: Analysis, s: int) -> Iterator[Finding]:
    """They built the axis, so they are ranked and not tested."""
    cosines, scores = (
        np.abs(analysis.variables.cosines[:, s]),
        np.abs(analysis.categories.scores[:, s]),
    )
    strong = among(analysis.variables.index, analysis.explanatory) & (cosines >= rule.CORRELATED)
    yield from _at_ends(analysis, "variables", s, cosines * strong, "explanatory")
    scores = np.where(_owners(analysis, analysis.explanatory), np.nan_to_num(scores), 0)
    strong = scores >= scores.max(initial=0) / 3
    yield from _at_ends(analysis, "categories", s, scores * strong, "explanatory")


@once
def _is_witness(analysis: Analysis) -> Mask:
    """For each variable of the link square, whether it had no part in the axes."""
    links = analysis.links
    asked = analysis.origin.by if analysis.origin else ()
    used = {*analysis.dependent_columns, *asked, *analysis.explanatory}
    return np.asarray(~links.is_active & np.array([x not in used for x in links.index], bool))


def _numeric_strengths(analysis: Analysis, s: int) -> Floats:
    """|r| of the supplementary variables that are linked beyond chance, and 0 for the others."""
    strengths = np.abs(analysis.variables.cosines[:, s])
    witnesses = _is_witness(analysis)[: len(strengths)]
    p_values = correlation_p_values(analysis, s, witnesses & (strengths >= rule.WITNESS))
    return np.where(p_values * witnesses.sum() <= SIGNIFICANCE, strengths, 0)


def name(analysis: Analysis, s: int) -> Iterator[Finding]:
    """A variable names an axis if it alone is close to it: one among several is only a symptom."""
    cloud = analysis.variables
    strengths = _numeric_strengths(analysis, s)
    rivals = np.abs(cloud.cosines[:, s]) * (_is_witness(analysis)[: len(cloud)])
    for best in largest(strengths, 1, at_least=rule.SCALE_CORRELATION):
        second = np.delete(rivals, best).max(initial=0)
        if 1 - second**2 >= rule.SCALE_LEAD * (1 - strengths[best] ** 2):
            key = "reading.scale" if cloud.cosines[best, s] > 0 else "reading.scale_reversed"
            sentence, at = Message(key, variable=cloud.index[best]), np.array([best])
            yield found(
                "scale", s, sentence, cloud="variables", positions=at, named={"variables": at}
            )


def supplementary(analysis: Analysis, s: int) -> Iterator[Finding]:
    strengths = _numeric_strengths(analysis, s)
    strengths[[k for finding in name(analysis, s) for k in finding.positions]] = 0
    yield from _at_ends(analysis, "variables", s, strengths, "supplementary")
    cloud, start = analysis.categories, len(analysis.variables)
    if not (witnesses := _is_witness(analysis)[start:]).any():
        return
    linked = witnesses & (ratio_p_values(analysis, s) * witnesses.sum() <= SIGNIFICANCE)
    scores = np.nan_to_num(np.abs(cloud.scores[:, s]))
    gaps = np.abs(cloud.means[:, s]) / analysis.solution.observed.spreads[s]
    telling = _owners(analysis, analysis.links.index[start:][linked].tolist()) & ~cloud.is_tiny
    telling &= (scores >= inference.TEST_VALUE) & (gaps >= rule.WITNESS_GAP)
    telling &= np.array([level != MISSING for _, level in cloud.labels])
    yield from _at_ends(analysis, "categories", s, scores * telling, "supplementary")


def plane_p_values(analysis: Analysis, axes: list[int]) -> Floats:
    """For each supplementary variable of the link square, allowing for the others of its kind."""
    links, count, table = analysis.links, len(analysis.variables), analysis.sample.table
    sizes, ranks = np.full(len(links), effective_size(analysis)), np.ones(len(links))
    sizes[:count] *= [1 - analysis.sample.weights[table.gaps(x)].sum() for x in links.index[:count]]
    ranks[count:] = np.round(links.squared_distances[count:])
    explained = links.positions[:, axes].sum(axis=1)
    p_values = inference.plane_p_values(explained, ranks, sizes, len(axes))
    p_values[~_is_witness(analysis)] = np.nan
    return np.concatenate([inference.holm(part) for part in np.split(p_values, [count])])


def linked_variables(analysis: Analysis, axes: list[int]) -> Ints:
    """The positions in the link square of those that matter, the closest first."""
    explained = analysis.links.positions[:, axes].sum(axis=1)
    matters = (plane_p_values(analysis, axes) <= SIGNIFICANCE) & (explained >= rule.WITNESS_SHARE)
    return largest(explained * matters, len(explained), at_least=1e-9)


def on_plane(analysis: Analysis, axes: list[int], mentioned: set[object]) -> Iterator[Finding]:
    """`mentioned` variables were said to go with one axis, which this must not deny."""
    links, p_values = analysis.links, plane_p_values(analysis, axes)
    if not len(tested := np.flatnonzero(~np.isnan(p_values))):
        return
    linked, where = linked_variables(analysis, axes), _where(axes)
    names = links.labels_at(linked[: rule.MOST_LISTED])
    sentences = [Message("reading.linked", names=names, where=where)] if names else []
    factors = [x for x, k in zip(names, linked, strict=False) if k >= len(analysis.variables)]
    sentences += [x for factor in factors[:2] for x in _contrast(analysis, factor, axes)]
    others = np.setdiff1d(tested, linked)
    others = others[~among(links.index[others], mentioned)]
    for key, some in ("slight", p_values <= SIGNIFICANCE), ("unlinked", p_values > SIGNIFICANCE):
        if labels := links.labels_at(others[some[others]]):
            few = "" if len(labels) <= rule.MOST_LISTED else "_many"
            sentences.append(
                Message(f"reading.{key}{few}", names=labels, count=len(labels), where=where)
            )
    explained = links.positions[:, axes].sum(axis=1)
    shown = [*linked, *(k for k in tested[np.argsort(-explained[tested])] if k not in linked)]
    evidence = Evidence(
        [*(Message("word.dimension", axis=s + 1) for s in axes), Message("reading.p")],
        [".1%"] * len(axes) + ["p"],
        [
            (links.index[k], True, [*100 * links.positions[k, axes], p_values[k]])
            for k in shown[: rule.MOST_LINES]
        ],
        (Message("reading.links_caption"),),
    )
    remedies = [Remedy("colour", (x,), Message("reading.colour_by", variable=x)) for x in names[:1]]
    if sentences:
        details = {"evidence": evidence, "remedies": tuple(remedies)}
        yield found("factors", None, *sentences, cloud="links", positions=linked, **details)


def _where(axes: list[int]) -> Message:
    return Message("reading.on_plane" if len(axes) > 1 else "reading.on_axis")


def _contrast(analysis: Analysis, factor: object, axes: list[int]) -> Iterator[Message]:
    """Its two categories that lie furthest apart, of those that are not tiny."""
    cloud = analysis.categories
    known = np.array([level != MISSING for _, level in cloud.labels])
    if len(own := np.flatnonzero(_owners(analysis, [factor]) & known & ~cloud.is_tiny)) < 2:
        return
    points = cloud.means[own][:, axes] / analysis.solution.observed.spreads[axes]
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    first, second = (cloud.labels[own[k]][1] for k in divmod(int(distances.argmax()), len(own)))
    yield Message(
        "reading.contrast", variable=factor, first=first, second=second, gap=float(distances.max())
    )
