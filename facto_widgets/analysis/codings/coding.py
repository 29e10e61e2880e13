"""What every coding answers. The defaults suit one coded column for each variable."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Any, ClassVar, NamedTuple, Self, cast

import numpy as np

from facto_widgets.analysis.sample import Sample
from facto_widgets.engine.arrays import Floats, Ints, ReadOnlyArrays
from facto_widgets.engine.matrix import Matrix
from facto_widgets.tables.labels import Label
from facto_widgets.tables.table import Table
from facto_widgets.text import Message


class Coding(ReadOnlyArrays, ABC):
    kind: ClassVar[str]
    reads_as: ClassVar["type[Coding] | None"] = None
    """The coding whose rules for gaps it follows, if it has none of its own."""
    columns: list[Label]
    weights: Floats
    """One for each coded column."""

    @classmethod
    @abstractmethod
    def learn(
        cls, sample: Sample, columns: list[Label], active: bool, notes: list[Message]
    ) -> Self:
        """From the active rows. A coding's own options follow as keywords."""

    @abstractmethod
    def encode(self, sample: Sample) -> Matrix: ...

    @abstractmethod
    def decode(self, coded: Floats, sample: Sample) -> Floats: ...

    def likeliest(self, coded: Floats, sample: Sample) -> dict[Label, Any]:
        """Each variable's values, from coded rows that need not be those of any table."""
        return dict(zip(self.columns, self.decode(coded, sample).T, strict=True))

    @property
    def labels(self) -> list[Label]:
        """Of the coded columns."""
        return self.columns

    @property
    def decoded_labels(self) -> list[Label]:
        return self.columns

    @property
    def names(self) -> list[Label]:
        """Of its variables."""
        return self.labels

    @property
    def starts(self) -> Ints:
        """Where each variable's coded columns begin."""
        return np.arange(len(self.weights))

    @property
    def spreads(self) -> Floats:
        """The order of magnitude of each coded column."""
        return np.ones(len(self.weights))

    @property
    def dilates(self) -> bool:
        """Whether, alone in an analysis, it puts categories beyond their barycentres."""
        return False

    @property
    def can_be_shuffled(self) -> bool:
        return True

    @property
    def rank(self) -> int:
        return len(self.weights)

    def renamed(self, names: Mapping[Label, Label]) -> Self:
        """For the same columns under other names."""
        return cast(Self, replace(cast(Any, self), columns=[names[x] for x in self.columns]))

    def reweighted(self, means: Floats, variances: Floats) -> Floats:
        """The weights that it would learn, on today's scale, if its coded columns changed so."""
        return self.weights

    def filling(self, decoded: Floats) -> Floats:
        """What a sample keeps of one variable's imputed cells."""
        return decoded[:, 0]

    def filled_cells(self, sample: Sample) -> dict[Label, tuple[Ints, Any]]:
        """For each column, the gaps that it gives a value, and those values."""
        return {}

    def corrected_rates(self, eigenvalues: Floats) -> dict[str, Floats]:
        """Further percentages of inertia, for when it is alone in an analysis."""
        return {}

    def check_new_rows(self, sample: Sample) -> None:
        """Refuse rows that it cannot place."""

    def own_inertias(self, matrix: Matrix, weights: Floats, sample: Sample) -> "OwnInertias":
        inertias = weights * matrix.variances(sample.weights)
        return OwnInertias(self.names, np.ones(len(weights), np.intp), inertias, inertias**2)

    def own_products(self, matrix: Matrix, weights: Floats, sample: Sample) -> list[Floats]:
        """For each variable, the matrix that its analysis alone would diagonalise."""
        product = matrix.covariances(matrix, sample.weights) * np.sqrt(np.outer(weights, weights))
        return [product[a:b, a:b] for a, b in pairwise([*self.starts, len(weights)])]

    def explained(self, covariances: Floats) -> dict[Label, float]:
        """The variance of a quantity that each variable explains, from their covariances."""
        return {}

    def largest_steps(self, pulls: Floats, table: Table) -> list[float]:
        """For each discrete variable, how far one answer moves a row along an axis."""
        return []


class OwnInertias(NamedTuple):
    """What each variable would give if it were analysed alone."""

    names: list[Label]
    widths: Ints
    inertias: Floats
    norms: Floats
    """The sums of the squared eigenvalues."""
