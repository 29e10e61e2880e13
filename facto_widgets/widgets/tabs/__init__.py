"""The tabs under the maps. Only the one on screen computes anything."""

from dataclasses import replace
from functools import partial

from facto_widgets.session.store import Store
from facto_widgets.text.markup import Element, tag
from facto_widgets.widgets.parts.controls import icon
from facto_widgets.widgets.parts.part import Part
from facto_widgets.widgets.tabs.axes import AxesTab
from facto_widgets.widgets.tabs.clusters import ClustersTab
from facto_widgets.widgets.tabs.coding import CodingTab
from facto_widgets.widgets.tabs.comparison import ComparisonTab
from facto_widgets.widgets.tabs.findings import ReadingTab
from facto_widgets.widgets.tabs.groups import GroupsTab
from facto_widgets.widgets.tabs.selection import SelectionTab
from facto_widgets.widgets.tabs.tab import Tab
from facto_widgets.widgets.tabs.tables import CountsTab, DataTab, LayersTab, RowsTab, VariablesTab

TABS: dict[str, type[Tab]] = {
    "axes": AxesTab,
    "rows": RowsTab,
    "variables": VariablesTab,
    "counts": CountsTab,
    "groups": GroupsTab,
    "layers": LayersTab,
    "selection": SelectionTab,
    "comparison": ComparisonTab,
    "clusters": ClustersTab,
    "reading": ReadingTab,
    "coding": CodingTab,
    "data": DataTab,
}


class Tabs(Part):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.tabs = {name: tab(store) for name, tab in TABS.items()}

    def render(self) -> Element:
        say = self.say
        hidden = self.state.settings.hidden_tabs
        names = [name for name, tab in self.tabs.items() if name not in hidden and tab.applies()]
        if not names:
            return tag("div")
        current = self.state.settings.tab if self.state.settings.tab in names else names[0]
        selected = len(self.look.selection) or len(self.look.focus)
        strip = (
            tag(
                "button",
                say(f"tab.{name}"),
                tag("span.fw-count", say.number(selected, ",.0f"))
                if name == "selection" and selected
                else None,
                role="tab",
                data_present="tabs",
                aria_selected="true" if name == current else "false",
                title=say(f"tab.{name}_tip"),
                on_click=partial(self._open, name),
            )
            for name in names
        )
        return tag(
            "div",
            tag("div.fw-strip", strip, role="tablist"),
            icon("out", say("ui.present_maps"), data_present="maps"),
            self.tabs[current].shown(role="tabpanel"),
        )

    def _open(self, name: str, _: object) -> None:
        self.store.change(lambda state: replace(state.settings, tab=name), undoable=False)
