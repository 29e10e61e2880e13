"""Reading adds nothing to a file, and takes nothing away."""

from io import BytesIO

import numpy as np
import pandas as pd
import pytest

import facto_widgets as fw


def test_remarks_beside_a_key_keep_their_blanks():
    table = fw.read_table(b"id,remark,x\na,broken,1.5\nb,,2\nc,,3\nd,retest,4\ne,,5\n")
    assert table["remark"].dropna().tolist() == ["broken", "retest"]


def test_a_missing_code_has_one_value():
    table = fw.read_table(b"a;x;y\nr;1,5;1.000\ns;9,999;2\nt;9999;3\n", missing=[9.999])
    np.testing.assert_array_equal(table["x"], [1.5, np.nan, 9999])


@pytest.mark.parametrize("code", [-99, -99.0])
def test_a_missing_code_is_a_number_in_a_typed_file_too(code):
    pd.DataFrame({"x": [1.5, -99, 3], "y": [1, 2, 3.0]}).to_stata(file := BytesIO())
    assert fw.read_table(file.getvalue(), missing=code)["x"].isna().tolist() == [False, True, False]


def test_quoted_text_keeps_its_spaces():
    table = fw.read_table(b'id,t,x\na,"say ""hi"" , ok",1\nb,"""u""" ,2\n')
    assert table["t"].tolist() == ['say "hi" , ok', '"u"']


def test_lines_to_skip_may_come_from_numpy():
    assert fw.read_table(b"a,x\nr,1\ns,2\nt,3\n", skip=np.array([2]))["x"].tolist() == [2, 3]


@pytest.mark.parametrize("rows", [3, 3_000])
def test_long_keys_stay_distinct(rows):
    keys = [str(2**53 + k // 2) for k in range(rows)]
    text = "key,x\n" + "".join(f"{key},{k % 7}\n" for k, key in enumerate(keys))
    assert fw.read_table(text.encode())["key"].astype(str).tolist() == keys
