"""The board, where one click or a drag gives a variable or a group its role."""

from functools import partial

from facto_widgets.analysis.groups.outline import ROLES
from facto_widgets.session.edits import deriving, groups, roles, showing
from facto_widgets.session.store import Store
from facto_widgets.tables.labels import Label
from facto_widgets.text.markup import Content, Element, tag
from facto_widgets.widgets.parts.chips import Chips
from facto_widgets.widgets.parts.controls import button, search_field
from facto_widgets.widgets.parts.group_list import GroupList
from facto_widgets.widgets.parts.part import Part
from facto_widgets.widgets.parts.sides import SidesMenus

SEARCH_FROM = 45
INERTIA_BARS = 10


class Board(Part):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.chips = Chips(store)
        self.groups = GroupList(store, self.chips)
        self.sides = SidesMenus(store)

    def render(self) -> Element:
        recipe, table, say = self.state.recipe, self.analysis.table, self.say
        outline = self.analysis.outline.in_effect()
        has_columns, question = bool(recipe.method.kinds), deriving.open_question(recipe)
        grouped = outline.columns(*ROLES)
        loose = [c for c in table.columns if c not in grouped] if has_columns else []
        zones = ROLES[1:] if outline.groups else ROLES
        return tag(
            "div",
            tag(
                "div.fw-zones",
                self.sides.render(),
                search_field(self.chips.search, self.chips.setting("search"), say("ui.search"))
                if has_columns and len(table.columns) > SEARCH_FROM
                else None,
                one_role(self, self.matching(loose, self.chips.search))
                if self.chips.search.strip()
                else None,
                self._zone(deriving.EXPLANATORY, table.columns, f"derived.zone_{question[1]}")
                if question and has_columns
                else None,
                self.groups.render(outline) if outline.groups else None,
                tag("p.fw-divider", say("ui.ungrouped"))
                if has_columns and outline.groups
                else None,
                (self._zone(role, loose) for role in zones) if has_columns else None,
                None
                if has_columns or outline.groups
                else tag("p.fw-quiet", say("ui.no_variables")),
            ),
            self._inertia(),
        )

    def _zone(self, role: str, columns: list[Label], heading: str | None = None) -> Element:
        known, say = deriving.board_roles(self.state), self.say
        own = [column for column in columns if known.get(column, "out") == role]
        return tag(
            f"section.fw-zone.fw-{role}",
            tag(
                "h4",
                say(heading or f"ui.zone_{role}"),
                tag("span.fw-count", say.number(len(own), ",.0f")),
                title=say("derived.zone_tip" if heading else f"term.{role}_tip"),
            ),
            self.chips.render(own),
            on_drop=partial(self._drop, role),
        )

    def _drop(self, role: str, token: str) -> None:
        kind, item = self.chips.dragged(token)
        if kind == "column":
            self.do(deriving.give_role, item, role)(None)
        elif role in ROLES:
            self.do(groups.set_role, item, role)(None)

    def _inertia(self) -> Content:
        analysis, look, say = self.analysis, self.look, self.say
        values = analysis.variances[: min(analysis.n_axes, INERTIA_BARS)]

        def pick(axis: int, event: dict[str, bool]) -> None:
            self.do(showing.set_axis, 0 if event["add"] else 1, axis)(None)

        bars = (
            tag(
                "button",
                tag("span.fw-column", style=f"height:{max(34 * value / values[0], 1):.0f}px"),
                str(axis),
                on_click=partial(pick, axis),
                title=f"{look.axis_title(analysis, axis)}\n{say('view.pick_axis')}",
                aria_pressed="true" if axis in look.axes else "false",
            )
            for axis, value in enumerate(values, 1)
        )
        shown = analysis.percentages[look.dimensions].sum()
        heading = tag(
            "h4",
            say("term.percent"),
            tag("span.fw-count", say("ui.shown_inertia", percent=shown)),
            title=say("term.percent_tip"),
        )
        return tag("section.fw-inertia", heading, tag("div", bars))


def one_role(part: Part, columns: list[Label]) -> Content:
    """For many variables at a time. Those of a group follow their group."""
    say, outline = part.say, part.analysis.outline.in_effect()
    grouped = outline.columns(*ROLES)
    found = [x for x in dict.fromkeys(columns) if x in part.analysis.table and x not in grouped]
    if len(found) < 2 or not part.state.recipe.method.kinds:
        return None
    buttons = (
        button(
            say(f"ui.zone_{role}"),
            part.do(roles.set_columns, dict.fromkeys(found, role)),
            say("ui.all_found_tip"),
        )
        for role in (ROLES[1:] if outline.groups else ROLES)
    )
    return tag("div.fw-all", tag("span.fw-quiet", say("ui.all_found", count=len(found))), buttons)
