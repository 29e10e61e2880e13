"""What is worked out from an analysis, kept for as long as that lives."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

from facto_widgets.analysis.result import Analysis

Found = TypeVar("Found")


def once(find: Callable[[Analysis], Found]) -> Callable[[Analysis], Found]:
    """For a function of an analysis. Its result must not hold the analysis, or both would stay."""
    known: WeakKeyDictionary[Analysis, Found] = WeakKeyDictionary()

    @wraps(find)
    def recall(analysis: Analysis) -> Found:
        if analysis not in known:
            known[analysis] = find(analysis)
        return known[analysis]

    return recall
