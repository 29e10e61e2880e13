"""The board, where one click or a drag gives a variable or a group its role."""

from functools import partial
from typing import Any

from facto_widgets.analysis.tree import Path
from facto_widgets.figures.naming import shortened
from facto_widgets.figures.palette import class_color
from facto_widgets.tables.table import Label
from facto_widgets.text.markup import Content, Element, tag
from facto_widgets.widgets.parts.controls import button, checkbox, icon, search_field, swatch
from facto_widgets.widgets.parts.part import Part
from facto_widgets.widgets.parts.three_way import ThreeWayControls
from facto_widgets.widgets.state import grouping, roles, showing
from facto_widgets.widgets.state.store import Store

MOST_CHIPS = 60
SEARCH_FROM = 45
INERTIA_BARS = 10


class Board(Part):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.search = ""
        self.opened: set[Path] = set()
        self.three_way = ThreeWayControls(store)

    def render(self) -> Element:
        specification, table, say = self.state.specification, self.analysis.table, self.say
        leaves = self.remember(
            "leaves", lambda: grouping.Leaves.of(specification, self.analysis), self.analysis
        )
        has_columns = specification.accepts("supplementary")
        grouped = {column for group in leaves.groups.values() for column in group.columns}
        loose = [c for c in table.columns if c not in grouped] if has_columns else []
        zones = roles.ROLES[1:] if leaves.groups else roles.ROLES
        self.reader = roles.reader_of(specification, table)
        self.able = self.remember("able", lambda: roles.activable(self.state), self.analysis)
        return tag(
            "div",
            tag(
                "div.fw-zones",
                self.three_way.render() if specification.accepts("layers") else None,
                search_field(self.search, self.setting("search"), say("ui.search"))
                if has_columns and len(table.columns) > SEARCH_FROM
                else None,
                self._groups(leaves) if leaves.groups else None,
                tag("p.fw-divider", say("ui.ungrouped")) if has_columns and leaves.groups else None,
                (self._zone(role, loose) for role in zones) if has_columns else None,
                None if has_columns or leaves.groups else tag("p.fw-quiet", say("ui.no_variables")),
            ),
            self._inertia(),
        )

    def _zone(self, role: str, columns: list[Label]) -> Element:
        known, say = self.analysis.roles, self.say
        own = [column for column in columns if known.get(column, "out") == role]
        return tag(
            f"section.fw-zone.fw-{role}",
            tag(
                "h4",
                say(f"ui.zone_{role}"),
                tag("span.fw-count", say.number(len(own), ",.0f")),
                title=say(f"term.{role}_tip"),
            ),
            self._chips(own),
            on_drop=partial(self._drop, role),
        )

    def _chips(self, columns: list[Label]) -> Element:
        if wanted := self.search.strip().casefold():
            columns = [column for column in columns if wanted in self.say.label(column).casefold()]
        more = len(columns) - MOST_CHIPS
        rest = tag("span.fw-quiet", self.say("ui.more", count=more)) if more > 0 else None
        return tag("div.fw-chips", map(self._chip, columns[:MOST_CHIPS]), rest)

    def _chip(self, column: Label) -> Element:
        """A click toggles active and supplementary; the small button offers the third role."""
        say, table = self.say, self.analysis.table
        role, kind, name = (
            self.analysis.roles.get(column, "out"),
            self.reader.kind(column),
            say.label(column),
        )
        able = self.able(column)
        main = (
            "supplementary"
            if role == "active" or (role == "out" and not able)
            else "active"
            if able
            else "out"
        )
        other = next(
            each for each in ("out", "supplementary", "active") if each not in (role, main)
        )
        position, gaps = table.position(column), len(table.gaps(column))
        facts = [
            say("word.column_kind", column=column, kind=say(f"word.{kind}")),
            *[say("ui.gaps", count=gaps)] * bool(gaps),
        ]
        return tag(
            f"span.fw-chip.fw-{role}.fw-kind-{kind}",
            tag(
                "button",
                shortened(name, 26),
                tag("sup", str(gaps)) if gaps else None,
                on_click=self.do(roles.set_columns, {column: main}),
                title="\n".join([*facts, say(f"ui.make_{main}_tip")]),
                data_key=f"column {position}",
            ),
            icon(
                other,
                say(f"ui.make_{other}", name=name),
                self.do(roles.set_columns, {column: other}),
            )
            if other != "active"
            else None,
            draggable=True,
            data_drag=f"column {position}",
        )

    def _dragged(self, token: str) -> tuple[str, Any]:
        kind, position = token.split()
        if kind == "column":
            return kind, self.analysis.table.columns[int(position)]
        return kind, grouping.Leaves.of(self.state.specification, self.analysis).paths[
            int(position)
        ]

    def _drop(self, role: str, token: str) -> None:
        kind, item = self._dragged(token)
        edit = (
            self.do(roles.set_columns, {item: role})
            if kind == "column"
            else self.do(grouping.set_role, item, role)
        )
        edit(None)

    def _drop_in_group(self, path: Path, token: str) -> None:
        kind, item = self._dragged(token)
        if kind == "column":
            self.opened.add(path)
            self.do(grouping.move_columns, [item], path)(None)
        elif item != path:
            self.do(grouping.relocate, item, (*path, item[-1]))(None)

    def _groups(self, leaves: grouping.Leaves) -> Element:
        say, specification = self.say, self.state.specification
        editable, paths = specification.accepts("groups"), leaves.paths
        title = "ui.layers" if specification.accepts("layers") else "term.groups"
        return tag(
            "section.fw-zone",
            tag("h4", say(title), tag("span.fw-count", str(len(leaves.groups)))),
            (self._group(leaves, path, position, editable) for position, path in enumerate(paths)),
            tag(
                "div.fw-row",
                checkbox(
                    say("ui.balance"),
                    specification.get("balance"),
                    self.option("balance"),
                    say("ui.balance_tip"),
                )
                if specification.accepts("balance")
                else None,
                button(say("ui.new_group"), self.do(grouping.create), say("ui.new_group_tip"))
                if editable
                else None,
            ),
        )

    def _group(self, leaves: grouping.Leaves, path: Path, position: int, editable: bool) -> Element:
        say, role, name = self.say, leaves.role(path), self.say.label(path[-1])
        columns = list(leaves.groups[path].columns) if path in leaves.groups else []
        is_open = path in self.opened and bool(columns)
        toggled = "supplementary" if role == "active" else "active"
        return tag(
            f"div.fw-group.fw-{role}",
            tag(
                "div.fw-group-line",
                icon(
                    "open" if is_open else "next",
                    say("ui.open_group_tip"),
                    lambda _: self.opened.symmetric_difference_update({path}),
                    bool(columns),
                )
                if editable
                else None,
                swatch(class_color(self.look.group_slots[path])),
                tag(
                    "button.fw-group-name",
                    name,
                    tag("span.fw-count", str(len(columns)))
                    if editable and path in leaves.groups
                    else None,
                    on_click=self.do(grouping.set_role, path, toggled),
                    title=f"{name}\n{say(f'ui.make_{toggled}_tip')}",
                ),
                (
                    icon(
                        each,
                        say(f"ui.make_{each}", name=name),
                        self.do(grouping.set_role, path, each),
                        aria_pressed="true" if each == role else "false",
                    )
                    for each in roles.ROLES
                ),
                draggable=editable,
                data_drag=f"group {position}",
            ),
            self._chips(columns) if is_open else None,
            on_drop=partial(self._drop_in_group, path) if editable else None,
            style=f"margin-left:{12 * (len(path) - 1)}px",
        )

    def _inertia(self) -> Content:
        analysis, look, say = self.analysis, self.look, self.say
        values = analysis.fit.eigenvalues[:INERTIA_BARS]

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
        shown = (
            100
            * analysis.fit.eigenvalues[look.dimensions].sum()
            / analysis.fit.all_eigenvalues.sum()
        )
        heading = tag(
            "h4",
            say("term.percent"),
            tag("span.fw-count", say("ui.shown_inertia", percent=shown)),
            title=say("term.percent_tip"),
        )
        return tag("section.fw-inertia", heading, tag("div", bars))
