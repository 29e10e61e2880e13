"""Analyses of an analysis, beside what ade4 and R's varimax give (see ade4.R)."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import facto_widgets as fw
from tests.analysis.cases import assert_close

EXPECTED = json.loads(Path(__file__).with_name("ade4.json").read_text())
WINE, TEA, WORDS = fw.datasets.wine(), fw.datasets.tea(), fw.datasets.children().iloc[:14]
# R sorts the categories, and so places the columns.
TEA = TEA.astype({name: str for name in TEA.columns if name != "age"})
OF_WINE = WINE["Soil"], WINE.iloc[:, [0, 17, 18, 19]], WINE.iloc[:, 17:29]
UNEVEN = pd.Series(1 + np.arange(21) % 4, WINE.index)
MARKS = {"age": TEA["age"], "mark": np.arange(1, 301) * 7 % 11}
PARENTS = {
    "pca": (fw.pca(WINE.iloc[:, 2:17]), *OF_WINE),
    "weighted": (fw.pca(WINE.iloc[:, 2:17], weights=UNEVEN, scale=False), *OF_WINE),
    "ca": (
        fw.ca(WORDS.iloc[:, :5]),
        pd.Series(np.arange(14) % 3, WORDS.index),
        *[WORDS.iloc[:, 5:]] * 2,
    ),
    "mca": (
        fw.mca(TEA.iloc[:, :18]),
        TEA["SPC"],
        TEA[["age", "sex", "SPC"]],
        pd.DataFrame(MARKS).assign(often=TEA["frequency"].astype("category").cat.codes),
    ),
}


def assert_same_axes(found, expected):
    found, expected = np.asarray(found)[: len(expected), : len(expected[0])], np.array(expected)
    assert_close(found * np.sign((found * expected).sum(axis=0)), expected, 1e-6)


def active_columns(analysis):
    clouds = analysis.columns, analysis.variables, analysis.categories
    return np.vstack([cloud.positions[cloud.is_active] for cloud in clouds])


@pytest.mark.parametrize("how", ["between", "within", "constrain", "residuals"])
@pytest.mark.parametrize("name", PARENTS)
def test_classes_and_constraints(name, how):
    (parent, classes, by, _), expected = PARENTS[name], EXPECTED[name][how]
    derive = getattr(parent, "within" if how == "residuals" else how)
    found = derive(classes if how in ("between", "within") else by)
    assert_close(found.variances, expected["eigenvalues"], 1e-8)
    assert_close(found.share, expected["share"])
    assert_same_axes(found.rows.positions, expected["rows"])
    assert_same_axes(active_columns(found), expected["columns"])
    if "fitted" in expected:
        assert_same_axes(found.fitted_rows.positions, expected["fitted"])


@pytest.mark.parametrize("name", PARENTS)
def test_coinertia(name):
    (parent, *_, second), expected = PARENTS[name], EXPECTED[name]["coinertia"]
    found = fw.coinertia(parent, fw.pca(second, weights=parent.rows.weight))
    assert_close(found.variances, expected["eigenvalues"])
    assert_close(found.share, expected["share"])
    for side in ("first", "second"):
        assert_same_axes(found.partial_points().xs(side, level="group"), expected[side])


@pytest.mark.parametrize("case", EXPECTED["varimax"])
def test_varimax(case):
    parent, expected = PARENTS[case[:-1]][0], np.array(EXPECTED["varimax"][case])
    found = active_columns(parent.rotate(int(case[-1])))
    order = np.abs(found.T @ np.linalg.pinv(expected).T).argmax(axis=1)
    assert_same_axes(found, expected[:, order])
