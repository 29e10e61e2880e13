"""Recoding one variable: its kind, its classes, its categories."""

import re
from functools import partial
from typing import Any

import numpy as np

from facto_widgets.analysis.codings.categories import RARE
from facto_widgets.figures.cards import bar
from facto_widgets.figures.scene import round_ticks
from facto_widgets.tables.calls import Call
from facto_widgets.tables.crossing import codes_with_gaps
from facto_widgets.tables.table import Label, as_list
from facto_widgets.text import DataError
from facto_widgets.text.markup import Content, tag
from facto_widgets.widgets.parts.controls import button, checkbox, choices, icon, row, text_field
from facto_widgets.widgets.parts.part import Part
from facto_widgets.widgets.state import recoding, roles
from facto_widgets.widgets.state.store import Store

BINS_PER_TICK = 5
MOST_LEVELS = 80


class VariableEditor(Part):
    def __init__(self, store: Store, column: Label) -> None:
        super().__init__(store)
        self.column, self.name = column, ""
        self.thresholds: set[float] = set()
        self.ticked: list[Label] = []

    def render(self) -> list[Content]:
        say, table = self.say, self.analysis.table
        kind = roles.reader_of(self.state.specification, table).looks(self.column)
        kinds = {
            name: (say(f"ui.as_{name}"), say(f"ui.as_{name}_tip"))
            for name in ("numeric", "categorical")
        }
        content: list[Content] = [row(choices(kinds, kind, partial(self._convert, kind)))]
        if kind == "numeric":
            hint = (
                tag("p.fw-quiet", say("ui.looks_like_codes"))
                if table.looks_like_codes(self.column)
                else None
            )
            return [*content, hint, *self._numbers()]
        if kind == "categorical":
            return [*content, *self._categories()]
        if kind == "identifier":
            label = button(
                say("ui.use_as_labels"),
                lambda _: self._step("label_rows"),
                say("ui.use_as_labels_tip"),
            )
            return [*content, tag("p", say("role.identifier", columns=[self.column])), row(label)]
        if kind == "date":
            return [*content, tag("p", say("role.date", columns=[self.column]))]
        return [*content, tag("p", say.label(table.why_not_numbers(self.column).message))]

    def _step(self, name: str, *arguments: Any, **keywords: Any) -> None:
        self.do(recoding.recode, Call(name, (self.column, *arguments), keywords))(None)
        self.name, self.thresholds, self.ticked = "", set(), []

    def _convert(self, kind: str, wanted: str) -> None:
        if wanted != kind:
            self._step("as_numbers" if wanted == "numeric" else "as_categories")

    def _numbers(self) -> list[Content]:
        say, table = self.say, self.analysis.table
        values = self.remember(
            "values", lambda: table[self.column].to_numpy(float, na_value=np.nan), table
        )
        values = values[np.isfinite(values)]
        if not len(values) or values.min() == values.max():
            return []
        step = round_ticks(float(np.ptp(values)))[1] / BINS_PER_TICK
        numbers = np.ceil(values / step - 1e-9)
        counts = np.bincount((numbers - numbers.min()).astype(np.intp))
        ends = [float(f"{(numbers.min() + k) * step:.12g}") for k in range(len(counts))]
        bins = (
            tag(
                "button",
                tag("span.fw-column", style=f"height:{100 * count / counts.max():.0f}%"),
                on_click=lambda _, end=end: self.thresholds.symmetric_difference_update({end}),
                title=say("ui.bin_tip", count=int(count), end=end),
                aria_pressed="true" if end in self.thresholds else "false",
            )
            for count, end in zip(counts, ends, strict=True)
        )
        typed = " ".join(say.number(x, ".12g") for x in sorted(self.thresholds))
        return [
            tag("div.fw-histogram", bins),
            row(
                tag("span.fw-quiet.fw-grow", say.number(values.min(), ".6g")),
                tag("span.fw-quiet", say.number(values.max(), ".6g")),
            ),
            row(
                text_field(typed, self._type, say("ui.thresholds_tip"), say("ui.thresholds")),
                button(say("ui.cut_here"), self._cut, say("ui.cut_here_tip")),
            ),
            row(
                say("ui.equal_classes"),
                (
                    button(
                        str(k),
                        partial(self._cut_evenly, k),
                        say("ui.equal_classes_tip", count=k),
                    )
                    for k in range(2, 6)
                ),
            ),
        ]

    def _type(self, text: str) -> None:
        try:
            words = re.split(
                r"[\s;]+", text.replace(", ", " ").replace(",", ".").replace("−", "-").strip()
            )
            self.thresholds = {float(word) for word in words if word}
        except ValueError:
            raise DataError("ui.bad_thresholds", text=text) from None

    def _cut(self, _: object) -> None:
        self._step("cut", thresholds=sorted(self.thresholds))

    def _cut_evenly(self, count: int, _: object) -> None:
        self._step("cut", classes=count)

    def _categories(self) -> list[Content]:
        say, specification, table = self.say, self.state.specification, self.analysis.table
        codes, levels = codes_with_gaps(table, self.column)
        counts, sample = np.bincount(codes), self.analysis.fit.sample
        shares = np.bincount(codes[sample.positions], sample.weights, len(levels))
        passive = [
            level
            for variable, level in as_list(specification.get("passive"))
            if variable == self.column
        ]
        self.ticked = ticked = [level for level in self.ticked if level in levels]
        ordered = table.answers(self.column).ordered
        lines = (
            tag(
                "tr",
                tag(
                    "th",
                    checkbox(say.label(level), level in ticked, partial(self._tick, level), None),
                ),
                tag(
                    "td.fw-text",
                    tag("span.fw-flag", say("ui.passive")) if level in passive else None,
                    tag(
                        "span.fw-flag.fw-rare",
                        say("ui.rare"),
                        title=say("ui.rare_tip", share=100 * RARE),
                    )
                    if shares[k] < RARE
                    else None,
                ),
                tag("td", say.number(counts[k], ",.0f")),
                tag("td.fw-quiet", say.number(100 * shares[k], ".1%")),
                tag("td.fw-track", bar(0, shares[k], (0, shares.max()), "low")),
                tag(
                    "td",
                    icon("up", say("ui.move_up_tip"), partial(self._raise, levels, k), k > 0)
                    if ordered
                    else None,
                ),
            )
            for k, level in enumerate(levels[:MOST_LEVELS])
        )
        back = bool(ticked) and all(level in passive for level in ticked)
        pairs = [(self.column, level) for level in ticked]
        key = "ui.make_categories_active" if back else "ui.make_passive"
        return [
            tag("div.fw-scroll.fw-levels", tag("table.fw-table.fw-traits", tag("tbody", lines))),
            tag("p.fw-quiet", say("ui.more", count=len(levels) - MOST_LEVELS))
            if len(levels) > MOST_LEVELS
            else None,
            row(
                text_field(self.name, self.setting("name"), say("ui.name_tip"), say("ui.name")),
                button(say("ui.merge"), self._merge, say("ui.merge_tip"), len(ticked) > 1),
                button(
                    say(key),
                    self.do(roles.set_passive, pairs, not back),
                    say("ui.passive_tip"),
                    bool(ticked),
                )
                if specification.accepts("passive")
                else None,
                button(
                    say("ui.spread"),
                    lambda _: self._step("spread_categories", self.ticked),
                    say("ui.spread_tip"),
                    bool(ticked),
                ),
                None
                if ordered
                else button(
                    say("ui.order_categories"),
                    partial(self._raise, levels, 0),
                    say("ui.order_categories_tip"),
                ),
            ),
        ]

    def _tick(self, level: Label, ticked: bool) -> None:
        self.ticked = [other for other in self.ticked if other != level] + [level] * ticked

    def _merge(self, _: object) -> None:
        self._step(
            "merge_categories",
            self.ticked,
            **({"name": self.name.strip()} if self.name.strip() else {}),
        )

    def _raise(self, levels: list[Label], position: int, _: object) -> None:
        order = list(levels)
        order.insert(max(position - 1, 0), order.pop(position))
        self._step("order_categories", order)
