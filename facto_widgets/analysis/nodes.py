"""Groups of columns as a tree, balanced from the leaves up. PCA is a tree of one node."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from facto_widgets.analysis.codings import Coding
from facto_widgets.analysis.groups.paths import Path, group_label
from facto_widgets.analysis.plan import Plan, Request
from facto_widgets.analysis.sample import Sample
from facto_widgets.engine.arrays import Floats, ReadOnlyArrays
from facto_widgets.engine.decomposition import Decomposition, Spectrum, Triplet, decompose
from facto_widgets.engine.matrix import Matrix
from facto_widgets.tables.checks import check_whole
from facto_widgets.tables.limits import (
    MAX_CELLS,
    MAX_SPARSE_AXES,
    check_cells,
    check_sides,
)
from facto_widgets.text import Message

Transform = Callable[[Matrix, Sample], Matrix]
"""What a derived analysis does to coded rows: those of its parent, or new ones."""


@dataclass(frozen=True)
class Block(ReadOnlyArrays):
    """Coded columns, with the weights that they have in one analysis."""

    path: Path
    coding: Coding
    matrix: Matrix
    weights: Floats
    transforms: tuple[Transform, ...] = ()
    coder: Callable[[Sample], Matrix] | None = None
    """For columns taken from another analysis, which alone knows how to code new rows."""

    def untransformed(self, sample: Sample) -> Matrix:
        return (self.coder or self.coding.encode)(sample)

    def encode(self, sample: Sample) -> Matrix:
        matrix = self.untransformed(sample)
        for transform in self.transforms:
            matrix = transform(matrix, sample)
        return matrix


@dataclass(frozen=True)
class Node:
    """A group, with its separate analysis."""

    plan: Plan
    children: tuple["Node", ...]
    blocks: tuple[Block, ...]
    """The columns of its separate analysis: its own, or those of its active children, balanced."""
    decomposition: Decomposition
    weight: float
    """What its parent multiplies its column weights by."""
    solver: Callable[[tuple["Node", ...], Sample], Decomposition] | None = None
    """Finds its axes from its children, where they are not the principal ones of its columns."""

    @property
    def method(self) -> str:
        return self.plan.method

    @property
    def path(self) -> Path:
        return self.plan.path

    @property
    def active(self) -> bool:
        return self.plan.active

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


def learn(
    requests: tuple[Request, ...], active: bool, sample: Sample, notes: list[Message]
) -> list[Coding]:
    """The codings of those in which anything varies."""
    asked = (request for request in requests if request.columns)
    codings = [x.learnt or x.learn(sample, active, notes) for x in asked]
    return [coding for coding in codings if coding.columns]


def encode(
    requests: tuple[Request, ...], path: Path, active: bool, sample: Sample, notes: list[Message]
) -> tuple[Block, ...]:
    return tuple(
        Block(path, c, c.encode(sample), c.weights) for c in learn(requests, active, sample, notes)
    )


def grow(
    plan: Plan,
    sample: Sample,
    notes: list[Message],
    n_axes: int | None = None,
    counted: bool = True,
) -> Node | None:
    """Code and analyse a group, or give None if nothing in it varies.

    Only `n_axes` need be found at once. `counted` says whether all its ancestors are active.
    """
    children, blocks = _coded(plan, sample, notes, n_axes, counted and plan.active)
    triplet = _within_limits(triplet_of(blocks, sample), n_axes) if blocks else None
    decomposition = decompose(triplet, n_axes) if triplet else None
    if decomposition is None or not len(decomposition.eigenvalues):
        if plan.path and plan.columns():
            notes.append(Message("note.empty_group", group=group_label(plan.path)))
        return None
    weight = 1 / float(decomposition.eigenvalues[0]) if plan.balanced else 1.0
    return Node(plan, children, blocks, decomposition, weight)


def eigenvalues_of(plan: Plan, sample: Sample) -> Floats:
    """Those that `grow` would give, with no axes."""
    _, blocks = _coded(plan, sample, [], 1, counted=True)
    return Spectrum.of(triplet_of(blocks, sample)).eigenvalues if blocks else np.empty(0)


def _coded(
    plan: Plan, sample: Sample, notes: list[Message], n_axes: int | None, counted: bool
) -> tuple[tuple[Node, ...], tuple[Block, ...]]:
    grown = (grow(child, sample, notes, n_axes, counted) for child in plan.children)
    children = tuple(child for child in grown if child)
    blocks = encode(plan.requests, plan.path, counted, sample, notes)
    return children, blocks + tuple(
        x for own in children if own.active for x in own.weighted_blocks
    )


def _within_limits(triplet: Triplet, n_axes: int | None) -> Triplet:
    rows, columns = len(triplet.table), triplet.table.width
    if triplet.table.is_sparse:
        check_whole("n_axes", n_axes, 1, min(MAX_SPARSE_AXES, MAX_CELLS // max(rows, columns)))
        return triplet
    check_sides(rows, columns)
    if triplet.is_wide:
        check_cells(rows * columns)
    return triplet
