"""Markup as data. Notebook summaries, reports and live panels are all trees of `Element`.

Strings among an element's children are always text, never markup.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from html import escape
from itertools import zip_longest
from typing import Any, TypeAlias

Content: TypeAlias = "Element | str | Iterable[Content] | None"
_VOID = {"img", "input", "meta"}
_BLOCKS = {"div", "h3", "p", "section", "table"}


@dataclass(frozen=True, repr=False)
class Element:
    name: str
    attributes: dict[str, Any]
    children: tuple["Element | str", ...]
    handlers: dict[str, Callable[[Any], object]]

    def html(self) -> str:
        attributes = "".join(f' {k}="{escape(str(v))}"' for k, v in self.attributes.items())
        inside = "".join(escape(c) if isinstance(c, str) else c.html() for c in self.children)
        closing = "" if self.name in _VOID else f"</{self.name}>"
        return f"<{self.name}{attributes}>{inside}{closing}"

    def has_class(self, name: str) -> bool:
        return name in self.attributes.get("class", "").split()

    def text(self) -> str:
        return "".join(c if isinstance(c, str) else c.text() for c in self.children)

    def __repr__(self) -> str:
        """Plain text, for `print` and for a console: a line for each block, and aligned tables."""
        if self.name == "table":
            return _aligned([[cell.text() for cell in cells_of(row)] for row in rows_of(self)])
        if any(part.name in _BLOCKS for part in cells_of(self)):
            return "\n".join(map(str, self.children))
        return self.text()

    def _repr_html_(self) -> str:
        # These classes keep MathJax from reading a label such as "$5 to $10" as a formula.
        html = tag("div.tex2jax_ignore.mathjax_ignore", self).html()
        # marimo only pads the cells of tables that have pandas' class.
        html = html.replace('<table class="', '<table class="dataframe ')
        return html.replace("<table>", '<table class="dataframe">')


def cells_of(element: Element) -> list[Element]:
    """Its children, less any text: the cells of a row, or the parts of a table."""
    return [child for child in element.children if isinstance(child, Element)]


def rows_of(element: Element) -> list[Element]:
    if element.name == "tr":
        return [element]
    return [row for part in cells_of(element) for row in rows_of(part)]


def _aligned(rows: list[list[str]]) -> str:
    """Headings to the left, and the other columns to the right."""
    widths = [max(map(len, column)) for column in zip_longest(*rows, fillvalue="")]
    return "\n".join(
        "  ".join(
            cell.rjust(widths[k]) if k else cell.ljust(widths[k]) for k, cell in enumerate(row)
        )
        for row in rows
    )


def tag(selector: str, /, *content: Content, **attributes: Any) -> Element:
    """Build an element, such as ``tag("button.primary", "Go", on_click=go, aria_label="Go")``.

    Attributes that are ``None`` or ``False`` are left out, and so is content that is ``None``.
    """
    name, *classes = selector.split(".")
    plain = {"class": " ".join(classes)} if classes else {}
    handlers = {}
    for key, value in attributes.items():
        if value is None or value is False:
            continue
        if key.startswith("on_"):
            handlers[key[3:]] = value
        else:
            plain[key.replace("_", "-")] = "true" if value is True else value
    return Element(name, plain, tuple(_flatten(content)), handlers)


def _flatten(content: Iterable[Content]) -> Iterator[Element | str]:
    for item in content:
        if isinstance(item, Element | str):
            yield item
        elif item is not None:
            yield from _flatten(item)


def plain_table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> Element:
    return tag(
        "table",
        tag("thead", tag("tr", (tag("th", cell) for cell in header))),
        tag("tbody", (tag("tr", (tag("td", cell) for cell in row)) for row in rows)),
    )
