"""pandas objects taken apart into arrays and simple values, and put together again."""

import datetime
import hashlib
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from facto_widgets.tables.labels import Label
from facto_widgets.tables.pandas_versions import IS_PANDAS_2
from facto_widgets.tables.sparse import SparseTable, check_size

Parts = tuple[Any, ...]
"""A tag, then the arguments of its builder."""

MASKED = pd.arrays.BooleanArray, pd.arrays.IntegerArray, pd.arrays.FloatingArray
EXACT = {int, bool, bytes, datetime.date, type(None), type(pd.NA), type(pd.NaT)}
"""Two equal values of one of these types cannot be told apart."""
DEEPEST = 50
COLUMN_BYTES = 5_000
"""About what pandas spends on a column that it holds on its own."""


def take_apart(value: Any) -> Parts | None:
    match value:
        case pd.DataFrame():
            return "table", value.index, value.columns, _blocks(value)
        case SparseTable(counts=counts):
            held = counts.data, counts.indices, counts.indptr
            return "sparse_table", value.header, value.in_counts, value.others, *held
        case pd.Series():
            return "series", _values(value), value.index, value.name
        case pd.RangeIndex():
            return "range_index", range(value.start, value.stop, value.step), value.name
        case pd.MultiIndex():
            return "multi_index", list(value.levels), list(value.codes), list(value.names)
        case pd.DatetimeIndex() | pd.TimedeltaIndex():
            return "index", _values(value), value.name, value.freqstr
        case pd.Index():
            return "index", _values(value), value.name
        case np.ndarray() if value.dtype == object:
            return "objects", *_factorised(value)
        case pd.api.extensions.ExtensionArray():
            return _column_parts(value)
    return None


def _column_parts(array: Any) -> Parts | None:
    match dtype := array.dtype:
        case pd.CategoricalDtype():
            return "categorical", dtype.categories, array.codes, bool(dtype.ordered)
        case pd.StringDtype():
            cells = array.to_numpy(object, na_value=None)
            return "strings", *_factorised(cells), dtype.storage, dtype.na_value
        case pd.ArrowDtype():
            return "arrow", *_factorised(array.astype(object)), dtype.name
        case pd.DatetimeTZDtype():
            return "zoned", array.tz_convert(None).to_numpy(), dtype.tz
        case pd.PeriodDtype():
            return "periods", array.asi8, array.freqstr
        case pd.IntervalDtype():
            return "intervals", _values(array.left), _values(array.right), array.closed
        case pd.SparseDtype():
            return "sparse", array.to_dense(), dtype.fill_value
        case _ if isinstance(array, MASKED):
            return "masked", array.to_numpy(dtype.numpy_dtype, na_value=False), array.isna()
    return None


def _values(line: Any) -> Any:
    return line.to_numpy() if isinstance(line.dtype, np.dtype) else line.array


def _identity(cell: Any) -> Any:
    """A key that only interchangeable cells share, unlike True, 1 and 1.0, or 0.0 and -0.0."""
    kind = type(cell)
    if kind is float:
        return kind, cell.hex()
    return cell if kind is str else (kind, cell) if kind in EXACT else object()


def _factorised(array: np.ndarray) -> tuple[list[Any], np.ndarray]:
    """The distinct cells, and each cell's place among them. pandas would cut text at a NUL."""
    cells = array.ravel().tolist()
    keys = cells if set(map(type, cells)) <= {str, type(None)} else list(map(_identity, cells))
    distinct = dict(zip(keys, cells, strict=True))
    places = {key: place for place, key in enumerate(distinct)}
    codes = np.fromiter(map(places.__getitem__, keys), np.min_scalar_type(len(places)), len(keys))
    return list(distinct.values()), codes.reshape(array.shape)


def _blocks(frame: pd.DataFrame) -> list[list[Any]]:
    """For each dtype, the positions of its columns, and their cells end to end."""
    groups: dict[Any, list[int]] = {}
    for position, dtype in enumerate(frame.dtypes):
        key: Any = dtype
        if isinstance(dtype, pd.CategoricalDtype):  # these are equal in any order of categories
            key = dtype.ordered, str(dtype.categories.dtype), *map(_identity, dtype.categories)
        elif isinstance(dtype, pd.IntervalDtype):  # pandas loses time zones in joining these
            key = position
        groups.setdefault(key, []).append(position)
    bare = pd.DataFrame(frame).set_axis(range(frame.shape[1]), axis=1)  # with no attrs to copy
    blocks = []
    for key, positions in groups.items():
        if isinstance(key, np.dtype):
            cells = bare.iloc[:, positions].to_numpy().T.ravel()
        else:
            arrays: list[Any] = [bare[position].array for position in positions]
            cells = arrays[0]._concat_same_type(arrays) if arrays[1:] else arrays[0]
        blocks.append([np.array(positions, np.int32), cells])
    return blocks


def _table(index: Any, columns: Any, blocks: list[Any], attrs: dict[Any, Any]) -> pd.DataFrame:
    rows = len(index)
    pieces = [pd.DataFrame(index=range(rows))]
    for positions, cells in blocks:
        if cells.shape != (len(positions) * rows,):
            raise ValueError("the cells do not fill their columns")
        if isinstance(cells, np.ndarray):
            lines = cells.reshape(len(positions), rows).T
            pieces.append(pd.DataFrame(lines, dtype=cells.dtype, copy=False))
        else:
            slices = {k: cells[k * rows : (k + 1) * rows] for k in range(len(positions))}
            pieces.append(pd.DataFrame(slices, copy=False))
    order = np.concatenate([np.empty(0, int), *(positions for positions, _ in blocks)])
    if not np.array_equal(np.sort(order), np.arange(len(order))):
        raise ValueError("a column is missing")
    frame = pd.concat(pieces, axis=1, ignore_index=True).iloc[:, np.argsort(order)]
    frame.index, frame.columns, frame.attrs = index, columns, attrs
    return frame


def _sparse_table(header: Any, in_counts: Any, others: pd.DataFrame, *held: Any) -> SparseTable:
    from scipy.sparse import csr_array

    check_size((len(others), len(header)), len(held[0]))
    if in_counts.dtype != bool or not header[~in_counts].equals(others.columns):
        raise ValueError("a column is missing")
    counts = csr_array(held, (len(others), int(in_counts.sum())))
    counts.check_format()
    return SparseTable.checked(counts, header, in_counts, others)


def _index(values: Any, name: Label, frequency: str | None = None) -> Any:
    index = pd.Index(values, dtype=values.dtype, name=name, tupleize_cols=False)
    if frequency and isinstance(index, pd.DatetimeIndex | pd.TimedeltaIndex):
        with suppress(ValueError):  # the name of a frequency does not tell its holidays
            return type(index)(index, freq=frequency)
    return index


def _strings(distinct: list[Any], codes: np.ndarray, storage: str, gap: Any) -> Any:
    if IS_PANDAS_2 and gap is not pd.NA:
        return np.array([gap if x is None else x for x in distinct], object)[codes]
    # Left to itself, pandas takes pyarrow where it is installed.
    kept: Any = "python" if storage == "python" else None
    dtype: Any = pd.StringDtype(kept) if gap is pd.NA else pd.StringDtype(kept, gap)
    return pd.array(distinct, dtype).take(codes.astype(np.intp))


def _arrow(distinct: list[Any], codes: np.ndarray, name: str) -> Any:
    """Without pyarrow, or for a type that has no simple name, pandas infers one of its own."""
    cells = np.fromiter(distinct, object)
    try:
        dtype: Any = pd.ArrowDtype.construct_from_string(re.sub("^string", "utf8", name))
    except (ImportError, NameError, NotImplementedError, TypeError):
        dtype = None
    return pd.array(cells, dtype).take(codes.astype(np.intp))


def zoned(universal: Any, zone: Any) -> Any:
    if not isinstance(zone, datetime.tzinfo | None):  # pandas would take text for a file's path
        raise TypeError("not a time zone")
    if IS_PANDAS_2 and isinstance(zone, ZoneInfo):
        zone = zone.key  # pandas 2 would not take it for the same as its own zone of that name
    return pd.DatetimeIndex(universal, tz="UTC").tz_convert(zone).array


BUILDERS: dict[str, Callable[..., Any]] = {
    "table": _table,
    "sparse_table": _sparse_table,
    "series": lambda values, index, name: pd.Series(values, index, values.dtype, name),
    "range_index": pd.RangeIndex.from_range,
    "multi_index": lambda levels, codes, names: pd.MultiIndex(levels, codes, names=names),
    "index": _index,
    "objects": lambda distinct, codes: np.fromiter(distinct, object)[codes],
    "categorical": lambda names, codes, ordered: pd.Categorical.from_codes(codes, names, ordered),
    "strings": _strings,
    "arrow": _arrow,
    "zoned": zoned,
    "periods": lambda ordinals, unit: pd.PeriodIndex.from_ordinals(ordinals, freq=unit).array,
    "intervals": lambda left, right, side: pd.arrays.IntervalArray.from_arrays(left, right, side),
    "sparse": lambda dense, fill: pd.arrays.SparseArray(dense, fill_value=fill, dtype=dense.dtype),
    "masked": lambda values, gaps: MASKED[{"b": 0, "f": 2}.get(values.dtype.kind, 1)](values, gaps),
}


def growth(tag: str, parts: list[Any]) -> int:
    """The bytes that building takes beyond the parts, where few parts can ask for many."""
    match tag, parts:
        case "strings" | "arrow", [distinct, codes, *_]:
            lengths = [len(cell) if hasattr(cell, "__len__") else 0 for cell in distinct]
            return int(np.array(lengths, np.int64)[codes].sum())
        case "table", [_, _, blocks, _]:
            alone = [positions for positions, cells in blocks if not isinstance(cells, np.ndarray)]
            return COLUMN_BYTES * sum(map(len, alone))
    return 0


def fingerprint(data: pd.DataFrame | Mapping[Label, pd.DataFrame]) -> str:
    """A digest of labels, dtypes and cells, which is the same in every kernel."""
    return _digest(data).hex()


def _digest(value: Any, within: tuple[int, ...] = ()) -> bytes:
    """Nothing that varies between kernels goes in: neither the order of a set nor an address."""

    def each(items: Iterable[Any]) -> list[bytes]:
        return [_digest(item, (*within, id(value))) for item in items]

    pieces = []
    match value:
        case _ if id(value) in within or len(within) > DEEPEST:
            pass
        case _ if parts := take_apart(value):
            pieces = each(parts)
        case np.ndarray() if value.dtype.char not in "gG":  # long doubles have loose bytes
            if value.dtype.kind in "fc":
                value = np.where(np.isnan(value), np.nan, value)  # a NaN has many spellings
            pieces = [f"{value.dtype}{value.shape}".encode(), value.tobytes()]
        case np.ndarray() | pd.api.extensions.ExtensionArray():
            pieces = each([str(value.dtype), *value.ravel()])
        case list() if set(map(type, value)) <= {str, type(None)}:
            pieces = [ascii(value).encode()]
        case list() | tuple():
            pieces = each(value)
        case Mapping():
            pieces = each(value.items())
        case set() | frozenset():
            pieces = sorted(each(value))
        case int():
            pieces = [hex(value).encode()]
        case str() | bytes():
            pieces = [ascii(value).encode()]
        case _:
            with suppress(Exception):  # a cell may fail to print
                pieces = [re.sub(r" at 0x\w+", "", ascii(value)).encode()]
    return hashlib.sha256(b":".join([type(value).__name__.encode(), *pieces])).digest()
