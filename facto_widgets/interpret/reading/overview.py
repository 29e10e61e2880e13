"""What is read before the axes (the inertias, the groups) and after them (the plane)."""

from collections.abc import Iterator

import numpy as np

from facto_widgets.analysis.result import Analysis
from facto_widgets.engine.arrays import Floats, Ints, correlations, largest
from facto_widgets.engine.inference import SIGNIFICANCE
from facto_widgets.interpret import significance
from facto_widgets.interpret.reading import thresholds as rule
from facto_widgets.interpret.reading.finding import Finding, Remedy, found, with_figures
from facto_widgets.interpret.reading.structure import is_plain_ca
from facto_widgets.text import Message


def axes_to_read(analysis: Analysis) -> list[int]:
    """Those above the mean eigenvalue, counted from 0."""
    values = analysis.variances
    count = int(np.count_nonzero(values[: analysis.n_axes] > values.mean()))
    count = analysis.n_axes if analysis.is_rotated else count
    return list(range(min(max(count, 1), rule.MOST_AXES)))


def inertias(analysis: Analysis, axes: list[int]) -> Iterator[Finding]:
    table, values = analysis.eigenvalues, analysis.variances
    percent = table["percent"].tolist()
    if len(values) == 1:
        sentences = [Message("reading.one_axis", value=values[0])]
    else:
        above = np.count_nonzero(values > values.mean())
        sentences = [
            Message(
                "reading.first_plane", plane=sum(percent[:2]), first=percent[0], second=percent[1]
            ),
            Message(
                "reading.above_average", count=above, total=len(values), mean=100 / len(values)
            ),
        ][: 1 if analysis.is_rotated else 2]
    if "benzecri_percent" in table and len(values) > 2:
        corrected = float(table["benzecri_percent"].iloc[:2].sum())
        sentences.append(Message("reading.low_rates_are_normal", corrected=corrected))
    if analysis.columns.is_active.any() and (test := analysis.contingency.departure_chi2):
        key = "reading.link" if is_plain_ca(analysis) else "reading.departure"
        sentences.append(Message(key, **vars(test)))
    if obstacle := analysis.sample.obstacle:
        sentences.append(Message(obstacle))
    yield found("inertia", None, *sentences)
    for s in () if analysis.is_rotated else axes:
        if s + 1 < analysis.n_axes and values[s + 1] >= rule.CLOSE_EIGENVALUES * values[s]:
            places = {"first": s + 1, "second": s + 2}
            look = Remedy("plane", (s + 1, s + 2), Message("reading.show_plane", **places))
            sentence = Message("reading.close", **places, a=percent[s], b=percent[s + 1])
            yield found("close_eigenvalues", s, sentence, remedies=(look,))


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
    firsts = np.array([member.separate.eigenvalues[0] for member in groups.members])
    sentences = [
        Message("reading.separate", groups=with_figures(groups, np.array(top), firsts, "number"))
    ]
    if groups.members[top[0]].node.plan.balanced:
        sentences.append(
            Message("reading.balance", value=analysis.solution.eigenvalues[0], count=len(top))
        )
    yield found("balance", None, *sentences, cloud="groups", positions=top)
    if not analysis.sample.testable:
        return
    cosines = np.zeros(groups.positions.shape)
    cosines[groups.is_active] = groups.correlations.to_numpy()
    sharing = np.zeros(len(groups), bool)
    for s in axes:
        sharing |= (strong := cosines[:, s] >= rule.COMMON_FACTOR) & (strong[top].sum() > 1)
    for s in axes:
        holders = np.array([k for k in top if cosines[k, s] >= rule.COMMON_FACTOR], np.intp)
        others = np.setdiff1d(top, holders)
        rest = with_figures(groups, others, cosines[:, s], "number")
        if len(holders) > 1:
            yield from _shared(analysis, s, holders, rest, cosines[:, s])
        elif len(holders) == 1:
            label = Message("reading.make_supplementary", names=groups.labels_at(holders))
            alone = () if sharing[holders[0]] else (Remedy("set_aside", (), label),)
            named = with_figures(groups, holders, cosines[:, s], "number")
            sentence = Message("reading.specific", axis=s + 1, groups=named, others=rest)
            yield found(
                "specific_factor", s, sentence, cloud="groups", positions=holders, remedies=alone
            )


def _shared(
    analysis: Analysis, s: int, holders: Ints, rest: list[Message], cosines: Floats
) -> Iterator[Finding]:
    """What to say of an axis with which the partial factors of several groups correlate."""

    def finding(kind: str, key: str, positions: Ints, **places: object) -> Finding:
        named = with_figures(analysis.groups, positions, cosines, "number")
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
    if len(analysis.groups) == 1 or analysis.origin:  # one group's analysis is this very one
        return
    partial = analysis.partial_axes
    beyond_chance = significance.partial_axis_p_values(analysis, s) <= SIGNIFICANCE
    strengths = np.abs(partial.cosines[:, s]) * beyond_chance
    if len(close := largest(strengths, rule.MOST_NAMED, at_least=rule.COMMON_FACTOR)):
        named = [
            Message(
                "reading.partial_axis", group=group, axis=axis, value=float(partial.cosines[k, s])
            )
            for k, (group, axis) in zip(close, partial.labels_at(close), strict=True)
        ]
        sentence = Message("reading.partial_axes", axes=named)
        yield found("partial_axes", s, sentence, cloud="partial_axes", positions=close)
    if common:
        shares = analysis.groups.within_inertia[s + 1].to_numpy()
        if len(rows := largest(shares, 2, at_least=1e-9)):
            named = with_figures(analysis.rows, rows, shares, "percent")
            yield found(
                "disagreement", s, Message("reading.disagreement", rows=named), positions=rows
            )


def planes(analysis: Analysis, axes: list[int]) -> Iterator[Finding]:
    if analysis.n_axes < 3:
        return
    rows = analysis.rows
    shown = rows.cos2_on([0, 1]).sum(axis=1)[rows.is_active] >= rule.WELL_SHOWN
    key = "reading.all_well_shown" if shown.all() else "reading.well_shown"
    sentences = [Message(key, count=int(shown.sum()), total=len(shown), cos2=rule.WELL_SHOWN)]
    remedies: tuple[Remedy, ...] = ()
    if 2 in axes:
        plane = (3, 4) if 3 in axes else (1, 3)
        sentences.append(
            Message("reading.further", percent=float(analysis.eigenvalues["percent"].iloc[2]))
        )
        remedies = (
            Remedy("plane", plane, Message("reading.show_plane", first=plane[0], second=plane[1])),
        )
    yield found(
        "plane",
        None,
        *sentences,
        positions=np.flatnonzero(rows.is_active)[shown],
        remedies=remedies,
    )
