"""What every derived analysis promises, on every method."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform

import facto_widgets as fw
from tests.analysis.cases import (
    CLOUDS,
    COUNTS,
    IMPUTED,
    METHODS,
    NUMBERS,
    WORDS,
    assert_close,
    assert_identical,
    assert_same_up_to_sign,
    random_table,
)

DATA = random_table(5, 40)
OTHER = random_table(6, 40).rename(columns=str.upper)
PARENTS = METHODS | IMPUTED
OF_ROWS = [name for name in PARENTS if name != "summed"]


def parent(name):
    method = PARENTS[name]
    weights = {"weights": pd.Series(1 + np.arange(40) % 3, DATA.index)} if method.weighted else {}
    return method(DATA, supplementary_rows=["r39"], n_axes=100, **weights)


def with_other(analysis):
    weights = analysis.rows.weight + ~analysis.rows.active
    second = fw.famd(OTHER[["X", "Y", "C"]], weights=weights, supplementary_rows=["r39"])
    return fw.coinertia(analysis, second)


DERIVATIONS = {
    "subcloud": lambda x: x.subcloud(OTHER["X"] < 0.8),
    "between": lambda x: x.between(OTHER["C"]),
    "within": lambda x: x.within(OTHER["C"]),
    "constrain": lambda x: x.constrain(OTHER[["X", "Y", "B"]]),
    "residuals": lambda x: x.within(OTHER[["X", "B"]]),
    "rotate": lambda x: x.rotate(2),
    "coinertia": with_other,
    "chain": lambda x: x.subcloud(OTHER["X"] < 0.8).within(OTHER["A"]).constrain(OTHER[["Y", "Z"]]),
    "turned_fit": lambda x: x.constrain(OTHER[["X", "Y", "Z"]]).rotate(2),
    "coinertia_within": lambda x: with_other(x).within(OTHER["A"]),
}
DISTANCES = ("pcoa", "mfa_of_distances", "pcoa_of_measures")
CASES = [
    (name, how)
    for name in OF_ROWS
    for how in DERIVATIONS
    if name not in DISTANCES or how not in ("rotate", "turned_fit")
]


def coordinates(analysis):
    """On all the axes, so that distances are those of the full space."""
    return analysis.rows.coordinates


def principal(points, weights):
    centred = points - weights @ points
    _, values, vectors = np.linalg.svd(centred * np.sqrt(weights)[:, None], full_matrices=False)
    count = np.count_nonzero(values > 1e-7)
    return values[:count] ** 2, vectors[:count].T


@pytest.mark.parametrize(("name", "how"), CASES)
def test_the_contract(name, how):
    analysis = DERIVATIONS[how](parent(name)).flip(1)
    rows, weights = analysis.rows, analysis.rows.weights
    building = analysis.fitted_rows if analysis.explanatory else rows
    assert_close(weights @ rows.positions, 0)
    assert_close(rows.contributions.sum(), 100)
    if "coinertia" not in how:
        assert_close(
            building.positions.T * weights @ building.positions, np.diag(analysis.variances)
        )
    if name not in DISTANCES:
        for names in (("columns", "variables", "categories"), ("columns", "links")):
            assert_close(sum(analysis.cloud(x).contributions.sum() for x in names), 100)
    for cloud in map(analysis.cloud, CLOUDS):
        assert np.isfinite(cloud.positions).all()
    assert (rows.cos2.sum(axis=1) < 1 + 1e-8).all()
    assert (analysis.links.positions < 1 + 1e-8).all()
    if len(analysis.groups):
        top = [x for x in analysis.groups.index if "/" not in x]
        points = analysis.partial_points()
        assert_close(sum(points.xs(x, level="group") for x in top) / len(top), rows.coordinates)
    for of in ("rows", "columns", "variables", "categories"):
        for position in [0, -1] if len(cloud := analysis.cloud(of)) else []:
            terms = fw.explain(analysis, cloud.index[position], 1, of=of)
            assert_close(terms.sum(), cloud.positions[position, 0])
    table = PARENTS[name].input(DATA)
    source = analysis.recipe.call().source("data")
    assert_identical(eval(source, {"fw": fw, "pd": pd, "data": table}), analysis)
    assert_identical(pickle.loads(pickle.dumps(analysis)), analysis)
    if isinstance(table, pd.DataFrame):
        new = table.join(OTHER[["X", "Y", "C"]]) if "coinertia" in how else table
        assert_close(analysis.project(new.loc[rows.index]).positions, rows.positions, 1e-5)
    assert fw.cluster(analysis, 3).describe() is not None
    assert analysis.origin.question.text("fr") in fw.interpret(analysis, "fr").findings[0].text


@pytest.mark.parametrize("name", OF_ROWS)
def test_between_and_within_make_the_whole(name):
    whole = parent(name)
    between, within = whole.between(OTHER["C"]), whole.within(OTHER["C"])
    assert_close(between.variances.sum() + within.variances.sum(), whole.variances.sum())
    assert_close(between.share + within.share, 1)
    assert_close(between.variances.sum(), whole.split_inertia(OTHER["C"]).between["total"].sum())
    by = OTHER[["X", "B", "A"]]
    assert_close(whole.constrain(by).share + whole.within(by).share, 1)


@pytest.mark.parametrize("name", OF_ROWS)
def test_a_subcloud_is_the_pca_of_its_points_in_the_whole_cloud(name):
    whole, inside = parent(name), OTHER["X"] < 0.5
    weights = (whole.rows.weight * inside)[inside].to_numpy()
    points, found = coordinates(whole)[inside].to_numpy(), whole.subcloud(inside)
    values, vectors = principal(points, weights / weights.sum())
    assert_close(found.variances, values)
    expected = (points - weights @ points / weights.sum()) @ vectors
    assert_same_up_to_sign(found.rows.positions[:, :2], expected[:, :2])
    assert_close(found.share, weights.sum() * values.sum() / whole.variances.sum())
    everyone = whole.subcloud(DATA.index)
    assert_close(everyone.share, 1)
    for cloud in CLOUDS[:5]:
        assert_close(everyone.cloud(cloud).positions[:, :2], whole.cloud(cloud).positions[:, :2])


@pytest.mark.parametrize("how", ["subcloud", "between", "within", "constrain", "rotate"])
def test_supplementary_points_lie_where_the_rows_on_the_map_put_them(how):
    table = DATA[NUMBERS + COUNTS + WORDS].assign(gappy=DATA["x"].mask(DATA["n1"] < 15))
    analysis = DERIVATIONS[how](fw.pca(table, supplementary=["n5", "gappy"]))
    rows = analysis.rows.coordinates
    for (variable, level), found in analysis.categories.coordinates.iterrows():
        held = analysis.sample.table[variable] == level
        assert_close(found, rows[held.to_numpy()].mean())
    axes = analysis.fitted_rows.coordinates if analysis.explanatory else rows
    numbers = table[["n5", "x"]]
    if how == "within":
        numbers = numbers - numbers.groupby(OTHER["C"]).transform("mean")
    for name, values in numbers.items():
        assert_close(analysis.variables.correlations.loc[name], axes.corrwith(values))
    assert analysis.variables.correlations.loc["gappy"].abs().max() <= 1


def test_explanatory_variables_are_matched_by_label_and_shown():
    pca, by = fw.pca(DATA[NUMBERS]), OTHER[["X", "B"]]
    found = pca.constrain(by[::-1])
    assert_identical(found, pca.constrain(by))
    assert "X" in found.variables.index
    assert ("B", "p") in found.categories.index
    clashing = pca.constrain(OTHER["X"].rename("x"))
    assert_close(clashing.variances, pca.constrain(OTHER["X"]).variances)
    assert clashing.explanatory == ["x (2)"]
    with pytest.raises(fw.DataError, match="no row “r0”"):
        pca.constrain(by[1:])


def test_collinear_variables_count_once():
    pca, by = fw.pca(DATA[NUMBERS]), OTHER[["X", "Y"]]
    found = pca.constrain(by.assign(again=1e6 + 3 * by["X"] - by["Y"], flat=1.0))
    assert_close(found.variances, pca.constrain(by).variances, 1e-7)
    assert found.notes[-1].startswith("“flat” and “again” are constant, or follow")


def test_numbered_classes_are_classes_within():
    pca, sites = fw.pca(DATA[NUMBERS]), pd.Series(1 + np.arange(40) % 13, DATA.index)
    assert_close(pca.within(sites).share + pca.between(sites).share, 1)


def test_a_class_of_one_row_is_its_own_mean():
    pca, classes = fw.pca(DATA[NUMBERS]), OTHER["A"].mask(DATA.index == "r3", "alone")
    assert_close(pca.within(classes).rows.coordinates.loc["r3"], 0)
    between = pca.between(classes)
    assert_close(between.fitted_rows.coordinates.loc["r3"], between.rows.coordinates.loc["r3"])


@pytest.mark.parametrize(
    ("derive", "cause"),
    [
        (lambda x: x.between(pd.Series(DATA.index, DATA.index)), "any table of 40 rows"),
        (lambda x: x.constrain(pd.DataFrame(np.eye(40), DATA.index)), "any table of 40 rows"),
        (lambda x: x.between(pd.Series("one", DATA.index)), "does not vary"),
        (lambda x: x.constrain(OTHER["X"].mask(DATA.index == "r7")), "no value for the row “r7”"),
        (lambda x: x.constrain("absent"), "absent"),
        (lambda x: x.within(NUMBERS), "No inertia is left"),
        (lambda x: x.subcloud(["r1"]), "1"),
        (lambda x: x.rotate(4), "2 to 3"),
        (lambda x: x.fitted_rows, "fitted rows"),
        (lambda x: fw.coinertia(x, fw.pca(OTHER[1:])), "only one has “r0”"),
        (lambda x: fw.coinertia(x, fw.ca(DATA[COUNTS])), "weigh their rows alike"),
        (lambda x: fw.coinertia(x, x).rotate(2), "Rotation needs"),
        (lambda x: fw.permutation_test(x), "a link to test"),
        (lambda x: fw.permutation_test(x.constrain("x")), "sure to find"),
        (lambda x: fw.bootstrap(x.subcloud(DATA["x"] > 0)), "derived"),
        (lambda x: x.within(OTHER["C"]).project(DATA.reset_index()), "“C”"),
    ],
)
def test_refusals_name_their_cause(derive, cause):
    with pytest.raises(fw.DataError, match=cause):
        derive(fw.pca(DATA[NUMBERS]))


def test_coinertia_matches_rows_by_label_and_tells_like_names_apart():
    first, second = fw.pca(DATA[NUMBERS]), OTHER[["X", "Y", "C"]]
    expected = fw.coinertia(first, fw.famd(second))
    found = fw.coinertia(first, fw.famd(second[::-1].rename(columns=str.lower)))
    assert_close(found.partial_points(), expected.partial_points())
    assert found.variables.index.tolist() == [*NUMBERS, "x (2)", "y (2)"]
    assert_close(found.share, found.groups.rv.loc["first", "second"])
    assert_close(found.partial_points().groupby("group").var(ddof=0), 1)


def test_two_groups_give_the_coinertia_of_their_separate_analyses():
    mfa = fw.mfa(DATA, groups={"one": NUMBERS, "two": WORDS, "three": COUNTS})
    expected = fw.coinertia(fw.pca(DATA[NUMBERS]), fw.mca(DATA[WORDS]))
    found = mfa.group_coinertia("one", "two")
    assert_close(found.rows.positions, expected.rows.positions)
    assert_close(found.share, mfa.groups.rv.loc["one", "two"])


def test_two_factors_split_as_in_an_analysis_of_variance():
    pca = fw.pca(DATA[NUMBERS + WORDS])
    split = pca.split_inertia(["b", "c"])
    assert_close(split.additive["total"], pca.constrain(["b", "c"]).variances.sum())
    cells = pca.between(["b", "c"]).variances.sum()
    assert_close(split.additive["total"] + split.interaction["total"], cells)
    design, axis = pd.get_dummies(DATA[["b", "c"]]).to_numpy(float), pca.rows.positions[:, 0]
    assert_close(split.additive[1], np.var(design @ np.linalg.lstsq(design, axis)[0]))


def test_crossed_factors_are_joined_in_a_grid():
    trails = fw.pca(fw.cross_factors(DATA[NUMBERS + WORDS], "a", "b")).categories.trails
    assert sorted(map(len, trails)) == [2, 2, 2, 3, 3]


def test_a_scaled_deviation_is_the_gap_between_two_categories_of_an_mca():
    mca = fw.mca(DATA[WORDS])
    points = mca.categories.coordinates.loc["c"]
    assert_close(mca.scaled_deviations("c").loc["p", "r"], points.loc["p"] - points.loc["r"])


def test_an_answer_alone_is_passive_in_every_question():
    found = fw.mca(DATA[WORDS], passive="r")
    assert_identical(found, fw.mca(DATA[WORDS], passive=[("b", "r"), ("c", "r")]))
    with pytest.raises(fw.DataError, match="No variable has"):
        fw.mca(DATA[WORDS], passive=["nowhere"])


def test_a_variable_of_weight_two_counts_as_two():
    found = fw.mca(DATA[WORDS], variable_weights={"b": 2})
    assert_close(found.variances, fw.mca(DATA[WORDS].assign(again=DATA["b"])).variances)


@pytest.mark.parametrize("metric", ["braycurtis", "seuclidean", "mahalanobis", "cosine"])
def test_a_metric_gives_the_analysis_of_its_distances(metric):
    condensed = pdist(DATA[COUNTS].to_numpy(float), metric)
    expected = fw.pcoa(squareform(condensed))
    found = fw.pcoa(DATA[[*COUNTS, "x", "a"]], metric=metric, supplementary=["x"])
    assert_close(found.variances, expected.variances, 1e-7)
    assert_close(fw.pcoa(condensed).variances, expected.variances)
    assert_close(found.variables.correlations.loc["x"], found.rows.coordinates.corrwith(DATA["x"]))


def test_distances_take_a_table_of_supplementary_variables():
    found = fw.pcoa(METHODS["pcoa"].input(DATA), supplementary=OTHER[["X", "A"]])
    assert_close(found.variables.correlations.loc["X"], found.rows.coordinates.corrwith(OTHER["X"]))


def test_eigenvectors_are_those_of_the_correlations():
    vectors = np.linalg.eigh(DATA[NUMBERS].corr())[1][:, ::-1]
    assert_same_up_to_sign(fw.pca(DATA[NUMBERS]).eigenvectors, vectors)
    for name in ("mca_passive", "hmfa", "ca"):
        found = parent(name).eigenvectors
        assert_close(found.T @ found, np.eye(found.shape[1]))


def test_classes_of_residuals_are_described_by_residuals():
    within = fw.pca(DATA[[*NUMBERS, "c"]]).within("c")
    classes = fw.cluster(within, 3)
    adjusted = DATA["x"] - DATA["x"].groupby(DATA["c"]).transform("mean") + DATA["x"].mean()
    found = classes.describe()
    assert_close(
        found.numeric.xs("x", level=1)["class_mean"], adjusted.groupby(classes.labels).mean()
    )
    assert not len(found.categories)


def test_a_measure_that_explains_counts_is_no_column_of_counts():
    cca = fw.ca(DATA[[*COUNTS, "z"]], supplementary=["z", "n5"]).constrain("z")
    assert (cca.variables.index.tolist(), cca.columns.index.tolist()) == (["z"], COUNTS)


@pytest.mark.parametrize("metric", ["seuclidean", "mahalanobis"])
def test_a_metric_is_learnt_on_the_individuals_that_rows_stand_for(metric):
    table = fw.datasets.temperatures().iloc[:8, [0, 6, 12]]
    counts = pd.Series([1, 5, 2, 9, 1, 1, 3, 4], table.index)
    repeated = table.loc[table.index.repeat(counts)]
    found, expected = fw.pcoa(table, metric=metric, counts=counts), fw.pcoa(repeated, metric=metric)
    np.testing.assert_allclose(found.variances[:3], expected.variances[:3])


def test_separate_analyses_are_a_mapping():
    separate = fw.mfa(random_table(), {"one": ["x", "y"], "two": ["a", "b"]}).groups.separate
    assert separate.get("three") is None
    assert_close(separate.get("one").variances, fw.pca(random_table()[["x", "y"]]).variances)


@pytest.mark.parametrize("method", [fw.mca, fw.famd])
def test_a_subcloud_may_lack_a_category_of_an_imputed_variable(method):
    table = random_table(size=60)[["a", "b", "c"]]
    table.loc[table.index[:4], "c"] = None
    whole = method(table, missing="impute")
    assert whole.subcloud(table["c"] != "p").completed.equals(whole.completed)
    part = whole.subcloud(table["c"] != "s")
    cloud = part.categories
    for label in [("c", "p"), ("a", "q")]:
        assert fw.explain(part, label, 1, "categories").sum() == pytest.approx(
            cloud.coordinates.loc[label, 1]
        )
    assert cloud.shares[cloud.labels.index(("c", "s"))] == 0
    assert np.isfinite(fw.explain(part, ("c", "s"), 1, "categories")).all()
