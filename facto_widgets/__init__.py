"""Factor analysis of the French school, with live Jupyter widgets.

>>> import facto_widgets as fw
>>> fw.pca(fw.datasets.decathlon()).method
'pca'
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from facto_widgets import datasets
from facto_widgets.analysis.derived.paired import of_two as coinertia
from facto_widgets.analysis.groups.definitions import Group
from facto_widgets.analysis.methods.ca import ca
from facto_widgets.analysis.methods.distances import mfa_of_distances, pcoa, pcoa_of_measures
from facto_widgets.analysis.methods.famd import famd
from facto_widgets.analysis.methods.mca import mca
from facto_widgets.analysis.methods.mfa import hmfa, mfa
from facto_widgets.analysis.methods.pca import pca
from facto_widgets.analysis.methods.three_way import ThreeWay, three_way
from facto_widgets.analysis.result import Analysis
from facto_widgets.analysis.treatments import Impute
from facto_widgets.interpret.axes import describe_axis
from facto_widgets.interpret.characterize import characterize
from facto_widgets.interpret.class_columns import add_classes
from facto_widgets.interpret.clustering import cluster
from facto_widgets.interpret.comparison import compare
from facto_widgets.interpret.permutation import permutation_test
from facto_widgets.interpret.reading import interpret
from facto_widgets.interpret.reference import permutation_reference
from facto_widgets.interpret.resampling import bootstrap, multiple_imputation
from facto_widgets.interpret.significance import hotelling
from facto_widgets.interpret.terms import explain
from facto_widgets.tables.crossing import cross, cross_factors, merge_columns, merge_rows
from facto_widgets.tables.dropping import drop_rows
from facto_widgets.tables.indicators import join_indicators
from facto_widgets.tables.labels import Row
from facto_widgets.tables.recode import (
    as_categories,
    as_numbers,
    cut,
    keep_rows,
    label_rows,
    mark_rows,
    merge_categories,
    order_categories,
    spread_categories,
)
from facto_widgets.tables.suppositions import add_row, set_value
from facto_widgets.text import MISSING, DataError

if TYPE_CHECKING:
    from facto_widgets.export.report import report
    from facto_widgets.export.tables import table
    from facto_widgets.export.workbook import export_tables
    from facto_widgets.figures.plot import plot
    from facto_widgets.session.origin import opened_table
    from facto_widgets.tables.read import FileWarning, inspect_file, read_table
    from facto_widgets.widgets.exercise import ask
    from facto_widgets.widgets.explorer import Explorer
    from facto_widgets.widgets.opening import explore

# Loaded on first use, so that importing the package loads no widget or plotting library.
_LAZY = {
    "Explorer": "widgets.explorer",
    "FileWarning": "tables.read",
    "ask": "widgets.exercise",
    "explore": "widgets.opening",
    "export_tables": "export.workbook",
    "inspect_file": "tables.read",
    "opened_table": "session.origin",
    "plot": "figures.plot",
    "read_table": "tables.read",
    "report": "export.report",
    "table": "export.tables",
}

__all__ = [
    "MISSING",
    "Analysis",
    "DataError",
    "Explorer",
    "FileWarning",
    "Group",
    "Impute",
    "Row",
    "ThreeWay",
    "add_classes",
    "add_row",
    "as_categories",
    "as_numbers",
    "ask",
    "bootstrap",
    "ca",
    "characterize",
    "cluster",
    "coinertia",
    "compare",
    "cross",
    "cross_factors",
    "cut",
    "datasets",
    "describe_axis",
    "drop_rows",
    "explain",
    "explore",
    "export_tables",
    "famd",
    "hmfa",
    "hotelling",
    "inspect_file",
    "interpret",
    "join_indicators",
    "keep_rows",
    "label_rows",
    "mark_rows",
    "mca",
    "merge_categories",
    "merge_columns",
    "merge_rows",
    "mfa",
    "mfa_of_distances",
    "multiple_imputation",
    "opened_table",
    "order_categories",
    "pca",
    "pcoa",
    "pcoa_of_measures",
    "permutation_reference",
    "permutation_test",
    "plot",
    "read_table",
    "report",
    "set_value",
    "spread_categories",
    "table",
    "three_way",
]


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_LAZY[name]}"), name)


def __dir__() -> list[str]:
    return __all__
