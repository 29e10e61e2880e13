"""The decomposition and the coded table, against plain dense algebra."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from facto_widgets.engine.arrays import largest
from facto_widgets.engine.decomposition import Triplet, decompose
from facto_widgets.engine.matrix import Dense, Lookup, Matrix, bundled


def triplet_with(singular_values, rows, columns):
    random = np.random.default_rng(rows)
    p, m = random.dirichlet(np.full(rows, 5.0)), random.uniform(0.5, 2, columns)
    count = len(singular_values)
    left = np.linalg.qr(np.column_stack([np.sqrt(p), random.normal(size=(rows, count))]))[0][:, 1:]
    right = np.linalg.qr(random.normal(size=(columns, count)))[0]
    scaled = left * singular_values @ right.T
    return Triplet(Matrix.of(scaled / np.sqrt(np.outer(p, m))), p, m), scaled


@pytest.mark.parametrize(("rows", "columns"), [(5000, 8), (60, 30), (9, 9), (12, 200)])
@pytest.mark.parametrize("smallest", [1e-1, 1e-3, 1e-6, 1e-9])
def test_ill_conditioned_tables_match_a_plain_svd(rows, columns, smallest):
    triplet, scaled = triplet_with(np.geomspace(1, smallest, 8), rows, columns)
    _, values, vectors = np.linalg.svd(scaled, full_matrices=False)
    found = decompose(triplet)
    assert_allclose(np.sqrt(found.eigenvalues), values[:8], rtol=1e-9, atol=1e-14)
    expected = vectors[:8].T * np.sign(vectors[:8].sum(axis=1))
    assert_allclose(found.projector / np.sqrt(triplet.column_weights)[:, None], expected, atol=1e-6)


def test_a_tied_sign_goes_to_the_first_entry():
    values = np.array([[1.0, 1], [-1, -1], [0.5, -0.5], [-0.5, 0.5]])
    found = decompose(Triplet(Matrix.of(values), np.full(4, 0.25), np.ones(2)))
    assert_allclose(found.projector, np.array([[1, 1], [1, -1]]) / np.sqrt(2))


@pytest.mark.parametrize("rows", [5, 3000])
def test_lookups_behave_as_their_dense_columns(rows):
    random = np.random.default_rng(0)
    lookups = [
        Lookup(random.normal(size=(k, k)), random.integers(k, size=rows), k) for k in (2, 3, 9)
    ]
    numbers = random.normal(size=(rows, 4))
    matrix = Matrix((Dense(numbers), *bundled(lookups)))
    dense = np.hstack([numbers, *(each.values[each.codes] for each in lookups)])
    p, m, right = random.random(rows), random.random(18), random.normal(size=(18, 2))
    assert_allclose(matrix.dense(), dense)
    assert_allclose(matrix @ right, dense @ right)
    assert_allclose(matrix.covariances(matrix, p), dense.T * p @ dense)
    assert_allclose(Matrix.of(numbers).covariances(matrix, p), numbers.T * p @ dense)
    assert_allclose(matrix.variances(p), p @ dense**2)
    assert_allclose(matrix.squared_distances(m), dense**2 @ m)


def test_largest():
    values = np.array([1.0, 5, 3, 5, 2])
    assert largest(values, 3).tolist() == [1, 3, 2]
    assert largest(values, 9, at_least=3).tolist() == [1, 3, 2]
