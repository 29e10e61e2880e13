"""The picture that a saved notebook shows when it has no kernel. CSS hides it while one runs."""

from base64 import b64encode
from typing import Any
from uuid import uuid4

from IPython.display import DisplayHandle, display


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
        """For hosts where the browser cannot reach the outputs itself. `png` is in base 64."""
        for output in self._outputs:
            output.update(_bundle(png, text), raw=True, metadata=self._metadata)


def _bundle(png: str, text: str) -> dict[str, Any]:
    return {"text/plain": text} | ({"image/png": png} if png else {})
