"""How a new cell can get the table that is on screen."""

import sys
from contextlib import suppress
from functools import cache
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from facto_widgets import datasets
from facto_widgets.analysis.source import File, Source
from facto_widgets.export.code import Origin
from facto_widgets.session.saved.frames import fingerprint
from facto_widgets.tables.literals import literal
from facto_widgets.tables.read.source import SOURCE_DIGEST, digest, read_bytes
from facto_widgets.tables.table import Table
from facto_widgets.text import DataError, Speaker

KEY_LENGTH = 10
_KEYS: WeakKeyDictionary[Source, str | None] = WeakKeyDictionary()
"""The tables that explorers hold. A key is worked out when it is first needed."""


def offer(source: Source) -> None:
    """Let `opened_table` find it for as long as an explorer holds it."""
    _KEYS.setdefault(source)


def opened_table(key: str) -> Any:
    """The table of an open explorer, for the Code menu, when no variable or file holds it."""
    for source in list(_KEYS):
        if source_key(source)[:KEY_LENGTH] == key:
            return source.frames
    raise DataError("saved.not_open")


def source_key(source: Source) -> str:
    """The same for the same table, in any kernel."""
    key = _KEYS[source] = _KEYS.get(source) or fingerprint(source.frames)
    return key


def find_origin(source: Source, say: Speaker) -> Origin:
    """Its file, a variable or an example, provided that it still holds the very same table."""
    file, frames = source.file if source.file and not source.file.pasted else None, source.frames
    reading = file and _reading(file)
    if file and reading and _is_unchanged(file, frames):
        return Origin(reading)
    for name, value in list(vars(sys.modules["__main__"]).items()):
        if (
            not name.startswith("_")
            and name not in ("analysis", "clusters")
            and _same(value, frames)
        ):
            return Origin(name)
    for name, example in _examples().items():
        if _same(example, frames):
            return Origin(f"fw.datasets.{name}()")
    remark = say("saved.read_it_later", code=reading) if reading else say("saved.while_open")
    return Origin(f"fw.opened_table({literal(source_key(source)[:KEY_LENGTH])})", remark)


def _reading(file: File) -> str:
    options = (f"{name}={literal(value)}" for name, value in file.options.items())
    return f"fw.read_table({', '.join([literal(file.path or file.name), *options])})"


def _is_unchanged(file: File, frame: pd.DataFrame) -> bool:
    with suppress(DataError):
        return file.path is not None and digest(read_bytes(file.path)) == frame.attrs.get(
            SOURCE_DIGEST
        )
    return False


@cache
def _examples() -> dict[str, pd.DataFrame]:
    return {name: getattr(datasets, name)() for name in datasets.NAMES}


def _same(value: Any, frames: Any) -> bool:
    if isinstance(frames, dict):
        is_alike = isinstance(value, dict) and list(value) == list(frames)
        return is_alike and all(map(_same, value.values(), frames.values()))
    is_foreign = hasattr(type(value), "iter_columns") or hasattr(type(value), "tocsr")
    is_table = isinstance(value, pd.DataFrame | np.ndarray) or is_foreign
    if not is_table or value.shape != frames.shape:
        return False
    with suppress(DataError):
        table = Table.of(value)
        return table.equals(Table.of(frames)) and table.attrs.keys() == frames.attrs.keys()
    return False
