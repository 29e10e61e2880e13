"""A variable's kind, and the editor that suits it."""

from functools import partial

from facto_widgets.session.store import Store
from facto_widgets.tables.cutting import spell
from facto_widgets.tables.labels import Label
from facto_widgets.text import DataError, Message
from facto_widgets.text.markup import Content, Element, tag
from facto_widgets.widgets.parts.controls import button, choices, row
from facto_widgets.widgets.tabs.variable.categories import CategoryEditor
from facto_widgets.widgets.tabs.variable.numbers import NumberEditor
from facto_widgets.widgets.tabs.variable.recoder import Recoder


class VariableEditor(Recoder):
    def __init__(self, store: Store, column: Label) -> None:
        self.numbers, self.categories = NumberEditor(store, column), CategoryEditor(store, column)
        super().__init__(store, column)

    def clear(self) -> None:
        self.numbers.clear()
        self.categories.clear()
        self.doubt: Message | None = None
        """Why the column could not be read as numbers without the user's word."""

    def render(self) -> list[Content]:
        say, table, column = self.say, self.analysis.table, self.column
        reader = self.state.recipe.reader()
        kind, looks = reader.kind(column), reader.looks(column)
        kinds = {
            name: (say(f"ui.as_{name}"), say(f"ui.as_{name}_tip"))
            for name in ("numeric", "categorical")
        }
        content: list[Content] = [row(choices(kinds, kind, partial(self._convert, kind)))]
        if self.doubt:
            content.append(self._question(self.doubt))
        held = looks != kind and column not in self.analysis.roles
        if held:
            content.append(tag("p", say(f"role.{looks}", columns=[column])))
        if looks == "identifier":
            text, tip = say("ui.use_as_labels"), say("ui.use_as_labels_tip")
            content.append(row(button(text, lambda _: self._step("label_rows"), tip)))
        if kind == "numeric" and table.holds_times(column):
            return [*content, self.numbers.even_cuts()]
        if held:
            return content
        if kind == "numeric":
            coded = table.looks_like_codes(column)
            hint = tag("p.fw-quiet", say("ui.looks_like_codes")) if coded else None
            return [*content, hint, *self.numbers.render()]
        if kind == "categorical":
            return [*content, *self.categories.render()]
        why = say.label(table.why_not_numbers(column).message)
        return content if self.doubt else [*content, tag("p", why)]

    def _convert(self, kind: str, wanted: str) -> None:
        try:
            if wanted != kind:
                self._step("as_numbers" if wanted == "numeric" else "as_categories")
        except DataError as error:
            if error.message.key != "recode.decimal_or_thousands":
                raise
            self.doubt, self.store.refusal = error.message, None

    def _question(self, doubt: Message) -> Element:
        say, places = self.say, doubt.places
        answers = (
            button(
                spell(places[name], say),
                partial(self._answer, mark),
                say("recode.which_number_tip"),
            )
            for name, mark in (("point", "."), ("comma", ","))
        )
        return row(tag("span", say("recode.which_number", text=places["text"])), answers)

    def _answer(self, decimal: str, _: object) -> None:
        self._step("as_numbers", decimal=decimal)
