"""What a file says of its variables, which travels in the table's ``attrs``."""

from collections.abc import Mapping
from typing import Any, Self

import pandas as pd

DESCRIPTIONS = "descriptions"
"""The key of each column's label or question."""
CODES = "codes"
"""The key of the number behind each label, by column. None is for an answer that is no value."""


class Shared(dict[Any, Any]):
    """pandas deep-copies ``attrs`` for each column that is looked at. Copies share this instead."""

    def __deepcopy__(self, memo: Any) -> Self:
        return self


def share_attrs(frame: pd.DataFrame) -> None:
    """Give a frame mappings of its own, which the frames that are made from it will share."""
    for key in (DESCRIPTIONS, CODES):
        if isinstance(given := frame.attrs.get(key), Mapping):
            frame.attrs[key] = Shared(given)


def by_column(frame: pd.DataFrame, key: str) -> Mapping[Any, Any]:
    """Anything may have been put under the key."""
    given = frame.attrs.get(key)
    return given if isinstance(given, Mapping) else {}


def descriptions_of(header: "pd.Index[Any]", frame: pd.DataFrame) -> dict[Any, str]:
    """Those that say more than their column's name, each on one line."""
    given = by_column(frame, DESCRIPTIONS)
    columns = header.tolist() if given else []
    texts = {c: " ".join(text.split()) for c in columns if isinstance(text := given.get(c), str)}
    return {column: text for column, text in texts.items() if text and text != column}
