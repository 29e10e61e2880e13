"""Analyses that the theory says are the same, and results worked out from their definitions."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import facto_widgets as fw
from tests.analysis.cases import (
    COUNTS,
    METHODS,
    NUMBERS,
    WORDS,
    assert_close,
    assert_identical,
    assert_same_map,
    assert_same_up_to_sign,
    distances,
    layers,
    random_table,
)

DATA = random_table(size=40)


def values(analysis):
    return analysis.eigenvalues["eigenvalue"].to_numpy()


def test_mca_is_the_ca_of_the_indicator_and_burt_tables():
    mca, indicators = fw.mca(DATA[WORDS]), pd.get_dummies(DATA[WORDS], dtype=int)
    assert_same_map(fw.ca(indicators), mca)
    assert_close(fw.ca(indicators).columns.cos2, mca.categories.cos2)
    assert_close(mca.burt, indicators.T @ indicators)
    assert_close(fw.cross(DATA, WORDS, WORDS), mca.burt)
    burt = fw.ca(mca.burt)
    assert_close(values(burt), values(mca) ** 2)
    assert_close(burt.columns.coordinates, mca.categories.coordinates * np.sqrt(values(mca)))


def test_corrected_rates_of_two_variables_come_from_their_cross_table():
    simple = fw.ca(fw.cross(DATA, "b", "c")).eigenvalues["percent"]
    rates = fw.mca(DATA[["b", "c"]]).eigenvalues
    for name in ("benzecri_percent", "greenacre_percent"):
        assert_close(rates[name], [*simple, 0, 0, 0])


def test_famd_of_one_kind_is_pca_or_mca():
    assert_identical(fw.famd(DATA[NUMBERS]), fw.pca(DATA[NUMBERS]))
    famd, mca = fw.famd(DATA[WORDS]), fw.mca(DATA[WORDS])
    assert_close(famd.rows.coordinates, mca.rows.coordinates * np.sqrt(3))
    assert_close(famd.links.coordinates, mca.links.coordinates)


@pytest.mark.parametrize("columns", [NUMBERS, WORDS, NUMBERS + WORDS])
def test_mfa_with_one_variable_in_each_group_is_famd(columns):
    mfa, famd = fw.mfa(DATA, {name: [name] for name in columns}), fw.famd(DATA[columns])
    assert_same_map(mfa, famd)
    assert_close(mfa.groups.coordinates, famd.links.coordinates)


@pytest.mark.parametrize(
    ("group", "method"),
    [
        (fw.Group(NUMBERS), fw.pca),
        (fw.Group(WORDS), fw.mca),
        (fw.Group(NUMBERS + WORDS), fw.famd),
        (fw.Group(COUNTS, frequencies=True), fw.ca),
    ],
)
def test_one_group_alone_is_its_own_analysis_with_a_first_eigenvalue_of_one(group, method):
    mfa, own = fw.mfa(DATA, {"only": group}), method(DATA[group.columns])
    assert_same_map(mfa.groups.separate["only"], own)
    assert_close(mfa.rows.coordinates, own.rows.coordinates / np.sqrt(values(own)[0]))
    assert_close(mfa.partial_points(), mfa.rows.coordinates)


def test_unbalanced_mfa_is_pca():
    mfa = fw.mfa(DATA, {"one": NUMBERS, "two": COUNTS}, balance=False)
    assert_same_map(mfa, fw.pca(DATA[NUMBERS + COUNTS]))


def test_a_supplementary_group_may_reuse_columns_and_lands_on_its_twin():
    groups = {"one": NUMBERS, "two": WORDS}
    mfa = fw.mfa(DATA, groups | {"twin": WORDS}, supplementary_groups="twin")
    assert_same_map(mfa, fw.mfa(DATA, groups))
    assert_close(mfa.groups.coordinates.loc["twin"], mfa.groups.coordinates.loc["two"])
    assert mfa.groups.rv.loc["twin", "two"] == pytest.approx(1)


def test_each_parent_is_the_mean_of_its_partial_points():
    points = METHODS["hmfa"](DATA).partial_points().swaplevel()
    for parent, children in {"top": ["inner", "words"], "top/inner": ["one", "two"]}.items():
        assert_close(sum(points.loc[f"{parent}/{x}"] for x in children) / 2, points.loc[parent])


def test_distances_give_unscaled_pca():
    options = {"weights": DATA["n1"], "supplementary_rows": ["r3"]}
    pcoa, pca = (
        fw.pcoa(distances(DATA[NUMBERS]), **options),
        fw.pca(DATA[NUMBERS], scale=False, **options),
    )
    assert_same_up_to_sign(pcoa.rows.coordinates, pca.rows.coordinates)
    assert_same_map(fw.pcoa(50 - distances(DATA[NUMBERS]), similarities=True, **options), pcoa)
    groups = {"one": NUMBERS, "two": COUNTS}
    several = fw.mfa_of_distances({name: distances(DATA[x]) for name, x in groups.items()})
    mfa = fw.mfa(DATA, {name: fw.Group(x, scale=False) for name, x in groups.items()})
    assert_same_up_to_sign(several.rows.coordinates, mfa.rows.coordinates)
    assert_close(several.groups.rv, mfa.groups.rv)


def test_distances_that_are_not_euclidean_report_their_negative_share():
    table = distances(DATA[NUMBERS], "cityblock")
    centring = np.eye(40) - 1 / 40
    spectrum = np.linalg.eigvalsh(-centring @ table.to_numpy() ** 2 @ centring / 80)[::-1]
    pcoa = fw.pcoa(table)
    assert_close(values(pcoa), spectrum[spectrum > 1e-9])
    assert_close(
        pcoa.notes[0].places["share"], -100 * spectrum[spectrum < 0].sum() / abs(spectrum).sum()
    )


def test_contingency_tables_match_scipy():
    counts = DATA[COUNTS]
    ca, test = fw.ca(counts), stats.chi2_contingency(counts, correction=False)
    tables = ca.contingency
    assert_close(list(vars(tables.chi2).values()), [test.statistic, test.dof, test.pvalue])
    assert_close(values(ca).sum(), test.statistic / counts.sum().sum())
    assert_close(tables.expected, test.expected_freq)
    assert_close(ca.reconstruct(0), test.expected_freq)
    assert_close(tables.departures, counts / test.expected_freq - 1)
    assert_close(tables.row_profiles, counts.div(counts.sum(axis=1), axis=0))
    assert_close(tables.column_profiles, counts / counts.sum())
    assert_same_up_to_sign(fw.ca(counts.T).rows.coordinates, ca.columns.coordinates)


def test_a_model_that_holds_the_first_axis_leaves_the_others():
    ca = fw.ca(DATA[COUNTS] + 100)
    assert_close(values(fw.ca(DATA[COUNTS] + 100, model=ca.reconstruct(1))), values(ca)[1:])


@pytest.mark.parametrize("seed", range(6))
def test_juxtaposed_inertia_is_summed_plus_within(seed):
    random = np.random.default_rng(seed)
    cube = random.poisson(random.uniform(0, 9, (3, 6, 4)))
    cube[0, 1] = cube[1, :, 2] = 0
    three = fw.three_way({k: pd.DataFrame(x) for k, x in enumerate(cube)})
    summed, juxtaposed, within = three.summed(), three.juxtaposed(), three.within()
    assert_close(values(juxtaposed).sum(), values(summed).sum() + values(within).sum())
    split = juxtaposed.split_inertia("column", of="columns")
    assert_close(split.between["total"].sum(), values(summed).sum())
    assert_same_map(summed, fw.ca(cube.sum(axis=0)))
    assert_close(values(three.margin("layer", "row")), values(fw.ca(cube.sum(axis=2))))


def test_three_way_takes_tables_counts_or_records():
    tables = layers(DATA[:5])
    long = pd.concat({k: x.stack() for k, x in tables.items()}, names=["t", "i", "j"]).reset_index(
        name="n"
    )
    roles, expected = {"rows": "i", "columns": "j", "layers": "t"}, fw.three_way(tables).within()
    assert_same_map(fw.three_way(long, counts="n", **roles).within(), expected)
    assert_same_map(
        fw.three_way(long.loc[long.index.repeat(long["n"])], **roles).within(), expected
    )
    tables[2002] = tables[2002].iloc[::-1, ::-1]
    assert_same_map(fw.three_way(tables).within(), expected)


def test_a_column_may_be_called_total():
    tables = layers(DATA[:5])
    renamed = fw.three_way({k: x.rename(columns={"n1": "total"}) for k, x in tables.items()})
    assert_close(renamed.summed().rows.coordinates, fw.three_way(tables).summed().rows.coordinates)
    assert_same_map(renamed.juxtaposed(), fw.three_way(tables).juxtaposed())


def test_mortality_by_year():
    table = fw.datasets.mortality()
    ages = [name[:-5] for name in table.columns[:9]]
    years = {1979: table.iloc[:, :9], 2006: table.iloc[:, 9:]}
    three = fw.three_way({year: x.set_axis(ages, axis=1) for year, x in years.items()})
    assert_same_map(three.juxtaposed(), fw.ca(table))
    assert_same_map(three.summed(base=2006), fw.ca(years[2006]))


@pytest.mark.parametrize("name", METHODS)
def test_between_and_within_add_up(name):
    analysis = METHODS[name](DATA, n_axes=100)
    split, rows = analysis.split_inertia(DATA["c"]), analysis.rows
    assert_close(
        split.between.sum() + split.within.sum(), [values(analysis).sum(), *values(analysis)]
    )
    assert_close(split.qualities.sum(axis=1), 1)
    held = rows.weight * (DATA["c"].reindex(rows.index) == "p")
    assert_close(split.between.loc["p"].iloc[1:], (held @ rows.coordinates) ** 2 / held.sum())


def test_the_separate_analysis_of_a_parent_is_the_mfa_of_its_groups():
    wines, groups = fw.datasets.wine(), fw.datasets.wine_groups()
    inner = {name: groups[name] for name in ("rest", "shaken")}
    found = fw.hmfa(wines, {"nose": inner, "taste": groups["taste"]}).separate("nose")
    expected = fw.mfa(wines, inner)
    assert_close(found.groups.inertia_ratio, expected.groups.inertia_ratio)
    kinds = ([x.kind for x in fw.interpret(each).findings] for each in (found, expected))
    assert next(kinds) == next(kinds)
    for view in ("rows", "circle"):
        assert fw.plot(found, view).axes
