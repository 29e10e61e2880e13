"""Codings turn columns into a centred table. Each is learnt once, on the active rows."""

from facto_widgets.analysis.codings.categories import Categories
from facto_widgets.analysis.codings.coding import Coding
from facto_widgets.analysis.codings.counts import Counts
from facto_widgets.analysis.codings.distances import Distances
from facto_widgets.analysis.codings.numbers import Numbers

__all__ = ["Categories", "Coding", "Counts", "Distances", "Numbers"]
