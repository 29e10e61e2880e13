"""A scene as the browser's overlay needs it."""

from typing import Any

import numpy as np

from facto_widgets.figures import ornaments
from facto_widgets.figures.look import Look
from facto_widgets.figures.scene import Boxes, Markers, Scene, Space
from facto_widgets.widgets.marks import css_color, on_canvas


def payload(scene: Scene, number: int, view: str, look: Look) -> dict[str, Any]:
    return {
        "number": number,
        "frame": f"{view} {look.axes} {look.pair if view == 'pair' else ''}",
        "view": view,
        "language": look.language,
        "extent": [float(side) for side in scene.extent],
        "equal": scene.equal_units,
        "axes": [vars(scene.x), vars(scene.y)],
        "cut": scene.cut,
        "labels": [
            vars(label) | {"color": css_color(label.color), "name": label.name is not None}
            for label in scene.labels
        ],
        "window": scene.window,
        "space": scene.space and _space(scene.space, scene),
        "targets": [_target(layer) for layer in targets(scene)],
    }


def _packed(values: np.ndarray, dtype: str) -> bytes:
    """One value stands for all, if they are the same."""
    return (values[:1] if (values == values[0]).all() else values).astype(dtype).tobytes()


def targets(scene: Scene) -> list[Markers | Boxes]:
    """What can be hovered and clicked."""
    return [x for x in scene.layers if isinstance(x, Markers | Boxes) and x.cloud]


def _target(layer: Markers | Boxes) -> dict[str, Any]:
    if isinstance(layer, Boxes):
        return {"boxes": layer.corners.tolist()}
    target: dict[str, Any] = {"points": layer.points.astype("<f4").tobytes()}
    target["on_top"] = str(layer.cloud).startswith(ornaments.CENTRES)
    if on_canvas(layer):
        target |= {
            "codes": _packed(layer.paint.codes, "<u2"),
            "palette": [css_color(color) for color in layer.paint.palette],
            "sizes": _packed(np.minimum(layer.areas, 255), "u1"),
            "faded": _packed(layer.faded, "u1"),
            "shape": layer.shape,
        }
    return target


def _space(space: Space, scene: Scene) -> dict[str, Any]:
    layers = [layer for layer in targets(scene) if isinstance(layer, Markers)]
    clouds = [
        {
            "points": space.points[layer.positions].tolist(),
            "colors": list(map(css_color, layer.paint.colors)),
            "radii": np.sqrt(layer.areas / np.pi).round(1).tolist(),
            "faded": layer.faded.tolist(),
        }
        for layer in layers
    ]
    arrays = ("turn", "best", "shares", "arms", "label_points")
    shared = {name: getattr(space, name).tolist() for name in arrays}
    return shared | {"name": space.name, "flat": space.is_flat, "clouds": clouds}
