"""Within the limits, large tables take little memory; beyond them, they are refused at once."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest

import facto_widgets as fw

MB = 1e6


def peak(run):
    tracemalloc.start()
    try:
        run()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def refused(run, words):
    with pytest.raises(fw.DataError, match=words):
        run()


def test_many_classes_by_many_categories():
    random = np.random.default_rng(0)
    data = pd.DataFrame(random.integers(200, size=(4000, 5))).astype("category")
    fw.characterize(data[:50], 0)  # loads SciPy
    assert peak(lambda: fw.characterize(data, 0)) < 100 * MB


def test_a_wide_table_takes_little_more_than_its_coding_and_its_axes():
    values = np.random.default_rng(0).normal(size=(200, 30_000))
    assert peak(lambda: fw.pca(values)) < 4 * values.nbytes


def test_a_description_of_too_many_lines_is_refused():
    data = pd.DataFrame(np.arange(9000)[:, None] % [3000, 500, 400]).astype("category")
    assert peak(lambda: refused(lambda: fw.characterize(data, 0), "2,000,000")) < 20 * MB


def test_crossing_two_keys_is_refused():
    data = pd.DataFrame({"a": range(30_000), "b": range(30_000)}).astype(str)
    assert peak(lambda: refused(lambda: fw.cross(data, "a", "b"), "200")) < 50 * MB


def test_too_many_individuals_to_shuffle_are_refused():
    cities = fw.datasets.temperatures().iloc[:, :12]
    analysis = fw.pca(cities, counts=pd.Series(100_000, cities.index))
    refused(lambda: fw.permutation_reference(analysis), "1,500,000")
