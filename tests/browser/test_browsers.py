"""The explorer draws, refits and takes a lasso in Firefox and in WebKit."""

import json
import os
import time

import numpy as np
import pytest

from tests.browser.lab import server, write_notebook
from tests.browser.webdriver import PATIENCE, firefox, launched, webkit

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the drivers are run as on Unix")

CELL = """import facto_widgets as fw
e = fw.explore(fw.datasets.temperatures().iloc[:, :12]); e"""
KERNEL = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
MAP = "document.querySelector('.fw-map')"


def centre(browser, selector, text):
    """Of the element that bears this text, once the page has come to rest."""
    return browser.until(
        f"""(async () => {{
            const place = () => [...document.querySelectorAll("{selector}")]
                .find(x => x.textContent === "{text}")?.getBoundingClientRect();
            const old = place();
            await new Promise(done => setTimeout(done, 500));
            const box = place();
            const rests = box?.width && box.x === old?.x && box.y === old.y;
            return rests && [box.x + box.width / 2, box.y + box.height / 2];
        }})()"""
    )


def markers(browser):
    """The centres of the first map's markers, in the order of their rows."""
    return np.array(
        browser.value(
            f"""[...{MAP}.querySelectorAll(".object_grp")].map(x => x.getBoundingClientRect())
                .map(box => [box.x + box.width / 2, box.y + box.height / 2])"""
        )
    )


def misplacement(drawn, fitted):
    """The largest distance, in pixels, between a marker and where the analysis puts it."""
    scale = np.ptp(drawn[:, 0]) / np.ptp(fitted[:, 0])
    return np.abs(drawn - drawn.mean(axis=0) - fitted * [scale, -scale]).max()


def printed(browser, expression):
    return browser.value(
        f"""new Promise(done => {{
            const future = {KERNEL}.requestExecute({{code: "print({expression})"}});
            future.onIOPub = ({{content}}) => content.text && done(content.text.trim());
        }})"""
    )


@pytest.mark.parametrize("kind", [firefox, webkit])
def test_drawing_a_refit_and_a_lasso(kind, tmp_path):
    write_notebook(tmp_path / "test.ipynb", CELL)
    with launched(kind, tmp_path) as browser, server(tmp_path) as address:
        browser.send("/url", url=address("lab/tree/test.ipynb"))
        browser.until(f"{KERNEL}?.connectionStatus === 'connected' && {KERNEL}.status === 'idle'")
        browser.value("jupyterapp.restored.then(() => jupyterapp.shell.collapseLeft())")
        browser.value("jupyterapp.commands.execute('notebook:run-all-cells').then(() => null)")
        centre(browser, ".fw-label text", "Brest")
        assert "79.8%" in browser.value(f"{MAP}.textContent")

        browser.drag(centre(browser, ".fw-board button", "Jan"))
        browser.until(f"{MAP}.textContent.includes('82.1%')")
        fitted = np.array(json.loads(printed(browser, "e.analysis.rows.positions[:, :2].tolist()")))
        deadline = time.monotonic() + PATIENCE
        while (gap := misplacement(drawn := markers(browser), fitted)) > 1:
            assert time.monotonic() < deadline, gap
            time.sleep(0.2)

        highest = drawn[:, 1].argmin()
        browser.drag(*(drawn[highest] + 14 * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])))
        browser.until("!document.querySelector('.fw-busy, .fw-behind')")
        assert printed(browser, "e.selection") == "['Brest']"
