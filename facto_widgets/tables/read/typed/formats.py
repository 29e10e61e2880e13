"""Which format a file is in, and the steps that all formats share."""

import codecs
import warnings
from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

import pandas as pd

from facto_widgets.tables.descriptions import CODES, DESCRIPTIONS, share_attrs
from facto_widgets.tables.read.outcome import Doubt, FileError, FileReading
from facto_widgets.tables.read.typed.labels import Labelling
from facto_widgets.tables.read.typed.parquet import is_parquet, read_parquet
from facto_widgets.tables.read.typed.r_objects import is_r
from facto_widgets.tables.read.typed.r_tables import read_r
from facto_widgets.tables.read.typed.spss import is_spss, read_spss
from facto_widgets.tables.read.typed.stata import is_stata, read_stata
from facto_widgets.tables.read.typed.stored import Stored, refusal
from facto_widgets.text import DataError, Message, nearest


class Format(NamedTuple):
    name: str
    recognises: Callable[[bytes], bool]
    read: Callable[[bytes, str | None, str | None], Stored]
    """From the content, the table's name and the encoding."""


FORMATS = (
    Format("SPSS", is_spss, read_spss),
    Format("Stata", is_stata, read_stata),
    Format("Parquet", is_parquet, read_parquet),
    Format("R", is_r, read_r),
)


def is_typed(raw: bytes) -> bool:
    return any(format.recognises(raw) for format in FORMATS)


def read_typed(
    raw: bytes,
    *,
    sheet: str | None = None,
    row_labels: bool | str | None = None,
    encoding: str | None = None,
    missing: list[str] | None = None,
) -> FileReading:
    """`missing` gives labels or codes that are gaps besides those declared, in place of a guess."""
    format = next(format for format in FORMATS if format.recognises(raw))
    codec = _codec(encoding)
    try:
        # The libraries warn of what they mend or skip, in words that are no use to our users.
        with warnings.catch_warnings(action="ignore"):
            stored = format.read(raw, sheet, codec)
            labelling = Labelling(missing)
            table = _table(stored, labelling)
    except DataError:
        raise
    except Exception as error:  # damage can show in any layer of any library
        raise FileError("typed.damaged", format=format.name) from error
    if sheet is not None and not stored.sheets:
        raise refusal("typed.one_table", "sheet", [None])
    notes = [Message("typed.format", format=format.name), *_notes(stored, labelling)]
    doubts = _doubts(stored, labelling, sheet)
    if stored.encoding and not encoding:
        notes.append(Message("typed.encoding", encoding=stored.encoding))
    if row_labels is None:
        row_labels = stored.index is not None or _starts_with_labels(table)
        if row_labels and stored.index is None:
            notes.append(Message("typed.labels", column=table.columns[0]))
    table = _with_row_labels(table, row_labels, own=stored.index is not None)
    descriptions = {each.name: each.description for each in stored.variables if each.description}
    found = {DESCRIPTIONS: descriptions, CODES: labelling.codes}
    table.attrs = stored.attrs | {key: value for key, value in found.items() if value}
    share_attrs(table)
    options = {
        "sheet": stored.sheet,
        "row_labels": row_labels,
        "encoding": stored.encoding,
        "missing": missing,
    }
    said = (*notes, *(doubt.cause for doubt in doubts))
    return FileReading(table, options, said, stored.sheets, tuple(doubts), "typed")


def _codec(encoding: str | None) -> str | None:
    if encoding is None:
        return None
    try:
        b"a".decode(encoding, "ignore")
    except (LookupError, TypeError, ValueError):
        raise refusal("typed.unknown_encoding", "encoding", [None], encoding=encoding) from None
    name = codecs.lookup(encoding).name.replace("-", "_")
    return "latin_1" if name == "iso8859_1" else name


def _table(stored: Stored, labelling: Labelling) -> pd.DataFrame:
    names = Counter(variable.name for variable in stored.variables)
    if repeated := [name for name, count in names.items() if count > 1]:
        raise FileError("typed.repeated_names", names=repeated)
    columns = {variable.name: labelling.column(variable) for variable in stored.variables}
    table = pd.DataFrame(columns, index=stored.index)
    if table.empty:
        others = [name for name in stored.sheets if name != stored.sheet]
        raise refusal("typed.empty", "sheet" if others else None, others)
    if stored.columns_name is not None:
        table.columns.name = stored.columns_name
    return table


def _notes(stored: Stored, labelling: Labelling) -> list[Message]:
    lists: dict[str, list[Any]] = {
        "typed.declared": labelling.declared,
        "typed.measures": labelling.measures,
        "typed.left_out": stored.left_out,
    }
    return [Message(key, columns=columns) for key, columns in lists.items() if columns]


def _doubts(stored: Stored, labelling: Labelling, sheet: str | None) -> list[Doubt]:
    doubts = []
    if sheet is None and len(stored.sheets) > 1:
        cause = Message("typed.sheet", sheet=stored.sheet, sheets=stored.sheets)
        doubts.append(Doubt(cause, "sheet", tuple(s for s in stored.sheets if s != stored.sheet)))
    if guessed := labelling.guessed:
        labels = list(dict.fromkeys(label for each in guessed.values() for label in each))
        cause = Message("typed.non_answers", labels=labels, columns=list(guessed))
        doubts.append(Doubt(cause, "missing", ([],)))
    return doubts


def _starts_with_labels(table: pd.DataFrame) -> bool:
    first = table.iloc[:, 0]
    is_text = pd.api.types.infer_dtype(first) in ("string", "categorical")
    return is_text and table.shape[1] > 1 and first.is_unique and not first.hasnans


def _with_row_labels(table: pd.DataFrame, wanted: bool | str, own: bool) -> pd.DataFrame:
    """The file's own row names count as its first column."""
    if own and wanted is True:
        return table
    if own:
        name = table.index.name or "row"
        while name in table.columns:
            name = f"{name}_"
        table = table.reset_index(names=None if table.index.nlevels > 1 else name)
    if wanted is False:
        return table
    column = table.columns[0] if wanted is True else wanted
    if column not in table.columns:
        hint = nearest(column, table.columns)
        raise refusal("typed.unknown_labels", "row_labels", [None], column=column, hint=hint)
    labels = pd.Index(table[column].to_numpy(), name=column)
    return table.drop(columns=column).set_axis(labels)
