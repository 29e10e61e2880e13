"""The bytes behind a path, an open file or an upload."""

import hashlib
import io
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

from facto_widgets.tables.limits import limit
from facto_widgets.text import DataError

Source: TypeAlias = Any
"""A path, bytes, a binary file, or an ipywidgets ``FileUpload`` or its value."""

MEGABYTE = 1_000_000
MAX_FILE_BYTES = limit(200, 50) * MEGABYTE
MAX_UNPACKED_BYTES = limit(500, 150) * MEGABYTE
MAX_SHEET_CELLS = limit(20_000_000, 5_000_000)
"""Empty cells count: one stray value in a far corner makes a tiny file a huge grid."""
MAX_TYPED_CELLS = limit(60_000_000, 15_000_000)
"""For a file that stores its columns' types."""
MAX_R_OBJECTS = limit(5_000_000, 1_000_000)
"""Each cell of text in an R file is an object, which takes some 400 bytes to read."""
SOURCE_DIGEST = "source_digest"
"""The key in a table's ``attrs`` by which an export knows the file that it must not replace."""


def digest(content: bytes) -> str:
    """Unlike a path, this follows a file that is moved, and tells nothing if it is passed on."""
    return hashlib.sha256(content).hexdigest()


def read_bytes(source: Source) -> bytes:
    match source:
        case bytes() | bytearray() | memoryview():
            _check_size(memoryview(source).nbytes)
            return bytes(source)
        case str() | os.PathLike():
            return _read_path(os.fsdecode(source))
        case Mapping() if "content" in source:
            return read_bytes(source["content"])
        case [Mapping() as upload]:
            return read_bytes(upload)
        case []:
            raise DataError("file.no_upload")
        case [Mapping(), *_]:
            raise DataError("file.several_uploads", count=len(source))
        case io.TextIOBase():
            raise DataError("file.text_mode")
        case object(read=read) if callable(read):
            return read_bytes(read(MAX_FILE_BYTES + 1))
        case object(value=tuple() as uploads):
            return read_bytes(uploads)
    raise DataError("file.not_a_source", kind=type(source).__name__)


def _read_path(name: str) -> bytes:
    if "://" in name:
        raise DataError("file.address", path=name)
    path = Path(os.path.expanduser(name))  # noqa: PTH111 (pathlib's raises on Excel's "~$" files)
    try:
        _check_size(path.stat().st_size)
        with path.open("rb") as file:
            return read_bytes(file)
    except FileNotFoundError:
        raise DataError("file.not_found", path=name, folder=str(path.absolute().parent)) from None
    except OSError as error:
        raise DataError("file.cannot_open", path=name[:200], reason=error.strerror) from None


def _check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise DataError("file.too_large", limit=MAX_FILE_BYTES / MEGABYTE)
