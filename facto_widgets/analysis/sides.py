"""The variables that a method crosses, and the analyses that it makes of them."""

from dataclasses import dataclass

from facto_widgets.tables.calls import Call
from facto_widgets.tables.labels import Label


@dataclass(frozen=True)
class Sides:
    names: list[Label]
    given_as: list[Label]
    """What the keywords call them, since a name given to a side of a mapping only renames it."""
    analyses: tuple[Call, ...]
    shows_rows: bool = True
    """Whether the rows on the map are those that `supplementary_rows` names."""

    def with_variable(self, side: int, variable: Label) -> list[Label]:
        """The keywords that put a variable on a side. The one that was there takes its place."""
        given = list(self.given_as)
        if variable in self.names:
            other = self.names.index(variable)
            given[side], given[other] = given[other], given[side]
        else:
            given[side] = variable
        return given
