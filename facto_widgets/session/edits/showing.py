"""Edits that change what is shown, and refit nothing."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from facto_widgets.engine.arrays import Ints
from facto_widgets.figures.look import CLUSTER
from facto_widgets.figures.views import default_views
from facto_widgets.session.state import Cut, Settings, State
from facto_widgets.tables.crossing import codes_with_gaps
from facto_widgets.tables.labels import Label


def show(state: State, **changes: Any) -> Settings:
    return state.settings.with_look(**changes)


def set_views(state: State, views: tuple[str, ...]) -> Settings:
    """The tree comes with its cut, which the maps then share."""
    settings = set_cut(state) if "tree" in views and not state.clustering else state.settings
    return replace(settings, views=views)


def set_view(state: State, slot: int, view: str) -> Settings:
    views = state.settings.views
    settings = set_cut(state) if view == "tree" and not state.clustering else state.settings
    return replace(settings, views=(*views[:slot], view, *views[slot + 1 :]))


def set_axis(state: State, side: int, axis: int) -> Settings:
    """Put an axis on x (0) or y (1). If it was on the other side, the two swap."""
    axes = list(state.look.axes)
    side = min(side, len(axes) - 1)
    axes = [axes[side] if shown == axis else shown for shown in axes]
    axes[side] = axis
    return show(state, axes=tuple(axes))


def flip(state: State, axis: int) -> Settings:
    flipped = state.recipe.flipped ^ {state.analysis.check_axis(axis)}
    return state.settings.with_recipe(flipped=flipped)


def rename(state: State, option: str, number: int, name: str) -> Settings:
    """Name an axis or a class; an empty name takes it back."""
    names = {**state.look.get(option), number: name.strip()}
    if option == "class_names" and name.strip() == state.look.say("view.class", number=number):
        del names[number]
    return show(state, **{option: {key: text for key, text in names.items() if text}})


def toggle(state: State, name: Label, peers: list[Label], alone: bool) -> Settings:
    """Hide what a key of the legend stands for; or else its `peers`, so that it is seen alone."""
    hidden, others = state.look.omit, [peer for peer in peers if peer != name]
    if alone:
        is_alone = name not in hidden and set(others) <= set(hidden)
        kept = [x for x in hidden if x not in peers]
        return show(state, omit=(*kept, *(() if is_alone else others)))
    return show(
        state, omit=tuple(x for x in hidden if x != name) if name in hidden else (*hidden, name)
    )


def set_label(state: State, option: str, name: Label, value: Any) -> Settings:
    """Its text or its offset. None takes that back."""
    given = {**state.look.get(option), name: value}
    return show(state, **{option: {label: x for label, x in given.items() if x is not None}})


def zoom(state: State, view: str, axes: tuple[int, ...], window: Any) -> Settings:
    sides = window and tuple(float(f"{side:.5g}") for side in window)
    return set_label(state, "windows", (view, axes), sides)


def select(state: State, points: Mapping[str, Ints], add: bool = False) -> Settings:
    """Select points of any clouds; with `add`, add them, or take them away if they are all in.

    A category brings its rows with it.
    """
    analysis, look = state.analysis, state.look
    focus = [
        (name, x)
        for name, at in points.items()
        if name != "rows"
        for x in analysis.cloud(name).labels_at(at)
    ]
    rows = np.asarray(points.get("rows", ()), np.intp)
    for variable, level in (
        label for name, label in focus if name == "categories" and "rows" not in points
    ):
        codes, levels = codes_with_gaps(analysis.sample.table, variable)
        if level in levels:  # no row of a subcloud need hold it
            rows = np.union1d(rows, np.flatnonzero(codes == levels.index(level)))
    if add and set(focus) <= set(look.focus) and np.isin(rows, look.selection).all():
        rows, focus = np.setdiff1d(look.selection, rows), [x for x in look.focus if x not in focus]
    elif add:
        rows, focus = np.union1d(look.selection, rows), list(dict.fromkeys([*look.focus, *focus]))
    return show(state, selection=np.sort(rows), focus=tuple(focus))


def select_class(state: State, code: int) -> Settings:
    if not (clustering := state.clustering):
        return state.settings
    inside = (clustering.codes == code) & clustering.tree.cloud.is_active
    return select(state, {clustering.tree.of: np.flatnonzero(inside)})


def set_cut(state: State, **changes: Any) -> Settings:
    """Change the cut. The first one also colours the map by class, and shows the tree."""
    settings = state.settings
    if settings.cut:
        return replace(settings, cut=replace(settings.cut, **changes))
    views = settings.views if "tree" in settings.views else (settings.views[0], "tree")
    settings = replace(settings, cut=Cut(**changes), views=views)
    return settings.with_look(color_by=CLUSTER, ellipses=settings.look.display.ellipses or "hulls")


def drop_cut(state: State) -> Settings:
    pairs = zip(state.settings.views, default_views(state.analysis), strict=True)
    views = tuple(default if view == "tree" else view for view, default in pairs)
    ellipses = None if state.look.display.ellipses == "hulls" else state.look.display.ellipses
    return replace(state.settings, cut=None, views=views).with_look(ellipses=ellipses)


def pin(state: State) -> Settings:
    return replace(show(state, pinned=state.analysis), tab="comparison")


def unpin(state: State) -> Settings:
    return show(replace(state, settings=side_by_side(state, False)), pinned=None)


def side_by_side(state: State, wanted: bool) -> Settings:
    """The pinned map takes the place of the second view, or gives it back and leaves ghosts."""
    views, usual = state.settings.views, default_views(state.analysis)
    if wanted:
        views = "rows", "pinned"
    elif "pinned" in views:
        views = usual
    return replace(show(state, ghosts=not wanted), views=views)


def open_pair(state: State, pair: tuple[Label, Label]) -> Settings:
    """Beside the matrix that it was picked in."""
    views = state.settings.views
    if "correlations" in views:
        views = ("correlations", "pair")[:: 1 if views[0] == "correlations" else -1]
    return replace(show(state, pair=pair), views=views)
