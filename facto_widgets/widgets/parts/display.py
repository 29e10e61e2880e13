"""The Display menu: the options of the views on screen."""

from functools import partial

from facto_widgets.figures import regions
from facto_widgets.figures.display import CHOICES, DISPLAY, FLAGS
from facto_widgets.figures.plot import idle_options
from facto_widgets.figures.views import VIEWS, bars
from facto_widgets.text.markup import Element, tag
from facto_widgets.widgets.panel import Handler
from facto_widgets.widgets.parts.controls import checkbox, menu, select, slider
from facto_widgets.widgets.parts.gaps import show_gap_regions
from facto_widgets.widgets.parts.part import Part


class DisplayMenu(Part):
    def render(self) -> Element:
        say, offered = self.say, self._offered()
        controls = [self._control(option) for option in DISPLAY if option in offered]
        content = controls or tag("span.fw-quiet", say("ui.no_options"))
        return menu(say("ui.display"), say("ui.display_tip"), content)

    def _offered(self) -> set[str]:
        """The options that have something to act on."""
        analysis, active = self.analysis, self.analysis.categories.is_active
        options = {
            option
            for view in self.state.settings.views
            for option in VIEWS[view].options
            if option not in idle_options(view, analysis, self.look)
        }
        if analysis.table.descriptions:  # the chips and the tabs obey it too
            options.add("variable_labels")
        harmless = {
            "show": active.all() or not active.any(),
            "reference": bool(analysis.sample.redrawing_obstacle),
        }
        return {option for option in options if not harmless.get(option)}

    def _control(self, option: str) -> Element:
        say, value, handler = self.say, self.look.get(option), self.showing(option)
        label, tip = say(f"option.{option}"), say(f"option.{option}_tip")
        if option in FLAGS:
            slow: dict[str, Handler] = {
                "regions": self._regions,
                "reference": self._reference,
                "gap_regions": partial(show_gap_regions, self),
            }
            return checkbox(label, value, slow.get(option, handler), tip)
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
            regions.replicates(self.analysis, self.store.report_progress)
        self.showing("regions")(wanted)

    def _reference(self, wanted: bool) -> None:
        if wanted:
            bars.reference(self.analysis, self.store.report_progress)
        self.showing("reference")(wanted)
