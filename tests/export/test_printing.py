"""Tables for papers, and Word documents."""

import docx
import numpy as np
import pandas as pd
import pytest

import facto_widgets as fw
from facto_widgets.export.tables import makers
from tests.analysis.cases import METHODS, random_table
from tests.widgets.user import control

TEA = fw.datasets.tea()
MCA = fw.mca(TEA, active=TEA.columns[:18], supplementary=["sex", "age"])
CITIES = fw.pca(fw.datasets.temperatures().iloc[:, :12])
NAMES = [r"\input{x}", "50% & $5_#", "<b>a</b>", "=1+1", "a\x07b", "[x]"]
ODD = fw.pca(fw.datasets.temperatures().iloc[:, :6].set_axis(NAMES, axis=1))


def cells(path):
    return [
        [x.text for x in row.cells] for table in docx.Document(path).tables for row in table.rows
    ]


def test_eigenvalues_are_the_books_with_the_languages_decimal_mark():
    assert fw.table(CITIES).frame.iloc[:2, :2].round(2).to_numpy().tolist() == [
        [9.58, 79.8],
        [2.28, 19.0],
    ]
    assert "1 & 9,582 & 79,8 & 79,8" in fw.table(CITIES, language="fr").to_latex()


def test_poles_hold_what_contributes_more_than_the_mean_on_its_own_side():
    frame = fw.table(MCA, "poles", axes=1).frame.droplevel(0)
    shares, places = MCA.categories.contributions[1].dropna(), MCA.categories.coordinates[1]
    assert set(frame.index) == set(shares.index[shares >= shares.mean()])
    assert (frame.iloc[:, -1].notna() == (places[frame.index] > 0)).all()


def test_supplementary_categories_have_their_counts():
    frame = fw.table(MCA, "supplementary").frame
    assert frame.loc["sex"].iloc[:, 0].to_dict() == TEA["sex"].value_counts().to_dict()
    expected = TEA["age"].corr(MCA.rows.coordinates[1])
    assert frame.loc["age"].iloc[0, 3] == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize("name", METHODS)
def test_every_table_of_every_method_is_rectangular(name):
    analysis = METHODS[name](random_table())
    for table in sorted(set(makers(analysis)) - {"supplementary"}):
        printed = fw.table(analysis, table, "fr")
        body = printed.to_latex().rpartition(r"\midrule")[2]
        lines = [x.replace(r"\&", "") for x in body.splitlines() if x.endswith(r"\\")]
        assert [x.count("&") + 1 for x in lines] == [
            printed.frame.index.nlevels + printed.frame.shape[1]
        ] * len(printed.frame)


def test_names_stay_text_in_latex():
    text = fw.table(ODD, "variables", caption="100%").to_latex()
    for escaped in r"\textbackslash{}input\{x\}", r"50\% \& \$5\_\#", "{[}x{]}", r"\caption{100\%}":
        assert escaped in text
    with pytest.raises(fw.DataError):
        fw.table(ODD).to_latex(label=r"}\input{x")


def test_names_stay_text_in_word(tmp_path):
    path = fw.table(ODD, "variables").to_word(tmp_path / "t.docx")
    assert [line[0] for line in cells(path)[2:]] == [x.replace("\x07", " ") for x in NAMES]


def test_a_word_report_has_the_users_words_and_every_plane_that_it_reads(tmp_path):
    words = {"title": "Tea <i>", "author": "A & B", "comments": "First.\n\nSecond."}
    document = docx.Document(fw.report(MCA, tmp_path / "r.docx", **words))
    styles = {x.text: x.style.name for x in document.paragraphs}
    assert styles["Tea <i>"] == "Title"
    assert {"A & B", "First.", "Second."} <= styles.keys()
    assert fw.interpret(MCA).axes == (1, 2, 3)
    captions = [x for x in styles if x.startswith("Figure ")]
    assert len(captions) == len(document.inline_shapes)
    assert any("axes 1 and 3" in x for x in captions)


def test_bad_requests_name_their_cause(tmp_path):
    with pytest.raises(fw.DataError, match="supplementary"):
        fw.table(CITIES, "supplementary")
    with pytest.raises(fw.DataError, match="2,000"):
        fw.table(fw.pca(pd.DataFrame(np.random.default_rng(0).normal(size=(2001, 3)))), "rows")
    with pytest.raises(fw.DataError, match="title"):
        fw.report(CITIES, tmp_path / "r.docx", title=3)


def test_a_report_keeps_its_words_in_the_saved_file_and_owns_to_hidden_points(explore, tmp_path):
    explorer = explore(CITIES, omit=["Brest"])
    control(explorer, "Title").fire("change", "Mild winters")
    reopened = explore(explorer.save(tmp_path / "kept.facto"))
    page = fw.report(reopened, tmp_path / "r.html").read_text("utf-8")
    assert "<h1>Mild winters</h1>" in page
    assert "Some points may be hidden" in page
