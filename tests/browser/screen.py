"""The explorer as a user meets it: pixels, a mouse and a keyboard."""

import time
from itertools import combinations

import numpy as np

BOXES = (
    "all => all.map(x => x.getBoundingClientRect()).map(b => [b.left, b.top, b.right, b.bottom])"
)


class Screen:
    patience = 60
    """In seconds. It is only spent on a failure."""

    def __init__(self, notebook):
        self.notebook, self.page, self.value = notebook, notebook.page, notebook.value
        self.mouse, self.keyboard = self.page.mouse, self.page.keyboard

    def open(self, arguments):
        """The explorer is then ``e`` in the kernel."""
        self.show(f"e = fw.explore({arguments}); e")

    def show(self, code):
        self.notebook.show(code)
        self.page.locator(".jp-WindowedPanel-outer").evaluate("panel => panel.scrollTop = 0")
        self.notebook.settle()

    def until(self, read, holds):
        """Poll, for what the browser does in its own time."""
        deadline = time.monotonic() + self.patience
        while not holds(found := read()):
            assert time.monotonic() < deadline, found
            self.page.wait_for_timeout(100)
        return found

    def button(self, name):
        return self.page.locator(".fw-panel").get_by_role("button", name=name, exact=True)

    def field(self, name):
        return self.page.locator(f'.fw-panel :is(select, input)[aria-label="{name}"]')

    def tab(self, name):
        self.page.locator(".fw-strip button", has_text=name).click()
        self.notebook.idle()

    def map(self, slot=0):
        return self.page.locator(".fw-map").nth(slot)

    def boxes(self, selector, slot=None):
        root = self.page if slot is None else self.map(slot)
        return np.array(root.locator(selector).evaluate_all(BOXES)).reshape(-1, 4)

    def area(self, slot=0):
        self.map(slot).scroll_into_view_if_needed()
        return self.boxes("rect.plotarea_events", slot)[0]

    def point(self, label, slot=0):
        """Where the point with this label lies."""
        self.notebook.settle()
        self.area(slot)
        text = self.map(slot).locator(".fw-label").get_by_text(label, exact=True)
        return np.array(text.evaluate("x => { const m = x.getScreenCTM(); return [m.e, m.f] }"))

    def drag(self, *points):
        self.mouse.move(*points[0])
        self.mouse.down()
        for point in points[1:]:
            self.mouse.move(*point, steps=3)
        self.mouse.up()

    def lasso(self, *points, margin=8):
        (left, top), (right, bottom) = np.min(points, 0) - margin, np.max(points, 0) + margin
        self.drag((left, top), (right, top), (right, bottom), (left, bottom))

    def circle(self, slot=1):
        """The width and height of the correlation circle: the path with the most corners."""
        return np.array(
            self.map(slot)
            .locator(".curve path.line")
            .evaluate_all(
                """all => {
                    const corners = path => new Set(path.getAttribute("d")?.split("L")).size;
                    const box = all.find(path => corners(path) > 99).getBBox();
                    return [box.width, box.height];
                }"""
            )
        )

    def gauge(self, slot=0):
        """What the space view writes beside its bar."""
        line = self.map(slot).locator(".fw-gauge > div")
        return line.evaluate("x => getComputedStyle(x, '::after').content").strip('"')

    def overlaps(self, slot):
        boxes = self.boxes(".fw-label text", slot)
        assert len(boxes) > 5
        return sum(
            (np.minimum(a[2:], b[2:]) - np.maximum(a[:2], b[:2]) > 2).all()
            for a, b in combinations(boxes, 2)
        )
