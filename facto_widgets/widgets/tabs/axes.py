"""The Axes tab: name and flip the axes on screen, and see what is most tied to them."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from facto_widgets.figures.cards import signed_bars
from facto_widgets.figures.sheets import eigenvalue_sheet, number_spec
from facto_widgets.figures.views import bars
from facto_widgets.text.markup import Content, Element, tag
from facto_widgets.widgets.parts.controls import button, text_field
from facto_widgets.widgets.state import showing
from facto_widgets.widgets.tabs.tab import Tab

TIED = 8


class AxesTab(Tab):
    def render(self) -> Element:
        say = self.say
        test = button(
            say("ui.permute"), self._permute, say("option.reference_tip"), not self.look.reference
        )
        table = self.sheets(
            {"eigenvalue": partial(eigenvalue_sheet, self.analysis, say)}, test, searchable=False
        )
        return tag("div.fw-cards", map(self._card, self.look.axes), tag("section.fw-card", table))

    def _permute(self, _: object) -> None:
        bars.reference(self.analysis, self.store.report_progress)
        views = self.state.settings.views
        views = views if "eigenvalues" in views else (views[0], "eigenvalues")
        self.store.change(lambda state: replace(showing.show(state, reference=True), views=views))

    def _card(self, axis: int) -> Element:
        say, name = self.say, self.look.axis_names.get(axis, "")
        return tag(
            "section.fw-card",
            tag(
                "header",
                tag("strong", replace(self.look, axis_names={}).axis_title(self.analysis, axis)),
                text_field(
                    name,
                    self.do_with(showing.rename, "axis_names", axis),
                    say("ui.name_axis_tip"),
                    say("ui.name_axis"),
                ),
                button(say("ui.flip"), self.do(showing.flip, axis), say("ui.flip_tip")),
            ),
            self._ties(axis - 1),
        )

    def _ties(self, s: int) -> list[Content]:
        analysis, say = self.analysis, self.say
        shown = {
            "variables": ("correlation", analysis.variables.cosines, ".2f"),
            "categories": ("v_test", analysis.categories.scores, ".1f"),
            "columns": (
                "coordinate",
                analysis.columns.positions,
                number_spec(analysis.columns.positions),
            ),
        }
        if not any(len(values) for _, values, _ in shown.values()):
            shown = {
                "rows": (
                    "coordinate",
                    analysis.rows.positions,
                    number_spec(analysis.rows.positions),
                )
            }
        return [
            [
                tag(
                    "h5",
                    f"{say(f'term.{cloud}')} · {say(f'term.{measure}')}",
                    title=say(f"term.{measure}_tip"),
                ),
                signed_bars(
                    pd.Series(np.asarray(values[:, s]), analysis.cloud(cloud).index),
                    say,
                    spec,
                    count=TIED,
                ),
            ]
            for cloud, (measure, values, spec) in shown.items()
            if len(values)
        ]
