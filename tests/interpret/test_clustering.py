import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist

import facto_widgets as fw
from tests.analysis.cases import (
    COUNTS,
    METHODS,
    NUMBERS,
    TABULAR,
    WORDS,
    assert_close,
    random_table,
)
from tests.interpret.recovery import survey

DATA = random_table(size=40)


def points(*values):
    return fw.pca(np.array(values, float).reshape(len(values), -1), scale=False)


@pytest.mark.parametrize("name", METHODS)
def test_gains_sum_to_the_inertia_and_the_first_ones_lie_between_classes(name):
    analysis = METHODS[name](DATA, n_axes=2, supplementary_rows="r0")
    classes = fw.cluster(analysis, 4, n_axes=None)
    assert_close(classes.gains.sum(), analysis.eigenvalues["eigenvalue"].sum())
    assert_close(classes.gains[:3].sum(), classes.inertia.between["total"].sum())
    assert classes.centres[1].is_monotonic_increasing
    assert "r0" not in classes.labels


@pytest.mark.parametrize(("classes", "questions"), [(2, 12), (4, 20), (13, 60)])
@pytest.mark.parametrize("kept", [1, 10])
def test_a_survey_is_clustered_on_the_axes_that_its_classes_span(classes, questions, kept):
    members = np.arange(600) % classes
    answers = survey(np.random.default_rng(classes), members, questions, 0.8)
    found = fw.cluster(fw.mca(answers, n_axes=kept), classes)
    assert (count := found.centres.shape[1]) in (classes - 1, classes)  # one may pass by chance
    assert pd.crosstab(found.labels, members).max().sum() > 0.95 * len(members)
    assert f"the first {count} axes" in repr(found)


def test_a_few_measures_keep_all_their_axes_since_one_alone_may_split_the_rows():
    data = np.random.default_rng(0).normal(size=(300, 8))
    data[::2, 0] += 8
    assert fw.cluster(fw.pca(data)).centres.shape[1] == 8


def test_all_axes_give_the_tree_of_the_data():
    data = DATA[NUMBERS + COUNTS]
    expected = hierarchy.linkage(stats.zscore(data), "ward")
    expected[:, 2] = expected[:, 2] ** 2 / 80
    assert_close(fw.cluster(fw.pca(data, n_axes=2)).linkage, expected)


def test_columns_cluster_as_the_rows_of_the_transposed_table():
    table = fw.datasets.mortality()
    columns, rows = fw.cluster(fw.ca(table), 4, of="columns"), fw.cluster(fw.ca(table.T), 4)
    assert_close(columns.gains, rows.gains)
    assert len(set(zip(columns.labels, rows.labels, strict=True))) == 4
    assert_close(*(np.sort(x.describe().frequencies["v_test"]) for x in (columns, rows)))


@pytest.mark.parametrize("name", TABULAR)
def test_after_consolidation_each_row_is_assigned_to_its_class(name):
    analysis = METHODS[name](DATA, n_axes=2)
    classes = fw.cluster(analysis, 3, consolidate=True)
    assert classes.assign(DATA).equals(classes.labels)
    assert fw.add_classes(DATA, "class", classes)["class"].tolist() == classes.labels.tolist()


def test_consolidation_keeps_both_partitions_and_marks_who_moved():
    pca = fw.pca(fw.datasets.decathlon().iloc[:, :10])
    cut, moved = fw.cluster(pca, 4, n_axes=5), fw.cluster(pca, 4, n_axes=5, consolidate=True)
    assert moved.tree_labels.equals(cut.labels)
    assert moved.moved.equals(moved.labels != cut.labels)
    assert moved.moved.any()
    distances = pd.DataFrame(cdist(pca.rows.coordinates.loc[:, :5], moved.centres), pca.rows.index)
    assert distances.idxmin().tolist() == moved.paragons.tolist()


def test_small_trees():
    assert fw.cluster(points(10, 11, 0, 1, 5), 3).labels.tolist() == [3, 3, 1, 1, 2]
    assert_close(fw.cluster(points(0, 1, 5)).gains, [4.5, 1 / 6])
    for values, labels in [((0, 1), [1, 2]), ((0, 1, 5), [1, 1, 2]), ((0, 1, 5, 6), [1, 1, 2, 2])]:
        assert fw.cluster(points(*values)).labels.tolist() == labels
    square = points((0, 0), (0, 1), (1, 0), (1, 1))
    assert sorted(fw.cluster(square, 3).sizes) == [1, 1, 2]
    with pytest.raises(fw.DataError, match="from 1 to 4"):
        fw.cluster(square, 5)


@pytest.mark.parametrize("count", [2, 3, 6])
@pytest.mark.parametrize("exact_limit", [20_000, 50])
def test_blobs_are_counted_and_found_with_or_without_kmeans_first(count, exact_limit):
    blobs = np.arange(600) % count
    data = np.random.default_rng(0).normal(size=(600, 6)) + 20 * np.eye(6)[blobs]
    classes = fw.cluster(fw.pca(data, scale=False), exact_limit=exact_limit)
    assert classes.n_clusters == len(set(zip(classes.labels, blobs, strict=True))) == count
    assert bool(classes.notes) == (exact_limit < 600)
    assert_close(classes.gains[: count - 1].sum(), classes.inertia.between["total"].sum())


@pytest.mark.parametrize("size", [20_000, 25_000])
def test_a_large_tree_of_repeated_rows_stays_exact(size):
    data = pd.DataFrame(np.random.default_rng(0).integers(3, size=(size, 3)), columns=WORDS)
    expected = fw.cluster(fw.mca(data.value_counts().reset_index(), counts="count")).gains
    assert_close(fw.cluster(fw.mca(data)).gains[:26], expected)


def test_labels_are_added_by_label():
    classes = fw.cluster(fw.pca(DATA, supplementary_rows=DATA.index[:2]), 3)
    added = fw.add_classes(DATA[::-1], "class", classes.labels, {1: "first"})["class"]
    assert added[classes.labels.index].tolist() == [
        "first" if number == 1 else number for number in classes.labels
    ]
    assert added[DATA.index[:2]].isna().all()
    with pytest.raises(fw.DataError, match="cannot be matched"):
        fw.add_classes(DATA[5:], "class", classes.labels)
    with pytest.raises(fw.DataError, match="class 4"):
        fw.add_classes(DATA, "class", classes, {4: "none such"})


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"n_cluster": 3}, "mean 'n_clusters'"),
        ({"consolidate": "False"}, "True or False"),
        ({"exact_limit": "many"}, "exact_limit"),
    ],
)
def test_wrong_keywords_are_refused(options, named):
    with pytest.raises(fw.DataError, match=named):
        fw.cluster(fw.pca(DATA), **options)


def test_small_classes_ignore_the_order_of_the_rows():
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(900, 4)))
    first, second = (fw.cluster(fw.pca(x), 4, exact_limit=50) for x in (data, data[::-1]))
    assert first.labels.equals(second.labels[::-1])


def test_a_large_axis_is_kept_even_if_one_variable_makes_it():
    random = np.random.default_rng(0)
    data = pd.DataFrame(random.normal(size=(600, 30)) + random.normal(size=(600, 2)).repeat(15, 1))
    data["region"] = random.choice([*"abcd"], 600)
    analysis = fw.mfa(data, {"measures": range(30), "who": ["region"]})
    assert fw.cluster(analysis).centres.shape[1] >= 2 + 3
