"""Hypergeometric tails in logarithms, so that a test value stays finite however strong."""

import numpy as np

from facto_widgets.engine.arrays import Floats, slabs

TERMS_AT_ONCE = 128


def log_p_values(
    held: Floats, drawn: Floats, marked: Floats, total: Floats | float, own_share: float
) -> Floats:
    """Twice the tail beyond `held` marked items in a draw, plus `own_share` of its own probability.

    1 gives the mid-p, and 2 the doubled inclusive tail. A value above 1 is folded back. The numbers
    need not be whole.
    """
    tables = np.broadcast_arrays(held, drawn, marked, total)
    found = np.empty(tables[0].size)
    for slab in slabs(len(found), TERMS_AT_ONCE // 16):
        found[slab] = _log_p_values(np.array([x.flat[slab] for x in tables], float), own_share)
    return found.reshape(tables[0].shape)


def _log_p_values(tables: Floats, own_share: float) -> Floats:
    from scipy.special import gammaln

    # Counts come back from shares with rounding errors, and an empty margin must be exactly 0.
    whole = np.round(tables)
    held, drawn, marked, total = np.where(abs(tables - whole) < 1e-11 * tables[3], whole, tables)
    held = np.clip(held, drawn + marked - total, np.minimum(drawn, marked))
    cells = np.array([held, drawn - held, marked - held, total - drawn - marked + held])
    margins = np.array([drawn, total - drawn, marked, total - marked])
    log_own = gammaln(margins + 1).sum(axis=0) - gammaln(cells + 1).sum(axis=0) - gammaln(total + 1)
    # A lower tail is the upper tail of the same 2 × 2 table with its columns exchanged.
    cells = np.where(held * total >= drawn * marked, cells, cells[[1, 0, 3, 2]])
    tail = _relative_tail(cells)
    log_p = log_own + np.log(own_share + 2 * tail)
    folded = np.log(np.maximum(2 - np.exp(log_p), np.finfo(float).tiny))
    return np.asarray(np.where(margins.all(axis=0), np.minimum(log_p, folded), 0))


def _relative_tail(cells: Floats) -> Floats:
    """P(X > x) / P(X = x), adding terms until they no longer count."""
    tails, terms = np.zeros(cells.shape[1]), np.ones(cells.shape[1])
    steps = np.arange(TERMS_AT_ONCE, dtype=float)
    while len(going := np.flatnonzero(terms > 1e-17)):
        a, b, c, d = cells[:, going, None]
        ratios = (
            np.maximum(b - steps, 0)
            * np.maximum(c - steps, 0)
            / ((a + steps + 1) * (d + steps + 1))
        )
        following = terms[going, None] * np.cumprod(ratios, axis=1)
        tails[going] += following.sum(axis=1)
        terms[going] = following[:, -1]
        steps += TERMS_AT_ONCE
    return tails
