"""The programs that build the site, and the environment that holds them."""

import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from uv import find_uv_bin

ROOT = Path(__file__).resolve().parent.parent
PINS = ROOT / "requirements.txt"


def run(program: str | Path, *arguments: str | Path, folder: Path = ROOT) -> str:
    """Run a program and give what it prints; stop with its own words if it fails."""
    if not (found := shutil.which(program)):
        sys.exit(f"{program} is needed for this task, and was not found.")
    done = subprocess.run(
        [found, *arguments], cwd=folder, capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode:
        sys.exit(f"{done.stdout}{done.stderr}{Path(program).name} failed.")
    return done.stdout


def uv(*arguments: str | Path) -> None:
    run(find_uv_bin(), *arguments)


def python_of(environment: Path) -> Path:
    return environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


@cache
def builder() -> Path:
    """A Python of its own: beside JupyterLab, the Pyodide kernel's extension fails to load."""
    environment = ROOT / ".venv-lite"
    python = python_of(environment)
    if not python.exists():
        uv("venv", "--clear", "--python", sys.executable, environment)
    uv("pip", "sync", "--python", python, ROOT / "lite" / "requirements.txt")
    return python
