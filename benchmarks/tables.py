"""Seeded tables: eight latent factors of decreasing strength, plus unit noise."""

import numpy as np
import pandas as pd
from scipy import sparse

FACTORS = 8
CLASS_BOUNDS = [0.1, 0.3, 0.6, 0.85]


def numbers(rows, columns, seed=0):
    random = np.random.default_rng(seed)
    loadings = random.normal(size=(FACTORS, columns)) * np.linspace(1, 0.3, FACTORS)[:, None]
    values = random.normal(size=(rows, FACTORS)) @ loadings + random.normal(size=(rows, columns))
    return pd.DataFrame(values).add_prefix("x")


def categories(rows, columns, dtype="category"):
    """Five unequal classes in each column."""
    answers = {
        f"q{name}": pd.Categorical.from_codes(
            np.searchsorted(np.quantile(x, CLASS_BOUNDS), x), list("abcde")
        )
        for name, x in numbers(rows, columns, seed=1).items()
    }
    return pd.DataFrame(answers).astype(dtype)


def mixed(rows, columns):
    return pd.concat([numbers(rows, columns), categories(rows, columns)], axis=1)


def counts(rows, columns):
    means = 20 * np.exp(0.2 * numbers(rows, columns))
    return pd.DataFrame(np.random.default_rng(2).poisson(means), columns=means.columns)


def groups(table, count=5):
    return {
        f"g{k}": list(part) for k, part in enumerate(np.array_split(table.columns.tolist(), count))
    }


def many_categories(rows, columns, count):
    ranks = numbers(rows, columns, seed=5).rank().astype(int) * count // (rows + 1)
    return ranks.map("c{}".format).astype("category")


def words(documents, vocabulary, length=100):
    """Sparse counts: Zipf's law, bent by each document's mix of two topics among twenty."""
    random, topics = np.random.default_rng(6), 20
    laws = np.exp(random.normal(size=(topics, vocabulary))) / np.arange(20, vocabulary + 20)
    bounds = np.cumsum(laws / laws.sum(axis=1, keepdims=True), axis=1)
    rows = np.repeat(np.arange(documents), length)
    chosen = random.integers(topics, size=(documents, 2))[rows, random.integers(2, size=len(rows))]
    columns, draws = np.empty_like(rows), random.random(len(rows))
    for topic, own in enumerate(bounds):
        columns[chosen == topic] = np.searchsorted(own[:-1], draws[chosen == topic])
    return sparse.csr_array((np.ones(len(rows)), (rows, columns)), (documents, vocabulary))
