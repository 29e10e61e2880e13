"""The file that an export writes: its name tells the truth, and no data is lost under it."""

import errno
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from secrets import token_hex

from facto_widgets.analysis.result import Analysis
from facto_widgets.tables.read.source import MAX_FILE_BYTES, SOURCE_DIGEST, digest
from facto_widgets.text import DataError


class Target:
    """A path that is checked before any work is done, and then written whole or not at all."""

    def __init__(
        self, path: "str | PathLike[str]", suffixes: tuple[str, ...], analysis: Analysis
    ) -> None:
        if not isinstance(path, str | PathLike):
            raise DataError("export.needs_path", kind=type(path).__name__)
        self.name = os.fsdecode(path)
        check_suffix(self.name, suffixes)
        self.path = Path(os.path.expanduser(self.name))  # noqa: PTH111 (pathlib's may raise)
        with self._explained():
            if self.path.is_file() and _is_source(self.path, analysis):
                raise DataError("export.is_source", path=self.name)

    def write(self, content: bytes) -> None:
        with self._explained():
            final = self.path.resolve()  # a link must stay a link
            if final.exists() and not os.access(final, os.W_OK):
                raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
            draft = final.with_name(f".{token_hex(8)}.tmp")
            try:
                draft.touch(exist_ok=False)
                if final.is_file():
                    shutil.copymode(final, draft)
                draft.write_bytes(content)
                draft.replace(final)
            finally:
                draft.unlink(missing_ok=True)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise DataError("export.cannot_write", path=self.name, reason=error.strerror) from None


def check_suffix(name: str, suffixes: tuple[str, ...]) -> None:
    if not name.lower().endswith(suffixes):
        raise DataError("export.wrong_suffix", path=name, suffix=" / ".join(suffixes))


def _is_source(path: Path, analysis: Analysis) -> bool:
    source = analysis.recipe.source.data
    tables = source.values() if isinstance(source, Mapping) else [source]
    known = {table.attrs.get(SOURCE_DIGEST) for table in tables} - {None}
    if not known or path.stat().st_size > MAX_FILE_BYTES:
        return False
    return digest(path.read_bytes()) in known
