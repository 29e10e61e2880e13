"""What is read before the axes (the inertias, the groups) and after them (the plane)."""

from collections.abc import Iterator

import numpy as np

from facto_widgets.analysis.codings import Categories, Counts
from facto_widgets.analysis.result import Analysis
from facto_widgets.engine.arrays import Floats, Ints, correlations, largest
from facto_widgets.interpret.reading import thresholds as rule
from facto_widgets.interpret.reading.finding import Finding, Remedy, found, with_figures
from facto_widgets.text import Message


def _variable_norms(analysis: Analysis) -> tuple[Floats, Floats]:
    """Each active variable's share of the inertia, and the sum of its own squared eigenvalues.

    A table of counts stands as one variable.
    """
    inertias, squares, whole = [], [], analysis.fit.all_eigenvalues.sum()
    for block in analysis.fit.root.blocks:
        coding, weights = block.coding, block.weights / whole
        if isinstance(coding, Categories):
            own = weights * (1 / coding.shares - 1)
            inertias.append(np.add.reduceat(own, coding.starts))
            crossed = np.add.reduceat(weights, coding.starts) ** 2
            squares.append(np.add.reduceat(own**2 - weights**2, coding.starts) + crossed)
        elif isinstance(coding, Counts):
            scaled = block.matrix.dense() * np.sqrt(np.outer(analysis.fit.sample.weights, weights))
            own = np.linalg.svd(scaled, compute_uv=False) ** 2
            inertias.append(own.sum(keepdims=True))
            squares.append((own**2).sum(keepdims=True))
        else:
            inertias.append(weights * block.matrix.variances(analysis.fit.sample.weights))
            squares.append(inertias[-1] ** 2)
    return np.concatenate(inertias), np.concatenate(squares)


def independence_p_value(analysis: Analysis) -> float | None:
    """Test that the active variables are unrelated, by their summed squared covariances.

    The sum is Σλ² less each variable's own part; a scaled χ² is fitted to its mean and variance
    under permutation. There is no test for one variable, or for distances.
    """
    from scipy.special import chdtrc

    sample = analysis.fit.sample
    if any(block.coding.kind == "distances" for block in analysis.fit.root.blocks):
        return None
    inertias, squares = _variable_norms(analysis)
    if np.count_nonzero(inertias) < 2:
        return None
    values = analysis.fit.all_eigenvalues
    individuals = sample.counted and not sample.margin
    freedom = max((sample.size if individuals else 1 / (sample.weights**2).sum()) - 1, 1)
    observed = ((values / values.sum()) ** 2).sum() - squares.sum()
    mean = (1 - (inertias**2).sum()) / freedom
    variance = 4 * (squares.sum() ** 2 - (squares**2).sum()) / (freedom * (freedom + 1))
    if min(mean, variance) <= 0:
        return None
    return float(chdtrc(2 * mean**2 / variance, max(observed, 0) * 2 * mean / variance))


def _evenness_p_value(analysis: Analysis) -> float | None:
    """John's test that the eigenvalues are equal, for distances, which have no variables."""
    from scipy.special import chdtrc

    values, sample = analysis.fit.all_eigenvalues, analysis.fit.sample
    if (count := len(values)) < rule.EVEN_AXES:
        return None
    size = sample.size if sample.counted else 1 / (sample.weights**2).sum()
    statistic = max(size - 1, 1) * count / 2 * (values / values.mean()).var()
    return float(chdtrc((count - 1) * (count + 2) / 2, statistic))


def _is_plain_ca(analysis: Analysis) -> bool:
    first, *others = (block.coding for block in analysis.fit.root.blocks)
    return isinstance(first, Counts) and first.model is None and not others


def no_structure(analysis: Analysis) -> Finding | None:
    if analysis.columns.is_active.any():
        test = analysis.contingency.departure_chi2
        if test is None or test.p_value <= rule.SIGNIFICANCE:
            return None
        if not analysis.links.is_active.any():
            key = "reading.no_link" if _is_plain_ca(analysis) else "reading.no_departure"
            return found("no_structure", None, Message(key, **vars(test)))
    if analysis.fit.root.blocks[0].coding.kind == "distances":
        key, p_value = "reading.even", _evenness_p_value(analysis)
    else:
        key, p_value = "reading.no_structure", independence_p_value(analysis)
    if p_value is None or p_value <= rule.SIGNIFICANCE:
        return None
    percent = float(analysis.eigenvalues["percent"].iloc[0])
    return found("no_structure", None, Message(key, p_value=p_value, percent=percent))


def axes_to_read(analysis: Analysis) -> list[int]:
    """Those above the mean eigenvalue, counted from 0."""
    values = analysis.fit.all_eigenvalues
    count = int(np.count_nonzero(analysis.fit.eigenvalues > values.mean()))
    return list(range(min(max(count, 1), rule.MOST_AXES)))


def inertias(analysis: Analysis, axes: list[int]) -> Iterator[Finding]:
    table, values = analysis.eigenvalues, analysis.fit.all_eigenvalues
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
        ]
    if "benzecri_percent" in table and len(values) > 2:
        corrected = float(table["benzecri_percent"].iloc[:2].sum())
        sentences.append(Message("reading.low_rates_are_normal", corrected=corrected))
    if analysis.columns.is_active.any() and (test := analysis.contingency.departure_chi2):
        key = "reading.link" if _is_plain_ca(analysis) else "reading.departure"
        sentences.append(Message(key, **vars(test)))
    yield found("inertia", None, *sentences)
    for s in axes:
        if s + 1 < analysis.n_axes and values[s + 1] >= rule.CLOSE_EIGENVALUES * values[s]:
            places = {"first": s + 1, "second": s + 2}
            look = Remedy("plane", (s + 1, s + 2), Message("reading.show_plane", **places))
            sentence = Message("reading.close", **places, a=percent[s], b=percent[s + 1])
            yield found("close_eigenvalues", s, sentence, remedies=(look,))


def _agreement(analysis: Analysis, holders: Ints, s: int) -> float:
    """The mean correlation between the partial factors of several groups."""
    groups = analysis.groups
    factors = groups.partial_factors()[:, np.cumsum(groups.is_active)[holders] - 1, s]
    table = correlations(factors, factors, analysis.fit.sample.weights)
    return float(table[np.triu_indices(len(holders), 1)].mean())


def balance(analysis: Analysis, axes: list[int]) -> Iterator[Finding]:
    groups = analysis.groups
    top = [
        k for k, member in enumerate(groups.members) if member.active and len(member.node.path) == 1
    ]
    if len(top) < 2:
        return
    firsts = np.array([member.separate.eigenvalues[0] for member in groups.members])
    sentences = [
        Message("reading.separate", groups=with_figures(groups, np.array(top), firsts, "number"))
    ]
    if groups.members[top[0]].node.plan.balanced:
        sentences.append(
            Message("reading.balance", value=analysis.fit.eigenvalues[0], count=len(top))
        )
    yield found("balance", None, *sentences, cloud="groups", positions=top)
    cosines = np.zeros(groups.positions.shape)
    cosines[groups.is_active] = groups.correlations.to_numpy()
    sharing = np.zeros(len(groups), bool)
    for s in axes:
        sharing |= (strong := cosines[:, s] >= rule.COMMON_FACTOR) & (strong[top].sum() > 1)
    for s in axes:
        holders = np.array([k for k in top if cosines[k, s] >= rule.COMMON_FACTOR], np.intp)
        others = np.setdiff1d(top, holders)
        named = {
            "axis": s + 1,
            "groups": with_figures(groups, holders, cosines[:, s], "number"),
        }
        rest = with_figures(groups, others, cosines[:, s], "number")
        # Balanced groups that share nothing still blend their first factors in equal parts.
        if len(holders) > 1 and (value := _agreement(analysis, holders, s)) < rule.AGREEMENT:
            sentence = Message("reading.blend", **named, value=value)
            yield found("specific_factor", s, sentence, cloud="groups", positions=holders)
        elif len(holders) > 1:
            sentence = Message(
                "reading.common_to_some" if rest else "reading.common_to_all", **named, others=rest
            )
            yield found("common_factor", s, sentence, cloud="groups", positions=holders)
        elif len(holders) == 1:
            label = Message("reading.make_supplementary", names=groups.labels_at(holders))
            alone = () if sharing[holders[0]] else (Remedy("set_aside", (), label),)
            sentence = Message("reading.specific", **named, others=rest)
            yield found(
                "specific_factor", s, sentence, cloud="groups", positions=holders, remedies=alone
            )


def partial_views(analysis: Analysis, s: int, common: bool) -> Iterator[Finding]:
    if len(analysis.groups) == 1:  # its separate analysis is this very one
        return
    partial = analysis.partial_axes
    strengths = np.abs(partial.cosines[:, s])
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
