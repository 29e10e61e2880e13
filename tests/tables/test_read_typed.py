"""SPSS, Stata, R and Parquet files. typed/write.R holds the data, and wrote the files."""

import gzip
import io
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import facto_widgets as fw
from facto_widgets.tables.read.outcome import FileError
from facto_widgets.tables.read.typed import is_typed, r_objects, stored

FILES = Path(__file__).parent / "typed"
ANSWERS, EIGENVALUES = (pd.read_csv(FILES / f"{name}.csv") for name in ("answers", "eigenvalues"))
LEVELS = {
    "region": ["Sud", "Île-de-France", "Nord"],
    "diploma": ["Sans diplôme", "CAP", "Bac", "Études supérieures"],
    "music": ["Variétés", "Rock", "Opéra, chœurs"],
    "vote": ["Oui", "Non"],
}
LABELLED = ["survey.sav", "survey.zsav", "survey.dta", "survey_12.dta", "survey.rds"]
FACTORS = ["factors_bzip2.rds", "factors_xz.rds", "factors_plain.rds", "factors_ascii.RData"]
GAP = None


def content(name):
    if name == "survey.parquet":
        return ANSWERS.astype({c: pd.CategoricalDtype(x) for c, x in LEVELS.items()}).to_parquet()
    return (FILES / name).read_bytes()


def read(name, **options):
    return fw.inspect_file(content(name), **options)


def cells(column):
    return [GAP if pd.isna(value) else value for value in column]


def refusal(raw, **options):
    with pytest.raises(FileError) as caught:
        fw.inspect_file(raw, **options)
    return caught.value


def cause(raw, **options):
    error = refusal(raw, **options)
    return (error.doubt.cause if error.doubt else error.message).key.partition(".")[2]


def patched(raw, position, value):
    return raw[:position] + value + raw[position + len(value) :]


@pytest.mark.parametrize("name", [*LABELLED, *FACTORS, "survey.parquet"])
def test_a_survey_gives_the_answers_and_eigenvalues_that_r_finds(name, explore):
    table = read(name).table
    assert table.astype(str).equals(ANSWERS)
    analysis = explore(table).analysis
    assert analysis.variances[:2] == pytest.approx(EIGENVALUES["mca"])
    assert analysis.categories.labels == [(c, x) for c in LEVELS for x in LEVELS[c]]
    assert not analysis.categories.trails
    if name in LABELLED:
        assert table.attrs["descriptions"]["diploma"] == "Quel est votre diplôme le plus élevé ?"


@pytest.mark.parametrize("name", ["awkward.sav", "awkward.dta", "awkward.rds"])
def test_what_surveys_hold(name):
    reading = read(name)
    table = reading.table
    assert cells(table["left_right"]) == [0, 3, 5, 10, 7, 2, GAP, 5]
    assert cells(table["age"]) == [18, 25, GAP, 40, 89, 33, 61, 72]
    assert cells(table["income"]) == [1200.5, GAP, 900, GAP, 3000, GAP, 0, 1500]
    assert cells(table["trust"]) == ["Low", "High", GAP, "High", "Low", GAP, GAP, "Low"]
    assert cells(table["town"]) == ["Brest", GAP, "Lille", "Brest", GAP, "Nice", "Nice", "Lille"]
    assert cells(table["day"]) == [*pd.date_range("2024-02-28", periods=7), GAP]
    assert list(table["job"].cat.categories) == ["Worker", "Clerk", "Other (3)", "Other (4)", "7"]
    assert list(table["opinion"].cat.categories) == ["Yes", "No", "Don't know"]
    assert cells(fw.as_numbers(table, "opinion")["opinion"]) == [1, 2, GAP, 1, 2, GAP, 1, 2]
    (doubt,) = reading.doubts
    assert (doubt.option, doubt.cause.places["labels"]) == ("missing", ["Refusal", "Refused"])
    if name != "awkward.dta":
        assert cells(table["sex"])[:3] == ["Man", "Woman", GAP]
        assert table["size"].dtype == pd.CategoricalDtype(["S", "M", "L"], ordered=True)


def test_named_gaps_add_to_the_guess():
    reading = read("awkward.dta", missing=["Don't know", "89"])
    assert cells(reading.table["age"]) == [18, 25, GAP, 40, GAP, 33, 61, 72]
    assert cells(reading.table["opinion"])[:3] == ["Yes", "No", GAP]
    assert read("awkward.dta", **reading.options).table.equals(reading.table)
    assert [doubt.cause.key for doubt in reading.doubts] == ["typed.non_answers"]


@pytest.mark.parametrize(
    ("values", "labels", "expected"),
    [
        ([-3, -1, 0, 2, 3], {-3: "Cold", 3: "Hot"}, [-3, -1, 0, 2, 3]),
        ([1, 2, 3, 4, 5], {1: "No", 3: "No opinion", 5: "Yes"}, [1, 2, 3, 4, 5]),
        ([0, 1, 2, 3], {0: "Left", 1: "1", 2: "2", 3: "Right"}, [0, 1, 2, 3]),
        ([0, 1, 8, 9], {8: "NSP", 9: "Refus"}, [0, 1, GAP, GAP]),
        ([20, 35, -2, 999], {-2: "Filter", 999: "Sin dato"}, [20, 35, GAP, GAP]),
        ([50, 99, 70, 150], {99: "Don’t know"}, [50, GAP, 70, 150]),
        ([40, 85, 90, 99], {99: "99 or older"}, [40, 85, 90, 99]),
        ([0, 1, 1], {1: "Ticked"}, ["0", "Ticked", "Ticked"]),
    ],
)
def test_partly_labelled_variables(values, labels, expected):
    file = io.BytesIO()
    pd.DataFrame({"x": values}).to_stata(
        file, write_index=False, value_labels={"x": labels}, version=118
    )
    assert cells(fw.inspect_file(file.getvalue()).table["x"]) == expected


@pytest.mark.parametrize("name", ["survey.sav", "survey_12.dta", "factors_plain.rds"])
def test_old_encodings(name):
    """Words of the same length in Windows-1252, and R's mark of UTF-8 taken off."""
    raw = content(name).replace(b"\0\0\x80\x09", b"\0\0\0\x09")
    for letter in "éôÉÎœ":
        raw = raw.replace(letter.encode(), letter.encode("cp1252") * 2)
    reading = fw.inspect_file(raw)
    assert reading.table["music"].cat.categories[2] == "Opééra, chœœurs"
    assert reading.options["encoding"] == "cp1252"
    assert (
        fw.inspect_file(raw, encoding="cp1250").table["music"].cat.categories[2].endswith("śśurs")
    )
    assert refusal(raw, encoding="utf-8").doubt.option == "encoding"


def test_a_workspace_offers_its_tables(explore):
    reading = read("workspace.RData")
    assert reading.sheets[:6] == [
        "counts",
        "measures",
        "three_way",
        "plain",
        "distances",
        "parts$first",
    ]
    assert [doubt.option for doubt in reading.doubts] == ["sheet"]
    assert reading.table.equals(pd.read_csv(FILES / "measures.csv", index_col=0))
    assert explore(reading.table).analysis.variances[:2] == pytest.approx(EIGENVALUES["pca"])
    counts = read("workspace.RData", sheet="counts").table
    assert (list(counts.index), list(counts)) == (LEVELS["region"], LEVELS["diploma"])
    assert fw.ca(counts).variances[:2] == pytest.approx(EIGENVALUES["ca"])
    assert "measures" in refusal(content("workspace.RData"), sheet="mesures").message


def test_other_shapes_of_r():
    def table(name):
        return read("workspace.RData", sheet=name).table

    assert table("plain").to_dict("list") == {"V1": [1, 2, 3], "V2": [4, 5, 6]}
    assert list(table("parts$first").index) == ["February", "May", "July"]
    sides = ["region", "vote", "music"]
    counts = table("three_way").set_index(sides)["Freq"]
    assert counts[counts > 0].to_dict() == ANSWERS.value_counts(sides).to_dict()
    points = table("measures").to_numpy()
    assert np.allclose(table("distances"), np.linalg.norm(points[:, None] - points, axis=2))
    odd = table("odd")
    assert list(odd) == ["id", "yes", "gap", "at", "scaled", "pair.x", "pair.y", "latin"]
    second = [2, GAP, GAP, pd.Timestamp("2024-07-01 12:30:01"), 0, 2, 5, "œuf"]
    assert cells(odd.iloc[1]) == second


def test_row_labels():
    assert read("workspace.RData", row_labels=False).table["row"][0] == "January"
    assert read("survey.dta", row_labels="vote").table.index.tolist() == ANSWERS["vote"].tolist()
    assert cause(content("survey.dta"), row_labels="votes") == "unknown_labels"
    cities = fw.datasets.temperatures()
    for written in (cities, cities.reset_index()):
        pd.testing.assert_frame_equal(fw.inspect_file(written.to_parquet()).table, cities)


def test_parquet_keeps_labels_and_leaves_lists_out():
    table = read("survey.dta").table
    again = fw.read_table(table.to_parquet())
    assert all(again.attrs[key] == table.attrs[key] for key in ("descriptions", "codes"))
    reading = fw.inspect_file(pd.DataFrame({"a": [1, 2], "b": [[1], [2, 3]]}).to_parquet())
    assert list(reading.table) == ["a"]
    assert reading.notes[-1].key == "typed.left_out"


@pytest.mark.parametrize(
    "raw",
    [b"", b"PAR1,PAR2\n1,2", b"X\n1\n2\n", b"A\n2\n3\n4\n", b"$FL2;b\n1;2", gzip.compress(b"a,b")],
)
def test_text_is_not_taken_for_these_formats(raw):
    assert not is_typed(raw)


def test_files_with_nothing_to_read():
    assert cause(content("vector.rds")) == "no_table"
    assert cause(ANSWERS[:0].to_parquet()) == "empty"
    assert cause(content("survey.dta"), sheet="a") == "one_table"
    assert cause(content("survey_12.dta"), encoding="rot13") == "unknown_encoding"


@pytest.mark.parametrize(
    ("name", "library", "in_browser"),
    [
        ("survey.sav", "pyreadstat", "not_in_browser"),
        ("survey.rds", "rdata.parser", "install_in_browser"),
        ("survey.parquet", "pyarrow.parquet", "install_in_browser"),
    ],
)
def test_without_the_library(name, library, in_browser, monkeypatch):
    raw = content(name)
    monkeypatch.setitem(sys.modules, library, None)
    assert f"pip install {library.partition('.')[0]}," in refusal(raw).message
    monkeypatch.setattr(stored, "IN_BROWSER", True)
    assert cause(raw) == in_browser


def test_under_pyodide_limits_are_lower_and_pyarrow_comes_after_pandas():
    code = """if True:
        import sys
        sys.modules["pyarrow"] = None
        import pandas
        del sys.modules["pyarrow"]
        platform, sys.platform = sys.platform, "emscripten"
        from facto_widgets.tables.read import inspect_file, source
        sys.platform = platform
        print(source.MAX_FILE_BYTES, inspect_file(sys.stdin.buffer.read()).table.shape)
    """
    raw = read("awkward.dta").table.to_parquet()
    done = subprocess.run([sys.executable, "-c", code], input=raw, capture_output=True)
    assert done.stdout.strip() == b"50000000 (8, 8)", done.stderr


def test_declared_sizes_are_refused():
    many = (10**9).to_bytes(4, "little")
    assert cause(patched(content("survey.sav"), 80, many)) == "too_many_cells"
    assert cause(patched(content("survey_12.dta"), 6, many)) == "too_many_cells"
    assert cause(content("endless.rds")) == "too_many_cells"


def test_an_spss_file_need_not_count_its_rows():
    assert len(fw.inspect_file(patched(content("survey.sav"), 80, b"\xff" * 4)).table) == 40


def test_compressed_content_is_unpacked_only_up_to_the_limit(monkeypatch):
    for module in (stored, r_objects):
        monkeypatch.setattr(module, "MAX_UNPACKED_BYTES", 10**6)
    # Its end is cut off, which would be the cause if all were unpacked.
    assert cause(gzip.compress(b"X\n\0\0\0\3" + bytes(10**7))[:-9]) == "unpacks_too_large"
    file = io.BytesIO()
    pq.write_table(pa.table({"text": ["a" * 2000] * 2000}), file)
    assert cause(file.getvalue()) == "unpacks_too_large"
    monkeypatch.setattr(r_objects, "MAX_R_OBJECTS", 10)
    assert cause(content("survey.rds")) == "too_many_texts"
    monkeypatch.setattr(stored, "MAX_TYPED_CELLS", 100)
    assert cause(content("survey.parquet")) == "too_many_cells"


@pytest.mark.parametrize("name", [*LABELLED, *FACTORS, "survey.parquet"])
def test_damaged_files(name):
    raw, random = content(name), np.random.default_rng(15)
    for _ in range(1 if name.endswith("sav") else 20):  # each SPSS file starts a process
        short = raw[: random.integers(100, len(raw) - 30)]
        assert "damaged" in refusal(short).message
        try:
            table = fw.inspect_file(patched(raw, random.integers(40, len(raw)), b"\x7f")).table
        except FileError:
            continue
        assert len(table) <= len(ANSWERS)


def test_a_file_that_crashes_pyreadstat_is_refused():
    assert cause(patched(content("awkward.sav"), 183, b"\x7f")) == "damaged"


@pytest.mark.parametrize("dtype", [object, "category"])
def test_answers_that_look_the_same_are_one(dtype):
    answers = pd.Series(
        ["très bien", "tre\u0300s bien", "très\u00a0bien", " ", None, "mal"], dtype=dtype
    )
    table = fw.read_table(pd.DataFrame({"view": answers}).to_parquet())
    assert cells(table["view"]) == [*["très bien"] * 3, None, None, "mal"]


def test_a_flat_table_keeps_its_names_and_unanswered_cells_are_called_so():
    def read(name):
        return fw.read_table(FILES / "tables.RData", sheet=name)

    flat, cube = (read(x).set_index(["Hair", "Eye", "Sex"]) for x in ("flat", "HairEyeColor"))
    assert flat["Freq"].to_dict() == cube["Freq"].to_dict()
    unanswered = read("unanswered")
    assert (unanswered.loc[fw.MISSING, "v"], unanswered.loc["y", fw.MISSING]) == (1, 1)
