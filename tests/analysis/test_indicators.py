"""One-hot columns give the analysis of the variables that they spell out."""

import numpy as np
import pandas as pd
import pytest

import facto_widgets as fw

TEA = fw.datasets.tea()
ANSWERS = TEA[["Tea", "How", "sugar", "how", "where", "price"]].rename(columns={"how": "sold_as"})
ANSWERS["price"] = ANSWERS["price"].str.removeprefix("p_")


def values(analysis):
    return analysis.eigenvalues["eigenvalue"].to_numpy()


@pytest.mark.parametrize("options", [{}, {"dtype": int}, {"dtype": float, "prefix_sep": "."},
                                     {"drop_first": True}, {"dummy_na": True}])  # fmt: skip
def test_mca_of_indicators_is_that_of_the_answers(options):
    found = fw.mca(pd.get_dummies(ANSWERS, **options))
    np.testing.assert_allclose(values(found), values(fw.mca(ANSWERS)))


def test_variables_and_categories_get_their_names_back():
    found, wanted = fw.mca(pd.get_dummies(ANSWERS)), fw.mca(ANSWERS)
    pd.testing.assert_frame_equal(found.categories.cos2, wanted.categories.cos2)
    assert "sold_as" in found.notes[0]


def test_gaps_are_rows_with_no_one():
    holed = ANSWERS.mask(np.random.default_rng(0).random(ANSWERS.shape) < 0.1)
    np.testing.assert_allclose(values(fw.mca(pd.get_dummies(holed))), values(fw.mca(holed)))


def test_an_array_with_no_names_and_a_short_table():
    for answers in (ANSWERS, fw.datasets.food()):
        cells = pd.get_dummies(answers, dtype=int).to_numpy()
        np.testing.assert_allclose(values(fw.mca(cells)), values(fw.mca(answers)))


def test_famd_and_new_rows():
    mixed = ANSWERS.assign(age=TEA["age"])
    coded = pd.get_dummies(mixed, dtype=int)
    found = fw.famd(coded)
    np.testing.assert_allclose(values(found), values(fw.famd(mixed)))
    for new in (coded, mixed):
        np.testing.assert_allclose(found.project(new.head(3)).positions, found.rows.positions[:3])


def test_naming_the_columns_keeps_them_apart_and_the_variables_can_be_named():
    coded = pd.get_dummies(ANSWERS)
    assert len(fw.mca(coded, active=coded.columns).links) == coded.shape[1]
    named = fw.mca(coded, active=["Tea", "where"], supplementary="price")
    np.testing.assert_allclose(values(named), values(fw.mca(ANSWERS[["Tea", "where"]])))


@pytest.mark.parametrize("rows", [12, 40, 400])
@pytest.mark.parametrize("share", [0.05, 0.2, 0.5])
def test_boxes_that_are_ticked_freely_stay_apart(rows, share):
    for seed in range(20):
        ticks = np.random.default_rng(seed).random((rows, 8)) < share
        table = pd.DataFrame(ticks.astype(int)).add_prefix("owns_")
        assert fw.join_indicators(table).shape == table.shape


def test_columns_that_overlap_are_refused():
    table = pd.DataFrame({"a": [1, 0, 1], "b": [1, 1, 0]})
    with pytest.raises(fw.DataError, match="at most one 1"):
        fw.join_indicators(table, {"x": ["a", "b"]})


@pytest.mark.parametrize("dtype", [bool, int])
def test_the_explorer_and_its_code(dtype):
    coded = pd.get_dummies(ANSWERS, dtype=dtype)
    for opened in (coded, fw.mca(coded)):
        explorer = fw.explore(opened, snapshot=False)
        explorer.supplementary = ["price"]
        exec(explorer.code(), scope := {"data": coded})
        for analysis in (explorer.analysis, scope["analysis"]):
            np.testing.assert_allclose(values(analysis), values(fw.mca(ANSWERS.iloc[:, :5])))
        explorer.close()
    apart = fw.explore(coded.astype(bool), active=coded.columns, snapshot=False)
    assert len(apart.analysis.links) == coded.shape[1]
    apart.close()
