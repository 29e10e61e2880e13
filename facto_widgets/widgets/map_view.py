"""One linked view: a bqplot figure, and the overlay that labels it and takes the pointer."""

from functools import partial
from typing import Any

import ipywidgets
import numpy as np

from facto_widgets.engine.arrays import Ints
from facto_widgets.figures import ornaments
from facto_widgets.figures.drawing import spots
from facto_widgets.figures.scene import Markers, Scene
from facto_widgets.figures.tooltips import pinned_tooltip, tooltip
from facto_widgets.figures.views import available_views, default_views, draw, view_title
from facto_widgets.figures.views.dendrogram import classes_at
from facto_widgets.session.edits import picking, showing
from facto_widgets.session.state import State
from facto_widgets.session.store import Store
from facto_widgets.tables.labels import Label
from facto_widgets.text.markup import Element, tag
from facto_widgets.widgets.cells import InCell
from facto_widgets.widgets.marks import Marks
from facto_widgets.widgets.panel import Panel, reference, serialised
from facto_widgets.widgets.parts.controls import icon, select
from facto_widgets.widgets.parts.gauge import gauge
from facto_widgets.widgets.parts.legend import legend
from facto_widgets.widgets.payload import payload, targets
from facto_widgets.widgets.saved_picture import SavedPicture

KEPT_SCENES = 3
TOOLS = ("pan", "zoom_in", "zoom_out", "reset")


class Overlay(Panel):
    """Its markup is the view's heading and legend."""

    figure = reference()

    def __init__(self, store: Store, place: int | str) -> None:
        """`place` is a slot among the explorer's views, or the name of one fixed view."""
        self.store, self.place, self.marks = store, place, Marks()
        self.saved_picture: SavedPicture | None = None
        self._state: State | None = None
        self._number = 0
        self._scenes: dict[int, Scene] = {}
        """This analysis's last scenes, for clicks and lassos that were on their way."""
        self._redraw()
        super().__init__(store, self._frame, "overlay", figure=self.marks.figure)
        self.channel.publish(scene=self.scene)
        self.marks.draw(self.drawn)

    def keep_pictures(self, saved_picture: SavedPicture | None) -> None:
        """Have the browser put there a picture of the explorer's maps, whenever they change."""
        self.saved_picture = saved_picture
        self.channel.publish(
            picture=saved_picture
            and {"id": saved_picture.id, "text": repr(self.store.state.analysis)}
        )

    @property
    def view(self) -> str:
        state = self.store.state
        if isinstance(self.place, int):
            return state.settings.views[self.place]
        return (
            self.place
            if self.place in available_views(state.analysis, state.look)
            else default_views(state.analysis)[1]
        )

    def _redraw(self) -> bool:
        """Make the scene again if anything that it depends on has changed."""
        old, new = self._state, self.store.state
        if (
            old
            and (old.analysis, old.clustering, old.settings.views)
            == (new.analysis, new.clustering, new.settings.views)
            and old.settings.looks_as(new.settings)
        ):
            return False
        self.drawn: Scene = draw(self.view, new.analysis, new.look)
        if not old or old.analysis is not new.analysis or old.settings.views != new.settings.views:
            self._scenes.clear()
        self._state, self._number = new, self._number + 1
        self._scenes[self._number] = self.drawn
        self._scenes.pop(self._number - KEPT_SCENES, None)
        self.scene = payload(self.drawn, self._number, self.view, new.look)
        return True

    def refresh(self) -> None:
        changed = self._redraw()
        with self.channel.hold_sync():
            if changed:
                self.channel.publish(scene=self.scene)
            super().refresh()
        if changed:
            self.marks.draw(self.drawn)

    def _frame(self) -> Element:
        state, slot = self.store.state, self.place
        say = state.look.say
        names = {
            view: say(view_title(view, state.analysis))
            for view in available_views(state.analysis, state.look)
        }
        title, tip = tag("strong", names[self.view]), say(f"view.{self.view}_tip")
        if isinstance(slot, int):
            title = select(
                names,
                self.view,
                lambda view: self.store.change(lambda s: showing.set_view(s, slot, view)),
                say("ui.view_tip"),
            )
        tools = [icon(name, say(f"ui.{name}_tip"), data_tool=name) for name in TOOLS]
        heading = tag(
            "div.fw-heading",
            title,
            tag("span.fw-help", "?", title=f"{tip}\n\n{say('ui.map_tip')}", tabindex=0),
            tag("span.fw-tools", tools),
            icon("out", say("ui.present_less"), data_present="less"),
        )
        return tag(
            "div",
            heading,
            gauge(self.store) if self.drawn.space else None,
            legend(self.drawn, self.store),
        )

    def receive(self, content: dict[str, Any], buffers: list[memoryview]) -> None:
        if "picture" in content and self.saved_picture:
            self.saved_picture.update(content["picture"], content["text"])
        elif "hover" in content and content["scene"] == self._number:
            self._hover(content["hover"])
        else:
            super().receive(content, buffers)

    def _hit(self, scene: Scene, target: list[int]) -> tuple[str, Ints]:
        """The cloud and the points under the pointer: several, if rows are stacked there."""
        layer = targets(scene)[target[0]]
        name, position = str(layer.cloud), layer.positions[target[1]]
        if name == "rows" and name in scene.clouds:
            places = spots(scene.clouds[name])
            twins = np.flatnonzero(places == places[position])
            return name, np.append(position, twins[twins != position])
        return name, np.array([position])

    def _hover(self, target: list[int]) -> None:
        state, (name, at) = self.store.state, self._hit(self.drawn, target)
        describe = pinned_tooltip if self.view == "pinned" else tooltip
        tip = describe(state.analysis, state.look, name, int(at[0]), len(at) - 1)
        star = ornaments.stars(
            state.analysis, state.look, name if self.view in ("rows", "categories") else "", at[:1]
        )
        rays = [
            [*line.ravel().tolist(), color]
            for line, color in zip(star.lines, star.colors, strict=True)
        ]
        self.channel.post({"hover": target, "tooltip": serialised(tip, []), "rays": rays})

    def handle(self, event: dict[str, Any]) -> None:
        add, axes = event.get("add", False), self.store.state.look.axes
        if "window" in event:
            if event["frame"] == self.scene["frame"]:
                edit = partial(showing.zoom, view=self.view, axes=axes, window=event["window"])
                self.store.change(edit, undoable=False)
            return
        if "turn" in event:
            if self.drawn.space and event["name"] == self.drawn.space.name:
                turn = tuple(round(float(x), 4) for x in event["turn"])
                self.store.change(partial(showing.show, turn=turn), undoable=False)
            return
        scene = self._scenes.get(event.get("scene", self._number))
        if scene is None:
            return
        if "lasso" in event:
            polygon = np.array(event["lasso"], float)
            self.store.change(lambda state: picking.lasso(state, scene.clouds, polygon, add))
        elif "label" in event:
            self._use_label(scene, scene.labels[event["label"]].name, event.get("offset"), add)
        elif "cut" in event:
            self.store.change(
                lambda s: showing.set_cut(
                    s, n_clusters=classes_at(s.look.tree(s.analysis), event["cut"])
                )
            )
        elif "pick" not in event:
            super().handle(event)
        elif event["pick"] is None:
            if len(self.store.state.look.selection) or self.store.state.look.focus:
                self.store.change(lambda s: showing.select(s, {}))
        else:
            self._pick(*self._hit(scene, event["pick"]), add)

    def _use_label(self, scene: Scene, name: Label, offset: list[float] | None, add: bool) -> None:
        """Move it or, if it was only clicked, select its point."""
        if offset:
            place = float(round(offset[0])), float(round(offset[1]))
            self.store.change(lambda state: showing.set_label(state, "offsets", name, place))
            return
        label = next(each for each in scene.labels if each.name == name)
        layers = list(enumerate(targets(scene)))
        for k, layer in ((k, x) for k, x in reversed(layers) if isinstance(x, Markers)):
            if len(at := np.flatnonzero((layer.points == (label.x, label.y)).all(axis=1))):
                self._pick(*self._hit(scene, [k, int(at[0])]), add)
                return

    def _pick(self, name: str, at: Ints, add: bool) -> None:
        self.store.change(lambda state: picking.pick(state, name, at, add))

    def close(self) -> None:
        self.marks.close()
        super().close()


class MapView(InCell, ipywidgets.Box):
    def __init__(self, store: Store, place: int | str) -> None:
        self.overlay = Overlay(store, place)
        super().__init__([self.overlay, self.overlay.marks.figure], _dom_classes=["fw-map"])

    def close(self) -> None:
        if self.comm is not None:
            self.overlay.close()
            self.layout.close()
        super().close()
