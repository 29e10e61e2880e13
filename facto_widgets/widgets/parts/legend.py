"""A scene's legend, under its figure."""

from facto_widgets.figures.scene import Scene
from facto_widgets.text.markup import Element, tag
from facto_widgets.widgets.marks import css_color
from facto_widgets.widgets.parts.controls import swatch


def legend(scene: Scene) -> Element:
    entries = [tag("span", swatch(css_color(key.color), key.shape), key.text) for key in scene.keys]
    if ramp := scene.ramp:
        gradient = tag(
            "span.fw-ramp", style=f"background:linear-gradient(90deg,{','.join(ramp.colors[::5])})"
        )
        entries.append(tag("span", f"{ramp.title}\u2002{ramp.low}", gradient, ramp.high))
    return tag("div.fw-legend", entries, (tag("span.fw-note", note) for note in scene.notes))
