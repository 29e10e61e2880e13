"""The Code and Export menus."""

from io import BytesIO
from pathlib import PurePath

from facto_widgets.export.document import Document
from facto_widgets.export.report import Report
from facto_widgets.export.tables import makers
from facto_widgets.export.word import word_file
from facto_widgets.export.workbook import export_tables
from facto_widgets.figures.plot import picture
from facto_widgets.figures.views import draw, view_title
from facto_widgets.session.edits import showing
from facto_widgets.session.origin import find_origin
from facto_widgets.session.saved.exploration import SUFFIX, saved_bytes
from facto_widgets.session.store import Store
from facto_widgets.text.markup import Content, Element, tag
from facto_widgets.widgets.panel import Copied, Download, Handler
from facto_widgets.widgets.parts.controls import button, checkbox, menu, row, select, text_field
from facto_widgets.widgets.parts.part import Part

LONGEST_CODE = 20_000


def document(store: Store) -> Document:
    state = store.state
    with_reading = "reading" not in store.state.settings.hidden_tabs
    return Document(state.analysis, state.look, state.settings.views, with_reading)


class ExportMenus(Part):
    with_figures = True
    code_is_open = False
    table_name = "eigenvalues"

    def render(self) -> list[Element]:
        say = self.say
        return [
            self._code(),
            menu(say("ui.export"), say("ui.export_tip"), self._exports(), kind="right"),
        ]

    def _code(self) -> Element:
        say, content = self.say, []
        if self.code_is_open:
            code = self.state.code(self.with_figures, find_origin(self.state.recipe.source, say))
            content = [
                tag(
                    "pre",
                    code[:LONGEST_CODE],
                    "…" if len(code) > LONGEST_CODE else None,
                    tabindex=0,
                ),
                row(
                    button(say("ui.copy"), lambda _: Copied(code), say("ui.copy_tip"))
                    if len(code) > LONGEST_CODE
                    else tag(
                        "button.fw-button",
                        say("ui.copy"),
                        title=say("ui.copy_tip"),
                        data_copy="pre",
                    ),
                    button(
                        say("ui.download"),
                        lambda _: Download("analysis.py", code.encode()),
                        say("ui.download_code_tip"),
                    ),
                    checkbox(
                        say("ui.with_figures"),
                        self.with_figures,
                        self.setting("with_figures"),
                        say("ui.with_figures_tip"),
                    ),
                ),
            ]
        return menu(
            say("ui.code"),
            say("ui.code_tip"),
            content,
            kind="right.fw-code",
            on_toggle=self.setting("code_is_open"),
        )

    def _exports(self) -> list[Content]:
        say = self.say

        def figure(view: str, kind: str) -> Content:
            def save(_: object) -> Download:
                return Download(
                    f"{view}.{kind}",
                    picture([draw(view, self.analysis, self.look)], self.say, kind),
                )

            return button(kind.upper(), save, say("ui.figure_tip"))

        return [
            button(say("saved.button"), self._save, say("saved.button_tip")),
            [
                row(
                    tag("span.fw-grow", say(view_title(view, self.analysis))),
                    (figure(view, kind) for kind in ("svg", "pdf", "png")),
                )
                for view in dict.fromkeys(self.state.settings.views)
            ],
            button(say("ui.export_tables"), self._tables, say("ui.export_tables_tip")),
            self._printed(),
            tag("h5", say("ui.export_report")),
            [self._front(name) for name in ("title", "author")],
            tag(
                "textarea",
                value=self.look.front.get("comments", ""),
                on_change=self._set_front("comments"),
                placeholder=say("export.comments_field"),
                aria_label=say("export.comments_field"),
                title=say("export.comments_tip"),
                rows=3,
            ),
            row(
                button("HTML", self._html, say("ui.export_report_tip")),
                button("Word", self._word, say("export.word_tip")),
            ),
        ]

    def _set_front(self, name: str) -> Handler:
        return lambda text: self.do(showing.set_label, "front", name, text.strip() or None)(None)

    def _front(self, name: str) -> Element:
        words = self.say(f"export.{name}_field")
        return text_field(self.look.front.get(name, ""), self._set_front(name), words, words)

    def _html(self, _: object) -> Download:
        return Download("report.html", Report(document(self.store)).html().encode())

    def _word(self, _: object) -> Download:
        return Download("report.docx", Report(document(self.store)).word())

    def _printed(self) -> Element:
        """One of the tables that papers print."""
        say, known = self.say, self.remember("makers", lambda: makers(self.analysis), self.analysis)
        known = {x: make for x, make in known.items() if x != "classes" or self.look.clustering}
        name = self.table_name if self.table_name in known else "eigenvalues"
        texts = {
            x: say(f"term.{x}" if x in self.analysis.clouds else f"table.{x}_name") for x in known
        }

        def as_latex(_: object) -> Download:
            return Download(
                f"{name}.tex", known[name](self.analysis, self.look).to_latex().encode()
            )

        def as_word(_: object) -> Download:
            printed = known[name](self.analysis, self.look)
            return Download(
                f"{name}.docx", word_file(printed.markup(), say.language, printed.caption)
            )

        return row(
            select(texts, name, self.setting("table_name"), say("table.menu_tip")),
            button("LaTeX", as_latex, say("table.latex_tip")),
            button(".docx", as_word, say("table.word_tip")),
        )

    def _save(self, _: object) -> Download:
        file = self.state.recipe.source.file
        stem = PurePath(file.name).stem if file else "exploration"
        return Download(stem + SUFFIX, saved_bytes(self.state))

    def _tables(self, _: object) -> Download:
        file = BytesIO()
        export_tables(document(self.store), file)
        return Download("tables.xlsx", file.getvalue())
