"""Sizes past which input is refused, before anything large is allocated."""

import sys

IN_BROWSER = sys.platform == "emscripten"
"""Pyodide has 4 GB at most, and never gives memory back."""

MAX_CELLS = 50_000_000 if IN_BROWSER else 200_000_000
MAX_CATEGORIES = 1_000
"""For one variable."""
MAX_AXES = 5_000
"""The smaller side of a coded table, and the side of a table of distances."""
MAX_DESCRIBED = 2_000_000
"""Classes times variables and categories, in one description."""
MAX_SHUFFLED = 1_000_000
"""Individuals that rows with counts stand for, in a permutation reference."""
