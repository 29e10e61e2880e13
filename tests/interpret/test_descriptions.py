import numpy as np
import pandas as pd
import pytest
from scipy import stats

import facto_widgets as fw
from tests.analysis.cases import NUMBERS, WORDS, assert_close, random_table

DATA = random_table(size=40)


def test_a_variable_with_one_category_for_each_row_is_skipped_with_a_note():
    data = DATA[[*NUMBERS, "a"]][:8].assign(name=list("abcdefgh"))
    description = fw.describe_axis(fw.pca(data, supplementary="name"), 1, threshold=1)
    assert description.links.index.tolist() == ["a"]
    assert "name" in description.notes[0]


def test_axis_probabilities_match_scipy():
    famd = fw.famd(DATA[NUMBERS + WORDS])
    factor, found = famd.rows.coordinates[2], fw.describe_axis(famd, 2, threshold=1)
    assert_close(found.variables.loc["y"].iloc[:2], stats.pearsonr(DATA["y"], factor))
    expected = stats.f_oneway(*(x for _, x in factor.groupby(DATA["c"])))
    assert_close(found.links["p_value"]["c"], expected.pvalue)


def test_counts_equal_repeated_rows():
    data = DATA[NUMBERS + WORDS]
    counted = fw.characterize(data, "b", counts=DATA["n1"])
    repeated = fw.characterize(data.loc[data.index.repeat(DATA["n1"])], "b")
    for name in ("numeric", "categories"):
        assert_close(getattr(counted, name).sort_index(), getattr(repeated, name).sort_index())


def test_an_analysis_lends_its_active_rows_and_weights():
    data, weights = DATA[NUMBERS + WORDS], DATA["n1"]
    found = fw.characterize(fw.famd(data, weights=weights, supplementary_rows="r0"), "b")
    expected = fw.characterize(data[1:], "b", weights=weights / 1000)
    pd.testing.assert_frame_equal(found.numeric, expected.numeric)
    assert_close(found.categories.sort_index(), expected.categories.sort_index())


def test_a_numeric_gap_is_left_out_of_its_own_variable_only():
    data = DATA[["x", "y", "a"]].assign(x=DATA["x"][5:])
    found = fw.characterize(data, "a").numeric
    for name, rows in (("x", data[5:]), ("y", data)):
        expected = fw.characterize(rows[[name, "a"]], "a").numeric
        assert_close(found.loc[expected.index], expected)


@pytest.mark.parametrize(("offset", "unit"), [(1e14, 1), (0, 1e-100)])
def test_offsets_and_units_change_no_test_value(offset, unit):
    found, expected = (
        fw.characterize(x, DATA["b"]).numeric["v_test"]
        for x in (DATA[["n1"]] * unit + offset, DATA[["n1"]])
    )
    assert_close(found, expected)


def test_one_class_and_a_constant_say_nothing():
    whole = fw.characterize(DATA.assign(everyone="yes"), "everyone")
    assert_close(np.r_[whole.numeric["v_test"], whole.categories["v_test"]], 0)
    assert_close(fw.characterize(DATA[["a"]].assign(k=0.1), "a").numeric["v_test"], 0)


@pytest.mark.parametrize("keyword", ["weights", "counts", "categorical", "frequencies"])
def test_an_analysis_takes_no_keyword_for_tables(keyword):
    with pytest.raises(fw.DataError, match="already has"):
        fw.characterize(fw.pca(DATA), "a", **{keyword: "n1"})


def test_totals_describe_and_keys_do_not():
    data = DATA[["a", "n1", "n2"]].assign(Total=DATA["n1"] + DATA["n2"], id=range(1, 41))
    assert set(fw.characterize(data, "a").numeric.loc["p"].index) == {"n1", "n2", "Total"}


def test_totals_of_counts_are_not_counted_twice():
    counts = DATA[["n1", "n2", "n3"]]
    whole = counts.assign(Total=counts.sum(axis=1))
    whole.loc["Total"] = whole.sum()
    found, expected = (
        fw.characterize(x, DATA["a"], frequencies=x.columns).frequencies for x in (whole, counts)
    )
    assert_close(found.drop("Total", level="column"), expected)


def test_survey_weights_give_the_test_value_of_a_contrast():
    weights, inside = DATA["n1"] ** 2 / (DATA["n1"] ** 2).sum(), DATA["b"] == "p"
    contrast = weights * (inside / weights[inside].sum() - 1)
    deviation = np.sqrt(np.cov(DATA["x"], aweights=weights))
    expected = contrast @ DATA["x"] / (deviation * np.linalg.norm(contrast))
    found = fw.characterize(DATA[["x", "b"]], "b", weights=1e6 * weights).numeric["v_test"]
    assert_close(found["p", "x"], expected)
