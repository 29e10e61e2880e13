"""The task: from a DataFrame, a fit on 5 axes and the rows' coordinates, contributions and cos²."""

import os
import subprocess
import sys
import tempfile
from functools import partial

import fastcluster
import numpy as np
import pandas as pd
import prince
from scipy.sparse.linalg import LinearOperator, svds
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

import facto_widgets as fw
from benchmarks import tables
from benchmarks.timing import megabytes, seconds
from facto_widgets.engine.ward import ward

AXES = 5


def ours(method, table, **options):
    rows = method(table, n_axes=AXES, **options).rows
    return rows.coordinates, rows.contributions, rows.cos2


def theirs(method, table, **options):
    model = method(n_components=AXES).fit(table, **options)
    # prince has no cos² for the rows of FAMD.
    cos2 = None if method is prince.FAMD else model.row_cosine_similarities(table)
    return model.row_coordinates(table), model.row_contributions_, cos2


def with_sklearn(table):
    scaled = StandardScaler().fit_transform(table)
    squares = PCA(AXES).fit_transform(scaled) ** 2
    return squares / squares.sum(axis=0), squares / np.einsum("ij,ij->i", scaled, scaled)[:, None]


def with_numpy(table):
    """With no check, no weight and no label."""
    centred = table.to_numpy() - table.to_numpy().mean(axis=0)
    product = centred.T @ centred
    scales = product.diagonal() ** -0.5
    vectors = np.linalg.eigh(product * scales * scales[:, None])[1][:, -AXES:]
    squares = ((vectors.T * scales) @ centred.T).T ** 2
    norms = np.einsum("ij,ij,j->i", centred, centred, scales**2)
    return squares / squares.sum(axis=0), squares / norms[:, None]


def with_svds(counts):
    """The decomposition alone, with the centring done in its products."""
    rows, columns = (np.sqrt(counts.sum(axis=side)) for side in (1, 0))
    scaled = (counts / rows[:, None] / columns).tocsr()
    rows, columns = rows / np.linalg.norm(rows), columns / np.linalg.norm(columns)
    operator = LinearOperator(
        counts.shape,
        lambda x: scaled @ x.ravel() - rows * (columns @ x.ravel()),
        lambda y: scaled.T @ y.ravel() - columns * (rows @ y.ravel()),
    )
    return svds(operator, AXES, rng=0)


def _cases():
    def pair(name, table, **options):
        mine, other = getattr(fw, name.lower()), getattr(prince, name)
        return (
            partial(ours, mine, table, **options),
            "prince",
            partial(theirs, other, table, **options),
        )

    def grouped(table, groups):
        table = pd.concat({name: table[columns] for name, columns in groups.items()}, axis=1)
        return (
            partial(ours, fw.mfa, table),
            "prince",
            partial(theirs, prince.MFA, table, groups=list(groups)),
        )

    table = tables.numbers(100_000, 50)
    yield "PCA, 100,000 × 50", *pair("PCA", table)
    yield (
        "PCA, 100,000 × 50",
        partial(ours, fw.pca, table),
        "scikit-learn",
        partial(with_sklearn, table),
    )
    yield (
        "PCA, 100,000 × 50",
        partial(ours, fw.pca, table),
        "bare NumPy",
        partial(with_numpy, table),
    )
    yield "MCA, 100,000 × 20, categorical type", *pair("MCA", tables.categories(100_000, 20))
    yield "MCA, 100,000 × 20, text", *pair("MCA", tables.categories(100_000, 20, "str"))
    yield "FAMD, 50,000 × (10 + 10)", *pair("FAMD", tables.mixed(50_000, 10))
    yield "CA, 2,000 × 500", *pair("CA", tables.counts(2_000, 500))
    table = tables.words(20_000, 30_000)
    yield (
        "Sparse CA, 20,000 × 30,000",
        partial(ours, fw.ca, table),
        "`svds`",
        partial(with_svds, table),
    )
    table = tables.numbers(20_000, 100)
    yield "MFA, 20,000 × 100", *grouped(table, tables.groups(table))
    yield "`decathlon`", *pair("PCA", fw.datasets.decathlon().iloc[:, :10])
    yield "`tea`", *pair("MCA", fw.datasets.tea().iloc[:, :18])
    senses = {name: x for name, x in fw.datasets.wine_groups().items() if len(x) > 2}
    yield "`wine`", *grouped(fw.datasets.wine(), senses)
    analysis = fw.pca(tables.numbers(20_000, 20), n_axes=AXES)
    points, weights = analysis.rows.positions, analysis.rows.weights
    yield (
        "Ward, 20,000 × 5",
        partial(ward, points, weights),
        "fastcluster",
        partial(fastcluster.linkage_vector, points, "ward"),
    )


def beside_peers():
    yield (
        "Case",
        "Ours (ms)",
        "Peer",
        "Its time (ms)",
        "Times faster",
        "Ours (MB)",
        "Its memory (MB)",
    )
    for name, mine, peer, other in _cases():
        a, b = seconds(mine, other)
        memory = f"{megabytes(mine):.0f}", f"{megabytes(other):.0f}"
        yield name, f"{1000 * a:.1f}", peer, f"{1000 * b:,.1f}", f"{b / a:.1f}", *memory


def _growing():
    def mfa(rows):
        table = tables.numbers(rows, 50)
        return partial(ours, fw.mfa, table, groups=tables.groups(table))

    def hmfa(rows):
        table = tables.numbers(rows, 50)
        leaves = list(tables.groups(table, 4).items())
        return partial(ours, fw.hmfa, table, groups={"a": dict(leaves[:2]), "b": dict(leaves[2:])})

    return {
        "PCA, 50 columns": lambda rows: partial(ours, fw.pca, tables.numbers(rows, 50)),
        "CA, 50 columns": lambda rows: partial(ours, fw.ca, tables.counts(rows, 50)),
        "MCA, 20 columns": lambda rows: partial(ours, fw.mca, tables.categories(rows, 20)),
        "FAMD, 10 + 10 columns": lambda rows: partial(ours, fw.famd, tables.mixed(rows, 10)),
        "MFA, 50 columns": mfa,
        "HMFA, 50 columns": hmfa,
    }


def growth():
    yield "Case", "Small (ms)", "Ten times larger (ms)", "Time ×", "Memory ×"
    pairs = [
        (f"{name}: 100,000 to 1,000,000 rows", make, 100_000) for name, make in _growing().items()
    ]
    pairs.append(
        (
            "PCA, 50 rows: 2,000 to 20,000 columns",
            lambda n: partial(ours, fw.pca, tables.numbers(50, n)),
            2_000,
        )
    )
    for name, make, size in pairs:
        small, large = make(size), make(10 * size)
        a, b = seconds(small, large, rounds=5)
        yield (
            name,
            f"{1000 * a:.0f}",
            f"{1000 * b:,.0f}",
            f"{b / a:.1f}",
            f"{megabytes(large) / megabytes(small):.1f}",
        )


def importing():
    yield "pandas (ms)", "facto_widgets (ms)", "Ratio"
    with tempfile.TemporaryDirectory() as cache:  # with bytecode cached, as after a first use
        variables = os.environ | {"PYTHONPYCACHEPREFIX": cache, "PYTHONDONTWRITEBYTECODE": ""}
        run = partial(subprocess.run, env=variables, check=True)
        commands = ([sys.executable, "-c", f"import {x}"] for x in ("pandas", "facto_widgets"))
        a, b = seconds(*(partial(run, command) for command in commands), rounds=15)
    yield f"{1000 * a:.0f}", f"{1000 * b:.0f}", f"{b / a:.2f}"


def toggling():
    """The kernel's whole work for a toggle: the refit, both maps, the board and the open tab."""
    yield "Table", "Fresh fit (ms)", "Toggle in the explorer (ms)", "Ratio"
    for name, method, table in (
        ("PCA, 1,000,000 × 50", fw.pca, tables.numbers(1_000_000, 50)),
        ("MCA, 1,000,000 × 20", fw.mca, tables.categories(1_000_000, 20)),
    ):
        explorer = fw.explore(method(table, n_axes=AXES))

        def toggle(explorer=explorer, column=table.columns[0]):
            explorer.supplementary = [] if explorer.supplementary else [column]

        a, b = seconds(partial(ours, method, table), toggle, rounds=6)
        explorer.close()
        yield name, f"{1000 * a:.0f}", f"{1000 * b:.0f}", f"{b / a:.2f}"
