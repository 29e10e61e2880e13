"""The Coding tab: recode one variable, and choose how the whole table is read."""

from functools import partial
from typing import Any

from facto_widgets.figures.naming import shortened
from facto_widgets.session.edits import crossing, deriving, recoding, roles
from facto_widgets.session.store import Store
from facto_widgets.tables.checks import choices_of
from facto_widgets.tables.labels import Label
from facto_widgets.text.markup import Content, Element, tag
from facto_widgets.widgets.parts.controls import button, checkbox, row, search_field, select
from facto_widgets.widgets.parts.gaps import Gaps
from facto_widgets.widgets.parts.questions import ask_buttons
from facto_widgets.widgets.tabs.tab import Tab
from facto_widgets.widgets.tabs.variable.editor import VariableEditor

MOST_LISTED = 200


class CodingTab(Tab):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.editor = VariableEditor(store, None)
        self.gaps = Gaps(store)
        self.search = ""
        self.sides: tuple[list[Label], list[Label]] = [], []
        self.amounts: dict[str, Any] | None = None
        """What the crossing counts, once the user has said."""

    def applies(self) -> bool:
        return recoding.can_recode(self.state)

    def render(self) -> Element:
        say, analysis, table = self.say, self.analysis, self.analysis.table
        if self.editor.column not in table:
            self._edit(table.columns[0])
        rare = {variable for variable, _ in analysis.categories.rare}
        found = self.matching(table.columns, self.search)
        names = {
            c: say("ui.has_rare" if c in rare else "ui.plain_name", name=shortened(say.label(c)))
            for c in dict.fromkeys([*found[:MOST_LISTED], self.editor.column])
        }
        heading = row(
            select(
                names, self.editor.column, self._edit, say("ui.variable_tip"), say("ui.variable")
            ),
            search_field(self.search, self.setting("search"), say("ui.search"))
            if len(table.columns) > MOST_LISTED
            else None,
        )
        return tag(
            "div.fw-cards",
            tag(
                "section.fw-card", heading, self._question(), self.editor.render(), self._further()
            ),
            tag(
                "section.fw-card.fw-form",
                tag("header", tag("strong", say("ui.whole_table"))),
                self._options(),
                self._gaps(),
            ),
            self._crossing(),
        )

    def _question(self) -> Content:
        """In full, since the list shortens what it shows."""
        table, column = self.analysis.table, self.editor.column
        if column not in table.descriptions:
            return None
        return tag("p.fw-quiet", f"{column} · {table.descriptions[column]}")

    def _further(self) -> list[Content]:
        """The questions to ask of this variable, and the factors to cross it with."""
        say, column, reader = self.say, self.editor.column, self.state.recipe.reader()
        if reader.held_back(column):
            return []
        factors = [
            c for c in self.analysis.table.columns[:MOST_LISTED] if reader.looks(c) == "categorical"
        ]
        others = {c: shortened(say.label(c)) for c in factors if c != column and column in factors}
        menu = select(
            {None: say("derived.choose_factor")} | others,
            None,
            lambda other: other is None or self.do(recoding.cross_factors, column, other)(None),
            say("derived.cross_with_tip"),
            say("derived.cross_with"),
        )
        buttons = ask_buttons(self, deriving.about_variables(self.state, [column]))
        lines = [tag("h5", say("derived.menu")), row(buttons, menu if others else None)]
        return [*lines] if buttons or others else []

    def _edit(self, column: Label) -> None:
        self.editor = VariableEditor(self.store, column)

    def _options(self) -> list[Content]:
        say, recipe, table = self.say, self.state.recipe, self.analysis.table
        controls: list[Content] = [self._control(option) for option in recipe.method.controls]
        numeric = table.columns_of("numeric")
        columns = {None: say("ui.equal_weights")} | {
            c: say.label(c) for c in [*numeric[:MOST_LISTED], *numeric[-20:]]
        }
        for option in ("weights", "counts") if recipe.accepts("weights") else ():
            given = recipe.get(option)
            shown = (
                columns
                if given is None or given in table
                else columns | {Ellipsis: say("ui.given_weights")}
            )
            current = given if given is None or given in table else Ellipsis
            controls.append(
                select(
                    shown,
                    current,
                    partial(self._weigh, option),
                    say(f"ui.{option}_tip"),
                    say(f"ui.{option}"),
                )
            )
        if (kept := recipe.get("n_axes")) is None:
            return controls
        counts = {count: str(count) for count in sorted({5, 10, 20, 50, kept})}
        return [
            *controls,
            select(counts, kept, self.option("n_axes"), say("ui.n_axes_tip"), say("ui.n_axes")),
        ]

    def _control(self, option: str) -> Element:
        say, recipe = self.say, self.state.recipe
        value, label, tip = recipe.get(option), say(f"ui.{option}"), say(f"ui.{option}_tip")
        if isinstance(value, bool):
            return checkbox(label, value, self.option(option), tip)
        texts = {x: say(f"ui.{option}_{x}") for x in choices_of(recipe.method.options[option])}
        return select(texts, value, self.option(option), tip, label)

    def _weigh(self, option: str, column: Label) -> None:
        if column is not Ellipsis:
            self.do(roles.set_weights, option, column)(None)

    def _gaps(self) -> list[Content]:
        if not self.state.recipe.accepts("missing"):
            return []
        content = self.gaps.render() or [tag("p.fw-quiet", self.say("ui.no_gaps"))]
        return [tag("h5", self.say("ui.gaps_title")), content]

    def _count(self, column: Label) -> None:
        self.amounts = {} if column is None else {"counts": column}

    def _crossing(self) -> Content:
        say, recipe = self.say, self.state.recipe
        table, categorical = crossing.individuals(recipe), crossing.variables(recipe)[:MOST_LISTED]
        if len(categorical) < 2:
            return None

        def side(chosen: list[Label], title: str) -> Element:
            def add(column: Any) -> None:
                chosen.extend([column] if column is not None and column not in chosen else [])

            def remove(column: Label, _: object) -> None:
                chosen[:] = [other for other in chosen if other != column]

            options = {None: say("ui.add_variable")} | {
                c: shortened(say.label(c)) for c in categorical
            }
            chips = (
                button(
                    f"{say.label(c)} ×",
                    partial(remove, c),
                    say("ui.remove_tip"),
                )
                for c in chosen
            )
            return row(select(options, None, add, say("ui.cross_side_tip"), say(title)), chips)

        usual = self.remember("amounts", lambda: crossing.amounts(recipe), self.analysis)
        amounts = usual if self.amounts is None else self.amounts
        counts = amounts.get("counts") if amounts.get("counts") in table else None
        numeric = {None: say("ui.one_each")} | {
            c: say.label(c) for c in table.columns_of("numeric")[:MOST_LISTED]
        }
        rows, columns = map(list, self.sides)
        return tag(
            "section.fw-card.fw-form",
            tag("header", tag("strong", say("ui.cross_title"))),
            side(self.sides[0], "ui.side_rows"),
            side(self.sides[1], "ui.side_columns"),
            tag("p.fw-quiet", say("ui.cross_weighted"))
            if amounts and counts is None
            else select(numeric, counts, self._count, say("ui.counts_tip"), say("ui.counts")),
            row(
                button(
                    say("ui.cross"),
                    self.do(crossing.cross, rows, columns, **amounts),
                    say("ui.cross_tip"),
                    bool(rows and columns),
                )
            ),
        )
