"""Figures as they were rounded, and the odds that a line of them sums up others."""

import warnings
from dataclasses import dataclass

import numpy as np

from facto_widgets.engine.arrays import Floats, Ints, Mask, ratio
from facto_widgets.engine.sums import ROUNDING

MOST_CELLS = 12
FINE = 30
"""A figure tells nothing unless its column spans so many steps of its last digit."""
LARGEST = 1e18
_STEPS = 10.0 ** np.arange(6, -7, -1)


@dataclass(frozen=True)
class Figures:
    cells: Floats
    steps: Floats
    """That of each one's last digit, or NaN if it is too coarse to tell anything."""
    grains: Floats
    """Within this, it could not have been closer to a sum or a mean."""

    @classmethod
    def of(cls, lines: Floats) -> "Figures | None":
        cells = lines[:, :: (lines.shape[1] - 1) // MOST_CELLS + 1]
        cells = np.where(np.abs(cells) < LARGEST, cells, np.nan)
        steps = _last_digits(cells)
        # Among figures of one decimal, 23.0 is as precise as the others.
        usual = np.sort(steps, axis=0)[len(steps) // 2]
        grains = np.fmax(np.minimum(steps, usual), _closest(cells))
        lows, highs = bounds(cells)
        steps[~(FINE * grains <= highs - lows)] = np.nan
        return None if np.isnan(steps).all() else cls(cells, steps, grains)

    def take(self, rows: Ints) -> "Figures":
        return Figures(self.cells[rows], self.steps[rows], self.grains[rows])

    @property
    def are_amounts(self) -> Mask:
        return np.asarray(~(self.cells < 0).any(axis=0))

    def evidence(self, lines: Ints, parts: Floats, sizes: Ints) -> Floats:
        """The logarithm of the odds that these lines sum up so many `parts`, padded with NaN."""
        line, grain, size = self.cells[lines], self.grains[lines], sizes[:, None]
        is_part = np.arange(len(parts))[:, None, None] < size
        held = np.where(is_part, parts, 0)
        gaps, lows, highs = np.abs(held.sum(axis=0) - line), *bounds(parts)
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
    gaps = np.diff(np.sort(cells[np.append(True, ~are_copies(cells))], axis=0), axis=0)
    recur = (np.diff(np.sort(gaps, axis=0), axis=0, prepend=0) <= 1e-9).any(axis=0)
    return np.where(recur, gaps.min(axis=0, where=gaps > 1e-9, initial=np.inf), 0)


def are_copies(cells: Floats) -> Mask:
    """From the second line on, whether it repeats the one before."""
    return np.asarray((cells[1:] == cells[:-1]).all(axis=1))


def bounds(parts: Floats) -> tuple[Floats, Floats]:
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


def is_statistic(line: Floats, parts: Floats) -> bool:
    """Whether most of its figures are the mean or the median of these parts, once rounded."""
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # an empty column
        steps, (lows, highs) = _last_digits(line[None])[0], bounds(parts)
        slack = np.minimum(np.minimum(steps, 1) * 0.51 + (highs - lows) / 50, highs - lows)
        misses = (np.abs(find(parts, axis=0) - line) for find in (np.nanmean, np.nanmedian))
        return any((x <= slack)[highs > lows].mean() >= 0.8 for x in misses)
