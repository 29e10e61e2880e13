"""The explorer widget."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import ipywidgets
from IPython.display import display

from facto_widgets.analysis.derived.derivation import plain_argument
from facto_widgets.export.document import Document
from facto_widgets.export.target import Target
from facto_widgets.figures.plot import picture
from facto_widgets.figures.views import available_views
from facto_widgets.session.edits import deriving, showing
from facto_widgets.session.edits.keywords import apply, edits_for, is_option, value_of
from facto_widgets.session.origin import find_origin
from facto_widgets.session.saved.exploration import SUFFIX, saved_bytes
from facto_widgets.session.state import Edit, State
from facto_widgets.session.store import Store
from facto_widgets.tables.labels import Labels, as_list
from facto_widgets.tables.literals import plain
from facto_widgets.text import DataError, check_choice
from facto_widgets.widgets.cells import InCell, made_here
from facto_widgets.widgets.map_view import MapView
from facto_widgets.widgets.panel import Panel
from facto_widgets.widgets.parts.board import Board
from facto_widgets.widgets.parts.export_menus import document
from facto_widgets.widgets.parts.status import Status
from facto_widgets.widgets.parts.toolbar import Toolbar
from facto_widgets.widgets.resuming import ResumingPanel
from facto_widgets.widgets.saved_picture import SavedPicture, has_browser
from facto_widgets.widgets.tabs import TABS, Tabs
from facto_widgets.widgets.traits import StateTrait, same, with_traits

PARTS: dict[str, Any] = {"toolbar": Toolbar, "board": Board, "status": Status, "tabs": Tabs}


def _panel(store: Store, name: str) -> Panel:
    kind = ResumingPanel if name == "status" else Panel
    return kind(store, PARTS[name](store).render, name)


class Explorer(InCell, with_traits(ipywidgets.Box)):  # type: ignore[misc]
    """Linked views of one analysis. Its traits can be read, set, observed and linked.

    A refused change raises `DataError`, shows why in the widget, and changes nothing.
    """

    def __init__(self, state: State, hide: Labels = None, snapshot: bool = True) -> None:
        for name in as_list(hide):
            check_choice("hide", name, TABS)
        if hide is not None:
            state = replace(state, settings=replace(state.settings, hidden_tabs=(*as_list(hide),)))
        self.store = store = Store(state)
        # The maps listen first, so that a click reaches them before the tables.
        self.maps = [MapView(store, 0), MapView(store, 1)]
        self.saved_picture = SavedPicture() if snapshot else None
        toolbar, board, status, tabs = (_panel(store, name) for name in PARTS)
        self._owned: list[Any] = [toolbar, board, *self.maps, status, tabs]
        classes = ["fw-explorer", "fw-pictured"] if snapshot else ["fw-explorer"]
        super().__init__(self._owned, _dom_classes=classes)
        self._announced = {name: getattr(self, name) for name in self._state_traits()}
        store.followers.append(self._notify_traits)
        store.resumption.cell = made_here(self)

    def __setattr__(self, name: str, value: Any) -> None:
        """A misspelt setting would otherwise become an attribute that nothing reads."""
        built = type(self) is Explorer and "_announced" in vars(self)
        if built and not name.startswith("_") and name not in dir(self):
            self.update(**{name: value})
        else:
            super().__setattr__(name, value)

    @property
    def saved_picture(self) -> SavedPicture | None:
        return self.maps[0].overlay.saved_picture

    @saved_picture.setter
    def saved_picture(self, saved_picture: SavedPicture | None) -> None:
        self.maps[0].overlay.keep_pictures(saved_picture)

    def update(self, **changes: Any) -> None:
        """Change the method, its keywords and other traits, with one refit and one redraw."""
        edits = edits_for(changes)
        check_choice("tab", changes.get("tab", self.tab), TABS)
        # A link echoes each change back: that must not count as a step to undo.
        if not all(same(value_of(self.store.state, name), x) for name, x in changes.items()):
            self._change(*edits, undoable=not set(changes) <= {"language", "tab"})

    def apply(self, name: str, /, *arguments: Any, **keywords: Any) -> None:
        """Recode or derive, as in ``apply("cut", "age")`` or ``apply("separate", "taste")``."""
        name, given = getattr(name, "__name__", name), list(map(plain_argument, arguments))
        self._change(lambda state: apply(state, name, *given, **plain(keywords)))

    def back(self) -> None:
        """From a derived analysis to the one that it came from."""
        self._change(lambda state: deriving.go_back(state, len(state.recipe.derivations) - 1))

    def _change(self, *edits: Edit, undoable: bool = True) -> None:
        self.store.change(*edits, undoable=undoable)
        if refusal := self.store.refusal:  # it was accepted, but could not be drawn
            raise DataError(refusal.key, **refusal.places)

    def undo(self) -> None:
        self.store.undo()

    def redo(self) -> None:
        self.store.redo()

    def pin(self) -> None:
        """Keep this analysis as `pinned`: later changes are compared with it."""
        self._change(showing.pin)

    def unpin(self) -> None:
        self._change(showing.unpin)

    def flip(self, axis: int) -> None:
        self._change(lambda state: showing.flip(state, axis))

    def code(self, figures: bool | None = None, *, standalone: bool = False) -> str:
        """Python that reads a table named ``data`` and binds ``analysis``, flips included.

        With `figures`, it also draws the views on screen. With `standalone`, it is the text of the
        Code menu: it gets the table itself, and draws unless told not to.
        """
        state = self.store.state
        origin = find_origin(state.recipe.source, state.look.say) if standalone else None
        return state.code(standalone if figures is None else figures, origin)

    def save(self, path: "str | PathLike[str]") -> Path:
        """Write a ``.facto`` file, which `fw.explore` reopens. It holds the whole table."""
        target = Target(path, (SUFFIX,), self.analysis)
        target.write(saved_bytes(self.store.state))
        return target.path

    def view(self, name: str) -> ipywidgets.Widget:
        """A linked widget for your own layout: a figure, "board", "toolbar", "status", or a tab.

        Tabs are named as in "rows_tab". Closing the explorer closes it too.
        """
        tabs = {f"{tab}_tab": kind for tab, kind in TABS.items()}
        check_choice(
            "view", name, [*available_views(self.analysis, self.store.state.look), *PARTS, *tabs]
        )
        if name in PARTS:
            widget: Any = _panel(self.store, name)
        elif name in tabs:
            widget = Panel(self.store, tabs[name](self.store).shown, "tabs")
        else:
            widget = MapView(self.store, name)
        self.own(widget)
        return widget

    def own(self, *widgets: ipywidgets.Widget) -> None:
        """Have these closed with the explorer."""
        self._owned = [*self._owned, *widgets]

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

    def _parts(self) -> list[Any]:
        return self._owned

    def _state_traits(self) -> list[str]:
        return [name for name, trait in self.traits().items() if isinstance(trait, StateTrait)]

    def _notify_traits(self) -> None:
        refitted = self.analysis is not self._announced["analysis"]
        if refitted:
            self.maps[0].overlay.keep_pictures(self.saved_picture)
        for name, old in list(self._announced.items()):
            if is_option(name) and not refitted:  # reading these may go through the whole table
                continue
            new = getattr(self, name)
            if not same(old, new):
                self._announced[name] = new
                self._notify_trait(name, old, new)

    def _ipython_display_(self) -> None:
        """Show the widget, then the place of its picture, which the browser paints."""
        display(self._repr_mimebundle_(), raw=True)
        if self.saved_picture and has_browser():
            self.saved_picture.show()
        elif self.saved_picture:
            scenes = [view.overlay.drawn for view in self.maps]
            still = picture(scenes, self.store.state.look.say, "png", dpi=80)
            self.saved_picture.show(still, repr(self.analysis))

    def __repr__(self) -> str:
        return f"<Explorer: {repr(self.analysis).splitlines()[0]}>"
