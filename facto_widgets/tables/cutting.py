"""Where a column of numbers or dates is cut, and what its classes are called."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from decimal import ROUND_CEILING, Context
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from facto_widgets.engine.arrays import Floats, Ints
from facto_widgets.tables.checks import check_whole
from facto_widgets.tables.labels import Label, as_list
from facto_widgets.tables.limits import MAX_CATEGORIES
from facto_widgets.tables.table import Table
from facto_widgets.tables.thresholds import Thresholds, read_thresholds
from facto_widgets.text import DataError, Message, Speaker

FEWEST_DIGITS = 6
DAY = 86_400


def spell(number: float, say: Speaker) -> str:
    """With every digit, and in signs that a keyboard has."""
    return re.sub(r"[.,]0$", "", say.number(number, "")).replace("−", "-")


@dataclass(frozen=True)
class Cutter:
    """Bounds are sorted numbers, each of which ends a class. For dates, they count days."""

    table: Table
    column: Label
    say: Speaker

    @cached_property
    def values(self) -> Floats:
        return self.table.numbers([self.column])[:, 0]

    @cached_property
    def present(self) -> Floats:
        """The values in order, without the gaps."""
        present = np.sort(self.values[~np.isnan(self.values)])
        if not len(present) or present[0] == present[-1]:
            raise DataError("recode.single_value", column=self.column)
        return present

    @cached_property
    def _first_date(self) -> pd.Timestamp | None:
        first = self.table.holds_times(self.column) and self.table.answers(self.column).levels[0]
        return pd.Timestamp(first) if isinstance(first, date) else None

    def even_bounds(self, classes: int) -> Floats:
        check_whole("classes", classes, 2, MAX_CATEGORIES)
        present = self.present
        quantiles = np.quantile(present, np.arange(1, classes) / classes, method="inverted_cdf")
        # Ties at the top make their own class.
        bounds = np.unique(np.minimum(quantiles, present[present < present[-1]][-1]))
        if self._first_date:
            return bounds
        following = present[np.searchsorted(present, bounds, side="right")]
        return np.array(list(map(_shortened, bounds.tolist(), following.tolist())))

    def readings(self, text: str) -> list[Thresholds]:
        return read_thresholds(text, self.present, self.say)

    def bounds_at(self, thresholds: Any) -> Floats:
        """From numbers, dates, or a line of text."""
        low, high = self.present[[0, -1]]
        if self._first_date:
            given = list(map(self._day, as_list(thresholds)))
        else:
            given = [number for each in as_list(thresholds) for number in self._numbers(each)]
        if not given:
            raise DataError("recode.no_threshold")
        bounds = np.unique(given)
        if outside := [self._spell(bound) for bound in bounds if not low <= bound < high]:
            span = {"low": self._spell(low), "high": self._spell(high)}
            raise DataError("recode.outside", column=self.column, thresholds=outside, **span)
        return bounds

    def classes(self, bounds: Floats) -> tuple[Ints, list[str]]:
        """Each row's class, a gap being −1, and the names of the classes."""
        ends = list(map(self._spell, bounds))
        names = [f"≤ {ends[0]}", *(f"{a} – {b}" for a, b in pairwise(ends)), f"> {ends[-1]}"]
        return np.where(np.isnan(self.values), -1, np.searchsorted(bounds, self.values)), names

    def listed(self, reading: Thresholds) -> Message:
        return Message("recode.listed", values=list(map(self._spell, reading)))

    def _numbers(self, threshold: Any) -> Thresholds:
        if isinstance(threshold, str):
            first, *others = self.readings(threshold)
            if others:
                both = {"first": self.listed(first), "second": self.listed(others[0])}
                raise DataError("recode.several_readings", text=threshold, **both)
            return first
        with suppress(TypeError):
            if not np.isnan(number := float(threshold)):
                return (number,)
        raise DataError("recode.not_a_number", text=str(threshold))

    def _day(self, threshold: Any) -> float:
        # Only the year-first spelling is taken: 01/02/2024 is two different days.
        if re.match(r"\d{4}-\d\d-\d\d", str(threshold)):
            with suppress(ValueError):
                time, zone = pd.Timestamp(threshold), getattr(self._first_date, "tz", None)
                return float((time if time.tz else time.tz_localize(zone)).timestamp()) / DAY
        raise DataError("recode.not_a_date", column=self.column, text=str(threshold))

    def _spell(self, bound: float) -> str:
        if not self._first_date:
            return spell(bound, self.say)
        time = pd.Timestamp(round(bound * DAY * 1e6), unit="us", tz=self._first_date.tz)
        return str(time.tz_localize(None)).removesuffix(" 00:00:00")


def _shortened(bound: float, following: float) -> float:
    """A bound with fewer digits, that still lies before the following value."""
    for digits in range(max(FEWEST_DIGITS, len(f"{abs(bound):.0f}")), 17):
        short = float(Context(digits, ROUND_CEILING).create_decimal(repr(bound)))
        if short < following:
            return short
    return bound
