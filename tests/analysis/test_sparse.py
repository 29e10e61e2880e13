"""A sparse table gives what the same table gives when it is dense, and is not written out."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

import facto_widgets as fw
from facto_widgets.figures.views import available_views
from facto_widgets.widgets.tabs import TABS
from tests.widgets.user import assert_reproduced, control, elements, status, text_of

RANDOM = np.random.default_rng(0)
TOPICS = RANDOM.integers(3, size=90)
CELLS = RANDOM.poisson(0.3 * np.exp(RANDOM.normal(size=(3, 70)))[TOPICS])
CELLS[5], CELLS[:, 7] = 0, 0
WORDS = pd.DataFrame(CELLS).add_prefix("w").rename("d{}".format)
EXTRA = {"author": np.array(list("abc"))[TOPICS], "mark": RANDOM.normal(size=90)}
SPARSE = WORDS.astype(pd.SparseDtype(int, 0)).assign(**EXTRA)


@pytest.fixture(autouse=True)
def _small_tables_stay_sparse(monkeypatch):
    monkeypatch.setattr("facto_widgets.tables.table.SPARSE_FROM", 0)
    monkeypatch.setattr("facto_widgets.tables.sparse.MAX_WRITTEN_OUT", CELLS.size // 3)


def both(**options):
    return fw.ca(SPARSE, **options), fw.ca(WORDS.assign(**EXTRA), measurements="mark", **options)


def assert_alike(found, expected):
    assert_allclose(*(x.eigenvalues[: x.n_axes] for x in (found, expected)), rtol=1e-10)
    assert found.clouds.keys() == expected.clouds.keys()
    for name, cloud in expected.clouds.items():
        for aid in ("coordinates", "contributions", "cos2"):
            pd.testing.assert_frame_equal(
                getattr(found.cloud(name), aid), getattr(cloud, aid), atol=1e-9
            )


@pytest.mark.parametrize(
    "options", [{}, {"supplementary": ["w0", "w3"], "supplementary_rows": "d1"}]
)
def test_every_cloud_is_that_of_the_dense_table(options):
    found, expected = both(**options)
    assert_alike(found, expected)
    assert_alike(*(x.subcloud({"author": ["a", "b"]}) for x in (found, expected)))
    assert_allclose(*(x.split_inertia("author").within for x in (found, expected)))
    assert_allclose(found.project(SPARSE[:4]).coordinates, expected.rows.coordinates[:4])


@pytest.mark.parametrize("kind", [sparse.csr_array, sparse.csc_matrix, sparse.dok_array])
def test_scipys_formats_are_read_and_left_alone(kind):
    given = kind(CELLS.astype(float))
    assert_alike(fw.ca(given), fw.ca(CELLS))
    assert_alike(fw.pca(given), fw.pca(CELLS))
    assert (given.toarray() == CELLS).all()


@pytest.mark.parametrize("of", ["rows", "columns"])
def test_classes_are_described_by_their_counts(of):
    found, expected = (fw.cluster(x, 3, n_axes=4, of=of) for x in both())
    pd.testing.assert_series_equal(found.labels, expected.labels)
    shares = (x.describe().frequencies["share_in_class"].sort_index() for x in (found, expected))
    assert_allclose(*shares)


def test_margins_shape_no_axis():
    rows = np.vstack([CELLS, CELLS.sum(axis=0)])
    framed = fw.ca(sparse.csr_array(np.column_stack([rows, rows.sum(axis=1)])))
    assert_allclose(framed.eigenvalues, fw.ca(CELLS).eigenvalues[:10])
    assert not framed.rows.active[90]


def test_disconnected_blocks_each_give_an_eigenvalue_of_one():
    analysis = fw.ca(sparse.block_diag([CELLS[:20, :9] + 1] * 5), n_axes=5)
    assert_allclose(analysis.variances[:4], 1)
    assert analysis.variances[4] < 0.5


def test_no_eigenvalue_of_one_hides_behind_those_that_nearly_are():
    chain = sparse.eye_array(100, 101) + sparse.eye_array(100, 101, k=1)
    assert_allclose(fw.ca(sparse.block_diag([chain] * 11)).variances, np.ones(10), rtol=1e-10)


@pytest.mark.parametrize("threshold", [0, CELLS.size])
def test_booleans_are_presences(threshold, monkeypatch):
    monkeypatch.setattr("facto_widgets.tables.table.SPARSE_FROM", threshold)
    assert_alike(fw.ca(sparse.csr_array(CELLS > 0)), fw.ca(1 * (CELLS > 0)))


@pytest.mark.parametrize(
    ("cell", "cause"), [(-1, "negative"), (np.nan, "gap"), (np.inf, "infinite")]
)
def test_a_bad_cell_is_named(cell, cause):
    cells = CELLS.astype(float)
    cells[12, 34] = cell
    with pytest.raises(fw.DataError, match=cause) as refusal:
        fw.ca(sparse.csr_array(cells))
    assert all(label in str(refusal.value) for label in ("12", "34"))


def test_what_needs_every_cell_is_refused():
    analysis = fw.ca(SPARSE)
    for ask in (
        lambda: analysis.contingency.observed,
        lambda: analysis.reconstruct(2),
        lambda: analysis.constrain("mark"),
        lambda: fw.coinertia(analysis, analysis),
    ):
        with pytest.raises(fw.DataError, match="written out"):
            ask()
    with pytest.raises(fw.DataError, match="Nothing is tested"):
        fw.bootstrap(analysis)


def test_the_explorer_shows_saves_and_reproduces_it(explore, tmp_path):
    explorer = explore(SPARSE, n_clusters=3)
    control(explorer, "w2").click()
    assert "w2" in explorer.supplementary
    for view in available_views(explorer.analysis):
        explorer.views = "both", view
    for explorer.tab in TABS:
        assert ("written out" in text_of(explorer)) == (explorer.tab == "counts")
    assert_reproduced(explorer, SPARSE)
    assert_alike(explore(explorer.save(tmp_path / "words.facto")).analysis, explorer.analysis)


@pytest.mark.parametrize("rows", [["d3"], ["d3", "d4", "d9"]])
def test_a_selection_is_described_as_in_the_dense_table(explore, rows):
    def profile(table):
        explorer = explore(fw.ca(table), selection=rows, tab="selection")
        cards = (x for x in elements(explorer) if x.attributes.get("class") == "fw-card")
        return next(x.text for x in cards if x.text.startswith("Profile"))

    assert profile(SPARSE[WORDS.columns]) == profile(WORDS)


def test_the_tree_is_said_to_use_only_the_axes_that_were_found(explore):
    explorer = explore(SPARSE, n_axes=4, tab="clusters")
    explorer.n_clusters = 3
    assert "4 axes" in status(explorer)
    assert "the 4 found" in text_of(explorer)


def test_memory_follows_the_cells_that_are_not_empty(explore, monkeypatch, tmp_path):
    monkeypatch.undo()
    random, size = np.random.default_rng(0), 200_000
    rows = random.integers(20_000, size=size)
    columns = random.integers(3_000, size=size) * 10 + np.where(rows % 7, rows % 10, 0)
    counts = sparse.csr_array((np.ones(size), (rows, columns)), (20_000, 30_000))
    tracemalloc.start()
    explorer = explore(counts, n_axes=3)
    explorer.save(tmp_path / "large.facto")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert explorer.method == "ca"
    assert peak < 20_000 * 30_000 * 8 / 20


@pytest.mark.parametrize(
    "recode",
    [
        lambda table: fw.merge_columns(table, ["w1", "w4"]),
        lambda table: fw.merge_rows(table, ["d1", "d4"], measurements="mark"),
        lambda table: fw.set_value(table, "d2", "w3", 9),
        lambda table: fw.add_row(table, "new", dict.fromkeys(WORDS, 0) | {"w2": 3, "author": "a"}),
        lambda table: fw.keep_rows(table, WORDS.index[::2]),
    ],
)
def test_a_recoded_table_stays_sparse(recode):
    found = fw.ca(recode(SPARSE))
    assert found.table.is_sparse
    assert_alike(found, fw.ca(recode(WORDS.assign(**EXTRA)), measurements="mark"))


def test_a_dense_column_can_join_the_counts():
    active = ["w9", "length", *WORDS.columns[10:]]
    assert_alike(*(fw.ca(x.assign(length=TOPICS + 1), active=active) for x in (SPARSE, WORDS)))


@pytest.mark.parametrize("threshold", [0, 2 * CELLS.size])
def test_it_opens_as_counts_and_takes_a_new_row(explore, threshold, monkeypatch):
    monkeypatch.setattr("facto_widgets.tables.table.SPARSE_FROM", threshold)
    explorer = explore(SPARSE.drop(columns="mark") if threshold else SPARSE, tab="data")
    assert explorer.method == "ca"
    if not threshold:
        control(explorer, "New individual").click()
        assert len(explorer.supplementary_rows) == 1
        assert "Nothing was tested" in repr(fw.interpret(explorer.analysis))
