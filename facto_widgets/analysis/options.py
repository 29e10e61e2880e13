"""Keywords that several methods share, checked against the table."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from facto_widgets.tables.checks import find_level
from facto_widgets.tables.crossing import codes_with_gaps
from facto_widgets.tables.labels import Label, Labels, as_list
from facto_widgets.tables.table import Table
from facto_widgets.text import MISSING, DataError, nearest


def read_passive(table: Table, passive: Labels) -> list[tuple[Label, Label]]:
    """(variable, category) pairs. A category alone stands for itself in every variable."""
    pairs = []
    for given in as_list(passive):
        if not isinstance(given, tuple | list):
            pairs += [(variable, given) for variable in holders_of(table, given)]
            continue
        if len(given) != 2:
            raise DataError("error.passive_needs_pairs", value=repr(given))
        variable, category = given
        levels = codes_with_gaps(table, variable)[1]
        if category != MISSING:
            find_level(variable, levels, category)
        pairs.append((variable, category))
    return list(dict.fromkeys(pairs))


def holders_of(table: Table, category: Label) -> list[Label]:
    """The columns of categories or of codes that have it."""
    coded = (c for c in table.columns if table.kind(c) != "numeric" or table.looks_like_codes(c))
    levels = {column: codes_with_gaps(table, column)[1] for column in coded}
    if not (found := [column for column in levels if category in levels[column]]):
        known = dict.fromkeys(level for own in levels.values() for level in own[:50])
        raise DataError("error.no_such_answer", category=category, hint=nearest(category, known))
    return found


def read_variable_weights(table: Table, given: Any) -> dict[Label, float]:
    if given is not None and not isinstance(given, Mapping | pd.Series):
        raise DataError("error.variable_weights_need_names")
    weights = {} if given is None else dict(given.items())
    for column in table.find_columns(list(weights)):
        if not pd.api.types.is_number(weights[column]) or not 0 < weights[column] < np.inf:
            raise DataError("error.bad_variable_weight", column=column)
    return weights
