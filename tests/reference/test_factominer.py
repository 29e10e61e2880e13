"""Agreement with FactoMineR, signs included. `factominer.R` wrote the numbers."""

import json
from functools import cache
from operator import attrgetter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import facto_widgets as fw

REFERENCE = json.loads(Path(__file__).with_name("factominer.json").read_text("utf-8"))
DESCRIBED = REFERENCE["descriptions"]
AXES = 3

DECATHLON, CHILDREN = fw.datasets.decathlon(), fw.datasets.children()
WINE, GROUPS, MORTALITY = fw.datasets.wine(), fw.datasets.wine_groups(), fw.datasets.mortality()
TEA = fw.datasets.tea().astype({"age_Q": str, "frequency": str})
WORDS = CHILDREN.iloc[:14, :5]


def uneven(index):
    return pd.Series(1 + np.arange(len(index)) % 4, index)


def runs(data, sizes, **options):
    columns = iter(data.columns)
    return {
        f"g{k}": fw.Group([next(columns) for _ in range(size)], **options)
        for k, size in enumerate(sizes)
    }


def pca(**options):
    return fw.pca(DECATHLON, supplementary=["Rank", "Points"], **options)


def mca(**options):
    return fw.mca(TEA, supplementary=TEA.columns[18:], **options)


def famd(**options):
    return fw.famd(WINE.iloc[:, :10], **options)


def hmfa():
    names = list(GROUPS)
    parents = {"before": names[:4], "after": names[4:]}
    return fw.hmfa(WINE, {parent: {x: GROUPS[x] for x in own} for parent, own in parents.items()})


CASES = {
    "pca": lambda: pca(supplementary_rows=DECATHLON.index[38:]),
    "pca_unscaled": lambda: pca(supplementary_rows=DECATHLON.index[38:], scale=False),
    "pca_weighted": lambda: pca(
        weights=uneven(DECATHLON.index), variable_weights=uneven(DECATHLON.columns[:10])
    ),
    "pca_counts": lambda: pca(counts=uneven(DECATHLON.index)),
    "ca": lambda: fw.ca(
        CHILDREN, supplementary=CHILDREN.columns[5:], supplementary_rows=CHILDREN.index[14:]
    ),
    "mca": lambda: mca(supplementary_rows=TEA.index[297:]),
    "mca_weighted": lambda: mca(weights=uneven(TEA.index)),
    "mca_passive": lambda: mca(
        weights=uneven(TEA.index), passive=[("How", "other"), ("price", "p_unknown")]
    ),
    "famd": famd,
    "famd_weighted": lambda: famd(weights=uneven(WINE.index)),
    "mfa_wine": lambda: fw.mfa(WINE, GROUPS, supplementary_groups=["origin", "overall"]),
    "mfa_wine_rows": lambda: fw.mfa(
        WINE,
        {x: fw.Group(GROUPS[x], scale=x in ("rest", "shaken")) for x in list(GROUPS)[1:5]},
        supplementary_rows=WINE.index[19:],
    ),
    "mfa_wine_weighted": lambda: fw.mfa(WINE, GROUPS, weights=uneven(WINE.index)),
    "mfa_tea": lambda: fw.mfa(TEA, runs(TEA, [6, 6, 6])),
    "mfa_mortality": lambda: fw.mfa(MORTALITY, runs(MORTALITY, [9, 9], frequencies=True)),
    "mfa_mixed": lambda: fw.mfa(WINE, runs(WINE, [7, 3, 10])),
    "hmfa": hmfa,
}
OTHER_TABLES = {
    "partial_rows": lambda a: a.partial_points(),
    "partial_categories": lambda a: a.partial_points("categories"),
    "partial_axes": attrgetter("partial_axes.correlations"),
    "leaves": lambda a: a.groups.coordinates.drop(["before", "after"]),
    "parents": lambda a: a.groups.coordinates.loc[["before", "after"]],
    "first_leaf": lambda a: a.partial_points().xs("before/origin", level="group"),
    "first_parent": lambda a: a.partial_points().xs("before", level="group"),
    "eigenvalues": attrgetter("eigenvalues"),
}


@cache
def fitted(case):
    return CASES[case]()


def ours(analysis, key):
    if key in OTHER_TABLES:
        return OTHER_TABLES[key](analysis)
    if "." not in key:
        return getattr(analysis.groups, key)
    name, role, table = key.split(".")
    cloud = analysis.cloud(name)
    return getattr(cloud, table)[cloud.is_active == (role == "active")]


def survey_correction(analysis, key):
    """FactoMineR tests survey weights as if they were counts that add up to the number of rows."""
    cloud, rows = analysis.categories, analysis.rows.is_active
    labels = cloud.labels_at(np.flatnonzero(cloud.is_active == (key.split(".")[1] == "active")))
    if "weights" not in analysis.recipe.options:
        return np.ones(len(labels))
    weights = analysis.rows.weights[rows]
    inside = np.array([analysis.table[name][rows] == level for name, level in labels])
    shares = inside @ weights
    contrasts = weights * (inside / shares[:, None] - 1)
    variances = (contrasts**2).sum(axis=1) / (1 - weights @ weights)
    return np.sqrt((1 - shares) / (shares * (len(weights) - 1)) / variances)


@pytest.mark.parametrize(
    ("case", "key"), [(case, key) for case in CASES for key in REFERENCE["analyses"][case]]
)
def test_tables(case, key):
    expected = np.array(REFERENCE["analyses"][case][key])
    if key.endswith("v_tests"):
        expected = expected * survey_correction(fitted(case), key)[: len(expected), None]
    found = pd.DataFrame(ours(fitted(case), key)).to_numpy()
    assert_allclose(found[: len(expected), : expected.shape[1]], expected, rtol=0, atol=1e-8)


def test_gains_and_classes():
    words = fw.cluster(fw.ca(WORDS), 3)
    assert_allclose(words.gains, DESCRIBED["word_gains"], atol=1e-10)
    assert words.labels.tolist() == DESCRIBED["word_classes"]
    levels = fw.cluster(fw.ca(WORDS), of="columns")
    assert_allclose(levels.gains, DESCRIBED["level_gains"], atol=1e-10)
    drinkers = fw.cluster(fw.mca(TEA.iloc[:, :18]), n_axes=5)
    assert_allclose(drinkers.gains[:20], DESCRIBED["tea_gains"], atol=1e-10)


def assert_lines(found, records, columns):
    expected = pd.DataFrame(records).set_index("name")
    assert_allclose(
        found.loc[expected.index, list(columns)], expected[list(columns.values())], 1e-8
    )


TEST = {"v_test": "v.test", "p_value": "p.value"}


def test_descfreq():
    found = fw.cluster(fw.ca(WORDS), 3).describe().frequencies
    shares = {"share_in_class": "Intern %", "overall_share": "glob %"}
    for name, records in DESCRIBED["descfreq"].items():
        assert_lines(found.loc[int(name)], records, TEST | shares)


@pytest.mark.parametrize(
    ("case", "counts"), [("catdes", None), ("catdes_weighted", uneven(TEA.index))]
)
def test_catdes(case, counts):
    found = fw.characterize(TEA, "age_Q", counts=counts)
    shares = {"share_in_class": "Mod/Cla", "class_share": "Cla/Mod", "overall_share": "Global"}
    for name, records in DESCRIBED[case]["categories"].items():
        table = found.categories.loc[name]
        assert_lines(table.set_axis(table.index.map("=".join)), records, TEST | shares)
    moments = {
        "class_mean": "Mean in category",
        "overall_mean": "Overall mean",
        "class_deviation": "sd in category",
        "overall_deviation": "Overall sd",
    }
    for name, records in DESCRIBED[case]["numeric"].items():
        assert_lines(found.numeric.loc[name], records, TEST | moments)


@pytest.mark.parametrize(("case", "fit"), [("dimdesc_pca", pca), ("dimdesc_mca", mca)])
def test_dimdesc(case, fit):
    found, expected = fw.describe_axis(fit(), 2, threshold=1), DESCRIBED[case]
    p_value = {"p_value": "p.value"}
    assert_lines(found.variables, expected["variables"], {"correlation": "correlation"} | p_value)
    assert_lines(found.links, expected["links"], {"eta2": "R2"} | p_value)
