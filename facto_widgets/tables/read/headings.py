"""Names that take two or three lines: groups or questions, over the answers that they span."""

from collections.abc import Iterable
from itertools import accumulate, pairwise, product

from facto_widgets.tables.read.cells import ANY_GAP, Line, is_number
from facto_widgets.tables.read.options import Options

_SOLE_ANSWER = {"Response", "Open-Ended Response"}
"""What SurveyMonkey writes under a question that takes one column."""


def with_joined_names(lines: list[Line], options: Options) -> list[Line]:
    """Where no one line tells the columns apart, each name takes them all."""
    for at, depth in product(range(min(10, len(lines))), (2, 3)):
        top, below = lines[at : at + depth], lines[at + depth : at + depth + 2]
        is_under_names = at and 2 * sum(map(bool, lines[at - 1].texts)) > top[0].width
        if is_under_names or any(map(_is_figure, top[0].texts)):
            break
        if len(below) < 2 or options.header not in (None, top[-1].number):
            continue
        if _is_survey(top) or _is_grouped(top, below[-1]):
            options.header = top[-1].number
            numbers, is_sure = [x.number for x in top], not any(map(_is_figure, top[-1].texts))
            options.doubt("file.two_headers", "header", numbers[0], slight=is_sure, lines=numbers)
            names, rest = _joined(top), lines[at + depth :]
            # Pandas gives the names of the labels a line of their own.
            reach = rest[0].reach
            if reach <= _first_group(top[0]) + 1 and not any(map(is_number, rest[0].texts)):
                names[:reach] = rest.pop(0).texts[:reach]
            return [*lines[:at], Line(options.header, len(names), [*names]), *rest]
    return lines


def _is_figure(text: str) -> bool:
    return is_number(text) and not (len(text) == 4 and text[:2] in ("19", "20"))


def _first_group(line: Line) -> int:
    return next((at for at, text in enumerate(line.texts) if at and text), line.width)


def _is_survey(top: list[Line]) -> bool:
    upper, lower = top[0].texts, top[-1].texts
    return len(top) == 2 and bool(upper[0]) > bool(lower[0]) and bool(_SOLE_ANSWER & {*lower})


def _is_grouped(top: list[Line], body: Line) -> bool:
    start = _first_group(top[0])
    groups, answers = top[0].texts[start:], top[-1].texts[start:]
    spans = [at for at, (left, right) in enumerate(pairwise(groups)) if right in ("", left)]
    # Distinct words are names enough, but years or marks would be taken for a row.
    is_scale = any(is_number(x) for at in spans for x in answers[at : at + 2])
    is_scale = is_scale and top[-1].texts[0] in ("", top[0].texts[0])
    fewest = 1 if is_scale and top[0].texts[0] else 2
    if not spans or len({*groups} - {""}) < fewest:
        return False
    if len({*answers}) == len(answers) and not is_scale:
        return False
    if len(answers) < len(groups) or any(answers[at + 1] in ANY_GAP for at in spans):
        return False
    # A row of data would have a label of its own, and cells like those under it.
    has_numbers = any(is_number(x) for at in spans for x in body.texts[start + at :][:2])
    for line in top[1:]:
        is_unlabelled = line.texts[0] in ("", top[0].texts[0]) and body.texts[0]
        if not is_unlabelled and (not has_numbers or any(map(_is_figure, line.texts))):
            return False
    return len({*_joined(top)[start:]}) == len(answers)


def _joined(top: list[Line]) -> list[str]:
    *upper, lower = top
    padded = (line.texts + [""] * lower.width for line in upper)
    spread: Iterable[Iterable[str]] = (
        accumulate(x, lambda last, text: text or last) for x in padded
    )
    return [
        " ".join(part for part in dict.fromkeys(parts) if part and part not in _SOLE_ANSWER)
        for parts in zip(*spread, lower.texts, strict=False)
    ]
