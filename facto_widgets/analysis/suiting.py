"""Signs by which a method knows the tables that suit it."""

import math
import re
from collections.abc import Collection

import numpy as np

from facto_widgets.analysis.default_roles import Reader
from facto_widgets.analysis.method import Suggestion
from facto_widgets.tables.keys import coded_columns, words
from facto_widgets.tables.labels import Label
from facto_widgets.tables.table import Table, remembered
from facto_widgets.text import Message

DOMINANT = 4
"""A kind that has this many times more columns than the other decides the method."""
_COUNT = re.compile(r"n|nb|nombre|counts?|freq(uency|uence)?|effectifs?")


def could_be_counts(table: Table, columns: list[Label]) -> bool:
    values = np.nan_to_num(table.some_numbers(columns[:200], slice(200)))
    return bool(((values >= 0) & (values == np.round(values))).all())


@remembered
def long_counts(table: Table, named_only: bool = False) -> Label:
    """The column of counts of a table that has one row for each combination of categories.

    An age is a whole number too: counts say so, or fill most of a grid.
    """
    reader = Reader(table)
    numbers, sides = (
        [column for column in table.columns_of(kind) if not reader.held_back(column)]
        for kind in ("numeric", "categorical")
    )
    if len(named := [column for column in numbers if _COUNT.fullmatch(words(column))]) == 1:
        codes = [c for c in numbers if c not in named and table.looks_like_codes(c)]
        numbers, sides = [column for column in numbers if column not in codes], sides + codes
    if len(numbers) != 1 or len(sides) < 2 or not could_be_counts(table, numbers):
        return None
    cells = math.prod(len(table.answers(column).levels) for column in sides)
    likely = _COUNT.fullmatch(words(numbers[0])) or (not named_only and cells <= 2 * len(table))
    distinct = likely and len(table) <= cells and not table.frame.duplicated(sides).any()
    return numbers[0] if distinct else None


def _varies(table: Table, column: Label) -> bool:
    if table.kind(column) != "numeric":
        return len(table.answers(column).levels) > 1
    values = table.raw_numbers(column)
    return bool(np.fmin.reduce(values) < np.fmax.reduce(values))


@remembered
def _mix(table: Table) -> tuple[str | None, int, int]:
    """The kind that prevails, if one does, and how many variables are numeric and categorical."""
    reader = Reader(table)
    variables = [column for column in table.columns if not reader.held_back(column)]
    if len({table.kind(column) for column in variables}) > 1:
        variables = [column for column in variables if _varies(table, column)]
    numeric = [column for column in variables if table.kind(column) == "numeric"]
    texts = len(variables) - len(numeric)
    if len(numeric) >= DOMINANT * texts:
        return "numeric", len(numeric), texts
    # Beside mostly worded answers, a few whole numbers are answers too, as `fw.mca` reads them.
    codes = len(set(numeric) & set(coded_columns(table)))
    codes = codes if codes <= texts else 0
    if texts + codes >= DOMINANT * (len(numeric) - codes):
        return "categorical", len(numeric) - codes, texts + codes
    return None, len(numeric), texts


def when_mostly(
    kind: str | None, name: str, table: Table, named: Collection[Label]
) -> Suggestion | None:
    prevailing, numeric, categorical = _mix(table)
    if prevailing != kind:
        return None
    if not (numeric and categorical):
        return Suggestion(1, (Message(f"news.why_{name}_only"),))
    counts = {"numeric": numeric, "categorical": categorical, "total": numeric + categorical}
    roles = (Message(f"news.aside_in_{name}", **counts),) if kind else ()
    return Suggestion(1, (Message(f"news.why_{name}", **counts),), roles=roles)
