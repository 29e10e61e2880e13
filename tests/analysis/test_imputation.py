"""Gaps filled by the model: what must hold whatever the method."""

import pickle
from functools import partial

import numpy as np
import pandas as pd
import pytest

import facto_widgets as fw
from facto_widgets.engine import imputation
from tests.analysis.cases import assert_close, assert_same_up_to_sign

NUMBERS, WORDS = list("uvwxyz"), list("abcd")
TWO = fw.Impute(2)


def structured(size=80, seed=0, noise=0.6):
    random = np.random.default_rng(seed)
    values = random.normal(size=(size, 2)) @ np.random.default_rng(1).normal(size=(2, 10))
    values += noise * random.normal(size=values.shape)
    table = pd.DataFrame(values * np.arange(1, 11) + 50, columns=NUMBERS + WORDS)
    return table.assign(**{c: pd.qcut(table[c], 3, list("pqr")).astype(str) for c in WORDS})


def holed(table, share=0.15, seed=0):
    return table.mask(np.random.default_rng(seed).random(table.shape) < share)


GROUPS = {"one": fw.Group(NUMBERS[:3], scale=False), "two": NUMBERS[3:], "words": WORDS}
METHODS = {
    "pca": partial(fw.pca, active=NUMBERS),
    "mca": partial(fw.mca, active=WORDS),
    "mca_passive": partial(fw.mca, active=WORDS, passive=[("a", "q")]),
    "famd": fw.famd,
    "mfa": partial(fw.mfa, groups=GROUPS),
    "hmfa": partial(fw.hmfa, groups={"numbers": dict([*GROUPS.items()][:2]), "words": WORDS}),
}
each_method = pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
WHOLE = structured()
GAPPED = holed(WHOLE)


@each_method
def test_hidden_cells_are_recovered_better_than_by_means(method):
    whole = structured(200)
    table = holed(whole)
    by_model, by_means = (method(table, missing=x) for x in ("impute", fw.Impute(0)))
    assert by_model.imputed.equals(table.isna() & by_model.imputed.any())
    pd.testing.assert_frame_equal(by_model.completed.mask(by_model.imputed), table)
    for column in table.columns[by_model.imputed.any()]:
        guesses = (x.completed[column][table[column].isna()] for x in (by_model, by_means))
        true = whole[column][table[column].isna()]
        errors = [
            (x != true).mean() if column in WORDS else ((x - true) ** 2).mean() for x in guesses
        ]
        assert errors[0] < 1.1 * errors[1], column
    truth = method(whole).percentages[0]
    assert abs(by_model.percentages[0] - truth) < 0.2 * truth


@each_method
def test_a_complete_table_is_left_as_it_is(method):
    found = method(WHOLE, missing="impute")
    assert_close(found.rows.positions, method(WHOLE).rows.positions)
    assert not found.imputed.any(axis=None)
    # Its model is there for new rows.
    error = found.project(GAPPED).positions[:, 0] - found.rows.positions[:, 0]
    assert error.std() < 0.5 * found.rows.positions[:, 0].std()


def test_numbers_give_the_analysis_of_the_completed_table():
    for method in (METHODS["pca"], partial(fw.famd, active=[*NUMBERS, "a"])):
        found = method(GAPPED, missing={"numeric": TWO})
        assert_close(found.rows.positions, method(found.completed).rows.positions)
    means = fw.pca(GAPPED, missing="mean")
    assert_close(fw.pca(GAPPED, missing=fw.Impute(0)).rows.positions, means.rows.positions)
    assert_close(means.completed[NUMBERS], GAPPED[NUMBERS].fillna(GAPPED[NUMBERS].mean()))


@each_method
def test_supplementary_and_new_rows_move_nothing(method):
    aside = method(GAPPED, missing="impute", supplementary_rows=GAPPED.index[-10:])
    without = method(GAPPED[:-10], missing="impute")
    assert_close(aside.rows.positions[:-10], without.rows.positions)
    without = pickle.loads(pickle.dumps(without))
    assert_close(without.project(GAPPED).positions, aside.rows.positions)
    assert_close(aside.rows.contributions.sum(), 100)
    assert_close(aside.links.contributions.sum(), 100)


@each_method
def test_order_and_units_have_no_say(method):
    shuffled = GAPPED.sample(frac=1, random_state=1).iloc[:, ::-1].assign(z=lambda x: 1e6 * x["z"])
    first, second = (method(table, missing="impute") for table in (GAPPED, shuffled))
    assert first.imputation.n_axes == second.imputation.n_axes > 0
    assert_close(first.variances, second.variances, 1e-5)


@each_method
def test_counts_are_repeated_rows(method):
    counts = pd.Series(1 + np.arange(len(GAPPED)) % 3)
    repeated = method(GAPPED.loc[GAPPED.index.repeat(counts)], missing=TWO)
    assert_close(method(GAPPED, counts=counts, missing=TWO).variances, repeated.variances, 1e-5)


def test_a_hierarchy_of_single_groups_is_the_mfa():
    nested = fw.hmfa(GAPPED, {name: {"only": x} for name, x in GROUPS.items()}, missing=TWO)
    assert_close(nested.variances, fw.mfa(GAPPED, GROUPS, missing=TWO).variances, 1e-6)
    part = nested.separate("two")
    assert_close(
        part.project(GAPPED[NUMBERS[3:]].dropna()).positions,
        part.rows.positions[GAPPED[NUMBERS[3:]].notna().all(axis=1)],
    )


def test_a_wide_table_gives_what_the_narrow_formulas_give(monkeypatch):
    table = holed(
        pd.concat([structured(9, seed)[NUMBERS] for seed in (0, 0, 1)], axis=1, keys=list("fgh")),
        0.05,
    )
    wide = fw.mfa(table, missing=TWO)
    monkeypatch.setattr(imputation, "_Wide", lambda x: imputation._Narrow(x.T @ x))
    assert_same_up_to_sign(
        wide.rows.positions[:, :2], fw.mfa(table, missing=TWO).rows.positions[:, :2]
    )


def test_an_exact_plane_is_recovered():
    whole = structured(noise=0)[NUMBERS]
    table = whole.mask(np.arange(80)[:, None] % 10 == np.arange(6))
    assert_close(fw.pca(table, missing="impute").completed, whole, 1e-3)


def test_what_is_almost_empty_shapes_nothing():
    table = holed(WHOLE[NUMBERS], 0.05)
    table.loc[3], table.loc[4, NUMBERS[1:]], table.loc[8:, "z"] = np.nan, np.nan, np.nan
    found = fw.pca(table, missing=TWO)
    expected = fw.pca(table.drop(index=3, columns="z"), missing=TWO, supplementary_rows=[4])
    assert_close(found.variances, expected.variances)
    assert (found.roles["z"], len(found.rows)) == ("supplementary", 80)
    assert_close(found.rows.positions[3], 0, 1e-5)
    assert sum("almost empty" in note for note in found.notes) == 2


def test_values_that_do_not_settle_take_fewer_axes(monkeypatch):
    monkeypatch.setattr(imputation, "MOST_TURNS", 3)
    found = fw.pca(GAPPED, missing=TWO)
    assert "did not settle" in " ".join(found.notes)
    assert_close(found.variances, fw.pca(GAPPED, missing="mean").variances)


def test_refusals():
    for call, word in [
        (lambda: fw.Impute(-1), "n_axes"),
        (lambda: fw.famd(GAPPED, missing={"numeric": TWO, "categorical": fw.Impute(3)}), "same"),
        (lambda: fw.ca(GAPPED[NUMBERS].abs(), missing="impute"), "Write 0"),
        (lambda: fw.multiple_imputation(fw.pca(WHOLE)), "No cell"),
    ]:
        with pytest.raises(fw.DataError, match=word):
            call()
    assert fw.pca(GAPPED, missing=fw.Impute(99)).imputation.n_axes <= 5
