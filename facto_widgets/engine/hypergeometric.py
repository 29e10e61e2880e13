"""Hypergeometric tails in logarithms, so that a test value stays finite however strong."""

import numpy as np

from facto_widgets.engine.arrays import Floats

TERMS_AT_ONCE = 128


def log_p_values(
    held: Floats, drawn: Floats, marked: Floats, total: float, own_share: float
) -> Floats:
    """Twice the tail beyond `held` marked items in a draw, plus `own_share` of its own probability.

    1 gives the mid-p, and 2 the doubled inclusive tail. A value above 1 is folded back.
    """
    from scipy.special import gammaln

    held, drawn, marked = (np.round(x) for x in np.broadcast_arrays(held, drawn, marked))
    total = round(total)
    held = np.clip(held, drawn + marked - total, np.minimum(drawn, marked))
    cells = np.array([held, drawn - held, marked - held, total - drawn - marked + held])
    margins = np.array([drawn, total - drawn, marked, total - marked])
    log_own = gammaln(margins + 1).sum(axis=0) - gammaln(cells + 1).sum(axis=0) - gammaln(total + 1)
    # A lower tail is the upper tail of the same 2 × 2 table with its columns exchanged.
    cells = np.where(held * total >= drawn * marked, cells, cells[[1, 0, 3, 2]])
    tail = _relative_tail(cells.reshape(4, -1)).reshape(held.shape)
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


def normal_scores(log_p: Floats, signs: Floats) -> Floats:
    from scipy.special import ndtri_exp

    return np.asarray(np.sign(signs) * np.abs(ndtri_exp(log_p - np.log(2))))


def normal_p_values(scores: Floats) -> Floats:
    from scipy.special import ndtr

    return np.asarray(2 * ndtr(-np.abs(scores)))
