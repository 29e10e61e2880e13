"""One self-contained HTML file that prints well."""

from base64 import b64encode
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.resources import files
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from facto_widgets.analysis.clouds import Cloud
from facto_widgets.analysis.default_roles import weight_columns
from facto_widgets.analysis.result import Analysis
from facto_widgets.engine.arrays import Ints, largest
from facto_widgets.export.code import plot_call, script
from facto_widgets.export.target import Target
from facto_widgets.export.withheld import LONGEST_LIST, Withheld
from facto_widgets.figures import cards
from facto_widgets.figures.gap_patterns import gap_patterns
from facto_widgets.figures.look import Look, first_axes
from facto_widgets.figures.plot import picture
from facto_widgets.figures.sheets.clouds import cloud_sheet, eigenvalue_sheet
from facto_widgets.figures.sheets.groups import group_sheets
from facto_widgets.figures.sheets.sheet import printed
from facto_widgets.figures.views import default_views, draw, view_title
from facto_widgets.interpret.clustering import Clustering
from facto_widgets.interpret.reading import interpret
from facto_widgets.tables.checks import checked
from facto_widgets.tables.table import Label, Table, as_list
from facto_widgets.text import DataError, Message
from facto_widgets.text.markup import Content, Element, tag

MOST_LINES = 60
FEW_ROWS = 20
MOST_CARDS = 20


@dataclass(frozen=True)
class Document:
    """What a report is about."""

    analysis: Analysis
    look: Look
    views: tuple[str, ...] = ()
    with_reading: bool = True

    def html(self) -> str:
        say = self.look.say
        title = say.label(self.analysis.headline)
        body = tag(
            "body",
            tag("h1", title),
            tag("p.fw-quiet", say.label(self.analysis.size)),
            (
                tag("section", tag("h2", say(f"export.{name}")), content)
                for name, content in self._sections().items()
                if content
            ),
        )
        style = (files(__package__) / "report.css").read_text("utf-8")
        head = f'<meta charset="utf-8">{tag("title", title).html()}<style>{style}</style>'
        return f'<!doctype html><html lang="{say.language}"><head>{head}</head>{body.html()}</html>'

    def _sections(self) -> dict[str, Content]:
        analysis, look = self.analysis, self.look
        extra = [
            x for x, held in (("groups", len(analysis.groups)), ("tree", look.clustering)) if held
        ]
        views = dict.fromkeys([*self.views, *default_views(analysis), *extra, "eigenvalues"])
        reading = (
            interpret(analysis, axes=look.axes).told_by(look.say) if self.with_reading else None
        )
        return {
            "choices": self._choices(),
            "gaps": gap_patterns(analysis, look.say),
            "figures": tag("div.fw-figures", map(self._figure, views)),
            "reading": reading.markup() if reading else None,
            "classes": self._classes(look.clustering) if look.clustering else None,
            "tables": self._tables(),
            "code": self._code(),
        }

    @cached_property
    def _named_rows(self) -> set[Label]:
        """The rows of the printed table, and the supplementary ones if they are few."""
        rows = self.analysis.rows
        aside = np.flatnonzero(~rows.is_active)
        lines = self._lines(rows)
        if len(aside) <= FEW_ROWS:
            lines = np.union1d(lines, aside)
        return set(rows.labels_at(lines))

    def _lines(self, cloud: Cloud) -> Ints:
        if len(cloud) <= MOST_LINES:
            return np.arange(len(cloud))
        return largest(np.nan_to_num(cloud.plane_contributions(self.look.dimensions)), MOST_LINES)

    def _code(self) -> Element:
        analysis, clustering = self.analysis, self.look.clustering
        recipe = analysis.recipe
        is_data = isinstance(recipe.table, Table) and not recipe.steps
        withheld = Withheld(self._named_rows, recipe.table if is_data else None)
        clusters = clustering.call() if clustering else None
        if clustering and clustering.tree.analysis is not analysis:
            withheld.variable("clusters", clustering)
            clusters = None
        plots = [plot_call(view, analysis, self.look) for view in self.views]
        code = script(recipe, clusters, plots, withheld.call)
        names = list(withheld.values)
        return tag(
            "div",
            tag("p", self.look.say("export.withheld", names=names)) if names else None,
            tag("pre", code),
        )

    def _listed(self, labels: list[Label], of_rows: bool) -> str:
        say = self.look.say
        shown = [x for x in labels if not of_rows or x in self._named_rows][:LONGEST_LIST]
        parts = [say.label(label) for label in shown]
        if len(shown) < len(labels):
            parts.append(say("export.unnamed", count=len(labels) - len(shown)))
        return ", ".join(parts)

    def _choices(self) -> Element:
        analysis, say = self.analysis, self.look.say
        # The columns of a table of distances are its rows again, not variables.
        columns = analysis.table.columns if analysis.roles else []
        roles = analysis.coded_roles
        groups = analysis.groups
        amounts = {option: analysis.recipe.get(option) for option in ("weights", "counts")}
        amounts = amounts if columns and not analysis.sides else {}
        weighing = weight_columns(analysis.table, *amounts.values())
        named = {
            "active_columns": [c for c in columns if roles.get(c) == "active"],
            "supplementary_columns": [c for c in columns if roles.get(c) == "supplementary"],
            "left_out": [c for c in columns if c not in roles and c not in weighing],
            **{
                option: weight_columns(analysis.table, given) or [Message("news.given_values")]
                for option, given in amounts.items()
                if given is not None
            },
            "passive": [tuple(pair) for pair in as_list(analysis.recipe.get("passive"))],
            "supplementary_rows": analysis.rows.labels_at(np.flatnonzero(~analysis.rows.is_active)),
            "active_groups": groups.index[groups.is_active].tolist(),
            "supplementary_groups": groups.index[~groups.is_active].tolist(),
            "axis_names": [
                self.look.axis_title(analysis, axis) for axis in sorted(self.look.axis_names)
            ],
        }
        lines = (
            [
                tag("dt", say(f"export.{name}", count=len(labels))),
                tag("dd", self._listed(labels, of_rows=name == "supplementary_rows")),
            ]
            for name, labels in named.items()
            if labels
        )
        read = analysis.recipe.source.notes
        origin = tag("p", " ".join(map(say.label, read))) if read else None
        unscaled = [Message("export.unscaled")] if analysis.recipe.get("scale") is False else []
        notes = (tag("p", say.label(note)) for note in (*unscaled, *analysis.notes))
        return tag("div", origin, tag("dl", lines), notes)

    def _figure(self, view: str) -> Element:
        say = self.look.say
        drawn = b64encode(picture([draw(view, self.analysis, self.look)], say, "svg")).decode()
        name = say(view_title(view, self.analysis))
        image = tag("img", src=f"data:image/svg+xml;base64,{drawn}", alt=name)
        return tag("figure", tag("figcaption", name), image)

    def _classes(self, clustering: Clustering) -> Element:
        count = min(clustering.n_clusters, MOST_CARDS)
        titles: list[Content] = [tag("strong", self.look.class_name(code)) for code in range(count)]
        notes = (tag("p", self.look.say.label(note)) for note in clustering.notes)
        return tag(
            "div", notes, cards.class_cards(clustering, clustering.describe(), self.look, titles)
        )

    def _tables(self) -> list[Element]:
        analysis, look, say = self.analysis, self.look, self.look.say
        shown = {"eigenvalue": eigenvalue_sheet(analysis, say)}
        for name in analysis.clouds:
            if name != "partial_axes" and (name != "links" or len(analysis.categories)):
                shown[name] = cloud_sheet(analysis, name, look)
        shown |= {
            n: s()
            for n, s in group_sheets(analysis, look).items()
            if n in ("group_correlations", "rv")
        }
        parts = []
        for name, sheet in shown.items():
            lines: Ints = np.arange(
                min(len(sheet.index), 10 if name == "eigenvalue" else MOST_LINES)
            )
            caption = sheet.caption
            if sheet.cloud and len(sheet.index) > MOST_LINES:
                cloud = analysis.cloud(sheet.cloud)
                lines = self._lines(cloud)
                caption = say("export.some_lines", shown=MOST_LINES, total=len(cloud))
            parts.append(
                tag(
                    "div.fw-sheet",
                    tag("h3", say("view.eigenvalues" if name == "eigenvalue" else f"term.{name}")),
                    printed(sheet, lines, say),
                    tag("p.fw-quiet", caption),
                )
            )
        return parts


def document_of(subject: Any, clustering: Clustering | None) -> Document:
    """Of an analysis, or of an explorer, with its plane, names, classes and language."""
    if isinstance(subject, Analysis):
        subject = Document(subject, Look(first_axes(subject)))
    document = subject.document() if hasattr(type(subject), "document") else subject
    if not isinstance(document, Document):
        raise DataError("export.needs_analysis", kind=type(subject).__name__)
    if clustering is None:
        return document
    return replace(document, look=document.look.with_classes(clustering, document.analysis))


@checked
def report(
    subject: Any,
    path: "str | PathLike[str]",
    *,
    language: str | None = None,
    clustering: Clustering | None = None,
    variable_labels: bool | None = None,
) -> Path:
    """Write the choices made, figures, reading, classes, tables and code as one HTML file.

    `subject` is an analysis, or an explorer, which brings its plane, names, classes and language.
    `variable_labels` writes each variable's label or question in place of its name.
    The code names no row that the report does not show: a variable stands for such values.
    """
    document = document_of(subject, clustering)
    target = Target(path, (".html", ".htm"), document.analysis)
    look = document.look if language is None else replace(document.look, language=language)
    if variable_labels is not None:
        look = look.with_options(variable_labels=variable_labels).applied_to(document.analysis)
    target.write(replace(document, look=look).html().encode())
    return target.path
