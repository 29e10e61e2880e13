"""A report: one self-contained HTML file that prints well, or a Word document."""

import re
from base64 import b64encode
from collections.abc import Iterator
from contextlib import suppress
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
from facto_widgets.export.document import Document, document_of
from facto_widgets.export.printed import Printed
from facto_widgets.export.results import results_table
from facto_widgets.export.tables import makers, of_cloud
from facto_widgets.export.target import Target
from facto_widgets.export.withheld import LONGEST_LIST, Withheld
from facto_widgets.export.word import word_file
from facto_widgets.figures import cards
from facto_widgets.figures.gap_patterns import gap_patterns
from facto_widgets.figures.look import Look, reading_of
from facto_widgets.figures.plot import picture
from facto_widgets.figures.views import default_views, draw, view_title
from facto_widgets.interpret.clustering import Clustering
from facto_widgets.interpret.reading import Reading, section
from facto_widgets.tables.checks import checked
from facto_widgets.tables.labels import Label, as_list
from facto_widgets.tables.suppositions import suppositions
from facto_widgets.tables.table import Table
from facto_widgets.text import DataError, Message
from facto_widgets.text.markup import Content, Element, tag

MOST_LINES = 60
FEW_ROWS = 20
MOST_CARDS = 20
LONGEST_TRAIT = 120
FIGURE_SIZE, LOW_FIGURE_SIZE = (5.4, 4.6), (5.4, 2.8)
MEDIA = {"svg": "svg+xml", "png": "png"}


@dataclass(frozen=True)
class Report:
    document: Document
    picture_kind: str = "svg"

    @property
    def analysis(self) -> Analysis:
        return self.document.analysis

    @property
    def look(self) -> Look:
        return self.document.look

    @property
    def title(self) -> str:
        return self.look.front.get("title") or self.look.say.label(self.analysis.headline)

    def html(self) -> str:
        style = (files(__package__) / "report.css").read_text("utf-8")
        head = f'<meta charset="utf-8">{tag("title", self.title).html()}<style>{style}</style>'
        body = self._body().html()
        return f'<!doctype html><html lang="{self.look.language}"><head>{head}</head>{body}</html>'

    def word(self) -> bytes:
        body, author = replace(self, picture_kind="png")._body(), self.look.front.get("author", "")
        return word_file(body, self.look.language, self.title, author)

    def _body(self) -> Element:
        say, front = self.look.say, self.look.front
        about = [self.analysis.headline] if front.get("title") else []
        return tag(
            "body",
            tag("h1", self.title),
            tag("p.fw-author", front["author"]) if front.get("author") else None,
            tag("p", say("suppose.report", count=count))
            if (count := len(suppositions(self.analysis.recipe.steps)))
            else None,
            tag("p.fw-quiet", " · ".join(map(say.label, [*about, self.analysis.size]))),
            (
                tag("section", tag("h2", say(f"export.{name}")), content)
                for name, content in self._sections().items()
                if content
            ),
        )

    def _sections(self) -> dict[str, Content]:
        analysis, look, say = self.analysis, self.look, self.look.say
        reading = reading_of(analysis, look) if self.document.with_reading else None
        opening, *others = reading.sections() if reading else [("", [])]
        comments = re.split(r"\n\s*\n", look.front.get("comments", "").strip())
        figures = enumerate(self._figures(reading.axes if reading else ()), 1)
        return {
            "summary": [tag("p", " ".join(x.text for x in opening[1]))] if reading else None,
            "comments": [tag("p.fw-comment", text) for text in comments if text],
            "exercises": results_table(look.results, say),
            "figures": tag("div.fw-figures", (self._figure(k, *each) for k, each in figures)),
            "reading": [section(*each, say) for each in others if each[1][0].kind != "class"],
            "classes": self._classes(look.clustering, reading) if look.clustering else None,
            "tables": [x.markup(k) for k, x in enumerate(self._tables(reading), 1)],
            "choices": self._choices(),
            "gaps": gap_patterns(analysis, say),
            "code": self._code(),
        }

    def _figures(self, read: tuple[int, ...]) -> list[tuple[str, tuple[int, ...]]]:
        """The views on screen, then the usual maps on every plane that the reading discusses."""
        analysis, look = self.analysis, self.look
        usual = default_views(analysis)
        extra = [
            x for x, held in (("groups", len(analysis.groups)), ("tree", look.clustering)) if held
        ]
        found = [
            (view, look.axes) for view in (*self.document.views, *usual, *extra, "eigenvalues")
        ]
        left = [axis for axis in read if axis not in look.axes]
        for first in range(0, len(left), 2):
            plane = tuple(left[first : first + 2])
            plane = plane if len(plane) == 2 else tuple(sorted({1 if plane[0] > 1 else 2, *plane}))
            found += [(view, plane) for view in usual if view != "eigenvalues"]
        return list(dict.fromkeys(found))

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
        if cloud is self.analysis.rows and cloud.is_numbered:  # nobody reads respondents' numbers
            return np.arange(0)
        return largest(np.nan_to_num(cloud.plane_contributions(self.look.dimensions)), MOST_LINES)

    def _code(self) -> Element:
        analysis, clustering = self.analysis, self.look.clustering
        recipe = analysis.recipe
        is_data = isinstance(recipe.table, Table) and not recipe.steps
        withheld = Withheld(
            self._named_rows, recipe.table if is_data else None, analysis.rows.index.to_flat_index()
        )
        clusters = clustering.call() if clustering else None
        if clustering and clustering.tree.analysis is not analysis:
            withheld.variable("clusters", clustering)
            clusters = None
        plots = [plot_call(view, analysis, self.look) for view in self.document.views]
        code = script(recipe, clusters, plots, withheld.call, pinned=self.look.pinned)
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

    def _figure(self, number: int, view: str, axes: tuple[int, ...]) -> Element:
        look, say, kind = replace(self.look, axes=axes), self.look.say, self.picture_kind
        scene = draw(view, self.analysis, look)
        size = LOW_FIGURE_SIZE if view == "eigenvalues" else FIGURE_SIZE
        drawn = b64encode(picture([scene], say, kind, size=size)).decode()
        name = say(view_title(view, self.analysis))
        name = say("export.on_axes", name=name, axes=list(axes)) if scene.equal_units else name
        image = tag("img", src=f"data:image/{MEDIA[kind]};base64,{drawn}", alt=name)
        texts = [say("export.figure", number=number, name=name)]
        if scene.equal_units and (look.omit or look.only or look.display.best or scene.window):
            texts.append(say("export.not_all_points"))
        return tag("figure", image, tag("figcaption", ". ".join(texts)))

    def _classes(self, clustering: Clustering, reading: Reading | None) -> Element:
        count = min(clustering.n_clusters, MOST_CARDS)
        titles: list[Content] = [tag("strong", self.look.class_name(code)) for code in range(count)]
        texts = [self.look.say.label(note) for note in clustering.notes]
        kinds = "class", "blurred_classes"
        texts += [x.text for x in (reading.findings if reading else ()) if x.kind in kinds]
        drawn = cards.class_cards(
            clustering, clustering.describe(), self.look, titles, LONGEST_TRAIT
        )
        return tag(
            "div",
            (tag("p", text) for text in texts),
            tag("p.fw-quiet", self.look.say("export.classes_always_differ")),
            drawn,
        )

    def _tables(self, reading: Reading | None) -> Iterator[Printed]:
        analysis, look, say = self.analysis, self.look, self.look.say
        for name, make in makers(analysis).items():
            if name in analysis.clouds and name != "groups":
                cloud = analysis.cloud(name)
                if not len(lines := self._lines(cloud)):
                    continue
                printed = of_cloud(name, analysis, look, lines)
                some = say("export.some_lines", shown=MOST_LINES, total=len(cloud))
                yield replace(printed, note=some) if len(cloud) > MOST_LINES else printed
            elif name == "poles":
                yield make(analysis, replace(look, axes=(reading and reading.axes) or look.axes))
            elif name != "classes":
                with suppress(DataError):  # there may be nothing supplementary
                    if len((printed := make(analysis, look)).labels) <= 2 * MOST_LINES:
                        yield printed


@checked
def report(
    subject: Any,
    path: "str | PathLike[str]",
    *,
    language: str | None = None,
    title: str | None = None,
    author: str | None = None,
    comments: str | None = None,
    clustering: Clustering | None = None,
    variable_labels: bool | None = None,
) -> Path:
    """Write the main result, figures, reading, classes, tables, choices and code in one file.

    It is HTML or an editable Word document, as the suffix is .html or .docx. `subject` is an
    analysis, or an explorer, which brings its plane, names, classes and language. A blank line
    starts a new paragraph of `comments`. `variable_labels` writes each variable's label or question
    in place of its name. The code names no row that the report does not show.
    """
    document = document_of(subject, clustering).told(language, variable_labels)
    target = Target(path, (".html", ".htm", ".docx"), document.analysis)
    given = {"title": title, "author": author, "comments": comments}
    if wrong := [name for name, text in given.items() if not isinstance(text, str | None)]:
        raise DataError("export.needs_text", option=wrong[0])
    front = {**document.look.front, **{name: x for name, x in given.items() if x is not None}}
    written = Report(replace(document, look=replace(document.look, front=front)))
    is_word = target.name.lower().endswith(".docx")
    target.write(written.word() if is_word else written.html().encode())
    return target.path
