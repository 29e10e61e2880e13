"""Keys, totals and dates shape no axis unless they are named; real measures always do."""

import numpy as np
import pandas as pd
import pytest

import facto_widgets as fw
from facto_widgets.engine.subtotals import find_subtotals
from tests.analysis.cases import COUNTS, NUMBERS, WORDS, assert_close, random_table

SIZE = 60
DATA = random_table(size=SIZE).reset_index(drop=True)
RANDOM = np.random.default_rng(13)
METHODS = {"pca": NUMBERS, "mca": WORDS, "famd": NUMBERS + WORDS, "ca": COUNTS}
KEYS = {
    "id": RANDOM.permutation(SIZE) + 500,
    "RespondentID": RANDOM.choice(10**6, SIZE, replace=False),
    "household_id": np.repeat(np.arange(SIZE // 2), 2) * 7,
    "N° dossier": np.sort(RANDOM.choice(5000, SIZE, replace=False)),
    "seed": RANDOM.integers(10**8, 2 * 10**9, SIZE),
    "customer_number": RANDOM.choice(10**6, SIZE, replace=False),
    "Patient": RANDOM.permutation(SIZE) + 1,
    "NUMMEN": RANDOM.choice(10**5, SIZE, replace=False),
    "respondent": RANDOM.choice(10**5, SIZE, replace=False) + 10**5,
    "Unnamed: 0": np.arange(SIZE),
    "quest": np.delete(np.arange(1, SIZE + 4), [7, 20, 33]),
    "email": [f"person{k}@example.org" for k in range(SIZE)],
}
DATES = {
    "day": pd.date_range("2021-03-01", periods=SIZE),
    "sent": [f"{k % 28 + 1:02}/0{k % 3 + 1}/2024" for k in range(SIZE)],
    "stamp": [f"2024-01-0{k % 4 + 1} 10:30" for k in range(SIZE)],
    "visit": [20240101 + k % 28 + 100 * (k % 5) for k in range(SIZE)],
    "timestamp": 1.7e9 + RANDOM.uniform(0, 1e6, SIZE),
    "birth date": RANDOM.integers(20_000, 40_000, SIZE),
    "Jour": 45_300 + np.arange(SIZE) * 7 % 40,
    "visit_day": 45_300.5 + np.arange(SIZE) * 37 % 400,
    "birthdate": 21_000 + np.arange(SIZE) * 3_571 % 15_000,
    "Date": np.r_[np.nan, 45_300 + np.arange(1, SIZE) * 7 % 40],
    "trading day": 45_300 + 7 * np.arange(SIZE),
    "hour": [f"{9 + k % 9}:{k % 25:02}" for k in range(SIZE)],
    "wait": pd.to_timedelta(RANDOM.integers(1, 900, SIZE), "s"),
}
MEASURES = {
    "age": np.arange(1, SIZE + 1),
    "Rank": np.arange(1, SIZE + 1),
    "altitude": np.sort(RANDOM.choice(3000, SIZE, replace=False)),
    "population": np.sort(RANDOM.choice(10**7, SIZE, replace=False))[::-1],
    "number of rooms": RANDOM.integers(1, 30, SIZE),
    "lines of code": RANDOM.choice(10**5, SIZE, replace=False),
    "index": RANDOM.normal(100, 9, SIZE),
    "weight": RANDOM.normal(70, 9, SIZE),
    "humid": RANDOM.choice(100, SIZE, replace=False),
    "built": RANDOM.integers(1900, 2020, SIZE),
    "revenue": RANDOM.integers(19_000_000, 21_000_000, SIZE),
    "steps per day": 21_000 + 9 * np.arange(SIZE),
    "day of treatment": np.arange(SIZE) * 7 % 40,
    **dict.fromkeys(
        ["day_sales", "age in days", "sales to date", "candidate"],
        21_000 + np.arange(SIZE) * 3_571 % 15_000,
    ),
}


def eigenvalues(analysis):
    return analysis.eigenvalues["eigenvalue"]


def assert_same_axes(first, second):
    assert_close(eigenvalues(first), eigenvalues(second))


def said(analysis):
    return " ".join(note.text("en") for note in analysis.notes)


def counts(rows=7, columns=5, seed=0):
    random = np.random.default_rng(seed)
    cells = random.poisson(random.gamma(2, 25, (rows, columns))) + 1
    return pd.DataFrame(cells, [f"r{k}" for k in range(rows)], [f"c{k}" for k in range(columns)])


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", [*KEYS, *DATES])
def test_a_key_or_a_date_is_left_out_aloud(method, name):
    fit, clean = getattr(fw, method), DATA[METHODS[method]]
    analysis = fit(clean.assign(**{name: (KEYS | DATES)[name]}))
    assert_same_axes(analysis, fit(clean))
    assert name in said(analysis)


@pytest.mark.parametrize("name", [*KEYS, *DATES])
@pytest.mark.parametrize("columns", [NUMBERS, WORDS, NUMBERS + WORDS])
def test_the_explorer_follows_the_same_rule(columns, name):
    with_it, without = DATA[columns].assign(**{name: (KEYS | DATES)[name]}), DATA[columns]
    explorer, expected = fw.explore(with_it), fw.explore(without)
    assert explorer.analysis.method == expected.analysis.method
    assert_same_axes(explorer.analysis, expected.analysis)
    explorer.close(), expected.close()


@pytest.mark.parametrize("name", [*MEASURES, "id", "seed"])
def test_a_real_measure_stays_in_and_so_does_a_named_key(name):
    data = DATA[NUMBERS].assign(**{name: (MEASURES | KEYS)[name]})
    analysis = fw.pca(data, active=list(data) if name in KEYS else None)
    assert_close(eigenvalues(analysis), np.linalg.eigvalsh(data.corr())[::-1])
    assert not analysis.notes


def test_a_named_date_is_read_in_days():
    data = DATA[NUMBERS].assign(day=DATES["day"])
    in_days = data.assign(day=np.arange(SIZE) + 0.5)
    assert_same_axes(fw.pca(data, active=list(data), scale=False), fw.pca(in_days, scale=False))


def test_a_table_of_rankings_keeps_the_one_that_sorts_it():
    ranks = pd.DataFrame({judge: RANDOM.permutation(15) + 1 for judge in "ABCD"}).sort_values("A")
    assert fw.pca(ranks).variables.active.all()
    assert len(fw.pca(ranks).variables) == 4


@pytest.mark.parametrize("method", ["pca", "mca", "famd"])
@pytest.mark.parametrize("option", ["weights", "counts"])
def test_the_column_that_gave_the_weights_is_no_variable(method, option):
    fit = getattr(fw, method)
    data = DATA[METHODS[method]].assign(k=np.arange(SIZE) % 4 + 1)
    expected = fit(data, **{option: "k"})
    for given in (data["k"], data["k"].rename(None), data["k"] * 1):
        analysis = fit(data, **{option: given})
        assert_same_axes(analysis, expected)
        assert "k" not in analysis.roles


def test_survey_weights_that_were_not_given_are_no_variable_either():
    data = DATA[NUMBERS].assign(pweight=RANDOM.lognormal(3, 1, SIZE))
    assert_same_axes(fw.pca(data), fw.pca(DATA[NUMBERS]))
    assert "not weighted" in said(fw.pca(data))


def test_weights_are_known_by_their_values_once_rescaled():
    data = DATA[NUMBERS].assign(k=RANDOM.lognormal(0, 1, SIZE))
    rescaled = pd.Series(data["k"].to_numpy() / data["k"].mean())
    assert_same_axes(fw.pca(data, weights=rescaled), fw.pca(data, weights="k"))


@pytest.mark.parametrize("name", ["poids", "poids_final", "PONDQAA", "WTFINL", "hh_weight"])
def test_among_answers_a_weight_is_told_from_a_body_weight(name):
    answers, random = DATA[[*WORDS, *NUMBERS]], np.random.default_rng(5)
    assert name not in fw.famd(answers.assign(**{name: random.lognormal(7, 0.6, SIZE)})).roles
    for measured in (random.normal(70, 12, SIZE), random.lognormal(3, 0.6, SIZE).round(1)):
        assert fw.famd(answers.assign(**{name: measured})).roles[name] == "active"


def test_sums_of_money_in_text_are_no_key():
    incomes = [f"{k + 1} {7 * k + 100} €" for k in range(SIZE - 1)]
    with pytest.raises(fw.DataError, match=r"income.*holds numbers.*NSP"):
        fw.famd(DATA[WORDS].assign(income=[*incomes, "NSP"]))


def test_years_that_name_the_rows_of_measures_are_supplementary():
    analysis = fw.pca(DATA[NUMBERS].assign(Année=range(1960, 1960 + SIZE)))
    assert_same_axes(analysis, fw.pca(DATA[NUMBERS]))
    assert analysis.roles["Année"] == "supplementary"
    assert fw.pca(DATA[NUMBERS].assign(year=MEASURES["built"])).roles["year"] == "active"


def test_the_statistics_under_a_spreadsheet_are_supplementary():
    clean = DATA[NUMBERS].rename(index="plot {}".format)
    table = pd.concat([clean, clean.agg(["mean", "std", "min", "max"])])
    assert_same_axes(fw.pca(table), fw.pca(clean))
    assert_same_axes(fw.pca(table.reset_index()), fw.pca(clean))
    assert fw.pca(clean.rename({f"plot {SIZE - 1}": "Max"})).rows.active.all()


def with_margins(table, name="Total"):
    table = table.assign(**{name: table.sum(axis=1)})
    return pd.concat([table, table.sum().to_frame(name).T])


def with_subtotals(table):
    north, south = table.iloc[:3], table.iloc[3:]
    sums = [part.sum().to_frame(name).T for name, part in {"N": north, "S": south}.items()]
    return pd.concat([north, sums[0], south, sums[1], table.sum().to_frame("Country").T])


def with_a_slip(table):
    table = with_margins(table)
    table.loc["r2", "Total"] += 9
    return table


LAYOUTS = {
    "named margins": with_margins,
    "unnamed margins": lambda table: with_margins(table, "France"),
    "margins first": lambda table: with_margins(table, "Ensemble").iloc[::-1, ::-1],
    "subtotals": with_subtotals,
    "subtotals and a margin": lambda table: with_subtotals(table.assign(All=table.sum(axis=1))),
    "parts that lie apart": lambda table: table.assign(mixed=table["c0"] + table["c3"]),
    "a slip": with_a_slip,
    "years": lambda table: table.assign(Year=[1991, 1995, 1996, 2003, 2010, 2011, 2019]),
    "births": lambda table: table.assign(born=[1802, 1799, 1840, 1871, 1913, 1821, 1897]),
    "years with no such name": lambda table: table.assign(wave=range(1990, 2025, 5)),
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize("seed", range(3))
def test_totals_and_years_among_counts_are_supplementary(layout, seed):
    clean = counts(seed=seed)
    table = layout(clean)
    analysis = fw.ca(table)
    assert_same_axes(analysis, fw.ca(clean))
    assert len(analysis.rows) == len(table)
    assert len(analysis.columns) + len(analysis.variables) == table.shape[1]
    assert "supplementary" in said(analysis)


def test_counts_that_lie_near_two_thousand_are_no_years():
    table = pd.DataFrame(RANDOM.poisson([1950, 1800, 900, 4000], (12, 4)))
    assert fw.ca(table).columns.active.sum() == 4


def test_subtotals_stand_for_parts_that_are_set_aside():
    clean = counts()
    table = with_subtotals(clean)
    assert_same_axes(fw.ca(table, supplementary_rows=clean.index), fw.ca(table.loc[["N", "S"]]))
    assert_same_axes(fw.ca(table, supplementary_rows="r0"), fw.ca(clean[1:]))


def test_the_somme_is_a_place():
    shares = counts(9).rename({"r8": "Somme"}).apply(lambda x: 100 * x / x.sum(), axis=1)
    table = pd.concat([shares, shares.mean().to_frame("Ensemble").T])
    assert_same_axes(fw.pca(table), fw.pca(shares))


def test_a_total_category_in_long_form_is_not_counted_twice():
    long = DATA.groupby(WORDS).size().reset_index(name="n")
    again = long.groupby(["a", "b"], as_index=False)["n"].sum().assign(c="Total")
    table = pd.concat([long, again], ignore_index=True)
    assert_same_axes(fw.mca(table, counts="n"), fw.mca(DATA[WORDS]))
    assert_close(fw.cross(table, "a", "b", counts="n"), pd.crosstab(DATA["a"], DATA["b"]))
    assert_same_axes(fw.mca(table, weights="n"), fw.mca(DATA[WORDS]))
    assert_close(fw.cross(table, "a", "b", weights="n"), pd.crosstab(DATA["a"], DATA["b"]))
    assert fw.mca(table, counts="n", total_rows="active").rows.active.all()


@pytest.mark.parametrize("shape", [(3, 5, 4), (2, 8, 3), (4, 5, 2)])
def test_the_sum_of_layers_is_not_taken_for_a_total(shape):
    cells = RANDOM.integers(50, 500, shape)
    layers = {t: pd.DataFrame(cells[:, :, t]) for t in range(shape[2])}
    assert_same_axes(fw.three_way(layers).summed(), fw.ca(cells.sum(axis=2)))


def test_rounded_totals_are_totals():
    exact = counts(8, 6) * 1.037
    assert_same_axes(fw.ca(with_margins(exact).round()), fw.ca(exact.round()))


def test_named_totals_are_active():
    table = with_margins(counts())
    analysis = fw.ca(table, active=list(table), total_rows="active")
    # Both margins double the mass of each side and add no departure.
    assert_close(eigenvalues(analysis)[:4], eigenvalues(fw.ca(counts())) / 4)
    assert analysis.rows.active.all()


@pytest.mark.parametrize("summary", ["sum", "mean"])
@pytest.mark.parametrize("fit", [fw.pca, fw.famd])
def test_a_last_row_that_sums_up_measures_is_supplementary(fit, summary):
    clean = DATA[NUMBERS].abs().rename(index="shop {}".format)
    name = {"sum": "TOTAL", "mean": "Moyenne"}[summary]
    analysis = fit(pd.concat([clean, clean.agg(summary).round(2).to_frame(name).T]))
    assert_same_axes(analysis, fit(clean))
    assert name in said(analysis)


def test_a_row_that_is_only_called_total_stays_in():
    firms = DATA[NUMBERS].abs()[:12].rename(index={11: "Total"})
    firms.iloc[-1] = firms.max()
    assert fw.pca(firms).rows.active.all()


def test_a_measure_that_adds_up_others_stays_in_unless_it_is_called_a_total():
    parts = DATA[NUMBERS].abs()
    assert fw.pca(parts.assign(length=parts.sum(axis=1))).variables.active.all()
    assert_same_axes(fw.pca(parts.assign(Total=parts.sum(axis=1))), fw.pca(parts))


@pytest.mark.parametrize("shape", [(3, 3), (4, 3), (6, 2), (12, 4), (20, 20), (200, 6)])
@pytest.mark.parametrize("mean", [2, 8, 60])
def test_chance_makes_no_totals(shape, mean):
    random = np.random.default_rng([*shape, mean])
    for _ in range(25):
        margins = np.outer(*(random.gamma(2, 0.5, size) for size in shape))
        analysis = fw.ca(pd.DataFrame(random.poisson(mean * margins) + np.eye(*shape) + 1))
        assert analysis.rows.active.all()
        assert analysis.columns.active.all()


def test_marks_out_of_ten_are_answers_like_the_others():
    data = DATA[WORDS].assign(mark=np.arange(SIZE) % 11, agree=np.arange(SIZE) // 3 % 5 + 1)
    expected = fw.mca(data.astype(str))
    assert_same_axes(fw.mca(data), expected)
    explorer = fw.explore(data)
    assert_same_axes(explorer.analysis, expected)
    explorer.close()


def test_a_number_that_mca_leaves_aside_points_to_the_keyword():
    data = DATA[WORDS].assign(mark=np.arange(SIZE) % 21, agree=np.arange(SIZE) % 5)
    assert "categorical=" in said(fw.mca(data))


def test_a_variable_with_too_many_categories_is_refused_not_taken_for_a_key():
    towns = pd.DataFrame({"town": np.arange(9000) % 1500, "sex": np.arange(9000) % 7 % 2})
    with pytest.raises(fw.DataError, match=r"town.*1,500"):
        fw.mca("x" + towns.astype(str))


def test_a_separate_analysis_has_only_its_own_columns():
    groups = fw.datasets.wine_groups()
    separate = fw.mfa(fw.datasets.wine(), groups).separate("rest")
    assert list(separate.roles) == groups["rest"]


def test_a_country_under_its_regions_is_a_total_whatever_its_name():
    random = np.random.default_rng(0)
    regions = pd.DataFrame(random.gamma(3, size=(12, 5)), [f"region {k}" for k in range(12)])
    whole = [*regions.sum()[:2], *np.average(regions.iloc[:, 2:], 0, regions[0])]
    table = pd.concat([regions, pd.DataFrame([whole], ["Freedonia"])])
    assert fw.pca(table).variances == pytest.approx(fw.pca(regions).variances)


def test_decimals_beside_whole_counts_are_measurements_unless_they_follow_the_totals():
    random = np.random.default_rng(0)
    counts = pd.DataFrame(random.poisson(np.outer(range(2, 22), [1, 2, 3, 2, 1, 4])))
    table = counts.assign(pH=random.uniform(4, 8, 20), weighted=counts[5] * 1.013)
    analysis = fw.ca(table)
    assert analysis.variables.index.tolist() == ["pH"]
    assert analysis.variances == pytest.approx(fw.ca(table.drop(columns="pH")).variances)
    assert analysis.columns.active.all()
    assert len(fw.ca(table, active=table.columns).columns) == 8


def districts(summary, is_first, regions=13):
    """Their table, and the same with a row for each region."""
    random, parts, lines = np.random.default_rng(regions), [], []
    for region in range(regions):
        size = random.integers(2, 9)
        rates = pd.DataFrame(random.normal(20, 3, (size, 5)), columns=[*"abcde"])
        if summary == "weighted":
            rates["a"] = random.integers(70_000, 2_000_000, size)
        line = rates.mean()
        if summary == "weighted":
            line[:] = rates["a"].sum(), *np.average(rates.iloc[:, 1:], 0, rates["a"])
        parts.append(rates.rename(f"district {region}.{{}}".format).round(1))
        lines += [parts[-1], line.round(1).to_frame(f"region {region}").T][:: -1 if is_first else 1]
    return pd.concat(parts), pd.concat(lines)


@pytest.mark.parametrize("summary", ["mean", "weighted"])
@pytest.mark.parametrize("is_first", [False, True])
@pytest.mark.parametrize("regions", [6, 60])
def test_regions_among_their_districts_are_supplementary(summary, is_first, regions):
    clean, table = districts(summary, is_first, regions)
    assert_same_axes(fw.pca(table), fw.pca(clean))
    assert "region 0" in said(fw.pca(table))
    assert fw.pca(table, total_rows="active").rows.active.all()


def test_regions_are_found_under_a_country_in_one_block_and_with_one_district():
    clean, table = districts("weighted", False)
    regions, island = table.drop(clean.index), clean[:1].rename("isle {}".format) * 0.9
    whole = [clean["a"].sum(), *np.average(clean.iloc[:, 1:], 0, clean["a"]).round(1)]
    country = pd.DataFrame([whole], ["Freedonia"], clean.columns)
    for parts in ([clean], [table], [clean.sample(frac=1, random_state=0), regions]):
        assert_same_axes(fw.pca(pd.concat([*parts, country])), fw.pca(clean))
    gapped = table.copy()
    gapped.loc["district 4.0", "a"] = np.nan
    assert len(fw.pca(pd.concat([gapped, country]), missing="mean").total_rows) == len(regions) + 1
    thousands = table.assign(a=(table["a"] / 1000).round())
    assert_same_axes(fw.pca(thousands), fw.pca(thousands.loc[clean.index]))
    twice = pd.concat([table, island, island.rename("all {}".format)])
    assert_same_axes(fw.pca(twice), fw.pca(pd.concat([clean, island])))


def test_regions_stand_for_districts_that_are_set_aside():
    clean, table = districts("mean", False)
    assert_same_axes(fw.pca(table, supplementary_rows=clean.index), fw.pca(table.drop(clean.index)))


@pytest.mark.parametrize("shape", [(8, 3), (30, 2), (30, 20), (150, 6)])
def test_chance_makes_no_regions(shape):
    random = np.random.default_rng(shape)
    for _ in range(10):
        noise, size = random.normal(size=shape), random.normal(size=(shape[0], 1))
        for cells in (
            (20 + 5 * noise).round(1),
            np.exp(5 + 2 * noise + size).round(),
            (np.exp(3 + size) * random.uniform(1, 3, shape[1])).round(1),
            (50 + noise.cumsum(axis=0)).round(2),
            random.choice([0, 33.333, 66.667, 100], shape),
            2.54 * random.integers(58, 78, shape),
        ):
            assert not find_subtotals(cells)


@pytest.mark.parametrize("name", ["{}".format, "{} of {}".format, lambda *_: None])
@pytest.mark.parametrize("statistics", [["mean", "std"], ["median"], ["sum", "mean", "max"]])
@pytest.mark.parametrize("seed", range(3))
def test_statistics_under_each_block_of_replicates_are_supplementary(name, statistics, seed):
    random, blocks = np.random.default_rng(seed), []
    for juice in "ABCDE":
        values = (random.uniform(5, 30, 5) + random.normal(size=(3, 5))).round(1)
        blocks.append(pd.DataFrame(values, [f"{juice}{k}" for k in range(3)]))
    lines = [
        pd.concat([x, x.agg(statistics).round(2).rename(lambda s, x=x: name(s, x.index[0]))])
        for x in blocks
    ]
    for table in (pd.concat(lines), pd.concat(lines).reset_index()):
        assert_same_axes(fw.pca(table), fw.pca(pd.concat(blocks)))


def test_blends_dilutions_and_a_size_called_average_are_individuals():
    pure = np.random.default_rng(0).uniform(5, 40, (6, 2, 5))
    for third in (pure.mean(axis=1), pure.sum(axis=1) * [1.01, 1, 0.99, 1.02, 0.98]):
        cells = np.concatenate([pure, third[:, None]], axis=1).reshape(18, 5).round(1)
        analysis = fw.pca(pd.DataFrame(cells + 0.1 * np.eye(18, 5)).rename("oil {}".format))
        assert analysis.rows.active.all()
    sized = DATA[NUMBERS].assign(size=np.resize(["small", "large", "large", "average"], SIZE))
    assert fw.pca(sized).rows.active.all()


@pytest.mark.parametrize("spread", ["Écart-type", "ET", "σ"])
@pytest.mark.parametrize("is_in_replicates", [False, True])
def test_a_field_trial_leaves_out_its_replicates_numbers_and_its_statistics(
    spread, is_in_replicates
):
    random, plots, lines = np.random.default_rng(0), [], []
    for dose in ("N0", "N60", "N90", "N120"):
        plots.append(pd.DataFrame(random.normal(20, 3, (4, 4)).round(1), columns=[*"abcd"]))
        block = pd.concat([plots[-1], plots[-1].agg(["mean", "std"]).round(2)])
        block.insert(
            0, "Rép", [1, 2, 3, 4, *(["Moyenne", spread] if is_in_replicates else ["", ""])]
        )
        block.insert(
            0, "dose", [dose] * 4 + ([dose] * 2 if is_in_replicates else ["Moyenne", spread])
        )
        lines.append(block)
    reading = fw.inspect_file(pd.concat(lines).to_csv(index=False).encode())
    assert not reading.doubts
    analysis = fw.pca(reading.table)
    assert_same_axes(analysis, fw.pca(pd.concat(plots)))
    assert "Moyenne" in said(analysis)
