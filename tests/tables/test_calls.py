import datetime
import enum
from decimal import Decimal
from fractions import Fraction
from uuid import UUID

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import facto_widgets as fw
from facto_widgets.export.code import script
from facto_widgets.tables.calls import FUNCTIONS, Call
from facto_widgets.tables.literals import imports, literal
from tests.analysis.cases import assert_close

SCALARS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text()
VALUES = st.recursive(
    SCALARS,
    lambda x: st.lists(x, max_size=3) | st.tuples(x) | st.dictionaries(SCALARS, x),
    max_leaves=5,
)


def evaluated(source, **names):
    exec("\n".join(imports(source)), names)
    return eval(source, names)


def rerun(analysis, data):
    exec(script(analysis.recipe), names := {"data": data})
    return names["analysis"]


@given(VALUES)
def test_plain_values_come_back(value):
    assert evaluated(literal(value)) == value


@pytest.mark.parametrize(
    "value",
    [
        'it\'s "quoted" \\ \n',
        np.int64(3),
        np.longdouble(1.5),
        np.timedelta64(5, "ns"),
        enum.IntEnum("Wave", "first").first,
        enum.Enum("Side", {"left": "L"}, type=str).left,
        np.datetime64("2020-01-02"),
        pd.Timestamp("2020-01-02 03:04", tz="Europe/Paris"),
        datetime.date(2020, 1, 2),
        datetime.time(8, 30),
        pd.Timedelta(hours=3),
        pd.Period("2020Q1"),
        pd.Interval(0, 2.5),
        fw.Row("Paris", 2),
        fw.Group(["a"], scale=False),
    ],
    ids=repr,
)
def test_labels_come_back(value):
    assert evaluated(literal(value)) == value


def test_a_chain_of_calls_runs_as_it_reads():
    tea = fw.datasets.tea()
    crossed = Call("cross", ("age", "Tea"), on=Call("cut", ("age",), {"classes": 3}))
    call = Call("ca", on=crossed).then("flip", 2)
    expected = fw.ca(fw.cross(fw.cut(tea, "age", classes=3), "age", "Tea")).flip(2)
    for found in (call.run(tea), evaluated(call.source("data"), data=tea)):
        assert found.rows.coordinates.equals(expected.rows.coordinates)
    with pytest.raises(fw.DataError, match="to_csv"):
        crossed.then("to_csv", "anywhere.csv")


NUMBERS = np.random.default_rng(3).normal(size=(6, 6))
LABELS = {
    "decimals": [Decimal(k) / 10 for k in range(6)],
    "fractions": [Fraction(k, 7) for k in range(6)],
    "uuids": [UUID(int=k) for k in range(6)],
    "bytes": [bytes([k]) for k in range(6)],
    "sets": [frozenset({k, "a"}) for k in range(6)],
    "dates": [datetime.date(1515, 9, k + 1) for k in range(6)],
    "instants": pd.date_range("2024-03-29", periods=6, unit="ns"),
    "zoned": pd.date_range("2024-03-29", periods=6, tz="Europe/Paris"),
    "durations": pd.timedelta_range("1h", periods=6, unit="ns"),
    "periods": pd.period_range("2024-01", periods=6, freq="M"),
    "intervals": pd.interval_range(0, 3.0, 6),
    "categories": pd.cut(np.arange(6), 6),
    "float32": np.arange(6, dtype="float32") / 10,
    "uint8": np.arange(6, dtype="uint8"),
    "tuples": [(np.int64(k), Decimal(k)) for k in range(6)],
}


@pytest.mark.parametrize("container", [list, np.asarray, pd.Index])
@pytest.mark.parametrize("kind", LABELS)
def test_code_runs_whatever_the_labels(kind, container):
    labels = pd.Index(LABELS[kind])
    data = pd.DataFrame(NUMBERS, labels, labels)
    analysis = fw.pca(
        data,
        supplementary=container(labels[:2]),
        supplementary_rows=container(labels[4:]),
        weights=pd.Series(np.arange(1.0, 7), labels).iloc[::-1],
    )
    expected = fw.pca(NUMBERS[:4, 2:], weights=pd.Series(np.arange(1.0, 5)))
    for found in (analysis, rerun(analysis, data)):
        assert_close(found.eigenvalues, expected.eigenvalues)


CHOSEN = [False, True, False, False, True, False]
MASKS = {
    "list": CHOSEN,
    "array": np.array(CHOSEN),
    "nullable": pd.array([None, *CHOSEN[1:]], "boolean"),
    "polars": pl.Series(CHOSEN),
    "series": pd.Series(CHOSEN, list("abcdef")),
    "objects": pd.Series([None, *CHOSEN[1:]], list("abcdef"), object),
    "categorical": pd.Series(CHOSEN, list("abcdef"), "category"),
    "shuffled": pd.Series([None, *CHOSEN[1:]], list("abcdef"), "boolean").iloc[::-1],
}


@pytest.mark.parametrize("mask", MASKS.values(), ids=MASKS)
def test_masks_survive_a_call_and_its_code(mask):
    data = pd.DataFrame(NUMBERS, list("abcdef"), list("abcdef"))
    analysis = fw.pca(data, supplementary=mask, supplementary_rows=mask)
    expected = fw.pca(data.drop(index=["b", "e"], columns=["b", "e"]))
    for found in (analysis, rerun(analysis, data)):
        assert_close(found.eigenvalues, expected.eigenvalues)
    kept = evaluated(Call("keep_rows", (mask,)).source("data"), data=data)
    assert kept.index.tolist() == ["b", "e"]


def test_an_array_as_a_model_stays_a_table():
    counts = fw.datasets.hair_eye().to_numpy()
    independence = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    found = rerun(fw.ca(counts, model=independence), counts)
    assert_close(found.rows.distance, fw.ca(counts).rows.distance)


@pytest.mark.parametrize("name", sorted(FUNCTIONS.keys() - {"plot"}))  # its views decide
def test_every_function_refuses_a_keyword_that_it_lacks(name):
    with pytest.raises(fw.DataError, match=f"{name} has no keyword"):
        getattr(fw, name)(NUMBERS, nonsense=1)


def test_text_is_no_flag():
    with pytest.raises(fw.DataError, match="scale must be True or False"):
        fw.Group(["a"], scale="no")
    with pytest.raises(fw.DataError, match="True or False"):
        fw.pca(NUMBERS, scale="False")
