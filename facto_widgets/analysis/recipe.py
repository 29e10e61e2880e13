"""An analysis as a value, which runs, changes and prints itself as Python."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from facto_widgets.analysis.default_roles import EITHER, Reader
from facto_widgets.analysis.method import METHODS, Method, find_method
from facto_widgets.analysis.options import read_passive
from facto_widgets.analysis.source import Source
from facto_widgets.tables.calls import CHAINED, Call, without_defaults
from facto_widgets.tables.checks import parameters_of
from facto_widgets.tables.indicators import find_indicators, joining
from facto_widgets.tables.labels import as_list
from facto_widgets.tables.literals import Code, literal
from facto_widgets.tables.table import Table
from facto_widgets.text import DataError, Message

MANY_COLUMNS = 30


@dataclass(frozen=True, eq=False)
class Recipe:
    source: Source
    name: str
    """Its method's."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """The keywords that differ from the method's defaults."""
    steps: tuple[Call, ...] = ()
    """The recoding that comes before the method."""
    derivations: tuple[Call, ...] = ()
    """The calls that follow it, such as ``.summed()`` or ``.separate("taste")``."""
    flipped: frozenset[int] = frozenset()

    @property
    def method(self) -> Method:
        return find_method(self.name)

    @property
    def table(self) -> Any:
        """What the method is given."""
        return self.source.table(self.steps)

    def accepts(self, option: str) -> bool:
        return option in self.method.options

    def require(self, option: str) -> None:
        if not self.accepts(option):
            method = Message(f"method.{self.name}_short")
            raise DataError("ui.not_for_method", option=option, method=method)

    def get(self, option: str) -> Any:
        """None if the method has no such option."""
        parameter = self.method.options.get(option)
        return self.options.get(option, parameter.default if parameter else None)

    def reader(self) -> Reader:
        return (self.method.kinds or EITHER).reader(self.table, self.get("categorical"))

    def agrees(self, other: "Recipe", option: str) -> bool:
        first, second = self.get(option), other.get(option)
        return first is second or literal(first) == literal(second)

    def fits_as(self, other: "Recipe") -> bool:
        """Whether both give the same analysis, whichever way its axes face."""
        return (self.name, self.steps, self.derivations) == (
            other.name,
            other.steps,
            other.derivations,
        ) and all(self.agrees(other, option) for option in {*self.options, *other.options})

    def asks_as(self, other: "Recipe") -> bool:
        """Whether both put the same kinds of question to their tables."""
        return [x.name for x in self.derivations] == [x.name for x in other.derivations]

    def with_options(self, **changes: Any) -> "Recipe":
        return replace(
            self, options=without_defaults(self.method.plan, {**self.options, **changes})
        )

    def then(self, call: Call) -> "Recipe":
        return replace(self, derivations=(*self.derivations, call), flipped=frozenset())

    def call(self, own_table: bool = False) -> Call:
        """All that follows the steps. With its `own_table`, it runs beside any other."""
        call = Call(self.name, keywords=self.options)
        if own_table:
            call = replace(call, table=Source(self.table).frames)
        for derivation in self.derivations:
            call = replace(derivation, on=call, is_method=True)
        return call.then("flip", *sorted(self.flipped)) if self.flipped else call

    def python(self, data: str, rewrite: Callable[[Call], Call]) -> list[str]:
        """Lines that bind ``analysis``, and leave as it is the table that `data` gives."""
        own = "recoded" if data == "table" else "table"
        lines, table = ([], data) if data.isidentifier() else ([f"{own} = {data}"], own)
        for step in self.steps:
            lines.append(f"{own} = {rewrite(step).source(table)}")
            table = own
        call = _with_brief_columns(rewrite(self.call()), self.table, table)
        return [*lines, f"analysis = {call.source(table)}"]

    def run(self) -> Any:
        """The result, whose own recipe also records what was decided on the way."""
        if (other := self.method.variant(self.options)) and other != self.name:
            return replace(self, name=other, options={}).with_options(**self.options).run()
        join = self._joining()
        start = replace(self, steps=self.steps + join, derivations=(), flipped=frozenset())
        table = start.table
        if isinstance(table, Table) and not self.method.takes_sparse:
            table = table.dense()
        result = self.method.plan(table, **self.options)
        if (found := METHODS.get(result.method)) and found.family == self.method.family:
            start = replace(start, name=found.name)
        if any(not isinstance(x, tuple | list) for x in as_list(self.get("passive"))):
            start = start.with_options(passive=read_passive(start.table, self.get("passive")))
        said = (Message("note.joined", columns=list(step.arguments[0])) for step in join)
        result = replace(result, recipe=start, notes=(*said, *result.notes))
        for call in self.derivations:
            result = replace(call, is_method=True).run_on(result, start.table)
        return result.flip(*self.flipped) if self.flipped else result

    def _joining(self) -> tuple[Call, ...]:
        """Indicators are read as the variable that they spell out, unless one of them is named."""
        if not self.method.joins_indicators:
            return ()
        lists = map(self.get, ("active", "supplementary", "categorical"))
        named = [label for labels in lists for label in as_list(labels)]
        if any(isinstance(label, bool) for label in named):  # a mask names them all
            return ()
        if self.get("active") is not None:  # what is named nowhere is left out
            found = find_indicators(self.table)
            named += [column for name in found if name not in named for column in found[name]]
        return joining(self.table, named)


def _with_brief_columns(call: Call, table: Any, name: str) -> Call:
    """Where nearly all of many columns are active, the code names the others."""
    if call.on:
        return replace(call, on=_with_brief_columns(call.on, table, name))
    active = call.keywords.get("active")
    if not (isinstance(table, Table) and isinstance(active, list) and len(active) > MANY_COLUMNS):
        return call
    chosen = set(active)
    others = [column for column in table.columns if column not in chosen]
    if 2 * len(others) > len(active) or active != [c for c in table.columns if c in chosen]:
        return call
    # An array has no labels to ask for.
    count = len(table.columns)
    columns = f"range({count})" if table.columns == [*range(count)] else f"{name}.columns"
    code = Code(f"[x for x in {columns} if x not in {literal(others)}]")
    return replace(call, keywords={**call.keywords, "active": code})


TITLES: dict[str, Callable[..., Message]] = {}
"""For the derivations whose arguments are more than a name, from those arguments to a title."""


def title(call: Call) -> Message:
    """What a derivation gives, in words."""
    if call.name in TITLES and (call.arguments or call.keywords):
        return TITLES[call.name](*call.arguments, **call.keywords)
    names = list(parameters_of(CHAINED[call.name]))[1:]
    places = dict(zip(names, call.arguments, strict=False)) | dict(call.keywords)
    return Message(f"method.{call.name}_of" if places else f"method.{call.name}", **places)
