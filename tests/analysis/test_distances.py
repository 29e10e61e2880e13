"""Tables of distances as programs and people write them."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

import facto_widgets as fw

POINTS = 1e4 * np.random.default_rng(3).normal(size=(9, 3))
NAMES = list("abcdefghi")
EXACT = pd.DataFrame(cdist(POINTS, POINTS), NAMES, NAMES)
NOISE = np.random.default_rng(4).uniform(-1, 1, (9, 9))
BELOW = np.tri(9, k=-1, dtype=bool)
WRITTEN = {
    "rounded diagonal": EXACT + np.diag(10 * np.diag(NOISE)),
    "single precision": (EXACT * (1 + 2e-7 * NOISE)).astype("float32"),
    "lower half": EXACT.where(~BELOW.T),
    "upper half, no diagonal": EXACT.where(BELOW.T),
    "half of zeros": EXACT.where(BELOW, 0),
    "half in a file": fw.read_table(EXACT.where(BELOW).to_csv().encode()),
    "half, less its empty lines": EXACT.where(BELOW).iloc[1:, :-1],
    "rows with no labels": EXACT.reset_index(drop=True),
    "half, columns in another order": EXACT.where(BELOW)[NAMES[::-1]],
}


def spectrum(analysis):
    return analysis.eigenvalues["eigenvalue"].to_numpy()[:3]


@pytest.mark.parametrize("name", WRITTEN)
def test_they_give_the_axes_of_the_points(name):
    table, expected = WRITTEN[name].copy(), spectrum(fw.pca(POINTS, scale=False))
    explorer = fw.explore(table, snapshot=False)
    for analysis in (fw.pcoa(table), explorer.analysis):
        assert analysis.method == "pcoa"
        assert spectrum(analysis) == pytest.approx(expected, rel=1e-5)
        assert [note.key for note in analysis.notes] == ["recode.mirrored"] * ("half" in name)
    explorer.close()
    both = fw.mfa_of_distances({"written": table, "exact": EXACT})
    assert spectrum(both) == pytest.approx(2 * expected / expected[0], rel=1e-5)
    pd.testing.assert_frame_equal(table, WRITTEN[name])


def test_half_a_table_of_similarities():
    found = fw.pcoa((1e6 - EXACT).where(~BELOW), similarities=True)
    assert spectrum(found) == pytest.approx(spectrum(fw.pcoa(EXACT)))


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (EXACT * (1 + 1e-3 * NOISE), "not symmetric"),
        (EXACT + 500 * np.eye(9), "from itself"),
        (EXACT.where(BELOW & (NOISE < 0.5)), "is missing"),
        (-EXACT, "negative"),
    ],
)
def test_more_than_rounding_is_refused(table, message):
    with pytest.raises(fw.DataError, match=message):
        fw.pcoa(table)
