"""Lines that sum up others column by column, as a region does its districts.

In each column such a line is their sum, or lies among them. It is evidence that it meets their sum,
or their mean, weighted by a column that adds up if there is one.
"""

from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from facto_widgets.engine.arrays import Floats, Ints, ratio, stretches
from facto_widgets.engine.rounded import Figures, are_copies, bounds
from facto_widgets.engine.sums import ROUNDING, SAFETY

LONGEST_RUN = 30
FIRST_LINES = 100
"""A table that has subtotals shows some in so many lines."""

Run = tuple[int, int, float]
"""A line, the number of those before it that it sums up, and the logarithm of the odds."""


def find_subtotals(lines: Floats) -> dict[int, Ints]:
    """The rows of `lines` that sum up others, with their parts. They may have several levels."""
    found = _level(lines)
    for done in ([*found], np.concatenate([*found.values()])) if found else ():
        left = np.delete(np.arange(len(lines)), done)
        found = {int(left[k]): left[x] for k, x in find_subtotals(lines[left]).items()} | found
    return found


def _level(lines: Floats) -> dict[int, Ints]:
    if len(lines) < 4 or not (figures := Figures.of(lines)):
        return {}
    is_worth = len(lines) <= FIRST_LINES or _beside_parts(figures.take(np.arange(FIRST_LINES)))
    found = _beside_parts(figures) if is_worth else {}
    found = {line: parts for line, parts in found.items() if _fits(lines[line], lines[parts])}
    return found or _in_one_block(figures)


def _beside_parts(figures: Figures) -> dict[int, Ints]:
    """All of them just after their parts, or all just before."""
    places = np.arange(len(figures.cells))
    readings = ((x, _chained(_runs(figures.take(x)), len(x))) for x in (places, places[::-1]))
    order, runs = max(readings, key=lambda reading: sum(odds for *_, odds in reading[1]))
    spans: dict[int, Ints] = {line: places[line - size : line] for line, size, _ in runs}
    spans |= _left_between(figures.cells[order], spans) if spans else {}
    return {int(order[line]): order[parts] for line, parts in spans.items()}


def _left_between(cells: Floats, spans: dict[int, Ints]) -> dict[int, Ints]:
    """Beside sure subtotals, a region of one district is a copy of it, and a gap may hide a sum."""
    left = np.delete(np.arange(len(cells)), np.concatenate([[*spans], *spans.values()]))
    copies = np.intersect1d(np.flatnonzero(are_copies(cells)) + 1, left)
    found = {int(line): np.array([line - 1]) for line in copies}
    for stretch in stretches(left):
        if 2 < len(stretch) <= LONGEST_RUN:
            parts, line = cells[stretch[:-1]], cells[stretch[-1]]
            exceeds = (line > np.nansum(np.abs(parts), axis=0)) & (line > bounds(parts)[1] * 1.1)
            if (exceeds & np.isnan(parts).any(axis=0)).any():
                found[int(stretch[-1])] = stretch[:-1]
    return found


def _runs(figures: Figures) -> Iterator[Run]:
    cells, steps, width = figures.cells, figures.steps, figures.cells.shape[1]
    padded = np.vstack([np.full((LONGEST_RUN, width), np.nan), cells[:-1]])
    before = sliding_window_view(padded, len(cells), axis=0)[::-1].transpose(0, 2, 1)
    sizes, totals = np.arange(1, LONGEST_RUN + 1)[:, None, None], before.cumsum(axis=0)
    sums = np.abs(totals - cells) <= steps * (sizes + 1) / 2
    means = np.abs(totals - cells * sizes) <= steps * sizes
    # A sum is worth a look alone, and means only in most columns.
    votes = means.view(np.uint8) @ np.ones(width, np.uint8)
    lasts, lines = np.nonzero((sums @ figures.are_amounts | (2 * votes > width))[1:])
    if len(lines):
        size = lasts + 2
        parts = np.where(sizes <= size[:, None], before[:, lines], np.nan)
        evidence = figures.evidence(lines, parts, size)
        kept = np.isfinite(evidence)
        yield from sorted(zip(lines[kept], size[kept], evidence[kept], strict=True))


def _chained(runs: Iterator[Run], count: int) -> list[Run]:
    """Those in chains that are too good for chance, each run starting after the last one's line."""
    chains: dict[int, tuple[float, list[Run]]] = {}
    for line, size, odds in runs:
        score, chain = max(chains.get(line - size - 1, (0.0, [])), (0.0, []))
        # Few runs are long, so a short one is less of a choice.
        score += odds - np.log(size * np.log(LONGEST_RUN))
        chains[line] = max(chains.get(line, (-np.inf, [])), (score, [*chain, (line, size, odds)]))
    kept, taken = list[Run](), np.zeros(count, bool)
    for score, chain in sorted(chains.values(), reverse=True):
        span = slice(chain[0][0] - chain[0][1], chain[-1][0] + 1)
        # After every two rows, it is rather a blend or the next dilution.
        is_sure = score > SAFETY + np.log(2 * count) and any(size > 2 for _, size, _ in chain)
        if is_sure and not taken[span].any():
            kept, taken[span] = kept + chain, True
    return kept


def _in_one_block(figures: Figures) -> dict[int, Ints]:
    """A few lines at one end that, together, count all the others again."""
    places = np.arange(len(figures.cells))
    for order in (places, places[::-1]):
        cells, most = figures.cells[order], len(places) // 3
        reached = cells.cumsum(axis=0)
        slack = figures.grains[order[:most]] * len(cells) ** 0.5
        halves = (np.abs(2 * reached[:most] - reached[-1]) <= slack) & figures.are_amounts
        for last, amount in np.argwhere(halves)[:1]:
            block, parts = cells[: last + 1], cells[last + 1 :]
            whole = ratio(block[:, amount] @ block, block[:, amount].sum())
            line = np.where(halves[last], reached[last], whole)
            joined = figures.take(order[last:])
            joined.cells[0] = line
            odds = joined.evidence(places[:1], parts[:, None], np.array([len(parts)]))[0]
            if odds > SAFETY + np.log(2 * most) / 2:
                return dict.fromkeys(order[: last + 1].tolist(), order[last + 1 :])
    return {}


def _fits(line: Floats, parts: Floats) -> bool:
    """In every column, and not only those that were searched."""
    with np.errstate(invalid="ignore"):
        slack, (lows, highs) = ROUNDING * np.abs(line), bounds(parts)
        is_outside = (line < lows - slack) | (line > highs + slack)
        return not (is_outside & (np.abs(parts.sum(axis=0) - line) > slack)).any()
