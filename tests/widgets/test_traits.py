import gc
import json
import weakref
from dataclasses import replace

import ipywidgets
import numpy as np
import pytest
import traitlets
from ipywidgets.widgets.widget import _instances as live_widgets

import facto_widgets as fw
from facto_widgets.analysis.recipe import Recipe
from facto_widgets.figures.views import VIEWS
from facto_widgets.widgets.tabs import TABS
from tests.widgets.user import assert_same, cities, control, controls, send, status, text_of

MONTHS = fw.datasets.temperatures().columns[:12].tolist()


@pytest.fixture
def fits(monkeypatch):
    calls, run = [], Recipe.run

    def counted(recipe):
        calls.append(recipe.options)
        return run(recipe)

    monkeypatch.setattr(Recipe, "run", counted)
    return calls


@pytest.mark.parametrize(
    ("name", "value"),
    {
        "axes": (3, 1),
        "active": MONTHS[:5],
        "supplementary": ["Jan", "mean"],
        "supplementary_rows": ["Brest"],
        "color_by": "latitude",
        "selection": ["Lille", "Nice"],
        "axis_names": {1: "heat"},
        "n_clusters": 3,
        "language": "fr",
        "views": ("biplot", "links"),
        "ellipses": "confidence",
        "row_labels": "none",
        "min_cos2": 0.8,
        "reference": True,
    }.items(),
)
def test_a_trait_is_set_read_and_observed_once(explore, name, value):
    explorer, changes = explore(cities()), []
    old = getattr(explorer, name)
    explorer.observe(changes.append, name)
    setattr(explorer, name, value)
    setattr(explorer, name, value)
    assert getattr(explorer, name) == value
    assert [(change.old, change.new) for change in changes] == [(old, value)]


def test_a_link_works_both_ways_and_its_echo_is_no_step(explore):
    explorer, slider = explore(cities(), n_clusters=2), ipywidgets.IntSlider()
    traitlets.link((explorer, "n_clusters"), (slider, "value"))
    slider.value = 4
    assert explorer.clustering.labels.max() == 4
    explorer.undo()
    assert (slider.value, explorer.store.past) == (2, [])
    explorer.redo()
    assert slider.value == 4


def test_a_linked_control_goes_back_when_its_value_is_refused(explore):
    explorer, slider = explore(cities(), n_clusters=8), ipywidgets.IntSlider()
    traitlets.link((explorer, "n_clusters"), (slider, "value"))
    with pytest.raises(fw.DataError, match="15"):
        slider.value = 16
    assert (slider.value, explorer.n_clusters) == (8, 8)
    slider.value = 4
    explorer.n_clusters += 1
    assert slider.value == 5


def test_every_option_of_a_view_is_a_trait(explore):
    options = {option for view in VIEWS.values() for option in view.options}
    assert options <= set(explore(cities()).trait_names())


@pytest.mark.parametrize(
    ("name", "meant"), {"elipses": "ellipses", "colour_by": "color_by", "axis": "axes"}.items()
)
def test_a_misspelt_attribute_is_refused(explore, name, meant):
    explorer = explore(cities())
    with pytest.raises(fw.DataError, match=meant):
        setattr(explorer, name, None)
    assert not hasattr(explorer, name)


def test_only_text_crosses_to_the_browser_and_back(explore, monkeypatch):
    """Pyodide would turn None into undefined on the way there, and null into jsnull here."""
    explorer, sent = explore(cities(), selection=["Nice"]), []
    channel = explorer.maps[0].overlay.channel
    monkeypatch.setattr(channel, "send", lambda content, buffers: sent.append(content))
    channel._handle_custom_msg('{"events": [{"pick": null}], "ticket": 7}', [])
    assert (explorer.selection, sent) == ([], ['{"done":7}'])
    assert json.loads(channel.get_state()["scene"])["cut"] is None


def test_two_explorers_share_a_selection(explore):
    first, second = explore(cities()), explore(cities(scale=False))
    traitlets.link((first, "selection"), (second, "selection"))
    second.selection = ("Nice", "Brest")
    assert first.selection == ["Brest", "Nice"]


def test_update_refits_once_and_is_one_step(explore, fits):
    explorer = explore(cities())
    drawn = explorer.maps[0].overlay.scene["number"]
    fits.clear()
    explorer.update(active=MONTHS[1:], supplementary_rows=["Brest"], axes=(1, 3), n_clusters=3)
    assert (len(fits), explorer.maps[0].overlay.scene["number"]) == (1, drawn + 1)
    explorer.undo()
    assert_same(explorer.analysis, cities())
    assert (explorer.axes, explorer.n_clusters) == ((1, 2), None)


def test_showing_refits_nothing(explore, fits):
    explorer = explore(cities())
    fits.clear()
    explorer.update(axes=(2, 3), selection=["Nice"], color_by="cos2", n_clusters=3)
    explorer.flip(1)
    assert not fits


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"active": ["Jann"]}, "Jan"),
        ({"active": []}, "active"),
        ({"supplementary_rows": ["Brest"], "axes": (1, 99)}, "99"),
        ({"axes": (2, 2)}, "different"),
        ({"selection": ["Bret"]}, "Brest"),
        ({"color_by": "lattitude"}, "latitude"),
        ({"n_clusters": 99}, "15"),
        ({"language": "de"}, "fr"),
        ({"views": ("rows", "groups")}, "circle"),
        ({"views": ("rows", "contributions"), "of": "groups"}, "rows"),
        ({"supplementary_groups": ["taste"]}, "taste"),
        ({"axis_names": "heat"}, "axis_names"),
        ({"ellipses": "hull"}, "hulls"),
        ({"tree_top": "False"}, "tree_top"),
        ({"class_names": {1: "North"}}, "n_clusters"),
        ({"n_clusters": 3, "class_names": {4: "North"}}, "4"),
    ],
)
def test_a_refusal_is_raised_and_shown_and_changes_nothing(explore, changes, named):
    explorer = explore(cities())
    before = explorer.analysis, explorer.code(figures=True)
    with pytest.raises(fw.DataError, match=named):
        explorer.update(**changes)
    assert named in status(explorer)
    assert (explorer.analysis, explorer.code(figures=True)) == before
    assert not explorer.store.past


def test_misspelt_settings_and_results_cannot_be_set(explore):
    for open_it in (lambda **given: explore(cities(), **given), explore):
        with pytest.raises(fw.DataError, match="color_by"):
            open_it(colour_by="cos2")
    with pytest.raises((traitlets.TraitError, fw.DataError)):
        explore(cities()).analysis = cities()


def test_a_new_change_forgets_what_was_undone_but_language_is_not_undone(explore):
    explorer = explore(cities())
    explorer.axes = (1, 3)
    explorer.language = "fr"
    explorer.undo()
    explorer.selection = ["Nice"]
    explorer.redo()
    assert (explorer.axes, explorer.language) == ((1, 2), "fr")
    assert "Cercle des corrélations" in text_of(explorer)


def test_a_failing_handler_is_shown_and_logged(explore, monkeypatch, caplog):
    explorer = explore(cities())
    monkeypatch.setattr(fw.Analysis, "flip", lambda *_: 1 / 0)
    control(explorer, "Flip").click()
    assert "ZeroDivisionError" in status(explorer)
    assert [record.levelname for record in caplog.records] == ["ERROR"]
    assert_same(explorer.analysis, cities())
    caplog.clear()


def test_a_burst_of_clicks_is_drawn_once(explore):
    explorer = explore(cities())
    chips, drawn = [control(explorer, m) for m in MONTHS[:3]], explorer.maps[0].overlay.scene
    version = chips[0].panel.tree["version"]
    events = [{"version": version, "handler": chip.events["click"]} for chip in chips]
    chips[0].panel.receive({"events": events}, [])
    assert explorer.active == MONTHS[3:]
    assert explorer.maps[0].overlay.scene["number"] == drawn["number"] + 1


def test_a_click_on_an_older_picture_does_what_that_picture_showed(explore):
    explorer = explore(cities())
    february = control(explorer, "Feb")
    version = february.panel.tree["version"]
    control(explorer, "Jan").click()
    send(february.panel, version=version, handler=february.events["click"])
    assert explorer.active == MONTHS[2:]


def test_redraws_make_no_widgets_and_close_frees_all():
    before = set(live_widgets)
    explorer = fw.explore(cities())
    for name in ("biplot", "board", "rows_tab"):
        explorer.view(name)
    opened = set(live_widgets)
    explorer.update(n_clusters=3, supplementary_rows=["Brest"], views=("eigenvalues", "links"))
    control(explorer, "Data").click()
    explorer.undo()
    assert set(live_widgets) == opened
    explorer.close()
    assert set(live_widgets) == before


def test_what_is_synced_does_not_grow_with_the_columns(explore):
    def size(columns):
        before = set(live_widgets)
        explore(np.random.default_rng(0).normal(size=(3000, columns)))
        return sum(len(str(live_widgets[key].get_state())) for key in set(live_widgets) - before)

    assert size(600) < 1.1 * size(200) < 400_000


def test_a_tab_with_nothing_to_say_holds_back_no_change(explore, monkeypatch):
    def refuse(_):
        raise fw.DataError("error.needs_counts")

    explorer = explore(cities())
    monkeypatch.setattr(TABS["axes"], "render", refuse)
    explorer.axes = (1, 3)
    assert explorer.axes == (1, 3)
    assert str(fw.DataError("error.needs_counts")) in text_of(explorer)


def test_resampling_shows_its_progress(explore, monkeypatch):
    monkeypatch.setattr("facto_widgets.session.store.PATIENCE", 0)
    explorer, shown = explore(cities()), []
    explorer.store.listeners.append(lambda: shown.append(explorer.store.progress))
    control(explorer, "Compare with chance").click()
    assert (explorer.views[1], shown[-1]) == ("eigenvalues", None)
    assert 0 < shown[0] < shown[-2] <= 1


def test_hidden_tabs_compute_nothing(explore, monkeypatch):
    drawn = set()
    for name, tab in TABS.items():
        monkeypatch.setattr(tab, "render", lambda _, name=name: drawn.add(name))
    explorer = explore(cities(), hide="reading")
    explorer.update(supplementary_rows=["Brest"], selection=["Nice"], n_clusters=3)
    assert drawn == {"axes"}
    assert "Reading" not in text_of(explorer)
    control(explorer, "Rows").click()
    assert drawn == {"axes", "rows"}


def test_a_saved_exploration_keeps_its_tabs_hidden(explore, tmp_path):
    path = explore(cities(), hide="reading").save(tmp_path / "lesson.facto")
    assert "Reading" not in text_of(explore(path))
    assert "Reading" in text_of(explore(path, hide=[]))


def test_the_start_screen_leads_back_to_the_analysis(explore):
    start = explore(None)
    next(each for each in controls(start) if each.text.startswith("Temperatures")).click()
    explorer = start.explorer
    control(start, "← Another table").click()
    control(start, "Back to the analysis").click()
    assert start.explorer is explorer
    assert "Back to the analysis" not in text_of(start)


@pytest.mark.parametrize("tab", TABS)
def test_a_refit_frees_the_fit_before_it(explore, tab, monkeypatch):
    """At once, and not at the next collection: on a large table each fit holds a coded copy."""
    monkeypatch.setattr("facto_widgets.session.store.KEPT_CELLS", 0)
    wines, groups = fw.datasets.wine(), fw.datasets.wine_groups()
    explorer = explore(fw.mfa(wines, groups), n_clusters=3, selection=["T1", "T2"])
    explorer.store.change(lambda state: replace(state.settings, tab=tab))
    gc.disable()
    try:
        explorer.supplementary_rows = ["1VAU"]
        earlier = weakref.ref(explorer.analysis.solution.root.blocks[-1].matrix)
        explorer.supplementary_rows = ["2ING"]
        assert earlier() is None
    finally:
        gc.enable()
