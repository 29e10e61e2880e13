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
                                     {"drop_first": True}, {"sparse": True},
                                     {"drop_first": True, "prefix_sep": ""},
                                     {"dummy_na": True}])  # fmt: skip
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


def test_empty_cells_are_gaps_and_a_dropped_category_is_not():
    holed = ANSWERS.mask(np.random.default_rng(0).random(ANSWERS.shape) < 0.1)
    parts = (pd.get_dummies(holed[[c]], dtype=float).mask(holed[c].isna(), axis=0) for c in holed)
    assert fw.join_indicators(pd.concat(parts, axis=1)).isna().equals(holed.isna())
    short = fw.join_indicators(pd.get_dummies(ANSWERS.head(50), drop_first=True))
    assert short.shape[1] == ANSWERS.shape[1]
    assert short.notna().all().all()


def test_true_and_false_in_a_file(tmp_path):
    pd.get_dummies(ANSWERS).to_csv(tmp_path / "coded.csv", index=False)
    found = fw.mca(fw.read_table(tmp_path / "coded.csv"))
    np.testing.assert_allclose(values(found), values(fw.mca(ANSWERS)))


@pytest.mark.parametrize(
    ("name", "levels", "separator"),
    [("edu", ["level 1", "level 2"], "_"), ("sex", ["F", "M"], ""), ("job_type", ["a", "b"], ""),
     ("ward", ["Cardio", "Chest"], "_"), ("Q1", ["x", "y"], ".")],
)  # fmt: skip
def test_names_are_split_where_they_were_joined(name, levels, separator):
    coded = pd.get_dummies(pd.DataFrame({name: levels * 3}), prefix_sep=separator)
    assert fw.join_indicators(coded)[name].tolist() == levels * 3


def test_two_species_that_avoid_each_other_stay_apart():
    slope = np.linspace(0, 1, 60)
    plots = pd.DataFrame({"oak_holm": slope < 0.35, "oak_white": slope > 0.6, "beech": slope > 0.7})
    assert fw.join_indicators(plots).shape == plots.shape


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
