"""Makes what a browser gets first smaller, and quicker to import."""

import json

from lite.libraries import first
from lite.pyodide import STANDARD_LIBRARY, Pyodide
from lite.tools import ROOT, run
from lite.wheels import digest_of

RUNNER = ROOT / "js" / "tools" / "python.js"


def repack(pyodide: Pyodide) -> None:
    """Pyodide itself does it, since bytecode suits one version of Python."""
    entries = [pyodide.packages[name] for name in filter(pyodide.has_file, first(pyodide))]
    # Pyodide knows an archive by its last suffix, and finds out the compression by itself.
    targets = {x["file_name"]: x["file_name"].removesuffix(".whl") + ".tar" for x in entries}
    files = json.dumps(targets | {STANDARD_LIBRARY: STANDARD_LIBRARY})
    run("node", RUNNER, pyodide.folder, ROOT / "lite" / "browser" / "repack.py", files)
    for entry in entries:
        entry["file_name"] = targets[entry["file_name"]]
        entry["sha256"] = digest_of((pyodide.folder / entry["file_name"]).read_bytes())
