"""Seeded tables of pure noise, and tables with one known structure planted in them."""

import numpy as np
import pandas as pd

import facto_widgets as fw
from tests.analysis.cases import distances


def numbers(random, rows=100, columns=6):
    return pd.DataFrame(random.normal(size=(rows, columns))).add_prefix("x")


def answers(scores, levels=3):
    return (
        scores.rank(pct=True).mul(levels - 1e-9).astype(int).astype(str).radd("k").add_prefix("q")
    )


def counts(random, *shape):
    margins = [random.uniform(0.5, 2, size) for size in shape]
    means = margins[0]
    for margin in margins[1:]:
        means = np.multiply.outer(means, margin)
    return random.poisson(20 * means)


def halves(data, **options):
    return {k: fw.Group(data.columns[k::2], **options) for k in range(2)}


def mixed(random):
    return numbers(random, columns=4).join(answers(numbers(random, columns=4)))


def _mfa_of_counts(random):
    data = pd.DataFrame(np.hstack([counts(random, 12, 4), counts(random, 12, 4)]))
    return fw.mfa(data, {k: fw.Group(range(k, k + 4), frequencies=True) for k in (0, 4)})


def _within(random):
    """Rows and columns are linked, in the same way in both layers."""
    means = random.uniform(10, 60, (8, 5))
    return fw.three_way({k: random.poisson(k * means) for k in (1, 2)}).within()


def _three_way(random):
    return fw.three_way(dict(enumerate(counts(random, 2, 8, 5))))


NOISE = {
    "pca": lambda r: fw.pca(numbers(r)),
    "pca_small": lambda r: fw.pca(numbers(r, 12, 5)),
    "pca_wide": lambda r: fw.pca(numbers(r, 15, 60)),
    "pca_skewed": lambda r: fw.pca(np.exp(numbers(r))),
    "pca_unscaled": lambda r: fw.pca(numbers(r) * [9, 5, 3, 1, 1, 1], scale=False),
    "pca_weighted": lambda r: fw.pca(numbers(r), weights=pd.Series(r.exponential(size=100))),
    "ca": lambda r: fw.ca(counts(r, 10, 6)),
    "mca": lambda r: fw.mca(answers(numbers(r))),
    "mca_rare": lambda r: fw.mca(r.choice(list("abcd"), (100, 6), p=[0.6, 0.3, 0.07, 0.03])),
    "famd": lambda r: fw.famd(mixed(r)),
    "mfa": lambda r: fw.mfa(data := mixed(r), halves(data)),
    "mfa_counts": _mfa_of_counts,
    "mfa_counts_and_numbers": lambda r: fw.mfa(
        pd.DataFrame(counts(r, 30, 4)).join(numbers(r, 30, 2)),
        {"counts": fw.Group(range(4), frequencies=True), "numbers": ["x0", "x1"]},
    ),
    "hmfa": lambda r: fw.hmfa(
        data := mixed(r), {"one": halves(data.iloc[:, :6]), "two": data.columns[6:]}
    ),
    "summed": lambda r: _three_way(r).summed(),
    "juxtaposed": lambda r: _three_way(r).juxtaposed(),
    "within": _within,
    "pcoa": lambda r: fw.pcoa(distances(numbers(r, 40))),
    "mfa_of_distances": lambda r: fw.mfa_of_distances(
        {k: distances(numbers(r, 40, 3)) for k in "ab"}
    ),
}


def factor(random, loadings, scores=None):
    scores = random.normal(size=100) if scores is None else scores
    return numbers(random, len(scores), len(loadings)) + np.outer(scores, loadings)


def _rare(random):
    data = answers(numbers(random, 200))
    data.iloc[:3, :4] = "rare"
    return fw.mca(data)


def _scale(random):
    scores = random.normal(size=100)
    return fw.pca(factor(random, [2, -2] * 3, scores).assign(cause=scores), supplementary="cause")


def _ordered_scale(random):
    scores = random.normal(size=200)
    data = answers(factor(random, [1.5] * 6, scores)).assign(level=pd.qcut(scores, 4))
    return fw.mca(data, supplementary="level")


def _band(random):
    gaps = np.subtract.outer(np.linspace(0, 1, 12), np.linspace(0, 1, 8))
    return fw.ca(random.poisson(100 * np.exp(-((gaps / 0.3) ** 2))))


def _outlying_profile(random):
    table = counts(random, 20, 6)
    table[0, 0] += 150
    return fw.ca(table)


def _two_equal_factors(random):
    angles = np.linspace(0, 2 * np.pi, 400, endpoint=False)
    return fw.pca(
        factor(random, [6] * 3, np.cos(angles)).join(
            factor(random, [6] * 3, np.sin(angles)).add_prefix("y")
        )
    )


def _specific(random):
    shared = random.normal(size=100)
    parts = [
        factor(random, [2] * 3, shared),
        factor(random, [2] * 3, shared),
        factor(random, [2] * 3),
    ]
    return fw.mfa(pd.concat(dict(enumerate(parts)), axis=1))


ROWS = np.arange(100)
PLANTED = {
    "outlier": ("outlier", 1, lambda r: fw.pca(factor(r, [9] * 6, ROWS == 0))),
    "outlying_profile": ("outlier", 1, _outlying_profile),
    "rare_category": ("rare_category", 1, _rare),
    "size_effect": ("size_effect", 1, lambda r: fw.pca(factor(r, [1] * 6))),
    "opposition": ("opposition", 1, lambda r: fw.pca(factor(r, [1, -1] * 3))),
    "group": ("group", 1, lambda r: fw.pca(factor(r, [4] * 6, ROWS < 15))),
    "partition": ("partition", 1, lambda r: fw.pca(factor(r, [3] * 6, ROWS < 50))),
    "partition_mca": ("partition", 1, lambda r: fw.mca(factor(r, [3.5] * 10, ROWS < 50) > 1.75)),
    "partition_famd": (
        "partition",
        1,
        lambda r: fw.famd(factor(r, [3] * 4, ROWS < 50).assign(side=ROWS < 50)),
    ),
    "blocks": (
        "partition",
        1,
        lambda r: fw.ca(r.poisson(np.kron(np.eye(2), np.full((4, 3), 30)) + 0.1)),
    ),
    "scale": ("scale", 1, _scale),
    "ordered_scale": ("scale", 1, _ordered_scale),
    "guttman_ca": ("guttman", 2, _band),
    "guttman_mca": ("guttman", 2, lambda r: fw.mca(answers(factor(r, [3] * 6), 5))),
    "close_eigenvalues": ("close_eigenvalues", 1, _two_equal_factors),
    "common_factor": ("common_factor", 1, _specific),
    "specific_factor": ("specific_factor", 2, _specific),
}


SMOOTH = {
    "pca": lambda r: fw.pca(factor(r, [1, -1, 2] * 2)),
    "pca_small": lambda r: fw.pca(factor(r, [2] * 6, r.normal(size=20))),
    "pca_uniform": lambda r: fw.pca(factor(r, [9] * 6, r.random(100))),
    "pca_binary": lambda r: fw.pca(1 * (factor(r, [1] * 5, r.normal(size=500)) > 0)),
    "ca": _band,
    "mca": lambda r: fw.mca(answers(factor(r, [1] * 6))),
    "mca_binary": lambda r: fw.mca(answers(factor(r, [1] * 5, r.normal(size=500)), 2)),
    "famd": lambda r: fw.famd(
        factor(r, [1] * 4, x := r.normal(size=100)).join(answers(factor(r, [1] * 4, x)))
    ),
    "mfa": _specific,
}


def unrelated_groups(random):
    return fw.mfa(pd.concat({k: factor(random, [2] * 3) for k in "ab"}, axis=1))


def kinds_found(build, seeds):
    """For each seeded table, the (kind, axis) of its findings."""
    readings = (fw.interpret(build(np.random.default_rng(seed))) for seed in range(seeds))
    return [{(finding.kind, finding.axis) for finding in reading.findings} for reading in readings]
