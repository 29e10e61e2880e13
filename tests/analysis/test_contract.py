"""What every method promises, on random tables, tall and wide."""

import copy
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import facto_widgets as fw
from tests.analysis.cases import (
    CLOUDS,
    IMPUTED,
    METHODS,
    TABULAR,
    WEIGHTED,
    assert_close,
    assert_identical,
    assert_same_map,
    random_table,
)

TABLES = st.builds(random_table, st.integers(0, 10_000), st.sampled_from([7, 12, 40]))
ALL_AXES = {"n_axes": 100}


EVERY = METHODS | IMPUTED


def on_random_tables(names=EVERY, examples=4):
    def decorate(test):
        test = settings(max_examples=examples)(given(data=TABLES)(test))
        return pytest.mark.parametrize("method", [EVERY[x] for x in names], ids=list(names))(test)

    return decorate


def uneven(data):
    return pd.Series(1 + np.arange(len(data)) % 3, data.index)


def fit(method, data, **options):
    """With uneven weights and a supplementary row."""
    if method.weighted:
        options["weights"] = uneven(data)
    return method(data, supplementary_rows=[data.index[-1]], **options)


def has_distinct_axes(analysis):
    """Equal eigenvalues leave their axes free to turn."""
    values = analysis.eigenvalues["eigenvalue"].to_numpy()
    return (values[1:] < 0.999 * values[:-1]).all()


@on_random_tables()
def test_aids_add_up(method, data):
    analysis = fit(method, data, **ALL_AXES)
    rows, values = analysis.rows, analysis.eigenvalues["eigenvalue"]
    factors, weights = rows.coordinates.to_numpy(), rows.weight.to_numpy()
    assert_close(weights @ factors, 0)
    assert_close(factors.T * weights @ factors, np.diag(values))
    assert_close(weights @ rows.distance**2, values.sum())
    assert_close(rows.cos2[rows.active].sum(axis=1), 1)
    assert_close(rows.contributions.sum(), 100)
    on_plane = weights * (factors[:, :2] ** 2).sum(axis=1) / values[:2].sum()
    assert_close(np.nan_to_num(rows.plane_contributions([0, 1])), 100 * on_plane)
    if analysis.method not in ("pcoa", "mfa_of_distances"):
        for names in (("columns", "variables", "categories"), ("columns", "links")):
            assert_close(sum(analysis.cloud(name).contributions.sum() for name in names), 100)
    for cloud in map(analysis.cloud, CLOUDS):
        assert np.isfinite(cloud.coordinates.to_numpy()).all()
        assert (cloud.cos2.sum(axis=1) < 1 + 1e-8).all()
        assert cloud.contributions.isna().all(axis=1).tolist() == (~cloud.active).tolist()


@on_random_tables(METHODS)
def test_transition_formulas(method, data):
    """Each kind of column, placed from the rows and the user's own table."""
    analysis = fit(method, data)
    factors, weights = analysis.rows.coordinates, analysis.rows.weight
    roots = np.sqrt(analysis.eigenvalues["eigenvalue"].iloc[: analysis.n_axes])
    for name, found in analysis.variables.correlations.iterrows():
        centred = data[name] - weights @ data[name]
        assert_close(found, (weights * centred) @ factors / roots / np.sqrt(weights @ centred**2))
    for (name, level), found in analysis.categories.coordinates.iterrows():
        held = weights * (data[name] == level)
        assert_close(
            found, held @ factors / held.sum() / (roots if analysis.method == "mca" else 1)
        )
    if method is METHODS["ca"]:
        counts, columns = data[method.columns], analysis.columns.coordinates
        assert_close(factors, counts.div(counts.sum(axis=1), axis=0) @ columns / roots)
        assert_close(columns, (counts[:-1] / counts[:-1].sum()).T @ factors[:-1] / roots)
    if len(analysis.groups):
        top = [name for name in analysis.groups.index if "/" not in name]
        points = analysis.partial_points()
        assert_close(sum(points.xs(name, level="group") for name in top) / len(top), factors)
        assert_close(analysis.groups.coordinates.loc[top].sum(), roots**2)
    assert_close(weights @ factors**2, roots**2)


@on_random_tables(examples=2)
def test_terms_add_up_to_the_coordinate(method, data):
    analysis = fit(method, data).flip(1)
    for name in ("rows", "columns", "variables", "categories", "groups"):
        coordinates = analysis.cloud(name).coordinates
        for position in [0, -1] if len(coordinates) else []:
            for axis in (1, analysis.n_axes):
                terms = fw.explain(analysis, coordinates.index[position], axis, of=name)
                assert_close(terms.sum(), coordinates[axis].iloc[position])


@on_random_tables([*TABULAR, *IMPUTED, "pcoa", "mfa_of_distances"])
def test_projected_rows_land_on_themselves_whatever_the_batch(method, data):
    analysis, table = fit(method, data).flip(1), method.input(data)
    projected = analysis.project(table)
    assert_close(projected.coordinates, analysis.rows.coordinates)
    assert_close(projected.cos2, analysis.rows.cos2)
    if isinstance(table, pd.DataFrame):
        alone = analysis.project(table.iloc[:1, ::-1])
        assert_close(alone.coordinates, analysis.rows.coordinates[:1])


@on_random_tables()
def test_supplementary_rows_change_nothing(method, data):
    analysis = method(data, supplementary_rows=data.index[-2:])
    assume(has_distinct_axes(analysis))
    assert_same_map(analysis, method(data[:-2]))


@on_random_tables(TABULAR)
def test_supplementary_columns_change_nothing_and_land_on_their_twins(method, data):
    twins = {name: f"{name} again" for name in method.columns}
    table = data[method.columns].join(data[method.columns].rename(columns=twins))
    options = {"weights": uneven(data)} if method.weighted else {}
    analysis = method.function(table, supplementary=list(twins.values()), **options)
    assert_same_map(analysis, method(data, **options))
    for found in (
        analysis.variables.correlations,
        analysis.categories.coordinates,
        analysis.columns.coordinates if analysis.method == "ca" else pd.DataFrame(),
    ):
        for name in set(twins) & set(found.index.get_level_values(0)):
            assert_close(found.loc[twins[name]], found.loc[name])


@on_random_tables()
def test_row_order_changes_nothing(method, data):
    analysis = method(data)
    assume(has_distinct_axes(analysis))
    assert_same_map(method(data.sample(frac=1, random_state=0)), analysis)


@on_random_tables([*WEIGHTED, *IMPUTED], examples=3)
def test_the_scale_of_weights_changes_nothing(method, data):
    analysis, other = method(data, weights=uneven(data)), method(data, weights=uneven(data) / 977)
    assume(has_distinct_axes(analysis))
    assert_same_map(analysis, other)
    assert_close(analysis.categories.v_tests, other.categories.v_tests)


@on_random_tables(WEIGHTED, examples=3)
def test_counts_equal_repeated_rows(method, data):
    counted = method(data, counts=uneven(data))
    assume(has_distinct_axes(counted))
    repeated = data.loc[data.index.repeat(uneven(data))]
    repeats = repeated.index.duplicated()
    written_out = method(repeated.set_axis(repeated.index.where(~repeats, range(len(repeated)))))
    assert_same_map(written_out, counted)
    assert_close(written_out.categories.v_tests, counted.categories.v_tests)


@on_random_tables(examples=2)
def test_a_flip_turns_one_axis_in_every_table(method, data):
    analysis = fit(method, data)
    flipped, signs = analysis.flip(2), np.where(np.arange(analysis.n_axes) == 1, -1, 1)
    for name in CLOUDS:
        before, after = analysis.cloud(name), flipped.cloud(name)
        assert_close(
            after.coordinates, before.coordinates * (1 if after.space == "square" else signs)
        )
        assert_close(after.contributions, before.contributions)
    assert_close(flipped.categories.v_tests, analysis.categories.v_tests * signs)
    assert_close(flipped.partial_points(), analysis.partial_points() * signs)
    assert_same_map(flipped.flip(2), analysis)


@on_random_tables(examples=2)
def test_pickles_and_code_give_the_analysis_back(method, data):
    analysis = fit(method, data, n_axes=3).flip(2)
    analyses = [analysis, *list(analysis.groups.separate.values())[-1:]]
    for each in analyses:
        source = each.recipe.call().source("data")
        assert_identical(eval(source, {"fw": fw, "pd": pd, "data": method.input(data)}), each)
        assert_identical(pickle.loads(pickle.dumps(each)), each)


@on_random_tables([*TABULAR, "pcoa"])
def test_all_axes_rebuild_the_table(method, data):
    analysis = method(data, n_axes=1)
    rebuilt = analysis.reconstruct(len(analysis.eigenvalues))
    passive = analysis.categories.index[~analysis.categories.active].tolist()
    for label, found in rebuilt.items():
        if not isinstance(label, tuple):
            assert_close(found, method.input(data)[label], 1e-6)
        elif label not in passive:
            assert_close(found, data[label[0]] == label[1])


@pytest.mark.parametrize("name", METHODS)
def test_the_table_and_the_results_are_out_of_each_others_reach(name):
    method = METHODS[name]
    table = method.input(random_table())
    before, analysis = copy.deepcopy(table), method.function(table)
    expected = method.function(copy.deepcopy(table))
    fw.cluster(expected).describe(), fw.interpret(analysis.flip(1))
    pairs = [(table[x], before[x]) for x in table] if isinstance(table, dict) else [(table, before)]
    for frame, untouched in pairs:
        pd.testing.assert_frame_equal(frame, untouched)
        frame.iloc[0] = frame.iloc[1]
    for result in (analysis.rows.coordinates, analysis.rows.weight, analysis.eigenvalues):
        result.iloc[0] = 0
    assert_identical(analysis, expected)
    assert_identical(analysis.recipe.run(), expected)


@pytest.mark.parametrize("name", METHODS)
def test_fewer_axes_change_no_figure(name):
    one, every = METHODS[name](random_table(), n_axes=1), METHODS[name](random_table(), **ALL_AXES)
    assert_close(one.eigenvalues, every.eigenvalues)
    assert_close(one.groups.lg, every.groups.lg)
    for cloud in CLOUDS[:-1]:
        assert_close(one.cloud(cloud).coordinates, every.cloud(cloud).coordinates[[1]])
        assert_close(one.cloud(cloud).cos2, every.cloud(cloud).cos2[[1]])
