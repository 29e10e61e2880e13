"""The first lesson works, unchanged, in Notebook 7 and in Voilà."""

import shutil

import pytest

from tests.browser.lab import Notebook, chromium, server
from tests.course.lessons import COURSE
from tests.lite.playing import PATIENCE, make_january_supplementary, play


@pytest.fixture(scope="module")
def hosts_browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def tour(tmp_path):
    shutil.copy(COURSE / "en" / "01-first-tour.ipynb", tmp_path / "tour.ipynb")
    return tmp_path


def test_notebook_7(hosts_browser, tour):
    with server(tour) as address:
        notebook = Notebook(hosts_browser, address("notebooks/tour.ipynb"), timeout=120)
        with notebook.page.context:
            play(notebook)
            make_january_supplementary(notebook.page)


def test_voila(hosts_browser, tour):
    with server(tour, "voila") as address, hosts_browser.new_context() as context:
        page = context.new_page()
        page.goto(address("voila/render/tour.ipynb"), timeout=PATIENCE)
        make_january_supplementary(page)
