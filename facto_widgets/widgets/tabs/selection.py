"""The Selection tab: what sets the selected rows apart, and why a point lies where it does."""

import numpy as np
import pandas as pd

from facto_widgets.analysis.clouds import Cloud
from facto_widgets.figures import cards
from facto_widgets.figures.sheets.sheet import number_spec
from facto_widgets.interpret.characterize import describe_rows
from facto_widgets.interpret.significance import hotelling
from facto_widgets.interpret.terms import EXPLAINED, terms
from facto_widgets.session.edits import recoding, showing
from facto_widgets.tables.labels import Label
from facto_widgets.text import DataError
from facto_widgets.text.markup import Content, Element, tag
from facto_widgets.widgets.parts.board import one_role
from facto_widgets.widgets.parts.controls import button, row, text_field
from facto_widgets.widgets.parts.labels import label_editor
from facto_widgets.widgets.parts.questions import offers
from facto_widgets.widgets.parts.status import row_role_buttons
from facto_widgets.widgets.tabs.tab import Tab

TRAITS = 14
NOTABLE = 0.5


class SelectionTab(Tab):
    name = ""

    def render(self) -> Element:
        look, say = self.look, self.say
        if not len(look.selection) and not look.focus:
            return tag("p.fw-quiet", say("ui.nothing_selected"))
        inputs = (
            self.analysis,
            look.selection,
            look.focus,
            look.axes,
            look.wording,
            look.axis_names,
        )
        return tag(
            "div",
            tag("p", self._names()),
            self._actions(),
            one_role(
                self,
                [
                    x[0] if cloud == "categories" else x
                    for cloud, x in look.focus
                    if cloud != "groups"
                ],
            ),
            offers(self),
            label_editor(self),
            tag("div.fw-cards", self.remember("cards", self._cards, *inputs)),
        )

    def _names(self) -> str:
        look, say = self.look, self.say
        rows, others = look.selection, [label for _, label in look.focus]
        some = self.analysis.rows.labels_at(rows[:8])
        listed = ", ".join(map(say.label, some)) + ("…" if len(rows) > len(some) else "")
        parts = [say("ui.selected_points", names=others)] if others else []
        if len(rows):
            parts.append(say("ui.selected_rows", count=len(rows), names=listed))
        return " ".join(parts)

    def _actions(self) -> Element:
        say, look, actions = self.say, self.look, row_role_buttons(self)
        columns = sum(cloud == "columns" for cloud, _ in look.focus)
        if recoding.can_recode(self.state):
            mergeable = self.analysis.is_of_counts and (columns or len(look.selection)) > 1
            if len(look.selection) > 1:
                actions.append(
                    button(
                        say("ui.isolate"),
                        self.do(recoding.isolate_selection),
                        say("ui.isolate_tip"),
                    )
                )
            if len(look.selection) or mergeable:
                actions.append(
                    text_field(self.name, self.setting("name"), say("ui.name_tip"), say("ui.name"))
                )
            if len(look.selection):
                actions.append(
                    button(say("ui.keep_variable"), self._keep, say("ui.keep_selection_tip"))
                )
            if mergeable:
                actions.append(button(say("ui.merge"), self._merge, say("ui.merge_lines_tip")))
        return row(
            actions, button(say("ui.clear"), self.do(showing.select, {}), say("ui.clear_tip"))
        )

    def _keep(self, _: object) -> None:
        self.do(
            recoding.keep_selection, self.name.strip() or self.say("ui.default_selection_name")
        )(None)
        self.name = ""

    def _merge(self, _: object) -> None:
        self.do(recoding.merge_lines, self.name.strip())(None)
        self.name = ""

    def _cards(self) -> list[Content]:
        look, analysis = self.look, self.analysis
        name = look.focus[0][0] if look.focus else "rows"
        chosen, found = (
            look.chosen(analysis, name),
            [self._profile(), self._traits(), self._hotelling()],
        )
        if name == "links" and len(numeric := look.chosen(analysis, "variables")):
            name, chosen = "variables", numeric
        if name in EXPLAINED and len(chosen) == 1 and len(look.focus) <= 1:
            found += [self._why(name, int(chosen[0]), axis) for axis in look.axes]
        return found

    def _card(self, title: str, tip: str, *content: Content) -> Element:
        return tag("section.fw-card", tag("header", tag("strong", title, title=tip)), content)

    def _profile(self) -> Content:
        """The selected rows' counts as shares, beside the mean profile."""
        analysis, say, rows = self.analysis, self.say, self.look.selection
        columns = analysis.columns.index[analysis.columns.is_active]
        if not len(columns) or not len(rows):
            return None
        counts = analysis.sample.table.cells(columns.tolist())
        own, mean = counts[rows].sum(axis=0), counts[analysis.rows.is_active].sum(axis=0)
        return self._card(
            say("ui.profile"),
            say("term.row_profiles_tip"),
            cards.profile(columns, own / own.sum(), mean / mean.sum(), say),
        )

    def _traits(self) -> Content:
        analysis, say, rows = self.analysis, self.say, self.look.selection
        active = analysis.sample.active[rows]
        if not active.any() or (len(rows) == 1 and not self.look.focus) or not self.has_variables:
            return None
        codes = np.zeros(len(analysis.rows), np.intp)
        codes[rows] = 1
        own = [label[0] for cloud, label in self.look.focus if cloud == "categories"]
        description = describe_rows(analysis, codes, [0, 1], without=own if len(own) == 1 else [])
        left = tag("p.fw-quiet", say("ui.only_active")) if not active.all() else None
        return self._card(
            say("ui.apart"), say("term.v_test_tip"), cards.traits(description, 1, say, TRAITS), left
        )

    def _hotelling(self) -> Content:
        pairs, say = [label for cloud, label in self.look.focus if cloud == "categories"], self.say
        if len(pairs) != 2 or pairs[0][0] != pairs[1][0]:
            return None
        try:
            test = hotelling(self.analysis, pairs[0][0], pairs[0][1], pairs[1][1], self.look.axes)
            text = say("ui.hotelling_result", names=pairs, t2=test.t2, p=say.p_text(test.p_value))
        except DataError as error:
            text = say.label(error.message)
        lines = (tag("p", x) for x in (text, *self._deviations(*pairs)))
        return self._card(say("ui.hotelling"), say("ui.hotelling_tip"), lines)

    def _deviations(self, first: tuple[Label, Label], second: tuple[Label, Label]) -> list[str]:
        table = self.analysis.scaled_deviations(first[0]).abs()
        lines = table[[{first[1], second[1]} == set(pair) for pair in table.index]]
        return [
            self.say(
                "derived.notable_deviation" if value >= NOTABLE else "derived.deviation",
                axis=axis,
                value=value,
            )
            for axis in self.look.axes
            for value in lines[axis]
        ]

    def _why(self, name: str, position: int, axis: int) -> Element:
        analysis, say, s = self.analysis, self.say, axis - 1
        cloud, parts = analysis.cloud(name), terms(analysis, name, position, s)
        describe = (
            (lambda variable: self._value_and_mean(position, variable)) if name == "rows" else None
        )
        spec = number_spec(cloud.positions)
        usual = "ui.expected" if analysis.is_of_counts else "ui.mean"
        titles = (
            [say("ui.value"), say(usual)]
            if describe and all(x in analysis.sample.table for x in parts.index)
            else []
        )
        bars = cards.signed_bars(
            parts,
            say,
            "+" + spec,
            total=say("term.coordinate"),
            extra=(titles, describe) if titles and describe else None,
        )
        title = say("ui.why", axis=self.look.axis_title(analysis, axis))
        return self._card(title, say("ui.why_tip"), bars, self._worked(cloud, position, s))

    def _value_and_mean(self, position: int, variable: Label) -> list[str]:
        """For a category, the share of the rows that hold it stands for the mean."""
        analysis, say = self.analysis, self.say
        sample = analysis.sample
        value = sample.table[variable].iloc[position]
        if variable in sample.active_columns.get("categorical", []):
            codes = sample.table.answers(variable).codes
            share = 100 * sample.weights @ (codes == codes[position])
            return [
                say("word.missing") if pd.isna(value) else say.label(value),
                say.number(share, ".0%"),
            ]
        values = sample.table.numbers([variable])[:, 0]
        present = ~np.isnan(values) * sample.weights
        mean = np.nan_to_num(values) @ present / present.sum()
        if variable in sample.active_columns.get("counts", []):
            mean = values[sample.active].sum() * sample.masses[position]
        return [say.number(values[position], ".5g"), say.number(mean, ".4g")]

    def _worked(self, cloud: Cloud, position: int, s: int) -> list[Content]:
        say, coordinate = self.say, float(cloud.positions[position, s])
        figures = {
            "weight": float(cloud.weights[position]),
            "eigenvalue": float(cloud.eigenvalues[s]),
        }
        lines = []
        if cloud.is_active[position]:
            result = float(cloud.contributions_on([s])[position, 0])
            # What the formula squares: for a category outside MCA, that is not its barycentre.
            root = (result / 100 * figures["eigenvalue"] / figures["weight"]) ** 0.5
            plain = np.isclose(root, abs(coordinate))
            key = "ui.worked_contribution" if plain else "ui.worked_inertia"
            lines.append(
                (
                    "contribution",
                    say(
                        key,
                        **figures,
                        coordinate=abs(coordinate),
                        inertia=result / 100 * figures["eigenvalue"],
                        result=result,
                    ),
                )
            )
        distance, result = (
            float(cloud.squared_distances[position]) ** 0.5,
            float(cloud.cos2_on([s])[position, 0]),
        )
        lines.append(
            (
                "cos2",
                say("ui.worked_cos2", coordinate=abs(coordinate), distance=distance, result=result),
            )
        )
        return [tag("p.fw-formula", text, title=say(f"term.{name}_tip")) for name, text in lines]
