"""A reading of an analysis, in the order of Escofier and Pagès's chapter 11."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from facto_widgets.analysis.result import Analysis, check_analysis
from facto_widgets.interpret.reading import (
    missingness,
    overview,
    poles,
    shapes,
    structure,
    thresholds,
)
from facto_widgets.interpret.reading.finding import Finding
from facto_widgets.interpret.reading.question import question
from facto_widgets.tables.checks import checked
from facto_widgets.tables.table import as_list
from facto_widgets.text import Speaker
from facto_widgets.text.markup import Element, tag

_SECTIONS = {
    "question": ("question",),
    "inertia": ("inertia", "close_eigenvalues", "no_structure"),
    "gaps": ("gaps",),
    "groups": ("balance", "common_factor", "specific_factor", "chance_factor"),
    "plane": ("plane",),
}


@dataclass(frozen=True, eq=False, repr=False)
class Reading:
    findings: tuple[Finding, ...]
    language: str
    percentages: tuple[float, ...]

    def told_by(self, say: Speaker) -> "Reading":
        findings = (replace(f, text=" ".join(map(say.label, f.sentences))) for f in self.findings)
        return replace(self, findings=tuple(findings), language=say.language)

    def sections(self) -> list[tuple[str, list[Finding]]]:
        say = Speaker(self.language)

        def heading(finding: Finding) -> str:
            for name, kinds in _SECTIONS.items():
                if finding.kind in kinds:
                    return say(f"reading.section_{name}")
            axis = finding.axis or 1
            return say("reading.section_axis", axis=axis, percent=self.percentages[axis - 1])

        return [(title, list(findings)) for title, findings in groupby(self.findings, heading)]

    def markup(self) -> Element:
        return tag(
            "div",
            (
                tag("p", tag("strong", f"{title}."), " ", " ".join(f.text for f in findings))
                for title, findings in self.sections()
            ),
        )

    def _repr_html_(self) -> str:
        return self.markup()._repr_html_()

    def __repr__(self) -> str:
        return "\n\n".join(p.text() for p in self.markup().children if isinstance(p, Element))


@checked
def interpret(
    analysis: Analysis, language: str = "en", *, axes: int | Iterable[int] = ()
) -> Reading:
    """Read the inertias, the groups, each axis above the mean inertia, then the first plane.

    `axes` adds axes to read. The rules are deterministic; naming an axis is left to you.

    >>> import facto_widgets as fw
    >>> reading = fw.interpret(fw.pca(fw.datasets.temperatures().iloc[:, :12]))
    >>> [(f.axis, f.elements) for f in reading.findings if f.kind == "outlier"]
    [(2, ('Brest',))]
    """
    check_analysis(analysis)
    say, asked = Speaker(language), {analysis.check_axis(axis) - 1 for axis in as_list(axes)}
    raw = [opening] if (opening := question(analysis)) else []
    if not opening or opening.kind != "no_structure":
        nothing = structure.no_structure(analysis)
        read = sorted({*overview.axes_to_read(analysis), *asked})
        raw += [nothing] if nothing else _findings(analysis, read)
    findings = tuple(
        replace(
            finding,
            elements=tuple(
                analysis.cloud(finding.cloud).labels_at(np.array(finding.positions, np.intp))
            ),
        )
        for finding in raw
    )
    return Reading(findings, language, tuple(analysis.eigenvalues["percent"])).told_by(say)


def _findings(analysis: Analysis, axes: list[int]) -> Iterator[Finding]:
    yield from overview.inertias(analysis, axes)
    yield from missingness.gaps(analysis)
    of_groups = list(overview.balance(analysis, axes))
    yield from of_groups
    common = {finding.axis for finding in of_groups if finding.kind == "common_factor"}
    for s in axes:
        yield from poles.half(analysis, s)
        yield from shapes.outliers(analysis, s)
        yield from shapes.rare_categories(analysis, s)
        yield from (curved := list(shapes.guttman(analysis, s)))
        yield from poles.active_variables(analysis, s)
        yield from poles.contributors(analysis, "categories", s)
        yield from poles.contributors(analysis, "columns", s)
        yield from poles.explanatory(analysis, s)
        yield from poles.numeric_scale(analysis, s)
        yield from shapes.ordered_scales(analysis, s)
        yield from poles.supplementary(analysis, s)
        if np.count_nonzero(analysis.rows.weights) <= thresholds.NAMED_ROWS:
            yield from poles.contributors(analysis, "rows", s)
        if not curved:  # a horseshoe's gaps are those of axis 1, seen again
            yield from shapes.gaps(analysis, s)
        yield from overview.partial_views(analysis, s, s + 1 in common)
    yield from overview.planes(analysis, axes)
