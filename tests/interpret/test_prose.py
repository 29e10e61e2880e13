"""What the reading says, and keeps from saying, on tables whose story is known."""

import re

import numpy as np
import pandas as pd
import pytest

import facto_widgets as fw
from facto_widgets.datasets.examples import EXAMPLES
from tests.interpret.faint import TABLES, axes_read, scores

CITIES = fw.datasets.temperatures()


def kinds(analysis, **options):
    return {(x.kind, x.axis): x for x in fw.interpret(analysis, **options).findings}


@pytest.mark.parametrize("table", TABLES)
def test_it_reads_as_many_axes_as_were_planted(table):
    assert axes_read(table, "noise", 12)[0] >= 9
    assert axes_read(table, "two strong", 12)[2] >= 9


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize("name", sorted(set(EXAMPLES) - {"food"}))
def test_it_opens_with_a_summary_and_no_section_repeats_itself(explore, name, language):
    reading = fw.interpret(explore(EXAMPLES[name]()).analysis, language)
    assert reading.findings[0].kind == "summary"
    assert 2 <= len(reading.findings[0].sentences) <= 4
    for _, findings in reading.sections():
        sentences = re.split(r"(?<=\.) ", " ".join(x.text for x in findings))
        assert len(set(sentences)) == len(sentences)


def test_units_that_make_the_map_are_the_first_thing_said():
    table = scores(np.random.default_rng(0), 60, 8, [6])
    table[["v0", "v1"]] *= 300
    found = kinds(fw.pca(table, scale=False))
    assert "units" in found["summary", None].text
    assert set(found["units", None].elements) == {"v0", "v1"}
    assert ("plane", None) not in found
    assert not re.search(r"v[2-7]", " ".join(x.text for x in found.values()))
    assert ("units", None) not in kinds(fw.pca(CITIES.iloc[:, :12], scale=False))


def test_one_of_many_correlated_variables_gives_no_name_to_an_axis():
    assert ("scale", 1) not in kinds(fw.pca(CITIES.iloc[:, :12]))
    assert ("scale", 1) not in kinds(fw.pca(CITIES.iloc[:, :12], supplementary=["Oct", "Sep"]))


def test_a_factor_that_parts_the_plane_along_its_diagonal_is_named():
    random = np.random.default_rng(0)
    x, y = random.normal(size=(2, 14))
    table = pd.DataFrame(
        {f"v{k}": (x if k < 5 else y) + random.normal(0, 0.1, 14) for k in range(8)}
    )
    places = fw.pca(table).rows.coordinates
    diagonal = (places[1] / places[1].std() + places[2] / places[2].std()).to_numpy()
    table = table.assign(grape=np.where(diagonal > 0, "red", "white"), coin=list("HT") * 7)
    factors = kinds(fw.pca(table))["factors", None]
    assert factors.elements == ("grape",)
    assert "“red” and “white”" in factors.text


def test_a_small_sample_is_said_and_each_class_described():
    analysis = fw.pca(CITIES.iloc[:, :12])
    reading = fw.interpret(analysis, clustering=fw.cluster(analysis, 3), class_names={3: "South"})
    assert "15 rows" in next(x.text for x in reading.findings if x.kind == "small_sample")
    (south,) = (x for x in reading.findings if x.kind == "class" and "South" in x.text)
    assert set(south.elements) == {"Bordeaux", "Marseille", "Montpellier", "Nice", "Toulouse"}
    assert "high values" in south.text


def test_ten_people_in_two_thousand_are_no_finding():
    table = scores(np.random.default_rng(0), 2000, 8, [30])
    first = fw.pca(table).rows.coordinates[1]
    table["club"] = np.where(first.rank() > 1990, "member", "other")
    assert "member" not in " ".join(x.text for x in kinds(fw.pca(table)).values())


def test_every_answer_comes_with_its_question_and_gaps_that_make_an_axis_are_said():
    table = fw.datasets.tea().iloc[:, :18].astype(object)
    assert "“where: chain store”" in kinds(fw.mca(table))["summary", None].text
    assert ("gap_categories", None) not in kinds(fw.mca(table))
    table.loc[table.index[:40], ["where", "price"]] = None
    caution = kinds(fw.mca(table))["gap_categories", None]
    assert {variable for variable, _ in caution.elements} == {"where", "price"}
    assert f"{80 / table.size:.1%}" in caution.text


def test_an_mfa_with_its_labels_in_arrow_strings_is_read():
    wines = fw.datasets.wine()
    wines.columns = wines.columns.astype("string[pyarrow]")
    mfa = fw.mfa(wines, fw.datasets.wine_groups(), supplementary_groups=["origin"])
    assert "Soil" in kinds(mfa, axes=[3, 4])["factors", None].elements


def test_the_arches_of_two_sets_of_scales_are_called_so():
    random = np.random.default_rng(3)
    traits = np.repeat(random.normal(size=(1500, 2)), 4, axis=1) + random.normal(0, 0.6, (1500, 8))
    table = pd.DataFrame({f"q{k}": pd.qcut(x, 3, list("abc")) for k, x in enumerate(traits.T)})
    found = kinds(fw.mfa(table, {"x": table.columns[:4], "y": table.columns[4:]}))
    assert {axis for kind, axis in found if kind == "guttman"} == {3, 4}


def test_the_table_of_classes_holds_every_answer_that_their_sentences_name():
    analysis = fw.mca(fw.datasets.tea().iloc[:, :18])
    classes = fw.cluster(analysis, 4)
    table = fw.table(analysis, "classes", clustering=classes).frame
    findings = fw.interpret(analysis, clustering=classes).findings
    sentences = [x.text for x in findings if x.kind == "class"]
    for text, (_, own) in zip(sentences, table.groupby(level=0), strict=True):
        named = {x.rpartition(": ")[2] for x in re.findall("“(.+?)”", text)}
        assert named <= set(own.index.get_level_values(2)) != set()
