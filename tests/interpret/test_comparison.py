"""Comparing two analyses, and two variables at a time, against SciPy."""

import numpy as np
import pandas as pd
import pytest
from scipy import spatial, stats

import facto_widgets as fw
from facto_widgets.interpret.pairs import Variable, independence, link_matrix
from tests.analysis.cases import assert_close

MONTHS = fw.datasets.temperatures().iloc[:, :12]
TEA = fw.datasets.tea()


def test_the_correlation_of_two_planes_is_scipys():
    first, second = fw.pca(MONTHS), fw.pca(MONTHS.iloc[::-1, :4])
    planes = (x.rows.coordinates.loc[MONTHS.index, [1, 2]] for x in (first, second))
    found = fw.compare(first, second)
    assert found.procrustes == pytest.approx(np.sqrt(1 - spatial.procrustes(*planes)[2]))
    expected = first.rows.coordinates[2].corr(second.rows.coordinates[1])
    assert found.axis_correlations.loc[2, 1] == pytest.approx(expected)


def test_a_turn_a_flip_or_another_unit_is_no_move():
    plain = fw.pca(MONTHS, scale=False)
    for other in plain.flip(2), fw.pca(3 * MONTHS + 1, scale=False):
        assert_close(fw.compare(plain, other).moves, 0 * MONTHS["Jan"])


def test_the_row_that_changed_moves_most_and_only_shared_rows_move():
    changed = fw.set_value(MONTHS, "Paris", "Jul", 30).drop("Nice")
    moves = fw.compare(fw.pca(MONTHS.drop("Lyon")), fw.pca(changed)).moves
    assert moves.idxmax() == "Paris"
    assert set(moves.index) == set(MONTHS.index) - {"Nice", "Lyon"}


def test_analyses_of_other_rows_are_refused():
    with pytest.raises(fw.DataError, match="in common"):
        fw.compare(fw.pca(MONTHS), fw.pca(fw.datasets.decathlon()))


def test_links_are_r_eta_and_cramers_v_on_the_rows_that_have_both():
    table = TEA[["age", "where", "price"]].assign(x=np.random.default_rng(0).normal(size=300))
    table = table.mask(np.random.default_rng(1).random(table.shape) < 0.1)
    analysis = fw.famd(table, missing="impute")
    links = link_matrix(analysis, list(table))
    assert links[0, 3] == pytest.approx(table["age"].corr(table["x"]))
    known = table[["age", "where"]].dropna()
    assert links[0, 1] == pytest.approx(
        known["age"].corr(known.groupby("where")["age"].transform("mean"))
    )
    crossed = pd.crosstab(table["where"], table["price"])
    assert links[1, 2] == pytest.approx(stats.contingency.association(crossed))
    test = independence(analysis, *(Variable.of(analysis, x) for x in ("where", "price")))
    assert test.statistic == pytest.approx(stats.chi2_contingency(crossed).statistic)


def test_analyses_of_one_axis_are_compared_on_it():
    counts = fw.datasets.hair_eye().iloc[:, :2]
    assert fw.compare(fw.ca(counts), fw.ca(2 * counts)).procrustes == pytest.approx(1)
