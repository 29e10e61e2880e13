"""The rows of an analysis: which are kept, which are active, and what each weighs."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd

from facto_widgets.analysis.treatments import Missing, read_missing
from facto_widgets.engine.arrays import Floats, Ints, Mask, ReadOnlyArrays, read_only
from facto_widgets.tables.crossing import Weights, read_amounts
from facto_widgets.tables.design import find_obstacle, is_whole
from facto_widgets.tables.labels import Label, Labels
from facto_widgets.tables.limits import MAX_SHUFFLED
from facto_widgets.tables.table import Table
from facto_widgets.text import DataError, Message

TotalRows: TypeAlias = Literal["supplementary", "active"]
_TOLD = {"note.gaps_mean": "mean", "note.gaps_category": "category"}
"""The treatment that each note on gaps tells of."""


@dataclass(frozen=True)
class RowOptions:
    supplementary_rows: Labels = ()
    weights: Weights = None
    counts: Weights = None
    missing: Missing = None
    left_out: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class Sample(ReadOnlyArrays):
    table: Table
    """The rows that are kept."""
    positions: Ints
    """Where they lie in the user's table."""
    weights: Floats
    """They sum to 1, and are 0 for supplementary rows."""
    masses: Floats
    """The same, except that a supplementary row of counts has its own."""
    size: float
    """N: the number of active rows, or the sum of their counts."""
    treatments: dict[str, str]
    active_columns: dict[str, list[Label]]
    counted: bool = False
    """Whether a row stands for several individuals."""
    margin: list[Label] = field(default_factory=list)
    """The columns of counts that make a row's mass: the active ones that are not empty."""
    derived: bool = False
    """Whether it is that of an analysis derived from another."""
    dropped: int = 0
    """How many rows of the table were left out, for their gaps or for being empty."""
    filled: Mapping[Label, Floats] = field(default_factory=dict)
    """For each gap of a column, its imputed number, or its share in each of the categories."""

    @cached_property
    def active(self) -> Mask:
        return read_only(self.weights > 0)

    @property
    def index(self) -> "pd.Index[Any]":
        return self.table.index

    @property
    def columns(self) -> list[Label]:
        """The active ones, of every kind."""
        return [column for own in self.active_columns.values() for column in own]

    def numbers(self, columns: list[Label]) -> Floats:
        """Only to be read. A gap that is not imputed holds NaN."""
        if not any(column in self.filled for column in columns):
            return self.table.view(columns)
        values = self.table.numbers(columns)
        for own, column in zip(values.T, columns, strict=True):
            if column in self.filled:
                own[np.isnan(own)] = self.filled[column]
        return values

    def treated_gaps(self, *treatments: str) -> dict[Label, Ints]:
        """The rows of the gaps of each active column whose kind is treated in one of these ways."""
        kinds = (kind for kind in self.active_columns if self.treatments.get(kind) in treatments)
        return self.table.gaps_in([c for kind in kinds for c in self.active_columns[kind]])

    def incomplete(self, columns: list[Label]) -> list[Label]:
        """Those that have a gap in an active row."""
        return [x for x, rows in self.table.gaps_in(columns).items() if self.active[rows].any()]

    def retold(self, notes: Iterable[Message]) -> Iterator[Message]:
        """The notes of a sample that it was taken from, with its own gaps."""
        for note in notes:
            if note.key == "note.supplementary_gaps":
                if columns := self.incomplete(list(note.places["columns"])):
                    yield Message(note.key, columns=columns)
            elif note.key in _TOLD:
                if gaps := _count_gaps(self.treated_gaps(_TOLD[note.key])):
                    yield Message(note.key, gaps=gaps)
            else:
                yield note

    @cached_property
    def obstacle(self) -> str | None:
        """The key of the sentence that says why nothing can be tested, if that is so."""
        if self.margin:
            return find_obstacle(self.table, self.active, self.margin)
        if self.repeats_rows and not is_whole(self.weights * self.size).all():
            return "inference.fractional_counts"
        return None

    @property
    def testable(self) -> bool:
        """Whether tests, confidence regions and references mean anything: not for shares."""
        return self.obstacle is None

    def check_testable(self) -> None:
        if self.obstacle:
            raise DataError(self.obstacle)

    @property
    def redrawing_obstacle(self) -> str | None:
        """The same for what draws the sample again, which a derived analysis cannot follow."""
        return "inference.derived" if self.derived else self.obstacle

    @property
    def shuffling_obstacle(self) -> Message | None:
        if self.repeats_rows and self.size > MAX_SHUFFLED:
            return Message("inference.too_many_to_shuffle", count=self.size, limit=MAX_SHUFFLED)
        return None

    @property
    def repeats_rows(self) -> bool:
        """Whether each row stands for individuals who all have its values.

        A row of a table of counts does not: its label and its measurements are one observation.
        """
        return self.counted and not self.margin

    @property
    def copies(self) -> Ints:
        """If it `repeats_rows`, how many individuals each active one stands for."""
        return np.asarray(np.round(self.weights[self.active] * self.size), np.intp)

    @property
    def individuals(self) -> tuple[Ints, Floats]:
        """The row and the weight of each active one."""
        rows = np.flatnonzero(self.active)
        if not self.repeats_rows:
            return rows, self.weights[rows]
        rows = rows.repeat(self.copies)
        return rows, np.full(len(rows), 1 / len(rows))

    @property
    def effective_size(self) -> float:
        """How many individuals of equal weight it is worth. NaN if nothing is testable."""
        return float(1 / self.squares.sum())

    @cached_property
    def squares(self) -> Floats:
        """For each row, its individuals' squared weights, added up; NaN if nothing is testable."""
        squares = self.weights / self.size if self.repeats_rows else self.weights**2
        return read_only(squares if self.testable else np.full_like(squares, np.nan))

    def take(self, rows: Ints) -> "Sample":
        """Some of its rows, with their weights scaled to sum to 1. Counts keep their masses."""
        if (count := int(self.active[rows].sum())) < 2:
            raise DataError("error.too_few_rows", count=count)
        share = self.weights[rows].sum()
        weights, size = self.weights[rows] / share, self.size * share if self.counted else count
        return replace(
            self,
            table=self.table.take(rows),
            positions=self.positions[rows],
            weights=weights,
            masses=self.masses[rows] if self.margin else weights,
            size=self.size if self.margin else float(size),
            filled={c: x[np.isin(self.table.gaps(c), rows)] for c, x in self.filled.items()},
        )

    def for_new_rows(self, table: Table, needed: dict[str, list[Label]] | None = None) -> "Sample":
        """Other rows, all supplementary. One that the analysis would have dropped is refused.

        A group's separate analysis gives the columns that it has `needed`, by kind.
        """
        needed = dict(needed or self.active_columns)
        if margin := self.margin if "counts" in needed else []:
            needed["counts"] = list(dict.fromkeys([*needed["counts"], *margin]))
        columns = [column for own in needed.values() for column in own]
        if absent := [column for column in columns if column not in table]:
            raise DataError("error.absent_columns", columns=absent)
        complete = _complete_rows(table, needed, self.treatments, [])
        if not complete.any():
            raise DataError("error.no_complete_row", columns=list(table.gaps_in(columns)))
        if not complete.all():
            rows, gaps = table.name_rows(np.flatnonzero(~complete)), list(table.gaps_in(columns))
            raise DataError("inference.incomplete_new_rows", rows=rows, columns=gaps)
        kept, nothing = np.arange(len(table)), np.zeros(len(table))
        masses = nothing
        if margin:
            masses = held_counts(table, margin).sum(axis=1) / self.size
            if not masses.all():
                raise DataError("error.empty_new_row", row=table.row_label(masses.argmin()))
        return Sample(table, kept, nothing, masses, 0, self.treatments, needed)


def held_counts(table: Table, columns: list[Label]) -> Any:
    """Only to be read, and sparse if the table is. A gap is NaN."""
    counts = table.cells(columns)
    if not counts.min() >= 0 and len((negative := (counts < 0).nonzero())[0]):
        row, position = (side[0] for side in negative)
        raise DataError("error.negative_count", row=table.row_label(row), column=columns[position])
    return counts


def read_counts(table: Table, columns: list[Label]) -> Floats:
    """A dense copy."""
    counts = held_counts(table, columns)
    return np.array(counts) if isinstance(counts, np.ndarray) else table.numbers(columns)


def draw_sample(
    table: Table, active_columns: dict[str, list[Label]], options: RowOptions, notes: list[Message]
) -> Sample:
    """`active_columns` lists the columns of each kind that build the axes."""
    treatments = read_missing(options.missing)
    kept = _complete_rows(table, active_columns, treatments, notes)
    kept[options.left_out] = False
    aside = table.find_rows(options.supplementary_rows)
    counted, margin = active_columns.get("counts"), []
    if counted:
        if options.weights is not None or options.counts is not None:
            raise DataError("error.weights_with_frequencies")
        counts, building = held_counts(table, counted), kept.copy()
        counts = np.nan_to_num(counts) if table.gaps_in(counted) else counts
        building[aside] = False
        held = 1.0 * building @ counts > 0
        margin = list(compress(counted, held))
        amounts = counts @ (1.0 * held)
        if len(empty := np.flatnonzero(kept & (amounts == 0))):
            notes.append(Message("note.empty_rows", rows=table.name_rows(empty)))
            kept[empty] = False
    else:
        amounts = read_amounts(table, options.weights, options.counts)
        if len(weightless := np.flatnonzero(kept & (amounts == 0))):
            notes.append(Message("note.zero_weights", rows=table.name_rows(weightless)))
    weights = amounts.copy()
    weights[aside] = 0
    positions = np.flatnonzero(kept)
    weights = weights[positions]
    if (n_active := np.count_nonzero(weights)) < 2:
        raise DataError("error.too_few_rows", count=n_active)
    total = float(weights.sum())
    grouped = bool(counted) or options.counts is not None
    size = total if grouped else float(n_active)
    weights /= total
    masses = amounts[positions] / total if counted else weights
    rows = table.take(positions)
    sample = Sample(rows, positions, weights, masses, size, treatments, active_columns, grouped)
    return replace(sample, margin=margin, dropped=len(table) - len(positions))


def _complete_rows(
    table: Table, columns: dict[str, list[Label]], treatments: dict[str, str], notes: list[Message]
) -> Mask:
    kept, treated = np.ones(len(table), bool), []
    dropped: dict[Label, Ints] = {}
    for kind, labels in columns.items():
        gaps = table.gaps_in(labels)
        if not gaps:
            continue
        treatment = treatments.get("categorical" if kind == "categorical" else "numeric")
        if treatment == "drop":
            kept[np.concatenate(list(gaps.values()))] = False
            dropped |= gaps
        elif treatment is None or kind == "counts":
            first = table.row_label(next(iter(gaps.values()))[0])
            raise DataError(f"error.{kind}_gaps", gaps=_count_gaps(gaps), row=first)
        elif treatment != "impute":  # the model tells of its own work
            treated.append((treatment, gaps))
    if dropped:
        count = int(np.count_nonzero(~kept))
        notes.append(Message("note.gaps_drop", count=count, gaps=_count_gaps(dropped)))
    for treatment, gaps in treated:
        if left := _count_gaps({column: rows[kept[rows]] for column, rows in gaps.items()}):
            notes.append(Message(f"note.gaps_{treatment}", gaps=left))
    return kept


def _count_gaps(gaps: dict[Label, Ints]) -> list[Message]:
    counts = {column: len(rows) for column, rows in gaps.items() if len(rows)}
    return [Message("word.count_of", name=name, count=count) for name, count in counts.items()]
