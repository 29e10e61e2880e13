"""What the site publishes: the files that Git tracks or that are named, without their outputs."""

import json
import shutil
import subprocess
import sys
from collections.abc import Iterable
from copy import deepcopy
from pathlib import Path
from typing import Any


def choose(contents: Path, named: Iterable[Path] = ()) -> list[Path]:
    """The files to publish, relative to `contents`. A named folder stands for all that it holds."""
    present = visible_files(contents)
    chosen = tracked_files(contents).intersection(present)
    for name in named:
        if not (found := [path for path in present if path.is_relative_to(name)]):
            sys.exit(
                f"--include {name} names no visible file in {contents}. Give a path from there."
            )
        chosen.update(found)
    if not chosen:
        sys.exit(
            f"Git tracks no file in {contents}. Add those to publish with git add, "
            "or name them with --include."
        )
    return sorted(chosen)


def visible_files(folder: Path) -> list[Path]:
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return sorted(
        path
        for path in paths
        if not any(part.startswith(".") or part == "__pycache__" for part in path.parts)
    )


def tracked_files(folder: Path) -> set[Path]:
    """Outside a repository, or without Git, there are none."""
    if not (git := shutil.which("git")):
        return set()
    done = subprocess.run([git, "ls-files", "-z"], cwd=folder, capture_output=True)
    return {Path(name) for name in done.stdout.decode("utf-8", "replace").split("\0") if name}


def copy(contents: Path, chosen: Iterable[Path], folder: Path) -> None:
    for path in chosen:
        source, target = contents / path, folder / path
        target.parent.mkdir(parents=True, exist_ok=True)
        is_notebook = path.suffix.lower() == ".ipynb"
        target.write_bytes(without_outputs(source) if is_notebook else source.read_bytes())


def without_outputs(path: Path) -> bytes:
    """Outputs and saved widgets may hold any table that was once opened in the notebook."""
    raw = path.read_bytes()
    try:
        saved = json.loads(raw)
        notebook = _cleared(deepcopy(saved))
    except (ValueError, KeyError, TypeError, AttributeError):
        sys.exit(f"{path} cannot be read as a notebook, so its outputs cannot be removed.")
    return raw if notebook == saved else json.dumps(notebook, indent=1).encode()


def _cleared(notebook: Any) -> Any:
    notebook["metadata"].pop("widgets", None)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
        for key in ("execution", "executionInfo", "colab"):  # who ran it, when, and which widgets
            cell["metadata"].pop(key, None)
    return notebook


def listing(contents: Path, chosen: list[Path]) -> str:
    lines = [f"Published from {contents}, without outputs:", *(f"  {path}" for path in chosen)]
    if others := sorted(set(visible_files(contents)) - set(chosen)):
        lines.append("Left out, as neither tracked by Git nor named with --include:")
        lines += [f"  {path}" for path in others]
    return "\n".join(lines)
