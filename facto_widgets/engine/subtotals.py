"""Lines that sum up their neighbours column by column, as a region does its districts.

In each column such a line is their sum, or lies among them. A sum or a mean that it meets to its
last digit is evidence, and runs that follow one another pool theirs.
"""

from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from facto_widgets.engine.arrays import Floats, Ints, ratio
from facto_widgets.engine.sums import ROUNDING, SAFETY

LONGEST_RUN = 30
FIRST_LINES, MOST_CELLS = 100, 12
"""A table that has subtotals shows some in so many lines, and in so many of its columns."""
FINE = 30
"""A figure tells nothing unless its column spans so many steps of its last digit."""
LARGEST = 1e18
_STEPS = 10.0 ** np.arange(6, -7, -1)

Run = tuple[int, int, float]
"""A line, the number of those before it that it sums up, and the logarithm of the odds."""


def find_subtotals(lines: Floats) -> dict[int, Ints]:
    """The rows of `lines` that sum up those just before them, or just after, with these parts."""
    if len(lines) < 4 or (len(lines) > FIRST_LINES and not find_subtotals(lines[:FIRST_LINES])):
        return {}
    cells = lines[:, :: (lines.shape[1] - 1) // MOST_CELLS + 1]
    cells, places = np.where(np.abs(cells) < LARGEST, cells, np.nan), np.arange(len(lines))
    steps = _last_digits(cells)
    # Among figures of one decimal, 23.0 is as precise as the others.
    grains = np.fmax(np.minimum(steps, np.sort(steps, axis=0)[len(steps) // 2]), _closest(cells))
    steps[~(FINE * grains <= np.fmax.reduce(cells) - np.fmin.reduce(cells))] = np.nan
    if np.isnan(steps).all():
        return {}
    readings = (
        (order, _chained(_runs(cells[order], steps[order], grains[order]), len(lines)))
        for order in (places, places[::-1])
    )
    order, runs = max(readings, key=lambda reading: sum(odds for *_, odds in reading[1]))
    found = {int(order[line]): order[line - size : line] for line, size, _ in runs}
    return {line: parts for line, parts in found.items() if _fits(lines[line], lines[parts])}


def _last_digits(cells: Floats) -> Floats:
    """The step in which each figure is written: 0.1 for 2.5, and 100 for 2,500."""
    scaled = np.abs(cells) / _STEPS[:, None, None]
    is_whole = np.abs(scaled - np.rint(scaled)) <= 1e-13 * scaled
    return np.asarray(_STEPS[np.count_nonzero(~is_whole[:-1], axis=0)])


def _closest(cells: Floats) -> Floats:
    """Thirds and standardised marks are coarser than their digits, and their differences recur."""
    gaps = np.diff(np.sort(cells, axis=0), axis=0)
    recur = (np.diff(np.sort(gaps, axis=0), axis=0, prepend=0) <= 1e-9).any(axis=0)
    return np.where(recur, np.where(gaps > 1e-9, gaps, np.inf).min(axis=0), 0)


def _runs(cells: Floats, steps: Floats, grains: Floats) -> Iterator[Run]:
    padded = np.vstack([np.full((LONGEST_RUN, cells.shape[1]), np.nan), cells[:-1]])
    before = sliding_window_view(padded, len(cells), axis=0)[::-1].transpose(0, 2, 1)
    sizes = np.arange(1, LONGEST_RUN + 1)[:, None, None]
    totals = before.cumsum(axis=0)
    sums = np.abs(totals - cells) <= steps * (sizes + 1) / 2
    means = np.abs(totals - cells * sizes) <= steps * sizes
    is_amount = ~(cells < 0).any(axis=0)
    # A sum of amounts is evidence alone, and means only in most columns.
    votes = means.view(np.uint8) @ np.ones(cells.shape[1], np.uint8)
    lasts, lines = np.nonzero((sums @ is_amount | (2 * votes > cells.shape[1]))[1:])
    if not len(lines):
        return
    line, total, size = cells[lines], totals[lasts + 1, lines], lasts[:, None] + 2
    sums, means = sums[lasts + 1, lines], means[lasts + 1, lines]
    misses = np.abs(np.where(sums, (total - line) * 2 / (size + 1), total / size - line))
    grain = np.where(sums | means, np.fmax(grains[lines], misses), grains[lines])
    parts = np.where(sizes <= size, before[:, lines], np.nan)
    lows, highs = np.fmin.reduce(parts), np.fmax.reduce(parts)
    adds_up = np.abs(total - line) <= ROUNDING * np.abs(line)
    is_possible = (adds_up | ~((line < lows - grain) | (line > highs + grain))).all(axis=1)
    spreads = (highs - lows) * _own_shares(np.nan_to_num(cells)) / 2
    odds = spreads / grain / np.where(sums, (size + 1) / 2, np.sqrt(size))
    # Zeros and copies make sums and means by themselves.
    meets = (sums | means) & ~(parts == line).any(axis=0) & (odds > 1)
    evidence = np.log(np.where(meets, odds, 1)).sum(axis=1) - _choices(meets.sum(axis=1), cells)
    kept = is_possible & meets.any(axis=1)
    yield from sorted(zip(lines[kept], size[kept, 0], evidence[kept], strict=True))


def _own_shares(cells: Floats) -> Floats:
    """The part of each column's spread that the earlier ones do not foretell."""
    centred = cells - cells.mean(axis=0)
    own = np.abs(np.diag(np.linalg.qr(centred, "r")))
    return ratio(np.pad(own, (0, cells.shape[1] - len(own))), np.linalg.norm(centred, axis=0))


def _choices(counts: Ints, cells: Floats) -> Floats:
    """The logarithm of the number of ways to choose so many of the columns."""
    factorials = np.log([1, *range(1, cells.shape[1] + 1)]).cumsum()
    return np.asarray(factorials[-1] - factorials[counts] - factorials[::-1][counts])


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
        if score > SAFETY + np.log(2 * count) and not taken[span].any():
            kept, taken[span] = kept + chain, True
    return kept


def _fits(line: Floats, parts: Floats) -> bool:
    """In every column, and not only those that were searched."""
    with np.errstate(invalid="ignore"):
        slack = ROUNDING * np.abs(line)
        outside = (line < np.fmin.reduce(parts) - slack) | (line > np.fmax.reduce(parts) + slack)
        return not (outside & (np.abs(parts.sum(axis=0) - line) > slack)).any()
