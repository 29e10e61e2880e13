"""The body of a text file goes to pandas, which keeps the plain numbers."""

import io
import re
import warnings
from collections.abc import Iterable
from contextlib import suppress
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_string_dtype
from pandas.errors import DtypeWarning

from facto_widgets.tables.pandas_versions import TEXT
from facto_widgets.tables.read.cells import (
    ANY_GAP,
    GAPS,
    GAPS_AMONG_NUMBERS,
    SAMPLE,
    is_number,
)
from facto_widgets.tables.read.columns import Column, columns_of
from facto_widgets.tables.read.layout import SEEN, Layout
from facto_widgets.tables.read.notation import prove_decimal
from facto_widgets.tables.read.options import Options, refusal


def parse(layout: Layout, mark: str, options: Options) -> tuple[dict[Any, Any], set[str]]:
    """All the columns of a long file, or the plain numbers of a short one; and the gaps met."""
    lines, names, rows = layout.lines, layout.names, sum(line.rows for line in layout.lines)
    sample = columns_of(lines[:: len(lines) // 20 + 1], range(len(names[:SEEN]))).items()
    # Labels keep their spelling, so any column that may hold them is read as text.
    first = next((at for at, x in sample if names[at] or x.filled), len(names))
    wanted = options.row_labels if isinstance(options.row_labels, str) else None
    labels = {at for at, x in enumerate(names) if at <= first or (wanted and wanted.startswith(x))}
    prove_decimal([x for at, x in sample if at not in labels], options)
    top = enumerate(lines[0].texts[: len(names)])
    numeric = {at for at, x in top if x in ANY_GAP or is_number(x)}
    is_long, everywhere = rows > 2 * SAMPLE, range(len(names))
    if not (places := everywhere if is_long else sorted(numeric - labels)):
        return {}, set()
    texts = [x.content if isinstance(x.content, bytes) else _quoted(x.content, mark) for x in lines]
    # Pandas pads or cuts each line to the length of a header.
    raw = b"\n".join([_quoted(everywhere, mark), *texts])
    is_spaced = mark == " " or any(b'"' in text for text in texts)
    dialect: dict[str, Any] = {"sep": mark, "skipinitialspace": is_spaced}
    dialect |= {"header": 0, "names": everywhere, "index_col": False, "low_memory": is_long}

    def read(**keywords: Any) -> Any:
        with suppress(ValueError), warnings.catch_warnings(action="ignore", category=DtypeWarning):
            frame = pd.read_csv(io.BytesIO(raw), keep_default_na=False, **dialect, **keywords)
            if len(frame) == rows:
                return frame
        # Only stray quotation marks make pandas split the lines otherwise.
        strays = (y.number for x in lines for y in x.split() if '"' in "".join(y.texts))
        raise refusal("file.open_quote", "separator", line=next(strays, lines[0].number))

    gaps, dashes = set(GAPS if options.missing is None else options.missing), set[str]()
    if options.missing is None:
        among = (x for at, x in sample if at not in labels and x.is_numeric)
        dashes.update(*(GAPS_AMONG_NUMBERS.intersection(x.levels) for x in among))
    # While the decimal mark is unknown, a sign that no file holds leaves decimals as text.
    decimal, spelt = options.decimal or "\x01", dict.fromkeys(labels & numeric, str)
    frame = read(usecols=places, decimal=decimal, converters=spelt, na_values={"", *gaps, *dashes})
    columns = _plain_numbers(frame, labels, raw, mark)
    has_gaps = any(x.dtype == float and np.isnan(x.min()) for x in columns.values())
    met = _gaps_met(gaps, raw, mark) | dashes if has_gaps else set()
    others = {at: frame[at].array for at in places if is_long and at not in columns}
    # A gap may have been an answer, and pandas respells TRUE and 01.
    if again := [at for at, x in others.items() if not is_string_dtype(x) or x.isna().any()]:
        frame = read(usecols=again, dtype=TEXT, na_filter=False)
        others |= {at: frame[at].array for at in again}
    return columns | {at: Column.of_text(x) for at, x in others.items()}, met


def _plain_numbers(frame: Any, labels: set[int], raw: bytes, mark: str) -> dict[int, Any]:
    """The columns that pandas read as numbers, less any that may be ticks, codes or long keys."""
    kinds = np.array(["" if at in labels else each.kind for at, each in frame.dtypes.items()])
    edges, columns = re.escape(f'{mark}" \n').encode(), dict[int, Any]()
    # A pattern that starts with plain bytes is searched for many times faster.
    starts = {x: re.escape(x) + b"0" for x in (mark.encode(), b" ", b'"')} | {b"E": rb"E(?<=\dE)"}
    codes = [rb"%b\d+(?![^%b])" % (start, edges) for x, start in starts.items() if x in raw]
    for kind in "if":
        numbers = frame if (kinds == kind).all() else frame.loc[:, kinds == kind]
        start = (block := numbers.to_numpy(kind + "8").T)[:, :20]
        plain = ~(np.isnan(start) | (start == 1)).all(axis=1)
        plain &= (start >= 1e15).sum(axis=1) <= (start < 1e15).sum(axis=1)
        whole = ~(start > np.floor(start)).any(axis=1)
        if whole.any() and any(re.search(code, raw) for code in codes):
            plain &= ~whole
        columns |= dict(compress(zip(numbers, block, strict=True), plain))
    return columns


def _gaps_met(gaps: set[str], raw: bytes, mark: str) -> set[str]:
    """Pandas does not tell which spellings it met, so they are looked for by their first letter."""
    edges, initials = re.escape(f'{mark}" \n').encode(), {x.encode()[:1] for x in gaps if x}
    shapes = (rb"%b(?<![^%b].)[^%b]*" % (re.escape(x), edges, edges) for x in initials if x in raw)
    return gaps & {word.decode() for shape in shapes for word in set(re.findall(shape, raw))}


def _quoted(row: Iterable[object], mark: str) -> bytes:
    return mark.join('"' + str(cell).replace('"', '""') + '"' for cell in row).encode()
