"""The classes of an exploration, which keep their names and colours from one cut to the next."""

from dataclasses import replace

import numpy as np

from facto_widgets.analysis.result import Analysis
from facto_widgets.engine.arrays import Ints
from facto_widgets.figures.look import CLUSTER
from facto_widgets.figures.palette import free_slots
from facto_widgets.interpret.clustering import Clustering, Tree
from facto_widgets.session.matching import one_to_one
from facto_widgets.session.state import Cut, State


def cluster_as(
    cut: Cut | None, analysis: Analysis, state: State | None, clamp: bool = False
) -> Clustering | None:
    """With the tree of an earlier `state`, if that still holds."""
    if cut is None:
        return None
    before, known = (state.settings.cut, state.clustering) if state else (None, None)
    if (
        known
        and before
        and analysis is known.tree.analysis
        and (cut.of, cut.n_axes) == (before.of, before.n_axes)
    ):
        return known if cut == before else known.tree.cut(cut.n_clusters, cut.consolidate)
    tree = Tree.grow(analysis, cut.of, cut.n_axes)
    wanted = (
        min(cut.n_clusters, len(tree.linkage) + 1) if clamp and cut.n_clusters else cut.n_clusters
    )
    return tree.cut(wanted, cut.consolidate)


def with_classes(before: State, state: State, rows: Ints | None) -> State:
    """Cut the tree, and pass colours and names on to the classes that persist."""
    settings, old = state.settings, before.clustering
    kept_count = bool(old and settings.cut and settings.cut.n_clusters == old.n_clusters)
    clustering = cluster_as(settings.cut, state.analysis, before, clamp=kept_count)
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
    free, names = free_slots(set(slots.values())), settings.look.class_names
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
    return one_to_one(divmod(pair, old.n_clusters) for pair in largest_first)
