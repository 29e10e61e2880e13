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
