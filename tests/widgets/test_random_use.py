"""Whatever is clicked, on whatever table: a clean refusal at worst, exact undo, and true code."""

from hypothesis import given, note, settings
from hypothesis import strategies as st

from tests.widgets.monkey import play


@settings(max_examples=14)
@given(st.integers(0, 2**32))
def test_random_use(seed):
    play(seed, steps=20, note=note)
