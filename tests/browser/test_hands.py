"""Quick hands: keys, focus, double clicks, and a click that comes before a field is left."""

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.truth import assert_true

CITIES, WINE = 'EXAMPLES["temperatures"]()', 'EXAMPLES["wine"]()'
MANY_GROUPS = """fw.mfa(
    pd.DataFrame(np.random.default_rng(0).normal(size=(2100, 60))),
    {f"Sensory panel {k}": [2 * k, 2 * k + 1] for k in range(30)},
)"""
CUT_OFF = """all => all
    .filter(x => x.scrollWidth > x.clientWidth + 1 && x.clientWidth)
    .map(x => x.outerHTML.slice(0, 200))"""
DASHBOARD = f"""
import traitlets
e = fw.explore({CITIES}, n_clusters=8, supplementary_rows=["Brest", "Nice"])
slider = ipywidgets.IntSlider(min=2, max=15)
traitlets.link((e, "n_clusters"), (slider, "value"))
board = ipywidgets.VBox([slider, ipywidgets.HBox([e.view("rows"), e.view("tree")])]); board
"""


@pytest.mark.parametrize("target", [".fw-chip button", ".svg-figure", ".fw-tab input[type=text]"])
def test_keys_that_are_not_ours_reach_the_notebook(screen, folder, target):
    screen.show(f"e = fw.explore({CITIES}); e  # {target}")
    screen.page.locator(target).first.click()
    screen.notebook.idle()
    screen.keyboard.press("Control+s")
    screen.until(
        lambda: nbformat.read(folder / "test.ipynb", 4).cells[0].source, lambda x: target in x
    )


@pytest.mark.parametrize("modifiers", [[], ["Shift"]])
def test_the_focus_stays_when_its_control_goes(screen, modifiers):
    screen.open(f"{CITIES}, n_clusters=3")
    screen.tab("Clusters")
    screen.page.locator(".jp-Cell").focus()
    screen.button("No classes").click(modifiers=modifiers)
    assert screen.value("e.n_clusters") is None
    screen.keyboard.press("Control+z")
    assert screen.value("e.n_clusters") == 3


def test_a_name_is_typed_and_its_group_is_at_once_given_a_variable(screen):
    screen.open(WINE)
    screen.tab("Groups")
    screen.page.get_by_label("Edit the groups").check()
    screen.page.locator(".fw-ticks").get_by_text("Typical").click()
    screen.notebook.idle()
    screen.page.locator('.fw-tab input[value="rest"]').click()
    screen.keyboard.press("Control+a")
    screen.keyboard.type("nose")
    screen.button("Move here").nth(1).click()
    assert "Typical" in screen.value('e.analysis.groups.separate["nose"].variables.index.tolist()')
    expect(screen.page.locator(".fw-refusal, .fw-ticks :checked")).to_have_count(0)
    assert_true(screen)


@pytest.mark.parametrize("pause", [0, 300])
def test_a_double_click_acts_once_whether_or_not_the_kernel_answers_between(screen, pause):
    screen.open(CITIES)
    screen.button("Jan").dblclick(delay=pause)
    assert screen.value("e.active[0], e.supplementary[0], len(e.store.past)") == ["Feb", "Jan", 1]
    expect(screen.page.locator(".fw-line")).to_contain_text("Jan is now supplementary")
    screen.button("Feb").click()
    assert screen.value("e.active[0]") == "Mar"
    screen.page.locator(".fw-icon-undo").dblclick(delay=pause)
    assert screen.value("e.active[0]") == "Jan"


def test_a_double_click_merges_once_and_leaves_nothing_ticked(screen):
    screen.open('fw.datasets.tea()[["How", "Tea", "where"]]')
    screen.tab("Coding")
    for level in ("lemon", "other"):
        screen.page.locator(".fw-levels").get_by_label(level).check()
    screen.button("Merge").dblclick()
    assert screen.value("len(e.analysis.categories), len(e.store.past)") == [9, 1]
    expect(screen.page.locator(".fw-refusal, .fw-levels :checked")).to_have_count(0)
    assert_true(screen)


def test_a_linked_slider_goes_back_and_the_refusal_shows(screen):
    screen.show(DASHBOARD)
    readout = screen.page.locator(".widget-readout")
    readout.fill("15")
    readout.press("Enter")
    expect(screen.page.locator(".fw-notice")).to_contain_text("13")
    expect(readout).to_have_text("8")
    assert_true(screen, "board")
    assert all("DataError" in error for error in screen.value("logged"))
    screen.notebook.run("logged.clear()")
    readout.fill("4")
    readout.press("Enter")
    expect(screen.page.locator(".fw-notice")).to_have_count(0)
    assert screen.value("e.n_clusters") == 4


@pytest.mark.parametrize("width", [1366, 1100, 700])
def test_bars_and_branches_have_names_and_no_card_is_cut(screen, width):
    screen.page.set_viewport_size({"width": width, "height": 1600})
    for arguments in (
        'EXAMPLES["decathlon"](), views=["contributions", "tree"], axes=(3, 1), on="x"',
        'EXAMPLES["tea"](), views=["contributions", "eigenvalues"], language="fr"',
        f'{MANY_GROUPS}, views=["separate_eigenvalues", "eigenvalues"], language="fr"',
    ):
        screen.open(arguments)
        assert_true(screen)
        assert screen.page.locator(".fw-tab, .fw-tab *").evaluate_all(CUT_OFF) == []


def test_the_gaps_menu_leaves_the_maps_in_sight(screen):
    screen.show(
        "t = fw.datasets.temperatures().iloc[:, :12]; t.iloc[0, :4] = None; e = fw.explore(t); e"
    )
    screen.page.locator(".fw-gaps > summary").click()
    screen.page.get_by_label("How much do the gaps matter?").click()
    screen.until(lambda: screen.map(0).inner_text(), lambda text: "given the gaps" in text)
    assert screen.boxes(".fw-gaps > .fw-popup")[0, 1] >= screen.boxes(".fw-map")[:, 3].max()


def test_the_keys_that_we_use_stop_before_the_window(screen):
    """VS Code hands its editor whatever key reaches the window, even one that was cancelled."""
    screen.open(CITIES)
    screen.button("Jan").click()
    screen.notebook.idle()
    screen.page.evaluate("() => { window.heard = []; onkeydown = x => { heard.push(x.key) } }")
    screen.keyboard.press("Control+z")
    assert screen.value("e.active[0]") == "Jan"
    for target, keys in {
        ".svg-figure": ["+", "ArrowDown", "ArrowUp"],
        ".fw-chip button": ["Enter", "Space"],
        ".fw-map select": ["a", "ArrowDown"],
        ".fw-tab input[type=text]": [
            "d",
            "d",
            "Backspace",
            "Control+a",
            "Control+z",
            "Enter",
            "F8",
        ],
    }.items():
        screen.page.locator(target).first.focus()
        for key in keys:
            screen.keyboard.press(key)
        screen.notebook.idle()
    assert set(screen.page.evaluate("onkeydown = null; heard")) - {"Control"} == {"F8"}
