"""The first eigenvalues of a symmetric matrix that is only known by its products."""

from collections.abc import Callable
from typing import cast

import numpy as np

from facto_widgets.engine.arrays import Floats

PRECISION = 1e-14
TIE = 1e-10
Product = Callable[[Floats], Floats]


def leading(times: Product, size: int, count: int) -> tuple[Floats, Floats]:
    """The largest eigenvalues, in order, with their vectors."""
    random = np.random.default_rng(0)
    values, vectors = _largest(times, random.normal(size=size), count, PRECISION)

    def beyond(vector: Floats) -> Floats:
        return times(vector) - vectors @ (values * (vector @ vectors))

    # One start may find only one copy of a repeated eigenvalue, as that of disconnected blocks is.
    while values[-1] > PRECISION * values[0]:
        vector = cast(Floats, random.normal(size=(size, 1)))
        for tolerance in (1e-2, 1e-3, 1e-5, 1e-8, PRECISION):
            value, vector = _largest(beyond, vector[:, 0], 1, tolerance)
            if value[0] * (1 + tolerance) <= values[-1] + TIE * values[0]:
                return values, vectors
        values, vectors = np.append(values, value), np.hstack([vectors, vector])
        kept = np.argsort(-values, kind="stable")[:count]
        values, vectors = values[kept], vectors[:, kept]
    return values, vectors


def _largest(times: Product, start: Floats, count: int, tolerance: float) -> tuple[Floats, Floats]:
    from scipy.sparse.linalg import LinearOperator, eigsh

    operator = LinearOperator((len(start),) * 2, times, dtype=float)
    values, vectors = eigsh(operator, count, which="LA", v0=start, tol=tolerance)
    return values[::-1].copy(), vectors[:, ::-1].copy()
