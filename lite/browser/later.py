"""Installs a library at the moment that it is imported, from bytes fetched in the background.

A click's handler cannot await a download, so the import itself waits.
"""

import hashlib
import sys
from collections.abc import Iterator
from importlib import import_module, invalidate_caches
from importlib.machinery import ModuleSpec, PathFinder
from traceback import walk_stack
from typing import Any

pyodide, downloads = import_module("pyodide_js"), import_module("site_downloads")
loader = import_module("pyodide._package_loader")
PACKAGES: dict[str, Any] = pyodide.lockfile.packages.to_py()


def lacking(*names: str) -> Iterator[str]:
    """Those that are not installed yet, each after what it needs."""
    for name in names:
        if not hasattr(pyodide.loadedPackages, PACKAGES[name]["name"]):
            yield from lacking(*PACKAGES[name]["depends"])
            yield name


def install(name: str) -> None:
    for entry in (PACKAGES[each] for each in dict.fromkeys(lacking(name))):
        content = downloads.take(entry["file_name"])
        if not content or hashlib.sha256(content.to_bytes()).hexdigest() != entry["sha256"]:
            return
        folder = str(loader.SITE_PACKAGES)
        loader.unpack_buffer(content, filename=entry["file_name"], extract_dir=folder)
        setattr(pyodide.loadedPackages, entry["name"], "default channel")


class Finder:
    def __init__(self) -> None:
        marked = ((name, entry) for name, entry in PACKAGES.items() if "fetched" in entry)
        self.packages = {module: name for name, entry in marked for module in entry["imports"]}

    def find_spec(self, module: str, path: object = None, _: object = None) -> ModuleSpec | None:
        if path or not (name := self.packages.get(module)):
            return None
        callers = (frame.f_globals.get("__name__", "") for frame, _ in walk_stack(sys._getframe(1)))
        caller = next((x for x in callers if not x.startswith(("importlib", "_frozen"))), "")
        # Pandas tries pyarrow on the off chance.
        if PACKAGES[name]["fetched"] == "on demand" and not caller.startswith("facto_widgets"):
            return None
        downloads.awaiting(name)
        install(name)
        downloads.awaiting("")
        invalidate_caches()
        return PathFinder.find_spec(module)


def start() -> None:
    shell = import_module("IPython").get_ipython()
    shell.Completer.use_jedi = False
    sys.meta_path.insert(sys.meta_path.index(PathFinder) + 1, Finder())

    def prepare(_: object) -> None:
        if "facto_widgets" in sys.modules:
            shell.events.unregister("post_run_cell", prepare)
            later = (name for name, entry in PACKAGES.items() if entry.get("fetched") == "later")
            files = [PACKAGES[name]["file_name"] for name in dict.fromkeys(lacking(*later))]
            downloads.prepare(import_module("pyodide.ffi").to_js(files))

    shell.events.register("post_run_cell", prepare)
