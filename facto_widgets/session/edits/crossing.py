"""From individuals to a table of counts, and back, with the same people counted the same way."""

from dataclasses import replace
from itertools import takewhile
from typing import Any

from facto_widgets.analysis.default_roles import ANSWERS, COUNTS, EITHER
from facto_widgets.analysis.method import METHODS, Method
from facto_widgets.analysis.recipe import Recipe
from facto_widgets.analysis.suiting import long_counts
from facto_widgets.session.state import Settings, State
from facto_widgets.tables.calls import Call
from facto_widgets.tables.labels import Label, Labels
from facto_widgets.tables.table import Table

AMOUNTS = "weights", "counts"
ROW_OPTIONS = (*AMOUNTS, "supplementary_rows")


def uncrossed(recipe: Recipe) -> tuple[Call, ...]:
    """The steps that give the table of individuals."""
    return tuple(takewhile(lambda step: step.name not in ("drop_rows", "cross"), recipe.steps))


def is_crossed(recipe: Recipe) -> bool:
    return bool(recipe.method.sides) or uncrossed(recipe) != recipe.steps


def individuals(recipe: Recipe) -> Table:
    table: Table = recipe.source.table(uncrossed(recipe))
    return table


def row_options(recipe: Recipe) -> dict[str, Any]:
    """What the individuals weigh, and which take no part, even once they have been crossed."""
    options = {name: recipe.get(name) for name in (AMOUNTS if is_crossed(recipe) else ROW_OPTIONS)}
    for step in recipe.steps[len(uncrossed(recipe)) :]:
        if step.name == "drop_rows":
            options["supplementary_rows"] = step.arguments[0]
        elif step.name == "cross":
            options |= step.keywords
    return {name: value for name, value in options.items() if value is not None}


def variables(recipe: Recipe) -> list[Label]:
    """The columns that can be crossed."""
    table = individuals(recipe)
    counts = long_counts(table)
    if is_crossed(recipe):
        reader = EITHER.reader(table) if counts is None else ANSWERS.reader(table, None)
    else:
        reader = recipe.reader()
    found = (
        c for c in table.columns if reader.kind(c) == "categorical" and not reader.held_back(c)
    )
    return [column for column in found if column in reader.declared or column != counts]


def holds_individuals(recipe: Recipe) -> bool:
    """Whether a table of counts must be made from two columns, rather than read in the numbers."""
    table, categorical = individuals(recipe), variables(recipe)
    usual = COUNTS.reader(table).usual_roles()
    numbers = [c for c, role in usual.items() if role == "active" and c not in categorical]
    weighted = bool(row_options(recipe).keys() & AMOUNTS)
    return len(categorical) >= 2 and (
        weighted or long_counts(table) is not None or len(categorical) >= len(numbers)
    )


def amounts(recipe: Recipe) -> dict[str, Any]:
    """The weights or counts in use or, failing them, the counts of a table in long form."""
    if chosen := {name: x for name, x in row_options(recipe).items() if name in AMOUNTS}:
        return chosen
    column = long_counts(individuals(recipe))
    return {} if column is None else {"counts": column}


def sides_of(recipe: Recipe) -> list[Any]:
    """The variable, or the variables, on each side of a crossed table."""
    steps = (list(step.arguments) for step in recipe.steps if step.name == "cross")
    return next(steps, [recipe.get(option) for option in recipe.method.sides])


def crossed(recipe: Recipe, method: Method, sides: list[Any], weighing: dict[str, Any]) -> Recipe:
    """The individuals, less the supplementary ones, crossed by the method itself or beforehand."""
    steps, table = uncrossed(recipe), individuals(recipe)
    if aside := table.name_rows(table.find_rows(row_options(recipe).get("supplementary_rows"))):
        steps = (*steps, Call("drop_rows", (aside,)))
    fresh = method_on(recipe, method, steps)
    if method.sides:
        return fresh.with_options(**dict(zip(method.sides, sides, strict=False)), **weighing)
    return replace(fresh, steps=(*steps, Call("cross", tuple(sides[:2]), weighing)))


def method_on(recipe: Recipe, method: Method, steps: tuple[Call, ...]) -> Recipe:
    """A method with its defaults, on the same source."""
    derivations = (method.usual,) if method.usual else ()
    return Recipe(recipe.source, method.name, steps=steps, derivations=derivations)


def cross(state: State, rows: Labels, columns: Labels, **weighing: Any) -> Settings:
    sides = [
        side[0] if isinstance(side, list) and len(side) == 1 else side for side in (rows, columns)
    ]
    method = next(each for each in METHODS.values() if each.kinds == COUNTS)
    return replace(state.settings, recipe=crossed(state.recipe, method, sides, weighing))
