"""Numeric columns, coded as the principal coordinates of the distances between their rows."""

from dataclasses import dataclass
from typing import Any, ClassVar, Literal, Self, TypeAlias

import numpy as np

from facto_widgets.analysis.codings.coding import Coding
from facto_widgets.analysis.codings.distances import distances_to_active, embedded
from facto_widgets.analysis.codings.numbers import Numbers
from facto_widgets.analysis.sample import Sample
from facto_widgets.engine.arrays import Floats, Ints, ratio
from facto_widgets.engine.matrix import Matrix
from facto_widgets.engine.scaling import Embedding
from facto_widgets.tables.labels import Label
from facto_widgets.tables.limits import check_cells, check_sides
from facto_widgets.text import DataError, Message

MetricName: TypeAlias = Literal[
    "euclidean", "seuclidean", "cityblock", "braycurtis", "jaccard", "cosine", "correlation",
    "canberra", "chebyshev", "hamming", "jensenshannon", "mahalanobis", "minkowski", "sqeuclidean",
    "dice", "rogerstanimoto", "russellrao", "sokalsneath", "yule",
]  # fmt: skip
OF_PRESENCES = ("jaccard", "dice", "rogerstanimoto", "russellrao", "sokalsneath", "yule")
OF_AMOUNTS = (*OF_PRESENCES, "braycurtis", "jensenshannon")


@dataclass(frozen=True)
class Ruler:
    """Measures how far any rows lie from the active ones, and learns its scales on those."""

    metric: str
    columns: list[Label]
    means: Floats
    reference: Floats
    options: dict[str, Floats]

    @classmethod
    def learn(cls, sample: Sample, columns: list[Label], metric: str) -> Self:
        values, weights = sample.numbers(columns)[sample.active], sample.weights[sample.active]
        means = ratio(weights @ np.nan_to_num(values), weights @ ~np.isnan(values))
        reference, options = np.where(np.isnan(values), means, values), {}
        # With one degree of freedom less, as SciPy has it when the rows weigh the same.
        kept = 1 - (1 / max(sample.size, 2) if sample.repeats_rows else weights @ weights)
        scaled = (reference - means) * np.sqrt(weights / kept)[:, None]
        if metric == "seuclidean":
            options["V"] = np.where(np.ptp(reference, axis=0) > 0, (scaled**2).sum(axis=0), 1)
        elif metric == "mahalanobis":
            options["VI"] = np.linalg.pinv(scaled.T @ scaled)
        return cls(metric, columns, means, reference, options)

    def squared_distances(self, sample: Sample) -> Floats:
        from scipy.spatial.distance import cdist

        check_cells(len(sample.table) * len(self.reference))
        values = sample.numbers(self.columns)
        sides: list[Any] = [np.where(np.isnan(values), self.means, values), self.reference]
        if self.metric in OF_AMOUNTS and len(negative := np.argwhere(sides[0] < 0)):
            row, column = sample.table.row_label(negative[0, 0]), self.columns[negative[0, 1]]
            raise DataError("error.negative_amount", metric=self.metric, row=row, column=column)
        if self.metric in OF_PRESENCES:
            sides = [side > 0 for side in sides]
        distances: Floats = cdist(*sides, self.metric, **self.options)
        if (undefined := ~np.isfinite(distances)).any():
            row = sample.table.row_label(undefined.sum(axis=1).argmax())
            raise DataError("error.no_distance", metric=self.metric, row=row)
        distances[np.flatnonzero(sample.active), np.arange(sample.active.sum())] = 0
        return distances**2


@dataclass(frozen=True)
class Metric(Coding):
    kind: ClassVar = "distances"
    reads_as: ClassVar = Numbers
    columns: list[Label]
    weights: Floats
    ruler: Ruler
    embedding: Embedding
    rows: list[Label]

    @classmethod
    def learn(
        cls,
        sample: Sample,
        columns: list[Label],
        active: bool,
        notes: list[Message],
        metric: str = "euclidean",
    ) -> Self:
        count = int(sample.active.sum())
        check_sides(count, count)
        ruler, name = Ruler.learn(sample, columns, metric), Message(f"ui.metric_{metric}")
        notes.append(Message("note.metric", name=name))
        embedding = embedded(ruler.squared_distances(sample), sample, name, notes)
        rows = sample.index[sample.active].tolist()
        return cls(columns, np.ones(embedding.projector.shape[1]), ruler, embedding, rows)

    @property
    def labels(self) -> list[Label]:
        return [Message("word.dimension", axis=k + 1) for k in range(len(self.weights))]

    @property
    def decoded_labels(self) -> list[Label]:
        return self.rows

    @property
    def can_be_shuffled(self) -> bool:
        return False

    def encode(self, sample: Sample) -> Matrix:
        return Matrix.of(self.embedding.place(self.ruler.squared_distances(sample)))

    def decode(self, coded: Floats, sample: Sample) -> Floats:
        """The distances to the active rows."""
        return distances_to_active(coded, sample)

    def filled_cells(self, sample: Sample) -> dict[Label, tuple[Ints, Any]]:
        return Numbers.learn(sample, self.columns, True, []).filled_cells(sample)
