"""What a sheet's merged cells mean: a value for several cells, or a heading across the table."""

from dataclasses import replace
from functools import cache
from itertools import product
from typing import Any, TypeAlias

from facto_widgets.tables.keys import YEAR, words
from facto_widgets.tables.read.cells import Cell, Line, Merge
from facto_widgets.tables.read.layout import Layout
from facto_widgets.tables.read.options import MERGED_NUMBERS, Options, refusal

Span: TypeAlias = tuple[tuple[int, int], tuple[int, int]]
"""The row and column of its first cell, then of its last, counting from 0."""
_YEARS = range(1800, 2101)


def unmerge(
    rows: list[list[Any]], spans: list[Span], corner: tuple[int, int], options: Options
) -> None:
    """Change what the layout depends on in the `rows`, whose first cell is at this `corner`."""
    (top, left), width, headings = corner, max(map(len, rows), default=0), []
    start = next((k for k, row in enumerate(rows) if width - row.count("") > 1), 0)
    held = cache(lambda at: {row[at] for row in rows})
    for (first, column), (last, end) in sorted(spans):
        at, block = column - left, rows[first - top : last - top + 1]
        if first < top or not block or not 0 <= at < width or (value := block[0][at]) == "":
            continue
        stop, is_number = min(end - left + 1, width), type(value) in (int, float)
        is_alone = column < end and block[0].count("") == width - 1 and not (is_number and at)
        if is_alone and (is_number or not any(value in held(k) for k in range(at + 1, stop))):
            if first - top > start and options.header != first + 1:
                headings.append(first + 1)
            continue
        # Alone in its column, it is a note beside the table.
        if not any(row[at] != "" for row in rows if row is not block[0]):
            continue
        places = range(at + min(left, 1), stop + min(left, 1))
        number = value if is_number else None
        options.merges.append(Merge(range(first + 1, last + 2), places, number))
        if not is_number and options.fill_down is not False:
            for row in (row for row in block if row.count("") < width):
                row[at] = value
    if headings and options.skip is None:
        options.leave_out("file.headings", headings, slight=True)
        for line in headings:
            rows[line - 1 - top] = [""] * width


def with_merges(layout: Layout, options: Options) -> Layout:
    """Under the names, a merged value goes to all its cells, unless it may be their total."""
    if not options.merges:
        return layout
    rows, names = {x.number: [*x.cells] for x in layout.lines}, layout.names
    used = {at for at, name in enumerate(names) if name or any(x[at] for x in rows.values())}
    for lines, places, number in options.merges:
        cells = [*product(filter(rows.__contains__, lines), filter(used.__contains__, places))]
        if len(cells) < 2 or cells[0] != (lines[0], places[0]):
            continue
        (line, at), name = cells[0], names[places[0]]
        is_year = number in _YEARS and cells[-1][1] == at and (not name or YEAR.search(words(name)))
        if number is None or is_year:
            way = "first" if options.fill_down is False else "each"
            options.has_merged_rows |= way == "each"
        elif not (way := options.merged_numbers or ""):
            places_of = {"value": number, "line": line, "column": name, "count": len(cells)}
            raise refusal("file.merged_amount", "merged_numbers", *MERGED_NUMBERS, **places_of)
        value: Cell = rows[line][at] if way == "each" else ""
        for line, at in cells[way == "first" :]:
            rows[line][at] = value
    if options.has_merged_rows:
        options.fill_down = True
        options.doubt("file.merged", "fill_down", False, slight=True)
    return replace(layout, lines=[Line(k, len(row), row) for k, row in rows.items()])
