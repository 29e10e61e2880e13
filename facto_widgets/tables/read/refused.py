"""What can still be shown of a file that is refused."""

from contextlib import suppress

import pandas as pd

from facto_widgets.tables.pandas_versions import TEXT
from facto_widgets.tables.read.body import distinct_names
from facto_widgets.tables.read.cells import SAMPLE, Line
from facto_widgets.tables.read.layout import is_one_short, lay_out
from facto_widgets.tables.read.options import Options
from facto_widgets.text import DataError

SHOWN_LINES = 20


def first_rows(lines: list[Line], options: Options, faulty: int | None) -> pd.DataFrame:
    """By line, as they were split, then the faulty one."""
    if options.header is None and len(lines) > 1:
        with suppress(DataError):  # the lines above the fault may show the names
            lay_out(lines[:-1][:SAMPLE], options)
    header = next((x for x in lines if x.number == options.header != faulty), None)
    shown = [x for x in lines if not header or x.number > header.number][:SHOWN_LINES]
    if faulty and shown and faulty > shown[-1].number:
        run = next(x for x in reversed(lines) if x.number <= faulty)
        shown += [x for x in run.split() if x.number == faulty]
    rows = pd.DataFrame([x.texts for x in shown], [x.number for x in shown], dtype=TEXT).fillna("")
    names = [""] * is_one_short(header, shown) + header.texts if header else []
    given = [*names, *[""] * rows.shape[1]][: rows.shape[1]]
    return rows.set_axis(distinct_names(given, options.for_trial()), axis=1)
