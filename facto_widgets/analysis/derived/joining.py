"""Columns from another table, beside those of an analysis."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from facto_widgets.analysis.result import Analysis
from facto_widgets.analysis.sample import Sample
from facto_widgets.engine.arrays import Ints
from facto_widgets.tables.labels import Label, flat_index
from facto_widgets.tables.table import Table
from facto_widgets.text import DataError


def places_of(index: "pd.Index[Label]", among: "pd.Index[Label]") -> Ints:
    """Where each label lies among others, or −1."""
    if index.equals(among):
        return np.arange(len(index))
    if not among.is_unique:
        raise DataError("derived.repeated_labels")
    return among.to_flat_index().get_indexer(index.to_flat_index())


def rows_for(frame: pd.DataFrame, sample: Sample, whole: Table) -> pd.DataFrame:
    """Its rows for those of the sample, by label. A supplementary row may be absent."""
    if frame.index.equals(whole.index):
        return frame.iloc[sample.positions]
    places = places_of(sample.index, frame.index)
    if len(absent := np.flatnonzero((places < 0) & sample.active)):
        raise DataError("derived.absent_rows", rows=sample.table.name_rows(absent))
    return frame.reset_index(drop=True).reindex(places).set_axis(sample.index)


def joined(sample: Sample, frame: pd.DataFrame) -> tuple[Sample, dict[Label, Label]]:
    """And the name that each column then has: one that clashes is numbered."""
    table, names, new = sample.table, dict[Label, Label](), []
    frame = frame.set_axis(sample.index)
    for position, column in enumerate(frame.columns):
        name, number = table.padded(column), 1
        cells = frame.iloc[:, position]
        while name in names.values() or (name in table and not table[name].equals(cells)):
            number += 1
            name = table.padded(f"{column} ({number})")
        names[column] = name
        new += [] if name in table else [position]
    if not new:
        return sample, names
    labels = [*table.columns, *(names[frame.columns[position]] for position in new)]
    both = pd.concat([table.frame, frame.iloc[:, new]], axis=1, ignore_index=True)
    depths = {len(label) if isinstance(label, tuple) else 0 for label in labels}
    is_nested = depths == {table.header.nlevels}
    both.columns = pd.MultiIndex.from_tuples(labels) if is_nested else flat_index(labels)
    both.attrs = table.attrs
    return replace(sample, table=Table(both)), names


def with_column(analysis: Analysis, values: "pd.Series[Any]") -> tuple[Analysis, Label]:
    """With these in its table, matched by label. A few whole numbers are classes."""
    index = analysis.table.index
    if (places := places_of(index, values.index)).max() < 0:
        raise DataError("error.classes_do_not_match")
    frame = values.to_frame("class" if values.name is None else values.name)
    if Table(frame).kind(frame.columns[0]) == "numeric" and Table(frame).looks_like_codes(
        frame.columns[0]
    ):
        frame = frame.astype("category")
    whole = replace(analysis.sample, table=analysis.table)
    whole, names = joined(whole, frame.reset_index(drop=True).reindex(places))
    name = names[frame.columns[0]]
    sample, _ = joined(
        analysis.sample, whole.table[name].to_frame().iloc[analysis.sample.positions]
    )
    solution = replace(analysis.solution, sample=sample)
    return replace(analysis, table=whole.table, solution=solution), name
