"""Figures for a paper: what they label, what they leave out, and the settings that they obey."""

import matplotlib.style
import numpy as np
import pandas as pd
import pytest
from matplotlib import rc_context
from matplotlib.colors import to_rgb

import facto_widgets as fw

COLUMN = (8 / 2.54, 8 / 2.54)
TEA = fw.datasets.tea()
MCA = fw.mca(TEA, active=TEA.columns[:18], supplementary=["sex"])
CITIES = fw.pca(fw.datasets.temperatures().iloc[:, :12])
SPORT = fw.pca(fw.datasets.decathlon(), supplementary=["Rank", "Points"])


def labels(figure):
    return {text.get_text().replace("\n", " ") for text in figure.axes[0].texts}


def keys(figure):
    return [text.get_text() for text in figure.axes[0].get_legend().get_texts()]


def pixels(figure):
    from matplotlib.backends.backend_agg import FigureCanvasAgg

    (canvas := FigureCanvasAgg(figure)).draw()
    return np.asarray(canvas.buffer_rgba())[..., :3].astype(int)


def test_a_crowd_names_its_class_means_and_no_respondent():
    assert labels(fw.plot(MCA, color_by="where")) == set(TEA["where"])


def test_tiny_categories_give_way_and_prefixes_appear_only_where_needed():
    table = TEA.iloc[:, :18].astype(object).assign(pet=["yes", "no"] * 150)
    table.iloc[:3, 3:9] = None
    found = labels(fw.plot(fw.mca(table, missing="passive"), "categories", labels="auto"))
    assert {"tea shop", "unpackaged"} <= found
    assert not any("missing" in text for text in found)
    assert labels(fw.plot(fw.mca(table), "categories", only=["pet"])) == {"pet · yes", "pet · no"}


def test_only_omit_and_best_choose_the_points():
    assert labels(fw.plot(MCA, "categories", only=["where"])) == set(TEA["where"])
    found = labels(fw.plot(MCA, "categories", only=["where"], omit=["tea shop"]))
    assert found == set(TEA["where"]) - {"tea shop"}
    best = SPORT.variables.cos2[[1, 2]].sum(axis=1).nlargest(4).index
    assert labels(fw.plot(SPORT, "circle", best=4)) == set(best)


def test_one_group_has_its_own_arrows_and_legend():
    groups = fw.datasets.wine_groups()
    figure = fw.plot(fw.mfa(fw.datasets.wine(), groups), "circle", only=["sight"])
    assert labels(figure) == set(groups["sight"])
    assert keys(figure) == ["sight"]


def test_own_labels_title_and_limits():
    options = {"rename": {"Brest": "$1 & $2", "Nice": ""}, "limits": (-3, 7, -1, 9)}
    figure = fw.plot(CITIES, title="Cities", **options)
    assert r"\$1 & \$2" in labels(figure)
    assert not labels(figure) & {"Brest", "Nice", "Lille"}
    assert figure.axes[0].get_title() == "Cities"


def test_corrected_rates_are_on_the_axes():
    rate = MCA.eigenvalues["benzecri_percent"][1]
    assert f"{rate:.1f}%" in fw.plot(MCA, rates="corrected").axes[0].get_xlabel()


def test_a_series_colours_by_label_and_another_variable_gives_the_shapes():
    classes = fw.cluster(SPORT, 3).labels
    figures = [fw.plot(SPORT, color_by=x, shape_by="Competition") for x in (classes, classes[::-1])]
    assert {"1", "2", "3", "Decastar", "OlympicG"} <= set(keys(figures[0]))
    assert (pixels(figures[0]) == pixels(figures[1])).all()


def test_print_and_matplotlibs_grayscale_have_no_colour():
    with matplotlib.style.context("grayscale"):
        styled = pixels(fw.plot(SPORT, color_by="Competition"))
    for image in styled, pixels(fw.plot(SPORT, color_by="Competition", style="print")):
        assert np.ptp(image, axis=2).max() < 25


def test_matplotlibs_font_size_and_a_list_of_colours_are_obeyed():
    with rc_context({"font.size": 6}):
        figure = fw.plot(SPORT, color_by="Competition", palette=["red", "blue"])
    assert figure.axes[0].xaxis.label.get_size() == 6
    assert to_rgb(figure.axes[0].get_legend().legend_handles[0].get_facecolor()) == (1, 0, 0)


@pytest.mark.parametrize("view", ["rows", "categories"])
def test_at_eight_centimetres_the_map_has_most_of_the_room(view):
    figure = fw.plot(MCA, view, figsize=COLUMN, color_by="SPC" if view == "rows" else None)
    pixels(figure)
    frame, legend = figure.axes[0].get_window_extent(), figure.axes[0].get_legend()
    assert legend.get_window_extent().height < 0.2 * figure.bbox.height
    assert frame.height > 0.6 * figure.bbox.height
    for text in figure.axes[0].texts:
        assert frame.padded(4).contains(*text.get_window_extent().min)


def test_a_misspelt_name_is_refused():
    with pytest.raises(fw.DataError, match="Brest"):
        fw.plot(CITIES, omit=["Brets"])
    with pytest.raises(fw.DataError):
        fw.plot(CITIES, color_by=pd.Series(["a"], ["Rome"]))


@pytest.mark.parametrize(
    ("analysis", "view"), [(CITIES, "rows"), (CITIES, "circle"), (SPORT, "circle")]
)
def test_at_eight_centimetres_a_small_cloud_has_every_label_and_none_hides_a_point(analysis, view):
    figure = fw.plot(analysis, view, figsize=COLUMN)
    pixels(figure)
    (ax,), cloud = figure.axes, analysis.rows if view == "rows" else analysis.variables
    assert labels(figure) == set(cloud.coordinates.index)
    points = ax.transData.transform(cloud.coordinates[[1, 2]])
    assert not any(text.get_window_extent().count_contains(points) for text in ax.texts)


def test_the_legend_says_whose_categories_its_keys_are():
    legend = fw.plot(MCA, color_by="sex", shape_by="where").axes[0].get_legend()
    assert "Colour: sex. Shape: where." in legend.get_title().get_text()


def test_a_size_may_be_any_pair_and_an_offset_must_be_a_number():
    analysis = fw.pca(fw.datasets.temperatures())
    assert fw.plot(analysis, figsize=np.array([4, 3])).get_size_inches().tolist() == [4, 3]
    with pytest.raises(fw.DataError, match="offsets"):
        fw.plot(analysis, offsets={"Brest": (np.nan, 0)})
