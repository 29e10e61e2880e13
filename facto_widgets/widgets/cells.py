"""Which cell made or shows each widget, so that running it again frees what it replaces.

The garbage collector decides whether the user still holds a widget. ipywidgets' register is made to
let go of it for one collection: if nothing else reaches it, it closes as it is collected.
"""

import gc
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from weakref import WeakMethod, WeakSet, WeakValueDictionary

from IPython.core.getipython import get_ipython
from ipywidgets import Output
from ipywidgets.widgets.widget import _instances

CACHED_OUTPUT = re.compile(r"_{1,3}|_\d+")


@dataclass(frozen=True)
class Run:
    cell: str | None
    """None in a callback, and in hosts that do not name their cells."""
    request: str | None


_held: list[tuple[Run, Any]] = []
_replaced: WeakSet[Any] = WeakSet()
"""Those that outlive their cell's output are tried again with the next ones."""
_made: dict[Run, int] = {}


class InCell:
    """A widget that stays open for as long as an output shows it."""

    def _repr_mimebundle_(self, **options: Any) -> Any:
        # What an `Output` captures may be on show in any cell.
        is_captured = any(isinstance(x, Output) and x.msg_id for x in list(_instances.values()))
        _hold(self, Run(None, None) if is_captured else current_run())
        return super()._repr_mimebundle_(**options)  # type: ignore[misc]

    def _parts(self) -> list[Any]:
        """The widgets that it closes with itself, and that lead back to it."""
        return list(getattr(self, "children", ()))


def made_here(widget: InCell) -> str | None:
    """Give a new widget to the running cell. Its name there is the same at each run."""
    run = current_run()
    if run.cell is None:
        return None
    _hold(widget, run)
    rank = _made.get(run, 0)
    _made.clear()
    _made[run] = rank + 1
    return f"{run.cell} {rank}"


def current_run() -> Run:
    kernel: Any = getattr(get_ipython(), "kernel", None)
    request = (kernel.get_parent() if hasattr(kernel, "get_parent") else None) or {}
    cell = (request.get("metadata") or {}).get("cellId")
    return Run(cell or None, (request.get("header") or {}).get("msg_id"))


def _hold(widget: InCell, run: Run) -> None:
    if shell := get_ipython():
        _held.append((run, widget))
        if _after_run not in shell.events.callbacks["post_run_cell"]:
            shell.events.register("post_run_cell", _after_run)


def _after_run(_: object) -> None:
    if _let_go(current_run()):
        _forget_outputs(get_ipython())
        unregistered = _unregister()
        try:
            gc.collect()
        finally:
            _instances.update({key: x for key, x in unregistered.items() if x.comm is not None})


def _let_go(now: Run) -> bool:
    """Of what the cell's earlier runs held. Whether there was any."""
    earlier = {run for run, _ in _held if now.cell and run.cell == now.cell and run != now}
    _replaced.update(widget for run, widget in _held if run in earlier)
    _held[:] = [(run, x) for run, x in _held if run not in earlier and x.comm is not None]
    _replaced.difference_update(widget for _, widget in _held)
    return bool(earlier and _replaced)


def _forget_outputs(shell: Any) -> None:
    """IPython keeps each cell's value in `Out`, `_3` and `_`, which is not the user's doing."""
    replaced = set(map(id, _replaced))
    for names in (shell.user_ns, shell.user_ns_hidden, vars(shell.displayhook)):
        for name in [x for x in names if id(names[x]) in replaced and CACHED_OUTPUT.fullmatch(x)]:
            names[name] = ""
    outputs = shell.history_manager.output_hist
    for number in [x for x in outputs if id(outputs[x]) in replaced]:
        del outputs[number]


def _unregister() -> WeakValueDictionary[str, Any]:
    found: WeakValueDictionary[str, Any] = WeakValueDictionary()
    for widget in [part for each in _replaced for part in _family(each) if part.comm is not None]:
        found[widget.model_id] = widget
        _instances.pop(widget.model_id, None)
        _listen_weakly(widget)
    return found


def _family(widget: Any) -> Iterator[Any]:
    yield widget
    for part in widget._parts() if isinstance(widget, InCell) else ():
        yield from _family(part)


def _listen_weakly(widget: Any) -> None:
    """The kernel holds every comm, and a comm would hold its widget."""
    handler = WeakMethod(widget._handle_msg)
    widget.comm.on_msg(lambda message: (handle := handler()) and handle(message))
