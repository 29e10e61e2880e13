"""The picture that a saved notebook shows when it has no kernel. CSS hides it while one runs."""

import os
from base64 import b64encode
from importlib import import_module
from typing import Any
from uuid import uuid4

from IPython.display import DisplayHandle, display

from facto_widgets.tables.limits import IN_BROWSER
from facto_widgets.text.markup import tag


def has_browser() -> bool:
    """Programs that run a notebook unattended, as nbconvert does, allow no typed input."""
    if IN_BROWSER or os.environ.get("SERVER_SOFTWARE", "").startswith("voila"):
        return True
    request = getattr(import_module("IPython").get_ipython(), "parent_header", {})
    return bool(request.get("content", {}).get("allow_stdin"))


class SavedPicture:
    def __init__(self) -> None:
        self.id = uuid4().hex
        # By this the browser finds the outputs, even after a reload.
        self._metadata = {"facto_widgets": {"picture": self.id}}
        self._outputs: list[DisplayHandle] = []

    def show(self, png: bytes = b"", text: str = "") -> None:
        """Add an output to the running cell. With no picture yet, it only holds the place."""
        bundle = _bundle(b64encode(png).decode(), text)
        if output := display(bundle, raw=True, metadata=self._metadata, display_id=True):
            self._outputs.append(output)

    def update(self, png: str, text: str) -> None:
        """For hosts where the browser cannot reach the outputs itself. `png` is in base 64.

        They show HTML in preference to a PNG, and its class lets the live explorer hide it.
        """
        image = tag(f"img.fw-still-{self.id}", src=f"data:image/png;base64,{png}", alt=text)
        bundle = _bundle(png, text) | {"text/html": image.html()}
        for output in self._outputs:
            output.update(bundle, raw=True, metadata=self._metadata)


def _bundle(png: str, text: str) -> dict[str, Any]:
    return {"text/plain": text} | ({"image/png": png} if png else {})
