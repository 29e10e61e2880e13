"""One site for the whole run, built from the course and a teacher's own files."""

import shutil
from pathlib import Path

import pytest

from lite.site import build
from tests.browser.lab import write_notebook
from tests.course.lessons import COURSE


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lite")
    contents = shutil.copytree(COURSE, folder / "notebooks")
    (contents / "mine" / ".ipynb_checkpoints").mkdir(parents=True)
    (contents / "mine" / "températures.csv").write_bytes(
        (COURSE.parent / "facto_widgets" / "datasets" / "temperatures.csv").read_bytes()
    )
    write_notebook(contents / "mine" / "blank.ipynb", "")
    write_notebook(contents / "mine" / ".ipynb_checkpoints" / "old.ipynb", "")
    (contents / "mine" / "marks.csv").write_text("pupil,mark")
    named = map(Path, ["en", "fr", "mine/blank.ipynb", "mine/températures.csv"])
    # GitHub Pages serves a project under its name, and not at the root.
    build(contents, folder / "served" / "course", named)
    return folder / "served" / "course"
