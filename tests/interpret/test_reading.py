"""Planted structures are found, and noise raises few false alarms."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import facto_widgets as fw
from tests.analysis.cases import METHODS, assert_close, random_table
from tests.interpret.planted import NOISE, PLANTED, SMOOTH, kinds_found, unrelated_groups

SHAPES = {"outlier", "rare_category", "group", "partition"}


@pytest.mark.parametrize("name", PLANTED)
def test_a_planted_structure_is_found(name):
    kind, axis, build = PLANTED[name]
    assert sum((kind, axis) in found for found in kinds_found(build, 10)) >= 9


@pytest.mark.parametrize("name", NOISE)
def test_noise_raises_no_more_alarms_than_a_test_at_5_percent(name):
    claims = (found - {("units", None)} for found in kinds_found(NOISE[name], 40))
    alarms = sum(found != {("no_structure", None)} for found in claims)
    assert alarms <= stats.binom.ppf(1 - 0.05 / len(NOISE), 40, 0.05)


@pytest.mark.parametrize("name", SMOOTH)
def test_a_smooth_factor_shows_no_outlier_and_no_gap(name):
    readings = kinds_found(SMOOTH[name], 20)
    assert sum(any(kind in SHAPES for kind, _ in found) for found in readings) <= 2


def test_unrelated_groups_have_no_common_factor():
    assert sum(("common_factor", 1) in found for found in kinds_found(unrelated_groups, 20)) <= 2


@pytest.mark.parametrize(("name", "elements"), [("outlier", [0]), ("group", range(15))])
def test_a_finding_names_the_planted_rows(name, elements):
    kind, _, build = PLANTED[name]
    findings = fw.interpret(build(np.random.default_rng(0))).findings
    assert next(f.elements for f in findings if f.kind == kind) == tuple(elements)


def test_the_remedy_for_rare_categories_removes_them():
    analysis = PLANTED["rare_category"][2](np.random.default_rng(0))
    finding = next(f for f in fw.interpret(analysis).findings if f.kind == "rare_category")
    mended = fw.mca(analysis.table.frame, passive=finding.remedies[0].arguments)
    assert "rare_category" not in {f.kind for f in fw.interpret(mended).findings}


def test_shares_and_presences_are_not_tested_as_counts():
    hair, answers = fw.datasets.hair_eye(), fw.datasets.tea().iloc[:, :18]
    for table in (hair / 313, pd.get_dummies(answers, dtype=int)):
        assert "opposition" in {f.kind for f in fw.interpret(fw.ca(table)).findings}


@pytest.mark.parametrize("unit", [1e-100, 1e100])
def test_units_change_no_finding(unit):
    months = fw.datasets.temperatures().iloc[:, :12]
    found, expected = (fw.interpret(fw.pca(months * x, scale=False)).findings for x in (unit, 1))
    assert [(f.kind, f.elements) for f in found] == [(f.kind, f.elements) for f in expected]


def test_the_within_analysis_tests_conditional_independence():
    cube = np.random.default_rng(0).integers(1, 50, (3, 6, 4))
    test = fw.three_way(dict(enumerate(cube))).within().contingency.departure_chi2
    parts = [stats.chi2_contingency(cube[:, :, j]) for j in range(4)]
    assert_close(test.statistic, sum(part.statistic for part in parts))
    assert test.degrees_of_freedom == sum(part.dof for part in parts)


@pytest.mark.parametrize("name", [*PLANTED, *METHODS])
def test_french_and_flips_change_no_finding(name):
    random = np.random.default_rng(0)
    analysis = PLANTED[name][2](random) if name in PLANTED else METHODS[name](random_table())
    english, french = fw.interpret(analysis), fw.interpret(analysis.flip(1), "fr")
    for first, second in zip(english.findings, french.findings, strict=True):
        assert (first.kind, first.axis) == (second.kind, second.axis)
        assert first.text != second.text


def test_labels_stay_text():
    cities = fw.datasets.temperatures().iloc[:, :12].rename({"Brest": "<b>{0}</b>"})
    assert "&lt;b&gt;{0}&lt;/b&gt;" in fw.interpret(fw.pca(cities))._repr_html_()


@pytest.mark.parametrize("count", [3, 4])
@pytest.mark.parametrize("seed", range(5))
def test_a_few_clumps_are_no_arch(count, seed):
    random = np.random.default_rng(seed)
    values = random.normal(size=(count, 200)).repeat(20, 0) + random.normal(size=(20 * count, 200))
    assert "guttman" not in {finding.kind for finding in fw.interpret(fw.pca(values)).findings}


def test_a_long_gradient_is_an_arch_and_no_blocks():
    sites, optima = np.linspace(0, 10, 40), np.linspace(0, 10, 18)
    counts = np.random.default_rng(0).poisson(25 * np.exp(-((sites[:, None] - optima) ** 2) / 1.5))
    analysis = fw.ca(counts)
    assert analysis.variances[0] > 0.9
    kinds = {finding.kind for finding in fw.interpret(analysis).findings}
    assert kinds & {"guttman", "partition"} == {"guttman"}


def test_variables_that_are_opposed_make_no_size_effect():
    random = np.random.default_rng(0)
    loadings = [[1, 1, -1, -1], [0.6, 0.6, 0.6, 0.6]]
    values = random.normal(size=(300, 2)) @ loadings + 0.3 * random.normal(size=(300, 4))
    assert "size_effect" not in {x.kind for x in fw.interpret(fw.pca(values)).findings}


def test_columns_on_two_levels_are_read_with_a_supplementary_group():
    random = np.random.default_rng(0)
    values = (
        random.normal(size=(18, 2)) @ random.normal(size=(2, 9)) + random.normal(size=(18, 9)) / 2
    )
    table = pd.DataFrame(values, columns=pd.MultiIndex.from_product([list("xyz"), list("abc")]))
    flat = table.set_axis([a + b for a, b in table], axis=1)
    groups = {name: [name + x for x in "abc"] for name in "xyz"}
    fits = fw.mfa(table, supplementary_groups="z"), fw.mfa(flat, groups, supplementary_groups="z")
    first, second = ([x.kind for x in fw.interpret(fit).findings] for fit in fits)
    assert first == second


@pytest.mark.parametrize("rows", [200, 5_000])
@pytest.mark.parametrize("method", ["pca", "mca", "mfa"])
def test_variables_that_are_linked_to_nothing_make_no_axis(method, rows):
    def axes_read(seed):
        random = np.random.default_rng(seed)
        values = random.normal(size=(rows, 16))
        values[:, :12] += 1.5 * random.normal(size=(rows, 1))
        table = pd.DataFrame(values > 0 if method == "mca" else values).add_prefix("v")
        groups = {f"g{k}": list(table.columns[4 * k : 4 * k + 4]) for k in range(4)}
        options = {"groups": groups} if method == "mfa" else {}
        return len(fw.interpret(getattr(fw, method)(table, **options)).axes)

    assert sum(axes_read(seed) == 1 for seed in range(10)) >= 8


def blocks(seed, rows, sizes, unrelated=0):
    """Independent blocks of linked variables."""
    random = np.random.default_rng(seed)
    linked = [1.4 * random.normal(size=(rows, 1)).repeat(size, 1) for size in sizes]
    signal = np.hstack([*linked, np.zeros((rows, unrelated))])
    return pd.DataFrame(signal + random.normal(size=signal.shape)).add_prefix("v")


def in_thirds(table):
    return table.apply(lambda x: pd.qcut(x, 3, labels=[*"abc"]).astype(str))


def kinds_in(analysis):
    return {finding.kind for finding in fw.interpret(analysis).findings}


@pytest.mark.parametrize(("sizes", "unrelated"), [([3], 1), ([3, 3], 0), ([4, 3], 0)])
def test_unrelated_variables_share_no_size_effect(sizes, unrelated):
    for seed in range(10):
        assert "size_effect" not in kinds_in(fw.pca(blocks(seed, 500, sizes, unrelated)))


def test_a_few_rare_answers_make_no_arch():
    for seed in range(10):
        table = in_thirds(blocks(seed, 400, [5], 2))
        table.iloc[:4, [0, 5, 6]] = "rare"
        assert "guttman" not in kinds_in(fw.mca(table))


def test_a_subcloud_of_uneven_answers_has_no_axis_of_noise():
    parts = (fw.mca(in_thirds(blocks(k, 600, [6]))).subcloud({"v0": "c"}) for k in range(10))
    assert sum(len(fw.interpret(part).axes) <= 2 for part in parts) >= 8


def test_a_small_but_clear_second_factor_of_an_mca_is_read():
    assert fw.interpret(fw.mca(blocks(0, 3_000, [12, 3]) > 0)).axes == (1, 2)


def test_named_rows_have_the_words_that_are_said_of_them():
    random = np.random.default_rng(0)
    rates = 0.1 * np.exp(random.normal(size=(3, 80)))[random.integers(3, size=150)]
    counts = pd.DataFrame(random.poisson(rates)).add_prefix("w").rename("doc{}".format)
    text = " ".join(finding.text for finding in fw.interpret(fw.ca(counts)).findings)
    assert "doc" in text
    for claim in (x for x in re.split("[;.]", text) if "high share" in x):
        assert counts.loc[re.findall(r"doc\d+", claim), re.findall(r"w\d+", claim)].all(axis=None)


def test_the_tail_of_the_cloud_is_not_set_aside_with_an_outlier():
    named = []
    for seed in range(10):
        table = blocks(seed, 60, [4, 3])
        table.iloc[5, [0, 5]] = 70
        named += [x.elements for x in fw.interpret(fw.pca(table)).findings if x.kind == "outlier"]
    assert set(named) == {(5,)}


def test_a_share_of_the_weight_is_not_called_a_share_of_the_rows():
    table = in_thirds(blocks(1, 400, [5], 2))
    table.iloc[:60, [5, 6]] = "rare"
    reading = fw.interpret(fw.mca(table, weights=pd.Series([0.1] * 60 + [1] * 340)))
    (rare,) = (x for x in reading.findings if x.kind == "rare_category")
    assert "1.7% of the total weight" in rare.text
