"""The models through which the kernel and the browser talk.

They are plain widgets, since anywidget drops for good the messages of a model that took over two
seconds to start. All that crosses is JSON text, since Pyodide turns ``None`` into ``undefined``
and ``null`` into ``jsnull``, and a saved notebook would lose binary buffers.
"""

import json
from base64 import b64encode
from collections.abc import Callable, Sequence
from typing import Any, ClassVar
from weakref import WeakValueDictionary

import ipywidgets
import numpy as np
import traitlets

from facto_widgets.session.host import Host
from facto_widgets.text import Speaker
from facto_widgets.widgets import assets

Receiver = Callable[[dict[str, Any], list[memoryview]], object]


def encoded(value: Any) -> str:
    """As JSON, with bytes in base 64."""
    return json.dumps(value, separators=(",", ":"), default=_plain)


def _plain(value: bytes | np.generic) -> Any:
    return b64encode(value).decode() if isinstance(value, bytes) else value.item()


def _synced() -> Any:
    return traitlets.Unicode("null").tag(sync=True)


class Channel(ipywidgets.Widget):
    """What one panel shows, and its messages."""

    tree, scene, picture, resumes = _synced(), _synced(), _synced(), _synced()

    def __init__(self, receive: Receiver, **values: Any) -> None:
        super().__init__(**{name: encoded(value) for name, value in values.items()})
        self.on_msg(lambda _, text, buffers: receive(json.loads(text), buffers))

    def publish(self, **values: Any) -> None:
        with self.hold_sync():
            for name, value in values.items():
                setattr(self, name, encoded(value))

    def post(self, message: dict[str, Any], buffers: Sequence[bytes] = ()) -> None:
        self.send(encoded(message), list(buffers))


class Shared(ipywidgets.Widget):
    """What the panels of one host need only once: the script, the style, and the notices."""

    script = traitlets.Unicode(assets.module("main.js")).tag(sync=True)
    style = traitlets.Unicode(assets.stylesheet()).tag(sync=True)
    notices = _synced()
    _open: ClassVar[WeakValueDictionary[int, "Shared"]] = WeakValueDictionary()
    """By the identity of their host, which must not be kept alive from here."""

    def __init__(self, host: Host) -> None:
        self._host, self._users = host, 0
        super().__init__(notices=self._notices())
        host.listeners.append(self._refresh)

    @classmethod
    def acquire(cls, host: Host) -> "Shared":
        shared = cls._open.get(id(host)) or cls(host)
        cls._open[id(host)] = shared
        shared._users += 1
        return shared

    def release(self) -> None:
        self._users -= 1
        if not self._users:
            self._host.listeners.remove(self._refresh)
            self._open.pop(id(self._host), None)
            self.close()

    def _refresh(self) -> None:
        self.notices = self._notices()

    def _notices(self) -> str:
        """The words for a kernel that has stopped must be in the browser beforehand."""
        speakers, refusal = [Speaker(x) for x in self._host.languages], self._host.refusal
        return encoded(
            {
                "stopped": "\n".join(say("host.stopped") for say in speakers),
                "refusal": "\n".join(say.label(refusal) for say in speakers if refusal),
            }
        )
