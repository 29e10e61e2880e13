import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.decomposition import PCA
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks

import facto_widgets as fw
from facto_widgets.sklearn import FactorTransformer
from tests.analysis.cases import (
    COUNTS,
    NUMBERS,
    WORDS,
    assert_close,
    assert_same_up_to_sign,
    random_table,
)

TABLE = random_table(size=60)[NUMBERS + WORDS]


def test_it_places_new_rows_as_scikit_learn_does():
    train, test = np.split(TABLE[NUMBERS].to_numpy(), [40])
    theirs = make_pipeline(StandardScaler(), PCA(2)).fit(train)
    assert_same_up_to_sign(FactorTransformer().fit(train).transform(test), theirs.transform(test))


def test_a_clone_keeps_its_options_and_forgets_its_fit():
    groups = {"groups": {"numbers": NUMBERS, "words": WORDS}}
    fitted = FactorTransformer("mfa", 3, groups).fit(TABLE)
    with pytest.raises(NotFittedError):
        clone(fitted).transform(TABLE)
    assert_close(clone(fitted).fit_transform(TABLE), fitted.analysis_.rows.coordinates)


def test_grid_search_finds_the_only_exact_model():
    pipeline = make_pipeline(FactorTransformer(), LinearRegression())
    grid = {"factortransformer__method": ["pca", "mca"], "factortransformer__n_axes": [1, 3]}
    search = GridSearchCV(pipeline, grid, cv=3, error_score="raise")
    search.fit(TABLE, TABLE["x"] - 2 * TABLE["z"])
    assert list(search.best_params_.values()) == ["pca", 3]
    assert search.best_score_ == pytest.approx(1)


def test_set_output_names_rows_and_axes():
    found = FactorTransformer("famd").set_output(transform="pandas").fit_transform(TABLE)
    assert (found.columns.tolist(), found.index.tolist()) == (["dim1", "dim2"], list(TABLE.index))


def test_sample_weights_count_as_repeated_rows():
    counts = np.arange(60) % 3 + 1
    weighted = FactorTransformer("famd").fit(TABLE, sample_weight=counts)
    repeated = FactorTransformer("famd").fit(TABLE.loc[TABLE.index.repeat(counts)])
    assert_same_up_to_sign(weighted.transform(TABLE), repeated.transform(TABLE))


def test_rows_are_never_dropped_silently():
    gappy = TABLE[NUMBERS].mask(TABLE[NUMBERS] == TABLE.iloc[0, 0])
    assert len(FactorTransformer(options={"missing": "drop"}).fit_transform(gappy)) == len(gappy)


EXCEPTIONS = {"check_dtype_object": "a cell that holds a dict raises DataError, not TypeError"}
CONTINUOUS = "the check fits continuous numbers, which are not categories"
NO_WEIGHTS = "a row of counts weighs its total, so sample_weight is refused"
OWN_WORDS = "the input is refused, in other words than the check looks for"
NEW_GAPS = {"check_estimators_nan_inf": "fit refuses gaps, and transform tolerates them"}
OWN_EXCEPTIONS = {
    "pca": NEW_GAPS,
    "famd": NEW_GAPS,
    "mca": {
        "check_positive_only_tag_during_fit": CONTINUOUS,
        "check_sample_weight_equivalence_on_dense_data": CONTINUOUS,
    },
    "ca": {
        "check_positive_only_tag_during_fit": OWN_WORDS,
        "check_fit2d_1feature": OWN_WORDS,
        **NEW_GAPS,
        "check_sample_weight_equivalence_on_dense_data": NO_WEIGHTS,
        **{
            f"check_sample_weights_{name}": NO_WEIGHTS
            for name in ("pandas_series", "not_an_array", "list", "shape", "not_overwritten")
        },
    },
}


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("method", OWN_EXCEPTIONS)
def test_scikit_learns_own_checks(method):
    results = estimator_checks.check_estimator(FactorTransformer(method), on_fail=None)
    failed = {each["check_name"] for each in results if each["status"] == "failed"}
    # scikit-learn 1.6 runs this one even on an estimator that takes no sparse data.
    failed.discard("check_sample_weight_equivalence_on_sparse_data")
    assert failed == {*EXCEPTIONS, *OWN_EXCEPTIONS[method]}
    assert sum(each["status"] == "passed" for each in results) >= 40


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    "check",
    [
        estimator_checks.check_dataframe_column_names_consistency,
        estimator_checks.check_transformer_get_feature_names_out,
        estimator_checks.check_transformer_get_feature_names_out_pandas,
        estimator_checks.check_set_output_transform_pandas,
        estimator_checks.check_set_output_transform_polars,
    ],
)
def test_scikit_learns_checks_on_column_names(check):
    check("FactorTransformer", FactorTransformer())


def test_columns_are_matched_by_position_only_without_labels():
    numbers = TABLE[NUMBERS].set_axis([30, 10, 20], axis=1)
    fitted = FactorTransformer().fit(numbers)
    for same in (numbers.to_numpy(), numbers.to_numpy().tolist(), numbers[[10, 20, 30]]):
        assert_close(fitted.transform(same), fitted.analysis_.rows.coordinates)
    with pytest.raises(fw.DataError, match="4 features"):
        fitted.transform(numbers.assign(more=1).to_numpy())


@pytest.mark.parametrize("method", ["pca", "mca", "famd"])
def test_gaps_and_unseen_categories_pull_a_new_row_nowhere(method):
    table = random_table()[{"pca": NUMBERS, "mca": WORDS}.get(method, NUMBERS + WORDS)]
    new = table[:2].astype(object)
    new.iloc[0], new.iloc[1] = None, [None if name in NUMBERS else "new" for name in table]
    fitted = FactorTransformer(method).fit(table)
    assert np.abs(fitted.transform(new.astype(table.dtypes))).max() < 1e-12


@pytest.mark.parametrize("method", ["pca", "mca", "famd", "ca"])
def test_all_the_axes_give_the_table_back(method):
    columns = {"pca": NUMBERS, "mca": WORDS, "ca": COUNTS}.get(method, WORDS + NUMBERS)
    table, fitted = random_table()[columns], FactorTransformer(method, n_axes=50)
    rebuilt = fitted.inverse_transform(fitted.fit_transform(table)).set_axis(table.index)
    expected = table.div(table.sum(axis=1), axis=0) if method == "ca" else table
    pd.testing.assert_frame_equal(rebuilt, expected)


@pytest.mark.parametrize("options", [{}, {"missing": fw.Impute(1)}])
def test_a_pickle_holds_no_training_row(options):
    table = random_table(size=5_000)[NUMBERS + WORDS]
    fitted, new = FactorTransformer("famd", options=options).fit(table), table[:5].copy()
    new.iloc[0, 0] = np.nan
    pickled = pickle.dumps(fitted)
    assert len(pickled) < 10_000
    np.testing.assert_allclose(pickle.loads(pickled).transform(new), fitted.transform(new))
    if options:
        np.testing.assert_allclose(fitted.transform(new), fitted.analysis_.project(new).positions)
