"""The classes of an exploration, each known by its members: same members, same name and colour."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from facto_widgets.analysis.result import Analysis
from facto_widgets.engine.arrays import Floats, Ints, ratio
from facto_widgets.engine.ward import FEW_POINTS
from facto_widgets.figures.look import CLUSTER, Look
from facto_widgets.figures.palette import CLASSES, free_slots
from facto_widgets.interpret.clustering import AUTO, Clustering, Tree
from facto_widgets.interpret.extent import axes_above_noise
from facto_widgets.interpret.matching import match_table_rows, one_to_one
from facto_widgets.session.saved.frames import fingerprint
from facto_widgets.session.state import Cut, KnownClass, State
from facto_widgets.tables.table import Table, remembered
from facto_widgets.text import LANGUAGES, Message, Speaker

ALIKE = 2 / 3
"""Two classes are much the same if their common members are this share of all theirs."""
KEPT_COLOURS = 60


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
        and cut == replace(before, n_clusters=cut.n_clusters, consolidate=cut.consolidate)
    ):
        return known if cut == before else known.tree.cut(cut.n_clusters, cut.consolidate)
    # On a large table, every axis of noise also slows each click.
    is_slow = cut.n_axes == AUTO and np.count_nonzero(analysis.cloud(cut.of).weights) > FEW_POINTS
    n_axes = (is_slow and axes_above_noise(analysis, share=0)) or cut.n_axes
    tree = Tree.grow(analysis, cut.of, n_axes, cut.exact_limit)
    wanted = (
        min(cut.n_clusters, len(tree.linkage) + 1) if clamp and cut.n_clusters else cut.n_clusters
    )
    return tree.cut(wanted, cut.consolidate)


@dataclass(frozen=True)
class Partition:
    """A clustering, over all the rows or all the columns of its table."""

    labels: "pd.Index[Any]"
    lines: str
    codes: Ints
    """−1 for a line that is not active."""
    count: int

    @classmethod
    def of(cls, clustering: Clustering) -> "Partition":
        tree, analysis = clustering.tree, clustering.tree.analysis
        table, active, side = analysis.table, tree.cloud.is_active, int(tree.of == "columns")
        labels, codes = (table.index, table.header)[side], np.full(table.shape[side], -1)
        places = labels.get_indexer(tree.cloud.index) if side else analysis.sample.positions
        codes[places[active]] = clustering.codes[active]
        return cls(labels, _fingerprint(table, side), codes, clustering.n_clusters)

    def known(self, code: int, **carried: Any) -> KnownClass:
        return KnownClass(self.lines, np.flatnonzero(self.codes == code), **carried)

    def overlaps(self, known: KnownClass) -> Ints:
        held = self.codes[known.members] if known.lines == self.lines else self.codes[:0]
        return np.bincount(held[held >= 0], minlength=self.count)

    def likeness(self, known: KnownClass) -> Floats:
        common, sizes = self.overlaps(known), np.bincount(self.codes[self.codes >= 0])
        return ratio(common, sizes + common.sum() - common)

    def matches(self, known: Sequence[KnownClass]) -> dict[int, KnownClass]:
        """For each class, the known one that is most like it, if any is much the same."""
        scores = np.array([self.likeness(each) for each in known]).reshape(-1, self.count)
        pairs = sorted(np.argwhere(scores >= ALIKE - 1e-9).tolist(), key=lambda p: -scores[*p])
        return {code: known[k] for k, code in one_to_one(pairs).items()}


@remembered
def _fingerprint(table: Table, side: int) -> str:
    return f"{side}:{fingerprint(pd.DataFrame(index=(table.index, table.header)[side]))}"


def with_classes(before: State, state: State) -> State:
    """Cut the tree, and give each class the name and colour that its members had."""
    settings, old = state.settings, before.clustering
    kept_count = bool(old and settings.cut and settings.cut.n_clusters == old.n_clusters)
    new = cluster_as(settings.cut, state.analysis, before, clamp=kept_count)
    if new is old:
        return replace(state, clustering=old)
    was = Partition.of(old) if old else None
    known = _learnt(was, before.look, settings.known_classes) if was else settings.known_classes
    if new is None or settings.cut is None:
        stale = settings.look.color_by == CLUSTER and CLUSTER not in state.analysis.table
        color_by = None if stale else settings.look.color_by
        settings = settings.with_look(class_names={}, class_slots=(), color_by=color_by)
        return replace(state, settings=replace(settings, known_classes=known))
    now = Partition.of(new)
    if old and was and was.lines != now.lines and old.tree.of == new.tree.of:
        if new.tree.of == "rows":
            places = match_table_rows(before.analysis, state.analysis)
        else:
            places = now.labels.to_flat_index().get_indexer(was.labels.to_flat_index())
        known = _moved(known, was, now, places)
    usual = {Speaker(x)("view.class", number=k + 1) for k in range(now.count) for x in LANGUAGES}
    named = now.matches([each for each in known if each.name and each.name not in usual])
    coloured = [each for each in known if each.slot is not None]
    last = coloured[: was.count] if was else []
    parents = _parents(now, last)
    settings = replace(
        settings, cut=replace(settings.cut, n_clusters=now.count), known_classes=known
    )
    settings = settings.with_look(
        class_names={code + 1: named[code].name for code in sorted(named)},
        class_slots=_slots(now, coloured, {code: last[k] for code, k in parents.items()}),
    )
    news = _lost_names(before.look, settings.look)
    if before.recipe.asks_as(state.recipe):
        news = _what_moved(now, last, parents, new.tree.of) + news
    if not old or old.tree.first_axes != new.tree.first_axes:
        axes = new.tree.first_axes
        key = "news.classes_on_axes" if axes else "news.classes"
        news = (Message(key, count=now.count, axes=axes), *news)
    return replace(state, settings=settings, clustering=new, news=news)


def _learnt(shown: Partition, look: Look, known: tuple[KnownClass, ...]) -> tuple[KnownClass, ...]:
    """With the classes on screen. A name keeps the members that it was given to, lest it drift."""
    names = {number - 1: name for number, name in look.class_names.items()}
    named = [each for each in known if each.name]
    found = shown.matches(named)
    kept = [
        each
        for each in named
        if any(each is match and each.name == names.get(code) for code, match in found.items())
        or (each not in found.values() and each.name not in names.values())
    ]
    taken = {each.name for each in kept}
    fresh = [shown.known(code, name=name) for code, name in names.items() if name not in taken]
    colours = [shown.known(code, slot=slot) for code, slot in enumerate(look.class_slots)]
    earlier = [each for each in known if not each.name and shown.likeness(each).max() < 1]
    return (*fresh, *kept, *colours, *earlier[: max(KEPT_COLOURS - len(colours), 0)])


def _moved(
    known: tuple[KnownClass, ...], was: Partition, now: Partition, places: Ints
) -> tuple[KnownClass, ...]:
    """Follow the members into a table that has lost, merged or renamed some lines."""

    def move(each: KnownClass) -> KnownClass:
        found = places[each.members] if each.lines == was.lines else places[:0]
        return (
            replace(each, lines=now.lines, members=found[found >= 0])
            if (found >= 0).any()
            else each
        )

    return tuple(map(move, known))


def _parents(now: Partition, last: list[KnownClass]) -> dict[int, int]:
    """The class of the last cut that each new one carries on, the largest overlaps first."""
    common = np.array([now.overlaps(each) for each in last]).reshape(-1, now.count).T
    return one_to_one(sorted(np.argwhere(common).tolist(), key=lambda pair: -common[*pair]))


def _slots(
    now: Partition, known: list[KnownClass], parents: dict[int, KnownClass]
) -> tuple[int, ...]:
    """Its own colour, or else its parent's. They all differ, as far as the palette goes."""
    wishes = [*now.matches(known).items(), *parents.items()]
    limit = max(now.count, len(CLASSES))
    slots = one_to_one((c, x.slot) for c, x in wishes if x.slot is not None and x.slot < limit)
    free = free_slots(set(slots.values()))
    return tuple(slots[code] if code in slots else next(free) for code in range(now.count))


def _what_moved(
    now: Partition, last: list[KnownClass], parents: dict[int, int], cloud: str
) -> tuple[Message, ...]:
    if len(last) != now.count:
        return ()
    total = int(sum(now.overlaps(each).sum() for each in last))
    moved = total - int(sum(now.overlaps(last[k])[code] for code, k in parents.items()))
    return (Message(f"news.{cloud}_moved", count=moved, total=total),) if moved else ()


def _lost_names(before: Look, after: Look) -> tuple[Message, ...]:
    lost = [name for name in before.class_names.values() if name not in after.class_names.values()]
    return (Message("news.names_lost", names=lost),) if lost else ()
