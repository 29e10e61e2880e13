"""An analysis as arrays: the transition formulas, which place every kind of point."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from facto_widgets.analysis.codings import Coding
from facto_widgets.analysis.nodes import Block, Node, triplet_of
from facto_widgets.analysis.sample import Sample
from facto_widgets.engine.arrays import Floats, read_only
from facto_widgets.engine.decomposition import Triplet
from facto_widgets.engine.matrix import Matrix, Rows

FAINT = 1e-12
"""A column with less inertia than this share of the first axis's is lost in its eigenvectors."""


Kind = TypeVar("Kind", bound=Coding)


@dataclass(frozen=True)
class Solution:
    sample: Sample
    root: Node
    supplementary: tuple[Block, ...]
    """Columns that are projected and belong to no group."""
    max_axes: int

    @cached_property
    def triplet(self) -> Triplet:
        return triplet_of(self.root.blocks, self.sample)

    @property
    def all_eigenvalues(self) -> Floats:
        return self.root.decomposition.eigenvalues

    @property
    def eigenvalues(self) -> Floats:
        return self.all_eigenvalues[: self.max_axes]

    @property
    def n_axes(self) -> int:
        return len(self.eigenvalues)

    @property
    def inertia(self) -> float:
        return self.root.decomposition.inertia

    @property
    def sole_coding(self) -> Coding | None:
        """That of an analysis with no groups, and active columns of one kind."""
        first, *others = self.root.blocks
        return None if others or self.root.children else first.coding

    @property
    def dilates(self) -> bool:
        return self.sole_coding is not None and self.sole_coding.dilates

    def active_blocks(self, kind: type[Kind]) -> list[tuple[Block, Kind]]:
        return [(b, b.coding) for b in self.root.blocks if isinstance(b.coding, kind)]

    def projector(self, n_axes: int | None = None) -> Floats:
        return self.root.decomposition.projector[:, : self.n_axes if n_axes is None else n_axes]

    @cached_property
    def factors(self) -> Floats:
        """The rows' coordinates."""
        return read_only(self.triplet.table @ self.projector())

    def factors_on(self, n_axes: int) -> Floats:
        """The rows' coordinates on more or fewer axes than the tables hold."""
        if n_axes <= self.n_axes:
            return self.factors[:, :n_axes]
        return self.triplet.table @ self.projector(n_axes)

    def factors_of(self, rows: Rows) -> Floats:
        return self.triplet.table.take(rows) @ self.projector()

    def blocks(self) -> Iterator[tuple[Block, bool]]:
        """Every block, and whether it is active."""
        yield from ((block, True) for block in self.root.blocks)
        yield from ((block, False) for block in self.root.supplementary_blocks())
        yield from ((block, False) for block in self.supplementary)

    def block_projectors(self, n_axes: int | None = None) -> Iterator[tuple[Block, Floats]]:
        ends = np.cumsum([block.matrix.width for block in self.root.blocks])
        return zip(self.root.blocks, np.split(self.projector(n_axes), ends[:-1]), strict=True)

    @cached_property
    def _column_coordinates(self) -> dict[int, Floats]:
        # G = V √λ / √m needs no pass over the rows, but says nothing of a faint column.
        return {
            id(block.matrix): projector * np.sqrt(self.eigenvalues) / block.weights[:, None]
            for block, projector in self.block_projectors()
            if self.root.decomposition.principal
            and (block.weights * block.coding.spreads**2).min() > FAINT * self.eigenvalues[0]
        }

    def column_coordinates(self, block: Block) -> Floats:
        known = self._column_coordinates
        if id(block.matrix) not in known:
            covariances = block.matrix.covariances(Matrix.of(self.factors), self.sample.weights)
            known[id(block.matrix)] = covariances / np.sqrt(self.eigenvalues)
        return known[id(block.matrix)]

    @cached_property
    def space(self) -> Triplet:
        """The narrower of two tables that give the same distances between active rows."""
        if not self.triplet.is_wide or self.triplet.table.has_gaps:
            return self.triplet
        count = len(self.all_eigenvalues)
        return Triplet(Matrix.of(self.factors_on(count)), self.sample.weights, np.ones(count))

    def flipped(self, axes: Iterable[int]) -> "Solution":
        signs = np.ones(len(self.all_eigenvalues))
        signs[[axis - 1 for axis in axes]] = -1
        turned = replace(
            self.root.decomposition, projector=self.root.decomposition.projector * signs
        )
        return replace(self, root=replace(self.root, decomposition=turned))

    def __getstate__(self) -> dict[str, object]:
        """Leave the caches out of a pickle: one of them is keyed by address."""
        return {name: getattr(self, name) for name in self.__dataclass_fields__}
