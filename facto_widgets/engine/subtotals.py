"""Lines that sum up others column by column, as a region does its districts.

In each column such a line is their sum, or lies among them. It is evidence that it meets their sum,
or their mean, weighted by a column that adds up if there is one.
"""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from facto_widgets.engine.arrays import Floats, Ints, Mask, ratio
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
    """The rows of `lines` that sum up others, with their parts. They may have several levels."""
    found = _level(lines)
    for done in ([*found], np.concatenate([*found.values()])) if found else ():
        left = np.delete(np.arange(len(lines)), done)
        found = {int(left[k]): left[x] for k, x in find_subtotals(lines[left]).items()} | found
    return found


def is_statistic(line: Floats, parts: Floats) -> bool:
    """Whether most of its figures are the mean or the median of these parts, once rounded."""
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # an empty column
        steps, (lows, highs) = _last_digits(line[None])[0], _bounds(parts)
        slack = np.minimum(np.minimum(steps, 1) * 0.51 + (highs - lows) / 50, highs - lows)
        misses = (np.abs(find(parts, axis=0) - line) for find in (np.nanmean, np.nanmedian))
        return any((x <= slack)[highs > lows].mean() >= 0.8 for x in misses)


def _level(lines: Floats) -> dict[int, Ints]:
    if len(lines) < 4 or not (figures := _Figures.of(lines)):
        return {}
    is_worth = len(lines) <= FIRST_LINES or _beside_parts(figures.take(np.arange(FIRST_LINES)))
    found = _beside_parts(figures) if is_worth else {}
    found = {line: parts for line, parts in found.items() if _fits(lines[line], lines[parts])}
    return found or _in_one_block(figures)


@dataclass(frozen=True)
class _Figures:
    cells: Floats
    steps: Floats
    """That of each one's last digit, or NaN if it is too coarse to tell anything."""
    grains: Floats
    """Within this, it could not have been closer to a sum or a mean."""

    @classmethod
    def of(cls, lines: Floats) -> "_Figures | None":
        cells = lines[:, :: (lines.shape[1] - 1) // MOST_CELLS + 1]
        cells = np.where(np.abs(cells) < LARGEST, cells, np.nan)
        steps = _last_digits(cells)
        # Among figures of one decimal, 23.0 is as precise as the others.
        usual = np.sort(steps, axis=0)[len(steps) // 2]
        grains = np.fmax(np.minimum(steps, usual), _closest(cells))
        steps[~(FINE * grains <= np.fmax.reduce(cells) - np.fmin.reduce(cells))] = np.nan
        return None if np.isnan(steps).all() else cls(cells, steps, grains)

    def take(self, rows: Ints) -> "_Figures":
        return _Figures(self.cells[rows], self.steps[rows], self.grains[rows])

    @property
    def are_amounts(self) -> Mask:
        return np.asarray(~(self.cells < 0).any(axis=0))

    def evidence(self, lines: Ints, parts: Floats, sizes: Ints) -> Floats:
        """The logarithm of the odds that these lines sum up so many `parts`, padded with NaN."""
        line, grain, size = self.cells[lines], self.grains[lines], sizes[:, None]
        is_part = np.arange(len(parts))[:, None, None] < size
        held = np.where(is_part, parts, 0)
        gaps, lows, highs = np.abs(held.sum(axis=0) - line), *_bounds(parts)
        sums = (gaps <= self.steps[lines] * (size + 1) / 2) & self.are_amounts
        amounts = np.take_along_axis(held, sums.argmax(axis=1)[None, :, None], axis=2)
        weights = np.where(sums.any(axis=1)[:, None], amounts, is_part)
        misses = np.abs(ratio((weights * held).sum(axis=0), weights.sum(axis=0)) - line)
        # Of many columns, some come close by chance.
        errors = np.where(sums, grain * (size + 1) / 2, np.maximum(grain, 3 * misses) * size**0.5)
        odds = (highs - lows) * _own_shares(np.nan_to_num(self.cells)) / 2 / errors
        # Zeros and copies make sums and means by themselves.
        meets = (odds > 1) & ~np.isnan(self.steps[lines]) & ~(parts == line).any(axis=0)
        is_outside = (line < lows - grain) | (line > highs + grain)
        fits = ~(is_outside & (gaps > ROUNDING * np.abs(line))).any(axis=1) & meets.any(axis=1)
        return np.where(fits, _pooled(np.where(meets, odds, 1)), -np.inf)


def _last_digits(cells: Floats) -> Floats:
    """The step in which each figure is written: 0.1 for 2.5, and 100 for 2,500."""
    scaled = np.abs(cells) / _STEPS[:, None, None]
    is_whole = np.abs(scaled - np.rint(scaled)) <= 1e-13 * scaled
    return np.asarray(_STEPS[np.count_nonzero(~is_whole[:-1], axis=0)])


def _closest(cells: Floats) -> Floats:
    """Thirds and standardised marks are coarser than their digits, and their differences recur."""
    gaps = np.diff(np.sort(cells[np.append(True, ~_are_copies(cells))], axis=0), axis=0)
    recur = (np.diff(np.sort(gaps, axis=0), axis=0, prepend=0) <= 1e-9).any(axis=0)
    return np.where(recur, gaps.min(axis=0, where=gaps > 1e-9, initial=np.inf), 0)


def _are_copies(cells: Floats) -> Mask:
    """From the second line on, whether it repeats the one before."""
    return np.asarray((cells[1:] == cells[:-1]).all(axis=1))


def _bounds(parts: Floats) -> tuple[Floats, Floats]:
    return np.fmin.reduce(parts), np.fmax.reduce(parts)


def _own_shares(cells: Floats) -> Floats:
    """The part of each column's spread that the earlier ones do not foretell."""
    centred = cells - cells.mean(axis=0)
    own = np.abs(np.diag(np.linalg.qr(centred, "r")))
    return ratio(np.pad(own, (0, cells.shape[1] - len(own))), np.linalg.norm(centred, axis=0))


def _pooled(odds: Floats) -> Floats:
    """For each row, its best columns together, less the number of ways to choose so many."""
    factorials = np.log([1, *range(1, odds.shape[1] + 1)]).cumsum()
    choices = (factorials[-1] - factorials - factorials[::-1])[1:]
    return np.asarray((np.log(np.sort(odds)[:, ::-1]).cumsum(axis=1) - choices).max(axis=1))


def _beside_parts(figures: _Figures) -> dict[int, Ints]:
    """All of them just after their parts, or all just before."""
    places = np.arange(len(figures.cells))
    readings = ((x, _chained(_runs(figures.take(x)), len(x))) for x in (places, places[::-1]))
    order, runs = max(readings, key=lambda reading: sum(odds for *_, odds in reading[1]))
    spans = {line: places[line - size : line] for line, size, _ in runs}
    if spans:  # a region of one district is a copy of it
        copies = np.flatnonzero(_are_copies(figures.cells[order])) + 1
        taken = np.concatenate([[*spans], *spans.values()])
        spans |= {line: places[line - 1 : line] for line in np.setdiff1d(copies, taken)}
    return {int(order[line]): order[parts] for line, parts in spans.items()}


def _runs(figures: _Figures) -> Iterator[Run]:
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


def _in_one_block(figures: _Figures) -> dict[int, Ints]:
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
        slack, (lows, highs) = ROUNDING * np.abs(line), _bounds(parts)
        is_outside = (line < lows - slack) | (line > highs + slack)
        return not (is_outside & (np.abs(parts.sum(axis=0) - line) > slack)).any()
