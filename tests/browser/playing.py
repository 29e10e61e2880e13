"""Plays a whole lesson in a browser, whatever the host."""

from playwright.sync_api import expect

from tests.browser.lab import PANEL

PATIENCE = 120_000


def play(notebook):
    """Run every cell, then wait for a widget, and for each map to be drawn and labelled."""
    page = notebook.page
    notebook.command("notebook:run-all-cells")
    cells = page.evaluate(f"() => {PANEL}.content.model.toJSON().cells")
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    assert [output for output in outputs if output["output_type"] == "error"] == []
    expect(page.locator(".fw-panel *").first).to_be_attached(timeout=PATIENCE)
    expect(page.locator(".fw-map:not(:has(.fw-labels))")).to_have_count(0, timeout=PATIENCE)


def make_january_supplementary(page):
    """In the first tour, a click must reach the kernel, and the refit come back to the maps."""
    maps = page.locator(".fw-map").first
    expect(maps.locator(".fw-label", has_text="Brest")).to_be_visible(timeout=PATIENCE)
    expect(maps).to_contain_text("79.8%", timeout=PATIENCE)
    page.locator(".fw-board").get_by_role("button", name="Jan", exact=True).first.click()
    expect(maps).to_contain_text("82.1%", timeout=PATIENCE)
