import numpy as np
import pandas as pd
import pytest
from scipy import stats

import facto_widgets as fw
from facto_widgets.interpret import resampling
from tests.analysis.cases import COUNTS, METHODS, NUMBERS, WORDS, assert_close, random_table

DATA = random_table(size=200)


def assert_near(found, expected, share=0.15):
    np.testing.assert_allclose(found, expected, rtol=share)


def test_hotelling_on_one_axis_is_students_test():
    pca = fw.pca(DATA[[*NUMBERS, "b"]])
    factor = pca.rows.coordinates[2]
    expected = stats.ttest_ind(factor[DATA["b"] == "p"], factor[DATA["b"] == "r"])
    found = fw.hotelling(pca, "b", "p", "r", axes=2)
    assert_close([found.t2, found.p_value], [expected.statistic**2, expected.pvalue])


def test_hotelling_on_a_plane_is_the_f_test_of_a_regression():
    pca, held = fw.pca(DATA[[*NUMBERS, "b"]]), DATA["b"] != "q"
    design = pca.rows.coordinates.loc[held, :2].assign(constant=1).to_numpy()
    target = 1.0 * (DATA["b"][held] == "p").to_numpy()
    residual, freedom = np.linalg.lstsq(design, target)[1][0], len(target) - 3
    f = (target.var() * len(target) - residual) / 2 / (residual / freedom)
    found = fw.hotelling(pca, "b", "p", "r")
    assert_close([found.f, found.p_value], [f, stats.f.sf(f, 2, freedom)])
    with pytest.raises(fw.DataError, match="too few"):
        fw.hotelling(fw.pca(DATA[NUMBERS][:3].assign(b=list("pqr"))), "b", "p", "r")


@pytest.mark.parametrize("counts", [None, "n1"])
@pytest.mark.parametrize("most_rows", [resampling.MOST_ROWS, 100])
def test_bootstrapped_categories_have_the_standard_error_of_a_mean(counts, most_rows, monkeypatch):
    monkeypatch.setattr(resampling, "MOST_ROWS", most_rows)
    mca = fw.mca(DATA, active=WORDS, counts=counts, n_axes=2)
    drawn = fw.bootstrap(mca, replicates=300)["categories"][:, 0]
    rows = DATA.index.repeat((DATA["a"] == "p") * (DATA[counts] if counts else 1))
    standard = mca.rows.coordinates.loc[rows] / np.sqrt(mca.eigenvalues["eigenvalue"][:2])
    assert_near(drawn.std(axis=0), standard.sem())
    assert (abs(drawn.mean(axis=0) - standard.mean()) < standard.sem() / 4).all()


def test_bootstrapped_correlations_match_scipy():
    pca = fw.pca(DATA[NUMBERS])
    expected = stats.bootstrap(
        (DATA["x"], pca.rows.coordinates[1]),
        lambda x, y: np.corrcoef(x, y)[0, 1],
        paired=True,
        n_resamples=1000,
        method="percentile",
        random_state=0,
    ).bootstrap_distribution
    drawn = fw.bootstrap(pca, replicates=300)["variables"][:, 0, 0]
    assert stats.ks_2samp(drawn, expected).pvalue > 0.01


def test_bootstrapped_profiles_have_multinomial_variance():
    table = fw.datasets.hair_eye()
    ca = fw.ca(table)
    drawn, roots = fw.bootstrap(ca, replicates=400), np.sqrt(ca.eigenvalues["eigenvalue"])
    for name, other, counts in (("rows", ca.columns, table), ("columns", ca.rows, table.T)):
        totals, standard = counts.sum(axis=1), other.coordinates / roots
        profiles = counts.div(totals, axis=0)
        variances = (profiles @ standard**2 - (profiles @ standard) ** 2).div(totals, axis=0)
        assert_near(drawn[name].std(axis=0), np.sqrt(variances))


def test_the_permutation_reference_matches_a_plain_loop():
    random, values = np.random.default_rng(1), DATA[NUMBERS + COUNTS].to_numpy(float)
    spectra = [
        np.linalg.eigvalsh(np.corrcoef(random.permuted(values, axis=0).T)) for _ in range(400)
    ]
    found = fw.permutation_reference(fw.pca(values))
    assert_near(found, np.quantile(spectra, 0.95, axis=0)[::-1], 0.03)


def test_the_reference_of_two_rows_of_counts_is_the_chi2_quantile():
    table = DATA[COUNTS][:2] + 50
    found = fw.permutation_reference(fw.ca(table), replicates=300)
    assert_near(found * table.sum().sum(), stats.chi2.ppf(0.95, 4))


def test_supplementary_groups_do_not_change_the_reference():
    groups = {"one": NUMBERS, "two": WORDS}
    wider = fw.mfa(DATA, groups | {"three": COUNTS}, supplementary_groups="three")
    assert_close(
        *(fw.permutation_reference(x, replicates=3) for x in (wider, fw.mfa(DATA, groups)))
    )


@pytest.mark.parametrize("name", ["pca", "ca", "mca", "hmfa", "mfa_counts", "juxtaposed"])
@pytest.mark.parametrize("draw", [fw.bootstrap, fw.permutation_reference])
def test_draws_follow_their_seed_and_report_progress(name, draw):
    analysis, steps = METHODS[name](DATA[:30]), []
    first, again, other = (
        dict(draw(analysis, replicates=2, seed=seed, progress=steps.append)) for seed in (1, 1, 2)
    )
    np.testing.assert_equal(first, again)
    assert any(not np.array_equal(first[key], other[key]) for key in first)
    assert steps == [0.5, 1] * 3


@pytest.mark.parametrize("missing", ["drop", "category", "passive", "spread", "impute"])
def test_a_reference_takes_any_treatment_of_gaps(missing):
    answers = fw.datasets.tea().iloc[:, :5].astype(object)
    answers.iloc[::9, 0] = None
    analysis = fw.mca(answers, missing=missing)
    reference = fw.permutation_reference(analysis, replicates=20)
    assert 1 < reference[1] / analysis.variances.mean() < 2


def test_individuals_that_are_counted_are_shuffled_as_those_that_are_listed():
    listed = fw.datasets.tea()[["Tea", "sugar", "sex"]].astype(str)
    listed = pd.concat([listed] * 8, ignore_index=True)
    listed["sex"] = np.random.default_rng(0).permutation(listed["sex"])
    roles = {"active": ["Tea", "sugar"], "supplementary": ["sex"]}
    counted = fw.mca(listed.value_counts().reset_index(), counts="count", **roles)
    fits = counted, fw.mca(listed, **roles)
    references = (fw.permutation_reference(x, replicates=400) for x in fits)
    np.testing.assert_allclose(*references, rtol=0.01)
    found, expected = (fw.permutation_test(x.between("sex"), replicates=1999) for x in fits)
    assert found.p_value == pytest.approx(expected.p_value, abs=0.05)
    assert found.expected == pytest.approx(1 / 2399, rel=0.08)
