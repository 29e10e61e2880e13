"""After a refit, axes and classes stay recognisable."""

import numpy as np
import pandas as pd

import facto_widgets as fw
from tests.widgets.user import cities, control, status


def colours(explorer):
    """The colour of each row on the first map."""
    layers = [x for x in explorer.maps[0].overlay.drawn.layers if getattr(x, "cloud", "") == "rows"]
    rows = explorer.analysis.rows.index
    return {rows[k]: c for x in layers for k, c in zip(x.positions, x.paint.colors, strict=True)}


def test_axes_keep_their_orientation(explore):
    explorer = explore(cities())
    explorer.flip(1)
    for city in fw.datasets.temperatures().index:
        before = explorer.analysis.rows.coordinates
        explorer.supplementary_rows = [city]
        assert (before.corrwith(explorer.analysis.rows.coordinates)[[1, 2]] > 0.9).all()
    assert "Vichy is now supplementary" in status(explorer)


def test_swapped_axes_are_announced_and_take_their_names_along(explore):
    random = np.random.default_rng(0)
    factors = np.linalg.qr(random.normal(size=(40, 2)))[0][:, [0, 0, 0, 0, 1, 1, 1]]
    data = pd.DataFrame(factors + random.normal(0, 0.01, (40, 7)), columns=list("abcdxyz"))
    explorer = explore(data, axis_names={1: "early"})
    explorer.supplementary = ["a", "b"]
    assert "Axes 1 and 2 have swapped" in status(explorer)
    assert explorer.axis_names == {2: "early"}


def test_classes_keep_their_colours_and_names_when_renumbered(explore):
    explorer = explore(cities(), n_clusters=3)
    explorer.update(class_names={int(explorer.clustering.labels["Nice"]): "South"})
    before = colours(explorer)
    explorer.flip(1)
    explorer.supplementary_rows = ["Paris"]
    assert colours(explorer) == before
    assert explorer.store.state.look.class_names == {explorer.clustering.labels["Nice"]: "South"}


def test_the_tree_and_the_map_agree_even_beside_a_column_named_cluster(explore):
    data = fw.datasets.temperatures().iloc[:, :12].assign(cluster=list("ab" * 7 + "a"))
    explorer = explore(data, n_clusters=5)
    tips = {x.text: x.color for x in explorer.maps[1].overlay.drawn.labels if x.text in data.index}
    assert tips == colours(explorer)
    assert len(set(tips.values())) == 5


def test_a_group_keeps_its_colour_while_others_come_and_go(explore):
    explorer = explore(fw.mfa(fw.datasets.wine(), fw.datasets.wine_groups()))

    def legend():
        return {key.text: key.color for key in explorer.maps[1].overlay.drawn.keys}

    before = legend()
    control(explorer, "Leave rest out").click()
    assert "rest" not in legend()
    assert legend().items() < before.items()


def test_an_axis_is_carried_on_by_its_closest_match(explore):
    """Without T1 and T2, the old axis 2 also resembles the new axis 1, though less."""
    wines = fw.datasets.wine()
    explorer = explore(fw.famd(wines), axis_names={1: "quality"})
    before = explorer.analysis.rows.coordinates[1]
    explorer.supplementary_rows = ["T1", "T2"]
    assert explorer.axis_names == {1: "quality"}
    assert explorer.analysis.rows.coordinates[1].corr(before) > 0.9
    assert "is now axis 1" not in status(explorer)
