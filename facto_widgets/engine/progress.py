"""Long work tells how far it has come, to whoever is listening."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Progress = Callable[[float], object]
_LISTENER: ContextVar[Progress | None] = ContextVar("progress", default=None)


@contextmanager
def reporting_to(listener: Progress | None) -> Iterator[None]:
    token = _LISTENER.set(listener)
    try:
        yield
    finally:
        _LISTENER.reset(token)


def report(fraction: float) -> None:
    if listener := _LISTENER.get():
        listener(fraction)
