"""The Code menu's text runs as it is, wherever the table came from, and draws the screen."""

import sys

import pytest
from matplotlib.colors import to_hex

import facto_widgets as fw
from facto_widgets.session.edits import recoding
from tests.analysis.cases import layers, random_table
from tests.widgets.user import assert_same, control

TABLE = random_table(2, 30).round(3)


@pytest.fixture
def cell(monkeypatch):
    """Runs code among the user's variables, and gives the figures that it shows."""
    shown, main = [], type(sys)("__main__")
    monkeypatch.setitem(sys.modules, "__main__", main)
    monkeypatch.setattr("IPython.display.display", shown.append)

    def run(explorer):
        shown.clear()
        exec(code := explorer.code(standalone=True), vars(main))
        assert_same(main.analysis, explorer.analysis)
        assert len(shown) == 2
        return code

    run.names, run.shown = vars(main), shown
    return run


@pytest.mark.parametrize("name", ["mine", "data", "table"])
def test_a_variable_is_named_and_left_as_it_is(cell, explore, name):
    cell.names |= {"data": TABLE.head(9), name: (own := TABLE.copy())}
    explorer = explore(fw.famd(own))
    explorer.apply("cut", "x")
    for _ in range(2):
        assert f"fw.cut({name}," in cell(explorer)
    assert cell.names[name] is own
    own.iloc[0, 0] += 1
    assert "opened_table" in cell(explorer)


def test_a_file_an_example_and_a_table_with_no_name(cell, explore, tmp_path):
    TABLE.to_csv(path := tmp_path / "it's.csv")
    explorer = explore(path)
    assert "fw.read_table(" in cell(explorer).split("analysis =")[0].splitlines()[-1]
    path.write_text("a,b\n1,2\n")
    cell.names.pop("table")
    assert "opened_table" in cell(explorer)
    assert "fw.datasets.tea()" in cell(explore(fw.datasets.tea()))
    assert "opened_table" in cell(explore(fw.three_way(layers(TABLE)).within()))
    assert "opened_table" in cell(explore(explore(TABLE.tail(20)).save(tmp_path / "a.facto")))
    with pytest.raises(fw.DataError, match="Open it again"):
        fw.opened_table("0000000000")


def assert_same_colours(explorer, figure):
    legend = figure.axes[0].get_legend() or figure.legends[0]
    lines = zip(legend.get_texts(), legend.legend_handles, strict=True)
    drawn = {
        text.get_text(): to_hex(
            handle.get_facecolor() if hasattr(handle, "get_facecolor") else handle.get_color()
        )
        for text, handle in lines
    }
    keys = [key for key in explorer.maps[0].overlay.drawn.keys if key.color.startswith("#")]
    assert len(keys) > 2
    assert {key.text: key.color for key in keys}.items() <= drawn.items()


def test_figures_have_the_colours_of_the_screen(cell, explore):
    explorer = explore(fw.datasets.decathlon(), n_clusters=2)
    explorer.n_clusters = 6
    assert "palette=" in cell(explorer)
    assert_same_colours(explorer, cell.shown[0])
    explorer.store.change(lambda state: recoding.keep_classes(state, "kind"))
    explorer.update(n_clusters=None, color_by="kind")
    cell(explorer)
    assert_same_colours(explorer, cell.shown[0])
    wines = explore(fw.mfa(fw.datasets.wine(), fw.datasets.wine_groups()), views=("circle", "rows"))
    control(wines, "Leave rest out").click()
    cell(wines)
    assert_same_colours(wines, cell.shown[0])
