"""What a page break leaves among the rows: a footer, the titles, the names and their units."""

from collections.abc import Iterable

from facto_widgets.tables.read.cells import Line, is_number


def page_breaks(lines: list[Line], repeats: Iterable[int], top: list[Line]) -> set[int]:
    """The positions of these `repeats` of the names, and of what surrounds them.

    `top` is all that lies above the first row.
    """
    known, first = [{*line.texts, ""} for line in top], lines[0].texts
    holds_numbers = 2 * sum(map(is_number, first)) > len(first)

    def is_again(line: Line) -> bool:
        return {*line.texts, ""} in known

    def is_note(line: Line) -> bool:
        words = [text for text in line.texts if text]
        is_phrase = any(" " in word for word in words) and not any(map(is_number, words))
        return holds_numbers and 2 * len(words) <= len(first) and is_phrase

    found = set(repeats)
    for start in [*found, len(lines)] if found else ():
        above, below = start - 1, start + 1
        while above > 0 and (is_again(lines[above]) or is_note(lines[above])):
            above -= 1
        while below < len(lines) and is_again(lines[below]):
            below += 1
        found.update(range(above + 1, min(below, len(lines))))
    return found
