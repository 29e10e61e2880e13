"""The public calls, and the order of the steps."""

import warnings
from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from facto_widgets.tables.checks import checked
from facto_widgets.tables.read.columns import convert, guess_gaps
from facto_widgets.tables.read.layout import Layout, lay_out
from facto_widgets.tables.read.margins import ends_with_sums, named_columns, says_total
from facto_widgets.tables.read.notation import settle_notation
from facto_widgets.tables.read.options import Options
from facto_widgets.tables.read.outcome import FileError, FileReading, FileWarning
from facto_widgets.tables.read.source import SOURCE_DIGEST, Source, digest, read_bytes
from facto_widgets.tables.read.spreadsheet import is_workbook, read_workbook
from facto_widgets.tables.read.text import read_text
from facto_widgets.tables.table import as_list
from facto_widgets.text import DataError


@checked
def read_table(
    source: Source,
    *,
    separator: str | None = None,
    decimal: str | None = None,
    thousands: str | None = None,
    encoding: str | None = None,
    header: int | None = None,
    row_labels: bool | str | None = None,
    missing: Iterable[str | float] | str | float | None = None,
    sheet: str | None = None,
    skip: Iterable[int] | int | None = None,
) -> pd.DataFrame:
    r"""Read a CSV, tab- or space-separated file, or an Excel workbook.

    Whatever is left to None is guessed, and the guesses are in ``attrs["read_with"]``.

    Parameters
    ----------
    source : a path, bytes, a binary file, or a ``FileUpload`` or its value
    separator : one character; ``" "`` stands for any run of spaces
    decimal : ``"."`` or ``","``
    thousands : ``","``, ``"."``, ``" "``, ``"'"``, or ``""`` for none
    encoding : a codec's name, such as ``"cp1250"``
    header : the line of the column names, counting from 1, or False
    row_labels : True for the first column, a column's name, or False
    missing : the spellings of a gap, in place of the usual ones; an empty cell is always a gap
    sheet : the name of a workbook's sheet
    skip : the lines to leave out, in place of a guessed row of units, total or footnotes

    Examples
    --------
    >>> table = read_table(b"city;Jan;Jul\nBrest;6,1;15,6\nLille;2,4;17,1\n")
    >>> table.loc["Brest"].tolist(), table.attrs["read_with"]["decimal"]
    ([6.1, 15.6], ',')
    """
    reading = inspect_file(
        source,
        separator=separator,
        decimal=decimal,
        thousands=thousands,
        encoding=encoding,
        header=header,
        row_labels=row_labels,
        missing=missing,
        sheet=sheet,
        skip=skip,
    )
    if doubts := [doubt.in_python() for doubt in reading.doubts if not doubt.slight]:
        warnings.warn("\n".join(doubts), FileWarning, stacklevel=3)
    return reading.table


@checked
def inspect_file(
    source: Source,
    *,
    separator: str | None = None,
    decimal: str | None = None,
    thousands: str | None = None,
    encoding: str | None = None,
    header: int | None = None,
    row_labels: bool | str | None = None,
    missing: Iterable[str | float] | str | float | None = None,
    sheet: str | None = None,
    skip: Iterable[int] | int | None = None,
) -> FileReading:
    """Read a file as `read_table` does, and tell what was guessed and what is doubtful."""
    if isinstance(missing, bool):
        raise DataError("file.bad_missing", value=repr(missing))
    gaps = None if missing is None else [str(gap).strip() for gap in as_list(missing)]
    sheet = None if sheet is None else str(sheet)
    skip = None if skip is None else as_list(skip)
    options = Options(
        separator, decimal, thousands, encoding, header, row_labels, gaps, sheet, skip
    )
    raw = read_bytes(source)
    format = "workbook" if is_workbook(raw) else "text"

    def reading(table: pd.DataFrame) -> FileReading:
        notes, doubts = tuple(options.notes), tuple(options.doubts)
        return FileReading(table, options.keywords(), notes, options.sheets, doubts, format)

    try:
        table = _read(raw, options)
    except DataError as cause:
        error = (
            cause
            if isinstance(cause, FileError)
            else FileError(cause.message.key, **cause.message.places)
        )
        lines = options.first_lines
        cells = pd.DataFrame([dict(enumerate(x.cells)) for x in lines], [x.number for x in lines])
        error.partial = reading(
            cells.fillna("").astype(str).rename(columns=lambda at: f"V{at + 1}")
        )
        raise error from None
    table.attrs["read_with"] = options.keywords()
    table.attrs[SOURCE_DIGEST] = digest(raw)
    return reading(table)


def _read(raw: bytes, options: Options) -> pd.DataFrame:
    if is_workbook(raw):
        for option in ("separator", "encoding"):
            if getattr(options, option) is not None:
                raise DataError("file.not_for_workbooks", option=option)
        lines = read_workbook(raw, options)
    elif options.sheet is not None:
        raise DataError("file.no_sheets")
    else:
        lines = read_text(raw, options)
    options.first_lines = lines[:20]
    last = lines[-1].number if lines else 0
    if outside := [line for line in options.skip or [] if not 1 <= line <= last]:
        raise DataError("file.skip_outside", lines=outside, last=last)
    return _table(lay_out(lines, options), options)


def _table(layout: Layout, options: Options) -> pd.DataFrame:
    layout = _without_totals(layout, options)
    labels, columns = named_columns(layout, options)
    if options.missing is None:
        options.missing = guess_gaps(columns, options)
    columns = [column.without(options.missing) for column in columns]
    lines = layout.line_numbers
    notation = settle_notation(columns, lines, options)
    values = {column.name: convert(column, notation, lines, options) for column in columns}
    return pd.DataFrame(values, index=labels.as_labels() if labels else None)


def _without_totals(layout: Layout, options: Options) -> Layout:
    """A last row called "Total" goes only if it adds up, so that nothing is lost with it."""
    lines = layout.line_numbers
    if options.skip is not None or len(lines) < 3 or not says_total(layout.cells[-1, 0]):
        return layout
    trial = replace(options, notes=[])
    _, columns = named_columns(layout, trial)
    if not ends_with_sums(columns, settle_notation(columns, lines, trial)):
        return layout
    options.guessed_skips.append(lines[-1])
    options.note("file.total_row", line=lines[-1])
    return Layout(layout.names, layout.cells[:-1], lines[:-1])
