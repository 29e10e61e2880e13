"""What is drawn, whoever draws it."""

import numpy as np
import pandas as pd
import pytest

import facto_widgets as fw
from facto_widgets.figures import palette
from facto_widgets.figures.display import CHOICES
from facto_widgets.figures.look import Look, first_axes
from facto_widgets.figures.scene import Markers, Paths
from facto_widgets.figures.views import VIEWS, available_views, draw
from facto_widgets.figures.views.bars import contributing_clouds
from tests.analysis.cases import METHODS, assert_close, random_table
from tests.widgets.user import cities


def scene(analysis, view="rows", **options):
    return draw(view, analysis, Look(first_axes(analysis)).with_options(**options))


def markers(drawn, cloud):
    return [x for x in drawn.layers if isinstance(x, Markers) and x.cloud == cloud]


def texts(drawn):
    return [label.text for label in drawn.labels]


def test_each_group_is_named_beside_its_first_eigenvalue():
    wines, groups = fw.datasets.wine(), fw.datasets.wine_groups()
    drawn = scene(fw.mfa(wines, groups), "separate_eigenvalues")
    assert texts(drawn)[::2] == list(groups)
    alone = fw.pca(wines[groups["rest"]]).eigenvalues["eigenvalue"][1]
    assert drawn.labels[2 * list(groups).index("rest") + 1].x == pytest.approx(alone)


def test_the_legend_says_what_the_colours_of_bars_mean():
    athletes = fw.pca(fw.datasets.decathlon())
    drawn = scene(athletes, "contributions", color_by="Competition")
    named = {key.color: key.text for key in drawn.keys}
    meetings = fw.datasets.decathlon()["Competition"][texts(drawn)[::2]]
    assert [named[color] for color in drawn.layers[0].colors] == meetings.tolist()
    assert scene(athletes, "contributions", color_by="Points").ramp.title == "Points"


@pytest.mark.parametrize("name", METHODS)
def test_every_option_of_every_view_draws_finite_points_in_sight(name):
    analysis = METHODS[name](random_table(size=12), supplementary_rows=["r11"])
    values = CHOICES | {
        "axes": [(2, 1), (1,)],
        "color_by": ["cos2", "contribution", *list(analysis.roles)[-1:]],
        "selection": [np.array([0, 11])],
        "of": contributing_clouds(analysis),
        "barycentres": [False],
        "tree_top": [True],
        "regions": [True],
        "reference": [name not in ("pcoa", "pcoa_of_measures", "mfa_of_distances", "within")],
    }
    look = Look().with_classes(fw.cluster(analysis, 3, consolidate=True), analysis)
    for view in available_views(analysis):
        changes = [{x: value} for x in VIEWS[view].options for value in values.get(x, ())]
        for change in changes or [{}]:
            drawn = draw(view, analysis, look.with_options(**change))
            left, right, bottom, top = drawn.extent
            for layer in drawn.layers:
                if isinstance(layer, Markers):
                    inside = (layer.points >= [left, bottom]) & (layer.points <= [right, top])
                    assert inside.all(), (view, change)
                elif isinstance(layer, Paths):
                    assert all(np.isfinite(line).all() for line in layer.lines), (view, change)


def test_points_labels_and_titles_follow_the_plane():
    drawn, expected = scene(cities(), axes=(3, 1)), cities().rows.coordinates[[3, 1]]
    assert_close(markers(drawn, "rows")[0].points, expected)
    assert_close([(x.x, x.y) for x in drawn.labels], expected.loc[texts(drawn)])
    assert drawn.y.title == "Dim 1 (79.8%)"


def test_labels_are_filtered_and_the_most_telling_come_first():
    rows = cities().rows
    assert texts(scene(cities(), axes=(2,)))[:2] == ["Brest", "Strasbourg"]
    well_shown = scene(cities(), axes=(1,), row_labels="cos2", min_cos2=0.9)
    assert set(texts(well_shown)) == set(rows.index[rows.cos2[1] >= 0.9])
    heavy = scene(cities(), axes=(1,), row_labels="contribution")
    assert set(texts(heavy)) == set(rows.index[rows.contributions[1] > 100 / 15])
    table = fw.ca(fw.datasets.hair_eye())
    assert set(texts(scene(table, "both", row_labels="none"))) == set(table.columns.index)


def test_a_long_variable_does_not_hide_its_categories():
    question = "What do you think of genetically modified food?"
    data = pd.DataFrame({question: ["yes", "no", "no"], "tea": ["yes", "yes", "no"]})
    assert {text.split(" · ")[1] for text in texts(scene(fw.mca(data), "categories"))} == {
        "yes",
        "no",
    }


def test_identical_rows_are_a_stack():
    data = pd.DataFrame({"a": list("p" * 20 + "q" * 10), "b": list("r" * 15 + "s" * 15)})
    (layer,) = markers(scene(fw.mca(data)), "rows")
    assert layer.positions[np.argsort(layer.areas)].tolist() == [15, 20, 0]


def test_supplementary_points_means_and_gaps_stand_out():
    data = random_table()[["x", "y"]].assign(k=["big"] * 16 + ["two", "two", None, "big"])
    drawn = scene(fw.pca(data, supplementary_rows=["r19"]), color_by="k", ellipses="confidence")
    keys = {key.text: key for key in drawn.keys}
    assert len({keys[x].shape for x in ("Active rows", "Supplementary rows", "Mean points")}) == 3
    assert keys["(missing)"].color == palette.GAP
    assert "95% confidence ellipse of the mean" in keys
    assert "two" in drawn.notes[-1]


def test_a_concentration_ellipse_lies_two_deviations_out():
    data = random_table(size=60)[["x", "y", "a"]]
    analysis = fw.pca(data)
    drawn = scene(analysis, color_by="a", ellipses="concentration")
    outline = next(x for x in drawn.layers if getattr(x, "stroke", "") == "area").lines[0]
    points = analysis.rows.coordinates[data["a"] == "p"]
    offsets = outline - points.mean().to_numpy()
    assert_close((offsets @ np.linalg.inv(points.cov(ddof=0)) * offsets).sum(axis=1), 4)


def test_unscaled_pca_keeps_its_circle_and_the_biplot_states_its_factor():
    data = pd.DataFrame({"x": [1, 2, 3], "y": [1000, 3000, 2000]})
    analysis = fw.pca(data, scale=False)
    tips = markers(scene(analysis, "circle"), "variables")[0].points
    assert_close(tips[:, 0], data.corrwith(analysis.rows.coordinates[1]))
    biplot = scene(analysis, "biplot")
    factor = float(biplot.notes[0].split("× ")[1].rstrip("."))
    assert_close(markers(biplot, "variables")[0].points, analysis.variables.coordinates * factor)


def test_barycentric_rows_are_the_means_of_the_columns():
    table = fw.datasets.hair_eye()
    clouds = scene(fw.ca(table), "both", scaling="rows").clouds
    assert_close(clouds["rows"], table.div(table.sum(axis=1), axis=0) @ clouds["columns"])


def test_a_single_axis_says_that_heights_mean_nothing():
    drawn = scene(fw.ca(pd.DataFrame([[8, 2], [3, 7]])), "both")
    assert (drawn.y.ticks, drawn.equal_units) == ((), False)
    assert "One axis" in drawn.notes[0]


def test_the_tree_is_measured_in_gains_and_cut_between_them():
    drawn = scene(cities(), "tree", clustering=fw.cluster(cities(), 2))
    assert drawn.x.title == "Inertia gained"
    assert drawn.cut == pytest.approx((7.88 + 1.56) / 2, abs=0.01)


def test_a_large_tree_shows_its_top_and_moved_rows_are_ringed():
    analysis = fw.pca(np.random.default_rng(0).normal(size=(1500, 2)))
    clustering = fw.cluster(analysis, 4, consolidate=True)
    assert len(scene(analysis, "tree", clustering=clustering).labels) < 25
    layers = scene(analysis, clustering=clustering).layers
    (rings,) = (x for x in layers if getattr(x, "shape", "") == "ring")
    assert_close(rings.points, analysis.rows.coordinates[clustering.moved][: len(rings.points)])


@pytest.mark.parametrize("view", ["covariances", "biplot"])
def test_a_supplementary_variable_in_large_units_does_not_set_the_frame(view):
    athletes = fw.datasets.decathlon().iloc[:, [*range(10), 11]]
    alone = draw(view, fw.pca(athletes.iloc[:, :10], scale=False), Look())
    beside = draw(view, fw.pca(athletes, scale=False, supplementary="Points"), Look())
    assert beside.extent == pytest.approx(alone.extent)
    assert any("Points" in note for note in beside.notes)


def test_a_class_whose_mean_lies_on_its_category_is_labelled_once():
    analysis = fw.pca(random_table()[["x", "y", "z", "a"]], supplementary="a")
    drawn = scene(analysis, "both", color_by="a")
    names = [label.name for label in drawn.labels if isinstance(label.name, tuple)]
    assert sorted(names) == sorted(analysis.categories.labels)


def test_a_crowd_of_columns_lies_behind_coloured_rows():
    counts = pd.DataFrame(np.random.default_rng(0).poisson(3, (12, 600))).add_prefix("w")
    analysis = fw.ca(counts.assign(author=["a", "b"] * 6))
    drawn = scene(analysis, "both", color_by="author")
    assert next(x for x in drawn.layers if isinstance(x, Markers)).cloud == "columns"
    assert set(markers(drawn, "columns")[0].paint.colors) == {palette.BACKDROP}
    assert palette.BACKDROP not in {label.color for label in drawn.labels}
    assert not markers(scene(analysis, "both"), "columns")[0].is_backdrop
