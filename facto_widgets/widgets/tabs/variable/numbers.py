"""Cutting a number into classes."""

from dataclasses import replace
from functools import partial

import numpy as np

from facto_widgets.figures.scene import round_ticks
from facto_widgets.tables.cutting import Cutter, spell
from facto_widgets.tables.thresholds import Thresholds
from facto_widgets.text import DataError
from facto_widgets.text.markup import Content, Element, tag
from facto_widgets.widgets.parts.controls import button, row, text_field
from facto_widgets.widgets.tabs.variable.recoder import Recoder

BINS_PER_TICK = 5


class NumberEditor(Recoder):
    def clear(self) -> None:
        self.typed = ""
        self.picked: Thresholds | None = None
        """Thresholds that were clicked, so that their text needs no reading."""

    @property
    def _cutter(self) -> Cutter:
        table, say = self.analysis.table, self.say
        return self.remember("cutter", lambda: Cutter(table, self.column, say), table, say.language)

    def render(self) -> list[Content]:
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
            self.even_cuts(),
            self._preview(),  # last, so that no button moves as it comes and goes
        ]

    def even_cuts(self) -> Element:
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
            return tag("p.fw-refusal", say.label(error.message.said(self.store.where)))
        tip = say("recode.which_thresholds_tip")
        return row(
            tag("span", say("recode.which_thresholds")),
            (button(say.label(cutter.listed(x)), partial(self._pick, x), tip) for x in readings),
        )

    def _cut(self, _: object) -> None:
        bounds = self._cutter.bounds_at(self.picked or self.typed)
        self._step("cut", thresholds=bounds.tolist())
