"""Figures printed in Escofier and Pagès (2008), in B. Charlier's course and on French Wikipedia.

Each is compared to one unit of its last digit, and up to the sign of an axis. Where the book's
figure is a misprint, the one here was recomputed from its tables with plain NumPy.
"""

from decimal import Decimal

import numpy as np
import pytest

import facto_widgets as fw

CITIES = fw.pca(
    fw.datasets.temperatures(), supplementary=["latitude", "longitude", "mean", "amplitude"]
)
WINES = fw.mfa(
    fw.datasets.wine(), fw.datasets.wine_groups(), supplementary_groups=["origin", "overall"]
)
JOBS = fw.three_way(fw.datasets.jobs(), rows="job", columns="diploma", layers="sex", counts="count")
SENSES = ["rest", "sight", "shaken", "taste"]


def check(found, printed, signed=True):
    figures = [Decimal(text) for text in printed.split()]
    found, expected = np.ravel(found).astype(float), np.array(figures, float)
    assert found.shape == expected.shape
    if not signed:
        found = found * np.sign(found @ expected)
    units = [10.0 ** figure.as_tuple().exponent for figure in figures]
    assert (np.abs(found - expected) <= np.multiply(units, 1.000001)).all(), (found, printed)


def findings(analysis, kind, axis):
    return [f for f in fw.interpret(analysis).findings if (f.kind, f.axis) == (kind, axis)]


def test_temperatures():
    check(CITIES.eigenvalues["eigenvalue"][:3], "9.58 2.28 0.07")
    check(CITIES.eigenvalues["percent"][:2], "79.85 18.97")
    rows, cities = CITIES.rows, ["Brest", "Lille", "Nice", "Paris", "Strasbourg"]
    check(rows.coordinates[1][cities], "-2.268 -4.217 6.007 -1.242 -4.106", signed=False)
    check(rows.coordinates[2][cities], "-4.093 -0.595 -0.789 0.156 2.172", signed=False)
    check(rows.contributions.loc[cities, :2].T, "3.6 12.4 25.1 1.1 11.7  49.1 1.0 1.8 0.1 13.8")
    check(rows.cos2.loc[cities, :2].T, ".234 .972 .980 .889 .776  .763 .019 .017 .014 .217")
    check(rows.distance[cities], "4.685 4.278 6.068 1.317 4.662")
    names = ["Jan", "Apr", "Jul", "Oct", "latitude", "longitude", "mean", "amplitude"]
    correlations = CITIES.variables.correlations.loc[names]
    check(correlations[1], ".76 .97 .84 .98 -.84 .17 1.00 .10", signed=False)
    check(correlations[2], "-.64 .20 .53 -.17 -.31 .79 -.02 .99", signed=False)


def test_reading_of_temperatures():
    assert findings(CITIES, "size_effect", 1)
    scales = [findings(CITIES, "scale", axis)[0].elements for axis in (1, 2)]
    assert scales == [("mean",), ("amplitude",)]
    (brest,) = findings(CITIES, "outlier", 2)
    assert brest.elements == ("Brest",)
    assert "would nonetheless survive" in brest.text
    check([brest.sentences[1].places[name] for name in ("inertia", "margin")], "1.12 2.21")


def test_tree_of_temperatures():
    tree = fw.cluster(CITIES, 3, consolidate=True)
    assert CITIES.rows.index[tree.linkage[0, :2].astype(int)].tolist() == ["Clermont", "Vichy"]
    check([*tree.gains[:2], tree.gains.sum()], "7.88 1.56 12.00000000")
    between = [fw.cluster(CITIES, k).inertia.between["total"].sum() for k in (2, 3, 4)]
    check(np.array(between) * 100 / 12, "65.68 78.70 84.44")
    assert not tree.moved.any()


def test_classes_of_temperatures():
    tree = fw.cluster(CITIES, 3)
    south, west, _ = classes = tree.labels[["Nice", "Brest", "Lille"]].tolist()
    members = tree.labels.groupby(tree.labels).groups
    assert list(members[south]) == ["Bordeaux", "Marseille", "Montpellier", "Nice", "Toulouse"]
    assert list(members[west]) == ["Brest", "Nantes", "Rennes"]
    assert (tree.paragons[west], tree.extremes[west]) == ("Rennes", "Brest")
    shares = CITIES.split_inertia(tree.labels).contributions[["total", 1, 2]]
    check(shares.loc["between"].loc[classes], "43.79 54.80 0.15 11.73 3.69 46.19 23.19 24.99 17.02")
    check(shares.loc["within"].loc[classes], "7.29 7.40 4.33  3.98 1.39 14.69  10.03 7.74 17.62")
    on_axes = fw.characterize(CITIES.rows.coordinates, tree.labels).numeric["v_test"].unstack()
    check(on_axes[1][classes], "3.39 -0.80 -2.56", signed=False)
    check(on_axes[2][classes], "0.18 -2.84 2.11", signed=False)
    scores = tree.describe().numeric["v_test"]
    check(scores[south][["Sep", "Apr", "Jul", "latitude"]], "3.40 3.33 2.92 -2.95")
    check(scores[west][["Jul", "longitude", "amplitude"]], "-2.18 -2.88 -2.95")
    check(scores[classes[2]][["Jan", "Dec", "amplitude"]], "-3.36 -3.28 1.89")


def test_hair_and_eyes():
    ca = fw.ca(fw.datasets.hair_eye())
    check([ca.contingency.chi2.statistic, ca.contingency.observed.sum().sum()], "106.6637 313.0")
    check(ca.eigenvalues["eigenvalue"] ** -0.5, "1.818304 5.535800 13.259526")
    check(ca.rows.coordinates[1]["Black"], "0.5170739", signed=False)
    check(ca.rows.contributions[[1, 2]].T, "14.686 10.212 3.017 72.086  60.957 8.894 28.431 1.718")
    check(ca.columns.contributions[1], "38.239 57.453 4.249 0.059")
    check(ca.columns.contributions[2], "20.684 5.322 34.794 39.200")
    check([ca.rows.cos2[1], ca.columns.cos2[1]], ".686 .863 .422 .997  .944 .990 .479 .011")


def test_food():
    mca = fw.mca(fw.datasets.food())
    check(mca.eigenvalues["eigenvalue"], "0.652 0.500 0.333 0.167 0.014")
    links = mca.links.coordinates.loc[["meat", "vegetable", "fruit"], :2]
    check(links.T, "0.978 0.712 0.266  0.750 0.000 0.750")
    side = np.sign(mca.rows.coordinates[1]["i1"])
    order = (side * mca.rows.coordinates[1]).sort_values().index
    assert (set(order[:2]), set(order[-2:])) == ({"i5", "i6"}, {"i1", "i2"})
    signs = np.sign(side * mca.categories.coordinates[1].droplevel(0))
    assert signs[["horse", "bean", "pork", "spinach"]].tolist() == [1, 1, -1, -1]


def test_groups_of_wine():
    groups, six = WINES.groups, [*SENSES, "overall", "origin"]
    check(WINES.eigenvalues.iloc[:3, :2].T, "3.46 1.37 0.62  49.4 19.5 8.8")
    firsts = [groups.separate[name].eigenvalues["eigenvalue"][1] for name in SENSES]
    check(firsts, "2.24 2.83 4.70 5.64")
    check(groups.coordinates.loc[SENSES, :3], ".78 .62 .37  .85 .04 .01  .92 .47 .18  .90 .24 .05")
    check(groups.correlations.loc[SENSES, :3], ".89 .96 .89  .93 .22 .16  .97 .89 .90  .95 .87 .30")
    check(groups.distance[six] ** 2, "1.610 1.003 1.369 1.123 1.007 2.645")
    shares = groups.inertia_shares.loc[six[:5], :2].cumsum(axis=1)
    check(shares, "35.1 62.9  80.8 84.6  43.5 65.5  56.4 71.3  57.2 80.8")
    first_axes = [(name, 1) for name in SENSES]
    check(WINES.partial_axes.contributions[1][first_axes], "22.2 24.6 26.0 25.9")
    check(WINES.partial_axes.cos2[1][first_axes], ".770 .852 .899 .898")
    check(groups.lg.loc[["rest", "MFA"], SENSES], "1.61 .55 1.05 .68  1.13 .88 1.17 1.02")
    check(groups.rv.loc[["rest", "MFA"], SENSES], "1.00 .44 .71 .51  .81 .80 .91 .88")
    check(groups.inertia_ratio[:7], ".87 .58 .38 .14 .17 .14 .14")


def test_wines():
    contributions, scores = WINES.rows.contributions, WINES.categories.v_tests.loc["Soil"]
    check(contributions[1][["2ING", "1VAU"]], "32.8 26.4")
    check(contributions[2][["T1", "T2"]], "29.7 39.4")
    check(np.abs([scores[1]["Reference"], scores[2]["Env4"]]), "2.4 3.9")
    check(WINES.groups.within_inertia[1][["1DAM", "1POY"]], "11.4 8.1")
    check(WINES.groups.partial_within_inertia[1]["1DAM", "rest"], "6.5")


@pytest.mark.parametrize(
    ("axis", "groups"),
    [(1, SENSES), (2, ["rest", "shaken", "taste"]), (3, ["rest", "shaken"])],
)
def test_common_factors_of_wine(axis, groups):
    assert list(findings(WINES, "common_factor", axis)[0].elements) == groups


def test_the_same_wine_served_twice_makes_axis_2():
    assert set(findings(WINES, "outlier", 2)[0].elements) == {"T1", "T2"}


@pytest.mark.parametrize(
    ("part", "printed"),
    [
        ("summed", ".940 .539 .224 .119 .042"),
        ("juxtaposed", "1.326 .558 .321 .170 .140"),
        ("within", ".386 .235 .060"),
    ],
)
def test_inertias_of_jobs(part, printed):
    values = getattr(JOBS, part)().eigenvalues["eigenvalue"]
    check([values.sum(), *values][: len(printed.split())], printed)


def test_summed_and_within_jobs():
    summed, within = JOBS.summed(), JOBS.within()
    rows, columns = summed.rows.contributions, summed.columns.contributions
    check([rows[1]["senior manager"], columns[1]["higher"]], "35.3 49.4")
    check([rows[3]["skilled worker"], columns[3]["CAP/BEP"]], "40.3 50.7")
    assert findings(summed, "guttman", 2)
    holders = [("CAP/BEP", "men"), ("CAP/BEP", "women")]
    check(within.columns.contributions[1][holders], "29 35")
    check(within.columns.cos2[1][holders], ".92 .92")
    check(within.rows.contributions[1]["skilled employee"], "44")


def test_juxtaposed_jobs():
    analysis = JOBS.juxtaposed()
    diplomas, sexes = (analysis.split_inertia(by, of="columns") for by in ("diploma", "sex"))
    for split, line, printed in [
        (diplomas, ("between", "all"), ".709 .944 .513 .660 .811"),
        (diplomas, ("within", "CAP/BEP"), ".122 .037 .288 .184 .091"),
        (diplomas, ("within", "none"), ".057 .013 .105 .050 .070"),
        (sexes, ("between", "all"), ".170 .070 .506 .089 .001"),
        (sexes, ("within", "men"), ".472 .544 .228 .309 .829"),
    ]:
        check(split.contributions.loc[line].iloc[:5] / 100, printed)
    check(diplomas.qualities.loc["between", "all"].iloc[:4], ".560 .175 .119 .121")
    check(diplomas.qualities.loc["within", "CAP/BEP"].iloc[:4], ".127 .571 .193 .079")
    correlations = analysis.partial_axes.correlations.abs()
    for axis, printed in [(1, ".985 .949 .888"), (2, ".784 .756 .677")]:
        check(correlations[axis][[(name, axis) for name in ("total", "men", "women")]], printed)
