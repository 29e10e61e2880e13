"""A method as data: all that the explorer, the transformer and the contract suite know of it."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from inspect import Parameter
from typing import Any

from facto_widgets.analysis.default_roles import Kinds
from facto_widgets.tables.calls import Call
from facto_widgets.tables.checks import parameters_of
from facto_widgets.tables.labels import Label
from facto_widgets.tables.table import Table
from facto_widgets.text import Message, check_choice


@dataclass(frozen=True)
class Suggestion:
    """Why a method suits a table, and the keywords that it then needs."""

    rank: int
    """The highest is taken: 1 for the kinds of the columns, more for a surer sign."""
    reasons: tuple[Message, ...]
    options: Mapping[str, Any] = field(default_factory=dict)
    roles: tuple[Message, ...] = ()
    """What it does with the other columns, unless it is told."""


@dataclass(frozen=True)
class Method:
    plan: Callable[..., Any]
    """From a table and keywords to the result. Its signature declares the options."""
    kinds: Kinds | None = None
    """None if its columns take no roles, as those of distances do not."""
    controls: tuple[str, ...] = ()
    """Options of its own that the Coding tab offers: booleans, or those typed as a `Literal`."""
    joins_indicators: bool = False
    takes_sparse: bool = False
    """The others get a sparse table written out."""
    sides: tuple[str, ...] = ()
    """The options that each name a variable to cross."""
    usual: Call | None = None
    """If its result holds several analyses, the one to show first."""
    same_as: str | None = None
    """The method whose entry in the menu it shares."""
    variant: Callable[[Mapping[str, Any]], str | None] = lambda options: None
    """The method to run in its place, given these options."""
    prepare: Callable[[Any], Any] = lambda data: data
    """From other forms of input to a table."""
    keeps_rows: bool = False
    """Whether placing a new row needs the active ones."""
    applies: Callable[[Table], bool] = lambda table: True
    """Whether the menu lists it."""
    suggests: Callable[[Table, Collection[Label]], Suggestion | None] = lambda table, named: None
    """For a table, of which the user has named some columns."""
    might_suit: Callable[[Table, list[Label]], bool] = lambda table, columns: False
    """Whether to offer it beside an analysis that takes these columns for measures."""

    @property
    def name(self) -> str:
        return self.plan.__name__

    @property
    def family(self) -> str:
        return self.same_as or self.name

    @cached_property
    def options(self) -> dict[str, Parameter]:
        return dict(list(parameters_of(self.plan).items())[1:])


METHODS: dict[str, Method] = {}
"""In the order of the menu."""


def find_method(name: str) -> Method:
    check_choice("method", name, METHODS)
    return METHODS[name]
