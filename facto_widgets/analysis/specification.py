"""What was asked for, kept so that an analysis can be changed, refitted and written as code."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from inspect import Parameter, signature
from typing import Any

from facto_widgets.tables.calls import FUNCTIONS, Call, literal


@dataclass(frozen=True, eq=False)
class Specification:
    method: str
    options: Mapping[str, Any] = field(default_factory=dict)
    """The keywords that differ from the method's defaults."""
    part: Call | None = None
    """The method call that picks one analysis out of the result, such as ``.summed()``."""
    flipped: frozenset[int] = frozenset()

    def accepts(self, option: str) -> bool:
        return option in _parameters(self.method)

    def get(self, option: str) -> Any:
        parameter = _parameters(self.method).get(option)
        return self.options.get(option, parameter.default if parameter else None)

    def agrees(self, other: "Specification", option: str) -> bool:
        first, second = self.get(option), other.get(option)
        return first is second or literal(first) == literal(second)

    def fits_as(self, other: "Specification") -> bool:
        """Whether both give the same analysis, whichever way its axes face."""
        return (
            self.method == other.method
            and Call.same(self.part, other.part)
            and all(self.agrees(other, option) for option in {*self.options, *other.options})
        )

    def with_options(self, **changes: Any) -> "Specification":
        options = {**self.options, **changes}
        parameters = list(_parameters(self.method).values())[1:]
        kept = {
            each.name: options[each.name]
            for each in parameters
            if each.name in options and not _is_default(options[each.name], each.default)
        }
        return replace(self, options=kept)

    def call(self) -> Call:
        call = Call(self.method, keywords=self.options)
        if self.part:
            call = replace(self.part, on=call, is_method=True)
        return call.then("flip", *sorted(self.flipped)) if self.flipped else call


@cache
def _parameters(method: str) -> Mapping[str, Parameter]:
    return signature(FUNCTIONS[method]).parameters


def _is_default(value: Any, default: Any) -> bool:
    if isinstance(value, list | tuple) and default == ():
        return not value
    return value is default or (type(value) is type(default) and value == default)
