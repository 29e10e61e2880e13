"""The toolbar: method, axes, colours, display options, undo, code and export."""

from io import BytesIO
from typing import Any

from facto_widgets.analysis.summary import dimensions
from facto_widgets.export.report import Document
from facto_widgets.export.workbook import export_tables
from facto_widgets.figures import ornaments
from facto_widgets.figures.look import CHOICES, CLUSTER, MEASURES
from facto_widgets.figures.naming import shortened
from facto_widgets.figures.plot import picture
from facto_widgets.figures.views import VIEWS, bars, draw, maps, view_title
from facto_widgets.text import LANGUAGES
from facto_widgets.text.markup import Content, Element, tag
from facto_widgets.widgets.panel import Download
from facto_widgets.widgets.parts.controls import button, checkbox, icon, menu, row, select, slider
from facto_widgets.widgets.parts.part import Part
from facto_widgets.widgets.state import choosing, showing
from facto_widgets.widgets.state.store import Store

MOST_COLOURS = 150
LONGEST_CODE = 20_000


def document(store: Store) -> Document:
    state = store.state
    return Document(
        state.analysis,
        state.look,
        state.settings.views,
        state.code(figures=True),
        "reading" not in store.hidden_tabs,
    )


class Toolbar(Part):
    with_figures = False
    code_is_open = False

    def render(self) -> Element:
        say, store = self.say, self.store
        methods = {
            name: say(f"method.{name}_short") for name in choosing.offered_methods(self.state)
        }
        method = self.state.specification.method
        axes = {
            axis: say("word.dimension", axis=axis) for axis in range(1, self.analysis.n_axes + 1)
        }
        return tag(
            "div",
            tag(
                "span.fw-method",
                select(
                    methods,
                    method,
                    self.do_with(choosing.switch),
                    f"{say(f'method.{method}')}\n{say('ui.method_tip')}",
                ),
            ),
            tag("span.fw-quiet.fw-size", dimensions(self.analysis, say)),
            (
                select(
                    axes,
                    axis,
                    self.do_with(showing.set_axis, side),
                    say(f"ui.{'xy'[side]}_tip"),
                    "xy"[side],
                )
                for side, axis in enumerate(self.look.axes)
            ),
            select(
                self._colours(),
                self.look.color_by,
                self.showing("color_by"),
                say("ui.colour_tip"),
                say("ui.colour"),
            ),
            menu(say("ui.display"), say("ui.display_tip"), self._display()),
            tag("span.fw-spacer"),
            icon(
                "undo",
                say("ui.undo_tip"),
                lambda _: store.undo(),
                bool(store.past),
                data_shortcut="z",
            ),
            icon(
                "redo",
                say("ui.redo_tip"),
                lambda _: store.redo(),
                bool(store.future),
                data_shortcut="y",
            ),
            self._code(),
            menu(say("ui.export"), say("ui.export_tip"), self._exports(), kind="right"),
            select(
                {code: code.upper() for code in LANGUAGES},
                say.language,
                self._speak,
                say("ui.language_tip"),
            ),
        )

    def _speak(self, language: str) -> None:
        self.store.change(lambda state: showing.show(state, language=language), undoable=False)

    def _colours(self) -> dict[Any, str]:
        say, table = self.say, self.analysis.table
        special: dict[Any, str] = {None: say("ui.by_role")}
        special |= {name: say(f"term.{name}") for name in MEASURES}
        classes = {CLUSTER: say("term.class")} if self.state.clustering else {}
        shown = [
            *table.columns[: MOST_COLOURS // 2],
            *table.columns[-MOST_COLOURS // 2 :],
            self.look.color_by,
        ]
        columns = [c for c in shown if c in table] if self.has_variables else []
        return special | classes | {c: shortened(say.label(c)) for c in columns if c not in classes}

    def _display(self) -> list[Content]:
        """The options of the views on screen, where they have something to act on."""
        analysis, look, say = self.analysis, self.look, self.say
        offered = {option for view in self.state.settings.views for option in VIEWS[view].options}
        idle = {
            "scaling": not (analysis.columns.is_active.any() or maps.is_dilated(analysis)),
            "show": analysis.categories.is_active.all() or not analysis.categories.is_active.any(),
            "stars": len(analysis.groups.active_members) < 2,
            "tree_top": not look.clustering,
            "min_cos2": "cos2" not in (look.labels, look.row_labels),
        }
        offered -= {option for option, useless in idle.items() if useless}
        controls: list[Content] = []
        for option in (
            "row_labels",
            "labels",
            "min_cos2",
            "ellipses",
            "scaling",
            "show",
            "stars",
            "of",
            "on",
        ):
            if option not in offered:
                continue
            label, tip = say(f"option.{option}"), say(f"option.{option}_tip")
            if option == "min_cos2":
                controls.append(
                    slider(
                        f"{label} {say.number(look.min_cos2)}",
                        look.min_cos2,
                        (0, 1, 0.05),
                        self.showing(option),
                        tip,
                    )
                )
            elif option == "of":
                clouds = {name: say(f"term.{name}") for name in bars.contributing_clouds(analysis)}
                controls.append(
                    select(clouds, look.of or next(iter(clouds)), self.showing(option), tip, label)
                )
            else:
                family = option.removeprefix("row_")
                texts = {
                    value: say(f"option.{family}_{str(value).lower()}") for value in CHOICES[option]
                }
                controls.append(
                    select(texts, getattr(look, option), self.showing(option), tip, label)
                )
        handlers = {
            "barycentres": self.showing("barycentres"),
            "tree_top": self.showing("tree_top"),
            "regions": self._regions,
            "reference": self._reference,
        }
        return controls + [
            checkbox(
                say(f"option.{option}"), getattr(look, option), handler, say(f"option.{option}_tip")
            )
            for option, handler in handlers.items()
            if option in offered
        ] or [tag("span.fw-quiet", say("ui.no_options"))]

    def _regions(self, wanted: bool) -> None:
        if wanted:
            ornaments.replicates(self.analysis, self.store.report_progress)
        self.showing("regions")(wanted)

    def _reference(self, wanted: bool) -> None:
        if wanted:
            bars.reference(self.analysis, self.store.report_progress)
        self.showing("reference")(wanted)

    def _code(self) -> Element:
        say, content = self.say, []
        if self.code_is_open:
            code = self.state.code(self.with_figures)
            content = [
                tag("pre", code[:LONGEST_CODE], "…" * (len(code) > LONGEST_CODE), tabindex=0),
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

    def _tables(self, _: object) -> Download:
        file = BytesIO()
        export_tables(self.analysis, file, self.state.clustering)
        return Download("tables.xlsx", file.getvalue())
