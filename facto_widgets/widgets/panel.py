"""A widget that shows a tree of markup, and runs its handlers when the browser reports events."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import anywidget
import ipywidgets
import traitlets

from facto_widgets.session.host import Host
from facto_widgets.text.markup import Element
from facto_widgets.widgets import assets
from facto_widgets.widgets.cells import InCell
from facto_widgets.widgets.channel import Channel, Shared, encoded

KEPT_VERSIONS = 8
Handler = Callable[[Any], object]


@dataclass(frozen=True)
class Download:
    """What a handler returns to have the browser save a file."""

    name: str
    content: bytes


@dataclass(frozen=True)
class Copied:
    """What a handler returns to have the browser put text on the clipboard."""

    text: str


def reference() -> Any:
    """A trait that hands another widget's model to the browser."""
    trait = traitlets.Instance(ipywidgets.Widget, allow_none=True)
    return trait.tag(sync=True, **ipywidgets.widget_serialization)


class Panel(InCell, anywidget.AnyWidget):
    """Its own model never changes: all that does goes through its channel."""

    _esm = assets.module("loader.js")
    _css = assets.text("loader.css")
    channel, shared = reference(), reference()

    def __init__(self, host: Host, render: Callable[[], Element], name: str, **traits: Any) -> None:
        self._host, self._render = host, render
        # A click may have been made on an older picture: it must do what that picture showed.
        self._handlers: dict[int, list[Handler]] = {}
        self._upload = bytearray()
        self.tree = self._next_tree({})
        super().__init__(
            channel=Channel(self.receive, tree=self.tree),
            shared=Shared.acquire(host),
            _dom_classes=["fw-panel", f"fw-{name}"],
            **traits,
        )
        host.listeners.append(self.refresh)

    def refresh(self) -> None:
        self.tree = self._next_tree(self.tree)
        self.channel.publish(tree=self.tree)

    def _next_tree(self, last: dict[str, Any]) -> dict[str, Any]:
        handlers: list[Handler] = []
        root = encoded(serialised(self._render(), handlers))
        version = last.get("version", 0) + (root != last.get("root"))
        self._handlers[version] = handlers
        self._handlers.pop(version - KEPT_VERSIONS, None)
        return {"version": version, "root": root}

    def receive(self, content: dict[str, Any], buffers: list[memoryview]) -> None:
        if "chunk" in content:
            self._upload[content["chunk"] :] = buffers[0]
        if "events" not in content:
            return
        try:
            # Clicks that piled up while the kernel was busy make one redraw.
            with self._host.batch():
                for event in content["events"]:
                    with self._host.guard():
                        self.handle(event)
        finally:
            self.channel.post({"done": content.get("ticket")})

    def handle(self, event: dict[str, Any]) -> None:
        if (handlers := self._handlers.get(event["version"])) is None:
            return
        value = event.get("value")
        if event.get("upload"):
            value, self._upload = (
                {**event["value"], "content": bytes(self._upload[: event["value"]["size"]])},
                bytearray(),
            )
        if isinstance(result := handlers[event["handler"]](value), Download):
            self.channel.post({"download": result.name}, [result.content])
        elif isinstance(result, Copied):
            self.channel.post({"copied": True}, [result.text.encode(errors="replace")])

    def _parts(self) -> list[Any]:
        return [self.channel, self.shared]

    def close(self) -> None:
        if self.comm is not None:
            self._host.listeners.remove(self.refresh)
            self.layout.close()
            self.channel.close()
            self.shared.release()
        super().close()


def serialised(element: Element, handlers: list[Handler]) -> list[Any]:
    """[name, attributes, children, {event: number of its handler}]."""
    events = {}
    for event, handler in element.handlers.items():
        events[event] = len(handlers)
        handlers.append(handler)
    children = [c if isinstance(c, str) else serialised(c, handlers) for c in element.children]
    return [element.name, element.attributes, children, events]
