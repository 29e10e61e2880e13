"""Which tables can be tested, and how survey weights travel with a crossed table."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import facto_widgets as fw
from tests.analysis.cases import assert_close, random_table

DATA = random_table(size=150).assign(w=np.random.default_rng(3).lognormal(0, 1, 150))
WEIGHTED = fw.cross(DATA, "b", "c", weights="w")
WORDS = fw.datasets.children().iloc[:14, :5]


def chi2(table, **options):
    return list(vars(fw.ca(table, **options).contingency.chi2).values())


def test_weighted_cells_are_sums_of_weights():
    assert_close(WEIGHTED, pd.crosstab(DATA["b"], DATA["c"], DATA["w"], aggfunc="sum"))
    with pytest.raises(fw.DataError, match="not both"):
        fw.cross(DATA, "b", "c", counts="n1", weights="w")


def test_equal_weights_give_pearsons_test():
    expected = stats.chi2_contingency(pd.crosstab(DATA["b"], DATA["c"]))
    found = chi2(fw.cross(DATA.assign(w=1234.5), "b", "c", weights="w"))
    assert_close(found, [expected.statistic, expected.dof, expected.pvalue])


def test_a_two_by_two_table_gives_the_linearised_score_test():
    data = DATA.assign(u=DATA["x"] > DATA["x"].median(), v=DATA["b"] == "p")
    p = data["w"] / data["w"].sum()
    terms = p * (data["u"] - p @ data["u"]) * (data["v"] - p @ data["v"])
    statistic = terms.sum() ** 2 / (terms**2).sum()
    found = chi2(fw.cross(data, "u", "v", weights="w"))
    assert_close(found, [statistic, 1, stats.chi2.sf(statistic, 1)])


@pytest.mark.parametrize(
    "change",
    [
        lambda table: table.T,
        lambda table: table.iloc[::-1, ::-1],
        lambda table: table.rename(index=str.upper),
        lambda table: table.assign(words="text"),
        lambda _: fw.cross(DATA.assign(w=DATA["w"] * 1e6), "b", "c", weights="w"),
    ],
)
def test_the_design_follows_the_cells(change):
    assert_close(chi2(change(WEIGHTED)), chi2(WEIGHTED))


def test_the_design_survives_parquet(tmp_path):
    WEIGHTED.to_parquet(tmp_path / "t.parquet")
    assert_close(chi2(pd.read_parquet(tmp_path / "t.parquet")), chi2(WEIGHTED))


def test_merging_lines_is_merging_categories():
    expected = chi2(fw.cross(fw.merge_categories(DATA, "c", ["p", "r"]), "b", "c", weights="w"))
    assert_close(chi2(fw.merge_columns(WEIGHTED, ["p", "r"])), expected)
    assert_close(chi2(fw.merge_rows(WEIGHTED.T.assign(words="text"), ["p", "r"])), expected)


def test_supplementary_lines_are_left_out_of_the_test():
    expected = chi2(fw.cross(DATA[DATA["c"] != "q"], "b", "c", weights="w"))
    table = WEIGHTED.assign(total=WEIGHTED.sum(axis=1))
    assert_close(chi2(table, supplementary=["q", "total"]), expected)
    stacked = fw.cross(DATA, "b", ["a", "c"], weights="w")
    others = [label for label in stacked if label[0] == "a"]
    assert_close(chi2(stacked, supplementary=others), chi2(WEIGHTED))


PERCENTAGES = WORDS.div(WORDS.sum(axis=1), axis=0) * 100
UNTESTABLE = {
    "shares": (WORDS / WORDS.sum().sum(), "not whole"),
    "percentages": (PERCENTAGES, "not whole"),
    "rounded percentages": (PERCENTAGES.round(), "adds up to 100"),
    "by column": (PERCENTAGES.round().T, "adds up to 100"),
    "indicators": (pd.get_dummies(DATA[["b", "c"]], dtype=int), "presences"),
    "rounded weights": (WEIGHTED.round(), "changed"),
    "one cell": (WEIGHTED.replace(WEIGHTED.iloc[0, 0], 0), "changed"),
    "blocks": (fw.cross(DATA, ["b", "c"], "a"), "blocks"),
    "Burt": (fw.mca(DATA[["a", "b", "c"]]).burt, "blocks"),
    "bare Burt": (fw.mca(DATA[["a", "b", "c"]]).burt.to_numpy(), "blocks"),
    "stacked": (pd.concat({x: pd.crosstab(DATA[x], DATA["c"]) for x in "ab"}), "blocks"),
}


@pytest.mark.parametrize("name", UNTESTABLE)
def test_what_does_not_count_individuals_once_has_maps_and_no_test(name):
    table, cause = UNTESTABLE[name]
    analysis = fw.ca(table)
    assert np.isfinite(analysis.rows.coordinates).all(axis=None)
    assert not analysis.sample.testable
    assert analysis.contingency.departure_chi2 is None
    with pytest.raises(fw.DataError, match=cause):
        _ = analysis.contingency.chi2


def test_a_hundred_records_in_each_class_are_counts():
    data = random_table(size=300).assign(arm=np.repeat(list("uvw"), 100))
    expected = stats.chi2_contingency(pd.crosstab(data["arm"], data["c"]))
    assert_close(chi2(fw.cross(data, "arm", "c"))[0], expected.statistic)


def test_ordinary_counts_are_not_taken_for_percentages_or_blocks():
    random = np.random.default_rng(0)
    tables = (random.poisson(20, random.integers(2, 7, 2)) for _ in range(150))
    assert all(fw.ca(table).sample.testable for table in tables)


def test_two_identifiers_are_not_crossed():
    with pytest.raises(fw.DataError, match="5,000 or less"):
        fw.cross(np.arange(24_000).reshape(-1, 2), 0, 1)
