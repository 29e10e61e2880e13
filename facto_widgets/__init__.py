"""Factor analysis of the French school, with live Jupyter widgets.

>>> import facto_widgets as fw
>>> fw.pca(fw.datasets.decathlon()).method
'pca'
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from facto_widgets import datasets
from facto_widgets.analysis.grouping import Group
from facto_widgets.analysis.methods.ca import ca
from facto_widgets.analysis.methods.distances import mfa_of_distances, pcoa
from facto_widgets.analysis.methods.famd import famd
from facto_widgets.analysis.methods.mca import mca
from facto_widgets.analysis.methods.mfa import hmfa, mfa
from facto_widgets.analysis.methods.pca import pca
from facto_widgets.analysis.methods.three_way import ThreeWay, three_way
from facto_widgets.analysis.result import Analysis
from facto_widgets.interpret.axes import describe_axis
from facto_widgets.interpret.characterize import characterize
from facto_widgets.interpret.clustering import add_classes, cluster
from facto_widgets.interpret.reading import interpret
from facto_widgets.interpret.resampling import bootstrap, hotelling, permutation_reference
from facto_widgets.interpret.terms import explain
from facto_widgets.tables.crossing import cross, merge_columns, merge_rows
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
from facto_widgets.tables.table import Row
from facto_widgets.text import MISSING, DataError
