"""Variables' labels, and the order of categories that a table declares."""

import pandas as pd
import pytest

import facto_widgets as fw
from facto_widgets.figures.colouring import Colouring
from facto_widgets.figures.tooltips import tooltip
from facto_widgets.tables.stand_ins import stand_ins
from facto_widgets.tables.table import Table
from tests.analysis.cases import assert_close
from tests.tables.test_read_typed import ANSWERS, LEVELS, read
from tests.widgets.user import assert_reproduced, control, elements, text_of

OPTION = "Variables’ labels in place of names"
VOTE = "Avez-vous voté ?"


@pytest.fixture
def survey():
    return read("survey.dta").table


def test_labels_show_on_hover_and_in_the_coding_tab(explore, survey):
    explorer = explore(survey, tab="coding")
    assert VOTE in control(explorer, "vote").attributes["title"]
    assert "Dans quelle région habitez-vous ?" in text_of(explorer)
    analysis, look = explorer.analysis, explorer.store.state.look
    assert VOTE in tooltip(analysis, look, "categories", len(analysis.categories) - 1).text()
    assert VOTE in tooltip(analysis, look, "links", 3).text()


def test_the_option_is_offered_only_with_labels(explore):
    assert OPTION not in text_of(explore(ANSWERS))
    with pytest.raises(fw.DataError, match="have labels"):
        fw.plot(fw.mca(ANSWERS), "links", variable_labels=True)


@pytest.mark.parametrize("tab", ["axes", "reading"])
def test_labels_stand_in_for_names(explore, survey, tab):
    explorer = explore(survey, tab=tab, views=("links", "categories"))
    before = text_of(explorer)
    control(explorer, OPTION).fire("change", True)
    assert "diploma" in before
    assert "diploma" not in text_of(explorer)
    assert "vote" in control(explorer, VOTE).attributes["title"].split("\n")
    assert VOTE in [label.text for label in explorer.maps[0].overlay.drawn.labels]
    assert not [each for each in elements(explorer) if each.name == "b"]
    assert "variable_labels=True" in explorer.code(figures=True)
    assert_reproduced(explorer, survey, figures=True)
    explorer.undo()
    assert "diploma" in text_of(explorer)


def test_labels_in_figures_and_reports(survey, tmp_path):
    analysis = fw.mca(survey)
    figure = fw.plot(analysis, "links", variable_labels=True)
    assert VOTE in [text.get_text() for text in figure.axes[0].texts]
    html = fw.report(analysis, tmp_path / "a.html", variable_labels=True).read_text("utf-8")
    assert f"{VOTE} · Oui" in html
    assert "&lt;b&gt;le plus" in html
    assert "<b>le plus" not in html
    assert VOTE not in fw.report(analysis, tmp_path / "b.html").read_text("utf-8")


def test_labels_survive_recoding_and_saving(explore, survey, tmp_path):
    explorer = explore(survey, variable_labels=True)
    explorer.apply("merge_categories", "diploma", ["CAP", "Bac"], "Secondaire")
    explorer.apply("as_numbers", "music")
    explorer.apply("keep_rows", list(range(30)))
    again = explore(explorer.save(tmp_path / "survey.facto"))
    table = again.analysis.table
    assert table.descriptions == survey.attrs["descriptions"]
    assert table.answers("diploma").levels == ["Sans diplôme", "Secondaire", "Études supérieures"]
    assert table.answers("music").levels == [1, 2, 10]
    assert VOTE in text_of(again)


def test_columns_share_one_copy_of_the_labels_which_is_not_the_users():
    data = ANSWERS.copy()
    data.attrs["descriptions"] = {"vote": VOTE}
    table = Table.of(data)
    data.attrs["descriptions"]["vote"] = "changed"
    assert table["vote"].attrs["descriptions"] is table.frame.attrs["descriptions"]
    assert table.descriptions == {"vote": VOTE}


def test_a_label_never_stands_for_two_things():
    data = pd.DataFrame({"a": ["music", "x"], "b": [1, 2], "music": [3, 4], "r": 5}, ["r", "s"])
    data.attrs["descriptions"] = {"a": "Why?", "b": "Why?", "music": "Which?", "r": "Who?"}
    assert stand_ins(Table.of(data)) == {"a": "Why? (a)", "b": "Why? (b)"}


def test_the_declared_order_reaches_legends_and_changes_no_result(explore, survey):
    explorer = explore(survey, color_by="region")
    colours = Colouring(explorer.analysis, explorer.store.state.look).of("rows")
    assert [key.text for key in colours.legend] == LEVELS["region"]
    gaps = [table.mask(table == "Bac") for table in (survey, ANSWERS)]
    assert_close(*(fw.mca(table, missing="spread").rows.positions for table in gaps))
