"""The Groups tab: their tables, their separate analyses, and an editor that needs no dragging."""

from functools import partial

from facto_widgets.analysis.tree import Path, group_label
from facto_widgets.figures.other_sheets import group_sheets
from facto_widgets.figures.palette import class_color
from facto_widgets.figures.sheets import cloud_sheet
from facto_widgets.tables.calls import Call
from facto_widgets.tables.table import Label
from facto_widgets.text.markup import Content, Element, tag
from facto_widgets.widgets.panel import Handler
from facto_widgets.widgets.parts.controls import (
    button,
    checkbox,
    icon,
    row,
    search_field,
    select,
    swatch,
    text_field,
)
from facto_widgets.widgets.state import choosing, grouping
from facto_widgets.widgets.state.snapshot import Settings, State
from facto_widgets.widgets.state.store import Store
from facto_widgets.widgets.tabs.tab import Tab

MOST_TICKS = 300


class GroupsTab(Tab):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.editing: bool | None = None
        self.ticked: list[Label] = []
        self.search = ""
        self._last: Label = None

    def applies(self) -> bool:
        return self.state.specification.accepts("balance")

    def render(self) -> Element:
        analysis, say, specification = self.analysis, self.say, self.state.specification
        leaves = grouping.Leaves.of(specification, analysis)
        if self.editing is None:
            self.editing = len(leaves.groups) < 2
        labels = [group_label(path) for path in leaves.paths if leaves.role(path) != "out"]
        parts = {None: say("ui.global_analysis")} | {
            x: say("ui.separate_analysis", group=x) for x in labels
        }
        current = specification.part.arguments[0] if specification.part else None
        editable = specification.accepts("groups")
        sheets = group_sheets(analysis, self.look)
        if sheets:
            clouds = {
                name: partial(cloud_sheet, analysis, name, self.look)
                for name in ("groups", "partial_axes")
            }
            sheets = sheets | clouds
        return tag(
            "div",
            row(
                select(parts, current, self._open, say("ui.separate_tip"), say("ui.analysis")),
                checkbox(
                    say("ui.edit_groups"),
                    self.editing,
                    self.setting("editing"),
                    say("ui.edit_groups_tip"),
                )
                if editable
                else None,
            ),
            self._editor(leaves)
            if editable and self.editing
            else self.sheets(sheets)
            if sheets
            else None,
        )

    def _open(self, label: Label) -> None:
        self.do(choosing.choose_part, None if label is None else Call("separate", (label,)))(None)

    def _editor(self, leaves: grouping.Leaves) -> Element:
        say, columns, slots = self.say, self.analysis.table.columns, self.look.group_slots
        homes = {column: path for path, group in leaves.groups.items() for column in group.columns}
        found = self.matching(columns, self.search)
        ticks = (
            tag(
                "label.fw-check",
                tag(
                    "input",
                    type="checkbox",
                    checked=c in self.ticked,
                    on_click=partial(self._toggle, found, c),
                ),
                swatch(class_color(slots[homes[c]]) if c in homes else "transparent"),
                say.label(c),
            )
            for c in found[:MOST_TICKS]
        )
        return tag(
            "div.fw-cards",
            tag(
                "section.fw-card",
                row(
                    tag("strong.fw-grow", say("ui.tick_variables")),
                    search_field(self.search, self.setting("search"), say("ui.search")),
                    checkbox(
                        say("ui.tick_all"),
                        bool(found) and set(found) <= set(self.ticked),
                        partial(self._tick, found),
                        say("ui.tick_all_tip"),
                    ),
                ),
                tag(
                    "div.fw-ticks",
                    ticks,
                    tag("span.fw-quiet", say("ui.more", count=len(found) - MOST_TICKS))
                    if len(found) > MOST_TICKS
                    else None,
                ),
                tag("p.fw-quiet", say("ui.tick_range")),
            ),
            tag(
                "section.fw-card",
                (self._line(leaves, path) for path in leaves.paths),
                row(
                    button(
                        say("ui.new_group"),
                        self.do(grouping.create),
                        say("ui.new_group_tip"),
                        repeats=True,
                    )
                ),
            ),
        )

    def _toggle(self, listed: list[Label], column: Label, event: dict[str, bool]) -> None:
        """Groups are usually runs of columns, which two clicks can then tick."""
        start = self._last if event["add"] and self._last in listed else column
        first, last = sorted(map(listed.index, (start, column)))
        self._tick(listed[first : last + 1], column not in self.ticked)
        self._last = column

    def _tick(self, columns: list[Label], ticked: bool) -> None:
        moved = set(columns)
        self.ticked = [column for column in self.ticked if column not in moved] + columns * ticked

    def _receive(self, state: State, path: Path) -> Settings:
        ticked = [column for column in self.ticked if column in state.analysis.table]
        return grouping.move_columns(state, path, ticked)

    def _move_here(self, path: Path) -> Handler:
        move = self.do_to_group(self._receive, path)

        def handle(event: object) -> None:
            move(event)
            self.ticked = []

        return handle

    def _line(self, leaves: grouping.Leaves, path: Path) -> Element:
        say, group = self.say, leaves.groups.get(path)
        hosts = [
            p
            for p in leaves.paths
            if p[: len(path)] != path and not (p in leaves.groups and leaves.groups[p].columns)
        ]
        parents = {(): say("ui.top_level")} | {
            host: say("ui.inside", group=group_label(host)) for host in hosts
        }
        own: list[Content] = []
        if group:
            styles = {name: say(f"ui.{name}") for name in grouping.STYLES}
            own = [
                button(
                    say("ui.move_here"),
                    self._move_here(path),
                    say("ui.move_here_tip"),
                    bool(self.ticked),
                ),
                select(
                    styles,
                    grouping.style_of(group),
                    self.do_to_group(grouping.restyle, path, with_value=True),
                    say("ui.style_tip"),
                ),
            ]
        return tag(
            "div.fw-row",
            swatch(class_color(self.look.group_slots[path])),
            text_field(
                say.label(path[-1]),
                self.do_to_group(grouping.rename, path, with_value=True),
                say("ui.rename_group_tip"),
            ),
            own,
            select(
                parents,
                path[:-1],
                self.do_to_group(grouping.nest, path, with_value=True),
                say("ui.nest_tip"),
            )
            if hosts
            else None,
            icon(
                "out",
                say("ui.delete_group", name=path[-1]),
                self.do_to_group(grouping.delete, path),
            ),
            style=f"margin-left:{16 * (len(path) - 1)}px",
        )
