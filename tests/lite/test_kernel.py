"""The kernel of a site that needs no network, in Chromium.

Its libraries are those that PyPI has for WebAssembly, so not pandas, SciPy or Matplotlib:
course.py plays the lessons themselves.
"""

from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect
from python_calamine import load_workbook

from lite import pyodide, wheels
from tests.browser.lab import PANEL
from tests.lite.visiting import visiting

# The package's __init__ imports pandas, so the engine is reached without running it.
ENGINE = """
import importlib.util, sys
package = importlib.util.find_spec("facto_widgets")
sys.modules["facto_widgets"] = importlib.util.module_from_spec(package)

import numpy as np
from facto_widgets.engine import ward
from facto_widgets.engine.decomposition import Triplet, decompose
from facto_widgets.engine.matrix import Dense, Lookup, Matrix

def example(name, columns, kind=float):
    path = f"{package.submodule_search_locations[0]}/datasets/{name}.csv"
    return np.loadtxt(path, kind, delimiter=",", skiprows=1, usecols=columns)

def eigenvalues(parts, row_weights, column_weights):
    triplet = Triplet(Matrix(tuple(parts)), row_weights, column_weights)
    return decompose(triplet).eigenvalues.tolist()
"""


@pytest.fixture(scope="module")
def libraries(tmp_path_factory):
    runtime = pyodide.fetch(tmp_path_factory.mktemp("wheels"))
    pure = runtime.needed_by("micropip", "ipython", "typing-extensions", "charset-normalizer")
    pins = [f"{name}=={runtime.packages[name]['version']}" for name in pure]
    # PyPI's builds of these two for WebAssembly are newer than Pyodide's.
    wheels.download([*pins, "numpy==2.6.0", "python-calamine==0.12.0", "packaging"], runtime)
    with ZipFile(runtime.folder / "pandas-3.0-py3-none-any.whl", "w") as empty:
        empty.writestr("pandas-3.0.dist-info/METADATA", "Name: pandas\nVersion: 3.0")
    return runtime.folder


@pytest.fixture(scope="module")
def notebook(built, libraries):
    with visiting(built(libraries)) as visits:
        notebook = visits.blank_notebook()
        notebook.run(ENGINE)
        yield notebook


def test_a_compiled_library_is_installed_by_the_import_that_needs_it(notebook):
    assert not notebook.value("hasattr(__import__('pyodide_js').loadedPackages, 'python-calamine')")
    workbook = (Path(__file__).parents[1] / "tables" / "workbooks" / "survey.ods").read_bytes()
    opening = f"__import__('python_calamine').load_workbook(__import__('io').BytesIO({workbook!r}))"
    assert notebook.value(f"{opening}.sheet_names") == load_workbook(BytesIO(workbook)).sheet_names


def test_names_are_completed(notebook):
    ask = f"""async () => (await {PANEL}.sessionContext.session.kernel
        .requestComplete({{code: "np.linsp", cursor_pos: 8}})).content.matches"""
    assert "linspace" in " ".join(notebook.page.evaluate(ask))


def test_it_is_webassembly_with_32_bit_integers(notebook):
    assert notebook.value("sys.platform, np.dtype(int).itemsize") == ["emscripten", 4]


def test_pca_and_ward_of_a_teachers_file(notebook):
    notebook.run("""
months = np.loadtxt("températures.csv", delimiter=",", skiprows=1, usecols=range(1, 13))
scaled, equal = (months - months.mean(0)) / months.std(0), np.full(15, 1 / 15)
""")
    found = notebook.value("eigenvalues([Dense(scaled)], equal, np.ones(12))")
    assert found[:3] == pytest.approx([9.58, 2.28, 0.07], abs=0.005)
    gains = notebook.value("ward.ward(scaled, equal)[::-1, 2].tolist()")
    assert gains[:2] == pytest.approx([7.88, 1.56], abs=0.005)


def test_ca(notebook):
    notebook.run("""
f = example("hair_eye", range(1, 5)) / 313
rows, columns = f.sum(1), f.sum(0)
""")
    found = notebook.value("eigenvalues([Dense(f / np.outer(rows, columns) - 1)], rows, columns)")
    assert [x**-0.5 for x in found] == pytest.approx([1.818304, 5.535800, 13.259526], abs=1e-6)


def test_mca_of_more_rows_than_32_bits_can_square(notebook):
    notebook.run("""
answers = np.tile(example("food", range(1, 4), str), (10_000, 1))
codes = [np.unique(column, return_inverse=True)[1] for column in answers.T]
shares = [np.bincount(each) / len(each) for each in codes]
parts = [Lookup(np.diag(1 / p) - 1, each, len(p) - 1) for each, p in zip(codes, shares)]
""")
    found = notebook.value("eigenvalues(parts, np.full(60_000, 1 / 60_000), np.hstack(shares) / 3)")
    assert found == pytest.approx([0.652, 0.500, 0.333, 0.167, 0.014], abs=0.0005)


def test_a_widget_talks_to_the_kernel_with_nothing_installed(notebook):
    code = """
import anywidget, bqscales, ipywidgets, traitlets

class Echo(anywidget.AnyWidget):
    _esm = '''export default { async render({ model, el }) {
        const scale = await model.widget_manager.get_model(model.get("scale").slice(10));
        el.innerHTML = `<p class="fw-panel"><button>Up to ${scale.get("max")}</button></p>`;
        el.onclick = () => { model.set("clicks", 1); model.save_changes(); };
        model.on("change:clicks", () => { el.textContent = `${model.get("clicks")} clicks`; });
    } }'''
    clicks = traitlets.Int().tag(sync=True)
    scale = traitlets.Any().tag(sync=True, **ipywidgets.widget_serialization)

echo = Echo(scale=bqscales.LinearScale(max=7))
echo.observe(lambda _: setattr(echo, "clicks", 2), "clicks")
echo
"""
    notebook.show(code)
    notebook.page.get_by_role("button", name="Up to 7").click()
    expect(notebook.page.locator(".jp-OutputArea")).to_contain_text("2 clicks", timeout=300_000)
