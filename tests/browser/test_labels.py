"""Long questions, on hover and in place of names."""

from playwright.sync_api import expect

from tests.browser.test_hands import CUT_OFF
from tests.browser.truth import assert_true

QUESTION = (
    "Au cours des douze derniers mois, <b>combien de fois</b> avez-vous bu du thé, à propos de"
)
SURVEY = f"""
tea = fw.datasets.tea().iloc[:, [0, 1, 6, 7, 12, 13, 14, 15, 18, 19]]
tea.attrs["descriptions"] = {{name: f"{QUESTION} : {{name}} ?" for name in tea}}
e = fw.explore(tea, method="mca", supplementary=["age", "sex"]); e
"""


def test_long_questions(screen):
    screen.show(SURVEY)
    screen.mouse.move(*screen.point("green", 1))
    expect(screen.map(1).locator(".fw-tooltip")).to_contain_text(f"{QUESTION} : Tea ?")
    screen.page.locator(".fw-panel").get_by_text("Display", exact=True).click()
    screen.page.get_by_label("Variables’ labels in place of names").check()
    screen.keyboard.press("Escape")
    screen.notebook.settle()
    for tab in ("Axes", "Reading", "Variables", "Coding"):
        screen.tab(tab)
        screen.notebook.settle()
        assert_true(screen)
        assert not screen.page.locator(".fw-panel").evaluate_all(CUT_OFF)
    expect(screen.page.locator(".fw-tab")).to_contain_text(f"{QUESTION} : breakfast ?")
