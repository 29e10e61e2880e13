"""`fw.explore`: from whatever the user has to a live explorer."""

from functools import partial
from typing import Any

from facto_widgets.session.edits import keywords
from facto_widgets.session.opening import first_state
from facto_widgets.tables.labels import Labels
from facto_widgets.text import check_choice
from facto_widgets.widgets.explorer import Explorer
from facto_widgets.widgets.launcher import Launcher
from facto_widgets.widgets.tabs import TABS


def explore(
    data: Any = None,
    *,
    language: str | None = None,
    hide: Labels = None,
    snapshot: bool = True,
    **traits: Any,
) -> Any:
    """Explore an analysis, a three-way object, a table or a file; with nothing, offer examples.

    A ``.facto`` file resumes as it was saved.
    For a table, it picks a method and says why. `hide` names tabs to leave out, such as "reading".
    `snapshot` keeps a picture of the maps in the saved notebook. Any trait can be given at once.

    >>> import facto_widgets as fw
    >>> explorer = fw.explore(fw.datasets.decathlon(), supplementary=["Rank", "Points"])
    >>> explorer.analysis.method, len(explorer.active)
    ('pca', 10)
    >>> explorer.close()
    """
    traits = keywords.read(traits)
    check_choice("tab", traits.get("tab", "axes"), TABS)
    if data is None:
        return Launcher(partial(explore, hide=hide, snapshot=snapshot, **traits), language or "en")
    spoken = {} if language is None else {"language": language}
    return Explorer(first_state(data, spoken | traits), hide, snapshot)
