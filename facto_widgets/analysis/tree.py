"""Groups of columns as a tree, balanced from the leaves up. PCA is a tree of one node."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from facto_widgets.analysis.codings import Coding
from facto_widgets.analysis.sample import Sample
from facto_widgets.engine.arrays import Floats, ReadOnlyArrays
from facto_widgets.engine.decomposition import Decomposition, Triplet, decompose
from facto_widgets.engine.matrix import Matrix
from facto_widgets.tables.limits import MAX_AXES, MAX_CELLS
from facto_widgets.tables.table import Label
from facto_widgets.text import DataError, Message

Path = tuple[Label, ...]


def group_label(path: Path) -> Label:
    """How results name a group: its own name at the top level, and "parent/child" below."""
    return path[0] if len(path) == 1 else "/".join(map(str, path))


@dataclass(frozen=True)
class Request:
    """Columns, and the coding that a method wants for them."""

    coding: type[Coding]
    columns: list[Label]
    options: Mapping[str, Any] = field(default_factory=dict)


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
            by_kind.setdefault(request.coding.kind, []).extend(request.columns)
        # Which columns of distances count depends on the active rows: that coding checks its own.
        return {kind: labels for kind, labels in by_kind.items() if labels and kind != "distances"}

    def columns(self) -> list[Label]:
        own = [column for request in self.requests for column in request.columns]
        return own + [column for child in self.children for column in child.columns()]

    def _active_requests(self) -> Iterator[Request]:
        if self.active:
            yield from self.requests
            for child in self.children:
                yield from child._active_requests()


@dataclass(frozen=True)
class Block(ReadOnlyArrays):
    """Coded columns, with the weights that they have in one analysis."""

    path: Path
    coding: Coding
    matrix: Matrix
    weights: Floats


@dataclass(frozen=True)
class Node:
    """A group, with its separate analysis."""

    plan: Plan
    children: tuple["Node", ...]
    blocks: tuple[Block, ...]
    """The columns of its separate analysis: its own, or those of its active children, balanced."""
    decomposition: Decomposition

    @property
    def method(self) -> str:
        return self.plan.method

    @property
    def path(self) -> Path:
        return self.plan.path

    @property
    def active(self) -> bool:
        return self.plan.active

    @property
    def weight(self) -> float:
        """What its parent multiplies its column weights by."""
        return 1 / float(self.decomposition.eigenvalues[0]) if self.plan.balanced else 1.0

    @cached_property
    def weighted_blocks(self) -> tuple[Block, ...]:
        return tuple(replace(block, weights=block.weights * self.weight) for block in self.blocks)

    def supplementary_blocks(self) -> Iterator[Block]:
        for child in self.children:
            if not child.active:
                yield from child.weighted_blocks
            yield from child.supplementary_blocks()


def triplet_of(blocks: tuple[Block, ...], sample: Sample) -> Triplet:
    table = Matrix.side_by_side(block.matrix for block in blocks)
    return Triplet(table, sample.weights, np.concatenate([block.weights for block in blocks]))


def code(
    requests: tuple[Request, ...], path: Path, active: bool, sample: Sample, notes: list[Message]
) -> tuple[Block, ...]:
    codings = [
        request.coding.learn(sample, request.columns, active, notes, **request.options)
        for request in requests
        if request.columns
    ]
    return tuple(Block(path, c, c.encode(sample), c.weights) for c in codings if c.columns)


def grow(plan: Plan, sample: Sample, notes: list[Message], counted: bool = True) -> Node | None:
    """Code and analyse a group, or give None if nothing in it varies.

    `counted` says whether all its ancestors are active.
    """
    counted = counted and plan.active
    grown = (grow(child, sample, notes, counted) for child in plan.children)
    children = tuple(child for child in grown if child)
    blocks = code(plan.requests, plan.path, counted, sample, notes)
    blocks += tuple(block for child in children if child.active for block in child.weighted_blocks)
    decomposition = decompose(_within_limits(triplet_of(blocks, sample))) if blocks else None
    if decomposition is None or not len(decomposition.eigenvalues):
        if plan.path and plan.columns():
            notes.append(Message("note.empty_group", group=group_label(plan.path)))
        return None
    return Node(plan, children, blocks, decomposition)


def _within_limits(triplet: Triplet) -> Triplet:
    rows, columns = len(triplet.table), triplet.table.width
    if min(rows, columns) > MAX_AXES:
        raise DataError("error.too_many_axes", rows=rows, columns=columns, limit=MAX_AXES)
    if triplet.is_wide and rows * columns > MAX_CELLS:
        raise DataError("error.too_many_cells", cells=rows * columns, limit=MAX_CELLS)
    return triplet
