"""A large table of counts that are mostly zeros, such as documents × words."""

from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from facto_widgets.engine.arrays import Floats, Ints, Mask
from facto_widgets.tables.descriptions import descriptions_of, share_attrs
from facto_widgets.tables.labels import Label
from facto_widgets.tables.limits import (
    MAX_CELLS,
    MAX_SPARSE_CELLS,
    MAX_SPARSE_SIDE,
    MAX_WRITTEN_OUT,
)
from facto_widgets.tables.pandas_versions import copy_of
from facto_widgets.tables.table import Data, Table
from facto_widgets.text import DataError


def check_written_out(cells: int) -> None:
    if cells > MAX_WRITTEN_OUT:
        raise DataError("sparse.needs_every_cell", cells=cells, limit=MAX_WRITTEN_OUT)


def sparse_class_sums(cells: Any, codes: Ints, n_classes: int, row_weights: Floats) -> Floats:
    from scipy.sparse import csr_array

    check_written_out(n_classes * cells.shape[1])
    members = csr_array((row_weights, (codes, np.arange(len(codes)))), (n_classes, len(codes)))
    return np.asarray((members @ cells).toarray())


def check_size(shape: tuple[int, int], held: int) -> None:
    if max(shape) > MAX_SPARSE_SIDE or held > MAX_SPARSE_CELLS:
        raise DataError("sparse.too_large", side=MAX_SPARSE_SIDE, limit=MAX_SPARSE_CELLS)


def as_sparse(data: Data) -> "SparseTable | None":
    """A SciPy matrix, or a DataFrame whose columns are mostly sparse numbers; else None."""
    if hasattr(data, "tocsr"):
        check_size(data.shape, data.nnz)
        index, header = map(pd.RangeIndex, data.shape)
        return SparseTable.checked(
            data, header, np.ones(len(header), bool), pd.DataFrame(index=index)
        )
    if not (is_sparse := sparse_columns(data)).any():
        return None
    others = copy_of(data.iloc[:, ~is_sparse])
    share_attrs(others)
    part: Any = data if is_sparse.all() else data.iloc[:, is_sparse]
    counts = part.sparse.to_coo()
    check_size(counts.shape, counts.nnz)
    if np.isnan(counts.data).any():  # gaps are only treated in a dense table
        return None
    return SparseTable.checked(counts, data.columns.copy(), is_sparse, others)


def sparse_columns(data: Data) -> Mask:
    """A DataFrame's columns of sparse numbers, or none unless most are."""
    dtypes = data.dtypes.tolist() if isinstance(data, pd.DataFrame) else []
    known = {x for x in set(dtypes) if isinstance(x, pd.SparseDtype) and _holds_counts(x)}
    found = np.array([dtype in known for dtype in dtypes] if known else [], bool)
    return found if 2 * np.count_nonzero(found) > len(found) else np.zeros_like(found)


def _frame_of(counts: Any) -> pd.DataFrame:
    frame: pd.DataFrame = pd.DataFrame.sparse.from_spmatrix(counts)  # type: ignore[attr-defined]
    return frame.fillna(0) if pd.isna(frame.dtypes.iloc[0].fill_value) else frame  # pandas 3.0


def _holds_counts(dtype: Any) -> bool:
    return dtype.subtype.kind in "iuf" and pd.notna(dtype.fill_value) and dtype.fill_value == 0


class SparseTable(Table):
    """Its `others` columns, such as each document's author, are held as in any table."""

    is_sparse: ClassVar = True
    came_sparse = True

    def __init__(
        self, counts: Any, header: "pd.Index[Any]", in_counts: Mask, others: pd.DataFrame
    ) -> None:
        self.counts, self.in_counts, self.others = counts, in_counts, others
        self._label(others.index, header, others.attrs)

    @classmethod
    def checked(
        cls, given: Any, header: "pd.Index[Any]", in_counts: Mask, others: pd.DataFrame
    ) -> "SparseTable":
        from scipy.sparse import csr_array

        if given.dtype.kind not in "biuf":
            raise DataError("error.not_numeric", column=header[0])
        counts = csr_array(given, dtype=float, copy=True)
        # Products are quicker with short indices.
        counts.indices, counts.indptr = (
            x.astype(np.int32) for x in (counts.indices, counts.indptr)
        )
        counts.sum_duplicates()
        counts.eliminate_zeros()
        if not (finite := np.isfinite(counts.data)).all():
            row, slot = (side[finite.argmin()] for side in counts.nonzero())
            raise DataError(
                "sparse.not_finite", column=header[in_counts][slot], row=others.index[row]
            )
        return cls(counts, header, in_counts, others)

    @cached_property
    def frame(self) -> pd.DataFrame:  # type: ignore[override]
        """Slow, since pandas holds each sparse column apart."""
        counts = _frame_of(self.counts).set_axis(self.index)
        frame = pd.concat([counts, self.others], axis=1, ignore_index=True)
        places = np.argsort(np.argsort(~self.in_counts, kind="stable"))
        frame = frame.iloc[:, places].set_axis(self.header, axis=1)
        frame.attrs = self.attrs
        return frame

    def given(self) -> "SparseTable":
        """Every function takes it, and none changes it."""
        return self

    def dense(self) -> Table:
        return self._dense

    @cached_property
    def _dense(self) -> Table:
        if (cells := self.shape[0] * self.shape[1]) > MAX_CELLS:
            raise DataError("sparse.needs_every_cell", cells=cells, limit=MAX_CELLS)
        return Table(self.frame)

    def check_every_cell(self) -> None:
        check_written_out(self.shape[0] * self.shape[1])

    def equals(self, other: Table) -> bool:
        return self is other or (
            isinstance(other, SparseTable)
            and self.header.equals(other.header)
            and self.others.equals(other.others)
            and not (self.counts != other.counts).nnz
        )

    def __getitem__(self, column: Label) -> "pd.Series[Any]":
        column = self.columns[position := self.position(column)]
        if column in self._slots:
            return pd.Series(self.raw_numbers(column), self.index, name=column)
        return self.others.iloc[:, int(np.count_nonzero(~self.in_counts[:position]))]

    @cached_property
    def descriptions(self) -> dict[Label, str]:
        return descriptions_of(self.header, self.others)

    def take(self, rows: Ints) -> Table:
        if len(rows) == len(self):
            return self
        return SparseTable(self.counts[rows], self.header, self.in_counts, self.others.iloc[rows])

    @cached_property
    def _slots(self) -> dict[Label, int]:
        return {self.columns[k]: slot for slot, k in enumerate(np.flatnonzero(self.in_counts))}

    @cached_property
    def _finite(self) -> set[Label]:
        return set(self._slots)

    @cached_property
    def _by_column(self) -> Any:
        return self.counts.tocsc()

    @property
    def dense_columns(self) -> list[Label]:
        return [self.columns[k] for k in np.flatnonzero(~self.in_counts)]

    def sparse(self, columns: list[Label]) -> Any:
        """Complete numbers that are not sparse become so, beside any that are."""
        from scipy.sparse import csr_array, hstack

        slots = [self._slots[column] for column in columns if column in self._slots]
        others = [column for column in columns if column not in self._slots]
        if not slots or not set(others) <= set(self.dense_numbers) or self.gaps_in(others):
            return None
        is_all = np.array_equal(slots, np.arange(self.counts.shape[1]))
        counts = self.counts if is_all else self.counts[:, slots]
        if not others:
            return counts
        places = np.argsort(np.argsort([x not in self._slots for x in columns], kind="stable"))
        return hstack([counts, csr_array(self._one_by_one(others))], "csr")[:, places]

    def with_row(self, columns: list[Label], row: int, cells: Floats) -> pd.DataFrame:
        from scipy.sparse import csr_array, vstack

        counts = self.sparse(columns)
        return _frame_of(vstack([counts[:row], csr_array(cells[None]), counts[row + 1 :]]))

    def stored_as(self, column: Label, values: Any) -> Any:
        if column not in self._slots:
            return values
        if (gaps := np.isnan(values)).any():
            raise DataError("sparse.not_finite", column=column, row=self.row_label(gaps.argmax()))
        return pd.arrays.SparseArray(values, fill_value=0)

    def turned(self, columns: list[Label], header: "pd.Index[Any]") -> Table:
        others = pd.DataFrame(index=self.column_index(columns))
        return SparseTable(self.sparse(columns).T.tocsr(), header, np.ones(len(self), bool), others)

    def numbers(self, columns: list[Label]) -> Floats:
        check_written_out(len(self) * len(columns))
        held = self.sparse(columns)
        return self._one_by_one(columns) if held is None else np.asarray(held.toarray())

    view = numbers

    def some_numbers(self, columns: list[Label], rows: Any) -> Floats:
        if (held := self.sparse(columns)) is not None:
            return np.asarray(held[rows].toarray())
        height = len(self.index[rows])
        return np.reshape([self.raw_numbers(c)[rows] for c in columns], (-1, height)).T

    def raw_numbers(self, column: Label) -> Floats:
        if column not in self._slots:
            return super().raw_numbers(column)
        return np.asarray(self._by_column[:, [self._slots[column]]].toarray()[:, 0])
