"""The Comparison tab: the analysis on screen against the pinned one."""

import numpy as np

from facto_widgets.engine.arrays import largest
from facto_widgets.figures.sheets.sheet import Sheet, by_axis_sheet, number_spec, term
from facto_widgets.interpret.comparison import Comparison, compare
from facto_widgets.session.edits import showing
from facto_widgets.text.markup import Element, tag
from facto_widgets.widgets.parts.controls import button, choices, row
from facto_widgets.widgets.tabs.tab import Tab

MOST_AXES = 5
MOST_MOVES = 200
SAME_PLANE = 0.9995


class ComparisonTab(Tab):
    def applies(self) -> bool:
        return self.state.pinned is not None

    def render(self) -> Element:
        say, pinned = self.say, self.state.pinned or self.analysis
        ways = {
            beside: (say(f"compare.{name}"), say(f"compare.{name}_tip"))
            for beside, name in ((False, "as_ghosts"), (True, "beside"))
        }
        controls = row(
            tag("strong", say("compare.pinned", name=pinned.headline, size=pinned.size)),
            choices(
                ways, "pinned" in self.state.settings.views, self.do_with(showing.side_by_side)
            ),
            button(say("compare.unpin"), self.do(showing.unpin), say("compare.unpin_tip")),
        )
        if pinned is self.analysis:
            return tag("div", controls, tag("p.fw-quiet", say("compare.change_something")))
        return tag("div", controls, self.guarded(self._results))

    def _results(self) -> Element:
        say, analysis, axes = self.say, self.analysis, self.look.axes
        pinned = self.state.pinned or analysis
        found = self.remember(
            "found", lambda: compare(pinned, analysis, axes), analysis, pinned, axes
        )
        movers = analysis.rows.labels_at(largest(np.nan_to_num(found.distances), 3))
        key = "compare.same_plane" if found.procrustes >= SAME_PLANE else "compare.planes"
        sheets = {
            "axis_correlations": lambda: self._axes(found),
            "moves": lambda: self._moves(found),
        }
        return tag(
            "div",
            tag("p", say(key, value=found.procrustes, names=movers)),
            self.sheets(sheets, inputs=(found,)),
        )

    def _axes(self, found: Comparison) -> Sheet:
        table = found.axis_correlations.iloc[:MOST_AXES, :MOST_AXES]
        table = table.rename(index=lambda axis: self.say("compare.pinned_axis", axis=axis))
        return by_axis_sheet(table, self.say, ".2f", 1)

    def _moves(self, found: Comparison) -> Sheet:
        at = largest(np.nan_to_num(found.distances, nan=-1), MOST_MOVES, 0)
        column = term(self.say, "moves", found.distances[at], number_spec(found.distances[at]))
        return Sheet.of(self.analysis.rows.index[at], [column], cloud="rows", positions=at)
