"""The display options, declared once for `fw.plot`, the Display menu and the explorer's traits."""

from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np

from facto_widgets.tables.checks import check_flag, check_whole
from facto_widgets.text import DataError, check_choice

LABEL_RULES = ("auto", "all", "contribution", "cos2", "none")


def _one_of(*choices: Any) -> Any:
    return field(default=choices[0], metadata={"choices": choices})


@dataclass(frozen=True)
class Display:
    """In the order of the menu. Each view lists those that it obeys."""

    row_labels: str = _one_of(*LABEL_RULES)
    labels: str = _one_of(*LABEL_RULES)
    min_cos2: float = 0.5
    variable_labels: bool = False
    """Whether a variable's label or question is written in place of its name."""
    ellipses: str | None = _one_of(None, "confidence", "concentration", "hulls")
    scaling: str = _one_of("symmetric", "rows", "columns")
    """Or which cloud lies at the barycentres of the other."""
    show: str = _one_of("all", "active", "active_variables", "supplementary")
    """Which categories are drawn."""
    stars: str = _one_of("selected", "all", "paths")
    of: str | None = _one_of(None, "rows", "columns", "categories", "links", "groups")
    on: str = _one_of("plane", "x", "y")
    best: int | None = field(default=None, metadata={"offered": (None, 5, 10, 20, 40)})
    """How many arrows, categories or columns to draw: those that the plane shows best."""
    rates: str = _one_of("raw", "corrected", "greenacre")
    """The percentages on the axes of an MCA. Benzécri's are the corrected ones."""
    style: str = _one_of("colour", "print")
    legend: bool = True
    barycentres: bool = True
    trails: bool = True
    ghosts: bool = True
    fitted: bool = False
    tree_top: bool = False
    regions: bool = False
    gap_regions: bool = False
    reference: bool = False

    def __post_init__(self) -> None:
        for option, choices in CHOICES.items():
            check_choice(option, getattr(self, option), choices)
        for option in FLAGS:
            check_flag(option, getattr(self, option))
        if self.best is not None:
            check_whole("best", self.best, 1)
        if not isinstance(self.min_cos2, int | float | np.floating) or not 0 <= self.min_cos2 <= 1:
            raise DataError("view.cos2_range", value=self.min_cos2)


DISPLAY = tuple(each.name for each in fields(Display))
CHOICES = {x.name: x.metadata["choices"] for x in fields(Display) if "choices" in x.metadata}
OFFERED = {x.name: x.metadata["offered"] for x in fields(Display) if "offered" in x.metadata}
"""For an option that takes any number, those in the menu."""
FLAGS = tuple(each.name for each in fields(Display) if isinstance(each.default, bool))
