"""Every result table in one Excel workbook, unrounded."""

from collections.abc import Iterator
from os import PathLike
from typing import IO, Any

import pandas as pd

from facto_widgets.analysis.clouds import CLOUDS
from facto_widgets.analysis.result import Analysis, check_analysis
from facto_widgets.interpret.clustering import Clustering
from facto_widgets.text import DataError

MAX_ROWS = 200_000
AIDS = ("coordinates", "correlations", "contributions", "cos2", "v_tests")


def result_tables(
    analysis: Analysis, clustering: Clustering | None
) -> Iterator[tuple[str, pd.DataFrame]]:
    yield "eigenvalues", analysis.eigenvalues
    for name in CLOUDS:
        if len(cloud := analysis.cloud(name)):
            aids = [
                getattr(cloud, aid).add_prefix(f"{aid} ") for aid in AIDS if hasattr(cloud, aid)
            ]
            parts: list[Any] = [cloud.active, cloud.weight, cloud.distance, *aids]
            yield name, pd.concat(parts, axis=1)
    if len(groups := analysis.groups):
        yield from {
            "lg": groups.lg,
            "rv": groups.rv,
            "partial_points": analysis.partial_points(),
        }.items()
    if clustering:
        description = clustering.describe()
        yield "clusters", clustering.labels.to_frame()
        for name in ("numeric", "categories", "frequencies"):
            if len(table := getattr(description, name)):
                yield f"clusters_{name}", table


def export_tables(
    analysis: Analysis,
    path: "str | PathLike[str] | IO[bytes]",
    clustering: Clustering | None = None,
) -> None:
    """Write an .xlsx workbook with one sheet for each cloud. A label is never read as a formula."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    check_analysis(analysis)
    if (rows := len(analysis.rows) * max(len(analysis.groups.active_members), 1)) > MAX_ROWS:
        raise DataError("export.too_many_rows", rows=rows, limit=MAX_ROWS)
    book = Workbook(write_only=True)

    def cell(sheet: Any, value: Any) -> Any:
        if isinstance(value, bool | int | float):
            return None if value != value else value
        text = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", str(value)))
        text.data_type = "s"
        return text

    for name, table in result_tables(analysis, clustering):
        sheet, levels = book.create_sheet(name), table.index.nlevels
        sheet.freeze_panes = f"{chr(ord('A') + levels)}2"
        heading = ["" if level is None else level for level in table.index.names]
        sheet.append([cell(sheet, title) for title in [*heading, *table.columns]])
        for label, *values in table.itertuples():
            sheet.append([cell(sheet, x) for x in [*(label if levels > 1 else [label]), *values]])
    book.save(path)
