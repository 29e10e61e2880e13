"""The lessons are clean, alike in both languages, and name controls that exist."""

import re

import nbformat
import pytest

from facto_widgets.text.catalogue import LANGUAGES, Speaker, entries
from tests.course.lessons import LESSONS, code, prose, read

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
def test_a_question_opens_it_and_folded_answers_end_it(lesson, language):
    cells = read(lesson, language).cells
    assert cells[0].source.splitlines()[0].endswith("?")
    exercises = re.split(r"\*\*\d\.\*\*", cells[-1].source)[1:]
    assert len(exercises) >= 2
    assert all(re.search(r"(?s)<details>.+</details>\s*$", text) for text in exercises)


@each_language
def test_words_in_bold_are_controls(lesson, language):
    say = Speaker(language)
    topics = "ui", "tab", "view", "option", "term", "start", "method"
    known = {texts[language] for topic in topics for texts in entries(topic).values()}
    known |= {say("ui.set_aside", count=1), say("ui.undo_tip").split()[0], "x", "y"}
    bold = re.findall(r"\*\*(.+?)\*\*", prose(lesson, language))
    # A numbered step may open with a whole phrase in bold.
    steps = re.findall(r"(?m)^\d\. \*\*([^*]+ [^*]+)\*\*", prose(lesson, language))
    assert {words for words in bold if not words[0].isdigit()} - set(steps) <= known
