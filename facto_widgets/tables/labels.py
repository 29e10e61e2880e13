"""The ways to name rows and columns: one label, several, or a mask."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from facto_widgets.engine.arrays import Mask
from facto_widgets.text import DataError

Label: TypeAlias = Any
Labels: TypeAlias = "Iterable[Label] | Label"
SUGGESTION_POOL = 5_000


@dataclass(frozen=True)
class Row:
    """One of several rows that share a label: ``Row("Paris", 2)`` is the second Paris."""

    label: Label
    occurrence: int

    def __str__(self) -> str:
        return f"{self.label} ({self.occurrence})"


def as_list(labels: Labels) -> list[Label]:
    """Several labels, or one alone."""
    if labels is None:
        return []
    return (
        list(labels) if isinstance(labels, Iterable) and not isinstance(labels, str) else [labels]
    )


def flat_index(labels: Iterable[Label], name: Label = None) -> "pd.Index[Any]":
    """An index that keeps tuples whole."""
    index: pd.Index[Any] = pd.Index(list(labels), name=name, tupleize_cols=False)
    return index


def among(index: "pd.Index[Any]", labels: Iterable[Label]) -> Mask:
    """Pandas' own `isin` refuses plain labels for an index with several levels."""
    if not (wanted := list(labels)):
        return np.zeros(len(index), bool)
    return np.asarray(index.to_flat_index().astype(object).isin(wanted))


def read_mask(labels: Labels, index: "pd.Index[Any]") -> Mask | None:
    """Booleans as one for each label of `index`, a gap being false; None for anything else."""
    own = labels.index if isinstance(labels, pd.Series) else None
    values: Any = labels.to_numpy() if isinstance(labels, pd.Series) else as_list(labels)
    if not len(values) or pd.api.types.infer_dtype(values, skipna=True) != "boolean":
        return None
    # The rows of a crossed table may well be called True and False.
    if own is None and any(isinstance(label, bool) for label in index[:SUGGESTION_POOL]):
        return None
    mask: Mask = np.asarray(pd.array(values, "boolean").fillna(False), bool)
    if own is not None and not own.equals(index):
        if own.is_unique and index.isin(own).all():
            return mask[own.get_indexer(index)]
        if not own.equals(pd.RangeIndex(len(mask))):
            raise DataError("error.mask_labels")
    if len(mask) != len(index):
        raise DataError("error.mask_length", count=len(mask), total=len(index))
    return mask
