"""Runs the tests on Pyodide's versions of Python and of the libraries, built for this machine."""

import shutil
import subprocess
import sys
from pathlib import Path

from lite import pyodide
from lite.tools import PINS, ROOT, python_of, run, uv

FOLDER = ROOT / "build" / "twin"
TEST_TOOLS = (
    "hypothesis",
    "ipykernel",
    "nbclient",
    "polars",
    "pyarrow",
    "pytest",
    "scikit-learn",
    "pyreadstat",
    "rdata",
)


def interpreter(version: str) -> str | Path:
    """conda-forge's Python where micromamba is at hand; uv otherwise finds or downloads one."""
    if not shutil.which("micromamba"):
        return version
    prefix = FOLDER / f"python-{version}"
    if not prefix.exists():
        run("micromamba", "create", "-y", "-p", prefix, "-c", "conda-forge", f"python={version}")
    return prefix


def set_up() -> Path:
    runtime = pyodide.fetch(FOLDER / "pyodide")
    # As on the site: Pyodide's version of whatever it has, and our pin for the rest.
    pins = [f"{name}=={entry['version']}" for name, entry in runtime.packages.items()]
    pins += [
        line
        for line in PINS.read_text("utf-8").splitlines()
        if line.partition("==")[0] not in runtime.packages
    ]
    constraints, environment = FOLDER / "constraints.txt", FOLDER / "environment"
    constraints.write_text("\n".join(pins), "utf-8")
    uv("venv", "--clear", "--python", interpreter(runtime.python), environment)
    python = python_of(environment)
    uv("pip", "install", "--python", python, "-c", constraints, "--editable", ROOT, *TEST_TOOLS)
    return python


if __name__ == "__main__":
    without_browser = "--ignore=tests/browser", "--ignore=tests/lite"
    command = [str(set_up()), "-m", "pytest", *without_browser, *sys.argv[1:]]
    sys.exit(subprocess.run(command, cwd=ROOT).returncode)
