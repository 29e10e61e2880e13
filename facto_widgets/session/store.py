"""The one place where the state is replaced, remembered and announced."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from itertools import accumulate, compress
from time import monotonic
from typing import Any

from facto_widgets.engine.progress import reporting_to
from facto_widgets.session.advance import advance, restore
from facto_widgets.session.host import Host
from facto_widgets.session.resuming import Resumption
from facto_widgets.session.state import Edit, Settings, State
from facto_widgets.tables.limits import limit
from facto_widgets.text import Message

PROGRESS_STEP = 0.05
PATIENCE = 0.3
HISTORY = 200
KEPT_RESULTS = 12
KEPT_CELLS = limit(10_000_000, 2_000_000)


class Store(Host):
    def __init__(self, state: State) -> None:
        self.state = state
        super().__init__()
        self.progress: float | None = None
        self.past: list[Settings] = []
        self.future: list[Settings] = []
        self.followers: list[Callable[[], object]] = []
        """Told after the views. They run users' callbacks, whose errors are not the state's."""
        self.memory: dict[object, tuple[tuple[object, ...], Any]] = {}
        """What the tabs worked out for this analysis. It goes with it, since it may be large."""
        self.resumption = Resumption(state.settings)
        self._drawn: tuple[State, list[Settings], list[Settings]] = state, [], []
        self._recent = [state]
        """States whose results undo and redo take up again."""

    @property
    def languages(self) -> tuple[str, ...]:
        return (self.state.look.language,)

    def change(self, *edits: Edit, undoable: bool = True) -> None:
        """Apply all the edits as one step, or none of them."""
        with self.batch(), self._showing_progress():
            state = self.state
            for edit in edits:
                state = advance(state, edit(state))
            self._move_to(state, undoable)

    def resume(self) -> None:
        """Take up the choices that the browser kept, as one step."""
        with self.batch():
            self._move_to(self.resumption.resumed(self.state), undoable=True)

    def _move_to(self, state: State, undoable: bool) -> None:
        if undoable and state is not self.state:
            self.past, self.future = [*self.past[-HISTORY:], self.state.settings], []
        self.state, self.refusal = state, None

    @contextmanager
    def guard(self) -> Iterator[None]:
        with super().guard(), self._showing_progress():
            before, past = self.state.settings, self.past
            yield
            if self.past is not past:
                self.resumption.note_click(before)

    def undo(self) -> None:
        if self.past:
            self._return_to(
                self.past[-1], self.past[:-1], [*self.future, self.state.settings], "news.undone"
            )

    def redo(self) -> None:
        if self.future:
            self._return_to(
                self.future[-1], [*self.past, self.state.settings], self.future[:-1], "news.redone"
            )

    def _return_to(
        self, settings: Settings, past: list[Settings], future: list[Settings], news: str
    ) -> None:
        now = self.state.settings
        settings = replace(settings, tab=now.tab).with_look(
            language=now.look.language, windows=now.look.windows, results=now.look.results
        )
        alike = [state for state in self._recent if state.recipe is settings.recipe]
        known = min(alike, key=lambda state: state.settings.cut != settings.cut, default=None)
        with self.batch(), self._showing_progress():
            self.state = replace(restore(settings, known or self.state), news=(Message(news),))
            self.past, self.future, self.refusal = past, future, None

    def _keep_results(self) -> None:
        """The latest first, for as long as they fit."""
        now = self.state.analysis, self.state.clustering
        states = [self.state, *(x for x in self._recent if (x.analysis, x.clustering) != now)]
        cells = accumulate(state.analysis.cells for state in states[:KEPT_RESULTS])
        self._recent = list(compress(states, (total <= KEPT_CELLS for total in cells)))

    def _showing_progress(self) -> AbstractContextManager[None]:
        """Only once the work has proved long, since each report is a redraw."""
        start = monotonic()

        def report(fraction: float) -> None:
            is_long = monotonic() - start >= PATIENCE
            if is_long and abs(fraction - (self.progress or 0)) >= PROGRESS_STEP:
                self.progress = fraction
                with reporting_to(None):
                    Host.announce(self)

        return reporting_to(report)

    def announce(self) -> None:
        self.progress = None
        if self.state.analysis is not self._drawn[0].analysis:
            self.memory.clear()
        try:
            super().announce()
        except (Exception, KeyboardInterrupt) as error:
            # A state that cannot be drawn is not kept.
            self.state, self.past, self.future = self._drawn
            self.report(error)
            super().announce()
            if isinstance(error, KeyboardInterrupt):
                raise
        self._drawn = self.state, self.past, self.future
        self._keep_results()
        for follower in list(self.followers):
            follower()
