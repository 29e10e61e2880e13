"""A method or a derived analysis is one function and its names: everything else follows."""

import ast
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd
import pytest

import facto_widgets as fw
from facto_widgets.analysis.building import analyse, method, variables
from facto_widgets.analysis.codings import Numbers
from facto_widgets.analysis.default_roles import MEASURES, choose_roles
from facto_widgets.analysis.derived.derivation import OFFERS, derivation, derived_from, transformed
from facto_widgets.analysis.method import METHODS
from facto_widgets.analysis.origin import Origin
from facto_widgets.analysis.plan import Plan, Request
from facto_widgets.analysis.sample import RowOptions
from facto_widgets.engine.matrix import Matrix
from facto_widgets.figures.views import available_views
from facto_widgets.tables.calls import CHAINED, FUNCTIONS
from facto_widgets.text import Message
from facto_widgets.text.catalogue import entries
from tests.analysis import cases
from tests.analysis.cases import assert_close, assert_same_up_to_sign
from tests.widgets.monkey import check_saving
from tests.widgets.user import assert_reproduced, control, controls, elements, status

DATA = cases.random_table(3, 30)[["x", "y", "z", "n1", "b", "c"]]
NAMES = {
    "method": {"ranged": "PCA by ranges", "ranged_short": "RPCA", "by_means_of": "Means by {by}"},
    "ui": {"span": "Span", "span_tip": "Span", "span_whole": "whole", "span_middle": "middle half"},
}


def ranged(
    data,
    *,
    active=None,
    supplementary=(),
    supplementary_rows=(),
    categorical=(),
    span: Literal["whole", "middle"] = "whole",
):
    """A PCA in which each variable is divided by its range."""
    reader = MEASURES.reader(data, categorical)
    chosen, projected = choose_roles(reader, active, supplementary)
    ends = np.percentile(reader.table.numbers(chosen), [0, 100] if span == "whole" else [25, 75], 0)
    weights = dict(zip(chosen, np.ptp(ends, axis=0) ** -2.0, strict=True))
    plan = Plan("ranged", (Request(Numbers, chosen, {"scale": False, "weights": weights}),))
    return analyse(reader, plan, variables(reader, projected), RowOptions(supplementary_rows), 10)


def by_means(analysis, by):
    """Each row is replaced by the mean of its class."""
    answers, weights = analysis.sample.table.answers(by), analysis.sample.weights

    def learn(matrix):
        masses = np.bincount(answers.codes, weights)[:, None]
        means = matrix.class_sums(answers.codes, len(masses), weights) / masses
        return lambda _, sample: Matrix.of(
            means[[answers.levels.index(level) for level in sample.table[by]]]
        )

    solution = transformed(analysis.solution, learn)
    share = solution.inertia / analysis.solution.inertia
    question = Message("method.by_means_of", by=by)
    return derived_from(analysis, solution, Origin(analysis, question, share))


@pytest.fixture
def toys(monkeypatch):
    for topic, names in NAMES.items():
        for key, text in names.items():
            monkeypatch.setitem(entries(topic), key, {"en": text, "fr": text})
    for registry, name in [(METHODS, "ranged"), (FUNCTIONS, "ranged")]:
        monkeypatch.setitem(registry, name, None)
    for registry in (OFFERS, CHAINED):
        monkeypatch.setitem(registry, "by_means", None)
    monkeypatch.setattr(fw.Analysis, "by_means", None, raising=False)
    monkeypatch.setattr(fw, "ranged", method(kinds=MEASURES, controls=("span",))(ranged), False)
    derivation(lambda a: [(c,) for c in "bc" if c in a.roles and not a.sample.derived])(by_means)


def rows_by_numpy(table):
    left, values, _ = np.linalg.svd(table - table.mean(), full_matrices=False)
    return left * values


def choose(explorer, text):
    next(x for x in controls(explorer) if x.name == "select" and text in x.options).choose(text)


def use_everything(explorer, folder, title):
    for view in available_views(explorer.analysis):
        explorer.views = ("rows", view)
        assert explorer.maps[1].overlay.drawn.layers
    explorer.n_clusters = 3
    for tab in [x.text for x in controls(explorer) if x.attributes.get("role") == "tab"]:
        control(explorer, tab).click()
        assert not [x for x in elements(explorer) if "fw-refusal" in x.attributes.get("class", "")]
    assert fw.interpret(explorer.analysis, "fr").findings
    assert title in fw.report(explorer, folder / "report.html").read_text("utf-8")
    assert_reproduced(explorer, DATA, figures=True)
    check_saving(explorer)


def test_a_new_method(toys, explore, tmp_path):
    explorer = explore(DATA, supplementary=["n1"])
    choose(explorer, "RPCA")
    assert explorer.active == ["x", "y", "z"]
    control(explorer, "n1").click()
    control(explorer, "Coding").click()
    control(explorer, "Span").choose("middle half")
    assert "Span is now middle" in status(explorer)
    numbers = DATA[["x", "y", "z", "n1"]]
    scaled = numbers / (numbers.quantile(0.75) - numbers.quantile(0.25))
    assert_same_up_to_sign(explorer.analysis.rows.positions, rows_by_numpy(scaled))
    with pytest.raises(fw.DataError, match="'whole'"):
        explorer.span = "other"
    use_everything(explorer, tmp_path, "PCA by ranges")


@pytest.mark.parametrize("parent", ["ranged", "famd", "mca", "mfa"])
def test_a_new_derived_analysis(toys, explore, tmp_path, parent):
    explorer = explore(DATA, method=parent)
    whole = explorer.analysis
    choose(explorer, "› Means by c")
    assert "Means by c" in status(explorer)
    explorer.supplementary_rows = ["r29"]
    assert explorer.analysis.sample.derived
    explorer.undo()
    coordinates = pd.DataFrame(whole.solution.factors_on(len(whole.variances)), DATA.index)
    means = rows_by_numpy(coordinates.groupby(DATA["c"]).transform("mean"))
    assert_same_up_to_sign(explorer.analysis.rows.positions[:, :2], means[:, :2])
    assert_close(explorer.analysis.project(DATA).positions, explorer.analysis.rows.positions)
    use_everything(explorer, tmp_path, "Means by c")
    control(explorer, entries("method")[f"{parent}_short"]["en"]).click()
    assert_close(explorer.analysis.variances, whole.variances)


def test_every_method_is_under_the_contract():
    tried = {case(cases.random_table()).recipe.name for case in cases.METHODS.values()}
    assert tried == set(METHODS)


def test_nothing_above_interpret_names_a_method_or_reads_the_solution():
    package, found = Path(fw.__file__).parent, []
    banned = {*METHODS, *(f"method.{name}{end}" for name in METHODS for end in ("", "_short"))}
    for layer in ("figures", "export", "session", "widgets"):
        for path in (package / layer).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_text("utf-8"))):
                name = node.value if isinstance(node, ast.Constant) else getattr(node, "attr", None)
                if name in banned or name == "solution":
                    found.append((path.name, name))
    assert not found
