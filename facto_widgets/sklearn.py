"""A scikit-learn transformer, for the optional extra of that name."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import (
    assert_all_finite,
    check_array,
    check_consistent_length,
    check_is_fitted,
    validate_data,
)

from facto_widgets.analysis.method import METHODS
from facto_widgets.analysis.placement import Placement
from facto_widgets.engine.arrays import Floats
from facto_widgets.tables.calls import FUNCTIONS
from facto_widgets.tables.labels import flat_index
from facto_widgets.tables.table import Data, Table
from facto_widgets.text import DataError, check_choice


class FactorTransformer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """The rows' coordinates on the first `n_axes` axes of `method`, called with `options`.

    New rows need the same columns, in the same order. Their gaps and unseen categories pull them
    nowhere, unless `options` asks for imputation. The fitted `Analysis` is `analysis_`, which holds
    the training table, and so is left out of a pickle.

    >>> import facto_widgets as fw
    >>> FactorTransformer("famd", n_axes=3).fit_transform(fw.datasets.wine()).shape
    (21, 3)
    """

    def __init__(
        self, method: str = "pca", n_axes: int = 2, options: Mapping[str, Any] | None = None
    ) -> None:
        self.method, self.n_axes, self.options = method, n_axes, options

    def fit(self, X: Data, y: object = None, sample_weight: Any = None) -> Self:
        usable = [name for name, each in METHODS.items() if each.kinds and not each.keeps_rows]
        check_choice("method", self.method, usable)
        options = dict(self.options or {})
        if "n_axes" in options:
            raise DataError("export.transformer_twice", option="n_axes", other="n_axes")
        table = Table.of(self._validated(X, fitting=True))
        if sample_weight is not None:
            if options.get("weights") is not None:
                raise DataError("export.transformer_twice", option="weights", other="sample_weight")
            options["weights"] = _read_sample_weight(sample_weight, table)
        try:
            self.analysis_ = FUNCTIONS[self.method](table, n_axes=self.n_axes, **options)
        except DataError as error:
            if not error.message.key.endswith("_gaps"):
                raise
            raise DataError("export.transformer_gaps", cause=error.message) from None
        self.placement_, self._columns = Placement.of(self.analysis_), table.header
        self._n_features_out, self._had_labels = self.analysis_.n_axes, _has_labels(X)
        return self

    def transform(self, X: Data) -> Floats:
        check_is_fitted(self, "placement_")
        frame = Table.of(self._validated(X, fitting=False)).frame
        if not (self._had_labels and _has_labels(X)):
            frame = frame.set_axis(self._columns, axis=1)
        return self.placement_.place(Table(frame))

    def inverse_transform(self, X: Any) -> Any:
        """The table as these coordinates see it. A column that builds no axis is all gaps.

        A variable gives its likeliest category, and counts are shares of their row.
        """
        check_is_fitted(self, "placement_")
        with _as_data_error():
            coordinates = check_array(X, dtype=float)
        if coordinates.shape[1] != self._n_features_out:
            raise DataError("export.transformer_axes", count=self._n_features_out)
        rebuilt = self.placement_.rebuild(coordinates)
        frame = pd.DataFrame(
            dict(enumerate(rebuilt.values())), X.index if hasattr(X, "iloc") else None
        )
        frame = frame.set_axis(flat_index(rebuilt), axis=1)
        if frame.columns.isin(self._columns).all():  # joined indicators come back as one variable
            frame = frame.reindex(columns=self._columns.to_flat_index())
            frame.columns = self._columns
        return frame if self._had_labels else frame.to_numpy()

    def __getstate__(self) -> dict[str, Any]:
        return {name: x for name, x in super().__getstate__().items() if name != "analysis_"}

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        names = super().get_feature_names_out(input_features)
        return np.array([f"dim{axis}" for axis in range(1, len(names) + 1)], dtype=object)

    @property
    def _numbers(self) -> str | None:
        """What the method takes numbers for."""
        kinds = METHODS[self.method].kinds if self.method in list(METHODS) else None
        return kinds.numbers if kinds else None

    def _validated(self, X: Data, fitting: bool) -> Data:
        """A DataFrame keeps its columns' types, which an array would lose."""
        with _as_data_error():
            if not _has_labels(X):
                rows = 2 if fitting else 1
                X = check_array(X, dtype=None, ensure_all_finite=False, ensure_min_samples=rows)
                # Otherwise, whether a gap is allowed depends on its column's kind and role.
                if X.dtype.kind == "f" and self._numbers != "codes" and not self.options:
                    assert_all_finite(X, allow_nan=not fitting)
            return validate_data(self, X, reset=fitting, skip_check_array=True)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self._numbers == "codes" or "missing" in (self.options or {})
        tags.input_tags.categorical = self._numbers == "codes"
        tags.input_tags.positive_only = self._numbers == "counts"
        return tags


def _has_labels(X: Data) -> bool:
    return hasattr(X, "columns")


def _read_sample_weight(sample_weight: Any, table: Table) -> "pd.Series[float]":
    with _as_data_error():
        weights = check_array(
            sample_weight, dtype=float, ensure_2d=False, input_name="sample_weight"
        )
        check_consistent_length(table.frame, weights)
        series: pd.Series[float] = pd.Series(weights, table.index)
    if not weights.any():
        raise DataError("export.transformer_zero_weights")
    return series


@contextmanager
def _as_data_error() -> Iterator[None]:
    try:
        yield
    except (TypeError, ValueError) as error:
        raise DataError("export.transformer_input", reason=str(error)) from None
