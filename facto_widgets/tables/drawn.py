"""A table that is drawn at random, and made straight from arrays since there will be hundreds."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from facto_widgets.engine.arrays import Floats
from facto_widgets.tables.kinds import Answers
from facto_widgets.tables.labels import Label
from facto_widgets.tables.table import Table


class DrawnTable(Table):
    def __init__(self, header: "pd.Index[Any]", numbers: Floats, answers: list[Answers]) -> None:
        """The `header` names the numbers, then the categorical columns."""
        self._label(pd.RangeIndex(len(numbers)), header, {})
        numeric, categorical = self.columns[: numbers.shape[1]], self.columns[numbers.shape[1] :]
        self._floats, self._slots = numbers, {column: k for k, column in enumerate(numeric)}
        self._answers = dict(zip(categorical, answers, strict=True))
        self._kinds = dict.fromkeys(categorical, "categorical")

    @cached_property
    def frame(self) -> pd.DataFrame:  # type: ignore[override]
        cells = map(self._cells, self.columns)
        return pd.DataFrame(dict(enumerate(cells))).set_axis(self.header, axis=1)

    def _cells(self, column: Label) -> Any:
        if column in self._slots:
            return self.raw_numbers(column)
        answers = self._answers[column]
        return np.fromiter([*answers.levels, None], object)[answers.codes]
