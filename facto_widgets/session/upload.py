"""A file that the user has brought, and how far it is understood."""

from dataclasses import dataclass, replace
from typing import Any

from facto_widgets.analysis.source import File
from facto_widgets.tables.read import inspect_file
from facto_widgets.tables.read.outcome import Doubt, FileError, FileReading
from facto_widgets.text import DataError, Message


@dataclass(frozen=True)
class Upload:
    content: bytes
    file: File
    reading: FileReading | None = None
    """The table or, if it is refused, its first rows as they were split."""
    refusal: Message | None = None
    doubts: tuple[Doubt, ...] = ()
    is_stale: bool = False
    """Whether the rows in sight are those of an earlier reading."""
    faulty_line: int | None = None

    @classmethod
    def of(cls, content: bytes, file: File, earlier: FileReading | None = None) -> "Upload":
        """The `earlier` reading stays in sight if this one shows nothing."""
        try:
            reading = inspect_file(content, **file.options)
        except FileError as error:
            doubts = (error.doubt,) if error.doubt else ()
            cause = error.doubt.cause if error.doubt else error.message
            if earlier and (not error.partial or error.partial.table.empty):
                return cls(content, file, earlier, cause, doubts, not earlier.table.empty)
            return cls(content, file, error.partial, cause, doubts, faulty_line=error.line)
        except DataError as error:
            return cls(content, file, earlier, error.message, is_stale=bool(earlier))
        return cls(content, file, reading, None, reading.doubts)

    def with_option(self, option: str, value: Any) -> "Upload":
        """None leaves it to be guessed. Another sheet is a fresh start."""
        given = {option: value} if option == "sheet" else {**self.file.options, option: value}
        options = {name: x for name, x in given.items() if x is not None}
        return Upload.of(self.content, replace(self.file, options=options), self.reading)
