"""A user's table, checked once at the door and never changed."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date, timedelta
from functools import cached_property, wraps
from itertools import compress
from typing import Any, ClassVar, TypeAlias, TypeVar, cast

import numpy as np
import pandas as pd

from facto_widgets.engine.arrays import Floats, Ints
from facto_widgets.tables.descriptions import descriptions_of, share_attrs
from facto_widgets.tables.kinds import (
    FEW_VALUES,
    Answers,
    Kind,
    holds_numbers,
    kind_of,
    spells_number,
    tells_apart,
)
from facto_widgets.tables.labels import (
    SUGGESTION_POOL,
    Label,
    Labels,
    Row,
    as_list,
    flat_index,
    read_mask,
)
from facto_widgets.tables.limits import SPARSE_FROM, check_cells
from facto_widgets.tables.pandas_versions import copy_of
from facto_widgets.text import DataError, nearest

Data: TypeAlias = Any
"""A pandas or Polars DataFrame, a two-dimensional NumPy array, or a SciPy sparse matrix."""

Finder = TypeVar("Finder", bound=Callable[..., Any])


def _as_frame(data: Data) -> pd.DataFrame:
    if isinstance(data, pd.DataFrame):
        frame = copy_of(data)
        share_attrs(frame)
        return frame
    if isinstance(data, np.ndarray) and data.ndim == 2:
        return pd.DataFrame(data.copy(order="F"), copy=False)
    if hasattr(data, "tocsr") and data.ndim == 2:
        return pd.DataFrame(1 * data.toarray())
    if hasattr(data, "iter_columns"):
        return pd.DataFrame({column.name: _from_polars(column) for column in data.iter_columns()})
    raise DataError("error.not_a_table", kind=type(data).__name__)


def _from_polars(column: Any) -> Any:
    if type(column.dtype).__name__ == "Enum":
        return pd.Categorical(column.to_numpy(), list(column.dtype.categories), ordered=True)
    return column.to_numpy()


class Table:
    """A DataFrame that finds rows and columns by label, and remembers what it learns of them."""

    is_sparse: ClassVar = False
    came_sparse = False
    """Even if it was small enough to be written out."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self.frame = frame
        self._label(frame.index, frame.columns, frame.attrs)

    def _label(self, index: "pd.Index[Any]", header: "pd.Index[Any]", attrs: Any) -> None:
        self.index, self.header, self.attrs = index, header, attrs
        self.shape = len(index), len(header)
        self.columns: list[Label] = header.tolist()
        self._positions = {column: position for position, column in enumerate(self.columns)}
        self._answers: dict[Label, Answers] = {}
        self._kinds: dict[Label, Kind] = {}
        self.learnt: dict[tuple[Any, ...], Any] = {}

    @classmethod
    def of(cls, data: Data) -> "Table":
        if isinstance(data, Table):
            return data
        from facto_widgets.tables.sparse import as_sparse, sparse_columns

        shape: tuple[int, ...] = getattr(data, "shape", ())
        rows, columns = shape if len(shape) == 2 else (0, 0)
        table: Table | None = as_sparse(data) if rows * columns > SPARSE_FROM else None
        if table is None:
            check_cells(rows * columns)
            table = cls(_as_frame(data))
            table.came_sparse = hasattr(data, "tocsr") or bool(sparse_columns(data).any())
        if table.header.has_duplicates:
            repeated = table.header[table.header.duplicated()].unique().tolist()
            raise DataError("error.repeated_columns", columns=repeated)
        if not all(table.shape):
            raise DataError("error.empty_table", rows=rows, columns=columns)
        return table

    def given(self) -> Any:
        """What the user would hold: a copy that is theirs to change."""
        return copy_of(self.frame)

    def dense(self) -> "Table":
        return self

    def check_every_cell(self) -> None:
        """Refuse what needs every cell, if they are too many to write out."""

    def equals(self, other: "Table") -> bool:
        return self is other or (not other.is_sparse and self.frame.equals(other.frame))

    def __len__(self) -> int:
        return self.shape[0]

    def __contains__(self, column: Label) -> bool:
        return pd.api.types.is_hashable(column) and column in self._positions

    def __getitem__(self, column: Label) -> "pd.Series[Any]":
        return self.frame.iloc[:, self.position(column)]

    def position(self, column: Label) -> int:
        if column in self:
            return self._positions[column]
        if self.padded(column) in self:
            return self._positions[self.padded(column)]
        hint = nearest(column, self.columns[:SUGGESTION_POOL])
        raise DataError("error.unknown_column", column=column, hint=hint)

    def padded(self, name: Label) -> Label:
        """Among labels with two levels, a plain name stands for (name, ""), as in pandas."""
        blanks = ("",) * (self.header.nlevels - 1)
        return (name, *blanks) if blanks and not isinstance(name, tuple) else name

    def find_columns(self, labels: Labels) -> list[Label]:
        labels = list(labels) if isinstance(labels, Iterator) else labels
        if (mask := read_mask(labels, self.header)) is not None:
            return list(compress(self.columns, mask))
        wanted = [labels] if isinstance(labels, tuple) and labels in self else as_list(labels)
        return list(dict.fromkeys(self.columns[self.position(label)] for label in wanted))

    def column_index(self, columns: Iterable[Label]) -> "pd.Index[Any]":
        """These labels, with the structure that they have in the table."""
        return self.header.take([self._positions[column] for column in columns])

    def find_rows(self, labels: Labels) -> Ints:
        """The positions of every row that bears one of these labels, or that a mask chooses."""
        labels = list(labels) if isinstance(labels, Iterator) else labels
        if (mask := read_mask(labels, self.index)) is not None:
            return np.flatnonzero(mask)
        if not (wanted := as_list(labels)):
            return np.empty(0, np.intp)
        plain = [label for label in wanted if not isinstance(label, Row)]
        found = [self._rows_labelled(plain)]
        for row in (label for label in wanted if isinstance(label, Row)):
            namesakes = self._rows_labelled([row.label])
            if not 1 <= row.occurrence <= len(namesakes):
                raise DataError("error.unknown_row", row=str(row), hint="")
            found.append(namesakes[[row.occurrence - 1]])
        return np.unique(np.concatenate(found))

    def _rows_labelled(self, labels: list[Label]) -> Ints:
        index = self.index.to_flat_index()
        if all(map(pd.api.types.is_scalar, labels)):
            found, absent = index.get_indexer_non_unique(flat_index(labels))
        else:  # pandas cannot look for tuples that hold tuples
            known, hashable = set(index), pd.api.types.is_hashable
            wanted = set(filter(hashable, labels))
            found = np.flatnonzero([label in wanted for label in index])
            absent = np.flatnonzero([not (hashable(x) and x in known) for x in labels])
        if len(absent):
            label = labels[absent[0]]
            hint = nearest(label, index[:SUGGESTION_POOL].tolist())
            raise DataError("error.unknown_row", row=label, hint=hint)
        return np.sort(found)

    def name_rows(self, positions: Ints) -> list[Label]:
        """Labels from which `find_rows` gives these positions back."""
        labels = self.index[positions].tolist()
        if self.index.is_unique:
            return labels
        shared = self.index.duplicated(keep=False)[positions]
        named = zip(labels, shared, self.occurrences[positions].tolist(), strict=True)
        return [Row(label, occurrence) if twin else label for label, twin, occurrence in named]

    @cached_property
    def occurrences(self) -> Ints:
        """For each row, 1 if it is the first with its label, 2 if the second, and so on."""
        labels = pd.Series(pd.factorize(self.index.to_flat_index())[0])
        return np.asarray(labels.groupby(labels).cumcount() + 1)

    @cached_property
    def descriptions(self) -> dict[Label, str]:
        """The label or question of each column that has one."""
        return descriptions_of(self.header, self.frame)

    def row_label(self, position: Any) -> Label:
        return self.index[[position]].tolist()[0]

    def take(self, rows: Ints) -> "Table":
        return self if len(rows) == len(self) else Table(self.frame.iloc[rows])

    @cached_property
    def _slots(self) -> dict[Label, int]:
        """Where each column with a numeric type lies in `_floats`."""
        dtypes = self.frame.dtypes.tolist()
        numeric = {dtype for dtype in set(dtypes) if holds_numbers(dtype)}
        columns = (c for c, dtype in zip(self.columns, dtypes, strict=True) if dtype in numeric)
        return {column: slot for slot, column in enumerate(columns)}

    @cached_property
    def _floats(self) -> Floats:
        frame = self.frame
        if len(self._slots) < len(self.columns):
            frame = frame.take([self._positions[column] for column in self._slots], axis=1)
        return np.asfortranarray(frame.to_numpy(float))

    @cached_property
    def _finite(self) -> set[Label]:
        with np.errstate(all="ignore"):
            finite = np.isfinite(np.ones(len(self)) @ self._floats)
        return {column for column, sound in zip(self._slots, finite, strict=True) if sound}

    def kind(self, column: Label) -> Kind:
        if column in self._slots:
            return "numeric"
        if column not in self._kinds:
            self._kinds[column] = kind_of(self[column], self.answers(column))
        return self._kinds[column]

    def columns_of(self, *kinds: Kind) -> list[Label]:
        if len(self._slots) == len(self.columns):
            return list(self.columns) if "numeric" in kinds else []
        slots, numeric = self._slots, "numeric" in kinds
        return [c for c in self.columns if (numeric if c in slots else self.kind(c) in kinds)]

    @property
    def dense_columns(self) -> list[Label]:
        """Those that may be keys, years, weights or indicators: sparse ones only hold counts."""
        return self.columns

    @cached_property
    def dense_numbers(self) -> list[Label]:
        return [c for c in self.dense_columns if c in self._slots or self.kind(c) == "numeric"]

    def holds_times(self, column: Label) -> bool:
        """Whether a column holds true dates or durations, which can be read as days."""
        if self.kind(column) != "date":
            return False
        return all(isinstance(x, date | timedelta) for x in self.answers(column).levels[:1])

    def answers(self, column: Label) -> Answers:
        if column not in self._answers:
            self._answers[column] = Answers.of(self[column])
        return self._answers[column]

    def numbers(self, columns: list[Label]) -> Floats:
        """A copy of these columns as finite floats, with NaN for gaps."""
        if self._finite.issuperset(columns):
            return self._floats[:, [self._slots[column] for column in columns]]
        return self._one_by_one(columns)

    def _one_by_one(self, columns: list[Label]) -> Floats:
        values = np.array([self.raw_numbers(column) for column in columns]).T
        if np.isinf(values).any():
            row, position = np.argwhere(np.isinf(values))[0]
            raise DataError("error.infinite", column=columns[position], row=self.row_label(row))
        return values

    def view(self, columns: list[Label]) -> Floats:
        """The same, only to be read: columns that lie together are not copied."""
        if self._finite.issuperset(columns):
            return self._floats[:, self._span(columns)]
        return self.numbers(columns)

    def _span(self, columns: list[Label]) -> slice | list[int]:
        slots = [self._slots[column] for column in columns]
        start, end = (slots[0], slots[0] + len(slots)) if slots else (0, 0)
        return slice(start, end) if slots == list(range(start, end)) else slots

    def sparse(self, columns: list[Label]) -> Any:
        """These columns as a SciPy array that is only to be read, or None if none is sparse."""

    def cells(self, columns: list[Label]) -> Any:
        """Only to be read: sparse if they can be."""
        held = self.sparse(columns)
        return self.view(columns) if held is None else held

    def turned(self, columns: list[Label], header: "pd.Index[Any]") -> "Table":
        """These columns as rows."""
        frame = pd.DataFrame(self.numbers(columns).T, self.column_index(columns), header)
        frame.attrs = self.attrs
        return Table(frame)

    def with_row(self, columns: list[Label], row: int, cells: Floats) -> pd.DataFrame:
        """These columns, unlabelled, with other cells in a row, or in a new one at the end."""
        values = self.numbers(columns) if columns else np.empty((len(self), 0))
        return pd.DataFrame(np.vstack([values[:row], cells, values[row + 1 :]]))

    def assembled(self, parts: Iterable[tuple[list[Label], Any]]) -> pd.DataFrame:
        """Frames or Series, each with the columns that it stands for, in this table's order."""
        columns, frames = zip(*(part for part in parts if part[0]), strict=True)
        places = np.argsort([self._positions[column] for each in columns for column in each])
        frame: pd.DataFrame = pd.concat(frames, axis=1).iloc[:, places]
        return frame.set_axis(self.header, axis=1)

    def stored_as(self, column: Label, values: Any) -> Any:
        """Other values for a column, which stay sparse if it is."""
        return values

    def some_numbers(self, columns: list[Label], rows: Any) -> Floats:
        """A few rows of numeric columns, unchecked and only to be read."""
        if all(map(self._slots.__contains__, columns)):
            return np.asarray(self._floats[rows][:, self._span(columns)])
        return np.array([self.raw_numbers(column)[rows] for column in columns]).T

    def first_numbers(self, columns: list[Label]) -> Floats:
        return self.some_numbers(columns, slice(8))

    def raw_numbers(self, column: Label) -> Floats:
        """One column, unchecked and only to be read."""
        if column in self._slots:
            return self._floats[:, self._slots[column]]
        answers = self.answers(column)
        levels = list(map(_days, answers.levels)) if self.holds_times(column) else answers.levels
        if levels is answers.levels and levels and self.kind(column) != "numeric":
            raise self.why_not_numbers(column)
        return np.array([*levels, np.nan], dtype=float)[answers.codes]

    def gaps(self, column: Label) -> Ints:
        """The rows where a column has no value."""
        if column in self._finite:
            return np.empty(0, np.intp)
        if column in self._slots:
            return np.flatnonzero(np.isnan(self.raw_numbers(column)))
        return self.answers(column).gaps

    def gaps_in(self, columns: list[Label]) -> dict[Label, Ints]:
        """The same for each of these columns that has any."""
        doubtful = (column for column in columns if column not in self._finite)
        return {column: rows for column in doubtful if len(rows := self.gaps(column))}

    def looks_like_codes(self, column: Label) -> bool:
        """Whether a numeric column holds a few whole numbers that recur, or marks out of ten."""
        start = self.raw_numbers(column)[:100]
        if len(np.unique(start)) > FEW_VALUES + 2:
            return False
        answers = self.answers(column)
        if not all(isinstance(level, int) for level in answers.levels):
            return False
        if all(0 <= level <= FEW_VALUES for level in answers.levels):
            return True
        count = len(answers.levels)
        return count <= FEW_VALUES and not tells_apart(count, len(self) - len(answers.gaps))

    def why_not_numbers(self, column: Label) -> DataError:
        if self.kind(column) == "date":
            return DataError("error.date_column", column=column)
        if self.kind(column) != "mixed":
            return DataError("error.not_numeric", column=column)
        answers = self.answers(column)
        strays = [code for code, level in enumerate(answers.levels) if not spells_number(level)]
        if not strays:
            example = max(answers.levels[:100], key=lambda level: "," in str(level))
            key = "error.decimal_commas" if "," in str(example) else "error.numbers_as_text"
            return DataError(key, column=column, example=example)
        row = self.row_label(np.argmax(answers.codes == strays[0]))
        return DataError("error.stray_text", column=column, text=answers.levels[strays[0]], row=row)


def _days(time: date | timedelta) -> float:
    """A duration in days, or a date in days since 1970."""
    if isinstance(time, timedelta):
        return time.total_seconds() / 86_400
    return pd.Timestamp(time).timestamp() / 86_400


def remembered(find: Finder) -> Finder:
    """For a function of a table: since tables never change, it is worked out once for each."""

    @wraps(find)
    def recall(table: Table, *arguments: Any) -> Any:
        key = find.__qualname__, *arguments
        if key not in table.learnt:
            table.learnt[key] = find(table, *arguments)
        return table.learnt[key]

    return cast(Finder, recall)


def snapshot(data: Data) -> Any:
    """A copy of a table, or of a mapping of tables, that the user's later edits cannot reach."""
    if isinstance(data, Mapping) and not hasattr(data, "tocsr"):
        return {name: Table.of(table) for name, table in data.items()}
    return Table.of(data)
