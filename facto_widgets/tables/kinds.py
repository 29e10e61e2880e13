"""What a column holds: numbers, categories, or something that needs the user's word."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd
from pandas.api import types

from facto_widgets.engine.arrays import Ints
from facto_widgets.tables.limits import MAX_CATEGORIES
from facto_widgets.text import DataError

Kind = Literal["numeric", "categorical", "identifier", "date", "mixed"]
"""A mixed column is text that mostly spells numbers."""

FEW_VALUES = 10
MANY_LABELS = 20
FEWEST_NAMES = 5
_DAY = r"\d{4}[-/]\d\d?[-/]\d\d?|\d\d?/\d\d?/(\d\d){1,2}|\d\d?([-.])\d\d?\2\d{4}"
_DATE = re.compile(rf"\s*(?:{_DAY})([T ,].*\d:\d\d.*)?\s*")
_HOUR = re.compile(r"\s*\d\d?[:h]\d\d(:\d\d)?\s*([AaPp][Mm])?\s*")
_NUMBER = re.compile(
    r"\s*(?P<before>[€$£]\s*)?[-+−]?(?=[.,]?\d)(\d{1,3}(\s\d{3})+|\d{1,3}(,\d{3})+(?=[.,]\d)|\d*)"
    r"((?P<decimals>[.,]\d+)|\.)?([eE][-+]?\d+)?\s*(?P<after>[€$£%]\s*)?"
)


@dataclass(frozen=True)
class Answers:
    """A column as categories. A gap has the code -1."""

    codes: Ints
    levels: list[Any]
    """In the order that the column declares, or else sorted."""
    ordered: bool
    """Whether that order means something, so that maps join the categories."""

    @classmethod
    def of(cls, column: "pd.Series[Any]") -> "Answers":
        is_declared = isinstance(column.dtype, pd.CategoricalDtype)
        values: Any = column.array
        try:
            codes, found = (
                (values.codes, values.categories) if is_declared else pd.factorize(column)
            )
        except TypeError:
            raise DataError("error.nested_cells", column=column.name) from None
        codes = np.asarray(codes, np.intp)
        held = _held(codes, len(found)) if is_declared else np.arange(len(found))
        kept = found if len(held) == len(found) else found[held]
        levels = [_plain(level) for level in kept.tolist()]
        ordered = is_declared and bool(values.ordered)
        numbers = all(isinstance(level, int | float) for level in levels)
        keeps_order = ordered or (is_declared and not numbers)
        order = list(range(len(levels))) if keeps_order else usual_order(levels)
        ranks = np.full(len(found) + 1, -1)
        ranks[held[order]] = np.arange(len(order))
        is_same = np.array_equal(ranks[:-1], np.arange(len(found)))
        return cls(codes if is_same else ranks.take(codes), [levels[k] for k in order], ordered)

    @cached_property
    def gaps(self) -> Ints:
        return np.flatnonzero(self.codes < 0)

    @property
    def counts(self) -> Ints:
        return np.bincount(self.codes + 1, minlength=len(self.levels) + 1)[1:]


def _held(codes: Ints, count: int) -> Ints:
    """The codes that some row has. The first rows often have them all."""
    first = np.flatnonzero(np.bincount(codes[:1000] + 1)[1:])
    return first if len(first) == count else np.flatnonzero(np.bincount(codes + 1)[1:])


def _plain(level: Any) -> Any:
    return int(level) if isinstance(level, float) and level.is_integer() else level


def usual_order(levels: list[Any]) -> list[int]:
    """The positions of the levels once sorted, numbers first."""
    keys = levels if {*map(type, levels)} == {str} else list(map(_sort_key, levels))
    return sorted(range(len(levels)), key=keys.__getitem__)


def with_sorted_levels(values: "pd.Categorical[Any]") -> "pd.Categorical[Any]":
    return values.reorder_categories(values.categories[usual_order(values.categories.tolist())])


def _sort_key(level: Any) -> tuple[float, str]:
    return (level, "") if isinstance(level, int | float) else (np.inf, str(level))


def holds_numbers(dtype: Any) -> bool:
    return types.is_any_real_numeric_dtype(dtype)


def kind_of(column: "pd.Series[Any]", answers: Answers) -> Kind:
    """The kind of a column whose type is not numeric."""
    declared = isinstance(column.dtype, pd.CategoricalDtype)
    held = "categorical" if declared else types.infer_dtype(column)
    if held in ("integer", "floating", "mixed-integer-float", "decimal"):
        return "numeric"
    if held.startswith(("date", "time", "period")):
        return "date"
    count, filled = len(answers.levels), len(column) - len(answers.gaps)
    spread = answers.levels[:: count // 100 + 1]
    if not declared and count and all(_DATE.fullmatch(str(level)) for level in spread):
        return "date"
    if not declared and count > MANY_LABELS and all(_HOUR.fullmatch(str(x)) for x in spread):
        return "date"  # a few hours are rather the slots of a design
    if not declared and _is_mixed(answers):
        return "mixed"
    return "identifier" if tells_apart(count, filled) else "categorical"


def tells_apart(values: int, cells: int) -> bool:
    """Whether so many distinct values in so many cells name the rows, rather than group them."""
    return (
        values == cells >= FEWEST_NAMES
        or (cells >= FEW_VALUES and values > 0.8 * cells)
        or values > max(MANY_LABELS, cells / 2)
    )


def spells_number(level: Any) -> re.Match[str] | None:
    return _NUMBER.fullmatch(str(level))


def _is_mixed(answers: Answers) -> bool:
    """Answers such as "1", "2", "3 or more" are categories; "6,1" or "12", "15", "n.d." are not."""
    # Sorted text puts numbers first, so a spread of the levels is fairer than the first ones.
    step = max(1, len(answers.levels) // MAX_CATEGORIES)
    matches = [spells_number(level) for level in answers.levels[::step]]
    numbers = [match for match in matches if match]
    if len(numbers) < 2:
        return False
    counts = answers.counts[::step]
    strays = sum(count for count, match in zip(counts, matches, strict=True) if not match)
    if 2 * strays >= counts.sum():
        return False
    if any(match["decimals"] for match in numbers):
        return True
    if any(match["before"] or match["after"] for match in numbers):
        return len(numbers) > FEW_VALUES
    return bool(strays) and (strays <= 2 or len(numbers) > FEW_VALUES)
