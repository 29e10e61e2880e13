"""Choices with nothing of the table in them, for a place that must not hold the data.

A row's label or a category becomes its rank among the table's labels. Values that were given beside
the table, such as a Series of weights, become a digest, which only the same values can answer.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from facto_widgets.analysis.source import Source
from facto_widgets.session.saved.frames import fingerprint
from facto_widgets.tables.calls import Call
from facto_widgets.tables.labels import Label, Row
from facto_widgets.tables.sparse import SparseTable
from facto_widgets.tables.table import Table

AMOUNTS = ("weights", "counts", "model")
"""The keywords that take either the name of a column or the user's own numbers."""
TABLES = pd.Series | pd.DataFrame | np.ndarray
LABEL, LABELS, GIVEN = "$label", "$labels", "$given"
Swap = Callable[[Any, Any], Any]


class Mask:
    def __init__(self, source: Source) -> None:
        tables = [source.data] if isinstance(source.data, Table) else source.data.values()
        self.labels = [label for table in tables for label in _labels(table)]
        self._ranks = {label: rank for rank, label in enumerate(self.labels)}
        self.given: dict[str, Any] = {}
        """The values that the last choices to be hidden were given, by digest."""

    def hide(self, choices: dict[str, Any]) -> Any:
        digests, self.given = {id(x): digest for digest, x in self.given.items()}, {}

        def swap(value: Any, keyword: Any) -> Any:
            is_amount = keyword in AMOUNTS and not pd.api.types.is_hashable(value)
            is_positions = (
                isinstance(value, np.ndarray) and value.dtype.kind == "i" and value.ndim == 1
            )
            if is_amount or (isinstance(value, TABLES) and not is_positions):
                digest = digests.get(id(value)) or fingerprint(value)
                self.given[digest] = value
                return GIVEN, digest
            if isinstance(value, list) and value:
                ranks = list(map(self._rank, value))
                return value if None in ranks else (LABELS, np.array(ranks))
            return value if (rank := self._rank(value)) is None else (LABEL, rank)

        return _swapped(choices, swap)

    def reveal(self, hidden: Any, given: Mapping[str, Any]) -> Any:
        def swap(value: Any, _: Any) -> Any:
            match value:
                case tuple((str() as mark, rank)) if mark == LABEL:
                    return self.labels[rank]
                case tuple((str() as mark, ranks)) if mark == LABELS:
                    return [self.labels[rank] for rank in ranks.tolist()]
                case tuple((str() as mark, digest)) if mark == GIVEN:
                    return given[digest]
            return value

        return _swapped(hidden, swap)

    def _rank(self, value: Any) -> int | None:
        try:
            rank = self._ranks.get(value)
        except TypeError:
            return None
        return rank if rank is not None and type(self.labels[rank]) is type(value) else None


def _labels(table: Table) -> list[Label]:
    """Those of the rows, then the distinct cells of each column that does not hold measures."""
    frame = table.others if isinstance(table, SparseTable) else table.frame
    identifiers = set(table.columns_of("identifier"))
    found = [] if frame.index.equals(pd.RangeIndex(len(frame))) else frame.index.tolist()
    for column, dtype in zip(frame.columns.tolist(), frame.dtypes, strict=True):
        if column in identifiers or not pd.api.types.is_numeric_dtype(dtype):
            with suppress(TypeError):  # cells that cannot be hashed label nothing
                found += table[column].dropna().drop_duplicates().tolist()
    return list(filter(pd.api.types.is_hashable, found))


def _swapped(value: Any, swap: Swap, keyword: Any = None) -> Any:
    """`swap` gets each part, with the keyword that it was given to, and may return another."""

    def each(part: Any) -> Any:
        return _swapped(part, swap)

    def keywords(given: Mapping[str, Any]) -> dict[str, Any]:
        return {name: _swapped(part, swap, name) for name, part in given.items()}

    if (other := swap(value, keyword)) is not value:
        return other
    match value:
        case list():
            return list(map(each, value))
        case tuple():
            return tuple(map(each, value))
        case {"options": Mapping() as options, "steps": _}:  # a recipe
            return keywords({**value, "options": None}) | {"options": keywords(options)}
        case Mapping():
            return {each(key): each(part) for key, part in value.items()}
        case Row():
            return replace(value, label=each(value.label))
        case Call():
            arguments = tuple(map(each, value.arguments))
            parts = {"on": each(value.on), "table": each(value.table)}
            return replace(value, arguments=arguments, keywords=keywords(value.keywords), **parts)
    return value
