"""A column of cells, and the numbers, dates or text that it becomes."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from facto_widgets.engine.arrays import Floats, Ints
from facto_widgets.tables.read.cells import (
    ANY_GAP,
    GAPS_AMONG_NUMBERS,
    SAMPLE,
    UNITS,
    Cell,
    Notation,
    bare,
    is_number,
    mostly_numbers,
)
from facto_widgets.tables.read.options import Options

_CODE = re.compile(r"^0\d+$", re.M)
_INTEGER = re.compile(r"0|-?[1-9]\d{0,17}")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?)?")


@dataclass(frozen=True)
class Column:
    """Each distinct cell is looked at once: `levels[codes]` is the column."""

    name: str
    codes: Ints
    levels: list[Cell]

    @classmethod
    def of(cls, name: str, cells: NDArray[np.object_]) -> "Column":
        codes, levels = pd.factorize(cells)
        return cls(name, codes, [cell.strip() if type(cell) is str else cell for cell in levels])

    @cached_property
    def is_numeric(self) -> bool:
        """Whether most of its values are numbers."""
        filled = np.array([level not in ANY_GAP for level in self.levels])
        codes = self.codes[filled[self.codes]]
        return mostly_numbers(self.levels[code] for code in codes[:: len(codes) // SAMPLE + 1])

    @cached_property
    def unit(self) -> str:
        """The sign that all its numbers bear, if any."""
        numbers = (str(level) for level in self.levels if is_number(level))
        first = next(numbers, "")
        unit = next((sign for sign in UNITS if sign in first), "")
        return unit if unit and all(unit in number for number in numbers) else ""

    @cached_property
    def texts(self) -> list[str]:
        """The levels as a notation should see them. A workbook's floats are left blank."""
        texts = [level if isinstance(level, str) else "" for level in self.levels]
        return [bare(text, self.unit) for text in texts] if self.unit else texts

    @cached_property
    def joined(self) -> str:
        return "\n".join(self.texts)

    def as_text(self, gaps: Collection[str] = ("",)) -> Any:
        texts = [None if str(level) in gaps else str(level) for level in self.levels]
        return pd.array(texts, dtype="str")[self.codes]

    def as_labels(self) -> Any:
        """Labels keep their spelling: 2.1 and 2.10 are two stations, and NA is Namibia."""
        whole = all(_INTEGER.fullmatch(str(level)) for level in self.levels)
        labels = np.array(list(map(int, self.levels)))[self.codes] if whole else self.as_text()
        return pd.Index(labels, name=self.name or None)

    def numbers(self, notation: Notation) -> Floats:
        """The value of each level, or NaN."""
        values = np.array([np.nan if isinstance(cell, str) else cell for cell in self.levels])
        fitting = list(filter(notation.pattern.fullmatch, self.texts))
        known = set(fitting) if len(fitting) < len(values) else None
        where = slice(None) if known is None else [text in known for text in self.texts]
        values[where] = notation.read(fitting)
        return values


def guess_gaps(columns: list[Column], options: Options) -> list[str]:
    """The spellings of a gap that the file uses. A doubtful one must occur only among numbers."""
    found, answers = set[Cell](), set[Cell]()
    for column in columns:
        spellings = set(column.levels).intersection(ANY_GAP)
        found |= spellings
        if not column.is_numeric:
            answers |= spellings & GAPS_AMONG_NUMBERS
    gaps = sorted(map(str, found - answers - {""}))
    if gaps:
        options.note("file.gaps", spellings=gaps)
    return gaps


def convert(column: Column, notation: Notation, lines: list[int], options: Options) -> Any:
    gaps = {"", *(options.missing or ())}
    if all(str(level) in gaps for level in column.levels):
        options.note("file.empty_column", column=column.name)
        return np.full(len(column.codes), np.nan)
    if not column.is_numeric:
        return _dates_or_text(column, gaps)
    if (code := _CODE.search(column.joined)) and not {".", ","} & set(column.joined):
        options.note("file.codes", column=column.name, example=code[0])
        return column.as_text(gaps)
    values = column.numbers(notation)
    strays = [at for at in np.flatnonzero(np.isnan(values)) if column.levels[at] not in gaps]
    # With missing=-99, the cell -99.0 is a gap too.
    values[np.isin(values, notation.read(list(filter(notation.pattern.fullmatch, gaps))))] = np.nan
    if column.unit:
        options.note("file.unit", column=column.name, unit=column.unit)
    if strays:
        line = lines[np.argmax(column.codes == strays[0])]
        options.note("file.stray", column=column.name, line=line, text=column.levels[strays[0]])
        return _spoilt(column, values, strays, gaps)
    whole = (np.abs(values) < 2**53).all() and (values == values.round()).all()
    return (values.astype(np.int64) if whole else values)[column.codes]


def _spoilt(column: Column, values: Floats, strays: list[Any], gaps: set[str]) -> Any:
    """Text whose numbers are respelt plainly, since `as_numbers` takes 1,234 for a decimal."""
    if any(is_number(column.levels[at]) for at in strays):
        return column.as_text(gaps)  # two notations in one column: neither can be trusted
    levels: list[Cell] = [str(x).removesuffix(".0") if x == x else "" for x in values.tolist()]
    for at in strays:
        levels[at] = column.levels[at]
    return Column(column.name, column.codes, levels).as_text()


def _dates_or_text(column: Column, gaps: set[str]) -> Any:
    text = column.as_text(gaps)
    if all(level in gaps or _ISO_DATE.fullmatch(str(level)) for level in column.levels):
        dates = pd.to_datetime(text, format="ISO8601", errors="coerce")
        if (dates.isna() == text.isna()).all():
            return dates.array
    return text
