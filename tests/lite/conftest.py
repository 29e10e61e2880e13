"""Sites built from the course and a teacher's own files."""

import shutil
from pathlib import Path

import pytest

import facto_widgets as fw
from lite.site import build
from tests.browser.lab import write_notebook
from tests.course.lessons import COURSE


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    def site(libraries=None):
        folder = tmp_path_factory.mktemp("lite")
        contents = shutil.copytree(COURSE, folder / "notebooks")
        (mine := contents / "mine").joinpath(".ipynb_checkpoints").mkdir(parents=True)
        shutil.copy(
            COURSE.parent / "facto_widgets/datasets/temperatures.csv", mine / "températures.csv"
        )
        write_notebook(mine / "blank.ipynb", "")
        write_notebook(mine / ".ipynb_checkpoints" / "old.ipynb", "")
        (mine / "marks.csv").write_text("pupil,mark")
        explorer = fw.explore(fw.datasets.temperatures().iloc[:, :12], supplementary=["Jan"])
        explorer.save(mine / "l’été & 'b'.facto")
        explorer.close()
        own = ["blank.ipynb", "températures.csv", "l’été & 'b'.facto"]
        named = [Path("en"), Path("fr"), *(Path("mine", name) for name in own)]
        # GitHub Pages serves a project under its name, and not at the root.
        build(contents, folder / "served" / "course", named, libraries)
        return folder / "served" / "course"

    return site
