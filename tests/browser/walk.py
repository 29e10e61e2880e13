"""A seeded user with a mouse and a keyboard, who tries whatever the page offers."""

import numpy as np

from tests.browser.truth import assert_like_twin, assert_true

TYPED = ["heat", "3 5,5", "<i>é'\"", "$a^$", "a rather long name for anything", "e", ""]
# Controls by kind, or the cells of a table would crowd out the buttons. Downloads change nothing.
KINDS = """panel => {
    const kinds = {};
    const selector = "button:not([data-present]), select, input, [role=button]";
    const controls = [...panel.querySelectorAll(selector)];
    controls.forEach((x, k) => {
        const hidden = !x.closest("details") && !x.checkVisibility();
        const leaves = /(SVG|PDF|PNG|HTML.|Excel.)$/.test(x.textContent);
        const kind = x.localName + x.type + x.role + x.title.slice(-12);
        if (!(hidden || leaves || x.matches(":disabled, [data-copy], [data-tool], [role=tab]")))
            (kinds[kind] ??= []).push(k);
    });
    return Object.values(kinds);
}"""
DESCRIBED = """x => ({
    kind: x.localName === "input" ? x.type : x.localName,
    name: x.ariaLabel ?? (x.textContent || x.parentNode.textContent).slice(0, 40),
    options: x.options?.length,
})"""


class Walker:
    def __init__(self, screen, seed):
        self.screen, self.random = screen, np.random.default_rng(seed)
        self.explorer = screen.page.locator(".fw-explorer").first
        self.zoomed = False

    def pick(self, items):
        return items[self.random.integers(len(items))]

    def any_of(self, selector):
        found = self.explorer.locator(selector)
        return found.nth(self.random.integers(count)) if (count := found.count()) else None

    def close_menus(self):
        if self.explorer.locator("details[open]").count():
            self.screen.keyboard.press("Escape")

    def use_control(self, panels=(".fw-panel", ".fw-toolbar", ".fw-board", ".fw-tabs")):
        panel = self.any_of(self.pick(panels))
        if not (kinds := panel.evaluate(KINDS)):
            return self.use_control()
        controls = panel.locator("button:not([data-present]), select, input, [role=button]")
        control = controls.nth(self.pick(self.pick(kinds)))
        if (menu := control.locator("xpath=ancestor::details/summary")).count():
            menu.click()
            self.screen.notebook.idle()
        return self.use(control)

    def use(self, control):
        kind, name, options = control.evaluate(DESCRIBED).values()
        if kind == "select":
            control.focus()
            control.select_option(index=(value := int(self.random.integers(options))))
        elif kind == "range":
            control.press(value := self.pick(["Home", "End", "ArrowRight", "PageUp"]))
        elif kind in ("text", "search"):
            control.click(click_count=3)
            self.screen.keyboard.press("Delete")
            self.screen.keyboard.type(value := self.pick(TYPED))
            if self.random.random() < 0.5:
                return name, value, "and at once", self.click_map()
            self.screen.keyboard.press("Enter")
        else:
            value = self.pick([{}, {}, {}, {"modifiers": ["Shift"]}, {"click_count": 2}])
            control.click(**value)
        return name, value

    def use_tab(self):
        opened = self.use(self.any_of("[role=tab]"))
        self.screen.notebook.idle()
        return opened, self.use_control([".fw-tabs"])

    def change_view(self):
        return self.use(self.any_of(".fw-heading select"))

    def drag_chip(self):
        chip, zone = self.any_of(".fw-board [draggable]"), self.any_of(".fw-zone, .fw-group")
        if not (chip and zone):
            return self.use_control()
        name = chip.text_content()
        chip.drag_to(zone)
        return name

    def spots(self, count):
        left, top, right, bottom = self.screen.area(int(self.random.integers(2)))
        return self.random.uniform([left, top], [right, bottom], (count, 2)).round().tolist()

    def click_map(self):
        """On a point or a bar, if it is in the frame, and else on empty space."""
        slot = int(self.random.integers(2))
        area, boxes = self.screen.area(slot), self.screen.boxes(".dot, .curve path.line", slot)
        spot = self.pick(boxes).reshape(2, 2).mean(axis=0).clip(area[:2] + 2, area[2:] - 2)
        self.screen.mouse.click(*spot)
        return "click", spot.round().tolist()

    def lasso(self):
        self.screen.drag(*(corners := self.spots(4)))
        return corners

    def zoom_and_go_on(self):
        self.zoomed = True
        self.any_of("[data-tool^=zoom]").click()
        return self.use_control()

    def undo(self):
        self.explorer.locator(".fw-toolbar").focus()
        self.screen.keyboard.press("Control+z")

    def step(self):
        moves = [self.use_control, self.use_tab] * 5 + [self.change_view, self.click_map] * 2
        moves += [self.lasso, self.lasso, self.drag_chip, self.zoom_and_go_on, self.undo]
        self.zoomed, move = False, self.pick(moves)
        return move.__name__, move()


def walk(screen, subject, seed, steps):
    """The steps are printed, so that a failure shows them. Gives how many changed the screen."""
    notebook, walker = screen.notebook, Walker(screen, seed)
    screen.show(f"e = fw.explore({subject}); twin = kernel.Twin(); ipywidgets.VBox([e, twin])")
    last, changes = assert_true(screen), 0
    for _ in range(steps):
        print(walker.step())
        notebook.idle()
        assert walker.explorer.evaluate("x => x.contains(document.activeElement)")
        walker.close_menus()
        screen.mouse.move(0, 0)
        notebook.idle()
        notebook.run("twin.copy(e)")
        shown = assert_true(screen, zoomed=walker.zoomed)
        assert_like_twin(screen)
        notebook.run("twin.empty()")
        assert not notebook.value("logged")
        changes += shown != last and not notebook.value("bool(e.store.refusal)")
        last = shown
    return changes
