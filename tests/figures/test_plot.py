from io import BytesIO
from itertools import combinations
from xml.etree import ElementTree

import pandas as pd
import pytest
from matplotlib.figure import Figure
from matplotlib.text import Text

import facto_widgets as fw
from facto_widgets.figures.views import VIEWS, available_views
from tests.analysis.cases import METHODS, random_table
from tests.widgets.user import cities


def first_with(view):
    analyses = (METHODS[name](random_table()) for name in ("mfa_counts", "mfa"))
    return next(analysis for analysis in analyses if view in available_views(analysis))


@pytest.mark.parametrize("view", VIEWS)
def test_every_view_has_its_units_and_its_labels_apart(view):
    needed = {"pinned": {"pinned": cities(scale=False)}, "pair": {"pair": ("Jan", "Jul")}}.get(view)
    figure = fw.plot(cities() if needed else first_with(view), view, language="fr", **needed or {})
    figure.draw_without_rendering()
    (ax,) = figure.axes
    (left, bottom), (right, top) = ax.transData.transform([(0, 0), (1, 1)])
    if ax.get_ylabel().startswith("Dim"):
        assert right - left == pytest.approx(top - bottom, rel=1e-3)
    boxes = [text.get_window_extent().padded(-1) for text in ax.texts]
    assert boxes
    assert not [pair for pair in combinations(boxes, 2) if pair[0].overlaps(pair[1])]


@pytest.mark.parametrize("view", ["contributions", "tree"])
@pytest.mark.parametrize("inches", [3.3, 9])
def test_the_names_of_bars_and_branches_lie_within_the_frame(view, inches):
    figure = Figure(figsize=(inches, 5))
    fw.plot(fw.pca(fw.datasets.decathlon()), view, ax=(ax := figure.subplots()))
    figure.draw_without_rendering()
    frame, boxes = ax.get_window_extent(), [text.get_window_extent() for text in ax.texts]
    assert len(boxes) > 16
    assert all(frame.x0 <= box.x0 and box.x1 <= frame.x1 for box in boxes)


def test_titles_follow_the_axes_their_names_and_the_language():
    (ax,) = fw.plot(cities(), axes=(2, 1), axis_names={1: "$chaleur$"}, language="fr").axes
    assert ax.get_xlabel() == "Dim 2 (19,0\u202f%)"
    assert "\\$chaleur\\$" in ax.get_ylabel()
    assert {text.get_text() for text in ax.texts} == set(fw.datasets.temperatures().index)


def test_files_of_each_kind_with_labels_that_look_like_formulas():
    names = ["$\\frac{$", "<b>&", "_x", "\\$a$"]
    data = pd.DataFrame({"x": [1, 2, 4, 3], "y": [2, 1, 3, 5], "$k^$": names[:2] * 2}, names)
    figure, files = fw.plot(fw.pca(data), color_by="$k^$"), {}
    for kind in ("svg", "pdf", "png"):
        figure.savefig(file := BytesIO(), format=kind)
        files[kind] = file.getvalue()
    assert ElementTree.fromstring(files["svg"]).tag.endswith("svg")
    assert (files["pdf"][:4], files["png"][1:4]) == (b"%PDF", b"PNG")


def test_it_draws_on_the_axes_given():
    figure = Figure(figsize=(9, 4))
    left, right = figure.subplots(1, 2)
    assert fw.plot(cities(), "circle", ax=right) is figure
    assert (left.has_data(), right.has_data(), right.get_aspect()) == (False, True, 1)


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"view": "circel"}, "circle"),
        ({"view": "groups"}, "circle"),
        ({"colour_by": "cos2"}, "color_by"),
        ({"view": "circle", "ellipses": "hulls"}, "ellipses"),
        ({"ellipses": "hull"}, "hulls"),
        ({"color_by": "lattitude"}, "latitude"),
        ({"axes": (1, 99)}, "99"),
        ({"axes": "12"}, "12"),
        ({"min_cos2": 2}, "min_cos2"),
        ({"min_cos2": "high"}, "min_cos2"),
        ({"axis_names": ["heat"]}, "axis_names"),
        ({"clustering": 3}, "fw.cluster"),
        ({"selection": ["Bret"]}, "Brest"),
        ({"language": "de"}, "fr"),
        ({"langage": "fr"}, "mean 'language'"),
        ({"regions": "False"}, "True or False"),
        ({"view": "eigenvalues", "reference": "no"}, "True or False"),
        ({"ax": [None, None]}, "Axes"),
        ({"color_by": pd.Series([1, 2])}, "cannot be matched"),
        ({"class_names": {1: "North"}}, "clustering="),
        ({"view": "tree", "class_names": {99: "North"}}, "class 99"),
        ({"tree_top": True}, "clustering="),
        ({"min_cos2": 0.8}, "rule"),
        ({"stars": "all"}, "groups"),
    ],
)
def test_wrong_options_are_refused(options, named):
    with pytest.raises(fw.DataError, match=named):
        fw.plot(cities(), **options)


def test_a_table_is_not_an_analysis():
    with pytest.raises(fw.DataError, match="DataFrame"):
        fw.plot(fw.datasets.temperatures())


def test_only_counts_can_lie_at_each_others_barycentres():
    fw.plot(fw.ca(fw.datasets.hair_eye()), "both", scaling="rows")
    with pytest.raises(fw.DataError, match="counts"):
        fw.plot(fw.pca(fw.datasets.decathlon()), "both", scaling="rows")


def test_an_option_acts_once_it_has_what_it_needs():
    analysis = cities()
    (ax,) = fw.plot(analysis, row_labels="cos2", min_cos2=0.98, barycentres=False).axes
    well_shown = analysis.rows.cos2[[1, 2]].sum(axis=1) >= 0.98
    assert {text.get_text() for text in ax.texts} == set(well_shown.index[well_shown])
    figure = fw.plot(analysis, clustering=fw.cluster(analysis, 3), class_names={2: "West"})
    assert "West" in {text.get_text() for text in figure.findobj(Text)}


def test_an_explorers_code_leaves_out_options_that_do_not_act():
    explorer = fw.explore(cities(), row_labels="cos2", min_cos2=0.9, tree_top=True, stars="all")
    exec(code := explorer.code(figures=True), {"data": fw.datasets.temperatures()})
    assert (code.count("min_cos2=0.9"), "tree_top" in code) == (1, False)
    explorer.close()
