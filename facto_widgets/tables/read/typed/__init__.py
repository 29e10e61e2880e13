"""Files that store their columns' types: SPSS, Stata, R and Parquet.

Each format's module gives a `Stored` table, and `labels` makes columns of its variables.
"""

from facto_widgets.tables.read.typed.formats import is_typed, read_typed

__all__ = ["is_typed", "read_typed"]
