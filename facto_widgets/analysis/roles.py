"""Which columns build the axes, which are projected on them, and how each is read."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from facto_widgets.tables.table import Label, Labels, Table
from facto_widgets.text import DataError, Message


@dataclass
class Reader:
    """Reads columns as numbers or as categories, and notes what it decides for the user."""

    table: Table
    categorical: Collection[Label]
    notes: list[Message] = field(default_factory=list)

    @classmethod
    def of(cls, table: Table, categorical: Labels) -> "Reader":
        return cls(table, set(table.find_columns(categorical)))

    def kind(self, column: Label) -> str:
        return "categorical" if column in self.categorical else self.table.kind(column)

    def split(self, columns: list[Label]) -> tuple[list[Label], list[Label]]:
        """The numeric and the categorical ones among columns that are to be analysed."""
        numeric, categorical, empty = [], [], []
        gaps = self.table.gaps_in(columns)
        for column in columns:
            if len(gaps.get(column, ())) == len(self.table):
                empty.append(column)
            elif (kind := self.kind(column)) == "numeric":
                numeric.append(column)
            elif kind in ("categorical", "identifier"):
                categorical.append(column)
            else:
                raise self.table.why_not_numbers(column)
        if empty:
            self.notes.append(Message("note.empty_columns", columns=empty))
        return numeric, categorical


def weight_columns(table: Table, *options: Any) -> list[Label]:
    named = (each for each in options if not (each is None or isinstance(each, pd.Series | list)))
    return table.find_columns(list(named))


def choose_roles(
    reader: Reader,
    takes: Collection[str],
    active: Labels,
    supplementary: Labels,
    reserved: Collection[Label] = (),
) -> tuple[list[Label], list[Label]]:
    """The active and the supplementary columns of a method that `takes` certain kinds."""
    table = reader.table
    projected = table.find_columns(supplementary)
    if active is None:
        chosen, projected = _default_roles(reader, takes, projected, reserved)
    else:
        chosen = table.find_columns(active)
    if both := set(chosen) & set(projected):
        raise DataError("error.two_roles", columns=sorted(both, key=table.position))
    for column in chosen:
        kind = reader.kind(column)
        if kind == "numeric" and kind not in takes:
            raise DataError("error.not_categorical", column=column)
        if kind != "numeric" and "categorical" not in takes:
            raise table.why_not_numbers(column)
    if not chosen and active is None and _none_fits(reader, takes):
        raise DataError("error.no_column_fits", kinds=table.describe_kinds())
    if not chosen:
        raise DataError("error.nothing_active")
    return chosen, projected


def _none_fits(reader: Reader, takes: Collection[str]) -> bool:
    return not any(reader.kind(column) in takes for column in reader.table.columns)


def _default_roles(
    reader: Reader, takes: Collection[str], projected: list[Label], reserved: Collection[Label]
) -> tuple[list[Label], list[Label]]:
    named = {*projected, *reserved}
    chosen: list[Label] = []
    others: list[Label] = []
    for column in reader.table.columns:
        if column in named:
            continue
        kind = reader.kind(column)
        if kind == "spoilt":
            raise reader.table.why_not_numbers(column)
        if kind in ("identifier", "date"):
            reader.notes.append(Message(f"note.{kind}", column=column))
        else:
            (chosen if kind in takes else others).append(column)
    return chosen, [*projected, *others]
