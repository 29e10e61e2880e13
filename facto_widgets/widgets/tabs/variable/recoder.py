"""What the editors of one variable share."""

from typing import Any

import numpy as np

from facto_widgets.engine.arrays import Floats, Ints, class_masses
from facto_widgets.figures.cards import bar
from facto_widgets.session.edits import recoding
from facto_widgets.session.store import Store
from facto_widgets.tables.calls import Call
from facto_widgets.tables.labels import Label
from facto_widgets.text.markup import Content, Element, tag
from facto_widgets.widgets.parts.part import Part

MOST_LEVELS = 80


class Recoder(Part):
    def __init__(self, store: Store, column: Label) -> None:
        super().__init__(store)
        self.column = column
        self.clear()

    def clear(self) -> None:
        """Forget what was typed or ticked."""

    def _step(self, function: str, /, *arguments: Any, **keywords: Any) -> None:
        self.do(recoding.recode, Call(function, (self.column, *arguments), keywords))(None)
        self.clear()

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
