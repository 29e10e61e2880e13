"""Set everything up in .venv, then do one job: ``python tasks.py lab``, ``check``, ``bench``..."""

import argparse
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
FIRST_LESSON = "en/01-first-tour.ipynb"


def run(program: str, *arguments: str, folder: Path = ROOT) -> None:
    """Run a program, preferring the environment's own; stop if it fails."""
    path = f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}"
    if not (found := shutil.which(program, path=path)):
        sys.exit(f"{program} is needed for this task, and was not found.")
    print("$", program, *arguments, flush=True)
    variables = os.environ | {"PATH": path, "VIRTUAL_ENV": str(ENVIRONMENT)}
    if code := subprocess.run([found, *arguments], cwd=folder, env=variables).returncode:
        sys.exit(code)


def is_root() -> bool:
    return hasattr(os, "geteuid") and os.geteuid() == 0


def set_up() -> None:
    if not shutil.which("uv", path=PROGRAMS):
        venv.create(ENVIRONMENT, with_pip=True)
        run("python", "-m", "pip", "install", "--quiet", "--constraint", "requirements.txt", "uv")
    run("uv", "pip", "install", "--quiet", "--requirements", "requirements.txt", "--editable", ".")


def get_chromium() -> None:
    if os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser"):
        return
    if is_root() and shutil.which("apt-get"):
        run("apt-get", "update", "--quiet")
        run("apt-get", "install", "--quiet", "--yes", "chromium")
    else:
        run("playwright", "install", "chromium")


def lab(*arguments: str) -> None:
    """Open the first lesson in JupyterLab."""
    start = f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}"
    run(
        "jupyter",
        "lab",
        start,
        *["--allow-root"] * is_root(),
        *arguments,
        folder=ROOT / "notebooks",
    )


def check(*arguments: str) -> None:
    """Run every linter and every test. Further arguments go to pytest."""
    run("ruff", "check", ".")
    run("ruff", "format", "--check", ".")
    run("mypy")
    run("lint-imports")
    run("npm", "ci", folder=ROOT / "js")
    run("npm", "run", "check", folder=ROOT / "js")
    get_chromium()
    os.environ["OPENBLAS_NUM_THREADS"] = (
        "1"  # or the two processes' threads would hold each other up
    )
    run("pytest", "--numprocesses=2", "--dist=loadfile", *arguments)


def site(*arguments: str) -> None:
    """Build the JupyterLite site in site/, from what Git tracks in notebooks/."""
    run("python", "-m", "lite", *arguments)


def serve(*arguments: str) -> None:
    """Serve the site to this computer alone, on port 8000 or on the one given."""
    if not (ROOT / "site").is_dir():
        site()
    run("python", "-m", "http.server", "--bind=127.0.0.1", "--directory=site", *arguments)


def twin(*arguments: str) -> None:
    """Run the tests on Pyodide's versions of Python and of the libraries."""
    run("python", "-m", "lite.twin", *arguments)


def online(*arguments: str) -> None:
    """Run the lessons on the site, in Chromium. It needs the internet."""
    get_chromium()
    run("pytest", "tests/lite/online.py", *arguments)


def bench(*arguments: str) -> None:
    """Time the package beside its peers, then the explorer in JupyterLab."""
    get_chromium()
    run("python", "-m", "benchmarks", *arguments)


def pin(*arguments: str) -> None:
    """Write requirements.txt again from pyproject.toml; add --upgrade for newer versions."""
    options = "--universal", "--python-version=3.11", "--no-header", "--no-annotate", "--quiet"
    sources = "pyproject.toml", "--extra=formats", "--group=dev"
    run("uv", "pip", "compile", *sources, *options, "--output-file=requirements.txt", *arguments)


TASKS = {task.__name__: task for task in (lab, check, site, serve, twin, online, bench, pin)}

if __name__ == "__main__":
    listing = "\n".join(f"  {name:8}{task.__doc__}" for name, task in TASKS.items())
    parser = argparse.ArgumentParser(epilog=listing, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("task", choices=TASKS)
    parser.add_argument("arguments", nargs=argparse.REMAINDER)
    chosen = parser.parse_args()
    set_up()
    TASKS[chosen.task](*chosen.arguments)
