import numpy as np
import pytest
from sklearn.base import clone
from sklearn.decomposition import PCA
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import facto_widgets as fw
from facto_widgets.sklearn import FactorTransformer
from tests.analysis.cases import (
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
    with pytest.raises(fw.DataError, match="1 incomplete row"):
        FactorTransformer(options={"missing": "drop"}).fit_transform(gappy)
