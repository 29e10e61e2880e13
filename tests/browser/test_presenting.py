"""On a projector: wide maps, the whole screen, the turning cloud, and an exercise."""

import numpy as np
from playwright.sync_api import expect

from tests.browser.truth import assert_true

CITIES = 'EXAMPLES["temperatures"]()'


def present(screen, name):
    screen.page.locator("summary", has_text="Display").click()
    screen.button(name).click()
    screen.notebook.settle()


def test_a_wide_map_has_larger_type_and_stays_true(screen):
    screen.open(CITIES)
    width, height = np.ptp(screen.area()[::2]), np.ptp(screen.boxes(".fw-label text", 0)[0, 1::2])
    present(screen, "Widen left")
    screen.until(lambda: np.ptp(screen.area()[::2]), lambda now: now > 2 * width)
    screen.notebook.settle()
    assert np.ptp(screen.boxes(".fw-label text", 0)[0, 1::2]) > 1.3 * height
    assert screen.overlaps(0) == 0
    assert_true(screen)
    screen.button("Back to two views").click()
    present(screen, "Full screen")
    screen.mouse.click(*screen.point("Brest"))
    assert screen.value("e.selection") == ["Brest"]
    assert screen.page.evaluate("document.fullscreenElement.matches('.fw-explorer')")
    screen.tab("Data")
    assert_in_sight(screen, ".fw-heading", ".fw-what-if input")
    present(screen, "Full screen")


def test_the_cloud_turns_while_the_kernel_is_busy_and_its_points_can_be_picked(screen):
    screen.open(f'{CITIES}, views=("space", "rows")')
    before, corner = screen.gauge(), screen.area()[:2] + 10.5
    screen.page.evaluate(
        """() => { jupyterapp.shell.currentWidget.sessionContext.session.kernel.requestExecute(
            {code: "import time; time.sleep(4)"}) }"""
    )
    screen.drag(corner, corner + 90)
    assert screen.gauge() != before
    screen.button("Best plane").click()
    screen.until(screen.gauge, lambda share: share == "98.8%")
    screen.mouse.click(*screen.point("Brest"))
    assert screen.value("e.selection") == ["Brest"]
    assert screen.gauge() == "98.8%"
    screen.map().locator(".svg-figure").press("ArrowLeft")
    assert screen.gauge() != "98.8%"


def test_an_exercise_is_answered_on_its_map(screen):
    ask = "fw.ask('Who?', e, lambda a: a.rows.contributions[2].idxmax(), views='rows', hint='Up.')"
    screen.show(f"e = fw.explore({CITIES}); {ask}")
    for city, remark in ("Nice", "Not “Nice”. Up."), ("Brest", "Right."):
        screen.mouse.click(*screen.point(city))
        screen.button("Check").click()
        expect(screen.page.locator(".fw-exercise")).to_contain_text(remark)


def assert_in_sight(screen, *selectors):
    screen.notebook.settle()
    for selector in selectors:
        expect(screen.page.locator(selector).first).to_be_in_viewport(ratio=1)


def test_what_moves_the_maps_is_seen_with_them_on_a_small_screen(screen):
    screen.show(
        "t = fw.datasets.temperatures().iloc[:, :12]; t.iloc[2, 3] = np.nan\n"
        "e = fw.explore(t, selection=['Brest'], tab='data'); e"
    )
    screen.page.locator(".fw-heading").first.evaluate("x => x.scrollIntoView()")
    assert_in_sight(screen, ".fw-map", ".fw-what-if")
    screen.open("t")
    screen.page.locator(".fw-gaps > summary").click()
    assert_in_sight(screen, ".fw-gaps > .fw-popup", ".fw-legend")


def test_a_pinned_map_tells_the_pinned_figures(screen):
    screen.show(f"e = fw.explore({CITIES}); e.pin(); e.update(supplementary_rows=['Brest']); e")
    screen.notebook.run("e.views = ('pinned', 'rows')")
    screen.mouse.move(*screen.point("Brest"))
    expect(screen.page.locator(".fw-tooltip").first).to_contain_text("49.1")


def test_an_exercise_takes_a_number_with_either_decimal_mark(screen):
    ask = "fw.ask('How much?', e, lambda a: a.eigenvalues['percent'][1], tolerance=0.1)"
    screen.show(f"e = fw.explore({CITIES}); {ask}")
    for text, remark in ("90", "high"), ("79,8", "Right."):
        screen.page.locator(".fw-exercise input").fill(text)
        screen.button("Check").click()
        expect(screen.page.locator(".fw-exercise")).to_contain_text(remark)
