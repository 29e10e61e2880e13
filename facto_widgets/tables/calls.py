"""Calls to the public functions, held as data: what the explorer runs is what it writes out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from inspect import Parameter, signature
from typing import Any, TypeVar, cast

from facto_widgets.tables.checks import check_keywords, checked, parameters_of
from facto_widgets.tables.literals import literal
from facto_widgets.text import check_choice

Function = TypeVar("Function", bound=Callable[..., Any])
FUNCTIONS: dict[str, Callable[..., Any]] = {}
CHAINED: dict[str, Callable[..., Any]] = {}
LINE_LENGTH = 88


def public(function: Function) -> Function:
    """Check this function's keywords, and let a `Call` name it. Users know it as ``fw.<name>``."""
    FUNCTIONS[function.__name__] = checked(function)
    return cast(Function, FUNCTIONS[function.__name__])


def chained(function: Function) -> Function:
    """Let a `Call` name this method of a result."""
    CHAINED[function.__name__] = function
    return function


def without_defaults(function: Callable[..., Any], keywords: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords worth writing, in the order of the function's. It must know them all."""
    parameters = parameters_of(function)
    check_keywords(function, keywords)
    return {
        name: keywords[name]
        for name, parameter in parameters.items()
        if name in keywords and not _is_default(keywords[name], parameter.default)
    }


def _is_default(value: Any, default: Any) -> bool:
    if isinstance(value, list | tuple) and default == ():
        return not value
    return value is default or (type(value) is type(default) and value == default)


@dataclass(frozen=True, eq=False)
class Call:
    """``fw.name(table, ...)``, or the method ``.name(...)`` of the call that it follows.

    An argument may itself be a `Call` on the same table. With `on`, a function takes that call's
    result in place of the table, and with `table`, another table.
    """

    name: str
    arguments: tuple[Any, ...] = ()
    keywords: Mapping[str, Any] = field(default_factory=dict)
    on: "Call | None" = None
    is_method: bool = False
    table: Any = None

    def __post_init__(self) -> None:
        check_choice("call", self.name, CHAINED if self.is_method else FUNCTIONS.keys() | CHAINED)

    def __eq__(self, other: object) -> bool:
        alike = isinstance(other, Call) and self.name == other.name
        return self is other or (alike and self.source("") == cast(Call, other).source(""))

    def __hash__(self) -> int:
        return hash(self.name)

    @property
    def first(self) -> Any:
        """Its first argument, named or not, or None."""
        return [*self.arguments, *self.keywords.values(), None][0]

    @property
    def takes_rows(self) -> bool:
        """Whether its `rows` are rows. Elsewhere, as in `cross`, they name variables."""
        return self.name.endswith(("_rows", "subcloud"))

    def in_usual_form(self) -> "Call":
        """With what is required as arguments, and the rest as keywords."""
        function = CHAINED.get(self.name) or FUNCTIONS[self.name]
        check_keywords(function, self.keywords)
        _, *given = (
            signature(function).bind(None, *self.arguments, **self.keywords).arguments.items()
        )
        required = [
            x for name, x in given if parameters_of(function)[name].default is Parameter.empty
        ]
        return replace(self, arguments=tuple(required), keywords=dict(given[len(required) :]))

    def then(self, method: str, *arguments: Any, **keywords: Any) -> "Call":
        return Call(method, arguments, keywords, on=self, is_method=True)

    def run(self, table: Any) -> Any:
        own = table if self.table is None else self.table
        return self.run_on(self.on.run(table) if self.on else own, table)

    def run_on(self, first: Any, table: Any) -> Any:
        """`table` is for the arguments that are calls."""
        arguments = [each.run(table) if isinstance(each, Call) else each for each in self.arguments]
        if self.is_method:
            return getattr(first, self.name)(*arguments, **self.keywords)
        return FUNCTIONS[self.name](first, *arguments, **self.keywords)

    def source(self, table: str) -> str:
        own = table if self.table is None else literal(self.table)
        first = self.on.source(table) if self.on else own
        parts = [
            each.source(table) if isinstance(each, Call) else literal(each)
            for each in self.arguments
        ]
        parts += [f"{name}={_keyword(value)}" for name, value in self.keywords.items()]
        if self.is_method:
            return f"{first}.{self.name}({', '.join(parts)})"
        return f"fw.{self.name}{_bracketed('(', [first, *parts], ')', margin=len(self.name) + 14)}"


def _bracketed(opening: str, parts: list[str], closing: str, margin: int) -> str:
    line = f"{opening}{', '.join(parts)}{closing}"
    if len(line) + margin <= LINE_LENGTH and "\n" not in line:
        return line
    body = "".join(f"\n{part}," for part in parts).replace("\n", "\n    ")
    return f"{opening}{body}\n{closing}"


def _keyword(value: Any) -> str:
    """A literal, on several lines if it is a long mapping."""
    if not isinstance(value, Mapping):
        return literal(value)
    items = [f"{literal(key)}: {_keyword(item)}" for key, item in value.items()]
    return _bracketed("{", items, "}", margin=16)
