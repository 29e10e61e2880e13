"""Filled cells make nothing surer, and the regions of multiple imputation hold the truth."""

import numpy as np
import pandas as pd
import pytest

import facto_widgets as fw
from facto_widgets.engine.inference import draws_region
from tests.analysis.test_imputation import METHODS, NUMBERS, holed, structured
from tests.widgets.user import control


def noise(seed, together, size=60):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(random.normal(size=(size, 8)))
    return table.mask(
        random.random((size, 2 if together else 8)).repeat(4 if together else 1, 1) < 0.3
    )


def explored(table):
    return fw.explore(table).analysis


def answers(table):
    return (table > 0).astype(str).mask(table.isna())


@pytest.mark.parametrize("together", [False, True])
@pytest.mark.parametrize(("method", "coded"), [(fw.pca, lambda x: x), (fw.mca, answers)])
def test_noise_gets_no_structure_even_when_axes_are_forced(method, coded, together):
    analyses = (method(coded(noise(seed, together)), missing=fw.Impute(2)) for seed in range(60))
    claims = sum(fw.interpret(each).findings[0].kind != "no_structure" for each in analyses)
    assert claims <= 7


def test_noise_stays_under_its_reference_and_gets_few_axes():
    analyses = [fw.pca(noise(seed, False), missing=fw.Impute(2)) for seed in range(10)]
    assert (
        sum(x.variances[0] > fw.permutation_reference(x, replicates=30)[1] for x in analyses) <= 2
    )
    chosen = [fw.pca(noise(seed, False), missing="impute").imputation.n_axes for seed in range(20)]
    assert chosen.count(0) >= 15


def test_tests_count_only_the_answers_that_were_given():
    table = holed(structured(), 0.3)
    analysis = METHODS["mca"](table, missing=fw.Impute(2))
    factor = analysis.rows.coordinates[1][analysis.rows.active]
    given = factor[table["a"].reindex(factor.index) == "p"]
    n, k = len(factor), len(given)
    expected = given.mean() / factor.std(ddof=0) * np.sqrt(k * (n - 1) / (n - k))
    assert analysis.categories.v_tests.loc[("a", "p"), 1] == pytest.approx(expected)


def coverage(method, size, share, seeds):
    """Of the true places of the rows with gaps, and of the true correlations."""
    held = {"rows": [], "variables": []}
    for seed in seeds:
        whole = structured(size, seed)
        analysis = method(holed(whole, share, seed), missing="impute")
        drawn, factors = fw.multiple_imputation(analysis), analysis.rows.coordinates[[1, 2]]
        active = analysis.variables.index[analysis.variables.is_active]
        true = {
            "rows": (np.flatnonzero(analysis.filled_shares), analysis.project(whole).positions),
            "variables": (
                range(len(active)),
                np.array([factors.corrwith(whole[c]) for c in active]),
            ),
        }
        for cloud, (points, places) in true.items():
            for k in points:
                centre = drawn[cloud][:, k, :2].mean(axis=0)
                inverse = np.linalg.pinv(draws_region(drawn[cloud][:, k, :2] - centre), 1e-9)
                held[cloud].append(
                    (places[k, :2] - centre) @ inverse @ (places[k, :2] - centre) <= 1
                )
    return {cloud: np.mean(hits) for cloud, hits in held.items() if hits}


@pytest.mark.parametrize("name", ["pca", "mca", "mfa"])
def test_regions_cover_the_truth(name):
    found = coverage(METHODS[name], 80, 0.15, range(6))
    assert 0.89 <= found["rows"] <= 0.99
    assert found.get("variables", 1) >= 0.8


def test_bootstrap_regions_grow_with_what_is_unknown():
    table = holed(structured(), 0.3)
    filled = METHODS["pca"](table, missing=fw.Impute(2))
    as_if_known = METHODS["pca"](filled.completed)
    spreads = [
        fw.bootstrap(x)["variables"][..., :2].var(axis=0).sum() for x in (filled, as_if_known)
    ]
    assert spreads[0] > 1.2 * spreads[1]


def sentence(table):
    reading = fw.interpret(fw.famd(table, missing={"numeric": "impute"}))
    return next(finding.text for finding in reading.findings if finding.kind == "gaps")


def test_the_reading_says_how_gaps_fall():
    table, lots = structured(200), np.random.default_rng(0).random(200)
    assert "together in “u” and “v”" in sentence(
        table.assign(u=table.u[lots > 0.2], v=table.v[lots > 0.2])
    )
    shy = table.assign(u=table.u[(table.x < table.x.median()) | (lots > 0.7)])
    assert "lack “u” have a higher “x”" in sentence(shy)
    by_chance = (table.assign(**holed(table[NUMBERS], 0.1, seed)) for seed in range(20))
    assert sum("chance" in text or "together" in text for text in map(sentence, by_chance)) <= 2


@pytest.mark.parametrize("open_with", [lambda x: fw.pca(x, missing="impute"), explored])
def test_columns_that_are_never_seen_together_do_not_share_a_map(open_with):
    table = structured()[NUMBERS].copy()
    table.iloc[:50, :3] = table.iloc[50:, 3:] = np.nan
    analysis, alone = open_with(table), fw.pca(table.iloc[:50, 3:])
    assert analysis.variances == pytest.approx(alone.variances)
    assert any("and for “u”, “v” and “w”" in note for note in analysis.notes)
    assert len(analysis.rows) == 50


def test_a_shared_column_does_not_tell_the_links_between_two_sets():
    table = structured()[NUMBERS].copy()
    table.iloc[:50, :3] = table.iloc[50:, 3:] = np.nan
    explorer = fw.explore(table.assign(shared=np.cos(np.arange(len(table)))))
    assert explorer.active == [*NUMBERS[3:], "shared"]
    control(explorer, "Analyse the other set").click()
    assert explorer.active == [*NUMBERS[:3], "shared"]


def test_groups_that_share_no_row_have_no_rv():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 16)))
    table.iloc[:20, :2] = table.iloc[20:, 2:4] = np.nan
    groups = {"A": [0, 1], "B": [2, 3], "C": list(range(4, 16))}
    rv = fw.mfa(table, groups=groups, missing="impute").groups.rv
    assert np.isnan(rv.loc["A", "B"])
    assert 0 <= rv.loc["A", "C"] < 0.5


@pytest.mark.parametrize(("link", "width"), [(0, 1), (0.7, 1), (0.7, 4)])
def test_rv_is_that_of_the_complete_table_on_average(link, width):
    groups, errors = {"A": [0, 1, 2, 3], "B": [4, 5, 6, 7], "C": [8, 9, 10, 11]}, []
    for seed in range(40):
        random = np.random.default_rng(seed)
        common, own = random.normal(size=(80, 2)), random.normal(size=(3, 80, 2))
        factors = link * common + np.sqrt(1 - link**2) * own
        table = pd.DataFrame(np.hstack(factors @ random.normal(size=(3, 2, 4))))
        table += 0.7 * random.normal(size=table.shape)
        gapped = table.mask((random.random((80, 12 // width)) < 0.3).repeat(width, 1))
        filled = fw.mfa(gapped, groups=groups, missing=fw.Impute(3))
        error = filled.groups.rv - fw.mfa(table, groups=groups).groups.rv
        errors.append(error.to_numpy()[[0, 0, 1], [1, 2, 2]])
    assert abs(np.mean(errors)) < 0.02


def test_the_reading_tells_each_treatment_for_what_it_does():
    table = holed(structured()[NUMBERS])
    aside = table.index[table.isna().any(axis=1)]
    assert "gaps" not in str(
        fw.interpret(fw.pca(table, missing="impute", supplementary_rows=aside))
    )
    assert "weakens the links" in str(fw.interpret(fw.pca(table, missing="mean")))


def test_no_row_has_two_answers_in_the_burt_table():
    burt = METHODS["mca"](holed(structured()), missing="impute").burt.loc["a", "a"].to_numpy()
    assert (burt == np.diag(np.diag(burt))).all()
    assert burt.sum() == pytest.approx(80)
