"""Names that take two lines: groups or questions, over the answers that they span."""

from collections.abc import Iterable
from itertools import accumulate, pairwise

from facto_widgets.tables.read.cells import ANY_GAP, Cell, Line, is_number
from facto_widgets.tables.read.options import Options

_SOLE_ANSWER = {"Response", "Open-Ended Response"}
"""What SurveyMonkey writes under a question that takes one column."""


def with_joined_names(lines: list[Line], options: Options) -> list[Line]:
    """Where the lower line alone would not tell the columns apart, each name takes both."""
    for at, (upper, lower) in enumerate(pairwise(lines[: min(10, len(lines) - 1)])):
        if options.header not in (None, lower.number) or upper.number + 1 != lower.number:
            continue
        if any(map(_is_figure, upper.texts)):
            break
        if _is_survey(upper, lower) or _is_grouped(upper, lower, lines[at + 2]):
            options.header = lower.number
            options.note("file.two_headers", lines=[upper.number, lower.number])
            names = _joined(upper, lower)
            return [*lines[:at], Line(lower.number, len(names), names), *lines[at + 2 :]]
    return lines


def _is_figure(text: str) -> bool:
    return is_number(text) and not (len(text) == 4 and text[:2] in ("19", "20"))


def _is_survey(upper: Line, lower: Line) -> bool:
    return bool(upper.texts[0]) > bool(lower.texts[0]) and not _SOLE_ANSWER.isdisjoint(lower.texts)


def _is_grouped(upper: Line, lower: Line, below: Line) -> bool:
    answers, groups = lower.texts[1:], upper.texts[1:]
    if "" not in groups or len(set(groups) - {""}) < 2 or len(set(answers)) == len(answers):
        return False
    if any(x in ANY_GAP or _is_figure(x) for x in answers[groups.index("") :]):
        return False
    names = _joined(upper, lower)
    return len(set(names)) == len(names) and any(map(is_number, below.texts[1:]))


def _joined(upper: Line, lower: Line) -> list[Cell]:
    texts = upper.texts + [""] * lower.width
    groups: Iterable[str] = accumulate(texts, lambda last, text: text or last)
    return [
        group if answer in (group, "", *_SOLE_ANSWER) else f"{group} {answer}".strip()
        for group, answer in zip(groups, lower.texts, strict=False)
    ]
