"""The wheels that Pyodide lacks: ours, and what it needs, at the versions of requirements.txt."""

import hashlib
import shutil
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from email import message_from_bytes
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from lite.contents import tracked_files
from lite.pyodide import Pyodide
from lite.tools import PINS, ROOT, builder, run, uv

# These hold JavaScript alone, which the kernel has no use for.
FRONT_END_ONLY = {"jupyterlab-widgets", "widgetsnbextension"}
# Those of the formats extra that Pyodide lacks, and that can run there.
EXTRAS = {"rdata", "python-docx"}
SOURCE_SUFFIXES = {".py", ".toml", ".js", ".ts", ".css"}


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


@dataclass(frozen=True)
class Wheel:
    path: Path
    name: str
    version: str
    requirements: list[Requirement]
    files: list[str]

    @classmethod
    def read(cls, path: Path, pyodide: Pyodide) -> "Wheel":
        with ZipFile(path) as archive:
            files = archive.namelist()
            record = next(name for name in files if name.endswith(".dist-info/METADATA"))
            metadata = message_from_bytes(archive.read(record))
        browser = {
            "sys_platform": "emscripten",
            "platform_system": "Emscripten",
            "python_version": pyodide.python,
            "python_full_version": pyodide.info["python"],
        }
        requirements = [
            requirement
            for requirement in map(Requirement, metadata.get_all("Requires-Dist", []))
            if not requirement.marker or requirement.marker.evaluate(browser)
        ]
        name = canonicalize_name(metadata["Name"])
        return cls(path, name, metadata["Version"], requirements, files)

    @property
    def has_front_end(self) -> bool:
        return any("/share/jupyter/labextensions/" in name for name in self.files)

    @property
    def needs(self) -> list[str]:
        return sorted({canonicalize_name(x.name) for x in self.requirements} - FRONT_END_ONLY)

    def lock_entry(self) -> dict[str, Any]:
        tops = {name.split("/")[0].removesuffix(".py") for name in self.files}
        return {
            "name": self.name,
            "version": self.version,
            "file_name": self.path.name,
            "sha256": digest_of(self.path.read_bytes()),
            "imports": sorted(filter(str.isidentifier, tops)),
            "depends": self.needs,
            "install_dir": "site",
            "package_type": "package",
        }


def download(names: Iterable[str], pyodide: Pyodide, *options: str | Path) -> list[Wheel]:
    """Put wheels that run in the browser beside the runtime, and give those that are new."""
    known = set(pyodide.folder.glob("*.whl"))
    run(
        *(builder(), "-m", "pip", "download", "--no-deps", "--only-binary=:all:"),
        f"--platform=pyemscripten_{pyodide.info['abi_version']}_wasm32",
        f"--python-version={pyodide.python}",
        f"--dest={pyodide.folder}",
        *options,
        *names,
    )
    return [Wheel.read(path, pyodide) for path in sorted({*pyodide.folder.glob("*.whl")} - known)]


def add_ours(pyodide: Pyodide) -> list[Wheel]:
    """Add our wheel and its needs to the lock, so that notebooks have nothing to install."""
    uv("build", "--wheel", "--no-create-gitignore", "--out-dir", pyodide.folder, ROOT)
    wheels: list[Wheel] = []
    new = [Wheel.read(path, pyodide) for path in pyodide.folder.glob("*.whl")]
    check_no_stray_data(new[0], tracked_files(ROOT))
    while new:
        wheels += new
        pyodide.packages |= {wheel.name: wheel.lock_entry() for wheel in new}
        wanted = {canonicalize_name(need.name) for wheel in new for need in wheel.requirements}
        missing = sorted((wanted | EXTRAS) - pyodide.packages.keys())
        new = download(missing, pyodide, "--constraint", PINS) if missing else []
    for wheel in wheels:
        check_versions(wheel, pyodide)
    return wheels


def add_kernel(pyodide: Pyodide) -> None:
    """In the lock, the kernel's own wheels load with Python, and not one by one after it."""
    extension = builder().parents[1] / "share/jupyter/labextensions/@jupyterlite"
    for name in ("piplite", "ipykernel", "pyodide_kernel"):
        (path,) = extension.rglob(f"{name}-*.whl")
        wheel = Wheel.read(Path(shutil.copy(path, pyodide.folder)), pyodide)
        pyodide.packages[wheel.name] = wheel.lock_entry() | {"depends": []}


def check_no_stray_data(ours: Wheel, tracked: set[Path]) -> None:
    """A wheel takes all that lies in the package, such as a table saved among the examples."""
    inside = (Path(name) for name in ours.files if name.startswith("facto_widgets/"))
    strays = [path for path in inside if path.suffix not in SOURCE_SUFFIXES and path not in tracked]
    if tracked and strays:
        sys.exit(f"{strays[0]} would be published, but Git does not track it. Move it, or add it.")


def check_versions(wheel: Wheel, pyodide: Pyodide) -> None:
    """Pyodide loads what its lock lists, whatever the bounds: a clash must stop the build."""
    for need in wheel.requirements:
        version = pyodide.packages[canonicalize_name(need.name)]["version"]
        if not need.specifier.contains(version, prereleases=True):
            sys.exit(f"{wheel.name} needs {need}, but the site would have {version}.")
