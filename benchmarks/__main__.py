import argparse
import os
import platform
from functools import partial
from importlib.metadata import version

from benchmarks import browser, derived, features, fits, floors, gaps, reading

SECTIONS = {
    "peers": fits.beside_peers,
    "growth": fits.growth,
    "import": fits.importing,
    "toggle": fits.toggling,
    "reading": reading.beside_pandas,
    "gaps": gaps.imputing,
    "gaps_toggle": gaps.toggling,
    "derived": derived.beside_ade4,
    "floors": floors.beside_floors,
    "functions": partial(features.grid, features.FUNCTIONS),
    "actions": partial(features.grid, features.ACTIONS),
    "functions_growth": features.growth,
    "browser": browser.click_to_picture,
    "first_map": browser.cell_to_map,
}

parser = argparse.ArgumentParser(prog="python tasks.py bench")
parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}; by default all")
libraries = "numpy", "pandas", "scipy", "prince", "scikit-learn", "fastcluster"
print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
print(", ".join(f"{name} {version(name)}" for name in libraries))
for name in parser.parse_args().sections or SECTIONS:
    lines = SECTIONS[name]()
    header = next(lines)
    print(f"\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for line in lines:
        print(f"| {' | '.join(line)} |", flush=True)
