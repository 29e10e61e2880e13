"""One line on what a refit changed."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from facto_widgets.engine.arrays import Floats
from facto_widgets.tables.table import as_list
from facto_widgets.text import Message
from facto_widgets.widgets.state import grouping
from facto_widgets.widgets.state.snapshot import State

UNMOVED = 1e-9
SAME_AXIS = 0.71
ADVICE = ("note.rare_categories", "note.dummy_coded", "note.unseen_categories")
"""Notes that report no decision."""


def decisions(notes: Sequence[Message]) -> list[Message]:
    """The notes that the line must show: every one that changed the result or, if none, advice."""
    return [note for note in notes if note.key not in ADVICE] or list(notes[:1])


def of_refit(
    before: State, after: State, links: Floats, heirs: dict[int, int]
) -> tuple[Message, ...]:
    """`links` holds the absolute correlations of the old axes with the new ones."""
    fresh = [note for note in after.notes if note not in before.notes]
    return (*_causes(before, after), *_effects(before, after, links, heirs), *decisions(fresh))


def _causes(before: State, after: State) -> Iterator[Message]:
    old, new = before.specification, after.specification
    if old.method == new.method and old.part != new.part:
        yield Message("news.part")
    elif old.method != new.method:
        yield Message("news.method", method=Message(f"method.{after.analysis.method}_short"))
        if len(after.analysis.groups) == 1:
            yield Message("news.one_group")
    elif len(after.settings.steps) > len(before.settings.steps):
        yield Message(
            f"news.{after.settings.steps[-1].name}",
            name=(*after.settings.steps[-1].arguments, "")[0],
        )
    else:
        by_group = list(
            _moves(
                "groups",
                grouping.leaf_roles(old, before.analysis),
                grouping.leaf_roles(new, after.analysis),
                False,
            )
        )
        yield from by_group or _moves("columns", before.analysis.roles, after.analysis.roles, True)
        rows = [dict.fromkeys(as_list(each.get("supplementary_rows"))) for each in (old, new)]
        for role, (had, has) in {"supplementary": rows, "active": rows[::-1]}.items():
            if moved := [row for row in has if row not in had]:
                yield Message(f"news.rows_{role}", names=moved)
        if old.get("balance") != new.get("balance"):
            yield Message("news.balanced" if new.get("balance") else "news.unbalanced")


def _moves(
    kind: str, old: dict[Any, str], new: dict[Any, str], absent_is_out: bool
) -> Iterator[Message]:
    names = [name for name in old | new if absent_is_out or (name in old and name in new)]
    for role in ("active", "supplementary", "out"):
        if moved := [n for n in names if new.get(n, "out") == role != old.get(n, "out")]:
            yield Message(f"news.{kind}_{role}", names=moved)


def _effects(
    before: State, after: State, links: Floats, heirs: dict[int, int]
) -> Iterator[Message]:
    shown = [s for s in before.look.dimensions if s < after.analysis.n_axes]
    if not shown or not links.any():
        return
    was, now = (state.analysis.eigenvalues["percent"].to_numpy() for state in (before, after))
    for s in shown:
        if (heir := heirs.get(s, s)) != s:
            swapped = heirs.get(heir) == s
            first, second = sorted([s, heir]) if swapped else (s, heir)
            key = "news.swapped" if swapped else "news.renumbered"
            yield Message(key, first=first + 1, second=second + 1, r=float(links[s, heir]))
            return
    s = min(
        shown, key=lambda axis: (round(float(links[axis, axis]), 3), -abs(now[axis] - was[axis]))
    )
    if links[s, s] > 1 - UNMOVED and np.abs(now[shown] - was[shown]).max() < UNMOVED:
        yield Message("news.unmoved")
        return
    way = "stays" if abs(now[s] - was[s]) < 0.05 else "rises" if now[s] > was[s] else "falls"
    key = f"news.{way}" if links[s, s] >= SAME_AXIS else "news.new_axis"
    yield Message(key, axis=s + 1, before=float(was[s]), after=float(now[s]), r=float(links[s, s]))
