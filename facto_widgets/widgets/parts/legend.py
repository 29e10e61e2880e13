"""A scene's legend, under its figure. A key hides its points, or shows them alone."""

from functools import partial

from facto_widgets.figures.scene import Key, Scene
from facto_widgets.session.edits import showing
from facto_widgets.session.store import Store
from facto_widgets.text.markup import Element, tag
from facto_widgets.widgets.marks import css_color
from facto_widgets.widgets.parts.controls import swatch


def _family(key: Key) -> object:
    """The classes of one variable, the groups, or the roles."""
    return key.name[0] if isinstance(key.name, tuple) else key.shape == "solid"


def legend(scene: Scene, store: Store) -> Element:
    named = [key for key in scene.keys if key.name is not None]

    def toggle(key: Key, event: dict[str, bool]) -> None:
        peers = [each.name for each in named if _family(each) == _family(key)]
        store.change(lambda state: showing.toggle(state, key.name, peers, event["add"]))

    def entry(key: Key) -> Element:
        content = swatch(css_color(key.color), key.shape), key.text
        has_peers = sum(_family(each) == _family(key) for each in named) > 1
        if key.name is None or not (has_peers or key.hidden):
            return tag("span", content)
        return tag(
            "span.fw-hidden" if key.hidden else "span",
            content,
            on_click=partial(toggle, key),
            title=store.state.look.say("view.key_tip"),
            role="button",
            tabindex=0,
            aria_pressed="false" if key.hidden else "true",
        )

    entries = list(map(entry, scene.keys))
    if ramp := scene.ramp:
        gradient = tag(
            "span.fw-ramp", style=f"background:linear-gradient(90deg,{','.join(ramp.colors[::5])})"
        )
        entries.append(tag("span", f"{ramp.title}\u2002{ramp.low}", gradient, ramp.high))
    return tag("div.fw-legend", entries, (tag("span.fw-note", note) for note in scene.notes))
