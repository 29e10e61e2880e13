"""Gaps invent nothing, and take no row away unsaid."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import facto_widgets as fw
from tests.analysis.cases import COUNTS, NUMBERS, WORDS, assert_close, random_table

DATA = random_table(size=60)
PRESENT = DATA["x"] > DATA["x"].median()
GAPPY = DATA.assign(extra=(DATA["y"] + DATA["n2"]).where(PRESENT))
FITS = {
    "pca": lambda **x: fw.pca(GAPPY, active=NUMBERS, supplementary="extra", **x),
    "unscaled": lambda **x: fw.pca(GAPPY, active=NUMBERS, supplementary="extra", scale=False, **x),
    "mca": lambda **x: fw.mca(GAPPY, active=WORDS, supplementary="extra", **x),
    "mfa": lambda **x: fw.mfa(
        GAPPY, {"a": NUMBERS, "b": WORDS, "c": ["extra", "n3"]}, supplementary_groups="c", **x
    ),
}


@pytest.mark.parametrize("name", FITS)
@pytest.mark.parametrize("weights", [None, DATA["n1"] / 7])
def test_a_supplementary_number_is_read_on_the_rows_present(name, weights):
    analysis = FITS[name](weights=weights)
    pairs = analysis.rows.coordinates[[1, 2]].assign(extra=GAPPY["extra"])[PRESENT]
    covariances = np.cov(pairs.T, aweights=None if weights is None else weights[PRESENT])
    expected = covariances[2, :2] / np.sqrt(covariances[2, 2] * np.diag(covariances)[:2])
    assert_close(analysis.variables.correlations.loc["extra", :2], expected)
    assert_close(analysis.links.coordinates.loc["extra", :2], expected**2)
    terms = fw.explain(analysis, "extra", 2, "variables")
    assert terms.index.equals(pairs.index)
    assert_close(terms.sum(), analysis.variables.coordinates.loc["extra", 2])


def test_its_probability_counts_the_rows_present():
    analysis = FITS["pca"]()
    expected = stats.pearsonr(GAPPY["extra"][PRESENT], analysis.rows.coordinates[2][PRESENT])
    found = fw.describe_axis(analysis, 2, threshold=1).variables.loc["extra"]
    assert_close(found.iloc[:2], expected)


def test_a_column_of_counts_in_proportion_to_its_rows_lies_at_the_centre():
    table = DATA[COUNTS].assign(extra=(3 * DATA[COUNTS].sum(axis=1)).where(PRESENT))
    assert_close(fw.ca(table, supplementary="extra").columns.coordinates.loc["extra"], 0)


def test_dropped_rows_are_counted_once():
    data = DATA[NUMBERS + WORDS].assign(x=DATA["x"][15:], a=DATA["a"].drop(DATA.index[10:30]))
    analysis = fw.famd(data, weights=DATA["n1"], missing="drop")
    counts = [note.places["count"] for note in analysis.notes if note.key == "note.gaps_drop"]
    assert counts == [30] == [len(data) - len(analysis.rows)]


def test_gaps_in_dropped_rows_are_not_counted_as_filled():
    data = DATA[NUMBERS + WORDS].assign(x=DATA["x"][15:], a=DATA["a"].drop(DATA.index[10:30]))
    analysis = fw.famd(data, missing={"numeric": "mean", "categorical": "drop"})
    filled = next(note for note in analysis.notes if note.key == "note.gaps_mean")
    assert filled.places["gaps"][0].places["count"] == 10


@pytest.mark.parametrize("column", ["y", "b"])
def test_a_new_row_that_would_be_dropped_is_refused_by_name(column):
    analysis, new = fw.famd(DATA[NUMBERS + WORDS], missing="drop"), DATA[:5].copy()
    new.loc["r3", column] = None
    with pytest.raises(fw.DataError, match=f"r3.*{column}"):
        analysis.project(new)
    assert analysis.project(new.drop("r3")).index.equals(pd.Index(["r0", "r1", "r2", "r4"]))


@pytest.mark.parametrize("seed", range(5))
def test_no_point_has_cos2_that_add_up_to_more_than_one(seed):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(random.poisson(9, (14, 7)) + 1.0, columns=list("abcdefg"))
    table["f"] = table["a"] + table["b"]
    table[["f", "g"]] = table[["f", "g"]].mask(random.random((14, 2)) < 0.5)
    groups = {"one": list("abc"), "two": list("de"), "extra": list("fg")}
    plain = fw.pca(table, supplementary=["f", "g"])
    for analysis in (
        plain,
        plain.rotate(3),
        fw.ca(table, supplementary=["f", "g"]),
        fw.mfa(table, groups, supplementary_groups=["extra"]),
    ):
        for name, cloud in analysis.clouds.items():
            assert cloud.cos2.sum(axis=1).max() < 1 + 1e-9, (analysis.method, name)
    first = plain.rows.coordinates[1].corr(table["f"]) ** 2
    assert plain.variables.cos2.loc["f", 1] == pytest.approx(first)


def test_a_subcloud_tells_of_its_own_gaps():
    table = fw.datasets.tea().iloc[:, :6].assign(age=fw.datasets.tea()["age"])
    column = table.columns[0]
    table.loc[table.index[[0, 1, 200]], column] = None
    table.loc[table.index[250], "age"] = None
    whole = fw.mca(table, supplementary="age")
    assert f"{column} (3)" in " ".join(whole.notes)
    first = " ".join(whole.subcloud(list(table.index[:100])).notes)
    assert f"{column} (2)" in first
    assert "age" not in first
