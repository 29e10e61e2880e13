"""What the tabs share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any

from facto_widgets.figures.sheets.sheet import Sheet
from facto_widgets.session.store import Store
from facto_widgets.text import DataError
from facto_widgets.text.markup import Content, Element, tag
from facto_widgets.widgets.parts.controls import choices
from facto_widgets.widgets.parts.pager import Pager
from facto_widgets.widgets.parts.part import Part


class Tab(Part, ABC):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.sheet_name = ""
        self._pagers: dict[str, Pager] = {}

    def applies(self) -> bool:
        return True

    @abstractmethod
    def render(self) -> Element: ...

    def shown(self, **attributes: Any) -> Element:
        return tag(
            "div.fw-tab", self.guarded(self.render) if self.applies() else None, **attributes
        )

    def guarded(self, render: Callable[[], Element]) -> Element:
        """A tab with nothing to say gives the reason, and holds back no other view."""
        try:
            return render()
        except DataError as error:
            return tag("p.fw-refusal", self.say.label(error.message.said(self.store.where)))

    def sheets(
        self,
        sheets: Mapping[str, Callable[[], Sheet]],
        *controls: Content,
        inputs: tuple[object, ...] = (),
        **options: Any,
    ) -> Element:
        """One of several tables, named by the terms that title them. Each keeps its order."""
        name, say, look = (
            self.sheet_name if self.sheet_name in sheets else next(iter(sheets)),
            self.say,
            self.look,
        )
        depends = (
            self.analysis,
            look.clustering,
            look.axes,
            look.wording,
            look.axis_names,
            look.class_names,
        )
        sheet = self.remember("sheet", sheets[name], name, *depends, inputs)
        names = (
            {each: (say(f"term.{each}"), say(f"term.{each}_tip")) for each in sheets}
            if len(sheets) > 1
            else {}
        )
        pager = self._pagers.setdefault(name, Pager(self.store))
        return pager.render(
            sheet,
            choices(names, name, self.setting("sheet_name")) if names else None,
            controls,
            **options,
        )
