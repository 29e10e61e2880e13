"""Finishing a figure by hand, and taking it away."""

import numpy as np
from playwright.sync_api import expect

from tests.browser.truth import assert_true

SPORT = 'fw.datasets.decathlon(), color_by="Competition"'


def centre(screen, text):
    screen.notebook.settle()
    screen.area()
    box = screen.map().locator(".fw-label").get_by_text(text, exact=True).bounding_box()
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


def test_the_legend_hides_points_or_shows_them_alone(screen):
    screen.open(SPORT)
    key = screen.page.locator(".fw-legend [role=button]", has_text="OlympicG").first
    key.click()
    assert screen.value("e.omit") == [["Competition", "OlympicG"]]
    expect(screen.map().get_by_text("Casarsa", exact=True)).to_be_hidden()
    assert_true(screen)
    key.click(modifiers=["Shift"])
    assert screen.value("e.omit") == [["Competition", "Decastar"]]
    expect(screen.map().get_by_text("Casarsa", exact=True)).to_be_visible()


def test_a_dragged_label_and_the_zoom_are_in_the_code_and_the_saved_file(screen):
    screen.open(SPORT)
    start = centre(screen, "Casarsa")
    screen.drag(start, np.add(start, (60, 20)))
    screen.until(lambda: screen.value("list(e.offsets)"), lambda x: x == ["Casarsa"])
    assert np.abs(centre(screen, "Casarsa") - start - (60, 20)).max() < 4
    screen.map().hover()
    screen.map().get_by_role("button", name="Zoom out").click()
    code = screen.until(lambda: screen.value("e.code(figures=True)"), lambda x: "limits=" in x)
    assert "offsets=" in code
    before = centre(screen, "Casarsa") - screen.area()[:2]
    screen.show("e = fw.explore(e.save('kept.facto')); e")
    assert np.abs(centre(screen, "Casarsa") - screen.area()[:2] - before).max() < 4


def test_a_table_is_copied_for_a_spreadsheet(screen):
    screen.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    screen.open('fw.datasets.temperatures().rename({"Brest": "=1+1"}), tab="data", language="fr"')
    screen.page.locator(".fw-tab .fw-icon-copy").click()
    text = screen.until(lambda: screen.page.evaluate("navigator.clipboard.readText()"), bool)
    lines = [line.split("\t") for line in text.splitlines()]
    assert len(lines) == 16
    assert lines[2][:3] == ["'=1+1", "6,1", "5,8"]
