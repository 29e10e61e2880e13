"""Classes beside a table: whether they are its own, and the column that they make."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd

from facto_widgets.analysis.result import Analysis
from facto_widgets.engine.arrays import Ints
from facto_widgets.interpret.clustering import Clustering
from facto_widgets.tables.calls import public
from facto_widgets.tables.labels import Label
from facto_widgets.tables.recode import add_column
from facto_widgets.tables.table import Data, Table
from facto_widgets.text import DataError


def check_clustering(clustering: object, analysis: Analysis) -> None:
    """Classes suit any analysis of the table that they were made on, with the same points."""
    if not isinstance(clustering, Clustering):
        raise DataError("view.needs_clustering", kind=type(clustering).__name__)
    tree = clustering.tree
    cloud = analysis.cloud(tree.of)
    if not (
        _same_rows(tree.analysis.sample.table, analysis.sample.table)
        and tree.cloud.index.equals(cloud.index)
        and np.array_equal(tree.cloud.is_active, cloud.is_active)
    ):
        raise DataError("export.other_classes")


def _same_rows(first: Table, second: Table) -> bool:
    """Labels prove little, since any two tables may be numbered alike: values must agree too.

    Most of the shared columns are enough, for some may have been recoded.
    """
    if first.equals(second):
        return True
    if not first.index.equals(second.index):
        return False
    shared = [column for column in first.columns if column in second]
    agreeing = sum(first[c].astype(object).equals(second[c].astype(object)) for c in shared)
    return 2 * agreeing > len(shared)


def check_class_names(option: str, names: object, classes: Collection[Label]) -> None:
    if not isinstance(names, Mapping):
        raise DataError("view.names_need_mapping", option=option)
    for number in names:
        if number not in classes:
            raise DataError(
                "export.unknown_class", option=option, number=repr(number), classes=list(classes)
            )


@public
def add_classes(
    data: Data,
    name: Label,
    clustering: "Clustering | pd.Series[Any]",
    names: Mapping[int, str] | None = None,
) -> pd.DataFrame:
    """Add the classes as a categorical column to the table that was analysed.

    A Series, such as ``clustering.labels``, is matched by label, and other rows get a gap.
    """
    table, names = Table.of(data), {} if names is None else names
    if isinstance(clustering, pd.Series):
        found, levels = pd.factorize(clustering, sort=True)
        rows, classes = _rows_of(clustering.index, table.index), levels.tolist()
    elif isinstance(clustering, Clustering):
        analysis = clustering.tree.analysis
        if clustering.tree.of != "rows":
            raise DataError("error.classes_of_columns")
        if not _same_rows(analysis.table, table):
            raise DataError("export.other_classes")
        found, rows = np.asarray(clustering.codes), analysis.sample.positions
        classes = clustering.sizes.index.tolist()
    else:
        raise DataError("view.needs_clustering", kind=type(clustering).__name__)
    check_class_names("names", names, classes)
    codes = np.full(len(table), -1)
    codes[rows] = found
    labels = np.fromiter([*(names.get(each, each) for each in classes), None], object)
    return add_column(table, name, pd.Categorical(labels[codes]))


def _rows_of(labels: "pd.Index[Any]", index: "pd.Index[Any]") -> Ints:
    if labels.equals(index):
        return np.arange(len(index))
    if not (labels.is_unique and index.is_unique and labels.isin(index).all()):
        raise DataError("error.classes_do_not_match")
    return index.get_indexer(labels)
