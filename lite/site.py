"""Assembles the site from the notebooks, Pyodide's runtime and the wheels."""

import json
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from lite import pyodide, wheels
from lite.contents import choose, copy
from lite.tools import builder, run

RUNTIME = Path("static", "pyodide")
"""Where JupyterLite looks for a Pyodide of the site's own."""
CONFIGURATION = {
    "appName": "facto_widgets",
    "exposeAppInBrowser": True,
    # A notebook saved in JupyterLab names another kernel: start ours, and ask no question.
    "settingsOverrides": {
        "@jupyterlab/notebook-extension:tracker": {"autoStartDefaultKernel": True}
    },
}


def build(contents: Path, site: Path, named: Iterable[Path] = ()) -> list[Path]:
    """Make `site`, replacing an older one, and give the files of `contents` that it publishes."""
    contents, site = contents.resolve(), site.resolve()
    check_folders(contents, site)
    chosen = choose(contents, named)
    with TemporaryDirectory() as temporary:
        project = Path(temporary)
        copy(contents, chosen, project / "files")
        shipped = wheels.add_ours(pyodide.fetch(project / RUNTIME))
        # Front ends come out of the very wheels that the kernel loads, so they cannot differ.
        front_ends = [str(wheel.path) for wheel in shipped if wheel.has_front_end]
        options = {"federated_extensions": front_ends, "no_sourcemaps": True}
        write_json(project / "jupyter_lite_config.json", {"LiteBuildConfig": options})
        write_json(project / "jupyter-lite.json", {"jupyter-config-data": CONFIGURATION})
        run(builder(), "-m", "jupyterlite_core", "build", "--output-dir=site", folder=project)
        if site.exists():
            shutil.rmtree(site)
        shutil.copytree(project / "site", site)
    return chosen


def check_folders(contents: Path, site: Path) -> None:
    if not contents.is_dir():
        sys.exit(f"{contents} is not a folder of notebooks.")
    if site.is_relative_to(contents) or contents.is_relative_to(site):
        sys.exit("The site and the notebooks need separate folders, neither inside the other.")
    is_site = (site / RUNTIME / pyodide.LOCK).exists()
    if site.exists() and not is_site and (site.is_file() or any(site.iterdir())):
        sys.exit(f"{site} holds something other than a site, so it is not replaced.")


def write_json(path: Path, content: object) -> None:
    path.write_text(json.dumps(content), "utf-8")
