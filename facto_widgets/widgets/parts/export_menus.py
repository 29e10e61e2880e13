"""The Code and Export menus."""

from io import BytesIO
from pathlib import PurePath

from facto_widgets.export.report import Document
from facto_widgets.export.workbook import export_tables
from facto_widgets.figures.plot import picture
from facto_widgets.figures.views import draw, view_title
from facto_widgets.session.origin import find_origin
from facto_widgets.session.saved.exploration import SUFFIX, saved_bytes
from facto_widgets.session.store import Store
from facto_widgets.text.markup import Content, Element, tag
from facto_widgets.widgets.panel import Download
from facto_widgets.widgets.parts.controls import button, checkbox, menu, row
from facto_widgets.widgets.parts.part import Part

LONGEST_CODE = 20_000


def document(store: Store) -> Document:
    state = store.state
    with_reading = "reading" not in store.hidden_tabs
    return Document(state.analysis, state.look, state.settings.views, with_reading)


class ExportMenus(Part):
    with_figures = True
    code_is_open = False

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
                    tag(
                        "button.fw-button",
                        say("ui.copy"),
                        title=say("ui.copy_tip"),
                        data_copy="pre",
                        disabled=len(code) > LONGEST_CODE,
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
            button(
                say("ui.export_report"),
                lambda _: Download("report.html", document(self.store).html().encode()),
                say("ui.export_report_tip"),
            ),
        ]

    def _save(self, _: object) -> Download:
        file = self.state.recipe.source.file
        stem = PurePath(file.name).stem if file else "exploration"
        return Download(stem + SUFFIX, saved_bytes(self.state))

    def _tables(self, _: object) -> Download:
        file = BytesIO()
        export_tables(document(self.store), file)
        return Download("tables.xlsx", file.getvalue())
