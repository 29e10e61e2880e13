"""The inertias, which say how far to read, and the quality of the first map."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from facto_widgets.analysis.result import Analysis
from facto_widgets.engine.inference import SIGNIFICANCE
from facto_widgets.interpret.extent import Extent
from facto_widgets.interpret.noise import effective_size
from facto_widgets.interpret.reading import thresholds as rule
from facto_widgets.interpret.reading.finding import Evidence, Finding, Remedy, called, found
from facto_widgets.interpret.reading.poles import names_rows
from facto_widgets.interpret.reading.structure import is_plain_ca
from facto_widgets.text import Message


def inertias(analysis: Analysis, extent: Extent) -> Iterator[Finding]:
    """How far to read, and why."""
    values, sentences = analysis.variances, []
    if analysis.has_counts and (test := analysis.contingency.departure_chi2):
        key = "reading.link" if is_plain_ca(analysis) else "reading.departure"
        is_real = test.p_value <= SIGNIFICANCE
        sentences.append(Message(key if is_real else "reading.no_departure_here", **vars(test)))
    if obstacle := analysis.sample.obstacle:
        sentences.append(Message(obstacle))
    if faint := list(range(extent.sure + 1, extent.read + 1)):
        sentences.append(Message("reading.faint", axes=faint))
    if extent.goes_on:
        sentences.append(Message("reading.goes_on", axis=extent.read))
    elif extent.read == len(values):
        sentences.append(Message("reading.no_more", count=extent.read))
    else:
        key = "reading.stops_at_chance" if extent.is_tested else "reading.stops"
        sentences.append(
            Message(key, axis=extent.read + 1, percent=analysis.percentages[extent.read])
        )
    table = analysis.eigenvalues.head(extent.read + 1).drop(
        columns="greenacre_percent", errors="ignore"
    )
    if "benzecri_percent" in table:
        sentences.append(Message("reading.low_rates_are_normal"))
    evidence = Evidence(
        [Message(f"term.{name}") for name in table.columns],
        [
            ".3g" if values[0] < 0.02 else ".3f" if values[0] < 100 else ",.0f",
            *[".1%"] * (table.shape[1] - 1),
        ],
        [(Message("word.dimension", axis=axis), True, line) for axis, *line in table.itertuples()],
    )
    yield found("inertia", None, *sentences, evidence=evidence)
    yield from () if analysis.is_rotated else _close(analysis, extent.read)


def _close(analysis: Analysis, count: int) -> Iterator[Finding]:
    """Runs of axes whose eigenvalues differ by less than their sampling error."""
    values, size = analysis.variances, effective_size(analysis)
    error = 0 if analysis.sample.margin else np.nan_to_num(np.sqrt(2 / max(size, 1)))
    ties = values[1:count] >= np.clip(1 - error, *rule.CLOSE_EIGENVALUES) * values[: count - 1]
    for is_tie, run in groupby(range(len(ties)), ties.__getitem__):
        if is_tie:
            s, *later = run
            places = {"first": s + 1, "second": s + 2}
            look = Remedy("plane", (s + 1, s + 2), Message("reading.show_plane", **places))
            sentence = Message("reading.close", axes=list(range(s + 1, s + len(later) + 3)))
            yield found("close_eigenvalues", s, sentence, remedies=(look,) if s else ())


def planes(analysis: Analysis) -> Iterator[Finding]:
    """Whether nearness on the first map can be trusted, which matters if rows are read by name."""
    rows = analysis.rows
    if analysis.n_axes < 3 or not names_rows(analysis) or analysis.categories.is_active.any():
        return
    active = np.flatnonzero(rows.is_active)
    poor = active[rows.cos2_on([0, 1]).sum(axis=1)[active] < rule.WELL_SHOWN]
    key = (
        "all_well_shown"
        if not len(poor)
        else "few_poor"
        if len(poor) <= rule.MOST_NAMED
        else "poor"
    )
    names = called(rows, poor[: rule.MOST_NAMED])
    sentence = Message(f"reading.{key}", names=names, count=len(poor), total=len(active))
    yield found("plane", None, sentence, positions=poor)
