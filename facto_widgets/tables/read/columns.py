"""A column of cells, and the numbers, dates or text that it becomes."""

import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import chain, count, pairwise
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from facto_widgets.engine.arrays import Floats, Ints, Mask
from facto_widgets.tables.kinds import FEW_VALUES, spells_number
from facto_widgets.tables.pandas_versions import TEXT
from facto_widgets.tables.read import cells
from facto_widgets.tables.read.cells import ANY_GAP, SAMPLE, Cell, Line, Notation, is_number, tidy
from facto_widgets.tables.read.options import Options
from facto_widgets.tables.statistic_rows import mentions_mean

_TICKS = {"1", "1.0", *"xX✓✔"}
_CODE = re.compile(r"^(0\d+|\d+E\d+)$", re.M)
_LONG = re.compile(r"^\d{16,}(?<!00)$", re.M)
"""Amounts of that size are rounded."""
_TYPED_ALIKE = str.maketrans("’‘\u200b\ufeff", "''  ")
_INTEGER = re.compile(r"0|-?[1-9]\d{0,17}")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?)?")


@dataclass
class Column:
    """A cell that recurs is looked at once: `levels[codes]` is the column."""

    name: str
    codes: Ints
    levels: list[Cell]

    @classmethod
    def of_text(cls, text: Any) -> "Column":
        is_varied = len(text[:100].unique()) == 100
        codes, found = (np.arange(len(text)), text) if is_varied else text.factorize()
        levels = np.asarray(found).tolist()
        column = cls("", codes, list(map(str.strip if "".join(levels).isascii() else tidy, levels)))
        if column.levels == levels and all(levels):
            column.text = text
        return column

    @cached_property
    def filled(self) -> set[Cell]:
        filled = set(self.levels)
        filled.discard("")
        return filled

    @property
    def is_filled(self) -> Mask:
        return np.array(list(map(bool, self.levels)))[self.codes]

    @property
    def has_one_answer(self) -> bool:
        """In either case, and some empty cells."""
        is_one = len(self.filled) < 3 and len({str(x).lower() for x in self.filled}) == 1
        return is_one and not all(self.levels)

    @cached_property
    def is_ticked(self) -> bool:
        """Whether it is a tick box, saved as one mark or nothing."""
        if not self.has_one_answer or not self.filled <= _TICKS:
            return False
        return len(self.codes) > 7 or sum(bool(self.levels[code]) for code in self.codes) > 1

    def without(self, gaps: set[str]) -> "Column":
        if gaps.isdisjoint(self.filled):
            return self
        column = replace(self, levels=["" if x in gaps else x for x in self.levels])
        column.is_ticked = False  # a spelt gap is no empty box
        return column

    @cached_property
    def is_numeric(self) -> bool:
        """Whether most of its values are numbers."""
        if len(self.levels) < SAMPLE and not any(map(is_number, self.levels)):
            return False
        codes = self.codes
        if not (ANY_GAP.isdisjoint(self.filled) and all(self.levels)):
            codes = codes[np.array([level not in ANY_GAP for level in self.levels])[codes]]
        seen = Counter(codes[:: len(codes) // SAMPLE + 1].tolist())
        return 2 * sum(n for code, n in seen.items() if is_number(self.levels[code])) > seen.total()

    @cached_property
    def unit(self) -> str:
        """The sign that all its numbers bear, if any."""
        numbers = (str(level) for level in self.levels if is_number(level))
        first = next(numbers, "")
        unit = next((sign for sign in cells.UNITS if sign in first), "")
        return unit if unit and all(unit in number for number in numbers) else ""

    @cached_property
    def texts(self) -> list[str]:
        """The levels as a notation should see them. A workbook's floats are left blank."""
        texts = [level if isinstance(level, str) else "" for level in self.levels]
        return [cells.bare(text, self.unit) for text in texts] if self.unit else texts

    @cached_property
    def joined(self) -> str:
        return "\n".join(self.texts)

    @cached_property
    def text(self) -> Any:
        return np.array([str(level) or None for level in self.levels], object)[self.codes]

    def as_labels(self, name: str | None) -> Any:
        """Labels keep their spelling: 2.1 and 2.10 are two stations, and NA is Namibia."""
        if all(map(_INTEGER.fullmatch, map(str, self.levels))):
            return pd.Index(np.array(list(map(int, self.levels)))[self.codes], name=name)
        return pd.Index(self.text, dtype=TEXT, name=name)

    def numbers(self, notation: Notation) -> Floats:
        """The value of each level, or NaN."""
        values = notation.read(self.texts)
        for at in np.flatnonzero(np.isnan(values)):
            if isinstance(level := self.levels[at], float):
                values[at] = level
        return values


def columns_of(lines: list[Line], places: Sequence[int]) -> dict[int, Column]:
    """Cells that a line lacks are empty. All are coded at once, since columns may be thousands."""
    if not places:
        return {}
    width, known = places[-1] + 1, defaultdict[Cell, int](count().__next__)
    rows = ([*line.cells[:width], *[""] * (width - len(line.cells))] for line in lines)
    wanted = chain.from_iterable(map(row.__getitem__, places) for row in rows)
    grid = np.fromiter(map(known.__getitem__, wanted), np.int64).reshape(len(lines), -1)
    # Coded again with its column, each column's levels follow one another.
    codes, found = pd.factorize((grid + len(known) * np.arange(len(places), dtype="i8")).T.ravel())
    tidied = np.array([tidy(x) if isinstance(x, str) else x for x in known], object)
    levels, starts = tidied[found % len(known)].tolist(), codes[:: len(lines)]
    by_column = codes.reshape(len(places), -1) - starts[:, None]
    spans = pairwise([*starts.tolist(), len(levels)])
    return {
        at: Column("", own, levels[start:end])
        for at, own, (start, end) in zip(places, by_column, spans, strict=True)
    }


def without_gaps(columns: list[Column], spelt: set[str], options: Options) -> list[Column]:
    """The same, with their gaps made empty. Pandas has met the `spelt` ones among numbers."""
    if options.missing is not None:
        return [column.without(set(options.missing)) for column in columns]
    emptied, answers, coded = [], set[str](), []
    for column in columns:
        gaps = {str(x) for x in column.filled & ANY_GAP}
        if gaps and (words := column.filled - ANY_GAP) and not column.is_numeric:
            own = gaps & cells.GAPS_AMONG_NUMBERS
            if "NA" in gaps and all(re.fullmatch("[A-Z]{2}", str(x)) for x in words):
                coded.append(column.name)
                own.add("NA")
            gaps, answers = gaps - own, answers | own
        emptied.append(column.without(gaps))
        spelt = spelt | gaps
    if spelt:
        options.doubt("file.gaps", "missing", [], slight=True, spellings=sorted(spelt))
    if coded:
        options.doubt("file.na_is_a_code", "missing", sorted({*spelt, "NA"}), columns=coded)
    # No list says that a spelling is a gap in some columns only.
    options.missing = None if spelt & answers else sorted(spelt)
    return emptied


def convert(column: Column, notation: Notation, lines: Ints, options: Options) -> Any:
    """The values of a column whose gaps are empty."""
    if not column.filled:
        options.note("file.empty_column", column=column.name)
        return np.full(len(column.codes), np.nan)
    if not column.is_numeric:
        return _dates_or_text(column, options)
    if code := _example_of_code(column):
        options.note("file.codes", column=column.name, example=code)
        return column.text
    values = column.numbers(notation)
    if column.unit:
        options.note("file.unit", column=column.name, unit=column.unit)
    if strays := [at for at in np.flatnonzero(np.isnan(values)) if column.levels[at]]:
        line, text = int(lines[np.argmax(column.codes == strays[0])]), column.levels[strays[0]]
        # With two notations in one column, neither can be trusted.
        mixed = any(is_number(column.levels[at]) for at in strays)
        gaps = sorted({*(options.missing or []), *(str(column.levels[at]) for at in strays[:5])})
        way: tuple[Any, ...] = ("decimal",) if mixed else ("missing", gaps)
        # Answers such as 1, 2 and "3 or more" are categories anyway.
        recur = len(column.levels) <= FEW_VALUES and np.isin(column.codes, strays).sum() > 2
        slight = recur and not mixed
        # Among the numbers of replicates, "Mean" names a row: as a gap it would hide it.
        if mixed or not (recur and mentions_mean([column.levels[at] for at in strays])):
            places = {"column": column.name, "line": line, "text": text}
            options.doubt("file.stray", *way, slight=slight, **places)
        levels = [_respelt(*x, notation) for x in zip(column.levels, values.tolist(), strict=True)]
        return column.text if mixed else replace(column, levels=levels).text
    return values[column.codes]


def _example_of_code(column: Column) -> str | None:
    """Such as 01, or long keys, which floats would round and so merge."""
    if re.search("[.,]", column.joined):
        return None
    if 2 * len(keys := _LONG.findall(column.joined)) > len(column.filled):
        return str(keys[0])
    return code[0] if (code := _CODE.search(column.joined)) else None


def _respelt(level: Cell, value: float, notation: Notation) -> Cell:
    """A number such as 1,234 or 5%, written so that it can be read on its own."""
    if np.isnan(value):
        return level
    plain = spells_number(level) and set(notation.marks).isdisjoint(str(level))
    text = str(level) if plain else str(value).removesuffix(".0")
    return f"{text}0" if cells.has_two_values(text) else text


def _dates_or_text(column: Column, options: Options) -> Any:
    answers = list(dict.fromkeys(map(str, filter(None, column.levels))))
    formats = {"ISO8601"} if all(map(_ISO_DATE.fullmatch, answers)) else _formats(answers[0])
    readings = [pd.to_datetime(column.text, format=each, errors="coerce") for each in formats]
    readings = [dates for dates in readings if (dates.isna() == pd.isna(column.text)).all()]
    if readings and readings[0].equals(readings[-1]):
        return readings[0].array
    if readings:
        options.note("file.day_or_month", column=column.name, example=answers[0])
    return _without_twins(column, answers, options).text


def _without_twins(column: Column, answers: list[str], options: Options) -> Column:
    """Yes, yes and Yes. take their commonest spelling. In codes and names, case may count."""
    keys = list(map(_without_variants, answers))
    if len(set(keys)) == len(keys):
        return column
    twins: dict[str, list[str]] = {}
    counts, key_of = Counter(column.text), dict(zip(answers, keys, strict=True))
    for answer in sorted(answers, key=counts.__getitem__, reverse=True):
        twins.setdefault(key_of[answer], []).append(answer)
    example = max(twins.values(), key=len)
    words = sum(len(set(key)) > 2 for key in twins)
    is_code = any(re.search("[a-z][A-Z]", x) for x in answers if twins[key_of[x]][1:])
    if is_code or 2 * words < len(twins) or 2 * len(twins) >= len(column.codes):
        options.doubt("file.twins", None, column=column.name, answers=example)
        return column
    options.note("file.twins_merged", column=column.name, answers=example)
    return replace(column, levels=[x and twins[key_of[str(x)]][0] for x in column.levels])


@lru_cache(maxsize=2**12)
def _without_variants(answer: str) -> str:
    plain = normalize("NFKC", answer).translate(_TYPED_ALIKE).casefold()
    return "".join(plain.split()).removesuffix(".")


def _formats(text: str) -> set[str]:
    """Those in which it is a whole date, with the day first or the month first."""
    if len(text) > 40 or not re.search(r"\b(19|20)\d\d\b", text):
        return set()
    with warnings.catch_warnings(action="ignore"):
        found = {guess_datetime_format(text, x) or "" for x in (False, not text[:4].isdigit())}
    return {each for each in found if "%d" in each and "%z" not in each.lower()}
