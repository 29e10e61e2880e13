"""A reading of an analysis: the main result, then the order of Escofier and Pagès's chapter 11."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from facto_widgets.analysis.result import Analysis, check_analysis
from facto_widgets.interpret.class_columns import check_clustering
from facto_widgets.interpret.clustering import Clustering
from facto_widgets.interpret.extent import extent
from facto_widgets.interpret.reading import (
    cautions,
    classes,
    groups,
    missingness,
    overview,
    poles,
    shapes,
    structure,
    witnesses,
)
from facto_widgets.interpret.reading.evidence import axis_table
from facto_widgets.interpret.reading.finding import Finding, found
from facto_widgets.interpret.reading.question import question
from facto_widgets.interpret.reading.summary import summary
from facto_widgets.tables.checks import checked
from facto_widgets.tables.labels import as_list
from facto_widgets.text import Message, Speaker
from facto_widgets.text.markup import Element, tag

_SECTIONS = {
    "summary": ("question", "summary", "no_structure"),
    "cautions": ("units", "small_sample", "gaps", "gap_categories"),
    "inertia": ("inertia", "close_eigenvalues", "plane"),
    "groups": ("balance", "common_factor", "specific_factor", "chance_factor"),
    "factors": ("factors",),
    "classes": ("class", "blurred_classes"),
}


@dataclass(frozen=True, eq=False, repr=False)
class Reading:
    findings: tuple[Finding, ...]
    language: str
    percentages: tuple[float, ...]
    axes: tuple[int, ...] = ()
    """Those that it reads."""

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

    def markup(self, say: Speaker | None = None) -> Element:
        say = say or Speaker(self.language)
        return tag("div", (section(title, own, say) for title, own in self.sections()))

    def _repr_html_(self) -> str:
        return self.markup()._repr_html_()

    def __repr__(self) -> str:
        return "\n\n".join(map(repr, self.markup().children))


def paragraphs(findings: list[Finding]) -> list[list[Finding]]:
    """Each class has its own."""
    return [[each] for each in findings] if findings[0].kind == "class" else [findings]


def section(title: str, findings: list[Finding], say: Speaker) -> Element:
    return tag(
        "section",
        tag("h3", title),
        (tag("p", " ".join(each.text for each in own)) for own in paragraphs(findings)),
        (each.evidence.markup(say) for each in findings if each.evidence),
    )


@checked
def interpret(
    analysis: Analysis,
    language: str = "en",
    *,
    axes: int | Iterable[int] = (),
    clustering: Clustering | None = None,
    class_names: Mapping[int, str] | None = None,
) -> Reading:
    """The main result, then each axis that stands above chance, what goes with it, and any classes.

    `axes` adds axes to read. The rules are deterministic; naming an axis is left to you.

    >>> import facto_widgets as fw
    >>> reading = fw.interpret(fw.pca(fw.datasets.temperatures().iloc[:, :12]))
    >>> [(f.axis, f.elements) for f in reading.findings if f.kind == "outlier"]
    [(2, ('Brest',))]
    """
    check_analysis(analysis)
    say, asked = Speaker(language), {analysis.check_axis(axis) - 1 for axis in as_list(axes)}
    if clustering is not None:
        check_clustering(clustering, analysis)
    raw, read = [opening] if (opening := question(analysis)) else [], []
    if not opening or opening.kind != "no_structure":
        units = list(cautions.units(analysis))
        # Units would hide any link from the test, so the scaled table must fail it too.
        can_scale = units and analysis.recipe.accepts("scale")
        scaled = analysis.recipe.with_options(scale=True) if can_scale else None
        nothing = structure.no_structure(analysis)
        if nothing and (not scaled or structure.no_structure(scaled.run())):
            raw += [nothing, *units]
        else:
            worth = extent(analysis)
            read = sorted({*range(worth.read), *asked})
            body = [*units, *cautions.small_sample(analysis), *missingness.gaps(analysis)]
            body += missingness.gap_categories(analysis, read)
            body += overview.inertias(analysis, worth)
            body += _axes(analysis, read, worth.read, not units)
            body += classes.describe(clustering, class_names or {}) if clustering else []
            raw += [summary(analysis, worth, body), *body]
    findings = tuple(
        replace(
            x, elements=tuple(analysis.cloud(x.cloud).labels_at(np.array(x.positions, np.intp)))
        )
        for x in raw
    )
    shown = tuple(s + 1 for s in read)
    return Reading(findings, language, tuple(analysis.percentages), shown).told_by(say)


def _axes(analysis: Analysis, axes: list[int], worth: int, is_fair: bool) -> Iterator[Finding]:
    """The first `worth` of them mean something. The map `is_fair` unless units make it."""
    if is_fair and worth > 1:
        yield from overview.planes(analysis)
    yield from (of_groups := groups.briefly(groups.balance(analysis, axes)))
    common = {finding.axis for finding in of_groups if finding.kind == "common_factor"}
    mentioned: set[object] = set()
    for s in axes:
        own = [] if s < worth else [found("asked", s, Message("reading.asked"))]
        if not (own := own + list(_axis(analysis, s, s + 1 in common))):
            continue
        yield from own[:-1]
        yield replace(own[-1], evidence=axis_table(analysis, s, own))
        for finding in own:
            labels = analysis.cloud(finding.cloud).labels_at(np.array(finding.positions, np.intp))
            mentioned |= {x[0] for x in labels} if finding.cloud == "categories" else set(labels)
    yield from witnesses.on_plane(analysis, list(range(min(worth, 2))), mentioned)


def _axis(analysis: Analysis, s: int, is_common: bool) -> Iterator[Finding]:
    yield from poles.sense(analysis, s)
    yield from witnesses.explanatory(analysis, s)
    yield from (curved := list(shapes.guttman(analysis, s)))
    yield from shapes.outliers(analysis, s)
    yield from shapes.rare_categories(analysis, s)
    if not curved:  # a horseshoe's gaps are those of axis 1, seen again
        yield from shapes.gaps(analysis, s)
    yield from list(witnesses.name(analysis, s)) or shapes.ordered_scales(analysis, s)
    yield from witnesses.supplementary(analysis, s)
    yield from groups.partial_views(analysis, s, is_common)
