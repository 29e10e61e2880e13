"""Which libraries a browser gets first and which later, and copying them into the site."""

import shutil
import sys
from pathlib import Path
from urllib.request import urlopen

from lite.pyodide import Pyodide
from lite.wheels import Wheel, digest_of

OURS = "facto-widgets"
KERNEL = ("micropip", "piplite", "ipykernel", "pyodide-kernel", "ipython", "comm")
LATER = ("scipy", "python-calamine", "matplotlib", "openpyxl", "python-docx")
"""A first map needs none of these. They are fetched after it."""
ON_DEMAND = ("rdata", "pyarrow")
"""These are large, and fetched only for a file that needs them."""


def put_off(pyodide: Pyodide) -> None:
    """Mark in the lock what `browser/later.py` installs."""
    entry = pyodide.packages[OURS]
    entry["depends"] = [name for name in entry["depends"] if name not in LATER]
    for moment, names in ("later", LATER), ("on demand", ON_DEMAND):
        for name in pyodide.packages.keys() & names:
            pyodide.packages[name]["fetched"] = moment


def first(pyodide: Pyodide) -> set[str]:
    return pyodide.needed_by(OURS, *KERNEL)


def download(pyodide: Pyodide, folder: Path) -> None:
    """Put in `folder` those of Pyodide's own libraries that the site may ask for."""
    folder.mkdir(parents=True, exist_ok=True)
    for name in sorted(pyodide.needed_by(OURS, *KERNEL, *LATER, *ON_DEMAND)):
        address, digest = (pyodide.packages[name][key] for key in ("file_name", "sha256"))
        path = folder / address.rpartition("/")[2]
        if pyodide.has_file(name) or (path.exists() and digest_of(path.read_bytes()) == digest):
            continue
        try:
            with urlopen(address, timeout=60) as response:
                content = response.read()
        except OSError as error:
            sys.exit(f"{address} could not be downloaded: {error}")
        if digest_of(content) != digest:
            sys.exit(f"{address} is not the file that Pyodide's lock describes.")
        path.write_bytes(content)


def take(pyodide: Pyodide, folder: Path) -> list[str]:
    """Serve the folder's wheels, and nothing from elsewhere. Gives the features' missing ones."""
    packages, declared = pyodide.packages, {}
    for path in sorted(folder.glob("*.whl")):
        wheel = Wheel.read(path, pyodide)
        if wheel.name in packages and pyodide.has_file(wheel.name):
            continue
        if not path.name.endswith(("-any.whl", f"_{pyodide.info['abi_version']}_wasm32.whl")):
            sys.exit(f"{path.name} was not built for this version of Pyodide.")
        shutil.copyfile(path, pyodide.folder / path.name)
        known = packages.get(wheel.name) or {"depends": [x for x in wheel.needs if x in packages]}
        packages[wheel.name] = known | wheel.lock_entry() | {"depends": known["depends"]}
        declared[wheel.name] = wheel.needs
    present = {name for name in packages if pyodide.has_file(name)}
    for name, needs in declared.items():  # another build of a library may need less than Pyodide's
        packages[name]["depends"] = [
            x for x in packages[name]["depends"] if x in {*present, *needs}
        ]
    if lacking := sorted(first(pyodide) - present):
        sys.exit(f"{folder} has no wheel of {', '.join(lacking)}, which a first map needs.")
    whole = {name for name in present if pyodide.needed_by(name) <= present}
    for name in present - whole:
        pyodide.path(name).unlink()
    pyodide.packages = {name: packages[name] for name in whole}
    return [name for name in (*LATER, *ON_DEMAND) if name not in whole]
