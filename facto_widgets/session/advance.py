"""From one state to the next: refit what must be, and keep the picture steady."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from facto_widgets.analysis.recipe import Recipe
from facto_widgets.analysis.result import Analysis
from facto_widgets.analysis.treatments import given_treatments
from facto_widgets.engine.arrays import Floats, Ints
from facto_widgets.figures.look import CLUSTER, MEASURES, Look, first_axes
from facto_widgets.figures.palette import free_slots
from facto_widgets.figures.views import available_views, default_views
from facto_widgets.figures.views.bars import contributing_clouds
from facto_widgets.interpret.matching import SAME_AXIS, axis_correlations, match_axes, match_rows
from facto_widgets.interpret.pairs import paired_variables
from facto_widgets.session import news, remembering
from facto_widgets.session.classes import cluster_as, with_classes
from facto_widgets.session.state import Settings, State, Visit
from facto_widgets.text import DataError, check_choice

FOR_GAPS = {"error.numeric_gaps": "impute", "error.counts_gaps": "drop"}


def begin(settings: Settings, analysis: Analysis | None = None) -> State:
    analysis = analysis or _run(settings.recipe)
    settings = replace(settings, recipe=analysis.recipe, views=default_views(analysis))
    settings = settings.with_look(axes=first_axes(analysis))
    return checked_state(State(_with_group_slots(settings, analysis), analysis))


def restore(settings: Settings, known: State | None = None) -> State:
    """The state that these settings gave, exactly. A `known` one may spare the work."""
    analysis = (
        known.analysis if known and settings.recipe is known.recipe else settings.recipe.run()
    )
    return State(settings, analysis, cluster_as(settings.cut, analysis, known))


def advance(state: State, settings: Settings) -> State:
    """The state itself, if the settings ask for nothing new."""
    old, wanted = state.recipe, settings.recipe
    if not wanted.fits_as(old):
        return _refitted(state, settings)
    if wanted.flipped == old.flipped and settings.shows_as(state.settings):
        return state
    analysis = state.analysis
    if turned := wanted.flipped ^ old.flipped:
        analysis = analysis.flip(*turned)
    settings = replace(settings, recipe=analysis.recipe)
    following = with_classes(state, State(settings, analysis))
    same_classes = following.clustering is state.clustering
    return checked_state(replace(following, news=state.news) if same_classes else following)


def _run(recipe: Recipe) -> Analysis:
    """The explorer never stops at gaps: it imputes numbers, and drops rows of incomplete counts."""
    try:
        analysis: Analysis = recipe.run()
    except DataError as error:
        treatment = FOR_GAPS.get(error.message.key)
        given = given_treatments(recipe.get("missing"))
        if not treatment or not recipe.accepts("missing") or given.get("numeric") == treatment:
            raise
        return _run(recipe.with_options(missing=given | {"numeric": treatment}))
    return analysis


def _refitted(state: State, settings: Settings) -> State:
    analysis = _run(replace(settings.recipe, flipped=frozenset()))
    rows = match_rows(state.analysis, analysis)
    links = axis_correlations(state.analysis, analysis, rows)
    successors = match_axes(links)
    names = _carried(settings.look.axis_names, successors)
    if visit := remembering.earlier_visit(state, analysis.recipe):
        analysis, settings = _as_it_was(
            analysis, settings.with_look(axis_names=names), visit, state
        )
    else:
        analysis = _facing_as(
            state.analysis, analysis, links, (*settings.look.axes, *settings.look.axis_names)
        )
        settings = settings.with_look(axis_names=names)
    look = _adapted(settings.look, analysis, rows)
    offered = available_views(analysis, look)
    slots = zip(settings.views, default_views(state.analysis), default_views(analysis), strict=True)
    views = tuple(view if view != was and view in offered else now for view, was, now in slots)
    cut = settings.cut
    if cut and np.count_nonzero(analysis.cloud(cut.of).weights) < 2:
        cut = replace(cut, of="rows")
    settings = replace(settings, recipe=analysis.recipe, look=look, views=views, cut=cut)
    settings = replace(settings, remembered=remembering.after(state, settings.remembered, analysis))
    following = with_classes(state, State(_with_group_slots(settings, analysis), analysis))
    said = news.of_refit(state, following, np.abs(links), successors)
    return checked_state(replace(following, news=(*said, *following.news)))


def _carried(names: Mapping[int, str], successors: dict[int, int]) -> dict[int, str]:
    return {
        successors[axis - 1] + 1: name for axis, name in names.items() if axis - 1 in successors
    }


def _facing_as(
    before: Analysis, analysis: Analysis, links: Floats, seen: Iterable[int]
) -> Analysis:
    # Turning axes that nobody has looked at would only litter the code with flips.
    last = max(3, *seen, *before.recipe.flipped)
    # Another method faces as courses show it, unless an axis is plainly the same.
    opposed = links < (0 if analysis.method == before.method else -SAME_AXIS)
    pairs = match_axes(links).items()
    turned = [new + 1 for old, new in pairs if opposed[old, new] and min(old, new) < last]
    return analysis.flip(*turned) if turned else analysis


def _as_it_was(
    analysis: Analysis, settings: Settings, visit: Visit, left: State
) -> tuple[Analysis, Settings]:
    """With the orientation, names, number of classes and colours that it had when it was left."""
    unchanged = visit.recipe.fits_as(analysis.recipe)
    before = analysis.flip(*visit.recipe.flipped) if unchanged else visit.recipe.run()
    links = axis_correlations(before, analysis, match_rows(before, analysis))
    own = _carried(visit.axis_names, match_axes(links))
    newer = {axis: x for axis, x in settings.look.axis_names.items() if x not in own.values()}
    settings = settings.with_look(axis_names=newer | own)
    if visit.color_by in analysis.table and visit.color_by not in left.analysis.table:
        settings = settings.with_look(color_by=visit.color_by)
    if (
        settings.cut
        and visit.n_clusters
        and visit.n_clusters <= analysis.cloud(settings.cut.of).is_active.sum()
    ):
        settings = replace(settings, cut=replace(settings.cut, n_clusters=visit.n_clusters))
    return _facing_as(before, analysis, links, (*settings.look.axes, *own)), settings


def _adapted(look: Look, analysis: Analysis, rows: Ints) -> Look:
    whole = max(look.axes) <= analysis.n_axes and len(look.axes) > 1
    selection = rows[look.selection]
    coloured = look.color_by in (*MEASURES, CLUSTER) or look.color_by in analysis.table
    remaining = {
        cloud: set(analysis.cloud(cloud).labels_at(look.chosen(analysis, cloud)))
        for cloud in {cloud for cloud, _ in look.focus}
    }
    is_spanned = all(x in analysis.variables.index and x in analysis.table for x in look.spanned_by)
    return look.with_options(
        axes=look.axes if whole else first_axes(analysis),
        selection=np.sort(selection[selection >= 0]),
        focus=tuple((cloud, label) for cloud, label in look.focus if label in remaining[cloud]),
        color_by=look.color_by if coloured else None,
        shape_by=look.shape_by if look.shape_by in analysis.table else None,
        of=look.display.of
        if look.display.of and look.display.of in contributing_clouds(analysis)
        else None,
        pair=look.pair if look.pair and set(look.pair) <= {*paired_variables(analysis)} else (),
        spanned_by=look.spanned_by if is_spanned else (),
        turn=look.turn if is_spanned and analysis.n_axes > 2 else (),
        regions=False,
        gap_regions=False,
        reference=False,
    )


def _with_group_slots(settings: Settings, analysis: Analysis) -> Settings:
    """A group keeps its colour for as long as it exists, even while it is left out."""
    paths = dict.fromkeys([*analysis.outline.paths, *analysis.group_paths])
    slots = {path: slot for path, slot in settings.look.group_slots.items() if path in paths}
    free = free_slots(set(slots.values()))
    return settings.with_look(
        group_slots={p: slots[p] if p in slots else next(free) for p in paths}
    )


def checked_state(state: State) -> State:
    state.look.check(state.analysis)
    for view in state.settings.views:
        check_choice("view", view, available_views(state.analysis, state.look))
    return state
