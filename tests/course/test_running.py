"""Every notebook runs in a real kernel, and shows a widget."""

import pytest
from jupyter_client import KernelManager
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

from facto_widgets.text import LANGUAGES
from tests.course.lessons import LESSONS, read

WIDGET = "application/vnd.jupyter.widget-view+json"


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    """One kernel serves all, since importing the libraries takes longer than a lesson."""
    manager = KernelManager()
    manager.start_kernel(cwd=tmp_path_factory.mktemp("course"))
    yield manager
    manager.shutdown_kernel(now=True)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("lesson", LESSONS)
def test_it_runs_without_a_warning(kernel, lesson, language):
    notebook = read(lesson, language)
    notebook.cells.insert(0, new_code_cell("%reset -f"))
    client = NotebookClient(notebook, km=kernel, store_widget_state=False)
    try:
        client.execute()
    finally:
        client.kc.stop_channels()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    assert any(WIDGET in output.get("data", {}) for output in outputs)
