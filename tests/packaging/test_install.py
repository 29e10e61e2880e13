"""The package installs outside the checkout with no Node, at its oldest and newest dependencies."""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

uv = pytest.importorskip("uv")

ROOT = Path(__file__).parents[2]
USE = """
import facto_widgets as fw
assert "site-packages" in fw.__file__
fw.datasets.temperatures().iloc[:, :12].to_excel("cities.xlsx")
explorer = fw.explore("cities.xlsx", language="fr", n_clusters=3)
overlay = explorer.maps[0].overlay
assert "fw-labels" in overlay.shared.style and "class Viewport" in overlay.shared.script
assert "effet taille" in fw.report(explorer, "report.html").read_text("utf-8")
print(round(explorer.analysis.eigenvalues["eigenvalue"][1], 2))
"""
VERSION_DEPENDENT = (
    "analysis/test_immutable.py",
    "session/test_archive.py",
    "tables/test_read.py",
)
"""Quick tests of what differs in pandas 2. ``python tasks.py oldest`` runs all the others."""


@pytest.fixture
def run(tmp_path):
    """Runs a command in a folder of its own, where any call to Node fails."""
    programs = tmp_path / "programs"
    programs.mkdir()
    for name in ("node", "npm", "npx"):
        (programs / name).symlink_to(shutil.which("false"))
    path = f"{programs}{os.pathsep}{os.environ['PATH']}"
    variables = {**os.environ, "PATH": path, "PYTHONPATH": ""}

    def run(*command):
        done = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


def first_eigenvalue(run, folder, *requirement):
    run(uv.find_uv_bin(), "venv", "--python", sys.executable, "environment")
    python = folder / "environment" / "bin" / "python"
    run(uv.find_uv_bin(), "pip", "install", "--python", python, *requirement)
    return run(python, "-c", USE).strip()


def test_the_wheel_works_with_the_oldest_dependencies(run, tmp_path):
    run(uv.find_uv_bin(), "build", "--python", sys.executable, "--out-dir", "dist", ROOT)
    [wheel] = (tmp_path / "dist").glob("*.whl")
    needs = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    oldest = "--only-binary=:all:", *(need.replace(">=", "==") for need in needs)
    assert first_eigenvalue(run, tmp_path, wheel, *oldest) == "9.58"
    python = tmp_path / "environment" / "bin" / "python"
    run(uv.find_uv_bin(), "pip", "install", "--python", python, "pytest", "hypothesis")
    tests = (ROOT / "tests" / name for name in VERSION_DEPENDENT)
    assert " passed" in run(python, "-m", "pytest", "-q", "-p", "no:cacheprovider", *tests)


def test_a_git_address_works_with_the_newest(run, tmp_path):
    assert first_eigenvalue(run, tmp_path, f"git+{ROOT.as_uri()}") == "9.58"
