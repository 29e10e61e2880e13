"""The bytes of a ``.facto`` file: a zip of a signature, a JSON manifest and ``.npy`` arrays."""

import io
import json
import zlib
from collections.abc import Mapping
from typing import Any, TypeAlias
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

import numpy as np
import pandas as pd

from facto_widgets.session.saved.values import MAX_BYTES, NUMERIC, decode, encode, refusing, require
from facto_widgets.tables.labels import Label
from facto_widgets.tables.limits import IN_BROWSER
from facto_widgets.tables.read.source import MAX_FILE_BYTES, MEGABYTE
from facto_widgets.tables.table import Table
from facto_widgets.text import DataError

Tables: TypeAlias = pd.DataFrame | Mapping[Label, pd.DataFrame]

VERSION = 1
SIGNATURE, MANIFEST = "facto_widgets", "manifest.json"
"""The first member is empty: its name, at a fixed place, tells even a truncated file."""
MAX_MANIFEST_BYTES = (25 if IN_BROWSER else 100) * MEGABYTE
MAX_MANIFEST_VALUES = 2_500_000 if IN_BROWSER else 10_000_000
MAX_MEMBERS = 100_000
SAMPLE_BYTES = 1 << 16


def is_saved(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04") and content.startswith(
        len(SIGNATURE).to_bytes(4, "little") + SIGNATURE.encode(), 26
    )


def pack(choices: dict[Any, Any], data: Tables) -> bytes:
    """The same input gives the same bytes. What `unpack` would refuse is refused here."""
    members = {SIGNATURE: b"", MANIFEST: b""}

    def store(array: np.ndarray) -> str:
        name, file = f"{len(members) - 1}.npy", io.BytesIO()
        np.lib.format.write_array(file, np.ascontiguousarray(array), (1, 0), allow_pickle=False)
        members[name] = file.getvalue()
        return name

    manifest = {"version": VERSION, "choices": encode(choices, store), "data": encode(data, store)}
    members[MANIFEST] = json.dumps(manifest, allow_nan=False, ensure_ascii=False).encode()
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            member = ZipInfo(name)
            member.create_system = 3  # or Windows would write other bytes
            archive.writestr(member, content, _compression(content), compresslevel=1)
    try:
        unpack(buffer.getvalue())
    except DataError as error:
        raise DataError("saved.not_written", reason=error.message) from error
    return buffer.getvalue()


def _compression(content: bytes) -> int:
    """Numbers at full precision take long to deflate, and gain next to nothing."""
    view, step = memoryview(content), max(SAMPLE_BYTES, len(content) // 16)
    sample = b"".join(view[start : start + SAMPLE_BYTES] for start in range(0, len(view), step))
    return ZIP_DEFLATED if len(zlib.compress(sample, 1)) < 0.9 * len(sample) else ZIP_STORED


def unpack(content: bytes) -> tuple[dict[Any, Any], Tables]:
    """The choices and the data, or a `DataError` that says why the file is refused."""
    if not is_saved(content):
        raise DataError("saved.not_saved")
    if len(content) > MAX_FILE_BYTES:
        raise DataError("saved.file_too_large", limit=MAX_FILE_BYTES / MEGABYTE)
    if content.count(b"PK\x01\x02") > MAX_MEMBERS:
        raise DataError("saved.too_many_values")
    with refusing(), ZipFile(io.BytesIO(content)) as archive:
        manifest = _manifest(archive)
        if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
            raise DataError("saved.too_large", limit=MAX_BYTES / MEGABYTE)
        both = [manifest["choices"], manifest["data"]]
        choices, data = decode(both, lambda name: _array(_inflate(archive, name)))
        tables = data.values() if isinstance(data, dict) else [data]
        require(
            isinstance(choices, dict) and all(isinstance(t, pd.DataFrame | Table) for t in tables)
        )
        return choices, data


def _manifest(archive: ZipFile) -> Any:
    if archive.getinfo(MANIFEST).file_size > MAX_MANIFEST_BYTES:
        raise DataError("saved.too_many_values")
    text = _inflate(archive, MANIFEST)
    if sum(map(text.count, (b",", b"[", b"{"))) > MAX_MANIFEST_VALUES:
        raise DataError("saved.too_many_values")
    manifest = json.loads(text.decode())
    version = manifest["version"]
    require(type(version) is int and version > 0)
    if version > VERSION:
        raise DataError("saved.newer", version=version, known=VERSION)
    return manifest


def _inflate(archive: ZipFile, name: str) -> bytes:
    member = archive.getinfo(name)
    require(member.compress_type in (ZIP_STORED, ZIP_DEFLATED))
    with archive.open(member) as file:
        # With no size given, zipfile inflates all of a member that lies about its size.
        return file.read(member.file_size + 1)


def _array(content: bytes) -> np.ndarray:
    """The bytes that are there decide what is allocated, whatever the header says."""
    file = io.BytesIO(content)
    require(np.lib.format.read_magic(file) == (1, 0))
    shape, fortran_order, dtype = np.lib.format.read_array_header_1_0(file)
    require(NUMERIC.fullmatch(dtype.str) and not fortran_order)
    return np.frombuffer(content, dtype, offset=file.tell()).reshape(shape).copy()
