"""The tabs that are mostly one table: rows, variables, counts, layers and the data."""

from functools import partial

import numpy as np

from facto_widgets.figures.sheets.clouds import cloud_sheet, data_sheet
from facto_widgets.figures.sheets.counts import count_sheets
from facto_widgets.figures.sheets.groups import effects_sheet, split_sheet
from facto_widgets.figures.sheets.sheet import Sheet, by_axis_sheet
from facto_widgets.session.edits import roles
from facto_widgets.session.store import Store
from facto_widgets.tables.design import is_weighted
from facto_widgets.text.markup import Content, Element, tag
from facto_widgets.widgets.parts.controls import icon, select, slider
from facto_widgets.widgets.parts.supposing import WhatIf
from facto_widgets.widgets.tabs.tab import Tab


class RowsTab(Tab):
    def render(self) -> Element:
        return self.sheets(
            {"rows": partial(cloud_sheet, self.analysis, "rows", self.look)}, action=self._toggle
        )

    def _toggle(self, position: int) -> Content:
        rows, at = self.analysis.rows, np.array([position])
        now, then = ("active", "supplementary")[:: 1 if rows.is_active[position] else -1]
        movable = self.remember(
            "movable", lambda: roles.movable_rows(self.state, np.arange(len(rows))), self.analysis
        )
        if not movable[position]:
            return icon(now, self.say("ui.fixed_rows"), enabled=False)
        tip = self.say(f"ui.make_{then}", name=rows.labels_at(at)[0])
        return icon(now, tip, self.do(roles.set_rows, at, then == "active"))


class VariablesTab(Tab):
    def _clouds(self) -> list[str]:
        """Those that built the axes come first."""
        clouds = self.analysis.clouds
        held = (name for name in clouds if name not in ("rows", "groups", "partial_axes"))
        return sorted(held, key=lambda name: not clouds[name].is_active.any())

    def applies(self) -> bool:
        return bool(self._clouds())

    def render(self) -> Element:
        analysis = self.analysis
        sheets = {name: partial(cloud_sheet, analysis, name, self.look) for name in self._clouds()}
        crossings = (list(x.arguments) for x in analysis.recipe.steps if x.name == "cross_factors")
        for factors in (x for x in crossings if all(name in analysis.table for name in x)):
            sheets["effects"] = partial(effects_sheet, analysis, factors, self.say)
        return self.sheets(sheets)


class CountsTab(Tab):
    along: int | None = None
    rebuilt = 1

    def applies(self) -> bool:
        return bool(count_sheets(self.analysis, self.look, None, 0))

    def render(self) -> Element:
        analysis, say = self.analysis, self.say
        count = len(analysis.variances)
        along = self.along if self.along and self.along <= analysis.n_axes else None
        rebuilt = min(self.rebuilt, count)
        orders = {None: say("ui.table_order")} | {
            a: say("word.dimension", axis=a) for a in range(1, analysis.n_axes + 1)
        }
        controls: list[Content] = [
            select(orders, along, self.setting("along"), say("ui.order_tip"), say("ui.order"))
        ]
        sheets, test = count_sheets(analysis, self.look, along, rebuilt), None
        if "rebuilt" in sheets:
            chi2 = self.remember("chi2", lambda: analysis.contingency.departure_chi2, analysis)
            if chi2:
                text = say("ui.chi2", **vars(chi2), p=say.p_text(chi2.p_value))
                weighted = say("ui.chi2_weighted") if is_weighted(analysis.table) else ""
                test = tag("p", f"{text} {weighted}".strip(), title=say("ui.chi2_tip"))
            elif obstacle := analysis.sample.obstacle:
                test = tag("p.fw-quiet", say(obstacle))
            if self.sheet_name == "rebuilt":
                share = analysis.percentages[:rebuilt].sum()
                label = say("ui.rebuilt_from", count=rebuilt, percent=share)
                controls.append(
                    slider(
                        label,
                        rebuilt,
                        (0, count, 1),
                        self.setting("rebuilt"),
                        say("term.rebuilt_tip"),
                    )
                )
        elif "burt" in sheets:
            test = tag("strong", say("term.burt"), title=say("term.burt_tip"))
        return tag("div", test, self.sheets(sheets, controls, inputs=(along, rebuilt)))


class LayersTab(Tab):
    level = 0

    def applies(self) -> bool:
        return self.analysis.outline.noun == "layers" and self.analysis.columns.index.nlevels == 2

    def render(self) -> Element:
        analysis, say = self.analysis, self.say
        names = analysis.columns.index.names

        def split(qualities: bool) -> Sheet:
            return split_sheet(
                analysis.split_inertia(names[self.level], of="columns"), say, qualities
            )

        def compared() -> Sheet:
            table = analysis.partial_axes.correlations
            return by_axis_sheet(
                table[table.index.get_level_values("axis") <= 4].iloc[:, :6], say, ".3f", 1
            )

        sheets = {
            "split_contributions": partial(split, False),
            "split_qualities": partial(split, True),
        }
        levels = select(
            dict(enumerate(map(say.label, names))),
            self.level,
            self.setting("level"),
            say("ui.split_by_tip"),
            say("ui.split_by"),
        )
        more = {"factor_comparison": compared} if len(analysis.partial_axes) else {}
        return self.sheets(sheets | more, levels, inputs=(self.level,))


class DataTab(Tab):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.what_if = WhatIf(store)

    def render(self) -> Element:
        table = self.sheets({"data": partial(data_sheet, self.analysis, self.say)})
        return tag("div", self.what_if.render(), table)
