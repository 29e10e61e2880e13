"""Several numbers typed on one line, where a comma or a space may also lie inside a number."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise, product

import numpy as np

from facto_widgets.engine.arrays import Floats
from facto_widgets.tables.read.cells import LENIENT, UNITS, Notation, is_number
from facto_widgets.text import DataError, Speaker

Thresholds = tuple[float, ...]


def read_thresholds(text: str, values: Floats, say: Speaker) -> list[Thresholds]:
    """The likeliest readings of `text` as thresholds for these values: one, unless it is unclear.

    ``25,45`` is two ages, ``1 500 2 500`` two salaries, and ``10 30 100`` three scores.
    """
    text = re.sub(rf"\s*[{UNITS}]", " ", text).strip()
    if not text:
        return [()]
    by_mark = {decimal: list(_readings(text, decimal)) for decimal in ".,"}
    readings = list(dict.fromkeys(by_mark["."] + by_mark[","]))
    if not readings:
        strays = (word for word in re.split(r"[\s;]+|, ", text) if word and not is_number(word))
        raise DataError("recode.not_a_number", text=next(strays, text))
    low, high, whole = values.min(), values.max(), bool((values == values.round()).all())
    usual = by_mark[say.decimal_mark]
    merits: list[Callable[[Thresholds], float]] = [
        lambda reading: all(a < b for a, b in pairwise(reading)),
        lambda reading: whole and all((2 * x).is_integer() for x in reading),
        lambda reading: float(np.mean([low <= x < high for x in reading])),
        lambda reading: reading in usual,
    ]
    for merit in merits:
        best = max(map(merit, readings))
        readings = [reading for reading in readings if merit(reading) == best]
    # When none fits, there is nothing to choose: the plainest one is refused.
    return readings if all(low <= x < high for x in readings[0]) else readings[:1]


def _readings(text: str, decimal: str) -> Iterator[Thresholds]:
    """One for each way of grouping digits that makes numbers of the whole text."""
    between = r"\s*;\s*" if ";" in text else r"[\s,]+" if decimal == "." else r",?\s+|,$"
    # Millions are tried apart, or 10 000 100 000 could only be one number.
    groupings = product(LENIENT[decimal].thousands, ("", "+"))
    for joined in [text, *(_ungrouped(text, Notation(decimal, m), more) for m, more in groupings)]:
        words = [word for word in re.split(between, joined) if word]
        numbers = Notation(decimal).read(words) if words else np.array([np.nan])
        if np.isfinite(numbers).all() and not any(re.match(r"0\d\d", word) for word in words):
            yield tuple(numbers.tolist())


def _ungrouped(text: str, notation: Notation, repeat: str) -> str:
    marks = f"[{notation.marks}]"
    grouped = rf"(?<![\d{notation.decimal}])[1-9]\d{{0,2}}(?:{marks}\d{{3}}){repeat}(?!\d)"
    return re.sub(grouped, lambda number: re.sub(marks, "", number[0]), text)
