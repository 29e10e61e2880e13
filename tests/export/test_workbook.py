from io import BytesIO

import openpyxl
import pandas as pd
import pytest

import facto_widgets as fw
from tests.analysis.cases import CLOUDS, METHODS, assert_close, random_table


@pytest.mark.parametrize("name", ["pca", "ca", "mca", "hmfa", "mfa_of_distances", "juxtaposed"])
def test_every_cloud_is_there_unrounded(name):
    analysis = METHODS[name](random_table(), supplementary_rows=["r19"])
    fw.export_tables(analysis, file := BytesIO(), clustering := fw.cluster(analysis, 2))
    sheets = pd.read_excel(file, sheet_name=None)
    for cloud in filter(lambda cloud: len(analysis.cloud(cloud)), CLOUDS):
        for aid in ("coordinates", "contributions", "cos2"):
            expected = getattr(analysis.cloud(cloud), aid)
            assert_close(sheets[cloud].filter(regex=f"^{aid} "), expected, 1e-14)
    assert sheets["clusters"].query("active")["cluster"].tolist() == clustering.labels.tolist()


def test_labels_stay_text():
    labels = ["=1+1", "#N/A", "007", "@SUM(A1)"]
    data = pd.DataFrame({"=A1": [1, 2, 4, 3], "bell\a": [2, 1, 3, 5]}, labels)
    fw.export_tables(fw.pca(data), file := BytesIO())
    book = openpyxl.load_workbook(file)
    assert [cell.value for cell in book["rows"]["A"][1:]] == labels
    assert {cell.data_type for sheet in book for row in sheet for cell in row}.isdisjoint("fe")


def test_labels_of_a_nullable_type_stay_numbers():
    data = pd.DataFrame({"x": [1, 2, 4], "y": [2, 1, 3]}, pd.Index([7, 8, 9], dtype="Int64"))
    fw.export_tables(fw.pca(data), file := BytesIO())
    sheet = openpyxl.load_workbook(file)["rows"]
    assert [cell.value for cell in sheet["A"][1:]] == [7, 8, 9]
