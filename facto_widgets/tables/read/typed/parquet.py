"""Parquet, through pyarrow."""

import io
import json
from typing import Any

import numpy as np
import pandas as pd

from facto_widgets.tables.read.typed.stored import (
    Stored,
    Variable,
    check_cells,
    check_unpacked,
    library,
)


def is_parquet(raw: bytes) -> bool:
    """A text may start with PAR1 too, but not go on with the first byte of a page or a footer."""
    return raw.startswith(b"PAR1") and (raw[4:5] == b"\x15" or raw.endswith(b"\0PAR1"))


def read_parquet(raw: bytes, sheet: str | None, encoding: str | None) -> Stored:
    parquet = library("pyarrow.parquet", "Parquet")
    file = parquet.ParquetFile(io.BytesIO(raw))
    nested = [field.name for field in file.schema_arrow if field.type.num_fields]
    names = [name for name in file.schema_arrow.names if name not in nested]
    _check_size(parquet, raw, file.metadata, names)
    table = file.read(names, use_threads=False)
    table.validate(full=True)
    frame = table.to_pandas(use_threads=False, date_as_object=False)
    # Older versions of pyarrow leave these to pandas' own reader.
    written = (file.schema_arrow.metadata or {}).get(b"PANDAS_ATTRS", "{}")
    attrs, frame.attrs = frame.attrs or dict(json.loads(written)), {}
    variables = [Variable(name, values.reset_index(drop=True)) for name, values in frame.items()]
    numbered = frame.index.name is None and frame.index.equals(pd.RangeIndex(len(frame)))
    index = None if numbered else frame.index
    return Stored(variables, index, frame.columns.name, left_out=nested, attrs=attrs)


def _check_size(parquet: Any, raw: bytes, meta: Any, names: list[str]) -> None:
    groups = [meta.row_group(k) for k in range(meta.num_row_groups)]
    rows = max(meta.num_rows, sum(group.num_rows for group in groups))
    check_cells(rows * meta.num_columns)
    check_unpacked(sum(group.total_byte_size for group in groups))
    wanted = set(names)
    columns = [column for column in meta.schema if column.path in wanted]
    size = rows * sum(column.length for column in columns)
    check_unpacked(size)
    # A text that recurs is stored once, so its size as read is declared nowhere.
    texts = [column.path for column in columns if column.physical_type == "BYTE_ARRAY"]
    file = parquet.ParquetFile(io.BytesIO(raw), read_dictionary=texts)
    for column in file.read(texts, use_threads=False).columns:
        for chunk in column.chunks:
            if hasattr(chunk, "dictionary"):
                lengths = library("pyarrow.compute", "Parquet").binary_length(chunk.dictionary)
                size += int(
                    np.sum(lengths.take(chunk.indices.drop_null()).to_numpy(), dtype=np.int64)
                )
        check_unpacked(size)
