"""The text that can be written in place of each variable's name."""

from collections import Counter
from contextlib import suppress

from facto_widgets.tables.table import Table, remembered
from facto_widgets.text import DataError


@remembered
def stand_ins(table: Table) -> dict[str, str]:
    """A name that is also a row's or a category's stays, since a sentence cannot tell them apart.

    A label that would stand for two variables is followed by the name.
    """
    described = {c: text for c, text in table.descriptions.items() if isinstance(c, str)}
    if not described:
        return {}
    index = table.index
    values = {x for level in range(index.nlevels) for x in index.unique(level).tolist()}
    for column, dtype in zip(table.columns, table.frame.dtypes, strict=True):
        if dtype.kind == "O":
            with suppress(DataError):  # cells that hold lists name nothing
                values.update(table.answers(column).levels)
    uses = Counter([*described.values(), *table.columns])
    return {
        column: text if uses[text] == 1 else f"{text} ({column})"
        for column, text in described.items()
        if column not in values
    }
