"""Runs in the notebook's kernel: what the page should show, worked out afresh from the state."""

import json
from contextlib import contextmanager

import ipywidgets

from facto_widgets.figures.scene import FADED, Markers, Paths
from facto_widgets.figures.views import draw
from facto_widgets.widgets.channel import encoded
from facto_widgets.widgets.map_view import MapView
from facto_widgets.widgets.marks import STROKES, css_color, on_canvas
from facto_widgets.widgets.panel import Panel, serialised
from tests.widgets.user import panels


@contextmanager
def _forgetting(store):
    """A result that was wrongly kept must not vouch for itself."""
    memory, store.memory = store.memory, {}
    yield
    store.memory = memory


def _scene(overlay):
    state = overlay.store.state
    scene = draw(overlay.view, state.analysis, state.look)
    markers = [
        {"shape": layer.shape, "at": at, "color": css_color(color), "area": area, "faded": faded}
        for layer in scene.layers
        if isinstance(layer, Markers) and not on_canvas(layer)
        for at, color, area, faded in zip(
            layer.points.tolist(), layer.paint.colors, layer.areas, layer.faded, strict=True
        )
    ]
    lines = [
        {"stroke": stroke, "points": line.tolist(), "color": css_color(color), "opacity": opacity}
        for stroke in STROKES
        for layer in scene.layers
        if isinstance(layer, Paths) and layer.stroke == stroke
        for line, color, opacity in zip(layer.lines, layer.colors, layer.opacities, strict=True)
    ]
    return {
        "markers": markers,
        "faded": FADED,
        "lines": lines,
        "labels": [vars(label) | {"color": css_color(label.color)} for label in scene.labels],
        "titles": [scene.x.title, scene.y.title],
        "equal": scene.equal_units,
        "cut": scene.cut,
        "turnable": scene.space is not None,
    }


def expected(widget, store):
    """The markup of each panel of a widget, and the scene of each map."""
    with _forgetting(store):
        trees = [serialised(panel._render(), []) for panel in panels(widget)]
    scenes = [_scene(panel) for panel in panels(widget) if panel.has_trait("figure")]
    return json.loads(encoded({"trees": trees, "scenes": scenes}))


class Twin(ipywidgets.Box):
    """New widgets for an explorer's state, down to the order and the page of its tables."""

    def __init__(self):
        super().__init__(_dom_classes=["fw-explorer"])

    def copy(self, explorer):
        store = explorer.store
        with _forgetting(store):
            self.children = [
                MapView(store, child.overlay.place)
                if isinstance(child, MapView)
                else Panel(store, child._render, child._dom_classes[1].removeprefix("fw-"))
                for child in explorer.children
            ]

    def empty(self):
        children, self.children = self.children, ()
        for child in children:
            child.close()
