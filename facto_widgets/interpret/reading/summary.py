"""The main result, in three or four plain sentences."""

from collections.abc import Iterator

import numpy as np

from facto_widgets.analysis.result import Analysis
from facto_widgets.engine.arrays import largest
from facto_widgets.interpret.extent import Extent
from facto_widgets.interpret.reading import thresholds as rule
from facto_widgets.interpret.reading.finding import Finding, called, found
from facto_widgets.interpret.reading.poles import Poles
from facto_widgets.text import Message


def summary(analysis: Analysis, extent: Extent, findings: list[Finding]) -> Finding:
    kinds = {(finding.kind, finding.axis): finding for finding in reversed(findings)}
    count, rates = extent.read, analysis.corrected_rates.get("benzecri_percent")
    shares = analysis.percentages if rates is None else rates
    key = (
        "summary_corrected"
        if rates is not None
        else "summary_untested"
        if len(analysis.variances) < analysis.n_dimensions
        else "summary_derived"
        if analysis.origin
        else "summary"
    )
    share = float(shares[:count].sum())
    share = share if share > 100 - 1e-6 else min(share, 99)  # "100%" would say that nothing is left
    sentences = [Message(f"reading.{key}", count=count, share=share, size=analysis.size)]
    if extent.is_tested and extent.passing > count:
        sentences.append(Message("reading.more_axes", count=extent.passing - count))
    if ("units", None) in kinds:
        sentences.append(Message("reading.main_units"))
    else:
        for s in range(min(count, 2)):
            sentences += _theme(analysis, s, kinds)
    if (factors := kinds.get(("factors", None))) and factors.positions:
        names = analysis.links.labels_at(np.array(factors.positions[:2]))
        sentences.append(Message("reading.main_factor", names=names))
    elif classes := sum(finding.kind == "class" for finding in findings):
        sentences.append(Message("reading.main_classes", count=classes))
    return found("summary", None, *sentences)


def _theme(
    analysis: Analysis, s: int, kinds: dict[tuple[str, int | None], Finding]
) -> Iterator[Message]:
    """What the axis is about, more broadly than its own section says."""
    lead, poles = Message("reading.lead_2" if s else "reading.lead_1"), Poles.of(analysis, s, 2)
    outlier = kinds.get(("outlier", s + 1))
    if ("guttman", s + 1) in kinds:
        yield Message("reading.main_guttman")
    elif outlier and s == 0 and outlier.sentences[0].places["share"] >= rule.RULING_SHARE:
        names = called(analysis.cloud(outlier.cloud), np.array(outlier.positions))
        yield Message("reading.main_outlier", lead=lead, names=names)
    elif poles.is_size_effect:
        yield Message("reading.main_size", lead=lead)
    elif analysis.categories.is_active.any() and poles.has_traits(0) and poles.has_traits(1):
        yield Message("reading.main_poles", lead=lead, high=poles.briefly(0), low=poles.briefly(1))
    elif analysis.categories.is_active.any() and not analysis.has_counts:
        shares = np.nan_to_num(analysis.links.contributions_on([s])[:, 0])
        names = analysis.links.labels_at(largest(shares, rule.MOST_NAMED_ROWS, shares.max() / 2))
        yield Message("reading.main_variables", lead=lead, names=names)
    elif poles.has_traits(0) or poles.has_traits(1):
        high, low = (
            [
                x
                for name in ("variables", "columns")
                for x in analysis.cloud(name).labels_at(poles.points[name][side])
            ]
            for side in (0, 1)
        )
        keys = ("reading.main_high", "reading.main_balance")
        if analysis.has_counts:
            keys = ("reading.main_leaning", "reading.main_profile")
        yield Message(keys[bool(high and low)], lead=lead, names=high or low, others=low)
    elif poles.rows(0) and poles.rows(1):
        yield Message("reading.main_rows", lead=lead, high=poles.rows(0)[:1], low=poles.rows(1)[:1])
