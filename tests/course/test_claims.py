"""What the lessons say is true of what they show.

Each function follows one lesson: it takes the values of its cells and its variables, makes the
student's moves, asserts the sides and names, and yields the figures that the text must quote.
"""

import ast
import re
from types import SimpleNamespace

import numpy as np
import pytest

import facto_widgets as fw
from facto_widgets.text import LANGUAGES
from tests.course.lessons import LESSONS, code, prose

SOUTH = {"Bordeaux", "Marseille", "Montpellier", "Nice", "Toulouse"}
WEST = {"Brest", "Nantes", "Rennes"}


def written(spec, *values):
    return [f"{value:{spec.rstrip('%')}}" + "%" * spec.endswith("%") for value in values]


def percents(explorer, *axes):
    return written(".1f%", *explorer.analysis.eigenvalues["percent"][list(axes)])


def ends(cloud, axis):
    """The active points furthest left and right, or lowest and highest."""
    coordinates = cloud.coordinates.loc[cloud.active, axis]
    return coordinates.idxmin(), coordinates.idxmax()


def likeness(first, second, axis):
    return abs(first.rows.coordinates[axis].corr(second.rows.coordinates[axis]))


def classes(clustering):
    labels = clustering.labels
    return [set(members.index) for _, members in labels.groupby(labels)]


def first_tour(shown, own):
    explorer, rows, months = shown[0], own.pca.rows, own.pca.variables.correlations[:12]
    assert (ends(rows, 1), ends(rows, 2)) == (("Lille", "Nice"), ("Strasbourg", "Brest"))
    assert months[1].min() > 0
    assert months.loc["Jan", 2] > 0 > months.loc["Jul", 2]
    assert set(rows.distance.nsmallest(2).index) == {"Nantes", "Paris"}
    yield written(".1f%", own.pca.eigenvalues["cumulative_percent"][2])
    yield written(".1f", *own.cities.loc[["Lille", "Strasbourg"], ["Jan", "Jul"]].stack())
    explorer.supplementary += ["Jan"]
    assert min(likeness(own.pca, explorer.analysis, axis) for axis in (1, 2)) > 0.98


def pca(shown, own):
    explorer, rows, links = shown[0], own.pca.rows, own.pca.variables.correlations
    yield percents(explorer, 1, 2) + written(".2f", *own.pca.eigenvalues["eigenvalue"][:2])
    yield written(".2f", links.loc["mean", 1], links.loc["amplitude", 2], rows.cos2.loc["Paris", 1])
    yield written(".1f%", rows.contributions.loc["Brest", 2], rows.contributions.loc["Paris", 1])
    yield written(".2f", own.cities["Jan"].corr(own.cities["Jul"]))
    explorer.supplementary_rows = ["Brest"]
    others = (a.rows.coordinates[2].drop("Brest") for a in (own.pca, explorer.analysis))
    yield percents(explorer, 2) + written(".2f", np.corrcoef(*others)[0, 1])
    assert percents(shown[1], 1, 2) == written(".1f%", *own.pca.eigenvalues["percent"][:2])
    unscaled = fw.pca(own.tenths, supplementary=own.extras, scale=False)
    assert unscaled.variables.contributions.loc["Jan", 1] > 90
    yield written(".1f%", unscaled.eigenvalues["percent"][1])


def clustering(shown, own):
    gains, three = np.asarray(own.climates.gains), own.climates
    assert SOUTH in classes(shown[0].clustering)
    assert classes(three)[1] == WEST
    assert (three.paragons[2], three.extremes[2]) == ("Rennes", "Brest")
    assert {"Lille", "Strasbourg"} in classes(fw.cluster(own.pca, 4))
    assert WEST not in classes(fw.cluster(own.pca, 3, n_axes=1))
    assert classes(fw.cluster(own.pca, 3, n_axes=2)) == classes(three)
    yield written(".2f", *gains[:3]) + written(".1f%", *100 * gains[:2].cumsum() / 12)
    yield written(".1f", *three.describe().numeric["v_test"][2][["amplitude", "longitude"]])


def ca(shown, own):
    explorer, table, words = shown[0], own.colours, own.ca.rows
    full, total = explorer.analysis, table.sum().sum()
    assert (ends(full.rows, 1), ends(full.columns, 1)) == (("Blond", "Black"), ("Blue", "Brown"))
    assert (ends(full.rows, 2)[1], ends(full.columns, 2)[1]) == ("Red", "Green")
    profiles, overall = 100 * table.div(table.sum(axis=1), axis=0), 100 * table.sum() / total
    yield written(".0f%", profiles.loc["Blond", "Blue"], profiles.loc["Red", "Green"])
    yield written(".0f%", *overall[["Blue", "Green"]])
    yield written(".2f", total * full.eigenvalues["eigenvalue"].sum())
    yield written(".2f", *full.columns.cos2.loc["Green", [1, 2]])
    for aside in [], ["Blond"]:
        explorer.supplementary_rows = aside
        yield percents(explorer, 1) + written(".3f", explorer.analysis.eigenvalues["eigenvalue"][1])
    assert ends(own.ca.columns, 1) == ("unqualified", "high_school_diploma")
    assert words.coordinates.loc[["unemployment", "work"], 1].max() < 0
    assert words.coordinates.loc[["future", "economic", "fear"], 1].min() > 0
    assert ends(words, 1)[1] == "circumstances"
    yield written(".1f%", *words.contributions.loc[["unemployment", "future", "circumstances"], 1])


def mca(shown, own):
    food, tea, answers = shown[0], shown[1], own.mca.categories
    assert ends(food.analysis.categories, 1) == (("meat", "pork"), ("meat", "horse"))
    food.supplementary = ["fruit"]
    people = food.analysis.rows.coordinates
    np.testing.assert_allclose(people.loc[["i1", "i5"]], people.loc[["i2", "i6"]], atol=1e-12)
    places = answers.coordinates.droplevel(0)
    assert places.loc[["tearoom", "resto"], 1].min() > 0.5
    assert places.loc[["tea shop", "unpackaged", "p_upscale"], 2].min() > 1.5
    assert (own.tea["How"] == "other").sum() == 9
    yield percents(tea, 1, 2) + written(
        ".1f%", *answers.contributions.loc[("How", "other"), [4, 5]]
    )
    yield written(".2f", *own.mca.links.coordinates.loc[["where", "price", "how"], 2])
    yield written(".1f", *answers.v_tests.loc["age_Q"].loc[["15-24", "+60"], 2])
    passive = fw.mca(own.tea, supplementary=tea.supplementary, passive=[("How", "other")])
    assert min(likeness(own.mca, passive, axis) for axis in (1, 2)) > 0.98
    assert max(likeness(own.mca, passive, axis) for axis in (4, 5)) < 0.9


def mixed_data(shown, own):
    explorer = shown[0]
    full = explorer.analysis
    assert ends(full.categories, 1)[1] == ("Soil", "Reference")
    assert ends(full.variables, 1)[1] == "Overall.quality"
    assert ends(full.variables, 2)[1] == "Odor.Intensity.before.shaking"
    assert list(own.wines.index[own.wines["Soil"] == "Env4"]) == ["T1", "T2"]
    yield written(".2f", *full.links.coordinates.loc[["Soil", "Label"], [1, 2]].stack())
    yield written(".0f%", full.rows.contributions.loc[["T1", "T2"], 2].sum())
    explorer.supplementary = ["Soil"]
    yield written(".2f", *explorer.analysis.links.coordinates.loc["Soil", [1, 2]])
    explorer.supplementary = ["Soil", "Label"]
    yield percents(explorer, 1, 2)
    yield written(".1f%", *fw.pca(own.wines).eigenvalues["percent"][:2])


def mfa(shown, own):
    explorer, groups, nested = shown[0], own.mfa.groups, shown[1].analysis
    assert set(own.mfa.rows.coordinates[1].nsmallest(2).index) == {"1VAU", "2ING"}
    assert own.mfa.variables.correlations.loc[["Intensity", "Harmony"], 1].min() > 0.85
    assert ends(own.mfa.rows, 2)[1] == "T2"
    star = own.mfa.partial_points().loc["T2"][2]
    assert star[["rest", "shaken"]].min() > 4 > 1 > star["sight"]
    assert likeness(own.mfa, nested, 1) > 0.98
    yield written(".2f", own.mfa.eigenvalues["eigenvalue"][1])
    yield written(".2f", *groups.coordinates.loc["sight", [1, 2]])
    yield written(".1f%", groups.contributions.loc[["rest", "shaken"], 1].sum())
    yield written(".1f%", nested.groups.contributions.loc["smell", 1])
    unbalanced = fw.mfa(
        own.wines, own.groups, supplementary_groups=explorer.supplementary_groups, balance=False
    )
    yield written(".1f%", *unbalanced.groups.contributions.loc[["taste", "rest"], 1])
    yield percents(explorer, 2)
    explorer.supplementary_rows = ["T1", "T2"]
    yield percents(explorer, 2)


def three_way(shown, own):
    summed, within, beside = shown[0].analysis, own.tables.within(), own.tables.juxtaposed()
    assert ends(summed.rows, 1) == ("unskilled worker", "engineer")
    assert ends(summed.columns, 1) == ("none", "higher")

    def by_sex(analysis, axis):
        return analysis.columns.coordinates.loc[analysis.columns.active, axis].unstack()

    assert (by_sex(beside, 2)["women"] > by_sex(beside, 2)["men"]).all()
    assert by_sex(within, 1)["men"].min() > 0 > by_sex(within, 1)["women"].max()
    yield written(".0f%", within.columns.contributions.loc["CAP/BEP", 1].sum())
    counts = own.leavers.query("diploma == 'CAP/BEP'").set_index(["job", "sex"])["count"].unstack()
    shares = 100 * counts / counts.sum()
    yield written(".0f%", *shares.loc["skilled employee"], shares.loc["skilled worker", "men"])
    part, whole = (analysis.eigenvalues["eigenvalue"].sum() for analysis in (within, beside))
    yield written(".3f", part, whole) + written(".0f%", 100 * part / whole)


def your_own_data(shown, own):
    yield percents(own.explorer, 1)
    own.explorer.supplementary += ["Rank", "Points"]
    links = own.explorer.analysis.variables.correlations[1]
    assert links["100m"] < 0 < links["Long.jump"]
    yield percents(own.explorer, 1) + written(".2f", links["Points"])


def dashboard(shown, own):
    assert classes(own.explorer.clustering)[-1] == SOUTH
    own.classes.value, own.colour.value = 4, "latitude"
    assert (own.explorer.n_clusters, own.explorer.color_by) == (4, "latitude")
    own.explorer.n_clusters = 2
    assert own.classes.value == 2
    yield written(".2f", own.pca.variables.correlations.loc["longitude", 2])
    exec(re.findall(r"(?s)```python(.+?)```", prose("10-dashboard"))[0], vars(own))
    own.aside.value = ("Brest",)
    assert own.explorer.supplementary_rows == ["Brest"]


def geometry(shown, own):
    yield written(".1f%", 50 * (1 + own.cities["Jan"].corr(own.cities["Jul"])))
    yield written(".1f%", own.pca.eigenvalues["cumulative_percent"][2])
    assert own.pca.eigenvalues["percent"][3] < 1
    own.explorer.apply("set_value", "Brest", "Jul", 25)
    assert fw.compare(own.pca, own.explorer.analysis).moves.min() > 0
    yield percents(own.explorer, 2)


def gaps(shown, own):
    assert (own.holed.isna().sum().sum(), len(own.holed.dropna())) == (21, 1)
    yield percents(shown[0], 1) + written(".1f%", fw.pca(own.months).percentages[0])
    shown[0].pin()
    shown[0].missing = "mean"
    assert fw.compare(shown[0].pinned, shown[0].analysis).moves.idxmax() == "Nice"
    yield percents(shown[0], 1) + written(".2f", *own.errors.values())


def questions(shown, own):
    share, rest = own.pca.constrain("latitude").share, own.pca.within("latitude")
    assert ends(rest.rows, 1) == ("Grenoble", "Nice")
    assert rest.variables.correlations.loc["Jan", 1] > 0.9
    assert (own.tea["sex"] == "F").sum() == 178
    yield written(".1f%", 100 * share, 100 * (1 - share))
    yield written(".1f%", 100 * own.pca.constrain(["latitude", "longitude"]).share)


def run(lesson):
    """The value that each cell displays, and the variables that the lesson leaves."""
    shown, variables = [], {}
    for cell in code(lesson):
        *statements, last = ast.parse(cell).body
        exec(ast.unparse(statements), variables)
        if isinstance(last, ast.Expr):
            shown.append(eval(ast.unparse(last), variables))
        else:
            exec(ast.unparse(last), variables)
    return shown, SimpleNamespace(**variables)


def quoted(lesson, language):
    """Every decimal number and percentage in the text, as Python writes it."""
    text = prose(lesson, language).replace("−", "-").replace("\u00a0%", "%")
    return set(re.findall(r"-?\d+(?:\.\d+%?|%)", re.sub(r"(?<=\d),(?=\d)", ".", text)))


@pytest.mark.parametrize("lesson", LESSONS)
def test_every_figure_in_the_text_is_computed(lesson):
    follow = globals()[lesson[3:].replace("-", "_")]
    computed = {figure for figures in follow(*run(lesson)) for figure in figures}
    for language in LANGUAGES:
        assert quoted(lesson, language) == computed
