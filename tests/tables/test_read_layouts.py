"""Exports of surveys, instruments and spreadsheets, and the doubts that they raise."""

import re
import warnings

import numpy as np
import pandas as pd
import pytest

import facto_widgets as fw
from facto_widgets.tables.descriptions import DESCRIPTIONS
from facto_widgets.tables.read import FileError, FileWarning, inspect_file, read_table
from facto_widgets.text import DataError
from facto_widgets.text.catalogue import entries

FRENCH = "Région;Été;Hiver\nIsère;21,5;2\nRhône;22;3,5\nCôte-d’Or;19;1\n"
COUNTS = "word;Hugo;Zola;Sand\nsea;40;;3\nmine;-;55;2\nfield;12;7;31\n"


def read(text, **options):
    """The table, which its own options must give again."""
    reading = inspect_file(text.encode(), **options)
    again = inspect_file(text.encode(), **reading.options).table
    pd.testing.assert_frame_equal(again, reading.table)
    assert again.attrs == reading.table.attrs
    return reading.table


def warned(raw, **options):
    with warnings.catch_warnings(record=True, action="always") as caught:
        read_table(raw, **options)
    assert all(each.category is FileWarning and each.filename == __file__ for each in caught)
    return [str(each.message) for each in caught]


@pytest.mark.parametrize("keys", ["", ",".join(['"{""ImportId"":""x""}"'] * 3) + "\n"])
def test_questions_under_the_names_describe_the_columns(keys):
    table = read(f'id,Q1,Q2\nResponse ID,How calm?,"Busy,\nor not?"\n{keys}a,1,2\nb,3,4\nc,5,1\n')
    assert table.to_dict("list") == {"Q1": [1, 3, 5], "Q2": [2, 4, 1]}
    assert table.attrs[DESCRIPTIONS] == {"Q1": "How calm?", "Q2": "Busy,\nor not?"}


@pytest.mark.parametrize(
    "names",
    [["400.5", "401.0", "401.5"], ["1100", "1102", "1104"], [f"{9 / k:.2f}" for k in range(1, 10)]],
)
def test_wavelengths_are_names(names):
    values = np.random.default_rng(0).random((8, len(names))).round(3)
    table = pd.DataFrame(values, [f"s{k}" for k in range(8)], names).rename_axis("sample")
    pd.testing.assert_frame_equal(read(table.to_csv()), table)


@pytest.mark.parametrize(
    "spelling", ["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y %H:%M:%S", "%Y/%m/%d", "%d-%b-%Y", "%b %d, %Y"]
)
def test_dates(spelling):
    days = pd.to_datetime(["2024-02-01", "2024-01-31", "2024-02-01"])
    table = read("x;day\n" + "".join(f"1;{day:{spelling}}\n" for day in days))
    assert table["day"].tolist() == days.tolist()


def test_dates_that_could_be_read_two_ways_are_no_categories():
    table = fw.datasets.tea().iloc[:, :6].assign(day=[f"0{k % 9 + 1}/03/2024" for k in range(300)])
    assert list(fw.explore(table.to_csv(index=False).encode()).active) == list(table)[:6]


@pytest.mark.parametrize(
    "text",
    [
        '"id,x,kind"\n"a,0.5,u"\n"b,1.5,u"\n',
        'id,x,kind\n"a,0.5,""u"""\nb,1.5,u\n',
        '"id;x;kind"\r\n"a;0,5;u"\r\n"b;1,5;u"',
    ],
)
def test_whole_lines_in_quotation_marks(text):
    assert read(text).to_dict("list") == {"x": [0.5, 1.5], "kind": ["u", "u"]}


def test_one_column_of_quoted_phrases_stays_one():
    assert read('"who"\n"Doe, J"\n"Roe, K"\n')["who"].tolist() == ["Doe, J", "Roe, K"]


def test_stray_cells_are_set_aside_but_a_full_column_is_not():
    lines = ["t;wind;;;", *(f"{k % 7};{k % 5};;;" for k in range(30)), ";;;;mean"]
    lines[4], lines[9] = "3;3;20;;", "1;3;40;2;7"
    assert read("\n".join(lines)).to_numpy().tolist() == [[k % 7, k % 5] for k in range(30)]
    assert list(read("t;wind;\n1;2;3\n1;5;6\n")) == ["t", "wind", "V3"]


def test_tick_boxes():
    text = "age;tv;radio;pets\n20;1;;1\n31;;x;NA\n20;1;x;1\n"
    table = read(text)
    assert table[["tv", "radio"]].to_numpy().tolist() == [[1, 0], [0, 1], [1, 1]]
    assert table.dtypes.tolist() == ["int64", bool, bool, float]
    assert table["pets"].isna().tolist() == [False, True, False]
    assert read(text, gaps_as_zero=False).isna().sum().tolist() == [0, 1, 1, 1]


def test_the_last_column_of_half_a_table_is_no_tick_box():
    half = pd.DataFrame(
        np.where(np.tri(9), 0.5 + np.eye(9) / 2, np.nan), [*"abcdefghi"], [*"abcdefghi"]
    )
    pd.testing.assert_frame_equal(read(half.to_csv()), half)


def test_repeated_names_are_made_distinct():
    reading = inspect_file(b"zone;n;n;n_2;n\nEst;1;2;3;4\nSud;5;6;7;9\n")
    assert reading.table.loc["Est"].to_dict() == {"n": 1, "n_2_": 2, "n_2": 3, "n_3": 4}
    assert any("“n_3”" in note for note in reading.notes)


@pytest.mark.parametrize(
    "text",
    [
        "14 clerk TENT\n52 nurse TENT\n31 clerk INN\n",
        "ann,3,3\nbob,1,2\ncy,4,1\n",
        "yes,no,yes\nno,no,yes\nyes,yes,no\n",
    ],
)
def test_a_first_line_of_data(text):
    assert len(read(text)) == 3


def test_questions_named_after_an_answer_keep_their_names():
    assert list(read("lunch,tea\nlunch,no tea\nno lunch,tea\nlunch,tea\n")) == ["lunch", "tea"]


@pytest.mark.parametrize(
    "text",
    [
        "town a b c d\na 0\nb 30 0\nc 40 50 0\nd 50 40 30 0\n",
        "Roads\n\n;a;b;c;d\na\nb;30\nc;40;50,0\nd;50;40;30\n",
        "a,b,c,d\na,0,30,40,50\nb,0,50,40\nc,0,30\nd,0\n",
        "   a  b  c\nb 30\nc 40 50\nd 50 40 30\n",
        "a 0\nb 30 0\nc 40 50 0\nd 50 40 30 0\n",
    ],
)
def test_half_a_table_of_distances(text):
    """The corners of a rectangle lie 20 and 15 from its axes."""
    assert np.allclose(fw.pcoa(read(text)).eigenvalues["eigenvalue"][:2], [400, 225])


@pytest.mark.parametrize("encoding", ["mac_roman", "cp1252", "utf-8"])
def test_lines_that_end_as_on_a_mac(encoding):
    raw = FRENCH.replace("\n", "\r").encode(encoding)
    assert read_table(raw).index.tolist() == ["Isère", "Rhône", "Côte-d’Or"]
    assert read_table("nom;x\rcafé;1\rthé;2".encode(encoding)).index.tolist() == ["café", "thé"]


def test_a_guessed_encoding_is_in_sight_and_warns_only_of_odd_words():
    (doubt,) = inspect_file(FRENCH.encode("cp1252")).doubts
    assert ("“Région”" in doubt.cause, doubt.option) == (True, "encoding")
    assert not warned(FRENCH.encode("cp1252"))
    polish = "city;x\nŁódź;1\nOpole;2\n".encode("cp1250")
    (warning,) = warned(polish)
    assert re.search("“£ódŸ”.*encoding='cp1250'", warning)
    assert not warned(polish, encoding="cp1250")


def test_na_among_codes_is_a_code():
    text = "x;region\n1,5;EU\nNA;NA\n2;AS\n2;EU\n"
    assert read(text)["region"].tolist() == ["EU", "NA", "AS", "EU"]
    assert read(text)["x"].isna().sum() == 1
    assert read(text, missing="NA")["region"].isna().sum() == 1


@pytest.mark.parametrize("twin", ["yes", "YES", "Yes.", "Ｙｅｓ"])
def test_spellings_of_one_answer_are_merged(twin):
    table = read(f"x;says\n1;{twin}\n2;No\n3;Yes\n4;Yes\n5;no\n6;\n")
    assert table["says"].fillna("").tolist() == ["Yes", "No", "Yes", "Yes", "No", ""]


@pytest.mark.parametrize("cells", ["Aa aa AA aa aa", "CLAY Clay KARPOV Karpov Nool"])
def test_codes_and_names_that_differ_by_case_stay_apart_with_a_warning(cells):
    raw = ("x;kind" + "".join(f"\n1;{cell}" for cell in cells.split())).encode()
    with pytest.warns(fw.FileWarning, match="different categories"):
        assert read_table(raw)["kind"].tolist() == cells.split()


def test_zero_is_offered_for_blank_counts():
    (warning,) = warned(COUNTS.encode())
    assert "gaps_as_zero=True" in warning
    table = read(COUNTS, gaps_as_zero=True)
    assert table.to_numpy().tolist() == [[40, 0, 3], [0, 55, 2], [12, 7, 31]]
    assert (table.dtypes == "int64").all()
    assert not warned(COUNTS.encode(), gaps_as_zero=False)
    assert not warned(COUNTS.replace(";7;", ";0;").encode())


def test_doubts_make_one_warning_which_their_keywords_lift():
    raw = b"a;1,5;2\nb;2,5;abs\nc;0,5;7\nd;1;3\n"
    (warning,) = warned(raw)
    assert re.search(r"(?s)header=1.*missing=\['abs'\]", warning)
    assert not warned(raw, header=False, missing="abs")
    with warnings.catch_warnings(action="error"):
        assert {doubt.option for doubt in inspect_file(raw).doubts} >= {"header", "missing"}


def test_a_refusal_keeps_the_first_rows_and_the_guesses():
    with pytest.raises(FileError, match="header=1") as refusal:
        read_table(b"age;18;40\nFR;5;6\nDE;7;8\n")
    doubt, partial = refusal.value.doubt, refusal.value.partial
    assert (doubt.option, doubt.values, partial.options["separator"]) == ("header", (1, False), ";")
    assert partial.table.loc[2].tolist() == ["FR", "5", "6"]


def test_no_cause_or_note_names_a_keyword():
    named = {key for key, texts in entries("file").items() if "=" in "".join(texts.values())}
    assert named == {"try_keyword"}


def long_file(changes, separator=";"):
    rows = [f'"r{k}";{k % 89},5;{10_000 + k};oui' for k in range(2, 20_000)]
    lines = dict(enumerate(["id;x;zip;says", *rows], 1)) | changes
    return "\n".join(lines.values()).replace(";", separator)


@pytest.mark.parametrize("separator", [";", " ", "¦"])
@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("a;NA;5;non", [None, 5, "non"]),
        ("a;-;01000;NA", [None, "01000", None]),
        ('a;"1 200,5";5;"b\nc"', [1200.5, 5, "b\nc"]),
        ("a;1;abs;TRUE", [1, "abs", "TRUE"]),
    ],
)
def test_cells_deep_in_a_long_file(line, expected, separator):
    raw = long_file({15_000: line}, separator).encode()
    table = inspect_file(raw, separator=separator).table
    assert [None if pd.isna(cell) else cell for cell in table.loc["a"]] == expected
    assert (len(table), table["x"].iloc[-1]) == (19_998, 19_999 % 89 + 0.5)


@pytest.mark.parametrize("line", ["a;1;2", "a;1;2;b;c", '"a;1";2;b', 'a;1;2;"b'])
def test_a_bad_line_deep_in_a_long_file_is_named(line):
    with pytest.raises(FileError, match=r"ine 15000\b"):
        read_table(long_file({15_000: line}).encode())


@pytest.mark.parametrize(("names", "rows"), [(";;", ""), ("", ";"), (";;", ";;")])
def test_separators_at_the_end_of_long_files_lines(names, rows):
    first, *body = long_file({}).split("\n")
    padded = "\n".join([first + names, *(line + rows for line in body)])
    pd.testing.assert_frame_equal(read_table(padded.encode()), read_table(long_file({}).encode()))


def test_lines_deep_in_a_long_file_keep_their_numbers():
    raw = long_file({15_000: "a;abs;5;non"}).encode()
    assert "line 15000 says" in warned(raw)[0]
    assert read_table(raw, skip=15_000)["x"].dtype == float
    assert len(read_table(long_file({15_000: ";;;"}).encode())) == 19_997


@pytest.mark.parametrize("size", [9, 900])
def test_merged_cells_and_codes_that_look_like_powers(size):
    regions = np.repeat(["North", "South", "East"], size // 3)
    table = pd.DataFrame(
        {"region": regions, "x": np.arange(size) / 4, "form": ["1E1", "2E1", "1E2"] * (size // 3)}
    )
    saved = table.assign(region=table["region"].drop_duplicates()).to_csv(index=False)
    with pytest.warns(UserWarning, match="fill_down=False"):
        assert read_table(saved.encode()).to_dict("list") == table.to_dict("list")
    assert read_table(saved.encode(), fill_down=False)["region"].count() == 3


def test_blocks_of_one_row_are_filled_on_demand():
    raw = b"region,remark,x\nNorth,late,1\n,,2\nSouth,,3\nEast,late,4\n,,5\n"
    assert read_table(raw)["region"].count() == 3
    table = read_table(raw, fill_down=True)
    assert table["region"].tolist() == ["North", "North", "South", "East", "East"]
    assert table["remark"].count() == 2


@pytest.mark.parametrize("size", [9, 900])
@pytest.mark.parametrize("gap", [False, True])
def test_long_keys_are_text_and_a_large_amount_is_a_number(size, gap):
    keys, amounts = [str(10**17 + k) for k in range(size)], [2 * 10**16, *range(2, size + 1)]
    keys[3] = "" if gap else keys[3]
    lines = (f"r{k},{key},{amounts[k]}" for k, key in enumerate(keys))
    table = read_table("\n".join(["name,key,gdp", *lines]).encode())
    assert table["key"].fillna("").tolist() == keys
    assert table["gdp"].tolist() == amounts


def test_a_first_line_of_data_is_never_lost_in_silence():
    answers = b"F,yes,town\nM,no,farm\nF,no,town\nM,yes,farm\n"
    with pytest.warns(UserWarning, match="header=1"):
        assert len(read_table(answers)) == 4
    with pytest.warns(UserWarning, match="header=False"):
        read_table(b"Ana,1,2,3\nBob,3,1,4\nCid,2,5,1\nDan,5,5,2\n")
    assert len(read_table(b"milk,tea\nmilk,no tea\nno milk,tea\n")) == 2


@pytest.mark.parametrize("first", ["1,2,3", "12,15,9"])
def test_a_header_may_lack_its_last_names(first):
    table = read_table(f"name,mark,,\nA,{first}\nB,3,1,4\nC,2,7,1\nD,5,5,2\n".encode())
    assert (table.index.tolist(), table.columns.tolist()) == (list("ABCD"), ["mark", "V3", "V4"])


@pytest.mark.parametrize(
    ("start", "name"), [(b"<html><table>", "HTML"), (bytes(12) + b"\xc2\xea\x81\x60", "SAS")]
)
def test_another_format_is_named(start, name):
    with pytest.raises(DataError, match=name):
        read_table(start)


def test_the_time_that_a_form_took_is_no_answer():
    table = (
        fw.datasets.tea().iloc[:, :6].assign(**{"Duration (in seconds)": np.arange(300) * 7 % 97})
    )
    assert "Duration (in seconds)" not in fw.famd(table).roles


@pytest.mark.parametrize("rows", [6, 3000])
def test_a_dash_is_a_gap_among_numbers_and_an_answer_among_words(rows):
    lines = [f"r{k};{'-' if k % 3 == 1 else k + 0.5};{'+-'[k % 2]}" for k in range(rows)]
    table = fw.read_table("\n".join(["id;size;sign", *lines]).encode())
    assert table["size"].isna().tolist() == [k % 3 == 1 for k in range(rows)]
    assert table["size"].iloc[2] == 2.5
    assert table["sign"].tolist()[:2] == ["+", "-"]


def test_a_blank_line_and_a_cell_of_two_lines_deep_in_a_long_file():
    lines = [f"row {k},{k},plain words" for k in range(60_000)]
    lines[40_000] = 'row 40000,40000,"two\nlines"\n'
    table = fw.read_table("\n".join(["id,n,text", *lines]).encode())
    assert table["n"].tolist() == list(range(60_000))
    assert table.loc["row 40000", "text"] == "two\nlines"


@pytest.mark.parametrize("size", [9, 9000])
@pytest.mark.parametrize("mark", [";", " "])
def test_answers_that_look_the_same_are_the_same_all_along_a_file(size, mark):
    spellings = ['"très bien"', '"tre\u0300s bien"', "très\u00a0bien"] * (size // 3)
    lines = (
        f"e\u0301{k}{mark}{answer}{mark}1\u00a0{k % 900 + 100}"
        for k, answer in enumerate(spellings)
    )
    table = read_table("\n".join([mark.join(["nom", "e\u0301tat", "prix"]), *lines]).encode())
    assert set(table["état"]) == {"très bien"}
    assert table.index.tolist() == [f"é{k}" for k in range(size)]
    assert table["prix"].tolist() == [1100 + k % 900 for k in range(size)]


def test_blocks_may_lie_within_blocks_but_remarks_are_not_spread():
    raw = b"region,sex,x\nN,M,1\n,,2\n,F,3\n,,4\nS,M,5\n,,6\n,F,7\n,,8\n"
    assert "".join(fw.inspect_file(raw).table["sex"]) == "MMFFMMFF"
    remarks = b"sex,other,x\nM,cat,1\nF,,2\nM,,3\nF,dog,4\nM,,5\n"
    assert read_table(remarks)["other"].count() == 2
    years = b"year,x\n2019,1.5\n,2\n2020,3\n,4\n"
    assert "fill_down=True" in warned(years)[0]
    assert read_table(years, fill_down=True)["year"].tolist() == [2019, 2019, 2020, 2020]


@pytest.mark.parametrize("more", [0, 9000])
def test_ditto_marks_swallow_no_row(more):
    rows = ["Al;30;good"] * more + ['Bo;41;"', "Cy;22;7", "", 'Di;50;"', "Ed;33;good"]
    table = read_table("\n".join(["name;age;view", *rows]).encode(), row_labels=False)
    assert table["age"].tolist()[-4:] == [41, 22, 50, 33]
    assert read_table(b'n,text\n1,"Well\nyes, no"\n2,b\n')["text"][0] == "Well\nyes, no"


@pytest.mark.parametrize(
    ("top", "names"),
    [
        ("job;Men;;Women;\n;Yes;No;Yes;No", ["Men Yes", "Men No", "Women Yes", "Women No"]),
        (
            ";Men;;Women;\njob;2020;2021;2020;2021",
            ["Men 2020", "Men 2021", "Women 2020", "Women 2021"],
        ),
        (
            "id;Age;Hours;;Why?\n;Response;Film;Sport;Open-Ended Response",
            ["Age", "Hours Film", "Hours Sport", "Why?"],
        ),
    ],
)
def test_names_on_two_lines(top, names):
    raw = f"{top}\na;1;2;3;4\nb;5;3;2;8\nc;4;4;1;2\n".encode()
    table = read_table(raw)
    assert (table.columns.tolist(), table.index.tolist()) == (names, ["a", "b", "c"])
    assert read_table(raw, **table.attrs["read_with"]).equals(table)


def test_long_keys_stay_apart_beside_a_gap_and_a_shorter_key():
    keys = ["100000000000000001", "100000000000000002", "", "999999999999999"]
    raw = "\n".join(["name;key", *(f"r{k};{key}" for k, key in enumerate(keys))]).encode()
    assert read_table(raw)["key"].fillna("").tolist() == keys


def test_naming_one_stray_word_leaves_the_doubt_about_the_next():
    raw = b"name;age;pay\na;30;10\nb;NSP;12\nc;41;Refus\nd;22;15\ne;25;11\n"
    with pytest.warns(fw.FileWarning, match="Refus"):
        read_table(raw, missing="NSP")


@pytest.mark.parametrize("twin", ["D’accord ici", "D'accord  ici", "D'accord ici\u200b"])
def test_apostrophes_and_spaces_make_no_other_answer(twin):
    answers = ["D'accord ici"] * 4 + [twin, "Jamais", "Jamais"]
    table = read_table("\n".join(["view;x", *(f"{x};1,5" for x in answers)]).encode())
    assert table["view"].value_counts().to_dict() == {"D'accord ici": 5, "Jamais": 2}


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
@pytest.mark.parametrize("names", [None, ["job"], ["job", "town"]])
@pytest.mark.parametrize("lower", [[["Yes", "No"]], [[2020, 2021]], [[2020, 2021], ["n", "mean"]]])
@pytest.mark.parametrize("titled", [False, True])
def test_what_pandas_writes_for_columns_on_several_levels(tmp_path, suffix, names, lower, titled):
    header = pd.MultiIndex.from_product([["Men", "Women"], *lower])
    header.names = list("pqr")[: header.nlevels] if titled else header.names
    values = np.random.default_rng(0).integers(99, size=(4, len(header)))
    levels = [list("abcd"), list("uvuv")][: len(names or [0])]
    table = pd.DataFrame(values, pd.MultiIndex.from_arrays(levels, names=names), header)
    table.index = table.index if len(levels) > 1 else table.index.get_level_values(0)
    (table.to_csv if suffix == "csv" else table.to_excel)(path := tmp_path / f"t.{suffix}")
    found = read_table(path).select_dtypes("number")
    assert found.columns.tolist() == [" ".join(map(str, name)) for name in header]
    assert (found.index.tolist(), found.to_numpy().tolist()) == (list("abcd"), values.tolist())


@pytest.mark.parametrize("cells", ["T1,T2,T1,T2\nAl,A,B,C,A", "1,2,1,2\nAl,5,6,7,8"])
def test_a_second_line_with_no_label_holds_names(cells):
    last = cells.partition("Al")[2]
    reading = fw.inspect_file(f"Pupil,Maths,,Art,\n,{cells}\nBo{last}\nCy{last}\n".encode())
    table, doubted = reading.table, [x.option for x in reading.doubts if not x.slight]
    assert doubted == (["header"] if cells[0] == "1" else [])
    assert table.index.tolist() == ["Al", "Bo", "Cy"]
    assert [name.split()[0] for name in table] == ["Maths", "Maths", "Art", "Art"]


def test_a_quoted_cell_that_looks_like_rows_stays_one_cell_with_a_warning():
    raw = b'name,a,note\nAl,1,"Marks:\nart,9,poor"\nBo,3,ok\nCy,5,ok\n'
    with pytest.warns(fw.FileWarning, match="line 2"):
        assert read_table(raw).index.tolist() == ["Al", "Bo", "Cy"]


def test_remarks_in_the_first_column_are_not_filled_down():
    raw = b"remark,pupil,x\nlate,Al,1\n,Bo,2\nnew,Cy,3\n,Di,4\n,Ed,5\n"
    with pytest.warns(fw.FileWarning, match="fill_down=True"):
        assert read_table(raw)["remark"].count() == 2


def test_genotypes_stay_apart_and_large_round_amounts_are_numbers():
    types = ["AaBbCc", "AABBCC", "aabbcc"] * 3
    raw = "\n".join(["type,gdp", *(f"{x},{k + 11}{'0' * 15}" for k, x in enumerate(types))])
    table = fw.inspect_file(raw.encode()).table
    assert table.to_dict("list") == {"type": types, "gdp": [k * 10**15 for k in range(11, 20)]}


def test_genotypes_stay_apart_beside_a_word_of_more_spellings():
    types = ["AaBbCc", "AABBCC", "unknown", "Unknown", "UNKNOWN"] * 4
    raw = "\n".join(["type,size", *(f"{x},{k}" for k, x in enumerate(types))])
    assert fw.inspect_file(raw.encode()).table["type"].tolist() == types


@pytest.mark.parametrize("note", ["(1) Provisoire", "1. Données provisoires", "¹ Hors Mayotte"])
def test_numbered_footnotes_are_no_rows(note):
    raw = f"town;a;b\nx;1;2\ny;3;4\nz;5;7\n;;\n{note};;\nSource : Insee;;\n".encode()
    assert read_table(raw).index.tolist() == [*"xyz"]


@pytest.mark.parametrize("rows", [12, 5_000])
def test_short_lines_can_end_in_gaps(rows):
    clean = ["id;q1;q2;q3", *(f"r{k};yes;{'no;no' if k % 3 else ';'}" for k in range(rows))]
    trimmed = "\n".join(line.rstrip(";") for line in clean).encode()
    with pytest.raises(fw.DataError, match=r"have fewer cells.*pad_lines=True"):
        read_table(trimmed)
    expected = read_table("\n".join(clean).encode())
    pd.testing.assert_frame_equal(read_table(trimmed, pad_lines=True), expected)


@pytest.mark.parametrize("rows", [6, 3_000])
def test_names_that_are_repeated_among_the_rows_are_left_out(rows):
    lines = ["id,size,kind", *(f"r{k},{k % 7}.5,{'ab'[k % 2]}" for k in range(rows))]
    joined = "\n".join([*lines[: rows // 2], lines[0], *lines[rows // 2 :]]).encode()
    with pytest.warns(fw.FileWarning, match=f"Line {rows // 2 + 1:,}".replace(",", ",?")):
        table = read_table(joined)
    pd.testing.assert_frame_equal(table, read_table("\n".join(lines).encode()))
    pd.testing.assert_frame_equal(table, read_table(joined, **table.attrs["read_with"]))


def test_a_row_whose_answers_are_the_names_stays():
    raw = b"tea,milk\nno tea,milk\ntea,milk\ntea,no milk\nno tea,no milk\n"
    assert len(read_table(raw)) == 4


SURVEY = ["sex;q1;q2;q3", *(f"{'FM'[k % 2]};a{k % 3};b{k % 4};c{k % 5}" for k in range(40))]


@pytest.mark.parametrize(
    "again", ["\ufeffsex;q1;q2;q3", "SEX;Q1;Q2;Q3", "gender;q1;q2;q3", "sex ;q1 ;q2 ;q3 "]
)
def test_a_joined_file_may_spell_its_names_otherwise(again):
    reading = fw.inspect_file("\n".join([*SURVEY[:21], again, *SURVEY[21:]]).encode())
    pd.testing.assert_frame_equal(reading.table, read_table("\n".join(SURVEY).encode()))
    assert reading.options["skip"] == [22]


def test_a_joined_file_whose_columns_change_order_is_refused():
    with pytest.raises(fw.DataError, match="Line 22 gives the column names again"):
        read_table("\n".join([*SURVEY[:21], "sex;q2;q1;q3", *SURVEY[21:]]).encode())


def test_years_that_are_repeated_as_names_are_no_row():
    raw = b",1990,2000,2010\na,1,2,4\nb,3,1,5\n,1990,2000,2010\nc,7,2,2\nd,1,8,3\n"
    assert fw.inspect_file(raw).table.index.tolist() == [*"abcd"]


def test_footnotes_of_two_cells_are_no_respondents():
    raw = "\n".join([*SURVEY, "Source :;Enquête;;", "Champ :;18-79 ans;;"]).encode()
    assert len(read_table(raw)) == 40


@pytest.mark.parametrize(
    ("top", "names"),
    [
        (
            "town;Jobs;;Aid;\n;2010;2020;2012;2018",
            ["Jobs 2010", "Jobs 2020", "Aid 2012", "Aid 2018"],
        ),
        ("item;Mark;;;\n;1;2;3;4", ["Mark 1", "Mark 2", "Mark 3", "Mark 4"]),
    ],
)
def test_numbers_under_groups_are_names(top, names):
    table = fw.inspect_file(f"{top}\na;5;6;7;9\nb;8;1;2;2\nc;3;3;9;4\n".encode()).table
    assert (table.columns.tolist(), table.index.tolist()) == (names, [*"abc"])


TICKS = pd.DataFrame(
    np.random.default_rng(0).random((900, 3)) < 0.4, columns=["bus", "car", "bike"]
)


@pytest.mark.parametrize("rows", [31, 900])
@pytest.mark.parametrize("mark", ["x", "1", None])
def test_people_who_ticked_nothing_are_rows(rows, mark):
    """A box holds a mark, or its own name."""
    ticks = pd.concat([TICKS[:rows], TICKS[TICKS["bus"]][:1]], ignore_index=True)
    text = ticks.apply(lambda box: box.map({True: mark or box.name})).to_csv(index=False)
    table = read(text)
    assert (table if mark else table.notna()).equals(ticks)
    assert warned(text.encode()) == []


def test_empty_lines_after_the_last_tick_may_be_padding():
    text = "bus,car,bike\nx,,x\n,x,\n,,\nx,x,\n,,x\n,,\n,,\n"
    assert "Lines 7 and 8 are empty, at the end" in warned(text.encode())[0]
    assert [len(read(text, **x)) for x in ({}, {"skip": []}, {"skip": [4, 7, 8]})] == [5, 7, 4]


@pytest.mark.parametrize("text", ["age,bus\n31,x\n,\n45,\n27,x\n", "a,b\nx,\n\n,x\nx,x\n"])
def test_a_line_that_sets_rows_apart_is_nobody(text):
    assert len(read(text)) == 3


def test_boxes_that_hold_their_name_or_no_are_under_their_names():
    answers = TICKS[:30].apply(lambda box: box.map({True: box.name, False: "No"}))
    assert read(answers.to_csv(index=False)).to_dict() == answers.to_dict()


@pytest.mark.parametrize("rows", [4, 900])
def test_a_new_page_repeats_the_title_and_both_lines_of_names(rows):
    top = "Table 3;;;;\ntown;Men;;Women;\n;yes;no;yes;no\n"
    pages = ["".join(f"{x}{k};{k};7;{k % 5};9\n" for k in range(rows)) for x in "ab"]
    assert read(top + top.join(pages)).equals(read(top + "".join(pages)))


def test_subtotals_of_one_name_leave_the_rows_their_labels():
    text = "town,a,b\nBrest,1,2\nRennes,4,8\nSubtotal,5,10\nCaen,3,3\nRouen,9,1\nSubtotal,12,4\n"
    for name in ("Subtotal", "Mean"):
        labels = read(text.replace("Subtotal", name)).index
        assert labels.tolist() == ["Brest", "Rennes", name, "Caen", "Rouen", name]


@pytest.mark.parametrize("rows", [3, 900])
def test_full_width_numbers_are_numbers_and_powers_are_not(rows):
    raw = "x,area\n" + "1.5,10²\n" * rows + "\uff0d\uff11\uff12\uff0e\uff15,10²\n"
    table = read_table(raw.encode())
    assert (table["x"].iloc[-1], table["area"].iloc[-1]) == (-12.5, "10²")


@pytest.mark.parametrize("pad", ["", ";;;"])
@pytest.mark.parametrize("under", ["", ";%;%;km\n", "CODE;P21;T21;S21\n"])
def test_page_numbers_footers_and_units_go_with_the_repeated_names(pad, under):
    pages = ["".join(f"{x}{k};{k};{7 - k};{k % 5}\n" for k in range(9)) for x in "abc"]
    names = "town;young;old;area\n"
    text = "".join(
        f"Towns, page {k}{pad}\n{names}{under}{page}Printed on 3 May{pad}\n"
        for k, page in enumerate(pages, 1)
    )
    assert read(text).equals(read(names + "".join(pages)))


def test_joined_surveys_keep_the_people_who_ticked_little():
    part = "id,bus,car,bike\n{0}1,x,x,\n{0}2,,x,x\n{0}3,x,,x\n{0}4,,,\n".format
    assert len(read(part("a") + part("b"))) == 8


@pytest.mark.parametrize("step", [1, 10])
def test_empty_lines_at_even_steps_are_nobody(step):
    ticks = TICKS[TICKS.any(axis=1)][:60].reset_index(drop=True)
    names, *rows = ticks.map({True: "x", False: ""}.get).to_csv(index=False).splitlines(True)
    blocks = ("".join(rows[k : k + step]) for k in range(0, 60, step))
    assert read(names + ",,\n".join(blocks)).equals(ticks)


def test_ticks_in_either_case_and_over_their_count():
    ticks = pd.concat([TICKS[:40], TICKS[TICKS["bus"]][:1]], ignore_index=True)
    text = ticks.map({True: "1", False: ""}.get).to_csv(index=False)
    assert read(text.replace("1", "x", 20).replace("1", "X")).equals(ticks)
    for mark in "1x":
        tallied = text.replace("1", mark) + ",".join(map(str, ticks.sum()))
        assert read(tallied).equals(ticks)
        assert read(tallied + "\n" + ",".join(map("{:.0%}".format, ticks.mean()))).equals(ticks)


def test_empty_lines_before_each_new_name_are_nobody():
    blocks = ["A,x,\n,,x\n,x,x\n", "B,,x\n,x,\n", "C,x,x\n,x,\n,,x\n,x,\n"]
    assert len(read("product,sweet,sour\n" + ",,\n".join(blocks))) == 9


def test_sites_with_no_figures_are_no_footer_and_no_codes():
    names, rows = "site,a,b,c\n", "s2,1,2,3\ns3,4,1,8\ns4,2,2,7\ns5,,,\n"
    assert len(read(names + rows + names + rows.replace("s", "t"))) == 8
    assert len(read(names + "s1,n.d.,<LQ,traces\n" + rows)) == 5


@pytest.mark.parametrize("between", [",,\n" * 30, "bus,car,bike\n"])
def test_two_batches_of_ticks_keep_their_people_and_gain_none(between):
    ticks = pd.concat([TICKS[TICKS["bus"]][:1], TICKS[:40], TICKS[TICKS["car"]][:1]])
    names, rows = ticks.map({True: "x", False: ""}.get).to_csv(index=False).split("\n", 1)
    assert read(f"{names}\n{rows}{between}{rows}").equals(pd.concat([ticks] * 2, ignore_index=True))
