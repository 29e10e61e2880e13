"""Checks on arguments that many functions share."""

from collections.abc import Callable
from functools import wraps
from inspect import signature
from typing import Any, ParamSpec, TypeVar

import numpy as np

from facto_widgets.tables.table import Label
from facto_widgets.text import DataError, nearest

Options = ParamSpec("Options")
Result = TypeVar("Result")


def checked(function: Callable[Options, Result]) -> Callable[Options, Result]:
    """Refuse a keyword that the function lacks, and anything but a boolean where one belongs."""
    parameters = signature(function).parameters
    is_open = any(each.kind is each.VAR_KEYWORD for each in parameters.values())
    flags = {name for name, each in parameters.items() if isinstance(each.default, bool)}

    @wraps(function)
    def checking(*args: Options.args, **kwargs: Options.kwargs) -> Result:
        for option, value in [*zip(parameters, args, strict=False), *kwargs.items()]:
            if option not in parameters and not is_open:
                hint = nearest(option, parameters)
                name = function.__name__
                raise DataError("error.unknown_keyword", function=name, option=option, hint=hint)
            if option in flags:
                check_flag(option, value)
        return function(*args, **kwargs)

    return checking


def check_flag(option: str, value: Any) -> None:
    """Python would take the text "False" for true."""
    if not isinstance(value, int | np.integer | np.bool_) or value not in (0, 1):
        raise DataError("error.not_a_flag", option=option, value=repr(value))


def check_whole(option: str, value: Any, low: int, high: int | None = None) -> None:
    is_whole = isinstance(value, int | np.integer) and not isinstance(value, bool)
    if is_whole and low <= value and (high is None or value <= high):
        return
    if high is None:
        raise DataError("error.at_least", option=option, low=low)
    raise DataError("error.out_of_range", option=option, low=low, high=high)


def find_level(variable: Label, levels: list[Label], level: Label) -> int:
    if level not in levels:
        hint = nearest(level, levels)
        raise DataError("error.unknown_category", variable=variable, category=level, hint=hint)
    return levels.index(level)
