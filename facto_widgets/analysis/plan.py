"""What a method asks for: columns with their codings, in a tree of groups."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from facto_widgets.analysis.codings import Coding
from facto_widgets.analysis.groups.paths import Path
from facto_widgets.analysis.sample import Sample
from facto_widgets.tables.labels import Label
from facto_widgets.text import Message


@dataclass(frozen=True)
class Request:
    """Columns, and the coding that a method wants for them."""

    coding: type[Coding]
    columns: list[Label]
    options: Mapping[str, Any] = field(default_factory=dict)
    learnt: Coding | None = None
    """What it would learn, if that is known."""

    def learn(self, sample: Sample, active: bool, notes: list[Message]) -> Coding:
        return self.coding.learn(sample, self.columns, active, notes, **self.options)

    @property
    def as_read(self) -> "Request":
        """The columns as the table holds them, which is how their gaps are treated."""
        return Request(self.coding.reads_as, self.columns) if self.coding.reads_as else self


@dataclass(frozen=True)
class Plan:
    """A group as a method asks for it: either requests or subgroups."""

    method: str
    requests: tuple[Request, ...] = ()
    children: tuple["Plan", ...] = ()
    path: Path = ()
    active: bool = True
    balanced: bool = True

    def active_columns(self) -> dict[str, list[Label]]:
        by_kind: dict[str, list[Label]] = {}
        for request in self._active_requests():
            by_kind.setdefault(request.as_read.coding.kind, []).extend(request.columns)
        # Which columns of distances count depends on the active rows: that coding checks its own.
        return {kind: labels for kind, labels in by_kind.items() if labels and kind != "distances"}

    def columns(self) -> list[Label]:
        own = [column for request in self.requests for column in request.columns]
        return own + [column for child in self.children for column in child.columns()]

    def without(self, columns: Collection[Label]) -> tuple["Plan", list[Request]]:
        """Less these columns wherever they are active; and the requests that held them."""
        if not self.active:
            return self, []
        kept, taken = (
            [
                replace(x, columns=[c for c in x.columns if (c in columns) == side])
                for x in self.requests
            ]
            for side in (False, True)
        )
        below = [child.without(columns) for child in self.children]
        taken += [request for _, requests in below for request in requests]
        return replace(self, requests=tuple(kept), children=tuple(x for x, _ in below)), taken

    def _active_requests(self) -> Iterator[Request]:
        if self.active:
            yield from self.requests
            for child in self.children:
                yield from child._active_requests()
