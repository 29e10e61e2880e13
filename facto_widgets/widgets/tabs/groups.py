"""The Groups tab: their tables, their separate analyses, and an editor that needs no dragging."""

from functools import partial

from facto_widgets.analysis.groups.outline import Outline
from facto_widgets.analysis.groups.paths import Path, find_path, group_label
from facto_widgets.figures.palette import class_color
from facto_widgets.figures.sheets.clouds import cloud_sheet
from facto_widgets.figures.sheets.groups import group_sheets
from facto_widgets.session.edits import deriving, groups
from facto_widgets.session.state import Settings, State
from facto_widgets.session.store import Store
from facto_widgets.tables.calls import Call
from facto_widgets.tables.labels import Label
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
        return self.state.recipe.accepts("balance") or bool(len(self.analysis.groups))

    def render(self) -> Element:
        analysis, say, recipe = self.analysis, self.say, self.state.recipe
        outline = analysis.outline
        if self.editing is None:
            self.editing = len(outline.groups) < 2
        labels = [group_label(path) for path in outline.paths if outline.role(path) != "out"]
        parts = {None: say("ui.global_analysis")} | {
            x: say("method.separate_of", group=x) for x in labels
        }
        opened = (call.arguments[0] for call in recipe.derivations if call.name == "separate")
        current = next((group_label(find_path(outline.paths, name)) for name in opened), None)
        editable = recipe.accepts("groups")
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
                select(parts, current, self._open, say("ui.separate_tip"), say("ui.analysis"))
                if labels
                else None,
                self._pairs(),
                checkbox(
                    say("ui.edit_groups"),
                    self.editing,
                    self.setting("editing"),
                    say("ui.edit_groups_tip"),
                )
                if editable
                else None,
            ),
            self._editor(outline)
            if editable and self.editing
            else self.sheets(sheets)
            if sheets
            else None,
        )

    def _open(self, label: Label) -> None:
        if label is None:
            self.do(deriving.leave_groups)(None)
        else:
            self.do(deriving.derive, Call("separate", (label,)))(None)

    def _pairs(self) -> Content:
        say, calls = self.say, deriving.about_groups(self.state)
        texts = {None: say("derived.choose_pair")} | {x: say.label(x.arguments) for x in calls}
        current = next((x for x in self.state.recipe.derivations if x in calls), None)
        tip = say("derived.ask_group_coinertia_tip")
        return select(texts, current, self._pair, tip, say("derived.pair")) if calls else None

    def _pair(self, call: Call | None) -> None:
        (self.do(deriving.ask, call) if call else self.do(deriving.leave_groups))(None)

    def _editor(self, outline: Outline) -> Element:
        say, columns, slots = self.say, self.analysis.table.columns, self.look.group_slots
        homes = {column: path for path, group in outline.groups.items() for column in group.columns}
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
                (self._line(outline, path) for path in outline.paths),
                row(
                    button(
                        say("ui.new_group"),
                        self.do(groups.create),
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
        others = [column for column in self.ticked if column not in moved]
        self.ticked = [*others, *columns] if ticked else others

    def _receive(self, state: State, path: Path) -> Settings:
        ticked = [column for column in self.ticked if column in state.analysis.table]
        return groups.move_columns(state, path, ticked)

    def _move_here(self, path: Path) -> Handler:
        move = self.do_to_group(self._receive, path)

        def handle(event: object) -> None:
            move(event)
            self.ticked = []

        return handle

    def _line(self, outline: Outline, path: Path) -> Element:
        say, group = self.say, outline.groups.get(path)
        hosts = [
            p
            for p in outline.paths
            if p[: len(path)] != path and not (p in outline.groups and outline.groups[p].columns)
        ]
        parents = {(): say("ui.top_level")} | {
            host: say("ui.inside", group=group_label(host)) for host in hosts
        }
        own: list[Content] = []
        if group:
            styles = {name: say(f"ui.{name}") for name in groups.STYLES}
            own = [
                button(
                    say("ui.move_here"),
                    self._move_here(path),
                    say("ui.move_here_tip"),
                    bool(self.ticked),
                ),
                select(
                    styles,
                    groups.style_of(group),
                    self.do_to_group(groups.restyle, path, with_value=True),
                    say("ui.style_tip"),
                ),
            ]
        return tag(
            "div.fw-row",
            swatch(class_color(self.look.group_slots[path])),
            text_field(
                say.label(path[-1]),
                self.do_to_group(groups.rename, path, with_value=True),
                say("ui.rename_group_tip"),
            ),
            own,
            select(
                parents,
                path[:-1],
                self.do_to_group(groups.nest, path, with_value=True),
                say("ui.nest_tip"),
            )
            if hosts
            else None,
            icon(
                "out",
                say("ui.delete_group", name=path[-1]),
                self.do_to_group(groups.delete, path),
            ),
            style=f"margin-left:{16 * (len(path) - 1)}px",
        )
