"""How a derived analysis stands to the one that it came from."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from facto_widgets.engine.arrays import Floats, Ints
from facto_widgets.engine.regression import Design
from facto_widgets.tables.labels import Label
from facto_widgets.text import Message

Statistic = Callable[[Ints], Floats]


@dataclass(frozen=True, eq=False)
class Origin:
    parent: Any
    """An `Analysis`."""
    question: Message
    """What it answers, and how much of the parent that is."""
    share: float
    by: tuple[Label, ...] = ()
    """The variables that explain the table, or whose effect is taken out."""
    removed: tuple[Design, ...] = ()
    """The effects that were taken out of these rows, here and earlier."""
    circular: tuple[Label, ...] = ()
    """Those of `by` that come from the active variables, and so are sure to be linked with them."""
    permuted: Callable[[Ints, Floats], Statistic] | None = None
    """From some rows and their weights, to what a permutation of them is judged on."""
    rests_on_test: bool = False
    """Whether its axes mean nothing unless that test finds a link."""
