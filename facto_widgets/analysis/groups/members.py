"""The groups of a solution, each with its separate analysis."""

from collections.abc import Iterator
from dataclasses import dataclass

from facto_widgets.analysis.groups.paths import Path, group_label
from facto_widgets.analysis.nodes import Block, Node
from facto_widgets.analysis.solution import Solution
from facto_widgets.tables.labels import Label


@dataclass(frozen=True)
class Member:
    """A group, as the global analysis sees it."""

    node: Node
    separate: Solution
    active: bool
    """Whether it and all its ancestors are."""
    reach: float
    """The product of its ancestors' weights."""
    dilation: int
    """The product of the numbers of active siblings along its path."""
    depth: int = 0
    """1 at the top of this analysis, which may itself be that of a group."""

    @property
    def path(self) -> Path:
        return self.node.path

    @property
    def label(self) -> Label:
        return group_label(self.path)

    def holds(self, block: Block) -> bool:
        return block.path[: len(self.path)] == self.path

    @property
    def is_leaf(self) -> bool:
        return not self.node.children


def members(solution: Solution) -> list[Member]:
    """Every group, parents before their children."""
    return list(
        _below(Member(solution.root, solution, active=True, reach=1.0, dilation=1), reach=1.0)
    )


def _below(parent: Member, reach: float) -> Iterator[Member]:
    solution, nodes = parent.separate, parent.node.children
    dilation = parent.dilation * sum(node.active for node in nodes)
    for node in nodes:
        separate = Solution(solution.sample, node, (), solution.max_axes)
        member = Member(
            node, separate, parent.active and node.active, reach, dilation, parent.depth + 1
        )
        yield member
        yield from _below(member, reach * node.weight)
