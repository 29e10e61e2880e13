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
from playwright.sync_api import expect

from facto_widgets.text import LANGUAGES
from lite.libraries import LATER, ON_DEMAND, OURS, download, first, take
from lite.pyodide import Pyodide, fetch
from lite.site import RUNTIME, build
from lite.wheels import add_ours, check_no_stray_data, check_versions
from tests.course.lessons import COURSE, LESSONS
from tests.lite.visiting import visiting

FRONT_ENDS = {
    "anywidget": "anywidget",
    "bqplot": "bqplot",
    "bqscales": "bqscales",
    "jupyterlab-widgets": "@jupyter-widgets/jupyterlab-manager",
}


@pytest.fixture(scope="module")
def site(built):
    return built()


@pytest.fixture(scope="module")
def ours(tmp_path_factory):
    runtime = fetch(tmp_path_factory.mktemp("ours"))
    return {wheel.name: wheel for wheel in add_ours(runtime)}


@pytest.fixture
def pyodide(site):
    return Pyodide.read(site / RUNTIME)


def test_the_lessons_are_there_unchanged(site):
    for path in (f"{language}/{lesson}.ipynb" for language in LANGUAGES for lesson in LESSONS):
        assert (site / "files" / path).read_bytes() == (COURSE / path).read_bytes()


def test_a_teachers_files_are_published_only_if_named(site):
    listing = json.loads((site / "api" / "contents" / "mine" / "all.json").read_text("utf-8"))
    assert {Path(x["name"]).suffix for x in listing["content"]} == {".ipynb", ".csv", ".facto"}
    assert len(listing["content"]) == 3
    assert not (site / "files" / "mine" / ".ipynb_checkpoints").exists()
    assert not list(site.rglob("marks.csv"))


def test_untracked_data_in_the_package_stops_the_build(ours):
    tracked = set(map(Path, ours[OURS].files))
    check_no_stray_data(ours[OURS], tracked)
    with pytest.raises(SystemExit, match=r"wine\.csv"):
        check_no_stray_data(ours[OURS], tracked - {Path("facto_widgets/datasets/wine.csv")})


def test_every_library_is_the_sites_or_pyodides_own(pyodide):
    needed = pyodide.needed_by(OURS, *LATER, *ON_DEMAND)
    remote = {name for name in needed if not pyodide.has_file(name)}
    assert {"numpy", "pandas", "scipy", "matplotlib"} <= remote
    assert {OURS, "anywidget", "bqplot", "bqscales", "comm", "python-docx"} <= needed - remote
    for name in remote:
        assert re.search(r"/pyodide/v[\d.]+/full/[^/]+\.whl$", pyodide.packages[name]["file_name"])
    for name in needed - remote:
        entry = pyodide.packages[name]
        assert hashlib.sha256(pyodide.path(name).read_bytes()).hexdigest() == entry["sha256"]
        assert entry["version"] == version(name), "JupyterLab and the site must agree"


def test_what_a_first_map_does_not_need_comes_later(pyodide, ours):
    assert first(pyodide).isdisjoint([*LATER, *ON_DEMAND, "jedi"])
    assert set(ours[OURS].needs) <= {*first(pyodide), *LATER}


@pytest.mark.parametrize(("name", "extension"), FRONT_ENDS.items())
def test_front_ends_are_those_of_the_kernels_wheels(site, ours, name, extension):
    settings = json.loads((site / "jupyter-lite.json").read_text("utf-8"))["jupyter-config-data"]
    (entry,) = (each for each in settings["federated_extensions"] if each["name"] == extension)
    path = f"{extension}/{entry['load'].removeprefix('./')}"
    with ZipFile(ours[name].path) as wheel:
        (original,) = (each for each in wheel.namelist() if each.endswith(f"/{path}"))
        assert (site / "extensions" / path).read_bytes() == wheel.read(original)


def test_a_bound_above_pyodides_version_stops_the_build(pyodide, ours):
    with pytest.raises(SystemExit, match="needs pandas>=99"):
        check_versions(replace(ours[OURS], requirements=[Requirement("pandas>=99")]), pyodide)


def test_libraries_are_downloaded_and_checked_against_the_lock(pyodide, tmp_path):
    (mirror := tmp_path / "mirror").mkdir()
    for name, entry in pyodide.packages.items():
        if not pyodide.has_file(name):
            (path := mirror / f"{name}.whl").write_text(name)
            entry.update(file_name=path.as_uri(), sha256=hashlib.sha256(name.encode()).hexdigest())
    download(pyodide, tmp_path / "wheels")
    found = {path.stem for path in (tmp_path / "wheels").iterdir()}
    assert {"pandas", "scipy", "pillow", "lxml", "ipython"} <= found
    assert "scikit-learn" not in found
    (mirror / "scipy.whl").write_text("another")
    with pytest.raises(SystemExit, match="not the file"):
        download(pyodide, tmp_path / "others")


def test_a_folder_without_what_a_first_map_needs_is_refused(pyodide, tmp_path):
    with pytest.raises(SystemExit, match=r"no wheel of .*numpy, pandas"):
        take(pyodide, tmp_path)


@pytest.mark.parametrize(
    ("locale", "own_file", "blocked"),
    [
        ("en-GB", "Analyse your own file", "could not be downloaded from"),
        ("fr-FR", "Analyser votre propre fichier", "Impossible de télécharger"),
    ],
)
def test_the_front_page_has_each_lesson_and_a_blocked_download_is_told(
    site, locale, own_file, blocked
):
    with visiting(site) as visits, visits.front_page(locale) as page:
        pictures = page.locator(f"main:visible a[href*='path={locale[:2]}'] img")
        expect(pictures).to_have_count(len(LESSONS))
        assert all(pictures.evaluate_all("all => all.map(x => x.naturalWidth)"))
        page.get_by_role("link", name=own_file).click()
        assert blocked in page.locator("#fw-notice[role=alert]").inner_text()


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
