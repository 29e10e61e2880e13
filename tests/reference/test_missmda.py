"""Imputed analyses against missMDA and FactoMineR, whose figures missmda.R writes."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import facto_widgets as fw

REFERENCE = json.loads(Path(__file__).with_name("missmda.json").read_text())


def with_gaps(table):
    i, j = np.indices(table.shape) + 1
    return table.mask((17 * i + 31 * j + 7 * i * j) % 97 < 11)


def uneven(table):
    return pd.Series(1 + np.arange(len(table)) % 4, table.index)


DECATHLON = with_gaps(fw.datasets.decathlon().iloc[:, :10])
TEA = with_gaps(fw.datasets.tea().iloc[:, [*range(6), *range(12, 18)]])
WINE = with_gaps(fw.datasets.wine().iloc[:, :29])
GROUPS = {name: x for name, x in fw.datasets.wine_groups().items() if name != "overall"}
SENSES = {**GROUPS, "sight": fw.Group(GROUPS["sight"], scale=False)}
del SENSES["origin"]
TWO, THREE = fw.Impute(2), fw.Impute(3)
CASES = {
    "pca": lambda: fw.pca(DECATHLON, missing=TWO),
    "pca_unscaled": lambda: fw.pca(DECATHLON, scale=False, missing=THREE),
    "pca_weighted": lambda: fw.pca(DECATHLON, weights=uneven(DECATHLON), missing=TWO),
    "mca": lambda: fw.mca(TEA, missing=THREE),
    "mca_weighted": lambda: fw.mca(TEA, weights=uneven(TEA), missing=TWO),
    "famd": lambda: fw.famd(WINE.iloc[:, :12], missing=TWO),
    "mfa": lambda: fw.mfa(WINE, SENSES, missing=TWO),
    "mfa_mixed": lambda: fw.mfa(WINE, GROUPS, missing=TWO),
}


@pytest.mark.parametrize("name", CASES)
def test_the_map(name):
    analysis, expected = CASES[name](), REFERENCE[name]
    np.testing.assert_allclose(analysis.variances[:4], expected["eigenvalues"], rtol=1e-5)
    found, rows = analysis.rows.positions[:6, :2], np.array(expected["rows"])
    np.testing.assert_allclose(found * np.sign((found * rows).sum(axis=0)), rows, atol=1e-4)


@pytest.mark.parametrize("name", ["pca", "pca_unscaled", "pca_weighted", "mfa"])
def test_the_filled_cells(name):
    analysis = CASES[name]()
    found = analysis.completed[analysis.variables.index].head(6)
    np.testing.assert_allclose(found, REFERENCE[name]["filled"], rtol=1e-5)
