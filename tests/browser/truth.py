"""Holds the page against the kernel. Each check waits for the page, however slow it is."""

from pathlib import Path

CHECKS = Path(__file__).with_suffix(".js").read_text("utf-8")
OUTPUT = "document.querySelector('.jp-OutputArea-output .jupyter-widgets')"
EXPLORERS = "document.querySelectorAll('.fw-explorer')"


def _wait_for_none(screen, call, argument=None):
    script = f"argument => {{ const checks = (\n{CHECKS}); return [...checks.{call}].slice(0, 6) }}"
    screen.until(lambda: screen.page.evaluate(script, argument), lambda faults: not faults)


def assert_true(screen, widget="e", zoomed=False, expected=None):
    """Every marker, line, label, tick, title, table and control is that of the state."""
    expected = expected or screen.notebook.text(f"kernel.expected({widget}, e.store)")
    root = f"{EXPLORERS}[0]" if widget == "e" else OUTPUT
    _wait_for_none(screen, f"faults({root}, JSON.parse(argument), {int(zoomed)})", expected)
    return expected


def assert_like_twin(screen):
    """The first explorer on the page, zoom apart, looks like the second."""
    screen.page.evaluate(
        "() => document.querySelectorAll('[data-tool=reset]').forEach(x => x.click())"
    )
    _wait_for_none(screen, f"differences(...{EXPLORERS})")
