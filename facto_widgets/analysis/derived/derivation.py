"""What every derived analysis shares: its place in the recipe, and the transformed triplet."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import wraps
from inspect import signature
from typing import Any, TypeVar, cast

from facto_widgets.analysis.nodes import Block, Node, Transform, triplet_of
from facto_widgets.analysis.origin import Origin
from facto_widgets.analysis.recipe import TITLES, Recipe
from facto_widgets.analysis.result import Analysis
from facto_widgets.analysis.solution import Solution
from facto_widgets.engine.arrays import Ints
from facto_widgets.engine.decomposition import decompose
from facto_widgets.engine.matrix import Matrix
from facto_widgets.tables.calls import Call, chained
from facto_widgets.tables.checks import checked
from facto_widgets.tables.literals import plain
from facto_widgets.tables.table import Table
from facto_widgets.text import DataError, Message

Function = TypeVar("Function", bound=Callable[..., Any])
Offers = Callable[[Analysis], Iterable[tuple[Any, ...]]]
OFFERS: dict[str, Offers] = {}


def recorded(function: Function) -> Function:
    """For a method of a result: its call joins the recipe of the analysis that it returns."""
    parameters = signature(function)

    @wraps(function)
    def derive(parent: Any, *args: Any, **kwargs: Any) -> Any:
        given = parameters.bind(parent, *args, **kwargs)
        arguments = tuple(map(plain_argument, given.args[1:]))
        while arguments and arguments[-1] is None:
            arguments = arguments[:-1]
        keywords = plain(given.kwargs)
        result = function(parent, *arguments, **keywords)
        call = Call(function.__name__, written(parent.recipe, arguments), keywords)
        return replace(result, recipe=parent.recipe.then(call))

    return cast(Function, chained(checked(derive)))


def plain_argument(value: Any) -> Any:
    return value if isinstance(value, Analysis) else plain(value)


def written(recipe: Recipe, arguments: Iterable[Any]) -> tuple[Any, ...]:
    """Another analysis becomes its call, which brings its table unless that is the recipe's."""

    def call(other: Recipe) -> Call:
        own, theirs = recipe.table, other.table
        shared = isinstance(own, Table) and isinstance(theirs, Table)
        return other.call(not (shared and own.equals(theirs)))

    return tuple(call(x.recipe) if isinstance(x, Analysis) else x for x in arguments)


def derivation(
    offers: Offers = lambda analysis: (), title: Callable[..., Message] | None = None
) -> Callable[[Function], Function]:
    """Make a function a method of `Analysis`. The menu lists it with each of its `offers`."""

    def register(function: Function) -> Function:
        OFFERS[function.__name__] = offers
        if title:
            TITLES[function.__name__] = title
        setattr(Analysis, function.__name__, recorded(function))
        return function

    return register


def offered_derivations(analysis: Analysis) -> list[Call]:
    return [Call(name, given) for name, offers in OFFERS.items() for given in offers(analysis)]


def transformed(
    solution: Solution, learn: Callable[[Matrix], Transform], rows: Ints | None = None
) -> Solution:
    """The solution of a changed table, with the same codings and column weights.

    `learn` is given each block of coded columns, on these `rows`. What it returns also serves for
    new rows. A group that is left with no inertia is no longer one.
    """
    sample = replace(solution.sample if rows is None else solution.sample.take(rows), derived=True)
    changes: dict[int, tuple[Transform, Matrix]] = {}
    if rows is None:
        sample.table.check_every_cell()

    def changed(block: Block) -> Block:
        if id(block.matrix) not in changes:  # a group shares its columns with its parent
            matrix = block.matrix if rows is None else block.matrix.take(rows)
            transform = learn(matrix)
            changes[id(block.matrix)] = transform, transform(matrix, sample)
        transform, matrix = changes[id(block.matrix)]
        return replace(block, matrix=matrix, transforms=(*block.transforms, transform))

    def solved(node: Node) -> Node | None:
        blocks = tuple(map(changed, node.blocks))
        children = tuple(filter(None, map(solved, node.children)))
        wanted = solution.max_axes if node is solution.root else None
        triplet = triplet_of(blocks, sample)
        axes = node.solver(children, sample) if node.solver else decompose(triplet, wanted)
        if not len(axes.eigenvalues):
            return None
        return replace(node, children=children, blocks=blocks, decomposition=axes)

    if not (root := solved(solution.root)):
        raise DataError("derived.nothing_left")
    return Solution(sample, root, tuple(map(changed, solution.supplementary)), solution.max_axes)


def table_inertia(solution: Solution) -> float:
    """That of its coded table, whatever its axes make largest."""
    if solution.root.decomposition.criterion is None:
        return solution.inertia
    triplet = solution.triplet
    return float(triplet.table.variances(triplet.row_weights) @ triplet.column_weights)


def _share_of_first(analysis: Analysis) -> float:
    """Of the inertia of the table that the chain began with, which a rotation leaves whole."""
    if not (origin := analysis.origin) or analysis.solution.root.solver:
        return 1.0
    return (1.0 if analysis.is_rotated else origin.share) * _share_of_first(origin.parent)


def derived_from(parent: Analysis, solution: Solution, origin: Origin, *notes: Message) -> Analysis:
    """What the parent's method placed beside its own axes does not carry over."""
    if (earlier := _share_of_first(parent)) < 1 - 1e-9 and not solution.root.solver:
        whole = origin.share * earlier
        question = Message("derived.in_chain", question=origin.question, share=100 * whole)
        origin = replace(origin, question=question)
    return replace(
        parent,
        solution=solution,
        origin=origin,
        notes=(*parent.notes, *notes),
        own_clouds={},
    )
