"""Every method, on a random table. A line in `METHODS` puts a new one under the contract."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

import facto_widgets as fw

NUMBERS, WORDS, COUNTS = ["x", "y", "z"], ["a", "b", "c"], ["n1", "n2", "n3", "n4", "n5"]


def random_table(seed=0, size=20):
    random = np.random.default_rng(seed)
    index = pd.Index([f"r{k}" for k in range(size)], name="row")
    columns = {name: random.normal(5 * k, 1 + k, size) for k, name in enumerate(NUMBERS)}
    for k, name in enumerate(WORDS):
        # Each category is held at least once, whichever two last rows are set aside.
        levels = list("pqrs"[: 2 + k])
        head = random.permutation([*levels, *random.choice(levels, size - 2 - len(levels))])
        columns[name] = [*head, *random.choice(levels, 2)]
    columns |= {name: random.integers(1, 60, size) for name in COUNTS}
    return pd.DataFrame(columns, index)


def distances(data, metric="euclidean"):
    return pd.DataFrame(cdist(data, data, metric), data.index, data.index)


def two_distances(data):
    return {"near": distances(data[NUMBERS[:2]]), "far": distances(data[NUMBERS], "cityblock")}


def layers(data):
    first, second = data[COUNTS[:3]], data[COUNTS[2:]].set_axis(COUNTS[:3], axis=1)
    return {2001: first, 2002: second}


@dataclass(frozen=True)
class Method:
    function: Callable
    columns: list
    prepare: Callable | None = None
    """From the random table to the method's input, if that is not a choice of its columns."""
    weighted: bool = True

    def input(self, data):
        return self.prepare(data) if self.prepare else data[self.columns]

    def __call__(self, data, **options):
        return self.function(self.input(data), **options)


def _three_way(part):
    return Method(
        lambda data, **options: getattr(fw.three_way(data, **options), part)(),
        COUNTS,
        layers,
        weighted=False,
    )


_GROUPS = {"numbers": fw.Group(["x", "y"], scale=False), "words": ["a", "b"], "mixed": ["z", "c"]}
_FREQUENCIES = {
    "first": fw.Group(COUNTS[:3], frequencies=True),
    "second": fw.Group(COUNTS[3:], frequencies=True),
    "numbers": NUMBERS,
}
_TREE = {"top": {"inner": {"one": ["x"], "two": ["y", "a"]}, "words": ["b"]}, "side": ["z", "c"]}


def _imputed(function, columns, **options):
    def with_gaps(data):
        """Row k lacks column k, unless that would leave a category with no row."""
        table = data[columns].copy()
        for k, column in enumerate(columns[:4]):
            first = table[column].loc[[f"r{j}" for j in range(5)]]
            if column in NUMBERS or (first == first[f"r{k}"]).sum() > 1:
                table.loc[f"r{k}", column] = None
        return table

    return Method(partial(function, missing=fw.Impute(1), **options), columns, with_gaps)


_MCA = Method(fw.mca, WORDS)

METHODS = {
    "pca": Method(fw.pca, NUMBERS),
    "pca_unscaled": Method(partial(fw.pca, scale=False, variable_weights={"x": 3}), NUMBERS),
    "ca": Method(fw.ca, COUNTS, weighted=False),
    "mca": _MCA,
    "mca_passive": replace(_MCA, function=partial(fw.mca, passive=[("c", "p"), ("c", "q")])),
    "famd": Method(fw.famd, NUMBERS + WORDS),
    "mfa": Method(partial(fw.mfa, groups=_GROUPS), NUMBERS + WORDS),
    "mfa_counts": Method(partial(fw.mfa, groups=_FREQUENCIES), NUMBERS + COUNTS, weighted=False),
    "hmfa": Method(partial(fw.hmfa, groups=_TREE), NUMBERS + WORDS),
    "pcoa": Method(fw.pcoa, NUMBERS, lambda data: distances(data[NUMBERS])),
    "pcoa_of_measures": Method(
        partial(fw.pcoa, metric="cityblock"), NUMBERS, lambda data: data[NUMBERS]
    ),
    "mfa_of_distances": Method(fw.mfa_of_distances, NUMBERS, two_distances),
    "summed": _three_way("summed"),
    "juxtaposed": _three_way("juxtaposed"),
    "within": _three_way("within"),
}
IMPUTED = {
    "pca_imputed": _imputed(fw.pca, NUMBERS),
    "mca_imputed": _imputed(fw.mca, WORDS),
    "famd_imputed": _imputed(fw.famd, WORDS[:2] + NUMBERS),
    "hmfa_imputed": _imputed(fw.hmfa, WORDS[:2] + NUMBERS + WORDS[2:], groups=_TREE),
}
"""They owe all of the contract but what is checked against the whole table."""
TABULAR = [name for name, method in METHODS.items() if not method.prepare]
WEIGHTED = [name for name, method in METHODS.items() if method.weighted]
CLOUDS = ("rows", "columns", "variables", "categories", "links", "groups", "partial_axes")


def assert_close(found, expected, tolerance=1e-8):
    found, expected = np.asarray(found, float), np.asarray(expected, float)
    np.testing.assert_allclose(found, expected, rtol=tolerance, atol=tolerance)


def assert_same_map(first, second):
    """The same eigenvalues, and the same place for every row of `second`, signs included."""
    assert_close(first.eigenvalues["eigenvalue"], second.eigenvalues["eigenvalue"])
    found, expected = first.rows.coordinates, second.rows.coordinates
    assert_close(found.loc[expected.index], expected)


def assert_same_up_to_sign(found, expected):
    found, expected = np.asarray(found), np.asarray(expected)
    assert_close(found * np.sign((found * expected).sum(axis=0)), expected)


def every_table(analysis):
    tables = {"eigenvalues": analysis.eigenvalues}
    for name in CLOUDS:
        for table in ("coordinates", "contributions", "cos2", "distance", "weight"):
            tables[f"{name}.{table}"] = getattr(analysis.cloud(name), table)
    return tables


def assert_identical(first, second):
    for (name, found), expected in zip(
        every_table(first).items(), every_table(second).values(), strict=True
    ):
        assert found.index.tolist() == expected.index.tolist(), name
        assert_close(found, expected, 1e-10)
