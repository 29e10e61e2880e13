"""The lessons on the site as students get it, with Pyodide's own pandas, SciPy and Matplotlib.

These come from the internet, so only ``python tasks.py online`` collects this file.
"""

from contextlib import contextmanager

import pytest

from tests.browser.lab import Notebook, chromium, server
from tests.course.lessons import LESSONS
from tests.lite.playing import make_january_supplementary, play


@pytest.fixture(scope="module")
def opened(site):
    with server(site.parent, "static") as address, chromium(offline=False) as browser:

        @contextmanager
        def open_lesson(path):
            page = address(f"{site.name}/lab/index.html?path={path}.ipynb")
            notebook = Notebook(browser, page, timeout=600)
            with notebook.page.context:
                yield notebook

        yield open_lesson


def test_a_click_refits(opened):
    with opened("en/01-first-tour") as notebook:
        play(notebook)
        make_january_supplementary(notebook.page)
        found = notebook.value("pca.eigenvalues['eigenvalue'][:3].tolist()")
        assert found == pytest.approx([9.58, 2.28, 0.07], abs=0.005)


@pytest.mark.parametrize("lesson", LESSONS)
def test_the_whole_lesson_runs(opened, lesson):
    with opened(f"fr/{lesson}") as notebook:
        play(notebook)
        assert notebook.value("__import__('sys').platform") == "emscripten"
