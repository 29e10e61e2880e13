"""A finding, its evidence, and the remedies that it may offer."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from facto_widgets.analysis.clouds import Barycentres, Cloud
from facto_widgets.engine.arrays import Ints
from facto_widgets.tables.labels import Label
from facto_widgets.text import Message, Speaker
from facto_widgets.text.markup import Element, tag


@dataclass(frozen=True)
class Remedy:
    action: str
    """One of set_aside, merge, passive, plane, colour, scale and cluster_axes."""
    arguments: tuple[Any, ...]
    label: Message


@dataclass(frozen=True)
class Evidence:
    """A small table of the figures behind some sentences."""

    titles: list[Message]
    specs: list[str]
    """The format of each column's numbers; "p" is for probabilities."""
    lines: list[tuple[Label, bool, list[float]]]
    """A name, whether it is active, and its figures."""
    caption: tuple[Message, ...] = ()

    def markup(self, say: Speaker) -> Element:
        held = [k for k in range(len(self.specs)) if any(x[k] == x[k] for *_, x in self.lines)]
        heading = tag("tr", tag("th"), (tag("th", say.label(self.titles[k])) for k in held))
        body = (
            tag(
                "tr" if active else "tr.fw-supplementary",
                tag("th", say.label(name)),
                (tag("td", say.figure(figures[k], self.specs[k])) for k in held),
            )
            for name, active, figures in self.lines
        )
        table = tag("table.fw-table", tag("thead", heading), tag("tbody", body))
        caption = tag("p.fw-quiet", " ".join(map(say.label, self.caption)))
        return tag("div.fw-evidence", table, caption if self.caption else None)


@dataclass(frozen=True, eq=False)
class Finding:
    kind: str
    axis: int | None
    sentences: tuple[Message, ...] = field(repr=False)
    cloud: str = "rows"
    """The cloud that `elements` belong to."""
    positions: tuple[int, ...] = field(default=(), repr=False)
    remedies: tuple[Remedy, ...] = field(default=(), repr=False)
    elements: tuple[Label, ...] = ()
    text: str = ""
    named: Mapping[str, Ints] = field(default_factory=dict, repr=False)
    """By cloud, the points that its sentences name, whose figures the axis's table gives."""
    evidence: Evidence | None = field(default=None, repr=False)


def found(
    kind: str,
    s: int | None,
    *sentences: Message,
    cloud: str = "rows",
    positions: Ints | list[int] | None = None,
    **details: Any,
) -> Finding:
    """`s` counts axes from 0."""
    places = () if positions is None else tuple(map(int, positions))
    return Finding(kind, None if s is None else s + 1, sentences, cloud, places, **details)


def called(cloud: Cloud, positions: Ints) -> list[Label]:
    """Rows as a sentence names them: bare, unless a number or a comma would mislead."""
    labels = cloud.labels_at(positions)
    if all(str(label).replace(".", "").isdecimal() for label in labels):
        return [Message("reading.numbered", label=str(label)) for label in labels]
    is_long = any(re.search(r",| (and|et) ", str(label)) for label in labels)
    return [Message("word.quoted", text=label) for label in labels] if is_long else labels


def spoken(cloud: Cloud, positions: Ints) -> list[Message]:
    """Points as a sentence names them. A category brings its variable, unless its name holds it."""
    labels = cloud.labels_at(positions)
    if not isinstance(cloud, Barycentres):
        return [Message("word.quoted", text=label) for label in labels]
    return [
        Message("word.quoted", text=level)
        if len(str(variable)) > 3 and str(variable).casefold() in str(level).casefold()
        else Message("reading.answer", variable=variable, category=level)
        for variable, level in labels
    ]
