"""Choosing a method, and what each adds to the explorer. Figures are Escofier and Pagès's."""

from io import BytesIO

import numpy as np
import pandas as pd
import pytest

import facto_widgets as fw
from facto_widgets.datasets.examples import EXAMPLES
from tests.analysis.cases import METHODS, NUMBERS, WORDS, assert_close, distances, random_table
from tests.widgets.user import (
    assert_reproduced,
    cities,
    control,
    controls,
    elements,
    lasso,
    send,
    status,
    text_of,
)

TABLE = random_table()


def eigenvalues(subject):
    return getattr(subject, "analysis", subject).eigenvalues["eigenvalue"].to_numpy()


def switch(explorer, method):
    next(x for x in controls(explorer) if x.name == "select").choose(method)


@pytest.mark.parametrize(
    ("table", "method"),
    [
        (TABLE[NUMBERS], "pca"),
        (fw.datasets.decathlon(), "pca"),
        (fw.datasets.tea(), "mca"),
        (TABLE[NUMBERS + WORDS], "famd"),
        (distances(TABLE[NUMBERS]), "pcoa"),
        (distances(TABLE[NUMBERS]).reset_index(drop=True), "pcoa"),
        (pd.concat({"n": TABLE[NUMBERS], "w": TABLE[WORDS]}, axis=1), "mfa"),
        (TABLE[NUMBERS].to_numpy(), "pca"),
        (BytesIO("ville;t;p\nBrest;6,1;3\nNice;7,5;1\nSète;5,8;2,5".encode("cp1252")), "pca"),
    ],
)
def test_a_method_is_picked_with_its_reason(explore, table, method):
    explorer = explore(table)
    assert explorer.analysis.method == method
    assert "because" in status(explorer)


def test_counts_are_offered_ca(explore):
    assert "Use CA" not in text_of(explore(TABLE[NUMBERS]))
    explorer = explore(fw.datasets.hair_eye())
    control(explorer, "Counts? Use CA").click()
    control(explorer, "Counts").click()
    assert "χ² = 106.66 on 9 degrees" in text_of(explorer)


def test_codes_are_offered_mca(explore):
    assert "Use MCA" not in text_of(explore(fw.datasets.hair_eye()))
    explorer = explore(TABLE[WORDS].apply(lambda column: pd.factorize(column)[0] + 1))
    control(explorer, "Codes? Use MCA").click()
    assert_close(eigenvalues(explorer), eigenvalues(fw.mca(TABLE[WORDS])))


def test_switching_keeps_the_rows_set_aside(explore):
    data = TABLE[NUMBERS + WORDS]
    explorer = explore(data, supplementary_rows=["r19"])
    for name in ("PCA", "MCA", "FAMD"):
        switch(explorer, name)
        expected = getattr(fw, name.lower())(data, supplementary_rows=["r19"])
        assert_close(eigenvalues(explorer), eigenvalues(expected))


def test_categories_are_crossed_for_ca(explore):
    explorer = explore(TABLE[["b", "c", "a"]])
    switch(explorer, "CA")
    assert_close(eigenvalues(explorer), eigenvalues(fw.ca(pd.crosstab(TABLE["b"], TABLE["c"]))))


def test_gaps_can_take_the_mean(explore):
    data = TABLE[NUMBERS].copy()
    data.iloc[0, 0] = np.nan
    explorer = explore(data)
    assert len(explorer.analysis.rows) == 20
    control(explorer, "Coding").click()
    control(explorer, "In numbers").choose("fill with the mean")
    assert_close(eigenvalues(explorer), eigenvalues(fw.pca(data.fillna(data.mean()))))


def test_groups_are_built_from_a_plain_table(explore):
    explorer = explore(data := TABLE[NUMBERS + WORDS])
    switch(explorer, "MFA")
    control(explorer, "+ Group").click()
    control(explorer, "a", nth=-1).click()
    control(explorer, "c", nth=-1).click(add=True)
    control(explorer, "Move here", nth=1).click()
    names = [x for x in controls(explorer) if x.attributes.get("value") == "Group 2"]
    names[0].fire("change", "words")
    expected = fw.mfa(data, {"Group 1": NUMBERS, "words": WORDS})
    assert_close(explorer.analysis.groups.coordinates, expected.groups.coordinates)
    assert explorer.analysis.groups.index.tolist() == ["Group 1", "words"]
    control(explorer, "Delete words; its variables are left out").click()
    assert explorer.active == NUMBERS
    assert_reproduced(explorer, data)


def test_a_group_dropped_on_an_empty_one_makes_a_hierarchy(explore):
    explorer = explore(fw.mfa(TABLE, {"n": NUMBERS, "w": WORDS}))
    control(explorer, "+ Group").click()
    [x for x in controls(explorer) if "drop" in x.events][2].fire("drop", "group 0")
    assert explorer.analysis.method == "hmfa"
    assert_reproduced(explorer, TABLE)


def test_without_balancing_mfa_is_pca_and_a_group_opens_alone(explore):
    explorer = explore(EXAMPLES["wine"]())
    control(explorer, "Balanced").fire("change", False)
    assert_close(eigenvalues(explorer), eigenvalues(fw.pca(fw.datasets.wine()[explorer.active])))
    control(explorer, "Groups").click()
    control(explorer, "Analysis").choose("taste alone")
    assert eigenvalues(explorer)[0] == pytest.approx(5.64, abs=0.01)


def test_three_way_analyses_roles_and_layers(explore):
    explorer, jobs = explore(EXAMPLES["jobs"]()), fw.datasets.jobs()
    for name, inertia in {"Juxtaposed": 1.326, "Within": 0.386, "Summed": 0.940}.items():
        control(explorer, "Analysis").choose(name)
        assert eigenvalues(explorer).sum() == pytest.approx(inertia, abs=0.001)
    control(explorer, "Make women supplementary").click()
    men = jobs[jobs["sex"] == "men"].pivot(index="job", columns="diploma", values="count")
    assert_close(eigenvalues(explorer), eigenvalues(fw.ca(men)))
    control(explorer, "Rows").choose("diploma")
    assert "CAP/BEP" in explorer.analysis.rows.index
    assert_reproduced(explorer, jobs)


def test_only_the_rows_of_a_three_way_table_can_be_set_aside(explore):
    explorer = explore(EXAMPLES["jobs"](), selection=["engineer", "engineer · men"])
    control(explorer, "Make 1 row supplementary").click()
    assert explorer.supplementary_rows == ["engineer"]
    control(explorer, "Analysis").choose("diploma × sex")
    explorer.selection = ["CAP/BEP"]
    assert (explorer.supplementary_rows, "Make 1 row" in text_of(explorer)) == ([], False)
    control(explorer, "Analysis").choose("Within")
    assert explorer.supplementary_rows == ["engineer"]


def test_a_column_goes_back_to_work_only_if_it_has_a_group(explore):
    explorer = explore(fw.mfa(TABLE, {"n": NUMBERS, "w": WORDS}), supplementary=["x", "n1"])
    explorer.supplementary = []
    assert explorer.active == NUMBERS + WORDS


@pytest.mark.parametrize("name", METHODS)
def test_any_point_is_explained(explore, name):
    explorer = explore(METHODS[name](TABLE), selection=["r1"])
    control(explorer, "Selection1").click()
    sums = [x.text for x in elements(explorer) if x.attributes.get("class") == "fw-sum"]
    found = [float(text.removeprefix("Coordinate").replace("−", "-")) for text in sums]
    assert_close(found, explorer.analysis.rows.coordinates.loc["r1", [1, 2]], 0.006)


def test_a_lasso_says_what_sets_its_rows_apart(explore):
    explorer = explore(cities())
    lasso(explorer, "rows", explorer.analysis.rows.index.isin(["Brest", "Nantes", "Rennes"]))
    lines = [x.text for x in elements(explorer) if x.name == "tr"]
    assert any(line.startswith("longitude−2.9") for line in lines)
    assert any(line.startswith("Jul−2.2") for line in lines)


def test_a_category_brings_its_rows(explore):
    explorer, food = explore(fw.datasets.food()), fw.datasets.food()
    overlay = explorer.maps[1].overlay
    send(overlay, pick=[0, 0], scene=overlay.scene["number"])
    variable, level = explorer.analysis.categories.index[0]
    assert explorer.selection == food.index[food[variable] == level].tolist()


def test_a_table_sorts_searches_and_sends_one_page(explore):
    explorer = explore(cities())

    def labels():
        return [x.text for x in controls(explorer) if x.text in fw.datasets.temperatures().index]

    control(explorer, "Rows").click()
    control(explorer, "Contribution", nth=1).click()
    assert labels()[:2] == ["Brest", "Strasbourg"]
    control(explorer, "Search").fire("input", "NI")
    assert labels() == ["Nice"]
    tall = explore(np.random.default_rng(0).normal(size=(3000, 3)))
    control(tall, "Data").click()
    assert sum(x.name == "tr" for x in elements(tall)) < 20


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_tab_of_every_example_opens(explore, name):
    launcher = explore(language="fr")
    [x for x in controls(launcher) if x.name == "button"][list(EXAMPLES).index(name)].click()
    explorer = launcher.explorer
    explorer.update(n_clusters=2, selection=explorer.analysis.rows.index[:1])
    for k in range(sum(x.attributes.get("role") == "tab" for x in controls(explorer))):
        [x for x in controls(explorer) if x.attributes.get("role") == "tab"][k].click()
        assert not explorer.store.refusal
        assert not {"nan", "None", "inf"} & {x.text for x in elements(explorer)}


@pytest.mark.parametrize("name", ["decathlon", "children", "tea"])
def test_switching_to_mfa_starts_from_the_same_analysis(explore, name):
    before = EXAMPLES[name]()
    explorer = explore(before)
    switch(explorer, "MFA")
    assert explorer.analysis.roles == before.roles
    assert_close(explorer.analysis.eigenvalues["percent"], before.eigenvalues["percent"])


def test_showing_the_tree_shares_its_cut(explore):
    explorer = explore(EXAMPLES["decathlon"](), views=("tree", "rows"))
    assert explorer.n_clusters == fw.cluster(explorer.analysis).n_clusters


def test_a_report_names_its_file(explore, tmp_path):
    fw.datasets.temperatures().to_csv(tmp_path / "cities.csv", sep=";")
    page = fw.report(explore(tmp_path / "cities.csv"), tmp_path / "report.html").read_text("utf-8")
    assert "cities.csv" in page
    assert "semicolons" in page
    assert str(tmp_path) not in page
