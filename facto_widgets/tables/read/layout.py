"""Where the table lies among a file's lines: its header, its body, and what surrounds them."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from facto_widgets.tables.read.cells import (
    ANY_GAP,
    GAPS,
    SAMPLE,
    Line,
    is_number,
    mostly_numbers,
    spelling,
)
from facto_widgets.tables.read.options import Options, refusal
from facto_widgets.text import DataError, Message

YEARS = range(1800, 2101)
_FOOTNOTE = re.compile(r"(sources?|notes?|champ|lecture)\s*:|# |\*|```", re.I)


@dataclass(frozen=True)
class Layout:
    names: list[str]
    """Empty where the header gives none."""
    cells: NDArray[np.object_]
    line_numbers: list[int]


def lay_out(lines: list[Line], options: Options) -> Layout:
    skipped = set(options.skip or [])
    if not (lines := [line for line in lines if line.number not in skipped]):
        raise DataError("file.empty")
    if options.skip is None:
        lines = _without_footnotes(lines, options)
    start = _table_start(lines, options)
    if above := [line.number for line in lines[:start]]:
        options.note("file.skipped_above", lines=above)
    first, *body = lines[start:]
    if options.header is None:
        options.header = _is_header(first, body, options) and first.number
    if not options.header:
        return _rectangle([""] * len(first.cells), _reach(first), first, [first, *body])
    if not body:
        raise refusal(Message("file.no_rows", line=first.number), "header", False)
    names, needed = _texts(first), _reach(first)
    if _is_one_short(first, body):
        names, needed = ["", *names], needed + 1
    if options.skip is None and _is_units(body[0], body[1:]):
        options.guessed_skips.append(body[0].number)
        options.note("file.units_row", line=body.pop(0).number)
    return _rectangle(names, needed, first, body)


def _texts(line: Line) -> list[str]:
    return [spelling(cell) for cell in line.cells]


def _reach(line: Line) -> int:
    """How many cells a line has, without the empty ones at its end."""
    return max(position for position, text in enumerate(_texts(line), 1) if text)


def _usual_width(lines: list[Line]) -> int:
    return Counter(len(line.cells) for line in reversed(lines[:SAMPLE])).most_common(1)[0][0]


def _above_numbers(line: Line, below: list[Line]) -> list[str]:
    """A line's cells in the columns that hold numbers further down."""
    width = _usual_width(below) if below else 0
    columns = zip(*(each.cells for each in below[:20] if len(each.cells) == width), strict=True)
    pairs = zip(_texts(line), columns, strict=False)
    return [text for text, column in pairs if mostly_numbers(column)]


def _without_footnotes(lines: list[Line], options: Options) -> list[Line]:
    end = len(lines)
    while end and _reach(lines[end - 1]) == 1:
        end -= 1
    if end < 2:
        return lines
    for position in range(end, len(lines)):
        line, text = lines[position], spelling(lines[position].cells[0])
        apart = line.number > lines[position - 1].number + 1
        # A label followed by empty cells is a row of gaps, unless it is a whole phrase.
        prose = len(text.split()) > 3 or (len(line.cells) == 1 and not is_number(text))
        if (apart and prose) or _FOOTNOTE.match(text):
            below = [each.number for each in lines[position:]]
            options.guessed_skips += below
            options.note("file.skipped_below", lines=below)
            return lines[:position]
    return lines


def _table_start(lines: list[Line], options: Options) -> int:
    """The position of the first line that is not a title."""
    if options.header:
        numbers = [line.number for line in lines]
        if options.header not in numbers:
            raise refusal(Message("file.no_such_line", line=options.header), "header")
        return numbers.index(options.header)
    sample, width = lines[:SAMPLE], _usual_width(lines)
    used = {position for line in sample for position, text in enumerate(_texts(line)) if text}

    def is_title(line: Line) -> bool:
        texts = _texts(line)
        if texts[0].startswith(("#", "```")) and (len(texts) != width or options.separator == " "):
            return True
        # An empty corner counts as a name, and so does the one that a short header lacks.
        corner = not any(texts[: min(used) + 1]) or 1 < len(texts) == width - 1
        return 2 * (sum(map(bool, texts)) + corner) <= min(len(used), width)

    def fullness(line: Line) -> int:
        """How many different names it gives, besides that of the labels."""
        return len(set(_texts(line)[1:]) - {""}) if _reach(line) <= width else 0

    start = next((position for position, line in enumerate(sample) if not is_title(line)), 0)
    # A long title or a row of group names gives way to a fuller row of words under it.
    for position in range(start + 1, min(start + 10, len(sample))):
        line, best = sample[position], sample[start]
        texts = _above_numbers(line, sample[position + 1 :])
        apart = line.number > sample[position - 1].number + 1
        if any(map(is_number, texts)):
            break
        if set(texts) - ANY_GAP or (apart and not fullness(best)):
            if fullness(line) + apart > fullness(best):
                start = position
        elif not is_title(line):
            break
    return start


def _is_header(first: Line, body: list[Line], options: Options) -> bool:
    texts = [text for text in _above_numbers(first, body) if text not in ANY_GAP]
    has_corner = not spelling(first.cells[0]) or _is_one_short(first, body)
    if has_corner or not texts or not all(map(is_number, texts)):
        options.note("file.header", line=first.number)
        return True
    whole = all(text.isdecimal() and len(text) < 20 for text in texts)
    if whole and _is_scale([int(text) for text in texts]):
        options.doubt(
            Message("file.header_of_numbers", line=first.number), "header", False, slight=True
        )
        return True
    if whole and not all(is_number(text) or text in ANY_GAP for text in _texts(first)):
        raise refusal(
            Message("file.header_or_data", line=first.number, values=_texts(first)),
            "header",
            first.number,
            False,
        )
    options.doubt(Message("file.no_header", line=first.number), "header", first.number)
    return False


def _is_scale(values: list[int]) -> bool:
    """Whether numbers run like column names: years in order, or 1, 2, 3."""
    steps = {after - before for before, after in pairwise(values)}
    if all(value in YEARS for value in values):
        return bool(steps) and (min(steps) > 0 or max(steps) < 0)
    return len(values) > 2 and steps == {1}


def _is_one_short(header: Line, body: list[Line]) -> bool:
    """Whether the header leaves out the column of row labels, as R writes it."""
    reach, longer = _reach(header), [len(line.cells) == len(header.cells) + 1 for line in body]
    return (
        2 * sum(longer) > len(body)
        and any(spelling(cell) for line in body for cell in line.cells[reach:])
        and len({line.cells[0] for line in body}) == len(body)
    )


def _is_units(line: Line, below: list[Line]) -> bool:
    """Whether a line has no label, and only units or dashes over the columns of numbers."""
    texts = _above_numbers(line, below)
    words = [text for text in texts if text not in GAPS]
    others = [text for text in _texts(line) if text not in ANY_GAP and text not in words]
    if others or any(map(is_number, words)) or 2 * len(words) <= len(texts):
        return False
    return not spelling(line.cells[0]) or all(word[0] in "([-" for word in words)


def _rectangle(names: list[str], needed: int, first: Line, body: list[Line]) -> Layout:
    """Lines may differ only by empty cells at their end, past the `needed` ones."""
    width = len(names)
    for line in body:
        if len(line.cells) == width:
            continue
        if len(line.cells) < needed or _reach(line) > width:
            raise refusal(
                Message(
                    "file.ragged",
                    line=line.number,
                    start=spelling(line.cells[0])[:40],
                    count=len(line.cells),
                    first=first.number,
                    expected=len(first.cells),
                ),
                "separator",
            )
    cells = np.full((len(body), width), "", dtype=object)
    for row, line in zip(cells, body, strict=True):
        row[: len(line.cells)] = line.cells[:width]
    kept = [bool(name) or any(map(spelling, cells[:, at])) for at, name in enumerate(names)]
    names = [name for name, keep in zip(names, kept, strict=True) if keep]
    return Layout(names, cells[:, kept], [line.number for line in body])
