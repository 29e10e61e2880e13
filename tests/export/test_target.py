"""An export's name tells the truth, and it destroys nothing."""

import os
from io import StringIO
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import facto_widgets as fw
from tests.analysis.cases import NUMBERS, random_table

TABLE = random_table()[NUMBERS]
ANALYSIS = fw.pca(TABLE)
EXPORTS = pytest.mark.parametrize(
    ("export", "name", "start"),
    [(fw.report, "r.HTM", b"<!doctype html>"), (fw.export_tables, "t.xlsx", b"PK")],
)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("facto_widgets.export.report.picture", lambda *_, **__: b"")


@pytest.mark.parametrize("export", [fw.report, fw.export_tables])
@pytest.mark.parametrize("name", ["out.pdf", "out.csv", "out.xls", "out.html.doc", "out", ""])
def test_another_suffix_is_refused(export, name):
    with pytest.raises(fw.DataError, match=r"ends in \.(html|xlsx)"):
        export(ANALYSIS, name)
    assert not list(Path().iterdir())


@EXPORTS
def test_an_earlier_export_is_replaced(export, name, start):
    export(fw.pca(TABLE[:9]), name)
    Path(name).chmod(0o600)
    before, mode = Path(name).read_bytes(), Path(name).stat().st_mode
    export(ANALYSIS, name)
    assert before != Path(name).read_bytes()
    assert Path(name).read_bytes().startswith(start)
    assert (list(Path().iterdir()), Path(name).stat().st_mode) == ([Path(name)], mode)


@EXPORTS
def test_a_full_disk_leaves_the_earlier_file_whole(export, name, start, monkeypatch):
    def half(path, content):
        with path.open("wb") as file:
            file.write(content[:100])
        raise OSError(28, "No space left on device")

    export(ANALYSIS, name)
    before = Path(name).read_bytes()
    monkeypatch.setattr(Path, "write_bytes", half)
    with pytest.raises(fw.DataError, match="No space left"):
        export(ANALYSIS, name)
    assert (list(Path().iterdir()), Path(name).read_bytes()) == ([Path(name)], before)


@EXPORTS
def test_the_source_is_kept_under_any_name(export, name, start):
    TABLE.to_csv("survey.csv")
    analysis = fw.pca(fw.cut(fw.read_table("survey.csv").iloc[2:], "z"))
    before = Path("survey.csv").rename(name).read_bytes()
    with pytest.raises(fw.DataError, match="table that was analysed"):
        export(analysis, name)
    assert Path(name).read_bytes() == before


def test_an_export_that_became_a_source_is_kept():
    fw.export_tables(ANALYSIS, "t.xlsx")
    coordinates = fw.read_table("t.xlsx", sheet="rows").filter(like="coordinates")
    with pytest.raises(fw.DataError, match="table that was analysed"):
        fw.export_tables(fw.pca(coordinates), "t.xlsx")


def test_a_workbook_that_holds_anything_else_is_kept():
    TABLE.to_excel("survey.xlsx")
    fw.export_tables(ANALYSIS, "annotated.xlsx")
    book = openpyxl.load_workbook("annotated.xlsx")
    book.create_sheet("my notes")
    book.save("annotated.xlsx")
    for name in ("survey.xlsx", "annotated.xlsx"):
        before = Path(name).read_bytes()
        with pytest.raises(fw.DataError, match="not replaced"):
            fw.export_tables(fw.pca(pd.read_excel("survey.xlsx", index_col=0)), name)
        assert Path(name).read_bytes() == before


@EXPORTS
@pytest.mark.skipif(os.name == "nt", reason="links need a privilege there")
def test_a_link_is_followed(export, name, start):
    Path(name).symlink_to("elsewhere")
    export(ANALYSIS, name)
    assert Path("elsewhere").read_bytes().startswith(start)


@EXPORTS
def test_what_cannot_be_written_is_explained(export, name, start):
    Path(name).mkdir()
    for path in (name, f"absent/{name}", f"{'long' * 99}{name}", None, StringIO()):
        with pytest.raises(fw.DataError):
            export(ANALYSIS, path)
    assert list(Path().iterdir()) == [Path(name)]


@EXPORTS
def test_a_misspelt_keyword_is_refused(export, name, start):
    with pytest.raises(fw.DataError, match="mean 'clustering'"):
        export(ANALYSIS, name, clusters=None)
