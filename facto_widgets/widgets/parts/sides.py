"""The controls of a method that crosses variables: which analysis, and which variable where."""

from facto_widgets.analysis.recipe import title
from facto_widgets.session.edits import deriving, methods
from facto_widgets.tables.table import Table
from facto_widgets.text.markup import Content, tag
from facto_widgets.widgets.parts.controls import select
from facto_widgets.widgets.parts.part import Part


class SidesMenus(Part):
    def render(self) -> Content:
        say, recipe, sides = self.say, self.state.recipe, self.analysis.sides
        if not sides:
            return None
        shown, table = recipe.derivations[0], recipe.table
        places = dict(zip(recipe.method.sides, sides.names, strict=True))
        analyses = {call: say.label(title(call)) for call in sides.analyses}
        others = table.columns_of("categorical") if isinstance(table, Table) else []
        variables = {name: say.label(name) for name in [*sides.names, *others]}
        choose = self.do_with(deriving.derive)
        return tag(
            "section.fw-zone.fw-form",
            select(analyses, shown, choose, say("ui.analysis_tip"), say("ui.analysis")),
            tag("p.fw-question", say(f"{title(shown).key}_question", **places)),
            (
                select(
                    variables,
                    name,
                    self.do_with(methods.give_side, k),
                    say("ui.side_tip"),
                    say(f"ui.side_{side}"),
                )
                for k, (side, name) in enumerate(places.items())
            ),
        )
