"""The line under the maps: what changed or was refused, and what can be done next."""

from facto_widgets.session.edits import methods, roles
from facto_widgets.session.edits.gaps import take_other_set, unlinked_sets
from facto_widgets.session.store import Store
from facto_widgets.tables.labels import Label
from facto_widgets.text.markup import Content, Element, tag
from facto_widgets.widgets.parts.controls import button, menu
from facto_widgets.widgets.parts.gaps import Gaps
from facto_widgets.widgets.parts.part import Part
from facto_widgets.widgets.parts.questions import offers_menu
from facto_widgets.widgets.parts.supposing import forget_button


def row_role_buttons(part: Part) -> list[Content]:
    """Make the selected rows supplementary, or bring them back."""
    say, selection = part.say, part.look.selection
    active = part.analysis.sample.active[selection[roles.movable_rows(part.state, selection)]]

    def move(back: bool) -> Content:
        key, count = "ui.bring_back" if back else "ui.set_aside", int((active != back).sum())
        handler = part.do(lambda state: roles.set_rows(state, state.look.selection, back))
        return button(say(key, count=count), handler, say(f"{key}_tip")) if count else None

    return [move(back=False), move(back=True)]


class Status(Part):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.gaps = Gaps(store)

    def render(self) -> Element:
        say, store, notes = (
            self.say,
            self.store,
            (*self.state.notes, *self.state.recipe.source.notes),
        )
        if store.refusal:
            line = tag("span.fw-line.fw-refusal", say.label(store.refusal), role="alert")
        else:
            line = tag("span.fw-line", " ".join(map(say.label, self.state.news)), role="status")
        return tag(
            "div",
            line,
            None if store.progress is None else tag("progress", value=f"{store.progress:.2f}"),
            self._resume(),
            map(
                self._offer,
                self.remember(
                    "methods", lambda: methods.likelier_methods(self.state), self.analysis
                ),
            ),
            map(
                self._offer_weights,
                self.remember("weights", lambda: methods.unused_weights(self.state), self.analysis),
            ),
            forget_button(self),
            row_role_buttons(self),
            offers_menu(self),
            button(say("gaps.other_set"), self.do(take_other_set), say("gaps.other_set_tip"))
            if unlinked_sets(self.state)
            else None,
            self.gaps.menu(),
            menu(
                say("ui.notes", count=len(notes)),
                say("ui.notes_tip"),
                (tag("p", say.label(n)) for n in notes),
                kind="right.fw-notes",
            )
            if notes
            else None,
        )

    def _resume(self) -> Content:
        say, store = self.say, self.store
        if not store.resumption.is_offered(self.state.settings):
            return None
        text, tip = say("saved.resume"), say("saved.resume_tip")
        return button(text, lambda _: store.resume(), tip, data_resume=True)

    def _offer(self, method: str) -> Element:
        key = f"ui.offer_{method}"
        return button(self.say(key), self.do(methods.switch, method), self.say(f"{key}_tip"))

    def _offer_weights(self, column: Label) -> Element:
        weigh = self.do(roles.set_weights, "weights", column)
        return button(
            self.say("ui.offer_weights", name=column), weigh, self.say("ui.offer_weights_tip")
        )
