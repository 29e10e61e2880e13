"""Still figures, from the same scenes as the explorer's."""

from dataclasses import replace
from io import BytesIO
from typing import TYPE_CHECKING, Any, cast

from facto_widgets.analysis.result import Analysis, check_analysis
from facto_widgets.figures.look import Look, first_axes, read_options
from facto_widgets.figures.scene import Scene
from facto_widgets.figures.views import VIEWS, available_views, draw
from facto_widgets.text import DataError, Speaker, check_choice, nearest

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def plot(
    analysis: Analysis,
    view: str = "rows",
    *,
    ax: "Axes | None" = None,
    language: str = "en",
    **options: Any,
) -> "Figure":
    """Draw a view with Matplotlib; ``figure.savefig`` then writes SVG, PDF or PNG.

    Each view has its own few options, which docs/api.md lists; a misspelt one is refused.

    >>> import facto_widgets as fw
    >>> figure = fw.plot(fw.pca(fw.datasets.decathlon()), "rows", color_by="Competition")
    >>> figure.axes[0].get_aspect()
    1.0
    """
    check_analysis(analysis)
    check_choice("view", view, available_views(analysis))
    for option in options.keys() - set(VIEWS[view].options):
        raise DataError(
            "view.unknown_option",
            view=view,
            option=option,
            hint=nearest(option, VIEWS[view].options),
        )
    look = Look(first_axes(analysis), language)
    if "selection" in options:
        options["selection"] = analysis.fit.sample.table.find_rows(options["selection"])
    if (clustering := options.get("clustering")) is not None:
        look = look.with_classes(clustering, analysis)
    look = replace(look, **read_options(options))
    look.check(analysis)
    return figure_of([draw(view, analysis, look)], look.say, ax)


def figure_of(scenes: list[Scene], say: Speaker, ax: "Axes | None" = None) -> "Figure":
    """Scenes side by side. The figure is not pyplot's, and shows itself in a notebook."""
    from facto_widgets.figures.still import draw_scene, new_axes

    frames = new_axes(len(scenes)) if ax is None else [ax]
    for scene, frame in zip(scenes, frames, strict=True):
        draw_scene(scene, frame, say)
    return cast("Figure", frames[0].get_figure(root=True))


def picture(scenes: list[Scene], say: Speaker, kind: str, dpi: int = 200) -> bytes:
    """An SVG, PDF or PNG file."""
    file = BytesIO()
    figure_of(scenes, say).savefig(file, format=kind, dpi=dpi)
    return file.getvalue()
