"""A large table's first axes are found alone, and must be those that finding them all gives."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import facto_widgets as fw
from facto_widgets.engine import decomposition


def counts(rows, columns):
    random = np.random.default_rng(0)
    pulls = random.normal(size=(rows, 3)) @ random.normal(size=(3, columns))
    return pd.DataFrame(random.poisson(20 * np.exp(0.2 * pulls)))


@pytest.mark.parametrize("shape", [(500, 410), (410, 500)])
def test_they_are_those_of_a_plain_svd_and_the_others_wait(shape, monkeypatch):
    table = counts(*shape)
    shares = table.to_numpy() / table.to_numpy().sum()
    expected = np.outer(shares.sum(axis=1), shares.sum(axis=0))
    left, roots, _ = np.linalg.svd((shares - expected) / np.sqrt(expected), full_matrices=False)
    coordinates = left * roots / np.sqrt(shares.sum(axis=1))[:, None]
    with monkeypatch.context() as patch:
        for name in ("eigh", "eigvalsh"):
            patch.delattr(np.linalg, name)
        analysis = fw.ca(table, n_axes=5)
        assert_allclose(analysis.rows.coordinates.abs(), np.abs(coordinates[:, :5]), atol=1e-10)
        assert_allclose(analysis.columns.contributions.sum(), 100)
    assert_allclose(analysis.eigenvalues["eigenvalue"], roots[:409] ** 2, rtol=1e-9)
    assert_allclose(analysis.eigenvalues["cumulative_percent"].iloc[-1], 100)
    assert_allclose(analysis.flip(2).reconstruct(409), table, atol=1e-7)


QUESTIONS = {
    "eigenvalues": lambda fit: pickle.loads(pickle.dumps(fit())).eigenvalues,
    "classes": lambda fit: fw.cluster(fit().flip(1), 3).centres,
    "new classes": lambda fit: fw.cluster(fit(), 3).assign(fit().table.frame),
    "rotation": lambda fit: fit().rotate(4).variables.coordinates,
    "subcloud": lambda fit: fit().subcloud(range(30)).eigenvalues,
    "co-inertia": lambda fit: fw.coinertia(fit(), fit(active=range(9))).eigenvalues,
    "its test": lambda fit: (
        fw.permutation_test(fw.coinertia(fit(), fit(active=range(9))), replicates=9).replicates
    ),
}


@pytest.mark.parametrize("question", QUESTIONS)
@pytest.mark.parametrize("shape", [(60, 20), (40, 70)])
def test_what_needs_the_later_axes_gets_them(question, shape, monkeypatch):
    def fit(**options):
        return fw.pca(counts(*shape), n_axes=2, **options)

    expected = QUESTIONS[question](fit)
    monkeypatch.setattr(decomposition, "LARGE_SIDE", 0)
    monkeypatch.setattr(decomposition, "SIDE_BY_AXIS", 4)
    assert fit().solution.root.decomposition.rest
    assert_allclose(QUESTIONS[question](fit), expected, atol=1e-8)


def test_a_tie_with_the_later_axes_or_a_low_rank_loses_nothing():
    blocks = np.kron(np.eye(410), np.ones((2, 1)))
    assert_allclose(fw.ca(blocks).eigenvalues["eigenvalue"], np.ones(409))
    random = np.random.default_rng(0)
    assert len(fw.pca(random.normal(size=(500, 3)) @ random.normal(size=(3, 410))).eigenvalues) == 3


@pytest.mark.parametrize(
    "question",
    [
        lambda mfa: mfa.rows.coordinates,
        lambda mfa: mfa.groups.separate_eigenvalues,
        lambda mfa: mfa.partial_axes.coordinates,
        lambda mfa: mfa.separate("a").flip(1).reconstruct(20),
        lambda mfa: mfa.subcloud(range(300)).groups.coordinates,
        lambda mfa: fw.permutation_reference(mfa, replicates=2),
    ],
)
def test_large_groups_find_their_first_axes_alone_too(question, monkeypatch):
    table, groups = counts(420, 820), {"a": range(410), "b": range(410, 820)}
    found = question(fw.mfa(table, groups, n_axes=3))
    monkeypatch.setattr(decomposition, "LARGE_SIDE", np.inf)
    assert_allclose(found, question(fw.mfa(table, groups, n_axes=3)), atol=1e-7)
