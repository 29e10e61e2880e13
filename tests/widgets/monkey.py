"""A seeded user who tries any control of the explorer, on any table."""

import json
import logging
from collections import Counter
from contextlib import contextmanager, suppress

import numpy as np
import pandas as pd

import facto_widgets as fw
from facto_widgets.datasets.examples import EXAMPLES
from facto_widgets.figures.views import available_views
from facto_widgets.session.resuming import Resumption
from facto_widgets.session.saved.exploration import saved_bytes
from tests.analysis.cases import METHODS, random_table
from tests.widgets.user import assert_reproduced, assert_same, controls, elements, panels, send

NAMES = [
    "x",
    "y",
    "cos2",
    "cluster",
    2019,
    0,
    1.5,
    "a'b\"c",
    "<b>é</b>",
    "$\\frac$",
    "=1+1",
    "",
    "a\nb",
]
WORDS = [["yes", "no"], ["p", "q", "r", "$x^$"], [True, False], ["1", "2", "n/a", "yes"]]
TYPED = ["", "name", " ", "x", "3 5,5", "<i>'\"\\", "$a^$", "nan", "Group 1", "Others", "Class 2"]
NUMBERS = ["0", "0,5", "-1 1", "3", "10"]
SLOW = ("SVG", "PDF", "PNG", "(HTML)", "(Excel)", "(.facto)")


def awkward_table(random):
    size, width = random.choice([2, 3, 5, 9, 25, 25]), random.integers(1, 8)
    makers = [
        lambda: random.normal(size=size) * 10.0 ** random.choice([-9, 0, 0, 9]),
        lambda: random.integers(0, random.choice([3, 40]), size),
        lambda: random.choice(WORDS[random.integers(len(WORDS))], size),
        lambda: pd.Categorical(random.choice(list("abc"), size), list("abcd"), ordered=True),
        lambda: np.ones(size),
        lambda: [f"u{k}" for k in range(size)],
        lambda: pd.date_range("2020", periods=size),
    ]
    kinds = [[0], [1], [2, 3], [0, 1, 2, 3], range(len(makers))][random.integers(5)]
    table = pd.DataFrame({k: makers[random.choice(kinds)]() for k in range(width)})
    if random.random() < 0.3:
        table = table.mask(random.random(table.shape) < 0.08)
    table.columns = pd.Index([NAMES[k] for k in random.permutation(len(NAMES))[:width]], object)
    if random.random() < 0.15:
        table.columns = pd.MultiIndex.from_arrays([random.choice(["g", "h"], width), table.columns])
    labels = [
        table.index,
        [f"<r{k}>" for k in range(size)],
        random.choice(["Paris", "Lyon", "$"], size),
        pd.MultiIndex.from_arrays([np.arange(size) // 2, np.arange(size) % 2]),
    ]
    return table.set_axis(labels[random.integers(len(labels))])


def survey(random):
    """As it comes from the field: a key, a date, weights, codes and gaps."""
    size = 40
    table = random_table(random.integers(100), size)[["a", "b", "c", "x", "y"]]
    table = table.mask(random.random(table.shape) < 0.04).reset_index(drop=True)
    return table.assign(
        id=np.arange(size) + 1001,
        day=pd.date_range("2024", periods=size),
        agree=random.integers(1, 6, size),
        pweight=random.lognormal(0, 0.6, size),
    )


def with_totals(random):
    table = pd.DataFrame(random.poisson(30, (6, 4)), list("uvwxyz"), list("ABCD"))
    table["Total"] = table.sum(axis=1)
    table.loc["Total"] = table.sum()
    return table


def subject(random):
    """What `code()` calls ``data``, and what is explored."""
    if (draw := random.random()) < 0.35:
        return (table := awkward_table(random)), table
    if draw < 0.5:
        return (table := survey(random)), table
    if draw < 0.58:
        return (table := with_totals(random)), fw.ca(table)
    if draw < 0.7:
        analysis = EXAMPLES[pick(random, ["children", "food", "jobs", "temperatures"])]()
        return analysis.recipe.source.data.frame, analysis
    method = list(METHODS.values())[random.integers(len(METHODS))]
    table = random_table(random.integers(100), random.choice([7, 14]))
    return method.input(table), method(table)


def pick(random, items):
    return items[random.integers(len(items))]


def some(random, items):
    return [item for item in items if random.random() < 0.4]


def use_control(explorer, random, downloads=False):
    panel = pick(random, [*panels(explorer), *[panels(explorer)[-1]] * 6])
    offered = [x for x in controls(panel) if downloads or not x.text.endswith(SLOW)]
    if not offered:
        return "nothing"
    # By kind first, or the cells of a table would crowd out the buttons.
    kinds = {}
    for each in offered:
        kinds.setdefault((each.name, each.attributes.get("title", "")[-12:]), []).append(each)
    target = pick(random, pick(random, list(kinds.values())))
    kind, attributes = pick(random, list(target.events)), target.attributes
    if kind == "click":
        value = {"add": bool(random.random() < 0.3)}
    elif kind == "drop":
        tokens = [x.attributes["data-drag"] for x in elements(panel) if "draggable" in x.attributes]
        if not tokens:
            return "nothing"
        value = pick(random, tokens)
    elif target.name == "select":
        value = str(random.integers(len(target.children)))
    elif attributes.get("type") == "range":
        value = str(pick(random, [attributes["min"], attributes["step"], attributes["max"]]))
    elif target.name == "textarea" or attributes.get("type") in ("text", "search"):
        value = pick(random, TYPED)
    else:
        value = "checked" not in attributes
    target.fire(kind, value)
    return kind, target.text[:60], attributes.get("title"), value


def fill_form(explorer, random):
    """Tick two boxes, type in a field, and press the button that follows it."""
    panel = panels(explorer)[-1]
    for _ in range(2):
        boxes = [x for x in controls(panel) if x.attributes.get("type") == "checkbox"]
        if rows := [x for x in boxes[:6] if "checked" not in x.attributes]:
            box = pick(random, rows)
            box.fire(*(("change", True) if "change" in box.events else ("click", {"add": False})))
    offered = controls(panel)
    fields = [k for k, x in enumerate(offered) if x.attributes.get("type") == "text"]
    if not fields:
        return "nothing"
    place = pick(random, fields)
    field, text = offered[place], pick(random, TYPED + NUMBERS * 3)
    for kind in field.events:
        field.fire(kind, text)
    buttons = [x for x in controls(panel)[place:] if "fw-button" in x.attributes.get("class", "")]
    if buttons and "click" in buttons[0].events and not explorer.store.refusal:
        buttons[0].click()
    return field.attributes.get("title"), text


def use_map(explorer, random):
    overlay = pick(random, explorer.maps).overlay
    scene, add = overlay.scene, bool(random.random() < 0.3)
    left, right, bottom, top = scene["extent"]
    counts = [len(x.get("boxes", ())) or len(x.get("points", ())) // 8 for x in scene["targets"]]
    events = [{"lasso": random.uniform([left, bottom], [right, top], (6, 2)).tolist()}]
    events += [{"cut": random.uniform(left, right)}] * (scene["cut"] is not None)
    if targets := [[k, item] for k, count in enumerate(counts) for item in range(count)]:
        overlay.receive({"hover": pick(random, targets), "scene": scene["number"]}, [])
        events += [{"pick": pick(random, targets)}] * 2
    event = pick(random, events)
    send(overlay, **event, scene=scene["number"], add=add)
    return scene["view"], event


def set_traits(explorer, random):
    table, views = explorer.analysis.table.frame, available_views(explorer.analysis)
    values = {
        "method": pick(random, list(fw.analysis.method.METHODS)),
        "scale": bool(random.integers(2)),
        "weights": pick(random, [None, *table.columns]),
        "counts": pick(random, [None, *table.columns]),
        "categorical": some(random, table.columns),
        "missing": pick(random, [None, "drop", "impute", "mean", "passive", "spread"]),
        "axes": random.permutation(3)[: random.integers(1, 3)] + 1,
        "active": some(random, table.columns),
        "supplementary": some(random, table.columns),
        "supplementary_rows": some(random, table.index[:4]),
        "supplementary_groups": some(random, explorer.analysis.groups.index),
        "color_by": pick(random, [None, "cos2", "contribution", *table.columns]),
        "selection": some(random, table.index),
        "axis_names": {1: pick(random, TYPED)},
        "n_clusters": pick(random, [None, 1, 2, 3, 5]),
        "views": [pick(random, views), pick(random, views)],
    }
    changes = {name: values[name] for name in random.choice(list(values), random.integers(1, 3))}
    with suppress(fw.DataError):
        explorer.update(**changes)
    return changes


def open_tab(explorer, random):
    tab = pick(random, [x for x in controls(explorer) if x.attributes.get("role") == "tab"])
    tab.click()
    return tab.text


def on_screen(explorer):
    scenes = [{**view.overlay.scene, "number": 0} for view in explorer.maps]
    return explorer.code(figures=True), explorer.selection, repr(scenes)


@contextmanager
def logged_errors():
    records, handler = [], logging.Handler(logging.ERROR)
    handler.emit = records.append
    logging.getLogger("facto_widgets").addHandler(handler)
    try:
        yield records
    finally:
        logging.getLogger("facto_widgets").removeHandler(handler)


def check_undo(explorer, before, analysis):
    after = on_screen(explorer)
    explorer.undo()
    assert_same(explorer.analysis, analysis)
    assert on_screen(explorer) == before
    explorer.redo()
    assert on_screen(explorer) == after


def check_saving(explorer):
    reopened = fw.explore(saved_bytes(explorer.store.state), snapshot=False)
    try:
        assert_same(reopened.analysis, explorer.analysis)
        assert on_screen(reopened) == on_screen(explorer)
        assert saved_bytes(reopened.store.state) == saved_bytes(explorer.store.state)
    finally:
        reopened.close()


def check_resuming(explorer):
    state = explorer.store.state
    writer, reader = Resumption(state.settings), Resumption(state.settings)
    writer.recall("")
    writer.note_click(state.settings.with_look(axes=()))
    reader.recall(writer.text(state.settings))
    resumed = reader.resumed(state)
    assert resumed is not state
    twin = fw.explore(resumed, snapshot=False)
    try:
        assert_same(twin.analysis, explorer.analysis)
        assert on_screen(twin) == on_screen(explorer)
    finally:
        twin.close()


def play(seed, steps, downloads=False, note=print):
    """Counts the steps that were "refused", those "accepted", and of those the "refits"."""
    random, tally = np.random.default_rng(seed), Counter()
    data, explored = subject(random)
    try:
        explorer = fw.explore(explored, language=pick(random, ["en", "fr"]))
    except fw.DataError:
        return Counter(refused=steps)
    moves = [lambda *given: use_control(*given, downloads)] * 6
    moves += [use_map, set_traits, open_tab, fill_form] * 2
    with logged_errors() as errors:
        try:
            for step in range(steps):
                if step % 8 == 7:
                    check_saving(explorer)
                    check_resuming(explorer)
                before, analysis = on_screen(explorer), explorer.analysis
                past = len(explorer.store.past)
                explorer.store.refusal = None
                note(pick(random, moves)(explorer, random))
                for record in errors:
                    raise record.exc_info[1]
                # The kernel cannot send what is not JSON.
                for view in explorer.maps:
                    json.dumps(view.overlay.scene, allow_nan=False, default=bytes.hex)
                tab = next(x for x in elements(explorer) if x.attributes.get("role") == "tabpanel")
                assert "fw-refusal" not in str(tab.children[0][1])
                done, refusal = len(explorer.store.past) - past, explorer.store.refusal
                tally["refused" if refusal else "accepted"] += 1
                if refusal:
                    note(refusal)
                    assert done or explorer.analysis is analysis
                elif done == 1:
                    check_undo(explorer, before, analysis)
                if explorer.analysis is not analysis:
                    tally["refits"] += 1
                    assert_reproduced(explorer, data)
            assert_reproduced(explorer, data, figures=downloads)
        finally:
            explorer.close()
    return tally
