import datetime as dt
import os
import subprocess
import sys
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import facto_widgets as fw
from facto_widgets.session.saved.archive import pack, unpack
from facto_widgets.session.saved.frames import fingerprint
from facto_widgets.tables.pandas_versions import IS_PANDAS_2
from facto_widgets.text import DataError

DAYS = pd.date_range("2021-10-29", periods=4)
GAPPED = DAYS.insert(0, pd.NaT)[:4]
COLUMNS = [
    *(np.arange(4).astype(dtype) for dtype in "?bhilBHILefdgFDG"),
    np.array([np.nan, -0.0, np.inf, 0.1]),
    *(pd.array([1, None, 0, 1], dtype) for dtype in ("Int8", "UInt64", "Float32", "boolean")),
    *(pd.array(["a\0b", "a\0c", None, ""], dtype) for dtype in ("str", "string")),
    pd.array(["\ud800", "\ud801", None, "nan"], "string[python]"),
    np.array(["a\0b", "a\0c", "a", "b"], object),
    np.array([True, 1, 1.0, "1"], object),
    np.array([None, np.nan, pd.NA, pd.NaT], object),
    np.array([0.0, -0.0, Decimal("1.0"), Decimal("1.00")], object),
    np.fromiter([(1, 2), (True, 2), dt.date(2020, 1, 1), b""], object),
    np.array(DAYS.to_pydatetime(), object),
    *(GAPPED.as_unit(unit) for unit in ("s", "ns")),
    *(GAPPED.as_unit("ms").tz_localize(zone) for zone in ("Europe/Paris", "UTC", "+02:00")),
    *(GAPPED - DAYS[0], GAPPED.to_period("M"), pd.interval_range(0, 4, closed="left")),
    pd.IntervalIndex.from_tuples([(0.5, 1), None, (1, 2), (2, 3)]),
    pd.interval_range(DAYS[0].tz_localize("UTC"), periods=4),
    *(pd.Categorical(["a", "b", None, "a"], list(order)) for order in ("abc", "cba")),
    pd.Categorical(
        ["a", "b", None, "a"], pd.Index(list("abc"), "string" if IS_PANDAS_2 else object)
    ),
    pd.Categorical(["a", "b", None, "a"], list("abc"), ordered=True),
    *(pd.Categorical.from_codes([0, 1, 0, -1], pd.Index([x, "a"])) for x in (1, True)),
    *(pd.cut([1, 2, 3, 4], 2), pd.Categorical(GAPPED), pd.Categorical(pd.array([1] * 4, "Int8"))),
    *(pd.arrays.SparseArray([0, 0, 1, 2]), pd.arrays.SparseArray([np.nan, 0, 1, 2])),
    *(pd.array([1, None, 0, 1], f"{name}[pyarrow]") for name in ("int32", "timestamp[ns]")),
    pd.array(["a", None, "b", "a"], "utf8[pyarrow]"),
]
COLUMNS = [pd.Series(column, dtype=column.dtype) for column in COLUMNS]
NO_INDEX = "egG" if IS_PANDAS_2 else "e"
"""The NumPy types that pandas cannot have as labels."""
LABELS = [column for column in COLUMNS if getattr(column.dtype, "char", "O") not in NO_INDEX]


def again(frame):
    return unpack(pack({}, frame))[1]


def assert_same(back, frame):
    pd.testing.assert_frame_equal(back, frame, check_exact=True, check_index_type=True)
    for (_, new), (_, old) in zip(back.items(), frame.items(), strict=True):
        assert ascii(new.tolist()) == ascii(old.tolist())
    assert ascii([list(axis) for axis in back.axes]) == ascii([list(axis) for axis in frame.axes])
    assert fingerprint(back) == fingerprint(frame)


@pytest.mark.parametrize("rows", [0, 4, 100])
def test_every_dtype_survives_beside_the_others(rows):
    frame = pd.concat(COLUMNS * 2, axis=1).iloc[np.arange(rows) % 4]
    assert_same(again(frame), frame)


@pytest.mark.parametrize("seed", range(30))
def test_random_tables_survive(seed):
    random = np.random.default_rng(seed)

    def labels(count):
        picked = [LABELS[k] for k in random.choice(len(LABELS), 1)]
        return pd.Index(picked[0], picked[0].dtype, name=seed).take(random.integers(4, size=count))

    frame = pd.concat([COLUMNS[k] for k in random.choice(len(COLUMNS), 8)], axis=1)
    frame = frame.iloc[random.integers(4, size=random.integers(1, 90))]
    frame.index, frame.columns = labels(len(frame)), labels(8)
    assert_same(again(frame), frame)


@pytest.mark.parametrize(
    "labels",
    [
        pd.RangeIndex(9, 1, -2, name=("a", 1)),
        DAYS.tz_localize("Europe/Paris"),
        pd.timedelta_range(0, periods=4, freq="2h"),
        pd.Index([(1, 2), (1, 2), (3, 4), (5, 6)], tupleize_cols=False),
        pd.MultiIndex.from_arrays([[*"aab", None], GAPPED, COLUMNS[-9]], names=[1, None, 1]),
    ],
)
def test_labels_survive(labels):
    frame = pd.DataFrame(np.eye(4), labels, labels)
    for part in (frame, frame.iloc[:0], frame.iloc[:, :0]):
        assert_same(again(part), part)


def test_an_opened_table_can_be_edited_cell_by_cell():
    back = again(pd.DataFrame({"a": [1.0] * 99, "b": "x", "c": "x"}))
    back.loc[0, ["a", "b"]] = 2.0, "y"
    assert back.iloc[0].tolist() == [2.0, "y", "x"]


def test_attrs_survive_less_those_that_cannot():
    answers = pd.DataFrame({"a": list("xyxy"), "b": list("uuvv"), "w": [0.5, 1, 2, 3]})
    for frame in (fw.read_table(b"a;b\n1,5;2\n3;4\n"), fw.cross(answers, "a", "b", weights="w")):
        kept = dict(frame.attrs)
        frame.attrs["mine"] = object()
        assert again(frame).attrs == kept != {}
        assert "mine" in frame.attrs


def test_a_table_opens_without_pyarrow():
    script = """if True:
        import sys
        class Absent:
            def find_spec(self, name, *_):
                if name == "pyarrow":
                    raise ModuleNotFoundError(name)
        sys.meta_path.insert(0, Absent())
        from facto_widgets.session.saved import archive
        print(archive.unpack(sys.stdin.buffer.read())[1].to_csv())
    """
    frame = pd.concat([pd.Series(["a", None], dtype="str"), COLUMNS[-3], COLUMNS[-1]], axis=1)
    shown = subprocess.check_output([sys.executable, "-c", script], input=pack({}, frame))
    assert shown.decode().split() == frame.to_csv().split()


def test_a_cell_of_an_unknown_type_is_refused_with_its_column():
    with pytest.raises(DataError, match=r"shape.*slice"):
        pack({}, pd.DataFrame({"name": pd.Series(["a"], dtype=object), "shape": [slice(1)]}))


def test_fingerprints_tell_tables_apart():
    frame = pd.DataFrame({"a": [1, 2], "b": [3, 4]})
    tables = [frame, frame.T, frame[::-1], frame[["b", "a"]], frame + 1, frame.rename_axis("x")]
    tables += [{"a": frame}, {"b": frame}, *(column.to_frame() for column in COLUMNS)]
    assert len(set(map(fingerprint, tables))) == len(tables)


def test_fingerprints_and_files_are_the_same_in_every_kernel():
    script = """if True:
        import hashlib, pandas as pd
        from facto_widgets.session.saved import archive, frames, values
        loop = []
        loop += [loop, loop]
        cells = [frozenset("abcdef"), "a", 10**5000, object(), loop, {"a": len}]
        frame = pd.DataFrame({"odd": pd.Series(cells, dtype=object)})
        print(frames.fingerprint(frame), hashlib.sha256(archive.pack({}, frame[:3])).hexdigest())
        print(values.decode({"$call": ["pca", [], {}, None, False]}).name)
    """
    first, second = (
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | seed)
        for seed in ({"PYTHONHASHSEED": "1"}, {"PYTHONHASHSEED": "2"})
    )
    assert first == second
