"""The lessons are clean, alike in both languages, and name controls that exist."""

import re

import nbformat
import pytest

from facto_widgets.text.catalogue import LANGUAGES, Speaker, entries
from tests.course.lessons import LESSONS, code, exercises, prose, read

pytestmark = pytest.mark.parametrize("lesson", LESSONS)
each_language = pytest.mark.parametrize("language", LANGUAGES)


def test_only_the_language_line_differs(lesson):
    first, *rest = code(lesson, "en")
    assert first.count('language = "en"') == 1
    assert code(lesson, "fr") == [first.replace('language = "en"', 'language = "fr"'), *rest]


@each_language
def test_no_outputs_or_widget_state_are_kept(lesson, language):
    notebook = read(lesson, language)
    nbformat.validate(notebook)
    assert "widgets" not in notebook.metadata
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)


@each_language
def test_a_question_opens_it_and_its_exercises_are_folded(lesson, language):
    assert read(lesson, language).cells[0].source.splitlines()[0].endswith("?")
    assert len(exercises(lesson, language)) == len(exercises(lesson)) > 0
    assert all(cell.metadata.jupyter.source_hidden for cell in exercises(lesson, language))


@each_language
def test_words_in_bold_are_controls(lesson, language):
    say = Speaker(language)
    topics = (
        "ui",
        "tab",
        "view",
        "option",
        "term",
        "start",
        "method",
        "space",
        "compare",
        "suppose",
        "derived",
    )
    known = {texts[language] for topic in topics for texts in entries(topic).values()}
    known |= {say("ui.set_aside", count=1), say("ui.undo_tip").split()[0], "x", "y"}
    known |= {say(f"derived.ask_{name}", count=1) for name in ("within", "constrain")}
    bold = re.findall(r"\*\*(.+?)\*\*", prose(lesson, language).replace("\u00a0?", " ?"))
    # A numbered step may open with a whole phrase in bold.
    steps = re.findall(r"(?m)^\d\. \*\*([^*]+ [^*]+)\*\*", prose(lesson, language))
    assert {words for words in bold if not words[0].isdigit()} - set(steps) <= known
