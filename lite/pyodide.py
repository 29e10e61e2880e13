"""Pyodide's runtime, and its lock file: the packages that an ``import`` can load."""

import json
import shutil
import tarfile
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from packaging.utils import canonicalize_name

from lite.tools import builder, run

LOCK = "pyodide-lock.json"
STANDARD_LIBRARY = "python_stdlib.zip"
RUNTIME = (LOCK, "pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", STANDARD_LIBRARY)


@dataclass
class Pyodide:
    folder: Path
    info: dict[str, str]
    packages: dict[str, dict[str, Any]]

    @classmethod
    def read(cls, folder: Path) -> "Pyodide":
        lock = json.loads((folder / LOCK).read_text("utf-8"))
        packages = {str(canonicalize_name(name)): entry for name, entry in lock["packages"].items()}
        for entry in packages.values():
            entry["depends"] = list(map(canonicalize_name, entry["depends"]))
        return cls(folder, lock["info"], packages)

    def write(self) -> None:
        lock = {"info": self.info, "packages": self.packages}
        (self.folder / LOCK).write_text(json.dumps(lock), "utf-8")

    @property
    def python(self) -> str:
        """The version without its patch number, such as "3.14"."""
        return self.info["python"].rpartition(".")[0]

    def has_file(self, name: str) -> bool:
        """Whether the site itself serves this package."""
        return "://" not in self.packages[name]["file_name"]

    def path(self, name: str) -> Path:
        return self.folder / str(self.packages[name]["file_name"])

    def needed_by(self, *names: str) -> set[str]:
        """These packages, and all that they load."""
        needed: set[str] = set()
        waiting = list(names)
        while waiting:
            if (name := waiting.pop()) not in needed:
                needed.add(name)
                waiting += self.packages[name]["depends"]
        return needed


def fetch(folder: Path) -> Pyodide:
    """Put in `folder` the runtime that the kernel was made for, from Pyodide's npm package.

    That package has no libraries, so the lock sends browsers to Pyodide's own copy of them.
    """
    question = (
        "from jupyterlite_pyodide_kernel import constants as c;"
        "print(c.PYODIDE_VERSION, c.PYODIDE_CDN_URL)"
    )
    version, libraries = run(builder(), "-c", question).split()
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as temporary:
        run("npm", "pack", f"pyodide@{version}", folder=Path(temporary))
        with tarfile.open(next(Path(temporary).glob("*.tgz"))) as archive:
            archive.extractall(temporary, filter="data")
        for name in RUNTIME:
            shutil.copyfile(Path(temporary, "package", name), folder / name)
    pyodide = Pyodide.read(folder)
    for entry in pyodide.packages.values():
        entry["file_name"] = f"{libraries}/{entry['file_name']}"
    return pyodide
