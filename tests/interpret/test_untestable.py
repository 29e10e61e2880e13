"""What does not count individuals gets its maps, and no test."""

import numpy as np
import pandas as pd
import pytest

import facto_widgets as fw
from facto_widgets.figures import cards
from facto_widgets.text import Speaker

WORDS = fw.datasets.children().iloc[:14, :5]
TEA = fw.datasets.tea()
KINDS = pd.Series(["short", "long"] * 7, WORDS.index)
TABLES = {
    "shares": WORDS / WORDS.sum().sum(),
    "row percentages": WORDS.div(WORDS.sum(axis=1) / 100, axis=0).round(),
    "column percentages": (100 * WORDS / WORDS.sum()).round(1),
    "presences": 1 * (WORDS.rank(axis=1) > 2),
    "burt": fw.mca(TEA[["Tea", "How", "where"]]).burt,
    "burt without labels": pd.DataFrame(fw.mca(TEA[["Tea", "How", "where"]]).burt.to_numpy()),
    "block": fw.cross(TEA, ["Tea", "How"], ["where", "price"]),
    "indicators": pd.get_dummies(TEA[["Tea", "How", "where"]], dtype=int),
}


@pytest.fixture(params=TABLES)
def analysis(request):
    return fw.ca(TABLES[request.param])


def test_tests_are_refused(analysis):
    assert analysis.contingency.departure_chi2 is None
    for test in (lambda a: a.contingency.chi2, fw.bootstrap, fw.permutation_reference):
        with pytest.raises(fw.DataError, match="nothing can be tested"):
            test(analysis)


def test_the_reading_has_no_test_and_says_why(analysis):
    text = repr(fw.interpret(analysis))
    assert "χ²" not in text
    assert "chance" not in text
    assert "nothing can be tested" in text


def test_classes_are_described_by_their_gaps(analysis):
    description = fw.cluster(analysis, 2).describe()
    own = description.frequencies.loc[1]
    assert own[["v_test", "p_value"]].isna().all(axis=None)
    above = (own["share_in_class"] > own["overall_share"]).tolist()
    assert above == sorted(above, reverse=True)
    card = cards.traits(description, 1, Speaker(), 20).text()
    assert Speaker().label(own.index[0]) in card
    assert Speaker()("term.v_test") not in card


def test_variables_beside_shares_get_no_test():
    data = TABLES["shares"].assign(kind=KINDS, size=np.arange(14.0) ** 2)
    analysis = fw.ca(data, measurements="size")
    described = fw.describe_axis(analysis, 1)
    assert analysis.categories.v_tests.isna().all(axis=None)
    for table in (described.variables, described.links, described.categories):
        assert len(table)
        assert table["p_value"].isna().all()
    with pytest.raises(fw.DataError, match="nothing can be tested"):
        fw.hotelling(analysis, "kind", "short", "long")


@pytest.mark.parametrize("options", [{"ellipses": "confidence"}, {"regions": True}])
def test_a_map_draws_no_region_and_says_why(options):
    from facto_widgets.figures.look import Look
    from facto_widgets.figures.views import VIEWS

    def scene(table, **more):
        analysis = fw.ca(table.assign(kind=KINDS))
        return VIEWS["rows"].draw(analysis, Look(color_by="kind").with_options(**more))

    refused = scene(TABLES["shares"], **options)
    assert len(refused.layers) == len(scene(TABLES["shares"]).layers)
    assert len(refused.layers) < len(scene(WORDS, **options).layers)
    assert any("nothing can be tested" in note for note in refused.notes)


def test_shares_give_the_maps_of_their_counts():
    np.testing.assert_allclose(
        fw.ca(TABLES["shares"]).rows.coordinates, fw.ca(WORDS).rows.coordinates
    )


def test_fractional_counts_are_sent_to_weights():
    analysis = fw.mca(TEA.iloc[:, :6], counts=pd.Series(np.linspace(0.5, 2, 300), TEA.index))
    assert analysis.categories.v_tests.isna().all(axis=None)
    with pytest.raises(fw.DataError, match="weights="):
        fw.bootstrap(analysis)
