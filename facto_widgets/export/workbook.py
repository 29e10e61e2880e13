"""Every result table in one Excel workbook, unrounded."""

import warnings
from collections.abc import Iterator
from io import BytesIO, TextIOBase
from itertools import count
from os import PathLike
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

from facto_widgets.analysis.result import CLOUDS, Analysis
from facto_widgets.engine.progress import report
from facto_widgets.export.document import document_of
from facto_widgets.export.target import Target, check_suffix
from facto_widgets.figures.look import Look
from facto_widgets.interpret.clustering import Clustering
from facto_widgets.tables.checks import checked
from facto_widgets.tables.read.spreadsheet import is_workbook
from facto_widgets.text import DataError

MAX_ROWS = 200_000
AIDS = ("coordinates", "correlations", "contributions", "cos2", "v_tests")
DESCRIPTIONS = ("numeric", "categories", "frequencies")
SUFFIXES = (".xlsx",)
SHEETS = {
    "eigenvalues",
    *CLOUDS,
    "lg",
    "rv",
    "partial_points",
    "fitted_rows",
    "clusters",
    "completed",
} | {f"clusters_{name}" for name in DESCRIPTIONS}


def result_tables(analysis: Analysis, look: Look) -> Iterator[tuple[str, pd.DataFrame]]:
    eigenvalues = analysis.eigenvalues
    if look.axis_names:
        eigenvalues["name"] = [look.axis_names.get(axis, "") for axis in eigenvalues.index]
    yield "eigenvalues", eigenvalues
    for name, cloud in analysis.clouds.items():
        aids = [getattr(cloud, aid).add_prefix(f"{aid} ") for aid in AIDS if hasattr(cloud, aid)]
        parts: list[Any] = [cloud.active, cloud.weight, cloud.distance, *aids]
        yield name, pd.concat(parts, axis=1)
    yield from analysis.tables.items()
    if analysis.filled_cells:
        yield (
            "completed",
            analysis.completed[[c for c in analysis.table.columns if c in analysis.coded_roles]],
        )
    if clustering := look.clustering:
        cloud, description = clustering.tree.cloud, clustering.describe()
        names = np.array([look.class_name(k) for k in range(clustering.n_clusters)], object)
        classes = {"cluster": clustering.codes + 1, "name": names[clustering.codes]}
        yield "clusters", pd.DataFrame(classes | {"active": cloud.is_active}, cloud.index)
        for name in DESCRIPTIONS:
            if len(table := getattr(description, name)):
                numbers = table.index.get_level_values(0).to_numpy(int)
                yield f"clusters_{name}", table.assign(class_name=names[numbers - 1])


@checked
def export_tables(
    analysis: Any,
    path: "str | PathLike[str] | IO[bytes]",
    clustering: Clustering | None = None,
) -> None:
    """Write an .xlsx workbook with one sheet for each cloud. A label is never read as a formula.

    Given an explorer, it has its classes, and their names and those of the axes.
    An earlier export is replaced; a workbook that holds anything else is not.
    """
    document = document_of(analysis, clustering)
    analysis, look = document.analysis, document.look
    if (rows := len(analysis.rows) * max(len(analysis.groups.active_members), 1)) > MAX_ROWS:
        raise DataError("export.too_many_rows", rows=rows, limit=MAX_ROWS)
    if isinstance(path, TextIOBase):
        raise DataError("export.needs_binary")
    if hasattr(path, "write"):
        if isinstance(name := getattr(path, "name", None), str) and Path(name).suffix:
            check_suffix(name, SUFFIXES)
        path.write(_workbook(analysis, look))
        return
    target = Target(path, SUFFIXES, analysis)
    if target.path.is_file() and _holds_other_sheets(target.path, analysis):
        raise DataError("export.other_workbook", path=target.name)
    target.write(_workbook(analysis, look))


def _holds_other_sheets(path: Path, analysis: Analysis) -> bool:
    """Any such workbook may be the source, since a table that pandas read bears no mark."""
    from openpyxl import load_workbook

    try:
        with path.open("rb") as file:
            if not is_workbook(file.read(8)):
                return False
            with warnings.catch_warnings(action="ignore", category=UserWarning):
                names = set(load_workbook(file, read_only=True).sheetnames)
    except Exception:  # protected or damaged: what it holds cannot be known
        return True
    return "eigenvalues" not in names or not names <= {*SHEETS, *analysis.clouds}


def _workbook(analysis: Analysis, look: Look) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Font, PatternFill

    book = Workbook(write_only=True)

    def cell(sheet: Any, value: Any) -> Any:
        if value is pd.NA or value is None:
            return None
        value = value.item() if isinstance(value, np.bool_ | np.integer | np.floating) else value
        if isinstance(value, bool | int | float):
            return None if value != value else value
        text = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", str(value)))
        text.data_type = "s"
        return text

    def marked(sheet: Any, value: Any) -> Any:
        own = WriteOnlyCell(sheet, value) if isinstance(value, int | float) else value
        own.font, own.fill = Font(italic=True), PatternFill("solid", fgColor="FBE8C0")
        return own

    tables = dict(result_tables(analysis, look))
    lines, total = count(1), sum(map(len, tables.values()))
    for name, table in tables.items():
        sheet, levels = book.create_sheet(name), table.index.nlevels
        sheet.freeze_panes = f"{chr(ord('A') + levels)}2"
        heading = ["" if level is None else level for level in table.index.names]
        sheet.append([cell(sheet, title) for title in [*heading, *table.columns]])
        marks = analysis.imputed[table.columns].to_numpy() if name == "completed" else None
        for line, (label, *values) in enumerate(table.itertuples()):
            cells = [cell(sheet, x) for x in values]
            for position in () if marks is None else np.flatnonzero(marks[line]):
                cells[position] = marked(sheet, cells[position])
            sheet.append([*(cell(sheet, x) for x in (label if levels > 1 else [label])), *cells])
            report(next(lines) / total)
    book.save(file := BytesIO())
    return file.getvalue()
