"""Seeded tables: eight latent factors of decreasing strength, plus unit noise."""

import numpy as np
import pandas as pd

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
