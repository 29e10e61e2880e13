"""The board, the line and the tabs say what the analysis really is."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency

import facto_widgets as fw
from tests.analysis.cases import NUMBERS, WORDS, assert_close, random_table
from tests.widgets.user import (
    assert_reproduced,
    assert_same,
    cities,
    control,
    elements,
    send,
    status,
    text_of,
)

SURVEY = random_table(size=80)[[*WORDS, "x"]].assign(
    age=np.arange(80) % 37 + 18, pweight=np.random.default_rng(1).lognormal(0, 0.7, 80)
)


def jobs(**options):
    sides = {"rows": "job", "columns": "diploma", "layers": "sex", "counts": "count"}
    return fw.three_way(fw.datasets.jobs(), **sides, **options)


def wines():
    return fw.mfa(fw.datasets.wine(), fw.datasets.wine_groups())


def with_class(widget, name):
    return [x for x in elements(widget) if name in x.attributes.get("class", "").split()]


def layer_roles(explorer):
    lines = with_class(explorer, "fw-group")
    return [line.attributes["class"].split()[-1].removeprefix("fw-") for line in lines]


def at_once(*clicks):
    """Events made on one picture, before the kernel has answered the first."""
    versions = [target.panel.tree["version"] for target, _, _ in clicks]
    for (target, kind, value), version in zip(clicks, versions, strict=True):
        send(target.panel, version=version, handler=target.events[kind], value=value)


def click(target):
    return target, "click", {"add": False}


def test_a_double_click_on_a_variable_is_one_step_and_the_line_stays_true(explore):
    explorer = explore(cities())
    at_once(*[click(control(explorer, "Jan"))] * 2)
    assert "Jan is now supplementary" in status(explorer)
    assert "do not move" not in status(explorer)
    explorer.undo()
    assert "Jan" in explorer.active


def test_a_double_click_on_a_command_runs_it_once(explore):
    explorer = explore(cities(), selection=["Brest", "Rennes"])
    control(explorer, "Selection2").click()
    at_once(*[click(control(explorer, "Keep as a variable"))] * 2)
    assert not explorer.store.refusal
    assert explorer.code().count("mark_rows") == 1


def test_two_clicks_on_flip_flip_twice(explore):
    explorer = explore(cities())
    at_once(*[click(control(explorer, "Flip"))] * 2)
    assert_same(explorer.analysis, cities())


def test_a_group_can_be_filled_as_soon_as_it_is_renamed(explore):
    explorer = explore(wines())
    control(explorer, "Groups").click()
    control(explorer, "Edit the groups").fire("change", True)
    moved = fw.datasets.wine_groups()["taste"][0]
    control(explorer, moved, -1).click()
    field = next(x for x in elements(explorer) if x.attributes.get("value") == "rest")
    position = list(fw.datasets.wine_groups()).index("rest")
    at_once((field, "change", "nose"), click(control(explorer, "Move here", position)))
    assert not explorer.store.refusal
    assert moved in explorer.analysis.separate("nose").roles
    assert f"{moved} is now in nose" in status(explorer)


def test_the_board_gives_layers_the_roles_that_the_analysis_gives_them(explore):
    first, second = fw.datasets.jobs()["sex"].unique()
    explorer = explore(jobs().summed())
    roles = dict(zip(sorted([first, second]), layer_roles(explorer), strict=True))
    assert set(roles.values()) == {"active"}
    control(explorer, "Analysis").choose(f"Based on {second}")
    assert sorted(layer_roles(explorer)) == ["active", "supplementary"]
    assert explorer.supplementary_groups == [first]
    assert f"Based on {second}" in status(explorer)
    control(explorer, second).click()  # the base has no other role to take
    assert_close(explorer.analysis.rows.eigenvalues, jobs().summed(second).rows.eigenvalues)
    control(explorer, first).click()
    assert f"{first} is now left out" in status(explorer)
    assert not [x for x in explorer.analysis.rows.index if x.endswith(f"· {first}")]


@pytest.mark.parametrize("part", ["Within", "job × diploma"])
def test_an_analysis_with_no_place_for_supplementary_layers_offers_none(explore, part):
    table = random_table(size=200)
    explorer = explore(fw.three_way(table.rename(columns={"a": "job", "b": "diploma"}),
                                    rows="job", columns="diploma", layers="c"))  # fmt: skip
    explorer.supplementary_groups = ["p"]
    control(explorer, "Analysis").choose(part)
    assert "supplementary" not in layer_roles(explorer)
    assert layer_roles(explorer).count("out") == 1
    with pytest.raises(fw.DataError, match="cannot be supplementary"):
        explorer.supplementary_groups = ["q"]


def test_the_line_names_each_change(explore):
    explorer = explore(fw.famd(SURVEY))
    control(explorer, "Weight by pweight").click()
    assert "weighted by “pweight”" in status(explorer)
    control(explorer, "Coding").click()
    control(explorer, "p").fire("change", True)
    control(explorer, "Make passive").click()
    assert "a · p is now passive" in status(explorer)
    control(explorer, "Survey weights").choose("none")
    assert "all weigh the same" in status(explorer)
    switch(explorer, "Three-way")
    assert "now Three-way. a, b and c are crossed" in status(explorer)


def switch(explorer, method):
    next(x for x in elements(explorer) if x.name == "select").choose(method)


def test_switching_to_ca_counts_the_active_rows_and_nothing_else(explore):
    data = SURVEY[["a", "b", "age"]]
    explorer = explore(data, supplementary_rows=data.index[:9])
    switch(explorer, "CA")
    expected = chi2_contingency(pd.crosstab(data["a"][9:], data["b"][9:]), correction=False)
    assert explorer.analysis.contingency.chi2.statistic == pytest.approx(expected.statistic)
    assert "a and b are crossed, each row counting once" in status(explorer)
    assert "not counted" in status(explorer)
    assert_reproduced(explorer, data)
    switch(explorer, "MCA")
    assert explorer.supplementary_rows == list(data.index[:9])


def test_switching_a_weighted_survey_to_ca_keeps_weights_as_weights(explore):
    data = SURVEY[["a", "b", "pweight"]].eval("pweight = 1000 * pweight")
    explorer = explore(fw.mca(data, weights="pweight"))
    switch(explorer, "CA")
    scaled = fw.ca(fw.cross(SURVEY, "a", "b", weights="pweight"))
    assert explorer.analysis.contingency.chi2.p_value == pytest.approx(
        scaled.contingency.chi2.p_value
    )


def test_counts_in_long_form_are_counted(explore):
    long = SURVEY.groupby(["a", "b"]).size().reset_index(name="people")
    explorer = explore(long)
    switch(explorer, "CA")
    assert_close(
        explorer.analysis.rows.eigenvalues, fw.ca(pd.crosstab(SURVEY.a, SURVEY.b)).rows.eigenvalues
    )
    assert "counts in “people”" in status(explorer)


def test_a_table_of_frequencies_is_analysed_as_the_people_that_it_counts(explore):
    long = SURVEY.groupby(WORDS).size().reset_index(name="Freq")
    explorer = explore(long)
    assert_close(explorer.analysis.rows.eigenvalues, fw.mca(SURVEY[WORDS]).rows.eigenvalues)
    assert "as many individuals as “Freq”" in status(explorer)


def test_frequencies_by_year_keep_their_counts_in_every_method(explore):
    people = SURVEY[["a", "b"]].assign(year=2010 + 5 * (np.arange(80) % 3))
    explorer = explore(people.value_counts().reset_index(name="Effectif"))
    assert_close(explorer.analysis.rows.eigenvalues, fw.mca(people).rows.eigenvalues)
    for method in ("CA", "Three-way"):
        switch(explorer, method)
        assert explorer.analysis.contingency.observed.sum().sum() == 80


def test_a_total_layer_is_supplementary_on_the_board_until_it_is_clicked(explore):
    layers = {name: pd.crosstab(x["b"], x["c"]) for name, x in SURVEY.groupby("a")}
    explorer = explore(fw.three_way(layers | {"Total": sum(layers.values())}))
    assert layer_roles(explorer) == ["active", "active", "supplementary"]
    control(explorer, "Total").click()
    assert layer_roles(explorer) == ["active"] * 3
    assert explorer.analysis.contingency.observed.sum().sum() == 160


def test_shares_are_offered_no_test_and_weights_a_corrected_one(explore):
    explorer = explore(fw.ca(pd.crosstab(SURVEY["b"], SURVEY["c"], normalize="index")))
    assert "chance" not in text_of(explorer)
    control(explorer, "Counts").click()
    assert "nothing can be tested" in text_of(explorer)
    explorer = explore(fw.ca(fw.cross(SURVEY, "b", "c", weights="pweight")))
    control(explorer, "Counts").click()
    assert "Rao and Scott" in text_of(explorer)


def test_a_total_of_measures_does_not_set_the_frame(explore):
    sales = random_table(size=12)[NUMBERS] + 20
    with_total = explore(pd.concat([sales, sales.sum().to_frame("Total").T]))
    extents = [x.maps[0].overlay.scene["extent"] for x in (with_total, explore(sales))]
    assert_close(*extents)
    assert "Total reaches beyond the frame" in text_of(with_total)


def test_a_report_tells_of_weights_and_passive_categories(tmp_path):
    fw.report(fw.mca(SURVEY, weights="pweight", passive=[("b", "r")]), tmp_path / "r.html")
    page = re.sub(r"<[^>]+>", "|", (tmp_path / "r.html").read_text("utf-8"))
    assert re.search(r"Survey weights\|+pweight\|+Passive categories \(1\)\|+b · r", page)
    assert "Left out" not in page


def test_the_start_screen_takes_no_setting_of_the_explorer(explore):
    with pytest.raises(fw.DataError, match=r"\.explorer\.ellipses"):
        explore().ellipses = "hulls"


def test_weights_join_no_group(explore):
    explorer = explore(fw.famd(SURVEY, weights="pweight"))
    before = explorer.analysis.eigenvalues["percent"]
    switch(explorer, "MFA")
    assert_close(explorer.analysis.eigenvalues["percent"], before)


def test_dropped_rows_stay_in_sight(explore):
    data = random_table(size=50)[NUMBERS].assign(flat=1)
    data.iloc[:7, 0] = data.iloc[4:12, 1] = np.nan
    explorer = explore(data, missing="drop")
    assert "12" in status(explorer)
    assert [chip.text for chip in with_class(explorer, "fw-idle")] == ["flat"]
    explorer.supplementary_rows = [data.index[20]]
    assert "12 of 50 rows dropped" in text_of(explorer)
    control(explorer, "Coding").click()
    control(explorer, "3", -1).click()
    assert "x is now supplementary. 4 rows that were dropped come back" in status(explorer)


def test_a_total_row_can_be_brought_back(explore):
    table = pd.crosstab(SURVEY["b"], SURVEY["c"], margins=True)
    explorer = explore(fw.ca(table), selection=["All"])
    control(explorer, "Bring 1 row back").click()
    assert explorer.analysis.rows.active.all()
    assert "All is active again" in status(explorer)
    assert_reproduced(explorer, table)


def bars(explorer):
    """Each line of the Axes tab's cards: its name, its figure and its bar's width."""
    found = []
    for line in (x for x in elements(explorer) if x.name == "tr" and "fw-bar" in str(x.children)):
        name, figure = (cell[2][0] for cell in line.children[:2])
        width = float(re.search(r"width:([\d.]+)%", str(line.children))[1])
        found.append((name, float(figure.replace("−", "-").rstrip("%")), width))
    return found


def test_a_correlation_is_drawn_on_a_scale_from_minus_one_to_one(explore):
    drawn = bars(explore(cities(), axes=(1, 5)))
    assert min(abs(figure) for _, figure, _ in drawn) < 0.1
    assert all(width == pytest.approx(50 * abs(figure), abs=0.4) for _, figure, width in drawn)


def test_the_axes_of_ca_are_read_by_the_contributions_of_rows_and_columns(explore):
    ca = fw.ca(pd.crosstab(SURVEY["b"].str.upper(), SURVEY["c"]))
    expected = pd.concat([ca.columns.contributions[1], ca.rows.contributions[1]])
    drawn = {name: figure for name, figure, _ in bars(explore(ca))[: len(expected)]}
    assert drawn == pytest.approx(expected.to_dict(), abs=0.051)


def test_the_first_line_calls_no_column_supplementary_that_is_left_out(explore):
    table = fw.datasets.tea()
    assert "numeric one is supplementary" in status(explore(table))
    told = explore(table, supplementary=["sex"])
    assert "age" not in told.supplementary
    assert "supplementary" not in status(told).partition("categorical.")[2][:40]


def test_a_subcloud_counts_its_own_gaps_and_moves_no_row_between_classes(explore):
    table = fw.datasets.tea().iloc[:, :18].astype(object).assign(half=["a", "b"] * 150)
    table.iloc[:30, 0] = None
    explorer = explore(fw.mca(table, supplementary="half"), n_clusters=3)
    explorer.apply("subcloud", {"half": "a"})
    assert "15 gaps" in text_of(explorer)
    assert "change class" not in status(explorer)
