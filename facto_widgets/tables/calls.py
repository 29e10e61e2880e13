"""Calls to the public functions, held as data: what the explorer runs is what it writes out."""

import datetime
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields, is_dataclass, replace
from decimal import Decimal
from fractions import Fraction
from inspect import Parameter, signature
from typing import Any, TypeVar, cast
from uuid import UUID

import numpy as np
import pandas as pd

from facto_widgets.tables.checks import check_keywords, checked, parameters_of
from facto_widgets.tables.pandas_versions import copy_of
from facto_widgets.tables.table import Table
from facto_widgets.text import check_choice

Function = TypeVar("Function", bound=Callable[..., Any])
FUNCTIONS: dict[str, Callable[..., Any]] = {}
CHAINED: dict[str, Callable[..., Any]] = {}
LINE_LENGTH = 88
IMPORTS = {
    r"\bDecimal\(": "from decimal import Decimal",
    r"\bFraction\(": "from fractions import Fraction",
    r"\bUUID\(": "from uuid import UUID",
    r"\bpd\.[A-Z]": "import pandas as pd",
}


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


@dataclass(frozen=True)
class Code:
    """Python that is written as it stands, in place of a value."""

    text: str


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


def imports(source: str) -> list[str]:
    """The lines that let these calls and literals run."""
    needed = [line for pattern, line in IMPORTS.items() if re.search(pattern, source)]
    return [*needed, "import facto_widgets as fw"]


def literal(value: Any) -> str:
    """Python that evaluates to `value`, given its `imports`. Text always stays text."""
    match value:
        case Code():
            return value.text
        case np.datetime64():
            return literal(pd.Timestamp(value))
        case np.timedelta64():
            return literal(pd.Timedelta(value))
        case np.floating():
            return literal(float(value))
        case np.generic():
            return literal(value.item())
        case str():
            text = repr(str.__str__(value))
            return text if '"' in text or text[0] != "'" else f'"{text[1:-1]}"'
        case float() if not np.isfinite(value):
            return f'float("{value}")'
        case None | bool() | bytes() | complex():
            return repr(value)
        case int():
            return repr(int(value))
        case float():
            return repr(float(value))
        case Decimal() | Fraction() | UUID():
            return f"{type(value).__name__}({literal(str(value))})"
        case frozenset():
            return f"frozenset({literal(sorted(value, key=repr))})"
        case list():
            return f"[{', '.join(map(literal, value))}]"
        case tuple():
            return f"({', '.join(map(literal, value))}{',' if len(value) == 1 else ''})"
        case Mapping():
            return f"{{{', '.join(f'{literal(k)}: {literal(v)}' for k, v in value.items())}}}"
    return _pandas_literal(value)


def _pandas_literal(value: Any) -> str:
    match value:
        case pd.Series():
            values, index = literal(value.tolist()), literal(value.index.tolist())
            dtype = ', dtype="boolean"' if value.dtype == "boolean" else ""
            name = "" if value.name is None else f", name={literal(value.name)}"
            series = f"pd.Series({values}, index={index}{dtype}{name})"
            return f'{series}.astype("category")' if value.dtype == "category" else series
        case pd.DataFrame():
            lists = value.to_numpy(object).tolist(), value.index.tolist(), value.columns.tolist()
            coded = {name: "category" for name, x in value.dtypes.items() if x == "category"}
            return f"pd.DataFrame{literal(lists)}" + (f".astype({literal(coded)})" if coded else "")
        case np.ndarray() if value.ndim == 2:
            return f"pd.DataFrame({literal(value.tolist())}).to_numpy()"
        case Iterable():
            return literal(plain(value))
        case pd.Interval():
            return f"pd.Interval{literal((value.left, value.right, value.closed))}"
        case pd.Period():
            return f"pd.Period{literal((str(value), value.freqstr))}"
        case _ if pd.isna(value) is True:
            return "None"
        case datetime.datetime():
            return f"pd.Timestamp({literal(value.isoformat())})"
        case datetime.date():
            return f"pd.Timestamp({literal(value.isoformat())}).date()"
        case datetime.time():
            return f"pd.Timestamp({literal(value.isoformat())}).timetz()"
        case datetime.timedelta():
            return f"pd.Timedelta({literal(str(pd.Timedelta(value)))})"
    if not is_dataclass(value):
        return literal(str(value))
    first, *others = fields(value)
    parts = [literal(getattr(value, first.name))] + [
        f"{each.name}={literal(getattr(value, each.name))}"
        for each in others
        if getattr(value, each.name) != each.default
    ]
    return f"fw.{type(value).__name__}({', '.join(parts)})"


def plain(value: Any) -> Any:
    """A private copy of an option, with every kind of collection made a list or a dict.

    A Series keeps its labels, and a table stays a table.
    """
    match value:
        case pd.Series() | pd.DataFrame():
            return copy_of(value)
        case np.ndarray() if value.ndim == 2:
            return value.copy()
        case np.ndarray() if value.ndim == 1 and value.dtype.kind in "mM":
            return pd.Index(value).tolist()  # NumPy would give nanoseconds as integers
        case pd.Index() | np.ndarray():
            return value.tolist()
        case object(iter_columns=_):
            return Table.of(value).frame
        case Mapping():
            return {key: plain(item) for key, item in value.items()}
        case Iterable() if not isinstance(value, str | bytes | tuple | frozenset):
            return [plain(item) for item in value]
    if is_dataclass(value) and not isinstance(value, type):
        return replace(
            value, **{each.name: plain(getattr(value, each.name)) for each in fields(value)}
        )
    return value
