"""Checks on arguments that many functions share."""

from collections.abc import Callable, Mapping
from functools import cache, wraps
from inspect import Parameter, signature
from typing import Any, Literal, ParamSpec, TypeVar, get_args, get_origin

import numpy as np

from facto_widgets.tables.labels import Label
from facto_widgets.text import DataError, check_choice, nearest

Options = ParamSpec("Options")
Result = TypeVar("Result")


@cache
def parameters_of(function: Callable[..., Any]) -> Mapping[str, Parameter]:
    return signature(function).parameters


def check_keywords(function: Callable[..., Any], given: Mapping[str, Any]) -> None:
    """Refuse a keyword that the function lacks, and a value that is not among its choices."""
    parameters = parameters_of(function)
    for option, value in given.items():
        if option in parameters:
            if isinstance(parameters[option].default, bool):
                check_flag(option, value)
            elif choices := choices_of(parameters[option]):
                check_choice(option, value, choices)
        elif all(each.kind is not each.VAR_KEYWORD for each in parameters.values()):
            hint, name = nearest(option, parameters), function.__name__
            raise DataError("error.unknown_keyword", function=name, option=option, hint=hint)


def choices_of(parameter: Parameter) -> tuple[Any, ...]:
    """The values that its type allows, where they are few."""
    if isinstance(parameter.default, bool):
        return False, True
    return get_args(parameter.annotation) if get_origin(parameter.annotation) is Literal else ()


def checked(function: Callable[Options, Result]) -> Callable[Options, Result]:
    @wraps(function)
    def checking(*args: Options.args, **kwargs: Options.kwargs) -> Result:
        check_keywords(function, dict(zip(parameters_of(function), args, strict=False)) | kwargs)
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
