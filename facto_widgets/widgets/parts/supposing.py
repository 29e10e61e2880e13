"""Over the data: the values of one row, to type or slide, and a button for a new row."""

from functools import partial
from itertools import takewhile
from typing import Any

import numpy as np
import pandas as pd

from facto_widgets.figures.naming import shortened
from facto_widgets.session.edits import recoding, roles, supposing
from facto_widgets.tables.labels import Label
from facto_widgets.tables.spelt_numbers import read_alone
from facto_widgets.tables.suppositions import SUPPOSITIONS, supposed, suppositions
from facto_widgets.text import DataError
from facto_widgets.text.markup import Content, Element, tag
from facto_widgets.widgets.parts.controls import (
    button,
    row,
    search_field,
    select,
    slider,
    text_field,
)
from facto_widgets.widgets.parts.part import Part

MOST_FIELDS = 36
MOST_LEVELS = 200


def forget_button(part: Part) -> Content:
    """It stays in sight for as long as the table is not the real one."""
    if not (steps := suppositions(part.state.recipe.steps)):
        return None
    tip = "\n".join(part.say.label(supposed(step)) for step in steps[-10:])
    text = part.say("suppose.forget", count=len(steps))
    return button(text, part.do(supposing.forget), tip, data_supposed=True)


class WhatIf(Part):
    search = ""

    def render(self) -> Content:
        say, analysis, selection = self.say, self.analysis, self.look.selection
        if not recoding.can_recode(self.state) or analysis.sides:
            return None
        new = button(say("suppose.add"), self._add, say("suppose.add_tip"))
        if len(selection) != 1:
            return row(new, tag("span.fw-quiet", say("suppose.pick_a_row")))
        table, position = analysis.table, int(analysis.sample.positions[selection[0]])
        columns = [
            c for c in roles.listed_columns(self.state, "active") if not table.holds_times(c)
        ]
        is_long, name = len(columns) > MOST_FIELDS, table.row_label(position)
        shown = self.matching(columns, self.search * is_long)[:MOST_FIELDS]
        search = search_field(self.search, self.setting("search"), say("ui.search"))
        return tag(
            "div",
            row(new, tag("strong", say("suppose.title", row=name)), search if is_long else None),
            tag("div.fw-what-if", (self._field(position, column) for column in shown)),
        )

    def _add(self, _: object) -> None:
        self.store.change(supposing.add_typical_row, supposing.select_last_row)

    def _set(self, name: Label, column: Label, value: Any, sliding: bool = False) -> None:
        is_step = not (sliding and supposing.repeats(self.state, name, column))
        edit = partial(supposing.set_value, row=name, column=column, value=value)
        self.store.change(edit, undoable=is_step)

    def _typed(self, name: Label, column: Label, text: str) -> None:
        (value,) = read_alone(column, [text], self.say.decimal_mark).tolist()
        if text.strip() and np.isnan(value):
            raise DataError("suppose.needs_number", column=column, value=text)
        self._set(name, column, value if text.strip() else None)

    def _field(self, position: int, column: Label) -> Element:
        say, table = self.say, self.analysis.table
        (name,), value = table.name_rows(np.array([position])), table[column].iloc[position]
        title, tip = shortened(say.label(column), 22), say("suppose.field_tip", column=column)
        if table.kind(column) != "numeric" or column in self._factors():
            levels = {
                x: shortened(say.label(x)) for x in table.answers(column).levels[:MOST_LEVELS]
            }
            now = None if pd.isna(value) else value
            return tag("div", select(levels, now, partial(self._set, name, column), tip, title))
        number, span = float(table.raw_numbers(column)[position]), self._span(column)
        text = say.number(number, ".6g")
        slide = partial(self._set, name, column, sliding=True)
        return tag(
            "div",
            slider(
                title, (span[0] + span[1]) / 2 if np.isnan(number) else number, span, slide, tip
            ),
            text_field(text, partial(self._typed, name, column), tip),
        )

    def _factors(self) -> set[Label]:
        return {variable for variable, _ in self.analysis.categories.labels}

    def _span(self, column: Label) -> tuple[float, float, float]:
        """Half as far again as the real values reach, so that it does not move with the slider."""
        recipe = self.state.recipe
        real = recipe.source.table(
            tuple(takewhile(lambda x: x.name not in SUPPOSITIONS, recipe.steps))
        )
        is_there = column in real and real.kind(column) == "numeric"
        values = (real if is_there else self.analysis.table).raw_numbers(column)
        low, high = float(np.nanmin(values)), float(np.nanmax(values))
        reach = (high - low) or 1.0
        step = 10.0 ** np.floor(np.log10(reach / 20))
        step = max(step, 1.0) if (np.nan_to_num(values) % 1 == 0).all() else step
        start = max(low - reach / 2, 0) if low >= 0 else low - reach / 2
        return round(float(np.floor(start / step) * step), 12), high + reach / 2, float(step)
