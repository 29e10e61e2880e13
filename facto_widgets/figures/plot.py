"""Still figures, from the same scenes as the explorer's."""

from collections.abc import Mapping
from io import BytesIO
from typing import TYPE_CHECKING, Any, cast

from facto_widgets.analysis.result import Analysis, check_analysis
from facto_widgets.figures.look import Look, first_axes, read_options
from facto_widgets.figures.scene import Scene
from facto_widgets.figures.views import VIEWS, available_views, draw
from facto_widgets.figures.views.maps import has_dual
from facto_widgets.interpret.clustering import check_class_names
from facto_widgets.tables.calls import public
from facto_widgets.tables.table import Label
from facto_widgets.text import DataError, Message, Speaker, check_choice, nearest

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


@public
def plot(
    analysis: Analysis,
    view: str = "rows",
    *,
    ax: "Axes | None" = None,
    language: str = "en",
    palette: Mapping[Label, str] | None = None,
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
    known = (*VIEWS[view].options, "view", "ax", "language", "palette")
    for option in options:
        if option not in known:
            hint = nearest(option, known)
            raise DataError("view.unknown_option", view=view, option=option, hint=hint)
    if ax is not None and not hasattr(ax, "transData"):
        raise DataError("export.needs_axes", kind=type(ax).__name__)
    plain = look = Look(first_axes(analysis), language, palette=_read_palette(palette))
    if "selection" in options:
        options["selection"] = analysis.sample.table.find_rows(options["selection"])
    if (clustering := options.get("clustering")) is not None:
        look = look.with_classes(clustering, analysis)
    look = look.with_options(**read_options(options))
    look.check(analysis)
    for option, need in idle_options(view, analysis, look).items():
        if look.get(option) != plain.get(option):
            raise DataError("export.idle_option", option=option, need=Message(need))
    if look.class_names:
        classes = look.clustering or look.tree(analysis).cut()
        check_class_names("class_names", look.class_names, classes.sizes.index.tolist())
    look = look.applied_to(analysis)
    return figure_of([draw(view, analysis, look)], look.say, ax)


def _read_palette(palette: Mapping[Label, str] | None) -> dict[Label, str]:
    if palette is None:
        return {}
    from matplotlib.colors import is_color_like, to_hex

    if not isinstance(palette, Mapping) or not all(map(is_color_like, palette.values())):
        raise DataError("export.needs_palette")
    return {name: to_hex(color) for name, color in palette.items()}


def idle_options(view: str, analysis: Analysis, look: Look) -> dict[str, str]:
    """The options that can change nothing in this figure, with the key of what each needs."""
    idle = {}
    if not look.clustering and view != "tree":  # the tree makes classes of its own
        idle["class_names"] = idle["tree_top"] = "export.need_classes"
    rules = (look.get(name) for name in VIEWS[view].options if name.endswith("labels"))
    if "cos2" not in rules:
        idle["min_cos2"] = "export.need_cos2_rule"
    if not analysis.table.descriptions:
        idle["variable_labels"] = "export.need_variable_labels"
    if analysis.sample.redrawing_obstacle:
        idle["regions"] = "export.need_individuals"
    if not analysis.sample.filled or analysis.sample.redrawing_obstacle:
        idle["gap_regions"] = "gaps.need_imputed"
    if not analysis.explanatory:
        idle["fitted"] = "derived.need_fitted"
    if len(analysis.groups.active_members) < 2:
        idle["stars"] = "export.need_groups"
    if view == "both" and not has_dual(analysis):
        idle["scaling"] = "export.need_counts"
    return idle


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
