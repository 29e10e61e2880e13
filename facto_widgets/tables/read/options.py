"""How a file is read. Each step fills in what the user left to be guessed, and says so."""

from dataclasses import dataclass, field, fields
from typing import Any

from facto_widgets.tables.read.cells import Line
from facto_widgets.tables.read.outcome import Doubt, FileError
from facto_widgets.text import DataError, Message, check_choice


@dataclass
class Options:
    separator: str | None
    decimal: str | None
    thousands: str | None
    encoding: str | None
    header: int | None
    row_labels: bool | str | None
    missing: list[str] | None
    sheet: str | None
    skip: list[int] | None = None
    notes: list[Message] = field(default_factory=list)
    guessed_skips: list[int] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    sheets: list[str] = field(default_factory=list)
    first_lines: list[Line] = field(default_factory=list)

    def __post_init__(self) -> None:
        check_choice("decimal", self.decimal, (None, ".", ","))
        check_choice("thousands", self.thousands, (None, "", ",", ".", " ", "'"))
        if self.decimal and self.decimal == self.thousands:
            raise DataError("file.same_marks", mark=self.decimal)
        separator, header = self.separator, self.header
        if separator is not None and not (
            isinstance(separator, str) and len(separator) == 1 and separator not in '"\r\n'
        ):
            raise DataError("file.bad_separator", value=repr(separator))
        if not (header is None or header is False or (type(header) is int and header > 0)):
            raise DataError("file.bad_header", value=repr(header))
        if not all(type(line) is int for line in self.skip or []):
            raise DataError("file.bad_skip", value=repr(self.skip))

    def note(self, key: str, /, **places: Any) -> None:
        self.notes.append(Message(key, **places))

    def doubt(self, cause: Message, option: str, *values: Any, slight: bool = False) -> None:
        self.notes.append(cause)
        self.doubts.append(Doubt(cause, option, values, slight))

    def keywords(self) -> dict[str, Any]:
        given = {each.name: getattr(self, each.name) for each in fields(self)[:-5]}
        return given | {"skip": sorted(self.skip or self.guessed_skips)}


def refusal(cause: Message, option: str, *values: Any) -> FileError:
    """One that an option may lift."""
    doubt = Doubt(cause, option, values)
    error = FileError(doubt.in_python().key, **doubt.in_python().places)
    error.doubt = doubt
    return error
