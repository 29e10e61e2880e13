"""The controls of a three-way table: which analysis, and which variable plays which role."""

from functools import partial
from itertools import combinations
from typing import Any

from facto_widgets.analysis.methods.three_way import ANALYSES
from facto_widgets.tables.calls import Call
from facto_widgets.tables.table import Table
from facto_widgets.text.markup import Element, tag
from facto_widgets.widgets.parts.controls import select
from facto_widgets.widgets.parts.part import Part
from facto_widgets.widgets.state import causes, choosing, grouping

SIDES = ("rows", "columns", "layers")


class ThreeWayControls(Part):
    def render(self) -> Element:
        say, source, part = self.say, self.analysis.source, self.state.specification.part
        cube = self.remember(
            "cube", lambda: grouping.cube_of(self.state.specification, self.analysis), self.analysis
        )
        rows, columns, layers = names = cube.names
        offered: list[tuple[Any, ...]] = [(name,) for name in ANALYSES]
        offered += [("summed", layer) for layer in cube.levels[2]]
        offered += [("margin", *pair) for pair in combinations(names, 2)]
        parts = {x: say.label(causes.name_of_part(Call(x[0], x[1:]))) for x in offered}
        current = (part.name, *part.arguments) if part else ("summed",)
        question = (
            "ui.based_on_question"
            if current[0] == "summed" and current[1:]
            else f"ui.{current[0]}_question"
        )
        others = source.columns_of("categorical") if isinstance(source, Table) else []
        variables = {name: say.label(name) for name in [*names, *others]}

        def choose(picked: tuple[Any, ...]) -> None:
            self.do(choosing.choose_part, Call(picked[0], picked[1:]))(None)

        def give(side: str, variable: Any) -> None:
            self.do(choosing.give_side, side, variable, names)(None)

        return tag(
            "section.fw-zone.fw-form",
            select(parts, current, choose, say("ui.analysis_tip"), say("ui.analysis")),
            tag("p.fw-question", say(question, rows=rows, columns=columns, layers=layers)),
            (
                select(
                    variables, name, partial(give, side), say("ui.side_tip"), say(f"ui.side_{side}")
                )
                for side, name in zip(SIDES, names, strict=True)
            ),
        )
