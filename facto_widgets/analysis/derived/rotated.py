"""The first axes, turned so that each variable lies near one of them."""

from dataclasses import replace

from facto_widgets.analysis.derived.derivation import derivation, derived_from
from facto_widgets.analysis.origin import Origin
from facto_widgets.analysis.result import Analysis
from facto_widgets.engine.rotation import rotated
from facto_widgets.tables.checks import check_whole
from facto_widgets.text import DataError, Message

MOST_ROTATED = 50


def most_rotated(analysis: Analysis) -> int:
    """How many axes can turn: none of distances, which have no variables, or of a co-inertia."""
    solution = analysis.solution
    if solution.root.solver or any(x.coding.kind == "distances" for x in solution.root.blocks):
        return 0
    return min(len(solution.unturned.all_eigenvalues), MOST_ROTATED)


@derivation(title=lambda n_axes: Message("derived.rotate_title", count=n_axes))
def rotate(analysis: Analysis, n_axes: int) -> Analysis:
    """Varimax on the first axes, with Kaiser's normalisation. It keeps only those axes.

    >>> import facto_widgets as fw
    >>> fw.pca(fw.datasets.decathlon()).rotate(3).n_axes
    3
    """
    if (most := most_rotated(analysis)) < 2:
        raise DataError("derived.no_rotation")
    check_whole("n_axes", n_axes, 2, most)
    parent = analysis.solution.unturned
    axes = rotated(
        parent.root.decomposition.reaching(n_axes), parent.triplet.column_weights, n_axes
    )
    sample = replace(parent.sample, derived=True)
    solution = replace(parent.on_axes(axes), sample=sample, max_axes=max(parent.max_axes, n_axes))
    share = float(axes.eigenvalues.sum() / axes.inertia)
    question = Message("derived.rotate", count=n_axes, share=100 * share)
    origin = Origin(analysis, question, share, removed=analysis.removed)
    return derived_from(analysis, solution, origin)
