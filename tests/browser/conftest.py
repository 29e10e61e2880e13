"""One JupyterLab page and one kernel serve the whole run."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.lab import chromium, jupyterlab
from tests.browser.screen import Screen

PRELUDE = f"""
import logging, sys, traceback, ipywidgets, numpy as np, pandas as pd, facto_widgets as fw
sys.path.insert(0, {str(Path(__file__).parents[2])!r})
from tests.browser import kernel
from facto_widgets.datasets.examples import EXAMPLES
logged, handler = [], logging.Handler(logging.WARNING)
handler.emit = lambda record: logged.append(handler.format(record))
for logger in (logging.getLogger("facto_widgets"), get_ipython().log, get_ipython().kernel.log):
    logger.addHandler(handler)
# ipywidgets hands the errors of its callbacks to the shell, which would only print them.
show_traceback = get_ipython().showtraceback
def log_traceback(*arguments, **options):
    logged.append(traceback.format_exc())
    show_traceback(*arguments, **options)
get_ipython().showtraceback = log_traceback
"""
LATE = "[anywidget] Failed to initialize model"
"""What anywidget logs of a model that took over two seconds to start. Ours work all the same."""

expect.set_options(timeout=1000 * Screen.patience)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("lab")


@pytest.fixture(scope="module")
def notebook(folder):
    with chromium() as browser, jupyterlab(browser, folder) as notebook:
        notebook.run(PRELUDE)
        yield notebook


@pytest.fixture
def screen(notebook):
    yield Screen(notebook)
    logged = notebook.value("logged")
    errors, notebook.errors[:] = [x for x in notebook.errors if LATE not in x], []
    notebook.command("notebook:clear-all-cell-outputs")
    notebook.run("e.close(); logged.clear()")
    notebook.page.evaluate("localStorage.clear()")
    notebook.page.set_viewport_size({"width": 1366, "height": 768})
    assert not logged
    assert not errors
