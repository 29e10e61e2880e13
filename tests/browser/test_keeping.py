"""The user's work outlives a cell and a kernel, and what nobody can reach is freed."""

import pytest
from playwright.sync_api import expect

import facto_widgets as fw
from tests.browser.conftest import PRELUDE
from tests.browser.lab import PANEL
from tests.browser.test_mishaps import restart
from tests.browser.truth import assert_true

CITIES = "fw.datasets.temperatures()"
RESUME = "Resume where you left off"
COUNTS = "len(ipywidgets.widgets.widget._instances), len(get_ipython().kernel.comm_manager.comms)"
OPEN = "sum(isinstance(x, fw.Explorer) for x in ipywidgets.widgets.widget._instances.values())"


def show(screen, code):
    screen.notebook.start(code)
    screen.page.locator(".fw-panel button:visible").first.wait_for()


def stored(screen):
    screen.notebook.idle()
    return screen.page.evaluate(
        "Object.entries(localStorage).filter(([key]) => key.startsWith('facto_widgets')).join()"
    )


def run_below(screen, code):
    """In a new cell, as a user would. Gives its outputs."""
    return screen.page.evaluate(
        f"""async code => {{
            const notebook = {PANEL}.content;
            notebook.activeCellIndex = notebook.widgets.length - 1;
            await jupyterapp.commands.execute("notebook:insert-cell-below");
            const cell = notebook.activeCell.model;
            cell.sharedModel.setSource(code);
            await jupyterapp.commands.execute("notebook:run-cell");
            return cell.outputs.toJSON();
        }}""",
        code,
    )


@pytest.fixture(autouse=True)
def _one_cell(screen):
    yield
    screen.page.evaluate(
        f"() => {{ const x = {PANEL}.model.sharedModel; x.deleteCellRange(1, x.cells.length) }}"
    )


def upload(screen, file):
    screen.page.locator(".fw-upload input").set_input_files(file)


def test_running_a_cell_again_frees_what_nobody_holds(screen):
    notebook = screen.notebook
    show(screen, f"fw.explore({CITIES})")
    counts = screen.value(COUNTS)
    show(screen, f"e = fw.explore({CITIES}); e")
    assert screen.value(COUNTS) == counts
    run_below(screen, "e.view('rows_tab')")
    show(screen, "fw.explore()")
    screen.page.locator(".fw-example").first.click()
    assert screen.value(OPEN) == 2
    notebook.start(f"e = fw.explore({CITIES}); held = [e]")
    notebook.start(f"e = fw.explore({CITIES})")
    assert screen.value(OPEN) == 3
    assert screen.value("held[0].comm is not None")
    screen.button("Make Nice supplementary").click()
    expect(screen.button("Make Nice supplementary")).to_have_count(0)
    notebook.start(f"del held; out = ipywidgets.Output()\nwith out: display(fw.explore({CITIES}))")
    assert screen.value(OPEN) == 3
    notebook.start("del e")
    notebook.start(f"e = fw.explore({CITIES})")
    assert screen.value(OPEN) == 3


@pytest.mark.parametrize("origin", ["variable", "path", "example", "upload"])
def test_the_code_menu_runs_as_pasted_in_a_new_cell(screen, folder, origin):
    fw.datasets.temperatures().iloc[1:].to_csv(folder / "cities.csv")
    opening = {"variable": "mine", "path": "'cities.csv'"}.get(origin, "")
    show(screen, f"mine = {CITIES}.iloc[2:]; e = fw.explore({opening}); e")
    if origin == "example":
        screen.page.locator(".fw-example", has_text="emperatures").click()
    elif origin == "upload":
        upload(screen, folder / "cities.csv")
        screen.button("Explore").click()
    screen.button("Jan").click()
    screen.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    screen.page.locator("summary", has_text="Code").click()
    screen.button("Copy").click()
    code = screen.page.locator(".fw-code pre").text_content()
    screen.until(lambda: screen.page.evaluate("navigator.clipboard.readText()"), code.__eq__)
    outputs = run_below(screen, code)
    pictures = [{"image/png", "image/svg+xml"} & x.get("data", {}).keys() for x in outputs]
    assert list(map(bool, pictures)) == [True, True], str(outputs)[:2000]
    shown = "getattr(e, 'explorer', e).analysis"
    assert screen.value(f"analysis.eigenvalues.equals({shown}.eigenvalues)")


def test_a_download_uploaded_on_the_start_screen_gives_the_same_screen(screen, tmp_path):
    show(screen, f"e = fw.explore({CITIES}, n_clusters=3, class_names={{1: 'North'}}); e")
    screen.button("Jan").click()
    screen.page.locator("summary", has_text="Export").click()
    with screen.page.expect_download() as download:
        screen.button("Save, with the data (.facto)").click()
    download.value.save_as(file := tmp_path / download.value.suggested_filename)
    screen.notebook.run("was = e")
    show(screen, "start = fw.explore(); start")
    upload(screen, file)
    screen.page.locator(".fw-explorer").wait_for()
    screen.notebook.run("e = start.explorer")
    assert_as_before(screen, screen.value("kernel.expected(was, was.store)"))


def assert_as_before(screen, before):
    """All but the undo buttons and the line of news."""
    assert_true(screen)
    now = screen.value("kernel.expected(e, e.store)")
    assert now["scenes"] == before["scenes"]
    assert [now["trees"][k] for k in (1, 2, 3, 5)] == [before["trees"][k] for k in (1, 2, 3, 5)]


def test_the_start_screen_resumes_and_a_refused_storage_does_no_harm(screen):
    def open_example():
        show(screen, "e = fw.explore(); e")
        screen.page.locator(".fw-example", has_text="emperatures").click()

    open_example()
    screen.button("Jan").click()
    screen.until(lambda: stored(screen), bool)
    open_example()
    screen.button(RESUME).click()
    assert screen.value("e.explorer.active[0]") == "Feb"
    screen.page.evaluate(
        """() => {
            window.usable = Object.getOwnPropertyDescriptor(window, "localStorage");
            Object.defineProperty(window, "localStorage", {get() { throw new Error("refused") }});
        }"""
    )
    try:
        open_example()
        screen.button("Feb").click()
        assert screen.value("e.explorer.active[:2]") == ["Jan", "Mar"]
    finally:
        screen.page.evaluate("() => { Object.defineProperty(window, 'localStorage', usable) }")


def test_it_resumes_after_a_run_and_after_a_restart_with_a_reload(screen):
    notebook = screen.notebook
    code = f"t = {CITIES}; w = t['Jan'] * 0 + 1.77777; "
    code += "e = fw.explore(t, weights=w); e.selection = ['Nice']; e"
    show(screen, code)
    screen.button("Jan").click()
    screen.button("Make 1 row supplementary").click()
    screen.until(lambda: stored(screen), lambda text: "supplementary_rows" in text)
    before, kept = screen.value("kernel.expected(e, e.store)"), stored(screen)
    assert "Nice" not in kept
    assert "1.77777" not in kept
    show(screen, code.replace("; e.selection", "; e.axes = (1, 3); e.selection"))
    expect(screen.button(RESUME)).to_be_visible()
    screen.tab("Coding")
    assert stored(screen) == kept
    screen.button(RESUME).click()
    assert_as_before(screen, before)
    notebook.command("notebook:clear-all-cell-outputs")
    notebook.command("docmanager:save")
    restart(notebook)
    notebook.reload()
    notebook.run(PRELUDE)
    notebook.errors.clear()
    show(screen, code)
    screen.button(RESUME).click()
    assert_as_before(screen, before)
    expect(screen.button(RESUME)).to_have_count(0)
