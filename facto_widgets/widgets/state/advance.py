"""From one state to the next: refit what must be, and keep the picture steady."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from facto_widgets.analysis.result import Analysis
from facto_widgets.analysis.sample import read_missing
from facto_widgets.analysis.specification import Specification
from facto_widgets.engine.arrays import Floats, Ints, correlations
from facto_widgets.figures.look import CLUSTER, MEASURES, Look, first_axes
from facto_widgets.figures.views import available_views, default_views
from facto_widgets.figures.views.bars import contributing_clouds
from facto_widgets.interpret.clustering import Clustering, Tree
from facto_widgets.text import DataError, check_choice
from facto_widgets.widgets.state import grouping, news
from facto_widgets.widgets.state.snapshot import Settings, Source, State

COMPARED_ROWS = 4_000
STEADIED_AXES = 4


def begin(source: Source, settings: Settings, analysis: Analysis | None = None) -> State:
    analysis = analysis or _fit(source, settings, settings.specification)
    settings = replace(
        settings, specification=analysis.specification, views=default_views(analysis)
    )
    settings = settings.with_look(axes=first_axes(analysis))
    return _checked(State(source, _with_group_slots(settings, analysis), analysis))


def restore(state: State, settings: Settings) -> State:
    """The state that these settings gave, exactly."""
    same = settings.steps == state.settings.steps and settings.specification is state.specification
    table = state.source.table(settings.steps)
    analysis = state.analysis if same else settings.specification.call().run(table)
    return State(state.source, settings, analysis, _cluster(state, settings, analysis))


def advance(state: State, settings: Settings) -> State:
    """The state itself, if the settings ask for nothing new."""
    old, wanted = state.specification, settings.specification
    if settings.steps != state.settings.steps or not wanted.fits_as(old):
        return _refitted(state, settings)
    if wanted.flipped == old.flipped and settings.shows_as(state.settings):
        return state
    analysis = state.analysis
    if turned := wanted.flipped ^ old.flipped:
        analysis = analysis.flip(*turned)
    settings = replace(settings, specification=analysis.specification)
    following = _with_classes(state, State(state.source, settings, analysis), None)
    return _checked(replace(following, news=state.news))


def _fit(source: Source, settings: Settings, specification: Specification) -> Analysis:
    """The explorer never stops at gaps: it drops the incomplete rows, and the notes say so."""
    table = source.table(settings.steps)
    try:
        analysis: Analysis = specification.call().run(table)
    except DataError as error:
        gaps = error.message.key in ("error.numeric_gaps", "error.counts_gaps")
        if not gaps or not specification.accepts("missing"):
            raise
        missing = read_missing(specification.get("missing")) | {"numeric": "drop"}
        analysis = specification.with_options(missing=missing).call().run(table)
    return analysis


def _refitted(state: State, settings: Settings) -> State:
    analysis = _fit(state.source, settings, replace(settings.specification, flipped=frozenset()))
    rows = match_rows(state.analysis, analysis)
    links = _axis_correlations(state.analysis, analysis, rows)
    heirs = _heirs(links)
    # Turning axes that nobody has looked at would only litter the code with flips.
    seen = max(*settings.look.axes, *settings.look.axis_names, *state.specification.flipped, 3)
    # Another method faces as courses show it, unless an axis is plainly the same.
    opposed = links < (0 if analysis.method == state.analysis.method else -news.SAME_AXIS)
    if turned := [
        new + 1 for old, new in heirs.items() if opposed[old, new] and min(old, new) < seen
    ]:
        analysis = analysis.flip(*turned)
    look = _adapted(settings.look, analysis, rows, heirs)
    offered = available_views(analysis)
    slots = zip(settings.views, default_views(state.analysis), default_views(analysis), strict=True)
    views = tuple(view if view != was and view in offered else now for view, was, now in slots)
    cut = settings.cut
    if cut and np.count_nonzero(analysis.cloud(cut.of).weights) < 2:
        cut = replace(cut, of="rows")
    settings = replace(
        settings, specification=analysis.specification, look=look, views=views, cut=cut
    )
    following = State(state.source, _with_group_slots(settings, analysis), analysis)
    following = _with_classes(state, following, rows)
    return _checked(replace(following, news=news.of_refit(state, following, np.abs(links), heirs)))


def match_rows(before: Analysis, after: Analysis) -> Ints:
    """Where each row of the first analysis lies in the second, or −1."""
    old, new = before.fit.sample, after.fit.sample
    if before.table is after.table or before.table.frame.index.equals(after.table.frame.index):
        if len(old.positions) == len(new.positions) == len(after.table):
            return old.positions
        places = np.full(len(after.table), -1)
        places[new.positions] = np.arange(len(new.positions))
        return places[old.positions]
    if new.index.is_unique:
        return new.index.to_flat_index().get_indexer(old.index.to_flat_index())
    return np.full(len(old.positions), -1)


def _axis_correlations(before: Analysis, after: Analysis, rows: Ints) -> Floats:
    """Between the old axes and the new ones, on the rows that both have."""
    some = np.arange(0, len(rows), len(rows) // COMPARED_ROWS + 1)
    some = some[rows[some] >= 0]
    weights = after.fit.sample.weights[rows[some]]
    if np.count_nonzero(weights) < 2:
        return np.zeros((before.n_axes, after.n_axes))
    old, new = before.fit.factors_of(some), after.fit.factors_of(rows[some])
    return correlations(old, new, weights / weights.sum())


def _heirs(links: Floats) -> dict[int, int]:
    """The new axis that carries on each old one. A close match beats keeping the same rank.

    Later axes that match nothing are left alone.
    """
    # Once rows have left, the old axes are correlated, so several may resemble one new axis.
    strong = np.argwhere(np.abs(links) > news.SAME_AXIS).tolist()
    strong.sort(key=lambda pair: -abs(links[pair[0], pair[1]]))
    same_rank = [(axis, axis) for axis in range(min(*links.shape, STEADIED_AXES))]
    return _one_to_one([*strong, *same_rank])


def _one_to_one(pairs: Iterable[Sequence[int]]) -> dict[int, int]:
    """Each pair in turn, unless one of its two sides is already matched."""
    matched: dict[int, int] = {}
    for left, right in pairs:
        if left not in matched and right not in matched.values():
            matched[left] = right
    return matched


def _adapted(look: Look, analysis: Analysis, rows: Ints, heirs: dict[int, int]) -> Look:
    whole = max(look.axes) <= analysis.n_axes and len(look.axes) > 1
    selection = rows[look.selection]
    coloured = look.color_by in (*MEASURES, CLUSTER) or look.color_by in analysis.table
    names = {heirs.get(axis - 1, -1) + 1: name for axis, name in look.axis_names.items()}
    remaining = {
        cloud: set(analysis.cloud(cloud).labels_at(look.chosen(analysis, cloud)))
        for cloud in {cloud for cloud, _ in look.focus}
    }
    return replace(
        look,
        axes=look.axes if whole else first_axes(analysis),
        axis_names={axis: name for axis, name in names.items() if axis},
        selection=np.sort(selection[selection >= 0]),
        focus=tuple((cloud, label) for cloud, label in look.focus if label in remaining[cloud]),
        color_by=look.color_by if coloured else None,
        of=look.of if look.of and look.of in contributing_clouds(analysis) else None,
        regions=False,
        reference=False,
    )


def _free_slots(taken: set[int]) -> "filter[int]":
    return filter(lambda slot: slot not in taken, count())


def _with_group_slots(settings: Settings, analysis: Analysis) -> Settings:
    """A group keeps its colour for as long as it exists, even while it is left out."""
    paths = grouping.all_paths(settings.specification, analysis)
    slots = {path: slot for path, slot in settings.look.group_slots.items() if path in paths}
    free = _free_slots(set(slots.values()))
    return settings.with_look(
        group_slots={p: slots[p] if p in slots else next(free) for p in paths}
    )


def _cluster(
    state: State, settings: Settings, analysis: Analysis, clamp: bool = False
) -> Clustering | None:
    cut, before, known = settings.cut, state.settings.cut, state.clustering
    if cut is None:
        return None
    if (
        known
        and before
        and analysis is state.analysis
        and (cut.of, cut.n_axes) == (before.of, before.n_axes)
    ):
        return known if cut == before else known.tree.cut(cut.n_clusters, cut.consolidate)
    tree = Tree.grow(analysis, cut.of, cut.n_axes)
    wanted = (
        min(cut.n_clusters, len(tree.linkage) + 1) if clamp and cut.n_clusters else cut.n_clusters
    )
    return tree.cut(wanted, cut.consolidate)


def _with_classes(before: State, state: State, rows: Ints | None) -> State:
    """Cut the tree, and pass colours and names on to the classes that persist."""
    settings, old = state.settings, before.clustering
    kept_count = bool(old and settings.cut and settings.cut.n_clusters == old.n_clusters)
    clustering = _cluster(before, settings, state.analysis, clamp=kept_count)
    if clustering is None or settings.cut is None:
        stale = settings.look.color_by == CLUSTER and CLUSTER not in state.analysis.table and old
        color_by = None if stale else settings.look.color_by
        return replace(
            state, settings=settings.with_look(class_names={}, class_slots=(), color_by=color_by)
        )
    if clustering is old:
        return replace(state, clustering=old)
    parents = _parents(old, clustering, rows) if old and old.tree.of == clustering.tree.of else {}
    slots = {code: before.look.class_slots[parent] for code, parent in parents.items()}
    free, names = _free_slots(set(slots.values())), settings.look.class_names
    settings = replace(
        settings, cut=replace(settings.cut, n_clusters=clustering.n_clusters)
    ).with_look(
        class_slots=tuple(
            slots[c] if c in slots else next(free) for c in range(clustering.n_clusters)
        ),
        class_names={
            code + 1: names[parent + 1] for code, parent in parents.items() if parent + 1 in names
        },
    )
    return replace(state, settings=settings, clustering=clustering)


def _parents(old: Clustering, new: Clustering, rows: Ints | None) -> dict[int, int]:
    """The old class that each new one carries on, the largest overlaps first."""
    if rows is None:
        rows = np.arange(len(old.codes))
    elif old.tree.of != "rows":
        rows = new.tree.cloud.index.get_indexer(old.tree.cloud.index)
    pairs, sizes = np.unique(
        new.codes[rows[rows >= 0]] * old.n_clusters + old.codes[rows >= 0], return_counts=True
    )
    largest_first = pairs[np.argsort(-sizes, kind="stable")].tolist()
    return _one_to_one(divmod(pair, old.n_clusters) for pair in largest_first)


def _checked(state: State) -> State:
    state.look.check(state.analysis)
    for view in state.settings.views:
        check_choice("view", view, available_views(state.analysis))
    return state
