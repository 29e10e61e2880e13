"""The explorer's traits: they read and edit the state, which is their only storage."""

from contextlib import suppress
from typing import Any

import numpy as np
import traitlets

from facto_widgets.session.edits.keywords import setting_names, value_of
from facto_widgets.text import DataError

RESULTS = ("analysis", "clustering", "pinned")


class StateTrait(traitlets.TraitType):  # type: ignore[type-arg]  # traitlets 5.7 takes none
    allow_none = True

    def get(self, obj: Any, cls: Any = None) -> Any:
        name, state = str(self.name), obj.store.state
        return getattr(state, name) if name in RESULTS else value_of(state, name)

    def set(self, obj: Any, value: Any) -> None:
        try:
            obj.update(**{str(self.name): value})
        except DataError:
            self._restore_links(obj)
            raise

    def _restore_links(self, obj: Any) -> None:
        """The control that sent a refused value goes back to the true one."""
        for observer in obj._trait_notifiers.get(self.name, {}).get("change", ()):
            link = getattr(observer, "__self__", None)
            if isinstance(link, traitlets.link) and link.updating:
                # A link is deaf while it passes a value on.
                link.updating = False
                with suppress(traitlets.TraitError):  # a slider cannot show None
                    observer(traitlets.Bunch(new=self.get(obj)))


def with_traits(base: type) -> Any:
    """A subclass with a trait for every setting, and a read-only one for each result."""
    traits = {name: StateTrait(read_only=name in RESULTS) for name in (*setting_names(), *RESULTS)}
    return type(base)("WithTraits", (base,), traits)


def same(first: Any, second: Any) -> bool:
    if first is second or type(first) is not type(second):
        return first is second
    if isinstance(first, np.ndarray):
        return np.array_equal(first, second)
    return bool(first.equals(second) if hasattr(first, "equals") else first == second)
