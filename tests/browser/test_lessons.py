"""Each lesson is played as a student would, in its order, and the screen bears it out."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

import facto_widgets as fw
from facto_widgets.text.catalogue import entries
from tests.browser.screen import Screen
from tests.course.lessons import LESSONS, code, prose


def spaced(text):
    return re.sub(r"\s", " ", text)


IN_FRENCH = {}
for topic in ("ui", "tab", "view", "option", "start", "space", "compare", "suppose", "derived"):
    for texts in entries(topic).values():
        IN_FRENCH.setdefault(texts["en"], set()).add(spaced(texts["fr"]))


class Student(Screen):
    """Uses only the controls that the lesson names, and quotes only its figures."""

    def __init__(self, notebook, lesson):
        super().__init__(notebook)
        self.cells, self.text = code(lesson), prose(lesson)
        self.french = spaced(prose(lesson, "fr"))

    def told(self, *words):
        assert not [each for each in words if each not in self.text]
        for each in words:  # the French lesson gives the same controls and figures
            figure = {each.replace(".", ",").replace("%", " %")}
            wanted = figure if re.fullmatch(r"[−\d.%]+", each) else IN_FRENCH.get(each)
            assert not wanted or any(x.rstrip("s") in self.french for x in wanted), (each, wanted)

    def run(self, cell):
        *lines, last = self.cells[cell].splitlines()
        self.show("\n".join([*lines, f"e = {last}; e"]))

    def press(self, name):
        self.told(name)
        self.button(name).first.click()

    def visit(self, name):
        self.told(name)
        self.tab(name)

    def set(self, name, choice):
        self.told(name, choice)
        self.field(name).select_option(label=choice)

    def display(self, name, choice):
        menu = self.page.locator("summary", has_text="Display")
        menu.click()
        self.set(name, choice)
        menu.click()

    def pin(self):
        self.page.locator("summary", has_text="Display").click()
        self.press("Pin this analysis, to compare")
        self.keyboard.press("Escape")

    def go_further(self, name):
        self.told("Go further", name)
        self.notebook.settle()
        self.page.locator(".fw-offers > summary").click()
        self.page.locator(".fw-offers").get_by_role("button", name=name).click()
        self.notebook.idle()
        self.keyboard.press("Escape")

    def view(self, name, slot=1):
        self.told(name)
        self.map(slot).locator(".fw-heading select").select_option(label=name)

    def tick(self, name):
        self.told(name)
        self.page.locator(".fw-panel").get_by_label(name, exact=True).click()

    def pick(self, label, slot=0):
        self.told(label)
        self.mouse.click(*self.point(label, slot))

    def reads(self, part, *words):
        self.told(*words)
        for each in words:
            expect(self.page.locator(f".fw-{part}", has_text=each).first).to_be_visible()


def first_tour(student):
    student.run(0)
    student.reads("board", "98.8%")
    student.lasso(*map(student.point, ["Nice", "Marseille", "Montpellier"]))
    student.visit("Selection")
    student.reads("tab", "Nice", "Marseille", "Montpellier")
    student.set("Colour", "latitude")
    student.reads("legend", "latitude")
    student.press("Jan")
    student.reads("line", "Jan", "supplementary")
    student.reads("labels", "Jan")
    student.page.locator(".fw-icon-undo").click()
    student.reads("zone.fw-active", "Jan")
    student.visit("Data")
    student.reads("tab", "0.4", "17.1")


def pca(student):
    student.run(0)
    student.visit("Axes")
    student.reads("tab", "79.8%", "19.0%", "−0.99")
    student.visit("Rows")
    student.reads("tab", "49.1", "0.89")
    student.pick("Brest")
    student.press("Make 1 row supplementary")
    student.reads("line", "10.4%", "0.98")
    student.run(1)
    student.visit("Coding")
    student.tick("Scale the variables")
    student.reads("map", "96.0%")


def clustering(student):
    student.run(0)
    student.visit("Clusters")
    student.reads("tab", "65.7%")
    student.set("Classes", "3")
    student.reads("tab", "78.7%", "−3.0", "−2.9", "Rennes", "Brest")
    student.set("Axes", "1")
    expect(student.page.locator(".fw-tab")).not_to_contain_text("−3.0")
    student.set("Axes", "2")
    student.reads("tab", "−3.0")


def ca(student):
    student.run(0)
    student.visit("Counts")
    student.press("Observed")
    student.reads("tab", "64", "106.66")
    student.press("Expected")
    student.display("Map", "rows at barycentres")
    student.pick("Blond")
    student.press("Make 1 row supplementary")
    student.visit("Axes")
    student.reads("tab", "82.7%", "0.046")
    student.run(1)
    student.visit("Rows")
    student.reads("tab", "22.6", "17.6")


def mca(student):
    student.run(0)
    student.pick("horse", 1)
    student.reads("tab", "i1", "i2")
    student.press("fruit")
    student.reads("line", "fruit", "supplementary")
    student.run(1)
    student.reads("map", "9.9%", "8.1%")
    student.set("x", "Dim 4")
    student.set("y", "Dim 5")
    student.visit("Variables")
    student.field("Search").fill("other")
    student.reads("tab", "12.5", "14.2")
    student.visit("Coding")
    student.field("Variable").select_option(label="How")
    student.tick("other")
    student.press("Make passive")
    student.reads("line", "passive")
    expect(student.map(1).locator(".fw-legend")).to_contain_text("Supplementary categories")
    student.run(1)
    student.view("Link square")
    student.reads("labels", "where", "price", "how")
    student.view("Categories")
    student.display("Categories", "supplementary")
    student.reads("labels", "15-24", "+60")


def mixed_data(student):
    student.run(0)
    student.reads("heading", "Link square")
    student.view("Correlation circle")
    student.press("Soil")
    student.view("Link square")
    student.press("Label")
    student.reads("map", "47.9%", "25.3%")


def mfa(student):
    student.run(0)
    student.view("Correlation circle")
    student.visit("Groups")
    student.page.locator(".fw-tab").get_by_role("button", name="Groups", exact=True).click()
    student.tick("Balanced")
    student.reads("tab", "38.8", "11.8")
    student.tick("Balanced")
    student.view("Groups")
    student.pick("T2")
    assert student.value("e.selection") == ["T2"]
    student.run(1)
    student.visit("Groups")
    student.page.locator(".fw-tab").get_by_role("button", name="Groups", exact=True).click()
    student.reads("tab", "32.2")


def three_way(student):
    student.run(0)
    for name in ("Juxtaposed", "Within", "Summed"):
        student.set("Analysis", name)
        student.reads("line", name)


def your_own_data(student):
    student.run(0)
    content = fw.datasets.wine().to_csv().encode()
    student.told("Choose a file…")
    with student.page.expect_file_chooser() as chooser:
        student.page.get_by_text("Choose a file…").click()
    chooser.value.set_files({"name": "wine.csv", "mimeType": "text/csv", "buffer": content})
    student.press("Explore")
    expect(student.map().locator(".fw-labels")).to_contain_text("T2")
    student.run(1)
    student.reads("map", "39.7%")
    student.visit("Data")
    student.press("Rank")
    student.press("Points")
    student.reads("map", "32.7%")
    student.visit("Reading")
    student.reads("tab", "Points")


def dashboard(student):
    student.run(0)
    legend, handle = student.map().locator(".fw-legend"), student.page.get_by_role("slider")
    handle.press("ArrowRight")
    expect(legend).to_contain_text("Class 4")
    left, _, _, _ = area = student.area(1)
    cut, middle = student.boxes(".fw-cut line", 1)[0, 0], np.mean(area[1::2])
    student.drag((cut, middle), (left + 0.8 * (area[2] - left), middle))
    expect(handle).to_have_attribute("aria-valuenow", "2.0")
    student.page.get_by_role("button", name="latitude").click()
    student.reads("legend", "latitude")
    answer = re.search(r"(?s)```python\n(.*)```", student.text)[1]
    student.show(answer)
    student.page.get_by_role("listbox").select_option("Brest")
    assert student.until(lambda: student.value("explorer.supplementary_rows"), bool) == ["Brest"]
    student.notebook.run("e = explorer")


def geometry(student):
    student.run(0)
    student.press("Best line")
    student.until(student.gauge, lambda share: share == "64.8%")
    student.told("64.8%", "First axes", "98.8%")
    student.page.locator(".fw-gauge select").first.select_option(label="First axes")
    student.press("Best plane")
    student.until(student.gauge, lambda share: share == "98.8%")
    student.mouse.click(*student.area(1).reshape(2, 2).mean(axis=0) + 60 * np.eye(2)[0])
    expect(student.map(0).locator(".fw-legend")).to_contain_text("r = ")
    student.run(1)
    student.pin()
    student.pick("Brest")
    student.visit("Data")
    student.page.get_by_role("textbox", name="Another value for “Jul”").fill("25")
    student.keyboard.press("Enter")
    student.reads("line", "17.1%")
    student.press("New individual")
    expect(student.map().locator(".fw-labels")).to_contain_text("New 1")


def gaps(student):
    student.run(0)
    student.reads("map", "80.4%")
    student.visit("Data")
    expect(student.page.locator("td.fw-filled").first).to_be_visible()
    student.pin()
    student.told("fill with the mean")
    student.page.locator(".fw-gaps > summary").click()
    student.page.locator(".fw-gaps select").first.select_option(label="fill with the mean")
    student.reads("map", "68.2%")
    student.reads("tab", "Nice")


def questions(student):
    student.run(0)
    student.pick("latitude", 1)
    student.go_further("Explain by it")
    student.reads("trail", "58.0%")
    student.press("More than chance?")
    expect(student.page.locator(".fw-trail")).to_contain_text("p ")
    student.page.locator(".fw-trail button").first.click()
    student.notebook.run("e.selection = []")
    student.pick("latitude", 1)
    student.go_further("Take its effect out")
    student.reads("trail", "42.0%")
    student.run(1)
    student.pick("F")
    student.go_further("Look inside")
    student.reads("toolbar", "178")


PLAYS = [first_tour, pca, clustering, ca, mca, mixed_data, mfa, three_way, your_own_data, dashboard]
PLAYS += [geometry, gaps, questions]


@pytest.mark.parametrize(("lesson", "play"), zip(LESSONS, PLAYS, strict=True), ids=LESSONS)
def test_a_lesson_can_be_followed(screen, lesson, play):
    play(Student(screen.notebook, lesson))


class Teacher(Student):
    def run(self, cell):
        self.page.evaluate("document.fullscreenElement && document.exitFullscreen()")
        super().run(cell)
        self.page.locator("summary", has_text="Display").click()
        self.button("Full screen").click()


def test_a_lesson_can_be_given_on_the_whole_screen(screen):
    geometry(Teacher(screen.notebook, "11-geometry"))
    screen.page.evaluate("document.exitFullscreen()")
