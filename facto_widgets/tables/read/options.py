"""How a file is read. Each step fills in what the user left to be guessed, and says so."""

from dataclasses import dataclass, field, replace
from typing import Any

from facto_widgets.tables.read.cells import OTHER_MARK, Merge
from facto_widgets.tables.read.outcome import Doubt, FileError
from facto_widgets.text import DataError, Message, check_choice

OLD_ENCODINGS = ("cp1252", "cp1250", "mac_roman", "cp1251", "cp850")
MERGED_NUMBERS = ("each", "first", "gaps")


@dataclass
class Options:
    separator: str | None = None
    decimal: str | None = None
    thousands: str | None = None
    encoding: str | None = None
    header: int | None = None
    row_labels: bool | str | None = None
    missing: list[str] | None = None
    sheet: str | None = None
    skip: list[int] | None = None
    gaps_as_zero: bool | None = None
    fill_down: bool | None = None
    merged_numbers: str | None = None
    pad_lines: bool | None = None
    notes: list[Message] = field(init=False, default_factory=list)
    doubts: list[Doubt] = field(init=False, default_factory=list)
    sheets: list[str] = field(init=False, default_factory=list)
    guessed_skips: list[int] = field(init=False, default_factory=list)
    empty_lines: list[int] = field(init=False, default_factory=list)
    """Those that have cells, all empty."""
    merges: list[Merge] = field(init=False, default_factory=list)
    has_merged_rows: bool = field(init=False, default=False)

    def __post_init__(self) -> None:
        self.given = {name for name in self.__match_args__ if getattr(self, name) is not None}
        check_choice("decimal", self.decimal, (None, ".", ","))
        check_choice("thousands", self.thousands, (None, "", ",", ".", " ", "'"))
        check_choice("merged_numbers", self.merged_numbers, (None, *MERGED_NUMBERS))
        for switch in ("gaps_as_zero", "fill_down", "pad_lines"):
            check_choice(switch, getattr(self, switch), (None, False, True))
        if self.decimal and self.decimal == self.thousands:
            raise refusal("file.same_marks", "thousands", mark=self.decimal)
        self.decimal = self.decimal or OTHER_MARK.get(self.thousands or "")
        mark, header = self.separator, self.header
        if not (mark is None or (isinstance(mark, str) and len(mark) == 1 and mark not in '"\r\n')):
            raise DataError("file.bad_separator", value=repr(mark))
        if not (header is None or header is False or (type(header) is int and header > 0)):
            raise DataError("file.bad_header", value=repr(header))
        if not all(type(line) is int for line in self.skip or []):
            raise DataError("file.bad_skip", value=repr(self.skip))
        try:
            b"a".decode(self.encoding or "ascii", "ignore")
        except (LookupError, TypeError, ValueError):
            name = self.encoding
            raise refusal("file.unknown_encoding", "encoding", None, encoding=name) from None

    def note(self, key: str, /, **places: Any) -> None:
        self.notes.append(Message(key, **places))

    def doubt(
        self, key: str, option: str | None, /, *values: Any, slight: bool = False, **places: Any
    ) -> None:
        self.note(key, **places)
        # A list of gaps settles only the words that it holds.
        if option not in self.given or (option == "missing" and self.missing):
            self.doubts.append(Doubt(self.notes[-1], option, values, slight))

    def leave_out(self, key: str, lines: list[int], slight: bool = False) -> None:
        """Guess that these lines are no rows, and offer to keep them."""
        self.guessed_skips += lines
        self.doubt(key, "skip", [], slight=slight, lines=lines)

    def for_trial(self) -> "Options":
        """For a first look at the numbers, whose guesses and notes are not kept."""
        return replace(self, row_labels=False, gaps_as_zero=False, fill_down=False)

    def keywords(self) -> dict[str, Any]:
        given = {name: getattr(self, name) for name in self.__match_args__}
        return given | {"skip": sorted(self.skip or self.guessed_skips)}


def refusal(key: str, option: str, /, *values: Any, **places: Any) -> FileError:
    """One that an option may lift, perhaps with one of these values."""
    doubt = Doubt(Message(key, **places), option, values)
    error = FileError(doubt.in_python().key, **doubt.in_python().places)
    error.doubt = doubt
    return error
