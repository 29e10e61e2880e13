import datetime
import io
import zipfile
from importlib.metadata import version
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from packaging.version import Version

import facto_widgets as fw
from facto_widgets.tables.read import FileError, archive, inspect_file, read_table
from facto_widgets.text import DataError

WORKBOOKS = Path(__file__).parent / "workbooks"
"""One table, saved by LibreOffice in three formats."""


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
    monkeypatch.setattr(archive, limit, 3)
    with pytest.raises(DataError, match="limit"):
        read_table(save(Data=[["id", "x"], ["a", 1]]))


@pytest.mark.parametrize("extension", ["xlsx", "xls", "ods"])
@pytest.mark.filterwarnings("error")
def test_what_libreoffice_saves(extension):
    reading = inspect_file(WORKBOOKS / f"survey.{extension}")
    expected = {
        "x": [1.234, 2.345],
        "typed": [1.5, 2.125],
        "2020": [3, None],
        "day": pd.to_datetime(["2024-02-01", "2024-03-01"]),
        "sure": [1, 0] if extension == "ods" else ["TRUE", "FALSE"],  # as the files store them
        "twice": [2.468, 4.69],
    }
    pd.testing.assert_frame_equal(reading.table, pd.DataFrame(expected, index=["Nîmes", "b"]))
    assert (reading.sheets, reading.options["header"]) == (["About", "Data"], 3)


def test_a_refused_sheet_leaves_the_others_within_reach():
    raw = save(First=[["age", 18, 40], ["a", 5, 6], ["b", 7, 8]], Second=[["id", "y"], ["b", 2]])
    with pytest.raises(FileError) as refusal:
        read_table(raw)
    partial = refusal.value.partial
    assert (partial.sheets, partial.options["sheet"]) == (["First", "Second"], "First")
    assert partial.table.loc[1].tolist() == ["age", "18", "40"]


def test_a_cell_in_a_far_corner_refuses_its_sheet_alone():
    raw = save(Far=[["id", "x"], ["a", 1]], Near=[["id", "y"], ["b", 2]])
    book = openpyxl.load_workbook(io.BytesIO(raw))
    book["Far"]["XFD1048576"] = 1
    book["Near"]["XFD1048576"].number_format = "0.0"
    book.save(file := io.BytesIO())
    with pytest.raises(FileError, match="far corner"):
        read_table(file.getvalue())
    assert read_table(file.getvalue(), sheet="Near").to_dict() == {"y": {"b": 2}}


def changed_ods(member, old, new):
    file = io.BytesIO()
    with zipfile.ZipFile(WORKBOOKS / "survey.ods") as source, zipfile.ZipFile(file, "w") as copy:
        for name in source.namelist():
            content = source.read(name)
            copy.writestr(name, content.replace(old, new) if name == member else content)
    return file.getvalue()


@pytest.mark.skipif(
    Version(version("python-calamine")) < Version("0.11"),
    reason="it refuses a sheet that repeats so many empty cells",
)
def test_repeated_rows_count_only_if_they_hold_a_value():
    end = b"</table:table>"
    rows = b"""<table:table-row table:number-rows-repeated="1000000">
        <table:table-cell table:number-columns-repeated="1000" %b/></table:table-row>"""
    assert len(read_table(changed_ods("content.xml", end, rows % b"" + end))) == 2
    filled = rows % b'office:value-type="float" office:value="1"'
    with pytest.raises(FileError, match="limit"):
        read_table(changed_ods("content.xml", end, filled + end))


def test_a_protected_workbook():
    end = b"</manifest:manifest>"
    with pytest.raises(FileError, match="password"):
        read_table(changed_ods("META-INF/manifest.xml", end, b"<manifest:encryption-data/>" + end))


@pytest.mark.parametrize("extension", ["xlsx", "xls", "ods"])
def test_a_workbook_cut_short(extension):
    with pytest.raises(FileError, match="damaged"):
        read_table((WORKBOOKS / f"survey.{extension}").read_bytes()[:2000])


def test_a_saved_exploration_is_no_table(tmp_path):
    fw.explore(fw.datasets.decathlon()).save(path := tmp_path / "a.facto")
    with pytest.raises(FileError, match=r"fw\.explore"):
        read_table(path)


def test_a_cell_merged_down_a_column_is_on_each_of_its_rows():
    book = openpyxl.Workbook()
    for row in (["x", "year"], [1.5, 2019], [2], [3, 2020], [4, 2021], [5], [6]):
        book.active.append(row)
    for cells in ("B2:B3", "B5:B6"):
        book.active.merge_cells(cells)
    book.save(file := io.BytesIO())
    years = read_table(file.getvalue())["year"]
    assert years.fillna(0).tolist() == [2019, 2019, 2020, 2021, 2021, 0]
    assert read_table(file.getvalue(), fill_down=False)["year"].count() == 3


def merged_xlsx(rows, *ranges):
    book = openpyxl.load_workbook(io.BytesIO(save(Data=rows)))
    for cells in ranges:
        book.active.merge_cells(cells)
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("extension", ["xlsx", "xls", "ods"])
def test_merged_regions_headings_and_notes_in_every_format(extension):
    table = read_table(WORKBOOKS / f"merged.{extension}", row_labels="town")
    assert table["region"].tolist() == ["Nord", "Nord", "Nord", "Sud", "Sud", "Est"]
    assert table["remark"].count() == 2
    assert table["rain"].tolist() == [7.5, 6.5, 8.5, 4.5, 5.5, 6.25]
    assert table.columns.tolist() == ["region", "remark", "rain", "sun"]
    again = read_table(WORKBOOKS / f"merged.{extension}", **table.attrs["read_with"])
    pd.testing.assert_frame_equal(again, table)


def test_an_amount_merged_over_rows_waits_for_an_answer():
    rows = [["farm", "remark", "herd"], ["a", "wet", 40], ["b"], ["c", None, 7], ["d", "dry", 9]]
    raw = merged_xlsx(rows, "C2:C3")
    with pytest.raises(FileError, match="line 2, the number 40 of “herd” is merged") as refused:
        read_table(raw)
    assert list(refused.value.partial.table) == rows[0]
    each, once, gaps = (read_table(raw, merged_numbers=x) for x in ("each", "first", "gaps"))
    assert (each["herd"].sum(), once["herd"].sum(), gaps["herd"].sum()) == (96, 56, 16)
    assert each["remark"].count() == 2


@pytest.mark.parametrize(
    ("names", "value", "cells"),
    [
        (["budget", "a", "b"], 12500, "A2:A3"),
        (["grant", "a", "b"], 2000, "A2:A3"),
        (["industry", "building", "b"], 5154.3, "A2:B2"),
        (["year", "a", "b"], 2000, "A2:B2"),
        (["a", "b", "c"], 0, "A2:B3"),
    ],
)
def test_no_merged_number_but_a_year_is_shared_out_unasked(names, value, cells):
    raw = merged_xlsx([names, [value, 1, 2], [3, 4, 5], [6, 7, 8]], cells)
    with pytest.raises(FileError, match="merged_numbers='each'"):
        read_table(raw)
    assert read_table(raw, merged_numbers="gaps").iloc[0].isna().tolist()[::2] == [True, False]


def test_merged_names_are_filled_whatever_becomes_of_the_amounts():
    rows = [["region", "town", "aid"], ["N", "a", 40], [None, "b"], ["S", "c", 7], [None, "d", 9]]
    table = read_table(merged_xlsx(rows, "A2:A3", "A4:A5", "C2:C3"), merged_numbers="first")
    assert (table["region"].tolist(), table["aid"].sum()) == ([*"NNSS"], 56)


def test_an_answer_merged_across_questions_goes_to_each():
    rows = [["q1", "q2", "q3"], ["yes", "no", "yes"], ["no", "yes", "no"], ["yes"] * 3]
    rows += [["unsure", "unsure", "no"], ["no", "no", "yes"]]
    table = read_table(merged_xlsx(rows, "A4:C4", "A5:B5"))
    assert table.to_numpy().tolist() == rows[1:]


def test_merges_among_the_names_or_over_empty_columns_change_nothing():
    rows = [["town", 2020, None, 2021], [None], ["a", 1.5, None, 2], ["b", 3, None, 4.5]]
    reading = inspect_file(merged_xlsx(rows, "A1:A2", "B1:C2", "B3:C3", "B4:C4"))
    assert reading.table.to_dict("list") == {"2020": [1.5, 3], "2021": [2, 4.5]}
    assert not [doubt for doubt in reading.doubts if doubt.option == "fill_down"]


def test_a_year_merged_across_the_table_is_a_heading():
    rows = [["town", "a", "b"], [2010], ["x", 1, 2], ["y", 3, 5], [2020], ["z", 4, 4]]
    assert read_table(merged_xlsx(rows, "A2:C2", "A5:C5")).index.tolist() == [*"xyz"]
