"""The explorer widget."""

from typing import Any

import ipywidgets
from IPython.display import display

from facto_widgets.export.report import Document
from facto_widgets.figures.plot import picture
from facto_widgets.figures.views import available_views
from facto_widgets.tables.table import Labels, as_list
from facto_widgets.text import DataError, check_choice
from facto_widgets.widgets.keepsake import Keepsake
from facto_widgets.widgets.map_view import MapView
from facto_widgets.widgets.panel import Panel
from facto_widgets.widgets.parts.board import Board
from facto_widgets.widgets.parts.status import Status
from facto_widgets.widgets.parts.takeaway import document
from facto_widgets.widgets.parts.toolbar import Toolbar
from facto_widgets.widgets.state import showing
from facto_widgets.widgets.state.snapshot import State
from facto_widgets.widgets.state.store import Store
from facto_widgets.widgets.tabs import TABS, Tabs
from facto_widgets.widgets.traits import READERS, REFITTING, Face, check_setting, edits_for

PARTS: dict[str, Any] = {"toolbar": Toolbar, "board": Board, "status": Status, "tabs": Tabs}


class Explorer(ipywidgets.Box):
    """Linked views of one analysis. Its traits can be read, set, observed and linked.

    A refused change raises `DataError`, shows why in the widget, and changes nothing.
    """

    axes = Face()
    active = Face()
    supplementary = Face()
    supplementary_rows = Face()
    supplementary_groups = Face()
    color_by = Face()
    selection = Face()
    axis_names = Face()
    n_clusters = Face()
    language = Face()
    views = Face()
    row_labels = Face()
    labels = Face()
    min_cos2 = Face()
    barycentres = Face()
    ellipses = Face()
    scaling = Face()
    show = Face()
    of = Face()
    on = Face()
    stars = Face()
    regions = Face()
    reference = Face()
    tree_top = Face()
    class_names = Face()
    analysis = Face(read_only=True)
    clustering = Face(read_only=True)

    def __init__(self, state: State, hide: Labels = (), snapshot: bool = True) -> None:
        for name in as_list(hide):
            check_choice("hide", name, TABS)
        self.store = store = Store(state)
        store.hidden_tabs = tuple(as_list(hide))
        # The maps listen first, so that a click reaches them before the tables.
        self.maps = [MapView(store, 0), MapView(store, 1)]
        self.keepsake = Keepsake() if snapshot else None
        toolbar, board, status, tabs = (
            Panel(store, part(store).render, name) for name, part in PARTS.items()
        )
        self._owned: list[Any] = [toolbar, board, *self.maps, status, tabs]
        classes = ["fw-explorer", "fw-pictured"] if snapshot else ["fw-explorer"]
        super().__init__(self._owned, _dom_classes=classes)
        self._announced = {name: read(state) for name, read in READERS.items()}
        store.followers.append(self._notify_traits)

    def __setattr__(self, name: str, value: Any) -> None:
        """A misspelt setting would otherwise become an attribute that nothing reads."""
        built = type(self) is Explorer and "_announced" in vars(self)
        if built and not name.startswith("_") and name not in dir(self):
            check_setting(name)
        super().__setattr__(name, value)

    @property
    def keepsake(self) -> Keepsake | None:
        return self.maps[0].overlay.keepsake

    @keepsake.setter
    def keepsake(self, keepsake: Keepsake | None) -> None:
        self.maps[0].overlay.keep_pictures(keepsake)

    def update(self, **changes: Any) -> None:
        """Change several traits with one refit and one redraw."""
        edits = edits_for(changes)
        # A link echoes each change back: that must not count as a step to undo.
        if not all(_same(getattr(self, name), x) for name, x in changes.items()):
            self.store.change(*edits, undoable=set(changes) != {"language"})
            if refusal := self.store.refusal:  # it was accepted, but could not be drawn
                raise DataError(refusal.key, **refusal.places)

    def undo(self) -> None:
        self.store.undo()

    def redo(self) -> None:
        self.store.redo()

    def flip(self, axis: int) -> None:
        self.store.change(lambda state: showing.flip(state, axis))

    def code(self, figures: bool = False) -> str:
        """Python that reads a table named ``data`` and binds ``analysis``, flips included.

        With `figures`, it also draws the views on screen.
        """
        return self.store.state.code(figures)

    def view(self, name: str) -> ipywidgets.Widget:
        """A linked widget for your own layout: a figure, "board", "toolbar", "status", or a tab.

        Tabs are named as in "rows_tab". Closing the explorer closes it too.
        """
        tabs = {f"{tab}_tab": kind for tab, kind in TABS.items()}
        check_choice("view", name, [*available_views(self.analysis), *PARTS, *tabs])
        if name in PARTS:
            widget: Any = Panel(self.store, PARTS[name](self.store).render, name)
        elif name in tabs:
            widget = Panel(self.store, tabs[name](self.store).shown, "tabs")
        else:
            widget = MapView(self.store, name)
        self._owned = [*self._owned, widget]
        return widget

    def document(self) -> Document:
        """What `fw.report` writes."""
        return document(self.store)

    def close(self) -> None:
        """Free every widget that the explorer made."""
        if self.comm is not None:
            for widget in [*self._owned, self.layout]:
                widget.close()
            self.store.followers.clear()
        super().close()

    def _notify_traits(self) -> None:
        refitted = self.analysis is not self._announced["analysis"]
        if refitted:
            self.maps[0].overlay.keep_pictures(self.keepsake)
        for name, read in READERS.items():
            if name in REFITTING and not refitted:  # reading these may go through the whole table
                continue
            old, new = self._announced[name], read(self.store.state)
            if not _same(old, new):
                self._announced[name] = new
                self._notify_trait(name, old, new)

    def _ipython_display_(self) -> None:
        """Show the widget, then a first picture, since a notebook may be run with no browser."""
        display(self._repr_mimebundle_(), raw=True)
        if self.keepsake:
            scenes = [view.overlay.drawn for view in self.maps]
            still = picture(scenes, self.store.state.look.say, "png", dpi=80)
            self.keepsake.show(still, repr(self.analysis))

    def __repr__(self) -> str:
        return f"<Explorer: {repr(self.analysis).splitlines()[0]}>"


def _same(first: Any, second: Any) -> bool:
    return first is second or (type(first) is type(second) and first == second)
