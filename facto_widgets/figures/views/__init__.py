"""The catalogue of views: what each needs of an analysis, and which options it has."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from facto_widgets.analysis.result import Analysis
from facto_widgets.figures.finishing import finished, with_own_words
from facto_widgets.figures.look import Look
from facto_widgets.figures.scene import Scene
from facto_widgets.figures.views import bars, dendrogram, maps, pairs, space
from facto_widgets.interpret.pairs import paired_variables
from facto_widgets.tables.labels import among
from facto_widgets.text import check_choice

EVERY_VIEW = ("style", "legend", "rename")
_PLANE = (
    *("axes", "axis_names", "rates", "color_by", "min_cos2", "variable_labels"),
    *("only", "omit", "offsets", "trails"),
)
_CLASSES = ("ellipses", "barycentres", "clustering", "class_names", "tree_top")
_ROWS = (*_PLANE, "selection", "row_labels", "shape_by", "fitted", *_CLASSES)
_REGIONS = ("regions", "gap_regions")
_GHOSTS = ("pinned", "ghosts")
_POINTS = (
    "color_by",
    "shape_by",
    "selection",
    "row_labels",
    "clustering",
    "class_names",
    "omit",
    "variable_labels",
)
_NAMED = (*_PLANE, "labels", "best")


@dataclass(frozen=True)
class View:
    draw: Callable[[Analysis, Look], Scene]
    own_options: tuple[str, ...]
    applies: Callable[[Analysis], object] = lambda analysis: True
    is_ready: Callable[[Look], object] = lambda look: True
    """Some views wait for a choice of the user's."""

    @property
    def options(self) -> tuple[str, ...]:
        return (*self.own_options, *EVERY_VIEW)


def _unscaled(analysis: Analysis) -> bool:
    return not np.allclose(analysis.variables.squared_distances, 1)


VIEWS = {
    "rows": View(maps.rows, (*_ROWS, "labels", "stars", *_REGIONS, *_GHOSTS)),
    "pinned": View(
        maps.pinned,
        (*_PLANE, "selection", "row_labels", "shape_by", "clustering", "class_names", "pinned"),
        is_ready=lambda look: look.pinned,
    ),
    "both": View(
        maps.both,
        (*_ROWS, "labels", "best", "scaling", "show", *_REGIONS, *_GHOSTS),
        lambda analysis: len(maps.on_plane(analysis)) > 1,
    ),
    "columns": View(
        maps.columns, (*_NAMED, *_CLASSES, "regions", *_GHOSTS), lambda a: len(a.columns)
    ),
    "categories": View(
        maps.categories,
        (*_NAMED, "show", "stars", *_REGIONS, *_GHOSTS),
        lambda a: len(a.categories),
    ),
    "circle": View(maps.circle, (*_NAMED, *_REGIONS, *_GHOSTS), lambda a: len(a.variables)),
    "covariances": View(maps.covariances, _NAMED, _unscaled),
    "biplot": View(maps.biplot, (*_ROWS, "labels", "best"), lambda a: len(a.variables)),
    "links": View(maps.links, _NAMED, lambda a: len(a.links)),
    "groups": View(maps.groups, _NAMED, lambda a: len(a.groups)),
    "partial_axes": View(maps.partial_axes, _NAMED, lambda a: len(a.partial_axes)),
    "space": View(space.space, (*_POINTS, "spanned_by", "turn"), lambda a: a.n_axes > 1),
    "correlations": View(
        pairs.correlations,
        ("axes", "variable_labels", "pair"),
        lambda a: len(paired_variables(a)) > 1,
    ),
    "pair": View(pairs.pair, (*_POINTS, "pair"), is_ready=lambda look: look.pair),
    "separate_eigenvalues": View(bars.separate_eigenvalues, (), lambda a: len(a.groups)),
    "eigenvalues": View(bars.eigenvalues, ("axes", "rates", "reference")),
    "contributions": View(
        bars.contributions,
        ("axes", "color_by", "selection", "of", "on", "clustering", "variable_labels"),
    ),
    "tree": View(dendrogram.dendrogram, ("selection", "clustering", "class_names")),
}


def available_views(analysis: Analysis, look: Look | None = None) -> list[str]:
    look = look or Look()
    return [name for name, view in VIEWS.items() if view.applies(analysis) and view.is_ready(look)]


def default_views(analysis: Analysis) -> tuple[str, str]:
    """The rows, beside whatever built the axes."""
    if among(analysis.variables.index, analysis.explanatory).any():
        if analysis.has_counts:
            return "both", "circle"
        is_of_answers = analysis.categories.is_active.any() > analysis.variables.is_active.any()
        return "categories" if is_of_answers else "rows", "circle"
    if analysis.has_counts:
        return "both", "groups" if len(analysis.groups) else "contributions"
    if analysis.variables.is_active.any():
        return "rows", "circle"
    if analysis.categories.is_active.any():
        return "rows", "categories"
    if len(analysis.variables):
        return "rows", "circle"
    return "rows", "groups" if len(analysis.groups) else "eigenvalues"


def view_title(name: str, analysis: Analysis) -> str:
    """The catalogue key of a view's name. Rows of counts are not individuals."""
    counted = name in ("rows", "both") and analysis.has_counts
    return f"view.{name}_of_counts" if counted else f"view.{name}"


def draw(name: str, analysis: Analysis, look: Look) -> Scene:
    check_choice("view", name, available_views(analysis, look))
    return finished(VIEWS[name].draw(analysis, with_own_words(look)), name, look)
