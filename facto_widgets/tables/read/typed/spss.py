"""SPSS's .sav and .zsav, through pyreadstat."""

import io
from typing import Any

import pandas as pd

from facto_widgets.tables.read.source import MAX_TYPED_CELLS, MAX_UNPACKED_BYTES
from facto_widgets.tables.read.typed.apart import read_apart
from facto_widgets.tables.read.typed.stored import (
    Stored,
    Variable,
    check_cells,
    check_unpacked,
    library,
    wrong_encoding,
)

_ICONV = {"utf_8": "UTF-8", "latin_1": "ISO-8859-1", "mac_roman": "MACINTOSH"}
"""The library takes iconv's names, which are mostly Python's."""


def is_spss(raw: bytes) -> bool:
    return raw.startswith((b"$FL2", b"$FL3")) and b"\0" in raw[:80]


def read_spss(raw: bytes, sheet: str | None, encoding: str | None) -> Stored:
    """Some damaged headers crash the library, where they should make it raise."""
    library("pyreadstat", "SPSS")
    return read_apart(_read_in_some_encoding, raw, encoding)


def _read_in_some_encoding(raw: bytes, encoding: str | None) -> Stored:
    pyreadstat = library("pyreadstat", "SPSS")
    for attempt in [encoding] if encoding else [None, "cp1252"]:
        try:
            return _read(pyreadstat, raw, attempt)
        except UnicodeDecodeError:
            continue
        except pyreadstat.ReadstatError as error:
            if not any(word in str(error) for word in ("encoding", "character set")):
                raise
    raise wrong_encoding(encoding or "cp1252")


def _read(pyreadstat: Any, raw: bytes, encoding: str | None) -> Stored:
    def read(**options: Any) -> Any:
        name = encoding and _ICONV.get(encoding, encoding.replace("_", "-"))
        return pyreadstat.read_sav(io.BytesIO(raw), encoding=name, user_missing=True, **options)

    _, meta = read(metadataonly=True)
    width = sum(meta.variable_storage_width.values())

    def check(rows: int) -> None:
        check_cells(rows * meta.number_columns)
        check_unpacked(rows * width)

    check(meta.number_rows or 0)
    most = min(MAX_TYPED_CELLS // meta.number_columns, MAX_UNPACKED_BYTES // width)
    # Some programs leave the number of rows out.
    frame, meta = read(row_limit=0 if meta.number_rows else most + 1, dates_as_pandas_datetime=True)
    check(len(frame))
    return Stored(
        [_variable(name, values, meta) for name, values in frame.items()], encoding=encoding
    )


def _variable(name: str, values: "pd.Series[Any]", meta: Any) -> Variable:
    is_date = values.dtype.kind == "M" or pd.api.types.infer_dtype(values) == "time"
    ranges = [] if is_date else meta.missing_ranges.get(name, [])
    return Variable(
        name,
        values,
        description=meta.column_names_to_labels.get(name) or "",
        labels={} if is_date else meta.variable_value_labels.get(name, {}),
        missing=[(each["lo"], each["hi"]) for each in ranges],
        ordered=meta.variable_measure.get(name) == "ordinal",
    )
