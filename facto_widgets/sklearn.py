"""A scikit-learn transformer, for the optional extra of that name."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from facto_widgets.engine.arrays import Floats
from facto_widgets.tables.calls import FUNCTIONS
from facto_widgets.tables.table import Data, Table
from facto_widgets.text import DataError, check_choice

METHODS = ("pca", "ca", "mca", "famd", "mfa", "hmfa")


class FactorTransformer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """The rows' coordinates on the first `n_axes` axes of `method`, called with `options`.

    The fitted `Analysis` is `analysis_`.

    >>> import facto_widgets as fw
    >>> FactorTransformer("famd", n_axes=3).fit_transform(fw.datasets.wine()).shape
    (21, 3)
    """

    def __init__(
        self, method: str = "pca", n_axes: int = 2, options: Mapping[str, Any] | None = None
    ) -> None:
        self.method, self.n_axes, self.options = method, n_axes, options

    def fit(self, X: Data, y: object = None, sample_weight: Any = None) -> Self:
        check_choice("method", self.method, METHODS)
        table, options = Table.of(X), dict(self.options or {})
        if sample_weight is not None:
            options["weights"] = pd.Series(np.asarray(sample_weight), table.frame.index)
        self.analysis_ = FUNCTIONS[self.method](table, n_axes=self.n_axes, **options)
        self.n_features_in_, self._n_features_out = len(table.columns), self.analysis_.n_axes
        if all(isinstance(column, str) for column in table.columns):
            self.feature_names_in_ = np.array(table.columns, dtype=object)
        return self

    def transform(self, X: Data) -> Floats:
        check_is_fitted(self)
        coordinates: Floats = self.analysis_.project(X).positions
        if len(coordinates) < len(X):
            raise DataError("export.transformer_drops", count=len(X) - len(coordinates))
        return coordinates

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        names = super().get_feature_names_out(input_features)
        return np.array([f"dim{axis}" for axis in range(1, len(names) + 1)], dtype=object)
