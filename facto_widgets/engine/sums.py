"""Lines of a table that are the sum of others, give or take rounding and a slip.

A line that does not call itself a total must match too well for chance.
"""

from collections.abc import Iterator

import numpy as np

from facto_widgets.engine.arrays import Floats, Ints, Mask

SCREENED_CELLS = 8
MOST_COMBINED = 24
"""Up to this many lines, every subset of them is tried."""
MOST_REGRESSED = 300
SAFETY = 7.0
"""A chance match is allowed once in e to this power of tables."""
ROUNDING = 0.02

Candidate = tuple[int, Ints, float]
"""A line, its possible parts, and the logarithm of how many such guesses are made."""


def find_sums(lines: Floats, named: Mask, named_only: bool = False) -> dict[int, Ints]:
    """The rows of `lines` that are totals, with their parts. `named` ones are called so."""
    finite, left = np.isfinite(lines), np.arange(len(lines))
    lines = lines if finite.all() else np.where(finite, lines, 0)
    sizes = np.abs(lines[:: len(lines) // 64 + 1]).sum(axis=0)
    # Wide tables hold most of their evidence in their heaviest cells.
    screened = lines[:, np.argsort(-sizes, kind="stable")[:SCREENED_CELLS]]
    found: dict[int, Ints] = {}
    while len(left) > 2:
        for search in (_runs, _subsets, _regressions):
            tried = lines[left] if search is _regressions and named[left].any() else screened[left]
            fresh = {
                int(line): left[parts]
                for line, parts, guesses in search(tried, named[left])
                if (named[left[line]] or not named_only)
                and _is_sum(lines[left[line]], lines[left[parts]], named[left[line]], guesses)
            }
            if fresh:
                break
        if not fresh or len(left) - len(fresh) < 2:
            break
        found |= {int(left[line]): parts for line, parts in fresh.items()}
        left = np.delete(left, list(fresh))
    return dict(sorted(found.items(), key=lambda total: total[0]))


def _signatures(lines: Floats) -> Floats:
    """One number for each line, that adds up as the lines do."""
    factors: Floats = 1 + np.sqrt(np.arange(2, lines.shape[1] + 2) * np.pi) % 1 / 8
    return lines @ factors


def _nearest(values: Floats, wanted: Floats) -> Ints:
    order = np.argsort(values, kind="stable")
    above = np.searchsorted(values[order], wanted).clip(1, len(values) - 1)
    lower = wanted - values[order[above - 1]] <= values[order[above]] - wanted
    return np.asarray(order[above - lower])


def _nearly(totals: Floats, sums: Floats) -> Mask:
    misses = (np.abs(totals - sums) > ROUNDING * np.abs(totals)).sum(axis=-1)
    return np.asarray((misses <= 1) & totals.any(axis=-1))


def _runs(lines: Floats, named: Mask) -> Iterator[Candidate]:
    """The heaviest line against all the others; each line against those just before or after."""
    count, signatures = len(lines), _signatures(lines)
    heaviest, places = int(np.abs(signatures).argmax()), np.arange(count)
    if _nearly(lines[heaviest], lines.sum(axis=0) - lines[heaviest]):
        yield heaviest, np.delete(places, heaviest), 0.0
    for order in (places, places[::-1]):
        before = np.vstack([np.zeros(lines.shape[1]), np.cumsum(lines[order], axis=0)])
        reached = _signatures(before)
        starts = _nearest(reached, reached[:-1] - signatures[order])
        fits = (starts < places - 1) & _nearly(lines[order], before[:-1] - before[starts])
        for line in np.flatnonzero(fits):
            yield order[line], order[starts[line] : line], np.log(4 * count)


def _subsets(lines: Floats, named: Mask) -> Iterator[Candidate]:
    """Parts that lie apart, found by matching the subsets of one half with those of the other."""
    count, signatures = len(lines), _signatures(lines)
    if count > MOST_COMBINED:
        return
    halves = np.array_split(np.arange(count), 2)
    choices = [np.arange(2 ** len(half))[:, None] >> np.arange(len(half)) & 1 for half in halves]
    first, second = (
        choice @ signatures[half] for choice, half in zip(choices, halves, strict=True)
    )
    order = np.argsort(second)
    ranked = second[order]
    for line, signature in enumerate(signatures):
        wanted, margin = signature - first, 1e-12 * abs(signature)
        places = np.searchsorted(ranked, wanted - margin).clip(max=len(ranked) - 1)
        for match in np.flatnonzero(np.abs(ranked[places] - wanted) <= margin)[:4]:
            parts = np.flatnonzero(np.append(choices[0][match], choices[1][order[places[match]]]))
            if len(parts) > 1 and line not in parts:
                yield line, parts, np.log(count) * (len(parts) + 1)


def _regressions(lines: Floats, named: Mask) -> Iterator[Candidate]:
    """Among more lines than can be combined, least squares finds the parts of a named total."""
    others = np.flatnonzero(~named)
    if not named.any() or not 1 < len(others) <= min(lines.shape[1], MOST_REGRESSED):
        return
    cells = lines[:, :: lines.shape[1] // (4 * MOST_REGRESSED) + 1].T
    slopes = np.linalg.lstsq(cells[:, others], cells[:, named], rcond=None)[0]
    for line, slope in zip(np.flatnonzero(named), slopes.T, strict=True):
        if len(parts := others[slope > 0.5]) > 1:
            yield int(line), parts, 0.0


def _is_sum(total: Floats, parts: Floats, named: bool, guesses: float) -> bool:
    sums, unit = parts.sum(axis=0), _unit(np.append(total[:64], parts[:64, :64]))
    gaps = np.abs(total - sums)
    rounding = np.minimum(unit * (len(parts) + 1) / 2, ROUNDING * np.abs(total))
    agrees = gaps <= np.maximum(rounding, 1e-6 * np.abs(total))
    held = int(np.count_nonzero((total != 0) | (sums != 0)))
    if np.count_nonzero(~agrees) > (max(1, held // 10) if held > 2 else 0):
        return False
    # Only a cell with several parts shows anything, and the same figure shows it only once.
    telling = np.flatnonzero(agrees & (np.count_nonzero(parts, axis=0) > 1))
    if named:
        return len(telling) > 0
    telling = telling[np.unique(total[telling], return_index=True)[1]]
    # Two counts with the same mean differ by about the root of their sum, so they rarely agree.
    odds = 2.5 * np.sqrt(2 * np.abs(total[telling]) / unit) / (1 + 2 * gaps[telling] / unit)
    return len(telling) > 1 and np.log(np.maximum(odds, 1)).sum() > guesses + SAFETY


def _unit(values: Floats) -> float:
    """The step in which the figures are written: 1 for counts, 0.1 for one decimal, 10 for tens."""
    largest = np.abs(values).max()
    for decimals in range(4 if 0 < largest < 1e12 else 0):
        scaled = values * 10**decimals
        if np.abs(scaled - np.round(scaled)).max() < 1e-6 and (whole := np.round(scaled)).any():
            return float(np.gcd.reduce(whole.astype(np.int64)) / 10**decimals)
    return float(1e-6 * largest) or 1.0
