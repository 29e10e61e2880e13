"""The course's notebooks, as the tests read them."""

from pathlib import Path

import nbformat

COURSE = Path(__file__).parents[2] / "notebooks"
# A teacher's own notebooks may sit beside ours, in one language only.
LESSONS = [
    "01-first-tour",
    "02-pca",
    "03-clustering",
    "04-ca",
    "05-mca",
    "06-mixed-data",
    "07-mfa",
    "08-three-way",
    "09-your-own-data",
    "10-dashboard",
]


def read(lesson, language="en"):
    return nbformat.read(COURSE / language / f"{lesson}.ipynb", as_version=4)


def code(lesson, language="en"):
    return [cell.source for cell in read(lesson, language).cells if cell.cell_type == "code"]


def prose(lesson, language="en"):
    cells = read(lesson, language).cells
    return "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
