"""What takes time is done once, says so, and can be interrupted."""

import numpy as np
import pandas as pd
import pytest

import facto_widgets as fw
from facto_widgets.engine import ward
from facto_widgets.widgets.tabs import TABS
from tests.widgets.user import cities, control, run_code, text_of

TABLE = pd.DataFrame(np.random.default_rng(0).normal(size=(ward.FEW_POINTS + 1, 3))).add_prefix("x")


def test_undo_and_redo_take_up_earlier_results(explore):
    explorer = explore(cities(), n_clusters=3)
    seen = [(explorer.analysis, explorer.clustering)]
    for change in ({"supplementary": ["Jan"]}, {"n_clusters": 4}, {"supplementary_rows": ["Nice"]}):
        explorer.update(**change)
        seen.append((explorer.analysis, explorer.clustering))
    for move, expected in ((explorer.undo, seen[-2::-1]), (explorer.redo, seen[1:])):
        for results in expected:
            move()
            assert (explorer.analysis, explorer.clustering) == results


def test_many_rows_start_from_small_classes_and_the_code_says_so(explore):
    explorer = explore(TABLE, n_clusters=4, tab="clusters")
    assert "500 small classes" in text_of(explorer)
    assert f"exact_limit={ward.FEW_POINTS}" in explorer.code()
    assert run_code(explorer, TABLE)["clusters"].labels.equals(explorer.clustering.labels)
    control(explorer, "Exact tree").fire("change", True)
    assert "exact_limit" not in explorer.code()
    assert "500 small classes" not in text_of(explorer)
    assert explorer.clustering.labels.equals(fw.cluster(fw.pca(TABLE), 4).labels)


def test_the_limit_of_the_exact_tree_falls_as_axes_are_added(monkeypatch):
    monkeypatch.setattr(ward, "FEW_POINTS", 20)
    monkeypatch.setattr(ward, "PAIRS_BY_AXES", 0)
    analysis = fw.pca(fw.datasets.decathlon())
    assert "k-means" in repr(fw.cluster(analysis))
    assert "k-means" not in repr(fw.cluster(analysis, n_axes=5))
    assert not fw.cluster(analysis, exact_limit=100).notes


def interrupt(*_):
    raise KeyboardInterrupt


def test_an_interrupted_click_changes_nothing(explore, monkeypatch):
    explorer = explore(cities(), n_clusters=3)
    before = explorer.store.state
    monkeypatch.setattr(ward, "ward", interrupt)
    control(explorer, "Jan").click()
    assert explorer.store.state is before
    assert "Interrupted" in text_of(explorer)


def test_an_interrupted_redraw_goes_back_to_the_last_good_state(explore, monkeypatch):
    explorer = explore(cities())
    before = explorer.store.state
    monkeypatch.setattr(TABS["reading"], "render", interrupt)
    with pytest.raises(KeyboardInterrupt):
        explorer.update(tab="reading", supplementary=["Jan"])
    assert explorer.store.state is before
    assert explorer.maps[0].overlay._state is before
