"""Recoding. Each function returns a new DataFrame, and leaves the one it is given as it was."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from facto_widgets.engine.arrays import Ints
from facto_widgets.tables.calls import public
from facto_widgets.tables.checks import find_level
from facto_widgets.tables.cutting import Cutter
from facto_widgets.tables.descriptions import CODES, by_column
from facto_widgets.tables.draws import draw_categories
from facto_widgets.tables.kinds import usual_order, with_sorted_levels
from facto_widgets.tables.labels import Label, Labels, as_list, flat_index
from facto_widgets.tables.spelt_numbers import read_alone
from facto_widgets.tables.table import Data, Table
from facto_widgets.text import MISSING, DataError, Speaker, check_choice


def _with_column(table: Table, column: Label, values: Any) -> pd.DataFrame:
    frame = table.frame.copy(deep=False)
    frame.isetitem(table.position(column), values)
    return frame


def _with_categories(
    table: Table, column: Label, codes: Ints, levels: list[Label], ordered: bool
) -> pd.DataFrame:
    """Categories that were merely sorted are sorted again."""
    categories = flat_index(levels)
    values = pd.Categorical.from_codes(codes, categories, ordered).remove_unused_categories()
    known = table.answers(column).levels
    if not ordered and usual_order(known) == list(range(len(known))):
        values = with_sorted_levels(values)
    return _with_column(table, column, values)


def _find_levels(table: Table, column: Label, categories: Labels) -> tuple[Ints, list[Label], Ints]:
    """The column's codes and levels, and the codes of `categories`, which may include its gaps."""
    answers, wanted = table.answers(column), as_list(categories)
    codes, levels = answers.codes, answers.levels
    if MISSING in wanted and MISSING not in levels:
        codes, levels = np.where(codes < 0, len(levels), codes), [*levels, MISSING]
    found = [find_level(column, levels, category) for category in wanted]
    return codes, levels, np.unique(found).astype(np.intp)


def joined_name(labels: Iterable[Label], say: Speaker) -> str:
    return " + ".join(map(say.label, labels))


@public
def cut(
    data: Data,
    column: Label,
    *,
    classes: int | None = None,
    thresholds: Iterable[Any] | str | None = None,
    language: str = "en",
) -> pd.DataFrame:
    """Cut numbers or dates into ordered classes: of equal size, or ending at each of `thresholds`.

    With neither keyword, there are four classes. Their names are written in `language`.

    >>> import facto_widgets as fw
    >>> fw.cut(fw.datasets.tea(), "age", thresholds=[25, 45])["age"].cat.categories.tolist()
    ['≤ 25', '25 – 45', '> 45']
    """
    table = Table.of(data)
    cutter = Cutter(table, column, Speaker(language))
    if thresholds is None:
        bounds = cutter.even_bounds(4 if classes is None else classes)
    elif classes is None:
        bounds = cutter.bounds_at(thresholds)
    else:
        raise DataError("recode.classes_and_thresholds")
    codes, names = cutter.classes(bounds)
    return _with_column(table, column, pd.Categorical.from_codes(codes, pd.Index(names), True))


@public
def merge_categories(
    data: Data, column: Label, categories: Labels, name: Label = None, *, language: str = "en"
) -> pd.DataFrame:
    """Make one category of several. It takes the place of the first, unless they are sorted.

    Unless it has a `name`, it is called after them all, the gaps being named in `language`.
    """
    table, say = Table.of(data), Speaker(language)
    codes, levels, merged = _find_levels(table, column, categories)
    if len(merged) < 2:
        raise DataError("error.merge_needs_two")
    name = joined_name((levels[code] for code in merged), say) if name is None else name
    others = [level for code, level in enumerate(levels) if code not in merged]
    shown = [*others, MISSING] if (codes < 0).any() else others
    if name in shown or say.label(name) in map(say.label, shown):
        raise DataError("error.name_taken", name=name)
    others.insert(merged[0], name)
    renumbered = [others.index(name if code in merged else x) for code, x in enumerate(levels)]
    codes = np.array([*renumbered, -1])[codes]
    return _with_categories(table, column, codes, others, table.answers(column).ordered)


@public
def spread_categories(data: Data, column: Label, categories: Labels, seed: int = 0) -> pd.DataFrame:
    """Give the rows of rare categories another one, at random, in proportion to their counts."""
    table = Table.of(data)
    codes, levels, spread = _find_levels(table, column, categories)
    counts = np.bincount(codes[codes >= 0], minlength=len(levels)).astype(float)
    counts[spread] = 0
    if not counts.any():
        raise DataError("error.nothing_to_spread_on", variable=column)
    codes, rows = codes.copy(), np.flatnonzero(np.isin(codes, spread))
    ordered = table.answers(column).ordered
    codes[rows] = draw_categories(table, column, rows, counts, seed, None if ordered else levels)
    return _with_categories(table, column, codes, levels, ordered)


@public
def order_categories(data: Data, column: Label, order: Labels) -> pd.DataFrame:
    """Declare the order of a variable's categories, so that maps join them. Gaps stay gaps."""
    table = Table.of(data)
    known = table.answers(column).levels
    levels = [x for x in dict.fromkeys(as_list(order)) if x != MISSING or x in known]
    codes, found, _ = _find_levels(table, column, levels)
    levels += [level for level in found if level not in levels]
    renumbered = np.array([*(levels.index(level) for level in found), -1])
    return _with_categories(table, column, renumbered[codes], levels, ordered=True)


@public
def as_categories(data: Data, column: Label) -> pd.DataFrame:
    """Read a column of codes, dates or text as categories."""
    table = Table.of(data)
    answers = table.answers(column)
    return _with_categories(table, column, answers.codes, answers.levels, answers.ordered)


@public
def as_numbers(data: Data, column: Label, *, decimal: str | None = None) -> pd.DataFrame:
    """Read text as numbers, as in a file. Words become gaps, and dates days since 1970.

    The labels of an SPSS, Stata or R file give their codes back.
    `decimal` is needed only if nothing in the column shows what the mark of ``1,234`` is.

    >>> import facto_widgets as fw
    >>> import pandas as pd
    >>> fw.as_numbers(pd.DataFrame({"pay": ["1,200", "980.5", "none"]}), "pay")["pay"].tolist()
    [1200.0, 980.5, nan]
    """
    check_choice("decimal", decimal, (None, ".", ","))
    table = Table.of(data)
    if table.holds_times(column):
        return _with_column(table, column, table.raw_numbers(column))
    answers = table.answers(column)
    codes = by_column(table.frame, CODES).get(column)
    if isinstance(codes, Mapping) and codes.keys() >= set(answers.levels):
        numbers = np.array([*(codes[level] for level in answers.levels), None], float)
        return _with_column(table, column, numbers[answers.codes])
    cells = [float(x) if isinstance(x, Real | Decimal) else str(x) for x in answers.levels]
    numbers = read_alone(column, cells, decimal)
    if np.isnan(numbers).all():
        raise DataError("error.no_number_in", column=column)
    return _with_column(table, column, np.array([*numbers, np.nan])[answers.codes])


@public
def label_rows(data: Data, column: Label) -> pd.DataFrame:
    """Make a column the row labels."""
    table = Table.of(data)
    others = [
        position for position in range(len(table.columns)) if position != table.position(column)
    ]
    return table.frame.take(others, axis=1).set_axis(pd.Index(table[column]))


@public
def keep_rows(data: Data, rows: Labels) -> pd.DataFrame:
    """Keep these rows only."""
    table = Table.of(data)
    return table.frame.iloc[table.find_rows(rows)]


def add_column(table: Table, name: Label, values: Any) -> pd.DataFrame:
    if table.padded(name) in table:
        raise DataError("error.name_taken", name=name)
    frame = table.frame.copy(deep=False)
    frame.insert(len(table.columns), table.padded(name), values)
    return frame


@public
def mark_rows(
    data: Data, name: Label, rows: Labels, categories: tuple[Label, Label] = ("yes", "no")
) -> pd.DataFrame:
    """Add a variable that tells these rows from the others."""
    table = Table.of(data)
    if categories[0] == categories[1]:
        raise DataError("error.name_taken", name=categories[1])
    codes = np.ones(len(table), np.intp)
    codes[table.find_rows(rows)] = 0
    marks: Any = pd.Categorical.from_codes(codes, pd.Index(categories))
    return add_column(table, name, with_sorted_levels(marks))
