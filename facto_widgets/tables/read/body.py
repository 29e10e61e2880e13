"""The rows under the header, as a table: its names, its labels and its typed columns."""

import re
from collections import Counter
from dataclasses import replace
from itertools import takewhile
from typing import Any

import numpy as np
import pandas as pd

from facto_widgets.tables.descriptions import DESCRIPTIONS
from facto_widgets.tables.pandas_versions import TEXT
from facto_widgets.tables.read.blocks import filled_down
from facto_widgets.tables.read.cells import (
    ANY_GAP,
    LENIENT,
    Line,
    Notation,
)
from facto_widgets.tables.read.columns import Column, columns_of, convert, without_gaps
from facto_widgets.tables.read.layout import SEEN, Layout
from facto_widgets.tables.read.notation import settle_notation
from facto_widgets.tables.read.options import Options, refusal
from facto_widgets.tables.read.parsing import parse
from facto_widgets.tables.read.repeats import without_repeats
from facto_widgets.tables.read.ticks import tally_lines, with_unticked_rows
from facto_widgets.tables.totals import can_name_rows
from facto_widgets.text import nearest

_TOTAL = re.compile(r"(grand )?(total|totals|totaux|sum|somme|ensemble|all)( général)?\s*:?", re.I)
_NO_NAME = ("", "Unnamed: 0")


def read_body(layout: Layout, options: Options) -> pd.DataFrame:
    if options.skip is None and (totals := tally_lines(layout) or _total_line(layout, options)):
        options.leave_out("file.total_row", [line.number for line in totals], slight=True)
        layout = replace(layout, lines=layout.lines[: -len(totals)])
    return _table(with_unticked_rows(layout, options), options)


def _total_line(layout: Layout, options: Options) -> list[Line]:
    """A last row called "Total" goes only if it adds up, so that nothing is lost with it."""
    *above, last = layout.lines
    if len(above) < 2 or not _TOTAL.fullmatch(next(filter(None, last.texts), "")):
        return []
    values = _table(layout, options.for_trial()).select_dtypes("number").to_numpy(float)
    values = values[:, ~np.isnan(values[-1])]
    with np.errstate(all="ignore"):
        adds_up = values.size and np.allclose(np.nansum(values[:-1], axis=0), values[-1], rtol=5e-3)
    return [last] if adds_up else []


def _parsed(layout: Layout, options: Options) -> tuple[dict[int, Any], set[str]]:
    mark, places = options.separator, range(len(layout.names))
    parsed, spelt = parse(layout, mark, options) if mark and mark.isascii() else ({}, set())
    return parsed | columns_of(layout.lines, [at for at in places if at not in parsed]), spelt


def _table(layout: Layout, options: Options) -> pd.DataFrame:
    given, (parsed, spelt) = layout.names, _parsed(layout, options)
    if options.skip is None and (rest := without_repeats(layout, parsed, options)) is not layout:
        layout, (parsed, spelt) = rest, _parsed(rest, options)
    lines = np.concatenate([np.arange(x.number, x.number + x.rows) for x in layout.lines])
    kept = [at for at, name in enumerate(given) if name or getattr(parsed[at], "filled", True)]
    names = distinct_names([given[at] for at in kept], options)
    places = dict(zip(names, kept, strict=True))
    texts = {name: x for name, at in places.items() if isinstance(x := parsed[at], Column)}
    for name, column in texts.items():
        column.name = name
    if options.fill_down is not False and not options.has_merged_rows:
        starts = [texts[name] for name in takewhile(texts.__contains__, names)]
        texts |= {column.name: column for column in filled_down(starts, options)}
    if options.row_labels is None:
        unnamed = bool(options.header) and given[kept[0]] in _NO_NAME
        options.row_labels = len(names) > 1 and _holds_labels(texts[names[0]], unnamed, options)
    index = None
    if options.row_labels is not False:
        name = names[0] if options.row_labels is True else str(options.row_labels)
        if name not in names:
            hint = nearest(name, names)
            raise refusal("file.unknown_labels", "row_labels", column=name, hint=hint)
        index = texts.pop(name).as_labels(None if given[places.pop(name)] in _NO_NAME else name)
    if options.header and (made := [name for name, at in places.items() if not given[at]]):
        options.note("file.unnamed", names=made)
    columns = without_gaps(list(texts.values()), spelt, options)
    notation = settle_notation(columns, lines, options)
    # In a square table, a column of ones and blanks is rather the edge of a half.
    may_tick = options.gaps_as_zero is None and not len(places) == len(lines) > 3
    if ticks := [x.name for x in columns if may_tick and x.is_ticked]:
        options.doubt("file.ticks", "gaps_as_zero", False, True, slight=True, columns=ticks)
    values = {name: parsed[at] for name, at in places.items()}
    values |= {
        x.name: x.is_filled if may_tick and x.is_ticked else convert(x, notation, lines, options)
        for x in columns
    }
    spellings = [*set(options.missing or []) - ANY_GAP]  # with missing=-99, so is -99.0 a gap
    pairs = zip(Notation(".").read(spellings), notation.read(spellings), strict=True)
    gaps = [own if np.isnan(plain) else plain for plain, own in pairs]
    # Text is typed in one piece, since columns may be thousands.
    if words := [name for name, x in values.items() if x.dtype == object]:
        text, rows = pd.array(np.concatenate([values[name] for name in words]), TEXT), len(lines)
        values |= {name: text[k * rows : (k + 1) * rows] for k, name in enumerate(words)}
    finished = {name: _finished(x, gaps, options) for name, x in values.items()}
    index = pd.RangeIndex(len(lines)) if index is None else index
    table = pd.DataFrame(finished, index, copy=len(finished) > SEEN)  # which joins the columns
    if options.gaps_as_zero is None and options.row_labels:
        _offer_zero(list(finished.values()), options)
    if questions := dict(enumerate(layout.questions)):
        table.attrs[DESCRIPTIONS] = {x: questions[k] for x, k in places.items() if questions.get(k)}
    return table


def _finished(values: Any, gaps: list[float], options: Options) -> Any:
    """Numbers lose their codes for a gap, and become integers if all are whole."""
    if not isinstance(values, np.ndarray) or values.dtype == bool:
        return values
    if gaps:
        values = np.where(np.isin(values, gaps), np.nan, values)
    if options.gaps_as_zero:
        values = np.where(np.isnan(values), 0, values)
    if values.dtype == float and values[0].is_integer() and np.abs(values).max() < 2**53:
        return whole if ((whole := values.astype(np.int64)) == values).all() else values
    return values


def distinct_names(given: list[str], options: Options) -> list[str]:
    names, taken, seen = [], set(given), Counter[str]()
    for position, name in enumerate(given, 1):
        seen[name] += 1
        if not name or seen[name] > 1:
            name = f"{name}_{seen[name]}" if name else f"V{position}"
            while name in taken:
                name += "_"
            taken.add(name)
        names.append(name)
    if renamed := [new for old, new in zip(given, names, strict=True) if old not in ("", new)]:
        options.note("file.repeated_names", names=renamed)
    return names


def _holds_labels(first: Column, unnamed: bool, options: Options) -> bool:
    name, rows, distinct = first.name, len(first.codes), len(first.filled)
    if unnamed or (not first.is_numeric and (distinct == rows or _has_subtotals(first))):
        options.note("file.labels")
        return True
    if not first.is_numeric and distinct > 0.8 * rows:
        options.doubt("file.nearly_labels", "row_labels", True, slight=True, column=name)
    elif distinct == rows:
        values = first.numbers(LENIENT["," if "," in first.joined else "."])
        if (values == values.round()).all() or (values[:-1] <= values[1:]).all():
            options.doubt("file.maybe_labels", "row_labels", True, slight=True, column=name)
    return False


def _has_subtotals(names: Column) -> bool:
    is_whole = len(names.filled) == len(names.levels)
    return is_whole and can_name_rows(names.levels, names.codes)


def _offer_zero(columns: list[Any], options: Options) -> None:
    """Counts that have blanks or dashes, and no zero, may well leave their zeros out."""
    numbers = [x for x in columns if x.dtype.kind in "if"]
    numbers = [x for x in numbers if not (np.isnan(x[0]) and np.isnan(x).all())]
    if any(((x < 1) | (x > np.floor(x))).any() for x in numbers if (x > 1).any()):
        return
    gaps, width = sum(int(np.isnan(x).sum()) for x in numbers), len(numbers)
    top = max((x.max(initial=0, where=x > 0) for x in numbers), default=0)
    is_half = width and width == len(numbers[0]) and 2 * gaps >= width * (width - 1)
    if gaps and min(top, width) > 1 and not is_half and set(options.missing or []) <= set("-–—."):
        slight = bool(top <= 10) or any(x.dtype.kind in "OM" for x in columns)
        options.doubt("file.blanks", "gaps_as_zero", True, False, slight=slight, count=gaps)
