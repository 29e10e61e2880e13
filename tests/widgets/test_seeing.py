"""Pinning, the space and the pairs, suppositions and exercises, as a user meets them."""

import numpy as np
import pandas as pd
import pytest

import facto_widgets as fw
from facto_widgets.figures.scene import Markers
from facto_widgets.session.edits import supposing
from tests.analysis.cases import METHODS, assert_close, random_table
from tests.widgets.user import (
    answer,
    assert_reproduced,
    assert_same,
    cities,
    control,
    elements,
    run_code,
    send,
    text_of,
)

CITIES, TEA = fw.datasets.temperatures(), fw.datasets.tea()


def rings(explorer, slot=0):
    layers = explorer.maps[slot].overlay.drawn.layers
    return sum(len(x.points) for x in layers if isinstance(x, Markers) and x.shape == "ring")


def test_a_pin_leaves_ghosts_only_once_something_has_moved(explore):
    explorer = explore(cities())
    control(explorer, "Pin this analysis, to compare").click()
    explorer.flip(1)
    assert rings(explorer) == rings(explorer, 1) == 0
    explorer.active = ["Jan", "Apr", "May"]
    assert rings(explorer) == 15
    assert f"{fw.compare(cities(), explorer.analysis).procrustes:.3f}" in text_of(explorer)
    control(explorer, "Side by side").click()
    assert_close(explorer.maps[1].overlay.drawn.clouds["rows"], cities().rows.positions[:, :2])
    explorer.unpin()
    assert (explorer.pinned, explorer.views, rings(explorer)) == (None, ("rows", "circle"), 0)


def test_a_pin_is_in_the_code_and_the_saved_file(explore, tmp_path):
    explorer = explore(cities())
    explorer.pin()
    explorer.update(supplementary_rows=["Brest"], scale=False)
    assert_same(run_code(explorer, CITIES, figures=True)["pinned"], cities())
    assert_same(explore(explorer.save(tmp_path / "kept.facto")).pinned, cities())


def test_a_pin_of_other_rows_says_so_and_can_be_removed(explore):
    explorer = explore(TEA.iloc[:, :18])
    explorer.pin()
    explorer.apply("cross", "where", "price")
    assert "cannot be compared" in text_of(explorer)
    control(explorer, "Unpin").click()
    assert explorer.pinned is None


@pytest.mark.parametrize("name", METHODS)
def test_the_best_shadow_of_every_method_is_its_first_map(explore, name):
    explorer = explore(METHODS[name](random_table()), views=("rows", "space"))
    overlay, analysis = explorer.maps[1].overlay, explorer.analysis
    space, count = overlay.drawn.space, min(analysis.n_axes - 1, 2)
    best = space.best[:count]
    assert_close(np.trace(best @ space.shares @ best.T), analysis.percentages[:count].sum())
    send(overlay, turn=space.best.ravel().tolist(), name=space.name)
    assert_close(overlay.drawn.clouds["rows"], analysis.rows.positions[:, :2], 1e-3)


def test_a_cell_opens_its_pair_and_a_cell_of_a_cross_table_selects_its_rows(explore):
    explorer = explore(fw.mca(TEA[["where", "price"]]), views=("correlations", "rows"))
    send(explorer.maps[0].overlay, pick=[0, 1])
    assert explorer.views == ("correlations", "pair")
    send(explorer.maps[1].overlay, pick=[0, 0])
    first = (TEA["where"] == min(TEA["where"])) & (TEA["price"] == min(TEA["price"]))
    assert explorer.selection == TEA.index[first].tolist()
    assert_reproduced(explorer, TEA[["where", "price"]], figures=True)
    explorer.apply("cross", "where", "price")
    assert "pair" not in explorer.views


def test_variables_that_groups_share_are_joined(explore):
    halves = pd.concat({"a": CITIES.iloc[:, :3], "b": CITIES.iloc[:, :3] ** 2}, axis=1)
    assert "One variable in several groups" in text_of(explore(fw.mfa(halves)))


def test_selected_variables_take_one_role(explore):
    explorer = explore(cities(), tab="selection")
    focus = tuple(("variables", month) for month in ("Jan", "Feb"))
    explorer.store.change(lambda state: state.settings.with_look(focus=focus))
    control(explorer, "Left out").click()
    assert explorer.active == list(CITIES.columns[2:12])


def test_a_slide_is_one_marked_step_and_leaves_the_table_alone(explore, tmp_path):
    table = CITIES.copy()
    explorer = explore(table, selection=["Brest"], tab="data")
    for value in "7", "8", "9":
        next(x for x in elements(explorer) if x.attributes.get("type") == "range").fire(
            "input", value
        )
    table.loc["Brest", "Jan"] = 9
    assert_same(explorer.analysis, fw.pca(table))
    assert [
        x.text for x in elements(explorer) if "fw-supposed" in x.attributes.get("class", "")
    ] == ["9"]
    assert_reproduced(explorer, CITIES)
    assert "not the real data" in fw.report(explorer, tmp_path / "r.html").read_text("utf-8")
    explorer.undo()
    assert_same(explorer.analysis, fw.pca(CITIES))


@pytest.mark.parametrize(
    "weights", [None, "age", TEA["age"] + 1.0], ids=["none", "column", "series"]
)
def test_a_new_individual_lands_where_its_twin_is_and_moves_no_axis(explore, weights, tmp_path):
    analysis = fw.mca(TEA, active=TEA.columns[:18], supplementary=["sex"], weights=weights)
    explorer = explore(analysis)
    explorer.apply("add_row", "Me", TEA.iloc[7, :18].to_dict())
    places = explorer.analysis.rows.positions
    assert_close(places, analysis.rows.positions[[*range(300), 7]])
    assert_same(explore(explorer.save(tmp_path / "kept.facto")).analysis, explorer.analysis)
    control(explorer, "1 supposition: back to the real data").click()
    assert_same(explorer.analysis, analysis)


@pytest.mark.parametrize("value", ["warm", np.inf, [1]])
def test_a_value_of_the_wrong_kind_is_refused(value):
    with pytest.raises(fw.DataError, match="Jan"):
        fw.set_value(CITIES, "Brest", "Jan", value)
    with pytest.raises(fw.DataError, match="sex"):
        fw.add_row(TEA, "Me", {"sex": value})


def test_an_exercise_hints_counts_tries_and_is_kept(explore, tmp_path):
    explorer = explore(cities(), language="fr")
    exercise = fw.ask("Share?", explorer, lambda a: a.percentages[0], hint="See the axis.")
    assert not answer(exercise, explorer, 60)
    assert "trop peu. See the axis." in text_of(exercise)
    explorer.flip(1)
    control(exercise, "Réponse").fire("change", "79,8 %")
    control(exercise, "Vérifier").click()
    explorer.undo()
    page = fw.report(explore(explorer.save(tmp_path / "k.facto")), tmp_path / "r.html").read_text(
        "utf-8"
    )
    assert all(f">{cell}</td>" in page for cell in ("Share?", "79,8 %", "juste", "2"))


def test_an_exercise_that_cannot_be_answered_is_refused_and_a_year_is_exact(explore):
    explorer = explore(CITIES.reset_index(drop=True))
    for unanswerable in "Nobody", np.nan, 3:
        with pytest.raises(fw.DataError, match="The answer"):
            fw.ask("Who?", explorer, unanswerable)
    exercise = fw.ask("When?", explorer, 2020)
    assert not answer(exercise, explorer, 2019)
    assert answer(exercise, explorer, 2020)


def test_a_supposed_row_that_goes_is_not_called_active(explore):
    explorer = explore(CITIES, tab="data")
    control(explorer, "New individual").click()
    explorer.store.change(supposing.forget)
    assert len(explorer.analysis.rows) == len(CITIES)
    assert "active again" not in text_of(explorer)
