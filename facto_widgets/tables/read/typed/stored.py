"""A table as a file stores it, and the checks that every format makes."""

from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

import pandas as pd

from facto_widgets.tables.limits import IN_BROWSER
from facto_widgets.tables.read.options import OLD_ENCODINGS, refusal
from facto_widgets.tables.read.outcome import FileError
from facto_widgets.tables.read.source import MAX_TYPED_CELLS, MAX_UNPACKED_BYTES, MEGABYTE


@dataclass
class Variable:
    name: Any
    values: "pd.Series[Any]"
    description: str = ""
    labels: dict[Any, str] = field(default_factory=dict)
    """For each code."""
    missing: list[tuple[Any, Any]] = field(default_factory=list)
    """The ranges of codes that are declared missing, ends included."""
    ordered: bool = False


@dataclass
class Stored:
    variables: list[Variable]
    index: "pd.Index[Any] | None" = None
    columns_name: Any = None
    left_out: list[str] = field(default_factory=list)
    """Columns whose cells are no single values."""
    encoding: str | None = None
    """The one that was given or guessed, if the file does not say."""
    sheets: list[str] = field(default_factory=list)
    sheet: str | None = None
    attrs: dict[Any, Any] = field(default_factory=dict)


def library(name: str, format: str) -> Any:
    package = name.partition(".")[0]
    try:
        return import_module(name)
    except ImportError as error:
        if not IN_BROWSER:
            key = "typed.install"
        else:
            key = "typed.not_in_browser" if package == "pyreadstat" else "typed.install_in_browser"
        raise FileError(key, format=format, library=package) from error


def check_cells(cells: int) -> None:
    if cells > MAX_TYPED_CELLS:
        raise FileError("typed.too_many_cells", limit=MAX_TYPED_CELLS)


def check_unpacked(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise FileError("typed.unpacks_too_large", limit=MAX_UNPACKED_BYTES / MEGABYTE)


def wrong_encoding(encoding: str) -> FileError:
    others = (each for each in ("utf_8", *OLD_ENCODINGS) if each != encoding)
    return refusal("typed.wrong_encoding", "encoding", *others, encoding=encoding)


def guess_encoding(text: bytes) -> str | None:
    """For all the text of a file that names no encoding. Bytes are seldom UTF-8 by chance."""
    if text.isascii():
        return None
    for encoding in ("utf_8", "cp1252"):
        try:
            text.decode(encoding)
        except UnicodeDecodeError:
            continue
        return encoding
    return "latin_1"


def decode(text: bytes, encoding: str | None) -> str:
    try:
        return text.decode(encoding or "ascii")
    except UnicodeDecodeError:
        raise wrong_encoding(encoding or "ascii") from None
