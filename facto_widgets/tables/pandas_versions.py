"""What differs between pandas 2 and pandas 3."""

from typing import Any, TypeVar, cast

import pandas as pd

Pandas = TypeVar("Pandas", bound="pd.DataFrame | pd.Series[Any]")

IS_PANDAS_2 = pd.__version__.startswith("2.")
TEXT: Any = object if IS_PANDAS_2 else "str"
"""The dtype of text with gaps. In pandas 2, "str" would spell a gap as "None" or "nan"."""


def copy_of(data: Pandas) -> Pandas:
    """Edits to either do not reach the other. It is free in pandas 3, which copies on write."""
    return cast(Pandas, data.copy(deep=IS_PANDAS_2))
