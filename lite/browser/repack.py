"""Rewrites archives with bytecode in place of sources, and without what no kernel reads."""

import json
import marshal
import re
import sys
import tarfile
from collections.abc import Iterator
from importlib.util import MAGIC_NUMBER
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

UNUSED = re.compile(r"/$|(^|/)tests/|\.data/data/|\.(pyi|pxd|pyx|h|c|a|map)$")
SELDOM_IMPORTED = re.compile(
    r"pygments/lexers/|numpy/f2py/|encodings/|multiprocessing/|_pyrepl/|xmlrpc/|wsgiref/"
)
"""These stay as sources, which are smaller."""
SOLID: Any = {"mode": "w:zst", "level": 10}
"""Compressed as a whole, bytecode takes a third less room than in a zip file."""


def members(path: Path) -> Iterator[tuple[str, bytes]]:
    with ZipFile(path) as archive:
        for name in (name for name in archive.namelist() if not UNUSED.search(name)):
            if name.endswith(".py") and not SELDOM_IMPORTED.match(name):
                code = compile(archive.read(name), name, "exec", dont_inherit=True)
                yield f"{name}c", MAGIC_NUMBER + bytes(12) + marshal.dumps(code)
            else:
                yield name, archive.read(name)


def repack(source: Path, target: Path) -> None:
    files = dict(members(source))
    source.unlink()
    if target.suffix == ".zip":
        with ZipFile(target, "w", ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return
    with tarfile.open(target, **SOLID) as solid:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            solid.addfile(member, BytesIO(content))


if __name__ == "__main__":
    for source, target in json.loads(sys.argv[1]).items():
        repack(Path(source), Path(target))
