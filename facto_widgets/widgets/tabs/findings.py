"""The Reading tab: findings that light up their elements, and apply their remedies."""

from dataclasses import replace
from functools import partial

import numpy as np

from facto_widgets.figures.look import reading_of
from facto_widgets.interpret.reading import paragraphs
from facto_widgets.interpret.reading.finding import Finding, Remedy
from facto_widgets.session.edits import groups, recoding, roles, showing
from facto_widgets.session.state import Settings, State
from facto_widgets.tables.calls import Call
from facto_widgets.text.markup import Content, Element, tag
from facto_widgets.widgets.parts.controls import button
from facto_widgets.widgets.tabs.tab import Tab

HOME_VIEWS = {
    "rows": ("rows", "both", "biplot"),
    "columns": ("both", "columns"),
    "variables": ("circle", "biplot", "covariances", "links"),
    "categories": ("categories", "both"),
    "links": ("links",),
    "groups": ("groups",),
    "partial_axes": ("partial_axes",),
}


def light_up(state: State, finding: Finding) -> Settings:
    """Select a finding's elements, on a plane and in a view where they can be seen."""
    settings = showing.select(state, {finding.cloud: np.array(finding.positions, np.intp)})
    if finding.axis and finding.axis not in state.look.axes:
        settings = settings.with_look(axes=showing.set_axis(state, 1, finding.axis).look.axes)
    homes = HOME_VIEWS[finding.cloud]
    if not set(homes) & set(settings.views):
        settings = replace(settings, views=(settings.views[0], homes[0]))
    return settings


def apply(state: State, finding: Finding, remedy: Remedy) -> Settings:
    positions = np.array(finding.positions, np.intp)
    match remedy.action, finding.cloud:
        case "set_aside", "rows":
            return roles.set_rows(state, positions, active=False)
        case "set_aside", "groups":
            return groups.set_role(
                state, state.analysis.groups.groups[positions[0]], "supplementary"
            )
        case "set_aside", _:
            return roles.set_columns(state, dict.fromkeys(finding.elements, "supplementary"))
        case "passive", _:
            return roles.set_passive(state, list(remedy.arguments), passive=True)
        case "merge", _:
            variable, *levels = remedy.arguments
            return recoding.recode(state, Call("merge_categories", (variable, levels)))
        case "scale", _:
            return state.settings.with_options(scale=True)
        case "cluster_axes", _:
            return showing.set_cut(state, n_axes=remedy.arguments[0])
        case "plane", _:
            return showing.show(state, axes=remedy.arguments)
    return showing.show(state, color_by=remedy.arguments[0])


class ReadingTab(Tab):
    def render(self) -> Element:
        analysis, look = self.analysis, self.look
        reading = self.remember(
            "reading",
            lambda: reading_of(analysis, look),
            *(analysis, look.wording, look.axes, look.clustering, look.class_names),
        )
        sections = (
            tag(
                "section",
                tag("h4", title),
                tag(
                    "div",
                    (tag("p", map(partial(shown, self), own)) for own in paragraphs(findings)),
                ),
                (each.evidence.markup(look.say) for each in findings if each.evidence),
            )
            for title, findings in reading.sections()
        )
        return tag("div.fw-prose", sections, tag("p.fw-quiet", self.say("ui.reading_hint")))


def shown(tab: Tab, finding: Finding) -> Content:
    """Its sentences, which light up its elements, and a button for each remedy."""
    say, words = tab.say, " ".join(map(tab.say.label, finding.sentences))
    text = tag("span", words)
    if finding.positions:
        handler = tab.while_current(tab.do(light_up, finding))
        text = tag(
            "span.fw-finding",
            words,
            on_click=handler,
            role="button",
            tabindex=0,
            title=say("ui.finding_tip"),
        )
    remedies: Content = (
        [
            button(
                say.label(remedy.label),
                tab.while_current(tab.do(apply, finding, remedy)),
                say("ui.remedy_tip"),
            ),
            " ",
        ]
        for remedy in finding.remedies
    )
    return [text, " ", remedies]
