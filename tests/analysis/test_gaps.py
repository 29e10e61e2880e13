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
