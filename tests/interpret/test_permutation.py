"""Permutation tests reject one time in twenty on noise, and the reading follows them."""

import numpy as np
import pandas as pd
import pytest

import facto_widgets as fw

SIZE = 40


def numbers(random, width=5, prefix="x"):
    return pd.DataFrame(random.normal(size=(SIZE, width))).add_prefix(prefix)


def classes(random):
    return pd.Series(random.choice(list("abc"), SIZE, p=[0.6, 0.3, 0.1]))


def counts(random):
    """Rows of very uneven totals, which vary more than counts drawn by chance."""
    means = random.lognormal(2, 1, (SIZE, 1)) * random.gamma(3, 1 / 3, (SIZE, 6))
    return pd.DataFrame(1 + random.poisson(means))


def oversampled(random):
    by = classes(random)
    return fw.pca(numbers(random), weights=by.map({"a": 1.0, "b": 3.0, "c": 8.0})).between(by)


def beside_counts(random):
    ca = fw.ca(counts(random))
    return fw.coinertia(fw.pca(numbers(random), weights=ca.rows.weight), ca)


def counted(random):
    cells = pd.DataFrame(random.choice(list("ab"), (200, 4))).add_prefix("q").value_counts()
    return fw.mca(cells.reset_index(), counts="count", supplementary="q3").between("q3")


PAIRS, TIMES = pd.Series(np.arange(SIZE) // 2), pd.Series(np.arange(SIZE) % 2)
NOISE = {
    "repeated": lambda r: fw.pca(numbers(r)).within(PAIRS).between(TIMES),
    "rv_within": lambda r: fw.coinertia(*(fw.pca(numbers(r, 4, x)).within(PAIRS) for x in "xz")),
    "between": lambda r: fw.pca(numbers(r)).between(classes(r)),
    "rda": lambda r: fw.pca(numbers(r)).constrain(numbers(r, 3, "z")),
    "cca": lambda r: fw.ca(counts(r)).constrain(numbers(r, 2, "z")),
    "partial": lambda r: fw.pca(numbers(r)).within(classes(r)).constrain(numbers(r, 2, "z")),
    "rv": lambda r: fw.coinertia(fw.pca(numbers(r)), fw.pca(numbers(r, 3, "z"))),
    "rv_of_counts": beside_counts,
    "oversampled": oversampled,
    "counted": counted,
}


def rejections(name, tables):
    analyses = (NOISE[name](np.random.default_rng(seed)) for seed in range(tables))
    return sum(fw.permutation_test(x, replicates=39).p_value <= 0.05 for x in analyses)


@pytest.mark.parametrize("name", NOISE)
def test_noise_is_rejected_one_time_in_twenty(name):
    assert 8 <= rejections(name, 400) <= 35  # 99.9% of the binomial law


def test_a_link_is_found_and_the_observed_order_gives_the_share():
    random = np.random.default_rng(0)
    by, table = numbers(random, 2, "z"), numbers(random)
    pca = fw.pca(table.add(by["z0"], axis=0), weights=pd.Series(random.uniform(1, 3, SIZE)))
    for analysis in pca.constrain(by), fw.coinertia(pca, fw.pca(by, weights=pca.rows.weight)):
        test, rows = fw.permutation_test(analysis), np.arange(SIZE)
        assert (test.statistic, test.p_value) == (analysis.share, 0.001)
        observed = analysis.origin.permuted(rows, analysis.rows.weights)(rows[None])[0]
        assert observed == pytest.approx(analysis.share)
    assert fw.permutation_test(pca.within(by)).p_value == 0.001


def test_chance_explains_one_share_for_each_degree_of_freedom():
    expected = fw.permutation_test(NOISE["rda"](np.random.default_rng(1))).expected
    assert expected == pytest.approx(3 / (SIZE - 1), rel=0.05)


@pytest.mark.parametrize(
    "derive",
    [
        lambda x, r: x.between(classes(r)),
        lambda x, r: x.constrain(numbers(r, 3, "z")).rotate(2),
        lambda x, r: x.within(pd.Series(np.arange(SIZE) // 2)),
        lambda x, r: x.subcloud(classes(r) == "a"),
        lambda x, r: x.rotate(2),
    ],
)
def test_the_reading_finds_nothing_in_noise(derive):
    claims = 0
    for random in map(np.random.default_rng, range(400, 500)):
        reading = fw.interpret(derive(fw.pca(numbers(random)), random))
        claims += reading.findings[-1].kind != "no_structure"
    assert claims <= 11


def test_what_was_made_from_the_active_variables_gets_no_test():
    random = np.random.default_rng(0)
    table = numbers(random).assign(u=classes(random), v=classes(random))
    famd, cells = fw.famd(table), fw.cross_factors(table, "u", "v")["u × v"]
    explorer = fw.explore(numbers(random), n_clusters=3)
    explorer.apply("add_classes", "kind")
    made = famd.between(cells), famd.between(fw.cluster(famd, 3).labels)
    for analysis in *made, explorer.analysis.between("kind"):
        with pytest.raises(fw.DataError, match="sure to find a link"):
            fw.permutation_test(analysis)
