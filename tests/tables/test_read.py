"""Small files with the quirks of real ones. Expected tables are typed out."""

import io
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from ipywidgets import FileUpload

import facto_widgets as fw
from facto_widgets.tables.read import inspect_file, read_table
from facto_widgets.tables.read import source as sources
from facto_widgets.text import DataError

pytestmark = pytest.mark.filterwarnings("ignore::facto_widgets.tables.read.FileWarning")

PLAIN = "city,Jan,Août\nBrest,6.1,16\nNîmes,-5.7,23.5\nLille,2.4,17.1\n"
FRENCH = PLAIN.replace(",", ";").replace(".", ",")
CITIES = {
    "index": ["Brest", "Nîmes", "Lille"],
    "columns": ["Jan", "Août"],
    "data": [[6.1, 16], [-5.7, 23.5], [2.4, 17.1]],
}
ROWS = PLAIN.partition("\n")[2]


def read(text, **options):
    return read_table(text.encode(), **options)


def notes(text, **options):
    return {note.key: note for note in inspect_file(text.encode(), **options).notes}


def values(column):
    return [None if pd.isna(value) else value for value in column]


QUIRKS = {
    "plain": PLAIN,
    "semicolons and decimal points": PLAIN.replace(",", ";"),
    "semicolons and decimal commas": FRENCH,
    "tabs": FRENCH.replace(";", "\t"),
    "spaces and decimal commas": FRENCH.replace(";", " "),
    "quoted decimal commas": 'c,Jan,Août\nBrest,"6,1",16\nNîmes,"-5,7","23,5"\nLille,"2,4","17,1"',
    "empty corner": FRENCH.replace("city", ""),
    "corner of spaces": FRENCH.replace("city", "  "),
    "short header": FRENCH.replace("city;", ""),
    "indented short header": "     Jan Août\n" + ROWS.replace(",", "   "),
    "quoted short header": '"Jan" "Août"\n"Brest" 6.1 16\n"Nîmes" -5.7 23.5\n"Lille" 2.4 17.1',
    "title": "Temperatures, 1931 to 1960\n\n" + FRENCH,
    "padded title": "Temperatures;;\n;;\n" + FRENCH,
    "title over spaces": "Mean temperatures of three cities\n" + PLAIN.replace(",", " "),
    "comments": "# a, b\n# Source: Quid\n" + PLAIN,
    "metadata": "Source,Quid\n" + PLAIN,
    "group names": "Place,Months,\n" + PLAIN,
    "units": "city,Jan,Août\n,°C,°C\n" + ROWS,
    "footnote": PLAIN + "Source: Quid\n",
    "total": PLAIN + "Total,2.8,56.6\n",
    "empty rows": PLAIN.replace("\n", "\n,,\n  \n"),
    "empty margins": "".join(f",{line},\n" for line in PLAIN.splitlines()),
    "separator after each row": "city,Jan,Août\n" + ROWS.replace("\n", ",\n"),
    "separator after the header": "city,Jan,Août,\n" + ROWS,
    "padding": PLAIN.replace(",", " , ").replace("Brest", '"Brest "'),
    "Excel's hint": "sep=;\n" + FRENCH,
    "old Mac line ends": PLAIN.replace("\n", "\r"),
    "decomposed accents": PLAIN.replace("û", "u\u0302"),
    "true minus": PLAIN.replace("-", "−"),
}


@pytest.mark.parametrize("text", QUIRKS.values(), ids=QUIRKS)
def test_quirks_give_the_same_table(text):
    reading = inspect_file(text.encode())
    assert reading.table.to_dict("split") == CITIES
    assert read(text, **reading.options).to_dict("split") == CITIES
    assert all(note.text("fr") != note for note in reading.notes)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(encoding):
    assert read_table(FRENCH.encode(encoding)).to_dict("split") == CITIES


def test_another_encoding_can_be_named():
    table = read_table("a,b\nŁódź,1\n".encode("cp1250"), encoding="cp1250")
    assert table.index.tolist() == ["Łódź"]


def test_guesses_are_visible():
    text = "Title\n" + FRENCH + "Paris;NA;1 200,5\n"
    assert read_table(text.encode("cp1252")).attrs["read_with"] == {
        "separator": ";",
        "decimal": ",",
        "thousands": " ",
        "encoding": "cp1252",
        "header": 2,
        "row_labels": True,
        "missing": ["NA"],
        "sheet": None,
        "skip": [],
        "gaps_as_zero": None,
        "fill_down": None,
        "merged_numbers": None,
        "pad_lines": None,
    }


def test_every_kind_of_source(tmp_path):
    raw, path = PLAIN.encode(), tmp_path / "cities.csv"
    path.write_bytes(raw)
    now = pd.Timestamp.now()
    entry = {"name": "c", "type": "", "size": 1, "content": memoryview(raw), "last_modified": now}
    upload = FileUpload(value=[entry])
    for source in (path, str(path), memoryview(raw), io.BytesIO(raw), upload, upload.value, entry):
        assert read_table(source).to_dict("split") == CITIES


@pytest.mark.parametrize(
    ("cells", "options", "expected"),
    [
        (["1 234,5", "12\u202f000"], {}, [1234.5, 12000]),
        (["1.234,5", "2.000"], {}, [1234.5, 2000]),
        (["1,234.5", "2,000"], {}, [1234.5, 2000]),
        (["1.234.567", "2.000"], {}, [1234567, 2000]),
        (["1’234.5", "2"], {}, [1234.5, 2]),
        (["1,250", "742"], {}, [1250, 742]),
        (["0,125", "1,250"], {}, [0.125, 1.25]),
        (["1,234", "5"], {"decimal": ","}, [1.234, 5]),
        (["1,234", "5"], {"thousands": ","}, [1234, 5]),
        (["1,234", "5"], {"thousands": ""}, [1.234, 5]),
        (["1,5E-3", ",5"], {}, [0.0015, 0.5]),
        (["12,5 %", "3 %"], {}, [12.5, 3]),
        (["-$5", "$1,200.50"], {}, [-5, 1200.5]),
        (["1", "Inf"], {}, [1, np.inf]),
        (["1", "NA", "#DIV/0!", "-", "?", ""], {}, [1, None, None, None, None, None]),
        (["1.5", "-99.0", "-99"], {"missing": -99}, [1.5, None, None]),
        (["1", "abs", "abs"], {"missing": "abs"}, [1, None, None]),
        (["None", "Some", "NA", "-"], {}, ["None", "Some", None, "-"]),
        (["None", "1", "2"], {}, ["None", "1", "2"]),
        (["EU", "NA", ""], {"missing": []}, ["EU", "NA", None]),
        (["Oui ", " Oui", "Non"], {}, ["Oui", "Oui", "Non"]),
        (["Pas\u00a0du tout", "Pas du tout"], {}, ["Pas du tout", "Pas du tout"]),
        (["01", "35", "75"], {}, ["01", "35", "75"]),
        (["1,5", "2,5", "1.250", "0.5"], {}, ["1,5", "2,5", "1.250", "0.5"]),
        (["2024-02-01", ""], {}, [pd.Timestamp(2024, 2, 1), None]),
        (["01/02/2024", "03/02/2024"], {}, ["01/02/2024", "03/02/2024"]),
    ],
)
def test_cells(cells, options, expected):
    text = "id;x\n" + "".join(f"r{row};{cell}\n" for row, cell in enumerate(cells))
    assert values(read(text, **options)["x"]) == expected


@pytest.mark.parametrize(
    ("first", "last"), [("1234,5", "2000"), ("1,234.5", "2,000"), ("1.234,5 %", "2.000 %")]
)
def test_a_stray_word_leaves_text_that_can_be_repaired(first, last):
    text = f"id;x\na;{first}\nb;absent\nc;{last}\n"
    assert "line 3 says “absent”" in notes(text)["file.stray"]
    assert read(text)["x"]["b"] == "absent"
    assert values(fw.as_numbers(read(text), "x")["x"]) == [1234.5, None, 2000]


def test_labels_that_look_like_numbers_wait_for_the_user():
    text = "station;ph\n2;7.8\n2.1;7.9\n2.10;8\n"
    assert read(text).columns.tolist() == ["station", "ph"]
    assert [(d.option, d.values) for d in inspect_file(text.encode()).doubts] == [
        ("row_labels", (True,))
    ]
    assert read(text, row_labels=True).index.tolist() == ["2", "2.1", "2.10"]


def test_row_labels():
    assert read(",x\n7,1\n9,2\n").index.tolist() == [7, 9]
    assert read("code,x\nNA,1\nFR,2\n").index.tolist() == ["NA", "FR"]
    assert read("a,b\nyes,no\nyes,yes\n").shape == (2, 2)
    assert read("x,name\n1,a\n2,b\n", row_labels="name").index.tolist() == ["a", "b"]
    assert read(PLAIN, row_labels=False).columns.tolist() == ["city", "Jan", "Août"]


def test_headers():
    assert read("country,2019,2020\nFR,5,6\nDE,7,8\n").columns.tolist() == ["2019", "2020"]
    assert read(",18,40\nFR,5,6\nDE,7,8\n").columns.tolist() == ["18", "40"]
    assert read(ROWS).to_numpy().tolist() == CITIES["data"]
    assert read("a,b\nc,d\na,d\n", header=False).columns.tolist() == ["V1", "V2"]
    assert read("a,b\nc,d\ne,f\n", header=2).to_dict() == {"d": {"e": "f"}}


def test_other_separators_inside_cells():
    assert read("who,likes\nAl,a;b\nBo,a;c\n")["likes"].tolist() == ["a;b", "a;c"]
    assert read('who,says\nAl,"a\n""b"", c"\nBo,d\n')["says"].tolist() == ['a\n"b", c', "d"]
    assert read("x\n1,5\n2,5\n")["x"].tolist() == [1.5, 2.5]
    assert read("who\nAl Bo\nCy Di\n")["who"].tolist() == ["Al Bo", "Cy Di"]


def test_doubts():
    assert fw.read_table((PLAIN + "Ensemble,0.9,18.9\n").encode()).index[-1] == "Ensemble"
    assert len(read(PLAIN + "Ensemble,0.9,18.9\n")) == 4
    assert "file.twins" in notes("id,a\nx,Oui\ny,oui\n")


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (b"", {}, "empty"),
        (b" \n;;\n", {}, "empty"),
        (b"a,b\n", {}, "no row under"),
        (b"a,b,c\nx,1,2\n\ny,1\nz,1,2\n", {}, "Line 4 has fewer cells"),
        (b"a;b;c\nx;1,5;2\ny;1,5;2;3\nz;1,5;2\n", {}, "Line 3, .* 4 cells"),
        (b"a b c\nx 1 2\nLe Mans 1 2\nz 1 2\n", {}, "Line 3, .*Le.* 4 cells"),
        (b"a,b,c\nx,1,2\ny,1,2\nz", {}, "Line 4 has fewer cells"),
        (b'a,b\n1,"x\n2,y\n', {}, "quotation mark on line 2"),
        (b"id;a\nx;5\ny;1,234\n", {}, "line 3, “a” says “1,234”.*decimal=.,."),
        (b"age,18,40\nFR,5,6\nDE,7,8\n", {}, "header=1 . header=False"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", {}, "damaged workbook"),
        (b"PK\x03\x04 cut short", {}, "damaged workbook"),
        (bytes(range(256)), {}, "neither a table"),
        (bytes(range(128)), {}, "neither a table"),
        (b"<!DOCTYPE html>\n<p>a, b</p>", {}, "HTML"),
        ("no such file.csv", {}, "There is no file “no such file.csv”"),
        (".", {}, "cannot be opened"),
        ("https://example.invalid/a.csv", {}, "web address"),
        ((), {}, "No file has been uploaded"),
        (({"content": b"a"}, {"content": b"b"}), {}, "2 files"),
        (io.StringIO(PLAIN), {}, "open as text"),
        (3, {}, "type int"),
        (b"a,b\n\xe9,1\n", {"encoding": "utf-8"}, "Line 2 is not written in"),
        (b"a,b\nx,1\n", {"encoding": "klingon"}, "no encoding"),
        (b"a,b\nx,1\n", {"header": 0}, "counting from 1"),
        (b"a,b\nx,1\n", {"header": 9}, "Line 9"),
        (b"a,b\nx,1\n", {"separator": "::"}, "one character"),
        (b"a,b\nx,1\n", {"decimal": ",", "thousands": ","}, "both decimals and thousands"),
        (b"a,b\nx,1\n", {"sheet": "Data"}, "neither sheets"),
        (b"name,b\nx,1\n", {"row_labels": "nmae"}, "Did you mean 'name'"),
    ],
)
def test_refusals(source, options, message):
    with pytest.raises(DataError, match=message) as refusal:
        read_table(source, **options)
    assert refusal.value.message.text("fr") != str(refusal.value)


def test_a_file_beyond_the_limit_is_refused(tmp_path):
    path = tmp_path / "large.csv"
    with path.open("wb") as file:
        file.truncate(sources.MAX_FILE_BYTES + 1)
    with pytest.raises(DataError, match="limit of 200 MB"):
        read_table(path)


def test_the_decoder_and_calamine_are_imported_only_when_needed():
    check = "assert not {'python_calamine', 'charset_normalizer'} & set(sys.modules)"
    subprocess.run(
        [sys.executable, "-c", f"import sys, facto_widgets.tables.read; {check}"], check=True
    )


def test_rows_of_data_are_not_taken_for_units_or_footnotes():
    assert len(read("a,b\nabs,abs\n1,2\n3,4\n5,6\n")) == 4
    assert len(read("q1;q2\nOui;Non\nNon;Non\n\nOui;\n")) == 3


def test_a_tiny_utf8_file_is_not_taken_for_windows_text():
    table = read_table("nom;prix\na;1 €\nb;2 €\n".encode())
    assert table["prix"].tolist() == [1, 2]


def test_lines_left_out_are_listed_and_a_keyword_keeps_them():
    raw = b"city;x;y\nBrest;1;2\nLille;3;5\nNice;6;1\nTotal;10;8\n"
    guessed = read_table(raw)
    assert (len(guessed), guessed.attrs["read_with"]["skip"]) == (3, [5])
    assert read_table(raw, skip=[]).loc["Total"].tolist() == [10, 8]
    assert read_table(raw, skip=3).index.tolist() == ["Brest", "Nice", "Total"]
