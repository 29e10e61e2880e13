"""The course's notebooks, as the tests read them."""

import ast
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
    "11-geometry",
    "12-gaps",
    "13-questions",
]


def read(lesson, language="en"):
    return nbformat.read(COURSE / language / f"{lesson}.ipynb", as_version=4)


def _is_exercise(cell):
    return "exercise" in cell.metadata.get("tags", ())


def code(lesson, language="en"):
    cells = read(lesson, language).cells
    return [cell.source for cell in cells if cell.cell_type == "code" and not _is_exercise(cell)]


def exercises(lesson, language="en"):
    return list(filter(_is_exercise, read(lesson, language).cells))


def prose(lesson, language="en"):
    """With the questions, hints and explanations of its exercises."""
    texts = [cell.source for cell in read(lesson, language).cells if cell.cell_type == "markdown"]
    for cell in exercises(lesson, language):
        call = ast.parse(cell.source).body[0].value
        words = (x.value for x in call.keywords if x.arg in ("hint", "explanation"))
        texts += [each.value for each in (call.args[0], *words)]
    return "\n\n".join(texts)
