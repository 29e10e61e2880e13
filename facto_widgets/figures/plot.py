"""Still figures, from the same scenes as the explorer's."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from io import BytesIO
from itertools import cycle
from typing import TYPE_CHECKING, Any, cast

import numpy as np
import pandas as pd

from facto_widgets.analysis.derived.joining import with_column
from facto_widgets.analysis.result import Analysis, check_analysis
from facto_widgets.figures.choosing import check_names
from facto_widgets.figures.finishing import recoloured
from facto_widgets.figures.given_options import read_options
from facto_widgets.figures.look import RATES, Look, first_axes
from facto_widgets.figures.palette import CLASSES
from facto_widgets.figures.scene import Scene
from facto_widgets.figures.views import VIEWS, draw
from facto_widgets.figures.views.maps import has_dual
from facto_widgets.interpret.class_columns import check_class_names
from facto_widgets.tables.calls import public
from facto_widgets.tables.labels import Label
from facto_widgets.text import DataError, Message, Speaker, check_choice, nearest

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

LARGEST_SIDE = 100


@public
def plot(
    analysis: Analysis,
    view: str = "rows",
    *,
    ax: "Axes | None" = None,
    language: str = "en",
    title: str | None = None,
    figsize: tuple[float, float] | None = None,
    limits: tuple[float, float, float, float] | None = None,
    palette: Mapping[Label, str] | Sequence[str] | None = None,
    **options: Any,
) -> "Figure":
    """Draw a view with Matplotlib; ``figure.savefig`` then writes SVG, PDF or PNG.

    `figsize` is in inches, and `limits` are left, right, bottom and top. Matplotlib's settings are
    obeyed. Each view has its own options, which docs/figures.md lists; a misspelt one is refused.

    >>> import facto_widgets as fw
    >>> figure = fw.plot(fw.pca(fw.datasets.decathlon()), "rows", color_by="Competition")
    >>> figure.axes[0].get_aspect()
    1.0
    """
    check_analysis(analysis)
    check_choice("view", view, VIEWS)
    known = (
        *VIEWS[view].options,
        "view",
        "ax",
        "language",
        "title",
        "figsize",
        "limits",
        "palette",
    )
    for option in options:
        if option not in known:
            hint = nearest(option, known)
            raise DataError("view.unknown_option", view=view, option=option, hint=hint)
    if ax is not None and not hasattr(ax, "transData"):
        raise DataError("export.needs_axes", kind=type(ax).__name__)
    if ax is not None and figsize is not None:
        raise DataError("export.size_and_axes")
    from facto_widgets.figures.still.pen import wants_greys

    plain = look = Look(first_axes(analysis), language, palette=_read_palette(palette))
    shown = analysis
    for option in ("color_by", "shape_by"):
        if isinstance(options.get(option), pd.Series):
            shown, options[option] = with_column(shown, options[option])
    options.setdefault("style", "print" if wants_greys() else "colour")
    if "selection" in options:
        options["selection"] = analysis.sample.table.find_rows(options["selection"])
    if (clustering := options.get("clustering")) is not None:
        look = look.with_classes(clustering, analysis)
    look = look.with_options(**read_options(options))
    analysis = shown
    look.check(analysis)
    check_names(analysis, look, [*look.only, *look.omit, *look.rename, *look.offsets])
    if limits is not None:
        look = replace(look, windows={(view, look.axes): _read_limits(limits)})
    for option, need in idle_options(view, analysis, look).items():
        if look.get(option) != plain.get(option):
            raise DataError("export.idle_option", option=option, need=Message(need))
    if look.class_names:
        classes = look.clustering or look.tree(analysis).cut()
        check_class_names("class_names", look.class_names, classes.sizes.index.tolist())
    look = look.applied_to(analysis)
    scene = draw(view, analysis, look)
    if isinstance(palette, Sequence):
        colors = dict(zip(CLASSES, cycle(_read_palette(dict(enumerate(palette))).values())))
        scene = recoloured(scene, lambda color: colors.get(color, color))
    return figure_of(
        [scene], look.say, ax, _read_size(figsize), None if title is None else str(title)
    )


def _read_palette(palette: Any) -> dict[Label, str]:
    """The colours that it gives by name. A list gives them in the order of the classes."""
    from matplotlib.colors import is_color_like, to_hex

    if palette is None or (isinstance(palette, list | tuple) and palette):
        return {}
    if not isinstance(palette, Mapping) or not all(map(is_color_like, palette.values())):
        raise DataError("export.needs_palette")
    return {name: to_hex(color) for name, color in palette.items()}


def _numbers(given: Any, count: int) -> tuple[float, ...]:
    """Empty unless they are so many finite numbers."""
    with suppress(TypeError, ValueError):
        if len(numbers := tuple(map(float, given))) == count and np.isfinite(numbers).all():
            return numbers
    return ()


def _read_limits(limits: Any) -> tuple[float, ...]:
    sides = _numbers(limits, 4)
    if not (sides and sides[0] < sides[1] and sides[2] < sides[3]):
        raise DataError("export.needs_limits")
    return sides


def _read_size(size: Any) -> Any:
    if size is None:
        return None
    sides = _numbers(size, 2)
    if not all(1 <= side <= LARGEST_SIDE for side in sides or [0]):
        raise DataError("export.needs_size", limit=LARGEST_SIDE)
    return sides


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
    if (
        "rates" in VIEWS[view].options
        and RATES.get(look.display.rates, "benzecri_percent") not in analysis.corrected_rates
    ):
        idle["rates"] = "export.need_rates"
    if not look.pinned:
        idle["ghosts"] = "compare.need_pin"
    if not analysis.explanatory:
        idle["fitted"] = "derived.need_fitted"
    if len(analysis.groups.active_members) < 2:
        idle["stars"] = "export.need_groups"
    if view == "both" and not has_dual(analysis):
        idle["scaling"] = "export.need_counts"
    return idle


def figure_of(
    scenes: list[Scene],
    say: Speaker,
    ax: "Axes | None" = None,
    size: tuple[float, float] | None = None,
    title: str | None = None,
) -> "Figure":
    """Scenes side by side. The figure is not pyplot's, and shows itself in a notebook."""
    from facto_widgets.figures.still.frame import draw_scene, new_axes

    frames = new_axes(len(scenes), size) if ax is None else [ax]
    for scene, frame in zip(scenes, frames, strict=True):
        draw_scene(scene, frame, say, title)
    return cast("Figure", frames[0].get_figure(root=True))


def picture(
    scenes: list[Scene],
    say: Speaker,
    kind: str,
    dpi: int = 200,
    size: tuple[float, float] | None = None,
) -> bytes:
    """An SVG, PDF or PNG file."""
    file = BytesIO()
    figure_of(scenes, say, size=size).savefig(file, format=kind, dpi=dpi)
    return file.getvalue()
