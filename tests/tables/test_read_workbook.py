import datetime
import io

import openpyxl
import pandas as pd
import pytest

from facto_widgets.tables.read import inspect_file, read_table, spreadsheet
from facto_widgets.text import DataError


def save(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_a_table_under_a_title_and_beside_a_margin():
    rows = [
        ["Survey"],
        [],
        [None, None, "x", "typed", 2020, "day", "sure"],
        [None, "a", 1.234, "1,5", 3, datetime.date(2024, 2, 1), True],
        [None, "b", 2.345, 2.125, "#N/A", datetime.date(2024, 3, 1), False],
    ]
    table = read_table(save(Data=rows))
    expected = {
        "x": [1.234, 2.345],
        "typed": [1.5, 2.125],
        "2020": [3, None],
        "day": pd.to_datetime(["2024-02-01", "2024-03-01"]),
        "sure": ["TRUE", "FALSE"],
    }
    pd.testing.assert_frame_equal(table, pd.DataFrame(expected, index=["a", "b"]))
    assert table.attrs["read_with"]["header"] == 3


def test_sheets():
    raw = save(About=[["Read me"]], First=[["id", "x"], ["a", 1]], Second=[["id", "y"], ["b", 2]])
    reading = inspect_file(raw)
    assert (reading.sheets, reading.options["sheet"]) == (["About", "First", "Second"], "First")
    assert read_table(raw, sheet="Second").to_dict() == {"y": {"b": 2}}
    with pytest.raises(DataError, match="Did you mean 'Second'"):
        read_table(raw, sheet="Secnd")


def test_an_empty_workbook_is_refused():
    with pytest.raises(DataError, match="empty"):
        read_table(save(Data=[]))


@pytest.mark.parametrize("limit", ["MAX_UNPACKED_BYTES", "MAX_SHEET_CELLS"])
def test_limits(monkeypatch, limit):
    monkeypatch.setattr(spreadsheet, limit, 3)
    with pytest.raises(DataError, match="limit"):
        read_table(save(Data=[["id", "x"], ["a", 1]]))
