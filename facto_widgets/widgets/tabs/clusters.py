"""The Clusters tab: the cut, a card for each class, and the split of inertia."""

from functools import partial

from facto_widgets.engine.ward import FEW_POINTS, MOST_POINTS
from facto_widgets.figures.cards import class_cards
from facto_widgets.figures.sheets.groups import split_sheet
from facto_widgets.figures.views.dendrogram import MOST_TIPS
from facto_widgets.interpret.clustering import AUTO, Clustering
from facto_widgets.interpret.reading.classes import blurred
from facto_widgets.interpret.reading.structure import no_structure
from facto_widgets.session.edits import recoding, showing
from facto_widgets.text.markup import Content, Element, tag
from facto_widgets.widgets.parts.controls import button, checkbox, icon, row, select, text_field
from facto_widgets.widgets.tabs.findings import shown
from facto_widgets.widgets.tabs.tab import Tab

MOST_AXES = 15
"""The menu offers so many more than the tree uses."""


class ClustersTab(Tab):
    name = ""

    def render(self) -> Element:
        say, clustering, look = self.say, self.state.clustering, self.look
        if clustering is None:
            return row(
                button(say("ui.cluster"), self.do(showing.set_cut), say("ui.cluster_tip")),
                tag("span.fw-quiet", say("ui.cluster_hint")),
            )
        description = self.remember("description", clustering.describe, clustering)
        titles = [self._title(code) for code in range(min(clustering.n_clusters, MOST_TIPS))]
        split = self.remember("split", lambda: clustering.inertia, clustering)
        names = {code + 1: look.class_name(code) for code in range(clustering.n_clusters)}
        between = 100 * split.between["total"].sum() / (split.between + split.within)["total"].sum()
        lines = [
            say("ui.between", percent=between, suggested=clustering.tree.suggestion),
            *map(say.label, clustering.notes),
        ]
        if self.state.settings.cut and self.state.settings.cut.consolidate:
            moved = clustering.moved
            lines.append(
                say("ui.moved", names=moved.index[moved].tolist())
                if moved.any()
                else say("ui.none_moved")
            )
        sheets = {
            "split_contributions": partial(split_sheet, split, say, False, names),
            "split_qualities": partial(split_sheet, split, say, True, names),
        }
        drawn = self.remember(
            "cards",
            lambda: class_cards(clustering, description, look, titles),
            clustering,
            look.wording,
            look.class_names,
        )
        if self.remember("chance", lambda: no_structure(self.analysis), self.analysis):
            lines.append(say("ui.classes_of_chance"))
        cautions = self.remember("cautions", lambda: list(blurred(clustering)), clustering)
        return tag(
            "div",
            self._controls(clustering),
            tag("p", " ".join(lines)),
            (tag("p", shown(self, finding)) for finding in cautions),
            drawn,
            self.sheets(sheets, searchable=False),
        )

    def _cut(self, option: str, value: object) -> None:
        # Another cloud has another tree, and so its own suggested cut.
        fresh = {"n_clusters": None} if option == "of" else {}
        self.do(showing.set_cut, **{option: value}, **fresh)(None)

    def _controls(self, clustering: Clustering) -> Element:
        say, cut, analysis = self.say, self.state.settings.cut, self.analysis
        assert cut is not None
        most = min(len(clustering.tree.linkage) + 1, MOST_TIPS)
        counts = {k: str(k) for k in sorted({*range(2, most + 1), clustering.n_clusters})}
        most_axes = min(len(analysis.variances), MOST_AXES + (clustering.tree.first_axes or 0))
        offered = {*range(1, most_axes + 1)}
        offered |= {cut.n_axes} if isinstance(cut.n_axes, int) else set()
        every = say("ui.found_axes" if analysis.sole_axes else "ui.all_axes", count=analysis.n_axes)
        used = clustering.tree.first_axes or every
        chosen = say("ui.axes_chosen", axes=used) if cut.n_axes == AUTO else say("start.guess")
        axes = {AUTO: chosen, None: every} | {k: str(k) for k in sorted(offered)}
        clouds = {name: say(f"term.{name}") for name in ("rows", "columns")}
        keep: Content = [
            text_field(self.name, self.setting("name"), say("ui.name_tip"), say("ui.name")),
            button(say("ui.keep_variable"), self._keep, say("ui.keep_classes_tip")),
        ]
        return row(
            select(
                counts,
                clustering.n_clusters,
                partial(self._cut, "n_clusters"),
                say("ui.classes_tip"),
                say("ui.classes"),
            ),
            select(
                axes,
                cut.n_axes,
                partial(self._cut, "n_axes"),
                say("ui.cluster_axes_tip"),
                say("tab.axes"),
            ),
            select(clouds, cut.of, partial(self._cut, "of"), say("ui.cluster_of_tip"))
            if analysis.columns.is_active.sum() > 1
            else None,
            checkbox(
                say("ui.consolidate"),
                cut.consolidate,
                partial(self._cut, "consolidate"),
                say("ui.consolidate_tip"),
            ),
            checkbox(
                say("ui.exact_tree"),
                cut.exact_limit >= points,
                lambda exact: self._cut("exact_limit", MOST_POINTS if exact else FEW_POINTS),
                say("ui.exact_tree_tip"),
            )
            if FEW_POINTS < (points := len(clustering.tree.leaves)) <= MOST_POINTS
            else None,
            keep if cut.of == "rows" and recoding.can_recode(self.state) else None,
            button(say("ui.no_classes"), self.do(showing.drop_cut), say("ui.no_classes_tip")),
        )

    def _keep(self, _: object) -> None:
        self.do(recoding.keep_classes, self.name.strip() or self.say("ui.default_classes_name"))(
            None
        )
        self.name = ""

    def _title(self, code: int) -> Content:
        say, rename = self.say, self.do_with(showing.rename, "class_names", code + 1)

        pick = self.while_current(self.do(showing.select_class, code))
        return [
            icon(
                "active",
                say("ui.select_class_tip"),
                pick,
                style=f"color:{self.look.class_color(code)}",
            ),
            text_field(
                self.look.class_names.get(code + 1, ""),
                rename,
                say("ui.name_class_tip"),
                say("view.class", number=code + 1),
            ),
        ]
