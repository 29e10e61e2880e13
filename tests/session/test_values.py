import datetime as dt
import enum
import json
from decimal import Decimal
from fractions import Fraction
from uuid import UUID
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import facto_widgets as fw
from facto_widgets.session.saved.values import decode, encode
from facto_widgets.tables.calls import Call
from facto_widgets.tables.literals import Code
from facto_widgets.text import DataError, Message

PARIS = ZoneInfo("Europe/Paris")
VALUES = [
    *(None, True, 1, 1.0, -0.0, float("nan"), float("-inf"), -(2**70), complex(-0.0, np.inf)),
    *("", "é\0", "\ud83d\ude00", "\udc80", b"\xff\0", [(), [()]], frozenset([1]), {2}, range(3)),
    *({"$int": ["0x1"]}, {1: "a", (1, None): {}}, {"b": 1, "a": 2}, {"\ud800": 1}),
    *(np.True_, np.int8(-3), np.uint64(2**64 - 1), np.float32(0.1), np.float64("nan")),
    *(np.longdouble(1) / 3, np.clongdouble(1j) / 3, np.complex64(1j), np.str_(""), np.bytes_(b"a")),
    *(np.datetime64("2020-02"), np.datetime64(1, "ns"), np.datetime64("NaT", "s")),
    *(np.timedelta64(3, "W"), Decimal("1.10"), Decimal("-NaN"), Fraction(-1, 3), UUID(int=5)),
    *(dt.date(1, 1, 1), dt.time(1, 2, 3, 4, dt.UTC), dt.timedelta(-1, 2, 3)),
    dt.datetime(2021, 10, 31, 2, 30, tzinfo=PARIS, fold=1),
    dt.datetime(2021, 1, 1, tzinfo=dt.timezone(dt.timedelta(hours=-3))),
    pd.Timestamp("2021-10-31 01:30:00.000000001", tz="UTC").tz_convert(PARIS),
    *(pd.Timestamp("1500-01-01").as_unit("s"), pd.Timedelta(5, "ms").as_unit("ms"), pd.NaT, pd.NA),
    *(pd.Period("2020Q1", "Q-NOV"), pd.Interval(0, 1.5, "both"), fw.Row(("a", 1), 2)),
    *(np.eye(2, dtype="f2"), np.array(["a", "bc"]), np.empty((0, 3)), np.array([1], "m8[ns]")),
    np.array([[1, True], [1.0, None]], object),
    *(pd.Index(["a"], name=1), pd.Series([True, None], ["a", "a"], "boolean", name=(1, 2))),
    *(pd.DataFrame({1: [0.5]}), fw.Group(["a", 1], scale=False)),
    Call("pca", (Call("mca"),), {"weights": (1,)}).then("flip", 3, consolidate=True),
]


def again(value):
    return decode(json.loads(json.dumps(encode(value), allow_nan=False)))


def refusal(function, value):
    with pytest.raises(DataError) as caught:
        function(value)
    return caught.value.message.key


@pytest.mark.parametrize("value", VALUES, ids=lambda value: type(value).__name__)
def test_a_value_comes_back_with_its_type(value):
    back = again(value)
    assert (type(back), repr(back)) == (type(value), repr(value))
    for detail in ("dtype", "unit", "fold"):
        assert getattr(back, detail, None) == getattr(value, detail, None)


LEAVES = st.one_of(
    *(st.none(), st.booleans(), st.integers(), st.floats(), st.binary(), st.fractions()),
    *(st.text(st.characters()), st.datetimes(), st.times(), st.timedeltas()),
)


@given(st.recursive(LEAVES, lambda x: st.lists(x) | st.tuples(x, x) | st.dictionaries(LEAVES, x)))
def test_nested_values_come_back(value):
    assert repr(again(value)) == repr(value)


def test_an_integer_has_any_size():
    assert again(-(10**9000)) == -(10**9000)


def test_plain_values_stay_plain():
    plain = {"method": "pca", "axes": [1, 2], "scale": True, "size": 0.5, "rows": None}
    assert encode(plain) == plain


def test_enums_go_as_their_values():
    members = [enum.Enum("A", {"a": "x"}, type=str).a, enum.IntEnum("B", {"b": 2}).b]
    assert repr(again(members)) == "['x', 2]"


def test_a_message_keeps_its_french():
    message = Message("word.quoted", text=Message("word.missing"))
    assert again({message: 1}).popitem()[0].text("fr") == message.text("fr")


@pytest.mark.parametrize("key", ["gone.key", "word.gone", "word.quoted", "/a/b.c", 3])
def test_a_message_that_no_longer_fits_keeps_its_english(key):
    assert decode({"$message": [key, {"other": 1}, "As it was"]}) == "As it was"


@pytest.mark.parametrize("value", [Code("print(1)"), object(), np.zeros(1, "i4,i4"), [len]])
def test_an_unknown_type_is_refused(value):
    assert refusal(encode, value) == "saved.unknown_type"


def test_a_list_that_holds_itself_is_refused():
    loop = []
    loop.append(loop)
    assert refusal(encode, loop) == refusal(decode, loop) == "saved.too_deep"


@pytest.mark.parametrize(
    ("encoded", "cause"),
    [
        ({"$code": ["print(1)"]}, "damaged"),
        ({"$call": ["eval", [], {}, None, False]}, "unknown_step"),
        ({"$call": ["__class__", [], {}, None, True]}, "unknown_step"),
        ({"$call": ["a(); b", [], {}, None, True]}, "damaged"),
        ({"$call": ["pca", [], {"a=print(1), b": 1}, None, False]}, "damaged"),
        ({"$call": ["pca", [], {}, "table", False]}, "damaged"),
        ({"$group": [[], "yes", False]}, "damaged"),
        ({"$npy": ["1.npy"]}, "damaged"),
        ({"$timestamp": [encode(np.datetime64(0, "s")), "dateutil/UTC"]}, "damaged"),
        ({"$zone": ["Mars/Olympus"]}, "unknown_zone"),
        ({"$decimal": ["1e999999999"]}, "long_number"),
        ({"$fraction": [{"$int": ["f" * 10**5]}, 3]}, "long_number"),
        ({"$fraction": ["1e999999999", None]}, "damaged"),
        ({"$range": [0, 10**30, 1]}, "too_large"),
        ([{"$range": [0, 2 * 10**7, 1]}] * 3, "too_large"),
        ({"$array": ["<U500000000", [1], ["a"]]}, "too_large"),
        ({"$array": ["<f8", [10**9, 0], []]}, "too_large"),
        ({"$array": ["|O", [1], [1]]}, "damaged"),
        ({"$strings": [["a" * 10**6], encode(np.zeros(10**4, "u1")), "", None]}, "too_large"),
    ],
)
def test_bad_content_is_refused_with_its_cause(encoded, cause):
    assert refusal(decode, encoded) == f"saved.{cause}"
