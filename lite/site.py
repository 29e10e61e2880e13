"""Assembles the site from the notebooks, Pyodide's runtime and the wheels."""

import json
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from lite import libraries, pyodide, wheels
from lite.contents import choose, copy
from lite.packing import repack
from lite.pages import SCRIPTS, add_pages
from lite.tools import ROOT, builder, run

RUNTIME = Path("static", "pyodide")
CONFIGURATION = {
    "appName": "facto_widgets",
    "exposeAppInBrowser": True,
    # A notebook saved in JupyterLab names another kernel: start ours, and ask no question.
    "settingsOverrides": {
        "@jupyterlab/notebook-extension:tracker": {"autoStartDefaultKernel": True}
    },
}
KERNEL_SETTINGS = "@jupyterlite/pyodide-kernel-extension:kernel"


def build(
    contents: Path, site: Path, named: Iterable[Path] = (), library_folder: Path | None = None
) -> tuple[list[Path], list[str]]:
    """Make `site`, replacing an older one. With a folder of wheels, it needs no internet.

    It gives the files of `contents` that it publishes, and the libraries that it goes without.
    """
    contents, site = contents.resolve(), site.resolve()
    check_folders(contents, site)
    chosen = choose(contents, named)
    with TemporaryDirectory() as temporary:
        project = Path(temporary)
        copy(contents, chosen, project / "files")
        runtime, shipped = _runtime(project / "runtime")
        lacking = libraries.take(runtime, library_folder) if library_folder else []
        # Front ends come out of the very wheels that the kernel loads, so they cannot differ.
        _build_apps(project, [x.path for x in shipped if x.has_front_end], bool(library_folder))
        _add_runtime(runtime, project / "site")
        add_pages(project / "site", chosen)
        if site.exists():
            shutil.rmtree(site)
        shutil.copytree(project / "site", site)
    return chosen, lacking


def download(folder: Path) -> None:
    """Fill a folder of wheels for `build`."""
    with TemporaryDirectory() as temporary:
        libraries.download(_runtime(Path(temporary))[0], folder)


def _runtime(folder: Path) -> tuple[pyodide.Pyodide, list[wheels.Wheel]]:
    runtime = pyodide.fetch(folder)
    shipped = wheels.add_ours(runtime)
    wheels.add_kernel(runtime)
    libraries.put_off(runtime)
    return runtime, shipped


def _build_apps(project: Path, front_ends: list[Path], is_offline: bool) -> None:
    options = {"federated_extensions": list(map(str, front_ends)), "no_sourcemaps": True}
    kernel = {
        "pyodideUrl": f"./{RUNTIME.as_posix()}/start.mjs",
        "loadPyodideOptions": {"packages": [*libraries.KERNEL, "jedi", libraries.OURS]},
        "disablePyPIFallback": is_offline,
    }
    settings = CONFIGURATION | {"litePluginSettings": {KERNEL_SETTINGS: kernel}}
    write_json(project / "jupyter_lite_config.json", {"LiteBuildConfig": options})
    write_json(project / "jupyter-lite.json", {"jupyter-config-data": settings})
    run(builder(), "-m", "jupyterlite_core", "build", "--output-dir=site", folder=project)


def _add_runtime(runtime: pyodide.Pyodide, site: Path) -> None:
    repack(runtime)
    runtime.write()
    shutil.copytree(runtime.folder, site / RUNTIME)
    shutil.copy(SCRIPTS / "start.js", site / RUNTIME / "start.mjs")
    shutil.copy(ROOT / "lite" / "browser" / "later.py", site / RUNTIME)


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
