"""What a click or a lasso on a view does."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from facto_widgets.engine.arrays import Floats, Ints
from facto_widgets.engine.geometry import inside
from facto_widgets.figures.colouring import Colouring
from facto_widgets.figures.ornaments import CENTRES
from facto_widgets.figures.views import pairs
from facto_widgets.figures.views.dendrogram import members
from facto_widgets.session.edits import showing
from facto_widgets.session.state import Settings, State


def lasso(state: State, clouds: Mapping[str, Floats], polygon: Floats, add: bool) -> Settings:
    caught = {name: np.flatnonzero(inside(points, polygon)) for name, points in clouds.items()}
    held = {name: at for name, at in caught.items() if len(at)}
    return _describing(showing.select(state, held, add))


def pick(state: State, name: str, at: Ints, add: bool) -> Settings:
    """`name` is a cloud's, or that of what else a view draws: bars, cells, means or branches."""
    analysis, look, first = state.analysis, state.look, int(at[0])
    if name == "axes":
        return showing.set_axis(state, 0 if add else 1, first + 1)
    if name == "pairs":
        pair = pairs.pair_at(analysis, look, first)
        return state.settings if pair[0] == pair[1] else showing.open_pair(state, pair)
    if name == "cells":
        name, at = "rows", pairs.rows_in_cell(analysis, look, first)
    elif name == "nodes":
        tree = look.tree(analysis)
        name, at = tree.of, members(tree, first)
    elif name.startswith(CENTRES):
        name, at = _class_of(state, name.removeprefix(CENTRES), first)
    settings = showing.select(state, {name: at}, add)
    # A click does not take the user away from a tab that they chose.
    return _describing(settings) if settings.tab == "axes" else settings


def _class_of(state: State, cloud: str, code: int) -> tuple[str, Ints]:
    """Its category, which brings its rows, or else its members."""
    categories = state.analysis.categories
    if (classes := Colouring(state.analysis, state.look).classes(cloud)) is None:
        return cloud, np.empty(0, np.intp)
    if (label := (state.look.color_by, classes.levels[code])) in categories.labels:
        return "categories", np.array([categories.labels.index(label)])
    return cloud, np.flatnonzero(classes.codes == code)


def _describing(settings: Settings) -> Settings:
    is_selected = len(settings.look.selection) or settings.look.focus
    return replace(settings, tab="selection") if is_selected else settings
