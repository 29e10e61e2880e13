"""What every derived analysis shares: its place in the recipe, and the transformed triplet."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import wraps
from inspect import signature
from typing import Any, TypeVar, cast

from facto_widgets.analysis.nodes import Block, Node, Transform, triplet_of
from facto_widgets.analysis.result import Analysis
from facto_widgets.analysis.solution import Solution
from facto_widgets.engine.decomposition import decompose
from facto_widgets.engine.matrix import Matrix
from facto_widgets.tables.calls import Call, chained, plain
from facto_widgets.tables.checks import checked
from facto_widgets.text import DataError

Function = TypeVar("Function", bound=Callable[..., Any])
Offers = Callable[[Analysis], Iterable[tuple[Any, ...]]]
OFFERS: dict[str, Offers] = {}


def recorded(function: Function) -> Function:
    """For a method of a result: its call joins the recipe of the analysis that it returns."""
    parameters = signature(function)

    @wraps(function)
    def derive(parent: Any, *args: Any, **kwargs: Any) -> Any:
        given = parameters.bind(parent, *args, **kwargs)
        arguments = tuple(plain(each) for each in given.args[1:])
        while arguments and arguments[-1] is None:
            arguments = arguments[:-1]
        call = Call(function.__name__, arguments, plain(given.kwargs))
        return replace(function(parent, *args, **kwargs), recipe=parent.recipe.then(call))

    return cast(Function, chained(checked(derive)))


def derivation(offers: Offers = lambda analysis: ()) -> Callable[[Function], Function]:
    """Make a function a method of `Analysis`. The menu lists it with each of its `offers`."""

    def register(function: Function) -> Function:
        OFFERS[function.__name__] = offers
        setattr(Analysis, function.__name__, recorded(function))
        return function

    return register


def offered_derivations(analysis: Analysis) -> list[Call]:
    return [Call(name, given) for name, offers in OFFERS.items() for given in offers(analysis)]


def transformed(analysis: Analysis, learn: Callable[[Matrix], Transform]) -> Analysis:
    """The analysis of a changed table, with the same codings, rows and weights.

    `learn` is given each block of coded columns. What it returns also serves for new rows.
    """
    solution, sample = analysis.solution, replace(analysis.sample, derived=True)
    changes: dict[int, tuple[Transform, Matrix]] = {}

    def changed(block: Block) -> Block:
        if id(block.matrix) not in changes:  # a group shares its columns with its parent
            transform = learn(block.matrix)
            changes[id(block.matrix)] = transform, transform(block.matrix, sample)
        transform, matrix = changes[id(block.matrix)]
        return replace(block, matrix=matrix, transforms=(*block.transforms, transform))

    def solved(node: Node) -> Node:
        blocks = tuple(map(changed, node.blocks))
        decomposition = decompose(triplet_of(blocks, sample))
        if not len(decomposition.eigenvalues):
            raise DataError("error.no_inertia")
        children = tuple(map(solved, node.children))
        return replace(node, children=children, blocks=blocks, decomposition=decomposition)

    projected = tuple(map(changed, solution.supplementary))
    derived = Solution(sample, solved(solution.root), projected, solution.max_axes)
    return replace(analysis, solution=derived)
