"""Seeded draws that depend on a row's label, so that order and batches change nothing."""

import zlib

import numpy as np
import pandas as pd

from facto_widgets.engine.arrays import Floats, Ints
from facto_widgets.tables.kinds import usual_order
from facto_widgets.tables.labels import Label
from facto_widgets.tables.table import Table


def draw_categories(
    table: Table,
    variable: Label,
    rows: Ints,
    masses: Floats,
    seed: int,
    nominal: list[Label] | None,
) -> Ints:
    """A category for each of `rows`, in proportion to the categories' `masses`.

    `nominal` gives the categories if their order means nothing, so that it changes no draw.
    """
    order = np.arange(len(masses)) if nominal is None else np.array(usual_order(nominal))
    keys = pd.DataFrame(
        {
            "label": [str(label) for label in table.index[rows]],
            "occurrence": table.occurrences[rows].astype(np.int64),
            "salt": np.int64(zlib.crc32(f"{variable}/{seed}".encode())),
        }
    )
    hashes = pd.util.hash_pandas_object(keys, index=False).to_numpy()
    uniform = (pd.util.hash_array(hashes) >> np.uint64(11)) / 2.0**53
    bounds = np.cumsum(masses[order])
    return order[np.searchsorted(bounds / bounds[-1], uniform, side="right")]
