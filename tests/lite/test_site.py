"""What the built site holds."""

import hashlib
import json
import re
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from zipfile import ZipFile

import pytest
from packaging.requirements import Requirement

from facto_widgets.text import LANGUAGES
from lite.pyodide import Pyodide
from lite.site import RUNTIME, build
from lite.wheels import Wheel, check_no_stray_data, check_versions
from tests.course.lessons import COURSE, LESSONS

FRONT_ENDS = {
    "anywidget": "anywidget",
    "bqplot": "bqplot",
    "bqscales": "bqscales",
    "jupyterlab-widgets": "@jupyter-widgets/jupyterlab-manager",
}


@pytest.fixture
def pyodide(site):
    return Pyodide.read(site / RUNTIME)


def wheel_of(name, pyodide):
    return pyodide.folder / pyodide.packages[name]["file_name"]


def test_the_lessons_are_there_unchanged(site):
    for path in (f"{language}/{lesson}.ipynb" for language in LANGUAGES for lesson in LESSONS):
        assert (site / "files" / path).read_bytes() == (COURSE / path).read_bytes()


def test_a_teachers_files_are_published_only_if_named(site):
    listing = json.loads((site / "api" / "contents" / "mine" / "all.json").read_text("utf-8"))
    assert {entry["name"] for entry in listing["content"]} == {"blank.ipynb", "températures.csv"}
    assert not (site / "files" / "mine" / ".ipynb_checkpoints").exists()
    assert not list(site.rglob("marks.csv"))


def test_untracked_data_in_the_package_stops_the_build(pyodide):
    ours = Wheel.read(wheel_of("facto-widgets", pyodide), pyodide)
    tracked = set(map(Path, ours.files))
    check_no_stray_data(ours, tracked)
    with pytest.raises(SystemExit, match=r"wine\.csv"):
        check_no_stray_data(ours, tracked - {Path("facto_widgets/datasets/wine.csv")})


def test_every_wheel_is_the_sites_or_pyodides_own(pyodide):
    needed = pyodide.needed_by("facto-widgets")
    remote = {name for name in needed if "://" in pyodide.packages[name]["file_name"]}
    assert {"numpy", "pandas", "scipy", "matplotlib"} <= remote
    assert {"facto-widgets", "anywidget", "bqplot", "bqscales", "comm"} <= needed - remote
    for name in remote:
        assert re.search(r"/pyodide/v[\d.]+/full/[^/]+$", pyodide.packages[name]["file_name"])
    for name in needed - remote:
        entry, content = pyodide.packages[name], wheel_of(name, pyodide).read_bytes()
        assert hashlib.sha256(content).hexdigest() == entry["sha256"]
        assert entry["file_name"].endswith("none-any.whl")
        assert entry["version"] == version(name), "JupyterLab and the site must agree"


def test_workbooks_are_read_at_once_and_other_formats_on_demand(pyodide):
    at_once, later = pyodide.needed_by("facto-widgets"), pyodide.needed_by("rdata", "pyarrow")
    assert "python-calamine" in at_once
    assert {"rdata", "xarray", "pyarrow"} <= later - at_once
    assert Wheel.read(wheel_of("rdata", pyodide), pyodide).version == version("rdata")


def test_our_wheel_is_whole_and_loads_on_import(pyodide):
    files = Wheel.read(wheel_of("facto-widgets", pyodide), pyodide).files
    wanted = "_js/map.js", "datasets/wine.csv", "text/ui.toml", "export/report.css"
    assert {f"facto_widgets/{name}" for name in wanted} <= set(files)
    assert pyodide.packages["facto-widgets"]["imports"] == ["facto_widgets"]


@pytest.mark.parametrize(("name", "extension"), FRONT_ENDS.items())
def test_front_ends_are_those_of_the_kernels_wheels(site, pyodide, name, extension):
    settings = json.loads((site / "jupyter-lite.json").read_text("utf-8"))["jupyter-config-data"]
    (entry,) = (each for each in settings["federated_extensions"] if each["name"] == extension)
    path = f"{extension}/{entry['load'].removeprefix('./')}"
    with ZipFile(wheel_of(name, pyodide)) as wheel:
        (original,) = (each for each in wheel.namelist() if each.endswith(f"/{path}"))
        assert (site / "extensions" / path).read_bytes() == wheel.read(original)


def test_a_bound_above_pyodides_version_stops_the_build(pyodide):
    ours = Wheel.read(wheel_of("facto-widgets", pyodide), pyodide)
    with pytest.raises(SystemExit, match="needs pandas>=99"):
        check_versions(replace(ours, requirements=[Requirement("pandas>=99")]), pyodide)


@pytest.mark.parametrize(
    ("contents", "output", "reason"),
    [
        ("absent", "site", "not a folder"),
        ("notes", "notes/site", "separate folders"),
        ("notes", ".", "separate folders"),
        ("notes", "thesis", "not replaced"),
    ],
)
def test_other_files_are_never_overwritten(tmp_path, contents, output, reason):
    for name in "notes", "thesis":
        (tmp_path / name).mkdir()
        (tmp_path / name / "kept.txt").touch()
    with pytest.raises(SystemExit, match=reason):
        build(tmp_path / contents, tmp_path / output)
    assert len(list(tmp_path.glob("*/kept.txt"))) == 2
