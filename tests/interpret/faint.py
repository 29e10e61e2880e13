"""Designs that the reading's thresholds were not tuned on. Running this file measures them."""

from collections import Counter

import numpy as np
import pandas as pd

import facto_widgets as fw


def scores(random, rows, columns, strengths, noise="normal"):
    """Each factor is a spike of so many times the least that any method can detect."""
    spikes = np.asarray(strengths) * np.sqrt(columns / rows)
    directions = np.linalg.qr(random.choice([-1.0, 1.0], (columns, max(len(spikes), 1))))[0].T
    signal = random.normal(size=(rows, len(spikes))) * np.sqrt(spikes) @ directions[: len(spikes)]
    shape = rows, columns
    errors = random.normal(size=shape) if noise == "normal" else random.gamma(2, 0.5**0.5, shape)
    return pd.DataFrame(signal + errors).add_prefix("v")


def _beside_noise(random, values):
    return values.join(pd.DataFrame(random.normal(size=(len(values), 5))).add_prefix("n"))


def _answers(values):
    return values.apply(lambda x: pd.cut(x, [-np.inf, -0.8, 0.3, np.inf], labels=list("abc")))


def _counts(random, strengths):
    return fw.ca(pd.DataFrame(random.poisson(30 + 30**0.5 * _signal(random, strengths))))


def _signal(random, strengths, rows=50, columns=10):
    spikes = np.asarray(strengths) * np.sqrt(columns / rows)
    sides = random.choice([-1, 1], (len(spikes), columns)) / np.sqrt(columns)
    return np.clip(random.normal(size=(rows, len(spikes))) * np.sqrt(spikes) @ sides, -5, 5)


TABLES = {
    "PCA, 60 × 11": lambda r, k: fw.pca(scores(r, 60, 11, k)),
    "PCA, 30 × 90": lambda r, k: fw.pca(scores(r, 30, 90, k)),
    "PCA, 1,200 × 18, skewed": lambda r, k: fw.pca(scores(r, 1200, 18, k, "gamma")),
    "PCA, 300 × 11, 5 unrelated": lambda r, k: fw.pca(_beside_noise(r, scores(r, 300, 11, k))),
    "MCA, 400 × 14": lambda r, k: fw.mca(_answers(scores(r, 400, 14, k))),
    "CA, 50 × 10": _counts,
}
SIGNALS = {
    "noise": [],
    "one strong": [10],
    "two strong": [12, 8],
    "one faint": [3],
    "second faint": [10, 3],
}


def axes_read(table, signal, seeds):
    analyses = (TABLES[table](np.random.default_rng(x), SIGNALS[signal]) for x in range(seeds))
    return Counter(len(fw.interpret(analysis).axes) for analysis in analyses)


if __name__ == "__main__":
    for table in TABLES:
        for signal, planted in SIGNALS.items():
            found, right = axes_read(table, signal, 100), len(planted)
            more = sum(count for axes, count in found.items() if axes > right)
            print(f"{table}, {signal}: right {found[right]}, too many {more}")
