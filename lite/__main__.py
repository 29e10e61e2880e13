"""The command line of ``python tasks.py site``."""

import argparse
from pathlib import Path

from lite.contents import listing
from lite.site import build, download
from lite.tools import ROOT

parser = argparse.ArgumentParser("python tasks.py site", description="Build the JupyterLite site.")
parser.add_argument("--contents", type=Path, default="notebooks", help="notebooks and data")
parser.add_argument("--output", type=Path, default="site", help="the folder to write")
parser.add_argument(
    "--include",
    type=Path,
    nargs="+",
    action="extend",
    default=[],
    help="files or folders of the contents to publish though Git does not track them",
)
parser.add_argument(
    "--libraries", type=Path, help="a folder of wheels to serve, so that no internet is needed"
)
parser.add_argument(
    "--offline", action="store_true", help="download Pyodide's libraries into that folder first"
)
chosen = parser.parse_args()
folder = chosen.libraries or (ROOT / "build" / "libraries" if chosen.offline else None)
if chosen.offline and folder:
    download(folder)
published, lacking = build(chosen.contents, chosen.output, chosen.include, folder)
print(listing(chosen.contents, published))
if lacking:
    print(f"{folder} lacks {', '.join(lacking)}, or what they need. Their features will say so.")
print(f"The site is in {chosen.output}.")
