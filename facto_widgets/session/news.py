"""One line on what a refit changed."""

from collections.abc import Iterator, Sequence

import numpy as np

from facto_widgets.analysis.default_roles import HELD_BACK
from facto_widgets.engine.arrays import Floats
from facto_widgets.interpret.matching import SAME_AXIS
from facto_widgets.session import causes
from facto_widgets.session.state import State
from facto_widgets.text import Message

UNMOVED = 1e-9
ADVICE = ("note.rare_categories", "note.unseen_categories", "note.supplementary_gaps")
"""Notes that report no decision about the axes."""
OVERRULING = ("gaps.empty_columns", "gaps.empty_rows", "gaps.never_together")
LISTED = {f"role.{why}": role for why, role in HELD_BACK.items()} | {
    "role.not_codes": "supplementary"
}
"""The reasons for a column's role, which the line lists in brief when there are several."""


def decisions(notes: Sequence[Message]) -> list[Message]:
    """The notes that the line must show: every one that changed the result or, if none, advice."""
    shown = [note for note in notes if note.key not in ADVICE] or list(notes[:1])
    held = [note for note in shown if note.key in LISTED]
    if len(held) < 2:
        return shown
    by_role: dict[str, list[Message]] = {}
    for note in held:  # the Notes menu keeps the whole sentences
        brief = Message(f"{note.key}_brief", **note.places)
        by_role.setdefault(LISTED[note.key], []).append(brief)
    lists = [Message(f"role.all_{role}", reasons=briefs) for role, briefs in by_role.items()]
    return [*lists, *(note for note in shown if note not in held)]


def of_refit(
    before: State, after: State, links: Floats, successors: dict[int, int]
) -> tuple[Message, ...]:
    """`links` holds the absolute correlations of the old axes with the new ones."""
    fresh = [note for note in after.notes if note not in before.notes]
    if not (changes := list(causes.of_change(before, after))):  # a role may have been overruled
        fresh = fresh or [note for note in after.notes if note.key in OVERRULING]
    # While a slider moves, the figures of its last stop would mean nothing.
    old, new = before.recipe.steps, after.recipe.steps
    is_sliding = old != new and old[:-1] == new[:-1] and len(old) == len(new)
    shown = before.look.display
    had_draws = shown.regions or shown.gap_regions or shown.reference
    return (
        *changes,
        *(() if is_sliding else _effects(before, after, links, successors)),
        *decisions(fresh),
        *([Message("news.draws_dropped")] if had_draws else ()),
    )


def _effects(
    before: State, after: State, links: Floats, successors: dict[int, int]
) -> Iterator[Message]:
    shown = [s for s in before.look.dimensions if s < after.analysis.n_axes]
    # The percentages of two questions are not of one whole.
    derived = before.analysis.origin or after.analysis.origin
    if not shown or not links.any() or (derived and not before.recipe.asks_as(after.recipe)):
        return
    was, now = before.analysis.percentages, after.analysis.percentages
    for s in shown:
        if (successor := successors.get(s, s)) != s:
            swapped = successors.get(successor) == s
            first, second = sorted([s, successor]) if swapped else (s, successor)
            key = "news.swapped" if swapped else "news.renumbered"
            yield Message(key, first=first + 1, second=second + 1, r=float(links[s, successor]))
            return
    s = min(
        shown, key=lambda axis: (round(float(links[axis, axis]), 3), -abs(now[axis] - was[axis]))
    )
    if links[s, s] > 1 - UNMOVED and np.abs(now[shown] - was[shown]).max() < UNMOVED:
        yield Message("news.unmoved")
        return
    way = "rises" if now[s] > was[s] else "falls"
    if f"{now[s]:.1f}" == f"{was[s]:.1f}":
        way = "stays"
    key = f"news.{way}" if links[s, s] >= SAME_AXIS else "news.new_axis"
    yield Message(key, axis=s + 1, before=float(was[s]), after=float(now[s]), r=float(links[s, s]))
