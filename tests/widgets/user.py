"""Uses a widget as the browser does: it reads the panels' markup, and sends them events."""

import json
from dataclasses import dataclass

import numpy as np

import facto_widgets as fw
from facto_widgets.widgets.panel import Panel
from tests.analysis.cases import CLOUDS, assert_close


@dataclass
class Control:
    panel: Panel
    name: str
    attributes: dict
    children: list
    events: dict

    @property
    def text(self):
        return "".join(
            c if isinstance(c, str) else Control(self.panel, *c).text for c in self.children
        )

    @property
    def options(self):
        return [Control(self.panel, *child).text for child in self.children]

    def fire(self, kind, value):
        version = self.panel.tree["version"]
        send(self.panel, version=version, handler=self.events[kind], value=value)

    def click(self, add=False):
        self.fire("click", {"add": add})

    def choose(self, text):
        self.fire("change", str(self.options.index(text)))


def send(panel, **event):
    panel.receive({"events": [event]}, [])


def panels(widget):
    if isinstance(widget, Panel):
        return [widget]
    return [panel for child in getattr(widget, "children", ()) for panel in panels(child)]


def elements(widget):
    def walk(panel, tree):
        yield Control(panel, *tree)
        for child in tree[2]:
            yield from () if isinstance(child, str) else walk(panel, child)

    return [
        element
        for panel in panels(widget)
        for element in walk(panel, json.loads(panel.tree["root"]))
    ]


def controls(widget):
    return [x for x in elements(widget) if x.events and "disabled" not in x.attributes]


def control(widget, name, nth=0):
    """By its text, its accessible name, or the text of the label round it."""
    found = []
    for element in elements(widget):
        if element.events and name in (element.text, element.attributes.get("aria-label")):
            found.append(element)
        elif "fw-check" in element.attributes.get("class", "") and element.text == name:
            found.append(Control(element.panel, *element.children[0]))
    assert found, f"No control is named {name!r}"
    return found[nth]


def text_of(widget):
    return " ".join(
        Control(panel, *json.loads(panel.tree["root"])).text for panel in panels(widget)
    )


def status(explorer):
    return next(x.text for x in elements(explorer) if "fw-line" in x.attributes.get("class", ""))


def run_code(explorer, data, figures=False):
    names = {"data": data}
    exec(explorer.code(figures), names)
    return names


def assert_same(first, second):
    for name in CLOUDS:
        found, expected = first.cloud(name), second.cloud(name)
        assert found.index.equals(expected.index), name
        assert_close(*(np.c_[x.positions, x.weights] for x in (found, expected)), 1e-10)


def assert_reproduced(explorer, data, figures=False):
    names = run_code(explorer, data, figures)
    assert_same(names["analysis"], explorer.analysis)
    if explorer.clustering:
        assert names["clusters"].labels.tolist() == explorer.clustering.labels.tolist()


def lasso(explorer, cloud, positions, slot=0):
    """A thin loop round each of these points, added to the selection."""
    overlay = explorer.maps[slot].overlay
    for point in overlay.drawn.clouds[cloud][positions]:
        loop = point + 1e-6 * np.array([[-1, -1], [1, -1], [0, 1]])
        send(overlay, lasso=loop.tolist(), add=True)


def cities(**options):
    others = ["latitude", "longitude", "mean", "amplitude"]
    return fw.pca(fw.datasets.temperatures(), supplementary=others, **options)


def upload(start, name, content, **details):
    field = next(x for x in elements(start) if "upload" in x.events)
    field.panel.receive({"chunk": 0}, [content])
    event = {"version": field.panel.tree["version"], "handler": field.events["upload"]}
    send(field.panel, **event, upload=True, value={"name": name, "size": len(content), **details})


def answer(exercise, explorer, given):
    """Whether it is taken as right. A list presses a choice that it holds, or else the first."""
    panel = exercise.children[0]
    if isinstance(given, dict):
        explorer.update(**given)
    elif isinstance(given, str):
        explorer.selection = [given]
    elif isinstance(given, tuple):
        explorer.store.change(lambda state: state.settings.with_look(focus=(given,)))
    elif not isinstance(given, list):
        controls(panel)[0].fire("change", str(given))
    buttons = controls(panel)
    chosen = [x for x in buttons if isinstance(given, list) and x.text in given]
    (chosen or buttons[:1] if isinstance(given, list) else buttons[-1:])[0].click()
    return not controls(panel)
