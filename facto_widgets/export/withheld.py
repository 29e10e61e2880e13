"""A report's code, without the rows, weights and long lists that the report does not show."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from inspect import signature
from itertools import chain, repeat
from typing import Any

import numpy as np
import pandas as pd

from facto_widgets.analysis.groups.definitions import Group
from facto_widgets.tables.calls import CHAINED, FUNCTIONS, Call
from facto_widgets.tables.labels import Label, Row, as_list
from facto_widgets.tables.literals import Code, literal
from facto_widgets.tables.table import Table

LONGEST_LIST = 100
ROW_OPTIONS = ("supplementary_rows", "selection", "row")
LABEL_OPTIONS = ("only", "omit", "rename", "offsets")
COLUMN_OPTIONS = ("active", "supplementary", "categorical", "measurements", "variable_weights")


@dataclass
class Withheld:
    """Writes the name of a variable in place of each value that must not leave."""

    shown_rows: Collection[Label]
    data: Table | None
    """The table called ``data``, whose columns can be named rather than copied."""
    rows: Collection[Label] = ()
    values: dict[str, Any] = field(default_factory=dict)
    """What each variable stands for."""

    def call(self, call: Call) -> Call:
        on = self.call(call.on) if call.on else None
        function = CHAINED[call.name] if call.is_method else FUNCTIONS[call.name]
        options = list(signature(function).parameters)[1:]
        if call.table is not None:
            call = replace(call, table=self.variable("other_table", call.table))

        def written(option: str, value: Any) -> Any:
            of_rows = option in ROW_OPTIONS or (option == "rows" and call.takes_rows)
            of_rows = of_rows and not isinstance(value, Mapping)
            return self._rows(option, value) if of_rows else self._value(option, value)

        arguments = tuple(map(written, chain(options, repeat("value")), call.arguments))
        keywords = {option: written(option, value) for option, value in call.keywords.items()}
        return replace(call, on=on, arguments=arguments, keywords=keywords)

    def variable(self, option: str, value: Any) -> Code:
        name, number = option, 1
        while not _same(self.values.setdefault(name, value), value):
            number += 1
            name = f"{option}_{number}"
        return Code(name)

    def _rows(self, option: str, rows: Any) -> Any:
        if not isinstance(rows, pd.Series) and all(map(self._is_shown, as_list(rows))):
            return self._value(option, rows)
        return self.variable(option, rows)

    def _is_shown(self, row: Any) -> bool:
        label = row.label if isinstance(row, Row) else row
        # A mask's True would pass for the label 1.
        return not isinstance(label, bool | np.bool_) and label in self.shown_rows

    def _is_unshown_row(self, label: Label) -> bool:
        return label in self.rows and label not in self.shown_rows

    def _value(self, option: str, value: Any) -> Any:
        match value:
            case list() | Mapping() if option in LABEL_OPTIONS and any(
                map(self._is_unshown_row, value)
            ):
                return self.variable(option, value)
            case Call():
                return self.call(value)
            case pd.Series() if self._is_column(value):
                return Code(f"data[{literal(value.name)}]")
            case pd.Series() if option in COLUMN_OPTIONS and len(value) <= LONGEST_LIST:
                return value
            case pd.Series() | pd.DataFrame() | np.ndarray() | Table():
                return self.variable(option, value)
            case list() | tuple() | Mapping() if len(value) > LONGEST_LIST:
                return self.variable(option, value)
            case Mapping():
                return {key: self._value(option, item) for key, item in value.items()}
            case Group():
                return replace(value, columns=self._value(option, value.columns))
        return value

    def _is_column(self, values: "pd.Series[Any]") -> bool:
        data = self.data
        return data is not None and values.name in data and data[values.name].equals(values)


def _same(first: Any, second: Any) -> bool:
    return first is second or (type(first) is type(second) is list and first == second)
