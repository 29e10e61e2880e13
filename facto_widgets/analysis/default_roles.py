"""Which columns build the axes, which are projected on them, and how each is read.

The functions and the explorer both take their defaults from here.
"""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import pandas as pd

from facto_widgets.engine.arrays import Floats
from facto_widgets.tables.keys import coded_columns, measure_columns, purposes, year_columns
from facto_widgets.tables.labels import Label, Labels
from facto_widgets.tables.limits import MAX_CATEGORIES
from facto_widgets.tables.table import Data, Table, remembered
from facto_widgets.tables.totals import total_columns
from facto_widgets.text import DataError, Message

HELD_BACK = {
    "totals": "supplementary",
    "years": "supplementary",
    "measures": "supplementary",
    "beside_sparse": "supplementary",
    "identifier": "out",
    "date": "out",
    "weights": "out",
    "too_many_categories": "out",
    "mixed": "out",
}
"""Why a column may stay out of the axes unless it is named, and the role that it then has."""


@remembered
def _held_back(table: Table, counted: bool) -> dict[Label, str]:
    reasons = dict.fromkeys(table.dense_numbers if table.is_sparse else [], "beside_sparse")
    if counted and not table.is_sparse:
        reasons |= dict.fromkeys(measure_columns(table), "measures")
    for column in table.columns_of("categorical", "identifier", "date", "mixed"):
        if (kind := table.kind(column)) != "categorical":
            reasons[column] = kind
        elif len(table.answers(column).levels) > MAX_CATEGORIES:
            reasons[column] = "too_many_categories"
    # Beside counts, a column called "weight" is one more count.
    reasons |= {c: why for c, why in purposes(table).items() if not (counted and why == "weights")}
    reasons |= dict.fromkeys(year_columns(table, counted), "years")
    return reasons | dict.fromkeys(total_columns(table, counted), "totals")


@dataclass(frozen=True)
class Kinds:
    """The kinds of column that can build a method's axes, and what it takes numbers for."""

    active: tuple[str, ...]
    numbers: Literal["measures", "counts", "codes"] = "measures"

    def reader(self, data: Data, categorical: Labels = ()) -> "Reader":
        table, guessed = Table.of(data), set()
        if self.numbers == "codes":
            codes = coded_columns(table) if categorical is None else []
            guessed = {*codes, *table.columns_of("date")}
        return Reader(table, self, set(table.find_columns(categorical)), guessed)


MEASURES = Kinds(("numeric",))
COUNTS = Kinds(("numeric",), "counts")
ANSWERS = Kinds(("categorical",), "codes")
EITHER = Kinds(("numeric", "categorical"))


@dataclass
class Reader:
    """Reads columns as numbers or as categories, and notes what it decides for the user."""

    table: Table
    kinds: Kinds = EITHER
    declared: Collection[Label] = ()
    """The columns that the user asked to read as categories."""
    guessed: Collection[Label] = ()
    """Those that are read so unasked."""
    notes: list[Message] = field(default_factory=list)

    @property
    def _reasons(self) -> dict[Label, str]:
        return _held_back(self.table, self.kinds.numbers == "counts")

    def can_be_active(self, column: Label) -> bool:
        return self.kind(column) in self.kinds.active and not self.refusal(column)

    def kind(self, column: Label) -> str:
        """How a column is read if it is analysed: "numeric", "categorical", or "mixed"."""
        if column in self.declared or column in self.guessed:
            return "categorical"
        kind = self.table.kind(column)
        if kind in ("numeric", "mixed"):
            return kind
        return "numeric" if self.table.holds_times(column) else "categorical"

    def held_back(self, column: Label) -> str | None:
        """Why a column does not build the axes unless it is named."""
        return None if column in self.declared else self._reasons.get(column)

    def usual_roles(self) -> dict[Label, str]:
        """Each column's role when none is named."""
        reasons, roles = self._reasons, {}
        for column in self.table.columns:
            if column in reasons and column not in self.declared:
                roles[column] = HELD_BACK[reasons[column]]
            else:
                roles[column] = (
                    "active" if self.kind(column) in self.kinds.active else "supplementary"
                )
        return roles

    def refusal(self, column: Label) -> DataError | None:
        """A true variable that cannot be analysed is not for us to leave out."""
        reason = self.held_back(column)
        if reason == "mixed":
            return self.table.why_not_numbers(column)
        if reason == "too_many_categories" and "categorical" in self.kinds.active:
            count = len(self.table.answers(column).levels)
            return DataError(
                "error.too_many_categories", column=column, count=count, limit=MAX_CATEGORIES
            )
        return None

    def reasons(self, columns: Collection[Label]) -> list[Message]:
        """One sentence for each reason that holds some of these columns back."""
        found: dict[str, list[Label]] = {}
        for column in columns:
            if reason := self.held_back(column):
                found.setdefault(reason, []).append(column)
        return [
            Message(f"role.{reason}", columns=held, limit=MAX_CATEGORIES)
            for reason, held in found.items()
        ]

    def looks(self, column: Label) -> str:
        """A column's kind as users are told it."""
        reason = self.held_back(column)
        return reason if reason in ("identifier", "date") else self.kind(column)

    def describe(self, column: Label) -> Message:
        return Message(
            "word.column_kind", column=column, kind=Message(f"word.{self.looks(column)}")
        )

    def split(self, columns: list[Label]) -> tuple[list[Label], list[Label]]:
        """The numeric and the categorical ones among columns that are to be analysed."""
        numeric, categorical, empty = [], [], []
        gaps, size = self.table.gaps_in(columns), len(self.table)
        for column in columns:
            if len(gaps.get(column, ())) == size:
                empty.append(column)
            elif (kind := self.kind(column)) == "numeric":
                numeric.append(column)
            elif kind == "categorical":
                categorical.append(column)
            else:
                raise self.table.why_not_numbers(column)
        if empty:
            self.notes.append(Message("note.empty_columns", columns=empty))
        return numeric, categorical


def weight_columns(table: Table, *options: Any) -> list[Label]:
    """The columns that these weights or counts name, or were taken from."""
    named = [each for each in options if not (each is None or isinstance(each, pd.Series | list))]
    taken = [_sources(table, each) for each in options if isinstance(each, pd.Series)]
    return [*table.find_columns(named), *(column for columns in taken for column in columns)]


def _sources(table: Table, weights: "pd.Series[Any]") -> list[Label]:
    """A Series keeps its column's name through arithmetic; if not, its values give it away."""
    if weights.name in table and table.kind(weights.name) == "numeric":
        return [weights.name]
    if not weights.index.equals(table.index) or not pd.api.types.is_numeric_dtype(weights):
        return []
    values, numeric = weights.to_numpy(float, na_value=np.nan), table.dense_numbers
    start = table.first_numbers(numeric)
    alike = np.flatnonzero(_proportional(start, values[: len(start), None]))
    return [numeric[k] for k in alike if _proportional(table.raw_numbers(numeric[k]), values)]


def _proportional(first: Floats, second: Floats) -> Any:
    with np.errstate(all="ignore"):
        shares = first / first.sum(axis=0), second / second.sum(axis=0)
    return np.isclose(*shares, rtol=1e-9, atol=0).all(axis=0)


def choose_roles(
    reader: Reader,
    active: Labels,
    supplementary: Labels,
    reserved: Collection[Label] = (),
) -> tuple[list[Label], list[Label]]:
    """The active and the supplementary columns."""
    table = reader.table
    projected = table.find_columns(supplementary)
    if active is None:
        named = {*projected, *reserved}
        usual = {c: role for c, role in reader.usual_roles().items() if c not in named}
        chosen = [column for column, role in usual.items() if role == "active"]
        others = [column for column, role in usual.items() if role != "active"]
        for refusal in filter(None, map(reader.refusal, others)):
            raise refusal
        reader.notes += reader.reasons(others)
        projected += [column for column in others if usual[column] == "supplementary"]
        if not chosen and "active" not in reader.usual_roles().values():
            raise no_column_fits(reader)
    else:
        chosen = table.find_columns(active)
        if both := set(chosen) & set(projected):
            raise DataError("error.two_roles", columns=sorted(both, key=table.position))
        for column in (
            column for column in chosen if reader.kind(column) not in reader.kinds.active
        ):
            if reader.kind(column) == "numeric":
                raise DataError("error.not_categorical", column=column)
            raise table.why_not_numbers(column)
    if not chosen:
        raise DataError("error.nothing_active")
    return chosen, projected


def no_column_fits(reader: Reader) -> DataError:
    return DataError("error.no_column_fits", kinds=list(map(reader.describe, reader.table.columns)))
