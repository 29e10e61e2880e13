"""What the user changed from one analysis to the next, in words."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from facto_widgets.analysis.groups.paths import group_label
from facto_widgets.analysis.recipe import Recipe, title
from facto_widgets.analysis.treatments import read_impute, read_missing
from facto_widgets.session.edits import crossing, groups
from facto_widgets.session.state import State
from facto_widgets.tables.calls import Call
from facto_widgets.tables.labels import Label, as_list
from facto_widgets.tables.suppositions import SUPPOSITIONS, supposed
from facto_widgets.text import Message

SWITCHES = {"balance": ("unbalanced", "balanced"), "scale": ("unscaled", "scaled")}


def of_change(before: State, after: State) -> Iterator[Message]:
    old, new = before.recipe, after.recipe
    steps = [step for step in new.steps if step not in old.steps]
    if old.name != new.name:
        yield Message("news.method", method=Message(f"method.{new.name}_short"))
        if len(after.analysis.groups) == 1:
            yield Message("news.one_group")
    yield from map(of_step, steps)
    if (sides := _sides(after)) and sides != _sides(before):
        yield _crossed(sides, new.options)
    elif old.name == new.name and not steps:
        yield from _options(old, new)
        yield from list(_groups(before, after)) or _roles(before, after)
        if old.derivations != new.derivations:
            yield Message("news.part", name=_title(after))
    elif old.name == new.name and steps[-1].name != "cross":
        kept = [c for c in before.analysis.table.columns if c in after.analysis.table]
        was, now = (
            {c: each.analysis.roles.get(c, "out") for c in kept} for each in (before, after)
        )
        yield from _moves("columns", was, now)
    back = before.lost_rows - after.lost_rows
    if back > 0 and len(before.analysis.table) == len(after.analysis.table):
        yield Message("news.rows_back", count=back)


def _title(state: State) -> Message:
    if state.recipe.derivations:
        return title(state.recipe.derivations[-1])
    grouped = len(state.analysis.groups)
    return Message("ui.global_analysis" if grouped else f"method.{state.recipe.name}_short")


def of_step(step: Call) -> Message:
    if step.name == "cross":
        return _crossed([x for side in step.arguments for x in as_list(side)], step.keywords)
    if step.name == "cross_factors":
        return Message("news.cross_factors", names=list(step.arguments[:2]))
    if step.name in SUPPOSITIONS:
        return supposed(step)
    if step.name == "join_indicators":
        return Message("note.joined", columns=list(step.arguments[0]))
    return Message(f"news.{step.name}", name=step.arguments[0])


def _sides(state: State) -> list[Label]:
    return state.analysis.sides.names if state.analysis.sides else []


def _crossed(names: list[Label], options: Mapping[str, Any]) -> Message:
    for option in crossing.AMOUNTS:
        if (given := options.get(option)) is not None:
            return Message(f"news.cross_{option}", names=names, amount=_name_of_amount(given))
    return Message("news.cross", names=names)


def _name_of_amount(given: Any) -> Message:
    if hasattr(given, "shape") or isinstance(given, list):
        return Message("news.given_values")
    return Message("word.quoted", text=given)


def _options(old: Recipe, new: Recipe) -> Iterator[Message]:
    for option, keys in SWITCHES.items():
        if old.get(option) != new.get(option):
            yield Message(f"news.{keys[bool(new.get(option))]}")
    for option in (option for option in new.method.controls if option not in SWITCHES):
        if old.get(option) != new.get(option):
            value = Message(f"ui.{option}_{new.get(option)}")
            yield Message("news.option", option=Message(f"ui.{option}"), value=value)
    if changed := [option for option in crossing.AMOUNTS if not old.agrees(new, option)]:
        given = [option for option in changed if new.get(option) is not None]
        yield from (Message(f"news.{x}", amount=_name_of_amount(new.get(x))) for x in given)
        yield from () if given else [Message("news.equal_weights")]
    had, has = (read_missing(each.get("missing")) for each in (old, new))
    for kind in (kind for kind in has if had.get(kind) != has[kind]):
        yield Message(f"news.gaps_{kind}", treatment=Message(f"ui.missing_{has[kind]}"))
    models = [read_impute(each.get("missing")) for each in (old, new)]
    if had == has and models[0] != models[1]:
        yield Message("gaps.other_model")
    was, now = (dict.fromkeys(map(tuple, as_list(x.get("passive"))), "passive") for x in (old, new))
    yield from _moves("categories", was, now, "active")
    if old.get("n_axes") != new.get("n_axes"):
        yield Message("news.n_axes", count=new.get("n_axes"))


def _groups(before: State, after: State) -> Iterator[Message]:
    """Groups are followed by their colour, which they keep when they are renamed or moved."""
    was, now = (state.analysis.outline.in_effect() for state in (before, after))
    had, has = (
        {state.look.group_slots[path]: path for path in outline.groups}
        for state, outline in ((before, was), (after, now))
    )
    for slot, path in has.items():
        name, group = group_label(path), now.groups[path]
        if slot not in had:
            yield Message("news.group_created", name=name)
            continue
        earlier = was.groups[had[slot]]
        if had[slot] != path:
            yield Message("news.group_renamed", before=group_label(had[slot]), name=name)
        if gained := [column for column in group.columns if column not in earlier.columns]:
            yield Message("news.group_gains", names=gained, name=name)
        if (earlier.scale, earlier.frequencies) != (group.scale, group.frequencies):
            style = Message(f"ui.{groups.style_of(group)}")
            yield Message("news.group_style", name=name, style=style)
    remaining = after.look.group_slots.values()
    if gone := [group_label(path) for slot, path in had.items() if slot not in remaining]:
        yield Message("news.groups_deleted", names=gone)
    if before.recipe.derivations == after.recipe.derivations:
        kept = [path for path in now.roles if path in was.roles]
        old, new = ({group_label(path): each.roles[path] for path in kept} for each in (was, now))
        yield from _moves("groups", old, new)


def _roles(before: State, after: State) -> Iterator[Message]:
    # Roles also follow from a derivation, as when one group is analysed alone.
    old, new = before.recipe, after.recipe
    if old.derivations != new.derivations and replace(old, derivations=new.derivations).fits_as(
        new
    ):
        return
    if not after.analysis.sides:
        yield from _moves("columns", before.analysis.roles, after.analysis.roles)
    undone = {x.arguments[0] for x in old.steps if x.name == "add_row" and x not in new.steps}
    aside = {name: role for name, role in _rows_aside(before).items() if name not in undone}
    yield from _moves("rows", aside, _rows_aside(after), "active")


def _rows_aside(state: State) -> dict[Label, str]:
    totals = state.analysis.table.name_rows(state.analysis.total_rows)
    listed = as_list(state.recipe.get("supplementary_rows"))
    return dict.fromkeys([*listed, *totals], "supplementary")


def _moves(
    kind: str, old: Mapping[Any, str], new: Mapping[Any, str], otherwise: str = "out"
) -> Iterator[Message]:
    moves: dict[str, list[Any]] = {}
    for name in {**old, **new}:
        if (role := new.get(name, otherwise)) != old.get(name, otherwise):
            moves.setdefault(role, []).append(name)
    return (Message(f"news.{kind}_{role}", names=names) for role, names in moves.items())
