"""What a recipe starts from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from facto_widgets.tables.calls import Call
from facto_widgets.tables.table import Table
from facto_widgets.text import Message


@dataclass(frozen=True)
class File:
    """Where a table was read, and with which keywords."""

    name: str
    options: Mapping[str, Any] = field(default_factory=dict)
    path: str | None = None
    """None for an upload."""
    pasted: bool = False


class Source:
    """The user's data, and the table that recoding steps make of it."""

    def __init__(
        self,
        data: Table | Mapping[Any, Table],
        notes: tuple[Message, ...] = (),
        file: File | None = None,
    ) -> None:
        """`notes` say how the file was read."""
        self.data, self.notes, self.file = data, notes, file
        self.doubts: tuple[Message, ...] = ()
        """The reader's, where the user has yet to be told them."""
        self._recent: dict[tuple[Call, ...], Any] = {}

    @property
    def frames(self) -> Any:
        """The data as pandas has it, in copies that are the caller's to change."""
        if isinstance(self.data, Table):
            return self.data.given()
        return {name: table.given() for name, table in self.data.items()}

    def table(self, steps: tuple[Call, ...]) -> Any:
        if not steps:
            return self.data
        if steps not in self._recent:
            table = Table.of(steps[-1].run(self.table(steps[:-1])))
            self._recent = {**dict(list(self._recent.items())[-1:]), steps: table}
        return self._recent[steps]
