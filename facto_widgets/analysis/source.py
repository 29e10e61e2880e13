"""What a recipe starts from."""

from collections.abc import Mapping
from typing import Any

from facto_widgets.tables.calls import Call
from facto_widgets.tables.table import Table
from facto_widgets.text import Message


class Source:
    """The user's data, and the table that recoding steps make of it."""

    def __init__(self, data: Table | Mapping[Any, Table], notes: tuple[Message, ...] = ()) -> None:
        """`notes` say how a file was read."""
        self.data, self.notes = data, notes
        self._recent: dict[tuple[Call, ...], Any] = {}

    def table(self, steps: tuple[Call, ...]) -> Any:
        if not steps:
            return self.data
        if steps not in self._recent:
            table = Table.of(steps[-1].run(self.table(steps[:-1])))
            self._recent = {**dict(list(self._recent.items())[-1:]), steps: table}
        return self._recent[steps]
