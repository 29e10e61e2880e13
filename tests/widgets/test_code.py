"""`code()` gives what is on screen."""

import numpy as np
import pandas as pd
import pytest

import facto_widgets as fw
from tests.analysis.cases import METHODS, assert_close, random_table
from tests.widgets.user import assert_reproduced, cities, control, run_code

HOSTILE = ['"); import os; ("', "it's \\", "$\\frac{$", "a\nb", "<b>{x}</b>", "=1+1"]


@pytest.mark.parametrize("name", METHODS)
def test_every_method_with_a_flip_a_row_aside_and_classes(explore, name):
    method, data = METHODS[name], random_table()
    explorer = explore(method(data))
    explorer.update(supplementary_rows=["r19"], n_clusters=3)
    explorer.flip(2)
    assert not explorer.analysis.rows.active["r19"]
    assert_reproduced(explorer, method.input(data))


def test_a_flip_reverses_one_axis(explore):
    explorer = explore(cities())
    control(explorer, "Flip", nth=1).click()
    found = run_code(explorer, fw.datasets.temperatures())["analysis"].rows.coordinates
    assert_close(found[[1, 2]], cities().rows.coordinates[[1, 2]] * [1, -1])


def test_recoding_steps_leave_the_data_alone(explore):
    data = random_table()[["x", "a", "b", "c"]]
    explorer = explore(fw.famd(data))
    control(explorer, "Coding").click()
    control(explorer, "3", nth=-1).click()
    control(explorer, "Variable").choose("c")
    for level in "pq":
        control(explorer, level).fire("change", True)
    control(explorer, "Merge").click()
    levels = explorer.analysis.categories.index
    assert [(levels.get_level_values(0) == name).sum() for name in "xc"] == [3, 3]
    assert ("c", "p + q") in levels
    assert_reproduced(explorer, data)
    pd.testing.assert_frame_equal(data, random_table()[["x", "a", "b", "c"]])


def test_selections_and_classes_kept_as_variables(explore):
    explorer = explore(cities(), n_clusters=3, selection=["Brest", "Nantes", "Rennes", "Nice"])
    for tab in ("Clusters", "Selection4"):
        control(explorer, tab).click()
        control(explorer, "Keep as a variable").click()
    assert explorer.supplementary[-2:] == ["class", "selection"]
    assert_reproduced(explorer, fw.datasets.temperatures())
    control(explorer, "Analyse on their own").click()
    assert len(explorer.analysis.rows) == 4
    assert_reproduced(explorer, fw.datasets.temperatures())


def test_one_of_two_rows_with_the_same_label(explore):
    data = random_table(size=8)[["x", "y", "z"]].set_axis(["Paris"] * 2 + list("abcdef"))
    explorer = explore(data)
    control(explorer, "Rows").click()
    control(explorer, "Make Paris supplementary", nth=1).click()
    assert np.flatnonzero(~explorer.analysis.rows.active).tolist() == [1]
    assert_reproduced(explorer, data)


def test_hostile_labels_stay_text_and_the_figures_run(explore):
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(6, 6)), HOSTILE, HOSTILE)
    explorer = explore(data, supplementary=HOSTILE[:3], supplementary_rows=HOSTILE[:1])
    explorer.update(axis_names={1: HOSTILE[2]}, selection=HOSTILE[1:4], n_clusters=2)
    assert explorer.code(figures=True).count("fw.plot(") == 2
    assert "os" not in run_code(explorer, data)
    assert_reproduced(explorer, data, figures=True)


@pytest.mark.parametrize("named", [True, False])
def test_a_wide_table_names_only_the_columns_that_are_left_out(explore, named):
    values = np.random.default_rng(0).normal(size=(12, 300))
    data = pd.DataFrame(values).add_prefix("gene ") if named else values
    explorer = explore(data, method="pca")
    explorer.active = explorer.active[:7] + explorer.active[9:]
    assert len(explorer.code()) < 200
    assert_reproduced(explorer, data)
