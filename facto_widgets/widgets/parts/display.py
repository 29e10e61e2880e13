"""The Display menu: the options of the views on screen."""

from facto_widgets.figures import ornaments
from facto_widgets.figures.look import CHOICES
from facto_widgets.figures.views import VIEWS, bars, maps
from facto_widgets.text.markup import Element, tag
from facto_widgets.widgets.parts.controls import checkbox, menu, select, slider
from facto_widgets.widgets.parts.part import Part

LISTS = ("row_labels", "labels", "min_cos2", "ellipses", "scaling", "show", "stars", "of", "on")


class DisplayMenu(Part):
    def render(self) -> Element:
        say, offered = self.say, self._offered()
        switches = {
            "barycentres": self.showing("barycentres"),
            "tree_top": self.showing("tree_top"),
            "regions": self._regions,
            "reference": self._reference,
        }
        controls = [self._control(option) for option in LISTS if option in offered] + [
            checkbox(
                say(f"option.{name}"), getattr(self.look, name), handler, say(f"option.{name}_tip")
            )
            for name, handler in switches.items()
            if name in offered
        ]
        content = controls or tag("span.fw-quiet", say("ui.no_options"))
        return menu(say("ui.display"), say("ui.display_tip"), content)

    def _offered(self) -> set[str]:
        """The options that have something to act on."""
        analysis, look = self.analysis, self.look
        idle = {
            "scaling": not (analysis.columns.is_active.any() or maps.is_dilated(analysis)),
            "show": analysis.categories.is_active.all() or not analysis.categories.is_active.any(),
            "stars": len(analysis.groups.active_members) < 2,
            "tree_top": not look.clustering,
            **dict.fromkeys(("regions", "reference"), not analysis.fit.sample.testable),
            "min_cos2": "cos2" not in (look.labels, look.row_labels),
        }
        options = {option for view in self.state.settings.views for option in VIEWS[view].options}
        return options - {option for option, useless in idle.items() if useless}

    def _control(self, option: str) -> Element:
        say, value, handler = self.say, getattr(self.look, option), self.showing(option)
        label, tip = say(f"option.{option}"), say(f"option.{option}_tip")
        if option == "min_cos2":
            return slider(f"{label} {say.number(value)}", value, (0, 1, 0.05), handler, tip)
        if option == "of":
            clouds = {name: say(f"term.{name}") for name in bars.contributing_clouds(self.analysis)}
            return select(clouds, value or next(iter(clouds)), handler, tip, label)
        family = option.removeprefix("row_")
        texts = {each: say(f"option.{family}_{str(each).lower()}") for each in CHOICES[option]}
        return select(texts, value, handler, tip, label)

    def _regions(self, wanted: bool) -> None:
        if wanted:
            ornaments.replicates(self.analysis, self.store.report_progress)
        self.showing("regions")(wanted)

    def _reference(self, wanted: bool) -> None:
        if wanted:
            bars.reference(self.analysis, self.store.report_progress)
        self.showing("reference")(wanted)
