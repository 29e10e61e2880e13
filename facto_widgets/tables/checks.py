"""Checks on arguments that many functions share."""

from typing import Any

import numpy as np

from facto_widgets.tables.table import Label
from facto_widgets.text import DataError, nearest


def check_whole(option: str, value: Any, low: int, high: int | None = None) -> None:
    if isinstance(value, int | np.integer) and low <= value and (high is None or value <= high):
        return
    if high is None:
        raise DataError("error.at_least", option=option, low=low)
    raise DataError("error.out_of_range", option=option, low=low, high=high)


def find_level(variable: Label, levels: list[Label], level: Label) -> int:
    if level not in levels:
        hint = nearest(level, levels)
        raise DataError("error.unknown_category", variable=variable, category=level, hint=hint)
    return levels.index(level)
