"""A report holds nothing of the rows that it does not show."""

import re
from base64 import b64decode
from html import unescape

import numpy as np
import pandas as pd
import pytest

import facto_widgets as fw
from facto_widgets.session.edits import recoding
from facto_widgets.tables.calls import Call
from tests.analysis.cases import assert_close

RANDOM = np.random.default_rng(4)
NAMES = [f"pupil{k:03}" for k in range(400)]
MARKS = pd.DataFrame(RANDOM.integers(1, 90, (400, 4)), NAMES, list("abcd"))
WEIGHTS = pd.Series(RANDOM.uniform(1, 2, 400), NAMES, name="w")
MASK = MARKS["a"] > 70
MODEL = pd.DataFrame(np.outer(MARKS.sum(axis=1), MARKS.sum()) / MARKS.sum().sum(), NAMES, [*"abcd"])


@pytest.fixture
def written(tmp_path):
    def write(subject, **options):
        page = fw.report(subject, tmp_path / "r.html", **options).read_text("utf-8")
        return page, unescape(re.search("<pre>(.*)</pre>", page, re.S)[1])

    return write


@pytest.fixture
def without_figures(monkeypatch):
    monkeypatch.setattr("facto_widgets.export.report.picture", lambda *_, **__: b"")


def pupils(text):
    return set(re.findall(r"pupil\d+", text))


def run(code, **names):
    exec(code, names)
    return names


@pytest.mark.usefixtures("without_figures")
@pytest.mark.parametrize(
    ("method", "option", "value"),
    [
        (fw.pca, "weights", WEIGHTS),
        (fw.pca, "counts", MARKS["a"].rename(None) + 1),
        (fw.pca, "supplementary_rows", MASK),
        (fw.pca, "supplementary_rows", MASK.to_numpy()),
        (fw.pca, "supplementary_rows", NAMES[:30]),
        (fw.ca, "model", MODEL),
    ],
)
def test_a_variable_stands_for_values_by_row(written, method, option, value):
    analysis = method(MARKS, **{option: value})
    page, code = written(analysis)
    assert f"value of {option}." in page
    assert len(code) < 200
    assert len(pupils(re.search("<dl>.*?</dl>", page)[0])) == 0
    assert len(pupils(page)) <= 4 * 2 * 15  # the poles of four axes
    found = run(code, data=MARKS, **{option: value})["analysis"]
    assert_close(found.eigenvalues, analysis.eigenvalues)


@pytest.mark.usefixtures("without_figures")
def test_choices_that_hide_nothing_stay_in_the_code(written):
    data = MARKS.join(WEIGHTS)
    analysis = fw.pca(
        data,
        active=data.dtypes != "float64",
        supplementary_rows=NAMES[:2],
        variable_weights=pd.Series({"a": 2.0}),
        weights=data["w"],
    )
    clustering = fw.cluster(analysis, 5, n_axes=2, consolidate=True)
    page, code = written(analysis, clustering=clustering)
    assert "pupil000, pupil001" in page
    assert pupils(code) == set(NAMES[:2])
    found = run(code, data=data)
    assert_close(found["analysis"].eigenvalues, analysis.eigenvalues)
    assert found["clusters"].labels.equals(clustering.labels)


@pytest.mark.usefixtures("without_figures")
def test_long_lists_of_columns_are_counted(written):
    page, code = written(fw.mfa(MARKS.T, {"one": NAMES[:200], "two": fw.Group(NAMES[200:])}))
    assert not pupils(code)
    assert "300 not named here" in page


def test_an_explorers_steps_selection_and_figures_name_no_other_row(written):
    explorer = fw.explore(MARKS)
    for step in (Call("mark_rows", ("late", NAMES[350:])), Call("keep_rows", (NAMES[:300],))):
        explorer.store.change(lambda state, step=step: recoding.recode(state, step))
    explorer.update(selection=NAMES[100:200], n_clusters=3)
    page, code = written(explorer)
    figures = "".join(b64decode(x).decode() for x in re.findall('base64,([^"]*)', page))
    assert not pupils(code)
    assert not pupils(figures)
    assert pupils(page + figures) <= set(NAMES[:300])
    given = {"rows": NAMES[350:], "rows_2": NAMES[:300], "selection": NAMES[100:200]}
    assert run(code, data=MARKS, **given)["clusters"].labels.equals(explorer.clustering.labels)
    explorer.close()
