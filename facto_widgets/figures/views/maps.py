"""Maps: each draws the clouds of one space, whatever method made them."""

from dataclasses import replace

import numpy as np

from facto_widgets.analysis.clouds import Cloud
from facto_widgets.analysis.result import Analysis
from facto_widgets.engine.arrays import Floats
from facto_widgets.figures import ornaments, palette, regions
from facto_widgets.figures.colouring import CROWD
from facto_widgets.figures.drawing import Drawing
from facto_widgets.figures.ghosts import add_ghosts
from facto_widgets.figures.look import Look
from facto_widgets.figures.scene import Axis, Scene, paths, rectangles
from facto_widgets.figures.views.dendrogram import add_tree_top
from facto_widgets.interpret.matching import match_rows

FEW_CATEGORIES = 12
PARTIAL_AXES = 2
LONGEST_ARROW = 2


def _add_cloud(
    drawing: Drawing, name: str, scale: Floats | float = 1.0, only: np.ndarray | None = None
) -> None:
    """A cloud of the factor plane, with all that goes round it."""
    positions = drawing.analysis.cloud(name).positions
    if not len(positions) or (only is not None and not len(only)):
        return
    points = drawing.place(positions if isinstance(scale, float) else positions * scale)
    drawing.add_points(name, points, only)
    ornaments.add_trails(drawing, name)
    add_ghosts(drawing, name, scale)
    regions.add_regions(drawing, name, scale)
    if name == "rows":
        ornaments.add_fitted(drawing, scale)
    if classes := drawing.colouring.classes(name):
        ornaments.add_outlines(drawing, name, points, classes)
        if drawing.look.display.barycentres:
            ornaments.add_centres(drawing, name, points, classes)
    elif (
        name == "rows"
        and drawing.look.display.ellipses
        and not drawing.colouring.classes("columns")
    ):
        drawing.notes.append(drawing.look.say("view.nothing_to_outline"))
    add_tree_top(drawing, name, points)


def _add_barycentres(drawing: Drawing) -> None:
    """A few supplementary categories among the rows, unless the rows' colours show classes."""
    cloud = drawing.analysis.categories
    few = 0 < len(cloud) <= FEW_CATEGORIES and not cloud.is_active.any()
    if (
        few
        and drawing.look.display.barycentres
        and not drawing.colouring.classes("rows")
        and cloud.scaling == "rows"
    ):
        _add_cloud(drawing, "categories")


def on_plane(analysis: Analysis) -> dict[str, Cloud]:
    return {name: cloud for name, cloud in analysis.clouds.items() if cloud.space == "plane"}


def has_dual(analysis: Analysis) -> bool:
    """Whether the rows and another cloud each lie at the dilated barycentres of the other."""
    return any(c.scaling == "columns" and c.is_active.any() for c in on_plane(analysis).values())


def rows(analysis: Analysis, look: Look) -> Scene:
    drawing = Drawing(analysis, look)
    _add_cloud(drawing, "rows")
    _add_barycentres(drawing)
    ornaments.add_stars(drawing, "rows")
    if len(look.chosen(analysis, "categories")):
        ornaments.add_stars(drawing, "categories")
    return drawing.scene()


def pinned(analysis: Analysis, look: Look) -> Scene:
    """Today's rows, with their colours and selection, on the axes of the pinned analysis."""
    other = look.pinned or analysis
    own = replace(look, axis_names={}, axes=look.axes_in(other))
    drawing, places = Drawing(analysis, look), match_rows(analysis, other)
    points = Drawing(other, own).place(other.rows.positions)
    drawing.add_points("rows", points[places], np.flatnonzero(places >= 0))
    if absent := len(points) - np.count_nonzero(places >= 0):
        drawing.notes.append(look.say("compare.absent", count=absent))
    x, y, *_ = (*(Axis(own.axis_title(other, axis)) for axis in own.axes), Axis(ticks=()))
    return replace(drawing.scene(), x=x, y=y)


def categories(analysis: Analysis, look: Look) -> Scene:
    drawing = Drawing(analysis, look)
    _add_cloud(drawing, "categories", only=_shown_categories(analysis, look))
    ornaments.add_stars(drawing, "categories")
    return drawing.scene()


def _shown_categories(analysis: Analysis, look: Look) -> np.ndarray:
    active = analysis.categories.is_active
    if look.display.show == "active_variables":
        variables = analysis.categories.index.get_level_values(0)
        return np.flatnonzero(variables.isin(variables[active]))
    return np.flatnonzero(
        {"all": active | ~active, "active": active, "supplementary": ~active}[look.display.show]
    )


def columns(analysis: Analysis, look: Look) -> Scene:
    drawing = Drawing(analysis, look)
    _add_cloud(drawing, "columns")
    return drawing.scene()


def both(analysis: Analysis, look: Look) -> Scene:
    """Every cloud of the plane: symmetric, or one cloud at the other's barycentres."""
    drawing, standard = Drawing(analysis, look), analysis.rows.eigenvalues**-0.5
    scaling = look.display.scaling if has_dual(analysis) else "symmetric"
    # A crowd of columns would bury the rows' colours.
    is_crowded = len(analysis.columns) > CROWD and drawing.colouring.classes("rows")
    clouds = ({"columns": analysis.columns} if is_crowded else {}) | on_plane(analysis)
    for name, cloud in clouds.items():
        scale = 1.0 if scaling in ("symmetric", cloud.scaling) else standard
        only = _shown_categories(analysis, look) if name == "categories" else None
        _add_cloud(drawing, name, scale, only)
    if scaling != "symmetric":
        drawing.notes.append(look.say(f"view.{scaling}_at_barycentres"))
    return drawing.scene()


def _on_circle(
    analysis: Analysis, look: Look, name: str, cosines: Floats, only: np.ndarray | None = None
) -> Scene:
    drawing = Drawing(analysis, look)
    if not drawing.flat:
        drawing.under.append(paths([ornaments.unit_circle(120)], "thin", palette.MUTED, 0.8))
    drawing.include(np.array([[-1.0, -1.0], [1.0, 1.0]]))
    drawing.add_arrows(name, drawing.place(cosines), only)
    if name == "variables":
        add_ghosts(drawing, name)
        ornaments.add_namesakes(drawing)
    regions.add_regions(drawing, name)
    return drawing.scene(margin=0.045)


def circle(analysis: Analysis, look: Look) -> Scene:
    return _on_circle(analysis, look, "variables", analysis.variables.cosines)


def partial_axes(analysis: Analysis, look: Look) -> Scene:
    cloud = analysis.partial_axes
    first = np.flatnonzero(cloud.index.get_level_values("axis") <= max(PARTIAL_AXES, *look.axes))
    return _on_circle(analysis, look, "partial_axes", cloud.cosines, first)


def _add_coordinates(drawing: Drawing, factor: float) -> None:
    """An unscaled supplementary variable may dwarf the rest, so it need not fit in the frame."""
    cloud = drawing.analysis.variables
    tips = drawing.place(cloud.positions * factor)
    framed = np.vstack([*drawing.bounds, tips[cloud.is_active] if cloud.is_active.any() else tips])
    limit = LONGEST_ARROW * np.abs(framed).max()
    drawing.add_arrows("variables", tips)
    if not drawing.flat and len(beyond := np.flatnonzero(np.abs(tips).max(axis=1) > limit)):
        drawing.bounds = [framed, np.delete(tips, beyond, axis=0)]
        drawing.notes.append(drawing.look.say("view.beyond_frame", names=cloud.labels_at(beyond)))


def covariances(analysis: Analysis, look: Look) -> Scene:
    """The variables' own coordinates, which differ from their correlations when unscaled."""
    drawing = Drawing(analysis, look)
    _add_coordinates(drawing, 1.0)
    return drawing.scene()


def biplot(analysis: Analysis, look: Look) -> Scene:
    drawing, axes = Drawing(analysis, look), look.dimensions
    _add_cloud(drawing, "rows")
    variables = analysis.variables
    gauge = variables.is_active if variables.is_active.any() else ~variables.is_active
    longest = np.linalg.norm(variables.positions[gauge][:, axes], axis=1).max()
    reach = np.abs(np.vstack(drawing.bounds)[:, : len(axes)]).max()
    factor = float(f"{0.8 * reach / longest:.2g}") if longest > 0 else 1.0
    _add_coordinates(drawing, factor)
    drawing.notes.append(look.say("view.biplot_factor", factor=factor))
    return drawing.scene()


def _on_square(analysis: Analysis, look: Look, name: str) -> Scene:
    drawing = Drawing(analysis, look)
    if not drawing.flat:
        drawing.under.append(
            paths(rectangles(np.array([[0.0, 0, 1, 1]])), "thin", palette.MUTED, 0.8)
        )
    drawing.include(np.ones((1, 2)))
    drawing.add_points(name, drawing.place(analysis.cloud(name).positions))
    return drawing.scene(margin=0.05)


def links(analysis: Analysis, look: Look) -> Scene:
    return _on_square(analysis, look, "links")


def groups(analysis: Analysis, look: Look) -> Scene:
    return _on_square(analysis, look, "groups")
