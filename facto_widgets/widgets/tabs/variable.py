"""Recoding one variable: its kind, its classes, its categories."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from facto_widgets.analysis.clouds import RARE
from facto_widgets.engine.arrays import Floats, Ints, class_masses
from facto_widgets.figures.cards import bar
from facto_widgets.figures.scene import round_ticks
from facto_widgets.session.edits import recoding, roles
from facto_widgets.session.store import Store
from facto_widgets.tables.calls import Call
from facto_widgets.tables.crossing import codes_with_gaps
from facto_widgets.tables.cutting import Cutter, spell
from facto_widgets.tables.labels import Label
from facto_widgets.tables.thresholds import Thresholds
from facto_widgets.text import MISSING, DataError, Message
from facto_widgets.text.markup import Content, Element, tag
from facto_widgets.widgets.parts.controls import button, checkbox, choices, icon, row, text_field
from facto_widgets.widgets.parts.part import Part

BINS_PER_TICK = 5
MOST_LEVELS = 80


class VariableEditor(Part):
    def __init__(self, store: Store, column: Label) -> None:
        super().__init__(store)
        self.column = column
        self._clear()

    def _clear(self) -> None:
        self.name, self.typed = "", ""
        self.picked: Thresholds | None = None
        """Thresholds that were clicked, so that their text needs no reading."""
        self.ticked: list[Label] = []
        self.doubt: Message | None = None
        """Why the column could not be read as numbers without the user's word."""

    def _step(self, function: str, /, *arguments: Any, **keywords: Any) -> None:
        self.do(recoding.recode, Call(function, (self.column, *arguments), keywords))(None)
        self._clear()

    def render(self) -> list[Content]:
        say, table, column = self.say, self.analysis.table, self.column
        reader = self.state.recipe.reader()
        kind, looks = reader.kind(column), reader.looks(column)
        kinds = {
            name: (say(f"ui.as_{name}"), say(f"ui.as_{name}_tip"))
            for name in ("numeric", "categorical")
        }
        content: list[Content] = [row(choices(kinds, kind, partial(self._convert, kind)))]
        if self.doubt:
            content.append(self._question(self.doubt))
        held = looks != kind and column not in self.analysis.roles
        if held:
            content.append(tag("p", say(f"role.{looks}", columns=[column])))
        if looks == "identifier":
            text, tip = say("ui.use_as_labels"), say("ui.use_as_labels_tip")
            content.append(row(button(text, lambda _: self._step("label_rows"), tip)))
        if kind == "numeric" and table.holds_times(column):
            return [*content, self._even_cuts()]
        if held:
            return content
        if kind == "numeric":
            coded = table.looks_like_codes(column)
            hint = tag("p.fw-quiet", say("ui.looks_like_codes")) if coded else None
            return [*content, hint, *self._numbers()]
        if kind == "categorical":
            return [*content, *self._categories()]
        why = say.label(table.why_not_numbers(column).message)
        return content if self.doubt else [*content, tag("p", why)]

    def _convert(self, kind: str, wanted: str) -> None:
        try:
            if wanted != kind:
                self._step("as_numbers" if wanted == "numeric" else "as_categories")
        except DataError as error:
            if error.message.key != "recode.decimal_or_thousands":
                raise
            self.doubt, self.store.refusal = error.message, None

    def _question(self, doubt: Message) -> Element:
        say, places = self.say, doubt.places
        answers = (
            button(
                spell(places[name], say),
                partial(self._answer, mark),
                say("recode.which_number_tip"),
            )
            for name, mark in (("point", "."), ("comma", ","))
        )
        return row(tag("span", say("recode.which_number", text=places["text"])), answers)

    def _answer(self, decimal: str, _: object) -> None:
        self._step("as_numbers", decimal=decimal)

    def _tally(
        self, title: str, codes: Ints, names: list[Content], *more: list[Content]
    ) -> Element:
        """The active rows of each class or category. `more` are further columns."""
        say, sample = self.say, self.analysis.sample
        counts, shares = self._sizes(codes)
        weighted = np.ptp(sample.weights[sample.active]) > 0
        headings = (
            tag("th.fw-text", say(title)),
            tag("th", say("recode.rows" if sample.active.all() else "recode.active_rows")),
            tag("th", say("recode.weighted_share" if weighted else "recode.share")),
            tag("th", colspan=1 + len(more)),
        )
        lines = (
            tag(
                "tr",
                tag("th", name),
                tag("td", say.number(counts[k], ",.0f")),
                tag("td.fw-quiet", say.number(100 * shares[k], ".1%")),
                tag("td.fw-track", bar(0, shares[k], (0, shares.max() or 1), "low")),
                (tag("td.fw-text", cells[k]) for cells in more),
            )
            for k, name in enumerate(names[:MOST_LEVELS])
        )
        table = tag(
            "table.fw-table.fw-traits", tag("thead", tag("tr", headings)), tag("tbody", lines)
        )
        return tag("div.fw-scroll.fw-levels", table)

    def _sizes(self, codes: Ints) -> tuple[Ints, Floats]:
        """How many active rows have each code, and their share of the weight."""
        sample = self.analysis.sample
        held = codes[sample.positions[sample.active]] + 1
        weights, size = sample.weights[sample.active], codes.max() + 2
        return np.bincount(held, None, size)[1:], class_masses(held, weights, size)[1:]

    @property
    def _cutter(self) -> Cutter:
        table, say = self.analysis.table, self.say
        return self.remember("cutter", lambda: Cutter(table, self.column, say), table, say.language)

    def _numbers(self) -> list[Content]:
        say, sample = self.say, self.analysis.sample
        values = self.analysis.table.raw_numbers(self.column)[sample.positions[sample.active]]
        values = values[np.isfinite(values)]
        if not len(values) or values.min() == values.max():
            return []
        step = round_ticks(float(np.ptp(values)))[1] / BINS_PER_TICK
        numbers = np.ceil(values / step - 1e-9)
        counts = np.bincount((numbers - numbers.min()).astype(np.intp))
        ends = [float(f"{(numbers.min() + k) * step:.12g}") for k in range(len(counts))]
        marked = self._understood()
        bins = (
            tag(
                "button",
                tag("span.fw-column", style=f"height:{100 * count / counts.max():.0f}%"),
                on_click=lambda _, end=end: self._pick(tuple({*self._understood()} ^ {end})),
                title=say("ui.bin_tip", count=int(count), end=spell(end, say)),
                aria_pressed="true" if end in marked else "false",
            )
            for count, end in zip(counts, ends, strict=True)
        )
        field = text_field(self.typed, self._type, say("ui.thresholds_tip"), say("ui.thresholds"))
        return [
            tag("div.fw-histogram", bins),
            row(
                tag("span.fw-quiet.fw-grow", say.number(values.min(), ",.7g")),
                tag("span.fw-quiet", say.number(values.max(), ",.7g")),
            ),
            row(
                replace(field, handlers=field.handlers | {"input": self._type}),
                button(say("ui.cut_here"), self._cut, say("ui.cut_here_tip")),
            ),
            self._even_cuts(),
            self._preview(),  # last, so that no button moves as it comes and goes
        ]

    def _even_cuts(self) -> Element:
        def cut(count: int) -> Element:
            tip = self.say("ui.equal_classes_tip", count=count)
            return button(str(count), lambda _: self._step("cut", classes=count), tip)

        return row(self.say("ui.equal_classes"), map(cut, range(2, 6)))

    def _type(self, text: str) -> None:
        if text != self.typed:
            self.typed, self.picked = text, None

    def _pick(self, thresholds: Thresholds, _: object = None) -> None:
        self.picked = tuple(sorted(thresholds))
        self.typed = "; ".join(spell(threshold, self.say) for threshold in self.picked)

    def _readings(self) -> list[Thresholds]:
        return self._cutter.readings(self.typed) if self.picked is None else [self.picked]

    def _understood(self) -> Thresholds:
        try:
            first, *others = self._readings()
        except DataError:
            return ()
        return () if others else first

    def _preview(self) -> Content:
        say, cutter = self.say, self._cutter
        if not self.typed.strip():
            return None
        try:
            if len(readings := self._readings()) == 1:
                codes, names = cutter.classes(cutter.bounds_at(readings[0]))
                return self._tally("recode.class", codes, [*names])
        except DataError as error:
            return tag("p.fw-refusal", say.label(error.message))
        tip = say("recode.which_thresholds_tip")
        return row(
            tag("span", say("recode.which_thresholds")),
            (button(say.label(cutter.listed(x)), partial(self._pick, x), tip) for x in readings),
        )

    def _cut(self, _: object) -> None:
        bounds = self._cutter.bounds_at(self.picked or self.typed)
        self._step("cut", thresholds=bounds.tolist())

    def _categories(self) -> list[Content]:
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
        self._clear()

    def _merge(self, _: object) -> None:
        name = self.name.strip()
        self._step("merge_categories", self.ticked, **({"name": name} if name else {}))

    def _raise(self, levels: list[Label], position: int, _: object) -> None:
        order = list(levels)
        order.insert(max(position - 1, 0), order.pop(position))
        self._step("order_categories", order)
