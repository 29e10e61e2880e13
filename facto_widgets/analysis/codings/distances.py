"""A table of distances or similarities, coded as the rows' principal coordinates."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from facto_widgets.analysis.codings.coding import Coding
from facto_widgets.analysis.sample import Sample
from facto_widgets.engine.arrays import Floats
from facto_widgets.engine.matrix import Matrix
from facto_widgets.engine.scaling import Embedding, embed
from facto_widgets.tables.labels import Label
from facto_widgets.text import DataError, Message

ROUNDING = 1e-5
"""Negative eigenvalues of this share come from storing Euclidean distances in single precision."""


@dataclass(frozen=True)
class Distances(Coding):
    kind: ClassVar = "distances"
    columns: list[Label]
    weights: Floats
    rows: list[Label]
    """The active row that each column stands for."""
    largest_similarity: float | None
    embedding: Embedding

    @classmethod
    def learn(
        cls,
        sample: Sample,
        columns: list[Label],
        active: bool,
        notes: list[Message],
        similarities: bool = False,
        name: Label = None,
    ) -> Self:
        """`columns` are in the order of the rows."""
        kept = [columns[row] for row in sample.positions[sample.active]]
        rows = sample.index[sample.active].tolist()
        largest = float(sample.table.numbers(kept)[sample.active].max()) if similarities else None
        embedding = embedded(_squared_distances(sample, kept, rows, largest), sample, name, notes)
        return cls(kept, np.ones(embedding.projector.shape[1]), rows, largest, embedding)

    @property
    def labels(self) -> list[Label]:
        return [Message("word.dimension", axis=k + 1) for k in range(len(self.weights))]

    @property
    def can_be_shuffled(self) -> bool:
        return False

    def encode(self, sample: Sample) -> Matrix:
        squared = _squared_distances(sample, self.columns, self.rows, self.largest_similarity)
        return Matrix.of(self.embedding.place(squared))

    def decode(self, coded: Floats, sample: Sample) -> Floats:
        """The distances to the active rows."""
        distances = distances_to_active(coded, sample)
        return distances if self.largest_similarity is None else self.largest_similarity - distances


def embedded(squared: Floats, sample: Sample, name: Label, notes: list[Message]) -> Embedding:
    """From every row's squared distances to the active ones."""
    if not (among_active := squared[sample.active]).any():
        raise DataError("error.no_inertia")
    embedding = embed(among_active, sample.weights[sample.active])
    if embedding.negative_share > ROUNDING:
        notes.append(
            Message("note.not_euclidean", table=name, share=100 * embedding.negative_share)
        )
    return embedding


def distances_to_active(coded: Floats, sample: Sample) -> Floats:
    norms, active = (coded**2).sum(axis=1), sample.active
    squared: Floats = norms[:, None] + norms[active] - 2 * coded @ coded[active].T
    return np.sqrt(np.maximum(squared, 0))


def _squared_distances(
    sample: Sample, columns: list[Label], rows: list[Label], largest_similarity: float | None
) -> Floats:
    values = sample.table.numbers(columns)
    if np.isnan(values).any():
        row, position = np.argwhere(np.isnan(values))[0]
        raise DataError("error.distance_gap", row=sample.index[row], column=columns[position])
    if largest_similarity is None:
        return values**2
    column_of = {label: position for position, label in enumerate(rows)}
    for row, label in enumerate(sample.index):
        if label in column_of:  # whatever the diagonal says, a row is at no distance from itself
            values[row, column_of[label]] = largest_similarity
    return (largest_similarity - values) ** 2
