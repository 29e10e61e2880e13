"""The manual's examples run, its links lead somewhere, and it names the whole interface."""

import re
from inspect import signature
from pathlib import Path

import pandas as pd
import pytest

import facto_widgets as fw
from facto_widgets.figures.views import VIEWS
from facto_widgets.session.edits.keywords import READERS
from facto_widgets.widgets.tabs import TABS
from tests.analysis.cases import assert_close

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES)
LINK = r"\]\((?!http)([^)#]*)#?([^)]*)\)"
SIGNATURES = {".pdf": b"%PDF", ".svg": b"<?xml", ".html": b"<!doctype html>", ".xlsx": b"PK"}


def check_analysis(analysis):
    """The rows' variance along each axis is its eigenvalue."""
    rows = analysis.rows
    places = (analysis.fitted_rows if analysis.explanatory else rows).coordinates
    variances = rows.weight.to_numpy() @ places.to_numpy() ** 2
    assert_close(variances, analysis.eigenvalues["eigenvalue"].iloc[: analysis.n_axes])


def check_explorer(explorer):
    """A widget shows a refusal rather than raising it."""
    assert not explorer.store.refusal
    check_analysis(explorer.analysis)


def check_table(table):
    assert min(table.shape) >= 2
    assert table.notna().any().all()


def check_reading(reading):
    assert reading.findings


CHECKS = {
    "Analysis": check_analysis,
    "Explorer": check_explorer,
    "DataFrame": check_table,
    "Reading": check_reading,
}


def examples(page):
    return re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.S)


@pytest.mark.parametrize("page", [*filter(examples, PAGES)], ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    fw.datasets.temperatures().to_csv("temperatures.csv", sep=";", decimal=",")
    Path("rivers.csv").write_text("station;ph;flow\n1;7.8;193\n2;7.7;232\n2.1;8.1;140\n")
    names = {"fw": fw}
    exec("\n".join(examples(page)), names)
    checks = [CHECKS[type(x).__name__](x) for x in names.values() if type(x).__name__ in CHECKS]
    assert checks
    for name in re.findall(r'"(\w+\.(?:pdf|svg|html|xlsx))"', "\n".join(examples(page))):
        assert Path(name).read_bytes().startswith(SIGNATURES[Path(name).suffix])


def test_the_manual_has_examples_and_links_to_check():
    assert sum(len(examples(page)) for page in PAGES) >= 8
    assert len(re.findall(LINK, MANUAL)) >= 10


def test_documented_keywords_exist():
    calls = re.findall(r"`fw\.(\w+)\(([^`]*)\)`", MANUAL)
    given = [(name, word) for name, inside in calls for word in re.findall(r"(\w+)=", inside)]
    assert len(given) >= 20
    for name, word in given:
        parameters = signature(getattr(fw, name)).parameters
        is_open = any(each.kind is each.VAR_KEYWORD for each in parameters.values())
        assert is_open or word in parameters, (name, word)


def test_the_example_file_is_read_as_the_manual_says(tmp_path):
    cities = fw.datasets.temperatures()
    cities.to_csv(path := tmp_path / "temperatures.csv", sep=";", decimal=",")
    pd.testing.assert_frame_equal(fw.read_table(path), cities, check_dtype=False)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(LINK, page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", x).lower().replace(" ", "-") for x in titles]


def test_every_public_name_is_documented():
    functions = [
        f"fw.{name}" for name in fw.__all__ if name not in ("Analysis", "Explorer", "ThreeWay")
    ]
    names = [*functions, *(f'`"{view}"`' for view in VIEWS), *(f"`{x}`" for x in [*TABS, *READERS])]
    assert [name for name in names if name not in MANUAL] == []
