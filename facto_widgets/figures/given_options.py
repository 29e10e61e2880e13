"""From options as users give them to the fields of a look."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from facto_widgets.tables.labels import Label, as_list
from facto_widgets.tables.literals import plain
from facto_widgets.text import DataError


def read_options(options: dict[str, Any]) -> dict[str, Any]:
    fields = dict(options)
    if "axes" in fields:
        fields["axes"] = tuple(as_list(plain(fields["axes"])))
    for option in fields.keys() & {"only", "omit", "pair", "spanned_by"}:
        given = plain(fields[option])
        fields[option] = tuple(tuple(x) if isinstance(x, list) else x for x in as_list(given))
    if "turn" in fields:
        turn = pd.to_numeric(pd.Series(np.ravel(as_list(fields["turn"]))), errors="coerce")
        fields["turn"] = tuple(turn.tolist())
    for option in fields.keys() & {"rename", "offsets"}:
        fields[option] = _by_label(option, fields[option])
    for option in fields.keys() & {"axis_names", "class_names"}:
        names = {} if fields[option] is None else fields[option]
        if not isinstance(names, Mapping):
            raise DataError("view.names_need_mapping", option=option)
        fields[option] = {number: str(name) for number, name in names.items() if name}
    return fields


def _by_label(option: str, given: Any) -> dict[Label, Any]:
    try:
        items = dict(given.items() if given is not None else ()).items()
        if option == "rename":
            return {label: "" if text is None else str(text) for label, text in items}
        offsets = {label: (float(x), float(y)) for label, (x, y) in items}
        np.asarray_chkfinite(list(offsets.values()))
        return offsets
    except (AttributeError, TypeError, ValueError):
        raise DataError(f"view.bad_{option}") from None
