"""Where the table lies among a file's lines: its header, its body, and what surrounds them."""

import re
from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from facto_widgets.tables.limits import MAX_CELLS
from facto_widgets.tables.read.cells import ANY_GAP, GAPS, SAMPLE, Line, Notation, is_number
from facto_widgets.tables.read.columns import Column, columns_of
from facto_widgets.tables.read.options import Options, refusal
from facto_widgets.tables.read.pages import page_breaks
from facto_widgets.text import DataError

_FOOTNOTE = re.compile(r"(sources?|notes?|champ|lecture)\s*:|# |[*¹²³]|```|\(\w\w?\)( |$)", re.I)
SEEN = 60
"""Columns enough to tell names from data."""


@dataclass(frozen=True)
class Layout:
    names: list[str]
    """Empty where the header gives none."""
    lines: list[Line]
    """They may lack empty cells at their end, or have cells past the last name."""
    questions: list[str] = field(default_factory=list)
    top: list[Line] = field(default_factory=list)
    """All that lies above the first row, as it is written."""


def lay_out(all_lines: list[Line], options: Options) -> Layout:
    skipped = set(options.skip or [])
    last = max([0, *(x.number + x.rows - 1 for x in all_lines[-1:]), *options.empty_lines[-1:]])
    if outside := sorted(line for line in skipped if not 1 <= line <= last):
        raise refusal("file.skip_outside", "skip", lines=outside, last=last)
    if not (lines := [line for line in all_lines if line.number not in skipped]):
        raise refusal("file.empty", "sheet") if options.sheets[1:] else DataError("file.empty")
    if options.skip is None:
        lines = _without_footnotes(lines, options)
    if half := _half_table(lines, options):
        return half
    start = _table_start(lines, options)
    if above := [line.number for line in lines[:start]]:
        options.note("file.skipped_above", lines=above)
    first, *body = lines[start:]
    if options.header is None:
        options.header = _is_header(first, body, options) and first.number
    if not options.header:
        return _rectangle([""] * first.width, first.reach, first, lines[start:], options)
    corner = [""] * is_one_short(first, body)
    extra = _questions(all_lines[all_lines.index(first) + 1 :][:SAMPLE])
    if options.skip is None and extra:
        options.leave_out("file.questions", [line.number for line in extra], slight=len(extra) > 1)
        body = body[len(extra) :]
    elif options.skip is None and body and _is_units(body[0], body[1:]):
        options.leave_out("file.units_row", [body.pop(0).number], slight=True)
    if not body:
        raise refusal("file.no_rows", "header", False, line=first.number)
    if options.skip is None and any(line.width != first.width for line in body):
        body = _with_whole_breaks(body, first, lines[: lines.index(body[0])])
    layout = _rectangle(corner + first.texts, len(corner) + first.reach, first, body, options)
    if extra and extra[0].number < body[0].number:
        layout.questions.extend(extra[0].texts)
    return layout


def _with_whole_breaks(body: list[Line], names: Line, top: list[Line]) -> list[Line]:
    """The titles and footers around repeated names need not have all their separators."""
    repeats = (k for k, line in enumerate(body) if line.content == names.content)
    body = body.copy()
    for k in page_breaks(body, repeats, top):
        cells = [*body[k].cells, *[""] * names.width][: names.width]
        body[k] = Line(body[k].number, names.width, cells)
    return body


def _usual_width(lines: list[Line]) -> int:
    return Counter(line.width for line in reversed(lines[:SAMPLE])).most_common(1)[0][0]


def _columns(line: Line, below: list[Line], depth: int = 20) -> list[tuple[str, Column]]:
    """A line's first cells, each with those under it."""
    width = _usual_width(below) if below else 0
    full = [each for each in below[:depth] if each.width == width]
    columns = columns_of(full, range(min(width, SEEN) if full else 0))
    return list(zip(line.texts, columns.values(), strict=False))


def _above_numbers(line: Line, below: list[Line]) -> list[str]:
    return [text for text, column in _columns(line, below) if column.is_numeric]


def _without_footnotes(lines: list[Line], options: Options) -> list[Line]:
    def is_short(line: Line) -> bool:
        return line.reach == 1 or (line.reach == 2 < width and bool(_FOOTNOTE.match(line.texts[0])))

    end, width = len(lines), _usual_width(lines)
    while end and is_short(lines[end - 1]):
        end -= 1
    for position in range(end, len(lines)) if end > 1 else ():
        line, text = lines[position], lines[position].texts[0]
        apart = line.number > lines[position - 1].number + 1
        # A label followed by empty cells is a row of gaps, unless it is a phrase set apart.
        prose = (line.width == 1 or " " in text) and not is_number(text)
        if (apart and prose) or _FOOTNOTE.match(text):
            options.leave_out(
                "file.skipped_below", [each.number for each in lines[position:]], slight=True
            )
            return lines[:position]
    return lines


def _half_table(lines: list[Line], options: Options) -> Layout | None:
    """Distances whose lines grow by one cell, or shrink by one. The other half becomes gaps."""
    start, step = len(lines) - 1, lines[-1].width - lines[-2:][0].width
    while abs(step) == 1 and start and lines[start].width - lines[start - 1].width == step:
        start -= 1
    start += not all(map(is_number, lines[start].texts[1:]))
    size, body = len(lines) - start, lines[start:]
    names = labels = [line.texts[0] for line in body]
    header = start and lines[start - 1].number
    if header:
        names = lines[start - 1].texts
    if (
        size < 3
        or options.header not in (None, header)
        or not size <= max(line.width for line in body) <= size + 1
        or not size <= len(names) <= size + 1
        or len(set(labels) - set(names)) > 1
        or is_number(labels[0]) > bool(header)
    ):
        return None
    options.header = header or False
    options.note("file.half")
    rows = []
    for line in body:
        gaps, (label, *cells) = [""] * (size + 1 - line.width), line.cells
        cells = [label, *cells, *gaps] if step > 0 else [label, *gaps, *cells]
        rows.append(Line(line.number, size + 1, cells))
    return Layout(["", *names][-size - 1 :], rows)


def _table_start(lines: list[Line], options: Options) -> int:
    """The position of the first line that is not a title."""
    if options.header:
        numbers = [line.number for line in lines]
        if options.header not in numbers:
            raise refusal("file.no_such_line", "header", line=options.header)
        return numbers.index(options.header)
    sample, width = lines[:SAMPLE], _usual_width(lines)
    seen = sample[: 5 + 10_000 // width]
    filled = Counter(at for line in seen for at, text in enumerate(line.texts) if text)
    # Columns of a few stray cells would make the header look half empty.
    used = [at for at, count in filled.items() if 5 * count > len(seen)] or list(filled)

    def is_title(line: Line) -> bool:
        texts = line.texts
        if texts[0].startswith(("#", "```")) and (len(texts) != width or options.separator == " "):
            return True
        # An empty corner counts as a name, and so does the one that a short header lacks.
        corner = not any(texts[: min(used) + 1]) or 1 < len(texts) == width - 1
        return 2 * (sum(map(bool, texts)) + corner) <= min(len(used), width)

    def fullness(line: Line) -> int:
        """How many different names it gives, besides that of the labels."""
        return len(set(line.texts[1:]) - {""}) if line.reach <= width else 0

    start = next((position for position, line in enumerate(sample) if not is_title(line)), 0)
    above, top = sample[start - 1], _above_numbers(sample[start], sample[start + 1 :])
    is_data = top and all(is_number(text) and len(text) != 4 for text in top)  # and no years
    if start and is_data and above.width == width and all(above.texts[:2]):
        return start - 1  # a header that lacks its last names
    # A long title or a row of group names gives way to a fuller row of words under it.
    for position in range(start + 1, min(start + 10, len(sample))):
        line, best = sample[position], sample[start]
        texts = _above_numbers(line, sample[position + 1 :])
        apart = line.number > sample[position - 1].number + 1
        if any(map(is_number, texts)) or len(_questions(sample[position:])) > 1:
            break
        if set(texts) - ANY_GAP or (apart and not fullness(best)):
            if fullness(line) + apart > fullness(best):
                start = position
        elif not is_title(line):
            break
    return start


def _is_header(first: Line, body: list[Line], options: Options) -> bool:
    body = [x for x in body if x.number > SAMPLE or not x.reads_as(first)]  # joined files repeat it
    line, pairs = first.number, _columns(first, body)
    numeric = [[x, *map(str, y.text)] for x, y in pairs if y.is_numeric and x not in ANY_GAP]
    texts = [column[0] for column in numeric]
    if not first.texts[0] or is_one_short(first, body) or not all(map(is_number, texts)):
        options.note("file.header", line=line)
        return True
    if texts and _is_scale(numeric):
        could_be_data = set(texts) <= {text for column in numeric for text in column[1:]}
        options.doubt(
            "file.header_of_numbers", "header", False, slight=not could_be_data, line=line
        )
        return True
    words = [pair for pair in _columns(first, body, SAMPLE) if pair[0] not in {*ANY_GAP, *texts}]
    back = [(text, below) for text, below in words if text in below.filled]
    recur = 2 * len(back) > len(words) and not _are_boxes(back)
    names = [*texts, *(text for text, _ in words)]
    repeats = len(set(names)) < len(names)
    # A question may be named after one of its answers, as in "milk" and "no milk".
    plain = len(words) > 1 and all(
        sum(x in str(y) for y in below.filled) == (x in below.filled) == 1 for x, below in words
    )
    if not texts and not (recur and (repeats or plain)):
        if recur:
            options.doubt("file.header_of_answers", "header", False, slight=True, line=line)
        else:
            options.note("file.header", line=line)
        return True
    if words and all(map(str.isdecimal, texts)) and not (recur or repeats):
        raise refusal("file.header_or_data", "header", line, False, line=line, values=first.texts)
    options.doubt("file.no_header", "header", line, line=line)
    return False


def _are_boxes(columns: list[tuple[str, Column]]) -> bool:
    """Tick boxes may each hold their own name, or else a blank or a "No" that they share."""
    others = {level for name, below in columns for level in below.levels if level != name}
    return len(others) == 1 < len(dict(columns)) == len(columns)


def _is_scale(columns: list[list[str]]) -> bool:
    """Whether first cells run like names: years in order, 1, 2, 3, or a spectrum's wavelengths."""
    texts = [text.replace(",", ".") for column in columns for text in column]
    cells = Notation(".").read(texts).reshape(len(columns), -1).T
    values, steps = cells[0], np.diff(np.where(np.isinf(cells), np.nan, cells))
    steady = np.abs(np.sign(steps).sum(axis=1)) == steps.shape[1]
    if len(values) < 2 or not steady[0]:
        return False
    if all(column[0].isdecimal() for column in columns) and (
        1800 <= values.min() <= values.max() <= 2100 or (len(values) > 2 and (steps[0] == 1).all())
    ):
        return True
    even = len(values) > 2 and np.allclose(steps[0], steps[0, 0], rtol=0.02)
    among = ((cells[1:] <= values).any(axis=0) & (cells[1:] >= values).any(axis=0)).any()
    return bool((len(values) > 7 or (even and not among)) and 2 * steady.sum() < len(steady))


def is_one_short(header: Line, body: list[Line]) -> bool:
    """Whether the header leaves out the column of row labels, as R writes it."""
    sample = body[:SAMPLE]
    return (
        2 * sum(line.width == header.width + 1 for line in sample) > len(sample)
        and any(line.overflows(header.reach) for line in body)
        and len({line.cells[0] for line in sample}) == len(sample)
    )


def _questions(lines: list[Line]) -> list[Line]:
    """What an export puts under the names: each question in full, or its key, or both."""
    if len(lines) > 2 and lines[1].texts[0].startswith('{"ImportId"'):
        return lines[:2]
    texts = _above_numbers(lines[0], lines[1:]) if len(lines) > 2 else []
    phrases = {text for text in texts if " " in text and not is_number(text)}
    is_prose = len(phrases) > max(1, len(texts) / 2)
    are_codes = len({*filter(str.isidentifier, texts)} - ANY_GAP) == len(texts) > 2
    is_names = (is_prose or are_codes) and not any(map(is_number, texts))
    return lines[:1] if is_names and not _is_units(lines[0], lines[1:]) else []


def _is_units(line: Line, below: list[Line]) -> bool:
    """Whether a line has no label, and only units or dashes over the columns of numbers."""
    texts = _above_numbers(line, below)
    words = [text for text in texts if text not in GAPS]
    others = set(line.texts[:SEEN]) - ANY_GAP - set(words)
    if others or any(map(is_number, words)) or 2 * len(words) <= len(texts):
        return False
    return not line.texts[0] or all(word[0] in "([-" for word in words)


def _rectangle(
    names: list[str], needed: int, first: Line, body: list[Line], options: Options
) -> Layout:
    """Lines may differ only by empty cells at their end. A few cells past the names are strays."""
    if any(x.rows > 1 for x in body) and any(x.width != needed for x in body):
        body = [each for line in body for each in line.split()]
    over = {line.number for line in body if line.overflows(needed)}
    few = len(over) <= max(3, len(body) / 5) and 2 * len(over) < len(body)
    width = needed if not over or (few and options.header) else len(names)
    least = 0 if options.pad_lines else needed
    if (short := [line.number for line in body if line.width < least]) and not over:
        raise refusal("file.short_lines", "pad_lines", True, lines=short)
    for line in body:
        if line.width != len(names) and (line.width < least or line.overflows(width)):
            places = {"line": line.number, "count": line.width, "start": line.texts[0][:40]}
            skip = sorted([*(options.skip or options.guessed_skips), line.number])
            raise refusal(
                "file.ragged", "skip", skip, first=first.number, expected=first.width, **places
            )
    if len(body) * width > MAX_CELLS:
        raise DataError("file.sheet_too_large", limit=MAX_CELLS)
    if over and width == needed:
        options.note("file.strays", lines=sorted(over))
        body = [line for line in body if line.number not in over or any(line.texts[:width])]
    return Layout(names[:width], body)
