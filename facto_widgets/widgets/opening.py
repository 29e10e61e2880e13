"""`fw.explore`: from whatever the user has to a live explorer."""

from dataclasses import replace
from functools import partial
from io import IOBase
from os import PathLike
from pathlib import Path
from typing import Any

from facto_widgets.analysis.methods.three_way import ThreeWay
from facto_widgets.analysis.result import Analysis
from facto_widgets.figures.look import Look
from facto_widgets.tables.read import FileReading, inspect_file
from facto_widgets.tables.table import Labels, Table
from facto_widgets.text import Message
from facto_widgets.widgets.explorer import Explorer
from facto_widgets.widgets.launcher import Launcher, named
from facto_widgets.widgets.state import choosing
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
    edits = edits_for(traits)
    if data is None:
        return Launcher(partial(explore, hide=hide, snapshot=snapshot, **traits), language)
    state = first_state(data, Look(language=language))
    for edit in edits:
        state = replace(advance(state, edit(state)), news=state.news)
    return Explorer(state, hide, snapshot)


def first_state(data: Any, look: Look) -> State:
    if isinstance(data, ThreeWay):
        data = data.summed()
    if isinstance(data, Analysis):
        state = begin(Source(data.source), Settings((), data.specification, look), data)
        has_roles = data.fit.sample.active_columns or len(data.groups)
        welcome = "news.welcome" if has_roles else "news.welcome_points"
        return replace(state, news=(*data.notes[:1], Message(welcome)))
    if isinstance(data, str | PathLike):
        data = named(inspect_file(data), Path(data).name)
    elif isinstance(data, bytes | IOBase):
        data = inspect_file(data)
    read = isinstance(data, FileReading)
    source = Source(Table.of(data.table), data.notes) if read else Source(Table.of(data))
    settings, reasons = choosing.suggest(source)
    state = begin(source, replace(settings, look=look))
    return replace(
        state, news=(*reasons, *state.analysis.notes[:1], *[Message("news.file")] * read)
    )
