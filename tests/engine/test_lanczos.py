import numpy as np
import pytest

from facto_widgets.engine.lanczos import leading


@pytest.mark.parametrize("top", [[9, 7, 5, 3], [9, 9, 9, 3], [4, 4, 4, 4], [9, 2.5, 2.5, 2.1]])
@pytest.mark.parametrize("turned", [False, True])
def test_repeated_eigenvalues_are_all_found(top, turned):
    random = np.random.default_rng(0)
    spectrum = np.append(top, random.uniform(0, 2, 296))
    basis = np.linalg.qr(random.normal(size=(300, 300)))[0] if turned else np.eye(300)
    matrix = basis * spectrum @ basis.T
    values, vectors = leading(matrix.dot, 300, 4)
    np.testing.assert_allclose(values, top, rtol=1e-12)
    np.testing.assert_allclose(matrix @ vectors, vectors * values, atol=1e-11)
    np.testing.assert_allclose(vectors.T @ vectors, np.eye(4), atol=1e-11)
