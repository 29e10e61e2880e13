"""A slow computer, a busy kernel, a reload, a kernel that has gone: the page never misleads."""

from base64 import b64decode
from io import BytesIO

import nbformat
import numpy as np
import pytest
from matplotlib.image import imread
from playwright.sync_api import expect
from scipy.ndimage import gaussian_filter

from tests.browser.conftest import PRELUDE
from tests.browser.lab import PANEL
from tests.browser.truth import assert_true

CITIES = 'EXAMPLES["temperatures"]()'
WAIT = """
import pathlib, time
def wait():
    while not pathlib.Path("go").exists():
        time.sleep(0.05)
e.store.listeners.insert(0, wait)
"""


def test_a_slow_computer_gives_a_late_but_true_explorer(screen):
    page, screen.patience = screen.page, 300
    page.set_default_timeout(1000 * screen.patience)
    devtools = page.context.new_cdp_session(page)
    devtools.send("Emulation.setCPUThrottlingRate", {"rate": 25})
    try:
        screen.notebook.start(f"e = fw.explore({CITIES}); e")
        for name in ("Jan", "Leave Feb out"):
            screen.button(name).click()
        page.locator(".fw-inertia button").nth(2).click()
        assert screen.value("e.active[0], e.axes") == ["Mar", [1, 3]]
        assert_true(screen)
    finally:
        devtools.send("Emulation.setCPUThrottlingRate", {"rate": 1})
    assert page.evaluate("factoWidgets.scripts.size") == 1


def test_a_busy_kernel_fades_the_page_and_is_waited_for(screen, folder):
    screen.open(CITIES)
    screen.notebook.run(WAIT)
    try:
        screen.button("Jan").click()
        screen.field("Colour").select_option(label="latitude")
        for part in (".fw-board > div", ".fw-tabs > div", ".bqplot.figure", ".fw-legend"):
            expect(screen.page.locator(part).last).to_have_css("opacity", "0.5")
        screen.button("Feb").click()
        expect(screen.page.locator(".fw-busy")).to_have_count(1)
        expect(screen.page.locator(".fw-notice")).to_have_count(0)
    finally:
        (folder / "go").touch()
    assert screen.value("e.active[0], e.color_by") == ["Mar", "latitude"]
    assert_true(screen)
    expect(screen.page.locator(".bqplot.figure").last).to_have_css("opacity", "1")


def test_a_click_lost_with_the_connection_holds_up_no_other(screen):
    screen.open(CITIES)
    kernel = f"{PANEL}.sessionContext.session.kernel"
    screen.page.evaluate(f"() => {{ {kernel}._ws.send = () => {{}} }}")
    screen.button("Jan").click()
    screen.page.evaluate(f"() => {kernel}.reconnect()")
    screen.button("Feb").click()
    assert screen.value("e.active[:2]") == ["Jan", "Mar"]
    assert_true(screen)


def ink(png, width):
    """How dark a picture is below its heading, blurred enough to forgive a pixel here and there."""
    dark = 1 - imread(BytesIO(png))[36:460, :width, :3].mean(axis=2)
    return gaussian_filter(dark, 6)


def assert_saved_as_shown(screen, folder):
    """One save, with no time for the explorer to take a picture of its own accord."""
    screen.notebook.command("docmanager:save")
    saved = nbformat.read(folder / "test.ipynb", 4).cells[0].outputs[1].data["image/png"]
    (left, top, *_), (*_, right, bottom) = screen.boxes(".fw-map").tolist()
    clip = {"x": left, "y": top, "width": right - left, "height": bottom - top}
    shown = screen.page.screenshot(clip=clip, caret="initial")
    width = int(right - left) - 1
    assert np.abs(ink(b64decode(saved), width) - ink(shown, width)).max() < 0.08


def test_after_a_reload_it_answers_and_a_save_holds_what_is_on_screen(screen, folder):
    screen.open(CITIES)
    screen.button("Jan").click()
    assert_true(screen)
    assert_saved_as_shown(screen, folder)
    screen.notebook.reload()
    assert_true(screen)
    screen.page.locator(".fw-inertia button").nth(2).click()
    assert screen.value("e.active[0], e.axes") == ["Feb", [1, 3]]
    assert_true(screen)
    assert_saved_as_shown(screen, folder)
    screen.map(1).locator("[data-tool=zoom_in]").dblclick()
    assert_true(screen, zoomed=True)
    assert_saved_as_shown(screen, folder)
    expect(screen.page.locator(".fw-notice")).to_have_count(0)


def restart(notebook):
    notebook.page.evaluate(f"async () => {{ await {PANEL}.sessionContext.restartKernel() }}")


def crash(notebook):
    notebook.page.evaluate(
        f"""() => new Promise(done => {{
            const {{kernel}} = {PANEL}.sessionContext.session;
            kernel.statusChanged.connect((_, status) => status === "autorestarting" && done());
            kernel.requestExecute({{code: "import os; os._exit(1)"}}).done.catch(() => {{}});
        }})"""
    )
    notebook.page.locator(".jp-Dialog .jp-mod-accept").click()


def shut_down(notebook):
    notebook.page.evaluate(f"async () => {{ await {PANEL}.sessionContext.shutdown() }}")


def reopen_saved_widget(notebook):
    notebook.command("@jupyter-widgets/jupyterlab-manager:saveWidgetState")
    notebook.command("docmanager:save")
    restart(notebook)
    notebook.reload()


@pytest.mark.parametrize("stop", [restart, crash, shut_down, reopen_saved_widget])
def test_a_kernel_that_has_gone_is_told_in_words(screen, stop):
    page, notebook = screen.page, screen.notebook
    screen.open(f'{CITIES}, language="fr"')
    shown = notebook.text("kernel.expected(e, e.store)")
    stop(notebook)
    screen.button("Jan").click()
    screen.field("y").select_option(index=2)
    expect(page.locator(".fw-notice")).to_contain_text("exécutez de nouveau la cellule")
    expect(page.locator(".fw-busy, .fw-waiting")).to_have_count(0)
    assert_true(screen, expected=shown)
    page.evaluate(
        f"""async () => {{
            const context = {PANEL}.sessionContext;
            if (!context.session?.kernel) await context.changeKernel({{name: "python3"}});
        }}"""
    )
    notebook.connect()
    notebook.run(PRELUDE)
    notebook.errors.clear()
    screen.open(CITIES)
    screen.button("Jan").click()
    assert screen.value("e.active[0]") == "Feb"
    expect(page.locator(".fw-notice")).to_have_count(0)
