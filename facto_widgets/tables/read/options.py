"""How a file is read. Each step fills in what the user left to be guessed, and says so."""

from dataclasses import dataclass, field, fields
from typing import Any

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

    def keywords(self) -> dict[str, Any]:
        given = {each.name: getattr(self, each.name) for each in fields(self)[:-2]}
        return given | {"skip": sorted(self.skip or self.guessed_skips)}
