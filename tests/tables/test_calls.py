import datetime

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import facto_widgets as fw
from facto_widgets.tables.calls import Call, literal

SCALARS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text()
VALUES = st.recursive(
    SCALARS,
    lambda x: st.lists(x, max_size=3) | st.tuples(x) | st.dictionaries(SCALARS, x),
    max_leaves=5,
)


def evaluated(source, **names):
    return eval(source, {"fw": fw, "pd": pd, **names})


@given(VALUES)
def test_plain_values_come_back(value):
    assert evaluated(literal(value)) == value


@pytest.mark.parametrize(
    "value",
    [
        'it\'s "quoted" \\ \n',
        np.int64(3),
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
    call = Call("cross", ("age", "sex"), on=Call("cut", ("age",), {"classes": 3})).then("head", 2)
    expected = fw.cross(fw.cut(tea, "age", classes=3), "age", "sex").head(2)
    assert call.run(tea).equals(expected)
    assert evaluated(call.source("data"), data=tea).equals(expected)
