"""Merging, ordering and spreading categories, and making them passive."""

from functools import partial

import numpy as np

from facto_widgets.analysis.clouds import RARE
from facto_widgets.session.edits import recoding, roles
from facto_widgets.tables.crossing import codes_with_gaps
from facto_widgets.tables.labels import Label
from facto_widgets.text import MISSING, DataError
from facto_widgets.text.markup import Content, tag
from facto_widgets.widgets.parts.controls import button, checkbox, icon, row, text_field
from facto_widgets.widgets.tabs.variable.recoder import MOST_LEVELS, Recoder


class CategoryEditor(Recoder):
    def clear(self) -> None:
        self.name = ""
        self.ticked: list[Label] = []

    def render(self) -> list[Content]:
        say, table = self.say, self.analysis.table
        codes, levels = codes_with_gaps(table, self.column)
        passive = recoding.passive_levels(self.state, self.column)
        self.ticked = ticked = [level for level in self.ticked if level in levels]
        answers = table.answers(self.column)
        shares = self._sizes(codes)[1]
        dropped = np.bincount(np.delete(codes, self.analysis.sample.positions), None, len(levels))
        shown = levels[:MOST_LEVELS]
        boxes = [checkbox(say.label(x), x in ticked, partial(self._tick, x), None) for x in shown]
        flags = [
            self._flags(x in passive, shares[k], dropped[k] * bool(self.state.lost_rows))
            for k, x in enumerate(shown)
        ]
        arrows = [
            icon("up", say("ui.move_up_tip"), partial(self._raise, answers.levels, k), k > 0)
            if answers.ordered and k < len(answers.levels)  # gaps have no place in the order
            else None
            for k in range(len(shown))
        ]
        back = bool(ticked) and all(level in passive for level in ticked)
        key = "ui.make_categories_active" if back else "ui.make_passive"
        return [
            self._tally("recode.category", codes, [*boxes], flags, [*arrows]),
            tag("p.fw-quiet", say("ui.more", count=len(levels) - MOST_LEVELS))
            if len(levels) > MOST_LEVELS
            else None,
            row(
                text_field(self.name, self.setting("name"), say("ui.name_tip"), say("ui.name")),
                button(say("ui.merge"), self._merge, say("ui.merge_tip"), len(ticked) > 1),
                button(
                    say(key),
                    partial(self._set_passive, not back),
                    say("ui.passive_tip"),
                    bool(ticked),
                )
                if self.state.recipe.accepts("passive")
                else None,
                self._everywhere(),
                button(
                    say("ui.spread"),
                    lambda _: self._step("spread_categories", self.ticked),
                    say("ui.spread_tip"),
                    bool(ticked),
                ),
                None
                if answers.ordered or not answers.levels
                else button(
                    say("ui.order_categories"),
                    partial(self._raise, answers.levels, 0),
                    say("ui.order_categories_tip"),
                ),
            ),
        ]

    def _everywhere(self) -> Content:
        pairs, say = roles.wherever_held(self.state, self.ticked), self.say
        if not self.state.recipe.accepts("passive") or all(x == self.column for x, _ in pairs):
            return None
        make = self.do(roles.set_passive, pairs, True)
        return button(say("derived.everywhere"), make, say("derived.everywhere_tip"))

    def _flags(self, passive: bool, share: float, dropped: int) -> Content:
        say, flags = self.say, []
        if passive:
            flags.append(tag("span.fw-flag", say("ui.passive")))
        if 0 < share < RARE:
            tip = say("ui.rare_tip", share=100 * RARE)
            flags.append(tag("span.fw-flag.fw-rare", say("ui.rare"), title=tip))
        if dropped and not share:
            text = say("recode.dropped", count=dropped)
            flags.append(tag("span.fw-flag", text, title=say("recode.dropped_tip")))
        return flags

    def _tick(self, level: Label, ticked: bool) -> None:
        others = [other for other in self.ticked if other != level]
        self.ticked = [*others, level] if ticked else others

    def _set_passive(self, passive: bool, _: object) -> None:
        if MISSING in self.ticked and not passive and recoding.gaps_are_passive(self.state):
            raise DataError("recode.passive_gaps")
        self.do(roles.set_passive, [(self.column, level) for level in self.ticked], passive)(None)
        self.clear()

    def _merge(self, _: object) -> None:
        name = self.name.strip()
        self._step("merge_categories", self.ticked, **({"name": name} if name else {}))

    def _raise(self, levels: list[Label], position: int, _: object) -> None:
        order = list(levels)
        order.insert(max(position - 1, 0), order.pop(position))
        self._step("order_categories", order)
