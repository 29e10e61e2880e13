"""The JavaScript and CSS of `js/src`, which the wheel carries as they are."""

import re
from base64 import b64encode
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
_FOLDER = _PACKAGE / "_js" if (_PACKAGE / "_js").is_dir() else _PACKAGE.parent / "js" / "src"


@cache
def module(name: str) -> str:
    """A module with its imports inlined, since anywidget cannot resolve relative ones."""

    def inlined(match: re.Match[str]) -> str:
        return f'from "data:text/javascript;base64,{b64encode(module(match[1]).encode()).decode()}"'

    return re.sub(r'from "\./([\w.]+)"', inlined, (_FOLDER / name).read_text("utf-8"))


@cache
def stylesheet() -> str:
    return "\n".join(path.read_text("utf-8") for path in sorted(_FOLDER.glob("*.css")))
