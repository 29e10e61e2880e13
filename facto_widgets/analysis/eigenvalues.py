"""The table of eigenvalues, with MCA's corrected rates."""

import numpy as np
import pandas as pd

from facto_widgets.analysis.codings import Categories
from facto_widgets.analysis.fit import Fit
from facto_widgets.engine.arrays import Floats, ratio


def eigenvalue_table(fit: Fit) -> pd.DataFrame:
    values = fit.all_eigenvalues
    percent = 100 * values / values.sum()
    table = {"eigenvalue": values, "percent": percent, "cumulative_percent": percent.cumsum()}
    coding = fit.root.blocks[0].coding
    if fit.root.method == "mca" and isinstance(coding, Categories):
        table |= _corrected_rates(values, coding)
    return pd.DataFrame(table, pd.RangeIndex(1, len(values) + 1, name="axis"))


def _corrected_rates(values: Floats, coding: Categories) -> dict[str, Floats]:
    q = len(coding.variables)
    dilation = q / max(q - 1, 1)
    corrected = (dilation * np.where(values > (1 + 1e-9) / q, values - 1 / q, 0)) ** 2
    # The inertia of the Burt table's diagonal blocks: (K − Q) / Q² when no category is passive.
    active = coding.weights > 0
    counts, shares = (
        np.add.reduceat(x, coding.starts) for x in (1.0 * active, coding.shares * active)
    )
    diagonal = (counts - 2 * shares + shares**2).sum() / q**2
    return {
        "benzecri_percent": 100 * ratio(corrected, corrected.sum()),
        "greenacre_percent": 100 * ratio(corrected, dilation * ((values**2).sum() - diagonal)),
    }
