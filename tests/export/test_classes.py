"""Whatever takes a clustering accepts and refuses the same ones."""

from io import BytesIO

import pytest

import facto_widgets as fw
from facto_widgets.figures.look import Look
from tests.analysis.cases import NUMBERS, WORDS, random_table

TABLE, OTHER = (random_table(seed)[NUMBERS + WORDS].reset_index(drop=True) for seed in (1, 2))
ANALYSIS = fw.pca(TABLE)
OWN = {
    "the same analysis": ANALYSIS,
    "a copy": fw.pca(TABLE.copy()).flip(1),
    "some columns": fw.mca(TABLE[WORDS]),
    "a recoded column": fw.famd(fw.cut(TABLE, "x")),
}
FOREIGN = {
    "numbered alike": fw.pca(OTHER),
    "but for a key": fw.pca(OTHER.assign(a=TABLE["a"])),
    "other columns": fw.pca(OTHER.add_prefix("other ")),
    "shuffled": fw.pca(TABLE[::-1].reset_index(drop=True)),
    "fewer rows": fw.pca(TABLE[:15]),
}


@pytest.fixture(params=["plot", "report", "export_tables", "add_classes"])
def use(request, tmp_path, monkeypatch):
    monkeypatch.setattr("facto_widgets.export.report.picture", lambda *_, **__: b"")
    return {
        "plot": lambda classes: fw.plot(ANALYSIS, clustering=classes),
        "report": lambda classes: fw.report(ANALYSIS, tmp_path / "r.html", clustering=classes),
        "export_tables": lambda classes: fw.export_tables(ANALYSIS, BytesIO(), classes),
        "add_classes": lambda classes: fw.add_classes(TABLE, "class", classes),
    }[request.param]


@pytest.mark.parametrize("name", OWN)
def test_classes_of_the_same_rows_are_accepted(use, name):
    use(fw.cluster(OWN[name], 3))


@pytest.mark.parametrize("name", FOREIGN)
def test_classes_of_other_rows_are_refused(use, name):
    with pytest.raises(fw.DataError, match="another table"):
        use(fw.cluster(FOREIGN[name], 3))


def test_a_number_is_no_clustering(use):
    with pytest.raises(fw.DataError, match=r"fw\.cluster"):
        use(3)


def test_classes_of_other_active_rows_are_refused():
    with pytest.raises(fw.DataError, match="other rows"):
        fw.plot(ANALYSIS, clustering=fw.cluster(fw.pca(TABLE, supplementary_rows=[0])))


def test_other_classes_do_not_inherit_names():
    named = Look(clustering=fw.cluster(ANALYSIS, 2), class_names={1: "North"})
    assert named.with_classes(named.clustering, ANALYSIS).class_name(0) == "North"
    assert named.with_classes(fw.cluster(ANALYSIS, 4), ANALYSIS).class_name(0) == "Class 1"
