"""What every control and tab starts from."""

import weakref
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from facto_widgets.analysis.groups.paths import Path
from facto_widgets.analysis.result import Analysis
from facto_widgets.figures import regions
from facto_widgets.figures.look import Look
from facto_widgets.figures.naming import other_name
from facto_widgets.figures.views import bars
from facto_widgets.session.edits import showing
from facto_widgets.session.state import Settings, State
from facto_widgets.session.store import Store
from facto_widgets.text import Speaker
from facto_widgets.widgets.panel import Handler

Result = TypeVar("Result")
DRAWN_AT_RANDOM: dict[str, Callable[[Analysis], object]] = {
    "regions": regions.replicates,
    "gap_regions": regions.imputed,
    "reference": bars.reference,
}


class Part:
    """It reads the store's state. Its own attributes hold only what undo should not touch."""

    def __init__(self, store: Store) -> None:
        self.store = store

    @property
    def state(self) -> State:
        return self.store.state

    @property
    def analysis(self) -> Analysis:
        return self.state.analysis

    @property
    def look(self) -> Look:
        return self.state.look

    @property
    def say(self) -> Speaker:
        return self.look.say

    @property
    def has_variables(self) -> bool:
        """A table of distances has none."""
        return bool(self.analysis.roles)

    def matching(self, labels: list[Any], search: str) -> list[Any]:
        return [labels[k] for k in self.positions_matching(labels, search)]

    def positions_matching(self, labels: list[Any], search: str) -> Sequence[int]:
        """Of the labels whose text or question holds what was typed, in any case."""
        say, wanted = self.say, search.strip().casefold()
        if not wanted:
            return range(len(labels))
        table = self.analysis.table
        texts = (f"{say.label(x)}\n{other_name(table, x, say) or ''}" for x in labels)
        return [k for k, text in enumerate(texts) if wanted in text.casefold()]

    def while_current(self, handler: Handler) -> Handler:
        """For a handler that means nothing after a refit. It does not keep the old fit alive."""
        fitted = weakref.ref(self.analysis)
        return lambda value: handler(value) if fitted() is self.analysis else None

    def do(self, edit: Callable[..., Settings], *arguments: Any, **keywords: Any) -> Handler:
        """A handler that applies an edit to the state as it is when the event arrives."""
        return lambda _: self.store.change(lambda state: edit(state, *arguments, **keywords))

    def do_with(self, edit: Callable[..., Settings], *arguments: Any) -> Handler:
        """The same, with the event's value as the last argument."""
        return lambda value: self.do(edit, *arguments, value)(None)

    def do_to_group(
        self, edit: Callable[..., Settings], path: Path, *arguments: Any, with_value: bool = False
    ) -> Handler:
        """The group may have been renamed by the time the event arrives, but keeps its colour."""
        slot = self.look.group_slots[path]

        def follow(state: State, value: Any) -> Settings:
            paths = [now for now, held in state.look.group_slots.items() if held == slot]
            given = (*arguments, value) if with_value else arguments
            return edit(state, paths[0], *given) if paths else state.settings

        return self.do_with(follow)

    def showing(self, option: str) -> Handler:
        def show(value: Any) -> None:
            if value and option in DRAWN_AT_RANDOM:  # before the redraw, to show progress
                DRAWN_AT_RANDOM[option](self.analysis)
            self.do(showing.show, **{option: value})(None)

        return show

    def option(self, name: str) -> Handler:
        """A handler that sets one of the method's keywords."""
        return lambda value: self.store.change(
            lambda state: state.settings.with_options(**{name: value})
        )

    def setting(self, name: str) -> Handler:
        """A handler that sets one of this part's own attributes."""
        return lambda value: setattr(self, name, value)

    def remember(self, name: str, compute: Callable[[], Result], *inputs: object) -> Result:
        """The last result of `compute`, if its inputs are still the same objects or values."""
        last = self.store.memory.get((self, name))
        plain = str, int, tuple
        if last is None or not all(
            a is b or (isinstance(a, plain) and isinstance(b, plain) and a == b)
            for a, b in zip(last[0], inputs, strict=True)
        ):
            last = self.store.memory[self, name] = inputs, compute()
        result: Result = last[1]
        return result
