"""Reading a file, beside ``pandas.read_csv`` told the separator and the decimal mark."""

import gc
import io
from statistics import median
from time import perf_counter

import pandas as pd

import facto_widgets as fw
from benchmarks import tables

ANSWERS = ("Jamais", "Rarement", "De temps en temps", "Souvent", "Très souvent")


def _cases():
    for shape in ((100_000, 30), (100, 5_000)):
        numbers = tables.numbers(*shape)
        rounded = numbers.round(2)
        gapped = rounded.mask(numbers.abs() < 0.05)
        yield "Two decimals", rounded, ",", ".", ""
        yield "Two decimals", rounded, ";", ",", ""
        yield "Full precision", numbers, ";", ",", ""
        yield "Two decimals, 2% of `NA`", gapped, ";", ",", "NA"
        yield "Two decimals, 2% of `-`", gapped, ";", ",", "-"
        yield "Counts", tables.counts(*shape), ";", ",", ""
        letters = tables.categories(*shape)
        yield "Answers in words", letters.map(lambda x: ANSWERS[ord(x[0]) % 5]), ";", ",", ""
        yield "One letter", letters, ";", ",", ""


def beside_pandas():
    yield ["Cells", "Shape", "Marks", "MB", "Ours (ms)", "pandas (ms)", "Ratio"]
    for name, table, separator, decimal, gap in _cases():
        text = table.rename("row {}".format).to_csv(sep=separator, decimal=decimal, na_rep=gap)
        raw, marks = text.encode(), {"sep": separator, "decimal": decimal, "index_col": 0}
        marks["na_values"] = gap
        times = [(_time(fw.read_table, raw), _time(pd.read_csv, raw, **marks)) for _ in range(7)]
        ours, theirs = (1000 * median(each) for each in zip(*times, strict=True))
        shape, marks = "{:,} × {:,}".format(*table.shape), f"`{separator}` `{decimal}`"
        figures = f"{len(raw) / 1e6:.0f}", f"{ours:,.0f}", f"{theirs:,.0f}", f"{ours / theirs:.1f}"
        yield [name, shape, marks, *figures]


def _time(read, raw, **keywords):
    gc.collect()  # or one contender pays for the other's garbage
    start = perf_counter()
    read(io.BytesIO(raw), **keywords)
    return perf_counter() - start
