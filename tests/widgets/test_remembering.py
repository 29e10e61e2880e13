"""Python can do what a click does, and each choice comes back with the method that can use it."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

import facto_widgets as fw
from tests.analysis.cases import assert_close, random_table
from tests.widgets.user import assert_reproduced, status

DATA = random_table(5, 60)[["x", "y", "z", "a", "b", "c"]].assign(
    d=list("uvw") * 20, w=np.random.default_rng(0).uniform(0.5, 2, 60)
)
DATA.loc[["r3", "r9"], ["y", "b"]] = None
PASSIVE = [("c", "p")]
ROWS = {"weights": "w", "supplementary_rows": ["r1"]}
CHOICES = {
    "pca": {
        "scale": False,
        "supplementary": ["z"],
        "missing": "mean",
        "variable_weights": {"x": 2},
    },
    "mca": {"active": ["a", "b", "c"], "passive": PASSIVE, "missing": "passive", "n_axes": 4},
    "famd": {"supplementary": ["a", "x"], "passive": PASSIVE, "missing": "mean"},
    "mfa": {
        "groups": {"one": fw.Group(["x", "y"], scale=False), "two": ["b", "c"], "three": ["a"]},
        "supplementary_groups": ["three"],
        "supplementary": ["z"],
        "balance": False,
        "missing": "mean",
    },
}
OTHERS = ["pca", "ca", "mca", "famd", "mfa", "three_way"]


def assert_alike(found, expected):
    assert found.roles == expected.roles
    assert_close(found.variances, expected.variances)
    assert_close(abs(found.rows.positions), abs(expected.rows.positions))


@pytest.mark.parametrize("name", CHOICES)
def test_keywords_give_what_the_function_gives(explore, name):
    options = CHOICES[name] | ROWS
    expected = getattr(fw, name)(DATA, **options)
    at_once, later = explore(DATA, method=name, **options), explore(DATA, method="famd")
    later.method = "pca" if name == "famd" else "famd"
    later.update(method=name, **options)
    for explorer in (at_once, later):
        assert (explorer.method, explorer.weights) == (name, "w")
        assert_close(explorer.analysis.variances, expected.variances)
        assert_reproduced(explorer, DATA)
    assert "because" not in status(explore(DATA, method="pca"))


@pytest.mark.parametrize(("name", "other"), [x for x in product(CHOICES, OTHERS) if x[0] != x[1]])
def test_choices_come_back(explore, name, other):
    expected = getattr(fw, name)(DATA, **CHOICES[name], **ROWS)
    explorer = explore(expected)
    explorer.method = other
    explorer.method = name
    assert_alike(explorer.analysis, expected)
    for each in (*OTHERS, name):
        explorer.method = each
    assert_alike(explorer.analysis, expected)


def test_a_later_choice_wins_and_one_taken_back_stays_so(explore):
    explorer = explore(DATA, method="famd", passive=PASSIVE, weights="w", supplementary=["x"])
    explorer.method = "pca"
    explorer.update(weights=None, supplementary=["z", "a", "b", "c", "d"])
    explorer.method = "famd"
    assert (explorer.weights, explorer.passive, explorer.supplementary) == (None, PASSIVE, ["z"])


def test_a_crossing_comes_back_with_its_own_choices(explore):
    explorer = explore(DATA, method="mca")
    explorer.apply("cross", "c", "d")
    explorer.supplementary_rows = ["s"]
    crossed = explorer.analysis
    explorer.method = "mca"
    assert explorer.supplementary_rows == []
    explorer.method = "ca"
    assert_alike(explorer.analysis, crossed)
    explorer.update(method="mca", weights="w")
    explorer.method = "ca"
    assert explorer.analysis.table.frame.equals(fw.cross(DATA, "c", "d", weights="w"))


def test_what_recoding_removed_is_forgotten(explore):
    explorer = explore(fw.mfa(DATA, passive=PASSIVE, **CHOICES["mfa"]))
    explorer.method = "pca"
    explorer.apply("merge_categories", "c", ["p", "q"])
    explorer.apply("label_rows", "b")
    explorer.method = "mfa"
    assert (explorer.groups["two"], explorer.balance, list(explorer.passive)) == (["c"], False, [])


def test_a_column_gets_its_role_back_with_its_kind(explore):
    marks = pd.DataFrame(np.random.default_rng(1).integers(0, 20, (30, 4)), columns=list("efgh"))
    explorer = explore(marks)
    explorer.apply("as_categories", "f")
    assert explorer.supplementary == ["f"]
    explorer.apply("as_numbers", "f")
    assert_alike(explorer.analysis, fw.pca(marks))


def test_one_keyword_at_a_time(explore):
    explorer, seen = explore(DATA.dropna(), method="pca"), []
    explorer.observe(lambda change: seen.append(change["new"]), ["scale", "method"])
    explorer.scale = False
    explorer.weights = "w"
    assert_alike(explorer.analysis, fw.pca(DATA.dropna(), scale=False, weights="w"))
    explorer.method = "famd"
    assert seen == [False, "famd", None]
    before = explorer.analysis
    for refused, word in [({"scale": True}, "scale"), ({"method": "lda"}, "'pca'"),
                          ({"missing": "x"}, "'drop'"), ({"tab": "x"}, "'axes'")]:  # fmt: skip
        with pytest.raises(fw.DataError, match=word):
            explorer.update(**refused)
    with pytest.raises(fw.DataError, match="cluster"):
        explorer.apply("cluster")
    assert explorer.analysis is before


def test_the_analyses_that_follow_a_method(explore):
    explorer = explore(DATA, method="mfa", **CHOICES["mfa"])
    whole = explorer.analysis
    for group in ("one", "two"):
        explorer.apply("separate", group)
        assert_alike(explorer.analysis, whole.separate(group))
    explorer.back()
    assert_alike(explorer.analysis, whole)
    sides = {"rows": "c", "columns": "d", "layers": "a"}
    explorer.update(method="three_way", **sides)
    explorer.apply("within")
    assert_alike(explorer.analysis, fw.three_way(DATA, **sides).within())
    explorer.update(n_clusters=2, cluster_axes=1, consolidate=True)
    assert explorer.clustering.labels.equals(fw.cluster(explorer.analysis, 2, 1, True).labels)


def test_a_group_cannot_bear_the_name_of_a_subgroup():
    groups = {"Field/Jumps": ["x"], "Field": {"Jumps": ["z"], "Throws": ["w"]}}
    with pytest.raises(fw.DataError, match="Field/Jumps"):
        fw.hmfa(DATA, groups)


@pytest.mark.parametrize("other", ["ca", "mca", "three_way"])
@pytest.mark.parametrize("changes", [{}, {"weights": "w"}])
def test_an_analysis_faces_and_is_named_as_it_was_left(explore, other, changes):
    names = {1: "first", 2: "second", 3: "third"}
    table = DATA.dropna().assign(w=1 + DATA["w"] / 1000)
    explorer = explore(table, method="pca", active=list("xyz"), axis_names=names, n_clusters=5)
    explorer.color_by = "a"
    explorer.flip(1)
    before = explorer.analysis.rows.positions
    explorer.update(method="mca", **changes)
    explorer.method = other
    explorer.method = "pca"
    assert_close(explorer.analysis.rows.positions, before, 0.05)
    assert (explorer.axis_names, explorer.n_clusters, explorer.color_by) == (names, 5, "a")


def test_the_whole_mfa_too(explore):
    explorer = explore(DATA, method="mfa", **CHOICES["mfa"], axis_names={1: "one", 2: "two"})
    explorer.flip(1)
    before = explorer.analysis.rows.positions
    explorer.apply("separate", "three")
    explorer.back()
    assert_close(explorer.analysis.rows.positions, before)
    assert explorer.axis_names == {1: "one", 2: "two"}


def test_weights_and_gaps_outlast_a_crossing_and_each_other(explore):
    explorer = explore(DATA, method="pca", weights="w", missing="mean")
    explorer.apply(fw.cross, "c", "d")
    assert explorer.analysis.table.frame.equals(fw.cross(DATA, "c", "d", weights="w"))
    explorer.update(method="mca", missing="passive")
    explorer.method = "famd"
    assert_alike(explorer.analysis, fw.famd(DATA, weights="w", missing=["mean", "passive"]))
    with pytest.raises(fw.DataError, match="weighted by"):
        explorer.apply("as_categories", "w")


def test_unused_weights_are_no_counts(explore):
    counts = random_table(size=40).filter(like="n").assign(poids=np.linspace(0.5, 1.5, 40))
    explorer = explore(counts)
    explorer.method = "ca"
    assert explorer.active == list(counts.columns[:-1])


def test_every_recoding_function_applies(explore):
    table = pd.get_dummies(DATA.dropna(), columns=["c"])
    explorer = explore(table, method="famd", active=table.columns, n_clusters=2)
    classes = explorer.clustering
    explorer.apply("add_classes", "kind")
    explorer.apply("join_indicators")
    explorer.apply("drop_rows", ["r0"])
    assert explorer.analysis.table["kind"].cat.codes.tolist() == (classes.labels - 1).tolist()[1:]
    assert_close(
        explorer.analysis.variances,
        fw.famd(DATA.dropna().drop("r0"), active=DATA.columns).variances,
    )
    assert_reproduced(explorer, table)
