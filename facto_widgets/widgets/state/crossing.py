"""From individuals to a table of counts, and back, with the same people counted the same way."""

import math
import re
from dataclasses import replace
from itertools import takewhile
from typing import Any

import numpy as np

from facto_widgets.analysis.roles import Reader
from facto_widgets.analysis.specification import Specification
from facto_widgets.tables.calls import Call
from facto_widgets.tables.keys import words
from facto_widgets.tables.table import Label, Table, remembered
from facto_widgets.widgets.state import roles
from facto_widgets.widgets.state.snapshot import Settings, State

AMOUNTS = "weights", "counts"
_COUNT = re.compile(r"n|nb|nombre|counts?|freq(uency|uence)?|effectifs?")


def could_be_counts(table: Table, columns: list[Label]) -> bool:
    values = np.nan_to_num(table.some_numbers(columns[:200], slice(200)))
    return bool(((values >= 0) & (values == np.round(values))).all())


def uncrossed(state: State) -> tuple[Call, ...]:
    """The steps that give the table of individuals."""
    steps = state.settings.steps
    return tuple(takewhile(lambda step: step.name not in ("drop_rows", "cross"), steps))


def row_options(state: State) -> dict[str, Any]:
    """What the individuals weigh, and which take no part, even once they have been crossed."""
    specification = state.specification
    later = state.settings.steps[len(uncrossed(state)) :]
    options = {name: specification.get(name) for name in AMOUNTS}
    if not later and not specification.accepts("layers"):
        options["supplementary_rows"] = specification.get("supplementary_rows")
    for step in later:
        if step.name == "drop_rows":
            options["supplementary_rows"] = step.arguments[0]
        elif step.name == "cross":
            options |= step.keywords
    return {name: value for name, value in options.items() if value is not None}


def variables(state: State) -> list[Label]:
    """The columns that can be crossed, the active ones first."""
    table = state.source.table(uncrossed(state))
    same = table is state.analysis.table
    usual = "famd" if long_counts(table) is None else "mca"
    reader = roles.reader_of(state.specification if same else Specification(usual), table)
    found = [
        c for c in table.columns if reader.kind(c) == "categorical" and not reader.held_back(c)
    ]
    found = [c for c in found if c in reader.declared or c != long_counts(table)]
    return sorted(found, key=lambda column: same and state.analysis.roles.get(column) != "active")


def holds_individuals(state: State) -> bool:
    """Whether CA must cross two columns, rather than read the numbers as counts."""
    table, categorical = state.source.table(uncrossed(state)), variables(state)
    usual = roles.usual_roles(Specification("ca"), table)
    numbers = [c for c, role in usual.items() if role == "active" and c not in categorical]
    weighted = bool(row_options(state).keys() & AMOUNTS)
    return len(categorical) >= 2 and (
        weighted or long_counts(table) is not None or len(categorical) >= len(numbers)
    )


def amounts(state: State) -> dict[str, Any]:
    """The weights or counts in use or, failing them, the counts of a table in long form."""
    if chosen := {name: x for name, x in row_options(state).items() if name in AMOUNTS}:
        return chosen
    column = long_counts(state.source.table(uncrossed(state)))
    return {} if column is None else {"counts": column}


@remembered
def long_counts(table: Table, named_only: bool = False) -> Label:
    """The column of counts of a table that has one row for each combination of categories.

    An age is a whole number too: counts say so, or fill most of a grid.
    """
    reader = Reader.of(table, None)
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


def _counted_rows(state: State) -> tuple[Call, ...]:
    """The steps that give the individuals, less the supplementary ones."""
    steps = uncrossed(state)
    table = state.source.table(steps)
    aside = table.name_rows(table.find_rows(row_options(state).get("supplementary_rows")))
    return (*steps, Call("drop_rows", (aside,))) if aside else steps


def cross(
    state: State, rows: list[Label], columns: list[Label], amounts: dict[str, Any]
) -> Settings:
    sides = tuple(side[0] if len(side) == 1 else side for side in (rows, columns))
    steps = (*_counted_rows(state), Call("cross", sides, amounts))
    return replace(state.settings, steps=steps, specification=Specification("ca"))


def cross_three(state: State) -> Settings:
    sides = dict(zip(("rows", "columns", "layers"), variables(state), strict=False))
    specification = Specification("three_way", part=Call("summed"))
    specification = specification.with_options(**sides, **amounts(state))
    return replace(state.settings, steps=_counted_rows(state), specification=specification)
