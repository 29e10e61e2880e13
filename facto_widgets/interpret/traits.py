"""The few traits that most set a class apart, for its card and its printed table."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from facto_widgets.engine.arrays import Floats, largest
from facto_widgets.engine.inference import TEST_VALUE
from facto_widgets.interpret.characterize import Description, strengths
from facto_widgets.tables.labels import Label


@dataclass(frozen=True)
class Trait:
    kind: str
    """The table of the description that it comes from."""
    label: tuple[Label, ...]
    figures: dict[Any, Any]
    score: float
    """Its test value or, where nothing can be tested, the width of its gap."""
    merit: float

    @property
    def compared(self) -> tuple[float, float]:
        """Its mean or share in the class, and overall."""
        if self.kind == "numeric":
            return self.figures["class_mean"], self.figures["overall_mean"]
        return self.figures["share_in_class"], self.figures["overall_share"]


def is_tested(description: Description) -> bool:
    return any(table["v_test"].notna().any() for table in _tables(description).values())


def telling(description: Description, of: Any, count: int) -> list[Trait]:
    """At most so many, from the most above the overall figure to the most below."""
    found, tested = list[Trait](), is_tested(description)
    for kind, table in _tables(description).items():
        own = table[table.index.get_level_values(0) == of]
        scores = own["v_test"].to_numpy() if tested else strengths(own)
        merits = np.where(np.abs(scores) >= (TEST_VALUE if tested else 1e-9), np.abs(scores), 0)
        if kind == "categories":
            merits = _held_first(own, scores, merits)
        best = own.iloc[chosen := largest(merits, count, 1e-15)]
        found += [
            Trait(kind, label[1:], figures, scores[k], merits[k])
            for k, label, figures in zip(chosen, best.index, best.to_dict("records"), strict=True)
        ]
    strongest = sorted(found, key=lambda trait: (-round(trait.merit, 9), -trait.score))[:count]
    return sorted(strongest, key=lambda trait: -trait.score)


def _tables(description: Description) -> dict[str, pd.DataFrame]:
    return {kind: getattr(description, kind) for kind in ("numeric", "categories", "frequencies")}


def _held_first(table: pd.DataFrame, scores: Floats, merits: Floats) -> Floats:
    """The answers that a class has come before those that it lacks, as in the reading.

    Of a variable with two categories, fewer of one only repeats more of the other.
    """
    variables = pd.Series(table.index.get_level_values(1))
    is_binary = (variables.map(variables.value_counts()) == 2).to_numpy()
    return np.where(scores < 0, ~is_binary * merits / 1000, merits)
