"""The objects in an .RData or .rds file, parsed by rdata within our limits.

rdata's own conversion drops attributes and stops at any object that it does not know, so
`r_tables` reads the parsed objects instead.
"""

import io
import re
from collections.abc import Iterator
from importlib import import_module
from typing import Any

from facto_widgets.tables.read.outcome import FileError
from facto_widgets.tables.read.source import MAX_R_OBJECTS, MAX_UNPACKED_BYTES, MEGABYTE
from facto_widgets.tables.read.typed.stored import check_cells, check_unpacked, library

_COMPRESSIONS = {
    "gzip": re.compile(rb"\x1f\x8b\x08"),
    "bz2": re.compile(rb"BZh[1-9]1AY&SY"),
    "lzma": re.compile(rb"\xfd7zXZ\0"),
}
_HEADER = re.compile(
    rb"(?:RD[AX][23]\r?\n)?"
    rb"(?:X\n(?=\0\0\0[\2\3])|(?P<ascii>A\r?\n)(?=[23]\r?\n\d{6}\r?\n(131840|197888)\r?\n))"
)


def is_r(raw: bytes) -> bool:
    try:  # bzip2 finds damage only at the end of a block
        return bool(_HEADER.match(_opened(raw).read(MEGABYTE)))
    except Exception:  # each compression has its own errors, and reading will tell of them
        return True


def _opened(raw: bytes) -> Any:
    for module, signature in _COMPRESSIONS.items():
        if signature.match(raw):
            return import_module(module).open(io.BytesIO(raw))
    return io.BytesIO(raw)


def _inflated(raw: bytes) -> bytes:
    content = io.BytesIO()
    try:
        with _opened(raw) as file:
            while content.tell() <= MAX_UNPACKED_BYTES and (piece := file.read(MEGABYTE)):
                content.write(piece)
    except Exception as error:
        raise FileError("typed.bad_compression") from error
    check_unpacked(content.tell())
    return content.getvalue()


def parse(raw: bytes) -> tuple[Any, str | None]:
    """The one object, or the list of those of a workspace, and the encoding of unmarked text."""
    content = _inflated(raw)
    header = _HEADER.match(content)
    if header is None:
        raise EOFError
    parser = _parser(memoryview(content)[header.end() :], ascii=bool(header["ascii"]))
    try:
        parsed = parser.parse_all()
    except (NotImplementedError, RecursionError, KeyError) as error:
        raise FileError("typed.r_object") from error
    parser.check_complete()
    return parsed.object, parsed.extra.encoding


def _parser(content: memoryview, ascii: bool) -> Any:
    constructors = dict(library("rdata.parser", "R").DEFAULT_ALTREP_MAP)
    constructors[b"wrap_list"] = constructors[b"wrap_real"]
    base: Any = (
        import_module("rdata.parser._ascii").ParserASCII
        if ascii
        else import_module("rdata.parser._xdr").ParserXDR
    )

    class Limited(base):  # type: ignore[misc]
        """Counts what each vector declares, before it is read."""

        cells = objects = 0

        def count(self, cells: int = 0, objects: int = 0) -> None:
            if min(cells, objects) < 0:
                raise ValueError("negative length")
            self.cells += cells
            self.objects += objects
            check_cells(self.cells)
            if self.objects > MAX_R_OBJECTS:
                raise FileError("typed.too_many_texts", limit=MAX_R_OBJECTS)

        def length(self) -> int:
            length: int = self.parse_int()
            if length > len(content):
                raise EOFError
            return length

        def _parse_array(self, dtype: Any) -> Any:
            self.count(cells=(length := self.length()))
            values = self._parse_array_values(dtype, length)
            if len(values) < length:
                raise EOFError
            return values

        def _parse_vector_value(self, *references: Any) -> list[Any]:
            self.count(objects=(length := self.length()))
            return [self.parse_R_object(*references) for _ in range(length)]

        def expand_altrep_to_object(self, info: Any, state: Any) -> Any:
            """R writes 1:n, and numbers that it has yet to turn into text, in a few bytes."""
            if kind(state) == "REAL":
                self.count(cells=int(state.value[0]))
            elif symbol(info.value[0]) == b"deferred_string":
                self.count(objects=len(state.value[0].value))
            return super().expand_altrep_to_object(info, state)

    return Limited(content, expand_altrep=True, altrep_constructor_dict=constructors)


def kind(node: Any) -> str:
    return str(node.info.type.name)


def symbol(node: Any) -> bytes:
    return bytes((node.referenced_object or node).value.value)


def pairs(node: Any) -> Iterator[tuple[Any, Any]]:
    """The names, as R's strings, and the values of a workspace or of an object's attributes."""
    while node is not None and kind(node) == "LIST":
        if node.tag is not None:
            yield (node.tag.referenced_object or node.tag).value, node.value[0]
        node = node.value[1]


def attributes(node: Any) -> dict[str, Any]:
    return {name.value.decode("latin_1"): value for name, value in pairs(node.attributes)}
