"""The toolbar: method, axes, colours, display options, undo, code and export."""

from typing import Any

from facto_widgets.analysis.derived.derivation import offered_derivations
from facto_widgets.analysis.recipe import title
from facto_widgets.figures.look import CLUSTER, MEASURES
from facto_widgets.figures.naming import shortened
from facto_widgets.session.edits import deriving, methods, showing
from facto_widgets.session.store import Store
from facto_widgets.tables.calls import Call
from facto_widgets.text import LANGUAGES
from facto_widgets.text.markup import Element, tag
from facto_widgets.widgets.parts.controls import icon, select
from facto_widgets.widgets.parts.display import DisplayMenu
from facto_widgets.widgets.parts.export_menus import ExportMenus
from facto_widgets.widgets.parts.part import Part
from facto_widgets.widgets.parts.questions import Question

MOST_COLOURS = 150


class Toolbar(Part):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.display, self.export_menus = DisplayMenu(store), ExportMenus(store)
        self.question = Question(store)

    def render(self) -> Element:
        say, store = self.say, self.store
        method = self.state.recipe.name
        offered = self.remember("offered", self._offered, self.analysis, self.look.wording)
        axes = {
            axis: say("word.dimension", axis=axis) for axis in range(1, self.analysis.n_axes + 1)
        }
        return tag(
            "div",
            tag(
                "span.fw-method",
                select(
                    offered,
                    method,
                    self._choose,
                    f"{say(f'method.{method}')}\n{say('ui.method_tip')}",
                ),
            ),
            tag("span.fw-quiet.fw-size", say.label(self.analysis.size)),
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
            self.display.render(),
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
            self.export_menus.render(),
            select(
                {code: code.upper() for code in LANGUAGES},
                say.language,
                self._speak,
                say("ui.language_tip"),
            ),
            self.question.render(),
        )

    def _offered(self) -> dict[str | Call, str]:
        """The methods, then the analyses that can be derived from this one."""
        say, names = self.say, (each.name for each in methods.offered_methods(self.state))
        offered: dict[str | Call, str] = {name: say(f"method.{name}_short") for name in names}
        return offered | {
            call: f"› {say.label(title(call))}" for call in offered_derivations(self.analysis)
        }

    def _choose(self, choice: str | Call) -> None:
        self.do(deriving.derive if isinstance(choice, Call) else methods.switch, choice)(None)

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
