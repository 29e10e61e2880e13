"""R's data frames, matrices and tables of counts."""

import codecs
import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from facto_widgets.tables.pandas_versions import TEXT
from facto_widgets.tables.read.options import refusal
from facto_widgets.tables.read.outcome import FileError
from facto_widgets.tables.read.typed.r_objects import attributes, kind, pairs, parse
from facto_widgets.tables.read.typed.stored import (
    Stored,
    Variable,
    check_cells,
    decode,
    guess_encoding,
)
from facto_widgets.text import MISSING, nearest

_VECTORS = ("LGL", "INT", "REAL", "STR")
_LATIN_1, _UTF_8 = 1 << 2, 1 << 3
"""The flags by which R marks a string."""
DEEPEST = 2
"""Packages ship tables in lists. Deeper ones are rather the parts of a fitted model."""


def read_r(raw: bytes, sheet: str | None, encoding: str | None) -> Stored:
    root, native = parse(raw)
    reader = _Reader(encoding, native)
    named = [(reader.text(name) or "", node) for name, node in pairs(root)] or [("", root)]
    tables = dict(table for name, node in named for table in reader.tables(name, node))
    if not tables:
        raise FileError("typed.no_table")
    sheets = [name for name in tables if name]
    if sheet is None:
        sheet = max(tables, key=lambda name: _merit(name, tables[name]))
    elif sheet not in sheets:
        hint = nearest(sheet, sheets)
        raise refusal("typed.unknown_table", "sheet", *sheets, sheet=sheet, hint=hint)
    stored = reader.table(tables[sheet])
    stored.sheets, stored.sheet, stored.encoding = sheets, sheet or None, reader.encoding
    return stored


def _classes(node: Any) -> set[str]:
    found = attributes(node).get("class")
    return {each.value.decode("latin_1") for each in found.value} if found else set()


def _shape(node: Any) -> list[int]:
    found = attributes(node).get("dim")
    return [int(side) for side in found.value] if found else []


def _is_frame(node: Any) -> bool:
    return kind(node) == "VEC" and "data.frame" in _classes(node)


def _merit(name: str, node: Any) -> tuple[bool, bool, int]:
    """The largest data frame is likely the data, and the others what was made of it."""
    cells = len(node.value)
    if _is_frame(node):
        cells = sum(len(column.value) for column in node.value if kind(column) in _VECTORS)
    return "$" not in name, _is_frame(node), cells


@dataclass
class _Reader:
    encoding: str | None
    """For the strings that have no mark, if given or guessed."""
    native: str | None
    """That of the session which wrote the file, since R 3.5."""

    def text(self, node: Any) -> str | None:
        raw: bytes | None = node.value
        if raw is None or raw.isascii():
            return raw if raw is None else raw.decode()
        if node.info.gp & (_UTF_8 | _LATIN_1):
            with suppress(UnicodeDecodeError):  # R's Latin-1 is that of Windows
                return raw.decode("utf_8" if node.info.gp & _UTF_8 else "cp1252")
        if self.encoding is None and self.native:
            with suppress(UnicodeDecodeError, LookupError):
                return codecs.decode(raw, self.native)
        self.encoding = self.encoding or guess_encoding(raw)
        return decode(raw, self.encoding)

    def texts(self, node: Any) -> list[Any]:
        return [self.text(each) for each in node.value] if node and kind(node) == "STR" else []

    def tables(self, name: str, node: Any, depth: int = 0) -> Iterator[tuple[str, Any]]:
        if _is_frame(node) or (
            kind(node) in _VECTORS and (len(_shape(node)) > 1 or "dist" in _classes(node))
        ):
            yield name, node
        elif kind(node) == "VEC" and depth < DEEPEST:
            names = self.texts(attributes(node).get("names"))
            for k, part in enumerate(node.value):
                own = (names and names[k]) or str(k + 1)
                yield from self.tables(f"{name}${own}" if name else own, part, depth + 1)

    def table(self, node: Any) -> Stored:
        if _is_frame(node):
            return self._frame(node)
        return self._distances(node) if "dist" in _classes(node) else self._array(node)

    def _frame(self, node: Any) -> Stored:
        found = attributes(node)
        stored = Stored([], self._row_names(found.get("row.names")))
        # The package foreign keeps the variables' labels on the table.
        described = self.texts(found.get("variable.labels") or found.get("var.labels"))
        names = self.texts(found.get("names")) or [None] * len(node.value)
        for k, (name, column) in enumerate(zip(names, node.value, strict=True)):
            name = name or f"V{k + 1}"
            if _is_frame(column) or (kind(column) in _VECTORS and _shape(column)[1:] > [1]):
                for inner in self.table(column).variables:
                    inner.name = f"{name}.{inner.name}"
                    stored.variables.append(inner)
            elif kind(column) in _VECTORS:
                stored.variables.append(variable := self._variable(name, column))
                if len(described) == len(names):
                    variable.description = variable.description or described[k] or ""
            else:
                stored.left_out.append(name)
        return stored

    def _row_names(self, node: Any) -> "pd.Index[Any] | None":
        if node is None:
            return None
        names = self._values(node)
        if names.hasnans and kind(node) != "STR":  # how R writes 1:n
            return None
        numbered = (names.astype(str) == np.arange(1, len(names) + 1).astype(str)).all()
        return None if numbered else pd.Index(names)

    def _values(self, node: Any) -> "pd.Series[Any]":
        if kind(node) == "STR":
            return pd.Series(self.texts(node), dtype=TEXT)
        values, gaps = np.ma.getdata(node.value), np.ma.getmaskarray(node.value)
        if "integer64" in _classes(node):
            values = values.view(np.int64)
            gaps = values == np.iinfo(np.int64).min
        elif kind(node) == "REAL":
            gaps = np.isnan(values)  # R's NA is a NaN that makes arithmetic warn
        elif kind(node) == "LGL" and gaps.any():
            return pd.Series(pd.arrays.BooleanArray(values, gaps))
        return pd.Series(np.where(gaps, np.nan, values) if gaps.any() else values)

    def _variable(self, name: str, node: Any) -> Variable:
        found, classes, values = attributes(node), _classes(node), self._values(node)
        variable = Variable(name, values, next(iter(self.texts(found.get("label"))), None) or "")
        if "factor" in classes:
            levels = self.texts(found["levels"])
            positions, distinct = pd.factorize(pd.Series([None, *levels], dtype=TEXT))
            codes = positions[values.fillna(0).to_numpy(int)]
            factor = pd.Categorical.from_codes(codes, distinct, "ordered" in classes)
            variable.values = pd.Series(factor)
        elif "Date" in classes:
            variable.values = pd.to_datetime(values * 86_400.0, unit="s", errors="coerce")
        elif "POSIXct" in classes:
            variable.values = self._times(values, found)
        elif labels := found.get("labels") or found.get("value.labels"):
            names = self.texts(attributes(labels).get("names"))
            codes = self._values(labels)
            if kind(node) != "STR":
                codes = pd.to_numeric(codes, errors="coerce")
            named = zip(codes.tolist(), names, strict=False)
            variable.labels = {code: text for code, text in named if text and pd.notna(code)}
        if "na_values" in found:
            variable.missing += [(code, code) for code in self._values(found["na_values"])]
        if "na_range" in found:
            low, high = self._values(found["na_range"])
            variable.missing.append((low, high))
        return variable

    def _times(self, seconds: "pd.Series[Any]", found: dict[str, Any]) -> "pd.Series[Any]":
        """As the clocks showed them, if the file says where."""
        times = pd.to_datetime(seconds, unit="s", errors="coerce", utc=True)
        with suppress(LookupError, ValueError, OSError):
            times = times.dt.tz_convert(self.texts(found.get("tzone"))[0] or "UTC")
        return times.dt.tz_localize(None)

    def _array(self, node: Any) -> Stored:
        """A matrix as it is, and counts with more sides as one row for each cell."""
        values, (shape, levels, titles) = self._values(node), self._sides(node)
        if math.prod(shape) != len(values):
            raise ValueError("the sides do not match the cells")
        if values.empty:
            return Stored([])
        if len(shape) == 2:
            rows = shape[0]
            variables = [
                Variable(name or f"V{k + 1}", values[k * rows : (k + 1) * rows])
                for k, name in enumerate(levels[1] or [""] * shape[1])
            ]
            index = pd.Index(levels[0], name=titles[0] or None) if levels[0] else None
            return Stored(variables, index, titles[1] or None)
        check_cells(len(values) * len(shape))
        positions = np.unravel_index(np.arange(len(values)), shape, order="F")
        variables = [
            Variable(
                titles[k] or f"Var{k + 1}",
                pd.Series(positions[k] + 1),
                labels={code: name for code, name in enumerate(levels[k], 1) if name},
            )
            for k in range(len(shape))
        ]
        return Stored([*variables, Variable("Freq", values)])

    def _sides(self, node: Any) -> tuple[list[int], list[list[str]], list[str]]:
        """Their lengths, levels and titles, from the one that runs fastest."""
        found, shape = attributes(node), _shape(node)
        if "ftable" in _classes(node):
            sides = [x for key in ("row.vars", "col.vars") for x in self._named(found[key])[::-1]]
            shape = [len(levels) for levels, _ in sides]
        else:
            sides = self._named(found["dimnames"]) if "dimnames" in found else []
        sides = sides or [([], "")] * len(shape)
        return shape, [levels for levels, _ in sides], [title for _, title in sides]

    def _named(self, sides: Any) -> list[tuple[list[str], str]]:
        """The levels and the title of each side in a list of them."""
        levels = [[MISSING if x is None else x for x in self.texts(side)] for side in sides.value]
        titles = self.texts(attributes(sides).get("names")) or [""] * len(levels)
        return list(zip(levels, titles, strict=True))

    def _distances(self, node: Any) -> Stored:
        found = attributes(node)
        size = int(found["Size"].value[0])
        check_cells(size * size)
        square = np.zeros((size, size))
        square[np.triu_indices(size, 1)] = self._values(node)
        names = self.texts(found.get("Labels")) or [str(k + 1) for k in range(size)]
        columns = zip(names, square + square.T, strict=True)
        return Stored([Variable(name, pd.Series(each)) for name, each in columns], pd.Index(names))
