"""Leaving rows out of a table."""

import numpy as np
import pandas as pd

from facto_widgets.tables.calls import public
from facto_widgets.tables.labels import Labels
from facto_widgets.tables.table import Data, Table


@public
def drop_rows(data: Data, rows: Labels) -> pd.DataFrame:
    """Keep every row but these."""
    table = Table.of(data)
    return table.frame.iloc[np.delete(np.arange(len(table)), table.find_rows(rows))]
