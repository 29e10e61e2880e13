"""Survey weights, totals and shares in three-way tables."""

from operator import methodcaller

import numpy as np
import pandas as pd
import pytest

import facto_widgets as fw
from tests.analysis.cases import assert_close

CUBE = np.random.default_rng(3).integers(5, 90, (3, 5, 4))
TABLES = {2020 + t: pd.DataFrame(CUBE[t], list("vwxyz"), list("ABCD")) for t in range(3)}
SIDES = {"rows": "row", "columns": "column", "layers": "layer"}
PARTS = [
    *map(methodcaller, ("summed", "juxtaposed", "within")),
    methodcaller("summed", 2021),
    methodcaller("margin", "row", "column"),
    methodcaller("margin", "layer", "row"),
    methodcaller("margin", "column", "layer"),
]


def with_totals(tables):
    tables = {name: table.assign(Total=table.sum(axis=1)) for name, table in tables.items()}
    tables = {name: pd.concat([t, t.sum().to_frame("Ensemble").T]) for name, t in tables.items()}
    return tables | {"All years": sum(tables.values())}


def long_form(tables):
    cells = pd.concat({name: table.stack() for name, table in tables.items()})
    return cells.rename_axis(["layer", "row", "column"]).rename("n").reset_index()


@pytest.mark.parametrize("part", PARTS, ids=repr)
@pytest.mark.parametrize("form", ["mapping", "long"])
def test_totals_change_no_point_and_no_test(part, form):
    tables = with_totals(TABLES)
    data, options = (tables, {}) if form == "mapping" else (long_form(tables), {"counts": "n"})
    found, expected = part(fw.three_way(data, **SIDES, **options)), part(fw.three_way(TABLES))
    assert_close(found.eigenvalues, expected.eigenvalues)
    for name in ("rows", "columns"):
        cloud = expected.cloud(name)
        assert_close(found.cloud(name).coordinates.loc[cloud.index].abs(), cloud.coordinates.abs())
    assert found.contingency.departure_chi2.p_value == pytest.approx(
        expected.contingency.departure_chi2.p_value
    )
    keys = {note.key for note in found.notes}
    assert keys >= {"role.total_rows", "role.totals", "note.total_layers"}


def test_totals_are_supplementary_points_at_the_centre():
    summed = fw.three_way(with_totals(TABLES)).summed()
    assert_close(summed.rows.coordinates.loc["Ensemble"], 0)
    assert_close(summed.columns.coordinates.loc["Total"], 0)
    assert_close(summed.rows.coordinates.loc["v · All years"], summed.rows.coordinates.loc["v"])


def test_naming_totals_makes_them_active():
    tables = with_totals(TABLES)
    whole = sum(tables.values())
    options = {"total_rows": "active", "active_columns": whole.columns, "active_layers": [*tables]}
    summed = fw.three_way(tables, **options).summed()
    assert_close(summed.contingency.observed, whole)
    assert not summed.notes


def test_levels_named_like_keys_or_years_stay_counts():
    tables = {k: t.set_axis(["id", "year", "C", "D"], axis=1) + 1900 for k, t in TABLES.items()}
    summed = fw.three_way(tables).summed()
    assert summed.columns.active.sum() == 4
    assert not len(summed.variables)


def test_a_supplementary_row_enters_no_margin():
    found = fw.three_way(TABLES, supplementary_rows="v").margin("column", "layer")
    assert_close(found.contingency.observed, CUBE[:, 1:].sum(axis=1).T)


def records():
    random = np.random.default_rng(0)
    data = pd.DataFrame(random.choice(list("pqr"), (200, 3)), columns=list(SIDES.values()))
    return data.assign(w=random.lognormal(size=200))


def test_survey_weights_give_the_table_and_the_test_of_cross():
    data = records()
    found = fw.three_way(data, **SIDES, weights="w").summed().contingency
    expected = fw.ca(fw.cross(data, "row", "column", weights="w")).contingency
    assert_close(found.observed, expected.observed)
    assert vars(found.chi2) == pytest.approx(vars(expected.chi2))


@pytest.mark.parametrize("part", PARTS[:3], ids=repr)
def test_equal_weights_of_any_size_test_as_no_weights(part):
    data = records().assign(w=2500.0)
    found, expected = (
        part(fw.three_way(data, **SIDES, weights=weights)).contingency.departure_chi2
        for weights in ("w", None)
    )
    assert vars(found) == pytest.approx(vars(expected))


def test_tables_take_no_weights():
    with pytest.raises(fw.DataError, match="tables already"):
        fw.three_way(TABLES, weights="A")


def test_layers_of_percentages_get_no_test():
    tables = {k: t.div(t.sum(axis=1) / 100, axis=0).round() for k, t in TABLES.items()}
    with pytest.raises(fw.DataError, match="percentages"):
        _ = fw.three_way(with_totals(tables)).summed().contingency.chi2
