"""From a click to the frame after the picture has changed, in real JupyterLab."""

import os
import tempfile
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from unittest.mock import patch

import numpy as np

from tests.browser.lab import PANEL, chromium, jupyterlab

ROUNDS = 15
BARE = """
import bqplot, ipywidgets, numpy as np
random = np.random.default_rng(0)
scales = {name: bqplot.LinearScale(min=-4, max=4) for name in "xy"}
points = bqplot.Scatter(x=random.normal(size=50), y=random.normal(size=50), scales=scales)
def move(_):
    with points.hold_sync():
        points.x, points.y = random.normal(size=(2, 50))
button = ipywidgets.Button(description="Move")
button.on_click(move)
axes = [bqplot.Axis(scale=scales["x"]), bqplot.Axis(scale=scales["y"], side="left")]
ipywidgets.VBox([button, bqplot.Figure(marks=[points], axes=axes)])
"""
TWO_BARE = """
import bqplot, ipywidgets, numpy as np
def figure():
    scales = {name: bqplot.LinearScale() for name in "xy"}
    axes = [bqplot.Axis(scale=scales["x"]), bqplot.Axis(scale=scales["y"], side="left")]
    points = bqplot.Scatter(x=np.arange(50), y=np.arange(50), scales=scales)
    return bqplot.Figure(marks=[points], axes=axes)
ipywidgets.HBox([figure(), figure()])
"""
CELLS = {
    "`fw.explore`": "import facto_widgets as fw\nfw.explore(fw.datasets.decathlon())",
    "Two bare bqplot figures": TWO_BARE,
}
# Every figure must have changed: a moved point, or a repainted canvas.
TIMER = """async selector => {
    const figures = [...document.querySelectorAll(".bqplot.figure")];
    const changed = figures.map(figure => new Promise(done => {
        const canvas = figure.querySelector(".fw-cloud:not([hidden])");
        const watcher = new MutationObserver(changes => {
            const drawn = ({target}) => canvas ? target === canvas : target.matches(".object_grp");
            if (changes.some(drawn)) done(watcher.disconnect());
        });
        watcher.observe(figure, {subtree: true, attributeFilter: ["transform", "width"]});
    }));
    const start = performance.now();
    document.querySelector(selector).click();
    await Promise.all(changed);
    await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    return performance.now() - start;
}"""
CELL_TIMER = """async code => {
    const notebook = PANEL.content, frame = () => new Promise(requestAnimationFrame);
    await PANEL.sessionContext.session.kernel.requestKernelInfo();
    await jupyterapp.commands.execute("notebook:clear-all-cell-outputs");
    while (document.querySelector(".bqplot")) await frame();
    notebook.activeCell.model.sharedModel.setSource(code);
    const start = performance.now();
    const free = jupyterapp.commands.execute("notebook:run-cell").then(() => performance.now());
    while (document.querySelectorAll(".bqplot:has(.object_grp)").length < 2) await frame();
    return [performance.now() - start, await free - start];
}""".replace("PANEL", PANEL)
FIRST_VARIABLE = ['[data-key="column 0"]']
AXES = [f".fw-inertia button:nth-child({axis})" for axis in (3, 2)]
CASES = [
    ("`temperatures`, toggle a variable", "EXAMPLES['temperatures']()", FIRST_VARIABLE),
    ("`tea`, toggle a variable", "EXAMPLES['tea']()", FIRST_VARIABLE),
    ("`wine`, toggle a group", "EXAMPLES['wine']()", [".fw-group:nth-of-type(2) .fw-group-name"]),
    ("100,000 × 50, change axes", "tables.numbers(100_000, 50)", AXES),
    ("50 × 20,000, change axes", "tables.numbers(50, 20_000)", AXES),
    ("50 × 20,000, toggle a variable", "tables.numbers(50, 20_000)", FIRST_VARIABLE),
]


@contextmanager
def _notebook():
    """With bytecode cached, as after a first use."""
    with (
        tempfile.TemporaryDirectory() as folder,
        patch.dict(os.environ, PYTHONPYCACHEPREFIX=f"{folder}/.cache", PYTHONDONTWRITEBYTECODE=""),
        chromium() as browser,
        jupyterlab(browser, folder) as notebook,
    ):
        yield notebook


def _milliseconds(notebook, code, selectors):
    notebook.show(code)
    times = []
    for done in range(ROUNDS + 1):
        times.append(notebook.page.evaluate(TIMER, selectors[done % len(selectors)]))
        notebook.settle()
    notebook.run("import ipywidgets; ipywidgets.Widget.close_all()")
    return median(times[1:])


def click_to_picture():
    """Bare bqplot is timed before and after each case, since the machine's pace drifts."""
    yield "Case", "Click to picture (ms)", "Bare bqplot, 50 points (ms)", "Ratio"
    with _notebook() as notebook:
        notebook.run(f"import sys; sys.path.append({str(Path(__file__).parents[1])!r})")
        notebook.run(
            "from benchmarks import tables; from facto_widgets.datasets.examples import EXAMPLES"
        )
        bares = [_milliseconds(notebook, BARE, [".widget-button"])]
        for name, data, selectors in CASES:
            taken = _milliseconds(notebook, f"fw.explore({data})", selectors)
            bares.append(_milliseconds(notebook, BARE, [".widget-button"]))
            bare = median(bares[-2:])
            yield name, f"{taken:.0f}", f"{bare:.0f}", f"{taken / bare:.1f}"


def cell_to_map():
    """In a new kernel, and then again."""
    yield "Cell", "Run", "First map (ms)", "Kernel free (ms)"
    times = {name: [] for name in CELLS}
    with _notebook() as notebook:
        for name, code in [*CELLS.items()] * 6:
            notebook.page.evaluate(f"() => {PANEL}.sessionContext.restartKernel()")
            times[name].append([notebook.page.evaluate(CELL_TIMER, code) for _ in range(2)])
    for name, taken in times.items():
        for run, own in zip(("First", "Second"), np.median(taken[1:], axis=0), strict=True):
            yield name, run, *(f"{each:,.0f}" for each in own)
