"""A student's visit to a built site."""

from contextlib import contextmanager

from tests.browser.lab import Notebook, chromium, server

PATIENCE = 600
"""In seconds, for a busy machine. It is only spent on a failure."""


class Visits:
    def __init__(self, browser, root):
        self.browser, self.root = browser, root

    @contextmanager
    def front_page(self, locale="en"):
        with self.browser.new_context(
            locale=locale, viewport={"width": 1366, "height": 768}
        ) as own:
            own.set_default_timeout(1000 * PATIENCE)
            (page := own.new_page()).goto(self.root)
            yield page

    def blank_notebook(self):
        address = f"{self.root}lab/index.html?path=mine/blank.ipynb"
        return Notebook(self.browser, address, timeout=PATIENCE)


@contextmanager
def visiting(site, offline=True):
    with server(site.parent, "static") as address, chromium(offline) as browser:
        yield Visits(browser, address(f"{site.name}/").partition("?")[0])
