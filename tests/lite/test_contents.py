"""Only what was asked for is published."""

import json
import subprocess
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from lite.contents import choose, copy, listing

FILES = ["leçon 1.ipynb", "data/open.csv", "data/marks.csv", "extra/a.csv", "extra/.key", ".env"]


@pytest.fixture
def course(tmp_path):
    folder = tmp_path / "course"
    for name in FILES:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(name, "utf-8")
    return folder


def track(course, *names):
    subprocess.run(["git", "init", "--quiet"], cwd=course.parent, check=True)
    subprocess.run(["git", "add", "--force", *names], cwd=course, check=True)


def test_tracked_and_named_files_are_published_and_the_others_listed(course):
    track(course, "leçon 1.ipynb", "data/open.csv", ".env")
    assert choose(course) == [Path("data/open.csv"), Path("leçon 1.ipynb")]
    (course / "data/open.csv").unlink()
    chosen = choose(course, [Path("extra")])
    assert chosen == [Path("extra/a.csv"), Path("leçon 1.ipynb")]
    published, left_out = listing(course, chosen).split("Left out")
    assert ("a.csv" in published, "marks" in published, "marks" in left_out) == (True, False, True)


def test_with_nothing_tracked_files_must_be_named(course):
    with pytest.raises(SystemExit, match="--include"):
        choose(course)
    assert len(choose(course, [Path()])) == 4


@pytest.mark.parametrize("name", ["absent.csv", "../course/data", ".env", "dat"])
def test_a_name_that_publishes_nothing_is_refused(course, name):
    with pytest.raises(SystemExit, match="no visible file"):
        choose(course, [Path(name)])


def test_outputs_and_widgets_are_removed_from_the_copy_only(course, tmp_path):
    cell = new_code_cell("data", execution_count=3, outputs=[new_output("stream", text="Dupont")])
    cell.metadata.update(tags=["exercise"], executionInfo={"user": "Dupont"})
    notebook = new_notebook(cells=[new_markdown_cell("Été"), cell])
    notebook.metadata.widgets = {"state": "Dupont"}
    nbformat.write(notebook, course / FILES[0])
    copy(course, [Path(FILES[0])], tmp_path / "out")
    text = (tmp_path / "out" / FILES[0]).read_text("utf-8")
    nbformat.validate(found := json.loads(text))
    assert "Dupont" not in text
    assert [cell["source"] for cell in found["cells"]] == [["Été"], ["data"]]
    assert found["cells"][1]["metadata"] == {"tags": ["exercise"]}
    assert (course / FILES[0]).read_text("utf-8").count("Dupont") == 3


def test_a_notebook_that_cannot_be_cleared_stops_the_build(course, tmp_path):
    with pytest.raises(SystemExit, match="cannot be read as a notebook"):
        copy(course, [Path(FILES[0])], tmp_path / "out")
