"""Resuming, with a dictionary in the place of the browser's storage."""

import json
import random

import numpy as np
import pandas as pd
import pytest

import facto_widgets as fw
from facto_widgets.session.edits import recoding, roles, showing
from facto_widgets.session.resuming import LONGEST_TEXT
from facto_widgets.widgets.resuming import ResumingPanel
from tests.session.explorations import EXPLORATIONS
from tests.widgets.user import assert_same, control, panels, status, text_of

RESUME = "Resume where you left off"


class Browser(dict):
    def __init__(self):
        self.shown = []

    def show(self, explorer, cell="first"):
        self.shown.append(explorer)
        [panel] = [x for x in panels(explorer) if isinstance(x, ResumingPanel)]
        explorer.store.resumption.cell, key = cell, []

        def post(message, buffers=()):
            if address := message.get("address"):
                key[:] = address["table"], address["cell"]
                panel.receive({"recalled": self.get(tuple(key), "")}, [])
            elif "keep" in message:
                self[tuple(key)] = message["keep"]

        panel.channel.post = post
        panel.receive({"locate": True}, [])
        return explorer

    def open(self, table=None, cell="first", **options):
        table = fw.datasets.temperatures() if table is None else table
        return self.show(fw.explore(table, **options), cell)


@pytest.fixture
def browser():
    yield (browser := Browser())
    for explorer in browser.shown:
        explorer.close()


def click(explorer, edit, *arguments):
    with explorer.store.guard():
        explorer.store.change(lambda state: edit(state, *arguments))
    assert not explorer.store.refusal


def is_offered(explorer):
    return RESUME in text_of(explorer)


def assert_resumes(first, second):
    control(second, second.store.state.look.say("saved.resume")).click()
    assert not second.store.refusal
    second.update(language=first.language)
    assert second.code(True) == first.code(True)
    assert_same(second.analysis, first.analysis)
    assert [x.overlay.scene | {"number": 0} for x in second.maps] == [
        x.overlay.scene | {"number": 0} for x in first.maps
    ]
    assert (second.tab, second.selection) == (first.tab, first.selection)


@pytest.mark.parametrize("name", EXPLORATIONS)
def test_every_kind_of_choice_comes_back(browser, name):
    first = browser.show(EXPLORATIONS[name]())
    click(first, showing.flip, 1)
    assert_resumes(first, browser.show(EXPLORATIONS[name]()))


def test_resuming_is_one_step_and_undo_brings_the_offer_back(browser):
    first = browser.open()
    assert not is_offered(first)
    for month in ("Jan", "Feb"):
        control(first, month).click()
    kept, second = dict(browser), browser.open()
    opening = second.code()
    assert_resumes(first, second)
    assert not is_offered(second)
    second.undo()
    assert (second.code(), second.store.past, browser) == (opening, [], kept)
    assert is_offered(second)


def test_only_a_real_click_replaces_what_was_kept(browser):
    control(browser.open(), "Jan").click()
    kept, second = dict(browser), browser.open()
    control(second, "Coding").click()
    second.update(scale=False, n_clusters=3, language="fr")
    second.update(language="en")
    assert is_offered(second)
    assert browser == kept
    control(second, "Feb").click()
    assert not is_offered(second)
    assert browser != kept


def test_there_is_no_offer_of_what_is_on_screen_or_was_undone(browser):
    first = browser.open()
    click(first, lambda state: showing.show(state, axes=(1, 3)))
    assert not is_offered(browser.open(axes=(1, 3), tab="coding"))
    first.undo()
    assert not is_offered(browser.open(axes=(1, 4)))


def test_choices_belong_to_a_table_and_a_cell(browser):
    control(browser.open(), "Jan").click()
    assert is_offered(browser.open(scale=False))
    assert not is_offered(browser.open(cell="second"))
    assert not is_offered(browser.open(fw.datasets.temperatures().iloc[1:]))
    control(browser.open(cell=None), "Jan").click()
    assert is_offered(browser.open(cell=None))
    assert not is_offered(browser.open(cell=None, scale=False))


def patients(labels):
    numbers = np.random.default_rng(0).normal(size=(200, 3))
    table = pd.DataFrame(numbers, columns=list("abc"))
    table["ward"] = [f"secret ward {k % 4}" for k in range(200)]
    names = [f"secret name {k}" for k in range(200)]
    return {
        "index": table.set_axis(names),
        "twins": table.set_axis(names[:100] * 2),
        "column": table.assign(name=names)[["name", *table]],
        "numbers": table.set_axis(77777000 + np.arange(200)),
        "levels": table.set_axis(pd.MultiIndex.from_arrays([names, table["ward"].tolist()])),
    }[labels]


@pytest.mark.parametrize("labels", ["index", "twins", "column", "numbers", "levels"])
def test_the_browser_gets_no_label_category_or_weight(browser, labels):
    table = patients(labels)
    weights = pd.Series(1.77777 + np.arange(200), table.index)
    if labels == "column":
        weights.index = table["name"]
    first = browser.open(table, weights=weights, method="pca")
    click(first, roles.set_rows, np.arange(3), False)
    click(first, showing.select, {"rows": np.arange(5, 150)})
    click(first, recoding.keep_selection, "marked")
    click(first, showing.set_cut)
    click(first, recoding.keep_classes, "classes")
    click(first, showing.select, {"categories": np.arange(1)})
    [text] = browser.values()
    assert "secret" not in text
    assert "77777" not in text
    assert_resumes(first, browser.open(table, weights=weights, method="pca"))
    assert not is_offered(browser.open(table, method="pca"))


@pytest.mark.parametrize("form", [pd.DataFrame, np.array])
def test_a_model_stays_out_of_the_browser(browser, form):
    table = pd.DataFrame([[9, 2, 4], [3, 8, 5], [1, 6, 12]])
    model = form(np.outer(table.sum(axis=1), table.sum()) / 50)
    first = browser.open(table, method="ca", model=model)
    click(first, showing.flip, 1)
    assert "3.9" not in "".join(browser.values())  # 15 × 13 / 50
    assert_resumes(first, browser.open(table, method="ca", model=model))


def test_damaged_text_gives_no_offer_or_a_refusal(browser):
    control(browser.open(), "Jan").click()
    [(key, text)] = browser.items()
    entry = json.loads(text)
    newer = json.dumps(entry | {"format": [99, entry["format"][1]]})
    for bad in (text[:-9], newer, "[]", None, 3, "[" * 100_000, text + " " * LONGEST_TEXT):
        browser[key] = bad
        assert not is_offered(browser.open())
    browser[key] = text.replace('"pca"', '"system"')
    explorer = browser.open()
    before = explorer.store.state
    control(explorer, RESUME).click()
    assert "Nothing was changed" in status(explorer)
    assert explorer.store.state is before
    assert not is_offered(explorer)


def test_a_wrong_character_anywhere_is_never_a_failure(browser, caplog):
    first = browser.open(n_clusters=3, selection=["Nice"])
    control(first, "Jan").click()
    [(key, text)], draw = browser.items(), random.Random(0)
    for at in draw.sample([k for k, x in enumerate(text) if x.isalnum()], 25):
        browser[key] = text[:at] + draw.choice("0789x") + text[at + 1 :]
        explorer = browser.open()
        if is_offered(explorer):
            control(explorer, RESUME).click()
    assert not caplog.records
