"""Each variable's label or question, which travels in its table's ``attrs``."""

from collections.abc import Mapping
from typing import Any, Self

import pandas as pd

DESCRIPTIONS = "descriptions"
"""The key in a table's ``attrs`` of each column's label or question."""


class Descriptions(dict[Any, str]):
    """pandas deep-copies ``attrs`` for each column that is looked at. Copies share this instead."""

    def __deepcopy__(self, memo: Any) -> Self:
        return self


def descriptions_of(frame: pd.DataFrame) -> Descriptions:
    """Those that say more than the name. Anything may have been put under the key."""
    given = frame.attrs.get(DESCRIPTIONS)
    pairs = given.items() if isinstance(given, Mapping) else ()
    texts = ((column, " ".join(text.split())) for column, text in pairs if isinstance(text, str))
    return Descriptions({column: text for column, text in texts if text and text != column})


def describe(frame: pd.DataFrame, descriptions: Mapping[Any, str]) -> None:
    frame.attrs[DESCRIPTIONS] = descriptions
    if kept := descriptions_of(frame):
        frame.attrs[DESCRIPTIONS] = kept
    else:
        del frame.attrs[DESCRIPTIONS]
