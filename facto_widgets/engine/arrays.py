"""Array types, and the weighted statistics that every layer needs."""

from collections.abc import Iterator
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

Array = TypeVar("Array", bound=NDArray[Any])

CACHE_CELLS = 65_536


def read_only(values: Array) -> Array:
    values.flags.writeable = False
    return values


class ReadOnlyArrays:
    """For a frozen dataclass that shares its arrays: writing to one would change other results."""

    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                read_only(value)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.__post_init__()


def slabs(length: int, width: int) -> Iterator[slice]:
    """Slices of `length` lines of `width` cells, each small enough for the processor's cache."""
    step = max(1, CACHE_CELLS // max(width, 1))
    return (slice(start, start + step) for start in range(0, length, step))


def ratio(numerator: ArrayLike, denominator: ArrayLike) -> Floats:
    """Division in which anything over 0 is 0, as the cos² of a point at the centre is."""
    below = np.asarray(denominator, dtype=float)
    inverse = np.divide(1.0, below, out=np.zeros_like(below), where=below != 0)
    return np.asarray(np.asarray(numerator) * inverse)


def class_masses(codes: Ints, weights: Floats, n_classes: int = 0) -> Floats:
    return np.asarray(np.bincount(codes, weights, n_classes), float)


def class_sums(codes: Ints, n_classes: int, values: Floats) -> Floats:
    """The sum of each column of `values` in each class."""
    sums = np.empty((n_classes, values.shape[1]))
    for position, column in enumerate(values.T):
        sums[:, position] = np.bincount(codes, column, n_classes)
    return sums


def class_means(codes: Ints, n_classes: int, values: Floats, weights: Floats) -> Floats:
    masses = np.bincount(codes, weights, n_classes)
    return ratio(class_sums(codes, n_classes, values * weights[:, None]), masses[:, None])


def correlations(first: Floats, second: Floats, weights: Floats) -> Floats:
    """The weighted correlation of each column of `first` with each column of `second`."""

    def standardised(values: Floats) -> Floats:
        centred = values - weights @ values
        return ratio(centred, np.sqrt(weights @ centred**2))

    return (standardised(first) * weights[:, None]).T @ standardised(second)


def largest(values: Floats, count: int, at_least: float = -np.inf) -> Ints:
    """The positions of the `count` largest values that reach `at_least`, largest first."""
    found = np.flatnonzero(values >= at_least)
    if len(found) > count:
        found = np.sort(found[np.argpartition(-values[found], count)[:count]])
    return found[np.argsort(-values[found], kind="stable")]


def stretches(places: Ints) -> list[Ints]:
    """Sorted positions, in runs of consecutive ones."""
    return np.split(places, np.flatnonzero(np.diff(places) > 1) + 1)
