"""Which format a file is in, and the steps that all formats share."""

import codecs
import warnings
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import pandas as pd

from facto_widgets.tables.descriptions import CODES, DESCRIPTIONS, share_attrs
from facto_widgets.tables.read.options import OLD_ENCODINGS, Options, refusal
from facto_widgets.tables.read.outcome import FileError
from facto_widgets.tables.read.typed.labels import Labelling
from facto_widgets.tables.read.typed.parquet import is_parquet, read_parquet
from facto_widgets.tables.read.typed.r_objects import is_r
from facto_widgets.tables.read.typed.r_tables import read_r
from facto_widgets.tables.read.typed.spss import is_spss, read_spss
from facto_widgets.tables.read.typed.stata import is_stata, read_stata
from facto_widgets.tables.read.typed.stored import Stored
from facto_widgets.text import DataError, nearest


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


def read_typed(raw: bytes, options: Options) -> pd.DataFrame:
    format = next(format for format in FORMATS if format.recognises(raw))
    labelling = Labelling(options.missing)
    try:
        # The libraries warn of what they mend or skip, in words that are no use to our users.
        with warnings.catch_warnings(action="ignore"):
            stored = format.read(raw, options.sheet, options.encoding and _codec(options.encoding))
            options.sheets = stored.sheets
            table = _table(stored, labelling)
    except DataError:
        raise
    except Exception as error:  # damage can show in any layer of any library
        raise FileError("typed.damaged", format=format.name) from error
    if options.sheet is not None and not stored.sheets:
        raise refusal("typed.one_table", "sheet", None)
    options.note("typed.format", format=format.name)
    _tell_guesses(stored, labelling, options)
    options.sheet, options.encoding = stored.sheet, stored.encoding
    if options.row_labels is None:
        options.row_labels = stored.index is not None or _starts_with_labels(table)
        if options.row_labels and stored.index is None:
            options.note("file.labels")
    table = _with_row_labels(table, options.row_labels, own=stored.index is not None)
    descriptions = {each.name: each.description for each in stored.variables if each.description}
    found = {DESCRIPTIONS: descriptions, CODES: labelling.codes}
    table.attrs = stored.attrs | {key: value for key, value in found.items() if value}
    share_attrs(table)
    return table


def _codec(encoding: str) -> str:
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
        raise refusal("typed.empty", "sheet", *others) if others else FileError("typed.empty")
    if stored.columns_name is not None:
        table.columns.name = stored.columns_name
    return table


def _tell_guesses(stored: Stored, labelling: Labelling, options: Options) -> None:
    for key, columns in (
        ("typed.declared", labelling.declared),
        ("typed.measures", labelling.measures),
        ("typed.left_out", stored.left_out),
    ):
        if columns:
            options.note(key, columns=columns)
    if stored.encoding and not options.encoding:
        others = (name for name in OLD_ENCODINGS if name != stored.encoding)
        is_sure = stored.encoding != "latin_1"  # which any bytes fit
        options.doubt(
            "file.encoding", "encoding", *others, slight=is_sure, encoding=stored.encoding
        )
    if options.sheet is None and len(stored.sheets) > 1:
        others = (name for name in stored.sheets if name != stored.sheet)
        options.doubt("typed.sheet", "sheet", *others, sheet=stored.sheet, sheets=stored.sheets)
    if guessed := labelling.guessed:
        labels = list(dict.fromkeys(label for each in guessed.values() for label in each))
        options.doubt("typed.non_answers", "missing", [], labels=labels, columns=list(guessed))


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
        raise refusal("file.unknown_labels", "row_labels", None, column=column, hint=hint)
    labels = pd.Index(table[column].to_numpy(), name=column)
    return table.drop(columns=column).set_axis(labels)
