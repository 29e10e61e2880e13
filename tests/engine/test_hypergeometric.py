import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special, stats

from facto_widgets.engine import inference
from facto_widgets.engine.hypergeometric import log_p_values


@pytest.mark.parametrize(
    ("total", "drawn", "marked"), [(4, 2, 2), (20, 7, 12), (300, 290, 40), (40_000, 9000, 20_000)]
)
def test_tails_match_scipy(total, drawn, marked):
    law = stats.hypergeom(total, marked, drawn)
    held = np.unique(
        np.clip(law.mean() + law.std() * np.arange(-12, 12, 0.4), *law.support()).round()
    )
    own, below, above = law.pmf(held), law.cdf(held - 1), law.sf(held)
    mid_p = 2 * np.minimum(below, above) + own
    assert_allclose(np.exp(log_p_values(held, drawn, marked, total, 1)), mid_p, rtol=1e-8)
    doubled = 2 * (np.where(held >= law.mean(), above, below) + own)
    found = np.exp(log_p_values(held, drawn, marked, total, 2))
    assert_allclose(found, np.minimum(doubled, 2 - doubled), rtol=1e-8)


def test_a_probability_too_small_for_a_float_keeps_its_score():
    law = stats.hypergeom(10_000, 5000, 5000)
    expected = special.logsumexp(law.logpmf(np.arange(4900, 5001)), b=[1] + [2] * 100)
    log_p = log_p_values(np.array([4900.0]), 5000, 5000, 10_000, 1)
    assert_allclose(log_p, expected)
    table = np.array([[4900.0], [5000], [5000], [10_000]])
    score, _ = inference.share_tests(table, table, inference.MID_P)
    assert_allclose(stats.norm.logcdf(-score) + np.log(2), expected)


def test_an_empty_or_full_margin_says_nothing():
    found = log_p_values(np.array([0.0, 4]), np.array([0, 10]), 4, 10, 1)
    assert found.tolist() == [0, 0]
