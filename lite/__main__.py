"""The command line of ``python tasks.py site``."""

import argparse
from pathlib import Path

from lite.contents import listing
from lite.site import build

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
chosen = parser.parse_args()
published = build(chosen.contents, chosen.output, chosen.include)
print(listing(chosen.contents, published))
print(f"The site is in {chosen.output}.")
