import numpy as np
import pandas as pd
import pytest

import facto_widgets as fw
from tests.analysis.cases import assert_close, assert_same_up_to_sign, random_table

DATA = random_table(size=40)


def test_cross_agrees_with_pandas():
    same = {"check_dtype": False}
    pd.testing.assert_frame_equal(
        fw.cross(DATA, "b", "c"), pd.crosstab(DATA["b"], DATA["c"]), **same
    )
    expected = pd.crosstab(DATA["b"], DATA["c"], DATA["n1"], aggfunc="sum").fillna(0)
    pd.testing.assert_frame_equal(fw.cross(DATA, "b", "c", counts="n1"), expected, **same)
    block = fw.cross(DATA, ["a", "b"], "c")
    assert_close(block.loc["b"], pd.crosstab(DATA["b"], DATA["c"]))


def test_gaps_are_counted():
    assert fw.cross(DATA.assign(b=DATA["b"][3:]), "b", "c").loc[fw.MISSING].sum() == 3


def test_merging_proportional_lines_moves_nothing():
    table = fw.datasets.hair_eye()
    table.loc["Auburn"] = 2 * table.loc["Red"]
    table["Grey"] = 3 * table["Blue"]
    ca = fw.ca(table)
    rows = fw.merge_rows(table, ["Auburn", "Red"])
    assert rows.index.tolist() == ["Black", "Brown", "Red + Auburn", "Blond"]
    assert_same_up_to_sign(fw.ca(rows).columns.coordinates, ca.columns.coordinates)
    columns = fw.merge_columns(table, ["Grey", "Blue"], name="Light")
    assert columns["Light"].tolist() == (4 * table["Blue"]).tolist()
    assert_same_up_to_sign(fw.ca(columns).rows.coordinates, ca.rows.coordinates)


def test_merged_rows_keep_the_text_that_they_agree_on():
    table = pd.DataFrame({"n": [1, 2, 4], "same": list("aab"), "other": list("abc")}, list("xyz"))
    merged = fw.merge_rows(table, ["x", "y"], name="both").loc["both"]
    assert merged.fillna("gap").tolist() == [3, "a", "gap"]


def test_merging_keeps_the_levels_of_labels():
    burt = fw.cross(DATA, ["a", "b"], ["a", "b"])
    pair = [("b", "p"), ("b", "r")]
    merged = fw.merge_columns(fw.merge_rows(burt, pair), pair)
    expected = fw.cross(fw.merge_categories(DATA, "b", ["p", "r"]), ["a", "b"], ["a", "b"])
    pd.testing.assert_frame_equal(merged, expected)


def test_too_large_a_cross_table_is_refused():
    with pytest.raises(fw.DataError, match="400,000,000 cells"):
        fw.cross(np.arange(40_000).reshape(-1, 2), 0, 1)
