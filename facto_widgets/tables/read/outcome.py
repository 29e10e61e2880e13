"""What reading a file gives: a table with its doubts, or a refusal with a way on."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from facto_widgets.text import DataError, Message


@dataclass(frozen=True)
class Doubt:
    """A guess that could change the result."""

    cause: Message
    """It names neither a keyword nor a control, so that it serves in Python and on screen."""
    option: str | None
    """The keyword of `read_table` that settles it, unless only a change to the file does."""
    values: tuple[Any, ...] = ()
    """Other values that the option may well need."""
    slight: bool = False
    """The guess is nearly always right: worth showing beside the table, but no warning."""

    def in_python(self) -> Message:
        """The cause, and the keyword to give."""
        if keywords := [f"{self.option}={value!r}" for value in self.values]:
            return Message("file.try_values", cause=self.cause, keywords=" | ".join(keywords))
        if self.option:
            return Message("file.try_keyword", cause=self.cause, keyword=self.option)
        return self.cause


@dataclass(frozen=True, eq=False)
class FileReading:
    """A table, and how it was read."""

    table: pd.DataFrame
    options: dict[str, Any]
    """The keywords of `read_table` that give this table again."""
    notes: tuple[Message, ...]
    """Each guess and each doubt, as a sentence."""
    sheets: list[str]
    """The sheets of a workbook, or the tables of an R file."""
    doubts: tuple[Doubt, ...] = ()
    format: str = "text"
    """Or "workbook", or "typed" for one that stores its columns' types."""


class FileError(DataError):
    """A refusal that keeps what was understood of the file."""

    doubt: Doubt | None = None
    """The cause, and the option that may lift it."""
    partial: FileReading | None = None
    """The first rows as they were split, with the guesses made so far."""

    @property
    def line(self) -> int | None:
        """The first line at fault, if the cause names any."""
        places = (self.doubt.cause if self.doubt else self.message).places
        line: int | None = places.get("line") or next(iter(places.get("lines", ())), None)
        return line


class FileWarning(UserWarning):
    """`read_table` made a guess that could change the result."""
