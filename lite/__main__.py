"""The command line of ``python tasks.py site``."""

import argparse
from pathlib import Path

from lite.site import build

parser = argparse.ArgumentParser("python tasks.py site", description="Build the JupyterLite site.")
parser.add_argument("--contents", type=Path, default="notebooks", help="notebooks and data")
parser.add_argument("--output", type=Path, default="site", help="the folder to write")
chosen = parser.parse_args()
build(chosen.contents, chosen.output)
print(f"The site is in {chosen.output}.")
