"""`fw.explore`: from whatever the user has to a live explorer."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from io import IOBase
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any

from facto_widgets.analysis.methods.three_way import ThreeWay
from facto_widgets.analysis.result import Analysis
from facto_widgets.figures.look import Look
from facto_widgets.tables.read import FileReading, inspect_file
from facto_widgets.tables.table import Label, Labels, Table, as_list
from facto_widgets.text import Message
from facto_widgets.widgets.explorer import Explorer
from facto_widgets.widgets.launcher import Launcher, named
from facto_widgets.widgets.state import choosing, news
from facto_widgets.widgets.state.advance import advance, begin
from facto_widgets.widgets.state.snapshot import Settings, Source, State
from facto_widgets.widgets.traits import edits_for


def explore(
    data: Any = None,
    *,
    language: str = "en",
    hide: Labels = (),
    snapshot: bool = True,
    **traits: Any,
) -> Any:
    """Explore an analysis, a three-way object, a table or a file; with nothing, offer examples.

    For a table, it picks a method and says why. `hide` names tabs to leave out, such as "reading".
    `snapshot` keeps a picture of the maps in the saved notebook. Any trait can be given at once.

    >>> import facto_widgets as fw
    >>> explorer = fw.explore(fw.datasets.decathlon(), supplementary=["Rank", "Points"])
    >>> explorer.analysis.method, len(explorer.active)
    ('pca', 10)
    >>> explorer.close()
    """
    traits = {name: list(x) if isinstance(x, Iterator) else x for name, x in traits.items()}
    edits = edits_for(traits)
    if data is None:
        return Launcher(partial(explore, hide=hide, snapshot=snapshot, **traits), language)
    listed = (as_list(traits.get(name)) for name in ("active", "supplementary", "color_by"))
    state, reasons = _first_state(data, Look(language=language), list(chain(*listed)))
    for edit in edits:
        state = advance(state, edit(state))
    return Explorer(replace(state, news=(*reasons, *news.decisions(state.notes))), hide, snapshot)


def _first_state(data: Any, look: Look, columns: list[Label]) -> tuple[State, list[Message]]:
    """And what to say of it. The user has named these `columns`."""
    if isinstance(data, ThreeWay):
        data = data.summed()
    if isinstance(data, Analysis):
        state = begin(Source(data.source), Settings(data.steps, data.specification, look), data)
        has_roles = data.fit.sample.active_columns or len(data.groups)
        return state, [Message("news.welcome" if has_roles else "news.welcome_points")]
    if isinstance(data, str | PathLike):
        data = named(inspect_file(data), Path(data).name)
    elif isinstance(data, bytes | IOBase):
        data = inspect_file(data)
    read = isinstance(data, FileReading)
    source = Source(Table.of(data.table), data.notes) if read else Source(Table.of(data))
    settings, reasons = choosing.suggest(source, columns)
    if read:
        reasons.append(Message("news.file"))
    return begin(source, replace(settings, look=look)), reasons
