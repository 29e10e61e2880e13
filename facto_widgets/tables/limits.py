"""Sizes past which input is refused, before anything large is allocated."""

import os
import sys

from facto_widgets.text import DataError

IN_BROWSER = sys.platform == "emscripten"
"""Pyodide has 4 GB at most, and never gives memory back."""
DEVICE_GIGABYTES = float(os.environ.get("FACTO_WIDGETS_DEVICE_MEMORY") or 8)
"""As the course's site hears it from the browser."""


def limit(usual: int, in_browser: int) -> int:
    """In a browser, it is lower still on a device with less than 8 GB."""
    return int(in_browser * min(max(DEVICE_GIGABYTES, 1) / 8, 1)) if IN_BROWSER else usual


MAX_CELLS = limit(200_000_000, 50_000_000)
MAX_CATEGORIES = 1_000
"""For one variable."""
MAX_AXES = 2_000 if IN_BROWSER else 5_000
"""The smaller side of a coded table, and the side of a table of distances."""
MAX_DESCRIBED = 2_000_000
"""Classes times variables and categories, in one description."""
MAX_SHUFFLED = 1_000_000
"""Individuals that rows with counts stand for, in a permutation reference."""
SPARSE_FROM = 1_000_000
"""A sparse table with no more cells is read as any other."""
MAX_WRITTEN_OUT = MAX_CELLS // 10
"""Cells of a sparse table, for what needs every one."""
MAX_SPARSE_CELLS = MAX_CELLS // 4
"""Those that are not empty."""
MAX_SPARSE_SIDE = MAX_CELLS // 100
MAX_SPARSE_AXES = 200


def check_cells(cells: int) -> None:
    if cells > MAX_CELLS:
        raise DataError("error.too_many_cells", cells=cells, limit=MAX_CELLS)


def check_sides(rows: int, columns: int) -> None:
    if min(rows, columns) > MAX_AXES:
        raise DataError("error.too_many_axes", rows=rows, columns=columns, limit=MAX_AXES)
