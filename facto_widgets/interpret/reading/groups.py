"""Which groups share an axis, and where they disagree."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from facto_widgets.analysis.result import Analysis
from facto_widgets.engine.arrays import Ints, correlations, largest
from facto_widgets.engine.inference import SIGNIFICANCE
from facto_widgets.interpret import significance
from facto_widgets.interpret.reading import thresholds as rule
from facto_widgets.interpret.reading.finding import Evidence, Finding, Remedy, called, found
from facto_widgets.interpret.reading.poles import names_rows
from facto_widgets.text import Message


def _agreement(analysis: Analysis, holders: Ints, s: int) -> float:
    """The mean correlation between the partial factors of several groups."""
    groups = analysis.groups
    factors = groups.partial_factors()[:, np.cumsum(groups.is_active)[holders] - 1, s]
    table = correlations(factors, factors, analysis.sample.weights)
    return float(table[np.triu_indices(len(holders), 1)].mean())


def balance(analysis: Analysis, axes: list[int]) -> Iterator[Finding]:
    groups = analysis.groups
    top = [k for k, member in enumerate(groups.members) if member.active and member.depth == 1]
    if len(top) < 2 or analysis.origin:  # a derivation undoes the balance
        return
    cosines = np.zeros(groups.positions.shape)
    cosines[groups.is_active] = groups.correlations.to_numpy()
    firsts = np.array([member.separate.eigenvalues[0] for member in groups.members])
    key, value = "reading.unbalanced", float(firsts[top].max() / firsts[top].min())
    if groups.members[top[0]].node.plan.balanced:
        key, value = "reading.balance", float(analysis.solution.eigenvalues[0])
    evidence = Evidence(
        [
            Message("reading.first_eigenvalue"),
            *(Message("word.dimension", axis=s + 1) for s in axes),
        ],
        [".3g", *[".2f"] * len(axes)],
        [
            (groups.index[k], True, [firsts[k], *cosines[k, axes]])
            for k in top[: 2 * rule.MOST_LINES]
        ],
        (Message("reading.groups_caption"),),
    )
    sentence = Message(key, value=value, count=len(top))
    yield found("balance", None, sentence, cloud="groups", positions=top, evidence=evidence)
    if not analysis.sample.testable:
        return
    sharing = np.zeros(len(groups), bool)
    for s in axes:
        sharing |= (strong := cosines[:, s] >= rule.COMMON_FACTOR) & (strong[top].sum() > 1)
    for s in axes:
        holders = np.array([k for k in top if cosines[k, s] >= rule.COMMON_FACTOR], np.intp)
        others = np.setdiff1d(top, holders)
        rest = groups.labels_at(others)
        if len(holders) > 1:
            yield from _shared(analysis, s, holders, rest)
        elif len(holders) == 1:
            label = Message("reading.make_supplementary", names=groups.labels_at(holders))
            alone = () if sharing[holders[0]] else (Remedy("set_aside", (), label),)
            named = groups.labels_at(holders)
            sentence = Message("reading.specific", axis=s + 1, groups=named, others=rest)
            yield found(
                "specific_factor", s, sentence, cloud="groups", positions=holders, remedies=alone
            )


def briefly(findings: Iterator[Finding]) -> list[Finding]:
    """An axis that is common to the same groups as the one before is not told in full again."""
    told = list(findings)
    gists = [(x.kind, x.sentences[0].key, x.positions) for x in told]
    for k in range(1, len(told)):
        if told[k].kind == "common_factor" and gists[k] == gists[k - 1]:
            told[k] = replace(told[k], sentences=(Message("reading.likewise", axis=told[k].axis),))
    return told


def _shared(analysis: Analysis, s: int, holders: Ints, rest: list[object]) -> Iterator[Finding]:
    """What to say of an axis with which the partial factors of several groups correlate."""

    def finding(kind: str, key: str, positions: Ints, **places: object) -> Finding:
        named = analysis.groups.labels_at(positions)
        sentence = Message(key, axis=s + 1, groups=named, **places)
        return found(kind, s, sentence, cloud="groups", positions=positions)

    sure = holders[significance.sharing_p_values(analysis, s, holders) <= SIGNIFICANCE]
    named = sure if len(sure) > 1 else holders
    # Balanced groups that share nothing still blend their first factors in equal parts.
    if (value := _agreement(analysis, named, s)) < rule.AGREEMENT:
        yield finding("specific_factor", "reading.blend", named, value=value)
    elif len(sure) < 2:
        yield finding("chance_factor", "reading.by_chance", holders)
    else:
        doubtful = np.setdiff1d(holders, sure)
        key = "reading.common_to" if len(doubtful) else "reading.common_to_all"
        yield finding("common_factor", "reading.common_to_some" if rest else key, sure, others=rest)
        if len(doubtful):
            yield finding("chance_factor", "reading.by_chance", doubtful)


def partial_views(analysis: Analysis, s: int, common: bool) -> Iterator[Finding]:
    """A common axis is said with its discords; another, with the separate axes that it takes up."""
    if len(analysis.groups) < 2 or analysis.origin:  # one group's analysis is this very one
        return
    if common:
        shares = analysis.groups.within_inertia[s + 1].to_numpy()
        floor = rule.DISCORD * 100 / analysis.rows.is_active.sum()
        if names_rows(analysis) and len(rows := largest(shares, 2, at_least=floor)):
            sentence = Message("reading.disagreement", rows=called(analysis.rows, rows))
            yield found("disagreement", s, sentence, positions=rows)
        return
    partial = analysis.partial_axes
    beyond_chance = significance.partial_axis_p_values(analysis, s) <= SIGNIFICANCE
    strengths = np.abs(partial.cosines[:, s]) * beyond_chance
    if len(close := largest(strengths, rule.MOST_NAMED_ROWS, at_least=rule.COMMON_FACTOR)):
        named = [
            Message("reading.partial_axis", group=x, axis=k) for x, k in partial.labels_at(close)
        ]
        sentence = Message("reading.partial_axes", axes=named)
        yield found("partial_axes", s, sentence, cloud="partial_axes", positions=close)
