"""The panel that has the browser keep the choices, and gives them back to the store."""

from collections.abc import Callable
from typing import Any

from facto_widgets.session.store import Store
from facto_widgets.text.markup import Element
from facto_widgets.widgets.panel import Panel


class ResumingPanel(Panel):
    """The browser speaks first, once it shows the panel, so the first map never waits for this."""

    def __init__(self, store: Store, render: Callable[[], Element], name: str) -> None:
        self._store = store
        self._posted: str | None = None
        super().__init__(store, render, name)
        self.channel.publish(resumes=True)

    def receive(self, content: dict[str, Any], buffers: list[memoryview]) -> None:
        resumption = self._store.resumption
        if "locate" in content:
            self.channel.post({"address": resumption.address()})
        elif "recalled" in content:
            resumption.recall(content["recalled"])
            self._posted = None
            self.refresh()
        else:
            super().receive(content, buffers)

    def refresh(self) -> None:
        super().refresh()
        text = self._store.resumption.text(self._store.state.settings)
        if text not in (None, self._posted):
            self._posted = text
            self.channel.post({"keep": text})
