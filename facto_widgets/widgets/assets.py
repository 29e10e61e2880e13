"""The JavaScript and CSS of `js/src`, which the wheel carries as they are."""

import re
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
_FOLDER = _PACKAGE / "_js" if (_PACKAGE / "_js").is_dir() else _PACKAGE.parent / "js" / "src"
_IMPORT = re.compile(r'^import {[^}]*} from "\./([\w.]+)";\n', re.M)


def text(name: str) -> str:
    return (_FOLDER / name).read_text("utf-8")


def _with_imports(name: str) -> dict[str, str]:
    """The text of a module, after that of each one it needs."""
    source = text(name)
    needed = (_with_imports(other) for other in _IMPORT.findall(source))
    return {file: x for texts in needed for file, x in texts.items()} | {name: source}


@cache
def module(name: str) -> str:
    """One text, since a script sent to the browser cannot import. Top-level names must differ."""
    return _IMPORT.sub("", "\n".join(_with_imports(name).values()))


@cache
def stylesheet() -> str:
    return "\n".join(path.read_text("utf-8") for path in sorted(_FOLDER.glob("*.css")))
