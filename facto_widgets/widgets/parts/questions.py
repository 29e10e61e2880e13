"""Second questions: the buttons that ask one, and the line that says which is being answered."""

import weakref
from typing import Any

from facto_widgets.analysis.recipe import title
from facto_widgets.figures.naming import shortened
from facto_widgets.interpret import permutation
from facto_widgets.interpret.reading.question import verdict
from facto_widgets.session.edits import deriving
from facto_widgets.tables.calls import Call
from facto_widgets.tables.labels import as_list
from facto_widgets.text import Message
from facto_widgets.text.markup import Content, tag
from facto_widgets.widgets.parts.controls import button, menu, row
from facto_widgets.widgets.parts.part import Part

LONGEST_STEP = 44


def ask_buttons(part: Part, calls: list[Call]) -> list[Content]:
    return [
        button(
            part.say(f"derived.ask_{call.name}", count=len(as_list(call.arguments[0]))),
            part.do(deriving.ask, call),
            part.say(f"derived.ask_{call.name}_tip"),
        )
        for call in calls
    ]


def offers(part: Part) -> list[Content]:
    """A line for each thing that is selected."""
    say, look = part.say, part.look
    inputs = part.analysis, look.selection, look.focus, (look.color_by,)
    return [
        row(
            tag("strong", say.format_field(list(subject), "") or say("derived.of_selection")),
            ask_buttons(part, calls),
        )
        for subject, calls in part.remember("offers", lambda: deriving.offers(part.state), *inputs)
    ]


def offers_menu(part: Part) -> Content:
    if not (lines := offers(part)):
        return None
    say = part.say
    return menu(
        say("derived.menu"), say("derived.menu_tip"), lines, kind="right.fw-notes.fw-offers"
    )


class Question(Part):
    _tested: tuple[Any, Message] | None = None

    def render(self) -> Content:
        """The analyses that led to this one, each a click away, then what this one answers."""
        recipe, say, origin = self.state.recipe, self.say, self.analysis.origin
        names = [Message(f"method.{recipe.name}_short"), *map(title, recipe.derivations)]
        texts = [shortened(say.label(name), LONGEST_STEP) for name in names]
        back: list[Content] = [
            [button(texts[k], self.do(deriving.go_back, k), say("ui.back_tip")), "›"]
            for k in range(deriving.first_derived(recipe), len(recipe.derivations))
        ]
        if not back:
            return None
        return tag(
            "nav.fw-trail",
            back,
            tag("strong", texts[-1], title=say.label(names[-1])),
            tag("span.fw-asked", say.label(origin.question), " ", self._test()) if origin else None,
        )

    def _test(self) -> Content:
        analysis, say = self.analysis, self.say
        if self._tested and self._tested[0]() is analysis:
            return say.label(self._tested[1])
        if permutation.obstacle(analysis):
            return None
        return button(say("derived.test"), self._run_test, say("derived.test_tip"))

    def _run_test(self, _: object) -> None:
        test = permutation.permutation_test(self.analysis)
        self._tested = weakref.ref(self.analysis), verdict(self.analysis, test)
