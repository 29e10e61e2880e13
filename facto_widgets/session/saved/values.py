"""Values as JSON, and back with their types.

What JSON holds exactly stays as it is. Anything else is ``{"$tag": [parts]}``, and is put together
by that tag's builder. The builders are fixed, so that a stranger's file can run nothing else.
"""

import datetime as dt
import json
import math
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from decimal import Decimal
from fractions import Fraction
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np
import pandas as pd

from facto_widgets.analysis.groups.definitions import Group
from facto_widgets.analysis.treatments import Impute
from facto_widgets.session.saved import frames
from facto_widgets.tables.calls import CHAINED, FUNCTIONS, Call
from facto_widgets.tables.labels import Row
from facto_widgets.tables.limits import MAX_CELLS
from facto_widgets.text import LANGUAGES, DataError, Message

MAX_BYTES = 8 * MAX_CELLS
"""In memory, where a cell counts for 8 at least."""
INTEGER_BYTES = 40
"""What each member of a range takes once it is listed."""
MAX_DEPTH = 100
MAX_DIGITS = 4_000
"""Of a Decimal or a Fraction, whose arithmetic slows down with the square of its length."""
LONGEST_INLINE = 64
SURROGATE = re.compile("[\ud800-\udfff]")
NUMERIC = re.compile(r"[<>|](b1|[iuf][1248]|c8|c16|[mM]8(\[\w+\])?)")
"""The dtypes whose bytes mean the same on every machine."""
LISTED = re.compile(rf"{NUMERIC.pattern}|[<>|][US][1-9]\d*|g|G")


def encode(value: Any, store: Callable[[np.ndarray], str] | None = None, depth: int = 0) -> Any:
    """`value` as strict JSON. Long arrays go to `store` if there is one, which names them."""
    if depth > MAX_DEPTH:
        raise DataError("saved.too_deep", limit=MAX_DEPTH)
    if not isinstance(value, np.generic | Message):
        match value:
            case None | bool():
                return value
            case int() if abs(value) < 2**53:
                return int(value)
            case float() if math.isfinite(value):
                return float(value)
            case str() if not SURROGATE.search(value):
                return str.__str__(value)
            case list():
                return [encode(item, store, depth + 1) for item in value]
            case Mapping() if all(map(_is_plain_key, value)):
                return {key: encode(item, store, depth + 1) for key, item in value.items()}
            case np.ndarray() if store and value.size > LONGEST_INLINE:
                if NUMERIC.fullmatch(value.dtype.str):
                    return {"$npy": [store(value)]}
    tag, *parts = _scalar_parts(value) or frames.take_apart(value) or _other_parts(value)
    if tag == "table":
        parts.append({k: v for k, v in value.attrs.items() if not _refusal([k, v], depth + 1)})
    try:
        encoded = [encode(part, store, depth + 1) for part in parts]
    except DataError:
        for label, column in value.items() if tag == "table" else ():
            if reason := _refusal(column.reset_index(drop=True), depth):
                raise DataError("saved.in_column", column=label, reason=reason) from None
        raise
    return {f"${tag}": sorted(encoded, key=json.dumps) if tag in ("set", "frozenset") else encoded}


def _is_plain_key(key: Any) -> bool:
    return type(key) is str and not key.startswith("$") and not SURROGATE.search(key)


def _refusal(value: Any, depth: int) -> Message | None:
    try:
        decode(encode(value, None, depth))
    except DataError as error:
        return error.message
    return None


def _scalar_parts(value: Any) -> frames.Parts | None:
    match value:
        case np.generic():
            dtype, _, cells = _listed(np.asarray(value))
            return "numpy", dtype, *cells
        case Message():
            return "message", value.key, value.places, str(value)
        case str():
            return "text", str.encode(value, "utf-8", "surrogatepass")
        case bytes():
            return "bytes", value.hex()
        case int():
            return "int", hex(value)
        case float():
            return "float", repr(float(value))
        case complex():
            return "complex", value.real, value.imag
        case Decimal():
            return "decimal", str(value)
        case Fraction():
            return "fraction", value.numerator, value.denominator
        case UUID():
            return "uuid", str(value)
        case _ if value is pd.NA or value is pd.NaT:
            return ("na",) if value is pd.NA else ("nat",)
        case pd.Timestamp():
            return "timestamp", value.asm8, value.tzinfo
        case pd.Timedelta():
            return "duration", value.asm8
        case pd.Period():
            return "period", value.ordinal, value.freqstr
        case pd.Interval():
            return "interval", value.left, value.right, value.closed
        case dt.datetime() | dt.time():
            tag = "time" if isinstance(value, dt.time) else "datetime"
            return tag, value.replace(tzinfo=None).isoformat(), value.tzinfo, value.fold
        case dt.date():
            return "date", value.isoformat()
        case dt.timedelta():
            return "timedelta", value.days, value.seconds, value.microseconds
        case ZoneInfo(key=str() as name):
            return "zone", name
        case dt.tzinfo() if (offset := value.utcoffset(None)) is not None:
            return "offset", offset
        case dt.tzinfo() if isinstance(zone := getattr(value, "zone", None), str):  # from pytz
            return "zone", zone
    return None


def _other_parts(value: Any) -> frames.Parts:
    match value:
        case np.ndarray():
            return "array", *_listed(value)
        case tuple():
            return "tuple", *value
        case set() | frozenset():
            return "set" if isinstance(value, set) else "frozenset", *value
        case Mapping():
            return "dict", *map(list, value.items())
        case range():
            return "range", value.start, value.stop, value.step
        case Row():
            return "row", value.label, value.occurrence
        case Impute(n_axes, seed):
            return "impute", n_axes, seed
        case Group():
            return "group", value.columns, value.scale, value.frequencies
        case Call(name, arguments, keywords, on, is_method, table):
            parts = "call", name, list(arguments), keywords, on, is_method
            return parts if table is None else (*parts, table)
    raise DataError("saved.unknown_type", kind=type(value).__name__)


def _listed(array: np.ndarray) -> tuple[str, list[int], list[Any]]:
    cells, name = array.ravel(), array.dtype.str
    if array.dtype.kind in "mM":
        cells = cells.astype(np.int64)
    elif array.dtype.char in "gG":
        cells, name = cells.view("g").astype(str), array.dtype.char
    if not LISTED.fullmatch(name):
        raise DataError("saved.unknown_type", kind=str(array.dtype))
    return name, list(array.shape), cells.tolist()


def require(condition: Any) -> None:
    if not condition:
        raise DataError("saved.damaged")


@contextmanager
def refusing() -> Iterator[None]:
    """Whatever NumPy, pandas or zipfile raise on bad content becomes a refusal of the file."""
    try:
        yield
    except MemoryError:
        raise DataError("saved.no_memory") from None
    except Exception as error:
        if isinstance(error, DataError) and error.message.key.split(".")[0] == "saved":
            raise
        raise DataError("saved.damaged") from error


def decode(encoded: Any, load: Callable[[str], np.ndarray] | None = None) -> Any:
    """The value that `encode` was given. `load` finds the arrays that went to its `store`."""
    builders = {**BUILDERS, "npy": load} if load else BUILDERS
    room = MAX_BYTES

    def spend(size: int) -> None:
        nonlocal room
        room -= size
        if room < 0:
            raise DataError("saved.too_large", limit=MAX_BYTES / 1e6)

    def read(node: Any, depth: int) -> Any:
        if depth > MAX_DEPTH:
            raise DataError("saved.too_deep", limit=MAX_DEPTH)
        if isinstance(node, list):
            return [read(item, depth + 1) for item in node]
        if not isinstance(node, dict):
            return node
        if not any(key.startswith("$") for key in node):
            return {key: read(item, depth + 1) for key, item in node.items()}
        [(key, parts)] = node.items()
        require(isinstance(parts, list))
        tag, parts = key[1:], read(parts, depth)
        if tag in ("array", "numpy"):
            require(LISTED.fullmatch(parts[0]))
            spend(np.dtype(parts[0]).itemsize * len(parts[2] if tag == "array" else parts[1:]))
        spend(frames.growth(tag, parts))
        value: Any = builders[tag](*parts)
        if tag in ("array", "npy"):
            spend(max(8, value.itemsize) * math.prod(max(side, 1) for side in value.shape))
        elif tag == "range":
            spend(INTEGER_BYTES * max(0, (value.stop - value.start) // value.step))
        return value

    with refusing():
        return read(encoded, 0)


def _array(dtype: str, shape: list[int], cells: list[Any]) -> np.ndarray:
    listed = re.sub("[mM]8.*", "i8", dtype).replace("G", "g")
    return np.fromiter(cells, listed, len(cells)).view(dtype).reshape(shape)


def _decimal(text: str) -> Decimal:
    number = Decimal(text)
    if max(len(text), abs(number.adjusted())) > MAX_DIGITS:
        raise DataError("saved.long_number", limit=MAX_DIGITS)
    return number


def _fraction(numerator: int, denominator: int) -> Fraction:
    if max(numerator.bit_length(), denominator.bit_length()) * math.log10(2) > MAX_DIGITS:
        raise DataError("saved.long_number", limit=MAX_DIGITS)
    return Fraction(numerator, denominator)


def _clock(kind: Any) -> Callable[..., Any]:
    return lambda text, zone, fold: kind.fromisoformat(text).replace(tzinfo=zone, fold=fold)


def _zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except ZoneInfoNotFoundError:
        raise DataError("saved.unknown_zone", name=name[:80]) from None


def _message(key: str, places: dict[str, Any], english: str) -> str:
    """The English text stands in for a sentence that is gone, or that these places do not fit."""
    require(isinstance(english, str))
    with suppress(Exception):
        require(re.fullmatch(r"\w+\.\w+", key))
        message = Message(key, **places)
        # Sentences within sentences could otherwise double in length at each level.
        require(all(len(message.text(each)) < 2 * len(english) + 1_000 for each in LANGUAGES))
        return message
    return english


def _call(
    name: str, arguments: list[Any], keywords: Any, on: Any, is_method: bool, table: Any = None
) -> Call:
    # The names are written out as Python by `Call.source`.
    require(all(word.isidentifier() for word in (name, *keywords)))
    require(isinstance(arguments, list) and isinstance(keywords, dict))
    require(isinstance(on, Call | None) and isinstance(is_method, bool))
    require(isinstance(table, pd.DataFrame | dict | None))
    if name not in (CHAINED if is_method else FUNCTIONS.keys() | CHAINED):
        raise DataError("saved.unknown_step", name=name[:80])
    return Call(name, tuple(arguments), keywords, on, is_method, table)


BUILDERS: dict[str, Callable[..., Any]] = {
    **frames.BUILDERS,
    "array": _array,
    "numpy": lambda dtype, *cells: _array(dtype, [], list(cells))[()],
    "message": _message,
    "text": lambda content: content.decode("utf-8", "surrogatepass"),
    "bytes": bytes.fromhex,
    "int": lambda text: int(text, 16),
    "float": float,
    "complex": complex,
    "decimal": _decimal,
    "fraction": _fraction,
    "uuid": UUID,
    "na": lambda: pd.NA,
    "nat": lambda: pd.NaT,
    "timestamp": lambda universal, zone: frames.zoned(np.array([universal]), zone)[0],
    "duration": pd.Timedelta,
    "period": lambda ordinal, unit: pd.Period(ordinal=ordinal, freq=unit),
    "interval": pd.Interval,
    "datetime": _clock(dt.datetime),
    "time": _clock(dt.time),
    "date": dt.date.fromisoformat,
    "timedelta": dt.timedelta,
    "zone": _zone,
    "offset": dt.timezone,
    "tuple": lambda *items: items,
    "set": lambda *items: set(items),
    "frozenset": lambda *items: frozenset(items),
    "dict": lambda *pairs: dict(pairs),
    "range": range,
    "row": Row,
    "group": Group,
    "impute": Impute,
    "call": _call,
}
