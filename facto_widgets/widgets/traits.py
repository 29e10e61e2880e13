"""The explorer's traits: a thin face on the state, which is their only storage."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from operator import attrgetter
from typing import Any

import numpy as np
import traitlets

from facto_widgets.figures.look import read_options
from facto_widgets.interpret.clustering import check_class_names
from facto_widgets.tables.calls import plain
from facto_widgets.tables.table import as_list
from facto_widgets.text import DataError, nearest
from facto_widgets.widgets.state import grouping, recoding, roles, showing
from facto_widgets.widgets.state.snapshot import Edit, Settings, State

DISPLAY = (
    "row_labels",
    "labels",
    "min_cos2",
    "barycentres",
    "ellipses",
    "scaling",
    "show",
    "of",
    "on",
    "stars",
    "regions",
    "reference",
    "tree_top",
)
"""The options of the Display menu."""
READERS: dict[str, Callable[[State], Any]] = {
    "axes": lambda state: state.look.axes,
    "active": lambda state: roles.listed_columns(state, "active"),
    "supplementary": lambda state: roles.listed_columns(state, "supplementary"),
    "supplementary_rows": lambda state: state.analysis.table.name_rows(roles.rows_aside(state)),
    "supplementary_groups": lambda state: grouping.shown(state).named("supplementary"),
    "color_by": lambda state: state.look.color_by,
    "selection": recoding.selected_rows,
    "axis_names": lambda state: dict(state.look.axis_names),
    "n_clusters": lambda state: state.clustering and state.clustering.n_clusters,
    "language": lambda state: state.look.language,
    "views": lambda state: state.settings.views,
    "class_names": lambda state: dict(state.look.class_names),
    **{name: attrgetter(f"look.{name}") for name in DISPLAY},
    "analysis": lambda state: state.analysis,
    "clustering": lambda state: state.clustering,
}
READ_ONLY = ("analysis", "clustering")
REFITTING = ("active", "supplementary", "supplementary_rows", "supplementary_groups")


class Face(traitlets.TraitType[Any, Any]):
    allow_none = True

    def get(self, obj: Any, cls: Any = None) -> Any:
        return READERS[str(self.name)](obj.store.state)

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


def check_setting(name: str) -> None:
    known = [each for each in READERS if each not in READ_ONLY]
    if name not in known:
        raise DataError("ui.unknown_setting", name=name, hint=nearest(name, known))


def edits_for(changes: dict[str, Any]) -> list[Edit]:
    """At most one refit, then what is shown, which may name the new analysis's axes and rows."""
    for name in changes:
        check_setting(name)
    changes = {
        name: plain(value) if name not in ("supplementary_rows", "selection") else value
        for name, value in changes.items()
    }
    refitting = {name: changes.pop(name) for name in REFITTING if name in changes}
    edits: list[Edit] = [lambda state: _refit(state, refitting)] if refitting else []
    if "n_clusters" in changes:
        count = changes.pop("n_clusters")
        edits.append(
            lambda state: (
                showing.set_cut(state, n_clusters=count)
                if count is not None
                else showing.drop_cut(state)
            )
        )
    return [*edits, lambda state: _show(state, changes)]


def _refit(state: State, changes: dict[str, Any]) -> Settings:
    specification = state.specification
    if "supplementary_groups" in changes:
        specification = grouping.with_supplementary(
            specification, state.analysis, changes["supplementary_groups"]
        )
    if lists := {role: x for role, x in changes.items() if role in ("active", "supplementary")}:
        specification = roles.assign(specification, state, roles.changes_for_lists(state, lists))
    if "supplementary_rows" in changes:
        table = state.analysis.table
        specification = specification.with_options(
            supplementary_rows=table.name_rows(table.find_rows(changes["supplementary_rows"]))
        )
    return replace(state.settings, specification=specification)


def _show(state: State, changes: dict[str, Any]) -> Settings:
    settings, look = state.settings, dict(changes)
    if "views" in look:
        views = tuple(as_list(look.pop("views")))
        if len(views) != len(settings.views):
            raise DataError("ui.two_views")
        settings = showing.set_views(state, views)
    if look.get("class_names"):
        if not state.clustering:
            raise DataError("host.names_need_classes")
        check_class_names("class_names", look["class_names"], state.clustering.sizes.index.tolist())
    if "selection" in look:
        analysis = state.analysis
        chosen = np.isin(analysis.fit.sample.positions, analysis.table.find_rows(look["selection"]))
        look |= {"selection": np.flatnonzero(chosen), "focus": ()}
    return settings.with_look(**read_options(look))
