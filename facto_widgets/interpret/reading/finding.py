"""A finding, and the remedies that it may offer."""

from dataclasses import dataclass, field
from typing import Any

from facto_widgets.analysis.clouds import Cloud
from facto_widgets.engine.arrays import Floats, Ints
from facto_widgets.tables.table import Label
from facto_widgets.text import Message


@dataclass(frozen=True)
class Remedy:
    action: str
    """One of set_aside, merge, passive, plane and colour."""
    arguments: tuple[Any, ...]
    label: Message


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


def found(
    kind: str,
    s: int | None,
    *sentences: Message,
    cloud: str = "rows",
    positions: Ints | list[int] | None = None,
    remedies: tuple[Remedy, ...] = (),
) -> Finding:
    """`s` counts axes from 0."""
    places = () if positions is None else tuple(map(int, positions))
    return Finding(kind, None if s is None else s + 1, sentences, cloud, places, remedies)


def with_figures(cloud: Cloud, positions: Ints, values: Floats, style: str) -> list[Message]:
    """Such as "Brest (49.1%)". `style` is "percent", "number" or "score"."""
    labels = cloud.labels_at(positions)
    return [
        Message(f"reading.with_{style}", name=label, value=float(values[position]))
        for label, position in zip(labels, positions, strict=True)
    ]
