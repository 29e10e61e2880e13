"""A saved exploration comes back whole, in this release and in every later one."""

import copy
from io import BytesIO

import numpy as np
import pandas as pd
import pytest

import facto_widgets as fw
from facto_widgets.analysis import default_roles
from facto_widgets.session.saved.archive import VERSION, pack, unpack
from facto_widgets.session.saved.exploration import saved_bytes
from facto_widgets.tables.calls import Call
from tests.analysis.cases import assert_close, assert_same_up_to_sign
from tests.session.explorations import EXPLORATIONS, MONTHS, SAMPLES, layers, survey_table
from tests.widgets.monkey import check_saving
from tests.widgets.user import control, text_of, upload

VERSIONS = range(1, VERSION + 1)
each_version = pytest.mark.parametrize("version", VERSIONS)


@pytest.fixture
def sample(explore, version):
    return lambda name: explore(SAMPLES / f"{name}-{version}.facto")


def assert_gives(explorer, expected):
    assert_close(explorer.analysis.variances, expected.variances)
    assert_same_up_to_sign(explorer.analysis.rows.positions, expected.rows.positions)


@each_version
def test_sample_of_classes_names_and_flips(sample):
    explorer, data = sample("cities"), fw.datasets.temperatures()
    expected = fw.pca(data, active=MONTHS, scale=False, supplementary_rows="Brest").flip(2)
    assert_close(explorer.analysis.rows.positions[:, :3], expected.rows.positions[:, :3])
    assert explorer.supplementary == ["latitude", "climat"]
    assert (explorer.language, explorer.axes, explorer.tab) == ("fr", (2, 1), "clusters")
    assert (explorer.selection, explorer.axis_names) == (["Lille", "Nice"], {1: "chaleur"})
    assert (explorer.n_clusters, explorer.row_labels) == (2, "all")
    assert explorer.analysis.table["climat"]["Nice"] == "Midi"
    explorer.n_clusters = 3
    assert explorer.class_names == {explorer.clustering.labels["Nice"]: "Midi"}


@each_version
def test_sample_of_recoding_and_of_another_method(sample):
    explorer, data = sample("survey"), survey_table()
    pd.testing.assert_frame_equal(explorer.analysis.recipe.source.frames, data, check_dtype=False)
    table = fw.cut(data, "age", thresholds=[25, 45])
    table = fw.merge_categories(table, "Tea", ["black", "green"], "plain")
    assert_gives(explorer, fw.ca(fw.cross(table, "Tea", "where", weights="w")))
    explorer.method = "mca"
    options = {"weights": "w", "passive": [("How", "lemon")], "missing": "passive"}
    assert_gives(explorer, fw.mca(table, supplementary="age", **options))


@each_version
def test_samples_of_groups_and_of_layers(sample):
    wines, groups = sample("wines"), fw.datasets.wine_groups()
    assert_gives(wines, fw.mfa(fw.datasets.wine(), {x: groups[x] for x in ("rest", "shaken")}))
    assert (wines.views, wines.supplementary_groups) == (("groups", "partial_axes"), ["origin"])
    assert not wines.groups["taste"].scale
    assert_gives(sample("jobs"), fw.three_way(layers()).juxtaposed())


@pytest.mark.parametrize("name", EXPLORATIONS)
def test_round_trip(name):
    explorer = EXPLORATIONS[name]()
    check_saving(explorer)
    explorer.close()


def test_roles_outlast_a_change_of_defaults(monkeypatch, tmp_path):
    explorer = fw.explore(fw.datasets.decathlon().assign(id=range(41)))
    explorer.save(tmp_path / "a.facto")
    monkeypatch.setitem(default_roles.HELD_BACK, "identifier", "active")
    reopened = fw.explore(tmp_path / "a.facto")
    assert reopened.active == explorer.active
    explorer.close(), reopened.close()


def test_the_button_saves_and_the_upload_reopens():
    explorer, posted = EXPLORATIONS["cities"](), []
    button = control(explorer, "Enregistrer, données comprises (.facto)")
    button.panel.channel.post = lambda message, buffers=(): posted.extend(buffers)
    button.click()
    start = fw.explore()
    upload(start, "a.facto", posted[0])
    assert start.explorer.code(True) == explorer.code(True)
    assert "telle qu’elle a été enregistrée" in text_of(start)
    explorer.close(), start.close()


def test_a_failed_save_leaves_the_earlier_file(tmp_path):
    odd = fw.datasets.temperatures().assign(thing=[object()] * 15)
    explorer, path = fw.explore(odd), tmp_path / "a.facto"
    path.write_bytes(b"earlier")
    for target, word in [(path, "thing"), (tmp_path / "a.csv", ".facto")]:
        with pytest.raises(fw.DataError, match=word):
            explorer.save(target)
    assert [(x.name, x.read_bytes()) for x in tmp_path.iterdir()] == [("a.facto", b"earlier")]
    explorer.close()


def places(value, path=()):
    items = value.items() if isinstance(value, dict) else enumerate(value)
    for key, item in items:
        yield (*path, key)
        if isinstance(item, dict | list) and len(path) < 2:
            yield from places(item, (*path, key))


@pytest.mark.parametrize("name", ["cities", "wines"])
def test_choices_that_make_no_sense_are_refused_or_harmless(name, caplog):
    explorer, random = EXPLORATIONS[name](), np.random.default_rng(0)
    choices, data = unpack(saved_bytes(explorer.store.state))
    explorer.close()
    strays = [None, -1, 10**6, "x", [], [[1]], {"x": 1}, np.array([999]), Call("plot"), Call("pca")]
    refused = 0
    for *path, key in list(places(choices))[:90]:
        parent = changed = copy.deepcopy(choices)
        for step in path:
            parent = parent[step]
        parent[key] = strays[random.integers(len(strays))]
        try:
            fw.explore(BytesIO(pack(changed, data)), snapshot=False).close()
        except fw.DataError:
            refused += 1
    assert refused > 20
    assert not caplog.records
