"""What panels need of whoever holds their state: announcements, and a place for refusals."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from facto_widgets.text import LANGUAGES, DataError, Message

LOG = logging.getLogger("facto_widgets")


class Host:
    def __init__(self, where: str = "in_explorer") -> None:
        self.where = where
        self.refusal: Message | None = None
        self.listeners: list[Callable[[], object]] = []
        self._holds = 0

    @property
    def languages(self) -> tuple[str, ...]:
        """Those that the user may be reading."""
        return LANGUAGES

    @contextmanager
    def batch(self) -> Iterator[None]:
        """Announce once, at the end. A refusal is shown, and raised."""
        self._holds += 1
        try:
            yield
        except DataError as error:
            self.refusal = error.message.said(self.where)
            raise
        finally:
            self._holds -= 1
            if not self._holds:
                self.announce()

    @contextmanager
    def guard(self) -> Iterator[None]:
        """For what a click starts: nobody would see an exception, so the widget shows it."""
        with self.batch():
            self.refusal = None
            try:
                yield
            except (Exception, KeyboardInterrupt) as error:
                self.report(error)

    def report(self, error: BaseException) -> None:
        if isinstance(error, DataError):
            self.refusal = error.message.said(self.where)
        elif isinstance(error, KeyboardInterrupt):
            self.refusal = Message("host.interrupted")
        elif isinstance(error, MemoryError):
            self.refusal = Message("host.no_memory")
        elif isinstance(error, ModuleNotFoundError) and error.name:
            self.refusal = Message("host.no_library", library=error.name.partition(".")[0])
        else:
            LOG.error("The explorer kept its last good state", exc_info=error)
            self.refusal = Message("news.failure", error=f"{type(error).__name__}: {error}")

    def announce(self) -> None:
        for listener in list(self.listeners):
            listener()
