"""On noise, at 5%, every test, region and threshold rejects between 3 and 8% of the time."""

import numpy as np
import pandas as pd
import pytest

import facto_widgets as fw
from tests.interpret.noise import DESIGNS, TRIALS, rates


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize("trial", TRIALS, ids=lambda trial: trial.__name__)
def test_rejection_rates(trial, design):
    """One batch is noisy, so a rate out of bounds gets more tables before it fails."""
    for found in rates(trial, design):
        assert found
        if not (wrong := {name: x for name, x in found.items() if not 0.03 <= x <= 0.08}):
            break
    assert not wrong


@pytest.mark.parametrize(("rows", "width"), [(8, 40), (14, 8)])
def test_on_few_rows_a_group_of_noise_is_seldom_said_to_share_an_axis(rows, width):
    random, shared = np.random.default_rng(0), []
    groups = {name: range(k * width, (k + 1) * width) for k, name in enumerate("abn")}
    for _ in range(100):
        signal = np.outer(random.normal(size=rows), np.arange(3 * width) < 2 * width)
        mfa = fw.mfa(pd.DataFrame(signal + 0.5 * random.normal(size=signal.shape)), groups)
        common = [f for f in fw.interpret(mfa).findings if f.kind == "common_factor"]
        shared.append({name for f in common if f.axis == 1 for name in f.elements})
    assert sum("n" in names for names in shared) <= 8
    assert sum(names >= {"a", "b"} for names in shared) >= 90
