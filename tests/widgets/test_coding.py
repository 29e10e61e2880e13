"""A recoding step does what it says, and changes nothing else."""

import numpy as np
import pandas as pd
import pytest

import facto_widgets as fw
from facto_widgets.session.edits import showing
from tests.widgets.user import (
    Control,
    assert_reproduced,
    control,
    controls,
    elements,
    panels,
    status,
    text_of,
)

TEA = fw.datasets.tea()[["How", "Tea", "where", "age"]].astype({"How": object})
GAPPED = TEA.assign(How=TEA["How"].mask(np.arange(300) % 10 == 0))
COUNTS = pd.DataFrame(
    np.random.default_rng(0).integers(5, 90, (12, 5)), list("abcdefghijkl"), list("VWXYZ")
)


def edit(explorer, column):
    french = explorer.language == "fr"
    control(explorer, "Codage" if french else "Coding").click()
    control(explorer, "Variable").choose(column)
    return explorer


def tick(explorer, *levels):
    for level in levels:
        control(explorer, level).fire("change", True)


def lines(explorer):
    """The cells of the Coding tab's table, with its headings."""
    table = next(x for x in elements(explorer) if "fw-traits" in x.attributes.get("class", ""))
    rows = [Control(table.panel, *row) for part in table.children for row in part[2]]
    return [[Control(x.panel, *cell).text for cell in x.children] for x in rows]


def select(explorer, cloud, *labels):
    positions = explorer.analysis.cloud(cloud).index.get_indexer(labels)
    explorer.store.change(lambda state: showing.select(state, {cloud: positions}))
    next(x for x in controls(explorer) if x.text.startswith("Selection")).click()


def aside(cloud):
    return cloud.index[~cloud.is_active].tolist()


def test_a_merge_takes_its_name_and_ticks_clear(explore):
    explorer = edit(explore(fw.mca(TEA)), "How")
    tick(explorer, "other")
    control(explorer, "Make passive").click()
    tick(explorer, "lemon", "milk")
    control(explorer, "Name").fire("change", "with something")
    control(explorer, "Merge").click()
    merged = fw.merge_categories(TEA, "How", ["lemon", "milk"], "with something")
    expected = fw.mca(merged, passive=[("How", "other")])
    assert explorer.analysis.categories.index.equals(expected.categories.index)
    assert np.allclose(explorer.analysis.eigenvalues, expected.eigenvalues)
    assert not [x for x in elements(panels(explorer)[-1]) if "checked" in x.attributes]
    assert_reproduced(explorer, TEA)


def test_passive_categories_stay_passive(explore):
    explorer = edit(explore(fw.mca(GAPPED, passive=[("How", "other")], missing="passive")), "How")
    before = explorer.analysis
    tick(explorer, "other", "milk")
    control(explorer, "Merge").click()
    assert "“other” is passive and “milk” is active" in status(explorer)
    assert explorer.analysis is before
    control(explorer, "Order").click()
    assert np.allclose(explorer.analysis.eigenvalues, before.eigenvalues)
    tick(explorer, "other", "(missing)")
    control(explorer, "Merge").click()
    assert aside(explorer.analysis.categories) == [("How", "other + (missing)")]
    assert np.allclose(*(x.eigenvalues["eigenvalue"] for x in (explorer.analysis, before)))


def test_dropped_rows_are_not_counted_and_do_not_return(explore):
    data = GAPPED.assign(w=np.random.default_rng(1).lognormal(size=300))
    explorer = edit(explore(fw.mca(data, weights="w", missing="drop")), "Tea")
    kept = data.dropna().groupby("Tea", observed=True)["w"]
    heading, *found = lines(explorer)
    assert heading[1:3] == ["Rows", "Weighted share"]
    assert {x[0]: int(x[1]) for x in found} == kept.size().to_dict()
    shares = kept.sum() / kept.sum().sum()
    assert {x[0]: x[2] for x in found} == shares.map("{:.1%}".format).to_dict()
    control(edit(explorer, "How"), "Order").click()
    assert len(explorer.analysis.rows) == 270
    assert lines(explorer)[-1][:5] == ["(missing)", "0", "0.0%", "", "30 dropped"]


def test_thresholds_are_shown_before_they_cut(explore):
    explorer = edit(explore(fw.famd(TEA)), "age")
    before, name = explorer.analysis, "Click bars, or type here"
    for text, message in {"abc": "“abc” is not a number", "10 30 100": "at 10 and 100"}.items():
        control(explorer, name).fire("input", text)
        assert message in text_of(explorer)
        control(explorer, "Cut at these thresholds").click()
        assert message in status(explorer)
        assert control(explorer, name).attributes["value"] == text
    control(explorer, name).fire("change", "25,45")
    sizes = pd.cut(TEA["age"], [0, 25, 45, 99]).value_counts(sort=False).tolist()
    shown = [(x[0], int(x[1])) for x in lines(explorer)[1:]]
    assert shown == list(zip(["≤ 25", "25 – 45", "> 45"], sizes, strict=True))
    assert explorer.analysis is before
    control(explorer, "Cut at these thresholds").click()
    assert explorer.analysis.table["age"].value_counts(sort=False).tolist() == sizes


def test_unclear_thresholds_and_numbers_are_asked_about(explore):
    pay = [f"{k},{k}25" for k in range(1, 10)] + ["none", "7", "8"]
    data = COUNTS.assign(V=400 * COUNTS["V"] - 400 * COUNTS["V"].min(), pay=pay)
    explorer = edit(explore(data), "pay")
    control(explorer, "Numbers").click()
    assert "What does “1,125” stand for?" in text_of(explorer)
    control(explorer, "1125").click()
    assert explorer.analysis.table["pay"].iloc[0] == 1125
    assert "pay" in explorer.active
    control(edit(explorer, "V"), "Click bars, or type here").fire("change", "10 500")
    control(explorer, "10500").click()
    control(explorer, "Cut at these thresholds").click()
    assert explorer.analysis.table.answers("V").levels == ["≤ 10500", "> 10500"]
    assert_reproduced(explorer, data)


def test_names_are_made_in_french(explore):
    explorer = edit(explore(fw.famd(GAPPED), language="fr"), "age")
    control(explorer, "Cliquez, ou tapez ici").fire("change", "24,5")
    control(explorer, "Découper à ces seuils").click()
    tick(edit(explorer, "How"), "other", "(manquant)")
    control(explorer, "Regrouper").click()
    made = {("age", "≤ 24,5"), ("How", "other + (manquant)")}
    assert made <= set(explorer.analysis.categories.index)
    explorer.language = "en"
    assert_reproduced(explorer, GAPPED)


def test_the_launcher_follows_its_explorer_into_french(explore):
    launcher = explore()
    next(x for x in elements(launcher) if x.attributes.get("class") == "fw-example").click()
    launcher.explorer.language = "fr"
    control(launcher, "← Un autre tableau").click()
    next(x for x in elements(launcher) if x.attributes.get("class") == "fw-example").click()
    assert launcher.explorer.language == "fr"


@pytest.mark.parametrize(("cloud", "labels"), [("rows", "abc"), ("columns", "VWX")])
def test_merged_lines_keep_their_role(explore, cloud, labels):
    explorer = explore(fw.ca(COUNTS, supplementary=["V", "W"], supplementary_rows=["a", "b"]))
    before = explorer.analysis
    select(explorer, cloud, *labels)
    control(explorer, "Merge").click()
    assert "one role" in status(explorer)
    select(explorer, cloud, *labels[:2])
    control(explorer, "Merge").click()
    assert aside(explorer.analysis.cloud(cloud)) == [" + ".join(labels[:2])]
    assert np.allclose(explorer.analysis.eigenvalues, before.eigenvalues)
    assert_reproduced(explorer, COUNTS)


@pytest.mark.parametrize("action", ["Merge", "Analyse on their own"])
def test_totals_years_and_keys_keep_their_roles(explore, action):
    data = COUNTS.assign(when=np.arange(1960, 2020, 5), line=np.arange(1, 13))
    data = data.assign(Total=COUNTS.sum(axis=1), size=np.linspace(1, 2, 12))
    totals = COUNTS.loc[["a", "b", "c"]].sum()
    extra = {"when": 2020, "line": 13, "Total": totals.sum(), "size": 3}
    data.loc["Subtotal"] = {**totals, **extra}
    explorer = explore(fw.ca(data, measurements="size"))
    before = explorer.analysis
    assert aside(before.rows) == ["Subtotal"]
    select(explorer, "rows", *(["c", "f"] if action == "Merge" else [*"adeghk", "Subtotal"]))
    control(explorer, action).click()
    after = explorer.analysis
    assert len(after.rows) < len(before.rows)
    assert after.roles == before.roles
    assert aside(after.rows) == ["Subtotal"]
    assert set(after.variables.index) == {"when", "size"}
    assert (after.table.frame[["when", "size"]].max() == [2020, 3]).all()
    assert_reproduced(explorer, data)


def test_columns_are_read_as_before_among_fewer_rows(explore):
    children = ["1", "2", "3 or more"] * 2 + ["1", "2"] * 145 + ["3 or more"] * 4
    data = TEA.assign(children=children, age=[20, 30] * 10 + TEA["age"][20:].tolist())
    explorer = explore(fw.mca(data))
    before = explorer.analysis
    select(explorer, "rows", *data.index[:20])
    control(explorer, "Analyse on their own").click()
    assert len(explorer.analysis.rows) == 20
    assert explorer.analysis.roles == before.roles
    assert explorer.analysis.variables.index.tolist() == ["age"]


def test_weights_follow_rows_that_are_given_labels(explore):
    data = COUNTS.reset_index(drop=True).assign(id=np.random.default_rng(2).permutation(12))
    explorer = edit(explore(fw.pca(data, weights=pd.Series(np.arange(1.0, 13)))), "id")
    before = explorer.analysis
    control(explorer, "Use as row labels").click()
    assert explorer.analysis.rows.index.tolist() == data["id"].tolist()
    assert np.allclose(explorer.analysis.eigenvalues, before.eigenvalues)


def test_a_column_that_was_left_out_stays_out(explore):
    data = TEA.assign(day=pd.date_range("2024-01-01", periods=300))
    explorer = edit(explore(fw.famd(data, active=["How", "Tea", "where"])), "age")
    control(explorer, "Categories").click()
    control(edit(explorer, "day"), "3", -1).click()
    assert explorer.analysis.table.answers("day").counts.tolist() == [100] * 3
    assert list(explorer.analysis.roles) == ["How", "Tea", "where"]
