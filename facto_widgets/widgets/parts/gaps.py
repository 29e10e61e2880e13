"""The gaps of the active columns: their pattern, their treatment, and how much they matter."""

from facto_widgets.analysis.treatments import TREATMENTS, read_missing
from facto_widgets.engine.arrays import Ints
from facto_widgets.engine.cross_validation import MOST_AXES
from facto_widgets.figures.gap_patterns import active_gaps, gap_patterns
from facto_widgets.session.edits.gaps import impute_with, treat_gaps
from facto_widgets.tables.labels import Label
from facto_widgets.text.markup import Content, Element, tag
from facto_widgets.widgets.parts.controls import checkbox, menu, select
from facto_widgets.widgets.parts.part import Part


class Gaps(Part):
    def menu(self) -> Content:
        """For the line under the maps, if there are gaps or dropped rows."""
        analysis, say, lost = self.analysis, self.say, self.state.lost_rows
        if lost:
            title = tag("span.fw-lost", say("ui.lost_rows", count=lost, total=len(analysis.table)))
        elif count := sum(len(rows) for rows, _ in analysis.filled_cells.values()):
            title = tag("span", say("gaps.filled_count", count=count))
        elif count := sum(map(len, self._gaps().values())):
            title = tag("span", say("ui.gaps", count=count))
        else:
            return None
        content = self.render() or tag("p", say("ui.lost_rows_tip"))
        return menu(title, say("gaps.menu_tip"), content, kind="right.fw-notes.fw-gaps")

    def render(self) -> list[Content]:
        analysis, say = self.analysis, self.say
        gaps = self._gaps()
        if not gaps or not self.state.recipe.accepts("missing"):
            return []
        columns = analysis.sample.active_columns
        kinds = [kind for kind in columns if not gaps.keys().isdisjoint(columns[kind])]
        patterns = self.remember(
            "patterns",
            lambda: gap_patterns(analysis, say),
            analysis,
            self.look.language,
            self.look.display.variable_labels,
        )
        return [[self._treatment(kind) for kind in kinds], self._model(), patterns]

    def _gaps(self) -> dict[Label, Ints]:
        return self.remember("gaps", lambda: active_gaps(self.analysis), self.analysis)

    def _treatment(self, kind: str) -> Element:
        say, family = self.say, "categorical" if kind == "categorical" else "numeric"
        offered = ("drop",) if kind == "counts" else TREATMENTS[family]
        texts = {name: say(f"ui.missing_{name}") for name in offered}
        current = read_missing(self.state.recipe.get("missing")).get(family)
        label = say(f"ui.missing_in_{family}")
        return select(
            texts, current, self.do_with(treat_gaps, family), say("ui.missing_tip"), label
        )

    def _model(self) -> Content:
        say, imputation = self.say, self.analysis.imputation
        if not imputation or not self.analysis.sample.filled:
            return None
        asked = imputation.asked.n_axes
        chosen = (
            say("gaps.automatic")
            if asked is not None
            else say("gaps.chosen", count=imputation.n_axes)
        )
        counts = {None: chosen} | {
            count: str(count) for count in sorted({*range(MOST_AXES + 1), asked or 0})
        }
        wanted, tip = self.look.display.gap_regions, say("option.gap_regions_tip")
        return [
            select(
                counts, asked, self.do_with(impute_with), say("gaps.axes_tip"), say("gaps.axes")
            ),
            checkbox(say("gaps.how_much"), wanted, self.showing("gap_regions"), tip)
            if not self.analysis.sample.redrawing_obstacle
            else None,
        ]
