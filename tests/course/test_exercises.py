"""Each exercise refuses a wrong answer, and takes the one that its explanation gives."""

import pytest

from facto_widgets.text import LANGUAGES
from tests.course.lessons import LESSONS, code, exercises
from tests.widgets.user import answer

ANSWERS = {
    "01-first-tour": ["Strasbourg", "Nantes"],
    "02-pca": [0.89, 0.3],
    "03-clustering": ["Lille", {"cluster_axes": 2}],
    "04-ca": [0.81, "unemployment"],
    "05-mca": [("links", "where"), ("categories", ("age_Q", "+60"))],
    "06-mixed-data": [2, {"supplementary": ["Soil", "Label"]}],
    "07-mfa": [32.2, {"supplementary_rows": ["T1", "T2"]}],
    "08-three-way": [["CAP/BEP"], 29],
    "09-your-own-data": [["No", "Non"], ["FAMD", "AFDM"]],
    "10-dashboard": [2],
    "11-geometry": [98.7, {"pair": ["Jan", "Jul"]}],
    "12-gaps": ["Toulouse", {"gap_regions": True, "selection": []}],
    "13-questions": [69.1, "Nice"],
}


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("lesson", LESSONS)
def test_it_can_be_solved(lesson, language):
    names = {}
    exec("\n".join(code(lesson, language)), names)
    explorer = names.get("practice") or names["explorer"]
    for cell, right in zip(exercises(lesson, language), ANSWERS[lesson], strict=True):
        exercise = eval(cell.source, names)
        wrong = {dict: {}, list: [], int: 1000, float: 1000}.get(type(right))
        assert wrong is None or not answer(exercise, explorer, wrong)
        assert answer(exercise, explorer, right)
    explorer.close()
