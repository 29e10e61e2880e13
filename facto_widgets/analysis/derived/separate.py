"""One group of an MFA, on its own."""

from dataclasses import replace

from facto_widgets.analysis.derived.derivation import derivation
from facto_widgets.analysis.groups.members import members
from facto_widgets.analysis.groups.paths import find_path
from facto_widgets.analysis.nodes import grow
from facto_widgets.analysis.result import Analysis
from facto_widgets.tables.labels import Label
from facto_widgets.text import Message


@derivation()
def separate(analysis: Analysis, group: Label) -> Analysis:
    """A group's separate analysis, which is also ``analysis.groups.separate[group]``."""
    found = {member.path: member for member in members(analysis.solution)}
    solution, notes = found[find_path(list(found), group)].separate, analysis.notes
    if solution.triplet.table.has_gaps:  # a supplementary group: on its own, it needs every cell
        root = grow(replace(solution.root.plan, active=True), solution.sample, [])
        solution = replace(solution, root=root or solution.root)
        notes = (*notes, Message("note.separate_gaps"))
    if analysis.solution.actual:
        actual = next(
            x for x in members(analysis.solution.observed) if x.path == solution.root.path
        )
        solution = replace(solution, actual=(actual.node, ()))
    origin = analysis.origin and replace(analysis.origin, permuted=None)
    own = replace(analysis, solution=solution, notes=notes, own_clouds={}, origin=origin)
    return replace(own, roles={c: role for c, role in own.coded_roles.items() if c in own.roles})
