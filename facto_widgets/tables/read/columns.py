"""A column of cells, and the numbers, dates or text that it becomes."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from facto_widgets.engine.arrays import Floats, Ints
from facto_widgets.tables.kinds import spells_number
from facto_widgets.tables.read.cells import (
    ANY_GAP,
    GAPS_AMONG_NUMBERS,
    SAMPLE,
    UNITS,
    Cell,
    Notation,
    bare,
    has_two_values,
    is_number,
    mostly_numbers,
)
from facto_widgets.tables.read.options import Options
from facto_widgets.text import Message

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
        codes, found = pd.factorize(cells)
        levels = found.tolist()
        with suppress(TypeError):  # a workbook's floats
            # Fresh copies lie side by side in memory, which makes every later pass much quicker.
            levels = "\0".join(levels).split("\0")
        return cls(name, codes, [cell.strip() if type(cell) is str else cell for cell in levels])

    def without(self, gaps: list[str]) -> "Column":
        """The same, with these spellings made empty."""
        blank = dict.fromkeys(gaps, "")
        if blank.keys().isdisjoint(self.levels):
            return self
        return replace(self, levels=["" if level in blank else level for level in self.levels])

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

    def as_text(self) -> Any:
        return pd.array([str(level) or None for level in self.levels], dtype="str")[self.codes]

    def as_labels(self) -> Any:
        """Labels keep their spelling: 2.1 and 2.10 are two stations, and NA is Namibia."""
        whole = all(_INTEGER.fullmatch(str(level)) for level in self.levels)
        labels = np.array(list(map(int, self.levels)))[self.codes] if whole else self.as_text()
        return pd.Index(labels, name=self.name or None)

    def numbers(self, notation: Notation) -> Floats:
        """The value of each level, or NaN."""
        values = notation.read(self.texts)
        for at in np.flatnonzero(np.isnan(values)):
            if isinstance(level := self.levels[at], float):
                values[at] = level
        return values


def guess_gaps(columns: list[Column], options: Options) -> list[str]:
    """The spellings of a gap that the file uses. A doubtful one must occur only among numbers."""
    found, answers = set[str](), set[str]()
    for column in columns:
        spellings = ANY_GAP.intersection(column.levels)
        found |= spellings
        if not column.is_numeric:
            answers |= spellings & GAPS_AMONG_NUMBERS
    gaps = sorted(found - answers - {""})
    if gaps:
        options.note("file.gaps", spellings=gaps)
    return gaps


def convert(column: Column, notation: Notation, lines: list[int], options: Options) -> Any:
    """The values of a column whose gaps are empty."""
    if all(level == "" for level in column.levels):
        options.note("file.empty_column", column=column.name)
        return np.full(len(column.codes), np.nan)
    if not column.is_numeric:
        return _dates_or_text(column, options)
    if (
        "." not in column.joined
        and "," not in column.joined
        and (code := _CODE.search(column.joined))
    ):
        options.note("file.codes", column=column.name, example=code[0])
        return column.as_text()
    values = column.numbers(notation)
    strays = [at for at in np.flatnonzero(np.isnan(values)) if column.levels[at]]
    if column.unit:
        options.note("file.unit", column=column.name, unit=column.unit)
    if strays:
        line = lines[np.argmax(column.codes == strays[0])]
        text = column.levels[strays[0]]
        options.doubt(Message("file.stray", column=column.name, line=line, text=text), "missing")
        # With two notations in one column, neither can be trusted.
        mixed = any(is_number(column.levels[at]) for at in strays)
        return (column if mixed else _respelt(column, values, notation)).as_text()
    for each in {notation, Notation(".")}:  # with missing=-99, the cell -99.0 is a gap too
        values[np.isin(values, each.read(options.missing or []))] = np.nan
    whole = (np.abs(values) < 2**53).all() and (values == values.round()).all()
    return (values.astype(np.int64) if whole else values)[column.codes]


def _respelt(column: Column, values: Floats, notation: Notation) -> Column:
    """Numbers such as 1,234 or 5%, written so that they can be read on their own."""

    def respell(level: Cell, value: float) -> Cell:
        plain = spells_number(level) and set(notation.marks).isdisjoint(str(level))
        if np.isnan(value):
            return level
        text = str(level) if plain else str(value).removesuffix(".0")
        return f"{text}0" if has_two_values(text) else text

    return replace(column, levels=list(map(respell, column.levels, values.tolist())))


def _dates_or_text(column: Column, options: Options) -> Any:
    text = column.as_text()
    answers = list(dict.fromkeys(str(level) for level in column.levels if level != ""))
    if all(map(_ISO_DATE.fullmatch, answers)):
        dates = pd.to_datetime(text, format="ISO8601", errors="coerce")
        if (dates.isna() == text.isna()).all():
            return dates.array
    seen: dict[str, str] = {}
    for answer in answers:
        twin = seen.setdefault(answer.casefold().rstrip("."), answer)
        if twin != answer:
            options.note("file.twins", column=column.name, answers=[twin, answer])
            break
    return text
