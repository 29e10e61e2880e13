"""The rows under the header: pandas reads plain numbers, and `columns` all the rest."""

import io
import re
import warnings
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
from pandas.errors import DtypeWarning

from facto_widgets.engine.arrays import Floats
from facto_widgets.tables.read.cells import ANY_GAP, GAPS, LENIENT, OTHER_MARK, Line, Notation
from facto_widgets.tables.read.columns import Column, convert, without_gaps
from facto_widgets.tables.read.layout import Layout
from facto_widgets.tables.read.notation import proven_marks, settle_notation
from facto_widgets.tables.read.options import Options, refusal
from facto_widgets.tables.read.outcome import DESCRIPTIONS
from facto_widgets.text import nearest

_TOTAL = re.compile(r"(grand )?(total|totals|totaux|sum|somme|ensemble|all)( général)?\s*:?", re.I)
_NO_NAME = ("", "Unnamed: 0")


def read_body(layout: Layout, options: Options) -> pd.DataFrame:
    """A last row called "Total" goes only if it adds up, so that nothing is lost with it."""
    *above, last = layout.lines
    label = next(filter(None, last.texts), "")
    if options.skip is None and len(above) > 1 and _TOTAL.fullmatch(label):
        table = _table(layout, replace(options, row_labels=False, gaps_as_zero=False))
        values = table.select_dtypes("number").to_numpy(float)
        values = values[:, ~np.isnan(values[-1])]
        with np.errstate(all="ignore"):
            if values.size and np.allclose(np.nansum(values[:-1], axis=0), values[-1], rtol=5e-3):
                options.guessed_skips.append(last.number)
                options.doubt("file.total_row", "skip", [], slight=True, line=last.number)
                layout = replace(layout, lines=above)
    return _table(layout, options)


def _table(layout: Layout, options: Options) -> pd.DataFrame:
    given = layout.names
    lines = np.concatenate([np.arange(x.number, x.number + x.rows) for x in layout.lines])
    parsed, spelt = _split(layout, options)
    kept = [at for at, name in enumerate(given) if name or not _is_empty(parsed[at])]
    names = _distinct_names([given[at] for at in kept], options)
    places = dict(zip(names, kept, strict=True))
    texts = {name: x for name, at in places.items() if isinstance(x := parsed[at], Column)}
    for name, column in texts.items():
        column.name = name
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
    values |= {x.name: convert(x, notation, lines, options) for x in columns}
    values |= {name: pd.Series(pd.notna(values[name])) for name in ticks}
    table: pd.DataFrame = _assembled(values, pd.RangeIndex(len(lines)), notation, options)
    table.index, table.columns = table.index if index is None else index, list(values)
    if questions := dict(enumerate(layout.questions)):
        table.attrs[DESCRIPTIONS] = {x: questions[k] for x, k in places.items() if questions.get(k)}
    return table


def _assembled(values: dict[str, Any], rows: Any, notation: Notation, options: Options) -> Any:
    """All numbers are handled as one block, since columns may be thousands."""
    others = {name: x for name, x in values.items() if not isinstance(x, np.ndarray)}
    names = np.array([name for name in values if name not in others], object)
    block = np.array([values[name] for name in names]).reshape(len(names), len(rows))
    for each in {notation, Notation(".")}:  # with missing=-99, the cell -99.0 is a gap too
        for gap in each.read([*set(options.missing or []) - ANY_GAP]):
            block[block == gap] = np.nan
    if options.gaps_as_zero:
        block[np.isnan(block)] = 0
    elif options.gaps_as_zero is None and options.row_labels:
        _offer_zero(block, any(x.dtype != bool for x in others.values()), options)
    whole = np.array([x[0].is_integer() and (x == np.floor(x)).all() for x in block], bool)
    whole[whole] = [max(x.max(), -x.min()) < 2**53 for x in compress(block, whole)]
    parts = block[whole].astype(np.int64), block[~whole] if whole.any() else block
    sides = zip(parts, (names[whole], names[~whole]), strict=True)
    frames = [pd.DataFrame(part.T, rows, side, copy=False) for part, side in sides]
    return pd.concat([*frames, pd.DataFrame(others, rows)], axis=1)[list(values)]


def _split(layout: Layout, options: Options) -> tuple[dict[Any, Any], set[str]]:
    """Each column as plain numbers or a `Column`, and the spellings of gaps among the former."""
    lines, names, mark = layout.lines, layout.names, options.separator
    if mark is None or not mark.isascii():
        return dict(enumerate(map(Column.of, zip(*(x.cells for x in lines), strict=True)))), set()
    # Labels keep their spelling, so any column that may hold them is read as text.
    sample = [tuple(x.cells[:60]) for x in lines[:: len(lines) // 20 + 1]]
    cells = list(zip(*sample, strict=True))
    used = (at for at, x in enumerate(cells) if names[at] or not _is_empty(Column.of(x)))
    first = next(used, len(names))
    wanted = options.row_labels if isinstance(options.row_labels, str) else None
    labels = [at for at, x in enumerate(names) if at <= first or (wanted and wanted.startswith(x))]
    proven = proven_marks([Column.of(x) for at, x in enumerate(cells) if at not in labels])
    if options.decimal is None:
        sure = proven[0] if len(proven) == 1 else None
        options.decimal = OTHER_MARK.get(options.thousands or "", sure)
    text = "\n".join(x.content if isinstance(x.content, str) else _joined(x, mark) for x in lines)
    raw = text.encode()

    def read(**keywords: Any) -> pd.DataFrame:
        keywords |= {"sep": mark, "header": None, "skipinitialspace": mark == " " or '"' in text}
        with suppress(ValueError), warnings.catch_warnings(action="ignore", category=DtypeWarning):
            frame: pd.DataFrame = pd.read_csv(io.BytesIO(raw), **keywords)
            if len(frame) == sum(line.rows for line in lines):
                return frame
        # Only stray quotation marks make pandas split the lines otherwise.
        strays = (y.number for x in lines for y in x.split() if '"' in "".join(y.texts))
        raise refusal("file.open_quote", "separator", line=next(strays, lines[0].number))

    gaps = set(GAPS if options.missing is None else options.missing)
    # While the decimal mark is unknown, a sign that no file holds leaves decimals as text.
    decimal, spelt = options.decimal or "\x01", dict.fromkeys(labels, str)
    frame = read(decimal=decimal, converters=spelt, na_values=gaps | {""}, keep_default_na=False)
    types = frame.dtypes.tolist()
    places = np.flatnonzero([each.kind in "if" for each in types])
    block = frame.take(places, axis=1).to_numpy(float).T
    start, edges = block[:, :20], re.escape(f'{mark}" \n')
    plain = ~(np.isnan(start) | (start == 1)).all(axis=1)  # the others may be ticks
    whole = ~(start > np.floor(start)).any(axis=1)
    codes = (rf"{re.escape(x)}0\d+(?![^{edges}])" for x in {mark, '"', " "} if x in text)
    if whole.any() and any(re.search(code, text) for code in codes):  # such as 01
        plain &= ~whole
    columns = dict(compress(zip(places.tolist(), block, strict=True), plain))
    others: dict[Any, Any] = {at: frame[at].array for at in range(len(types)) if at not in columns}
    # A gap may have been an answer, and pandas respells TRUE and 01.
    if again := [at for at, x in others.items() if x.dtype != "str" or x.isna().any()]:
        frame = read(usecols=again, dtype="str", na_filter=False)
        others |= {at: frame[at].array for at in again}
    # Pandas does not tell which spellings it met, so they are looked for by their first letter.
    gaps = gaps if np.isnan(block).any() else set()
    initials = {re.escape(x[0]) for x in gaps if x and x[0] in text}
    words = {y for x in initials for y in re.findall(f"{x}(?<![^{edges}].)[^{edges}]*", text)}
    return columns | {at: Column.of(x) for at, x in others.items()}, gaps & words


def _joined(line: Line, mark: str) -> str:
    return mark.join('"' + str(cell).replace('"', '""') + '"' for cell in line.cells)


def _is_empty(column: Column | Floats) -> bool:
    return isinstance(column, Column) and not any(column.levels)


def _distinct_names(given: list[str], options: Options) -> list[str]:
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
    if unnamed or (distinct == rows and not first.is_numeric):
        options.note("file.labels")
        return True
    if not first.is_numeric and distinct > 0.8 * rows:
        options.doubt("file.nearly_labels", "row_labels", True, slight=True, column=name)
    elif distinct == rows:
        values = first.numbers(LENIENT["," if "," in first.joined else "."])
        if (values == values.round()).all() or (values[:-1] <= values[1:]).all():
            options.doubt("file.maybe_labels", "row_labels", True, slight=True, column=name)
    return False


def _offer_zero(block: Floats, has_text: bool, options: Options) -> None:
    """Counts that have blanks or dashes, and no zero, may well leave their zeros out."""
    gaps, (width, rows) = int(np.isnan(block).sum()), block.shape
    is_half = width == rows and 2 * gaps >= block.size - rows
    if gaps and width > 1 and not is_half and set(options.missing or []) <= set("-–—."):
        counts = block[(block > 1).any(axis=1)]
        if counts.size and not ((counts < 1) | (counts > np.floor(counts))).any():
            slight = has_text or not (counts > 10).any()
            options.doubt("file.blanks", "gaps_as_zero", True, False, slight=slight, count=gaps)
