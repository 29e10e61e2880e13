"""The groups, or the layers, as a tree with a role on each line."""

from functools import partial

from facto_widgets.analysis.groups.outline import ROLES, Outline
from facto_widgets.analysis.groups.paths import Path
from facto_widgets.figures.palette import class_color
from facto_widgets.session.edits import groups
from facto_widgets.session.store import Store
from facto_widgets.text.markup import Element, tag
from facto_widgets.widgets.parts.chips import Chips
from facto_widgets.widgets.parts.controls import button, checkbox, icon, swatch
from facto_widgets.widgets.parts.part import Part


class GroupList(Part):
    def __init__(self, store: Store, chips: Chips) -> None:
        super().__init__(store)
        self.chips = chips
        self.opened: set[Path] = set()

    def render(self, outline: Outline) -> Element:
        say, recipe = self.say, self.state.recipe
        editable, paths = recipe.accepts("groups"), outline.paths
        title = f"term.{outline.noun}"
        return tag(
            "section.fw-zone",
            tag("h4", say(title), tag("span.fw-count", str(len(outline.groups)))),
            (self._group(outline, path, position, editable) for position, path in enumerate(paths)),
            tag(
                "div.fw-row",
                checkbox(
                    say("ui.balance"),
                    recipe.get("balance"),
                    self.option("balance"),
                    say("ui.balance_tip"),
                )
                if recipe.accepts("balance")
                else None,
                button(
                    say("ui.new_group"),
                    self.do(groups.create),
                    say("ui.new_group_tip"),
                    repeats=True,
                )
                if editable
                else None,
            ),
        )

    def _group(self, outline: Outline, path: Path, position: int, editable: bool) -> Element:
        say, role, name = self.say, outline.role(path), self.say.label(path[-1])
        columns = list(outline.groups[path].columns) if path in outline.groups else []
        is_open = path in self.opened and bool(columns)
        possible = outline.possible_roles(path)
        toggled = next((each for each in possible if each != role), role)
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
                    if editable and path in outline.groups
                    else None,
                    on_click=self.do_to_group(groups.set_role, path, toggled),
                    title=f"{name}\n{say(f'ui.make_{toggled}_tip')}",
                ),
                (
                    icon(
                        each,
                        say(
                            f"ui.make_{each}" if each in possible else f"ui.layer_not_{each}",
                            name=name,
                        ),
                        self.do_to_group(groups.set_role, path, each),
                        each in possible,
                        aria_pressed="true" if each == role else "false",
                    )
                    for each in ROLES
                ),
                draggable=editable,
                data_drag=f"group {position}",
            ),
            self.chips.render(columns) if is_open else None,
            on_drop=partial(self._drop, path) if editable else None,
            style=f"margin-left:{12 * (len(path) - 1)}px",
        )

    def _drop(self, path: Path, token: str) -> None:
        kind, item = self.chips.dragged(token)
        if kind == "column":
            self.opened.add(path)
            self.do(groups.move_columns, path, [item])(None)
        elif item != path:
            self.do(groups.nest, item, path)(None)
