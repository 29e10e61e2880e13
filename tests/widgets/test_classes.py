"""A class is known by its members: same name, same colour, everywhere."""

import numpy as np
import pandas as pd
import pytest

import facto_widgets as fw
from facto_widgets.figures.colouring import Colouring
from facto_widgets.session.edits import recoding
from tests.widgets.user import control, controls, status, text_of

ATHLETES = fw.datasets.decathlon()
NAMES = dict(enumerate(["Slow", "Throwers", "Runners", "Best"], 1))


@pytest.fixture
def explorer(explore):
    return explore(ATHLETES, supplementary=["Rank", "Points"], n_clusters=4, class_names=NAMES)


def by_name(explorer):
    labels = explorer.clustering.labels
    return {name: set(labels.index[labels == k]) for k, name in explorer.class_names.items()}


def colours(explorer):
    look = explorer.store.state.look
    classes = Colouring(explorer.analysis, look).classes("rows")
    return [classes.colors[code] for code in classes.codes]


@pytest.mark.parametrize("event", ATHLETES.columns[:10])
def test_a_name_stays_only_on_much_the_same_class(explorer, event):
    before, labels = by_name(explorer), explorer.clustering.labels
    control(explorer, event).click()
    after = by_name(explorer)
    for name, members in after.items():
        assert len(members & before[name]) >= 2 / 3 * len(members | before[name])
    assert all(name in status(explorer) for name in before.keys() - after.keys())
    crossed = pd.crosstab(labels, explorer.clustering.labels)
    assert ("of 41 rows" in status(explorer)) == ((crossed > 0).sum().sum() > 4)
    control(explorer, event).click()
    assert by_name(explorer) == before


@pytest.mark.parametrize("cuts", [[2], [3, 2, 1], [15, 8], [None], [5, 6, 7, 9]])
def test_names_and_colours_come_back_with_the_cut(explorer, cuts):
    before = by_name(explorer), colours(explorer)
    for count in cuts:
        explorer.n_clusters = count
        if count and count <= 10:
            assert len(set(colours(explorer))) == count
    explorer.n_clusters = 4
    assert (by_name(explorer), colours(explorer)) == before


def test_names_outlast_another_method_but_not_their_erasing(explorer):
    before = by_name(explorer)
    explorer.class_names = {k: name for k, name in NAMES.items() if name != "Slow"}
    explorer.method = "ca"
    explorer.update(method="pca", n_clusters=4)
    assert by_name(explorer) == {name: x for name, x in before.items() if name != "Slow"}


def test_classes_kept_as_a_variable_keep_their_colours(explorer):
    explorer.n_clusters = 7
    before = colours(explorer)
    explorer.store.change(lambda state: recoding.keep_classes(state, "kind"))
    explorer.color_by = "kind"
    assert colours(explorer) == before


@pytest.mark.parametrize("names", [{1: "A", 2: "A"}, {1: "Class 2"}, {3: "Classe 1"}])
def test_two_classes_cannot_bear_one_name(explorer, names):
    with pytest.raises(fw.DataError, match=next(iter(names.values()))):
        explorer.class_names = names
    assert explorer.class_names == NAMES


def test_the_workbook_has_the_names_and_every_row(explorer, tmp_path):
    explorer.update(supplementary_rows=["Casarsa"], axis_names={2: "strength"})
    explorer.class_names = NAMES
    fw.export_tables(explorer, tmp_path / "a.xlsx")
    sheets = pd.read_excel(tmp_path / "a.xlsx", None, index_col=0)
    assert sheets["eigenvalues"]["name"][2] == "strength"
    classes, nearest = sheets["clusters"], explorer.clustering.assign(ATHLETES.loc[["Casarsa"]])
    assert classes["name"].equals(classes["cluster"].map(NAMES).rename("name"))
    assert classes["cluster"][~classes["active"]].to_dict() == nearest.to_dict()
    assert set(sheets["clusters_numeric"]["class_name"]) <= set(NAMES.values())


def test_rows_are_followed_through_new_and_repeated_labels(explore):
    table = ATHLETES.iloc[:, :10].assign(code=[f"c{k}" for k in range(41)])
    table.index = ["Martin"] * 10 + list(table.index[10:])
    explorer = explore(table, n_clusters=4, class_names=NAMES, selection=["Sebrle"])
    explorer.apply("keep_rows", list(table.index[:-1]))
    distinct = explore(ATHLETES.iloc[:, :10], n_clusters=4, class_names=NAMES)
    distinct.apply("keep_rows", list(ATHLETES.index[:-1]))
    assert (names := explorer.class_names) == distinct.class_names != {}
    explorer.apply("label_rows", "code")
    assert (explorer.class_names, explorer.selection) == (names, [table["code"]["Sebrle"]])


def survey_with_gaps(rows):
    random = np.random.default_rng(0)
    scores = random.normal(size=(rows, 2)).repeat(5, axis=1) + random.normal(size=(rows, 10))
    answers = pd.DataFrame(np.where(scores > 0, "yes", "no")).add_prefix("q")
    return answers.mask(random.random(scores.shape) < 0.05)


def most_skipped(answers, explorer):
    return answers.isna().groupby(explorer.store.state.clustering.labels).mean().to_numpy().max()


@pytest.mark.parametrize("rows", [400, 4000])
def test_the_classes_of_a_survey_follow_its_factors_and_not_its_gaps(explore, rows):
    explorer = explore(answers := survey_with_gaps(rows), tab="clusters")
    control(explorer, "Find classes").click()
    assert most_skipped(answers, explorer) < 0.2
    assert "n_axes=2" in explorer.code()
    assert "grown on 2 axes" in text_of(explorer)


def test_classes_asked_for_on_all_the_axes_of_a_survey_offer_fewer(explore):
    explorer = explore(answers := survey_with_gaps(400), tab="clusters", n_clusters=4)
    assert most_skipped(answers, explorer) < 0.2
    next(x for x in controls(explorer) if "automatic: 2" in x.text).choose("all")
    assert "n_axes=None" in explorer.code()
    assert most_skipped(answers, explorer) > 0.5
    control(explorer, "Use the first 2 axes").click()
    assert most_skipped(answers, explorer) < 0.2
    assert "uses all the axes" not in text_of(explorer)


def test_classes_of_noise_are_told_as_such(explore):
    noise = pd.DataFrame(np.random.default_rng(1).choice([*"abc"], (300, 8)))
    assert "may only cut up" in text_of(explore(noise, tab="clusters", n_clusters=3))
    assert "may only cut up" not in text_of(
        explore(survey_with_gaps(400), tab="clusters", n_clusters=3)
    )
