"""Stata's .dta, through pandas."""

import io
import re
from collections.abc import Callable
from functools import cache
from typing import Any

import pandas as pd
from pandas.io.stata import StataReader

from facto_widgets.tables.read.typed.stored import (
    Stored,
    Variable,
    check_cells,
    decode,
    guess_encoding,
)

_OLD_HEADER = re.compile(rb"[\x66-\x69\x6c\x6e-\x73][\x01\x02]\x01")
"""The release, the byte order and a constant, up to Stata 12."""
FIRST_IN_UTF8 = 118
FIRST_MISSING_CODE = 2_147_483_621
"""Where labels put "." and ".a" to ".z". pandas makes gaps of the values."""


class _Whole(io.BytesIO):
    """pandas would take half a label for a whole one."""

    def read(self, size: int | None = -1, /) -> bytes:
        content = super().read(size)
        if size and 0 < len(content) < size:
            raise EOFError
        return content


def is_stata(raw: bytes) -> bool:
    return raw.startswith(b"<stata_dta>") or bool(_OLD_HEADER.match(raw))


def read_stata(raw: bytes, sheet: str | None, encoding: str | None) -> Stored:
    if raw.startswith(b"<") and b"</stata_dta>" not in raw[-100:]:
        raise EOFError  # the labels come last, and pandas would do without them
    # pandas has no public name for the size, nor for the set of labels that each variable uses.
    reader: Any = StataReader(_Whole(raw), convert_categoricals=False)
    with reader:
        descriptions = reader.variable_labels()
        check_cells(reader._nobs * len(descriptions))
        frame, sets = reader.read(), reader.value_labels()
    variables = [
        Variable(name, values, descriptions[name], _labels(sets.get(chosen, {}), values))
        for (name, values), chosen in zip(frame.items(), reader._lbllist, strict=True)
    ]
    if reader._format_version >= FIRST_IN_UTF8:
        return Stored(variables)
    # Older files name no encoding, and pandas reads them as Latin-1, which keeps their bytes.
    if encoding is None:
        texts = (text for variable in variables for text in _texts(variable))
        encoding = guess_encoding(" ".join(texts).encode("latin_1"))
    if encoding:
        reread = cache(lambda text: decode(text.encode("latin_1"), encoding))
        variables = [_reread(variable, reread) for variable in variables]
    return Stored(variables, encoding=encoding)


def _labels(labels: dict[Any, str], values: "pd.Series[Any]") -> dict[Any, str]:
    if values.dtype.kind not in "if":
        return {}
    return {int(code): label for code, label in labels.items() if code < FIRST_MISSING_CODE}


def _texts(variable: Variable) -> list[str]:
    cells = variable.values.unique() if variable.values.dtype.kind == "O" else ()
    return [variable.name, variable.description, *variable.labels.values(), *cells]


def _reread(variable: Variable, reread: Callable[[Any], str]) -> Variable:
    values = variable.values.map(reread) if variable.values.dtype.kind == "O" else variable.values
    labels = {code: reread(label) for code, label in variable.labels.items()}
    return Variable(reread(variable.name), values, reread(variable.description), labels)
