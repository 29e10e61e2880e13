"""The values of options: made plain, and written as Python."""

import datetime
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, is_dataclass, replace
from decimal import Decimal
from fractions import Fraction
from typing import Any
from uuid import UUID

import numpy as np
import pandas as pd

from facto_widgets.tables.pandas_versions import copy_of
from facto_widgets.tables.table import Table

IMPORTS = {
    r"\bDecimal\(": "from decimal import Decimal",
    r"\bFraction\(": "from fractions import Fraction",
    r"\bUUID\(": "from uuid import UUID",
    r"\bpd\.[A-Z]": "import pandas as pd",
}


@dataclass(frozen=True)
class Code:
    """Python that is written as it stands, in place of a value."""

    text: str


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
