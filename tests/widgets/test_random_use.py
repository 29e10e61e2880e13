"""Whatever is clicked, on whatever table: a clean refusal at worst, exact undo, and true code."""

from collections import Counter

import pytest

from tests.widgets.monkey import play


@pytest.mark.parametrize("first", [0, 10])
def test_random_use(first):
    tally = sum((play(seed, steps=24) for seed in range(first, first + 10)), Counter())
    assert tally["accepted"] > 2 * tally["refused"]
    assert tally["refits"] > tally["accepted"] / 10
