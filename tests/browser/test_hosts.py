"""The first lesson works, unchanged, in Notebook 7 and in Voilà; and what other hosts need."""

import shutil

import pytest
from playwright.sync_api import expect

from tests.browser.lab import Notebook, chromium, jupyterlab, server
from tests.browser.playing import PATIENCE, make_january_supplementary, play
from tests.course.lessons import COURSE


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


def test_a_host_that_hides_its_notebook(hosts_browser, tmp_path):
    """Like VS Code and Colab, a console gives a widget no way to reach the outputs."""
    with jupyterlab(hosts_browser, tmp_path) as notebook:
        page = notebook.page
        notebook.command("console:create", path="console", kernelPreference={"name": "python3"})
        notebook.connect()
        code = "import facto_widgets as fw; e = fw.explore(fw.datasets.temperatures()); e"
        notebook.command("console:inject", path="console", code=code)
        still = page.locator(".jp-RenderedHTML img")
        expect(still).to_be_attached(timeout=PATIENCE)
        expect(page.locator(".jp-OutputArea img:visible")).to_have_count(0)

        # VS Code saves a file from a click that reaches the body.
        page.evaluate(
            "() => { document.body.onclick = x => { window.saved ||= x.target.download } }"
        )
        page.locator(".fw-toolbar summary", has_text="Export").click()
        with page.expect_download() as download:
            page.get_by_role("button", name="PNG").first.click()
        assert page.evaluate("saved") == download.value.suggested_filename
        expect(page.locator("body > a[download]")).to_have_count(0)

        notebook.run("e.close()")
        expect(still).to_be_visible(timeout=PATIENCE)
