"""What a sheet's merged cells mean: a value for several rows, or a heading across the table."""

from typing import Any, TypeAlias

from facto_widgets.tables.read.options import Options, refusal

Span: TypeAlias = tuple[tuple[int, int], tuple[int, int]]
"""The row and column of its first cell, then of its last, counting from 0."""
_YEARS = range(1800, 2101)


def unmerge(
    rows: list[list[Any]], spans: list[Span], corner: tuple[int, int], options: Options
) -> None:
    """Change the `rows`, whose first cell is at this `corner` of the sheet."""
    (top, left), width, headings = corner, max(map(len, rows), default=0), []
    start = next((k for k, row in enumerate(rows) if width - row.count("") > 1), 0)
    for (first, column), (last, end) in sorted(spans):
        at, block = column - left, rows[first - top : last - top + 1]
        if first < top or not block or not 0 <= at < width or (value := block[0][at]) == "":
            continue
        if column < end:
            is_alone = block[0].count("") == width - 1 and isinstance(value, str)
            if is_alone and first - top > start and options.header != first + 1:
                headings.append(first + 1)
            continue
        below = [row for row in block[1:] if row.count("") < width]
        # Alone in its column, it is a note beside the table.
        is_note = not any(row[at] != "" for row in rows if row is not block[0])
        if not below or options.fill_down is False or is_note:
            continue
        if at and type(value) in (int, float) and value not in _YEARS and not options.fill_down:
            places = {"value": value, "first": first + 1, "last": last + 1}
            raise refusal("file.merged_amount", "fill_down", True, False, **places)
        for row in below:
            row[at] = value
        options.has_merged_rows = True
    if options.has_merged_rows:
        options.fill_down = True
        options.doubt("file.merged", "fill_down", False, slight=True)
    if headings and options.skip is None:
        options.guessed_skips += headings
        options.doubt("file.headings", "skip", [], slight=True, lines=headings)
        for line in headings:
            rows[line - 1 - top] = [""] * width
