"""The public calls, and the order of the steps."""

import warnings
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import pandas as pd

from facto_widgets.tables.checks import check_keywords, checked
from facto_widgets.tables.labels import as_list
from facto_widgets.tables.literals import plain
from facto_widgets.tables.read.body import read_body
from facto_widgets.tables.read.cells import SAMPLE, Line
from facto_widgets.tables.read.headings import with_joined_names
from facto_widgets.tables.read.layout import lay_out
from facto_widgets.tables.read.merged import with_merges
from facto_widgets.tables.read.options import Options, refusal
from facto_widgets.tables.read.outcome import FileError, FileReading, FileWarning
from facto_widgets.tables.read.refused import first_rows
from facto_widgets.tables.read.source import SOURCE_DIGEST, Source, digest, read_bytes
from facto_widgets.tables.read.spreadsheet import is_workbook, read_workbook
from facto_widgets.tables.read.text import read_text
from facto_widgets.tables.read.typed import is_typed, read_typed
from facto_widgets.text import DataError

_UNUSED = {
    "text": ("sheet", "merged_numbers"),
    "workbook": ("separator", "encoding", "pad_lines"),
    "typed": (
        *("separator", "decimal", "thousands", "header", "skip"),
        *("gaps_as_zero", "fill_down", "merged_numbers", "pad_lines"),
    ),
}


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
    gaps_as_zero: bool | None = None,
    fill_down: bool | None = None,
    merged_numbers: str | None = None,
    pad_lines: bool | None = None,
) -> pd.DataFrame:
    r"""Read delimited text, a workbook, or a file from SPSS, Stata, R or Parquet.

    Whatever is left to None is guessed, and the guesses are in ``attrs["read_with"]``.
    One that could well change the result gives a `FileWarning`.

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
    sheet : the name of a workbook's sheet, or of a table in an R file
    skip : the lines to leave out, in place of a guessed row of units, total or footnotes
    gaps_as_zero : whether a gap among numbers is 0; by default, only in a column of ticks
    fill_down : whether a name at the top of a block of rows goes to all of them
    merged_numbers : whether a merged number goes to ``"each"`` cell, the ``"first"``, or ``"gaps"``
    pad_lines : whether the cells that a short line lacks are its last ones, and are gaps

    Examples
    --------
    >>> table = read_table(b"city;Jan;Jul\nBrest;6,1;15,6\nLille;2,4;17,1\n")
    >>> table.loc["Brest"].tolist(), table.attrs["read_with"]["decimal"]
    ([6.1, 15.6], ',')
    """
    reading = inspect_file(**locals())
    if doubts := [doubt.in_python() for doubt in reading.doubts if not doubt.slight]:
        warnings.warn("\n".join(doubts), FileWarning, stacklevel=3)
    return reading.table


def inspect_file(source: Source, **keywords: Any) -> FileReading:
    """Read a file as `read_table` does, and tell what was guessed and what is doubtful."""
    check_keywords(read_table, keywords)
    given = {name: value for name, value in keywords.items() if value is not None}
    if isinstance(given.get("missing"), bool):
        raise DataError("file.bad_missing", value=repr(given["missing"]))
    forms: dict[str, Any] = {"sheet": str, "skip": lambda lines: as_list(plain(lines))}
    forms["missing"] = lambda gaps: [str(gap).strip() for gap in as_list(gaps)]
    options = Options(**given | {name: forms[name](given[name]) for name in forms.keys() & given})
    raw, lines = read_bytes(source), list[Line]()
    kind = "typed" if is_typed(raw) else "workbook" if is_workbook(raw) else "text"

    def outcome(table: pd.DataFrame) -> FileReading:
        used = options.keywords() | dict.fromkeys(_UNUSED[kind])
        notes, doubts = tuple(options.notes), tuple(options.doubts)
        return FileReading(table, used, notes, options.sheets, doubts, kind)

    try:
        if unused := [option for option in _UNUSED[kind] if option in given]:
            raise refusal(f"file.not_for_{kind}", unused[0], None)
        if kind == "typed":
            reading = outcome(read_typed(raw, options))
        else:
            for line in (read_text if kind == "text" else read_workbook)(raw, options):
                lines.append(line)  # one at a time, so that a refusal shows those above it
            top = lines[:SAMPLE]
            layout = lay_out(lines := with_joined_names(lines, options), options)
            layout = replace(layout, top=[x for x in top if x.number < layout.lines[0].number])
            reading = outcome(read_body(with_merges(layout, options), options))
    except DataError as cause:
        key, places = cause.message.key, cause.message.places
        error = cause if isinstance(cause, FileError) else FileError(key, **places)
        error.partial = error.partial or outcome(first_rows(lines, options, error.line))
        raise error from cause.__cause__
    reading.table.attrs |= {"read_with": dict(reading.options), SOURCE_DIGEST: digest(raw)}
    return reading
