"""The Axes tab: name and flip the axes on screen, and see what is most tied to them."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from facto_widgets.analysis.derived.rotated import most_rotated
from facto_widgets.analysis.unfillable import SPARSEST
from facto_widgets.engine.arrays import Floats
from facto_widgets.figures.cards import contributors, signed_bars
from facto_widgets.figures.sheets.clouds import eigenvalue_sheet
from facto_widgets.figures.views import bars
from facto_widgets.session.edits import deriving, showing
from facto_widgets.tables.labels import among
from facto_widgets.text.markup import Content, Element, tag
from facto_widgets.widgets.parts.controls import button, select, text_field
from facto_widgets.widgets.tabs.tab import Tab

TIED = 8
MOST_TURNED = 8


class AxesTab(Tab):
    def render(self) -> Element:
        say = self.say
        test = button(
            say("ui.permute"),
            self._permute,
            say("option.reference_tip"),
            not self.look.display.reference,
        )
        table = self.sheets(
            {"eigenvalue": partial(eigenvalue_sheet, self.analysis, say)},
            None if self.analysis.reference_obstacle else test,
            self._rotation(),
            searchable=False,
        )
        return tag("div.fw-cards", map(self._card, self.look.axes), tag("section.fw-card", table))

    def _rotation(self) -> Content:
        say, analysis = self.say, self.analysis
        if (most := self.remember("most", lambda: most_rotated(analysis), analysis)) < 2:
            return None
        current = analysis.n_axes if analysis.is_rotated else None
        counts = range(2, max(min(most, MOST_TURNED), current or 0) + 1)
        texts = {None: say("derived.no_turn")} | {k: say("derived.turn", count=k) for k in counts}
        turn, tip = self.do_with(deriving.rotate), say("derived.rotation_tip")
        return select(texts, current, turn, tip, say("derived.rotation"))

    def _permute(self, _: object) -> None:
        bars.reference(self.analysis)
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
                button(
                    say("ui.flip"), self.do(showing.flip, axis), say("ui.flip_tip"), repeats=True
                ),
            ),
            self._ties(axis - 1),
        )

    def _ties(self, s: int) -> list[Content]:
        analysis = self.analysis
        variables, categories = analysis.variables, analysis.categories
        # A correlation on a handful of values would come first, and mean nothing.
        rows, gaps = len(analysis.rows), analysis.sample.table.gaps_in(variables.index.tolist())
        scant = among(variables.index, [c for c in gaps if len(gaps[c]) > (1 - SPARSEST) * rows])
        cosines = np.where(scant & ~variables.is_active, np.nan, variables.cosines[:, s])
        ties = [
            self._ranked("variables", "correlation", cosines, ".2f", (-1, 1)),
            self._ranked("categories", "v_test", categories.scores[:, s], ".1f"),
        ]
        # Counts and distances have no variables to speak for their rows.
        if len(analysis.columns) or not any(ties):
            return [self._contributors("columns", s), self._contributors("rows", s), *ties]
        return ties

    def _heading(self, cloud: str, measure: str) -> Element:
        say = self.say
        text = f"{say(f'term.{cloud}')} · {say(f'term.{measure}')}"
        return tag("h5", text, title=say(f"term.{measure}_tip"))

    def _ranked(
        self,
        cloud: str,
        measure: str,
        values: Floats,
        spec: str,
        span: tuple[float, float] | None = None,
    ) -> Content:
        if not np.isfinite(values).any():
            return None
        labelled = pd.Series(values, self.analysis.cloud(cloud).index).dropna()
        return [
            self._heading(cloud, measure),
            signed_bars(labelled, self.say, spec, TIED, span=span),
        ]

    def _contributors(self, name: str, s: int) -> Content:
        cloud = self.analysis.cloud(name)
        if not cloud.is_active.any():
            return None
        return [self._heading(name, "contribution"), contributors(cloud, s, self.say, TIED)]
