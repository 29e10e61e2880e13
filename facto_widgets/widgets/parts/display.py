"""The Display menu: the options of the views on screen."""

from facto_widgets.figures.display import CHOICES, DISPLAY, FLAGS, OFFERED
from facto_widgets.figures.naming import shortened
from facto_widgets.figures.plot import idle_options
from facto_widgets.figures.views import VIEWS, bars
from facto_widgets.session.edits import showing
from facto_widgets.text.markup import Content, Element, tag
from facto_widgets.widgets.parts.controls import button, checkbox, menu, row, select, slider
from facto_widgets.widgets.parts.part import Part

MOST_LISTED = 100


class DisplayMenu(Part):
    def render(self) -> Element:
        say, offered = self.say, self._offered()
        controls: list[Content] = [self._control(option) for option in DISPLAY if option in offered]
        controls = [self._shape(offered), self._only(offered), *controls, self._restore()]
        content = [each for each in controls if each] or tag("span.fw-quiet", say("ui.no_options"))
        return menu(say("ui.display"), say("ui.display_tip"), self._teaching(), content)

    def _teaching(self) -> Content:
        """The browser alone enlarges things."""
        say = self.say
        sizes = (
            tag(
                "button.fw-button",
                say(f"ui.present_{name}"),
                title=say(f"ui.present_{name}_tip"),
                data_present=name,
            )
            for name in ("left", "right", "screen")
        )
        return [
            row(sizes),
            button(say("compare.pin"), self.do(showing.pin), say("compare.pin_tip")),
        ]

    def _offered(self) -> set[str]:
        """The options that have something to act on."""
        analysis, active = self.analysis, self.analysis.categories.is_active
        options: set[str] = set()
        for view in self.state.settings.views:
            options |= {*VIEWS[view].options} - {*idle_options(view, analysis, self.look)}
        if analysis.table.descriptions:  # the chips and the tabs obey it too
            options.add("variable_labels")
        harmless = {
            "show": active.all() or not active.any(),
            "reference": analysis.reference_obstacle,
        }
        return {option for option in options if not harmless.get(option)}

    def _shape(self, offered: set[str]) -> Content:
        say, table = self.say, self.analysis.table
        factors = table.columns_of("categorical")[:MOST_LISTED] if self.has_variables else []
        shown = [*factors, *([] if self.look.shape_by is None else [self.look.shape_by])]
        texts = {None: say("option.no_shape")} | {c: shortened(say.label(c)) for c in shown}
        if "shape_by" not in offered or not shown:
            return None
        label, tip = say("option.shape_by"), say("option.shape_by_tip")
        return select(texts, self.look.shape_by, self.showing("shape_by"), tip, label)

    def _only(self, offered: set[str]) -> Content:
        say, analysis, only = self.say, self.analysis, self.look.only
        names = [*analysis.groups.index, *dict.fromkeys(x for x, _ in analysis.categories.labels)]
        texts = {(): say("option.all"), only: say("option.own_choice" if only else "option.all")}
        texts |= {(name,): shortened(say.label(name)) for name in names[:MOST_LISTED]}
        if "best" not in offered or len(texts) < 3 - bool(only):
            return None
        return select(texts, only, self.showing("only"), say("option.only_tip"), say("option.only"))

    def _restore(self) -> Content:
        say, look = self.say, self.look
        if not (look.only or look.omit or look.rename or look.offsets):
            return None
        restore = self.do(showing.show, only=(), omit=(), rename={}, offsets={})
        return button(say("option.restore"), restore, say("option.restore_tip"))

    def _control(self, option: str) -> Element:
        say, value, handler = self.say, self.look.get(option), self.showing(option)
        label, tip = say(f"option.{option}"), say(f"option.{option}_tip")
        if option in FLAGS:
            return checkbox(label, value, handler, tip)
        if option == "min_cos2":
            return slider(f"{label} {say.number(value)}", value, (0, 1, 0.05), handler, tip)
        if option in OFFERED:
            counts = dict.fromkeys([*OFFERED[option], value])
            texts = {x: say("option.all") if x is None else str(x) for x in counts}
            return select(texts, value, handler, tip, label)
        if option == "of":
            clouds = {name: say(f"term.{name}") for name in bars.contributing_clouds(self.analysis)}
            return select(clouds, value or next(iter(clouds)), handler, tip, label)
        family = option.removeprefix("row_")
        texts = {each: say(f"option.{family}_{str(each).lower()}") for each in CHOICES[option]}
        return select(texts, value, handler, tip, label)
