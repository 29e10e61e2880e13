"""A student's exercises, for the report."""

from collections.abc import Mapping

from facto_widgets.text import Speaker
from facto_widgets.text.markup import Content, tag


def results_table(results: Mapping[str, tuple[str, bool, int]], say: Speaker) -> Content:
    if not results:
        return None
    titles = (say(f"exercise.{name}") for name in ("question", "answer", "result", "tries"))
    lines = (
        (
            question,
            given,
            say("exercise.was_right" if is_right else "exercise.was_wrong"),
            str(tries),
        )
        for question, (given, is_right, tries) in results.items()
    )
    table = tag(
        "table.fw-table",
        tag("thead", tag("tr", (tag("th.fw-text", title) for title in titles))),
        tag("tbody", (tag("tr", (tag("td.fw-text", cell) for cell in line)) for line in lines)),
    )
    return [table, tag("p.fw-quiet", say("exercise.not_secure"))]
