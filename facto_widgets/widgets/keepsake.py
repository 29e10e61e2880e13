"""The picture that a saved notebook shows when it has no kernel. CSS hides it while one runs."""

from base64 import b64encode
from typing import Any

from IPython.display import DisplayHandle, display


class Keepsake:
    def __init__(self) -> None:
        self._outputs: list[DisplayHandle] = []

    def show(self, png: bytes | None = None, text: str = "") -> None:
        """Add an output to the running cell. With no picture yet, it only holds the place."""
        if output := display(_bundle(png, text), raw=True, display_id=True):
            self._outputs.append(output)

    def update(self, png: bytes, text: str) -> None:
        for output in self._outputs:
            output.update(_bundle(png, text), raw=True)


def _bundle(png: bytes | None, text: str) -> dict[str, Any]:
    return {"text/plain": text} | ({"image/png": b64encode(png).decode()} if png else {})
