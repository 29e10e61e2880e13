"""The explorer keeps every row, and shows what it has filled in."""

import numpy as np
import pytest
from openpyxl import load_workbook

import facto_widgets as fw
from facto_widgets.session import store
from tests.analysis.cases import assert_close
from tests.analysis.test_imputation import GAPPED, NUMBERS
from tests.widgets.monkey import check_resuming, check_saving
from tests.widgets.user import assert_reproduced, control, elements, status, text_of

TABLE = GAPPED[NUMBERS]
COUNT = int(TABLE.isna().sum().sum())


@pytest.fixture
def explorer(explore):
    return explore(TABLE)


def layers(explorer, slot=0):
    return explorer.maps[slot].overlay.drawn.layers


def test_every_row_is_kept_and_the_line_counts_the_cells(explorer):
    assert_close(explorer.analysis.rows.positions, fw.pca(TABLE, missing="impute").rows.positions)
    assert f"{COUNT} gaps" in status(explorer)
    (hollow,) = (x for x in layers(explorer) if getattr(x, "shape", "") == "ring")
    assert set(hollow.positions) == set(np.flatnonzero(TABLE.isna().mean(axis=1) >= 0.25))
    assert_reproduced(explorer, TABLE)


def test_the_other_treatments_and_the_model_are_at_hand(explorer):
    control(explorer, "Axes of the model").choose("1")
    assert_close(explorer.analysis.variances, fw.pca(TABLE, missing=fw.Impute(1)).variances)
    assert_reproduced(explorer, TABLE)
    check_saving(explorer)
    check_resuming(explorer)
    control(explorer, "In numbers").choose("drop those rows")
    assert_close(explorer.analysis.variances, fw.pca(TABLE.dropna()).variances)
    assert f"{len(TABLE) - len(TABLE.dropna())} of 80 rows dropped" in text_of(explorer)


def test_the_result_does_not_depend_on_the_path(explorer):
    before = explorer.analysis.variances
    for aside in (["v"], ["v", "x"], ["x"], []):
        explorer.supplementary = aside
    explorer.method = "ca"
    explorer.method = "pca"
    assert (explorer.analysis.variances == before).all()


def test_the_picture_counts_the_patterns(explorer):
    table = next(x for x in elements(explorer) if "fw-patterns" in x.attributes.get("class", ""))
    counts = TABLE.isna()[TABLE.isna().any(axis=1)].value_counts()
    heading = [cell[2][0] for cell in table.children[0][2][0][2][1:-1]]
    assert heading == [str(count) for count in counts.head(len(heading))]


def test_regions_go_round_what_has_gaps(explorer):
    control(explorer, "How much do the gaps matter?").fire("change", True)
    outlines = [
        sum(len(x.lines) for x in layers(explorer, k) if getattr(x, "stroke", "") == "area")
        for k in (0, 1)
    ]
    assert outlines == [min(TABLE.isna().any(axis=1).sum(), 30), 6]
    assert "gap_regions=True" in explorer.code(figures=True)
    with pytest.raises(fw.DataError, match="filled by the model"):
        fw.plot(fw.pca(TABLE.dropna()), gap_regions=True)


def test_filled_cells_are_marked_on_screen_and_in_exports(explorer, tmp_path):
    explorer.tab = "data"
    marked = [x for x in elements(explorer) if "fw-filled" in x.attributes.get("class", "")]
    assert len(marked) == TABLE.head(15).isna().sum().sum()
    fw.export_tables(explorer, tmp_path / "a.xlsx")
    rows = list(load_workbook(tmp_path / "a.xlsx")["completed"].iter_rows(min_row=2, min_col=2))
    assert [[bool(cell.font.i) for cell in row] for row in rows] == TABLE.isna().to_numpy().tolist()
    assert_close([[cell.value for cell in row] for row in rows], explorer.analysis.completed)
    assert "fw-patterns" in fw.report(explorer, tmp_path / "a.html").read_text("utf-8")


def test_long_work_shows_its_progress(explorer, monkeypatch):
    monkeypatch.setattr(store, "PATIENCE", -1)
    seen = []
    explorer.store.listeners.append(lambda: seen.append(explorer.store.progress))
    explorer.supplementary = ["v"]
    assert 0 < max(filter(None, seen)) <= 1
    assert seen[-1] is None
