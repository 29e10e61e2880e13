"""Tables as people bring them. Each gives the right result, or a refusal that names the culprit."""

import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pytest

import facto_widgets as fw
from facto_widgets.tables import limits
from tests.analysis.cases import (
    COUNTS,
    METHODS,
    NUMBERS,
    TABULAR,
    WEIGHTED,
    WORDS,
    assert_close,
    assert_identical,
    assert_same_map,
    distances,
    every_table,
    layers,
    random_table,
)

DATA = random_table(size=30)
WITH_NUMBERS = [name for name in TABULAR if "x" in METHODS[name].columns]
WITH_WORDS = [name for name in TABULAR if "a" in METHODS[name].columns]


def for_methods(names):
    return pytest.mark.parametrize("method", [METHODS[x] for x in names], ids=list(names))


def changed(row, column, value, dtype=None):
    data = DATA.astype({column: dtype or (object if isinstance(value, str) else float)})
    data.loc[row, column] = value
    return data


def notes(analysis):
    return {note.key.removeprefix("note."): note for note in analysis.notes}


def assert_refused(call, *culprits):
    with pytest.raises(fw.DataError) as refusal:
        call()
    for culprit in culprits:
        assert culprit in str(refusal.value)
        assert culprit in refusal.value.message.text("fr")


@for_methods(WITH_WORDS)
def test_shared_and_unused_levels(method):
    declared = DATA.astype({"a": pd.CategoricalDtype(["z", "p", "q"])})
    assert_identical(method(declared), method(DATA))
    assert {("a", "p"), ("b", "p")} < set(method(DATA).categories.index)


@for_methods(WITH_WORDS)
@pytest.mark.parametrize("dtype", [object, "category", "string", "string[pyarrow]"])
def test_every_text_type_gives_the_same_analysis(method, dtype):
    data = changed("r0", "b", None, "str")
    assert_identical(method(data.astype(dict.fromkeys(WORDS, dtype))), method(data))


@for_methods([*WITH_NUMBERS, "ca"])
@pytest.mark.parametrize("dtype", ["Int64", "int64[pyarrow]", "Float32", object])
def test_every_number_type_gives_the_same_analysis(method, dtype):
    data = changed("r0", method.columns[0], np.nan).round()
    other = data.astype(dict.fromkeys(NUMBERS + COUNTS, dtype))
    assert_identical(method(other, missing="drop"), method(data, missing="drop"))


@pytest.mark.parametrize(
    ("method", "columns", "constant"),
    [
        (fw.pca, NUMBERS, 0.1),
        (fw.pca, NUMBERS, np.resize([0.3, 0.1 + 0.2], 30)),
        (fw.mca, WORDS, "same"),
        (fw.famd, NUMBERS + WORDS, 0.1),
        (fw.famd, NUMBERS + WORDS, "same"),
        (lambda data: fw.mfa(data, {"one": ["x", "k"], "two": WORDS}), ["x", *WORDS], 0.1),
    ],
)
def test_a_constant_column_is_named_and_set_aside(method, columns, constant):
    analysis = method(DATA[columns].assign(k=constant))
    assert notes(analysis)["constant"].places["columns"] == ["k"]
    assert_same_map(analysis, method(DATA[columns].assign(k=np.nan)))


@for_methods(["ca", "mfa_counts"])
def test_empty_lines_of_counts_are_named_and_set_aside(method):
    data = DATA.assign(n2=0)
    data.loc["r4", COUNTS] = 0
    analysis = method(data)
    assert "r4" in notes(analysis)["empty_rows"]
    assert "n2" in notes(analysis)["zero_columns"]
    assert_same_map(analysis, method(data.drop("r4").assign(n2=np.nan)))
    assert_refused(lambda: method(changed("r3", "n2", -1)), "r3", "n2")


@for_methods(["ca", "mfa_counts"])
def test_a_column_that_only_supplementary_rows_hold_is_no_part_of_their_profile(method):
    data = DATA.assign(n2=np.where(DATA.index == "r0", 500, 0))
    analysis, expected = (method(x, supplementary_rows="r0") for x in (data, data.assign(n2=0)))
    assert_identical(analysis, expected)
    assert_close(analysis.project(data).coordinates, expected.rows.coordinates)


def test_codes_and_booleans_show_their_role_and_can_be_overridden():
    data = DATA[NUMBERS].assign(area=np.resize([35, 75, 13], 30), owner=DATA["a"] == "p")
    assert (fw.pca(data).roles["area"], fw.pca(data).roles["owner"]) == ("active", "supplementary")
    assert fw.pca(data, categorical="area").categories.coordinates.loc["area"].index.tolist() == [
        13,
        35,
        75,
    ]
    assert "area" in notes(fw.mca(data))["codes_as_categories"]
    assert "area" in fw.famd(data).variables.index


@for_methods(WITH_NUMBERS)
def test_spoilt_numbers_are_refused(method):
    assert_refused(lambda: method(changed("r7", "y", "n.d.")), "r7", "y", "n.d.")
    assert_refused(lambda: method(changed("r7", "y", -np.inf)), "r7", "y")
    commas = DATA.assign(y=DATA["y"].map("{:.1f}".format).str.replace(".", ","))
    assert_refused(lambda: method(commas), "y", "as_numbers")
    assert_refused(lambda: method(DATA.assign(y=DATA["y"] * 1e200)), "y")
    assert_refused(lambda: method(DATA.assign(y=DATA["y"] * 1e-200)), "y")


@for_methods(WITH_NUMBERS)
def test_numeric_gaps(method):
    data = changed(["r1", "r2"], "x", np.nan)
    assert_refused(lambda: method(data), "x (2)", "r1", '"drop"', '"mean"')
    assert_identical(method(data, missing="drop"), method(DATA.drop(["r1", "r2"])))
    if method.weighted:
        options = {"weights": DATA["n1"], "supplementary_rows": "r0"}
        mean = np.average(DATA["x"][3:], weights=DATA["n1"][3:])
        filled = method(data.fillna({"x": mean}), **options)
        assert_identical(method(data, missing="mean", **options), filled)


@pytest.mark.parametrize("method", [fw.mca, fw.famd])
def test_categorical_gaps(method):
    data = changed(["r1", "r2", "r3"], "b", None, "str")[WORDS]
    assert_identical(method(data, missing="drop"), method(data.dropna()))
    assert_same_map(method(data), method(data.fillna("zz")))
    passive = method(data.fillna("zz"), passive=[("b", "zz")])
    assert_same_map(method(data, missing="passive"), passive)
    spread = method(data, missing="spread")
    assert_same_map(spread, method(fw.spread_categories(data, "b", fw.MISSING)))
    assert_close(spread.project(data[1:3]).coordinates, spread.rows.coordinates[1:3])


@for_methods(TABULAR)
def test_a_gap_in_a_supplementary_column_moves_and_blanks_nothing(method):
    gap = DATA.index == "r1"
    data = DATA[method.columns].assign(job=DATA["b"].mask(gap), age=DATA["n1"].mask(gap))
    analysis = method.function(data, supplementary=["job", "age"], missing="drop")
    assert_same_map(analysis, method(DATA))
    for name in ("variables", "categories", "columns"):
        assert np.isfinite(analysis.cloud(name).cos2.to_numpy()).all()


def test_a_rare_category_is_flagged_and_making_it_passive_keeps_its_row():
    data = random_table(size=60)[WORDS]
    data.iloc[0] = "?"
    rare = notes(fw.mca(data))["rare_categories"].places["categories"]
    assert rare == [(name, "?") for name in WORDS]
    specific = fw.mca(data, passive=rare)
    assert specific.rows.active.all()
    assert (
        specific.rows.contributions[1].iloc[0] < 5 < 90 < fw.mca(data).rows.contributions[1].iloc[0]
    )


@for_methods(TABULAR)
def test_repeated_row_labels_stay_distinct_rows(method):
    data = DATA.rename({"r0": "Paris", "r5": "Paris"})
    analysis = method(data, supplementary_rows=[fw.Row("Paris", 2)])
    assert_close(analysis.rows.coordinates, method(DATA, supplementary_rows="r5").rows.coordinates)
    assert method(data, supplementary_rows="Paris").rows.active.sum() == 28
    assert fw.explain(analysis, fw.Row("Paris", 2)).sum() == pytest.approx(
        analysis.rows.coordinates[1].iloc[5]
    )


@pytest.mark.parametrize(
    "labels",
    [
        pd.Index([2019, 2020, "area"]),
        pd.MultiIndex.from_tuples(
            [("chem", "pH"), ("chem", "N"), ("site", "soil")], names=["g", "v"]
        ),
    ],
)
def test_labels_keep_their_type_and_structure(labels):
    rows = pd.MultiIndex.from_product([list("ab"), range(15)], names=["site", "plot"])
    data = pd.DataFrame(DATA[COUNTS[:3]].to_numpy(), rows, labels)
    pca, ca = fw.pca(data), fw.ca(data)
    for index in (
        pca.variables.cos2.index,
        pca.links.index,
        ca.columns.index,
        pca.reconstruct(1).columns,
    ):
        pd.testing.assert_index_equal(index, labels)
    pd.testing.assert_index_equal(pca.rows.coordinates.index, rows)
    for analysis in (
        fw.pca(
            data, supplementary=labels[0], weights=data.iloc[:, 0], supplementary_rows=[rows[3]]
        ),
        fw.ca(data, model=ca.reconstruct(0)),
    ):
        source = analysis.recipe.call().source("data")
        assert_identical(eval(source, {"fw": fw, "pd": pd, "data": data}), analysis)
    if labels.nlevels == 2:
        assert fw.mfa(data).groups.index.tolist() == ["chem", "site"]


def test_categories_under_labels_with_two_levels():
    data = pd.concat({"chem": DATA[NUMBERS], "site": DATA[WORDS]}, axis=1)
    mfa = fw.mfa(fw.mark_rows(data, "first", DATA.index[:9]), supplementary="first")
    assert_same_map(mfa, fw.mfa(data))
    terms = fw.explain(mfa, (("first", ""), "yes"), of="categories")
    assert_close(terms.sum(), mfa.rows.coordinates[1][:9].mean())


@for_methods(["mfa", "mfa_counts"])
def test_a_separate_analysis_projects_rows_from_the_columns_that_it_needs(method):
    for separate in method(DATA).groups.separate.values():
        columns = COUNTS if separate.method == "ca" else separate.links.index
        assert_close(separate.project(DATA[columns]).coordinates, separate.rows.coordinates)


@for_methods(WITH_WORDS)
def test_new_rows_that_do_not_fit_are_refused(method):
    analysis = method(DATA)
    assert_refused(lambda: analysis.project(changed("r2", "b", "unheard")), "b", "unheard")
    assert_refused(lambda: analysis.project(DATA.drop(columns="b")), "b")


@for_methods(TABULAR)
def test_new_rows_that_are_all_incomplete_are_refused(method):
    name = method.columns[0]
    assert_refused(lambda: method(DATA, missing="drop").project(DATA.assign(**{name: None})), name)


@for_methods(METHODS)
def test_global_random_state_is_neither_read_nor_changed(method):
    before = np.random.get_state(legacy=False)["state"]  # noqa: NPY002
    first, second = (fw.cluster(method(DATA), 3, exact_limit=10).labels for _ in range(2))
    np.testing.assert_equal(np.random.get_state(legacy=False)["state"], before)  # noqa: NPY002
    assert first.equals(second)


def test_conventions():
    pca = fw.pca(pd.DataFrame({"x": [1, 2, 3], "y": [1, 3, 2]}), n_axes=1)
    assert_close(pca.eigenvalues, [[1.5, 75, 75], [0.5, 25, 100]])
    assert_close(pca.variables.correlations, np.sqrt(0.75))
    assert_close(fw.ca(5 * np.eye(3)).eigenvalues["eigenvalue"], [1, 1])
    assert_close(fw.famd(DATA[["x", "b"]]).eigenvalues["eigenvalue"].sum(), 3)
    assert "benzecri_percent" not in fw.famd(DATA[WORDS]).eigenvalues
    centre = fw.pca(np.array([[0, 0], [1, 2], [-1, -2], [3, 1], [-3, -1]])).rows
    assert centre.cos2.iloc[0].tolist() == [0, 0]
    one = fw.ca(np.array([[8, 2], [3, 7]]))
    assert one.rows.coordinates.shape == one.columns.cos2.shape == (2, 1)


@pytest.mark.parametrize("method", [fw.pca, fw.famd])
def test_a_row_at_the_centre_up_to_rounding_has_no_cos2(method):
    data = pd.DataFrame([[0.1, 0.7], [0.2, 0.3], [0.3, 0.2], [0.2, 0.4]])
    assert method(data).rows.cos2.iloc[3].tolist() == [0, 0]


@pytest.mark.parametrize(("variables", "levels"), [(3, 2), (10, 5)])
def test_corrected_rates_count_variables(variables, levels):
    table = fw.mca(np.random.default_rng(0).integers(levels, size=(500, variables))).eigenvalues
    assert len(table) == variables * (levels - 1)
    excess = np.maximum(table["eigenvalue"] - 1 / variables, 0) ** 2
    assert_close(table["benzecri_percent"], 100 * excess / excess.sum())


@for_methods(["pca", "ca", "mca", "famd", "mfa"])
def test_memory_is_linear_in_the_rows(method):
    data = random_table(size=20_000)
    tracemalloc.start()
    analysis = method(data)
    every_table(analysis), analysis.groups.rv, analysis.split_inertia(data["c"])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(data) ** 2 * 8 / 50


def test_splitting_by_many_classes_forms_no_square_table():
    data = random_table(size=4000)
    analysis = fw.pca(data[NUMBERS])
    tracemalloc.start()
    split = analysis.split_inertia(data["x"])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert_close(split.between["total"].sum(), 3)
    assert peak < len(data) ** 2 * 8 / 20


@for_methods(["pca", "famd", "hmfa", "mfa_counts"])
@pytest.mark.parametrize(("offset", "unit"), [(1e15, 1), (0, 1e-100), (-3e100, 2.0**300)])
def test_offsets_and_units_change_nothing(method, offset, unit):
    data = DATA.assign(x=(DATA["x"] * 10).round())
    assert_identical(method(data.assign(x=data["x"] * unit + offset)), method(data))


@pytest.mark.parametrize("unit", [1e-6, 1e-12, 1e-30])
@pytest.mark.parametrize("size", [6, 30])
@pytest.mark.parametrize("tiny", ["x", "z", "n5"])
def test_a_tiny_unscaled_column_keeps_its_correlations(unit, size, tiny):
    data = DATA[NUMBERS + COUNTS][:size].assign(**{tiny: DATA[tiny] * unit})
    pca = fw.pca(data, scale=False, n_axes=3)
    expected = pca.rows.coordinates.corrwith(DATA[tiny][:size])
    assert_close(pca.variables.correlations.loc[tiny], expected)


@for_methods(METHODS)
def test_two_rows_give_one_axis(method):
    data = DATA[:2].assign(**dict.fromkeys(WORDS, ("p", "q")))
    analysis = method(data)
    assert_close(analysis.eigenvalues["percent"], [100])
    assert_close(analysis.rows.cos2[:2], [[1], [1]])
    assert fw.cluster(analysis).sizes.tolist() == [1, 1]
    assert_refused(lambda: method(data, supplementary_rows="r0"), "1")


@for_methods(WEIGHTED)
def test_zero_and_bad_weights(method):
    zero = method(DATA, weights=changed("r4", "n1", 0)["n1"])
    assert_identical(zero, method(DATA, weights=DATA["n1"][::-1], supplementary_rows="r4"))
    for value in (-1, np.nan, np.inf):
        weights = changed("r4", "n1", value)["n1"]
        assert_refused(lambda weights=weights: method(DATA, weights=weights), "r4")


@for_methods(TABULAR)
def test_polars_and_repeated_column_names(method):
    data = DATA[method.columns].reset_index(drop=True)
    assert_identical(method.function(pl.DataFrame(data.to_dict("list"))), method(data))
    twice = pd.concat([data, data.iloc[:, :1]], axis=1)
    assert_refused(lambda: method.function(twice), method.columns[0])


def test_numpy_arrays():
    for method, columns in (
        (fw.pca, NUMBERS),
        (fw.ca, COUNTS),
        (fw.mca, WORDS),
        (fw.famd, NUMBERS + WORDS),
    ):
        assert_close(
            method(DATA[columns].to_numpy()).rows.coordinates,
            method(DATA[columns]).rows.coordinates,
        )


CITIES, SQUARE = fw.datasets.temperatures(), distances(DATA[NUMBERS][:4])
GROUPS = {"numbers": NUMBERS, "words": WORDS}
ALL_PASSIVE = [("a", "p"), ("a", "q")]


def square_with(row, column, value):
    return SQUARE.mask(np.outer(SQUARE.index == row, SQUARE.columns == column), value)


REFUSALS = {
    "column": (lambda: fw.pca(CITIES, supplementary="lattitude"), "'latitude'"),
    "row": (lambda: fw.pca(CITIES, supplementary_rows=["brest"]), "'Brest'"),
    "weights": (lambda: fw.pca(CITIES, weights="Mean"), "'mean'"),
    "group": (lambda: fw.mfa(DATA, GROUPS, supplementary_groups="word"), "'words'"),
    "category": (lambda: fw.mca(DATA, passive=[("a", "P")]), "'p'"),
    "treatment": (lambda: fw.pca(CITIES, missing="median"), "'mean'"),
    "axis": (lambda: fw.describe_axis(fw.pca(CITIES, n_axes=5), 6), "5 axes"),
    "no axis": (lambda: fw.pca(CITIES, n_axes=0), "n_axes"),
    "no variable": (lambda: fw.pca(CITIES, supplementary=CITIES.columns), "active"),
    "no group": (lambda: fw.mfa(DATA, GROUPS, supplementary_groups=list(GROUPS)), "acti"),
    "no layer": (lambda: fw.three_way(layers(DATA), active_layers=[]), "acti"),
    "all passive": (lambda: fw.mca(DATA[["a"]], passive=ALL_PASSIVE), "active"),
    "no link": (lambda: fw.ca(np.outer([1, 2, 7], [3, 1, 9])), "active"),
    "wrong kinds": (lambda: fw.pca(DATA[["a"]].rename(columns={"a": "town"})), "town"),
    "two roles": (lambda: fw.pca(DATA, active=NUMBERS, supplementary="y"), "y"),
    "two groups": (lambda: fw.mfa(DATA, {"one": NUMBERS, "two": ["y"]}), "y"),
    "rows in a nested list": (lambda: fw.pca(DATA, supplementary_rows=[["r1"]]), "r1"),
    "replicates": (lambda: fw.bootstrap(fw.pca(DATA), replicates=2.5), "replicates"),
    "exact limit": (lambda: fw.cluster(fw.pca(DATA), exact_limit=0), "exact_limit"),
    "not a table": (lambda: fw.pca("table.csv"), "read_table"),
    "empty": (lambda: fw.pca(DATA[:0]), "0"),
    "lists in cells": (lambda: fw.mca(DATA.assign(tags=[[1]] * 30)), "tags"),
    "model": (lambda: fw.ca(DATA[COUNTS], model=changed("r2", "n1", 999)), "r2"),
    "not square": (lambda: fw.pcoa(SQUARE[:3]), "3"),
    "not symmetric": (lambda: fw.pcoa(square_with("r1", "r2", 99)), "r2"),
    "diagonal": (lambda: fw.pcoa(square_with("r1", "r1", 1)), "similarities"),
    "distance gap": (lambda: fw.pcoa(square_with("r1", "r2", np.nan)), "r2"),
    "layers differ": (lambda: fw.three_way({1: DATA[COUNTS], 2: DATA[COUNTS][1:]}), "r0"),
    "mapping for a table": (lambda: fw.pca({"x": DATA}), "dict"),
    "columns for a table": (lambda: fw.pca({"x": [1, 2, 3]}), "DataFrame"),
    "classes with no labels": (lambda: fw.characterize(DATA, np.arange(30) % 2), "index"),
    "classes as a list": (lambda: fw.pca(DATA).split_inertia([1, 2] * 15), "index"),
    "table for an analysis": (lambda: fw.cluster(DATA), "fw.pca"),
    "table to read": (lambda: fw.interpret(DATA), "fw.pca"),
    "three-way table to describe": (
        lambda: fw.describe_axis(fw.three_way(layers(DATA)), 1),
        "ThreeWay",
    ),
    "categories": (lambda: fw.mca(pd.DataFrame({"id": range(5000)}), categorical="id"), "id"),
    "cells": (lambda: fw.pca(np.broadcast_to(0.0, (limits.MAX_CELLS, 2))), "400"),
    "axes": (
        lambda: fw.mca(np.arange(6006)[:, None] % np.arange(990, 996), categorical=range(6)),
        "955",
    ),
}


@pytest.mark.parametrize("case", REFUSALS)
def test_refusals(case):
    assert_refused(*REFUSALS[case])


def small_analysis(seed):
    """Tiny tables full of ties, zeros and gaps, with options that may leave nothing to analyse."""
    random = np.random.default_rng(seed)
    size, name = random.integers(2, 12), random.choice(list(METHODS))
    data = pd.DataFrame(random.integers(3, size=(size, 8)) * 1.0, columns=NUMBERS + COUNTS)
    data[WORDS] = random.choice(list("pqr"), (size, 3), p=[0.6, 0.3, 0.1])
    options = {"supplementary_rows": np.flatnonzero(random.random(size) < 0.15)}
    options["n_axes"] = random.choice([1, 2, 10])
    if name in TABULAR:
        data = data.mask(random.random(data.shape) < random.choice([0, 0.1]))
        options["missing"] = [
            random.choice(["drop", "mean"]),
            random.choice(["category", "passive", "spread"]),
        ]
    if name in ("mfa", "mfa_counts", "hmfa") and random.random() < 0.5:
        options["supplementary_groups"] = [
            random.choice(list(METHODS[name].function.keywords["groups"]))
        ]
    if name in WEIGHTED and random.random() < 0.5:
        options[random.choice(["weights", "counts"])] = pd.Series(
            random.choice([0, 0.2, 1, 7], size)
        )
    return name, data, options


def test_degenerate_tables_mostly_give_sound_results_and_are_otherwise_refused():
    accepted = 0
    for name, data, options in map(small_analysis, range(120)):
        try:
            whole = METHODS[name](data, **options)
        except fw.DataError:
            continue
        assert_sound(name, whole)
        accepted += 1
    assert accepted > 80


def assert_sound(name, whole):
    for analysis in (whole, *list(whole.groups.separate.values())[:1]):
        testable = analysis.sample.testable
        blank = ("contributions",) if testable else ("contributions", "v_tests")
        for key, table in every_table(analysis).items():
            assert key.endswith(blank) or np.isfinite(table.to_numpy(float)).all(), key
        assert_close(analysis.rows.contributions.sum(), 100, 1e-6)
        assert (analysis.groups.rv.to_numpy() < 1 + 1e-9).all()
        assert analysis._repr_html_()
        assert fw.describe_axis(analysis, 1)._repr_html_()
        assert fw.interpret(analysis, "fr").findings
        classes = fw.cluster(analysis, consolidate=True)
        assert classes.sizes.sum() == analysis.rows.active.sum()
        assert classes.describe()._repr_html_()
        if testable:
            assert all(len(x) == 2 for x in fw.bootstrap(analysis, replicates=2).values())
        if testable and name in TABULAR:
            assert (fw.permutation_reference(analysis, replicates=2) >= 0).all()


def test_weights_too_large_to_add_up_are_refused():
    cities = fw.datasets.temperatures().assign(size=1e308)
    with pytest.raises(fw.DataError, match=r"size.*too large"):
        fw.pca(cities, weights="size")


def test_the_mean_contribution_of_nested_groups_is_that_of_the_top_level():
    senses = fw.datasets.wine_groups()
    smell = {name: senses[name] for name in ("rest", "shaken")}
    groups = fw.hmfa(fw.datasets.wine(), {"smell": smell, "taste": senses["taste"]}).groups
    top = groups.contributions.loc[["smell", "taste"], 1]
    assert groups.mean_contribution == pytest.approx(top.mean())
