"""The manual's examples run, its links lead somewhere, and it names the whole interface."""

import re
from pathlib import Path

import pytest

import facto_widgets as fw
from facto_widgets.figures.views import VIEWS
from facto_widgets.widgets.tabs import TABS
from facto_widgets.widgets.traits import READERS

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES)


def examples(page):
    return re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.S)


@pytest.mark.parametrize("page", [*filter(examples, PAGES)], ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    fw.datasets.temperatures().to_csv("temperatures.csv", sep=";", decimal=",")
    Path("rivers.csv").write_text("station;ph;flow\n1;7.8;193\n2;7.7;232\n2.1;8.1;140\n")
    names = {"fw": fw}
    exec("\n".join(examples(page)), names)
    assert len(names) > 2


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [title.lower().replace(" ", "-") for title in titles]


def test_every_public_name_is_documented():
    functions = [
        f"fw.{name}" for name in fw.__all__ if name not in ("Analysis", "Explorer", "ThreeWay")
    ]
    names = [*functions, *(f'`"{view}"`' for view in VIEWS), *(f"`{x}`" for x in [*TABS, *READERS])]
    assert [name for name in names if name not in MANUAL] == []
