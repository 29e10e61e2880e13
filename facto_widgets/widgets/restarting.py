"""An install replaces a library on the disk, but a running kernel keeps the one that it loaded."""

import re
import sys
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version

from facto_widgets.text import LANGUAGES, Message

WIDGET_LIBRARIES = "anywidget", "bqplot", "ipywidgets", "traitlets"
LIBRARIES = *WIDGET_LIBRARIES, "matplotlib", "numpy", "pandas", "scipy"


def _release(number: str) -> list[int]:
    """Its first two parts."""
    return [int(part) for part in re.findall(r"\d+", number)[:2]]


def outdated() -> list[str]:
    """The loaded libraries that are older than the installed ones."""
    found = []
    for name in LIBRARIES:
        with suppress(PackageNotFoundError):
            loaded = getattr(sys.modules.get(name), "__version__", None)
            if loaded and _release(loaded) < _release(version(name)):
                found.append(f"{name} {loaded}")
    return found


def check_loaded_libraries() -> None:
    """It speaks both languages, since none has been chosen yet."""
    if libraries := outdated():
        message = Message("error.restart", libraries=libraries)
        raise ImportError("\n".join(map(message.text, LANGUAGES)))
