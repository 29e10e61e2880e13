"""Tables of every shape. Each has two supplementary columns: classes (`kind`), and a `level`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

import facto_widgets as fw
from benchmarks import tables


@dataclass
class Case:
    method: Callable
    make: Callable
    options: dict = field(default_factory=dict)

    @cached_property
    def table(self):
        table, random = self.make(), np.random.default_rng(3)
        kinds = pd.Categorical.from_codes(random.permutation(len(table)) % 4, list("wxyz"))
        extra = {"kind": kinds, "level": random.normal(size=len(table))}
        return pd.concat([table, pd.DataFrame(extra, table.index)], axis=1)

    @property
    def first(self):
        return self.table.columns[0]

    @property
    def some_rows(self):
        return self.table.index[: len(self.table) // 2]

    def fit(self, table=None, **options):
        extra = {"measurements": ["level"]} if self.method is fw.ca else {}
        options = {"supplementary": ["kind", "level"], **extra, **self.options, **options}
        return self.method(self.table if table is None else table, **options)


def _counted():
    cells = pd.MultiIndex.from_product([list("ab"), list("abc"), list("abcd")], names=list("pqr"))
    counts = np.random.default_rng(4).multinomial(960_000, np.arange(1, 25) / 300)
    return cells.to_frame(index=False).assign(n=counts)


def _words():
    return pd.DataFrame.sparse.from_spmatrix(tables.words(5_000, 8_000).astype(int)).add_prefix("w")


def cases():
    groups = {f"g{k}": [f"x{4 * k + j}" for j in range(4)] for k in range(100)}
    return {
        "decathlon": Case(fw.pca, lambda: fw.datasets.decathlon().iloc[:, :10]),
        "tea": Case(fw.mca, lambda: fw.datasets.tea().iloc[:, :18]),
        "PCA 10k": Case(fw.pca, lambda: tables.numbers(10_000, 30)),
        "PCA 100k": Case(fw.pca, lambda: tables.numbers(100_000, 30)),
        "MCA 10k": Case(fw.mca, lambda: tables.categories(10_000, 20)),
        "MCA 100k": Case(fw.mca, lambda: tables.categories(100_000, 20)),
        "CA 10k": Case(fw.ca, lambda: tables.counts(10_000, 30)),
        "wide": Case(fw.pca, lambda: tables.numbers(100, 5_000)),
        "categories": Case(fw.mca, lambda: tables.many_categories(10_000, 6, 100)),
        "groups": Case(fw.mfa, lambda: tables.numbers(500, 400), {"groups": groups}),
        "sparse": Case(fw.ca, _words),
        "counted": Case(fw.mca, _counted, {"counts": "n"}),
    }
