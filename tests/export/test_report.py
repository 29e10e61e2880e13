from html.parser import HTMLParser

import pytest

import facto_widgets as fw
from tests.analysis.cases import METHODS, random_table
from tests.widgets.user import cities

HOSTILE = '<script src="x.js">&amp;</script>'


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def without_figures(monkeypatch):
    monkeypatch.setattr("facto_widgets.export.report.picture", lambda *_, **__: b"")


def test_an_explorers_report_is_self_contained_and_text_stays_text(tmp_path):
    data = fw.datasets.temperatures().iloc[:, :12].rename(index={"Brest": HOSTILE})
    explorer = fw.explore(data, language="fr", axis_names={1: "chaleur"}, n_clusters=3)
    page = Page(fw.report(explorer, tmp_path / "report.html"))
    assert ("html", {"lang": "fr"}) in page.tags
    assert not {"script", "link", "a", "iframe"} & {tag for tag, _ in page.tags}
    sources = [attributes["src"] for _, attributes in page.tags if "src" in attributes]
    assert len(sources) >= 3
    assert all(source.startswith("data:image/svg+xml") for source in sources)
    for text in (HOSTILE, "chaleur (79,8", "Parangon", "49,1", explorer.code(figures=True)):
        assert text in page.text
    assert "url(" not in page.text
    explorer.close()


@pytest.mark.usefixtures("without_figures")
@pytest.mark.parametrize("name", METHODS)
def test_every_method_is_reported(name, tmp_path):
    analysis = METHODS[name](random_table())
    path = fw.report(analysis, tmp_path / "r.html", clustering=fw.cluster(analysis, 2))
    text = Page(path).text
    assert f"{analysis.eigenvalues['percent'][1]:.1f}%" in text
    assert all(part in text for part in ("r19", "Class 2", "analysis = fw."))


@pytest.mark.usefixtures("without_figures")
def test_a_hidden_reading_stays_out_of_the_report(tmp_path):
    for hide in ([], ["reading"]):
        explorer = fw.explore(cities(), hide=hide)
        assert ("Reading" in Page(fw.report(explorer, tmp_path / "r.html")).text) != bool(hide)
        explorer.close()


def test_a_table_is_refused(tmp_path):
    with pytest.raises(fw.DataError, match="DataFrame"):
        fw.report(fw.datasets.temperatures(), tmp_path / "r.html")


def test_a_printed_summary_is_plain_text():
    lines = str(cities().summary("fr")).splitlines()
    assert lines[0].startswith("Analyse en composantes principales")
    assert lines[3].split()[:2] == ["Inertie", "79,8"]
    assert len({len(line) for line in lines[1:5]}) == 1
