"""Columns as chips, which a click or a drag gives another role."""

from typing import Any

from facto_widgets.figures.naming import other_name, shortened
from facto_widgets.session.edits import deriving, roles
from facto_widgets.tables.labels import Label
from facto_widgets.text.markup import Element, tag
from facto_widgets.widgets.parts.controls import icon
from facto_widgets.widgets.parts.part import Part

MOST_CHIPS = 60
# By role, and by whether the column can be active: where a click on its name sends it, and where
# its small button does.
MOVES = {
    ("active", True): ("supplementary", "out"),
    ("supplementary", True): ("active", "out"),
    ("supplementary", False): ("out", None),
    ("out", True): ("active", "supplementary"),
    ("out", False): ("supplementary", None),
}
MOVES_IN_A_QUESTION = {
    "supplementary": (deriving.EXPLANATORY, "out"),
    deriving.EXPLANATORY: ("supplementary", "out"),
}


class Chips(Part):
    search = ""

    def render(self, columns: list[Label]) -> Element:
        columns = self.matching(columns, self.search)
        more = len(columns) - MOST_CHIPS
        rest = tag("span.fw-quiet", self.say("ui.more", count=more)) if more > 0 else None
        return tag("div.fw-chips", map(self._chip, columns[:MOST_CHIPS]), rest)

    def _chip(self, column: Label) -> Element:
        say, analysis, table = self.say, self.analysis, self.analysis.table
        reader = self.remember("reader", self.state.recipe.reader, analysis)
        able = self.remember("able", lambda: roles.activable(self.state), analysis)
        known = self.remember("roles", lambda: deriving.board_roles(self.state), analysis)
        role, kind, name = known.get(column, "out"), reader.looks(column), say.label(column)
        asking = deriving.open_question(self.state.recipe) and role in MOVES_IN_A_QUESTION
        main, other = (
            MOVES_IN_A_QUESTION[role] if asking else MOVES[role, role == "active" or able(column)]
        )
        position, gaps = table.position(column), len(table.gaps(column))
        facts = [say("word.column_kind", column=column, kind=say(f"word.{kind}"))]
        if also := other_name(table, column, say):
            facts.append(also)
        if gaps:
            facts.append(say("ui.gaps", count=gaps))
        idle = column in self.remember("idle", lambda: roles.idle_columns(self.state), analysis)
        if idle:
            facts.append(say("note.constant", columns=[column]))
        return tag(
            f"span.fw-chip.fw-{role}.fw-kind-{kind}{'.fw-idle' if idle else ''}",
            tag(
                "button",
                shortened(name, 24 - len(str(gaps)) if gaps else 26),
                tag("sup", str(gaps)) if gaps else None,
                on_click=self.do(deriving.give_role, column, main),
                title="\n".join([*facts, say(f"ui.make_{main}_tip")]),
                data_key=f"column {position}",
            ),
            icon(
                other,
                say(f"ui.make_{other}", name=name),
                self.do(deriving.give_role, column, other),
            )
            if other
            else None,
            draggable=True,
            data_drag=f"column {position}",
        )

    def dragged(self, token: str) -> tuple[str, Any]:
        """From a `data-drag` attribute to "column" and its label, or "group" and its path."""
        kind, position = token.split()
        items = self.analysis.table.columns if kind == "column" else self.analysis.outline.paths
        return kind, items[int(position)]
