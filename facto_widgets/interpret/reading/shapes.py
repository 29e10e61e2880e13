"""Shapes of a cloud along an axis: outliers, rare categories, gaps and horseshoes."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from facto_widgets.analysis.result import Analysis
from facto_widgets.engine.arrays import Floats, Mask, class_masses, class_means, largest
from facto_widgets.engine.inference import SIGNIFICANCE, normal_gaps
from facto_widgets.interpret.reading import thresholds as rule
from facto_widgets.interpret.reading.finding import Finding, Remedy, called, found, spoken
from facto_widgets.interpret.significance import ratio_p_values
from facto_widgets.tables.labels import Label
from facto_widgets.text import MISSING, Message


def outliers(analysis: Analysis, s: int) -> Iterator[Finding]:
    values = np.append(analysis.solution.all_eigenvalues, 0)
    for name in ("rows", "columns"):
        cloud = analysis.cloud(name)
        if not cloud.is_active.any() or not analysis.solution.principal:
            continue
        if name == "rows" and analysis.explanatory:
            continue
        shares = np.nan_to_num(cloud.contributions_on([s])[:, 0])
        usual = 100 * np.maximum(cloud.weights / cloud.weights.sum(), 1 / cloud.is_active.sum())
        heavy = largest(
            shares * (shares >= rule.OUTLIER_EXCESS * usual), rule.OUTLIERS, at_least=1e-9
        )
        if shares[heavy].sum() < rule.OUTLIER_SHARE:
            continue
        heavy = heavy[: np.count_nonzero(np.cumsum(shares[heavy]) < rule.OUTLIER_SHARE) + 1]
        heavy = heavy[shares[heavy] >= rule.OUTLIER_TAIL * shares[heavy[0]]]
        # What brings nearly as much is no less outlying.
        if (
            len(heavy := largest(shares, len(shares), rule.OUTLIER_PEER * shares[heavy[-1]]))
            > rule.OUTLIERS
        ):
            continue
        inertia, margin = shares[heavy].sum() / 100 * values[s], values[s] - values[s + 1]
        names = called(cloud, heavy)
        remedy = Remedy("set_aside", (), Message("reading.make_supplementary", names=names))
        key = "reading.survives" if inertia < margin else "reading.may_not_survive"
        yield found(
            "outlier",
            s,
            Message("reading.outlier", names=names, share=float(shares[heavy].sum())),
            Message(key, names=names, inertia=float(inertia), margin=float(margin)),
            cloud=name,
            positions=heavy,
            named={name: heavy},
            remedies=() if name == "columns" and analysis.sides else (remedy,),
        )


def rare_categories(analysis: Analysis, s: int) -> Iterator[Finding]:
    cloud = analysis.categories
    shares = np.nan_to_num(cloud.contributions_on([s])[:, 0])
    mean = 100 / max(int(cloud.is_active.sum()), 1)
    rare = largest(shares * (cloud.shares < rule.RARE_SHARE), rule.RARE_CATEGORIES, at_least=mean)
    if shares[rare].sum() < rule.RARE_CONTRIBUTION:
        return
    names, weights = cloud.labels_at(rare), analysis.sample.weights
    (variable, level), partner = names[0], _partner(analysis, int(rare[0]))
    yield found(
        "rare_category",
        s,
        Message(
            "reading.rare_weighted" if np.ptp(weights[weights > 0]) else "reading.rare",
            names=spoken(cloud, rare),
            held=100 * float(cloud.shares[rare].max()),
            share=float(shares[rare].sum()),
        ),
        cloud="categories",
        positions=rare,
        named={"categories": rare},
        remedies=(
            Remedy("passive", tuple(names), Message("reading.make_passive", names=names)),
            Remedy(
                "merge",
                (variable, level, partner),
                Message("reading.merge", variable=variable, first=level, second=partner),
            ),
        ),
    )


def _ordered(analysis: Analysis) -> list[Label]:
    joined = dict.fromkeys(trail[0][0] for trail in analysis.categories.trails)
    return [variable for variable in joined if analysis.sample.table.answers(variable).ordered]


def _partner(analysis: Analysis, position: int) -> Label:
    """The category to merge a rare one with: the nearest on the axes, a neighbour if ordered."""
    cloud = analysis.categories
    variable = cloud.labels[position][0]
    reach = 1 if variable in _ordered(analysis) else len(cloud)
    others = [
        k
        for k, (name, _) in enumerate(cloud.labels)
        if name == variable and 0 < abs(k - position) <= reach
    ]
    gaps = ((cloud.positions[others] - cloud.positions[position]) ** 2).sum(axis=1)
    return cloud.labels[others[int(gaps.argmin())]][1]


def _gap(values: Floats) -> tuple[float, float] | None:
    """The middle and the width of the clearest empty stretch among standardised values."""
    ordered, n = np.sort(values), len(values)
    window, side = max(1, n // 50), max(3, int(rule.GAP_SIDE * n))
    spans = ordered[window:] - ordered[:-window]
    starts = np.arange(side - 1, n - side - window + 1, max(1, window // 20))
    if not len(starts):
        return None
    excess = spans[starts] / normal_gaps(starts, window, n)
    densest = np.maximum(np.minimum.accumulate(spans), np.minimum.accumulate(spans[::-1])[::-1])
    excess[spans[starts] < np.maximum(rule.GAP_WIDTH, rule.GAP_VALLEY * densest[starts])] = 0
    best = starts[excess.argmax()]
    if excess.max() < rule.GAP_EXCESS:
        return None
    return float(ordered[best] + spans[best] / 2), float(spans[best])


def _grain(analysis: Analysis, s: int) -> float:
    """How far one answer can move a row along the axis. Gaps no wider come from the coding."""
    table, steps = analysis.sample.table, [0.0]
    for block, projector in analysis.solution.block_projectors():
        steps += block.coding.largest_steps(projector[:, s], table)
    return float(max(steps) / np.sqrt(analysis.solution.eigenvalues[s]))


def gaps(analysis: Analysis, s: int) -> Iterator[Finding]:
    rows, value = analysis.rows, analysis.solution.eigenvalues[s]
    standard = rows.positions[:, s] / analysis.solution.observed.spreads[s]
    is_large = analysis.is_of_counts and not analysis.origin and value >= rule.BLOCK_EIGENVALUE
    # A long gradient has such an eigenvalue too, but its rows do not keep to two places.
    if is_large and _share_of_sides(standard, rows.weights) >= rule.BLOCK_SIDES:
        side = _smaller_side(rows.is_active, standard > 0)
        sentence = Message("reading.blocks", value=value, names=rows.labels_at(side))
        yield found("partition", s, sentence, positions=side)
    elif (gap := _gap(standard[rows.is_active])) and gap[1] > rule.GAP_GRAIN * _grain(analysis, s):
        side, total = _smaller_side(rows.is_active, standard > gap[0]), int(rows.is_active.sum())
        kind = "group" if len(side) < rule.GROUP_SHARE * total else "partition"
        key = f"reading.{kind}{'_share' if analysis.sample.repeats_rows else ''}"
        share = 100 * float(rows.weights[side].sum())
        sentences = [Message(key, count=len(side), others=total - len(side), share=share)]
        remedies: tuple[Remedy, ...] = ()
        ratios = _telling_ratios(analysis, s)
        for best in largest(ratios, 1, at_least=rule.MATCHING_RATIO):
            name = analysis.links.index[len(analysis.variables) + best]
            sentences.append(Message("reading.matches", variable=name))
            remedies = (Remedy("colour", (name,), Message("reading.colour_by", variable=name)),)
        yield found(kind, s, *sentences, positions=side, remedies=remedies)


def _share_of_sides(standard: Floats, weights: Floats) -> float:
    """η² of the positive and the negative side."""
    sides = (standard > 0).astype(np.intp)
    means = class_means(sides, 2, standard[:, None], weights)[:, 0]
    return float(class_masses(sides, weights, 2) @ means**2)


def _telling_ratios(analysis: Analysis, s: int) -> Floats:
    """η² of each categorical variable; 0 for a supplementary one that may owe it to chance."""
    links, categorical = analysis.links, slice(len(analysis.variables), None)
    telling = links.is_active[categorical] | (ratio_p_values(analysis, s) <= SIGNIFICANCE)
    return links.positions[categorical, s] * telling


def _smaller_side(active: Mask, above: Mask) -> np.ndarray:
    return min(np.flatnonzero(active & above), np.flatnonzero(active & ~above), key=len)


def _polynomial_fit(analysis: Analysis, s: int) -> float:
    """The share of axis `s` that a polynomial in axis 1, of degree s + 1, accounts for."""
    best = 0.0
    for cloud in (analysis.rows, analysis.columns, analysis.categories):
        points, weights = cloud.positions[cloud.is_active], cloud.weights[cloud.is_active]
        if (
            len(np.unique(np.round(points[:1000, 0] / cloud.eigenvalues[0] ** 0.5, 6)))
            < rule.GUTTMAN_POINTS + s - 1
        ):
            continue
        roots = np.sqrt(weights)
        powers = np.vander(points[:, 0] / np.abs(points[:, 0]).max(), s + 2) * roots[:, None]
        target = (points[:, s] - np.average(points[:, s], weights=weights)) * roots
        fitted = powers @ np.linalg.lstsq(powers, target)[0]
        # Adjusted, since a few points fit any curve.
        unexplained = ((target - fitted) ** 2).sum() / (target**2).sum()
        best = max(best, 1 - unexplained * (len(points) - 1) / (len(points) - s - 2))
    return best


def _bend(analysis: Analysis, s: int) -> float:
    """The share of axis `s` that sets the ends of ordered scales against their middles."""
    cloud, total = analysis.categories, 0.0
    shares = np.nan_to_num(cloud.contributions_on([s])[:, 0]) / 100
    for levels in _scales(analysis).values():
        if len(levels := [k for k in levels if shares[k]]) > 2:
            roots, ranks = np.sqrt(cloud.weights[levels]), np.arange(len(levels))
            curve = np.linalg.qr(np.vander(ranks, 3, True) * roots[:, None])[0][:, 2]
            places = cloud.positions[levels, s] * roots
            total += (curve @ places) ** 2 / (places @ places) * shares[levels].sum()
    return total


def guttman(analysis: Analysis, s: int) -> Iterator[Finding]:
    if not s or any(next(outliers(analysis, each), None) for each in range(s + 1)):
        return
    fits = [_polynomial_fit(analysis, each) for each in range(1, s + 1) if s < 3]
    # A curve passes through any few clumps of rows.
    clumps = chain(gaps(analysis, 0), *(rare_categories(analysis, each) for each in range(s + 1)))
    if min(fits, default=0) >= rule.GUTTMAN_FIT and not next(clumps, None):
        remedies: tuple[Remedy, ...] = ()
        if s + 2 <= analysis.n_axes:
            remedies = (
                Remedy("plane", (1, s + 2), Message("reading.show_plane", first=1, second=s + 2)),
            )
        key = "reading.guttman" if s == 1 else "reading.guttman_cubic"
        yield found("guttman", s, Message(key, share=100 * fits[-1]), remedies=remedies)
    elif _bend(analysis, s) >= rule.GUTTMAN_BEND:
        yield found("guttman", s, Message("reading.guttman_scales"))


def _scales(analysis: Analysis) -> dict[Label, list[int]]:
    """The positions of each ordered variable's categories, gaps apart."""
    scales: dict[Label, list[int]] = {variable: [] for variable in _ordered(analysis)}
    for k, (variable, level) in enumerate(analysis.categories.labels):
        if variable in scales and level != MISSING:
            scales[variable].append(k)
    return scales


def ordered_scales(analysis: Analysis, s: int) -> Iterator[Finding]:
    cloud, links = analysis.categories, analysis.links
    if not (ordered := _scales(analysis)):
        return
    names = links.index[len(analysis.variables) :]
    ratios = dict(zip(names, _telling_ratios(analysis, s), strict=True))
    for variable in sorted(ordered, key=lambda name: -ratios[name]):
        steps = np.diff(cloud.positions[ordered[variable], s])
        if (
            len(steps) > 1
            and abs(np.sign(steps).sum()) == len(steps)
            and ratios[variable] >= rule.SCALE_RATIO
        ):
            sentence = Message("reading.ordered_scale", variable=variable)
            position = len(analysis.variables) + list(ratios).index(variable)
            yield found("scale", s, sentence, cloud="links", positions=[position])
            return
