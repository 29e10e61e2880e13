"""Whatever is clicked, typed or circled, the page shows the state, as a new explorer would."""

import pytest

from tests.browser.truth import assert_true
from tests.browser.walk import walk

STEPS = 8
TEA = "fw.datasets.tea()"
SUBJECTS = {
    "pca": 'EXAMPLES["decathlon"](), n_clusters=3',
    "ca": 'EXAMPLES["children"]()',
    "mca": f'{TEA}.iloc[:, :8].join({TEA}["sex"]), color_by="sex"',
    "famd": f'{TEA}[["age", "Tea", "How", "where"]][:80], language="fr"',
    "mfa": 'EXAMPLES["wine"]()',
    "hmfa": 'METHODS["hmfa"](random_table())',
    "three_way": 'EXAMPLES["jobs"]()',
    "constrained": 'fw.pca(fw.datasets.temperatures(), supplementary=["latitude", "mean"])'
    '.constrain("latitude")',
    "subcloud": f'fw.mca({TEA}.iloc[:, 12:20]).subcloud({{"sex": "F"}}).within("where")',
    "coinertia": 'METHODS["mfa"](random_table()).group_coinertia("numbers", "words")',
    "pcoa": 'METHODS["pcoa"](random_table())',
    "mfa_of_distances": 'METHODS["mfa_of_distances"](random_table())',
}


@pytest.mark.parametrize(("seed", "method"), list(enumerate(SUBJECTS)))
def test_a_random_walk(screen, seed, method):
    # bqplot lays out only the figures that are in sight.
    screen.page.set_viewport_size({"width": (1366, 1100)[seed % 2], "height": 2600})
    screen.notebook.run("from tests.analysis.cases import METHODS, random_table")
    assert walk(screen, SUBJECTS[method], seed, STEPS) > STEPS / 3


def test_markers_keep_their_own_styles_when_their_order_changes(screen):
    screen.open(f'{TEA}.iloc[:, :8].join({TEA}["sex"]), supplementary=["sex"]')
    for change in ('color_by="sex"', "selection=range(1, 31)", "supplementary_rows=[2, 5]"):
        screen.notebook.run(f"e.update({change})")
        assert_true(screen)
