"""An analysis as arrays: the transition formulas, which place every kind of point."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from facto_widgets.analysis.codings import Coding
from facto_widgets.analysis.nodes import Block, Node, triplet_of
from facto_widgets.analysis.sample import Sample
from facto_widgets.engine.arrays import Floats, ratio, read_only
from facto_widgets.engine.decomposition import Decomposition, Triplet, decompose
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
    actual: tuple[Node, tuple[Block, ...]] | None = None
    """Where fitted values build the axes, the root and supplementary columns that they replace."""

    @cached_property
    def _projected(self) -> "Solution | None":
        if not self.actual:
            return None
        root = replace(self.actual[0], decomposition=self.root.decomposition)
        return Solution(self.sample, root, self.actual[1], self.max_axes)

    @property
    def observed(self) -> "Solution":
        """The actual rows, on these axes."""
        return self._projected or self

    @property
    def unturned(self) -> "Solution":
        """With the principal axes of its table."""
        return self if self.principal else self.on_axes(decompose(self.triplet, self.max_axes))

    def on_axes(self, decomposition: Decomposition) -> "Solution":
        return replace(self, root=replace(self.root, decomposition=decomposition))

    @property
    def principal(self) -> bool:
        return self.root.decomposition.principal

    @cached_property
    def triplet(self) -> Triplet:
        return triplet_of(self.root.blocks, self.sample)

    @property
    def all_eigenvalues(self) -> Floats:
        return self.root.decomposition.all_eigenvalues

    @property
    def eigenvalues(self) -> Floats:
        return self.root.decomposition.reaching(self.max_axes).eigenvalues[: self.max_axes]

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
        count = self.max_axes if n_axes is None else n_axes
        return self.root.decomposition.reaching(count).projector[:, :count]

    @cached_property
    def factors(self) -> Floats:
        """The rows' coordinates."""
        return read_only(self.triplet.table @ self.projector())

    @property
    def spreads(self) -> Floats:
        """The standard deviation of the rows along each axis."""
        if not self.sample.derived:
            return np.sqrt(self.eigenvalues)
        return np.sqrt(self.sample.weights @ self.factors**2)

    def factors_on(self, n_axes: int) -> Floats:
        """The rows' coordinates on more or fewer axes than the tables hold."""
        if n_axes <= self.n_axes:
            return self.factors[:, :n_axes]
        return self.triplet.table @ self.projector(n_axes)

    def loadings(self, n_axes: int) -> list[Floats]:
        """For each active block, what best rebuilds its columns from the first factors."""
        factors = self.factors_on(n_axes)
        weighted = factors.T * self.sample.weights
        fit = Matrix.of(np.linalg.solve(weighted @ factors, weighted).T)
        ones = np.ones(len(factors))
        return [block.matrix.covariances(fit, ones).T for block in self.root.blocks]

    def rebuilt(self, n_axes: int) -> Floats:
        """The active columns from the first factors, in their own units."""
        factors, parts = self.factors_on(n_axes), []
        for block, own, loadings in zip(
            self.root.blocks, self.observed.root.blocks, self.loadings(n_axes), strict=True
        ):
            coded = (loadings.T @ factors.T).T  # column by column, as it is decoded and kept
            if own.transforms:  # what a derivation took out goes back
                coded += own.coding.encode(self.sample).dense() - own.matrix.dense()
            parts.append(block.coding.decode(coded, self.sample))
        return np.hstack(parts) if parts[1:] else parts[0]

    def factors_of(self, rows: Rows) -> Floats:
        return self.triplet.table.take(rows) @ self.projector()

    def blocks(self) -> Iterator[tuple[Block, bool]]:
        """Every block, and whether it is active."""
        yield from ((block, True) for block in self.root.blocks)
        yield from ((block, False) for block in self.root.supplementary_blocks())
        yield from ((block, False) for block in self.supplementary)

    def by_block(self, by_column: Floats) -> Iterator[tuple[Block, Floats]]:
        ends = np.cumsum([block.matrix.width for block in self.root.blocks])
        return zip(self.root.blocks, np.split(by_column, ends[:-1]), strict=True)

    def block_projectors(self, n_axes: int | None = None) -> Iterator[tuple[Block, Floats]]:
        return self.by_block(self.projector(n_axes))

    @property
    def vectors(self) -> Floats:
        """The axes, as unit vectors with an entry for each active coded column."""
        if (own := self.root.decomposition.vectors) is not None:
            return own[:, : self.n_axes]
        return ratio(self.projector(), np.sqrt(self.triplet.column_weights)[:, None])

    @cached_property
    def _column_inertias(self) -> dict[int, Floats]:
        if self.principal:
            return {}
        parts = self.vectors**2 / (self.vectors**2).sum(axis=0) * self.eigenvalues
        return {id(block.matrix): part for block, part in self.by_block(parts)}

    def column_inertias(self, block: Block) -> Floats:
        """What each column brings to each axis, if it is active."""
        if (known := self._column_inertias.get(id(block.matrix))) is not None:
            return known
        return block.weights[:, None] * self.column_coordinates(block) ** 2

    @cached_property
    def _column_coordinates(self) -> dict[int, Floats]:
        # G = V √λ / √m needs no pass over the rows, but says nothing of a faint column.
        return {
            id(block.matrix): projector * np.sqrt(self.eigenvalues) / block.weights[:, None]
            for block, projector in self.block_projectors()
            if self.principal
            and (block.weights * block.coding.spreads**2).min() > FAINT * self.eigenvalues[0]
        }

    def column_coordinates(self, block: Block) -> Floats:
        known = self._column_coordinates
        if id(block.matrix) not in known:
            covariances = block.matrix.covariances(Matrix.of(self.factors), self.sample.weights)
            known[id(block.matrix)] = covariances / np.sqrt(self.eigenvalues)
        return known[id(block.matrix)]

    def measured(self, table: Matrix) -> tuple[Matrix, Floats]:
        """Coded rows, with the weights that give their squared distances where maps draw them.

        Maps draw all axes at right angles, which only principal ones are.
        """
        axes, weights = self.root.decomposition, self.triplet.column_weights
        if self.principal:
            return table, weights
        own, ones = Matrix.of(table @ axes.projector), np.ones(len(axes.eigenvalues))
        if axes.turned_from is None:
            return own, ones
        parts = table, Matrix.of(table @ axes.turned_from), own
        return Matrix.side_by_side(parts), np.concatenate([weights, -ones, ones])

    def squared_distances(self, table: Matrix) -> Floats:
        return np.maximum(Matrix.squared_distances(*self.measured(table)), 0)

    @cached_property
    def space(self) -> Triplet:
        """The narrower of two tables that give the same distances between active rows."""
        table = self.triplet.table
        if self.triplet.is_wide and not (table.has_gaps or table.is_sparse or self.sample.derived):
            count = len(self.all_eigenvalues)
            return Triplet(Matrix.of(self.factors_on(count)), self.sample.weights, np.ones(count))
        table, weights = self.measured(table)
        return Triplet(table, self.sample.weights, weights)

    def flipped(self, axes: Iterable[int]) -> "Solution":
        return self.on_axes(self.root.decomposition.flipped([axis - 1 for axis in axes]))

    def __getstate__(self) -> dict[str, object]:
        """Leave the caches out of a pickle: one of them is keyed by address."""
        return {name: getattr(self, name) for name in self.__dataclass_fields__}
